//! CUDA's rules for which accesses are ordered. The order in which the simulator ran them is not
//! one of them.
//!
//! An access follows those of its own thread, those before a barrier that both threads met, and
//! those handed over: the first thread passes a fence and sets a flag, and the second sees the flag
//! and passes a fence. Whole-block and whole-warp barriers are plain times; the rest is
//! [`Knowledge`], which most kernels never have any of.

use std::collections::HashMap;

use super::knowledge::{Knowledge, Whose};
use super::record::{Record, Time};
use super::streams::Rivals;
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
    released_to_block: Knowledge,
    released_to_device: Knowledge,
}

impl View {
    pub fn join(&mut self, other: &Self) {
        self.known.join(&other.known);
        self.seen.join(&other.seen);
        self.released_to_block.join(&other.released_to_block);
        self.released_to_device.join(&other.released_to_device);
    }
}

/// How a block's accesses are ordered.
#[derive(Default)]
pub struct BlockOrder {
    pub index: u64,
    /// The time at which it last got its turn.
    resumed: Time,
    /// Whether that was not its first.
    has_paused: bool,
    /// The time of its start, or of its last barrier.
    pub barrier: Time,
}

/// How a warp's accesses are ordered.
#[derive(Default)]
pub struct WarpOrder {
    /// The warp's number in its block.
    pub number: u32,
    /// The time at which all its lanes last met.
    pub met: Time,
    /// One for each lane, or none while there is nothing to know.
    views: Vec<View>,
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

    /// Whether `lane` has seen a flag that stands for `earlier`, an access of `block`.
    pub fn has_seen(&self, lane: usize, block: u64, earlier: Record) -> bool {
        self.views
            .get(lane)
            .is_some_and(|view| view.seen.knows(block, earlier.thread(), earlier.time()))
    }

    /// Adds to `pooled` what `active` knows of others.
    pub fn pool(&self, active: Mask, pooled: &mut Option<View>) {
        if !self.views.is_empty() {
            let pooled = pooled.get_or_insert_default();
            lanes::each(active).for_each(|lane| pooled.join(&self.views[lane]));
        }
    }

    /// Adds their own accesses before `now` too, for a meeting of less than a whole block or warp.
    pub fn pool_with_own(
        &self,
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
        let mut common = Knowledge::default();
        common.learn(block.index, Whose::Block, block.barrier);
        common.learn(block.index, Whose::Warp(self.number), self.met);
        let first_thread = 32 * self.number;
        let views = self.views();
        for lane in lanes::each(active) {
            let (view, mut released) = (&mut views[lane], common.clone());
            released.learn(block.index, Whose::Thread(first_thread + lane as u32), now);
            released.join(&view.known);
            if scope == Scope::Device {
                view.released_to_device = released.clone();
            }
            view.released_to_block = released;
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
    /// `lane` reads `address`, with a volatile or atomic access.
    pub fn read(&self, address: u64, block: &BlockOrder, warp: &mut WarpOrder, lane: usize) {
        if !self.0.is_empty() {
            for flag in [None, Some(block.index)]
                .into_iter()
                .filter_map(|audience| self.0.get(&(address, audience)))
            {
                warp.views()[lane].seen.join(flag);
            }
        }
    }

    /// `lane` writes `address`, with a volatile or atomic access.
    pub fn write(
        &mut self,
        address: u64,
        is_global: bool,
        block: &BlockOrder,
        warp: &WarpOrder,
        lane: usize,
    ) {
        let Some(view) = warp.views.get(lane) else { return };
        let to_device = is_global.then_some((None, &view.released_to_device));
        for (audience, released) in
            [(Some(block.index), &view.released_to_block)].into_iter().chain(to_device)
        {
            if !released.is_empty() {
                self.0.entry((address, audience)).or_default().join(released);
            }
        }
    }
}

/// The times of a launch.
pub struct LaunchOrder<'a> {
    pub now: Time,
    pub start: Time,
    /// Earlier accesses were made by work that this launch follows.
    pub settled: Time,
    /// When each block got a turn, and which.
    turns: Vec<(Time, u64)>,
    pub rivals: &'a Rivals,
}

impl<'a> LaunchOrder<'a> {
    pub fn new(start: Time, rivals: &'a Rivals) -> Self {
        Self {
            now: start,
            start,
            settled: rivals.earliest().unwrap_or(start),
            turns: Vec::new(),
            rivals,
        }
    }

