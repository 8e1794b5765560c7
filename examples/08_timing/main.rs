//! Lesson 8: how long a kernel takes, and how long it has to take.
//!
//!     cargo run --example 08_timing
//!     cargo run --example 08_timing -- --variant roofline
//!
//! Every variant uses the one kernel in kernels/src/timing.rs. Times need a GPU: the simulator
//! shows the limits, the counts and the order of events.

mod gpu;

use std::time::{Duration, Instant};

use common::prelude::*;
use common::{DeviceInfo, plot};
use cust::device::DeviceAttribute::*;
use cust::event::EventStatus;
use cust::prelude::*;
use kernels::timing::PERIOD;

use gpu::{BLOCK, Gpu};

/// Lesson 8: how long a kernel takes, and how long it has to take
#[derive(Parser)]
struct Args {
    /// Elements [default: 5e7 on a GPU, 16384 on the simulator]
    #[arg(long, value_parser = size::<usize>)]
    n: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Variant {
    /// What the device says about itself
    Properties,
    /// The host's clock against events
    Clocks,
    /// The first launch against later ones
    WarmUp,
    /// The copies against the kernel
    Copies,
    /// The same work with fewer warps resident
    Occupancy,
    /// More and more arithmetic for each byte
    Roofline,
}

fn main() -> ExitCode {
    common::run("08_timing", lesson)
}

fn lesson(lesson: &Lesson<Variant>, Args { n }: Args) -> Result<()> {
    let device = &lesson.device;
    let n = n.unwrap_or(device.pick(50_000_000, 16_384));
    let _context = cust::quick_init()?;
    device.require_memory(n, BytesEach { device: 8, host: 8 })?;
    device.require_time(n as f64 * 1024.0, "multiply-adds")?;
    let pattern: Vec<f32> = lesson.rng().random_iter().take(PERIOD).collect();
    let values: Vec<f32> = pattern.iter().copied().cycle().take(n).collect();
    let mut gpu = Gpu {
        device,
        module: Module::from_ptx(ptx::TIMING, &[])?,
        stream: Stream::new(StreamFlags::DEFAULT, None)?,
        input: DeviceBuffer::from_slice(&values)?,
        out: poisoned(n)?,
        pattern,
    };
    lesson.each_variant(|variant, run| match variant {
        Variant::Properties => properties(device),
        Variant::Clocks => clocks(run, &mut gpu),
        Variant::WarmUp => warm_up(run, &mut gpu),
        Variant::Copies => copies(run, &mut gpu, &values),
        Variant::Occupancy => occupancy(run, &mut gpu),
        Variant::Roofline => roofline(run, &mut gpu),
    })
}

fn properties(device: &DeviceInfo) -> Result<()> {
    // ANCHOR: properties
    let card = Device::get_device(0)?;
    for attribute in [
        MultiprocessorCount,
        MaxThreadsPerMultiprocessor,
        MaxRegistersPerMultiprocessor,
        MaxSharedMemoryPerMultiprocessor,
        L2CacheSize,
        ClockRate,
        MemoryClockRate,
        GlobalMemoryBusWidth,
    ] {
        let value = card.get_attribute(attribute)?;
        println!("{:>12}  {attribute:?}", commas(value));
    }
    // ANCHOR_END: properties
    println!("{}", device.peaks);
    Ok(())
}

fn clocks(run: &mut Run, gpu: &mut Gpu) -> Result<()> {
    gpu.launch(BLOCK, 1)?;
    gpu.stream.synchronize()?;
    // ANCHOR: clocks
    let start = Event::new(EventFlags::DEFAULT)?;
    let stop = Event::new(EventFlags::DEFAULT)?;
    let host = Instant::now();
    start.record(&gpu.stream)?;
    gpu.launch(BLOCK, 256)?;
    stop.record(&gpu.stream)?;
    let (launched, was_done) = (host.elapsed(), stop.query()? == EventStatus::Ready);
    stop.synchronize()?;
    let waited = host.elapsed();
    let between_events = Duration::from_secs_f32(stop.elapsed_time_f32(&start)? / 1e3);
    // ANCHOR_END: clocks
    println!("Had the kernel finished when the launch returned? {was_done}");
    run.note("done_at_return", was_done);
    run.show_time("host's clock, without waiting", launched);
    run.show_time("host's clock, after waiting", waited);
    run.show_time("between the events", between_events);
    gpu.check(run, "out", 256)
}

fn warm_up(run: &mut Run, gpu: &mut Gpu) -> Result<()> {
    // ANCHOR: warm_up
    let host = Instant::now();
    gpu.module = Module::from_ptx(ptx::TIMING, &[])?;
    run.show_time("loading the module again", host.elapsed());
    for launch in 1..=4 {
        let host = Instant::now();
        gpu.launch(BLOCK, 1)?;
        gpu.stream.synchronize()?;
        run.show_time(&format!("launch {launch}"), host.elapsed());
    }
    // ANCHOR_END: warm_up
    gpu.measure(run, "warm", BLOCK, 1).map(drop)
}

fn copies(run: &mut Run, gpu: &mut Gpu, values: &[f32]) -> Result<()> {
    let (copy, mut back) = (Work::Transfer(size_of_val(values)), vec![0.0; values.len()]);
    run.measure("upload", copy, &gpu.stream, || gpu.input.copy_from(values))?;
    gpu.measure(run, "kernel", BLOCK, 1)?;
    run.measure("download", copy, &gpu.stream, || gpu.input.copy_to(&mut back))?;
    run.check("round trip", &back, values);
    Ok(())
}

fn occupancy(run: &mut Run, gpu: &mut Gpu) -> Result<()> {
    let room = Device::get_device(0)?.get_attribute(MaxThreadsPerMultiprocessor)? as u32;
    // ANCHOR: occupancy
    for (threads, kib) in [(32, 48), (128, 48), (256, 48), (32, 0), (256, 0)] {
        let (kernel, shared) = (gpu.module.get_function("churn")?, kib * 1024);
        let blocks =
            kernel.max_active_blocks_per_multiprocessor(threads.into(), shared as usize)?;
        let occupancy = 100 * blocks * threads / room;
        let name = format!("{threads} threads, {kib} KiB: {occupancy}% occupancy");
        gpu.measure(run, &name, (threads, shared), 1)?;
    }
    // ANCHOR_END: occupancy
    Ok(())
}

fn roofline(run: &mut Run, gpu: &mut Gpu) -> Result<()> {
    let mut points = Vec::new();
    for steps in [1, 4, 16, 64, 256, 1024] {
        // An element is 8 bytes of traffic, and a step is 2 operations.
        let (flops, intensity) = (2.0 * steps as f64, steps as f64 / 4.0);
        let measured = gpu.measure(run, &format!("{intensity} FLOP/byte"), BLOCK, steps)?;
        let rate = |seconds| (intensity, flops * gpu.input.len() as f64 / seconds);
        points.extend(measured.seconds.map(rate));
    }
    println!("{}", plot::roofline(&gpu.device.peaks, &points));
    Ok(())
}
