//! Kernels of lesson 12: `output[i] = input[0] + … + input[i]`. Sums wrap, as all do in a kernel.

use cuda_std::prelude::*;
use cuda_std::unroll;

pub mod block;
pub mod chain;
pub mod tuned;

use block::{block_scan, first_item};
use chain::Chain;

/// Threads in a block.
pub const THREADS: u32 = 512;
/// Elements for each thread.
const ROWS: usize = 16;
/// Elements that a block scans at a time.
pub const TILE: usize = THREADS as usize * ROWS;

/// This thread's elements of a tile. Past the end they are zeros, which change no sum.
#[inline(always)]
fn load(input: &[u32], tile: usize) -> [u32; ROWS] {
    let (first, mut items) = (tile * TILE + first_item::<ROWS>(), [0; ROWS]);
    unroll!(for row in 0..ROWS {
        items[row] = input.get(first + 32 * row).copied().unwrap_or(0);
    });
    items
}

/// Stores `before + item` for each of this thread's elements of a tile.
///
/// # Safety
/// `output` has room for `n` elements, and no other block has this tile.
#[inline(always)]
unsafe fn store(output: *mut u32, n: usize, tile: usize, before: u32, items: [u32; ROWS]) {
    let first = tile * TILE + first_item::<ROWS>();
    unroll!(for row in 0..ROWS {
        if first + 32 * row < n {
            // SAFETY: the element is in bounds, and is this thread's alone.
            unsafe { *output.add(first + 32 * row) = before + items[row] };
        }
    });
}

/// # Safety
/// The launch is one block of [`THREADS`], and `output` has room for `input.len()` elements.
// ANCHOR: one_block
#[kernel]
pub unsafe fn one_block(input: &[u32], output: *mut u32) {
    let mut before = 0;
    for tile in 0..input.len().div_ceil(TILE) {
        let mut items = load(input, tile);
        // SAFETY: every thread makes the same turns, and each turn ends with a barrier.
        unsafe {
            let total = block_scan(&mut items);
            store(output, input.len(), tile, before, items);
            before += total;
        }
        thread::sync_threads(); // The next turn overwrites totals that slow warps still need.
    }
}
// ANCHOR_END: one_block

// ANCHOR: three_passes
/// The first pass of three. The second is [`one_block`], on `totals`.
///
/// # Safety
/// Each tile has a block of [`THREADS`], and an element of `totals`.
#[kernel]
pub unsafe fn tile_totals(input: &[u32], totals: *mut u32) {
    let tile = thread::block_idx_x() as usize;
    // SAFETY: the whole block scans, and one of its threads writes.
    unsafe {
        let total = block_scan(&mut [load(input, tile).iter().sum()]);
        if thread::thread_idx_x() == 0 {
            *totals.add(tile) = total;
        }
    }
}

/// The third pass: each tile starts from the scanned total of the one before.
///
/// # Safety
/// Each tile has a block of [`THREADS`], and `output` has room for `input.len()` elements.
#[kernel]
pub unsafe fn scan_tiles(input: &[u32], scanned_totals: &[u32], output: *mut u32) {
    let tile = thread::block_idx_x() as usize;
    let before = tile.checked_sub(1).map_or(0, |it| scanned_totals[it]);
    let mut items = load(input, tile);
    // SAFETY: the whole block scans, and the tile is its own.
    unsafe {
        block_scan(&mut items);
        store(output, input.len(), tile, before, items);
    }
}
// ANCHOR_END: three_passes

/// # Safety
/// Each tile has a block of [`THREADS`], `output` has room for `input.len()` elements, and `chain`
/// holds [`Chain::words`] zeros.
// ANCHOR: look_back
#[kernel]
pub unsafe fn look_back(input: &[u32], output: *mut u32, chain: *mut u64) {
    // SAFETY: the whole block makes each call, and no other block has its ticket.
    unsafe {
        let tile = Chain(chain).take_ticket();
        let mut items = load(input, tile);
        let total = block_scan(&mut items);
        let before = Chain(chain).sum_before(tile, total);
        store(output, input.len(), tile, before, items);
    }
}
// ANCHOR_END: look_back

// ANCHOR: compact
/// Which elements the compaction keeps.
pub fn is_kept(value: u32) -> bool {
    value.is_multiple_of(3)
}

/// # Safety
/// `marks` has room for `input.len()` elements.
#[kernel]
pub unsafe fn mark(input: &[u32], marks: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < input.len() {
        // SAFETY: `i` is in bounds, and no other thread has the same `i`.
        unsafe { *marks.add(i) = u32::from(is_kept(input[i])) };
    }
}

/// # Safety
/// `counts` is the scan of the marks, and `kept` has room for as many elements as its last says.
#[kernel]
pub unsafe fn scatter(input: &[u32], counts: &[u32], kept: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < input.len() && is_kept(input[i]) {
        // SAFETY: each kept element has a count of its own, and the first has 1.
        unsafe { *kept.add(counts[i] as usize - 1) = input[i] };
    }
}
// ANCHOR_END: compact
