//! Wide integers, casts, and the `libm` crate, which uses no approximate instruction.

use cuda_std::{FastMath, GpuFloat};

case! { fn wide_division(words) {
    let wide = |i: usize| u128::from(words[i]) << 64 | u128::from(words[i + 1]);
    let (a, b) = (wide(0), wide(2) >> (words[4] % 128) | 1);
    let (c, d) = (words[5], words[6] >> (words[7] % 64) | 1);
    let halves = [a / b, a % b, (a as i128 / -(b as i128 | 2)) as u128, a.wrapping_mul(b)];
    let [e, f, g, h] = halves.map(|value| value as u64 ^ (value >> 64) as u64);
    let signed = (c as i64).wrapping_div(d as i64) as u64;
    [e, f, g, h, c / d, c % d, signed, (c as i64).rem_euclid(1000) as u64, c / 10, c.isqrt()]
}}

case! { fn integer_methods(words) {
    let [a, b, ..] = *words;
    [
        (a as i32).saturating_add(b as i32) as u64,
        (a as u8).saturating_sub(b as u8).into(),
        (a as i64).checked_mul(b as i64 >> (a % 64)).map_or(1, |product| product as u64),
        (a as i16).abs_diff(b as i16).into(),
        (a as u32).wrapping_pow(b as u32 % 40).into(),
        a.swap_bytes() ^ b.reverse_bits(),
        (a >> (b % 64)).leading_zeros().into(),
        (a << (b % 64)).trailing_zeros().into(),
        (u128::from(a) << (b % 128)).count_ones().into(),
        (a >> (b % 64) | 1).ilog10().into(),
        (a as i8).wrapping_rem(b as i8 | 1) as u64,
        (a as u16).rotate_left(b as u32).into(),
        (a as i32).clamp(-1000, 1 << 30).signum() as u64,
        (a >> 40).next_power_of_two(),
    ]
}}

case! { fn casts(words) {
    let special = [f32::NAN, f32::INFINITY, -0.0, -1.5, 3e9, 255.5, -1e30, 1e-40];
    let x = special.get(words[0] as usize % 16).copied().unwrap_or(words[1] as i32 as f32 / 1e3);
    let y = f64::from(x) * 1e6;
    [
        x as u8 as u64, x as i16 as u64, x as i32 as u64, x as u32 as u64, x as i64 as u64,
        y as i32 as u64, y as u64, y as i8 as u64,
        (words[2] as f32).to_bits().into(), (words[2] as i64 as f64).to_bits(),
        x.max(1.0).to_bits().into(), x.total_cmp(&0.0) as u64, x.classify() as u64,
        x.round() as i64 as u64,
    ]
}}

/// From -8 to 8.
fn small(word: u64) -> f64 {
    word as i64 as f64 / (1u64 << 60) as f64
}

case! { fn libm_single(words) {
    let (x, y) = (small(words[0]) as f32, small(words[1]).abs() as f32);
    [
        x.exp(), y.ln(), x.sin(), (x * 1e20).cos(), y.powf(x), x.atan2(y), y.sqrt(), x.powi(5),
        (x * 1e9).fmod(y), x.mul_add(y, x.floor()), x.fract(),
    ].map(|value| value.to_bits().into())
}}

case! { fn libm_double(words) {
    let (x, y) = (small(words[0]), small(words[1]).abs());
    [x.exp(), y.ln(), (x * 1e100).sin(), y.sqrt(), x.round(), x / y].map(f64::to_bits)
}}

case! { fn approximate_fast_f32(words) {
    let (x, y) = (small(words[0]) as f32 / 3.0, small(words[1]).abs() as f32);
    [x.fast_exp(), y.fast_ln(), y.fast_rsqrt(), x.fast_recip(), x.fast_sin(), x.fast_cos()]
        .map(|value| value.to_bits().into())
}}
