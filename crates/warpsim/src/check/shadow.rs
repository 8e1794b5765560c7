//! The race checker's memory of who last touched each element of a buffer.
//!
//! An element keeps its last write. Of its reads, and likewise of each kind of atomic access, it
//! keeps the two that are furthest apart: different blocks before different warps before
//! neighbouring lanes. Barriers order whole blocks, warps or tiles, so an access that follows
//! those two follows all the others.
//!
//! Time only goes forward, across blocks and launches, so old records need no clearing.

use std::ops::Range;

use super::backlog::Backlog;
use super::order::{Order, Times};
use super::record::{Record, Time};
use crate::footprint::Footprint;
use crate::ir::{PlaceId, Role};
use crate::lanes;

const WRITE: usize = 0;
/// Each of these is the first of two planes.
const READS: usize = 1;
const ATOMIC_WRITES: usize = 3;
const ATOMIC_READS: usize = 5;

/// The planes whose accesses conflict with one in `role`.
#[inline(always)]
fn conflicts_of(role: Role) -> &'static [usize] {
    match role {
        Role::Read => &[WRITE, ATOMIC_WRITES, ATOMIC_WRITES + 1],
        Role::AtomicRead => &[WRITE],
        Role::VolatileWrite | Role::AtomicWrite => &[WRITE, READS, READS + 1],
        Role::Write => &[0, 1, 2, 3, 4, 5, 6],
    }
}

fn role_of(record: Record, plane: usize) -> Role {
    match plane {
        ATOMIC_READS.. => Role::AtomicRead,
        ATOMIC_WRITES.. => Role::AtomicWrite,
        READS.. => Role::Read,
        _ if record.is_volatile_write() => Role::VolatileWrite,
        _ => Role::Write,
    }
}

/// An earlier access that nothing orders before the one of `lane`.
pub struct Race {
    pub lane: usize,
    pub earlier: Record,
    pub earlier_role: Role,
}

#[derive(Default)]
pub struct Shadow {
    planes: Planes,
    backlog: Backlog,
}

impl Shadow {
    pub fn new(bytes: usize) -> Self {
        Self {
            planes: Planes { bytes, grain: 4, each: Default::default() },
            backlog: Backlog::default(),
        }
    }

    /// Records one warp's access, and adds its races to `races`.
    #[inline(always)]
    pub fn access(
        &mut self,
        footprint: &Footprint,
        role: Role,
        place: PlaceId,
        order: &Order,
        races: &mut Vec<Race>,
    ) {
        let (times, record) =
            (&order.times, Record::new(order.now, place, role, order.times.first_thread));
        self.backlog.forget_before(order.forgotten);
        let may_wait = role == Role::Read
            && order.is_simple()
            && self.backlog.bytes() < 2 * self.planes.bytes + (256 << 10);
        if !self.backlog.is_empty() && !may_wait && role != Role::AtomicRead {
            self.catch_up();
        }
        self.planes.refine(footprint.bytes);
        // Volatile writes may set a flag that others poll or update.
        let is_flag = role == Role::VolatileWrite && self.planes.is_flag(footprint, times.settled);
        let sets_flags = is_flag || matches!(role, Role::AtomicRead | Role::AtomicWrite);
        let mut race = |lane, earlier, plane| {
            let earlier_role = role_of(earlier, plane);
            if !(sets_flags && earlier_role == Role::VolatileWrite) {
                races.push(Race { lane, earlier, earlier_role });
            }
        };
        let is_write = matches!(role, Role::Write | Role::VolatileWrite);
        for &plane in &conflicts_of(role)[usize::from(is_write)..] {
            if self.planes.each[plane].newest >= times.settled {
                self.planes.check(plane, footprint, order, &mut race);
            }
        }
        let first = match role {
            _ if may_wait => return self.backlog.push(*times, record, footprint),
            Role::Write | Role::VolatileWrite => {
                return self.planes.write(footprint, record, order, &mut race);
            }
            Role::Read => READS,
            Role::AtomicWrite => ATOMIC_WRITES,
            Role::AtomicRead => ATOMIC_READS,
        };
        self.planes.keep_two(first, footprint, record, times, |lane, earlier| {
            order.follows(lane, earlier)
        });
    }

    /// The records from `since` on that conflict with an access in `role` to `offsets`, each with
    /// its offset and role.
    pub fn conflicting(
        &mut self,
        offsets: Range<usize>,
        role: Role,
        since: Time,
    ) -> impl Iterator<Item = (usize, Record, Role)> {
        if role.writes() {
            self.catch_up();
        }
        let Planes { grain, ref each, .. } = self.planes;
        let cells = offsets.start >> grain..offsets.end.div_ceil(1 << grain);
        conflicts_of(role).iter().filter(move |&&plane| each[plane].newest >= since).flat_map(
            move |&plane| {
                let records = cells
                    .clone()
                    .map(move |cell| (cell << grain, Record(each[plane].records[cell])));
                records
                    .filter(move |(_, record)| record.time() >= since)
                    .map(move |(at, record)| (at, record, role_of(record, plane)))
            },
        )
    }

    #[inline(never)]
    fn catch_up(&mut self) {
        self.backlog.drain(|times, record, footprint| {
            self.planes.keep_two(READS, footprint, record, times, |lane, earlier| {
                times.follows(lane, earlier)
            });
        });
    }
}

#[derive(Default)]
struct Planes {
    bytes: usize,
    /// An element has `1 << grain` bytes: as many as the smallest access so far.
    grain: u32,
    each: [Plane; 7],
}

/// One record for each element. The host's zero pages make the untouched ones free.
#[derive(Default)]
struct Plane {
    records: Vec<u64>,
    newest: Time,
    /// No record is for a byte past this one.
    end: usize,
}

