//! Moves the bytes of an access that has been checked, and with them the marks of missing values.

use std::ops::Range;

use super::access::{Part, region};
use super::step::Step;
use super::warp::row;
use crate::check::fault::{Fault, Usage};
use crate::check::taint::{Cause, Mark, Marks};
use crate::diagnose::Names;
use crate::ir::{Access, Action, Slot};
use crate::lanes::{self, Mask, Row};
use crate::memory::{Region, state};

impl Step<'_, '_, '_> {
    /// For global and shared memory. Returns the lanes that may have changed any.
    pub fn move_data(&mut self, part: &Part) -> Mask {
        let missing = self.region(part).written.missing();
        let changed = match &part.access.action {
            Action::Load => self.load(part),
            Action::Store => self.store(part),
            Action::Update(combine) => {
                self.update(part, &|old, operands| combine(old, operands, part.is_global()))
            }
        };
        if self.region(part).written.missing() < missing {
            self.machine.watchdog.progressed();
        }
        changed
    }

    #[inline(always)]
    fn region(&mut self, part: &Part) -> &mut Region {
        region(self.machine.memory, &mut self.block.shared, part.buffer)
    }

    fn load(&mut self, part: &Part) -> Mask {
        let (footprint, written) = (part.footprint, &self.region(part).written);
        let is_whole = written.missing() == 0
            || footprint.is_run && written.all(footprint.span.clone())
            || lanes::each(footprint.active).all(|lane| written.all(footprint.of(lane)));
        for (slot, start) in elements(part.access, &part.instruction.writes) {
            let region = region(self.machine.memory, &mut self.block.shared, part.buffer);
            let register = &mut self.warp.registers[slot.index()];
            match part.access.element_bytes {
                1 => gather::<1>(region, part, start, register),
                2 => gather::<2>(region, part, start, register),
                4 => gather::<4>(region, part, start, register),
                _ => gather::<8>(region, part, start, register),
            }
            extend(part.access, part.footprint.active, register);
            if !is_whole || !self.warp.taint.is_empty() {
                let marks = self.missing_values(part, start);
                self.warp.taint.set(slot, part.footprint.active, &|lane| marks[lane]);
            }
        }
        0
    }

    fn store(&mut self, part: &Part) -> Mask {
        let (footprint, written) = (part.footprint, &mut self.region(part).written);
        if footprint.is_run {
            written.write(footprint.span.clone());
        } else if written.missing() > 0 {
            lanes::each(footprint.active).for_each(|lane| written.write(footprint.of(lane)));
        }
        for (slot, start) in elements(part.access, &part.instruction.reads[1..]) {
            let region = region(self.machine.memory, &mut self.block.shared, part.buffer);
            let values = row(&self.warp.registers, self.machine.constants, slot);
            match part.access.element_bytes {
                1 => scatter::<1>(region, part, start, values),
                2 => scatter::<2>(region, part, start, values),
                4 => scatter::<4>(region, part, start, values),
                _ => scatter::<8>(region, part, start, values),
            }
            if let Some(&marks) = self.warp.taint.marks(slot) {
                self.store_missing(part, start, &marks);
            }
        }
        footprint.active
    }

    /// The lanes take their turns in order.
    fn update(&mut self, part: &Part, combine: &dyn Fn(u64, [u64; 2]) -> u64) -> Mask {
        let (reads, result) = (part.instruction.reads, part.instruction.writes[0]);
        let operands = [reads[1], reads[2]].map(|slot| {
            self.require_value(slot, part.footprint.active, Usage::Result);
            *self.row(slot)
        });
        let marks = if self.region(part).written.missing() > 0 {
            self.missing_values(part, 0)
        } else {
            [None; 32]
        };
        let (mut olds, mut changed) = ([0; 32], 0);
        for lane in lanes::each(part.footprint.active) {
            let (region, range) = (self.region(part), bytes_of(part, lane, 0));
            let old = value_of(&region.bytes[range.clone()]);
            let new = combine(old, [operands[0][lane], operands[1][lane]]);
            region.bytes[range.clone()].copy_from_slice(&new.to_le_bytes()[..range.len()]);
            region.written.write(range);
            (olds[lane], changed) = (old, changed | Mask::from(new != old) << lane);
            // An exchange does not depend on what it replaces.
            let depends = || {
                [0, 1, u64::MAX >> 1]
                    .iter()
                    .any(|&other| combine(other, [operands[0][lane], operands[1][lane]]) != new)
            };
            if let Some(mark) = marks[lane].filter(|_| depends()) {
                self.report(lane, Fault::MissingValue { mark, usage: Usage::Result });
            }
        }
        if result.is_register() {
            self.warp.set(result, part.footprint.active, &olds);
            self.warp.taint.set(result, part.footprint.active, &|lane| marks[lane]);
        }
        changed
    }

    /// The marks for the element `start` bytes into each lane's access. An element with some bytes
    /// written counts as a value: the rest is padding.
    #[inline(never)]
    fn missing_values(&mut self, part: &Part, start: usize) -> Marks {
        let mut marks = [None; 32];
        for lane in lanes::each(part.footprint.active) {
            let range = bytes_of(part, lane, start);
            let states = self.region(part).written.states(range).fold(0, |all, state| all | state);
            if states & state::WRITTEN == 0 {
                let (address, between_rows) =
                    (part.address(lane) + start as u64, states & state::PADDING != 0);
                let cause = match between_rows || self.is_in_written_struct(part, lane) {
                    true => Cause::Padding { address, between_rows },
                    false => Cause::Unwritten { address, is_copy: states & state::COPIED != 0 },
                };
                marks[lane] = Some(Mark { cause, place: self.place, computed: false });
            }
        }
        marks
    }

    /// Whether `lane` loads a piece of a struct that has a value elsewhere.
    fn is_in_written_struct(&mut self, part: &Part, lane: usize) -> bool {
        let (address, offset) = (part.address(lane), part.footprint.offsets[lane] as i64);
        let named = Names { launch: self.machine.launch, memory: self.machine.memory }.of(address);
        let around = named.element_bytes.map_or(part.access.neighbourhood.clone(), |bytes| {
            let into = (address.wrapping_sub(named.origin) as i64).rem_euclid(bytes as i64);
            -into..(bytes as i64 - into).max(part.access.bytes().into())
        });
        let region = self.region(part);
        let [start, end] = [around.start, around.end]
            .map(|at| offset.saturating_add(at).clamp(0, region.bytes.len() as i64) as usize);
        region.written.states(start..end).any(|byte| byte == state::WRITTEN)
    }

    /// Padding may be copied anywhere, and unwritten memory into a shared tile. Anything else that
    /// is stored was meant as a result.
    #[cold]
    fn store_missing(&mut self, part: &Part, start: usize, marks: &Marks) {
        for (lane, mark) in
            lanes::each(part.footprint.active).filter_map(|lane| Some((lane, marks[lane]?)))
        {
            let mut leave = |state: u8| {
                self.region(part)
                    .written
                    .change(bytes_of(part, lane, start), |states| states.fill(state))
            };
            match mark.cause {
                Cause::Padding { .. } if !mark.computed => leave(state::PADDING),
                Cause::Unwritten { .. } if !mark.computed && !part.is_global() => {
                    leave(state::COPIED)
                }
                _ => self.report(lane, Fault::MissingValue { mark, usage: Usage::Result }),
            }
        }
    }

    /// For a variable at `stack_range` in each lane's stack or, with none, the kernel's arguments.
    pub fn move_private(&mut self, part: &Part, stack_range: Option<Range<usize>>) {
        let base = stack_range.as_ref().map_or(0, |range| range.start);
        if let Action::Load = part.access.action {
            for (slot, start) in elements(part.access, &part.instruction.writes) {
                let mut marks = [None; 32];
                let register = &mut self.warp.registers[slot.index()];
                for lane in lanes::each(part.footprint.active) {
                    let range = bytes_of(part, lane, base + start);
                    register[lane] = if stack_range.is_some() {
                        marks[lane] = self.warp.taint.on_stack(lane, range.clone());
                        value_of(&self.warp.stacks[lane][range])
                    } else {
                        value_of(&self.machine.launch.arguments[range])
                    };
                }
                extend(part.access, part.footprint.active, register);
                if !self.warp.taint.is_empty() {
                    self.warp.taint.set(slot, part.footprint.active, &|lane| marks[lane]);
                }
            }
            return;
        }
        for (slot, start) in elements(part.access, &part.instruction.reads[1..]) {
            for lane in lanes::each(part.footprint.active) {
                let (range, value) = (bytes_of(part, lane, base + start), self.row(slot)[lane]);
                self.warp.stacks[lane][range.clone()]
                    .copy_from_slice(&value.to_le_bytes()[..range.len()]);
                if !self.warp.taint.is_empty() {
                    self.warp.taint.set_on_stack(lane, range, self.warp.taint.get(slot, lane));
                }
            }
        }
    }
}

