//! Allocation, and every shape of copy.

use std::ptr;

use cust::memory::{LockedBuffer, mem_get_info};
use cust::prelude::*;
use cust::sys::CUresult::*;
use cust::sys::{CUDA_MEMCPY3D, CUmemorytype, CUpointer_attribute};

use crate::rig::*;

#[test]
fn copies_and_memsets_move_the_right_bytes() {
    on_any_device(|rig| {
        let first = DeviceBuffer::from_slice(&[1u32, 2, 3, 4, 5])?;
        let mut second = DeviceBuffer::<u32>::zeroed(5)?;
        second.copy_from(&first)?;
        let start = address(&second);
        ok!(cuMemsetD8_v2(start + 1, 0xab, 2));
        ok!(cuMemsetD16Async(start + 6, 0x1234, 1, rig.a.as_inner()));
        ok!(cuMemsetD32_v2(start + 12, 9, 1));
        let mut host = [0u32; 5];
        ok!(cuMemcpy(host.as_mut_ptr() as u64, start, 20));
        assert_eq!(host, [0x00ab_ab01, 0x1234_0002, 3, 9, 5]);
        Ok(())
    })
    .assert_silent();
}

#[test]
fn a_rectangle_goes_into_a_pitched_allocation_and_back() {
    on_any_device(|_| {
        let (mut start, mut pitch) = (0, 0);
        ok!(cuMemAllocPitch_v2(&mut start, &mut pitch, 16, 3, 4));
        assert_eq!(pitch, 512);
        ok!(cuMemsetD2D32_v2(start, pitch, 9, 4, 3));

        let device = End::device(start, pitch);
        let mut source = [1u32, 2, 3, 4, 5, 6];
        let from = End::host(&mut source, 12).at([4, 0]);
        ok!(cuMemcpy2D_v2(&copy_2d(device.at([8, 1]), from, 8, 2)));
        let mut result = [0u32; 12];
        ok!(cuMemcpy2D_v2(&copy_2d(End::host(&mut result, 16), device, 16, 3)));
        assert_eq!(result, [9, 9, 9, 9, 9, 9, 2, 3, 9, 9, 5, 6]);
        Ok(())
    })
    .assert_silent();
}

#[test]
fn a_box_goes_into_a_padded_grid() {
    on_any_device(|_| {
        let grid = DeviceBuffer::<u8>::zeroed(4 * 3 * 3)?;
        let source: Vec<u8> = (1..=8).collect();
        let mut copy = CUDA_MEMCPY3D {
            srcXInBytes: 0,
            srcY: 0,
            srcZ: 0,
            srcLOD: 0,
            srcMemoryType: CUmemorytype::CU_MEMORYTYPE_HOST,
            srcHost: source.as_ptr().cast(),
            srcDevice: 0,
            srcArray: ptr::null_mut(),
            reserved0: ptr::null_mut(),
            srcPitch: 2,
            srcHeight: 2,
            dstXInBytes: 1,
            dstY: 1,
            dstZ: 1,
            dstLOD: 0,
            dstMemoryType: CUmemorytype::CU_MEMORYTYPE_DEVICE,
            dstHost: ptr::null_mut(),
            dstDevice: address(&grid),
            dstArray: ptr::null_mut(),
            reserved1: ptr::null_mut(),
            dstPitch: 4,
            dstHeight: 3,
            WidthInBytes: 2,
            Height: 2,
            Depth: 2,
        };
        ok!(cuMemcpy3D_v2(&copy));
        let mut expected = [0; 36];
        for (i, &value) in source.iter().enumerate() {
            expected[(1 + i / 4) * 12 + (1 + i / 2 % 2) * 4 + 1 + i % 2] = value;
        }
        assert_eq!(grid.as_host_vec()?, expected);

        copy.dstZ = 2;
        assert_eq!(raw!(cuMemcpy3D_v2(&copy)), CUDA_ERROR_INVALID_VALUE);
        Ok(())
    });
}

