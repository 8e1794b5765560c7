//! Instructions give what Rust's own arithmetic does, on seeded operands.

mod support;

use fastrand::Rng;
use support::Test;
use warpsim::Turn;

const THREADS: usize = 1024;

/// Runs `ptx` on the operands `a`, `b` and `c`, and gives each thread's operands and its `x`.
/// `a` has 64 bits, and `a32` and `a16` are its lowest.
fn run(ptx: &str, mut operand: impl FnMut(&mut Rng) -> u64) -> Vec<([u64; 3], u64)> {
    let mut rng = Rng::with_seed(ptx.bytes().map(u64::from).sum());
    let rows: Vec<_> = (0..THREADS).map(|_| [(); 3].map(|()| operand(&mut rng))).collect();
    let load = |(name, offset)| {
        format!(
            ".reg .b64 {name}; .reg .b32 {name}32; .reg .b16 {name}16; ld.b64 {name}, [%d0+{offset}];
            cvt.u32.u64 {name}32, {name}; cvt.u16.u64 {name}16, {name};"
        )
    };
    let body = format!(
        "mad.wide.u32 %d0, %g, 24, %input; {}
        .reg .b64 x; {ptx}; mad.wide.u32 %d0, %g, 8, %output; st.b64 [%d0], x;",
        [("a", 0), ("b", 8), ("c", 16)].map(load).concat()
    );
    let mut test = Test::with(1, THREADS as u32, 6 * THREADS as u32, "", &body);
    let bytes: Vec<_> = rows.iter().flatten().flat_map(|value| value.to_le_bytes()).collect();
    test.device.write(&Turn::default(), test.input, &bytes).unwrap();
    let words = test.passes();
    let results = words.chunks(2).map(|pair| u64::from(pair[1]) << 32 | u64::from(pair[0]));
    rows.into_iter().zip(results).collect()
}

#[track_caller]
fn check(ptx: &str, operand: fn(&mut Rng) -> u64, expected: impl Fn([u64; 3]) -> u64) {
    for (operands, found) in run(ptx, operand) {
        assert_eq!(found, expected(operands), "`{ptx}` of {operands:#x?}");
    }
}

/// Of any size, and often next to a power of two.
fn integer(rng: &mut Rng) -> u64 {
    match rng.u8(..3) {
        0 => (1u64 << rng.choice([0, 15, 31, 63]).unwrap()).wrapping_add_signed(rng.i64(-2..2)),
        1 => (rng.i64(..) >> rng.u32(..64)) as u64,
        _ => rng.u64(..),
    }
}

/// From 2⁻¹² to 2¹², of either sign.
fn single(rng: &mut Rng) -> u64 {
    rng.u64(..2) << 31 | rng.u64(115 << 23..139 << 23) >> 4 << 4 | rng.u64(..2)
}

fn double(rng: &mut Rng) -> u64 {
    rng.u64(..2) << 63 | rng.u64(980 << 52..1100 << 52)
}

fn as_single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

