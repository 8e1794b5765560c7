//! `cvt`: between integers and floats of any width.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;

use super::Formula;
use super::integer::{fill_register, resize};
use super::rounding::{
    NEAREST, Round, decode, encode, flush, narrow, saturate, single_bits, take_mode,
};
use crate::lanes::low_bits;
use crate::ptx::{Class, Opcode, Type};

pub fn formula(op: &mut Opcode, to: Type, from: Type, register_bits: u32) -> Option<Formula> {
    if [to, from].iter().any(|ty| matches!(ty.class, Class::HalfPair | Class::Predicate)) {
        return None;
    }
    let register_mask = low_bits(register_bits);
    let (flushes, saturates) = (op.take("ftz"), op.take("sat"));
    // `.ftz` concerns only the `f32` side.
    let flush = move |bits, ty| flush(bits, ty, flushes && ty == Type::F32);
    Some(match (to.is_float(), from.is_float()) {
        (false, false) => resize(to, from, saturates, register_mask),
        (false, true) => {
            let mode = take_mode(op, "i")?;
            let of_nan = if from.bits == 64 || to.bits == 64 { 1 << (to.bits - 1) } else { 0 };
            Formula::slow(&[from], move |[a, ..]| {
                let whole = to_whole(decode(flush(a, from), from), mode);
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
        (true, true) => {
            let (whole_mode, mode) = (take_mode(op, "i"), take_mode(op, "").unwrap_or(NEAREST));
            Formula::slow(&[from], move |[a, ..]| {
                let value = decode(flush(a, from), from);
                let value = whole_mode.map_or(value, |mode| to_whole(value, mode));
                saturate(flush(encode(value, to, mode), to), to, saturates)
            })
        }
    })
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
