//! The address space.
//!
//! Every buffer starts in the middle of a vast window of its own. So an address says which buffer
//! it came from even when it is far outside it, and an overrun never lands in a neighbour.

use crate::ptx::Space;

const WINDOW_BITS: u32 = 40;
/// Windows below this one are where a host keeps its own memory.
const SHARED: u64 = 256;
const ARGUMENTS: u64 = 257;
const FUNCTIONS: u64 = 258;
/// One window for each depth of call.
const LOCAL: u64 = 1024;
const GLOBAL: u64 = LOCAL + MAX_CALL_DEPTH as u64;

/// Shared addresses have 32 bits, so shared arrays have small windows. So do a frame's variables.
const SMALL_WINDOW_BITS: u32 = 24;

pub const MAX_CALL_DEPTH: usize = 4096;
pub const MAX_ALLOCATIONS: usize = (1 << (63 - WINDOW_BITS)) - GLOBAL as usize;
/// The first small window stays empty, so that a null shared pointer is in no array.
pub const MAX_SHARED_ARRAYS: usize = (1 << (32 - SMALL_WINDOW_BITS)) - 1;
pub const MAX_FRAME_VARIABLES: usize = 1 << (WINDOW_BITS - SMALL_WINDOW_BITS);

/// Added to a shared address, this gives its generic address.
pub const SHARED_BASE: u64 = SHARED << WINDOW_BITS;

/// What an address was derived from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Buffer {
    Global(usize),
    Shared(usize),
    Local {
        depth: usize,
        variable: usize,
    },
    Arguments,
    /// Null, the host's memory, or code.
    Nothing,
}

impl Buffer {
    #[inline(always)]
    pub fn of(address: u64) -> Self {
        let small = ((address % (1 << WINDOW_BITS)) >> SMALL_WINDOW_BITS) as usize;
        match address >> WINDOW_BITS {
            window @ GLOBAL.. => Self::Global((window - GLOBAL) as usize),
            window @ LOCAL.. => Self::Local { depth: (window - LOCAL) as usize, variable: small },
            SHARED if small > 0 => Self::Shared(small - 1),
            ARGUMENTS => Self::Arguments,
            _ => Self::Nothing,
        }
    }

    /// Whether an instruction that names `space` can reach it.
    #[inline(always)]
    pub fn is_in(self, space: Space) -> bool {
        match self {
            Self::Global(_) | Self::Nothing => matches!(space, Space::Global | Space::Constant),
            Self::Shared(_) => space == Space::Shared,
            Self::Local { .. } => matches!(space, Space::Local | Space::Parameter),
            Self::Arguments => space == Space::Parameter,
        }
    }

    /// The generic address of its first byte.
    #[inline(always)]
    pub fn start(self) -> u64 {
        let middle = |window: u64, bits: u32| (window << bits) + (1 << (bits - 1));
        let small = |window: u64, index: usize| {
            (window << WINDOW_BITS) + middle(index as u64, SMALL_WINDOW_BITS)
        };
        match self {
            Self::Global(index) => middle(GLOBAL + index as u64, WINDOW_BITS),
            Self::Shared(index) => small(SHARED, index + 1),
            Self::Local { depth, variable } => small(LOCAL + depth as u64, variable),
            Self::Arguments => middle(ARGUMENTS, WINDOW_BITS),
            Self::Nothing => 0,
        }
    }
}

/// The address of a module's function number `index`.
pub fn of_function(index: usize) -> u64 {
    (FUNCTIONS << WINDOW_BITS) + 16 * index as u64
}
