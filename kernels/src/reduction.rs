//! Kernels of lesson 10. Each block adds up its [`BLOCK`] elements of `values` as a tree.
//!
//! # The launch rule
//! Blocks have [`BLOCK`] threads, and `sums` has an element for each block. `scratch`, where a
//! kernel takes it, has an element for each thread of the grid.

use cuda_std::prelude::*;
use cuda_std::warp::warp_shuffle_down;
use cuda_std::{shared_array, unroll};

pub mod tuned;

/// The threads in a block: a power of two.
pub const BLOCK: usize = 256;
const WARP: usize = 32;

// ANCHOR: helpers
/// This thread's element. A thread past the end brings a zero, and stays for the barriers.
fn element(values: &[f32]) -> f32 {
    values.get(thread::index_1d() as usize).copied().unwrap_or(0.0)
}
// ANCHOR_END: helpers

/// Neighbours are added first, so the threads at work lie further apart at each step.
///
/// # Safety
/// [The launch rule](self#the-launch-rule) holds.
// ANCHOR: divergent
#[kernel]
pub unsafe fn divergent(values: &[f32], sums: *mut f32, scratch: *mut f32) {
    let (t, block) = (thread::thread_idx_x() as usize, thread::block_idx_x() as usize);
    // SAFETY: the block stays in its own part of `scratch`, and a barrier follows each write.
    unsafe {
        let partial = scratch.add(block * BLOCK);
        *partial.add(t) = element(values);
        let mut stride = 1;
        while stride < BLOCK {
            // The next line reads what another thread wrote in the step before.
            thread::sync_threads();
            if t.is_multiple_of(2 * stride) {
                *partial.add(t) += *partial.add(t + stride);
            }
            stride *= 2;
        }
        if t == 0 {
            *sums.add(block) = *partial;
        }
    }
}
// ANCHOR_END: divergent

/// Folds the upper half of the block's elements onto the lower, until one is left.
///
/// # Safety
/// The launch rule holds, and `partial` has room for [`BLOCK`] elements that are this block's own.
// ANCHOR: fold_halves
unsafe fn fold_halves(values: &[f32], sums: *mut f32, partial: *mut f32) {
    let t = thread::thread_idx_x() as usize;
    // SAFETY: every index is below `BLOCK`, and a barrier follows each write.
    unsafe {
        *partial.add(t) = element(values);
        let mut half = BLOCK / 2;
        while half > 0 {
            // The next line reads what another thread wrote in the step before.
            thread::sync_threads();
            if t < half {
                *partial.add(t) += *partial.add(t + half);
            }
            half /= 2;
        }
        if t == 0 {
            *sums.add(thread::block_idx_x() as usize) = *partial;
        }
    }
}
// ANCHOR_END: fold_halves

/// The threads at work are side by side, and so are their elements.
///
/// # Safety
/// [The launch rule](self#the-launch-rule) holds.
#[kernel]
pub unsafe fn sequential(values: &[f32], sums: *mut f32, scratch: *mut f32) {
    // SAFETY: this part of `scratch` is the block's own.
    unsafe { fold_halves(values, sums, scratch.add(thread::block_idx_x() as usize * BLOCK)) };
}

/// The same tree, in shared memory.
///
/// # Safety
/// [The launch rule](self#the-launch-rule) holds.
// ANCHOR: shared
#[kernel]
pub unsafe fn shared(values: &[f32], sums: *mut f32) {
    let partial = shared_array![f32; BLOCK];
    // SAFETY: each block has its own `partial`.
    unsafe { fold_halves(values, sums, partial) };
}
// ANCHOR_END: shared

// ANCHOR: block_sum
/// Gives lane 0 the sum of the warp's values.
///
/// # Safety
/// All 32 lanes make this call.
unsafe fn warp_sum(mut value: f32) -> f32 {
    unroll!(for step in 0..5 {
        // SAFETY: the mask names all 32 lanes, and they are all here.
        value += unsafe { warp_shuffle_down(u32::MAX, value, 16 >> step, 32).0 };
    });
    value
}

/// Gives thread 0 the sum of the block's values, and the other threads `None`.
///
/// # Safety
/// The block is `warps` whole warps, and all of its threads make this call, once.
unsafe fn block_sum(value: f32, warps: usize) -> Option<f32> {
    let warp_sums = shared_array![f32; WARP];
    let t = thread::thread_idx_x() as usize;
    // SAFETY: whole warps reach each shuffle, and a block has at most 32 warps.
    unsafe {
        let sum = warp_sum(value);
        if t.is_multiple_of(WARP) {
            *warp_sums.add(t / WARP) = sum;
        }
        // The first warp is about to read what the others wrote.
        thread::sync_threads();
        if t >= WARP {
            return None;
        }
        let sum = warp_sum(if t < warps { *warp_sums.add(t) } else { 0.0 });
        (t == 0).then_some(sum)
    }
}
// ANCHOR_END: block_sum

/// The tree in registers, with one barrier.
///
/// # Safety
/// [The launch rule](self#the-launch-rule) holds.
// ANCHOR: shuffle
#[kernel]
pub unsafe fn shuffle(values: &[f32], sums: *mut f32) {
    // SAFETY: every thread makes the call, and only one writes the block's sum.
    unsafe {
        if let Some(sum) = block_sum(element(values), BLOCK / WARP) {
            *sums.add(thread::block_idx_x() as usize) = sum;
        }
    }
}
// ANCHOR_END: shuffle
