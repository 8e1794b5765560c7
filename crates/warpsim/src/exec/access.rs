//! Loads, stores and atomics: finds each lane's buffer, then checks and counts the access.

use std::ops::Range;

use super::block::Common;
use super::step::{MAYBE_WAITING, POLLING, Step};
use super::warp::{Frame, Group};
use crate::check::fault::{Actor, Fault, Touch};
use crate::check::order::Order;
use crate::check::shadow::Race;
use crate::diagnose::Names;
use crate::footprint::Footprint;
use crate::ir::{Access, Action, Instruction, Strength};
use crate::lanes::{self, Mask};
use crate::memory::{Buffer, Memory, Region, address};
use crate::ptx::Space;
use crate::trace::{self, AccessKind, Event};
use crate::{Traffic, traffic};

/// The lanes of an access that are properly inside one buffer.
pub struct Part<'p> {
    pub instruction: &'p Instruction,
    pub access: &'p Access,
    pub buffer: Buffer,
    pub footprint: &'p Footprint,
}

impl Part<'_> {
    pub fn address(&self, lane: usize) -> u64 {
        self.buffer.start() + self.footprint.offsets[lane]
    }

    pub fn is_global(&self) -> bool {
        matches!(self.buffer, Buffer::Global(_))
    }
}

/// The region of a global or shared buffer that is known to exist.
#[inline(always)]
pub fn region<'r>(
    memory: &'r mut Memory,
    shared: &'r mut [Region],
    buffer: Buffer,
) -> &'r mut Region {
    match buffer {
        Buffer::Global(index) => &mut memory[index],
        Buffer::Shared(index) => &mut shared[index],
        _ => unreachable!("only global and shared buffers have regions"),
    }
}

