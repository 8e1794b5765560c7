//! Two ways to lay out an atom's list, in rows of eight 16-bit entries.
//!
//! Both are told the halo's `size`, and which of its places are near this thread's atom. They
//! hand each row to `store`, and return the number of rows, or `None` if there is no room. Spare
//! entries name place `size`, which is [`NOWHERE`](super::physics::NOWHERE).

use core::array::from_fn;
use core::mem::MaybeUninit;

use cuda_std::prelude::*;
use cuda_std::unroll;

use super::cells::MOST_NEIGHBOURS;
use super::physics::Position;
use super::tiles::HALO;

/// Entries in a row, which a thread loads at once. Shared memory's 32 banks hold as many positions.
pub const ROW: u32 = 8;
pub const MOST_ROWS: usize = MOST_NEIGHBOURS / ROW as usize;
/// [`by_bank`] asks about places up to this far past the end of the halo.
pub const OVERRUN: usize = 64;
/// The room in a column: twice the mean height in a full list.
const TALLEST: u32 = 2 * MOST_ROWS as u32;
/// Words enough for a bit for every place of one column.
const WORDS: usize = HALO.div_ceil(64 * ROW as usize);

/// Entries are offsets in bytes, which spares the reader a multiplication.
#[inline(always)]
fn entry(place: u32) -> u128 {
    (place * size_of::<Position>() as u32).into()
}

/// Lists the neighbours as they come.
#[inline(always)]
pub fn as_found(
    size: u32,
    is_near: impl Fn(u32) -> bool,
    store: impl Fn(u32, u128),
) -> Option<u32> {
    let padding = entry(size) * (u128::MAX / 0xFFFF);
    let (mut row, mut count) = (padding, 0);
    for place in 0..size {
        if is_near(place) & (place != thread::thread_idx_x()) {
            row = if count % ROW == 0 { padding } else { row } << 16 | entry(place);
            count += 1;
            if count % ROW == 0 && count <= MOST_NEIGHBOURS as u32 {
                store(count / ROW - 1, row);
            }
        }
    }
    if count > MOST_NEIGHBOURS as u32 {
        return None;
    }
    if count % ROW != 0 {
        store(count / ROW, row);
    }
    Some(count.div_ceil(ROW))
}

/// Lists them so that 8 consecutive lanes seldom read the same banks at once.
#[inline(always)]
pub fn by_bank(size: u32, is_near: impl Fn(u32) -> bool, store: impl Fn(u32, u128)) -> Option<u32> {
    // Places that are 8 apart share their banks, and go in the same column of this table.
    const PADDING: u32 = ROW * TALLEST;
    let mut table = [MaybeUninit::<u16>::uninit(); PADDING as usize + 1];
    table[PADDING as usize].write(size as u16);
    // A byte for each column. An array with a varying index could not stay in registers.
    let (mut heights, mut count) = (0u64, 0);
    for column in 0..ROW {
        // Searching first and storing afterwards keeps the lanes in step, so the stores coalesce.
        let found = search(column, size, &is_near);
        let mut height = 0;
        for place in set_bits(found).map(|bit| bit * ROW + column) {
            table[(column * TALLEST + height % TALLEST) as usize].write(place as u16);
            // The atom finds itself too, and that entry is not kept.
            height += u32::from(place != thread::thread_idx_x());
        }
        count += height;
        if height >= TALLEST || count > MOST_NEIGHBOURS as u32 {
            return None;
        }
        heights |= u64::from(height) << (8 * column);
    }

    // ANCHOR: rows
    let height = |column: u32| u32::from((heights >> (8 * column)) as u8);
    let rows = count.div_ceil(ROW);
    // What sticks out of a tall column fills a gap in a short one, at the price of a conflict.
    let (mut tall, mut above) = (0, rows);
    let mut surplus = || {
        while tall < ROW && above >= height(tall) {
            (tall, above) = (tall + 1, rows);
        }
        above += 1;
        if tall < ROW { tall * TALLEST + above - 1 } else { PADDING }
    };
    for r in 0..rows {
        let mut picks = [0; ROW as usize];
        unroll!(for c in 0..ROW {
            picks[c as usize] = if r < height(c) { c * TALLEST + r } else { surplus() };
        });
        // SAFETY: each pick is the padding, or below its column's height.
        let places = picks.map(|pick| unsafe { table.get_unchecked(pick as usize).assume_init() });
        let row = places.iter().fold(0, |row, &place| row << 16 | entry(place.into()));
        // Each of 8 lanes starts in another column.
        store(r, row.rotate_left(16 * (thread::thread_idx_x() % ROW)));
    }
    // ANCHOR_END: rows
    Some(rows)
}

/// A bit for each of the places `column`, `column + 8`, …, set if it is near.
#[inline(always)]
fn search(column: u32, size: u32, is_near: impl Fn(u32) -> bool) -> [u64; WORDS] {
    let mut words = [0; WORDS];
    unroll!(for w in 0..WORDS {
        let mut bit = 64 * w as u32;
        while bit < 64 * (w as u32 + 1) && bit * ROW < size {
            let mut byte = 0u32;
            unroll!(for k in 0..8 {
                byte |= u32::from(is_near((bit + k) * ROW + column)) << k;
            });
            words[w] |= u64::from(byte) << (bit % 64);
            bit += 8;
        }
    });
    words
}

/// The numbers of the bits that are set.
#[inline(always)]
fn set_bits(mut words: [u64; WORDS]) -> impl Iterator<Item = u32> {
    let count: u32 = words.iter().map(|word| word.count_ones()).sum();
    let mut passed = 0;
    (0..count).map(move |_| {
        // Moving the words down keeps them in registers.
        while words[0] == 0 {
            words = from_fn(|w| if w + 1 < WORDS { words[w + 1] } else { 0 });
            passed += 64;
        }
        let lowest = words[0].trailing_zeros();
        words[0] &= words[0] - 1;
        passed + lowest
    })
}
