//! Integer arithmetic, written once for all widths: a result is masked to its type's bits.

use super::{Flow, Formula};
use crate::lanes::sign_extend;
use crate::ptx::{Opcode, Type};

pub fn formula(op: &mut Opcode, ty: Type) -> Option<Formula> {
    let mask = ty.mask();
    let sign = sign_bit(ty);
    let wrap = move |value: i128| value as u64 & mask;
    let (one, two, three) = (&[ty; 1], &[ty; 2], &[ty; 3]);
    let name = op.name;
    Some(match name {
        "add" if op.take("sat") => {
            Formula::slow(two, move |[a, b, ..]| ty.saturate(ty.integer(a) + ty.integer(b)))
        }
        "sub" if op.take("sat") => {
            Formula::slow(two, move |[a, b, ..]| ty.saturate(ty.integer(a) - ty.integer(b)))
        }
        "add" => Formula::fast(two, move |[a, b, ..]| a.wrapping_add(b) & mask),
        "sub" => Formula::fast(two, move |[a, b, ..]| a.wrapping_sub(b) & mask),
        "mul" | "mad" | "mul24" | "mad24" => return multiply(op, ty),
        "neg" => Formula::fast(one, move |[a, ..]| a.wrapping_neg() & mask),
        "abs" => Formula::slow(one, move |[a, ..]| wrap(ty.integer(a).abs())),
        // With the sign bit flipped, signed numbers sort as unsigned ones do.
        "min" => Formula::fast(two, move |[a, b, ..]| (a ^ sign).min(b ^ sign) ^ sign),
        "max" => Formula::fast(two, move |[a, b, ..]| (a ^ sign).max(b ^ sign) ^ sign),
        // Dividing by zero sets every bit.
        "div" => Formula::slow(two, move |[a, b, ..]| {
            ty.integer(a).checked_div(ty.integer(b)).map_or(mask, wrap)
        }),
        "rem" => Formula::slow(two, move |[a, b, ..]| {
            ty.integer(a).checked_rem(ty.integer(b)).map_or(mask, wrap)
        }),
        "sad" => Formula::slow(three, move |[a, b, c, _]| {
            wrap((ty.integer(a) - ty.integer(b)).abs() + i128::from(c))
        }),
        _ => return None,
    })
}

/// The sign bit of a signed type, and 0 for any other.
pub fn sign_bit(ty: Type) -> u64 {
    u64::from(ty.is_signed()) << (ty.bits - 1)
}

/// `mul` is `mad` with nothing to add: the operand that it lacks reads as 0.
fn multiply(op: &mut Opcode, ty: Type) -> Option<Formula> {
    let part = op.take_any("lo hi wide")?;
    let result = if part == "wide" && ty.bits < 64 { Type { bits: 2 * ty.bits, ..ty } } else { ty };
    let operands = &[ty, ty, result][..if op.name.starts_with("mad") { 3 } else { 2 }];
    let (mask, sign) = (result.mask(), sign_bit(ty));
    let (factor, high_shift) =
        if op.name.ends_with("24") { (Type { bits: 24, ..ty }, 16) } else { (ty, ty.bits) };
    let shift = if part == "hi" { high_shift } else { 0 };
    let saturates = op.take("sat");
    Some(if factor == ty && !saturates && shift < 64 {
        let extend = move |value: u64| (value ^ sign).wrapping_sub(sign);
        Formula::fast(operands, move |[a, b, c, _]| {
            (extend(a).wrapping_mul(extend(b)) >> shift).wrapping_add(c) & mask
        })
    } else {
        Formula::slow(operands, move |[a, b, c, _]| {
            let sum = ty.integer(product(factor, a, b, shift)) + ty.integer(c);
            if saturates { ty.saturate(sum) } else { sum as u64 & mask }
        })
    })
}

/// The bits of `a * b` from bit `shift` up.
#[inline(always)]
fn product(ty: Type, a: u64, b: u64, shift: u32) -> u64 {
    (ty.integer(a).wrapping_mul(ty.integer(b)) >> shift) as u64
}

