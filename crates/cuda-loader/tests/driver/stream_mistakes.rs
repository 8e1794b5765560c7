//! On the simulator a missing wait gives a report or a wrong result, never luck.

use cuda_loader::sim::{self, Recording};
use cust::error::CudaError;
use cust::memory::LockedBuffer;
use cust::prelude::*;

use crate::rig::*;

fn assert_reported(mistake: impl FnOnce(&Rig, &DeviceBuffer<u32>, &mut [u32])) -> Printed {
    let printed = on_simulator(|rig| {
        let values = DeviceBuffer::from_slice(&[1, 2, 3, 4])?;
        let mut pinned = LockedBuffer::new(&0, 4)?;
        mistake(rig, &values, &mut pinned);
        assert_eq!(rig.a.synchronize(), Err(CudaError::LaunchFailed));
        Ok(())
    });
    printed.assert_says("error[stream]");
    printed
}

#[test]
fn two_kernels_on_unordered_streams() {
    assert_reported(|rig, values, _| {
        rig.add(&rig.a, values, 1);
        rig.add(&rig.b, values, 1);
    });
}

#[test]
fn an_event_recorded_too_early() {
    assert_reported(|rig, values, pinned| {
        let early = recorded(&rig.a);
        upload(values, pinned, &rig.a);
        early.synchronize().unwrap();
        rig.add(&rig.b, values, 1);
    });
}

#[test]
fn a_plain_copy_after_a_launch_on_a_non_blocking_stream() {
    assert_reported(|rig, values, _| {
        rig.launch("add", 4, non_blocking_stream(), address(values), 1);
        assert_eq!(values.as_host_vec(), Err(CudaError::LaunchFailed));
    });
}

#[test]
fn a_source_changed_in_flight() {
    assert_reported(|rig, values, pinned| {
        upload(values, pinned, &rig.a);
        rig.b.synchronize().unwrap();
        pinned[2] = 9;
    })
    .assert_says("first at byte 8");
}

#[test]
fn two_unordered_copies_through_one_host_buffer() {
    assert_reported(|rig, values, pinned| {
        download(pinned, values, &rig.a);
        download(&mut pinned[3..], values, &rig.b);
    })
    .assert_says("same host memory");
}

#[test]
fn a_download_arrives_only_with_its_own_wait() {
    on_simulator(|rig| {
        let values = DeviceBuffer::from_slice(&[7])?;
        let mut pinned = LockedBuffer::new(&0, 1)?;
        download(&mut pinned, &values, &rig.a);
        rig.b.synchronize()?;
        assert_eq!(*pinned, [0]);
        rig.a.synchronize()?;
        assert_eq!(*pinned, [7]);
        Ok(())
    });
}

#[test]
fn a_queue_that_nobody_waits_for_stays_short() {
    on_simulator(|rig| {
        let values = DeviceBuffer::<u32>::zeroed(1)?;
        sim::record(Recording::Counts);
        for _ in 0..5000 {
            rig.add(&rig.a, &values, 1);
        }
        assert!((5000 - 1024..5000).contains(&sim::take_profiles().len()));
        Ok(())
    });
}
