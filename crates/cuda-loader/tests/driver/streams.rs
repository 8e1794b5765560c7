//! Legal uses of streams give the right values, and no report.

use std::ptr;
use std::sync::mpsc;

use cust::error::CudaError;
use cust::event::EventStatus;
use cust::memory::LockedBuffer;
use cust::prelude::*;
use cust::stream::StreamWaitEventFlags;
use cust::sys::CUresult::*;

use crate::rig::*;

#[test]
fn the_same_calls_wait_as_on_a_gpu() {
    on_any_device(|rig| {
        let mut values = DeviceBuffer::<u32>::zeroed(4)?;
        let other = DeviceBuffer::<u32>::zeroed(4)?;
        let (mut pinned, mut pageable) = (LockedBuffer::new(&0, 4)?, [0; 4]);
        let (spare, spare_pinned) = (DeviceBuffer::<u8>::zeroed(1)?, LockedBuffer::new(&0u8, 1)?);
        let (a, apart) = (&rig.a, non_blocking_stream());
        macro_rules! waits {
            ($call:expr) => {{
                rig.occupy(a.as_inner());
                $call;
                let waited = raw!(cuStreamQuery(a.as_inner())) == CUDA_SUCCESS;
                ok!(cuCtxSynchronize());
                waited
            }};
        }
        assert!(!waits!(upload(&values, &pinned, a)));
        assert!(!waits!(upload(&values, &pageable, a)));
        assert!(!waits!(download(&mut pinned, &values, a)));
        assert!(!waits!(values.copy_from(&other)?));
        assert!(!waits!(values.set_zero()?));
        assert!(!waits!(ok!(cuStreamSynchronize(apart))));
        assert!(!waits!(rig.b.synchronize()?));
        assert!(waits!(download(&mut pageable, &values, a)));
        assert!(waits!(values.copy_from(&pageable)?));
        assert!(waits!(values.copy_to(&mut pinned)?));
        assert!(waits!(ok!(cuStreamSynchronize(ptr::null_mut()))));
        assert!(waits!(drop(spare)));
        assert!(waits!(drop(spare_pinned)));
        Ok(())
    })
    .assert_silent();
}

#[test]
fn blocking_streams_take_turns_with_the_default_stream() {
    on_any_device(|rig| {
        let values = DeviceBuffer::<u32>::zeroed(4)?;
        rig.occupy(rig.a.as_inner());
        rig.add(&rig.a, &values, 1);
        rig.launch("add", 4, ptr::null_mut(), address(&values), 10);
        rig.add(&rig.b, &values, 100);
        assert_eq!(values.as_host_vec()?, [111; 4]);
        Ok(())
    })
    .assert_silent();
}

#[test]
fn an_event_orders_two_streams_and_the_host_memory_between_them() {
    on_any_device(|rig| {
        let first = DeviceBuffer::from_slice(&[1, 2])?;
        let second = DeviceBuffer::<u32>::zeroed(2)?;
        let mut staging = LockedBuffer::new(&0, 2)?;
        rig.occupy(rig.a.as_inner());
        rig.add(&rig.a, &first, 10);
        download(&mut staging, &first, &rig.a);
        rig.b.wait_event(recorded(&rig.a), StreamWaitEventFlags::DEFAULT)?;
        upload(&second, &staging, &rig.b);
        rig.add(&rig.b, &second, 100);
        download(&mut staging, &second, &rig.b);
        rig.b.synchronize()?;
        assert_eq!(*staging, [111, 112]);
        Ok(())
    })
    .assert_silent();
}

#[test]
fn a_source_may_change_once_its_copy_is_over() {
    on_any_device(|rig| {
        let (first, second) = (DeviceBuffer::zeroed(1)?, DeviceBuffer::zeroed(1)?);
        let (mut pinned, mut pageable) = (LockedBuffer::new(&1, 1)?, [2]);
        upload(&first, &pinned, &rig.a);
        let uploaded = recorded(&rig.a);
        rig.occupy(rig.a.as_inner());
        upload(&second, &pageable, &rig.a);
        pageable.fill(0);
        uploaded.synchronize()?;
        pinned.fill(0);
        assert_eq!([first.as_host_vec()?, second.as_host_vec()?], [[1], [2]]);
        Ok(())
    })
    .assert_silent();
}