/// The result and the carry of `add.cc`, `subc`, `madc` and their kin. The carry that comes in is
/// the fourth operand. Subtracting adds the complement, so its carry is set when it does not borrow,
/// which shows when nvcc follows a `subc.cc` with an `addc`.
pub fn with_carry(op: &mut Opcode) -> Option<(Formula, Formula)> {
    let ty = op.ty().filter(|ty| !ty.is_float())?;
    let (mask, multiplies) = (ty.mask(), op.name.starts_with("mad"));
    let complement = if op.name.starts_with("sub") { mask } else { 0 };
    let starts_with_one = u64::from(op.name == "sub");
    let shift = if multiplies && op.take_any("lo hi")? == "hi" { ty.bits } else { 0 };
    let total = move |[a, b, c, carry]: [u64; 4]| {
        let (first, second) =
            if multiplies { (product(ty, a, b, shift) & mask, c) } else { (a, b) };
        u128::from(first) + u128::from(second ^ complement) + u128::from(carry | starts_with_one)
    };
    let operands = &[ty; 3][..if multiplies { 3 } else { 2 }];
    let result = Formula::fast(operands, move |inputs| total(inputs) as u64 & mask);
    Some((result, Formula::fast(operands, move |inputs| (total(inputs) >> ty.bits) as u64 & 1)))
}

/// `dp4a` and `dp2a`: the parts of `a` times the bytes of `b`, added to `c`.
pub fn dot_product(op: &mut Opcode, a_type: Type, b_type: Type) -> Option<Formula> {
    let (terms, first_byte) =
        if op.name == "dp4a" { (4, 0) } else { (2, 2 * u32::from(op.take_any("lo hi")? == "hi")) };
    Some(Formula::slow(&[Type::B32; 3], move |[a, b, c, _]| {
        let sum: i128 = (0..terms)
            .map(|i| part(a_type, 32 / terms, a, i) * part(b_type, 8, b, first_byte + i))
            .sum();
        (sum as u32).wrapping_add(c as u32).into()
    }))
}

/// `vabsdiff4`: how far apart each of the four bytes are, packed or else added to `c`.
pub fn byte_distances(op: &mut Opcode, a_type: Type, b_type: Type) -> Formula {
    let adds = op.take("add");
    Formula::slow(&[Type::B32; 3], move |[a, b, c, _]| {
        let distances = [0, 1, 2, 3].map(|i| part(a_type, 8, a, i).abs_diff(part(b_type, 8, b, i)));
        u64::from(match adds {
            true => (distances.iter().sum::<u128>() as u32).wrapping_add(c as u32),
            false => u32::from_le_bytes(distances.map(|distance| distance as u8)),
        })
    })
}

/// Part number `index` of a word whose parts have `bits` bits and the sign of `ty`.
fn part(ty: Type, bits: u32, word: u64, index: u32) -> i128 {
    Type { bits, ..ty }.integer(word >> (bits * index))
}

/// `cvt.pack.sat`: `a` above `b`, and what fits of `c` above both.
pub fn saturate_and_pack(op: &mut Opcode, to: Type, from: Type) -> Option<Formula> {
    let operands = [from; 3].get(..op.types.len())?.to_vec();
    (op.take("sat") && to.bits <= 16).then(|| {
        Formula::slow(&operands, move |[a, b, c, _]| {
            let [a, b] = [a, b].map(|value| to.saturate(from.integer(value)));
            ((c << to.bits | a) << to.bits | b) & Type::B32.mask()
        })
    })
}

/// `cvt` from one integer type to another, into a register of `register_mask`'s bits.
pub fn resize(to: Type, from: Type, saturates: bool, register_mask: u64) -> Formula {
    if saturates {
        return Formula::slow(&[from], move |[a, ..]| {
            fill_register(to, to.saturate(from.integer(a)), register_mask)
        });
    }
    // The narrower of the two types decides which bits survive, and how they are extended.
    let narrow = if to.bits <= from.bits { to } else { from };
    let (kept, sign) = (narrow.mask(), sign_bit(narrow));
    let mask = if to.is_signed() { register_mask } else { to.mask() };
    Formula::fast(&[from], move |[a, ..]| (a & kept ^ sign).wrapping_sub(sign) & mask)
        .flowing(Flow::Moves)
}

/// A signed result fills a register that is wider than its type.
pub fn fill_register(ty: Type, value: u64, register_mask: u64) -> u64 {
    if ty.is_signed() { sign_extend(value, ty.bits) as u64 & register_mask } else { value }
}
