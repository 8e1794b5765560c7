//! One kernel with shared memory, and three ways to break it: `uninit`, `race` and `barrier`.

use cuda_std::prelude::*;
use cuda_std::shared_array;

use super::BLOCK;

/// Sums each block's elements.
///
/// # Safety
/// Blocks have [`BLOCK`] threads, and `out` has an element for each block.
// ANCHOR: block_sum
#[kernel]
pub unsafe fn block_sum(input: &[u32], out: *mut u32) {
    let tile = shared_array![u32; BLOCK];
    let (i, t) = (thread::index_1d() as usize, thread::thread_idx_x() as usize);
    // SAFETY: each thread writes its own element. One with no input writes 0.
    unsafe { *tile.add(t) = input.get(i).copied().unwrap_or(0) };
    // Thread 0 must not start to add until the whole tile is written.
    thread::sync_threads();
    if t == 0 {
        // SAFETY: the barrier has ordered every write before these reads.
        unsafe { *out.add(i / BLOCK) = (0..BLOCK).map(|k| *tile.add(k)).sum() };
    }
}
// ANCHOR_END: block_sum

/// # Safety
/// Wrong on purpose: a block that is not full leaves the end of its tile unwritten.
// ANCHOR: block_sum_uninit
#[kernel]
pub unsafe fn block_sum_uninit(input: &[u32], out: *mut u32) {
    let tile = shared_array![u32; BLOCK];
    let (i, t) = (thread::index_1d() as usize, thread::thread_idx_x() as usize);
    if i < input.len() {
        // SAFETY: each thread writes its own element.
        unsafe { *tile.add(t) = input[i] };
    }
    thread::sync_threads();
    if t == 0 {
        // SAFETY: none in the last block.
        unsafe { *out.add(i / BLOCK) = (0..BLOCK).map(|k| *tile.add(k)).sum() };
    }
}
// ANCHOR_END: block_sum_uninit

/// # Safety
/// Wrong on purpose: it has no barrier.
// ANCHOR: block_sum_race
#[kernel]
pub unsafe fn block_sum_race(input: &[u32], out: *mut u32) {
    let tile = shared_array![u32; BLOCK];
    let (i, t) = (thread::index_1d() as usize, thread::thread_idx_x() as usize);
    // SAFETY: each thread writes its own element.
    unsafe { *tile.add(t) = input.get(i).copied().unwrap_or(0) };
    if t == 0 {
        // SAFETY: none, for the other threads may still be writing.
        unsafe { *out.add(i / BLOCK) = (0..BLOCK).map(|k| *tile.add(k)).sum() };
    }
}
// ANCHOR_END: block_sum_race

/// # Safety
/// Wrong on purpose, and it can hang a GPU: only thread 0 comes to the first barrier.
// ANCHOR: block_sum_barrier
#[kernel]
pub unsafe fn block_sum_barrier(input: &[u32], out: *mut u32) {
    let tile = shared_array![u32; BLOCK];
    let (i, t) = (thread::index_1d() as usize, thread::thread_idx_x() as usize);
    // SAFETY: each thread writes its own element.
    unsafe { *tile.add(t) = input.get(i).copied().unwrap_or(0) };
    if t == 0 {
        thread::sync_threads(); // Wait for the others,
        // SAFETY: none, for the others never come to that barrier.
        unsafe { *out.add(i / BLOCK) = (0..BLOCK).map(|k| *tile.add(k)).sum() };
    }
    thread::sync_threads(); // and let them wait for the sum.
}
// ANCHOR_END: block_sum_barrier
