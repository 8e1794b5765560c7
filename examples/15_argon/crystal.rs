//! The starting state: a face-centred cubic crystal with random velocities.

use std::array::from_fn;

use common::prelude::*;
use kernels::argon::cells::Cells;
use kernels::argon::physics::{Felt, Position, Space, TICKS, Totals, Vector};

use crate::Args;

/// In Å.
pub const LATTICE_CONSTANT: f64 = 5.385;
/// In eV/K.
const BOLTZMANN: f64 = 8.617343e-5;
/// The atoms of a lattice cell, in quarters of its width. None lies on a face.
const BASIS: [[u32; 3]; 4] = [[1, 1, 1], [1, 3, 3], [3, 1, 3], [3, 3, 1]];

pub struct Crystal {
    pub lattice_cells: u32,
    /// Of the box, in Å.
    pub side: f64,
    pub list_radius: f64,
    pub frozen_list: bool,
    pub space: Space,
    /// What the thermostat aims for, in eV.
    pub kinetic: f32,
    pub positions: Vec<Position>,
    pub velocities: Vec<Vector>,
}

impl Crystal {
    pub fn new(lattice_cells: u32, args: &Args, rng: &mut impl rand::Rng) -> Self {
        let side = f64::from(lattice_cells) * LATTICE_CONSTANT;
        let atoms = BASIS.len() * lattice_cells.pow(3) as usize;
        let lattice = Cells { side: lattice_cells, room: BASIS.len() as u32 };
        let quarter = TICKS / f64::from(4 * lattice_cells);
        let site = |i: usize| {
            let (cell, atom) = (lattice.place(i / BASIS.len()), BASIS[i % BASIS.len()]);
            let [x, y, z] = from_fn(|axis| f64::from(4 * cell[axis] + atom[axis]) * quarter);
            [x as u32, y as u32, z as u32, 0]
        };
        let kinetic = (1.5 * BOLTZMANN * args.temperature * atoms as f64) as f32;
        Self {
            lattice_cells,
            side,
            list_radius: args.list_radius,
            frozen_list: args.frozen_list,
            space: Space::new(side, args.list_radius, args.frozen_list),
            kinetic,
            positions: (0..atoms).map(site).collect(),
            velocities: random_velocities(atoms, kinetic, rng),
        }
    }

    pub fn atoms(&self) -> usize {
        self.positions.len()
    }

    /// The temperature at this kinetic energy.
    pub fn temperature(&self, kinetic: f64) -> f64 {
        kinetic / (1.5 * BOLTZMANN * self.atoms() as f64)
    }

    pub fn in_angstroms(&self, position: Position) -> [f64; 3] {
        from_fn(|axis| f64::from(position[axis]) / TICKS * self.side)
    }

    /// The narrowest cells that hold an atom's neighbours in the 27 around it.
    pub fn cells(&self) -> Cells {
        let side = (self.side / self.list_radius) as u32;
        let mean = self.atoms() as u32 / side.pow(3);
        Cells { side, room: 2 * mean + 32 }
    }
}

/// Velocities with this kinetic energy and no net momentum.
fn random_velocities(atoms: usize, kinetic: f32, rng: &mut impl rand::Rng) -> Vec<Vector> {
    let mut velocities: Vec<Vector> = (0..atoms).map(|_| rng.random()).collect();
    let sum = |axis: usize| velocities.iter().map(|v| f64::from(v[axis])).sum::<f64>();
    let mean: Vector = from_fn(|axis| (sum(axis) / atoms as f64) as f32);
    let mut totals = Totals::default();
    for velocity in &mut velocities {
        *velocity = from_fn(|axis| velocity[axis] - mean[axis]);
        totals.add(*velocity, &Felt::default());
    }
    let scale = totals.rescaling(kinetic);
    velocities.iter().map(|it| it.map(|v| v * scale)).collect()
}
