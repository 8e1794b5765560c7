//! Counts the kernels of `kernels::patterns` on the simulator and on a GPU, and compares the two.

mod figures;
mod ncu;
mod table;

use anyhow::Result;
use cuda_loader::Choice;
use cuda_loader::sim::{self, Recording};
use cust::prelude::*;
use kernels::patterns::{BLOCKS, BUFFER_BYTES, GLOBAL, SHARED};

pub use figures::{COUNTS, Figures};
pub use ncu::record;
pub use table::table;

/// What [`record`] wrote on an H100.
pub const H100: &str = include_str!("../h100.csv");

/// Launches each pattern once, in order.
pub fn launch_all(device: Choice) -> Result<()> {
    cuda_loader::select(device)?;
    let _context = cust::quick_init()?;
    let module = Module::from_ptx(ptx::PATTERNS, &[])?;
    let stream = Stream::new(StreamFlags::DEFAULT, None)?;
    let input = DeviceBuffer::<u8>::zeroed(BUFFER_BYTES)?;
    let out = DeviceBuffer::<u8>::zeroed(BUFFER_BYTES)?;
    for pattern in GLOBAL.iter().chain(SHARED) {
        let (kernel, block) = (module.get_function(pattern.kernel)?, pattern.block);
        // SAFETY: these are the buffers and the shape that every pattern asks for.
        unsafe {
            launch!(kernel<<<BLOCKS, block, 0, stream>>>(
                input.as_device_ptr(),
                out.as_device_ptr(),
            ))?;
        }
    }
    Ok(stream.synchronize()?)
}

/// The simulator's figures for every pattern.
pub fn simulate() -> Result<Figures> {
    sim::record(Recording::Counts);
    launch_all(Choice::Sim)?;
    let mut figures = Figures::default();
    for profile in sim::take_profiles() {
        for (count, value) in profile.total.named() {
            figures.set(&profile.kernel, count, value);
        }
    }
    Ok(figures)
}
