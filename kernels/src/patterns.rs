//! Ways to touch memory, for comparing the simulator's counts with a GPU's: see `bench/counts`.
//!
//! Each line of the tables at the end is a kernel, in which a thread moves one element.

use cuda_std::prelude::*;
use cuda_std::shared_array;
use cuda_std::vector::U32x4;

/// Every pattern runs on this many blocks of 256 threads, so on 32 warps.
pub const BLOCKS: u32 = 4;
/// The size of the input, and of the output.
pub const BUFFER_BYTES: usize = 1 << 20;
/// Enough for 256 threads that are 33 words apart.
const TILE_BYTES: usize = 256 * 33 * 4;

/// What the host needs to know about one kernel.
pub struct Pattern {
    pub kernel: &'static str,
    pub about: &'static str,
    /// Threads along x and y.
    pub block: (u32, u32),
}

/// A thread's number in the grid and in its block, and its column and row in the grid.
#[derive(Clone, Copy)]
struct Thread {
    i: usize,
    t: usize,
    x: usize,
    y: usize,
}

impl Thread {
    fn this() -> Self {
        let (i, at) = (thread::index() as usize, thread::index_2d());
        let (x, y) = (at.x as usize, at.y as usize);
        let t = i % 256;
        Self { i, t, x, y }
    }
}

/// The elements that a thread reads and writes, or `None` if it sits out.
type Move = Option<(usize, usize)>;

fn both(index: usize) -> Move {
    Some((index, index))
}

/// Looks random, and is the same on every device.
fn scramble(i: usize) -> usize {
    let mixed = (i as u32 + 1).wrapping_mul(0x9E37_79B9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 16) as usize
}

/// Copies `input[from]` to `out[to]`.
///
/// # Safety
/// Both are in bounds, and no two threads have the same `to`.
#[inline(always)]
unsafe fn global<T: Copy>(input: *const T, out: *mut T, elements: Move) {
    if let Some((from, to)) = elements {
        // SAFETY: the caller vouches for both.
        unsafe { *out.add(to) = *input.add(from) };
    }
}

/// Stores to `tile[to]` in shared memory, and after a barrier loads `tile[from]`.
///
/// # Safety
/// Both are in bounds, no two threads have the same `to`, and each `from` is some thread's `to`.
#[inline(always)]
unsafe fn shared<T: Copy>(input: *const T, out: *mut T, elements: Move) {
    let tile = shared_array![u8; TILE_BYTES].cast::<T>();
    let i = thread::index() as usize;
    if let Some((_, to)) = elements {
        // SAFETY: the caller vouches for `to`.
        unsafe { *tile.add(to) = *input.add(i) };
    }
    thread::sync_threads();
    if let Some((from, _)) = elements {
        // SAFETY: the caller vouches for `from`.
        unsafe { *out.add(i) = *tile.add(from) };
    }
}

/// Makes a kernel of each line, and a list of them for the host.
macro_rules! patterns {
    ($list:ident, $memory:ident, $thread:pat, $(
        #[doc = $about:literal] $kernel:ident: $element:ty $(, $block:expr)? => $elements:expr;
    )*) => {
        pub const $list: &[Pattern] = &[$(Pattern {
            kernel: stringify!($kernel),
            about: $about.trim_ascii(),
            block: patterns!(@block $($block)?),
        }),*];

        $(
            #[doc = $about]
            ///
            /// # Safety
            /// Both buffers have [`BUFFER_BYTES`], and the launch has [`BLOCKS`] of its block.
            #[kernel]
            pub unsafe fn $kernel(input: *const $element, out: *mut $element) {
                #[allow(unused_variables)]
                let $thread = Thread::this();
                let elements = $elements;
                // SAFETY: the simulator checks every pattern.
                unsafe { $memory(input, out, elements) }
            }
        )*
    };
    (@block) => { (256, 1) };
    (@block $block:expr) => { $block };
}

patterns! { GLOBAL, global, Thread { i, x, y, .. },
    /// 1 byte, in order
    global_u8: u8 => both(i);
    /// 2 bytes, in order
    global_u16: u16 => both(i);
    /// 4 bytes, in order
    global_u32: u32 => both(i);
    /// 8 bytes, in order
    global_u64: u64 => both(i);
    /// 16 bytes, in order
    global_u128: U32x4 => both(i);
    /// 4 bytes, 1 element off
    global_offset_1: u32 => both(i + 1);
    /// 4 bytes, 8 elements off
    global_offset_8: u32 => both(i + 8);
    /// 8 bytes, 1 element off
    global_u64_offset: u64 => both(i + 1);
    /// 16 bytes, 1 element off
    global_u128_offset: U32x4 => both(i + 1);
    /// 4 bytes, stride 2
    global_stride_2: u32 => both(2 * i);
    /// 4 bytes, stride 8
    global_stride_8: u32 => both(8 * i);
    /// 4 bytes, stride 33
    global_stride_33: u32 => both(33 * i);
    /// 4 bytes, reversed
    global_reversed: u32 => both(1023 - i);
    /// 4 bytes, all load one element
    global_broadcast: u32 => Some((7, i));
    /// 16 bytes, all load one element
    global_u128_broadcast: U32x4 => Some((7, i));
    /// 16 bytes, each 8 lanes load the same 8 elements
    global_u128_repeated: U32x4 => Some((i % 8, i));
    /// 4 bytes, random loads from 1 KiB
    global_gather_near: u32 => Some((scramble(i) % 256, i));
    /// 4 bytes, random loads from 256 KiB
    global_gather_far: u32 => Some((scramble(i), i));
    /// 8 bytes, random loads from 1 KiB
    global_u64_gather: u64 => Some((scramble(i) % 128, i));
    /// 16 bytes, random loads from 1 KiB
    global_u128_gather: U32x4 => Some((scramble(i) % 64, i));
    /// 4 bytes, scattered stores
    global_scatter: u32 => Some((i, 37 * i % 1024));
    /// 4 bytes, the first 900 threads only
    global_guarded: u32 => both(i).filter(|_| i < 900);
    /// 4 bytes, odd lanes only
    global_odd_lanes: u32 => both(i).filter(|_| i % 2 == 1);
    /// 4 bytes, a random eighth of the lanes
    global_random_lanes: u32 => both(i).filter(|_| scramble(i) % 8 == 3);
    /// 4 bytes, rows of a matrix, 16×16 block
    global_rows: u32, (16, 16) => both(y * 64 + x);
    /// 4 bytes, load rows and store columns, 32×8 block
    global_transpose: u32, (32, 8) => Some((y * 128 + x, x * 64 + y));
    /// 4 bytes, columns, 16×16 block
    global_columns: u32, (16, 16) => both(x * 64 + y);
    /// 4 bytes, rows of 125 elements, packed
    global_packed: u32, (32, 8) => both(y * 125 + x).filter(|_| x < 125);
    /// 4 bytes, rows of 125 elements, pitch 512 bytes
    global_pitched: u32, (32, 8) => both(y * 128 + x).filter(|_| x < 125);
    /// one 4-byte field of a 12-byte struct
    global_field: u32 => both(3 * i + 1);
    /// a whole struct of three 4-byte fields
    global_struct: Point => both(i);
}

