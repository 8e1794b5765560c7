//! Reads that are not yet in a shadow.
//!
//! Reads matter only if a write comes before they are ordered, which for an input buffer or a tile
//! between two barriers is never. So they wait here, a warp's at a time, and are mostly dropped.

use super::order::Times;
use super::record::{Record, Time};
use crate::footprint::Footprint;
use crate::lanes::Mask;

struct Read {
    times: Times,
    /// Lane 0's.
    record: Record,
    active: Mask,
    bytes: u8,
    /// The offset of a run. The offsets of any other read are the next in `scattered`.
    run: Option<u32>,
}

/// Offsets fit 32 bits, as the device's memory does.
#[derive(Default)]
pub struct Backlog {
    reads: Vec<Read>,
    scattered: Vec<[u32; 32]>,
}

impl Backlog {
    #[inline(always)]
    pub fn push(&mut self, times: Times, record: Record, footprint: &Footprint) {
        let run = footprint.is_run.then_some(footprint.span.start as u32);
        self.reads.push(Read {
            times,
            record,
            active: footprint.active,
            bytes: footprint.bytes as u8,
            run,
        });
        if run.is_none() {
            let mut offsets = [0; 32];
            offsets
                .iter_mut()
                .zip(&footprint.offsets)
                .for_each(|(narrow, &wide)| *narrow = wide as u32);
            self.scattered.push(offsets);
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.reads.is_empty()
    }

    #[inline(always)]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.reads[..]) + size_of_val(&self.scattered[..])
    }

    /// Drops the reads, if all are before `time`.
    #[inline(always)]
    pub fn forget_before(&mut self, time: Time) {
        if self.reads.last().is_some_and(|last| last.record.time() < time) {
            self.reads.clear();
            self.scattered.clear();
        }
    }

    /// Hands over the reads, in order.
    pub fn drain(&mut self, mut take: impl FnMut(&Times, Record, &Footprint)) {
        let (mut scattered, mut footprint) = (self.scattered.drain(..), Footprint::EMPTY);
        for Read { times, record, active, bytes, run } in self.reads.drain(..) {
            footprint.offsets = match run {
                Some(start) => {
                    std::array::from_fn(|lane| u64::from(start) + lane as u64 * u64::from(bytes))
                }
                None => scattered.next().unwrap_or_default().map(u64::from),
            };
            footprint.measure(active, bytes.into());
            take(&times, record, &footprint);
        }
    }
}
