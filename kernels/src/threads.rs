//! Kernels of lesson 1. Every thread of a launch runs the same function, with its own numbers.

use cuda_std::prelude::*;
use cuda_std::warp;

/// # Safety
/// Any launch will do.
// ANCHOR: hello
#[kernel]
pub unsafe fn hello() {
    println!("Hello from the GPU!");
}
// ANCHOR_END: hello

/// # Safety
/// Any launch will do.
// ANCHOR: hello_numbered
#[kernel]
pub unsafe fn hello_numbered() {
    let (block, thread) = (thread::block_idx_x(), thread::thread_idx_x());
    println!("Hello from block {}, thread {}!", block, thread);
}
// ANCHOR_END: hello_numbered

/// # Safety
/// Any launch will do.
// ANCHOR: hello_2d
#[kernel]
pub unsafe fn hello_2d() {
    let (x, y) = (thread::thread_idx_x(), thread::thread_idx_y());
    println!("Hello from thread ({}, {})!", x, y);
}
// ANCHOR_END: hello_2d

/// Each thread writes its block's (x, y, z), its own (x, y, z), its warp and its lane.
///
/// # Safety
/// `out` has room for an element for each thread, and there are fewer than 2³² threads.
// ANCHOR: locate
#[kernel]
pub unsafe fn locate(out: *mut [u32; 8]) {
    let (b, grid) = (thread::block_idx(), thread::grid_dim());
    let (t, block) = (thread::thread_idx(), thread::block_dim());

    // Number the blocks of the grid, and the threads of a block: x runs fastest, then y, then z.
    let block_number = (b.z * grid.y + b.y) * grid.x + b.x;
    let thread_number = (t.z * block.y + t.y) * block.x + t.x;
    let index = block_number * (block.x * block.y * block.z) + thread_number;

    // Each 32 threads of a block make a warp. The lane comes from the hardware itself.
    let (warp, lane) = (thread_number / 32, warp::lane_id());

    // SAFETY: `index` is this thread's alone, and less than the number of threads.
    unsafe { *out.add(index as usize) = [b.x, b.y, b.z, t.x, t.y, t.z, warp, lane] };
}
// ANCHOR_END: locate
