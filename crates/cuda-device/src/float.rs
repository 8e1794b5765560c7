//! The float methods that `core` lacks, for the GPU and the host alike.
//!
//! Rust never fuses `a * b + c`: write `a.mul_add(b, c)` for one instruction and one rounding.
//! On a GPU the `%` operator is inexact for floats (`1e9 % 7.0` gives 48): use [`GpuFloat::fmod`].

use libm::Libm;

macro_rules! gpu_float {
    (
        instructions { $($exact:ident($($a:ident),*) = $libm:ident, $f32:ident, $f64:ident;)* }
        library { $($name:ident($($b:ident),*) = $function:ident;)* }
    ) => {
        /// The methods that `std` gives `f32` and `f64`.
        ///
        /// `sqrt`, `mul_add` and the roundings are exactly rounded, and built into the GPU. The rest
        /// come from the `libm` crate: good to about one unit in the last place, the same bits as
        /// on the host, and slow. [`FastMath`] has quick ones.
        pub trait GpuFloat: Copy {
            $(
                #[doc = concat!("As `std`'s `", stringify!($exact), "`.")]
                fn $exact(self $(, $a: Self)*) -> Self;
            )*
            $(
                #[doc = concat!("As C's `", stringify!($function), "`.")]
                fn $name(self $(, $b: Self)*) -> Self;
            )*
            /// The part after the point, with the sign of `self`.
            fn fract(self) -> Self;
            /// An integer power, by repeated squaring.
            fn powi(self, n: i32) -> Self;
            /// The sine and the cosine.
            fn sin_cos(self) -> (Self, Self) {
                (self.sin(), self.cos())
            }
        }

        gpu_float!(@impl f32, $($exact($($a),*) = $libm, $f32;)* | $($name($($b),*) = $function;)*);
        gpu_float!(@impl f64, $($exact($($a),*) = $libm, $f64;)* | $($name($($b),*) = $function;)*);
    };
    (
        @impl $ty:ty,
        $($exact:ident($($a:ident),*) = $libm:ident, $intrinsic:ident;)*
        | $($name:ident($($b:ident),*) = $function:ident;)*
    ) => {
        impl GpuFloat for $ty {
            $(
                #[inline(always)]
                fn $exact(self $(, $a: Self)*) -> Self {
                    on_gpu!(
                        core::intrinsics::$intrinsic(self $(, $a)*),
                        else Libm::<$ty>::$libm(self $(, $a)*)
                    )
                }
            )*
            $(
                #[inline]
                fn $name(self $(, $b: Self)*) -> Self {
                    Libm::<$ty>::$function(self $(, $b)*)
                }
            )*

            #[inline(always)]
            fn fract(self) -> Self {
                self - GpuFloat::trunc(self)
            }

            #[inline(always)]
            fn powi(self, n: i32) -> Self {
                let (mut power, mut square, mut bits) = (1.0, self, n.unsigned_abs());
                while bits != 0 {
                    if bits & 1 == 1 {
                        power *= square;
                    }
                    square *= square;
                    bits >>= 1;
                }
                if n < 0 { 1.0 / power } else { power }
            }
        }
    };
}

gpu_float! {
    instructions {
        sqrt() = sqrt, sqrtf32, sqrtf64;
        mul_add(a, b) = fma, fmaf32, fmaf64;
        floor() = floor, floorf32, floorf64;
        ceil() = ceil, ceilf32, ceilf64;
        trunc() = trunc, truncf32, truncf64;
        round() = round, roundf32, roundf64;
        round_ties_even() = rint, round_ties_even_f32, round_ties_even_f64;
    }
    library {
        exp() = exp;
        exp2() = exp2;
        exp_m1() = expm1;
        ln() = log;
        ln_1p() = log1p;
        log2() = log2;
        log10() = log10;
        powf(n) = pow;
        cbrt() = cbrt;
        hypot(other) = hypot;
        fmod(divisor) = fmod;
        sin() = sin;
        cos() = cos;
        tan() = tan;
        asin() = asin;
        acos() = acos;
        atan() = atan;
        atan2(other) = atan2;
        sinh() = sinh;
        cosh() = cosh;
        tanh() = tanh;
    }
}

/// What a GPU has and `std` lacks.
pub trait FloatExt: Copy {
    /// Clamps to between 0 and 1, with 0 for NaN. After an addition or a product it is free.
    fn saturate(self) -> Self;
}

#[cfg(target_os = "cuda")]
unsafe extern "C" {
    #[link_name = "llvm.nvvm.saturate.f"]
    safe fn saturate(value: f32) -> f32;
}

impl FloatExt for f32 {
    #[inline(always)]
    fn saturate(self) -> f32 {
        on_gpu!(saturate(self), else if self > 0.0 { self.min(1.0) } else { 0.0 })
    }
}

macro_rules! fast_math {
    ($($(#[$doc:meta])* $name:ident = $instruction:literal, $host:expr;)*) => {
        /// Approximations that take the GPU's special function unit one instruction.
        ///
        /// They treat subnormal numbers as zero. The host computes the accurate value instead, so
        /// compare with a tolerance.
        pub trait FastMath: Copy {
            $($(#[$doc])* fn $name(self) -> Self;)*
            /// eˣ, as a product and [`fast_exp2`](Self::fast_exp2): within 2 + 1.2·|x| units in the
            /// last place.
            fn fast_exp(self) -> Self;
            /// The natural logarithm, as [`fast_log2`](Self::fast_log2) and a product.
            fn fast_ln(self) -> Self;
        }

        impl FastMath for f32 {
            $(
                #[inline(always)]
                fn $name(self) -> f32 {
                    on_gpu!(
                        // SAFETY: arithmetic on registers.
                        unsafe {
                            let result: f32;
                            core::arch::asm!(
                                concat!($instruction, ".approx.ftz.f32 {}, {};"),
                                out(reg32) result,
                                in(reg32) self,
                                options(pure, nomem, nostack),
                            );
                            result
                        },
                        else $host(self)
                    )
                }
            )*

            #[inline(always)]
            fn fast_exp(self) -> f32 {
                (self * core::f32::consts::LOG2_E).fast_exp2()
            }

            #[inline(always)]
            fn fast_ln(self) -> f32 {
                self.fast_log2() * core::f32::consts::LN_2
            }
        }
    };
}

fast_math! {
    /// 1/x, within 1 unit in the last place.
    fast_recip = "rcp", f32::recip;
    /// √x, with a relative error under 2⁻²³.
    fast_sqrt = "sqrt", libm::sqrtf;
    /// 1/√x, within 2 units in the last place.
    fast_rsqrt = "rsqrt", |x| libm::sqrtf(x).recip();
    /// 2ˣ, within 2 units in the last place.
    fast_exp2 = "ex2", libm::exp2f;
    /// log₂x, with an error under 2⁻²²: absolute between 0.5 and 2, and relative elsewhere.
    fast_log2 = "lg2", libm::log2f;
    /// The sine, within 2⁻²¹ between -π and π, and worse further out.
    fast_sin = "sin", libm::sinf;
    /// The cosine, within 2⁻²¹ between -π and π, and worse further out.
    fast_cos = "cos", libm::cosf;
}
