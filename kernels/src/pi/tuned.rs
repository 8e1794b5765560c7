//! The same points and the same hits, from about nine machine instructions a sample.

use cuda_std::bits::byte_perm;
use cuda_std::carry::{STEPS, multiply_with_carry};
use cuda_std::prelude::*;
use cuda_std::{FloatExt, unroll};

use super::rng::{MULTIPLIER, Rng};
use super::{margin, trial};

/// Batches of steps in one pass of the loop, and the samples that they serve.
const BATCHES: usize = 4;
const PASS: u32 = (BATCHES * STEPS * 2) as u32;

/// Counts as [`in_registers`](super::in_registers) does.
///
/// # Safety
/// `states` and `hits` have `n` elements each.
// ANCHOR: tuned
#[kernel]
pub unsafe fn tuned(states: *const Rng, hits: *mut u32, n: u32) {
    let t = thread::index_1d() as usize;
    if t >= n as usize {
        return;
    }
    // SAFETY: `t` is in bounds.
    let mut rng = unsafe { *states.add(t) };
    // Exact, because n is at most `MOST_SAMPLES`.
    let mut count = 0.0;
    for _ in 0..n / PASS {
        unroll!(for _ in 0..BATCHES {
            let steps = batch(&mut rng);
            unroll!(for step in 0..STEPS {
                let (first, second) = two_samples(steps[step]);
                count += first;
                count += second;
            });
        });
    }
    // SAFETY: `t` is in bounds, and no other thread has the same `t`.
    unsafe { *hits.add(t) = count as u32 + trial(rng, n % PASS) };
}

/// The words of the generator's next 16 steps.
#[inline(always)]
fn batch(rng: &mut Rng) -> [[u32; 3]; STEPS] {
    let (steps, carry) = multiply_with_carry::<MULTIPLIER>(rng.words(), rng.carry());
    *rng = Rng::from_parts(steps[STEPS - 1], carry);
    steps
}

/// For each of a step's two points, 1 if it hits and 0 if not.
#[inline(always)]
fn two_samples([a, b, c]: [u32; 3]) -> (f32, f32) {
    let spare = byte_perm(byte_perm(a, b, 0x0400), c, 0x4210);
    // A margin is a whole number, so clamping it gives exactly 1 or 0.
    let hit = |x: u32, y: u32| margin((x as f32, y as f32)).saturate();
    (hit(a, b), hit(c, spare))
}
// ANCHOR_END: tuned
