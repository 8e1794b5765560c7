//! Bugs in how the lanes of a warp, or the threads of a grid, work together: `mask` and `hang`.

use cuda_std::atomic::{AtomicU32, Ordering};
use cuda_std::prelude::*;
use cuda_std::warp;

/// Sums each warp's elements.
///
/// # Safety
/// Blocks are whole warps, and `out` has an element for every 32 of `input`, rounded up.
// ANCHOR: warp_sum
#[kernel]
pub unsafe fn warp_sum(input: &[u32], out: *mut u32) {
    let i = thread::index_1d() as usize;
    // A lane with no input stays, and adds 0.
    let mut sum = input.get(i).copied().unwrap_or(0);
    for distance in [16, 8, 4, 2, 1] {
        // SAFETY: all 32 lanes are here, as the mask `u32::MAX` says.
        sum += unsafe { warp::warp_shuffle_down(u32::MAX, sum, distance, 32).0 };
    }
    if warp::lane_id() == 0 && i < input.len() {
        // SAFETY: one lane writes each warp's element.
        unsafe { *out.add(i / 32) = sum };
    }
}
// ANCHOR_END: warp_sum

/// # Safety
/// Wrong on purpose: it shuffles from lanes that have returned.
// ANCHOR: warp_sum_mask
#[kernel]
pub unsafe fn warp_sum_mask(input: &[u32], out: *mut u32) {
    let i = thread::index_1d() as usize;
    if i >= input.len() {
        return;
    }
    let mut sum = input[i];
    for distance in [16, 8, 4, 2, 1] {
        // SAFETY: none in a warp that is not full.
        sum += unsafe { warp::warp_shuffle_down(u32::MAX, sum, distance, 32).0 };
    }
    if warp::lane_id() == 0 {
        // SAFETY: one lane writes each warp's element.
        unsafe { *out.add(i / 32) = sum };
    }
}
// ANCHOR_END: warp_sum_mask

/// Finds the smallest element.
///
/// # Safety
/// `least` points to a `u32::MAX`.
// ANCHOR: minimum
#[kernel]
pub unsafe fn minimum(input: &[u32], least: *mut u32) {
    if let Some(&value) = input.get(thread::index_1d() as usize) {
        // SAFETY: every access to `least` is atomic.
        unsafe { AtomicU32::from_ptr(least) }.fetch_min(value, Ordering::Relaxed);
    }
}
// ANCHOR_END: minimum

/// # Safety
/// Wrong on purpose, and it hangs a GPU: a thread returns without giving back the lock.
// ANCHOR: minimum_hang
#[kernel]
pub unsafe fn minimum_hang(input: &[u32], least: *mut u32) {
    static LOCK: AtomicU32 = AtomicU32::new(0);
    if let Some(&value) = input.get(thread::index_1d() as usize) {
        while LOCK.swap(1, Ordering::Acquire) == 1 {}
        // SAFETY: this thread holds the lock.
        let least = unsafe { &mut *least };
        if value >= *least {
            return;
        }
        *least = value;
        LOCK.store(0, Ordering::Release);
    }
}
// ANCHOR_END: minimum_hang
