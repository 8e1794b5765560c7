//! The kernel of lessons 8 and 14: as much arithmetic for each byte as you ask for.

use cuda_std::GpuFloat;
use cuda_std::prelude::*;

/// Elements for each thread. Four loads in flight keep the memory busier than one.
pub const PER_THREAD: usize = 4;

// ANCHOR: kernel
/// One multiply-add, which counts as two operations.
pub fn step(value: f32) -> f32 {
    value.mul_add(0.9999, 0.001)
}

/// Reads each element, applies [`step`] to it `steps` times, and writes it.
///
/// # Safety
/// `out` has room for `input.len()` elements.
#[kernel]
pub unsafe fn churn(input: &[f32], out: *mut f32, steps: u32) {
    let threads = thread::block_dim_x() as usize;
    let block_start = thread::block_idx_x() as usize * threads * PER_THREAD;
    let index = |k: usize| block_start + k * threads + thread::thread_idx_x() as usize;

    let load = |k| input.get(index(k)).copied().unwrap_or_default();
    let mut values: [f32; PER_THREAD] = core::array::from_fn(load);
    for _ in 0..steps {
        values = values.map(step);
    }
    for (k, value) in values.into_iter().enumerate() {
        if index(k) < input.len() {
            // SAFETY: the index is in bounds, and no other thread has it.
            unsafe { *out.add(index(k)) = value };
        }
    }
}
// ANCHOR_END: kernel

/// What [`churn`] makes of one value.
pub fn churned(value: f32, steps: u32) -> f32 {
    (0..steps).fold(value, |value, _| step(value))
}

/// The lessons' inputs repeat after so many elements, so that the CPU can check every element
/// without redoing all the arithmetic. It is a prime, so a misplaced block shows.
pub const PERIOD: usize = 1009;
