//! Variants `cpu` and `forces`: the host moves the atoms.

use std::iter::zip;

use common::prelude::*;
use cust::prelude::*;
use kernels::argon::physics::{Felt, Position, Sum, Totals, Vector, kick};

use crate::crystal::Crystal;
use crate::experiment::Engine;
use crate::forces::Forces;

pub struct OnHost<'a> {
    crystal: &'a Crystal,
    positions: Vec<Position>,
    velocities: Vec<Vector>,
    felt: Vec<Felt>,
    totals: Totals,
    listed_at: Vec<Position>,
    builds: u32,
    /// Forces come from the device if there is one, and else from `lists`.
    device: Option<Forces<'a>>,
    lists: Vec<Vec<u32>>,
}

impl<'a> OnHost<'a> {
    pub fn new(crystal: &'a Crystal, device: Option<Forces<'a>>) -> Result<Self> {
        let mut engine = Self {
            crystal,
            positions: crystal.positions.clone(),
            velocities: crystal.velocities.clone(),
            felt: vec![Felt::default(); crystal.atoms()],
            totals: Totals { kinetic: crystal.kinetic.into(), ..Totals::default() },
            listed_at: Vec::new(),
            builds: 0,
            device,
            lists: Vec::new(),
        };
        engine.find_forces(true)?;
        Ok(engine)
    }

    // ANCHOR: step
    fn step(&mut self, scale: f32) -> Result<()> {
        let (space, mut stale) = (&self.crystal.space, false);
        for i in 0..self.positions.len() {
            self.velocities[i] = kick(self.velocities[i].map(|v| v * scale), self.felt[i].force);
            self.positions[i] = space.drift(self.positions[i], self.velocities[i]);
            stale |= space.has_strayed(self.listed_at[i], self.positions[i]);
        }
        self.find_forces(stale)?;
        self.totals = Totals::default();
        for (velocity, felt) in zip(&mut self.velocities, &self.felt) {
            *velocity = kick(*velocity, felt.force);
            self.totals.add(*velocity, felt);
        }
        Ok(())
    }
    // ANCHOR_END: step

    fn find_forces(&mut self, stale: bool) -> Result<()> {
        if stale {
            self.listed_at.clone_from(&self.positions);
            self.builds += 1;
        }
        // ANCHOR: offload
        if let Some(device) = &mut self.device {
            device.positions.copy_from(&self.positions)?;
            if stale {
                device.empty_cells()?;
                device.refresh_lists(0)?;
            }
            device.find()?;
            self.felt = device.felt()?;
            return Ok(());
        }
        // ANCHOR_END: offload
        if stale {
            self.list_neighbours();
        }
        let space = &self.crystal.space;
        for ((felt, &atom), list) in zip(zip(&mut self.felt, &self.positions), &self.lists) {
            let mut sum = Sum::default();
            for &j in list {
                sum.add(space, atom, self.positions[j as usize]);
            }
            *felt = sum.finish(space);
        }
        Ok(())
    }

    fn list_neighbours(&mut self) {
        let (space, cells) = (&self.crystal.space, self.crystal.cells());
        let mut members = vec![Vec::new(); cells.count()];
        for (i, &atom) in zip(0.., &self.positions) {
            members[cells.at(atom)].push((i, atom));
        }
        self.lists.resize(self.positions.len(), Vec::new());
        for (i, (list, &atom)) in zip(0.., zip(&mut self.lists, &self.positions)) {
            list.clear();
            for cell in cells.around(cells.at(atom)) {
                let near = |&&(j, other): &&_| j != i && space.are_neighbours(atom, other);
                list.extend(members[cell].iter().filter(near).map(|&(j, _)| j));
            }
        }
    }
}

impl Engine for OnHost<'_> {
    fn thermostat_step(&mut self, kinetic: f32) -> Result<()> {
        self.step(self.totals.rescaling(kinetic))
    }

    fn advance(&mut self, steps: u32) -> Result<()> {
        (0..steps).try_for_each(|_| self.step(1.0))
    }

    fn sample(&self) -> Result<(Totals, u32)> {
        let builds = self.device.as_ref().map_or(Ok(self.builds), Forces::builds)?;
        Ok((self.totals, builds))
    }

    fn positions(&self) -> Result<Vec<Position>> {
        Ok(self.positions.clone())
    }

    fn felt(&self) -> Result<Vec<Felt>> {
        Ok(self.felt.clone())
    }
}
