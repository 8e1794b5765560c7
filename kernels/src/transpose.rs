//! Kernels of lesson 9: `out[x][y] = input[y][x]`, with a block for each square tile of `input`.
//!
//! # The launch rule
//! `input` and `out` have `width * height` elements each. The grid is a line of [`tiles`] blocks,
//! and a block is [`TILE`] threads wide and [`BLOCK_ROWS`] high. No side is longer than 2 × 10⁹.

use core::array;

use cuda_std::prelude::*;
use cuda_std::shared_array;

pub mod tuned;

/// Elements along each side of a tile: one for each lane of a warp.
pub const TILE: u32 = 32;
/// Rows of threads in a block. Each row is a warp.
pub const BLOCK_ROWS: u32 = 8;
const PER_THREAD: usize = (TILE / BLOCK_ROWS) as usize;

/// How many tiles cover the input.
pub fn tiles(width: u32, height: u32) -> usize {
    width.div_ceil(TILE) as usize * height.div_ceil(TILE) as usize
}

/// A row-major matrix that ignores accesses beyond its edges, so that a tile may hang over them.
#[derive(Clone, Copy)]
struct Matrix {
    start: *mut f32,
    width: u32,
    height: u32,
}

impl Matrix {
    fn new(start: *const f32, width: u32, height: u32) -> Self {
        Self { start: start.cast_mut(), width, height }
    }

    fn index(self, x: u32, y: u32) -> Option<usize> {
        (x < self.width && y < self.height).then_some(y as usize * self.width as usize + x as usize)
    }

    /// # Safety
    /// `start` has `width * height` elements, and no thread writes this one.
    unsafe fn get(self, x: u32, y: u32) -> f32 {
        // SAFETY: the index is in bounds.
        self.index(x, y).map_or(0.0, |i| unsafe { *self.start.add(i) })
    }

    /// # Safety
    /// `start` has `width * height` writable elements, and no other thread touches this one.
    unsafe fn set(self, x: u32, y: u32, value: f32) {
        if let Some(i) = self.index(x, y) {
            // SAFETY: the index is in bounds.
            unsafe { *self.start.add(i) = value };
        }
    }
}

// ANCHOR: helpers
/// The input's column and row at which this block's tile starts. Tiles are numbered in one line,
/// because a grid's y stops at 65,535 blocks and a tall matrix has more.
fn corner(width: u32) -> (u32, u32) {
    let (block, across) = (thread::block_idx_x(), width.div_ceil(TILE));
    (block % across * TILE, block / across * TILE)
}

/// This thread's four places in a tile, as (x, y). The lanes of a warp lie along a row.
fn places() -> [(u32, u32); PER_THREAD] {
    let (x, y) = (thread::thread_idx_x(), thread::thread_idx_y());
    array::from_fn(|i| (x, y + i as u32 * BLOCK_ROWS))
}
// ANCHOR_END: helpers

/// No transpose, but the same bytes moved by the same blocks: the speed to aim for.
///
/// # Safety
/// [The launch rule](self#the-launch-rule) holds.
// ANCHOR: copy
#[kernel]
pub unsafe fn copy(input: *const f32, out: *mut f32, width: u32, height: u32) {
    let (input, out) = (Matrix::new(input, width, height), Matrix::new(out, width, height));
    let (left, top) = corner(width);
    let places = places().map(|(x, y)| (left + x, top + y));
    // SAFETY: the sizes are right, and no two threads have the same place.
    unsafe {
        // All four loads start before the first store waits for one.
        for (x, y, value) in places.map(|(x, y)| (x, y, input.get(x, y))) {
            out.set(x, y, value);
        }
    }
}
// ANCHOR_END: copy

/// A warp reads down a column and writes along a row.
///
/// # Safety
/// [The launch rule](self#the-launch-rule) holds.
#[kernel]
pub unsafe fn strided_reads(input: *const f32, out: *mut f32, width: u32, height: u32) {
    let (input, out) = (Matrix::new(input, width, height), Matrix::new(out, height, width));
    let (left, top) = corner(width);
    // ANCHOR: strided_reads
    // The lane's number now picks the input's row.
    let places = places().map(|(lane, other)| (left + other, top + lane));
    // ANCHOR_END: strided_reads
    // SAFETY: the sizes are right, and no two threads have the same place.
    unsafe {
        for (x, y, value) in places.map(|(x, y)| (x, y, input.get(x, y))) {
            out.set(y, x, value);
        }
    }
}

/// A warp reads along a row and writes down a column.
///
/// # Safety
/// [The launch rule](self#the-launch-rule) holds.
// ANCHOR: strided_writes
#[kernel]
pub unsafe fn strided_writes(input: *const f32, out: *mut f32, width: u32, height: u32) {
    let (input, out) = (Matrix::new(input, width, height), Matrix::new(out, height, width));
    let (left, top) = corner(width);
    let places = places().map(|(x, y)| (left + x, top + y));
    // SAFETY: the sizes are right, and no two threads have the same place.
    unsafe {
        for (x, y, value) in places.map(|(x, y)| (x, y, input.get(x, y))) {
            out.set(y, x, value);
        }
    }
}
// ANCHOR_END: strided_writes

/// Transposes this block's tile by way of `tile`, whose rows start `pitch` elements apart.
///
/// # Safety
/// The launch rule holds, and `tile` is shared memory with room for [`TILE`] such rows.
// ANCHOR: through_tile
unsafe fn through_tile(input: Matrix, out: Matrix, tile: *mut f32, pitch: u32) {
    let (left, top) = corner(input.width);
    // SAFETY: x and y are below `TILE`, and no two threads have the same place.
    unsafe {
        let cell = |x: u32, y: u32| tile.add((y * pitch + x) as usize);
        for (x, y, value) in places().map(|(x, y)| (x, y, input.get(left + x, top + y))) {
            *cell(x, y) = value;
        }
        // Each thread is about to read cells that other warps write.
        thread::sync_threads();
        // The tile's corner swaps its coordinates, and so does the place within the tile.
        for (x, y) in places() {
            out.set(top + x, left + y, *cell(y, x));
        }
    }
}
// ANCHOR_END: through_tile

/// Both global accesses run along rows. The column is read in shared memory.
///
/// # Safety
/// [The launch rule](self#the-launch-rule) holds.
#[kernel]
pub unsafe fn tiled(input: *const f32, out: *mut f32, width: u32, height: u32) {
    let (input, out) = (Matrix::new(input, width, height), Matrix::new(out, height, width));
    // ANCHOR: tiled
    let tile = shared_array![f32; (TILE * TILE) as usize];
    // SAFETY: `tile` has room for rows of this pitch.
    unsafe { through_tile(input, out, tile, TILE) };
    // ANCHOR_END: tiled
}

/// A spare element in each row of the tile spreads a column over all the banks.
///
/// # Safety
/// [The launch rule](self#the-launch-rule) holds.
#[kernel]
pub unsafe fn padded(input: *const f32, out: *mut f32, width: u32, height: u32) {
    let (input, out) = (Matrix::new(input, width, height), Matrix::new(out, height, width));
    // ANCHOR: padded
    let tile = shared_array![f32; (TILE * (TILE + 1)) as usize];
    // SAFETY: `tile` has room for rows of this pitch.
    unsafe { through_tile(input, out, tile, TILE + 1) };
    // ANCHOR_END: padded
}
