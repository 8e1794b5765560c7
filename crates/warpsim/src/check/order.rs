//! CUDA's rules for which accesses are ordered. The order in which the simulator ran them is not
//! one of them.
//!
//! An access follows those of its own thread, those before a barrier that both threads met, and
//! those handed over: the first thread passes a fence and sets a flag, and the second sees the flag
//! and passes a fence. Whole-block and whole-warp barriers are plain times; the rest is in
//! `handoff`.

use super::handoff::{View, WarpOrder};
use super::record::{Record, Time};
use super::streams::Rivals;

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

        block == self.block && self.times.follows_in_block(lane, earlier)
            || self.views.get(lane).is_some_and(|view| view.follows(block, earlier, self.is_strong))
    }
}
