//! The formulas of AutoDock's grid maps, as AutoGrid 4.2.9 evaluates them. Kernels and the CPU
//! run this same code.
//!
//! Lengths are in Å, charges in elementary charges and energies in kcal/mol.

#![no_std]

// `core` has no `sqrt` or `exp`: the GPU takes them from `GpuFloat` and the CPU from `std`.
#[cfg(not(target_os = "cuda"))]
extern crate std;

pub mod distance;
pub mod electrostatics;

// ANCHOR: types
/// A receptor atom, as a kernel sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Atom {
    pub position: [f64; 3],
    pub charge: f64,
}

/// A box of evenly spaced points. Maps over it are stored with x varying fastest, then y, then z.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Grid {
    /// Points along x, y and z. Each count is odd, so that the centre is a point.
    pub points: [u32; 3],
    pub spacing: f64,
    pub center: [f64; 3],
}
// ANCHOR_END: types

impl Grid {
    /// The most points along an axis: AutoGrid's limit.
    pub const MAX_POINTS: u32 = 1025;

    /// Where the point with this index lies, measured from the centre.
    #[inline]
    pub fn point(&self, index: [u32; 3]) -> [f64; 3] {
        let along = |index: u32, points: u32| (index as f64 - (points / 2) as f64) * self.spacing;
        [
            along(index[0], self.points[0]),
            along(index[1], self.points[1]),
            along(index[2], self.points[2]),
        ]
    }

    /// The atom with its position measured from the centre, as every formula expects it.
    pub fn centered(&self, atom: &Atom) -> Atom {
        Atom { position: distance::offset(atom.position, self.center), ..*atom }
    }

    /// The number of points in the box.
    pub fn point_count(&self) -> usize {
        self.points.iter().map(|&points| points as usize).product()
    }
}

// SAFETY: both hold only numbers, and `repr(C)` lays them out alike on the host and the device.
#[cfg(not(target_os = "cuda"))]
unsafe impl cust_core::DeviceCopy for Atom {}
// SAFETY: as for `Atom`.
#[cfg(not(target_os = "cuda"))]
unsafe impl cust_core::DeviceCopy for Grid {}