#[test]
fn two_streams_may_fill_different_columns_of_one_matrix() {
    on_any_device(|rig| {
        let column = DeviceBuffer::from_slice(&[1u32, 2, 3])?;
        let mut matrix = LockedBuffer::new(&0u32, 6)?;
        let (to, from) = (End::host(&mut matrix, 8), End::device(address(&column), 4));
        for (x, stream) in [(0, &rig.a), (4, &rig.b)] {
            ok!(cuMemcpy2DAsync_v2(&copy_2d(to.at([x, 0]), from, 4, 3), stream.as_inner()));
        }
        ok!(cuCtxSynchronize());
        assert_eq!(*matrix, [1, 1, 2, 2, 3, 3]);
        Ok(())
    })
    .assert_silent();
}

#[test]
fn a_polling_loop_ends_with_the_result() {
    on_any_device(|rig| {
        let values = DeviceBuffer::from_slice(&[5])?;
        let mut result = LockedBuffer::new(&0, 1)?;
        let start = recorded(&rig.a);
        rig.occupy(rig.a.as_inner());
        download(&mut result, &values, &rig.a);
        let end = recorded(&rig.a);
        assert_eq!(end.elapsed_time_f32(&start), Err(CudaError::NotReady));
        while end.query()? == EventStatus::NotReady {}
        assert_eq!(*result, [5]);
        assert!(end.elapsed_time_f32(&start)? > 0.0);

        let unused = Event::new(EventFlags::DEFAULT)?;
        assert_eq!(unused.query()?, EventStatus::Ready);
        assert_eq!(end.elapsed_time_f32(&unused), Err(CudaError::InvalidHandle));
        Ok(())
    })
    .assert_silent();
}

#[test]
fn a_callback_runs_unasked_between_its_neighbours() {
    on_any_device(|rig| {
        let values = DeviceBuffer::from_slice(&[5])?;
        let mut staging = LockedBuffer::new(&0u32, 1)?;
        let at = staging.as_mut_ptr() as usize;
        let (started, has_started) = mpsc::channel();
        let (go_on, may_go_on) = mpsc::channel();
        download(&mut staging, &values, &rig.a);
        rig.a.add_callback(Box::new(move || {
            started.send(raw!(cuMemAlloc_v2(&mut 0, 4))).unwrap();
            let factor: u32 = may_go_on.recv().unwrap();
            // SAFETY: the stream gives the callback the buffer to itself.
            unsafe { *(at as *mut u32) *= factor };
        }))?;
        assert_eq!(has_started.recv()?, CUDA_ERROR_NOT_PERMITTED);
        upload(&values, &staging, &rig.a);
        rig.b.synchronize()?;
        go_on.send(3)?;
        assert_eq!(values.as_host_vec()?, [15]);
        Ok(())
    })
    .assert_silent();
}

#[test]
fn a_long_loop_needs_no_waits() {
    on_any_device(|rig| {
        let values = DeviceBuffer::<u32>::zeroed(1)?;
        let mut staging = LockedBuffer::new(&0, 1)?;
        for round in 0..3000 {
            upload(&values, &staging, &rig.a);
            rig.add(&rig.a, &values, 1);
            download(&mut staging, &values, &rig.a);
            if round >= 2000 {
                rig.a.add_callback(Box::new(|| ()))?;
            }
        }
        rig.a.synchronize()?;
        assert_eq!(*staging, [3000]);
        Ok(())
    })
    .assert_silent();
}

#[test]
fn a_destroyed_streams_work_still_runs() {
    on_any_device(|rig| {
        let values = DeviceBuffer::<u32>::zeroed(1)?;
        for round in 1..=100 {
            rig.add(&Stream::new(StreamFlags::DEFAULT, None)?, &values, 1);
            assert_eq!(values.as_host_vec()?, [round]);
        }
        Ok(())
    })
    .assert_silent();
}
