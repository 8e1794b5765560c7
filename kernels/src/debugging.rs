//! Kernels of lesson 7: a gallery of bugs, each next to the kernel that is right.
//!
//! Every kernel takes an input, its length and an output, so one launch serves them all. A kernel
//! that is wrong on purpose has the simulator's word for its bug at the end of its name. Launch
//! those only through the lesson: two of them can hang a GPU.

pub mod block;
pub mod elements;
pub mod together;

/// Threads in a block, and elements in a block's tile of shared memory.
pub const BLOCK: usize = 256;
