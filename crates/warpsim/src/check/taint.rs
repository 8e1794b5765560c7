//! Follows values that are not really there: loaded from unwritten memory, or shuffled from a lane
//! that took no part.
//!
//! Loading one is no fault, since compilers load early and structs have padding. It becomes one when
//! the value decides a branch or an address, or leaves the thread as a result.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::alu::Flow;
use crate::ir::{PlaceId, Slot};
use crate::lanes::{self, Mask, Row};

/// Where a missing value came from.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub cause: Cause,
    pub place: PlaceId,
    /// Whether arithmetic has been done on it since.
    pub computed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Unwritten {
        address: u64,
        is_copy: bool,
    },
    /// Between the rows of a 2D array, or else inside a struct.
    Padding {
        address: u64,
        between_rows: bool,
    },
    AbsentLane {
        lane: u8,
        exited: bool,
    },
}

pub type Marks = [Option<Mark>; 32];

/// The marks on a warp's registers and stacks. It is nearly always empty.
#[derive(Default)]
pub struct Taint {
    registers: BTreeMap<Slot, Box<Marks>>,
    /// By lane, and by the first byte of the value that was stored.
    stacks: BTreeMap<(usize, usize), Mark>,
}

impl Taint {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.registers.is_empty() && self.stacks.is_empty()
    }

    pub fn clear(&mut self) {
        if !self.is_empty() {
            *self = Self::default();
        }
    }

    pub fn marks(&self, slot: Slot) -> Option<&Marks> {
        self.registers.get(&slot).map(|marks| &**marks)
    }

    pub fn get(&self, slot: Slot, lane: usize) -> Option<Mark> {
        self.marks(slot)?[lane]
    }

    /// Replaces the marks on the `active` lanes of `slot`.
    pub fn set(&mut self, slot: Slot, active: Mask, mark: &dyn Fn(usize) -> Option<Mark>) {
        if self.registers.contains_key(&slot)
            || lanes::each(active).any(|lane| mark(lane).is_some())
        {
            let marks = self.registers.entry(slot).or_insert_with(|| Box::new([None; 32]));
            lanes::each(active).for_each(|lane| marks[lane] = mark(lane));
            if marks.iter().all(Option::is_none) {
                self.registers.remove(&slot);
            }
        }
    }

    fn stack_marks(&self, lane: usize, bytes: Range<usize>) -> impl Iterator<Item = (usize, Mark)> {
        self.stacks
            .range((lane, bytes.start)..(lane, bytes.end))
            .map(|(&(_, at), &mark)| (at, mark))
    }

    /// The mark for a load of `bytes` of `lane`'s stack. Padding after a value does not count.
    #[inline(always)]
    pub fn on_stack(&self, lane: usize, bytes: Range<usize>) -> Option<Mark> {
        if self.stacks.is_empty() {
            return None;
        }
        let counts = |&(at, mark): &(usize, Mark)| {
            at == bytes.start || mark.computed || !matches!(mark.cause, Cause::Padding { .. })
        };
        self.stack_marks(lane, bytes.clone()).find(counts).map(|(_, mark)| mark)
    }

    pub fn set_on_stack(&mut self, lane: usize, bytes: Range<usize>, mark: Option<Mark>) {
        bytes.clone().for_each(|at| _ = self.stacks.remove(&(lane, at)));
        self.stacks.extend(mark.map(|mark| ((lane, bytes.start), mark)));
    }

    pub fn copy_on_stack(&mut self, lane: usize, from: Range<usize>, to: usize) {
        if !self.stacks.is_empty() {
            let marks: Vec<_> = self.stack_marks(lane, from.clone()).collect();
            self.set_on_stack(lane, to..to + from.len(), None);
            self.stacks
                .extend(marks.into_iter().map(|(at, mark)| ((lane, at - from.start + to), mark)));
        }
    }

    /// Marks the result of a formula on the operands `reads`, whose values are `rows`.
    pub fn flow(
        &mut self,
        flow: Flow,
        reads: &[Slot],
        rows: &[&Row; 4],
        result: Slot,
        active: Mask,
    ) {
        let operands: Vec<_> = reads.iter().map(|&slot| self.marks(slot)).collect();
        if operands.iter().all(Option::is_none) {
            return self.set(result, active, &|_| None);
        }
        let marks: Marks = std::array::from_fn(|lane| {
            let operand = |index: usize| operands[index].and_then(|marks| marks[lane]);
            let marked = || (0..reads.len()).filter_map(operand);
            let computed = |mark: Mark| Mark { computed: true, ..mark };
            let clean = || (0..reads.len()).filter(|&index| operand(index).is_none());
            // Padding beside real bits is a struct being put together, and as good as a value.
            let beside_a_value = clean().any(|index| reads[index].is_register());
            let merged = || {
                marked().find(|mark| {
                    mark.computed
                        || !(beside_a_value && matches!(mark.cause, Cause::Padding { .. }))
                })
            };
            match flow {
                Flow::Computes => marked().next().map(computed),
                Flow::Moves => marked().next(),
                Flow::AbsorbedBy(value)
                    if clean().any(|index| index < 2 && rows[index][lane] == value) =>
                {
                    None
                }
                Flow::AbsorbedBy(_) | Flow::Merges => merged(),
                Flow::Selects => {
                    operand(2).map(computed).or_else(|| operand(usize::from(rows[2][lane] == 0)))
                }
            }
        });
        self.set(result, active, &|lane| marks[lane]);
    }
}
