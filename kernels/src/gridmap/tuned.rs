//! The electrostatic map with less work. The potential of an atom far from a brick varies smoothly
//! across it, so a block sums such atoms at 4×4×4 nodes and interpolates to its 8×8×8 points.
//! Near atoms are summed at every point, exactly as in the plain kernel.

use core::array;

use cuda_std::GpuFloat;
use cuda_std::prelude::*;
use cuda_std::{shared_array, warp};
use gridmap_model::distance::offset;
use gridmap_model::electrostatics::{Dielectric, SMOOTH_FROM, potential, smooth_potential};
use gridmap_model::{Atom, Grid};

use super::{BRICK, padded_index};

/// Each thread has one node, and one column of points along z.
const THREADS: usize = (BRICK * BRICK) as usize;
const WARPS: usize = THREADS / 32;

/// From the middle of a brick to its last point, in spacings.
const HALF: f32 = (BRICK - 1) as f32 / 2.0;

/// Where the nodes lie along an edge, in spacings from its middle. These are Chebyshev's nodes,
/// which keep the worst error of a cubic small.
const NODES: [f32; 4] = [
    -0.923_879_5 * HALF,
    -0.382_683_43 * HALF,
    0.382_683_43 * HALF,
    0.923_879_5 * HALF,
];

/// An atom as the far sum wants it: measured from the middle of the brick, and read in one load.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct FarAtom {
    position: [f32; 3],
    charge: f32,
}

/// Fills the place of a near atom, so that the far sum needs no branch.
const NO_ATOM: FarAtom = FarAtom {
    position: [1e6; 3],
    charge: 0.0,
};

/// Adds the potential of `atoms` to `map`.
///
/// # Safety
/// Blocks must have `BRICK` × `BRICK` × 1 threads, and `map` a whole brick for each block.
#[kernel(launch_bounds(64, 12))]
pub unsafe fn add_electrostatics_tuned(
    atoms: &[Atom],
    dielectric: &Dielectric,
    grid: Grid,
    map: *mut f32,
) {
    let far_atoms = shared_array![FarAtom; THREADS];
    let near_masks = shared_array![u32; WARPS];
    let near_sums = shared_array![f32; THREADS * BRICK as usize];
    let node_sums = shared_array![f32; THREADS];

    let (column_x, column_y) = (thread::thread_idx_x(), thread::thread_idx_y());
    let me = (column_y * BRICK + column_x) as usize;
    let corner = [
        thread::block_idx_x(),
        thread::block_idx_y(),
        thread::block_idx_z(),
    ]
    .map(|block| block * BRICK);
    let (x, y) = (corner[0] + column_x, corner[1] + column_y);
    let middle = grid
        .point(corner)
        .map(|start| start + f64::from(HALF) * grid.spacing);
    let node = [me % 4, me / 4 % 4, me / 16].map(|index| NODES[index] * grid.spacing as f32);
    // A larger brick needs more distance for the same accuracy.
    let near = (SMOOTH_FROM + 3.0 * f64::from(HALF) * grid.spacing) as f32;

    // In registers, these would need the loop over z unrolled, and half as many blocks would fit.
    let near_sum = |z: u32| near_sums.wrapping_add(z as usize * THREADS + me);
    for z in 0..BRICK {
        // SAFETY: the sum is this thread's own.
        unsafe { *near_sum(z) = 0.0 };
    }
    let mut far_sum = 0.0;
    // ANCHOR: batches
    for batch in atoms.chunks(THREADS) {
        // Each thread sorts one atom of the batch into far or near.
        let atom = batch.get(me).map_or(NO_ATOM, |atom| FarAtom {
            position: offset(atom.position, middle).map(|length| length as f32),
            charge: atom.charge as f32,
        });
        let is_near = distance_squared(atom.position, [0.0; 3]) < near * near;
        // SAFETY: all lanes vote, each thread has its own atom, and each warp its own mask.
        unsafe {
            let mask = warp::warp_vote_ballot(u32::MAX, is_near);
            *far_atoms.add(me) = if is_near { NO_ATOM } else { atom };
            if me.is_multiple_of(32) {
                *near_masks.add(me / 32) = mask;
            }
        }
        thread::sync_threads(); // the batch is written before anyone reads it

        for index in 0..THREADS {
            // SAFETY: the index is in bounds.
            let atom = unsafe { &*far_atoms.add(index) };
            far_sum += smooth_potential(atom.charge, distance_squared(atom.position, node));
        }

        // SAFETY: there are two warps.
        let mut mask = unsafe { u64::from(*near_masks) | u64::from(*near_masks.add(1)) << 32 };
        // An empty mask has 64 trailing zeros, which is past the batch.
        while let Some(&atom) = batch.get(mask.trailing_zeros() as usize) {
            mask &= mask - 1;
            for z in 0..BRICK {
                let point = grid.point([x, y, corner[2] + z]);
                // SAFETY: the sum is this thread's own.
                unsafe { *near_sum(z) += potential(&atom, point, dielectric) as f32 };
            }
        }
        thread::sync_threads(); // the batch is read before anyone overwrites it
    }
    // ANCHOR_END: batches

    // SAFETY: each thread has its own element.
    unsafe { *node_sums.add(me) = far_sum };
    thread::sync_threads(); // every node is written before anyone interpolates

    // Interpolate along x, then y, to where this column crosses each plane of nodes. Then along z.
    let planes: [f32; 4] = array::from_fn(|k| {
        // SAFETY: the index is below 4 × 4 × 4.
        let node_sum = |i, j| unsafe { *node_sums.add((k * 4 + j) * 4 + i) };
        let row = |j| interpolate(array::from_fn(|i| node_sum(i, j)), column_x);
        interpolate(array::from_fn(row), column_y)
    });
    for z in 0..BRICK {
        let index = padded_index(x, y, corner[2] + z);
        // SAFETY: the sum is this thread's own, and so is this column of the block's brick.
        unsafe { *map.add(index) += *near_sum(z) + interpolate(planes, z) };
    }
}

fn distance_squared(a: [f32; 3], b: [f32; 3]) -> f32 {
    let (x, y, z) = (a[0] - b[0], a[1] - b[1], a[2] - b[2]);
    x.mul_add(x, y.mul_add(y, z * z))
}

/// The cubic through `values` at the [`NODES`], read at point number `point` of the edge.
fn interpolate(values: [f32; 4], point: u32) -> f32 {
    let at = point as f32 - HALF;
    let mut sum = 0.0;
    for (i, value) in values.into_iter().enumerate() {
        // Lagrange's weight: 1 at node i, and 0 at the three others.
        let mut weight = 1.0;
        for step in 1..4 {
            let other = NODES[(i + step) % 4];
            weight *= (at - other) * (1.0 / (NODES[i] - other));
        }
        sum = value.mul_add(weight, sum);
    }
    sum
}
