//! A rectangle of device memory.

use std::ops::Range;

/// `height` rows of `width` bytes, each `pitch` bytes after the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    pub address: u64,
    pub width: usize,
    pub height: usize,
    pub pitch: usize,
}

impl Rows {
    pub fn flat(address: u64, bytes: usize) -> Self {
        Self { address, width: bytes, height: 1, pitch: bytes }
    }

    pub fn is_empty(&self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// The bytes in the rows, without the gaps between them.
    pub fn bytes(&self) -> usize {
        self.width.saturating_mul(self.height)
    }

    /// The addresses from the first row's start to the last row's end.
    pub fn extent(&self) -> Range<u64> {
        let before_last = (self.pitch as u64).saturating_mul(self.height.saturating_sub(1) as u64);
        self.address..self.address.saturating_add(before_last).saturating_add(self.width as u64)
    }

    /// The addresses of each row.
    pub fn each(self) -> impl Iterator<Item = Range<u64>> {
        let starts = (0..self.height).map(move |row| self.address + (row * self.pitch) as u64);
        starts.map(move |start| start..start + self.width as u64)
    }

    /// The first address of `range` that is in a row.
    pub fn overlap(&self, range: Range<u64>) -> Option<u64> {
        let start = range.start.max(self.address);
        let end = range.end.min(self.extent().end);
        if start >= end || self.height == 1 {
            return (start < end).then_some(start);
        }
        let column = (start - self.address) % self.pitch as u64;
        let first =
            if column < self.width as u64 { start } else { start - column + self.pitch as u64 };
        (first < end).then_some(first)
    }
}
