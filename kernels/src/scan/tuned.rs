//! The one-pass scan, with 16-byte accesses.

use cuda_std::prelude::*;
use cuda_std::unroll;
use cuda_std::vector::U32x4;

use super::TILE;
use super::block::{block_scan, first_item};
use super::chain::Chain;

// ANCHOR: tuned
pub const THREADS: u32 = 256;
/// Vectors for each thread. All its loads are on their way at once, which keeps the memory busy.
const ROWS: usize = TILE / 4 / THREADS as usize;

/// # Safety
/// As for [`look_back`](super::look_back), with this module's [`THREADS`]. `input` and `output`
/// are aligned to 16 bytes, as every allocation is.
// Five blocks fit on a multiprocessor, so while some wait for the chain, others load and store.
#[kernel(launch_bounds(256, 5))]
pub unsafe fn tuned(input: &[u32], output: *mut u32, chain: *mut u64) {
    // SAFETY: the whole block makes each call. A tile is either whole or guarded by element.
    unsafe {
        let tile = Chain(chain).take_ticket();
        let index = |row: usize| tile * TILE + 4 * (first_item::<ROWS>() + 32 * row);
        // Only the last tile can be ragged, so the others are spared the guards.
        let is_whole = (tile + 1) * TILE <= input.len();

        let mut vectors = [U32x4::splat(0); ROWS];
        if is_whole {
            unroll!(for row in 0..ROWS {
                vectors[row] = U32x4::load_streaming(input.as_ptr().add(index(row)).cast());
            });
        } else {
            unroll!(for row in 0..ROWS {
                let element = |i| input.get(index(row) + i).copied().unwrap_or(0);
                vectors[row] = U32x4::new([element(0), element(1), element(2), element(3)]);
            });
        }

        // Scan one sum for each vector, which takes a quarter of the shuffles.
        let mut ends = [0; ROWS];
        unroll!(for row in 0..ROWS {
            ends[row] = vectors[row].iter().sum();
        });
        let total = block_scan(&mut ends);
        let before = Chain(chain).sum_before(tile, total);

        unroll!(for row in 0..ROWS {
            // Work back from the vector's end. Its first element is not needed, so the end can
            // take that one's register.
            let (end, [_, b, c, d]) = (before + ends[row], vectors[row].to_array());
            let sums = U32x4::new([end - d - c - b, end - d - c, end - d, end]);
            if is_whole {
                sums.store_streaming(output.add(index(row)).cast());
            } else {
                unroll!(for i in 0..4 {
                    if index(row) + i < input.len() {
                        *output.add(index(row) + i) = sums[i];
                    }
                });
            }
        });
    }
}
// ANCHOR_END: tuned
