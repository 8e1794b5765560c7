//! Operands: the values at which arithmetic goes wrong, and seeded random ones.

use fastrand::Rng;

use crate::case::Column;

/// Every so many rows are random, so that the rows which a recording keeps have both sorts.
const RANDOM_EVERY: usize = 4;

/// `count` rows with a value for each column. The first values of each column's edges meet first.
pub fn rows(columns: &[Column], count: usize) -> Vec<u64> {
    let mut rng = Rng::with_seed(1);
    let edges: Vec<_> = columns.iter().map(edges).collect();
    let mut combinations = combinations(&edges, count / 2).into_iter();
    let mut rows = Vec::new();
    for row in 1..=count {
        let combination = if row % RANDOM_EVERY == 0 { None } else { combinations.next() };
        rows.extend(combination.unwrap_or_else(|| {
            let value = |(column, edges): (_, &Vec<u64>)| match rng.u8(..4) {
                0 => edges[rng.usize(..edges.len())],
                _ => random(column, &mut rng),
            };
            columns.iter().zip(&edges).map(value).collect()
        }));
    }
    // A buffer cannot be empty.
    rows.push(0);
    rows
}

/// Every way to take one of the first `n` values of each list, for the largest `n` that gives no
/// more than `limit`.
fn combinations(lists: &[Vec<u64>], limit: usize) -> Vec<Vec<u64>> {
    let fits = |&n: &usize| lists.iter().map(|list| list.len().min(n)).product::<usize>() <= limit;
    let n = (1..100).take_while(fits).last().unwrap_or(1);
    let mut picks = vec![Vec::new()];
    for list in lists {
        let longer =
            |pick: Vec<usize>| (0..list.len().min(n)).map(move |i| [&pick[..], &[i]].concat());
        picks = picks.into_iter().flat_map(longer).collect();
    }
    picks.sort_by_key(|pick| pick.iter().copied().max());
    picks.iter().map(|pick| pick.iter().zip(lists).map(|(&i, list)| list[i]).collect()).collect()
}

fn edges(column: &Column) -> Vec<u64> {
    let (mask, top) = (mask(column.bits()), 1 << (column.bits() - 1));
    match column.kind.as_str() {
        "pred" => vec![0, 1],
        "lane" => vec![0, 1, 31, 16, 7],
        "byte" => vec![0, 1, 31, 32, 8, 63, 64, 255, 33, 65],
        "count" => vec![0, 1, 31, 32, 15, 16, 63, 64, 33, 65, 256, 257, mask, top],
        "f16" | "f32" | "f64" => float_edges(column.bits()),
        "f16x2" => {
            let halves = float_edges(16);
            let others = halves.iter().cycle().skip(3);
            halves.iter().zip(others).map(|(low, high)| high << 16 | low).collect()
        }
        _ => {
            let powers = [7, 8, 15, 16, 23, 24, 31, 32, 53, 11].map(|bit| 1u64 << bit);
            let near = powers.into_iter().flat_map(|power| [power, power - 1, power + 1, !power]);
            let first = [0, 1, mask, top, top - 1, 2, mask - 1, top + 1, 3, 0x1234_5678_9abc_def0];
            first.into_iter().chain(near).map(|value| value & mask).collect()
        }
    }
}

fn float_edges(bits: u32) -> Vec<u64> {
    let (fraction, bias) = format(bits);
    let (sign, normal, infinity) = (1 << (bits - 1), 1 << fraction, (2 * bias + 1) << fraction);
    let (one, half_step) = (bias << fraction, normal / 2);
    let power = |exponent: i64| (bias.saturating_add_signed(exponent) << fraction).min(infinity);
    let (quiet, signalling) = (infinity | half_step | 0x25, sign | infinity | 0x13);
    let mut edges = vec![0, sign | one, infinity, quiet, sign, 1, one + 1, infinity - 1];
    edges.extend([sign | infinity, signalling, sign | (normal - 1), normal, one - 1, one]);
    // Ties, and the limits of the integer types and of the narrower floats.
    edges.extend([power(-1), one | half_step, sign | power(1) | (half_step / 2), sign | power(-1)]);
    edges.extend([power(-i64::from(fraction) - 1), normal + 1, power(1), infinity - normal]);
    // Products and conversions that round up to the smallest normal number.
    edges.extend([
        one - 2,
        power(-126).saturating_sub(1 << 29),
        power(-126).saturating_sub(1 << 28),
    ]);
    for exponent in [7, 8, 15, 16, 31, 32, 63, 64, 126, 128, -14, -24, -25, -126, -149, -150] {
        let power = power(exponent).max(1);
        edges.extend([power, power - 1, sign | power, sign | (power + 1)]);
    }
    edges
}

fn random(column: &Column, rng: &mut Rng) -> u64 {
    match column.kind.as_str() {
        "lane" => rng.u64(..32),
        "byte" | "count" => rng.u64(..70),
        "f16" | "f32" | "f64" => random_float(column.bits(), rng),
        "f16x2" => random_float(16, rng) << 16 | random_float(16, rng),
        _ if rng.bool() => rng.u64(..) & mask(column.bits()),
        _ => (rng.i64(..) >> rng.u32(..64)) as u64 & mask(column.bits()),
    }
}

/// Mostly of sizes that interact, and often with few digits, which makes ties.
fn random_float(bits: u32, rng: &mut Rng) -> u64 {
    let (fraction, bias) = format(bits);
    let exponent = match rng.u8(..8) {
        0 => rng.u64(..=2 * bias),
        1 => rng.u64(..3),
        _ => rng.u64(bias - 6..bias + 9),
    };
    let dropped = if rng.bool() { rng.u32(..fraction) } else { 0 };
    rng.u64(..2) << (bits - 1)
        | exponent << fraction
        | rng.u64(..1 << fraction) >> dropped << dropped
}

/// A float's bits of fraction, and its exponent's bias.
pub fn format(bits: u32) -> (u32, u64) {
    match bits {
        16 => (10, 15),
        32 => (23, 127),
        _ => (52, 1023),
    }
}

fn mask(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}