/// Each element's slot, and its place in bytes within the access.
#[inline(always)]
fn elements<'e>(access: &'e Access, slots: &'e [Slot]) -> impl Iterator<Item = (Slot, usize)> + 'e {
    (0..access.elements as usize)
        .map(|element| (slots[element], element * access.element_bytes as usize))
}

/// The bytes of the element that is `start` bytes past `lane`'s offset.
#[inline(always)]
fn bytes_of(part: &Part, lane: usize, start: usize) -> Range<usize> {
    let start = start + part.footprint.offsets[lane] as usize;
    start..start + part.access.element_bytes as usize
}

/// The little-endian number in up to eight bytes.
#[inline(always)]
pub fn value_of(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
}

#[inline(always)]
fn extend(access: &Access, active: Mask, register: &mut Row) {
    if let Some(bits) = access.sign_extend_to {
        lanes::each(active).for_each(|lane| {
            register[lane] = lanes::sign_extend(register[lane], 8 * access.element_bytes) as u64
                & lanes::low_bits(bits)
        });
    }
}

/// Loads `N` bytes in each lane, from `start` bytes into its access.
fn gather<const N: usize>(region: &Region, part: &Part, start: usize, register: &mut Row) {
    let (footprint, (pieces, _)) = (part.footprint, region.bytes[start..].as_chunks::<N>());
    let widen = |piece: &[u8; N]| {
        let mut bytes = [0; 8];
        bytes[..N].copy_from_slice(piece);
        u64::from_le_bytes(bytes)
    };
    let load = |lane: usize| widen(&pieces[footprint.offsets[lane] as usize / N]);
    if footprint.is_run && part.access.elements == 1 {
        let run = &pieces[footprint.span.start / N..footprint.span.end / N];
        register.iter_mut().zip(run).for_each(|(value, piece)| *value = widen(piece));
    } else if footprint.active == lanes::ALL {
        (0..32).for_each(|lane| register[lane] = load(lane));
    } else {
        lanes::each(footprint.active).for_each(|lane| register[lane] = load(lane));
    }
}

/// Stores `N` bytes from each lane, at `start` bytes into its access.
fn scatter<const N: usize>(region: &mut Region, part: &Part, start: usize, values: &Row) {
    let (footprint, (pieces, _)) = (part.footprint, region.bytes[start..].as_chunks_mut::<N>());
    let store = |piece: &mut [u8; N], value: u64| piece.copy_from_slice(&value.to_le_bytes()[..N]);
    if footprint.is_run && part.access.elements == 1 {
        let run = &mut pieces[footprint.span.start / N..footprint.span.end / N];
        run.iter_mut().zip(values).for_each(|(piece, &value)| store(piece, value));
    } else {
        lanes::each(footprint.active).for_each(|lane| {
            store(&mut pieces[footprint.offsets[lane] as usize / N], values[lane])
        });
    }
}
