//! What a launch asked of the hardware.

use std::ops::AddAssign;
use std::sync::Arc;

use crate::{Place, Source, Trace};

/// The counts of one launch.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub kernel: String,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub total: Counts,
    /// The lines that ran, in source order.
    pub lines: Vec<(Place, Counts)>,
    /// The module's source files, as far as they are at hand.
    pub sources: Arc<[Source]>,
    /// Present if the launch was watched with `trace` set.
    pub trace: Option<Trace>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// PTX instructions, counted once for each warp.
    pub instructions: u64,
    /// The lanes that were at those instructions: 32 times as many if no warp diverged.
    pub active_lanes: u64,
    /// Conditional branches, counted once for each warp.
    pub branches: u64,
    /// Branches that some of a warp's lanes took and others did not.
    pub divergent_branches: u64,
    /// Block barriers, counted once for each warp.
    pub barriers: u64,
    /// Atomic read-modify-writes, counted once for each thread.
    pub atomics: u64,
    /// Those of the atomics that went to shared memory.
    pub shared_atomics: u64,
    /// The wavefronts that bank conflicts added to them. Lanes that update one word count as one.
    pub shared_atomic_conflicts: u64,
    /// Floating-point operations, counted once for each thread. A fused multiply-add is two.
    pub flops: u64,
    pub global_load: Traffic,
    pub global_store: Traffic,
    pub shared_load: Traffic,
    pub shared_store: Traffic,
}

/// The loads or the stores to one kind of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// Instructions, counted once for each warp.
    pub requests: u64,
    /// 32-byte sectors of global memory, or wavefronts of shared memory.
    pub transactions: u64,
    /// The bytes that the threads asked for.
    pub bytes: u64,
    /// Wavefronts that were needed only because lanes wanted different words of one bank.
    pub conflicts: u64,
}

impl Counts {
    /// The bank conflicts of loads, stores and atomics together.
    pub fn bank_conflicts(&self) -> u64 {
        self.shared_load.conflicts + self.shared_store.conflicts + self.shared_atomic_conflicts
    }

    /// Every count, under a name fit for JSON.
    pub fn named(&self) -> [(&'static str, u64); 23] {
        [
            ("instructions", self.instructions),
            ("active_lanes", self.active_lanes),
            ("branches", self.branches),
            ("divergent_branches", self.divergent_branches),
            ("barriers", self.barriers),
            ("atomics", self.atomics),
            ("shared_atomics", self.shared_atomics),
            ("shared_atomic_conflicts", self.shared_atomic_conflicts),
            ("flops", self.flops),
            ("global_load_requests", self.global_load.requests),
            ("global_load_sectors", self.global_load.transactions),
            ("global_load_bytes", self.global_load.bytes),
            ("global_store_requests", self.global_store.requests),
            ("global_store_sectors", self.global_store.transactions),
            ("global_store_bytes", self.global_store.bytes),
            ("shared_load_requests", self.shared_load.requests),
            ("shared_load_wavefronts", self.shared_load.transactions),
            ("shared_load_conflicts", self.shared_load.conflicts),
            ("shared_load_bytes", self.shared_load.bytes),
            ("shared_store_requests", self.shared_store.requests),
            ("shared_store_wavefronts", self.shared_store.transactions),
            ("shared_store_conflicts", self.shared_store.conflicts),
            ("shared_store_bytes", self.shared_store.bytes),
        ]
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.active_lanes += other.active_lanes;
        self.branches += other.branches;
        self.divergent_branches += other.divergent_branches;
        self.barriers += other.barriers;
        self.atomics += other.atomics;
        self.shared_atomics += other.shared_atomics;
        self.shared_atomic_conflicts += other.shared_atomic_conflicts;
        self.flops += other.flops;
        self.global_load += other.global_load;
        self.global_store += other.global_store;
        self.shared_load += other.shared_load;
        self.shared_store += other.shared_store;
    }
}

impl AddAssign for Traffic {
    fn add_assign(&mut self, other: Self) {
        self.requests += other.requests;
        self.transactions += other.transactions;
        self.bytes += other.bytes;
        self.conflicts += other.conflicts;
    }
}
