//! The 32 threads of a warp exchange values without touching memory.
//!
//! A `mask` has a bit for each lane that takes part: usually `u32::MAX`. A shuffle's `width`, a
//! power of two up to 32, cuts the warp into groups that each act as a small warp.
//!
//! # The mask rule
//! The caller's lane is in `mask`, and every lane in `mask` that has not returned makes the same
//! call with the same mask. A value shuffled from a lane that does not take part is undefined.

use crate::intrinsics;

/// This thread's position in its warp, from 0 to 31.
#[inline(always)]
pub fn lane_id() -> u32 {
    intrinsics::lane_id()
}

/// The lanes that happen to run this instruction together. That may be fewer than took the branch.
#[inline(always)]
pub fn activemask() -> u32 {
    intrinsics::activemask()
}

macro_rules! collectives {
    ($($(#[$doc:meta])* $name:ident($($value:ident)?) $(-> $result:ty)? = $intrinsic:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// # Safety
        /// [The mask rule](self#the-mask-rule) holds.
        #[inline(always)]
        pub unsafe fn $name(mask: u32 $(, $value: bool)?) $(-> $result)? {
            // SAFETY: the caller keeps the mask rule.
            unsafe { intrinsics::$intrinsic(mask $(, $value)?) }
        }
    )*};
}

collectives! {
    /// Waits for the lanes in `mask`. What they wrote before is visible to them after.
    sync_warp() = sync_warp;
    /// Whether `predicate` holds in every lane of `mask`.
    warp_vote_all(predicate) -> bool = vote_all;
    /// Whether `predicate` holds in any lane of `mask`.
    warp_vote_any(predicate) -> bool = vote_any;
    /// A bit for each lane of `mask` in which `predicate` holds.
    warp_vote_ballot(predicate) -> u32 = vote_ballot;
}

macro_rules! shuffles {
    ($($(#[$doc:meta])* $name:ident($operand:ident) = $intrinsic:ident, $edge:literal, $inside:expr;)*) => {$(
        $(#[$doc])*
        ///
        /// The flag says whether that lane is within reach. If not, the caller gets its own value.
        ///
        /// # Safety
        /// [The mask rule](self#the-mask-rule) holds.
        #[inline(always)]
        pub unsafe fn $name<T: WarpShuffleValue>(mask: u32, value: T, $operand: u32, width: u32) -> (T, bool) {
            core::assert!(width.is_power_of_two() && width <= 32);
            // PTX wants the lane bits that choose the group, and the last lane that may be read.
            let limits = (32 - width) << 8 | $edge;
            // SAFETY: the caller keeps the mask rule.
            let shuffle = |word| unsafe { intrinsics::$intrinsic(mask, word, $operand, limits) };
            let inside: fn(u32, u32, u32) -> bool = $inside;
            (value.map_words(shuffle), inside(lane_id(), $operand % 32, width))
        }
    )*};
}

shuffles! {
    /// The `value` of lane `idx % width` of this group.
    warp_shuffle_idx(idx) = shuffle_idx, 31, |_, _, _| true;
    /// The `value` of the lane whose number is `delta` lower.
    warp_shuffle_up(delta) = shuffle_up, 0, |lane, delta, width| lane % width >= delta;
    /// The `value` of the lane whose number is `delta` higher.
    warp_shuffle_down(delta) = shuffle_down, 31, |lane, delta, width| lane % width + delta < width;
    /// The `value` of the lane whose number differs in the bits of `lane_mask`.
    warp_shuffle_xor(lane_mask) = shuffle_xor, 31, |lane, bits, width| lane ^ bits <= lane | (width - 1);
}

/// A value that can be shuffled, 32 bits at a time.
pub trait WarpShuffleValue: Copy {
    /// The value with `shuffle` applied to each of its words.
    fn map_words(self, shuffle: impl Fn(u32) -> u32) -> Self;
}

impl WarpShuffleValue for u32 {
    #[inline(always)]
    fn map_words(self, shuffle: impl Fn(u32) -> u32) -> Self {
        shuffle(self)
    }
}

impl WarpShuffleValue for u64 {
    #[inline(always)]
    fn map_words(self, shuffle: impl Fn(u32) -> u32) -> Self {
        u64::from(shuffle(self as u32)) | u64::from(shuffle((self >> 32) as u32)) << 32
    }
}

macro_rules! shuffle_as_bits {
    ($($ty:ty: $to_bits:expr, $from_bits:expr;)*) => {$(
        impl WarpShuffleValue for $ty {
            #[inline(always)]
            fn map_words(self, shuffle: impl Fn(u32) -> u32) -> Self {
                $from_bits($to_bits(self).map_words(shuffle))
            }
        }
    )*};
}

shuffle_as_bits! {
    i32: i32::cast_unsigned, u32::cast_signed;
    i64: i64::cast_unsigned, u64::cast_signed;
    f32: f32::to_bits, f32::from_bits;
    f64: f64::to_bits, f64::from_bits;
    usize: |value| value as u64, |bits| bits as usize;
}
