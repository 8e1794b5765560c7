//! What a trace keeps of a launch.

mod support;

use support::Test;
use warpsim::trace::{Event, FIRST_STEPS, LAST_STEPS, Pitched, Reason, User};
use warpsim::{Trace, Turn, Watch};

fn trace(mut test: Test) -> Trace {
    let mut watch = Watch { trace: true, ..Watch::default() };
    test.device.launch(&Turn::default(), &test.launch, &mut watch).profile.trace.unwrap()
}

fn warps(trace: &Trace) -> Vec<(u64, u32, Reason)> {
    trace.warps.iter().map(|it| (it.block, it.warp, it.reason)).collect()
}

const GUARDED: &str = "setp.ge.u32 %p0, %g, 1000; @%p0 ret;\nst.global.u32 [%output_g], %g;";

#[test]
fn the_warp_that_meets_the_guard_is_kept() {
    let trace = trace(Test::new(100, 64, GUARDED));
    use Reason::*;
    assert_eq!(warps(&trace), [(0, 0, First), (0, 1, Second), (15, 1, Diverges), (99, 1, Last)]);
    assert_eq!(trace.warps[2].steps.last().unwrap().lanes, 0xff);
}

#[test]
fn the_lanes_at_fault_are_marked() {
    let trace = trace(Test::with(4, 32, 70, "", "st.global.u32 [%output_g], %g;"));
    let warp = trace.warps.iter().find(|warp| warp.reason == Reason::Faults).unwrap();
    let faults = warp.steps.iter().filter(|step| step.event == Some(Event::Fault));
    assert_eq!(warp.block, 2);
    assert_eq!(faults.fold(0, |lanes, step| lanes | step.lanes), !0 << 6);
}

#[test]
fn a_long_loop_keeps_its_start_and_its_end() {
    let body = "mov.u32 %r0, 0;
        again: add.u32 %r0, %r0, 1;
        setp.lt.u32 %p0, %r0, 5000; @%p0 bra again;
        st.global.u32 [%output_g], %r0;";
    let warp = &trace(Test::new(1, 32, body)).warps[0];
    assert_eq!(warp.steps.len(), FIRST_STEPS + LAST_STEPS);
    assert!(warp.skipped > 9000);
    assert!(
        warp.steps[FIRST_STEPS..].iter().any(|step| matches!(step.event, Some(Event::Access(_))))
    );
}

#[test]
fn a_map_covers_the_whole_buffer_and_shows_where_the_tail_starts() {
    let map = &trace(Test::new(100, 64, GUARDED)).maps[0];
    assert_eq!(map.touched, 1000);
    assert_eq!(map.overview[0].iter().map(|bin| bin.elements).sum::<u64>(), 6400);
    assert_eq!(map.overview[0].iter().map(|bin| bin.by_first_block).sum::<u64>(), 64);
    let edge = map.excerpts.iter().find(|excerpt| excerpt.first == 992).unwrap();
    assert_eq!(edge.users[7..9], [Some(User { block: 15, thread: 39, has_company: false }), None]);
    assert_eq!(map.excerpts.last().unwrap().first, 6400 - 32);
}

#[test]
fn an_element_that_several_threads_read_says_so() {
    let map = &trace(Test::new(1, 32, "ld.global.u32 %r0, [%input];")).maps[0];
    assert_eq!(map.excerpts[0].users[0], Some(User { block: 0, thread: 0, has_company: true }));
}

#[test]
fn a_pitched_buffer_keeps_its_rows() {
    let body = "mad.wide.u32 %d0, %t, 4, %output; mad.wide.u32 %d0, %b, 512, %d0;
        st.global.u32 [%d0], %g;";
    let mut test = Test::new(3, 5, body);
    let (address, _) = test.device.allocate_pitched(20, 3).unwrap();
    test.pass(1, address);
    let trace = trace(test);
    assert_eq!(trace.buffers[0].rows, Some(Pitched { width: 5, pitch: 128 }));
    let firsts: Vec<_> = trace.maps[0].excerpts.iter().map(|excerpt| excerpt.first).collect();
    assert_eq!((trace.maps[0].overview.len(), firsts), (3, vec![0, 128, 256]));
}
