//! `unroll!`, since Rust has no `#pragma unroll`.

use core::ops::Range;

/// `unroll!(for i in 0..N { .. })` repeats the body in a straight line, at most 64 times.
///
/// With `i` a constant in each copy, an array indexed by it can stay in registers. Each bound is a
/// literal, a constant, or a constant expression in parentheses. The body is a closure's, so
/// `break` and `continue` are refused, and `return` ends only the current turn.
///
/// ```
/// let mut squares = [0; 4];
/// cuda_device::unroll!(for i in 0..4 {
///     squares[i] = i * i;
/// });
/// assert_eq!(squares, [0, 1, 4, 9]);
/// ```
#[macro_export]
macro_rules! unroll {
    (for $i:pat in $start:tt..$end:tt $body:block) => {{
        #[allow(unused_parens, unused_mut, unused_comparisons, clippy::all)]
        {
            const { ::core::assert!($end <= $start + 64, "`unroll!` repeats at most 64 times") };
            let mut turn = $crate::unroll::body($start..$end, #[inline(always)] |$i| $body);
            $crate::unroll!(@turns turn, $start, $end,
                0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30
                31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58
                59 60 61 62 63
            );
        }
    }};
    (@turns $turn:ident, $start:tt, $end:tt, $($k:literal)*) => {
        $(if const { $start + $k < $end } { $turn($start + $k); })*
    };
}

/// Gives the closure's parameter the type of the range.
#[inline(always)]
pub fn body<I, F: FnMut(I)>(_: Range<I>, body: F) -> F {
    body
}
