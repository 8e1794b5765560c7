//! The interpreter's loop: one warp's turn.

use super::Machine;
use super::block::Common;
use super::data::value_of;
use super::warp::{self, Group, State, Warp};
use crate::alu::Formula;
use crate::check::fault::{Actor, Fault, Usage};
use crate::ir::{Instruction, Op, Pc, PlaceId, Program, Slot, Special};
use crate::lanes::{self, Mask, Row};
use crate::memory::Buffer;
use crate::trace::Event;
use crate::{Counts, GPU};

/// A loop gives up its turn once its rounds add up to this much waiting.
const TURN: u32 = 4096;
/// A round that polls a flag and changes nothing.
pub const POLLING: u32 = TURN / 8;
/// A round that might be waiting: it reads something that another thread may change.
pub const MAYBE_WAITING: u32 = 1;

/// A warp, and all that it can reach.
pub struct Step<'s, 'a, 'w> {
    pub(super) machine: &'s mut Machine<'a, 'w>,
    pub program: &'a Program,
    pub block: &'s mut Common,
    pub warp: &'s mut Warp,
    /// The line being run.
    pub place: PlaceId,
    /// The tracer's number for this warp.
    pub traced: Option<usize>,
}

impl<'s, 'a, 'w> Step<'s, 'a, 'w> {
    pub(super) fn new(
        machine: &'s mut Machine<'a, 'w>,
        block: &'s mut Common,
        warp: &'s mut Warp,
    ) -> Self {
        let traced = machine
            .tracer
            .as_mut()
            .map(|tracer| tracer.warps.follow(block.order.index, warp.order.number));
        Self { program: machine.program, machine, block, warp, place: 0, traced }
    }

    /// Runs until every lane has exited or waits. True if some wait in a loop.
    pub fn take_turn(&mut self) -> bool {
        while !self.machine.watchdog.has_halted() {
            match self.warp.take_next() {
                Some((group, meeting)) => self.run(group, meeting),
                // Lanes that others waited for may have exited.
                None if self.warp.has(State::AtCollective) && self.complete_collectives() => {}
                None => break,
            }
        }
        let yielded = self.warp.has(State::Yielded);
        if yielded {
            self.warp.wake(State::Yielded, lanes::ALL, 0);
        }
        yielded
    }

    /// Runs `group` until it splits, waits, ends or reaches `meeting`.
    fn run(&mut self, mut group: Group, meeting: Pc) {
        let program = self.program;
        let (together, width) = (group.lanes, u64::from(group.lanes.count_ones()));

        while group.pc < meeting && group.lanes == together {
            let instruction = &program.code[group.pc as usize];
            self.place = group.place(program);
            let active = match instruction.guard {
                None => together,
                Some((predicate, wanted)) => {
                    together & (self.lanes_where(predicate) ^ if wanted { 0 } else { lanes::ALL })
                }
            };
            if instruction.counted {
                self.machine.watchdog.executed += 1;
                let counts = self.counts();
                counts.instructions += 1;
                counts.active_lanes += width;
                if instruction.guard.is_some()
                    && matches!(instruction.op, Op::Jump(_) | Op::Return | Op::Exit)
                {
                    counts.branches += 1;
                    counts.divergent_branches += u64::from(active != 0 && active != together);
                }
                self.trace(together, None);
            }
            if !self.warp.taint.is_empty() {
                self.follow_taint(instruction, together, active);
            }
            let mut next = group.pc + 1;
            match &instruction.op {
                _ if active == 0 => {}
                Op::Compute(formula) => {
                    self.compute(formula, instruction, active);
                    if formula.flops > 0 {
                        let lanes =
                            if active == together { width } else { active.count_ones().into() };
                        self.counts().flops += lanes * u64::from(formula.flops);
                    }
                }
                &Op::Special(special) => {
                    self.warp.set(instruction.writes[0], active, &self.special(special, active))
                }
                Op::Argument(bytes) => {
                    let value = value_of(&self.machine.launch.arguments[bytes.clone()]);
                    self.warp.set(instruction.writes[0], active, &[value; 32]);
                }
                &Op::FrameAddress(variable) => {
                    let address = Buffer::Local { depth: group.frame.depth, variable }.start();
                    self.warp.set(instruction.writes[0], active, &[address; 32]);
                }
                Op::Access(access) => self.access(&mut group, active, instruction, access),
                &Op::Fence(scope) => {
                    self.warp.order.acquire(active);
                    self.warp.order.release(
                        &self.block.order,
                        active,
                        scope,
                        self.machine.order.tick(),
                    );
                }
                &Op::Jump(target) if active == together => next = target,
                &Op::Jump(target) => self.warp.park(group.split(active, target, State::Ready)),
                Op::Switch(targets) => {
                    self.switch(&mut group, active, instruction.reads[0], targets)
                }
                &Op::Repeat(target) if self.keeps_turn(active) => next = target,
                &Op::Repeat(target) => self.warp.park(group.split(active, target, State::Yielded)),
                Op::Call(call) => self.call(&mut group, active, instruction.reads[0], call),
                Op::Return if group.frame.depth > 0 => self.return_from(&mut group, active),
                Op::Return | Op::Exit => self.exit(&mut group, active),
                Op::Trap => self.panic(&mut group, active, None),
                &Op::Barrier(kind) => {
                    self.trace(active, Some(Event::Barrier));
                    self.arrive(&mut group, active, kind);
                }
                Op::Collective(_) => {
                    self.trace(active, Some(Event::WarpOperation));
                    self.join_collective(&mut group, active, instruction.reads[0]);
                }
                Op::Nothing => {}
            }
            group.pc = next;
        }
        self.warp.park(group);
    }

