//! The sum at the speed of memory, in one launch.

use cuda_std::atomic::{AtomicF64, Ordering};
use cuda_std::prelude::*;
use cuda_std::unroll;
use cuda_std::vector::F32x4;

use super::{WARP, block_sum};

// ANCHOR: tuned
/// The threads in a block.
pub const BLOCK: usize = 512;
/// The 16-byte loads that each thread makes. One tree then serves 8,192 elements, not 256.
const LOADS: usize = 4;
/// The elements that a block adds up.
pub const PER_BLOCK: usize = BLOCK * LOADS * 4;

/// Adds the sum of `values` to `total`.
///
/// # Safety
/// There is a block of [`BLOCK`] threads for each [`PER_BLOCK`] elements, rounded up. `values` is
/// aligned to 16 bytes, as every allocation is.
#[kernel]
pub unsafe fn tuned(values: &[f32], total: *mut f64) {
    let t = thread::thread_idx_x() as usize;
    let values = &values[thread::block_idx_x() as usize * PER_BLOCK..];

    let sum = if values.len() >= PER_BLOCK {
        // A full block needs no guards, so all four loads start before the first comes back.
        let mut sums = F32x4::splat(0.0);
        unroll!(for i in 0..LOADS {
            // Neighbouring lanes read neighbouring vectors.
            let from = values.as_ptr().cast::<F32x4>().wrapping_add(i * BLOCK + t);
            // SAFETY: the vector is aligned, and among the block's `PER_BLOCK` elements.
            sums = sums + unsafe { F32x4::load_streaming(from) };
        });
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    } else {
        // Only the last block can be short. It takes single elements, each behind a guard.
        let mut sum = 0.0;
        unroll!(for i in 0..(PER_BLOCK / BLOCK) {
            sum += values.get(i * BLOCK + t).copied().unwrap_or(0.0);
        });
        sum
    };

    // SAFETY: every thread makes the call, and every access to `total` is atomic.
    unsafe {
        if let Some(sum) = block_sum(sum, BLOCK / WARP) {
            // One atomic a block replaces the later launches. It makes a running sum, hence the f64.
            AtomicF64::from_ptr(total).fetch_add(sum.into(), Ordering::Relaxed);
        }
    }
}
// ANCHOR_END: tuned
