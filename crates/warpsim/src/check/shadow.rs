//! The race checker's memory of who last touched each element of a buffer.
//!
//! An element keeps its last write. Of its reads, and likewise of each kind of atomic access, it
//! keeps the two that are furthest apart: different blocks before different warps before
//! neighbouring lanes. Barriers order whole blocks, warps or tiles, so an access that follows
//! those two follows all the others.
//!
//! Time only goes forward, across blocks and launches, so old records need no clearing.

use std::ops::Range;

use super::order::Order;
use crate::ir::{PlaceId, Role};
use crate::lanes::{self, Mask, Row};

/// Advances at each barrier and fence, and whenever another block gets its turn.
pub type Time = u64;

/// One access: 37 bits of time, 16 of place, whether it is a volatile write, and its thread's number
/// in the block. Zero is none.
#[derive(Clone, Copy, Debug)]
pub struct Record(u64);

impl Record {
    #[inline(always)]
    pub fn new(time: Time, place: PlaceId, role: Role, thread: u32) -> Self {
        Self(
            time << 27
                | u64::from(place.min(0xffff)) << 11
                | u64::from(role == Role::VolatileWrite) << 10
                | u64::from(thread),
        )
    }

    #[inline(always)]
    pub fn time(self) -> Time {
        self.0 >> 27
    }

    pub fn place(self) -> PlaceId {
        (self.0 >> 11) as PlaceId & 0xffff
    }

    /// Its role, given the plane that it is in.
    fn role(self, plane: usize) -> Role {
        match plane {
            ATOMIC_READS.. => Role::AtomicRead,
            ATOMIC_WRITES.. => Role::AtomicWrite,
            READS.. => Role::Read,
            _ if self.0 >> 10 & 1 == 1 => Role::VolatileWrite,
            _ => Role::Write,
        }
    }

    #[inline(always)]
    pub fn thread(self) -> u32 {
        self.0 as u32 % 1024
    }
}

/// One record for each element. The host's zero pages make the untouched ones free.
#[derive(Default)]
struct Plane {
    records: Vec<u64>,
    newest: Time,
}

const WRITE: usize = 0;
/// Each of these is the first of two planes.
const READS: usize = 1;
const ATOMIC_WRITES: usize = 3;
const ATOMIC_READS: usize = 5;

/// The planes whose accesses conflict with one in `role`.
fn conflicts_of(role: Role) -> &'static [usize] {
    match role {
        Role::Read => &[WRITE, ATOMIC_WRITES, ATOMIC_WRITES + 1],
        Role::AtomicRead => &[WRITE],
        Role::VolatileWrite | Role::AtomicWrite => &[WRITE, READS, READS + 1],
        Role::Write => &[
            WRITE,
            READS,
            READS + 1,
            ATOMIC_WRITES,
            ATOMIC_WRITES + 1,
            ATOMIC_READS,
            ATOMIC_READS + 1,
        ],
    }
}

pub struct Shadow {
    /// An element has `1 << grain` bytes: as many as the smallest access so far.
    grain: u32,
    planes: [Plane; 7],
}

impl Default for Shadow {
    fn default() -> Self {
        Self { grain: 4, planes: Default::default() }
    }
}

/// One instruction's accesses to a buffer, all inside it and aligned.
pub struct Request<'a> {
    pub offsets: &'a Row,
    pub active: Mask,
    pub bytes: u32,
    pub role: Role,
    pub place: PlaceId,
}

/// An earlier access that nothing orders before the one of `lane`.
pub struct Race {
    pub lane: usize,
    pub earlier: Record,
    pub earlier_role: Role,
}

