//! Which thread this is, and how the threads of a block wait for each other.

use crate::intrinsics;

/// A position or size in two dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vec2<T> {
    pub x: T,
    pub y: T,
}

/// A position or size in three dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vec3<T> {
    pub x: T,
    pub y: T,
    pub z: T,
}

macro_rules! registers {
    ($($what:literal $all:ident: $x:ident $y:ident $z:ident;)*) => {$(
        registers!(@one $what "x" $x);
        registers!(@one $what "y" $y);
        registers!(@one $what "z" $z);

        #[doc = concat!($what, ".")]
        #[inline(always)]
        pub fn $all() -> Vec3<u32> {
            Vec3 { x: $x(), y: $y(), z: $z() }
        }
    )*};
    (@one $what:literal $axis:literal $name:ident) => {
        #[doc = concat!($what, ", along ", $axis, ".")]
        #[inline(always)]
        pub fn $name() -> u32 {
            intrinsics::$name()
        }
    };
}

registers! {
    "This thread's position in its block" thread_idx: thread_idx_x thread_idx_y thread_idx_z;
    "This block's position in the grid" block_idx: block_idx_x block_idx_y block_idx_z;
    "A block's size in threads" block_dim: block_dim_x block_dim_y block_dim_z;
    "The grid's size in blocks" grid_dim: grid_dim_x grid_dim_y grid_dim_z;
}

/// This thread's position in the whole grid, along x. It wraps past 2³² threads.
#[inline(always)]
pub fn index_1d() -> u32 {
    block_idx_x() * block_dim_x() + thread_idx_x()
}

/// This thread's position in the whole grid: x is the column and y the row.
#[inline(always)]
pub fn index_2d() -> Vec2<u32> {
    let Vec3 { x, y, .. } = index_3d();
    Vec2 { x, y }
}

/// This thread's position in the whole grid.
#[inline(always)]
pub fn index_3d() -> Vec3<u32> {
    Vec3 {
        x: index_1d(),
        y: block_idx_y() * block_dim_y() + thread_idx_y(),
        z: block_idx_z() * block_dim_z() + thread_idx_z(),
    }
}

/// This thread's number in a launch of any shape, counting block by block, with x fastest.
#[inline(always)]
pub fn index() -> u32 {
    let flatten = |at: Vec3<u32>, size: Vec3<u32>| (at.z * size.y + at.y) * size.x + at.x;
    let size = block_dim();
    flatten(block_idx(), grid_dim()) * (size.x * size.y * size.z) + flatten(thread_idx(), size)
}

/// Whether this is the first thread of the first block.
#[inline(always)]
pub fn first() -> bool {
    let origin = Vec3 { x: 0, y: 0, z: 0 };
    block_idx() == origin && thread_idx() == origin
}

/// The number of threads in a warp.
#[inline(always)]
pub const fn warp_size() -> u32 {
    32
}

/// Waits until every thread of the block is here. What they wrote before is visible after.
///
/// All threads that have not returned must reach this same call.
#[inline(always)]
pub fn sync_threads() {
    intrinsics::barrier(0);
}

/// [`sync_threads`], returning how many threads passed a `predicate` other than 0.
#[inline(always)]
pub fn sync_threads_count(predicate: u32) -> u32 {
    intrinsics::barrier_count(predicate)
}

/// [`sync_threads`], returning 0 unless every thread passed a `predicate` other than 0.
#[inline(always)]
pub fn sync_threads_and(predicate: u32) -> u32 {
    intrinsics::barrier_and(predicate)
}

/// [`sync_threads`], returning 0 unless some thread passed a `predicate` other than 0.
#[inline(always)]
pub fn sync_threads_or(predicate: u32) -> u32 {
    intrinsics::barrier_or(predicate)
}

/// The block sees this thread's earlier accesses before its later ones. Nobody waits for anybody.
#[inline(always)]
pub fn block_fence() {
    intrinsics::block_fence();
}

/// [`block_fence`] for every thread on the GPU: CUDA's `__threadfence`.
#[inline(always)]
pub fn device_fence() {
    intrinsics::device_fence();
}

/// [`device_fence`] for the host and other GPUs too.
#[inline(always)]
pub fn system_fence() {
    intrinsics::system_fence();
}

/// Pauses this thread for between 0 and twice `nanos` nanoseconds, and at most a millisecond.
#[inline(always)]
pub fn nanosleep(nanos: u32) {
    intrinsics::nanosleep(nanos);
}