macro_rules! integers {
    ($($test:ident: $ty:ty, $wide:ty, $name:literal, $size:literal;)*) => {$(
        #[test]
        fn $test() {
            let (bits, size) = (<$ty>::BITS, $size);
            let test = |opcode: &str, operands: &str, expected: fn($ty, $ty, $ty) -> $ty| {
                let operands = operands.replace('#', size);
                let ptx = format!("{opcode}.{} a{size}, {operands}; cvt.u64.u{bits} x, a{size}", $name);
                let cast = |[a, b, c]: [u64; 3]| expected(a as $ty, b as $ty, c as $ty) as u64;
                check(&ptx, integer, |operands| cast(operands) & u64::MAX >> (64 - bits));
            };
            test("add", "a#, b#", |a, b, _| a.wrapping_add(b));
            test("sub", "a#, b#", |a, b, _| a.wrapping_sub(b));
            test("min", "a#, b#", |a, b, _| a.min(b));
            test("max", "a#, b#", |a, b, _| a.max(b));
            test("div", "a#, b#", |a, b, _| if b == 0 { !0 } else { a.wrapping_div(b) });
            test("rem", "a#, b#", |a, b, _| if b == 0 { !0 } else { a.wrapping_rem(b) });
            test("mul.hi", "a#, b#", |a, b, _| ((a as $wide * b as $wide) >> <$ty>::BITS) as $ty);
            test("mad.lo", "a#, b#, c#", |a, b, c| a.wrapping_mul(b).wrapping_add(c));
            test("sad", "a#, b#, c#", |a, b, c| c.wrapping_add(a.abs_diff(b) as $ty));
            test("and.b32 b32, b32, 127; shr", "a#, b32", |a, b, _| a.unbounded_shr(b as u32 & 127));
            let relations: [(_, fn(&$ty, &$ty) -> bool); 4] =
                [("lt", <$ty>::lt), ("le", <$ty>::le), ("gt", <$ty>::gt), ("ne", <$ty>::ne)];
            for (relation, holds) in relations {
                let ptx = format!("setp.{relation}.{} %p0, a{size}, b{size}; selp.b64 x, 1, 0, %p0", $name);
                check(&ptx, integer, |[a, b, _]| holds(&(a as $ty), &(b as $ty)).into());
            }
            check(&format!("cvt.s64.{} x, a", $name), integer, |[a, ..]| a as $ty as u64);
            check(&format!("cvt.rzi.{}.f64 x, a", $name), double, |[a, ..]| f64::from_bits(a) as $ty as u64);
            check(&format!("cvt.rn.f64.{} x, a", $name), integer, |[a, ..]| (a as $ty as f64).to_bits());
        }
    )*};
}

integers! {
    unsigned_16: u16, u32, "u16", "16";
    unsigned_32: u32, u64, "u32", "32";
    unsigned_64: u64, u128, "u64", "";
    signed_16: i16, i32, "s16", "16";
    signed_32: i32, i64, "s32", "32";
    signed_64: i64, i128, "s64", "";
}

#[test]
fn bits_are_counted_and_moved() {
    let word = |ptx: &str, expected: fn(u64, u32, u32) -> u32| {
        let expected = |[a, b, c]: [u64; 3]| expected(a, b as u32, c as u32).into();
        check(&format!("{ptx}; cvt.u64.u32 x, %r0"), integer, expected);
    };
    word("popc.b64 %r0, a", |a, _, _| a.count_ones());
    word("clz.b32 %r0, b32", |_, b, _| b.leading_zeros());
    word("bfind.u64 %r0, a", |a, _, _| a.checked_ilog2().unwrap_or(u32::MAX));
    word("brev.b32 %r0, b32", |_, b, _| b.reverse_bits());
    word("shl.b32 %r0, b32, c32", |_, b, c| b.unbounded_shl(c));
    word("shf.l.wrap.b32 %r0, b32, b32, c32", |_, b, c| b.rotate_left(c));
    word("prmt.b32 %r0, b32, 0, 0x0123", |_, b, _| b.swap_bytes());
    word("bfe.s32 %r0, b32, 8, 8", |_, b, _| (b >> 8) as i8 as u32);
    word("bfi.b32 %r0, b32, c32, 4, 8", |_, b, c| c & !0xff0 | (b & 0xff) << 4);
    word("lop3.b32 %r0, a32, b32, c32, 0xca", |a, b, c| a as u32 & b | !a as u32 & c);
}

#[test]
fn carries_chain_into_wider_arithmetic() {
    let halves = "mov.b64 {%r0, %r1}, a; mov.b64 {%r2, %r3}, b";
    let chain = |steps: &str| format!("{halves}; {steps}; mov.b64 x, {{%r4, %r5}}");
    let add = chain("add.cc.u32 %r4, %r0, %r2; addc.u32 %r5, %r1, %r3");
    check(&add, integer, |[a, b, _]| a.wrapping_add(b));
    let sub = chain("sub.cc.u32 %r4, %r0, %r2; subc.u32 %r5, %r1, %r3");
    check(&sub, integer, |[a, b, _]| a.wrapping_sub(b));
    let mad = chain("mad.lo.cc.u32 %r4, %r0, %r1, %r2; madc.hi.u32 %r5, %r0, %r1, %r3");
    check(&mad, integer, |[a, b, _]| ((a >> 32) * (a & 0xffff_ffff)).wrapping_add(b));
    check("sub.cc.u64 x, a, b; addc.u64 x, 0, 0", integer, |[a, b, _]| (a >= b).into());
}

