//! The variants from `resident` on: the atoms stay on the device, and the host only queues kernels.

use std::mem;

use common::prelude::*;
use cust::function::Function;
use cust::prelude::*;
use kernels::argon::physics::{Felt, Position, Totals, Vector};
use kernels::argon::tiles::TILE;

use crate::crystal::Crystal;
use crate::experiment::Engine;
use crate::forces::{BLOCK, Forces, Plain};

/// Each warp of `end_step` ends with atomics on the same three sums, so it has few of them.
const SUMMING_BLOCKS: u32 = 512;

pub struct Resident<'a> {
    forces: Forces<'a>,
    /// Whether steps whose energies nobody reads take a single kernel. That needs tiles.
    fused: bool,
    kernels: [Function<'a>; 3],
    step: u32,
    velocities: DeviceBuffer<Vector>,
    moved: DeviceBuffer<Position>,
    /// A `Totals`, as numbers that cust can clear.
    totals: DeviceBuffer<f64>,
}

impl<'a> Resident<'a> {
    pub fn new(crystal: &Crystal, forces: Forces<'a>, fused: bool) -> Result<Self> {
        forces.refresh_lists(0)?;
        forces.find()?;
        let kernel = |name| forces.module.get_function(name);
        Ok(Self {
            kernels: [kernel("begin_step")?, kernel("tile_step")?, kernel("end_step")?],
            forces,
            fused,
            step: 0,
            velocities: DeviceBuffer::from_slice(&crystal.velocities)?,
            moved: DeviceBuffer::from_slice(&crystal.positions)?,
            totals: DeviceBuffer::from_slice(&[crystal.kinetic.into(), 0.0, 0.0])?,
        })
    }

    /// Rescales unless `kinetic` is zero, kicks and moves.
    fn begin_step(&mut self, kinetic: f32) -> CudaResult<()> {
        self.step += 1;
        let Self { kernels: [begin, ..], forces, .. } = &*self;
        let (grid, atoms, stream) = (forces.grid(), self.velocities.len(), forces.stream);
        // SAFETY: the arguments match the kernel's parameters, with an element for each atom.
        unsafe {
            launch!(begin<<<grid, BLOCK, 0, stream>>>(
                Plain(forces.crystal.space), forces.felt.as_device_ptr(), atoms,
                forces.listed_at.as_device_ptr(), atoms, forces.positions.as_device_ptr(),
                self.velocities.as_device_ptr(), self.totals.as_device_ptr(), kinetic,
                forces.status.as_device_ptr(), self.step,
            ))?;
        }
        if !forces.crystal.frozen_list {
            self.forces.empty_cells()?;
        }
        self.refresh_lists()
    }

    /// Does what `end_step` and `begin_step` do together, but for the energies.
    fn fused_step(&mut self) -> CudaResult<()> {
        self.step += 1;
        let Self { kernels: [_, fused, _], forces, .. } = &*self;
        let (tiles, stream) = (forces.census.len(), forces.stream);
        // SAFETY: the arguments match the kernel's parameters, and the lists are of tiles.
        unsafe {
            launch!(fused<<<tiles as u32, TILE as u32, 0, stream>>>(
                Plain(forces.crystal.space), forces.positions.as_device_ptr(),
                forces.census.as_device_ptr(), tiles, forces.halos.as_device_ptr(),
                forces.lengths.as_device_ptr(), forces.lists.as_device_ptr(),
                forces.listed_at.as_device_ptr(), self.moved.as_device_ptr(),
                self.velocities.as_device_ptr(), forces.filled.as_device_ptr(),
                forces.status.as_device_ptr(), self.step,
            ))?;
        }
        mem::swap(&mut self.forces.positions, &mut self.moved);
        self.refresh_lists()
    }

    /// Finds the forces, kicks and sums the energies.
    fn end_step(&mut self) -> CudaResult<()> {
        let Self { kernels: [.., end], forces, .. } = self;
        let (grid, stream) = (forces.grid().min(SUMMING_BLOCKS), forces.stream);
        forces.find()?;
        // SAFETY: the arguments match the kernel's parameters, and the stream orders the clearing.
        unsafe {
            self.totals.set_32_async(0, stream)?;
            launch!(end<<<grid, BLOCK, 0, stream>>>(
                forces.felt.as_device_ptr(), forces.felt.len(),
                self.velocities.as_device_ptr(), self.totals.as_device_ptr(),
            ))
        }
    }

    fn refresh_lists(&self) -> CudaResult<()> {
        if self.forces.crystal.frozen_list {
            return Ok(());
        }
        self.forces.refresh_lists(self.step)
    }
}

impl Engine for Resident<'_> {
    fn thermostat_step(&mut self, kinetic: f32) -> Result<()> {
        self.begin_step(kinetic)?;
        Ok(self.end_step()?)
    }

    // ANCHOR: advance
    fn advance(&mut self, steps: u32) -> Result<()> {
        self.begin_step(0.0)?;
        for _ in 1..steps {
            if self.fused {
                self.fused_step()?;
            } else {
                self.end_step()?;
                self.begin_step(0.0)?;
            }
        }
        Ok(self.end_step()?)
    }
    // ANCHOR_END: advance

    fn sample(&self) -> Result<(Totals, u32)> {
        let mut sums = [0.0; 3];
        self.totals.copy_to(&mut sums)?;
        let [kinetic, potential, pairs] = sums;
        Ok((Totals { kinetic, potential, pairs }, self.forces.builds()?))
    }

    fn positions(&self) -> Result<Vec<Position>> {
        Ok(self.forces.positions.as_host_vec()?)
    }

    fn felt(&self) -> Result<Vec<Felt>> {
        Ok(self.forces.felt()?)
    }
}