impl Planes {
    /// Splits the elements, if they are larger than `bytes`.
    #[inline(always)]
    fn refine(&mut self, bytes: u32) {
        if bytes.trailing_zeros() < self.grain {
            let parts = (1 << self.grain) / bytes as usize;
            self.each.iter_mut().for_each(|plane| plane.split(parts));
            self.grain = bytes.trailing_zeros();
        }
    }

    /// Each active lane, with each element that it touches.
    #[inline(always)]
    fn visit(grain: u32, footprint: &Footprint, mut visit: impl FnMut(usize, usize)) {
        for part in 0..footprint.bytes as usize >> grain {
            lanes::each(footprint.active)
                .for_each(|lane| visit(lane, (footprint.offsets[lane] >> grain) as usize + part));
        }
    }

    /// Whether a glance shows that `plane` has nothing under `footprint` from `since` on.
    #[inline(always)]
    fn is_quiet(&self, plane: usize, footprint: &Footprint, since: Time) -> bool {
        let (plane, Range { start, end }) = (&self.each[plane], footprint.span.clone());
        let is_recent =
            |record: &u64| since.wrapping_sub(1).wrapping_sub(Record(*record).time()) >> 63;
        plane.newest < since
            || plane.end <= start
            || footprint.is_run
                && plane.records[start >> self.grain..end >> self.grain]
                    .iter()
                    .fold(0, |any, record| any | is_recent(record))
                    == 0
    }

    /// Whether every element under `footprint` has been polled or updated atomically since `since`.
    #[cold]
    fn is_flag(&self, footprint: &Footprint, since: Time) -> bool {
        let was_used = |plane: usize, cell: usize| {
            self.each[plane].records.get(cell).is_some_and(|&record| Record(record).time() >= since)
        };
        let mut all = true;
        Self::visit(self.grain, footprint, |_, cell| {
            all &= was_used(ATOMIC_READS, cell) || was_used(ATOMIC_WRITES, cell)
        });
        all
    }

    #[inline(never)]
    fn check(
        &self,
        plane: usize,
        footprint: &Footprint,
        order: &Order,
        race: &mut dyn FnMut(usize, Record, usize),
    ) {
        if !self.is_quiet(plane, footprint, order.times.settled) {
            let records = &self.each[plane].records[..];
            Self::visit(self.grain, footprint, |lane, cell| {
                if !order.follows(lane, Record(records[cell])) {
                    race(lane, Record(records[cell]), plane);
                }
            });
        }
    }

    /// Notes that `plane` is about to get lane 0's `record` and the others under `footprint`, and
    /// stores them all at once if it can (true).
    #[inline(always)]
    fn overwrite(
        &mut self,
        plane: usize,
        footprint: &Footprint,
        record: Record,
        settled: Time,
    ) -> bool {
        let is_free = footprint.is_run && self.is_quiet(plane, footprint, settled);
        let (grain, Range { start, end }) = (self.grain, footprint.span.clone());
        let records = self.each[plane].prepare(self.bytes.div_ceil(1 << grain), record.time(), end);
        if is_free {
            let to_lane = footprint.bytes.trailing_zeros() - grain;
            let cells = records[start >> grain..end >> grain].iter_mut().enumerate();
            cells.for_each(|(index, cell)| *cell = record.by_lane(index >> to_lane).0);
        }
        is_free
    }

    #[inline(never)]
    fn write(
        &mut self,
        footprint: &Footprint,
        record: Record,
        order: &Order,
        race: &mut dyn FnMut(usize, Record, usize),
    ) {
        if !self.overwrite(WRITE, footprint, record, order.times.settled) {
            let records = &mut self.each[WRITE].records[..];
            // Checking and recording lane by lane finds races within the instruction too.
            Self::visit(self.grain, footprint, |lane, cell| {
                let earlier = Record(std::mem::replace(&mut records[cell], record.by_lane(lane).0));
                if !order.follows(lane, earlier) {
                    race(lane, earlier, WRITE);
                }
            });
        }
    }

    #[inline(never)]
    fn keep_two(
        &mut self,
        first: usize,
        footprint: &Footprint,
        record: Record,
        times: &Times,
        follows: impl Fn(usize, Record) -> bool,
    ) {
        if self.overwrite(first, footprint, record, times.settled) {
            return;
        }
        let [first, second, ..] = &mut self.each[first..] else {
            unreachable!("every first plane has a second")
        };
        Self::visit(self.grain, footprint, |lane, cell| {
            let (new, kept) = (record.by_lane(lane), Record(first.records[cell]));
            if follows(lane, kept) {
                first.records[cell] = new.0;
                return;
            }
            let other = Record(second.records.get(cell).copied().unwrap_or(0));
            if times.distance(kept, new) > times.distance(kept, other) || follows(lane, other) {
                second.prepare(first.records.len(), new.time(), footprint.span.end)[cell] = new.0;
            }
        });
    }
}

impl Plane {
    /// Its `elements` records, for storing ones of `time` before byte `end`.
    #[inline(always)]
    fn prepare(&mut self, elements: usize, time: Time, end: usize) -> &mut [u64] {
        if self.records.is_empty() {
            self.records = vec![0; elements];
        }
        (self.newest, self.end) = (time, self.end.max(end));
        &mut self.records
    }

    #[cold]
    fn split(&mut self, parts: usize) {
        let mut finer = vec![0; self.records.len() * parts];
        let touched =
            finer.chunks_mut(parts).zip(&self.records).filter(|(_, record)| **record != 0);
        touched.for_each(|(cells, &record)| cells.fill(record));
        self.records = finer;
    }
}
