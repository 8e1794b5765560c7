//! Every form of memcpy and memset, reduced to rows of bytes.

use cust_raw::CUmemorytype::{self, *};
use cust_raw::{CUDA_MEMCPY2D, CUDA_MEMCPY3D};
use warpsim::Rows;

use super::driver::Driver;
use super::failure::{Failure, INVALID_VALUE, Result, require};
use super::ffi::Handle;
use super::memory::Allocation;
use super::queue::Work;
use super::timeline::Track;
use super::transfer::{Direction, HostRows};

/// warpsim's addresses, live or freed, lie above any that an operating system hands out.
const END_OF_HOST_MEMORY: u64 = 1 << 48;

/// Whether the program called the plain form of a function, or the `Async` one on a stream.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Sync,
    Async(Handle),
}

impl Mode {
    fn stream(self) -> Handle {
        match self {
            Self::Sync => Handle::NULL,
            Self::Async(stream) => stream,
        }
    }
}

/// One end of a copy, as the caller describes it. A pitch of 0 means that there is no padding.
#[derive(Clone, Copy, Default)]
pub struct End {
    address: u64,
    /// Otherwise the address alone tells which memory it is in.
    must_be_on_device: bool,
    /// Bytes, rows and slices from `address` to the first byte.
    offset: [usize; 3],
    pitch: usize,
    rows_per_slice: usize,
}

pub fn anywhere(address: u64) -> End {
    End { address, ..End::default() }
}

pub fn on_device(address: u64) -> End {
    End { must_be_on_device: true, ..anywhere(address) }
}

impl End {
    fn of_type(memory: CUmemorytype, host: u64, device: u64) -> Result<Self> {
        match memory {
            CU_MEMORYTYPE_HOST => Ok(anywhere(host)),
            CU_MEMORYTYPE_DEVICE => Ok(on_device(device)),
            CU_MEMORYTYPE_UNIFIED => Ok(anywhere(device)),
            CU_MEMORYTYPE_ARRAY => Err(Failure::unsupported("CUDA arrays")),
        }
    }

    /// The rows of slice `z` of a copy that is `extent` bytes, rows and slices large.
    fn slice(self, z: usize, extent: [usize; 3]) -> Result<Rows> {
        let [width, height, _] = extent;
        let or_packed = |given, packed| if given == 0 { packed } else { given };
        let pitch = or_packed(self.pitch, width);
        let rows_per_slice = or_packed(self.rows_per_slice, height);
        let [x, y, first_z] = self.offset;
        if x.saturating_add(width) > pitch {
            return Err(Failure::invalid(format!(
                "rows of {width} bytes, starting at byte {x}, do not fit a pitch of {pitch} bytes"
            )));
        }
        require(self.rows_per_slice == 0 || y.saturating_add(height) <= rows_per_slice)?;

        let address_of = |row_in_slice: usize, byte: usize| {
            let row = (first_z.checked_add(z)?.checked_mul(rows_per_slice)?)
                .checked_add(y.checked_add(row_in_slice)?)?;
            let offset = row.checked_mul(pitch)?.checked_add(x + byte)?;
            self.address.checked_add(offset as u64)
        };
        address_of(height - 1, width).ok_or(INVALID_VALUE)?;
        Ok(Rows { address: address_of(0, 0).ok_or(INVALID_VALUE)?, width, height, pitch })
    }
}

/// One end of one slice of a copy, checked.
#[derive(Clone, Copy)]
enum Memory {
    Device(Rows),
    Pinned(HostRows),
    Pageable(HostRows),
}

/// Reads both ends from a `CUDA_MEMCPY2D` or a `CUDA_MEMCPY3D`, whose fields have the same names.
macro_rules! ends {
    ($copy:ident) => {
        (
            End {
                offset: [$copy.dstXInBytes, $copy.dstY, 0],
                pitch: $copy.dstPitch,
                ..End::of_type($copy.dstMemoryType, $copy.dstHost as u64, $copy.dstDevice)?
            },
            End {
                offset: [$copy.srcXInBytes, $copy.srcY, 0],
                pitch: $copy.srcPitch,
                ..End::of_type($copy.srcMemoryType, $copy.srcHost as u64, $copy.srcDevice)?
            },
        )
    };
}

impl Driver {
    pub fn copy_1d(&mut self, to: End, from: End, bytes: usize, mode: Mode) -> Result {
        self.copy(to, from, [bytes, 1, 1], mode)
    }

    pub fn copy_2d(&mut self, copy: CUDA_MEMCPY2D, mode: Mode) -> Result {
        let (to, from) = ends!(copy);
        self.copy(to, from, [copy.WidthInBytes, copy.Height, 1], mode)
    }

