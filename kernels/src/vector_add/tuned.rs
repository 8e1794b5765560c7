//! The vector add at the speed of memory.

use cuda_std::prelude::*;
use cuda_std::vector::F32x4;

/// Elements that each thread adds.
pub const PER_THREAD: usize = 4;

/// # Safety
/// `c` has room for `a.len()` elements. All three start at a multiple of 16 bytes, as every
/// allocation does.
// ANCHOR: add_tuned
#[kernel]
pub unsafe fn add_tuned(a: &[f32], b: &[f32], c: *mut f32) {
    let start = thread::index_1d() as usize * PER_THREAD;
    let end = start + PER_THREAD;
    if end <= a.len() {
        let (x, y) = (a[start..end].as_ptr(), b[start..end].as_ptr());
        // SAFETY: all three groups of four are in bounds and aligned, and are this thread's alone.
        unsafe { *c.add(start).cast() = *x.cast::<F32x4>() + *y.cast::<F32x4>() };
    } else {
        // One thread gets the last one to three elements.
        for i in start..a.len() {
            // SAFETY: `i` is in bounds, and is this thread's alone.
            unsafe { *c.add(i) = a[i] + b[i] };
        }
    }
}
// ANCHOR_END: add_tuned
