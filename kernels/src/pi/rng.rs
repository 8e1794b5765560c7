//! Marsaglia's multiply-with-carry generator, with three 32-bit digits and a carry.
//!
//! A step multiplies the state by `MULTIPLIER` modulo a prime. Jumping ahead is therefore raising
//! to a power, and each thread can have a stretch of the cycle to itself.

/// The multiplier of Tom Kaitchuck's `Mwc128XXA32`, chosen for its good spectral test.
pub const MULTIPLIER: u32 = 3_487_286_589;

/// A prime. So is `(MODULUS - 1) / 2`, a little over 2¹²⁶, which is the period.
pub const MODULUS: u128 = ((MULTIPLIER as u128) << 96) - 1;

/// A stream is 2³⁰ steps and a seed has 2³² streams, so all 2⁶⁴ seeds fit in one period.
const NEXT_STREAM: u128 = power(MULTIPLIER as u128, 1 << 30);
const NEXT_SEED: u128 = power(NEXT_STREAM, 1 << 32);

/// Any state with well-mixed bits would do. These are the first of π's fraction.
const ORIGIN: u128 = 0x243f_6a88_85a3_08d3_1319_8a2e_0370_7344;

// ANCHOR: rng
/// A generator's state: the digits in the low 96 bits, and the carry above them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Rng(pub u128);

impl Rng {
    /// The start of a seed's stream 0.
    pub fn from_seed(seed: u64) -> Self {
        Self(multiply(ORIGIN, power(NEXT_SEED, seed)))
    }

    /// The start of the stream that is `index` streams further on.
    pub fn stream(self, index: u32) -> Self {
        Self(multiply(self.0, power(NEXT_STREAM, index.into())))
    }

    /// Makes three new random words.
    pub fn step(&mut self) {
        let (digits, carry) = (self.0 % (1 << 96), self.0 >> 96);
        self.0 = digits * u128::from(MULTIPLIER) + carry;
    }

    /// The last step's words, in the order in which they were made.
    pub fn words(self) -> [u32; 3] {
        [self.0 as u32, (self.0 >> 32) as u32, (self.0 >> 64) as u32]
    }

    /// The stream's next point, which is its number `sample`. Both coordinates are from 0 to 2³².
    ///
    /// An f32 keeps only the top 24 bits of a large word. So a step's three low bytes make a fourth
    /// coordinate, and each step serves two samples.
    pub fn point(&mut self, sample: u32) -> (f32, f32) {
        if sample.is_multiple_of(2) {
            self.step();
            let [a, b, _] = self.words();
            (a as f32, b as f32)
        } else {
            let [a, b, c] = self.words();
            let spare = u32::from_be_bytes([c as u8, b as u8, a as u8, a as u8]);
            (c as f32, spare as f32)
        }
    }
    // ANCHOR_END: rng

    /// What the last step carried over.
    pub fn carry(self) -> u32 {
        (self.0 >> 96) as u32
    }

    /// The generator with these [`words`](Self::words) and this [`carry`](Self::carry).
    pub fn from_parts(words: [u32; 3], carry: u32) -> Self {
        let [a, b, c] = words.map(u128::from);
        Self(a | b << 32 | c << 64 | u128::from(carry) << 96)
    }
}

/// `a + b` modulo `MODULUS`, without overflow.
const fn add(a: u128, b: u128) -> u128 {
    if a >= MODULUS - b { a - (MODULUS - b) } else { a + b }
}

/// `a * b` modulo `MODULUS`, by doubling and adding.
const fn multiply(mut a: u128, mut b: u128) -> u128 {
    let mut product = 0;
    while b != 0 {
        if b & 1 == 1 {
            product = add(product, a);
        }
        (a, b) = (add(a, a), b >> 1);
    }
    product
}

/// `base` to the power `exponent` modulo `MODULUS`, by squaring and multiplying.
const fn power(mut base: u128, mut exponent: u64) -> u128 {
    let mut result = 1;
    while exponent != 0 {
        if exponent & 1 == 1 {
            result = multiply(base, result);
        }
        (base, exponent) = (multiply(base, base), exponent >> 1);
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_three_turns_of_the_textbook_recurrence() {
        let mut rng = Rng::from_seed(7);
        let (mut digits, mut carry) = (rng.words(), u64::from(rng.carry()));
        for _ in 0..1_000 {
            for digit in &mut digits {
                let sum = u64::from(MULTIPLIER) * u64::from(*digit) + carry;
                (*digit, carry) = (sum as u32, sum >> 32);
            }
            rng.step();
            assert_eq!(rng.words(), digits);
        }
    }

    #[test]
    fn a_batch_of_steps_equals_single_steps() {
        let mut rng = Rng::from_seed(3);
        let (steps, carry) =
            cuda_std::carry::multiply_with_carry::<MULTIPLIER>(rng.words(), rng.carry());
        for words in steps {
            rng.step();
            assert_eq!(rng.words(), words);
        }
        assert_eq!(rng, Rng::from_parts(rng.words(), carry));
    }

    #[test]
    fn a_jump_lands_where_stepping_does() {
        let start = Rng::from_seed(u64::MAX);
        let mut stepped = start;
        (0..12_345).for_each(|_| stepped.step());
        assert_eq!(stepped.0, multiply(start.0, power(MULTIPLIER.into(), 12_345)));
        assert_eq!(Rng::from_seed(5).stream(u32::MAX).stream(1), Rng::from_seed(6));
    }

    #[test]
    fn the_period_has_room_for_every_stream() {
        let to_the = |base, exponent: u128| {
            let high = power(power(power(base, (exponent >> 64) as u64), 1 << 32), 1 << 32);
            multiply(high, power(base, exponent as u64))
        };
        let period = (MODULUS - 1) / 2;
        assert_eq!(to_the(MULTIPLIER.into(), period), 1);
        assert!(period > 1 << (64 + 32 + 30));
    }
}
