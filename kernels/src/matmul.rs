//! Kernels of lesson 13: `c = a × b`, where `a` is m × k, `b` is k × n and `c` is m × n.
//!
//! Every kernel adds an element's k products in the same order, so all give the same bits.
//!
//! # Safety
//! For every kernel: each matrix is stored row by row and has fewer than 2³² elements, and the
//! launch has the kernel's own block shape and a block for each of its tiles of `c`.
#![allow(clippy::missing_safety_doc, reason = "it is the same for all")]

use cuda_std::prelude::*;
use cuda_std::{GpuFloat, shared_array, unroll};

pub mod tiling;
pub mod tuned;

/// The threads along each side of a block, in all but the tuned kernels.
pub const SIDE: u32 = 16;
/// The elements along each side of a thread's patch of `c`, in [`registers`].
pub const PATCH: u32 = 4;

// ANCHOR: matrix
/// A matrix in global memory, stored row by row.
#[derive(Clone, Copy)]
struct Matrix {
    start: *mut f32,
    rows: u32,
    columns: u32,
}

impl Matrix {
    #[inline(always)]
    fn contains(self, row: u32, column: u32) -> bool {
        row < self.rows && column < self.columns
    }

    #[inline(always)]
    fn pointer(self, row: u32, column: u32) -> *mut f32 {
        self.start.wrapping_add((row * self.columns + column) as usize)
    }

    /// Outside the matrix it is zero, which adds nothing to a product.
    #[inline(always)]
    fn get(self, row: u32, column: u32) -> f32 {
        if self.contains(row, column) {
            // SAFETY: the element is in bounds.
            unsafe { *self.pointer(row, column) }
        } else {
            0.0
        }
    }

    /// Outside the matrix it does nothing. No other thread may use this element.
    #[inline(always)]
    unsafe fn set(self, row: u32, column: u32, value: f32) {
        if self.contains(row, column) {
            // SAFETY: the element is in bounds, and the caller's alone.
            unsafe { *self.pointer(row, column) = value };
        }
    }
}
// ANCHOR_END: matrix

/// The three matrices of a kernel's parameters.
#[inline(always)]
fn matrices(a: *const f32, b: *const f32, c: *mut f32, m: u32, n: u32, k: u32) -> [Matrix; 3] {
    let matrix = |start, rows, columns| Matrix { start, rows, columns };
    [matrix(a.cast_mut(), m, k), matrix(b.cast_mut(), k, n), matrix(c, m, n)]
}

// ANCHOR: naive
/// Computes one element of `c`, which no other thread may have.
#[inline(always)]
unsafe fn dot([a, b, c]: [Matrix; 3], row: u32, column: u32) {
    if c.contains(row, column) {
        let product = |sum, i| a.get(row, i).mul_add(b.get(i, column), sum);
        // SAFETY: the element is the caller's alone.
        unsafe { c.set(row, column, (0..a.columns).fold(0.0, product)) };
    }
}

#[kernel]
pub unsafe fn naive(a: *const f32, b: *const f32, c: *mut f32, m: u32, n: u32, k: u32) {
    // Slow on purpose: x picks the row, so a warp's lanes run down a column.
    let row = thread::block_idx_y() * SIDE + thread::thread_idx_x();
    let column = thread::block_idx_x() * SIDE + thread::thread_idx_y();
    // SAFETY: no other thread has this row and column.
    unsafe { dot(matrices(a, b, c, m, n, k), row, column) };
}

#[kernel]
pub unsafe fn coalesced(a: *const f32, b: *const f32, c: *mut f32, m: u32, n: u32, k: u32) {
    let (row, column) = (thread::index_2d().y, thread::index_2d().x);
    // SAFETY: no other thread has this row and column.
    unsafe { dot(matrices(a, b, c, m, n, k), row, column) };
}
// ANCHOR_END: naive

