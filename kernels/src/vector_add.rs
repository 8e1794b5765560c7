//! Kernels of lesson 2: `c[i] = a[i] + b[i]`, with a thread for each `i`.

use core::ops::Add;

use cuda_std::prelude::*;

pub mod tuned;

// ANCHOR: add
/// # Safety
/// `c` has room for `a.len()` elements.
#[kernel]
pub unsafe fn add(a: &[f32], b: &[f32], c: *mut f32) {
    let i = thread::index_1d() as usize;
    // The bounds guard: the last block may have more threads than there are elements left.
    if i < a.len() {
        // SAFETY: `i` is in bounds, and no other thread has the same `i`.
        unsafe { *c.add(i) = sum(a[i], b[i]) };
    }
}

/// A device function is any function that a kernel calls. It needs no attribute.
fn sum<T: Add<Output = T>>(x: T, y: T) -> T {
    x + y
}
// ANCHOR_END: add

/// The same in double precision. A kernel cannot be generic, though what it calls can.
///
/// # Safety
/// `c` has room for `a.len()` elements.
#[kernel]
pub unsafe fn add_f64(a: &[f64], b: &[f64], c: *mut f64) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        // SAFETY: `i` is in bounds, and no other thread has the same `i`.
        unsafe { *c.add(i) = sum(a[i], b[i]) };
    }
}

/// Wrong on purpose: it has no bounds guard.
///
/// # Safety
/// `c` has room for `a.len()` elements.
// ANCHOR: add_unguarded
#[kernel]
pub unsafe fn add_unguarded(a: &[f32], b: &[f32], c: *mut f32) {
    let i = thread::index_1d() as usize;
    let value = sum(a[i], b[i]);
    // SAFETY: a thread that is out of bounds has panicked at `a[i]`.
    unsafe { *c.add(i) = value };
}
// ANCHOR_END: add_unguarded
