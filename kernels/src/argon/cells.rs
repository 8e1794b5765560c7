//! Cell lists: finding each atom's neighbours without trying every pair.

use core::array::from_fn;

use cuda_std::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::prelude::*;
use cuda_std::vector::U32x4;

use super::physics::{Position, Space};

/// The room in an atom's list.
pub const MOST_NEIGHBOURS: usize = 256;

/// The box, cut into `side`³ cells that are at least as wide as the list's radius, unless
/// `side` is 3 or less. Each has room for `room` atoms.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Cells {
    pub side: u32,
    pub room: u32,
}

impl Cells {
    #[inline(always)]
    pub fn count(self) -> usize {
        self.side.pow(3) as usize
    }

    /// The cell that holds this position.
    #[inline(always)]
    pub fn at(self, position: Position) -> usize {
        self.number(from_fn(|axis| {
            ((u64::from(position[axis]) * u64::from(self.side)) >> 32) as u32
        }))
    }

    /// A cell and the 26 that touch it. In a small box, where some are the same, each comes once.
    #[inline(always)]
    pub fn around(self, cell: usize) -> impl Iterator<Item = usize> {
        let (centre, side) = (self.place(cell), self.side);
        let offsets = (0..27).map(|k| [k % 3, k / 3 % 3, k / 9]);
        let distinct = offsets.filter(move |&[x, y, z]| x.max(y).max(z) < side);
        distinct.map(move |offset| {
            self.number(from_fn(|axis| match centre[axis] + offset[axis] {
                0 => side - 1,
                next if next > side => 0,
                next => next - 1,
            }))
        })
    }

    /// A cell's x, y and z, counted in cells.
    #[inline(always)]
    pub fn place(self, cell: usize) -> [u32; 3] {
        let (cell, side) = (cell as u32, self.side);
        [cell % side, cell / side % side, cell / side / side]
    }

    #[inline(always)]
    fn number(self, [x, y, z]: [u32; 3]) -> usize {
        ((z * self.side + y) * self.side + x) as usize
    }
}

// ANCHOR: status
/// What kernels tell later kernels, and now and then the host.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Status {
    /// The last step that needed new lists. They are built in step 0, too.
    pub stale_at: u32,
    pub builds: u32,
    /// Not zero once a cell or a list has run out of room.
    pub overflowed: u32,
}
// ANCHOR_END: status

/// Sets a field of [`Status`], which many threads may do at once.
///
/// # Safety
/// `field` is valid, and this kernel reaches it in no other way.
#[inline(always)]
pub unsafe fn signal(field: *mut u32, value: u32) {
    // SAFETY: the caller vouches for `field`.
    unsafe { AtomicU32::from_ptr(field) }.store(value, Relaxed);
}

/// If the lists are stale, puts each atom in its cell and notes where it is.
///
/// # Safety
/// `listed_at` has an element for each atom, `filled` a zero for each cell, and `members` has
/// `cells.room` elements for each cell.
// ANCHOR: fill_cells
#[kernel]
pub unsafe fn fill_cells(
    cells: Cells,
    positions: &[U32x4],
    listed_at: *mut U32x4,
    filled: *mut u32,
    members: *mut u32,
    status: *mut Status,
    step: u32,
) {
    let i = thread::index_1d() as usize;
    // SAFETY: `i` is an atom, and the atomic gives each slot of a cell to one thread.
    unsafe {
        if i >= positions.len() || (*status).stale_at != step {
            return;
        }
        if i == 0 {
            (*status).builds += 1;
        }
        *listed_at.add(i) = positions[i];
        let cell = cells.at(*positions[i]);
        let slot = AtomicU32::from_ptr(filled.add(cell)).fetch_add(1, Relaxed);
        if slot < cells.room {
            *members.add(cell * cells.room as usize + slot as usize) = i as u32;
        } else {
            signal(&raw mut (*status).overflowed, 1);
        }
    }
}
// ANCHOR_END: fill_cells

/// If the lists are stale, lists each atom's neighbours. Atom i's k-th is `lists[k * n + i]`, so
/// that a warp reads consecutive elements.
///
/// # Safety
/// `lengths` has an element for each atom, and `lists` has [`MOST_NEIGHBOURS`].
#[kernel]
pub unsafe fn list_neighbours(
    space: Space,
    cells: Cells,
    positions: &[U32x4],
    filled: &[u32],
    members: &[u32],
    lengths: *mut u32,
    lists: *mut u32,
    status: *mut Status,
    step: u32,
) {
    let (i, n) = (thread::index_1d() as usize, positions.len());
    // SAFETY: no thread of this kernel writes that field.
    if i >= n || unsafe { (*status).stale_at } != step {
        return;
    }
    // ANCHOR: list
    let (atom, mut length) = (*positions[i], 0);
    for cell in cells.around(cells.at(atom)) {
        let first = cell * cells.room as usize;
        for &j in &members[first..first + filled[cell].min(cells.room) as usize] {
            if space.are_neighbours(atom, positions[j as usize].to_array()) & (j as usize != i) {
                if length < MOST_NEIGHBOURS {
                    // SAFETY: there is room, and column `i` is this thread's.
                    unsafe { *lists.add(length * n + i) = j };
                }
                length += 1;
            }
        }
    }
    // SAFETY: element `i` is this thread's, and `status` is valid.
    unsafe {
        *lengths.add(i) = length.min(MOST_NEIGHBOURS) as u32;
        if length > MOST_NEIGHBOURS {
            signal(&raw mut (*status).overflowed, 1);
        }
    }
    // ANCHOR_END: list
}
