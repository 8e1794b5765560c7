//! Float formats and rounding modes.
//!
//! An `f64` holds any `f16` or `f32` exactly. What the host's own arithmetic cannot round is done
//! in 113-bit software floats and then rounded again in the same direction, which changes nothing.

pub use rustc_apfloat::Round;
use rustc_apfloat::ieee::{Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::ptx::{Opcode, Type};

pub const NEAREST: Round = Round::NearestTiesToEven;

/// Takes `.rn`, `.rz`, `.rm` or `.rp`, each followed by `suffix`.
pub fn take_mode(op: &mut Opcode, suffix: &str) -> Option<Round> {
    op.take_with(|word| match word.strip_suffix(suffix)? {
        "rn" => Some(NEAREST),
        "rz" => Some(Round::TowardZero),
        "rm" => Some(Round::TowardNegative),
        "rp" => Some(Round::TowardPositive),
        _ => None,
    })
}

#[inline(always)]
pub fn single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

/// A GPU has one NaN for every `f32` result.
#[inline(always)]
pub fn single_bits(value: f32) -> u64 {
    u64::from(if value.is_nan() { 0x7fff_ffff } else { value.to_bits() })
}

/// An `f64` result that is NaN is the last operand that is one, made quiet, whatever the host does.
#[inline(always)]
pub fn double_bits<const N: usize>(value: f64, operands: [u64; N]) -> u64 {
    const QUIET: u64 = 1 << 51;
    let later = |nan, bits| if f64::from_bits(bits).is_nan() { bits } else { nan };
    let nan = operands.into_iter().fold(f64::NEG_INFINITY.to_bits(), later) | QUIET;
    if value.is_nan() { nan } else { value.to_bits() }
}

pub fn decode(bits: u64, ty: Type) -> f64 {
    match ty.bits {
        64 => f64::from_bits(bits),
        32 => single(bits).into(),
        _ => f64::from_bits(
            recast::<Half, Double>(Half::from_bits((bits as u16).into()), NEAREST).to_bits() as u64,
        ),
    }
}

pub fn encode(value: f64, ty: Type, mode: Round) -> u64 {
    match ty.bits {
        64 => value.to_bits(),
        32 if mode == NEAREST => single_bits(value as f32),
        _ => narrow(widen(value), ty, mode),
    }
}

pub fn widen(value: f64) -> Quad {
    recast(Double::from_bits(value.to_bits().into()), NEAREST)
}

pub fn narrow(value: Quad, ty: Type, mode: Round) -> u64 {
    match ty.bits {
        64 => recast::<Quad, Double>(value, mode).to_bits() as u64,
        _ if value.is_nan() => ty.mask() >> 1,
        32 => recast::<Quad, Single>(value, mode).to_bits() as u64,
        _ => recast::<Quad, Half>(value, mode).to_bits() as u64,
    }
}

fn recast<A: FloatConvert<B>, B: Float>(value: A, mode: Round) -> B {
    value.convert_r(mode, &mut false).value
}

/// `.ftz`: a subnormal number becomes a zero of its sign.
#[inline(always)]
pub fn flush(bits: u64, ty: Type, flushes: bool) -> u64 {
    let sign = 1 << (ty.bits - 1);
    if flushes && bits & (sign - 1) < smallest_normal(ty) { bits & sign } else { bits }
}

/// `.ftz` for a result. The smallest normal number goes too if it is only there because subnormal
/// numbers round more coarsely. `precise` gives the result with more digits.
pub fn flush_result(bits: u64, ty: Type, mode: Round, precise: &dyn Fn() -> f64) -> u64 {
    let (magnitude, smallest) = (ty.mask() >> 1, smallest_normal(ty));
    if bits & magnitude == smallest && encode(2.0 * precise(), ty, mode) & magnitude < 2 * smallest
    {
        return bits & !magnitude;
    }
    flush(bits, ty, true)
}

#[inline(always)]
pub fn smallest_normal(ty: Type) -> u64 {
    match ty.bits {
        64 => 1 << 52,
        32 => 1 << 23,
        _ => 1 << 10,
    }
}

/// `.sat`: clamps to between 0 and 1, where NaN goes to 0.
pub fn saturate(bits: u64, ty: Type, saturates: bool) -> u64 {
    if !saturates {
        return bits;
    }
    let value = decode(bits, ty);
    encode(if value > 0.0 { value.min(1.0) } else { 0.0 }, ty, NEAREST)
}
