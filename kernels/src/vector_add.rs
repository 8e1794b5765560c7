//! Chapter 2: one thread adds one pair of elements.

use cuda_std::prelude::*;

/// `out[i] = a[i] + b[i]`.
///
/// # Safety
/// `out` has room for `a.len()` elements.
#[kernel]
pub unsafe fn add(a: &[f32], b: &[f32], out: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        // SAFETY: `i` is in bounds, and no other thread has the same `i`.
        unsafe { out.add(i).write(a[i] + b[i]) };
    }
}
