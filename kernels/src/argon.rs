//! Chapter 15: molecular dynamics of argon.
//!
//! A step is [`begin_step`], new lists if they are stale, [`forces`] and [`end_step`].

#![allow(clippy::too_many_arguments, reason = "a kernel names each of its buffers")]

pub mod cells;
pub mod physics;
pub mod rows;
pub mod tiles;
pub mod tuned;

use cuda_std::atomic::{AtomicF64, Ordering::Relaxed};
use cuda_std::prelude::*;
use cuda_std::vector::U32x4;
use cuda_std::warp;

use cells::{Status, signal};
use physics::{Felt, Space, Sum, Totals, Vector, kick};

/// Rescales the velocities if `wanted_kinetic` is above zero, then kicks and moves each atom.
///
/// # Safety
/// `positions` and `velocities` have as many elements as `felt`.
// ANCHOR: begin_step
#[kernel]
pub unsafe fn begin_step(
    space: Space,
    felt: &[Felt],
    listed_at: &[U32x4],
    positions: *mut U32x4,
    velocities: *mut Vector,
    totals: &Totals,
    wanted_kinetic: f32,
    status: *mut Status,
    step: u32,
) {
    let i = thread::index_1d() as usize;
    if i >= felt.len() {
        return;
    }
    let scale = if wanted_kinetic > 0.0 { totals.rescaling(wanted_kinetic) } else { 1.0 };
    // SAFETY: element `i` is this thread's.
    unsafe {
        let velocity = kick((*velocities.add(i)).map(|v| v * scale), felt[i].force);
        let position = space.drift(**positions.add(i), velocity);
        *velocities.add(i) = velocity;
        *positions.add(i) = U32x4::new(position);
        if space.has_strayed(*listed_at[i], position) {
            signal(&raw mut (*status).stale_at, step);
        }
    }
}
// ANCHOR_END: begin_step

/// Finds what each atom feels from those in its list.
///
/// # Safety
/// `felt` has an element for each atom.
// ANCHOR: forces
#[kernel]
pub unsafe fn forces(
    space: Space,
    positions: &[U32x4],
    lengths: &[u32],
    lists: &[u32],
    felt: *mut Felt,
) {
    let (i, n) = (thread::index_1d() as usize, positions.len());
    if i >= n {
        return;
    }
    let (atom, mut sum) = (positions[i].to_array(), Sum::default());
    for k in 0..lengths[i] as usize {
        let j = lists[k * n + i] as usize;
        sum.add(&space, atom, positions[j].to_array());
    }
    // SAFETY: element `i` is this thread's.
    unsafe { *felt.add(i) = sum.finish(&space) };
}
// ANCHOR_END: forces

/// Kicks each atom again, and adds its energies to `totals`.
///
/// # Safety
/// `velocities` has as many elements as `felt`, and blocks are made of whole warps.
#[kernel]
pub unsafe fn end_step(felt: &[Felt], velocities: *mut Vector, totals: *mut Totals) {
    let stride = (thread::grid_dim_x() * thread::block_dim_x()) as usize;
    let mut mine = Totals::default();
    for i in (thread::index_1d() as usize..felt.len()).step_by(stride) {
        // SAFETY: element `i` is this thread's.
        let velocity = unsafe { &mut *velocities.add(i) };
        *velocity = kick(*velocity, felt[i].force);
        mine.add(*velocity, &felt[i]);
    }
    // SAFETY: every lane gets here, and `totals` is valid.
    unsafe {
        add_by_warp(&raw mut (*totals).kinetic, mine.kinetic);
        add_by_warp(&raw mut (*totals).potential, mine.potential);
        add_by_warp(&raw mut (*totals).pairs, mine.pairs);
    }
}

/// Adds every lane's `value` to `total`, with one atomic.
///
/// # Safety
/// All 32 lanes call this, and every access to `total` is atomic.
#[inline(always)]
unsafe fn add_by_warp(total: *mut f64, mut value: f64) {
    // SAFETY: the caller vouches for both.
    unsafe {
        for lanes in [16, 8, 4, 2, 1] {
            value += warp::warp_shuffle_xor(u32::MAX, value, lanes, 32).0;
        }
        if warp::lane_id() == 0 {
            AtomicF64::from_ptr(total).fetch_add(value, Relaxed);
        }
    }
}