#[test]
fn doubles_round_to_nearest() {
    let test = |ptx: &str, expected: fn(f64, f64, f64) -> f64| {
        check(ptx, double, |operands| {
            let [a, b, c] = operands.map(f64::from_bits);
            expected(a, b, c).to_bits()
        });
    };
    test("sub.rn.f64 x, a, b", |a, b, _| a - b);
    test("div.rn.f64 x, a, b", |a, b, _| a / b);
    test("fma.rn.f64 x, a, b, c", f64::mul_add);
    test("abs.f64 a, a; sqrt.rn.f64 x, a", |a, _, _| a.abs().sqrt());
    test("copysign.f64 x, a, b", |a, b, _| b.copysign(a));
    test("cvt.rni.f64.f64 x, a", |a, _, _| a.round_ties_even());
    test("cvt.rmi.f64.f64 x, a", |a, _, _| a.floor());
    test("cvt.rn.f32.f64 a32, a; cvt.f64.f32 x, a32", |a, _, _| (a as f32).into());
}

/// For these operands, an `f64` is exact or too close to the truth to lie across an `f32` from it.
#[test]
fn singles_round_in_every_direction() {
    let test = |opcode: &str, operands: &str, exact: fn(f64, f64) -> f64| {
        for mode in ["rn", "rm", "rp", "rz"] {
            let ptx = format!("{opcode}.{mode}.f32 a32, {operands}; cvt.u64.u32 x, a32");
            check(&ptx, single, |[a, b, _]| {
                let exact = exact(as_single(a).into(), as_single(b).into());
                let nearest = exact as f32;
                let below = if f64::from(nearest) > exact { nearest.next_down() } else { nearest };
                let above = if f64::from(nearest) < exact { nearest.next_up() } else { nearest };
                let rounded = match (mode, exact > 0.0) {
                    ("rn", _) => nearest,
                    ("rm", _) | ("rz", true) => below,
                    _ => above,
                };
                rounded.to_bits().into()
            });
        }
    };
    test("add", "a32, b32", |a, b| a + b);
    test("mul", "a32, b32", |a, b| a * b);
    test("div", "a32, b32", |a, b| a / b);
    test("rcp", "a32", |a, _| 1.0 / a);
    test("abs.f32 a32, a32; sqrt", "a32", |a, _| a.abs().sqrt());
}

#[test]
fn a_half_is_its_sign_exponent_and_fraction() {
    let finite = |rng: &mut Rng| rng.u64(..2) << 15 | rng.u64(..0x7c00);
    check("cvt.f64.f16 x, a16", finite, |[a, ..]| {
        let (exponent, fraction) = ((a >> 10 & 31) as i32, (a & 1023) as f64);
        let digits = if exponent == 0 { fraction } else { 1024.0 + fraction };
        (digits * 2f64.powi(exponent.max(1) - 25)).to_bits() | a >> 15 << 63
    });
    check("cvt.f32.f16 a32, a16; cvt.rn.f16.f32 a16, a32; cvt.u64.u16 x, a16", finite, |[a, ..]| a);
}

#[test]
fn a_shuffle_reads_the_lane_that_it_names() {
    for width in [32, 8] {
        let test = |kind: &str, edge: usize, source: &dyn Fn(usize, usize) -> Option<usize>| {
            let limits = (32 - width) << 8 | edge;
            let ptx = format!(
                "rem.u32 b32, b32, {width}; shfl.sync.{kind}.b32 a32, a32, b32, {limits}, -1;
                cvt.u64.u32 x, a32"
            );
            let threads = run(&ptx, |rng| rng.u32(..).into());
            for group in threads.chunks(width) {
                for (lane, &([_, b, _], found)) in group.iter().enumerate() {
                    let source = source(lane, b as usize % width).filter(|&source| source < width);
                    assert_eq!(found, group[source.unwrap_or(lane)].0[0], "{ptx}");
                }
            }
        };
        test("up", 0, &|lane, by| lane.checked_sub(by));
        test("down", 31, &|lane, by| Some(lane + by));
        test("bfly", 31, &|lane, by| Some(lane ^ by));
        test("idx", 31, &|_, index| Some(index));
    }
}
