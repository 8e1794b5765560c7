//! Floating-point arithmetic. An approximate instruction gives the correctly rounded result, which
//! is within its documented error.

use rustc_apfloat::Float;

use super::Formula;
use super::rounding::{
    NEAREST, Round, decode, double_bits, encode, flush, flush_result, narrow, saturate, single,
    single_bits, smallest_normal, take_mode, widen,
};
use crate::ptx::{Class, Opcode, Type};

/// One operation on the bits of floats of a type, in a rounding mode.
type Operation = fn([u64; 3], Type, Round) -> u64;

pub fn formula(op: &mut Opcode, ty: Type) -> Option<Formula> {
    if op.name == "testp" {
        return test(op, ty);
    }
    let is_approximate = op.take_any("approx full") == Some("approx");
    let name = match (op.name, ty.bits) {
        ("div", 32) if is_approximate => "div.approx",
        ("rcp", 64) if is_approximate => "rcp.approx",
        (name, _) => name,
    };
    let (operands, flops, operation) = operation(name)?;
    let operands = &[ty; 3][..operands];
    let mode = take_mode(op, "").unwrap_or(NEAREST);
    let (flushes, saturates, computes) = (op.take("ftz"), op.take("sat"), name != "copysign");
    let one = move |inputs: [u64; 3], ty| {
        let inputs = inputs.map(|bits| flush(bits, ty, flushes));
        let mut result = operation(inputs, ty, mode);
        if ty == Type::F64 && computes {
            result = double_bits(f64::from_bits(result), inputs);
        }
        if flushes {
            let doubles = || inputs.map(|bits| decode(bits, ty).to_bits());
            let precise = || f64::from_bits(operation(doubles(), Type::F64, mode));
            result = flush_result(result, ty, mode, &precise);
        }
        saturate(result, ty, saturates)
    };
    if ty.class == Class::HalfPair {
        let half = move |[a, b, c, _]: [u64; 4], at: u32| {
            one([a, b, c].map(|pair| pair >> at & 0xffff), Type::F16) << at
        };
        return Some(Formula {
            flops: 2 * flops,
            ..Formula::slow(operands, move |inputs| half(inputs, 0) | half(inputs, 16))
        });
    }
    let native =
        if mode == NEAREST && !flushes && !saturates { native(name, operands) } else { None };
    Some(Formula {
        flops,
        ..native.unwrap_or_else(|| Formula::slow(operands, move |[a, b, c, _]| one([a, b, c], ty)))
    })
}

/// The operations that fill inner loops, in the host's own vector instructions.
fn native(name: &str, operands: &[Type]) -> Option<Formula> {
    let double = f64::from_bits;
    Some(match (name, operands[0].bits) {
        ("add", 32) => Formula::fast(operands, |[a, b, ..]| single_bits(single(a) + single(b))),
        ("sub", 32) => Formula::fast(operands, |[a, b, ..]| single_bits(single(a) - single(b))),
        ("mul", 32) => Formula::fast(operands, |[a, b, ..]| single_bits(single(a) * single(b))),
        ("div", 32) => Formula::fast(operands, |[a, b, ..]| single_bits(single(a) / single(b))),
        ("fma", 32) => Formula::fast(operands, |[a, b, c, _]| {
            single_bits(single(a).mul_add(single(b), single(c)))
        }),
        ("add", 64) => {
            Formula::fast(operands, move |[a, b, ..]| double_bits(double(a) + double(b), [a, b]))
        }
        ("sub", 64) => {
            Formula::fast(operands, move |[a, b, ..]| double_bits(double(a) - double(b), [a, b]))
        }
        ("mul", 64) => {
            Formula::fast(operands, move |[a, b, ..]| double_bits(double(a) * double(b), [a, b]))
        }
        _ => return None,
    })
}

