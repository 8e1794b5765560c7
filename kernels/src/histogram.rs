//! Kernels of lesson 11: how often does each value occur among `bytes`?
//!
//! # The launch rule
//! `bins` has [`BINS`] elements, which a kernel adds to. Blocks have [`BLOCK`] threads, and there
//! may be any number of them. `bytes` is aligned to 16 bytes, as every allocation is.

use cuda_std::atomic::{AtomicU32, Ordering};
use cuda_std::prelude::*;
use cuda_std::shared_array;

pub mod tuned;

/// One bin for each value of a byte.
pub const BINS: usize = 256;
/// The threads in a block.
pub const BLOCK: usize = 1024;

// ANCHOR: global
/// # Safety
/// `bin` is valid, and no plain access to it races with this one.
unsafe fn add(bin: *mut u32, amount: u32) {
    // SAFETY: the caller vouches for `bin`. Relaxed will do, as no other data is handed over.
    unsafe { AtomicU32::from_ptr(bin) }.fetch_add(amount, Ordering::Relaxed);
}

/// Where this thread starts in a grid-stride loop, and the stride.
fn start_and_stride() -> (usize, usize) {
    (thread::index_1d() as usize, thread::grid_dim_x() as usize * BLOCK)
}

/// # Safety
/// [The launch rule](self#the-launch-rule) holds.
#[kernel]
pub unsafe fn global(bytes: &[u8], bins: *mut u32) {
    let (mut i, stride) = start_and_stride();
    while i < bytes.len() {
        // SAFETY: a byte is below `BINS`, and every access to `bins` is atomic.
        unsafe { add(bins.add(bytes[i].into()), 1) };
        i += stride;
    }
}
// ANCHOR_END: global

/// Each block counts in bins of its own, and adds them to `bins` at the end.
///
/// # Safety
/// [The launch rule](self#the-launch-rule) holds.
// ANCHOR: private
#[kernel]
pub unsafe fn private(bytes: &[u8], bins: *mut u32) {
    let block_bins = shared_array![u32; BINS];
    let t = thread::thread_idx_x() as usize;
    let (mut i, stride) = start_and_stride();
    // SAFETY: every index is below `BINS`, and barriers part the plain accesses from the atomics.
    unsafe {
        if t < BINS {
            *block_bins.add(t) = 0;
        }
        // No thread may count in a bin that is yet to be cleared.
        thread::sync_threads();
        while i < bytes.len() {
            add(block_bins.add(bytes[i].into()), 1);
            i += stride;
        }
        // No thread may read a bin that others are still counting in.
        thread::sync_threads();
        if t < BINS {
            add(bins.add(t), *block_bins.add(t));
        }
    }
}
// ANCHOR_END: private
