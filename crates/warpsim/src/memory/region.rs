//! The bytes of one global allocation or shared array, and what is known about each.

use std::ops::Range;

use crate::check::shadow::Shadow;

/// Whether a byte holds a value.
pub mod state {
    /// Zero, so that a large allocation costs the host nothing until it is used.
    pub const UNWRITTEN: u8 = 0;
    pub const WRITTEN: u8 = 1;
    /// Between the rows of a 2D array, or a copy of padding.
    pub const PADDING: u8 = 2;
    /// A copy of an unwritten byte.
    pub const COPIED: u8 = 4;
}

#[derive(Default)]
pub struct Region {
    pub bytes: Vec<u8>,
    pub states: Vec<u8>,
    /// How many bytes hold no value. While there are none, nobody need look at `states`.
    pub missing: usize,
    pub shadow: Shadow,
}

impl Region {
    pub fn new(bytes: usize) -> Self {
        Self {
            bytes: vec![0; bytes],
            states: vec![state::UNWRITTEN; bytes],
            missing: bytes,
            shadow: Shadow::default(),
        }
    }

    /// Takes every value away, for the next block that gets this shared array.
    pub fn forget(&mut self) {
        self.states.fill(state::UNWRITTEN);
        self.missing = self.bytes.len();
    }

    #[inline(always)]
    pub fn holds_values(&self, range: Range<usize>) -> bool {
        self.missing == 0 || count_written(&self.states[range.clone()]) == range.len()
    }

    #[inline(always)]
    pub fn set_state(&mut self, range: Range<usize>, new: u8) {
        if self.missing > 0 || new != state::WRITTEN {
            let states = &mut self.states[range];
            self.missing += count_written(states);
            self.missing -= if new == state::WRITTEN { states.len() } else { 0 };
            states.fill(new);
        }
    }

    pub fn copy_states(&mut self, start: usize, new: &[u8]) {
        let states = &mut self.states[start..][..new.len()];
        self.missing = self.missing + count_written(states) - count_written(new);
        states.copy_from_slice(new);
    }

    /// Calls the unwritten bytes of `range` padding.
    pub fn pad(&mut self, range: Range<usize>) {
        self.states[range]
            .iter_mut()
            .filter(|old| **old == state::UNWRITTEN)
            .for_each(|old| *old = state::PADDING);
    }
}

#[inline(always)]
fn count_written(states: &[u8]) -> usize {
    states.iter().map(|&byte| usize::from(byte & state::WRITTEN)).sum()
}
