//! Arithmetic: turns an opcode into a closure that computes it for a whole warp.
//!
//! No closure may panic, whatever its operands: inactive lanes hold leftovers.

mod atomic;
mod bits;
mod compare;
mod convert;
mod float;
mod integer;
mod rounding;

pub use atomic::{Combine, combine};
pub use bits::{extract, pack};
pub use integer::with_carry;

use crate::lanes::{self, Mask, Row};
use crate::ptx::{Opcode, Type};

type Evaluate = dyn Fn(&[&Row; 4], Mask, &mut Row) + Send + Sync;

/// An operation on up to four operands in each lane.
pub struct Formula {
    /// Fills in at least the lanes of the mask.
    pub evaluate: Box<Evaluate>,
    pub operands: Vec<Type>,
    pub flow: Flow,
    pub flops: u32,
}

/// What a result owes to an operand that holds no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// It is computed from it.
    Computes,
    /// It holds some of its bits.
    Moves,
    /// It holds its bits beside those of the other operands.
    Merges,
    /// As `Merges`, except that another operand of this value decides the result alone.
    AbsorbedBy(u64),
    /// It is the first operand or the second, as the third says.
    Selects,
}

impl Formula {
    /// For a cheap and common operation: a loop over all lanes, which the compiler vectorises.
    #[inline(always)]
    fn fast(operands: &[Type], lane: impl Fn([u64; 4]) -> u64 + Send + Sync + 'static) -> Self {
        // Without AVX2, x86 has no vector form of most of them.
        #[cfg(target_arch = "x86_64")]
        if !(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")) {
            return Self::slow(operands, lane);
        }
        #[allow(unsafe_code, unused_unsafe)]
        // SAFETY: the processor has the features that `all_lanes` is compiled for.
        Self::new(operands, unsafe { all_lanes(lane) })
    }

    /// For the rest: a call for each active lane, which keeps the simulator quick to build.
    #[inline(always)]
    fn slow(operands: &[Type], lane: impl Fn([u64; 4]) -> u64 + Send + Sync + 'static) -> Self {
        Self::lane_by_lane(operands, Box::new(lane))
    }

    #[inline(never)]
    fn lane_by_lane(operands: &[Type], lane: Box<dyn Fn([u64; 4]) -> u64 + Send + Sync>) -> Self {
        let evaluate = move |[a, b, c, d]: &[&Row; 4], active, out: &mut Row| {
            lanes::each(active).for_each(|i| out[i] = lane([a[i], b[i], c[i], d[i]]));
        };
        Self::new(operands, Box::new(evaluate))
    }

    #[inline(never)]
    fn new(operands: &[Type], evaluate: Box<Evaluate>) -> Self {
        Self { evaluate, operands: operands.to_vec(), flow: Flow::Computes, flops: 0 }
    }

    /// A predicate of an address.
    pub fn test(holds: impl Fn(u64) -> bool + Send + Sync + 'static) -> Self {
        Self::slow(&[Type::B64], move |[address, ..]| holds(address).into())
    }

    fn flowing(self, flow: Flow) -> Self {
        Self { flow, ..self }
    }
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
fn all_lanes(lane: impl Fn([u64; 4]) -> u64 + Send + Sync + 'static) -> Box<Evaluate> {
    Box::new(move |&[a, b, c, d], _, out| {
        for (i, out) in out.iter_mut().enumerate() {
            *out = lane([a[i], b[i], c[i], d[i]]);
        }
    })
}

/// The formula of `op`, whose result goes to a register of `register_bits` bits.
pub fn formula(op: &mut Opcode, register_bits: u32) -> Option<Formula> {
    match (op.name, &op.types.clone()[..]) {
        ("cvt", &[to, from, ..]) if op.take("pack") => integer::saturate_and_pack(op, to, from),
        ("cvt", &[to, from]) => convert::formula(op, to, from, register_bits),
        ("setp", &[ty]) => compare::formula(op, ty),
        ("slct", &[ty, by]) => compare::select_by_sign(op, ty, by),
        ("dp4a" | "dp2a", &[a, b]) => integer::dot_product(op, a, b),
        ("vabsdiff4", &[_, a, b]) => Some(integer::byte_distances(op, a, b)),
        ("mov", &[ty]) => Some(Formula::fast(&[ty], |[a, ..]| a).flowing(Flow::Moves)),
        ("selp", &[ty]) => {
            let select = |[a, b, choose_a, _]: [u64; 4]| b ^ (a ^ b) & choose_a.wrapping_neg();
            Some(Formula::fast(&[ty, ty, Type::PREDICATE], select).flowing(Flow::Selects))
        }
        (_, &[ty]) if ty.is_float() => float::formula(op, ty),
        (_, &[ty]) => bits::formula(op, ty).or_else(|| integer::formula(op, ty)),
        _ => None,
    }
}

/// The bits of a float literal as an operand of type `ty`.
pub fn float_literal(value: f64, ty: Type) -> u64 {
    match ty.bits {
        64 => value.to_bits(),
        32 => (value as f32).to_bits().into(),
        _ => rounding::encode(value, Type::F16, rounding::NEAREST),
    }
}
