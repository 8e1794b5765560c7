//! Neighbour lists and forces on the device.

use common::prelude::*;
use cust::function::Function;
use cust::memory::{DeviceBox, DeviceCopy};
use cust::prelude::*;
use kernels::argon::cells::{Cells, MOST_NEIGHBOURS, Status};
use kernels::argon::physics::{Felt, Position};
use kernels::argon::tiles::{HALO, LATTICE_CELLS, TILE};

use crate::crystal::Crystal;

pub const BLOCK: u32 = 128;
/// `fill_cells` mostly returns at once, and fewer blocks do that sooner.
const FILLING_BLOCK: u32 = 1024;

/// Lets cust copy a `repr(C)` type of the kernels, whose crate knows nothing of cust.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Plain<T>(pub T);

// SAFETY: this lesson wraps only structs of numbers.
unsafe impl<T: Copy> DeviceCopy for Plain<T> {}

/// What the lists point at.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Global,
    Tiles { by_bank: bool },
}

/// The kernels say what each buffer holds. `census` and `halos` are for tiles only.
pub struct Forces<'a> {
    pub crystal: &'a Crystal,
    pub module: &'a Module,
    pub stream: &'a Stream,
    layout: Layout,
    cells: Cells,
    kernels: [Function<'a>; 3],
    pub positions: DeviceBuffer<Position>,
    pub listed_at: DeviceBuffer<Position>,
    pub felt: DeviceBuffer<Plain<Felt>>,
    pub status: DeviceBox<Plain<Status>>,
    pub filled: DeviceBuffer<u32>,
    members: DeviceBuffer<u32>,
    pub census: DeviceBuffer<[u32; 2]>,
    pub halos: DeviceBuffer<u32>,
    pub lengths: DeviceBuffer<u32>,
    pub lists: DeviceBuffer<u32>,
}

impl<'a> Forces<'a> {
    pub fn new(
        crystal: &'a Crystal,
        layout: Layout,
        module: &'a Module,
        stream: &'a Stream,
    ) -> Result<Self> {
        let atoms = crystal.atoms();
        let tiles =
            Cells { side: crystal.lattice_cells.div_ceil(LATTICE_CELLS), room: TILE as u32 };
        let (cells, lists, words_each, [list, find]) = match layout {
            Layout::Global => {
                (crystal.cells(), atoms, MOST_NEIGHBOURS, ["list_neighbours", "forces"])
            }
            _ => (tiles, tiles.count() * TILE, MOST_NEIGHBOURS / 2, ["list_tiles", "tile_forces"]),
        };
        let kernel = |name| module.get_function(name);
        Ok(Self {
            crystal,
            module,
            stream,
            layout,
            cells,
            kernels: [kernel("fill_cells")?, kernel(list)?, kernel(find)?],
            positions: DeviceBuffer::from_slice(&crystal.positions)?,
            listed_at: poisoned(atoms)?,
            felt: DeviceBuffer::from_slice(&vec![Plain::default(); atoms])?,
            status: DeviceBox::new(&Plain::default())?,
            filled: DeviceBuffer::zeroed(cells.count())?,
            members: poisoned(cells.count() * cells.room as usize)?,
            census: poisoned(tiles.count())?,
            halos: poisoned(tiles.count() * HALO)?,
            lengths: poisoned(lists)?,
            lists: poisoned(lists * words_each)?,
        })
    }

    /// Blocks enough for a thread an atom.
    pub fn grid(&self) -> u32 {
        (self.crystal.atoms() as u32).div_ceil(BLOCK)
    }

    pub fn empty_cells(&mut self) -> CudaResult<()> {
        // SAFETY: all other work on the buffer is ordered with this stream.
        unsafe { self.filled.set_32_async(0, self.stream) }
    }

    /// Builds new lists if `step` is the status's `stale_at`. The cells must be empty.
    pub fn refresh_lists(&self, step: u32) -> CudaResult<()> {
        let Self { kernels: [fill, list, _], stream, .. } = self;
        let (space, cells) = (Plain(self.crystal.space), Plain(self.cells));
        let (positions, atoms) = (self.positions.as_device_ptr(), self.positions.len());
        let (filled, count) = (self.filled.as_device_ptr(), self.filled.len());
        let (members, room) = (self.members.as_device_ptr(), self.members.len());
        let (lengths, lists) = (self.lengths.as_device_ptr(), self.lists.as_device_ptr());
        let (grid, status) = (self.grid(), self.status.as_device_ptr());
        // SAFETY: the arguments match the kernels' parameters, and `new` sized the buffers.
        unsafe {
            launch!(fill<<<grid.div_ceil(FILLING_BLOCK / BLOCK), FILLING_BLOCK, 0, stream>>>(
                cells, positions, atoms, self.listed_at.as_device_ptr(), filled, members,
                status, step,
            ))?;
            match self.layout {
                Layout::Global => launch!(list<<<grid, BLOCK, 0, stream>>>(
                    space, cells, positions, atoms, filled, count, members, room,
                    lengths, lists, status, step,
                )),
                Layout::Tiles { by_bank } => {
                    launch!(list<<<count as u32, TILE as u32, 0, stream>>>(
                        space, cells, positions, atoms, filled, count, members, room,
                        self.census.as_device_ptr(), self.halos.as_device_ptr(), lengths, lists,
                        u32::from(by_bank), status, step,
                    ))
                }
            }
        }
    }

    /// Fills `felt` from `positions`.
    pub fn find(&self) -> CudaResult<()> {
        let Self { kernels: [.., find], stream, .. } = self;
        let (space, tiles) = (Plain(self.crystal.space), self.census.len());
        let (positions, atoms) = (self.positions.as_device_ptr(), self.positions.len());
        let (lengths, lists) = (self.lengths.as_device_ptr(), self.lists.as_device_ptr());
        let (grid, felt) = (self.grid(), self.felt.as_device_ptr());
        // SAFETY: the arguments match the kernel's parameters, and the lists are of its layout.
        unsafe {
            match self.layout {
                Layout::Global => launch!(find<<<grid, BLOCK, 0, stream>>>(
                    space, positions, atoms, lengths, atoms, lists, self.lists.len(), felt,
                )),
                Layout::Tiles { .. } => launch!(find<<<tiles as u32, TILE as u32, 0, stream>>>(
                    space, positions, self.census.as_device_ptr(), tiles,
                    self.halos.as_device_ptr(), lengths, lists, felt,
                )),
            }
        }
    }

    pub fn felt(&self) -> CudaResult<Vec<Felt>> {
        Ok(self.felt.as_host_vec()?.into_iter().map(|it| it.0).collect())
    }

    /// Waits for the device, and tells how often it has built the lists.
    pub fn builds(&self) -> Result<u32> {
        let Plain(status) = self.status.as_host_value()?;
        ensure!(
            status.overflowed == 0,
            "a neighbour list overflowed at {} Å: try a smaller --list-radius",
            self.crystal.list_radius,
        );
        Ok(status.builds)
    }
}
