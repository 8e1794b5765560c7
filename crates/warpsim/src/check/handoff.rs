//! What threads learn of each other's accesses through fences, flags and meetings of less than a
//! whole block or warp. Most kernels have none of these, and then all this stays empty.

use std::collections::HashMap;

use super::knowledge::{Knowledge, Whose};
use super::order::BlockOrder;
use super::record::{Record, Time};
use crate::ir::Scope;
use crate::lanes::{self, Mask};

/// What one thread knows of other threads' accesses.
#[derive(Clone, Default)]
pub struct View {
    /// All its accesses follow these.
    known: Knowledge,
    /// What the flags that it has read stand for. Its volatile and atomic accesses follow these,
    /// as they go past the caches; its plain ones do after its next fence.
    seen: Knowledge,
    /// What a flag that it sets stands for, to its own block and to the others.
    to_block: Released,
    to_device: Released,
}

impl View {
    /// Whether the thread's next access, strong or plain, follows `earlier`, an access of `block`.
    pub fn follows(&self, block: u64, earlier: Record, is_strong: bool) -> bool {
        let knows =
            |knowledge: &Knowledge| knowledge.knows(block, earlier.thread(), earlier.time());
        knows(&self.known) || is_strong && knows(&self.seen)
    }

    fn join(&mut self, other: &mut Self) {
        self.known.join(&other.known);
        self.seen.join(&other.seen);
        self.to_block.knowledge.join(other.to_block.spell_out());
        self.to_device.knowledge.join(other.to_device.spell_out());
    }
}

/// All that came before a thread's last fence.
#[derive(Clone, Default)]
struct Released {
    knowledge: Knowledge,
    /// What the thread's own block did. Most fences are followed by no flag, so this joins the rest
    /// only when one is set.
    own: Option<(u64, [(Whose, Time); 3])>,
}

impl Released {
    fn spell_out(&mut self) -> &Knowledge {
        if let Some((block, entries)) = self.own.take() {
            entries
                .into_iter()
                .for_each(|(whose, before)| self.knowledge.learn(block, whose, before));
        }
        &self.knowledge
    }
}

/// How a warp's accesses are ordered.
#[derive(Default)]
pub struct WarpOrder {
    /// The warp's number in its block.
    pub number: u32,
    /// The time at which all its lanes last met.
    pub met: Time,
    /// One for each lane, or none while there is nothing to know.
    pub views: Vec<View>,
}

impl WarpOrder {
    pub fn reset(&mut self) {
        self.met = 0;
        self.views.clear();
    }

    fn views(&mut self) -> &mut [View] {
        self.views.resize_with(32, View::default);
        &mut self.views
    }

    /// Adds to `pooled` what `active` knows of others.
    pub fn pool(&mut self, active: Mask, pooled: &mut Option<View>) {
        if !self.views.is_empty() {
            let pooled = pooled.get_or_insert_default();
            lanes::each(active).for_each(|lane| pooled.join(&mut self.views[lane]));
        }
    }

    /// Adds their own accesses before `now` too, for a meeting of less than a whole block or warp.
    pub fn pool_with_own(
        &mut self,
        block: &BlockOrder,
        active: Mask,
        now: Time,
        pooled: &mut Option<View>,
    ) {
        self.pool(active, pooled);
        let known = &mut pooled.get_or_insert_default().known;
        known.learn(
            block.index,
            Whose::Warp(self.number),
            if active == lanes::ALL { now } else { self.met },
        );
        if active != lanes::ALL {
            lanes::each(active).for_each(|lane| {
                known.learn(block.index, Whose::Thread(32 * self.number + lane as u32), now)
            });
        }
    }

    /// Gives `active` what was pooled, which includes what they knew.
    pub fn adopt(&mut self, active: Mask, pooled: &Option<View>) {
        if let Some(pooled) = pooled {
            let views = self.views();
            lanes::each(active).for_each(|lane| views[lane] = pooled.clone());
        }
    }

    /// The half of a fence that looks back: flags set from here on stand for all before `now`.
    pub fn release(&mut self, block: &BlockOrder, active: Mask, scope: Scope, now: Time) {
        let (number, met) = (self.number, self.met);
        let views = self.views();
        for lane in lanes::each(active) {
            let thread = Whose::Thread(32 * number + lane as u32);
            let own = Some((
                block.index,
                [(Whose::Block, block.barrier), (Whose::Warp(number), met), (thread, now)],
            ));
            let view = &mut views[lane];
            view.to_block = Released { knowledge: view.known.clone(), own };
            if scope == Scope::Device {
                view.to_device = view.to_block.clone();
            }
        }
    }

    /// The half of a fence that looks ahead: all accesses now follow what the flags stood for.
    pub fn acquire(&mut self, active: Mask) {
        for (_, view) in
            self.views.iter_mut().enumerate().filter(|&(lane, _)| lanes::contains(active, lane))
        {
            view.known.join(&std::mem::take(&mut view.seen));
        }
    }
}

/// What each flag stands for, by its address and the block that may learn it (`None` for any).
#[derive(Default)]
pub struct Flags(HashMap<(u64, Option<u64>), Knowledge>);

impl Flags {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The `active` lanes read `address`, with a volatile or atomic access.
    pub fn read(&self, address: u64, block: &BlockOrder, warp: &mut WarpOrder, active: Mask) {
        for flag in [None, Some(block.index)]
            .into_iter()
            .filter_map(|audience| self.0.get(&(address, audience)))
        {
            let views = warp.views();
            lanes::each(active).for_each(|lane| views[lane].seen.join(flag));
        }
    }

    /// `lane` writes `address`, with a volatile or atomic access.
    pub fn write(
        &mut self,
        address: u64,
        is_global: bool,
        block: &BlockOrder,
        warp: &mut WarpOrder,
        lane: usize,
    ) {
        let Some(view) = warp.views.get_mut(lane) else { return };
        let to_device = is_global.then_some((None, &mut view.to_device));
        for (audience, released) in
            [(Some(block.index), &mut view.to_block)].into_iter().chain(to_device)
        {
            if !released.spell_out().is_empty() {
                self.0.entry((address, audience)).or_default().join(&released.knowledge);
            }
        }
    }
}
