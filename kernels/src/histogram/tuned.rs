//! The histogram at the speed of memory, whatever the bytes are.

use cuda_std::prelude::*;
use cuda_std::vector::U32x4;
use cuda_std::{shared_array, unroll};

use super::{BINS, BLOCK, add, start_and_stride};

/// The bytes in one load.
pub const PER_LOAD: usize = size_of::<U32x4>();

/// Calls `count` for each of this thread's bytes.
///
/// # Safety
/// `bytes` is in global memory, and aligned to 16 bytes.
// ANCHOR: for_each_byte
#[inline(always)]
unsafe fn for_each_byte(bytes: &[u8], count: impl Fn(u8)) {
    let (vectors, rest) = bytes.as_chunks::<PER_LOAD>();
    // SAFETY: the caller vouches for the alignment.
    let load = |i: usize| Some(unsafe { U32x4::load_streaming(vectors.get(i)?.as_ptr().cast()) });
    let (start, stride) = start_and_stride();

    let (mut i, mut next) = (start, load(start));
    while let Some(words) = next {
        // Ask for the next 16 bytes first, so that they travel while these are counted.
        i += stride;
        next = load(i);
        unroll!(for k in 0..PER_LOAD {
            count((words[k / 4] >> (k % 4 * 8)) as u8);
        });
    }
    // Up to 15 bytes are left, one for each of the first threads.
    if let Some(&byte) = rest.get(start) {
        count(byte);
    }
}
// ANCHOR_END: for_each_byte

/// Counts in `block_bins`, which has a row of `COPIES` counters for each bin.
///
/// # Safety
/// The launch rule holds, and `block_bins` is shared memory with room for [`BINS`] such rows.
// ANCHOR: count_in_copies
#[inline(always)]
unsafe fn count_in_copies<const COPIES: usize>(bytes: &[u8], bins: *mut u32, block_bins: *mut u32) {
    let t = thread::thread_idx_x() as usize;
    // SAFETY: every index is in bounds, and barriers part the plain accesses from the atomics.
    unsafe {
        for i in (0..BINS * COPIES).step_by(BLOCK) {
            if i + t < BINS * COPIES {
                *block_bins.add(i + t) = 0;
            }
        }
        // No thread may count in a bin that is yet to be cleared.
        thread::sync_threads();
        // With 32 copies, a lane's column is a bank that no other lane of its warp uses.
        let column = block_bins.add(t % COPIES);
        for_each_byte(bytes, |byte| add(column.add(usize::from(byte) * COPIES), 1));
        // No thread may read a bin that others are still counting in.
        thread::sync_threads();
        if t < BINS {
            // Each lane starts at a different column, so adding up the rows has no conflicts either.
            let row = (0..COPIES).map(|i| *block_bins.add(t * COPIES + (t + i) % COPIES));
            add(bins.add(t), row.sum());
        }
    }
}
// ANCHOR_END: count_in_copies

/// Private bins, fed by 16-byte loads.
///
/// # Safety
/// [The launch rule](super#the-launch-rule) holds.
#[kernel]
pub unsafe fn wide(bytes: &[u8], bins: *mut u32) {
    let block_bins = shared_array![u32; BINS];
    // SAFETY: `block_bins` has room for one copy.
    unsafe { count_in_copies::<1>(bytes, bins, block_bins) };
}

/// A copy of the bins for each lane, so that no input causes a bank conflict.
///
/// # Safety
/// [The launch rule](super#the-launch-rule) holds.
// ANCHOR: tuned
#[kernel]
pub unsafe fn tuned(bytes: &[u8], bins: *mut u32) {
    let block_bins = shared_array![u32; BINS * 32];
    // SAFETY: `block_bins` has room for 32 copies.
    unsafe { count_in_copies::<32>(bytes, bins, block_bins) };
}
// ANCHOR_END: tuned
