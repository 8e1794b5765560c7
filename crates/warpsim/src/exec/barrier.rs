//! Block barriers, and what to say when a block's threads can never all meet.

use super::Machine;
use super::block::Block;
use super::step::Step;
use super::warp::{Group, State, Warp};
use crate::check::fault::{Actor, Fault};
use crate::check::handoff::View;
use crate::ir::{BarrierKind, Op, Pc};
use crate::lanes::{self, Mask};

pub struct Barrier {
    number: u64,
    /// The threads that it waits for, or 0 for the whole block.
    expected: u32,
    /// Where the first thread arrived.
    pc: Pc,
    first: Actor,
    /// For each warp.
    arrived: [Mask; 32],
    /// How many came with a true predicate.
    votes: u32,
    /// Whether threads wait for the whole block at different instructions, which never ends.
    is_split: bool,
    pooled: Option<View>,
}

impl Barrier {
    pub fn is_partial(&self) -> bool {
        self.expected != 0
    }

    fn threads(&self) -> u32 {
        self.arrived.iter().map(|lanes| lanes.count_ones()).sum()
    }

    /// Threads that have exited count as arrived.
    fn is_full(&self, warps: &[Warp]) -> bool {
        let mut warps = warps.iter().zip(self.arrived);
        if self.is_partial() {
            32 * warps.filter(|(warp, arrived)| *arrived != 0 && warp.live & !arrived == 0).count()
                >= self.expected as usize
        } else {
            !self.is_split && warps.all(|(warp, arrived)| warp.live & !arrived == 0)
        }
    }
}

impl Step<'_, '_, '_> {
    pub fn arrive(&mut self, group: &mut Group, active: Mask, kind: BarrierKind) {
        let reads = self.program.code[group.pc as usize].reads;
        let [number, expected] =
            [reads[0], reads[1]].map(|slot| self.row(slot)[lanes::first(active)]);
        let votes = if kind == BarrierKind::Wait { 0 } else { self.lanes_where(reads[2]) & active };
        let (first, pc, expected) = (self.actor(lanes::first(active)), group.pc, expected as u32);
        let barriers = &mut self.block.barriers;
        let index =
            barriers.iter().position(|barrier| barrier.number == number).unwrap_or_else(|| {
                barriers.push(Barrier {
                    number,
                    expected,
                    pc,
                    first,
                    arrived: [0; 32],
                    votes: 0,
                    is_split: false,
                    pooled: None,
                });
                barriers.len() - 1
            });
        let barrier = &mut barriers[index];
        barrier.arrived[self.warp.order.number as usize] |= active;
        barrier.votes += votes.count_ones();
        if barrier.is_partial() {
            self.warp.order.pool_with_own(
                &self.block.order,
                active,
                self.machine.order.tick(),
                &mut barrier.pooled,
            );
        } else {
            barrier.is_split |= barrier.pc != pc;
            self.warp.order.pool(active, &mut barrier.pooled);
        }
        self.counts().barriers += 1;
        if kind != BarrierKind::Arrive {
            self.warp.park(group.split(active, pc, State::AtBarrier(number)));
        }
    }
}

impl Block {
    /// Lets the threads at full barriers go on. False if there are none.
    pub(super) fn open_barriers(&mut self, machine: &mut Machine) -> bool {
        let Some(index) =
            self.common.barriers.iter().position(|barrier| barrier.is_full(&self.warps))
        else {
            return false;
        };
        let barrier = self.common.barriers.swap_remove(index);
        if !barrier.is_partial() {
            self.common.order.barrier = machine.order.tick();
        }
        let state = State::AtBarrier(barrier.number);
        for warp in &mut self.warps {
            for index in 0..warp.groups.len() {
                let Group { lanes, pc, state: own, .. } = warp.groups[index];
                if own != state {
                    continue;
                }
                warp.order.adopt(lanes, &barrier.pooled);
                let instruction = &machine.program.code[pc as usize];
                let result = match instruction.op {
                    Op::Barrier(BarrierKind::Count) => barrier.votes,
                    Op::Barrier(BarrierKind::All) => (barrier.votes == barrier.threads()).into(),
                    Op::Barrier(BarrierKind::Any) => (barrier.votes > 0).into(),
                    _ => continue,
                };
                warp.set(instruction.writes[0], lanes, &[result.into(); 32]);
            }
            warp.wake(state, lanes::ALL, 1);
        }
        self.open_barriers(machine);
        true
    }

    /// Every live thread waits at a barrier or a warp operation that cannot complete.
    pub(super) fn report_stuck(&mut self, machine: &mut Machine) {
        if self
            .warps
            .iter_mut()
            .any(|warp| Step::new(machine, &mut self.common, warp).report_unmet())
        {
            return;
        }
        let groups = || {
            self.warps.iter().flat_map(|warp| warp.groups.iter().map(move |group| (warp, group)))
        };
        let threads_at = |pc: Pc| {
            groups()
                .filter(|(_, group)| group.pc == pc)
                .map(|(_, group)| group.lanes.count_ones())
                .sum()
        };
        let Some(barrier) = self.common.barriers.iter().min_by_key(|barrier| barrier.is_partial())
        else {
            return;
        };
        let fault = match groups()
            .find(|(_, group)| group.pc != barrier.pc)
            .filter(|_| !barrier.is_partial())
        {
            Some((warp, group)) => {
                let thread = 32 * warp.order.number + lanes::first(group.lanes) as u32;
                let other = Actor { thread, place: group.place(machine.program), ..barrier.first };
                Fault::SplitBarrier {
                    other,
                    threads: [threads_at(barrier.pc), threads_at(group.pc)],
                }
            }
            None => Fault::ShortBarrier { expected: barrier.expected, arrived: barrier.threads() },
        };
        machine.findings.add(barrier.first, fault);
    }
}
