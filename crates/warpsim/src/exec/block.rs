//! A block: its warps take turns, each running until it waits.

use std::rc::Rc;

use super::Machine;
use super::barrier::Barrier;
use super::step::Step;
use super::warp::{Frame, Group, State, Warp};
use crate::check::order::BlockOrder;
use crate::lanes::{self, Mask};
use crate::launch::coordinates;
use crate::memory::{Region, Written};

/// Rounds in which a block's warps may wait, with no progress, before another block gets a turn.
const PATIENCE: u32 = 3;

pub struct Block {
    pub warps: Vec<Warp>,
    pub common: Common,
    kernel_frame: Rc<Frame>,
}

/// What the warps of a block share.
#[derive(Default)]
pub struct Common {
    pub position: [u32; 3],
    pub shared: Vec<Region>,
    pub order: BlockOrder,
    /// Those that some threads have arrived at.
    pub barriers: Vec<Barrier>,
}

impl Block {
    pub(super) fn new(machine: &Machine) -> Self {
        let program = machine.program;
        let warp = |number| {
            let stacks = std::array::from_fn(|_| vec![0; program.functions[0].frame_bytes]);
            let mut warp = Warp {
                registers: vec![Box::new([0; 32]); program.registers],
                stacks,
                ..Warp::default()
            };
            warp.order.number = number as u32;
            warp
        };
        let shared = program
            .shared
            .iter()
            .map(|array| Region::new(array.bytes.unwrap_or(machine.launch.shared_bytes) as usize));
        Self {
            warps: (0..machine.thread_indices.len()).map(warp).collect(),
            common: Common { shared: shared.collect(), ..Common::default() },
            kernel_frame: Rc::default(),
        }
    }

    /// Makes this the launch's block number `index`, about to start.
    pub(super) fn start(mut self, machine: &mut Machine, index: u64) -> Self {
        self.common.position = coordinates(index, machine.launch.grid);
        self.common.order = machine.order.begin(index);
        self.common
            .shared
            .iter_mut()
            .for_each(|array| array.written = Written::none(array.bytes.len()));
        self.common.barriers.clear();
        let threads = machine.launch.threads_per_block() as u32;
        for warp in &mut self.warps {
            warp.live = lanes::low_bits((threads - 32 * warp.order.number).min(32)) as Mask;
            warp.groups.clear();
            warp.groups.push(Group {
                lanes: warp.live,
                pc: 0,
                frame: self.kernel_frame.clone(),
                state: State::Ready,
            });
            warp.order.reset();
            warp.taint.clear();
        }
        self
    }

    /// Runs until it has finished (true), or waits for another block (false).
    pub(super) fn run(&mut self, machine: &mut Machine) -> bool {
        machine.order.resume(&mut self.common.order);
        let mut patience = PATIENCE;
        while patience > 0 && !machine.watchdog.has_halted() {
            let (mut yielded, mut released, progress) =
                (false, false, machine.watchdog.last_progress());
            for number in 0..self.warps.len() {
                yielded |=
                    Step::new(machine, &mut self.common, &mut self.warps[number]).take_turn();
                // A barrier for some of the threads may be full before all have had their turn.
                if number + 1 == self.warps.len()
                    || self.common.barriers.iter().any(Barrier::is_partial)
                {
                    released |= self.open_barriers(machine);
                }
            }
            if self.warps.iter().all(|warp| warp.live == 0) {
                return true;
            }
            if !(yielded || released || machine.watchdog.has_halted()) {
                self.report_stuck(machine);
                return true;
            }
            patience -= u32::from(yielded && progress == machine.watchdog.last_progress());
        }
        false
    }
}