    #[inline(always)]
    fn compute(&mut self, formula: &Formula, instruction: &Instruction, active: Mask) {
        let mut result = self.warp.spare.take().unwrap_or_default();
        let [a, b, c, d, _] = instruction.reads;
        (formula.evaluate)(
            &[self.row(a), self.row(b), self.row(c), self.row(d)],
            active,
            &mut result,
        );
        if active == self.warp.live {
            std::mem::swap(&mut result, &mut self.warp.registers[instruction.writes[0].index()]);
        } else {
            self.warp.set(instruction.writes[0], active, &result);
        }
        self.warp.spare = Some(result);
    }

    #[inline(always)]
    pub fn row(&self, slot: Slot) -> &Row {
        warp::row(&self.warp.registers, self.machine.constants, slot)
    }

    /// The lanes in which `predicate` is true.
    #[inline(always)]
    pub fn lanes_where(&self, predicate: Slot) -> Mask {
        let row = self.row(predicate);
        // Most predicates are the same in every lane, which vector instructions see quickly.
        match row.iter().fold((0, 1), |(any, all), &value| (any | value, all & value)) {
            (0, _) => 0,
            (_, 1) => lanes::ALL,
            _ => lanes::select(|lane| row[lane] != 0),
        }
    }

    #[inline(always)]
    pub fn counts(&mut self) -> &mut Counts {
        &mut self.machine.counts[self.place as usize]
    }

    pub fn actor(&self, lane: usize) -> Actor {
        Actor {
            block: self.block.order.index,
            thread: 32 * self.warp.order.number + lane as u32,
            place: self.place,
        }
    }

    pub fn report(&mut self, lane: usize, fault: Fault) {
        self.machine.findings.add(self.actor(lane), fault);
        self.trace(1 << lane, Some(Event::Fault));
    }

    /// Reports a fault that ends `lane`'s thread.
    pub fn stop(&mut self, group: &mut Group, lane: usize, fault: Fault) {
        self.report(lane, fault);
        self.exit(group, 1 << lane);
    }

    fn exit(&mut self, group: &mut Group, active: Mask) {
        group.lanes &= !active;
        self.warp.live &= !active;
        self.machine.watchdog.progressed();
    }

    #[inline(always)]
    pub fn trace(&mut self, active: Mask, event: Option<Event>) {
        if let (Some(traced), Some(tracer)) = (self.traced, &mut self.machine.tracer) {
            tracer.warps.step(traced, &self.program.places[self.place as usize], active, event);
        }
    }

