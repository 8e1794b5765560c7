//! The kernels that `bench/simulator.rs` times the simulator with, in their textbook forms.

use cuda_std::prelude::*;
use cuda_std::{GpuFloat, shared_array};

/// The threads along each side of a block of [`tiled_matmul`].
pub const TILE: usize = 16;

/// `c = a × b`, for `n` × `n` matrices, through tiles in shared memory.
///
/// # Safety
/// `n` is a multiple of [`TILE`], and the grid has one thread for each element of `c`.
#[kernel]
pub unsafe fn tiled_matmul(a: &[f32], b: &[f32], c: *mut f32, n: usize) {
    let a_tile = shared_array![f32; TILE * TILE];
    let b_tile = shared_array![f32; TILE * TILE];
    let (x, y) = (
        thread::thread_idx_x() as usize,
        thread::thread_idx_y() as usize,
    );
    let (column, row) = (thread::index_2d().x as usize, thread::index_2d().y as usize);
    let mut sum = 0.0;
    // SAFETY: `x`, `y` and `k` are below `TILE`, and barriers part the writes from the reads.
    unsafe {
        for start in (0..n).step_by(TILE) {
            *a_tile.add(y * TILE + x) = a[row * n + start + x];
            *b_tile.add(y * TILE + x) = b[(start + y) * n + column];
            thread::sync_threads();
            for k in 0..TILE {
                sum = (*a_tile.add(y * TILE + k)).mul_add(*b_tile.add(k * TILE + x), sum);
            }
            thread::sync_threads();
        }
        *c.add(row * n + column) = sum;
    }
}
