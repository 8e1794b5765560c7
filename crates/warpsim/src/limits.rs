//! The simulated card.

/// What a card offers, and so what it refuses.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub name: &'static str,
    pub compute_capability: (u32, u32),
    pub multiprocessors: u32,
    pub memory_bytes: usize,
    pub warp_size: u32,
    pub max_threads_per_block: u32,
    pub max_block: [u32; 3],
    pub max_grid: [u32; 3],
    pub max_threads_per_multiprocessor: u32,
    pub max_blocks_per_multiprocessor: u32,
    /// Static and dynamic together, unless a kernel opts in to more.
    pub shared_bytes_per_block: u32,
    /// Also the most that a kernel can opt in to.
    pub shared_bytes_per_multiprocessor: u32,
    pub constant_bytes: u32,
    pub parameter_bytes: u32,
    pub local_bytes_per_thread: u32,
    /// What a kernel's `malloc` can hand out.
    pub heap_bytes: usize,
    /// The pitch of a pitched allocation is a multiple of this.
    pub pitch_alignment: usize,
}

/// A Turing card (sm_75), the oldest that the course supports, with less memory than a laptop.
pub const GPU: Limits = Limits {
    name: "warpsim",
    compute_capability: (7, 5),
    multiprocessors: 40,
    memory_bytes: 2 << 30,
    warp_size: 32,
    max_threads_per_block: 1024,
    max_block: [1024, 1024, 64],
    max_grid: [i32::MAX as u32, 65_535, 65_535],
    max_threads_per_multiprocessor: 1024,
    max_blocks_per_multiprocessor: 16,
    shared_bytes_per_block: 48 << 10,
    shared_bytes_per_multiprocessor: 64 << 10,
    constant_bytes: 64 << 10,
    parameter_bytes: 32_764,
    local_bytes_per_thread: 512 << 10,
    heap_bytes: 8 << 20,
    pitch_alignment: 512,
};

impl Limits {
    /// How many blocks of this size one multiprocessor holds at once.
    pub fn resident_blocks(&self, threads: u32, shared_bytes: u32) -> u32 {
        let by_threads = self.max_threads_per_multiprocessor
            / self.warp_size
            / threads.div_ceil(self.warp_size).max(1);
        let by_shared = self.shared_bytes_per_multiprocessor / shared_bytes.max(1);
        self.max_blocks_per_multiprocessor.min(by_threads).min(by_shared)
    }
}