// ANCHOR: tiled
#[kernel]
pub unsafe fn tiled(a: *const f32, b: *const f32, c: *mut f32, m: u32, n: u32, k: u32) {
    let [a, b, c] = matrices(a, b, c, m, n, k);
    let a_tile = shared_array![f32; (SIDE * SIDE) as usize];
    let b_tile = shared_array![f32; (SIDE * SIDE) as usize];
    let at = |row, column| (row * SIDE + column) as usize;
    let (x, y) = (thread::thread_idx_x(), thread::thread_idx_y());
    let (row, column) = (thread::index_2d().y, thread::index_2d().x);

    let mut sum = 0.0;
    // SAFETY: `x`, `y` and `i` are below `SIDE`, and barriers part the writes from the reads.
    unsafe {
        for start in (0..k).step_by(SIDE as usize) {
            // A thread outside `c` stays, because the others need what it loads.
            *a_tile.add(at(y, x)) = a.get(row, start + x);
            *b_tile.add(at(y, x)) = b.get(start + y, column);
            thread::sync_threads(); // The tiles are whole before anyone reads them.
            for i in 0..SIDE {
                sum = (*a_tile.add(at(y, i))).mul_add(*b_tile.add(at(i, x)), sum);
            }
            thread::sync_threads(); // Everyone has read them before they are overwritten.
        }
        c.set(row, column, sum);
    }
}
// ANCHOR_END: tiled

// ANCHOR: registers
#[kernel]
pub unsafe fn registers(a: *const f32, b: *const f32, c: *mut f32, m: u32, n: u32, k: u32) {
    const TILE: u32 = SIDE * PATCH;
    let [a, b, c] = matrices(a, b, c, m, n, k);
    let a_tile = shared_array![f32; (TILE * SIDE) as usize];
    let b_tile = shared_array![f32; (SIDE * TILE) as usize];
    let a_at = |row, i| a_tile.wrapping_add((row * SIDE + i) as usize);
    let b_at = |i, column| b_tile.wrapping_add((i * TILE + column) as usize);
    let (top, left) = (thread::block_idx_y() * TILE, thread::block_idx_x() * TILE);
    // The thread's rows and columns are `SIDE` apart, so that lanes stay side by side.
    let (x, y) = (thread::thread_idx_x(), thread::thread_idx_y());
    let (row, column) = (|p| y + SIDE * p, |q| x + SIDE * q);

    // It stays in registers because, once unrolled, every index into it is a constant.
    let mut sums = [[0.0; PATCH as usize]; PATCH as usize];
    // SAFETY: every index is within its tile, and barriers part the writes from the reads.
    unsafe {
        for start in (0..k).step_by(SIDE as usize) {
            unroll!(for p in 0..PATCH {
                *a_at(row(p), x) = a.get(top + row(p), start + x);
                *b_at(y, column(p)) = b.get(start + y, left + column(p));
            });
            thread::sync_threads();
            unroll!(for i in 0..SIDE {
                // Eight loads feed sixteen multiply-adds.
                let from_a = [0, 1, 2, 3].map(|p| *a_at(row(p), i));
                let from_b = [0, 1, 2, 3].map(|q| *b_at(i, column(q)));
                add_outer_product(&mut sums, from_a, from_b);
            });
            thread::sync_threads();
        }
        unroll!(for p in 0..PATCH {
            unroll!(for q in 0..PATCH {
                c.set(top + row(p), left + column(q), sums[p as usize][q as usize]);
            });
        });
    }
}

/// Adds `a[p] * b[q]` to every `sums[p][q]`.
#[inline(always)]
fn add_outer_product<const P: usize, const Q: usize>(
    sums: &mut [[f32; Q]; P],
    a: [f32; P],
    b: [f32; Q],
) {
    unroll!(for p in 0..P {
        unroll!(for q in 0..Q {
            sums[p][q] = a[p].mul_add(b[q], sums[p][q]);
        });
    });
}
// ANCHOR_END: registers