#[test]
fn bad_ranges_are_refused_at_once_and_spoil_nothing() {
    on_any_device(|rig| {
        let buffer = DeviceBuffer::from_slice(&[7u8; 1000])?;
        let pinned = LockedBuffer::new(&0u8, 999)?;
        let (start, mut host) = (address(&buffer), [0u8; 2000]);
        let (on_host, stream) = (End::host(&mut host, 8), rig.a.as_inner());
        let codes = [
            raw!(cuMemcpyHtoD_v2(start, host.as_ptr().cast(), 1001)),
            raw!(cuMemcpyHtoD_v2(start, ptr::null(), 4)),
            raw!(cuMemcpyHtoD_v2(host.as_ptr() as u64, host.as_ptr().cast(), 4)),
            raw!(cuMemcpyDtoH_v2(host.as_mut_ptr().cast(), start + 1, 1000)),
            raw!(cuMemcpyHtoDAsync_v2(start, pinned.as_ptr().cast(), 1000, stream)),
            raw!(cuMemsetD8_v2(start, 0, 1001)),
            raw!(cuMemsetD32_v2(start + 2, 0, 1)),
            raw!(cuMemsetD2D8_v2(start, 4, 0, 8, 2)),
            raw!(cuMemcpy2D_v2(&copy_2d(End::device(start, 4), on_host, 8, 2))),
            raw!(cuMemcpy2D_v2(&copy_2d(End::device(start, 999), on_host, 8, 2))),
            raw!(cuMemFree_v2(start + 8)),
            raw!(cuMemFreeHost(host.as_mut_ptr().cast())),
            raw!(cuMemAlloc_v2(&mut 0, 0)),
            raw!(cuMemAllocPitch_v2(&mut 0, &mut 0, 20, 3, 1)),
        ];
        assert_eq!(codes, [CUDA_ERROR_INVALID_VALUE; 14]);
        assert_eq!(raw!(cuMemAlloc_v2(&mut 0, 1 << 50)), CUDA_ERROR_OUT_OF_MEMORY);
        assert_eq!(buffer.as_host_vec()?, [7; 1000]);
        Ok(())
    });
}

#[test]
fn sizes_that_overflow_are_refused() {
    on_simulator(|_| {
        let buffer = DeviceBuffer::<u8>::zeroed(64)?;
        let (start, huge) = (address(&buffer), usize::MAX);
        let (to, from) = (End::device(start, huge), End::device(start, 8));
        let codes = [
            raw!(cuMemsetD32_v2(start, 0, huge)),
            raw!(cuMemcpyDtoD_v2(start, start, huge)),
            raw!(cuMemcpy2D_v2(&copy_2d(to, from, 8, 3))),
            raw!(cuMemcpy2D_v2(&copy_2d(from.at([huge, huge]), from, 8, 3))),
        ];
        assert_eq!(codes, [CUDA_ERROR_INVALID_VALUE; 4]);
        let codes = [
            raw!(cuMemAlloc_v2(&mut 0, huge)),
            raw!(cuMemAllocPitch_v2(&mut 0, &mut 0, huge, huge, 4)),
            raw!(cuMemAllocHost_v2(&mut ptr::null_mut(), huge)),
        ];
        assert_eq!(codes, [CUDA_ERROR_OUT_OF_MEMORY; 3]);
        Ok(())
    });
}

#[test]
fn freed_memory_cannot_be_used_or_freed_again() {
    on_any_device(|rig| {
        let (mut start, stream) = (0, rig.a.as_inner());
        ok!(cuMemAlloc_v2(&mut start, 64));
        ok!(cuMemFree_v2(start));
        assert_eq!(raw!(cuMemFree_v2(start)), CUDA_ERROR_INVALID_VALUE);
        assert_eq!(raw!(cuMemsetD8_v2(start, 0, 4)), CUDA_ERROR_INVALID_VALUE);

        ok!(cuMemAllocAsync(&mut start, 64, stream));
        ok!(cuMemsetD8Async(start, 0, 64, stream));
        ok!(cuMemFreeAsync(start, stream));
        assert_eq!(raw!(cuMemFreeAsync(start, stream)), CUDA_ERROR_INVALID_VALUE);
        Ok(rig.a.synchronize()?)
    });
}

#[test]
fn a_context_gives_its_memory_back() {
    in_process(&[SIMULATOR], || {
        let context = cust::quick_init()?;
        let (before, _) = mem_get_info()?;
        ok!(cuMemAlloc_v2(&mut 0, 1 << 20));
        assert!(mem_get_info()?.0 <= before - (1 << 20));
        drop(context);
        let _context = cust::quick_init()?;
        assert_eq!(mem_get_info()?.0, before);
        Ok(())
    });
}

#[test]
fn pointers_know_their_memory() {
    on_any_device(|_| {
        let memory_type = |at: u64| {
            let (mut kind, which) = (0u32, CUpointer_attribute::CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
            (raw!(cuPointerGetAttribute((&raw mut kind).cast(), which, at)), kind)
        };
        let buffer = DeviceBuffer::<u8>::zeroed(100)?;
        assert_eq!(memory_type(address(&buffer) + 99), (CUDA_SUCCESS, 2));
        let (mut start, mut bytes) = (0, 0);
        ok!(cuMemGetAddressRange_v2(&mut start, &mut bytes, address(&buffer) + 5));
        assert_eq!((start, bytes), (address(&buffer), 100));

        let mut own = vec![0u8; 8192];
        let own = own.as_mut_ptr().cast();
        assert_eq!(memory_type(own as u64).0, CUDA_ERROR_INVALID_VALUE);
        ok!(cuMemHostRegister_v2(own, 8192, 0));
        assert_eq!(memory_type(own as u64), (CUDA_SUCCESS, 1));
        let again = raw!(cuMemHostRegister_v2(own, 8192, 0));
        assert_eq!(again, CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
        ok!(cuMemHostUnregister(own));
        assert_eq!(raw!(cuMemHostUnregister(own)), CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
        Ok(())
    });
}
