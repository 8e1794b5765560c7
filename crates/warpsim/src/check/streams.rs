//! Which work on other streams may overlap an operation.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use super::record::{Record, Time};
use crate::ir::{Program, Role};
use crate::memory::Memory;
use crate::{Place, Rows};

/// How many of a stream's unfinished operations are remembered. Older ones count as finished, so
/// that a long loop of launches costs neither memory nor time.
const REMEMBERED: usize = 256;

/// How many operations of each stream are known to have finished.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clock(BTreeMap<usize, u64>);

impl Clock {
    /// Counts one more operation on `stream`.
    pub fn tick(&mut self, stream: usize) {
        *self.0.entry(stream).or_default() += 1;
    }

    /// Learns all that `other` knows.
    pub fn join(&mut self, other: &Self) {
        for (&stream, &count) in &other.0 {
            self.0.insert(stream, count.max(self.count(stream)));
        }
    }

    /// Whether it knows all that `other` knows.
    pub fn covers(&self, other: &Self) -> bool {
        other.0.iter().all(|(&stream, &count)| count <= self.count(stream))
    }

    fn count(&self, stream: usize) -> u64 {
        self.0.get(&stream).copied().unwrap_or(0)
    }
}

/// An operation's place among the others: its stream, and that stream's clock just after the
/// operation's own tick.
#[derive(Clone, Debug, Default)]
pub struct Turn {
    pub stream: usize,
    pub clock: Clock,
}

#[derive(Clone, Copy)]
pub struct Transfer {
    /// Such as "an upload".
    pub what: &'static str,
    pub from: Option<Rows>,
    pub to: Option<Rows>,
}

impl Transfer {
    /// The device memory that it reads and writes.
    pub fn sides(&self) -> impl Iterator<Item = (Rows, Role)> + use<> {
        [(self.from, Role::Read), (self.to, Role::Write)]
            .into_iter()
            .filter_map(|(rows, role)| Some((rows?, role)))
    }
}

#[derive(Clone)]
pub enum Work {
    /// Its accesses are the records, in the shadows, whose times are in `times`.
    Kernel {
        program: Arc<Program>,
        times: Range<Time>,
    },
    Transfer(Transfer),
}

#[derive(Clone)]
pub struct Operation {
    pub stream: usize,
    tick: u64,
    pub work: Work,
}

/// The operations that the host has not waited for.
#[derive(Default)]
pub struct Timeline {
    /// The time of the latest access.
    pub now: Time,
    streams: BTreeMap<usize, VecDeque<Operation>>,
}

impl Timeline {
    pub fn record(&mut self, turn: &Turn, work: Work) {
        let operations = self.streams.entry(turn.stream).or_default();
        if operations.len() == REMEMBERED {
            operations.pop_front();
        }
        operations.push_back(Operation {
            stream: turn.stream,
            tick: turn.clock.count(turn.stream),
            work,
        });
    }

    pub fn forget(&mut self, finished: &Clock) {
        self.streams.retain(|&stream, operations| {
            operations.retain(|operation| operation.tick > finished.count(stream));
            !operations.is_empty()
        });
    }

    pub fn rivals(&self, turn: &Turn) -> Rivals {
        let unordered = self.streams.iter().flat_map(|(&stream, operations)| {
            let finished = turn.clock.count(stream);
            operations.iter().rev().take_while(move |operation| operation.tick > finished)
        });
        let remembered =
            self.streams.values().flatten().filter_map(|operation| match &operation.work {
                Work::Kernel { times, .. } => Some(times.start),
                Work::Transfer(_) => None,
            });
        Rivals {
            operations: unordered.cloned().collect(),
            forgotten: remembered.min().unwrap_or(self.now + 1),
        }
    }
}

/// The earlier operations that nothing orders before the present one.
pub struct Rivals {
    operations: Vec<Operation>,
    /// No earlier access can race with this operation or any later one.
    pub forgotten: Time,
}

/// An access of a rival's that clashes with one of the present operation's.
#[derive(Clone)]
pub struct Conflict {
    pub address: u64,
    /// The present operation's.
    pub role: Role,
    pub rival: Operation,
    pub rival_role: Role,
    /// Where the rival made its access, if it is a kernel.
    pub rival_place: Option<Place>,
}

impl Rivals {
    pub fn is_empty(&self) -> bool {
        self.operations.is_empty()
    }

    fn kernels(&self) -> impl Iterator<Item = (&Operation, &Program, &Range<Time>)> {
        self.operations.iter().filter_map(|rival| match &rival.work {
            Work::Kernel { program, times } => Some((rival, &**program, times)),
            Work::Transfer(_) => None,
        })
    }

    /// The time of the first access that a rival kernel made.
    pub fn earliest(&self) -> Option<Time> {
        self.kernels().map(|(_, _, times)| times.start).min()
    }

    /// The rival kernel that made the access `record`, and where.
    pub fn author(&self, record: Record) -> Option<(&Operation, &Place)> {
        let (rival, program, _) =
            self.kernels().find(|(_, _, times)| times.contains(&record.time()))?;
        Some((rival, &program.places[record.place() as usize]))
    }

    /// The clash of an access with `record`, if a rival kernel made that.
    pub fn kernel_conflict(
        &self,
        record: Record,
        rival_role: Role,
        address: u64,
        role: Role,
    ) -> Option<Conflict> {
        let (rival, place) = self.author(record)?;
        Some(Conflict {
            address,
            role,
            rival: rival.clone(),
            rival_role,
            rival_place: Some(place.clone()),
        })
    }

    /// The clash of an access to `addresses` with a rival transfer.
    pub fn transfer_conflict(&self, addresses: Range<u64>, role: Role) -> Option<Conflict> {
        self.operations.iter().find_map(|rival| {
            let Work::Transfer(transfer) = &rival.work else { return None };
            transfer.sides().filter(|(_, theirs)| theirs.writes() || role.writes()).find_map(
                |(rows, rival_role)| {
                    let address = rows.overlap(addresses.clone())?;
                    Some(Conflict {
                        address,
                        role,
                        rival: rival.clone(),
                        rival_role,
                        rival_place: None,
                    })
                },
            )
        })
    }

    /// The first clash of `transfer` with any rival.
    pub fn conflict_with(&self, transfer: &Transfer, memory: &mut Memory) -> Option<Conflict> {
        let mut rows = transfer
            .sides()
            .filter(|_| !self.is_empty())
            .flat_map(|(rows, role)| rows.each().map(move |row| (row, role)));
        rows.find_map(|(row, role)| {
            self.transfer_conflict(row.clone(), role).or_else(|| {
                let (index, offsets) = memory.locate(row.clone()).ok()?;
                let start = row.start - offsets.start as u64;
                let mut records = memory[index].shadow.conflicting(offsets, role, self.earliest()?);
                records.find_map(|(offset, record, theirs)| {
                    self.kernel_conflict(record, theirs, start + offset as u64, role)
                })
            })
        })
    }
}
