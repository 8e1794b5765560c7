//! Maps computed the plain way: in f64, every atom at every point, on all the CPU's cores.

use std::thread;

use gridmap_model::electrostatics::{dielectric_table, potential};

use crate::{Atom, Grid};

/// Adds the electrostatic map of `atoms`, which are [centred](Grid::centered), to `values`.
pub fn add_electrostatics(atoms: &[Atom], grid: &Grid, values: &mut [f64]) {
    assert_eq!(values.len(), grid.point_count(), "one value for each point");
    let dielectric = &dielectric_table();
    let [width, height, _] = grid.points.map(|points| points as usize);
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let share = values.len().div_ceil(cores);

    thread::scope(|scope| {
        for (core, values) in values.chunks_mut(share).enumerate() {
            scope.spawn(move || {
                for (i, value) in (core * share..).zip(values) {
                    let index = [i % width, i / width % height, i / (width * height)];
                    let point = grid.point(index.map(|index| index as u32));
                    let terms = atoms.iter().map(|atom| potential(atom, point, dielectric));
                    *value += terms.sum::<f64>();
                }
            });
        }
    });
}
