//! Lesson 14: copying and computing at the same time.
//!
//!     cargo run --example 14_streams
//!     cargo run --example 14_streams -- --variant tuned --chunks 4 --steps 500
//!
//! Each variant uploads an array, runs lesson 8's kernel on it and downloads the result. It then
//! draws what each stream did: against time on a GPU, and in the order imposed on the simulator.

use common::prelude::*;
use common::{POISON, Timeline};
use cust::memory::{AsyncCopyDestination, LockedBuffer};
use cust::prelude::*;
use cust::stream::StreamWaitEventFlags;
use kernels::timing::{PER_THREAD, PERIOD, churned};

const BLOCK: u32 = 256;

/// Lesson 14: copying and computing at the same time
#[derive(Parser)]
struct Args {
    /// Elements [default: 3e7 on a GPU, 1e5 on the simulator]
    #[arg(long, value_parser = size::<usize>)]
    n: Option<usize>,
    /// Pieces to cut the array into, up to 1000
    #[arg(long, value_parser = size::<usize>, default_value = "8")]
    chunks: usize,
    /// Multiply-adds for each element, up to 10000 [default: 2000 on a GPU, 20 on the simulator]
    #[arg(long, value_parser = size::<u32>)]
    steps: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Variant {
    /// Upload, compute and download, with ordinary host memory
    Pageable,
    /// The same with page-locked host memory
    Pinned,
    /// A chunk at a time, still on one stream
    Chunked,
    /// Chunks dealt out to three streams
    Dealt,
    /// A stream for each stage, and events between them
    Tuned,
    /// The same without the events
    NoEvents,
}

fn main() -> ExitCode {
    common::run("14_streams", lesson)
}

fn lesson(lesson: &Lesson<Variant>, Args { n, chunks, steps }: Args) -> Result<()> {
    let n = n.unwrap_or(lesson.device.pick(30_000_000, 100_000));
    let steps = steps.unwrap_or(lesson.device.pick(2_000, 20));
    ensure!(chunks <= 1_000, "--chunks is at most 1,000");
    ensure!(steps <= 10_000, "--steps is at most 10,000");
    let _context = cust::quick_init()?;
    let each = BytesEach { device: 8, host: 20 };
    lesson.device.require_memory(n, each)?;
    lesson.device.require_time(n as f64 * f64::from(steps), "multiply-adds")?;

    let pattern: Vec<f32> = lesson.rng().random_iter().take(PERIOD).collect();
    let results = pattern.iter().map(|&value| churned(value, steps));
    let want: Vec<f32> = results.collect::<Vec<_>>().into_iter().cycle().take(n).collect();
    // ANCHOR: memory
    let mut pageable_in: Vec<f32> = pattern.iter().copied().cycle().take(n).collect();
    let mut pageable_out = vec![0.0; n];
    let mut pinned_in = LockedBuffer::from_slice(&pageable_in)?;
    let mut pinned_out = LockedBuffer::new(&0.0, n)?;
    // ANCHOR_END: memory

    let stream = || Stream::new(StreamFlags::DEFAULT, None);
    let mut gpu = Gpu {
        module: Module::from_ptx(ptx::TIMING, &[])?,
        streams: [stream()?, stream()?, stream()?],
        input: poisoned(n)?,
        out: poisoned(n)?,
        steps,
    };
    lesson.each_variant(|variant, run| {
        let (input, out, chunks): (&mut [f32], &mut [f32], _) = match variant {
            Variant::Pageable => (&mut pageable_in, &mut pageable_out, 1),
            Variant::Pinned => (&mut pinned_in, &mut pinned_out, 1),
            _ => (&mut pinned_in, &mut pinned_out, chunks),
        };
        // Whole warps, so that every chunk starts on a sector.
        let chunk = n.div_ceil(chunks).next_multiple_of(32);
        if variant != Variant::NoEvents {
            // SAFETY: `measure` waits for the first stream before `input` and `out` are used again.
            let issue = || unsafe { gpu.issue(variant, chunk, input, out, &mut Timeline::off()) };
            run.measure("round trip", Work::Transfer(8 * n), &gpu.streams[0], issue)?;
        }
        // One more run, drawn and checked. Leftovers of the last must not pass for its results.
        let mut draw_and_check = |run: &mut Run| {
            gpu.input.set_8(POISON)?;
            gpu.out.set_8(POISON)?;
            out.fill(f32::NAN);
            let mut timeline = Timeline::on(&lesson.device);
            // SAFETY: the next line waits for the first stream.
            unsafe { gpu.issue(variant, chunk, input, out, &mut timeline)? };
            gpu.streams[0].synchronize()?;
            timeline.show(run)?;
            run.check("out", out, &want);
            Ok(())
        };
        match variant {
            Variant::NoEvents => run.expect_fault(Fault::Stream, OnGpu::Undefined, draw_and_check),
            _ => draw_and_check(run),
        }
    })
}

// ANCHOR: wait
/// Makes later work on `waiter` wait for all that is now on `other`. The host does not wait.
fn wait_for(waiter: &Stream, other: &Stream) -> CudaResult<()> {
    let event = Event::new(EventFlags::DISABLE_TIMING)?;
    event.record(other)?;
    waiter.wait_event(event, StreamWaitEventFlags::DEFAULT)
}
// ANCHOR_END: wait

struct Gpu {
    module: Module,
    streams: [Stream; 3],
    input: DeviceBuffer<f32>,
    out: DeviceBuffer<f32>,
    steps: u32,
}

impl Gpu {
    /// Queues the whole job, `chunk` elements at a time. It starts and ends on the first stream.
    ///
    /// # Safety
    /// Neither `input` nor `out` may be touched until the first stream has finished.
    unsafe fn issue(
        &self,
        variant: Variant,
        chunk: usize,
        input: &[f32],
        out: &mut [f32],
        timeline: &mut Timeline,
    ) -> CudaResult<()> {
        let (module, streams @ [first, others @ ..]) = (&self.module, &self.streams);
        others.iter().try_for_each(|other| wait_for(other, first))?;
        // ANCHOR: pipeline
        for (i, (host_in, host_out)) in input.chunks(chunk).zip(out.chunks_mut(chunk)).enumerate() {
            let [upload, compute, download] = match variant {
                Variant::Pageable | Variant::Pinned | Variant::Chunked => [&streams[0]; 3],
                Variant::Dealt => [&streams[i % 3]; 3],
                Variant::Tuned | Variant::NoEvents => streams.each_ref(),
            };
            let (start, len) = (i * chunk, host_in.len());
            let mut device_in = self.input.index(start..start + len);
            let device_out = self.out.index(start..start + len);
            let grid = len.div_ceil(BLOCK as usize * PER_THREAD) as u32;

            // SAFETY: the caller leaves the host's memory alone until the copy is over.
            let copy = || unsafe { device_in.async_copy_from(host_in, upload) };
            timeline.add('U', i, upload, copy)?;
            if variant == Variant::Tuned {
                wait_for(compute, upload)?;
            }
            // SAFETY: the arguments match the kernel's parameters, and each slice has len elements.
            timeline.add('K', i, compute, || unsafe {
                launch!(module.churn<<<grid, BLOCK, 0, compute>>>(
                    device_in.as_device_ptr(), len, device_out.as_device_ptr(), self.steps,
                ))
            })?;
            if variant == Variant::Tuned {
                wait_for(download, compute)?;
            }
            // SAFETY: as for the upload.
            timeline.add('D', i, download, || unsafe {
                device_out.async_copy_to(host_out, download)
            })?;
        }
        // ANCHOR_END: pipeline
        others.iter().try_for_each(|other| wait_for(first, other))
    }
}
