//! `bounds`, `align` and `uninit`, and the legal kernels that resemble them.

mod support;

use support::Test;
use warpsim::{Kind, Rows, Turn};

const COPY: &str = "ld.global.u32 %r0, [%input_g];\nst.global.u32 [%output_g], %r0;";

#[test]
fn a_missing_guard_is_one_report_with_the_line_and_the_element() {
    let phrases =
        ["`input[100]`", "thread 36 of block 1", "test.rs:1", "ld.global.u32 %r0", "27 more"];
    Test::with(2, 64, 100, "", COPY).fails(Kind::Bounds, &phrases);
}

#[test]
fn an_index_below_zero_or_wrapped_still_names_its_buffer() {
    Test::new(1, 32, "ld.global.u32 %r0, [%input_g-4];").fails(Kind::Bounds, &["`input[-1]`"]);
    let wrapped = "sub.u32 %r0, %g, 1; mad.wide.u32 %d0, %r0, 4, %output; st.global.u32 [%d0], 1;";
    Test::new(1, 32, wrapped).fails(Kind::Bounds, &["`output[4294967295]`"]);
}

#[test]
fn a_shared_array_does_not_run_into_the_next() {
    let body = "st.shared.u32 [next], 0;\nst.shared.u32 [%tile_t+4], 1;";
    Test::new(1, 64, &format!("setp.eq.u32 %p0, %t, 0; @%p0 {body}"))
        .fails(Kind::Bounds, &["`tile[64]`", "thread 63"]);
}

#[test]
fn dynamic_shared_memory_has_the_size_that_the_launch_gives() {
    let body = "mov.u32 %r0, dynamic; mad.lo.u32 %r0, %t, 4, %r0; st.shared.u32 [%r0], 1;";
    let mut test = Test::with(1, 32, 32, ".extern .shared .align 4 .b8 dynamic[];", body);
    test.launch.shared_bytes = 32;
    test.fails(Kind::Bounds, &["thread 8"]);
    test.launch.shared_bytes = 128;
    test.passes();
}

#[test]
fn a_local_array_has_bounds() {
    let body = ".local .align 4 .b8 depot[64]; mov.u64 %d0, depot; mad.wide.u32 %d0, %t, 4, %d0; st.local.u32 [%d0], 1;";
    Test::new(1, 16, body).passes();
    Test::new(1, 17, body).fails(Kind::Bounds, &["thread 16", "local"]);
}

#[test]
fn freed_null_and_host_pointers_are_told_apart() {
    let mut test = Test::new(1, 32, COPY);
    test.device.free(test.input.address).unwrap();
    test.device.allocate(128).unwrap();
    test.fails(Kind::Bounds, &["`input[0]`", "freed"]);
    test.pass(0, 0);
    test.fails(Kind::Bounds, &["null"]);
    test.pass(0, 0x7ffe_1234_5670);
    test.fails(Kind::Bounds, &["host"]);
}

#[test]
fn constant_memory_cannot_be_written() {
    let body = "cvta.const.u64 %d0, table; st.u32 [%d0], 1;";
    Test::with(1, 1, 1, ".const .u32 table[2] = {1, 2};", body).fails(Kind::Bounds, &["`table`"]);
}

#[test]
fn an_access_starts_at_a_multiple_of_its_size() {
    let body = "ld.global.v4.u32 {%r0, %r1, %r2, %r3}, [%input+4];";
    Test::new(1, 32, body).fails(Kind::Align, &["`input[1]`", "16"]);
    Test::new(1, 32, "st.shared.u32 [%tile_t+2], 0;").fails(Kind::Align, &["`tile[0]`"]);
}

#[test]
fn unwritten_global_memory_may_not_reach_a_result_a_branch_or_an_address() {
    for usage in [
        "st.global.u32 [%output_g], %r0;",
        "add.u32 %r0, %r0, 1; st.shared.u32 [%tile_t], %r0;",
        "setp.eq.u32 %p0, %r0, 0; @%p0 exit;",
        "mad.wide.u32 %d0, %r0, 4, %input; ld.global.u32 %r1, [%d0];",
        "red.global.add.u32 [%output], %r0;",
        ".local .u32 spill; st.local.u32 [spill], %r0; ld.local.u32 %r1, [spill]; st.global.u32 [%output_g], %r1;",
    ] {
        let body = format!("ld.global.u32 %r0, [%fresh_g];\n{usage}");
        Test::new(1, 32, &body).fails(Kind::Uninit, &["`fresh[0]`", "test.rs:1", "test.rs:2"]);
    }
}

