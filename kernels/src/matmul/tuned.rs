//! The warp-tiled, double-buffered kernel, in the three sizes of [`TILINGS`].
//!
//! A block walks along k a slab at a time. For each step of k, a slab holds the tile's column of
//! `a` and its row of `b`, in quads. A quad's four rows (or columns) are a quarter of the tile
//! apart. So neighbouring lanes touch neighbouring elements of global memory, whatever its
//! alignment, and yet every access to shared memory moves 16 bytes.

use cuda_std::prelude::*;
use cuda_std::vector::F32x4;
use cuda_std::{GpuFloat, shared_array, unroll};

use super::tiling::{LANES_X, LANES_Y, TILINGS, Tiling};
use super::{Matrix, matrices};

macro_rules! kernel_for {
    ($name:ident, $tiling:literal, $threads:literal, $blocks:literal) => {
        #[kernel(launch_bounds($threads, $blocks))]
        pub unsafe fn $name(a: *const f32, b: *const f32, c: *mut f32, m: u32, n: u32, k: u32) {
            let slabs = shared_array![F32x4; 2 * TILINGS[$tiling].slab()];
            // SAFETY: there is room for two slabs, and the launch has this tiling's shape.
            unsafe { Thread::<$tiling>::new(matrices(a, b, c, m, n, k)).multiply(slabs) }
        }
    };
}

// The last number is the blocks that must fit on a multiprocessor, which caps the registers.
kernel_for!(tuned_128x256, 0, 256, 1);
kernel_for!(tuned_64x128, 1, 128, 3);
kernel_for!(tuned_32x64, 2, 128, 4);

// These arrays have room for any tiling. What a kernel does not use costs it no register.
/// A thread's patch of `c`.
type Sums = [[f32; 8]; 16];
/// Quads of `a` and quads of `b`, in registers.
type Quads = ([F32x4; 4], [F32x4; 4]);
const NO_QUADS: Quads = ([F32x4::splat(0.0); 4], [F32x4::splat(0.0); 4]);

/// One thread's place in the work, under tiling number `T`.
struct Thread<const T: usize> {
    matrices: [Matrix; 3],
    /// The first row and column of the block's tile.
    top: u32,
    left: u32,
    /// The thread's first quad of rows, and of columns.
    y: u32,
    x: u32,
}

impl<const T: usize> Thread<T> {
    const TILING: Tiling = TILINGS[T];
    const DEPTH: u32 = Self::TILING.depth;
    /// Quads down and across the tile. That is also how far apart a quad's rows or columns are.
    const DOWN: u32 = Self::TILING.height() / 4;
    const ACROSS: u32 = Self::TILING.width() / 4;

    // ANCHOR: place
    #[inline(always)]
    fn new(matrices @ [_, _, c]: [Matrix; 3]) -> Self {
        let Tiling { warps, patch, .. } = Self::TILING;
        let (height, width) = (Self::TILING.height(), Self::TILING.width());
        let (warp, lane) = (thread::thread_idx_x() / 32, thread::thread_idx_x() % 32);
        // Lanes zigzag over two rows. Each four then read only two quads of `a` and two of `b`,
        // which lets shared memory serve half a warp in one pass.
        let (lane_y, lane_x) = (lane / 16 * 2 + lane % 2, lane / 2 % LANES_X);
        Self {
            matrices,
            // A tile that hangs over the edge slides back inside, where it needs no guards.
            top: (thread::block_idx_y() * height).min(c.rows.saturating_sub(height)),
            left: (thread::block_idx_x() * width).min(c.columns.saturating_sub(width)),
            y: warp / warps.1 * LANES_Y * (patch.0 / 4) as u32 + lane_y,
            x: warp % warps.1 * LANES_X * (patch.1 / 4) as u32 + lane_x,
        }
    }
    // ANCHOR_END: place

    // ANCHOR: multiply
    #[inline(always)]
    unsafe fn multiply(&self, slabs: *mut F32x4) {
        let k = self.matrices[0].columns;
        let mut sums: Sums = [[0.0; 8]; 16];
        // SAFETY: the block reads one slab while it writes the other, and swaps them at a barrier.
        unsafe {
            let (mut start, mut slab) = (0, 0);
            self.stash(slabs, self.fetch(0));
            thread::sync_threads();
            let mut operands = self.read(slabs, 0);
            // This barrier only stops LLVM from moving that read into the loop, and the loop's
            // last read round to join it. Each turn would then begin with a wait.
            thread::sync_threads();
            loop {
                // Ask for the next slab now. It has this whole slab's arithmetic in which to come.
                start += Self::DEPTH;
                let cargo = self.fetch(start);
                unroll!(for step in 0..(Self::DEPTH) {
                    if step == Self::DEPTH - 1 {
                        // The other slab was last read before the previous barrier, so one will do.
                        slab = Self::TILING.slab() - slab;
                        self.stash(slabs.add(slab), cargo);
                        thread::sync_threads();
                    }
                    // Likewise, ask for the next step's operands before using this step's.
                    let next = self.read(slabs.add(slab), (step + 1) % Self::DEPTH);
                    Self::accumulate(&mut sums, operands);
                    operands = next;
                });
                if start >= k {
                    break;
                }
            }
            self.write(&sums);
        }
    }
    // ANCHOR_END: multiply

