//! Start-up, the device's description, and contexts.

use std::{ptr, thread};

use cust::context::{CacheConfig, CurrentContext, ResourceLimit, legacy};
use cust::device::DeviceAttribute;
use cust::error::CudaError;
use cust::prelude::*;
use cust::sys::CUresult::*;

use crate::rig::*;

fn allocate() -> Result<(), CudaError> {
    DeviceBuffer::from_slice(&[1u8]).map(drop)
}

#[test]
fn each_missing_step_of_start_up_has_its_error() {
    in_process(&[], || {
        assert_eq!(allocate(), Err(CudaError::NotInitialized));
        cust::init(CudaFlags::empty())?;
        assert_eq!(allocate(), Err(CudaError::InvalidContext));
        assert_eq!(Device::get_device(99).err(), Some(CudaError::InvalidDevice));
        drop(cust::quick_init()?);
        assert_eq!(allocate(), Err(CudaError::ContextIsDestroyed));
        let _context = cust::quick_init()?;
        Ok(allocate()?)
    });
}

#[test]
fn a_dropped_context_is_explained() {
    in_process(&[SIMULATOR], || {
        let _ = cust::quick_init()?;
        assert!(allocate().is_err());
        Ok(())
    })
    .assert_says("the context has been dropped");
}

#[test]
fn errors_have_nvidias_words() {
    on_any_device(|_| {
        for (error, words) in [
            (CudaError::InvalidValue, "invalid argument"),
            (CudaError::OutOfMemory, "out of memory"),
            (CudaError::InvalidHandle, "invalid resource handle"),
            (CudaError::IllegalAddress, "an illegal memory access was encountered"),
            (CudaError::AssertError, "device-side assert triggered"),
            (CudaError::LaunchFailed, "unspecified launch failure"),
        ] {
            assert_eq!(error.to_string(), format!("{words:?}"));
        }
        Ok(())
    });
}

#[test]
fn the_device_describes_itself() {
    on_any_device(|_| {
        let device = CurrentContext::get_device()?;
        for (attribute, value) in [
            (DeviceAttribute::WarpSize, 32),
            (DeviceAttribute::MaxThreadsPerBlock, 1024),
            (DeviceAttribute::MaxBlockDimZ, 64),
            (DeviceAttribute::MaxGridDimX, i32::MAX),
            (DeviceAttribute::MaxGridDimY, 65_535),
            (DeviceAttribute::MaxSharedMemoryPerBlock, 48 << 10),
            (DeviceAttribute::TotalConstantMemory, 64 << 10),
        ] {
            assert_eq!(device.get_attribute(attribute)?, value, "{attribute:?}");
        }
        assert!(!device.name()?.is_empty());
        let (free, total) = cust::memory::mem_get_info()?;
        assert!(free < total && total == device.total_memory()?);
        Ok(())
    })
    .assert_silent();
}

#[test]
fn settings_are_kept() {
    on_any_device(|_| {
        CurrentContext::set_resource_limit(ResourceLimit::StackSize, 2048)?;
        assert_eq!(CurrentContext::get_resource_limit(ResourceLimit::StackSize)?, 2048);
        CurrentContext::set_cache_config(CacheConfig::PreferL1)?;
        assert_eq!(CurrentContext::get_cache_config()?, CacheConfig::PreferL1);
        Ok(())
    });
}

#[test]
fn a_new_thread_has_no_context_until_it_sets_one() {
    on_any_device(|rig| {
        let context = &rig.context;
        thread::scope(|scope| {
            scope.spawn(|| {
                assert_eq!(allocate(), Err(CudaError::InvalidContext));
                CurrentContext::set_current(context).unwrap();
                assert_eq!(allocate(), Ok(()));
            });
        });
        Ok(())
    });
}

#[test]
fn legacy_contexts_stack_and_own_their_kernels() {
    on_any_device(|rig| {
        let outer = DeviceBuffer::from_slice(&[7u32])?;
        let flags = legacy::ContextFlags::SCHED_AUTO;
        let inner = legacy::Context::create_and_push(flags, Device::get_device(0)?)?;
        assert_eq!(outer.as_host_vec()?, [7]);
        let foreign_kernel = rig.launch("add", 1, ptr::null_mut(), address(&outer), 1);
        assert_eq!(foreign_kernel, CUDA_ERROR_INVALID_HANDLE);

        drop(inner);
        let mut current = ptr::null_mut();
        ok!(cuCtxGetCurrent(&mut current));
        assert_eq!(current, rig.context.as_raw());
        Ok(())
    });
}

#[test]
fn stale_handles_are_errors() {
    in_process(&[SIMULATOR], || {
        let rig = Rig::new()?;
        let (stream, function, null) = (rig.a.as_inner(), rig.function("narrow"), ptr::null_mut());
        drop(rig);
        let _context = cust::quick_init()?;
        for code in [
            raw!(cuStreamSynchronize(stream)),
            raw!(cuStreamDestroy_v2(stream)),
            raw!(cuEventQuery(stream.cast())),
            raw!(cuModuleUnload(stream.cast())),
            raw!(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, ptr::null_mut(), null, null)),
        ] {
            assert_eq!(code, CUDA_ERROR_INVALID_HANDLE);
        }
        assert_eq!(raw!(cuCtxSetCurrent(stream.cast())), CUDA_ERROR_INVALID_CONTEXT);
        assert_eq!(raw!(cuDeviceGetCount(ptr::null_mut())), CUDA_ERROR_INVALID_VALUE);
        Ok(())
    });
}

#[test]
fn what_the_simulator_lacks_is_named() {
    on_simulator(|_| {
        let managed = UnifiedBuffer::new(&0u8, 4);
        assert_eq!(managed.err(), Some(CudaError::NotSupported));
        Ok(())
    })
    .assert_says("cuMemAllocManaged: the simulator does not support");
}
