//! Lesson 11: atomics, and how to need fewer of them.
//!
//!     cargo run --example 11_histogram
//!     cargo run --example 11_histogram -- --input equal
//!     cargo run --example 11_histogram -- --file Cargo.lock
//!
//! It counts how often each value of a byte occurs, in four ways, and compares every bin with the
//! CPU's. Then it prints what each way cost. The kernels are in kernels/src/histogram.rs.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fs, iter};

use common::prelude::*;
use cust::prelude::*;
use kernels::histogram::{BINS, BLOCK, tuned};

/// A bin has 32 bits, and every byte may land in the same one.
const MOST: usize = u32::MAX as usize;

/// Lesson 11: atomics, and how to need fewer of them
#[derive(Parser)]
struct Args {
    /// Bytes to count, below 2^32 [default: 2^28 on a GPU, 2^21 on the simulator]
    #[arg(long, value_parser = size::<usize>)]
    n: Option<usize>,
    /// What the bytes are
    #[arg(long, default_value = "uniform")]
    input: Input,
    /// Count the bytes of this file instead
    #[arg(long = "file", value_name = "FILE", conflicts_with_all = ["n", "input"])]
    path: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Input {
    /// Every value is as likely as any other
    Uniform,
    /// Each bit is set one time in eight, so a third of the bytes are 0
    Skewed,
    /// Every byte is the same
    Equal,
}

#[derive(Clone, Copy, ValueEnum)]
enum Variant {
    /// An atomic in global memory for each byte
    Global,
    /// Each block counts in shared memory first
    Private,
    /// Sixteen bytes to a load
    Wide,
    /// A copy of the block's bins for each lane
    Tuned,
}

fn main() -> ExitCode {
    common::run("11_histogram", lesson)
}

fn lesson(lesson: &Lesson<Variant>, args: Args) -> Result<()> {
    let n = match &args.path {
        Some(path) => file_size(path)?,
        None => args.n.unwrap_or(lesson.device.pick(1 << 28, 1 << 21)),
    };
    ensure!(n <= MOST, "a bin has 32 bits, so the input is at most {} bytes", commas(MOST));

    let _context = cust::quick_init()?;
    let module = Module::from_ptx(ptx::HISTOGRAM, &[])?;
    let stream = Stream::new(StreamFlags::DEFAULT, None)?;
    lesson.device.require_memory(n, BytesEach { device: 1, host: 1 })?;

    let bytes = match &args.path {
        Some(path) => fs::read(path).with_context(|| format!("cannot read {}", path.display()))?,
        None => generate(lesson, args.input, n),
    };
    let want = count_on_cpu(&bytes);
    show_commonest(&want, bytes.len());
    let (n, bytes) = (bytes.len(), DeviceBuffer::from_slice(&bytes)?);

    lesson.each_variant(|variant, run| {
        let (name, per_load) = match variant {
            Variant::Global => ("global", 1),
            Variant::Private => ("private", 1),
            Variant::Wide => ("wide", tuned::PER_LOAD),
            Variant::Tuned => ("tuned", tuned::PER_LOAD),
        };
        let kernel = module.get_function(name)?;
        let mut bins = poisoned::<u32>(BINS)?;

        // ANCHOR: launch
        // Each block has bins to clear and merge, so launch no more than the device runs at once.
        let block = BLOCK as u32;
        let resident = kernel.max_active_blocks_per_multiprocessor(block.into(), 0)?;
        let needed = n.div_ceil(BLOCK * per_load) as u32;
        let grid = needed.min(resident * lesson.device.multiprocessors);

        run.measure(name, Work::Bytes(n), &stream, || {
            // SAFETY: the arguments and the block are what the kernel asks for, and `measure` waits.
            unsafe {
                // The kernel adds to the bins, so clearing them is part of the work.
                bins.set_32_async(0, &stream)?;
                launch!(kernel<<<grid, block, 0, stream>>>(bytes.as_device_ptr(), n, bins.as_device_ptr()))
            }
        })?;
        // ANCHOR_END: launch

        let bins = bins.as_host_vec()?;
        run.check("bins", &bins, &want);
        run.note("bins", bins);
        Ok(())
    })
}

// ANCHOR: cpu
fn count_on_cpu(bytes: &[u8]) -> [u32; BINS] {
    let mut bins = [0; BINS];
    for &byte in bytes {
        bins[usize::from(byte)] += 1;
    }
    bins
}
// ANCHOR_END: cpu

fn generate(lesson: &Lesson<Variant>, input: Input, n: usize) -> Vec<u8> {
    let mut rng = lesson.rng();
    let mut random = || rng.random::<u64>();
    let words = iter::repeat_with(|| match input {
        Input::Uniform => random().to_le_bytes(),
        Input::Skewed => (random() & random() & random()).to_le_bytes(),
        Input::Equal => [b'Z'; 8],
    });
    let mut bytes = words.take(n.div_ceil(8)).collect::<Vec<_>>().into_flattened();
    bytes.truncate(n);
    bytes
}

/// The size comes first, so that a file that is too large is refused before it is read.
fn file_size(path: &Path) -> Result<usize> {
    let name = path.display();
    let about = fs::metadata(path).with_context(|| format!("cannot read {name}"))?;
    ensure!(about.is_file(), "{name} is not a regular file");
    ensure!(about.len() > 0, "{name} is empty");
    Ok(about.len() as usize)
}

fn show_commonest(bins: &[u32; BINS], n: usize) {
    let mut ranked: Vec<(u8, u32)> =
        (0..=u8::MAX).zip(*bins).filter(|&(_, count)| count > 0).collect();
    ranked.sort_by_key(|&(_, count)| Reverse(count));
    println!("Of {} bytes, the commonest are:", commas(n));
    for &(byte, count) in ranked.iter().take(5) {
        let (name, share) = (format!("'{}'", byte.escape_ascii()), f64::from(count) / n as f64);
        let bar = "█".repeat((50.0 * share).ceil() as usize);
        println!("{name:>8} {:5.1}% {bar}", 100.0 * share);
    }
}
