//! `barrier`, `mask`, `hang` and `panic`, and the legal kernels that resemble them.

mod support;

use support::Test;
use warpsim::Kind;

#[test]
fn threads_at_different_barriers_are_reported_with_both_lines() {
    for split in [1, 16, 32] {
        let body = format!(
            "setp.lt.u32 %p0, %t, {split}; @%p0 bra other;\nbar.sync 0; exit;\nother: bar.sync 0;"
        );
        Test::new(3, 64, &body).fails(Kind::Barrier, &["test.rs:2", "test.rs:3"]);
    }
}

#[test]
fn a_loop_that_some_threads_leave_early_splits_the_barrier() {
    let body = "mov.u32 %r0, %t;\nagain: bar.sync 0; add.u32 %r0, %r0, 64; setp.lt.u32 %p0, %r0, 100; @%p0 bra again;";
    Test::new(1, 64, body).passes();
    Test::new(1, 64, &format!("{body}\nbar.sync 0;")).fails(Kind::Barrier, &["36", "28"]);
}

#[test]
fn threads_that_have_exited_count_as_arrived() {
    let body = "setp.ge.u32 %p0, %t, 40; @%p0 exit; setp.lt.u32 %p1, %t, 35; bar.red.popc.u32 %r0, 0, %p1;
                vote.sync.ballot.b32 %r1, %p1, -1; add.u32 %r0, %r0, %r1; st.global.u32 [%output_g], %r0;";
    assert_eq!(Test::new(1, 100, body).passes()[39], 35 + 0b111);
}

#[test]
fn a_barrier_for_more_threads_than_come_is_reported() {
    Test::new(1, 64, "bar.sync 1, 96;").fails(Kind::Barrier, &["96", "64"]);
}

#[test]
fn a_lane_must_be_in_its_own_mask() {
    Test::new(1, 32, "shfl.sync.idx.b32 %r0, %t, 0, 31, 0xffff;")
        .fails(Kind::Mask, &["lane 16", "0x0000ffff"]);
}

#[test]
fn a_mask_may_not_name_lanes_that_wait_elsewhere() {
    let body = |mask| {
        format!(
            "setp.ge.u32 %p0, %t, 16; @%p0 bra skip;\nvote.sync.any.pred %p1, %p0, {mask};\nskip: bar.sync 0;"
        )
    };
    Test::new(1, 32, &body("0xffff")).passes();
    Test::new(1, 32, &body("-1")).fails(Kind::Mask, &["lane 16", "test.rs:2", "test.rs:3"]);
}

#[test]
fn lanes_may_meet_at_different_shuffles() {
    let body = "setp.ge.u32 %p0, %t, 16; @%p0 bra high;
        shfl.sync.bfly.b32 %r0, %t, 16, 31, -1; bra done;
        high: add.u32 %r1, %t, 100; shfl.sync.bfly.b32 %r0, %r1, 16, 31, -1;
        done: st.global.u32 [%output_g], %r0;";
    let output = Test::new(1, 32, body).passes();
    assert_eq!((output[0], output[31]), (116, 15));
}

#[test]
fn a_value_from_an_exited_lane_is_a_fault_only_if_it_is_used() {
    let body = |using: u32| {
        format!(
            "setp.ge.u32 %p0, %t, 20; @%p0 exit;\nshfl.sync.down.b32 %r0, %t, 16, 31, -1;
             add.u32 %r0, %r0, %t; setp.lt.u32 %p0, %t, {using}; @%p0 st.global.u32 [%output_g], %r0;"
        )
    };
    assert_eq!(Test::new(1, 32, &body(4)).passes()[..5], [16, 18, 20, 22, 0]);
    Test::new(1, 32, &body(5)).fails(Kind::Mask, &["lane 20", "thread 4", "test.rs:2"]);
}

#[test]
fn an_endless_loop_ends() {
    Test::new(
        100,
        256,
        "mov.u32 %r0, 1;\nagain: add.u32 %r0, %r0, 2; setp.ne.u32 %p0, %r0, 0; @%p0 bra again;",
    )
    .fails(Kind::Hang, &["test.rs:2"]);
    Test::new(2, 64, "again: bar.sync 0; st.global.u32 [%output_g], 1; bra again;")
        .fails(Kind::Hang, &[]);
}

#[test]
fn the_budget_is_for_each_thread_and_not_for_the_launch() {
    let body =
        "mov.u32 %r0, 0; again: add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, 200000; @%p0 bra again;";
    assert!(Test::new(2, 128, body).run().profile.total.instructions > 4_000_000);
    Test::new(2, 128, body).passes();
}

const WAIT: &str =
    "wait: ld.volatile.global.u32 %r0, [%output]; setp.eq.u32 %p0, %r0, 0; @%p0 bra wait;";

#[test]
fn a_flag_that_nobody_sets_is_a_deadlock() {
    Test::new(2, 64, WAIT).fails(Kind::Hang, &["test.rs:1"]);
}

#[test]
fn a_wait_that_counts_its_tries_may_give_up() {
    let body = "mov.u32 %r1, 0;
        wait: ld.volatile.global.u32 %r0, [%output]; add.u32 %r1, %r1, 1;
        setp.eq.u32 %p0, %r0, 0; setp.lt.and.u32 %p0, %r1, 100000, %p0; @%p0 bra wait;
        st.global.u32 [%fresh_g], %r1;";
    let mut test = Test::new(1, 32, body);
    test.passes();
    assert_eq!(test.download(test.fresh), [100_000; 32]);
}

#[test]
fn a_block_may_wait_for_a_later_one_only_if_both_fit_on_the_gpu() {
    let body = format!(
        "mov.u32 %r1, %nctaid.x; sub.u32 %r1, %r1, 1; setp.eq.u32 %p0, %b, %r1; @%p0 red.global.add.u32 [%output], 1;\n{WAIT}"
    );
    Test::new(640, 1, &body).passes();
    Test::new(641, 1, &body).fails(Kind::Hang, &[]);
}

#[test]
fn endless_recursion_overflows_the_simulated_stack() {
    Test::with(1, 2, 1, ".func down() { call down, (); ret; }", "call down, ();")
        .fails(Kind::Bounds, &["stack", "test.rs:1"]);
}

#[test]
fn an_assertion_gives_its_message_line_and_thread() {
    let items = ".extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d, .param .b64 e);
        .global .b8 message[3] = {110, 111}; .global .b8 file[8] = {116, 101, 115, 116, 46, 114, 115};";
    let body = "setp.lt.u32 %p0, %g, 37; @%p0 exit;
        .param .b64 a, b, d, e; .param .b32 c; st.param.b64 [a], message; st.param.b64 [b], file; st.param.b32 [c], 1;
        call __assertfail, (a, b, c, d, e);";
    Test::with(2, 32, 1, items, body)
        .fails(Kind::Panic, &[": no\n", "thread 5 of block 1, test.rs:1", "26 more"]);
}
