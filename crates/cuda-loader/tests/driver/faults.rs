//! Faults arrive late, and stay.

use cuda_loader::sim;
use cuda_loader::warpsim::Kind;
use cust::error::CudaError;
use cust::prelude::*;
use cust::sys::CUresult::CUDA_SUCCESS;

use crate::rig::*;

fn assert_faults(rig: &Rig, kernel: &str, address: u64, number: u32, error: CudaError) -> Outcome {
    assert_eq!(rig.launch(kernel, 1, rig.a.as_inner(), address, number), CUDA_SUCCESS);
    assert_eq!(rig.a.synchronize(), Err(error));
    assert_eq!(rig.b.synchronize(), Err(error));
    assert_eq!(DeviceBuffer::from_slice(&[0u8]).err(), Some(error));
    assert_eq!(Module::from_ptx(PTX, &[]).err(), Some(error));
    Ok(())
}

#[test]
fn a_wild_pointer_is_an_illegal_address() {
    on_any_device(|rig| assert_faults(rig, "add", 8, 0, CudaError::IllegalAddress));
}

#[test]
fn an_odd_pointer_is_a_misaligned_address() {
    on_any_device(|rig| {
        let values = DeviceBuffer::<u32>::zeroed(2)?;
        assert_faults(rig, "add", address(&values) + 1, 0, CudaError::MisalignedAddress)
    });
}

#[test]
fn a_panic_is_an_assert_error() {
    on_any_device(|rig| assert_faults(rig, "fail", 0, 0, CudaError::AssertError));
}

#[test]
fn a_hang_is_a_timeout_after_the_budget() {
    in_process(&[SIMULATOR, ("WARPSIM_BUDGET", "10000")], || {
        let rig = Rig::new()?;
        let out = DeviceBuffer::<u32>::zeroed(1)?;
        assert_faults(&rig, "busy", address(&out), 2_000_000, CudaError::LaunchTimeout)
    })
    .assert_says("budget with the environment variable WARPSIM_BUDGET");
}

#[test]
fn a_bad_budget_is_refused() {
    in_process(&[SIMULATOR, ("WARPSIM_BUDGET", "lots")], || {
        assert_eq!(cust::quick_init().err(), Some(CudaError::InvalidValue));
        Ok(())
    })
    .assert_says("WARPSIM_BUDGET must be a whole number");
}

#[test]
fn a_fault_is_reported_once_and_ends_with_its_context() {
    let printed = in_process(&[SIMULATOR], || {
        let rig = Rig::new()?;
        let mut unwritten = 0;
        ok!(cuMemAlloc_v2(&mut unwritten, 4));
        rig.launch("add", 1, rig.b.as_inner(), unwritten, 0);
        assert_faults(&rig, "fail", 0, 0, CudaError::LaunchFailed)?;
        let kinds: Vec<_> = sim::take_reports().iter().map(|it| it.kind).collect();
        assert_eq!(kinds, [Kind::Uninit]);
        drop(rig);
        Ok(Rig::new()?.a.synchronize()?)
    });
    assert_eq!(printed.stderr.matches("error[").count(), 1);
}

#[test]
fn work_that_nobody_waits_for_is_checked_at_exit() {
    let printed = on_simulator(|rig| {
        rig.launch("greet", 1, rig.a.as_inner(), 0, 0);
        rig.launch("add", 1, rig.a.as_inner(), 8, 0);
        std::process::exit(0)
    });
    printed.assert_says("error[bounds]");
}

#[test]
fn output_that_nobody_waits_for_is_lost_with_a_note() {
    let printed = on_simulator(|rig| {
        rig.launch("greet", 1, rig.a.as_inner(), 0, 0);
        std::process::exit(0)
    });
    assert!(!printed.stdout.contains("hello"));
    printed.assert_says("output was lost");
}