    /// The step and the quad of the thread's `i`th load of `a`. Lanes run along a row, which is k.
    #[inline(always)]
    fn a_load(i: usize) -> (u32, u32) {
        let (thread, stride) = (thread::thread_idx_x(), Self::TILING.threads() / Self::DEPTH);
        (thread % Self::DEPTH, thread / Self::DEPTH + stride * i as u32)
    }

    /// The same for `b`, whose rows run across the tile.
    #[inline(always)]
    fn b_load(i: usize) -> (u32, u32) {
        let (thread, stride) = (thread::thread_idx_x(), Self::TILING.threads() / Self::ACROSS);
        (thread / Self::ACROSS + stride * i as u32, thread % Self::ACROSS)
    }

    /// Global memory to registers: the thread's share of the slab that begins at step `start`.
    #[inline(always)]
    fn fetch(&self, start: u32) -> Quads {
        let [a, _, c] = self.matrices;
        let tile_fits = c.contains(Self::TILING.height() - 1, Self::TILING.width() - 1);
        // One test for the whole slab, in place of one for each element.
        if tile_fits & (start + Self::DEPTH <= a.columns) {
            // SAFETY: the whole slab is inside both matrices.
            self.fetch_with(start, |it, row, column, right| unsafe {
                *it.pointer(row, column).add(right as usize)
            })
        } else {
            self.fetch_with(start, |it, row, column, right| it.get(row, column + right))
        }
    }

    /// `get` takes the constant part of a column separately, so that it can go in the instruction.
    #[inline(always)]
    fn fetch_with(&self, start: u32, get: impl Fn(Matrix, u32, u32, u32) -> f32) -> Quads {
        let ([a, b, _], mut cargo) = (self.matrices, NO_QUADS);
        unroll!(for i in 0..(Self::TILING.cargo().0) {
            let (step, quad) = Self::a_load(i);
            unroll!(for j in 0..4 {
                cargo.0[i][j as usize] = get(a, self.top + quad + j * Self::DOWN, start + step, 0);
            });
        });
        unroll!(for i in 0..(Self::TILING.cargo().1) {
            let (step, quad) = Self::b_load(i);
            unroll!(for j in 0..4 {
                cargo.1[i][j as usize] = get(b, start + step, self.left + quad, j * Self::ACROSS);
            });
        });
        cargo
    }

    /// Where a slab keeps a quad of `a`. Those of `b` are [`Self::DOWN`] further on.
    #[inline(always)]
    fn at(slab: *mut F32x4, (step, quad): (u32, u32)) -> *mut F32x4 {
        slab.wrapping_add(step as usize * Self::TILING.pitch() as usize + quad as usize)
    }

    /// Registers to shared memory.
    #[inline(always)]
    unsafe fn stash(&self, slab: *mut F32x4, (a, b): Quads) {
        // SAFETY: each quad of the slab belongs to one load of one thread.
        unsafe {
            unroll!(for i in 0..(Self::TILING.cargo().0) {
                *Self::at(slab, Self::a_load(i)) = a[i];
            });
            unroll!(for i in 0..(Self::TILING.cargo().1) {
                *Self::at(slab, Self::b_load(i)).add(Self::DOWN as usize) = b[i];
            });
        }
    }

    /// Shared memory to registers: what the thread's patch needs for one step.
    #[inline(always)]
    unsafe fn read(&self, slab: *mut F32x4, step: u32) -> Quads {
        let (mut a, mut b) = NO_QUADS;
        // SAFETY: the thread's quads are within the tile.
        unsafe {
            unroll!(for p in 0..(Self::TILING.patch.0 / 4) {
                a[p] = *Self::at(slab, (step, self.y)).add(p * LANES_Y as usize);
            });
            unroll!(for q in 0..(Self::TILING.patch.1 / 4) {
                b[q] =
                    *Self::at(slab, (step, self.x)).add(Self::DOWN as usize + q * LANES_X as usize);
            });
        }
        (a, b)
    }

    #[inline(always)]
    fn accumulate(sums: &mut Sums, (a, b): Quads) {
        unroll!(for p in 0..(Self::TILING.patch.0) {
            unroll!(for q in 0..(Self::TILING.patch.1) {
                // Odd rows run backwards, so each multiply-add shares an operand with the one
                // before, and the GPU need not read it from the register file again.
                let q = if p % 2 == 1 { Self::TILING.patch.1 - 1 - q } else { q };
                sums[p][q] = a[p / 4][p % 4].mul_add(b[q / 4][q % 4], sums[p][q]);
            });
        });
    }

    /// Registers to global memory.
    #[inline(always)]
    unsafe fn write(&self, sums: &Sums) {
        let c = self.matrices[2];
        // A tile that slid back overlaps its neighbours, and leaves those elements to them.
        let own_top = thread::block_idx_y() * Self::TILING.height();
        let own_left = thread::block_idx_x() * Self::TILING.width();
        unroll!(for p in 0..(Self::TILING.patch.0 as u32) {
            let row = self.top + self.y + p / 4 * LANES_Y + p % 4 * Self::DOWN;
            let first = c.pointer(row, self.left + self.x);
            if (own_top..c.rows).contains(&row) {
                unroll!(for q in 0..(Self::TILING.patch.1 as u32) {
                    let right = q / 4 * LANES_X + q % 4 * Self::ACROSS;
                    if (own_left..c.columns).contains(&(self.left + self.x + right)) {
                        // SAFETY: the element is in bounds, and no other thread has it.
                        unsafe {
                            *first.wrapping_add(right as usize) = sums[p as usize][q as usize]
                        };
                    }
                });
            }
        });
    }
}
