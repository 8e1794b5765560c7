//! The electrostatic map with less work. The potential of an atom far from a brick varies smoothly
//! across it, so a block sums such atoms at 4×4×4 nodes and interpolates to its 8×8×8 points.
//! Near atoms are summed at every point, exactly as in the plain kernel.

use core::array;

use cuda_std::GpuFloat;
use cuda_std::prelude::*;
use cuda_std::{shared_array, unroll, warp};
use gridmap_model::distance::offset;
use gridmap_model::electrostatics::{Dielectric, SMOOTH_FROM, potential, smooth_potential};
use gridmap_model::{Atom, Grid};

use super::{BRICK, padded_index};

const THREADS: usize = (BRICK * BRICK * BRICK) as usize;
const WARPS: usize = THREADS / 32;

/// A team has a thread for each node. The block's teams share out the far atoms.
const TEAM: usize = 4 * 4 * 4;
const TEAMS: usize = THREADS / TEAM;

/// From the middle of a brick to its last point, in spacings.
const HALF: f32 = (BRICK - 1) as f32 / 2.0;

/// Where the nodes lie along an edge, in spacings from its middle. These are Chebyshev's nodes,
/// which keep the worst error of a cubic small.
const NODES: [f32; 4] =
    [-0.923_879_5 * HALF, -0.382_683_43 * HALF, 0.382_683_43 * HALF, 0.923_879_5 * HALF];

/// An atom as the far sum wants it: measured from the middle of the brick, and read in one load.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct FarAtom {
    position: [f32; 3],
    charge: f32,
}

/// Fills the place of a near atom, so that the far sum needs no branch.
const NO_ATOM: FarAtom = FarAtom { position: [1e6; 3], charge: 0.0 };

/// Adds the potential of `atoms` to `map`.
///
/// # Safety
/// Blocks must have `BRICK` threads along each axis, and `map` an element for each thread.
#[kernel(launch_bounds(512, 2))]
pub unsafe fn add_electrostatics_tuned(
    atoms: &[Atom],
    dielectric: &Dielectric,
    grid: Grid,
    map: *mut f32,
) {
    let far_atoms = shared_array![FarAtom; THREADS];
    let near_masks = shared_array![u32; WARPS];

    let within = [thread::thread_idx_x(), thread::thread_idx_y(), thread::thread_idx_z()];
    let corner = [thread::block_idx_x(), thread::block_idx_y(), thread::block_idx_z()]
        .map(|block| block * BRICK);
    let [x, y, z] = array::from_fn(|axis| corner[axis] + within[axis]);
    let me = ((within[2] * BRICK + within[1]) * BRICK + within[0]) as usize;
    let team_start = me / TEAM * TEAM;

    let point = grid.point([x, y, z]);
    let middle = grid.point(corner).map(|start| start + f64::from(HALF) * grid.spacing);
    let node = [me % 4, me / 4 % 4, me / 16 % 4].map(|index| NODES[index] * grid.spacing as f32);
    // A larger brick needs more distance for the same accuracy.
    let near = (SMOOTH_FROM + 4.0 * f64::from(HALF) * grid.spacing) as f32;

    let (mut far_sum, mut near_sum) = (0.0, 0.0);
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

        // This team's share of the far atoms, at this thread's node.
        if team_start < batch.len() {
            for index in 0..TEAM {
                // SAFETY: the share lies inside the array.
                let atom = unsafe { &*far_atoms.add(team_start + index) };
                far_sum += smooth_potential(atom.charge, distance_squared(atom.position, node));
            }
        }

        // All the near atoms, at this thread's point.
        for warp in 0..WARPS {
            // SAFETY: each warp wrote its mask, and `NO_ATOM` is never near.
            unsafe {
                let mut mask = *near_masks.add(warp);
                while mask != 0 {
                    let atom = batch.get_unchecked(32 * warp + mask.trailing_zeros() as usize);
                    near_sum += potential(atom, point, dielectric);
                    mask &= mask - 1; // clears the lowest bit
                }
            }
        }
        thread::sync_threads(); // the batch is read before anyone overwrites it
    }
    // ANCHOR_END: batches

    // SAFETY: the whole block is here, and the element is this thread's own.
    unsafe {
        *map.add(padded_index(x, y, z)) += near_sum as f32 + nodes_to_point(far_sum, me, within)
    };
}

/// Adds up the teams' sums at each node, and interpolates them to the point `within` the brick.
///
/// # Safety
/// Every thread of the block calls this, each with its own number as `me`.
#[inline(always)]
unsafe fn nodes_to_point(far_sum: f32, me: usize, within: [u32; 3]) -> f32 {
    let sums = shared_array![f32; THREADS];
    // SAFETY: each thread writes only its own element, and every index is below `THREADS`.
    unsafe {
        *sums.add(me) = far_sum;
        thread::sync_threads(); // every team's sums are written before they are added
        if me < TEAM {
            *sums.add(me) = (0..TEAMS).map(|team| *sums.add(team * TEAM + me)).sum();
        }
        thread::sync_threads(); // every node is complete before anyone interpolates

        let mut total = 0.0;
        let [along_x, along_y, along_z] = within.map(weights);
        unroll!(for row in 0..16 {
            let mut sum = 0.0;
            unroll!(for i in 0..4 {
                sum = along_x[i].mul_add(*sums.add(4 * row + i), sum);
            });
            total = (along_y[row % 4] * along_z[row / 4]).mul_add(sum, total);
        });
        total
    }
}

fn distance_squared(a: [f32; 3], b: [f32; 3]) -> f32 {
    let (x, y, z) = (a[0] - b[0], a[1] - b[1], a[2] - b[2]);
    x.mul_add(x, y.mul_add(y, z * z))
}

/// How much each of the [`NODES`] counts at point number `point` of an edge, for a cubic through
/// all four. Lagrange's weight is 1 at its own node, and 0 at the three others.
#[inline(always)]
fn weights(point: u32) -> [f32; 4] {
    let at = point as f32 - HALF;
    let mut weights = [1.0; 4];
    unroll!(for i in 0..4 {
        for step in 1..4 {
            let other = NODES[(i + step) % 4];
            weights[i] *= (at - other) * (1.0 / (NODES[i] - other));
        }
    });
    weights
}
