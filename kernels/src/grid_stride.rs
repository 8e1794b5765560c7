//! Kernels of lesson 4: `c[i] = a[i] + b[i]`, when there may be fewer threads than elements.

use cuda_std::prelude::*;

// ANCHOR: index
/// This thread's number in the grid. It widens to 64 bits first, and multiplies afterwards.
fn thread_index() -> usize {
    let (block, threads) = (thread::block_idx_x(), thread::block_dim_x());
    block as usize * threads as usize + thread::thread_idx_x() as usize
}

/// The number of threads in the grid.
fn thread_count() -> usize {
    thread::grid_dim_x() as usize * thread::block_dim_x() as usize
}
// ANCHOR_END: index

/// Adds one element in each thread, and so no more elements than there are threads.
///
/// # Safety
/// `c` has room for `a.len()` elements.
// ANCHOR: one_each
#[kernel]
pub unsafe fn add_one_each(a: &[u32], b: &[u32], c: *mut u32) {
    let i = thread_index();
    if i < a.len() {
        // SAFETY: `i` is in bounds, and no other thread has the same `i`.
        unsafe { *c.add(i) = a[i] + b[i] };
    }
}
// ANCHOR_END: one_each

/// Adds all elements, with any number of blocks of any size.
///
/// # Safety
/// `c` has room for `a.len()` elements.
// ANCHOR: stride
#[kernel]
pub unsafe fn add_stride(a: &[u32], b: &[u32], c: *mut u32) {
    let mut i = thread_index();
    while i < a.len() {
        // SAFETY: `i` is in bounds, and only this thread reaches it.
        unsafe { *c.add(i) = a[i] + b[i] };
        i += thread_count();
    }
}
// ANCHOR_END: stride
