//! The three tile sizes of the tuned kernel, and the choice between them.
//!
//! A quad is four values that share 16 bytes of shared memory: of four rows of `a`, or of four
//! columns of `b`.

/// A warp's lanes form 4 rows of 8.
pub const LANES_Y: u32 = 4;
pub const LANES_X: u32 = 8;

// ANCHOR: tilings
/// How a block shares its tile of `c` among warps and threads.
#[derive(Clone, Copy)]
pub struct Tiling {
    pub kernel: &'static str,
    /// Warps down and across the block's tile.
    pub warps: (u32, u32),
    /// Rows and columns of a thread's patch, each a multiple of 4.
    pub patch: (usize, usize),
    /// Columns of `a`, and rows of `b`, in one slab.
    pub depth: u32,
    /// Its speed on a large matrix, in per cent of the first one's, on an H100.
    speed: u64,
}

#[rustfmt::skip]
pub const TILINGS: [Tiling; 3] = [
    Tiling { kernel: "tuned_128x256", warps: (2, 4), patch: (16, 8), depth: 8, speed: 100 },
    Tiling { kernel: "tuned_64x128", warps: (2, 2), patch: (8, 8), depth: 16, speed: 95 },
    Tiling { kernel: "tuned_32x64", warps: (2, 2), patch: (4, 4), depth: 32, speed: 75 },
];

/// The tiling that should finish an `m` × `n` product first. Large tiles do the most arithmetic
/// for each load, but may be too few to share out evenly, or hang far over the edge.
pub fn fastest(m: u32, n: u32, multiprocessors: u32) -> Tiling {
    let time = |it: &Tiling| {
        let tiles = u64::from(m.div_ceil(it.height())) * u64::from(n.div_ceil(it.width()));
        let on_the_busiest = tiles.div_ceil(multiprocessors.into());
        on_the_busiest * u64::from(it.height() * it.width()) / it.speed
    };
    TILINGS.into_iter().min_by_key(time).expect("a tiling")
}
// ANCHOR_END: tilings

impl Tiling {
    pub const fn threads(self) -> u32 {
        self.warps.0 * self.warps.1 * 32
    }

    /// Rows of the block's tile.
    pub const fn height(self) -> u32 {
        self.warps.0 * LANES_Y * self.patch.0 as u32
    }

    /// Columns of the block's tile.
    pub const fn width(self) -> u32 {
        self.warps.1 * LANES_X * self.patch.1 as u32
    }

    /// Quads from one step of a slab to the next: `a`'s, then `b`'s, then one of padding, which
    /// puts the steps in different banks.
    pub const fn pitch(self) -> u32 {
        (self.height() + self.width()) / 4 + 1
    }

    /// Quads in a slab.
    pub const fn slab(self) -> usize {
        (self.depth * self.pitch()) as usize
    }

    /// The quads of `a` and of `b` that each thread brings to a slab.
    pub const fn cargo(self) -> (usize, usize) {
        let each = 4 * self.threads() / self.depth;
        ((self.height() / each) as usize, (self.width() / each) as usize)
    }
}