/// Aligned to 4 bytes only, so it moves a field at a time.
#[derive(Clone, Copy)]
pub struct Point {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

patterns! { SHARED, shared, Thread { t, .. },
    /// 1 byte, in order
    shared_u8: u8 => both(t);
    /// 2 bytes, in order
    shared_u16: u16 => both(t);
    /// 4 bytes, in order
    shared_u32: u32 => both(t);
    /// 8 bytes, in order
    shared_u64: u64 => both(t);
    /// 16 bytes, in order
    shared_u128: U32x4 => both(t);
    /// 4 bytes, stride 2
    shared_stride_2: u32 => both(2 * t);
    /// 4 bytes, stride 3
    shared_stride_3: u32 => both(3 * t);
    /// 4 bytes, stride 8
    shared_stride_8: u32 => both(8 * t);
    /// 1 byte, stride 32
    shared_u8_stride: u8 => both(32 * t);
    /// 2 bytes, across 128 bytes that start inside a word
    shared_u16_across: u16 => both(2 * t + 1 + t % 32 / 31);
    /// 8 bytes, stride 2
    shared_u64_stride: u64 => both(2 * t);
    /// 16 bytes, stride 2
    shared_u128_stride: U32x4 => both(2 * t);
    /// 4 bytes, columns of a tile 32 wide
    shared_columns: u32 => both(t % 32 * 32 + t / 32);
    /// 4 bytes, columns of a tile 33 wide
    shared_padded: u32 => both(t % 32 * 33 + t / 32);
    /// 4 bytes, store rows and load columns of a 16×16 tile
    shared_transpose: u32 => Some((t % 16 * 16 + t / 16, t));
    /// 8 bytes, columns of a tile 33 wide
    shared_u64_padded: u64 => both(t % 32 * 33 + t / 32);
    /// 4 bytes, all load one element
    shared_broadcast: u32 => Some((7, t));
    /// 8 bytes, all load one element
    shared_u64_broadcast: u64 => Some((7, t));
    /// 16 bytes, all load one element
    shared_u128_broadcast: U32x4 => Some((7, t));
    /// 8 bytes, neighbours load in pairs
    shared_u64_pairs: u64 => Some((t / 2, t));
    /// 16 bytes, neighbours load in pairs
    shared_u128_pairs: U32x4 => Some((t / 2, t));
    /// 8 bytes, lanes two apart load in pairs
    shared_u64_far_pairs: u64 => Some((t & !2, t));
    /// 16 bytes, only lanes 0 to 15 load in pairs
    shared_u128_half_pairs: U32x4 => Some((if t % 32 < 16 { t / 2 } else { t }, t));
    /// 8 bytes, both half warps load the same 16 elements
    shared_u64_repeated: u64 => Some((t % 16, t));
    /// 16 bytes, each 8 lanes load the same 8 elements
    shared_u128_repeated: U32x4 => Some((t % 8, t));
    /// 8 bytes, lanes 0 to 15 only
    shared_u64_half: u64 => both(t).filter(|_| t % 32 < 16);
    /// 16 bytes, lanes 0 to 7 only
    shared_u128_quarter: U32x4 => both(t).filter(|_| t % 32 < 8);
    /// 8 bytes, odd lanes only, packed
    shared_u64_odd_lanes: u64 => both(t / 2).filter(|_| t % 2 == 1);
    /// 16 bytes, odd lanes only, packed
    shared_u128_odd_lanes: U32x4 => both(t / 2).filter(|_| t % 2 == 1);
    /// 4 bytes, stride 2, the first 100 threads only
    shared_guarded: u32 => both(2 * t).filter(|_| t < 100);
    /// 4 bytes, random loads
    shared_gather: u32 => Some((scramble(t) % 256, t));
    /// 8 bytes, random loads
    shared_u64_gather: u64 => Some((scramble(t) % 256, t));
    /// 16 bytes, random loads
    shared_u128_gather: U32x4 => Some((scramble(t) % 256, t));
}