impl Shadow {
    /// Records `request`, and adds its races to `races`.
    pub fn access(
        &mut self,
        buffer_bytes: usize,
        request: &Request,
        order: &Order,
        races: &mut Vec<Race>,
    ) {
        self.refine(request.bytes.trailing_zeros());
        let own = match request.role {
            Role::Write | Role::VolatileWrite => WRITE,
            Role::Read => READS,
            Role::AtomicWrite => ATOMIC_WRITES,
            Role::AtomicRead => ATOMIC_READS,
        };
        let (grain, elements) = (self.grain, buffer_bytes.div_ceil(1 << self.grain));
        for plane in self.planes[own..=own + usize::from(own != WRITE)]
            .iter_mut()
            .filter(|plane| plane.records.is_empty())
        {
            plane.records = vec![0; elements];
        }
        let record =
            |lane: usize| Record::new(order.now, request.place, request.role, order.thread(lane));
        let mut race = |lane, earlier: Record, plane| {
            note_race(
                Race { lane, earlier, earlier_role: earlier.role(plane) },
                request.role,
                races,
            )
        };
        for part in 0..request.bytes as usize >> grain {
            let cells = || {
                lanes::each(request.active)
                    .map(|lane| (lane, (request.offsets[lane] >> grain) as usize + part))
            };
            for &other in conflicts_of(request.role) {
                let plane = &self.planes[other];
                if other != own && plane.newest >= order.settled {
                    let earlier = cells().map(|(lane, cell)| (lane, Record(plane.records[cell])));
                    earlier
                        .filter(|&(lane, earlier)| !order.follows(lane, earlier))
                        .for_each(|(lane, earlier)| race(lane, earlier, other));
                }
            }
            let [first, second, ..] = &mut self.planes[own..] else {
                unreachable!("every first plane has another after it")
            };
            first.newest = order.now;
            if own == WRITE {
                // Checking and recording lane by lane finds races within the instruction too.
                for (lane, cell) in cells() {
                    let earlier =
                        Record(std::mem::replace(&mut first.records[cell], record(lane).0));
                    if !order.follows(lane, earlier) {
                        race(lane, earlier, WRITE);
                    }
                }
                continue;
            }
            for (lane, cell) in cells() {
                let (new, kept) = (record(lane), Record(first.records[cell]));
                if order.follows(lane, kept) {
                    first.records[cell] = new.0;
                    continue;
                }
                let other = Record(second.records[cell]);
                if order.distance(kept, new) > order.distance(kept, other)
                    || order.follows(lane, other)
                {
                    second.records[cell] = new.0;
                    second.newest = order.now;
                }
            }
        }
    }

    /// The records from `since` on that conflict with an access in `role` to `offsets`, each with
    /// its offset and role.
    pub fn conflicting(
        &self,
        offsets: Range<usize>,
        role: Role,
        since: Time,
    ) -> impl Iterator<Item = (usize, Record, Role)> {
        let cells = offsets.start >> self.grain..offsets.end.div_ceil(1 << self.grain);
        let planes =
            conflicts_of(role).iter().filter(move |&&plane| self.planes[plane].newest >= since);
        planes.flat_map(move |&plane| {
            let records = cells
                .clone()
                .map(move |cell| (cell << self.grain, Record(self.planes[plane].records[cell])));
            records
                .filter(move |(_, record)| record.time() >= since)
                .map(move |(at, record)| (at, record, record.role(plane)))
        })
    }

    /// Splits the elements, if they are larger than `1 << grain` bytes.
    #[inline(always)]
    fn refine(&mut self, grain: u32) {
        if grain < self.grain {
            let parts = 1 << (self.grain - grain);
            self.planes.iter_mut().for_each(|plane| plane.split(parts));
            self.grain = grain;
        }
    }
}

#[cold]
fn note_race(race: Race, role: Role, races: &mut Vec<Race>) {
    let sets_a_flag = race.earlier_role == Role::VolatileWrite
        && matches!(role, Role::AtomicRead | Role::AtomicWrite);
    if !sets_a_flag {
        races.push(race);
    }
}

impl Plane {
    #[cold]
    fn split(&mut self, parts: usize) {
        let mut finer = vec![0; self.records.len() * parts];
        let touched =
            finer.chunks_mut(parts).zip(&self.records).filter(|(_, record)| **record != 0);
        touched.for_each(|(cells, &record)| cells.fill(record));
        self.records = finer;
    }
}