/// An instruction's number of operands, its floating-point operations, and its meaning.
fn operation(name: &str) -> Option<(usize, u32, Operation)> {
    Some(match name {
        "add" => (2, 1, |[a, b, _], ty, mode| fused(decode(a, ty), 1.0, decode(b, ty), ty, mode)),
        "sub" => (2, 1, |[a, b, _], ty, mode| fused(decode(b, ty), -1.0, decode(a, ty), ty, mode)),
        "mul" => (2, 1, |[a, b, _], ty, mode| {
            // The zero whose addition leaves the sign of a zero product alone.
            let nothing = if mode == Round::TowardNegative { 0.0 } else { -0.0 };
            fused(decode(a, ty), decode(b, ty), nothing, ty, mode)
        }),
        "fma" | "mad" => (3, 2, |[a, b, c], ty, mode| {
            fused(decode(a, ty), decode(b, ty), decode(c, ty), ty, mode)
        }),
        "div" => (2, 1, |[a, b, _], ty, mode| quotient(decode(a, ty), decode(b, ty), ty, mode)),
        "rcp" => (1, 1, |[a, ..], ty, mode| quotient(1.0, decode(a, ty), ty, mode)),
        // It multiplies by a reciprocal, which is zero for the largest divisors.
        "div.approx" => (2, 1, |[a, b, _], ty, mode| {
            let b = decode(b, ty);
            let is_huge = b.abs() > f64::from(f32::MIN_POSITIVE.recip());
            quotient(decode(a, ty), if is_huge { b * f64::INFINITY } else { b }, ty, mode)
        }),
        // It reads only the upper half of its operand.
        "rcp.approx" => (1, 1, |[a, ..], ty, _| apply(a >> 32 << 32, ty, f64::recip)),
        "sqrt" => (1, 1, |[a, ..], ty, mode| square_root(decode(a, ty), ty, mode)),
        "rsqrt" => (1, 1, |[a, ..], ty, _| apply(a, ty, |x| x.sqrt().recip())),
        "sin" => (1, 1, |[a, ..], ty, _| apply(a, ty, f64::sin)),
        "cos" => (1, 1, |[a, ..], ty, _| apply(a, ty, f64::cos)),
        "tanh" => (1, 1, |[a, ..], ty, _| apply(a, ty, f64::tanh)),
        "ex2" => (1, 1, |[a, ..], ty, _| apply(a, ty, f64::exp2)),
        "lg2" => (1, 1, |[a, ..], ty, _| apply(a, ty, f64::log2)),
        "abs" => (1, 0, |[a, ..], ty, _| apply(a, ty, f64::abs)),
        "neg" => (1, 0, |[a, ..], ty, _| apply(a, ty, |x| -x)),
        "min" => (2, 0, |[a, b, _], ty, _| extreme(decode(a, ty), decode(b, ty), ty, false)),
        "max" => (2, 0, |[a, b, _], ty, _| extreme(decode(a, ty), decode(b, ty), ty, true)),
        "copysign" => (2, 0, |[sign, magnitude, _], ty, _| {
            sign & !(ty.mask() >> 1) | magnitude & ty.mask() >> 1
        }),
        _ => return None,
    })
}

fn apply(bits: u64, ty: Type, function: fn(f64) -> f64) -> u64 {
    encode(function(decode(bits, ty)), ty, NEAREST)
}

/// `a * b + c`, rounded once.
pub fn fused(a: f64, b: f64, c: f64, ty: Type, mode: Round) -> u64 {
    match ty.bits {
        64 if mode == NEAREST => a.mul_add(b, c).to_bits(),
        32 if mode == NEAREST => single_bits((a as f32).mul_add(b as f32, c as f32)),
        _ => narrow(widen(a).mul_add_r(widen(b), widen(c), mode).value, ty, mode),
    }
}

fn quotient(a: f64, b: f64, ty: Type, mode: Round) -> u64 {
    if mode == NEAREST {
        encode(a / b, ty, mode)
    } else {
        narrow(widen(a).div_r(widen(b), mode).value, ty, mode)
    }
}

fn square_root(value: f64, ty: Type, mode: Round) -> u64 {
    let nearest = encode(value.sqrt(), ty, NEAREST);
    if mode == NEAREST {
        return nearest;
    }
    // The wide square is exact, so it shows which way the nearest root was rounded.
    let root = widen(decode(nearest, ty));
    let (square, value) = (root.mul_r(root, NEAREST).value, widen(value));
    match mode {
        Round::TowardPositive => nearest + u64::from(square < value),
        _ => nearest - u64::from(square > value),
    }
}

/// A number beats NaN, and +0 is greater than −0.
fn extreme(a: f64, b: f64, ty: Type, greatest: bool) -> u64 {
    let first = !a.is_nan() && (b.is_nan() || a.total_cmp(&b).is_gt() == greatest);
    encode(if first { a } else { b }, ty, NEAREST)
}

fn test(op: &mut Opcode, ty: Type) -> Option<Formula> {
    let holds: fn(f64, bool) -> bool = op.take_with(|word| match word {
        "finite" => Some((|x, _| x.is_finite()) as fn(f64, bool) -> bool),
        "infinite" => Some(|x, _| x.is_infinite()),
        "number" => Some(|x, _| !x.is_nan()),
        "notanumber" => Some(|x, _| x.is_nan()),
        "normal" => Some(|x, subnormal| x.is_finite() && !subnormal),
        "subnormal" => Some(|_, subnormal| subnormal),
        _ => None,
    })?;
    Some(Formula::slow(&[ty], move |[a, ..]| {
        holds(decode(a, ty), (1..smallest_normal(ty)).contains(&(a & ty.mask() >> 1))).into()
    }))
}