    pub fn copy_3d(&mut self, copy: CUDA_MEMCPY3D, mode: Mode) -> Result {
        let (mut to, mut from) = ends!(copy);
        (to.offset[2], to.rows_per_slice) = (copy.dstZ, copy.dstHeight);
        (from.offset[2], from.rows_per_slice) = (copy.srcZ, copy.srcHeight);
        self.copy(to, from, [copy.WidthInBytes, copy.Height, copy.Depth], mode)
    }

    /// Fills `height` rows with `count` copies of `pattern` each. Even the plain form returns
    /// without waiting.
    pub fn fill(
        &mut self,
        address: u64,
        pattern: &[u8],
        [count, height]: [usize; 2],
        pitch: usize,
        mode: Mode,
    ) -> Result {
        let track = self.track(mode.stream())?;
        if count == 0 || height == 0 {
            return Ok(());
        }
        let size = pattern.len();
        let width = count.checked_mul(size).ok_or(INVALID_VALUE)?;
        let pitch = if height == 1 { width } else { pitch };
        if !address.is_multiple_of(size as u64) || !pitch.is_multiple_of(size) {
            let reason = format!("the address and pitch must be multiples of {size} bytes");
            return Err(Failure::invalid(reason));
        }
        let end = End { pitch, ..on_device(address) };
        let Memory::Device(rows) = self.locate(end, 0, [width, height, 1])? else {
            return Err(Failure::unsupported("a memset of host memory"));
        };
        self.issue(track, Work::Fill(rows, pattern.into())).map(drop)
    }

    fn copy(&mut self, to: End, from: End, extent: [usize; 3], mode: Mode) -> Result {
        let track = self.track(mode.stream())?;
        if extent.contains(&0) {
            return Ok(());
        }
        let slice = |z| Ok((self.locate(to, z, extent)?, self.locate(from, z, extent)?));
        let slices = (0..extent[2]).map(slice).collect::<Result<Vec<_>>>()?;

        let host_waits = match slices[0] {
            (Memory::Device(_), Memory::Device(_)) => false,
            // From pageable memory the driver first takes a copy of its own.
            (Memory::Device(_), _) | (Memory::Pinned(_), Memory::Device(_)) => mode == Mode::Sync,
            _ => true,
        };
        if host_waits {
            self.synchronize(track.context, &self.timeline.horizon(track))?;
        }
        self.make_room()?;
        for (to, from) in slices {
            self.issue_copy(track, to, from);
        }
        if host_waits {
            self.synchronize(track.context, &self.timeline.horizon(track))?;
        }
        Ok(())
    }

    fn issue_copy(&mut self, track: Track, to: Memory, from: Memory) {
        let turn = self.timeline.next_turn(track);
        for (memory, direction) in [(from, Direction::Upload), (to, Direction::Download)] {
            if let Memory::Pinned(host) = memory
                && let Some(report) = self.transfers.conflict(&turn, direction, host)
            {
                return self.queue.push(track.context, turn, Work::Fault(report));
            }
        }
        let held_up = self.callbacks.hold_up(&turn.clock);
        let mut start = |direction, host| {
            (self.transfers).start(track.context, &turn, direction, host, held_up)
        };
        let work = match (to, from) {
            (Memory::Device(to), Memory::Device(from)) => Work::Copy { to, from },
            (Memory::Device(to), Memory::Pageable(from)) => Work::Write(to, from.read()),
            (Memory::Device(to), Memory::Pinned(from)) => {
                Work::Upload(to, start(Direction::Upload, from))
            }
            (Memory::Pinned(to) | Memory::Pageable(to), Memory::Device(from)) => {
                Work::Download(from, start(Direction::Download, to))
            }
            (
                Memory::Pinned(to) | Memory::Pageable(to),
                Memory::Pinned(from) | Memory::Pageable(from),
            ) => return to.write(&from.read()),
        };
        self.queue.push(track.context, turn, work);
    }

    /// Finds which memory slice `z` lies in, and checks that it stays inside its allocation.
    fn locate(&self, end: End, z: usize, extent: [usize; 3]) -> Result<Memory> {
        require(end.address != 0)?;
        let rows = end.slice(z, extent)?;
        let pinned = self.allocations.containing(end.address).filter(Allocation::is_on_host);
        if pinned.is_none() && (end.must_be_on_device || end.address >= END_OF_HOST_MEMORY) {
            self.device.check_rows(rows)?;
            return Ok(Memory::Device(rows));
        }
        // SAFETY: the driver API leaves it to the caller that host memory outlives a copy.
        let host = unsafe { HostRows::new(rows) };
        let Some(pinned) = pinned else {
            return Ok(Memory::Pageable(host));
        };
        let reach = (rows.address - pinned.start) as usize + (rows.height - 1) * rows.pitch;
        if reach + rows.width > pinned.bytes {
            return Err(Failure::invalid(format!(
                "the copy needs {} bytes of a page-locked buffer that has {}",
                reach + rows.width,
                pinned.bytes
            )));
        }
        Ok(Memory::Pinned(host))
    }
}
