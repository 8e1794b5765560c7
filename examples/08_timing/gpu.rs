//! The kernel and its buffers, which every experiment uses.

use common::prelude::*;
use common::{DeviceInfo, Measurement, POISON};
use cust::prelude::*;
use kernels::timing::{PER_THREAD, PERIOD, churned};

/// Threads in a block, and bytes of shared memory that it reserves.
type Block = (u32, u32);
pub const BLOCK: Block = (256, 0);

pub struct Gpu<'a> {
    pub device: &'a DeviceInfo,
    pub module: Module,
    pub stream: Stream,
    pub input: DeviceBuffer<f32>,
    pub out: DeviceBuffer<f32>,
    pub pattern: Vec<f32>,
}

impl Gpu<'_> {
    pub fn launch(&self, (threads, shared): Block, steps: u32) -> CudaResult<()> {
        let (module, stream, n) = (&self.module, &self.stream, self.input.len());
        let grid = n.div_ceil(threads as usize * PER_THREAD) as u32;
        let (input, out) = (self.input.as_device_ptr(), self.out.as_device_ptr());
        // SAFETY: the arguments match the kernel's parameters, and both buffers have n elements.
        unsafe { launch!(module.churn<<<grid, threads, shared, stream>>>(input, n, out, steps)) }
    }

    /// Checks every element, then spoils them all for the next launch.
    pub fn check(&mut self, run: &mut Run, name: &str, steps: u32) -> Result<()> {
        let want: Vec<f32> = self.pattern.iter().map(|&x| churned(x, steps)).collect();
        run.check_device(name, &self.out, |i| want[i % PERIOD])?;
        Ok(self.out.set_8(POISON)?)
    }

    /// Measures and checks a launch, and rates it by the limit that should bind it.
    pub fn measure(
        &mut self,
        run: &mut Run,
        name: &str,
        block: Block,
        steps: u32,
    ) -> Result<Measurement> {
        let n = self.input.len();
        let (bytes, flops) = (8 * n, 2 * n as u64 * u64::from(steps));
        let work = match flops as f64 / (bytes as f64) < self.device.peaks.ridge() {
            true => Work::Bytes(bytes),
            false => Work::Flops(flops),
        };
        let measured = run.measure(name, work, &self.stream, || self.launch(block, steps))?;
        self.check(run, name, steps)?;
        Ok(measured)
    }
}
