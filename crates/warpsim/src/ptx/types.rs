//! The dotted words of an instruction: its types and modifiers.

use crate::lanes::{low_bits, sign_extend};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Predicate,
    Bits,
    Unsigned,
    Signed,
    Float,
    /// Two `f16` in 32 bits.
    HalfPair,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub class: Class,
    pub bits: u32,
}

impl Type {
    pub const PREDICATE: Self = Self { class: Class::Predicate, bits: 1 };
    pub const B32: Self = Self { class: Class::Bits, bits: 32 };
    pub const B64: Self = Self { class: Class::Bits, bits: 64 };
    pub const F16: Self = Self { class: Class::Float, bits: 16 };
    pub const F32: Self = Self { class: Class::Float, bits: 32 };
    pub const F64: Self = Self { class: Class::Float, bits: 64 };

    pub fn named(word: &str) -> Option<Self> {
        let (class, bits) = match word.split_at_checked(1)? {
            ("p", "red") => (Class::Predicate, "1"),
            ("f", "16x2") => (Class::HalfPair, "32"),
            ("f", bits @ ("16" | "32" | "64")) => (Class::Float, bits),
            ("b", bits @ ("8" | "16" | "32" | "64")) => (Class::Bits, bits),
            ("u", bits @ ("8" | "16" | "32" | "64")) => (Class::Unsigned, bits),
            ("s", bits @ ("8" | "16" | "32" | "64")) => (Class::Signed, bits),
            _ => return None,
        };
        Some(Self { class, bits: bits.parse().ok()? })
    }

    pub fn bytes(self) -> u32 {
        self.bits.div_ceil(8)
    }

    #[inline(always)]
    pub fn mask(self) -> u64 {
        low_bits(self.bits)
    }

    #[inline(always)]
    pub fn is_signed(self) -> bool {
        self.class == Class::Signed
    }

    pub fn is_float(self) -> bool {
        matches!(self.class, Class::Float | Class::HalfPair)
    }

    /// The integer that the low bits of `value` stand for.
    #[inline(always)]
    pub fn integer(self, value: u64) -> i128 {
        if self.is_signed() {
            sign_extend(value, self.bits).into()
        } else {
            (value & self.mask()).into()
        }
    }

    /// The bits of the integer of this type that is nearest to `value`.
    pub fn saturate(self, value: i128) -> u64 {
        let max = i128::from(self.mask() >> u32::from(self.is_signed()));
        value.clamp(if self.is_signed() { -max - 1 } else { 0 }, max) as u64 & self.mask()
    }
}

/// An opcode being decoded. Each modifier is taken by the code that gives it meaning, so that one
/// which nobody knows is left over and refused, never ignored.
#[derive(Clone)]
pub struct Opcode<'a> {
    pub name: &'a str,
    pub types: Vec<Type>,
    modifiers: Vec<&'a str>,
}

impl<'a> Opcode<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut words = text.split('.');
        let name = words.next().unwrap_or_default();
        let types = words.clone().filter_map(Type::named).collect();
        Self { name, types, modifiers: words.filter(|word| Type::named(word).is_none()).collect() }
    }

    /// The type of an opcode that has exactly one.
    pub fn ty(&self) -> Option<Type> {
        (self.types.len() == 1).then(|| self.types[0])
    }

    /// Takes the first modifier that `meaning` knows.
    pub fn take_with<T>(&mut self, meaning: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let at = self.modifiers.iter().position(|word| meaning(word).is_some())?;
        meaning(self.modifiers.remove(at))
    }

    /// Takes the first modifier that is one of the space-separated `choices`.
    pub fn take_any(&mut self, choices: &str) -> Option<&'a str> {
        self.take_with(|word| choices.split(' ').any(|choice| choice == word).then_some(word))
    }

    pub fn take(&mut self, modifier: &str) -> bool {
        self.take_any(modifier).is_some()
    }

    pub fn is_understood(&self) -> bool {
        self.modifiers.is_empty()
    }
}
