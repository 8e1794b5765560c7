//! The vector add at the speed of memory.

use cuda_std::prelude::*;

/// Elements that each thread adds.
pub const PER_THREAD: usize = 2;

// ANCHOR: add_tuned
/// Its alignment is what lets one instruction load or store both elements.
#[repr(C, align(8))]
struct Pair(f32, f32);

/// # Safety
/// `c` has room for `a.len()` elements. All three are aligned to 8 bytes, as every allocation is.
#[kernel]
pub unsafe fn add_tuned(a: &[f32], b: &[f32], c: *mut f32) {
    let i = thread::index_1d() as usize * PER_THREAD;
    if i + 1 < a.len() {
        let (x, y) = (a[i..i + 2].as_ptr(), b[i..i + 2].as_ptr());
        // SAFETY: the three pairs are in bounds and aligned, and no other thread has the same `i`.
        unsafe {
            let (x, y) = (&*x.cast::<Pair>(), &*y.cast::<Pair>());
            *c.add(i).cast() = Pair(x.0 + y.0, x.1 + y.1);
        }
    } else if i < a.len() {
        // SAFETY: this is the last element of an odd number, and only this thread has it.
        unsafe { *c.add(i) = a[i] + b[i] };
    }
}
// ANCHOR_END: add_tuned
