//! Chapter 1: grids, blocks and threads.

use cuda_std::prelude::*;

/// Every thread says who it is.
///
/// # Safety
/// Any launch is sound.
#[kernel]
pub unsafe fn hello() {
    // The published cuda_std takes `{}` with an argument, but not `{name}` by itself.
    println!(
        "Hello from thread {} of block {}",
        thread::thread_idx_x(),
        thread::block_idx_x()
    );
}
