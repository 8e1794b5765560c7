//! Comparisons.

use std::cmp::Ordering;

use super::Formula;
use super::integer::sign_bit;
use super::rounding::{decode, flush};
use crate::ptx::{Class, Opcode, Type};

/// The plain comparison of a `setp`. Of pairs of `f16`, it compares the lower halves.
pub fn formula(op: &mut Opcode, ty: Type) -> Option<Formula> {
    if ty.is_float() {
        return floats(op, if ty.class == Class::HalfPair { Type::F16 } else { ty });
    }
    let relation = op.take_any("eq ne lt le gt ge lo ls hi hs")?;
    let negate = u64::from(matches!(relation, "ne" | "le" | "ls" | "ge" | "hs"));
    if let "eq" | "ne" = relation {
        return Some(Formula::fast(&[ty; 2], move |[a, b, ..]| u64::from(a == b) ^ negate));
    }
    // Flipping the sign bit makes a signed order unsigned, and flipping every bit reverses it.
    let flip =
        sign_bit(ty) ^ if matches!(relation, "gt" | "hi" | "le" | "ls") { u64::MAX } else { 0 };
    Some(Formula::fast(&[ty; 2], move |[a, b, ..]| u64::from(a ^ flip < b ^ flip) ^ negate))
}

fn floats(op: &mut Opcode, ty: Type) -> Option<Formula> {
    let relation = op.take_any("eq ne lt le gt ge equ neu ltu leu gtu geu num nan")?;
    let ordered = relation.trim_end_matches('u');
    let holds = |relations: &[&str]| relations.contains(&ordered);
    let less = holds(&["ne", "lt", "le", "num"]);
    let equal = holds(&["eq", "le", "ge", "num"]);
    let greater = holds(&["ne", "gt", "ge", "num"]);
    let unordered = relation != ordered || relation == "nan";
    let test = move |order| {
        u64::from(match order {
            Some(Ordering::Less) => less,
            Some(Ordering::Equal) => equal,
            Some(Ordering::Greater) => greater,
            None => unordered,
        })
    };
    let flushes = op.take("ftz");
    Some(if ty == Type::F32 && !flushes {
        Formula::fast(&[ty; 2], move |[a, b, ..]| {
            test(f32::from_bits(a as u32).partial_cmp(&f32::from_bits(b as u32)))
        })
    } else {
        let value = move |bits| decode(flush(bits, ty, flushes), ty);
        Formula::slow(&[ty; 2], move |[a, b, ..]| test(value(a).partial_cmp(&value(b))))
    })
}

/// `slct`: the first operand if the third is not negative, else the second.
pub fn select_by_sign(op: &mut Opcode, ty: Type, by: Type) -> Option<Formula> {
    let flushes = op.take("ftz");
    Some(Formula::slow(&[ty, ty, by], move |[a, b, c, _]| {
        let first = if by.is_float() {
            decode(flush(c, by, flushes), by) >= 0.0
        } else {
            by.integer(c) >= 0
        };
        if first { a } else { b }
    }))
}
