//! Fills in a [`Trace`].

use std::collections::HashMap;

use crate::diagnose::Names;
use crate::lanes::{self, Mask};
use crate::memory::Buffer;
use crate::trace::{
    Access, AccessKind, BufferTrace, Event, MAX_STEPS, MAX_TOUCHED, Step, Thread, Trace, WarpTrace,
};
use crate::{Launch, Place};

pub struct Tracer {
    pub trace: Trace,
    buffers: HashMap<Buffer, usize>,
}

impl Tracer {
    pub fn new(launch: &Launch) -> Self {
        let per_block = launch.threads_per_block().div_ceil(32);
        let last = launch.blocks() * per_block - 1;
        let mut numbers = vec![0, last.min(1), last];
        numbers.dedup();
        let warp = |number| WarpTrace {
            block: number / per_block,
            warp: (number % per_block) as u32,
            steps: Vec::new(),
            is_cut_short: false,
        };
        Self {
            trace: Trace { warps: numbers.into_iter().map(warp).collect(), buffers: Vec::new() },
            buffers: HashMap::new(),
        }
    }

    /// Which of the traced warps this is.
    pub fn follows(&self, block: u64, warp: u32) -> Option<usize> {
        self.trace
            .warps
            .iter()
            .position(|traced| (traced.block, traced.warp) == (block, warp) && !traced.is_cut_short)
    }

    pub fn step(&mut self, traced: usize, place: &Place, lanes: Mask, event: Option<Event>) {
        let warp = &mut self.trace.warps[traced];
        let is_full = warp.steps.len() == MAX_STEPS;
        match warp.steps.last_mut() {
            _ if warp.is_cut_short => {}
            Some(last) if last.event.is_none() && last.lanes == lanes && last.place == *place => {
                last.event = event
            }
            _ if is_full => warp.is_cut_short = true,
            _ => warp.steps.push(Step { place: place.clone(), lanes, event }),
        }
    }

    /// The index in the trace of `buffer`, which an access of `bytes` bytes is about to touch.
    pub fn buffer(&mut self, buffer: Buffer, names: &Names, bytes: u32) -> usize {
        *self.buffers.entry(buffer).or_insert_with(|| {
            let named = names.of(buffer.start());
            self.trace.buffers.push(BufferTrace {
                name: named.name.replace('`', ""),
                is_shared: matches!(buffer, Buffer::Shared(_)),
                bytes: named.bytes.unwrap_or(0) as u64,
                element_bytes: named.element_bytes.unwrap_or(bytes.into()),
                pitch: named.pitch.map(|pitch| pitch as u64),
                touched: Default::default(),
            });
            self.trace.buffers.len() - 1
        })
    }

    /// Notes who touched what. `first` is the thread in lane 0.
    pub fn touch(&mut self, access: &Access, first: Thread) {
        let buffer = &mut self.trace.buffers[access.buffer];
        if buffer.is_shared && first.block > 0 {
            return;
        }
        for (lane, offset) in
            lanes::each(lanes::ALL).filter_map(|lane| Some((lane, access.offsets[lane]?)))
        {
            for element in offset / buffer.element_bytes
                ..=(offset + u64::from(access.bytes) - 1) / buffer.element_bytes
            {
                if buffer.touched.len() < MAX_TOUCHED || buffer.touched.contains_key(&element) {
                    let touched = buffer.touched.entry(element).or_default();
                    let (count, who) = match access.kind {
                        AccessKind::Load => (&mut touched.reads, &mut touched.first_reader),
                        _ => (&mut touched.writes, &mut touched.first_writer),
                    };
                    *count = count.saturating_add(1);
                    who.get_or_insert(Thread { thread: first.thread + lane as u32, ..first });
                }
            }
        }
    }
}
