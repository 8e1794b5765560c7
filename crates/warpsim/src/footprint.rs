//! The bytes of a buffer that one warp's access touches.

use std::ops::Range;

use crate::lanes::{self, Mask, Row};

pub struct Footprint {
    /// In bytes from the buffer's start. An inactive lane repeats the first active one, so that a
    /// loop may run over all 32.
    pub offsets: Row,
    pub active: Mask,
    /// For each lane.
    pub bytes: u32,
    /// Holds every byte touched, and perhaps more.
    pub span: Range<usize>,
    /// Whether the lanes from 0 up fill `span` exactly, in order. Most accesses do, and then every
    /// check is one pass over a slice.
    pub is_run: bool,
}

impl Footprint {
    pub const EMPTY: Self =
        Self { offsets: [0; 32], active: 0, bytes: 0, span: 0..0, is_run: false };

    /// Settles on the `active` lanes of `offsets`, and works out their shape.
    #[inline(always)]
    pub fn measure(&mut self, active: Mask, bytes: u32) {
        let first = self.offsets[lanes::first(active)];
        let (count, size) = (active.trailing_ones() as usize, u64::from(bytes));
        if active != lanes::ALL {
            lanes::each(!active).for_each(|lane| self.offsets[lane] = first);
        }
        (self.active, self.bytes) = (active, bytes);
        let steps = || self.offsets[..count].windows(2).map(|pair| pair[1].wrapping_sub(pair[0]));
        self.is_run = active & active.wrapping_add(1) == 0
            && self.offsets[count - 1].wrapping_sub(first) == (count as u64 - 1) * size
            && steps().fold(0, |wrong, step| wrong | step ^ size) == 0;
        let span = if self.is_run {
            first..first.saturating_add(count as u64 * size)
        } else {
            let differing =
                self.offsets.iter().fold(size - 1, |bits, offset| bits | offset ^ first);
            let low_bits = u64::MAX.unbounded_shr(differing.leading_zeros());
            first & !low_bits..(first | low_bits).saturating_add(1)
        };
        let narrow = |offset| usize::try_from(offset).unwrap_or(usize::MAX);
        self.span = narrow(span.start)..narrow(span.end);
    }

    /// The active lanes that are aligned, and inside a buffer of `size` bytes.
    #[inline(always)]
    pub fn fitting(&self, size: usize) -> Mask {
        let (size, bytes) = (size as u64, u64::from(self.bytes));
        let any = if self.is_run {
            self.offsets[0]
        } else {
            self.offsets.iter().fold(0, |any, offset| any | offset)
        };
        if self.span.end as u64 <= size && any & (bytes - 1) == 0 {
            return self.active;
        }
        let fits =
            |offset: u64| offset & (bytes - 1) == 0 && offset < size && size - offset >= bytes;
        self.active & lanes::select(|lane| fits(self.offsets[lane]))
    }

    /// The bytes of one lane.
    #[inline(always)]
    pub fn of(&self, lane: usize) -> Range<usize> {
        self.offsets[lane] as usize..self.offsets[lane] as usize + self.bytes as usize
    }
}
