//! What `println!` expands to. Every value reaches `vprintf` as one 8-byte word.

use crate::intrinsics;

/// Which `printf` conversion a type needs. The macro lists its conversions in this order.
pub enum Kind {
    Signed,
    Unsigned,
    F32,
    F64,
    Text,
    Pointer,
}

#[diagnostic::on_unimplemented(
    message = "a kernel cannot print `{Self}`",
    note = "it can print numbers up to 64 bits, `bool`, `char`, strings and pointers"
)]
pub trait Printable {
    const KIND: Kind;
    /// What has to stay alive during the call.
    fn prepare(&self) -> impl Word;
}

pub trait Word {
    fn word(&self) -> u64;
}

impl Word for u64 {
    #[inline(always)]
    fn word(&self) -> u64 {
        *self
    }
}

/// Text that ends in a zero byte.
impl<const N: usize> Word for [u8; N] {
    #[inline(always)]
    fn word(&self) -> u64 {
        self.as_ptr().expose_provenance() as u64
    }
}

macro_rules! printable {
    ($($kind:ident: $($ty:ty),* => |$value:ident| $prepared:expr;)*) => {$($(
        impl Printable for $ty {
            const KIND: Kind = Kind::$kind;

            #[inline(always)]
            fn prepare(&self) -> impl Word {
                let $value = self;
                $prepared
            }
        }
    )*)*};
}

printable! {
    Signed: i8, i16, i32, i64, isize => |value| *value as u64;
    Unsigned: u8, u16, u32, usize => |value| *value as u64;
    Unsigned: u64 => |value| *value;
    F32: f32 => |value| f64::from(*value).to_bits();
    F64: f64 => |value| value.to_bits();
    Text: bool => |value| if *value { b"true\0".word() } else { b"false\0".word() };
    Text: char => |value| join::<5>(&[value.encode_utf8(&mut [0; 4])]);
    Text: str => |value| join::<128>(&[value]);
}

macro_rules! printable_pointer {
    ($($pointer:ty),*) => {$(
        impl<T> Printable for $pointer {
            const KIND: Kind = Kind::Pointer;

            #[inline(always)]
            fn prepare(&self) -> impl Word {
                self.addr() as u64
            }
        }
    )*};
}

printable_pointer!(*const T, *mut T);

impl<T: Printable + ?Sized> Printable for &T {
    const KIND: Kind = T::KIND;

    #[inline(always)]
    fn prepare(&self) -> impl Word {
        T::prepare(self)
    }
}

/// The conversion for `T`, out of one for each [`Kind`].
pub const fn conversion<T: Printable + ?Sized>(choices: [&'static str; 6]) -> &'static str {
    let choice = choices[T::KIND as usize];
    core::assert!(
        !choice.is_empty(),
        "this format does not suit the value: `x` needs an unsigned integer, `e` and `.N` a float"
    );
    choice
}

/// As much of `parts` as fits before a final zero byte.
#[inline(always)]
pub const fn join<const N: usize>(mut parts: &[&str]) -> [u8; N] {
    let (mut joined, mut length) = ([0; N], 0);
    while let [part, later @ ..] = parts {
        let mut bytes = part.as_bytes();
        while let [byte, rest @ ..] = bytes
            && length + 1 < N
        {
            joined[length] = *byte;
            length += 1;
            bytes = rest;
        }
        parts = later;
    }
    joined
}

/// # Safety
/// `format` ends in a zero byte, and its conversions match `words`.
#[inline(always)]
pub unsafe fn print(format: &[u8], words: &[u64]) {
    let words = if words.is_empty() { core::ptr::null() } else { words.as_ptr() };
    // SAFETY: the caller vouches for the format.
    unsafe { intrinsics::vprintf(format.as_ptr(), words) };
}
