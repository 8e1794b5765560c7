//! How many blocks of a kernel fit on one multiprocessor.
//!
//! Threads and shared memory set the limit. Registers never do, since only NVIDIA's compiler knows
//! how many a kernel needs.

use cust_raw::CUoccupancyB2DSize;
use warpsim::{GPU, Kernel};

use super::driver::Driver;
use super::failure::{Result, require};
use super::ffi::Handle;

fn resident_blocks(kernel: &Kernel, threads: u32, dynamic_bytes: usize) -> u32 {
    if threads > kernel.max_threads() || dynamic_bytes > kernel.max_dynamic_shared_bytes() as usize
    {
        return 0;
    }
    GPU.resident_blocks(threads, kernel.static_shared_bytes() + dynamic_bytes as u32)
}

impl Driver {
    pub fn active_blocks(
        &self,
        function: Handle,
        threads: i32,
        shared_bytes: usize,
    ) -> Result<i32> {
        let kernel = &self.function(function)?.kernel;
        require(threads > 0)?;
        Ok(resident_blocks(kernel, threads as u32, shared_bytes) as i32)
    }

    /// The smallest grid that fills the device, and the largest of the block sizes that keep the
    /// most threads resident. A `limit` of 0 is no limit.
    pub fn best_block_size(
        &self,
        function: Handle,
        shared_bytes_for: CUoccupancyB2DSize,
        shared_bytes: usize,
        limit: i32,
    ) -> Result<(i32, i32)> {
        let kernel = &self.function(function)?.kernel;
        require(limit >= 0)?;
        let largest = match limit {
            0 => kernel.max_threads(),
            _ => kernel.max_threads().min(limit as u32),
        };
        let whole_warps = (GPU.warp_size..largest).step_by(GPU.warp_size as usize);
        let candidates = whole_warps.chain([largest]).map(|threads| {
            // SAFETY: the program gave this function to be called with a block size.
            let bytes = shared_bytes_for.map_or(shared_bytes, |it| unsafe { it(threads as i32) });
            (resident_blocks(kernel, threads, bytes), threads)
        });
        let fitting = candidates.filter(|&(blocks, _)| blocks > 0);
        let best = fitting.max_by_key(|&(blocks, threads)| blocks * threads);
        let (blocks, threads) = best.unwrap_or_default();
        Ok(((blocks * GPU.multiprocessors) as i32, threads as i32))
    }

    /// The most dynamic shared memory that leaves room for `blocks` on a multiprocessor.
    pub fn spare_shared_bytes(&self, function: Handle, blocks: i32, threads: i32) -> Result<usize> {
        require(blocks > 0 && blocks <= self.active_blocks(function, threads, 0)?)?;
        let kernel = &self.function(function)?.kernel;
        let share = GPU.shared_bytes_per_multiprocessor / blocks as u32;
        let spare = share - kernel.static_shared_bytes();
        Ok(spare.min(kernel.max_dynamic_shared_bytes()) as usize)
    }
}