    /// Advances the time, so that all accesses so far are before the one returned.
    pub fn tick(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    /// Gives block `index` its first turn.
    pub fn begin(&mut self, index: u64) -> BlockOrder {
        let now = self.tick();
        self.turns.push((now, index));
        BlockOrder { index, resumed: now, has_paused: false, barrier: now }
    }

    pub fn resume(&mut self, block: &mut BlockOrder) {
        if self.turns.last().is_some_and(|&(_, last)| last != block.index) {
            *block =
                BlockOrder { has_paused: true, barrier: block.barrier, ..self.begin(block.index) };
        }
    }

    /// The block that made an access of this launch.
    pub fn block_of(&self, record: Record) -> u64 {
        self.turns[self.turns.partition_point(|&(resumed, _)| resumed <= record.time()) - 1].1
    }
}

/// What barriers alone tell a warp about earlier accesses to a buffer.
#[derive(Clone, Copy)]
pub struct Times {
    /// Every earlier access is ordered.
    pub settled: Time,
    /// Every access from here on was made by this block.
    own_since: Time,
    barrier: Time,
    met: Time,
    pub first_thread: u32,
}

impl Times {
    #[inline(always)]
    pub fn follows(&self, lane: usize, earlier: Record) -> bool {
        (earlier.time() < self.settled)
            | (earlier.time() >= self.own_since) & self.follows_in_block(lane, earlier)
    }

    #[inline(always)]
    fn follows_in_block(&self, lane: usize, earlier: Record) -> bool {
        let (time, apart) = (earlier.time(), earlier.thread() ^ (self.first_thread + lane as u32));
        (time < self.barrier) | (apart == 0) | (apart < 32) & (time < self.met)
    }

    /// Larger for accesses that fewer kinds of barrier can order.
    #[inline(always)]
    pub fn distance(&self, a: Record, b: Record) -> u32 {
        if a.time().min(b.time()) < self.own_since { u32::MAX } else { a.thread() ^ b.thread() }
    }
}

/// One warp's whole view of the past, for one access.
pub struct Order<'a> {
    pub now: Time,
    pub times: Times,
    /// No earlier access can race with this one or any later one.
    pub forgotten: Time,
    /// For accesses from here on, `times` is all there is to know.
    simple_since: Time,
    is_strong: bool,
    launch: &'a LaunchOrder<'a>,
    block: u64,
    views: &'a [View],
}

impl<'a> Order<'a> {
    #[inline(always)]
    pub fn new(
        launch: &'a LaunchOrder,
        block: &BlockOrder,
        warp: &'a WarpOrder,
        is_global: bool,
        is_strong: bool,
    ) -> Self {
        // A block has its shared memory to itself.
        let (settled, own_since, forgotten) = match is_global {
            true => (launch.settled, block.resumed, launch.rivals.forgotten),
            false => (block.barrier, 0, block.barrier),
        };
        let simple_since = match (warp.views.is_empty(), block.has_paused) {
            (false, _) => Time::MAX,
            (true, true) => own_since,
            (true, false) => launch.start,
        };
        let times = Times {
            settled,
            own_since,
            barrier: block.barrier,
            met: warp.met,
            first_thread: 32 * warp.number,
        };
        Self {
            now: launch.now,
            times,
            forgotten,
            simple_since,
            is_strong,
            launch,
            block: block.index,
            views: &warp.views,
        }
    }

    /// Whether `times` is all there is to know about any access.
    #[inline(always)]
    pub fn is_simple(&self) -> bool {
        self.simple_since <= self.times.settled
    }

    /// Whether an access that `lane` makes now follows `earlier`.
    #[inline(always)]
    pub fn follows(&self, lane: usize, earlier: Record) -> bool {
        self.times.follows(lane, earlier)
            || earlier.time() < self.simple_since && self.follows_at_length(lane, earlier)
    }

    #[inline(never)]
    fn follows_at_length(&self, lane: usize, earlier: Record) -> bool {
        if earlier.time() < self.launch.start {
            return self.launch.rivals.author(earlier).is_none();
        }
        let block = if earlier.time() >= self.times.own_since {
            self.block
        } else {
            self.launch.block_of(earlier)
        };
        let knows =
            |knowledge: &Knowledge| knowledge.knows(block, earlier.thread(), earlier.time());
        block == self.block && self.times.follows_in_block(lane, earlier)
            || self
                .views
                .get(lane)
                .is_some_and(|view| knows(&view.known) || self.is_strong && knows(&view.seen))
    }
}
