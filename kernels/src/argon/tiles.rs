//! Lists that point into shared memory.
//!
//! A *tile* is a large cell that belongs to one block. Its *halo* is its own atoms, followed by
//! all others within the list's radius of it. An atom's list names places in that halo.

use cuda_std::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::prelude::*;
use cuda_std::shared_array;
use cuda_std::vector::U32x4;

use super::cells::{Cells, Status, signal};
use super::physics::{NOWHERE, Position, Space, separation};
use super::rows::{self, MOST_ROWS, OVERRUN};

/// A tile is at most this many lattice cells wide, so it starts with at most 256 atoms.
pub const LATTICE_CELLS: u32 = 4;
/// Threads in a block, and so the room in a tile. The spare ones are for atoms that wander in.
pub const TILE: usize = 320;
/// The room in a halo. Its last atom is followed by [`NOWHERE`], with which lists are padded.
pub const HALO: usize = 2560;

/// How many atoms a tile has, and how many its halo.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Census {
    pub own: u32,
    pub halo: u32,
}

/// If the lists are stale, finds each tile's halo and lists its atoms' neighbours. Row r of
/// thread t is `rows[(tile * MOST_ROWS + r) * TILE + t]`.
///
/// # Safety
/// There is a block of [`TILE`] threads for each cell, and `cells.room` is [`TILE`]. For each cell
/// `census` has one element, `halos` [`HALO`], `lengths` [`TILE`] and `rows` `MOST_ROWS * TILE`.
#[kernel(launch_bounds(320, 4))]
pub unsafe fn list_tiles(
    space: Space,
    cells: Cells,
    positions: &[U32x4],
    filled: &[u32],
    members: &[u32],
    census: *mut Census,
    halos: *mut u32,
    lengths: *mut u32,
    rows: *mut u128,
    by_bank: u32,
    status: *mut Status,
    step: u32,
) {
    let (tile, t) = (thread::block_idx_x() as usize, thread::thread_idx_x() as usize);
    // SAFETY: no thread of this kernel writes that field.
    if unsafe { (*status).stale_at } != step {
        return;
    }
    let halo = shared_array![U32x4; HALO + OVERRUN];
    let taken = shared_array![u32; 1];
    let own = filled[tile].min(cells.room);
    // SAFETY: `status` is valid.
    let overflow = || unsafe { signal(&raw mut (*status).overflowed, 1) };

    // SAFETY: places are checked against `HALO`, and each goes to one thread.
    let size = unsafe {
        if t == 0 {
            *taken = own;
        }
        // No thread may take a place before the counter is set.
        thread::sync_threads();
        let bounds = Bounds::of(cells, tile);
        for cell in cells.around(tile).filter(|&cell| t < filled[cell] as usize) {
            let j = members[cell * TILE + t];
            let position = positions[j as usize];
            let place = if cell == tile {
                t
            } else if bounds.distance_squared(*position) < space.list_radius_squared {
                AtomicU32::from_ptr(taken).fetch_add(1, Relaxed) as usize
            } else {
                continue;
            };
            if place < HALO {
                *halo.add(place) = position;
                *halos.add(tile * HALO + place) = j;
            } else {
                overflow();
            }
        }
        // The count is final only when every thread has been through its cells.
        thread::sync_threads();
        let size = HALO.min(*taken as usize);
        if t < OVERRUN {
            *halo.add(size + t) = U32x4::new(NOWHERE);
        }
        if t == 0 {
            *census.add(tile) = Census { own, halo: size as u32 };
        }
        // The search below runs on into the padding.
        thread::sync_threads();
        size
    };
    if t >= own as usize {
        return;
    }

    // SAFETY: the halo is written up to `size + OVERRUN`, and the rows of thread `t` are its own.
    unsafe {
        let atom = (*halo.add(t)).to_array();
        // All lanes try the same place at once, which shared memory broadcasts.
        let is_near = |place| space.are_neighbours(atom, (*halo.add(place as usize)).to_array());
        let store = |r, row| *rows.add((tile * MOST_ROWS + r as usize) * TILE + t) = row;
        let length = match by_bank {
            0 => rows::as_found(size as u32, is_near, store),
            _ => rows::by_bank(size as u32, is_near, store),
        };
        *lengths.add(tile * TILE + t) = length.unwrap_or(0);
        if length.is_none() {
            overflow();
        }
    }
}

/// The cube that a tile covers, in ticks.
struct Bounds {
    centre: Position,
    half_width: f32,
}

impl Bounds {
    #[inline(always)]
    fn of(cells: Cells, tile: usize) -> Self {
        let half_width = (1 << 31) / cells.side;
        let [x, y, z] = cells.place(tile).map(|place| (2 * place + 1) * half_width);
        Self { centre: [x, y, z, 0], half_width: half_width as f32 }
    }

    #[inline(always)]
    fn distance_squared(&self, position: Position) -> f32 {
        let (from_centre, _) = separation(self.centre, position);
        let [x, y, z] = from_centre.map(|d| (d.abs() - self.half_width).max(0.0));
        x * x + y * y + z * z
    }
}
