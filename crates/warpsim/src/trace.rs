//! A sample of a launch, to draw pictures from. Its size does not grow with the launch's.

use std::collections::BTreeMap;

use crate::Place;
pub use crate::traffic::{BANK_BYTES, BANKS, SECTOR_BYTES};

/// The most steps kept of one warp.
pub const MAX_STEPS: usize = 400;
/// The most elements kept of one buffer: the first that the launch touches.
pub const MAX_TOUCHED: usize = 2048;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// The first two warps of the launch, and the last.
    pub warps: Vec<WarpTrace>,
    /// The global and shared buffers, in the order that they were first touched.
    pub buffers: Vec<BufferTrace>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WarpTrace {
    /// The block's number in the grid, where x varies fastest.
    pub block: u64,
    /// The warp's number in the block.
    pub warp: u32,
    pub steps: Vec<Step>,
    /// Whether it took more than [`MAX_STEPS`].
    pub is_cut_short: bool,
}

/// Instructions of one line, run by the same lanes, up to an access or a barrier.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub place: Place,
    /// Bit `i` is set if lane `i` takes part.
    pub lanes: u32,
    pub event: Option<Event>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Access(Box<Access>),
    Barrier,
    /// A shuffle, a vote or `sync_warp`.
    WarpOperation,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Access {
    /// An index into [`Trace::buffers`].
    pub buffer: usize,
    pub kind: AccessKind,
    /// For each lane.
    pub bytes: u32,
    /// In bytes from the buffer's start, which is the start of a sector and of bank 0. `None` for a
    /// lane that takes no part.
    pub offsets: [Option<u64>; 32],
    /// Sectors or wavefronts.
    pub transactions: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    Load,
    Store,
    Atomic,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BufferTrace {
    pub name: String,
    pub is_shared: bool,
    pub bytes: u64,
    /// From the module's notes or, without them, from the first access.
    pub element_bytes: u64,
    /// The bytes from row to row of a pitched allocation.
    pub pitch: Option<u64>,
    /// By element. For a shared array, only the first block's accesses.
    pub touched: BTreeMap<u64, Touched>,
}

/// Who used an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Touched {
    pub reads: u32,
    /// Atomics among them.
    pub writes: u32,
    pub first_reader: Option<Thread>,
    pub first_writer: Option<Thread>,
}

/// A block's number in the grid and a thread's in the block, where x varies fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thread {
    pub block: u64,
    pub thread: u32,
}