    /// Whether lanes at the end of a loop may go round again at once.
    #[inline(always)]
    fn keeps_turn(&mut self, active: Mask) -> bool {
        let actor = self.actor(lanes::first(active));
        let Machine { watchdog, findings, .. } = self.machine;
        watchdog.repeated(|| actor, findings);
        let waiting = std::mem::take(&mut self.warp.waiting).max(watchdog.is_restless.into());
        self.warp.waited += waiting;
        if self.warp.waited < TURN {
            return !watchdog.has_halted();
        }
        self.warp.waited = 0;
        if waiting == POLLING && self.warp.is_unchanged() {
            watchdog.idled(actor, findings);
        } else {
            watchdog.something_changed();
        }
        false
    }

    fn switch(&mut self, group: &mut Group, active: Mask, index: Slot, targets: &[Pc]) {
        let indices = *self.row(index);
        let counts = self.counts();
        counts.branches += 1;
        counts.divergent_branches += u64::from(
            lanes::each(active).any(|lane| indices[lane] != indices[lanes::first(active)]),
        );
        for lane in lanes::each(active) {
            match targets.get(indices[lane] as usize) {
                Some(&target) => self.warp.park(group.split(1 << lane, target, State::Ready)),
                None => self.stop(group, lane, Fault::BadTarget),
            }
        }
    }

    #[inline(always)]
    fn special(&self, special: Special, active: Mask) -> Row {
        let launch = self.machine.launch;
        let value: u64 = match special {
            Special::ThreadIndex(axis) => {
                return self.machine.thread_indices[self.warp.order.number as usize][axis];
            }
            Special::Lane => return std::array::from_fn(|lane| lane as u64),
            Special::LaneMask { lower, own, higher } => {
                let part = |wanted: bool, lanes: Mask| if wanted { u64::from(lanes) } else { 0 };
                return std::array::from_fn(|lane| {
                    part(lower, (1 << lane) - 1) | part(own, 1 << lane) | part(higher, !1 << lane)
                });
            }
            Special::BlockSize(axis) => launch.block[axis].into(),
            Special::BlockIndex(axis) => self.block.position[axis].into(),
            Special::GridSize(axis) => launch.grid[axis].into(),
            Special::Warp => self.warp.order.number.into(),
            Special::Multiprocessor => self.block.order.index % u64::from(GPU.multiprocessors),
            Special::ActiveMask => active.into(),
            Special::Clock(bits) => self.machine.watchdog.executed & lanes::low_bits(bits),
            Special::DynamicSharedBytes => launch.shared_bytes.into(),
        };
        [value; 32]
    }

    /// Passes the marks of missing values from an instruction's operands to its results, or reports
    /// their use. Memory accesses and shuffles pass on those of the values that they move.
    #[cold]
    fn follow_taint(&mut self, instruction: &Instruction, together: Mask, active: Mask) {
        if let Some((predicate, _)) = instruction.guard {
            self.require_value(predicate, together, Usage::Branch);
        }
        let (reads, writes) = (&instruction.reads, &instruction.writes);
        match &instruction.op {
            Op::Compute(formula) => {
                let rows = [0, 1, 2, 3].map(|index| {
                    warp::row(&self.warp.registers, self.machine.constants, reads[index])
                });
                self.warp.taint.flow(formula.flow, &reads[..4], &rows, writes[0], active);
            }
            Op::Access(_) => self.require_value(reads[0], active, Usage::Address),
            Op::Collective(_) => self.require_value(reads[0], active, Usage::Operand),
            _ => {
                reads.iter().for_each(|&slot| self.require_value(slot, active, Usage::Branch));
                instruction.outputs().for_each(|slot| self.warp.taint.set(slot, active, &|_| None));
            }
        }
    }

    /// Reports the `active` lanes in which `slot` holds no value, once.
    pub fn require_value(&mut self, slot: Slot, active: Mask, usage: Usage) {
        if let Some(&marks) = self.warp.taint.marks(slot) {
            let marked = lanes::each(active).filter_map(|lane| Some((lane, marks[lane]?)));
            marked.for_each(|(lane, mark)| self.report(lane, Fault::MissingValue { mark, usage }));
            self.warp.taint.set(slot, active, &|_| None);
        }
    }
}
