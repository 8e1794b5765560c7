//! Which bytes of a buffer hold a value.

use std::ops::Range;

/// What a byte holds.
pub mod state {
    /// Zero, so that the host's untouched pages stand for it.
    pub const UNWRITTEN: u8 = 0;
    pub const WRITTEN: u8 = 1;
    /// Between the rows of a 2D array, or a copy of padding.
    pub const PADDING: u8 = 2;
    /// A copy of an unwritten byte.
    pub const COPIED: u8 = 4;
}

#[derive(Default)]
pub struct Written {
    bytes: usize,
    missing: usize,
    /// One for each byte. Empty while the buffer has been filled from its start, as most are: then
    /// the missing bytes are its last.
    states: Vec<u8>,
}

impl Written {
    /// For a buffer with no values.
    pub fn none(bytes: usize) -> Self {
        Self { bytes, missing: bytes, states: Vec::new() }
    }

    /// How many bytes hold no value.
    #[inline(always)]
    pub fn missing(&self) -> usize {
        self.missing
    }

    /// Whether every byte of `range` that is in the buffer holds a value.
    #[inline(always)]
    pub fn all(&self, range: Range<usize>) -> bool {
        let range = range.start..range.end.min(self.bytes);
        match self.states.is_empty() {
            true => range.end <= self.bytes - self.missing,
            false => count_written(&self.states[range.clone()]) == range.len(),
        }
    }

    pub fn states(&self, range: Range<usize>) -> impl Iterator<Item = u8> {
        let implied =
            |at| if at < self.bytes - self.missing { state::WRITTEN } else { state::UNWRITTEN };
        range.map(move |at| self.states.get(at).copied().unwrap_or_else(|| implied(at)))
    }

    #[inline(always)]
    pub fn write(&mut self, range: Range<usize>) {
        if self.states.is_empty() && range.start <= self.bytes - self.missing {
            self.missing = self.missing.min(self.bytes - range.end);
        } else {
            self.change(range, |states| states.fill(state::WRITTEN));
        }
    }

    /// Calls the unwritten bytes of `range` padding.
    pub fn pad(&mut self, range: Range<usize>) {
        if !range.is_empty() && !self.all(range.clone()) {
            self.change(range, |states| {
                states
                    .iter_mut()
                    .filter(|old| **old == state::UNWRITTEN)
                    .for_each(|old| *old = state::PADDING)
            });
        }
    }

    #[inline(always)]
    pub fn change(&mut self, range: Range<usize>, change: impl FnOnce(&mut [u8])) {
        if self.states.is_empty() {
            self.spell_out();
        }
        let states = &mut self.states[range];
        self.missing += count_written(states);
        change(states);
        self.missing -= count_written(states);
        if self.missing == 0 {
            self.states = Vec::new();
        }
    }

    #[cold]
    fn spell_out(&mut self) {
        self.states = vec![state::UNWRITTEN; self.bytes];
        self.states[..self.bytes - self.missing].fill(state::WRITTEN);
    }
}

#[inline(always)]
fn count_written(states: &[u8]) -> usize {
    let (words, rest) = states.as_chunks::<4>();
    // Multiplying sums a word's four bytes in its top one.
    let in_word = |&word: &[u8; 4]| {
        ((u32::from_le_bytes(word) & 0x0101_0101).wrapping_mul(0x0101_0101) >> 24) as usize
    };
    words.iter().map(in_word).sum::<usize>()
        + rest.iter().filter(|&&byte| byte == state::WRITTEN).count()
}
