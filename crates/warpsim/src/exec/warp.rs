//! A warp: its registers, and the groups that its lanes have split into.

use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use crate::check::handoff::WarpOrder;
use crate::check::taint::Taint;
use crate::ir::{CALLER, Pc, PlaceId, Program, Slot};
use crate::lanes::{self, Mask, Row};

/// Boxed, so that a result takes its place by a swap and not by a copy.
pub type Register = Box<Row>;

#[derive(Default)]
pub struct Warp {
    pub registers: Vec<Register>,
    /// Where the next result is worked out.
    pub spare: Option<Register>,
    /// Each lane's local memory.
    pub stacks: [Vec<u8>; 32],
    /// The lanes that exist and have not exited.
    pub live: Mask,
    /// Every live lane is in one group, unless it is running.
    pub groups: Vec<Group>,
    pub order: WarpOrder,
    pub taint: Taint,
    /// How much the present round of a loop looks like waiting, and the sum of that over the turn.
    pub waiting: u32,
    pub waited: u32,
    /// Of its registers, when it last gave up a turn to wait.
    pub fingerprint: u64,
}

/// Lanes that are at the same instruction of the same call.
#[derive(Clone)]
pub struct Group {
    pub lanes: Mask,
    pub pc: Pc,
    pub frame: Rc<Frame>,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Ready,
    /// Waits in a loop, and has let the others go first.
    Yielded,
    AtBarrier(u64),
    AtCollective,
}

/// One call of a function.
#[derive(Default)]
pub struct Frame {
    pub function: usize,
    pub depth: usize,
    /// Where its variables start in each lane's stack.
    pub base: usize,
    /// The caller's frame, and its call instruction.
    pub caller: Option<(Rc<Frame>, Pc)>,
    /// The line that called it.
    pub place: PlaceId,
    /// In a recursive call, the function's registers as the outer call left them.
    pub saved: Vec<Register>,
}

impl Frame {
    /// This frame, its caller's, and so on to the kernel's.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |frame| {
            frame.caller.as_ref().map(|(caller, _)| &**caller)
        })
    }

    /// Where one of its variables is in a lane's stack.
    pub fn variable(&self, program: &Program, index: usize) -> Option<Range<usize>> {
        let bytes = program.functions[self.function].variables.get(index)?;
        Some(self.base + bytes.start..self.base + bytes.end)
    }
}

impl Group {
    #[inline(always)]
    pub fn place(&self, program: &Program) -> PlaceId {
        let place = program.code[self.pc as usize].place;
        if place == CALLER { self.frame.place } else { place }
    }

    /// Splits off `lanes`, which are about to wait here or go on from `pc`.
    pub fn split(&mut self, lanes: Mask, pc: Pc, state: State) -> Self {
        self.lanes &= !lanes;
        Self { lanes, pc, frame: self.frame.clone(), state }
    }
}

impl Warp {
    /// Writes `values` to the `active` lanes of `slot`.
    #[inline(always)]
    pub fn set(&mut self, slot: Slot, active: Mask, values: &Row) {
        let register = &mut self.registers[slot.index()];
        // What the lanes that have exited hold no longer matters.
        if active == self.live {
            **register = *values;
        } else {
            lanes::each(active).for_each(|lane| register[lane] = values[lane]);
        }
    }

    /// Puts lanes back, with any others that are at the same point.
    #[inline]
    pub fn park(&mut self, group: Group) {
        let is_same = |other: &&mut Group| {
            other.pc == group.pc
                && other.state == group.state
                && Rc::ptr_eq(&other.frame, &group.frame)
        };
        match self.groups.iter_mut().find(is_same) {
            Some(other) => other.lanes |= group.lanes,
            None if group.lanes != 0 => self.groups.push(group),
            None => {}
        }
    }

    /// Takes the ready lanes that are furthest behind, and says where they will meet others.
    #[inline]
    pub fn take_next(&mut self) -> Option<(Group, Pc)> {
        let ready = self.groups.iter().enumerate().filter(|(_, group)| group.state == State::Ready);
        let (index, _) = ready.min_by_key(|(_, group)| (Reverse(group.frame.depth), group.pc))?;
        let group = self.groups.swap_remove(index);
        let ahead = self
            .groups
            .iter()
            .filter(|other| other.state == State::Ready && Rc::ptr_eq(&other.frame, &group.frame));
        let meeting = ahead.map(|other| other.pc).min().unwrap_or(Pc::MAX);
        Some((group, meeting))
    }

    /// Makes the `lanes` that are in `state` ready, `advance` instructions further on.
    pub fn wake(&mut self, state: State, lanes: Mask, advance: Pc) {
        if let [group] = &mut self.groups[..]
            && group.state == state
            && group.lanes & !lanes == 0
        {
            return (group.state, group.pc) = (State::Ready, group.pc + advance);
        }
        while let Some(index) =
            self.groups.iter().position(|group| group.state == state && group.lanes & lanes != 0)
        {
            let mut group = self.groups.swap_remove(index);
            let woken = group.split(group.lanes & lanes, group.pc + advance, State::Ready);
            self.park(group);
            self.park(woken);
        }
    }

    #[inline(always)]
    pub fn has(&self, state: State) -> bool {
        self.groups.iter().any(|group| group.state == state)
    }

    /// Whether its registers are as they were at the last call. A wait that counts its tries, and so
    /// may end by itself, changes them.
    pub fn is_unchanged(&mut self) -> bool {
        let values =
            self.registers.iter().flat_map(|row| lanes::each(self.live).map(|lane| row[lane]));
        let fingerprint = values.fold(0, |hash: u64, value| {
            hash.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(value)
        });
        std::mem::replace(&mut self.fingerprint, fingerprint) == fingerprint
    }

    pub fn group_of(&self, lane: usize) -> Option<&Group> {
        self.groups.iter().find(|group| lanes::contains(group.lanes, lane))
    }
}

#[inline(always)]
pub fn row<'a>(registers: &'a [Register], constants: &'a [Register], slot: Slot) -> &'a Row {
    &(if slot.is_register() { registers } else { constants })[slot.index()]
}
