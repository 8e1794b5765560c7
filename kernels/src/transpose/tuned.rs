//! The transpose at the speed of memory, whether or not the rows are aligned.

use cuda_std::prelude::*;
use cuda_std::{shared_array, unroll};

use super::{BLOCK_ROWS, Matrix};

// ANCHOR: tuned
/// A larger tile makes each run of neighbouring bytes 256 long, where it was 128.
pub const TILE: u32 = 64;
/// Elements in a 32-byte sector.
const SECTOR: u32 = 8;
/// The tile in shared memory is padded, and also holds the `SECTOR` rows above it.
const PITCH: u32 = TILE + 1;
const ROWS: u32 = SECTOR + TILE;
const LOADS: usize = (ROWS / BLOCK_ROWS) as usize;
const STORES: usize = (TILE / BLOCK_ROWS) as usize;

/// # Safety
/// `input` and `out` have `width * height` elements each. The grid is a line of [`tiles`] blocks,
/// and a block is [`TILE`] threads wide and [`BLOCK_ROWS`] high.
#[kernel]
pub unsafe fn tuned(input: *const f32, out: *mut f32, width: u32, height: u32) {
    let input = Matrix::new(input, width, height);
    let out = Matrix::new(out, height, width);
    let tile = shared_array![f32; (ROWS * PITCH) as usize];
    let (x, y) = (thread::thread_idx_x(), thread::thread_idx_y());

    // Blocks go down the input, so those that run together write along the same rows of `out`.
    let (block, down) = (thread::block_idx_x(), tiles_down(height));
    let left = (block / down * TILE) as i32;
    let top = (block % down * TILE) as i32 - SECTOR as i32;

    // SAFETY: every cell is within `TILE` by `ROWS`. In a row of `out` all blocks shift alike, so
    // each element still has one writer.
    unsafe {
        let cell = |x: u32, y: u32| tile.add((y * PITCH + x) as usize);
        let ith = |i: usize| y + i as u32 * BLOCK_ROWS;

        // Nine loads are on their way before the thread waits for the first.
        let mut values = [0.0; LOADS];
        walk::<LOADS>(input, left + x as i32, top + y as i32, |i, at| values[i] = *at);
        unroll!(for i in 0..LOADS {
            *cell(x, ith(i)) = values[i];
        });
        // Each thread is about to read cells that other warps write.
        thread::sync_threads();

        // A row of `out` may start in mid-sector. Shifting its piece back to the sector's start
        // makes every warp write whole sectors. Rows that are 8 apart need the same shift.
        let shift = y * (height % SECTOR) % SECTOR;
        let x = SECTOR + x - shift;
        walk::<STORES>(out, top + x as i32, left + y as i32, |i, at| *at = *cell(ith(i), x));
    }
}

/// Visits `N` places, `BLOCK_ROWS` apart from (x, y) down, and skips those outside the matrix.
#[inline(always)]
fn walk<const N: usize>(matrix: Matrix, x: i32, y: i32, mut visit: impl FnMut(usize, *mut f32)) {
    let width = matrix.width as isize;
    let mut at = matrix.start.wrapping_offset(y as isize * width + x as isize);
    unroll!(for i in 0..N {
        // A negative coordinate becomes a huge one, so one comparison guards both edges.
        let y = y + i as i32 * BLOCK_ROWS as i32;
        if (x as u32) < matrix.width && (y as u32) < matrix.height {
            visit(i, at);
        }
        // Stepping a pointer saves the 64-bit multiplication that `get` and `set` make.
        at = at.wrapping_offset(BLOCK_ROWS as isize * width);
    });
}
// ANCHOR_END: tuned

const _: () = core::assert!(BLOCK_ROWS.is_multiple_of(SECTOR), "a thread's rows share a shift");

/// Tiles from top to bottom. Shifted pieces need up to 7 more rows to reach the end.
fn tiles_down(height: u32) -> u32 {
    let spare = if height.is_multiple_of(SECTOR) { 0 } else { SECTOR - 1 };
    (height + spare).div_ceil(TILE)
}

/// How many blocks [`tuned`] needs.
pub fn tiles(width: u32, height: u32) -> usize {
    width.div_ceil(TILE) as usize * tiles_down(height) as usize
}
