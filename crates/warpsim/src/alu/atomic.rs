//! What `atom` and `red` do to the value in memory.

use super::float::fused;
use super::rounding::{NEAREST, decode, double_bits, flush};
use crate::ptx::{Class, Opcode, Type};

/// The new value, from the old one, the instruction's operands, and whether the memory is global.
pub type Combine = Box<dyn Fn(u64, [u64; 2], bool) -> u64 + Send + Sync>;

/// The operation of `op`, and its number of operands.
pub fn combine(op: &mut Opcode, ty: Type) -> Option<(Combine, usize)> {
    let name = op.take_any("add min max inc dec and or xor exch cas")?;
    let combine: Combine = match name {
        "add" if ty.class == Class::HalfPair && op.take("noftz") => Box::new(|old, [b, _], _| {
            let half = |at: u32| add_floats(old >> at, b >> at, Type::F16, false) << at;
            half(0) | half(16)
        }),
        "add" if ty == Type::F64 => Box::new(|old, [b, _], global| {
            let is_nan = |bits: &u64| global && f64::from_bits(*bits).is_nan();
            // The adder beside global memory passes a NaN on as it is.
            let sum = double_bits(f64::from_bits(old) + f64::from_bits(b), [b, old]);
            [b, old].into_iter().find(is_nan).unwrap_or(sum)
        }),
        "add" if ty.class == Class::Float => {
            op.take("noftz");
            // The adder beside global memory has no subnormal `f32`s.
            Box::new(move |old, [b, _], global| add_floats(old, b, ty, global && ty == Type::F32))
        }
        _ if ty.is_float() => return None,
        "add" => Box::new(move |old, [b, _], _| old.wrapping_add(b) & ty.mask()),
        "min" => {
            Box::new(move |old, [b, _], _| if ty.integer(b) < ty.integer(old) { b } else { old })
        }
        "max" => {
            Box::new(move |old, [b, _], _| if ty.integer(b) > ty.integer(old) { b } else { old })
        }
        "inc" => Box::new(|old, [limit, _], _| if old >= limit { 0 } else { old + 1 }),
        "dec" => {
            Box::new(|old, [limit, _], _| if old == 0 || old > limit { limit } else { old - 1 })
        }
        "and" => Box::new(|old, [b, _], _| old & b),
        "or" => Box::new(|old, [b, _], _| old | b),
        "xor" => Box::new(|old, [b, _], _| old ^ b),
        "exch" => Box::new(|_, [b, _], _| b),
        _ => Box::new(|old, [expected, new], _| if old == expected { new } else { old }),
    };
    Some((combine, if name == "cas" { 2 } else { 1 }))
}

fn add_floats(a: u64, b: u64, ty: Type, flushes: bool) -> u64 {
    let value = |bits| decode(flush(bits, ty, flushes), ty);
    flush(fused(value(a), 1.0, value(b), ty, NEAREST), ty, flushes)
}
