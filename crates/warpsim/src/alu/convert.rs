//! `cvt`: between integers and floats of any width.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;

use super::Formula;
use super::integer::{fill_register, resize};
use super::rounding::{
    NEAREST, Round, decode, encode, flush, flush_result, narrow, saturate, single_bits,
    smallest_normal, take_mode,
};
use crate::lanes::low_bits;
use crate::ptx::{Class, Opcode, Type};

pub fn formula(op: &mut Opcode, to: Type, from: Type, register_bits: u32) -> Option<Formula> {
    if (to.class, from) == (Class::HalfPair, Type::F32) {
        return take_mode(op, "").map(to_pair);
    }
    if [to, from].iter().any(|ty| matches!(ty.class, Class::HalfPair | Class::Predicate)) {
        return None;
    }
    let register_mask = low_bits(register_bits);
    let (flushes, saturates) = (op.take("ftz"), op.take("sat"));
    Some(match (to.is_float(), from.is_float()) {
        (false, false) => resize(to, from, saturates, register_mask),
        (false, true) => {
            let mode = take_mode(op, "i")?;
            let of_nan = if from.bits == 64 || to.bits == 64 { 1 << (to.bits - 1) } else { 0 };
            Formula::slow(&[from], move |[a, ..]| {
                let whole = to_whole(decode(flush(a, from, flushes), from), mode);
                // Going through an `i64` where it fits spares a slow 128-bit conversion.
                let integer =
                    if whole.abs() < 1e18 { i128::from(whole as i64) } else { whole as i128 };
                fill_register(
                    to,
                    if whole.is_nan() { of_nan } else { to.saturate(integer) },
                    register_mask,
                )
            })
        }
        (true, false) => match take_mode(op, "")? {
            NEAREST if from.bits <= 32 && to == Type::F32 && !saturates => {
                Formula::fast(&[from], move |[a, ..]| single_bits(from.integer(a) as i64 as f32))
            }
            mode => Formula::slow(&[from], move |[a, ..]| {
                saturate(from_integer(from.integer(a), to, mode), to, saturates)
            }),
        },
        (true, true) => between_floats(op, to, from, flushes, saturates),
    })
}

fn between_floats(
    op: &mut Opcode,
    to: Type,
    from: Type,
    flushes: bool,
    saturates: bool,
) -> Formula {
    let (whole_mode, mode) = (take_mode(op, "i"), take_mode(op, "").unwrap_or(NEAREST));
    // On the way to `f16`, the hardware ignores `.ftz`.
    let flushes_input = flushes && from == Type::F32 && to != Type::F16;
    let only_copies = to == from && to != Type::F16 && whole_mode.is_none() && !flushes;
    let keeps_payload = (to == Type::F64 || from == Type::F64) && !flushes_input;
    Formula::slow(&[from], move |[a, ..]| {
        let value = decode(flush(a, from, flushes_input), from);
        let result = match value.is_nan() {
            _ if only_copies => a,
            true if keeps_payload => convert_nan(a, to, from),
            true if to == Type::F64 => convert_nan(from.mask() >> 1, to, from),
            true => to.mask() >> 1,
            false => encode(whole_mode.map_or(value, |mode| to_whole(value, mode)), to, mode),
        };
        let flushed =
            (flushes && to == Type::F32).then(|| flush_result(result, to, mode, &|| value));
        saturate(flushed.unwrap_or(result), to, saturates)
    })
}

/// A quiet NaN with the sign of `nan`, and as much of its payload as fits.
fn convert_nan(nan: u64, to: Type, from: Type) -> u64 {
    let fraction_bits = |ty| smallest_normal(ty).trailing_zeros();
    let payload = nan << (64 - fraction_bits(from)) >> (64 - fraction_bits(to));
    let quiet = to.mask() >> 1 & !(smallest_normal(to) / 2 - 1);
    (nan >> (from.bits - 1) & 1) << (to.bits - 1) | quiet | payload
}

/// `cvt.f16x2.f32`: `a` above `b`.
fn to_pair(mode: Round) -> Formula {
    let half = move |bits| encode(decode(bits, Type::F32), Type::F16, mode);
    Formula::slow(&[Type::F32; 2], move |[a, b, ..]| half(a) << 16 | half(b))
}

fn to_whole(value: f64, mode: Round) -> f64 {
    match mode {
        Round::TowardZero => value.trunc(),
        Round::TowardNegative => value.floor(),
        Round::TowardPositive => value.ceil(),
        _ => value.round_ties_even(),
    }
}

fn from_integer(value: i128, to: Type, mode: Round) -> u64 {
    match to.bits {
        _ if value.unsigned_abs() < 1 << f64::MANTISSA_DIGITS => {
            encode(value as i64 as f64, to, mode)
        }
        64 if mode == NEAREST => (value as f64).to_bits(),
        32 if mode == NEAREST => single_bits(value as f32),
        _ => narrow(Quad::from_i128(value).value, to, mode),
    }
}
