//! How blocks pass their sums on within one launch: Merrill and Garland's decoupled look-back.

use cuda_std::atomic::{AtomicU64, Ordering::Relaxed};
use cuda_std::prelude::*;
use cuda_std::shared_array;
use cuda_std::warp::{lane_id, warp_vote_any, warp_vote_ballot};

use super::block::{ALL, warp_scan};

// ANCHOR: status
// A tile's status is one word: what it knows in the high half, and that sum in the low half. One
// store publishes both, so no reader sees one without the other, and no fence is needed.
/// The tile has published nothing.
const NOTHING: u64 = 0;
/// The sum of the tile's own elements.
const OWN: u64 = 1 << 32;
/// The sum of the tile's own elements and all earlier ones.
const PREFIX: u64 = 2 << 32;

/// Words from one status to the next. Each has a 32-byte sector to itself, so that fewer blocks
/// write and poll the same one.
const SPACING: usize = 4;
// ANCHOR_END: status

/// A counter of tickets, and then a status for each tile. It must be all zeros at the launch.
#[derive(Clone, Copy)]
pub struct Chain(pub *mut u64);

impl Chain {
    /// The words that the host must allocate and clear for so many tiles.
    pub const fn words(tiles: usize) -> usize {
        (1 + tiles) * SPACING
    }

    // ANCHOR: ticket
    /// The number of the tile that this block is to scan.
    ///
    /// Blocks start in any order, so one that waited for `block_idx_x() - 1` might be holding the
    /// very place that block needs. Whoever holds an earlier ticket is already running.
    ///
    /// # Safety
    /// The whole block calls it together, once.
    #[inline(always)]
    pub unsafe fn take_ticket(self) -> usize {
        let ticket = shared_array![u32; 1];
        // SAFETY: one thread writes the ticket, and the barrier comes before the reads.
        unsafe {
            if thread::thread_idx_x() == 0 {
                *ticket = AtomicU64::from_ptr(self.0).fetch_add(1, Relaxed) as u32;
            }
            thread::sync_threads();
            *ticket as usize
        }
    }
    // ANCHOR_END: ticket

    // ANCHOR: look_back
    /// Publishes the `total` of `tile`, and returns the sum of all earlier tiles to every thread.
    ///
    /// # Safety
    /// The whole block calls it together, once, with its ticket.
    #[inline(always)]
    pub unsafe fn sum_before(self, tile: usize, total: u32) -> u32 {
        let before = shared_array![u32; 1];
        let thread = thread::thread_idx_x();
        // SAFETY: the first warp looks back as a whole. The barrier parts the write from the reads.
        unsafe {
            if thread == 0 {
                self.status(tile).store(OWN | u64::from(total), Relaxed);
            }
            if thread < 32 {
                let sum = self.look_back(tile);
                if thread == 0 {
                    self.status(tile).store(PREFIX | u64::from(sum + total), Relaxed);
                    *before = sum;
                }
            }
            thread::sync_threads();
            *before
        }
    }

    /// A warp adds up the tiles before `tile`, 32 at a time, until it meets a known prefix.
    #[inline(always)]
    unsafe fn look_back(self, mut tile: usize) -> u32 {
        let (lane, mut sum) = (lane_id(), 0);
        // SAFETY: earlier tiles have a status. Votes decide each branch, so the warp stays whole.
        unsafe {
            loop {
                // Lane 0 reads the nearest tile. Before the first tile, the prefix is 0.
                let earlier = tile.checked_sub(1 + lane as usize);
                let status = earlier.map_or(PREFIX, |it| self.status(it).load(Relaxed));
                // A prefix covers all the tiles beyond it, so those do not matter.
                let prefixes = warp_vote_ballot(ALL, status >= PREFIX);
                let matters = lane <= prefixes.trailing_zeros();
                if warp_vote_any(ALL, matters && status == NOTHING) {
                    continue;
                }
                sum += warp_scan(if matters { status as u32 } else { 0 }).1;
                if prefixes != 0 {
                    return sum;
                }
                tile -= 32;
            }
        }
    }
    // ANCHOR_END: look_back

    #[inline(always)]
    unsafe fn status<'a>(self, tile: usize) -> &'a AtomicU64 {
        // SAFETY: the caller names a tile of this launch, and every access to a status is atomic.
        unsafe { AtomicU64::from_ptr(self.0.add((1 + tile) * SPACING)) }
    }
}
