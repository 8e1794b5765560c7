//! Sixteen bytes that a thread loads or stores in one instruction.
//!
//! A buffer from the driver is aligned for these, so a kernel may take `&[F32x4]` or cast a
//! `*const f32` whose offset is a multiple of four elements.

use core::ops::{Add, Deref, DerefMut};

/// What an array is kept in on the host. On a GPU it is a SIMD type, since LLVM would copy a plain
/// aligned array in two halves.
#[cfg(not(target_os = "cuda"))]
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Lanes<T, const N: usize>([T; N]);

#[cfg(target_os = "cuda")]
use core::simd::Simd as Lanes;

macro_rules! vector {
    ($name:ident, $ty:ty, $n:literal, $shape:literal, $list:literal, $register:ident, $($e:ident)*) => {
        #[doc = concat!("`[", stringify!($ty), "; ", $n, "]`, aligned to 16 bytes. Index it like the array.")]
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name(Lanes<$ty, $n>);

        impl $name {
            /// A vector of these elements.
            #[inline(always)]
            pub const fn new(elements: [$ty; $n]) -> Self {
                Self(on_gpu!(Lanes::from_array(elements), else Lanes(elements)))
            }

            /// A vector with `value` in every element.
            #[inline(always)]
            pub const fn splat(value: $ty) -> Self {
                Self::new([value; $n])
            }

            /// The elements.
            #[inline(always)]
            pub const fn to_array(self) -> [$ty; $n] {
                on_gpu!(self.0.to_array(), else self.0.0)
            }

            /// Reads data that will not be read again soon, so the caches drop it first.
            ///
            /// # Safety
            /// `from` is in global memory, aligned and valid for reads.
            #[inline(always)]
            pub unsafe fn load_streaming(from: *const Self) -> Self {
                // SAFETY: the caller vouches for `from`.
                unsafe {
                    on_gpu!(
                        {
                            $(let $e: $ty;)*
                            core::arch::asm!(
                                concat!("ld.global.cs.", $shape, " ", $list, ", [{at}];"),
                                $(out($register) $e,)*
                                at = in(reg64) global_address(from.cast()),
                                options(pure, readonly, nostack),
                            );
                            Self::new([$($e),*])
                        },
                        else from.read()
                    )
                }
            }

            /// Writes data that will not be read soon, so the caches drop it first.
            ///
            /// # Safety
            /// `to` is in global memory, aligned and valid for writes.
            #[inline(always)]
            pub unsafe fn store_streaming(self, to: *mut Self) {
                let [$($e),*] = self.to_array();
                // SAFETY: the caller vouches for `to`.
                unsafe {
                    on_gpu!(
                        core::arch::asm!(
                            concat!("st.global.cs.", $shape, " [{at}], ", $list, ";"),
                            $(in($register) $e,)*
                            at = in(reg64) global_address(to.cast()),
                            options(nostack),
                        ),
                        else to.write(Self::new([$($e),*]))
                    )
                }
            }
        }

        impl Deref for $name {
            type Target = [$ty; $n];

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                on_gpu!(self.0.as_array(), else &self.0.0)
            }
        }

        impl DerefMut for $name {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut Self::Target {
                on_gpu!(self.0.as_mut_array(), else &mut self.0.0)
            }
        }

        impl Add for $name {
            type Output = Self;

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self::new(core::array::from_fn(|i| self[i] + other[i]))
            }
        }
    };
}

vector!(F32x4, f32, 4, "v4.f32", "{{{}, {}, {}, {}}}", reg32, x y z w);
vector!(U32x4, u32, 4, "v4.u32", "{{{}, {}, {}, {}}}", reg32, x y z w);
vector!(F64x2, f64, 2, "v2.f64", "{{{}, {}}}", reg64, x y);

/// A generic pointer as an address in the global space. It costs no machine instruction.
#[cfg(target_os = "cuda")]
#[inline(always)]
fn global_address(pointer: *const u8) -> u64 {
    let address;
    // SAFETY: arithmetic on registers.
    unsafe {
        core::arch::asm!(
            "cvta.to.global.u64 {}, {};",
            out(reg64) address,
            in(reg64) pointer.expose_provenance(),
            options(pure, nomem, nostack),
        );
    }
    address
}
