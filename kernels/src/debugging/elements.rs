//! Bugs that one thread can have alone: `bounds`, `align` and `panic`.

use cuda_std::prelude::*;
use cuda_std::vector::U32x4;

/// Doubles each element.
///
/// # Safety
/// `input` and `out` have `n` elements.
// ANCHOR: double
#[kernel]
pub unsafe fn double(input: *const u32, n: usize, out: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < n {
        // SAFETY: `i` is in bounds, and no other thread has the same `i`.
        unsafe { *out.add(i) = 2 * *input.add(i) };
    }
}
// ANCHOR_END: double

/// # Safety
/// Wrong on purpose: the guard lets one thread too many through.
// ANCHOR: double_bounds
#[kernel]
pub unsafe fn double_bounds(input: *const u32, n: usize, out: *mut u32) {
    let i = thread::index_1d() as usize;
    if i <= n {
        // SAFETY: none when `i` is `n`.
        unsafe { *out.add(i) = 2 * *input.add(i) };
    }
}
// ANCHOR_END: double_bounds

/// Sums every run of four neighbours.
///
/// # Safety
/// `out` has room for `input.len() - 3` elements.
// ANCHOR: window_sum
#[kernel]
pub unsafe fn window_sum(input: &[u32], out: *mut u32) {
    let i = thread::index_1d() as usize;
    if let Some(window) = input.get(i..i + 4) {
        // SAFETY: `i` is in bounds, and no other thread has the same `i`.
        unsafe { *out.add(i) = window.iter().sum() };
    }
}
// ANCHOR_END: window_sum

/// # Safety
/// Wrong on purpose: it loads 16 bytes at once from any multiple of 4 bytes.
// ANCHOR: window_sum_align
#[kernel]
pub unsafe fn window_sum_align(input: &[u32], out: *mut u32) {
    let i = thread::index_1d() as usize;
    if let Some(window) = input.get(i..i + 4) {
        // SAFETY: none unless `i` is a multiple of 4.
        unsafe { *out.add(i) = window.as_ptr().cast::<U32x4>().read().iter().sum() };
    }
}
// ANCHOR_END: window_sum_align

/// The distance from each element to the next.
///
/// # Safety
/// `out` has room for `input.len() - 1` elements.
// ANCHOR: gaps
#[kernel]
pub unsafe fn gaps(input: &[u32], out: *mut u32) {
    let i = thread::index_1d() as usize;
    if i + 1 < input.len() {
        let gap = input[i].abs_diff(input[i + 1]);
        // SAFETY: `i` is in bounds, and no other thread has the same `i`.
        unsafe { *out.add(i) = gap };
    }
}
// ANCHOR_END: gaps

/// # Safety
/// Wrong on purpose: the guard forgets that the last element has no next one.
// ANCHOR: gaps_panic
#[kernel]
pub unsafe fn gaps_panic(input: &[u32], out: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < input.len() {
        let gap = input[i].abs_diff(input[i + 1]);
        // SAFETY: the one thread that is out of bounds has panicked.
        unsafe { *out.add(i) = gap };
    }
}
// ANCHOR_END: gaps_panic