#[test]
fn an_uncleared_counter_is_reported_but_an_exchange_is_not() {
    Test::new(2, 32, "red.global.add.u32 [%fresh], 1;").fails(Kind::Uninit, &["`fresh[0]`"]);
    Test::new(2, 32, "atom.global.exch.b32 %r0, [%fresh], 1;").passes();
}

#[test]
fn each_block_starts_with_unwritten_shared_memory() {
    let body = "setp.eq.u32 %p0, %b, 0; @%p0 st.shared.u32 [%tile_t], 1;
                ld.shared.u32 %r0, [%tile_t]; st.global.u32 [%output_g], %r0;";
    Test::new(2, 32, body).fails(Kind::Uninit, &["`tile[0]`", "block 1"]);
}

#[test]
fn a_value_that_is_loaded_early_and_then_not_chosen_is_no_fault() {
    let body = "ld.global.u32 %r0, [%fresh_g]; add.u32 %r1, %r0, 1;
                setp.gt.u32 %p0, %t, 99; setp.eq.u32 %p1, %r1, 0; and.pred %p2, %p0, %p1; @%p2 exit;
                selp.u32 %r2, %r1, 7, %p0; st.global.u32 [%output_g], %r2;";
    assert_eq!(Test::new(1, 32, body).passes(), [7; 32]);
}

#[test]
fn a_structs_padding_may_be_copied_but_not_added() {
    let load = "st.global.v2.u32 [%fresh], {1, 2}; st.global.u8 [%fresh+8], 3;
                ld.global.v4.u32 {%r0, %r1, %r2, %r3}, [%fresh];";
    Test::with(1, 1, 4, "", &format!("{load} st.global.v4.u32 [%output], {{%r0, %r1, %r2, %r3}};"))
        .passes();
    let sum = format!("{load} add.u32 %r0, %r0, %r3; st.global.u32 [%output], %r0;");
    Test::with(1, 1, 4, "", &sum).fails(Kind::Uninit, &["`fresh[3]`"]);
}

#[test]
fn a_pitched_rows_padding_may_be_copied_but_not_used() {
    let pitched = |body: &str| {
        let mut test = Test::new(2, 128, body);
        let (address, pitch) = test.device.allocate_pitched(20, 2).unwrap();
        test.device
            .fill(&Turn::default(), Rows { address, width: 20, height: 2, pitch }, &[1])
            .unwrap();
        test.pass(0, address);
        test
    };
    pitched(COPY).passes();
    pitched("st.global.u32 [%input_g], 0;").passes();
    pitched("ld.global.u32 %r0, [%input_g]; add.u32 %r0, %r0, 1; st.global.u32 [%output_g], %r0;")
        .fails(Kind::Uninit, &["`input[5]`", "padding"]);
}

#[test]
fn a_device_copy_keeps_bytes_unwritten_and_a_download_poisons_them() {
    let mut test = Test::new(1, 4, COPY);
    test.device.copy(&Turn::default(), test.input, test.fresh).unwrap();
    assert_eq!(test.download(test.input), [u32::MAX; 4]);
    test.fails(Kind::Uninit, &["`input[0]`"]);
}

#[test]
fn what_malloc_gives_is_checked_like_any_buffer() {
    let malloc = |bytes: u32| {
        format!(
            "{{ .param .b64 size, start; st.param.b64 [size], {bytes};
            call (start), malloc, (size); ld.param.b64 %d0, [start]; }}"
        )
    };
    let free = "{ .param .b64 start; st.param.b64 [start], %d0; call free, (start); }";
    let test = |rest: &str| Test::new(1, 4, &format!("{}\n{rest}", malloc(8)));
    test(&format!("st.u32 [%d0+4], 1; {free}")).passes();
    test("st.u32 [%d0+8], 1;").fails(Kind::Bounds, &["malloc"]);
    test(&format!("{free} st.u32 [%d0], 1;")).fails(Kind::Bounds, &["freed"]);
    test(&format!("{free}\n{free}")).fails(Kind::Panic, &["freed already"]);

    let is_null = "setp.eq.u64 %p0, %d0, 0; @%p0 st.u32 [%output_g], 1;";
    assert_eq!(Test::new(1, 4, &(malloc(3 << 20) + is_null)).passes(), [0, 0, 1, 1]);
}