impl Step<'_, '_, '_> {
    pub fn access(
        &mut self,
        group: &mut Group,
        active: Mask,
        instruction: &Instruction,
        access: &Access,
    ) {
        let (origin, width) = if access.space == Some(Space::Shared) {
            (address::SHARED_BASE, u32::MAX.into())
        } else {
            (0, u64::MAX)
        };
        let address_of = |base: u64| origin + (base.wrapping_add_signed(access.offset) & width);
        if let Some(scope) = access.releases {
            self.warp.order.release(&self.block.order, active, scope, self.machine.order.tick());
        }
        let (mut remaining, mut is_first, mut footprint) = (active, true, Footprint::EMPTY);
        while remaining != 0 {
            let lane = lanes::first(remaining);
            let bases = self.row(instruction.reads[0]);
            let address = address_of(bases[lane]);
            let buffer = Buffer::of(address);
            let start = buffer.start();
            footprint
                .offsets
                .iter_mut()
                .zip(bases)
                .for_each(|(offset, &base)| *offset = address_of(base).wrapping_sub(start));
            footprint.measure(remaining, access.bytes());
            let size = self.size(&group.frame, buffer).filter(|_| self.may_access(buffer, access));
            let inside = footprint.fitting(size.unwrap_or(0));
            if !lanes::contains(inside, lane) {
                let fault = self.explain_refusal(&group.frame, address, access);
                self.stop(group, lane, fault);
                remaining &= !(1 << lane);
                continue;
            }
            if inside != remaining {
                footprint.measure(inside, access.bytes());
            }
            let part = Part { instruction, access, buffer, footprint: &footprint };
            match buffer {
                Buffer::Global(_) | Buffer::Shared(_) => {
                    self.check_races(&part);
                    self.count(&part, std::mem::take(&mut is_first));
                    let changed = self.move_data(&part);
                    self.note_signals(&part, changed);
                }
                _ => self.move_private(&part, self.stack_range(&group.frame, buffer)),
            }
            remaining &= !inside;
        }
        if access.acquires {
            self.warp.order.acquire(active);
        }
    }

    /// Where a local variable of `frame` or of a caller is in each lane's stack.
    pub fn stack_range(&self, frame: &Frame, buffer: Buffer) -> Option<Range<usize>> {
        let Buffer::Local { depth, variable } = buffer else { return None };
        frame.chain().find(|frame| frame.depth == depth)?.variable(self.program, variable)
    }

    /// The bytes of `buffer`, as `lane` sees them.
    #[inline(always)]
    pub fn contents(&self, frame: &Frame, buffer: Buffer, lane: usize) -> Option<&[u8]> {
        match buffer {
            Buffer::Global(index) => Some(&self.machine.memory.get(index)?.region.bytes),
            Buffer::Shared(index) => Some(&self.block.shared.get(index)?.bytes),
            Buffer::Local { .. } => self.warp.stacks[lane].get(self.stack_range(frame, buffer)?),
            Buffer::Arguments => Some(&self.machine.launch.arguments),
            Buffer::Nothing => None,
        }
    }

    #[inline(always)]
    fn size(&self, frame: &Frame, buffer: Buffer) -> Option<usize> {
        match buffer {
            Buffer::Local { .. } => self.stack_range(frame, buffer).map(|range| range.len()),
            _ => self.contents(frame, buffer, 0).map(<[u8]>::len),
        }
    }

    #[inline(always)]
    fn may_access(&self, buffer: Buffer, access: &Access) -> bool {
        access.space.is_none_or(|space| buffer.is_in(space))
            && match access.action {
                Action::Load => true,
                Action::Store => !self.is_read_only(buffer),
                Action::Update(_) => {
                    !self.is_read_only(buffer) && !matches!(buffer, Buffer::Local { .. })
                }
            }
    }

    #[inline(always)]
    fn is_read_only(&self, buffer: Buffer) -> bool {
        match buffer {
            Buffer::Global(index) => {
                self.machine.memory.get(index).is_some_and(|allocation| allocation.is_constant)
            }
            _ => buffer == Buffer::Arguments,
        }
    }

    #[cold]
    fn explain_refusal(&self, frame: &Frame, address: u64, access: &Access) -> Fault {
        let (buffer, touch) =
            (Buffer::of(address), Touch { address, bytes: access.bytes(), role: access.role() });
        let size = self.size(frame, buffer);
        if address.wrapping_sub(buffer.start()).saturating_add(touch.bytes.into())
            > size.unwrap_or(0) as u64
        {
            Fault::Outside {
                touch,
                local_bytes: size.filter(|_| matches!(buffer, Buffer::Local { .. })),
            }
        } else if touch.role.writes() && self.is_read_only(buffer) {
            Fault::ReadOnly(touch)
        } else if self.may_access(buffer, access) {
            Fault::Misaligned(touch)
        } else {
            Fault::WrongSpace(touch)
        }
    }

    fn check_races(&mut self, part: &Part) {
        let (machine, Common { shared, order: block, .. }) = (&mut *self.machine, &mut *self.block);

        let order = Order::new(
            &machine.order,
            block,
            &self.warp.order,
            part.is_global(),
            part.access.strength != Strength::Plain,
        );
        let shadow = &mut region(machine.memory, shared, part.buffer).shadow;
        shadow.access(part.footprint, part.access.role(), self.place, &order, &mut machine.races);
        if !machine.races.is_empty() {
            self.report_races(part);
        }
        if part.is_global() && !self.machine.order.rivals.is_empty() {
            self.report_transfers(part);
        }
    }

    #[cold]
    fn report_races(&mut self, part: &Part) {
        let mut races = std::mem::take(&mut self.machine.races);
        // A wide access races once, however many elements it covers.
        races.sort_by_key(|race| race.lane);
        races.dedup_by_key(|race| race.lane);
        for Race { lane, earlier, earlier_role } in races {
            let touch = Touch {
                address: part.address(lane),
                bytes: part.access.bytes(),
                role: part.access.role(),
            };
            let order = &self.machine.order;
            let fault = order
                .rivals
                .kernel_conflict(earlier, earlier_role, touch.address, touch.role)
                .map_or_else(
                    || {
                        let block = order.block_of(earlier);
                        let is_signalled = self
                            .warp
                            .order
                            .views
                            .get(lane)
                            .is_some_and(|view| view.follows(block, earlier, true));
                        let earlier =
                            Actor { block, thread: earlier.thread(), place: earlier.place() };
                        Fault::Race { touch, earlier, earlier_role, is_signalled }
                    },
                    Fault::Stream,
                );
            self.report(lane, fault);
        }
    }

    /// Reports the lanes that touch what another stream is copying.
    #[inline(never)]
    fn report_transfers(&mut self, part: &Part) {
        let (rivals, role, bytes) =
            (self.machine.order.rivals, part.access.role(), u64::from(part.access.bytes()));
        let (start, span) = (part.buffer.start(), &part.footprint.span);
        if rivals
            .transfer_conflict(start + span.start as u64..start + span.end as u64, role)
            .is_some()
        {
            for lane in lanes::each(part.footprint.active) {
                if let Some(conflict) =
                    rivals.transfer_conflict(part.address(lane)..part.address(lane) + bytes, role)
                {
                    self.report(lane, Fault::Stream(conflict));
                }
            }
        }
    }

    /// An instruction is one request, even if its lanes go to several buffers.
    fn count(&mut self, part: &Part, is_first: bool) {
        let cost = traffic::of(
            part.footprint,
            part.is_global(),
            matches!(part.access.action, Action::Load),
        );
        let cost = Traffic { requests: is_first.into(), ..cost };
        let is_constant = part.access.space == Some(Space::Constant);
        let counts = self.counts();
        match (&part.access.action, part.is_global()) {
            // Constant memory has a cache and a path of its own.
            _ if is_constant => return,
            (Action::Load, true) => counts.global_load += cost,
            (Action::Load, false) => counts.shared_load += cost,
            (Action::Store, true) => counts.global_store += cost,
            (Action::Store, false) => counts.shared_store += cost,
            (Action::Update(_), is_global) => {
                let lanes = u64::from(part.footprint.active.count_ones());
                counts.atomics += lanes;
                if !is_global {
                    counts.shared_atomics += lanes;
                    counts.shared_atomic_conflicts += cost.conflicts;
                }
            }
        }
        if self.machine.tracer.is_some() {
            self.trace_access(part, cost.transactions);
        }
    }

    #[inline(never)]
    fn trace_access(&mut self, part: &Part, transactions: u64) {
        let Actor { block, thread, .. } = self.actor(0);
        let names = Names { launch: self.machine.launch, memory: self.machine.memory };
        let Some(tracer) = &mut self.machine.tracer else { return };
        let (offsets, active) = (&part.footprint.offsets, part.footprint.active);
        let address = part.address(lanes::first(active));
        let (bytes, is_load) = (part.access.bytes(), matches!(part.access.action, Action::Load));
        let access = trace::Access {
            buffer: tracer.buffer(address, part.access.element_bytes, &names),
            kind: match part.access.action {
                Action::Load => AccessKind::Load,
                Action::Store => AccessKind::Store,
                Action::Update(_) => AccessKind::Atomic,
            },
            bytes,
            offsets: std::array::from_fn(|lane| {
                lanes::contains(active, lane).then_some(offsets[lane])
            }),
            transactions,
            lanes_at_once: traffic::lanes_at_once(offsets, active, bytes, is_load),
        };
        tracer.touch(&access, block, thread);
        self.trace(active, Some(Event::Access(Box::new(access))));
    }

    /// A volatile or atomic access may pass a flag between threads, or wait for one.
    #[inline(always)]
    fn note_signals(&mut self, part: &Part, changed: Mask) {
        if part.access.strength != Strength::Plain {
            let reads = part.instruction.outputs().next().is_some();
            if !(self.machine.flags.is_empty() && self.warp.order.views.is_empty()) {
                // A compare-and-swap that fails is only a read, and so is a failed try at a lock.
                let may_fail = part.access.compares || part.access.polls;
                let writers = if may_fail || !part.access.role().writes() {
                    changed
                } else {
                    part.footprint.active
                };
                self.pass_flags(part, reads, writers);
            }
            self.warp.waiting = self.warp.waiting.max(if part.access.polls {
                POLLING
            } else {
                MAYBE_WAITING * u32::from(reads)
            });
        }
        if changed != 0 {
            self.warp.waiting = self.warp.waiting.min(MAYBE_WAITING);
            self.machine.watchdog.something_changed();
        }
    }

    #[inline(never)]
    fn pass_flags(&mut self, part: &Part, reads: bool, writers: Mask) {
        let (flags, block, warp) =
            (&mut self.machine.flags, &self.block.order, &mut self.warp.order);
        let mut rest = part.footprint.active;
        while rest != 0 {
            // The lanes up to the next writer that share an address see the same flag.
            let address = part.address(lanes::first(rest));
            let same = rest & lanes::select(|lane| part.address(lane) == address);
            let writer = lanes::each(same & writers).next();
            let together = same & writer.map_or(lanes::ALL, |lane| lanes::ALL >> (31 - lane));
            if reads {
                flags.read(address, block, warp, together);
            }
            writer
                .into_iter()
                .for_each(|lane| flags.write(address, part.is_global(), block, warp, lane));
            rest &= !together;
        }
    }
}
