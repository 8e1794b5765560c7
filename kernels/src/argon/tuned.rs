//! Forces from a tile's halo in shared memory, and a whole step in one kernel.
//!
//! # Safety
//! Both kernels need a block of [`TILE`] threads for each tile, the `census`, `halos`, `lengths`
//! and `rows` that [`list_tiles`](super::tiles::list_tiles) wrote, and an element for each atom in
//! every other buffer.

use core::array::from_fn;

use cuda_std::prelude::*;
use cuda_std::vector::U32x4;
use cuda_std::{shared_array, unroll};

use super::cells::{Status, signal};
use super::physics::{Felt, NOWHERE, Position, Space, Sum, Vector, kick};
use super::rows::{MOST_ROWS, ROW};
use super::tiles::{Census, HALO, TILE};

/// Atoms that a thread fetches for the halo before it waits for any of them.
const IN_FLIGHT: usize = 3;

/// Does what [`forces`](super::forces) does.
///
/// # Safety
/// See the [module](self).
#[kernel(launch_bounds(320, 4))]
pub unsafe fn tile_forces(
    space: Space,
    positions: *const U32x4,
    census: &[Census],
    halos: *const u32,
    lengths: *const u32,
    rows: *const U32x4,
    felt: *mut Felt,
) {
    let halo = shared_array![U32x4; HALO + 1];
    // SAFETY: the caller vouches for the lists, and they give atom `i` to this thread alone.
    unsafe {
        if let Some((i, _, sum)) = sum_pairs(&space, positions, census, halos, lengths, rows, halo)
        {
            *felt.add(i) = sum.finish(&space);
        }
    }
}

/// Finds the forces, ends one step and begins the next, which is number `step`. It also empties
/// the cells, in case that one needs new lists.
///
/// # Safety
/// See the [module](self). `filled` has an element for each tile, and `moved` is not `positions`.
#[kernel(launch_bounds(320, 4))]
pub unsafe fn tile_step(
    space: Space,
    positions: *const U32x4,
    census: &[Census],
    halos: *const u32,
    lengths: *const u32,
    rows: *const U32x4,
    listed_at: *const U32x4,
    moved: *mut U32x4,
    velocities: *mut Vector,
    filled: *mut u32,
    status: *mut Status,
    step: u32,
) {
    let halo = shared_array![U32x4; HALO + 1];
    // SAFETY: the caller vouches for the lists, and they give atom `i` to this thread alone.
    unsafe {
        if thread::thread_idx_x() == 0 {
            *filled.add(thread::block_idx_x() as usize) = 0;
        }
        // ANCHOR: step
        let summed = sum_pairs(&space, positions, census, halos, lengths, rows, halo);
        let Some((i, atom, sum)) = summed else { return };
        // Nothing asks for the energy, so the compiler drops it from the loop.
        let force = sum.finish(&space).force;
        let (velocity, listed_at) = (*velocities.add(i), *listed_at.add(i));
        let velocity = kick(kick(velocity, force), force);
        let position = space.drift(atom, velocity);
        *velocities.add(i) = velocity;
        // Other blocks still need the old position, so the new one goes to a second buffer.
        *moved.add(i) = U32x4::new(position);
        if space.has_strayed(*listed_at, position) {
            signal(&raw mut (*status).stale_at, step);
        }
        // ANCHOR_END: step
    }
}

/// The number, position and sum of this thread's atom, if it has one.
///
/// # Safety
/// See the [module](self). The whole block calls this, and `halo` has `HALO + 1` shared elements.
#[inline(always)]
unsafe fn sum_pairs(
    space: &Space,
    positions: *const U32x4,
    census: &[Census],
    halos: *const u32,
    lengths: *const u32,
    rows: *const U32x4,
    halo: *mut U32x4,
) -> Option<(usize, Position, Sum)> {
    let (tile, t) = (thread::block_idx_x() as usize, thread::thread_idx_x());
    let Census { own, halo: size } = census[tile];
    // SAFETY: places stay under `size`, rows under `length`, and a row's offsets within the halo.
    unsafe {
        let (halos, mine) = (halos.add(tile * HALO), tile * TILE + t as usize);
        let rows = rows.add(tile * MOST_ROWS * TILE + t as usize);
        // ANCHOR: tile
        // Lists are read once a step and are too large to cache, unlike the positions.
        let row = |r: u32| U32x4::load_streaming(rows.add(r as usize * TILE));
        let length = if t < own { *lengths.add(mine) } else { 0 };
        let mut next = if length > 0 { row(0) } else { U32x4::splat(0) };

        let atom_at = |place: u32| *halos.add(place as usize) as usize;
        let mut first = t;
        while first < size {
            // Past the end, fetch the first again: a branch would make each load wait for the last.
            let places: [_; IN_FLIGHT] = from_fn(|k| first + (k * TILE) as u32);
            let places = places.map(|place| if place < size { place } else { first });
            let fetched = places.map(|place| *positions.add(atom_at(place)));
            unroll!(for k in 0..IN_FLIGHT {
                *halo.add(places[k] as usize) = fetched[k];
            });
            first += (IN_FLIGHT * TILE) as u32;
        }
        if t == 0 {
            *halo.add(size as usize) = U32x4::new(NOWHERE);
        }
        // No thread may read the halo before all have filled it.
        thread::sync_threads();
        if t >= own {
            return None;
        }

        let (i, atom) = (atom_at(t), (*halo.add(t as usize)).to_array());
        let mut sum = Sum::default();
        for r in 0..length {
            // The next row is on its way while this one is worked on.
            let offsets = next;
            next = row((r + 1).min(length - 1));
            unroll!(for k in 0..(ROW as usize) {
                let offset = offsets[k / 2] >> (k % 2 * 16) & 0xFFFF;
                sum.add(space, atom, (*halo.byte_add(offset as usize)).to_array());
            });
        }
        // ANCHOR_END: tile
        Some((i, atom, sum))
    }
}
