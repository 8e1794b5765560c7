//! How many threads a second the simulator runs, through cust and with every check on.
//!
//!     cargo bench --bench simulator [KERNEL]
//!
//! Each figure is the median of several launches, each on buffers of its own, so it includes setting
//! up the race checker's memory. Every result is checked.

use std::time::{Duration, Instant};

use common::prelude::*;
use cust::memory::DeviceCopy;
use cust::prelude::*;
use kernels::matmul::SIDE;
use kernels::reduction::BLOCK;
use rand::rngs::Xoshiro256PlusPlus as Rng;

const LAUNCHES: usize = 5;

/// Runs a kernel on `threads` threads, and returns the time that the launch took.
type Workload = fn(&Stream, &mut Rng, usize) -> Result<Duration>;

fn main() -> Result<()> {
    cuda_loader::select(cuda_loader::Choice::Sim)?;
    let _context = cust::quick_init()?;
    let stream = Stream::new(StreamFlags::DEFAULT, None)?;
    let mut rng = Rng::seed_from_u64(1);
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();

    let workloads: [(&str, Workload, &[usize]); 3] = [
        ("vector add", vector_add, &[100_003, 1_000_003, 10_000_019]),
        ("block reduction", block_reduction, &[100_003, 1_000_003, 10_000_019]),
        ("tiled matmul", tiled_matmul, &[64 * 64, 256 * 256]),
    ];
    println!("| Kernel | Threads | Milliseconds | Threads a second |\n|---|--:|--:|--:|");
    for (name, workload, sizes) in workloads.into_iter().filter(|(name, ..)| name.contains(&wanted))
    {
        for &threads in sizes {
            let times = (0..LAUNCHES).map(|_| workload(&stream, &mut rng, threads));
            let mut times = times.collect::<Result<Vec<_>>>()?;
            times.sort();
            let seconds = times[LAUNCHES / 2].as_secs_f64();
            let rate = commas((threads as f64 / seconds) as usize);
            println!("| {name} | {} | {:.1} | {rate} |", commas(threads), 1e3 * seconds);
        }
    }
    Ok(())
}

fn vector_add(stream: &Stream, rng: &mut Rng, n: usize) -> Result<Duration> {
    let module = Module::from_ptx(ptx::VECTOR_ADD, &[])?;
    let (a, b): (Vec<f32>, Vec<f32>) = rng.random_iter::<(f32, f32)>().take(n).unzip();
    let expected: Vec<_> = a.iter().zip(&b).map(|(a, b)| a + b).collect();
    let (a, b) = (DeviceBuffer::from_slice(&a)?, DeviceBuffer::from_slice(&b)?);
    let (a, b, grid) = (a.as_device_ptr(), b.as_device_ptr(), n.div_ceil(256) as u32);
    // SAFETY: the arguments match the kernel's parameters, and each buffer has `n` elements.
    timed(stream, &expected, |c| unsafe {
        launch!(module.add<<<grid, 256, 0, stream>>>(a, n, b, n, c))
    })
}

fn block_reduction(stream: &Stream, rng: &mut Rng, n: usize) -> Result<Duration> {
    let module = Module::from_ptx(ptx::REDUCTION, &[])?;
    // Small whole numbers add up exactly, in any order.
    let values: Vec<f32> = (0..n).map(|_| rng.random::<u8>().into()).collect();
    let expected: Vec<f32> = values.chunks(BLOCK).map(|block| block.iter().sum()).collect();
    let (values, grid, block) =
        (DeviceBuffer::from_slice(&values)?, expected.len() as u32, BLOCK as u32);
    // SAFETY: the arguments match the kernel's parameters, and `sums` has an element for each block.
    timed(stream, &expected, |sums| unsafe {
        launch!(module.shared<<<grid, block, 0, stream>>>(values.as_device_ptr(), n, sums))
    })
}

fn tiled_matmul(stream: &Stream, rng: &mut Rng, elements: usize) -> Result<Duration> {
    let (module, n) = (Module::from_ptx(ptx::MATMUL, &[])?, elements.isqrt());
    let (a, b): (Vec<f32>, Vec<f32>) = rng.random_iter::<(f32, f32)>().take(elements).unzip();
    let dot =
        |at: usize| (0..n).fold(0.0, |sum, k| a[at / n * n + k].mul_add(b[k * n + at % n], sum));
    let expected: Vec<_> = (0..elements).map(dot).collect();
    let (a, b) = (DeviceBuffer::from_slice(&a)?, DeviceBuffer::from_slice(&b)?);
    let (a, b, n) = (a.as_device_ptr(), b.as_device_ptr(), n as u32);
    let grid = (n / SIDE, n / SIDE);
    // SAFETY: the arguments match the kernel's parameters, and `n` is a multiple of the tile.
    timed(stream, &expected, |c| unsafe {
        launch!(module.tiled<<<grid, (SIDE, SIDE), 0, stream>>>(a, b, c, n, n, n))
    })
}

/// Times a launch that fills a new buffer with `expected`.
fn timed<T: DeviceCopy + Default + PartialEq>(
    stream: &Stream,
    expected: &[T],
    launch: impl Fn(DevicePointer<T>) -> CudaResult<()>,
) -> Result<Duration> {
    // SAFETY: the kernel writes every element, or the simulator would say so.
    let output = unsafe { DeviceBuffer::uninitialized(expected.len())? };
    let start = Instant::now();
    launch(output.as_device_ptr())?;
    stream.synchronize()?;
    let time = start.elapsed();
    ensure!(output.as_host_vec()? == expected, "the result is wrong");
    Ok(time)
}
