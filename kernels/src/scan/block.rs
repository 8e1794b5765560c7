//! The scan of what one block holds in its registers. Every rung is built on it.

use cuda_std::prelude::*;
use cuda_std::warp::{lane_id, warp_shuffle_idx, warp_shuffle_up};
use cuda_std::{shared_array, unroll};

/// The mask of a whole warp.
pub const ALL: u32 = u32::MAX;

// ANCHOR: warp_scan
/// The sum of `value` over this lane and those below it, and its sum over the whole warp.
///
/// # Safety
/// All 32 lanes call it together.
#[inline(always)]
pub unsafe fn warp_scan(mut value: u32) -> (u32, u32) {
    unroll!(for step in 0..5 {
        // SAFETY: the whole warp is here.
        let (below, exists) = unsafe { warp_shuffle_up(ALL, value, 1 << step, 32) };
        if exists {
            value += below;
        }
    });
    // SAFETY: the whole warp is here.
    (value, unsafe { warp_shuffle_idx(ALL, value, 31, 32).0 })
}
// ANCHOR_END: warp_scan

// ANCHOR: block_scan
/// Where in a tile this thread's item of row 0 is. A row is 32 items, one for each lane, and each
/// warp has `ROWS` rows that follow each other. So the thread's next item is 32 further on.
#[inline(always)]
pub fn first_item<const ROWS: usize>() -> usize {
    let thread = thread::thread_idx_x() as usize;
    thread / 32 * ROWS * 32 + thread % 32
}

/// Scans a tile in place, and returns its total to every thread.
///
/// # Safety
/// The whole block calls it together, in whole warps, and passes a barrier before the next call.
#[inline(always)]
pub unsafe fn block_scan<const ROWS: usize>(items: &mut [u32; ROWS]) -> u32 {
    let warp_totals = shared_array![u32; 32];
    let (lane, warp) = (lane_id(), thread::thread_idx_x() / 32);
    // SAFETY: whole warps shuffle. A block has at most 32 warps, and each writes its own total.
    unsafe {
        // Each warp scans its own rows.
        let mut warp_total = 0;
        unroll!(for row in 0..ROWS {
            let (scanned, row_total) = warp_scan(items[row]);
            items[row] = warp_total + scanned;
            warp_total += row_total;
        });
        if lane == 0 {
            *warp_totals.add(warp as usize) = warp_total;
        }
        thread::sync_threads(); // No total is read before it is written.

        // Every warp scans the totals, which is quicker than waiting for one warp to do it.
        let is_warp = lane < thread::block_dim_x() / 32;
        let total = if is_warp { *warp_totals.add(lane as usize) } else { 0 };
        let (scanned, tile_total) = warp_scan(total);
        let (before_warp, _) = warp_shuffle_idx(ALL, scanned - total, warp, 32);
        *items = items.map(|item| before_warp + item);
        tile_total
    }
}
// ANCHOR_END: block_scan
