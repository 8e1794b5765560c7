//! Two checks in f64 that share no arithmetic with the kernels.

use std::array::from_fn;
use std::iter::zip;

use common::prelude::*;
use kernels::argon::physics::{CUT_OFF, EPSILON, Felt, Position, SIGMA, Totals};

use crate::crystal::Crystal;
use crate::experiment::Record;

/// The reference tries about this many pairs: all of them, up to 4,096 atoms.
const CHECKED_PAIRS: usize = 1 << 24;
/// f32 may put a pair that is within this many Å of a radius on either side of it.
const TOO_CLOSE_TO_CALL: f64 = 3e-6;
/// How far the energy may stray, as a share of the kinetic energy.
const MOST_DRIFT: f64 = 0.01;

/// A pair's energy, and its derivative.
fn lennard_jones(r: f64) -> (f64, f64) {
    let s6 = (SIGMA / r).powi(6);
    (4.0 * EPSILON * (s6 * s6 - s6), -24.0 * EPSILON * (2.0 * s6 * s6 - s6) / r)
}

/// Checks that the steps kept the energy that they started with.
pub fn energy(run: &mut Run, start: &Totals, record: &Record) {
    // The potential jumps when a pair crosses the cut-off, and no force goes with the jump.
    let (jump, _) = lennard_jones(CUT_OFF);
    let conserved = |it: &Totals| it.kinetic + it.potential - jump * it.pairs;
    let drift = |it: &Totals| (conserved(it) - conserved(start)).abs() / start.kinetic;
    let drifts = record.samples.iter().map(|(_, totals)| drift(totals));
    let worst = drifts.max_by(f64::total_cmp).unwrap_or_default();
    run.note("drift", worst);
    let claim = format!("Energy is conserved to {}% of the kinetic", 100.0 * MOST_DRIFT);
    run.check_that(claim, worst < MOST_DRIFT);
}

/// Checks forces and potential energies against a sum over all pairs, with no cells and no lists.
pub fn forces(run: &mut Run, crystal: &Crystal, positions: &[Position], felt: &[Felt]) {
    let places = |all: &[Position]| all.iter().map(|&it| crystal.in_angstroms(it)).collect();
    let (now, start): (Vec<_>, Vec<_>) = (places(positions), places(&crystal.positions));
    let between = |a, b| nearest_image(crystal.side, a, b);
    let every = crystal.atoms().pow(2).div_ceil(CHECKED_PAIRS);

    let (mut got, mut want) = (Vec::new(), Vec::new());
    let (mut pairs, mut unlisted) = (0, 0);
    for i in (0..crystal.atoms()).rev().step_by(every) {
        let (mut force, mut potential, mut certain) = ([0.0; 3], 0.0, true);
        for j in (0..crystal.atoms()).filter(|&j| j != i) {
            let (d, r) = between(now[i], now[j]);
            certain &= (r - CUT_OFF).abs() > TOO_CLOSE_TO_CALL;
            if r >= CUT_OFF {
                continue;
            }
            pairs += 1;
            if crystal.frozen_list {
                let beyond_list = between(start[i], start[j]).1 - crystal.list_radius;
                certain &= beyond_list.abs() > TOO_CLOSE_TO_CALL;
                if beyond_list >= 0.0 {
                    unlisted += 1;
                    continue;
                }
            }
            let (energy, slope) = lennard_jones(r);
            force = from_fn(|axis| force[axis] + slope * d[axis] / r);
            potential += energy / 2.0;
        }
        if certain {
            got.extend(felt[i].force.into_iter().chain([felt[i].potential]));
            want.extend(force.into_iter().chain([potential]));
        }
    }

    // Large forces nearly cancel in an atom's sum, so every error scales with the largest.
    let largest = want.iter().fold(0.0, |most, it| it.abs().max(most));
    let tolerance = Tolerance { absolute: 1e-5 * largest, relative: 0.0 };
    run.check_close("force and energy", &got, &want, tolerance);
    let errors = zip(&got, &want).map(|(&got, want)| (f64::from(got) - want).abs());
    run.note("largest_error", errors.fold(0.0, f64::max));

    let missed = f64::from(unlisted) / f64::from(pairs);
    run.note("missed_pairs", missed);
    if unlisted > 0 {
        let percent = 100.0 * missed;
        eprintln!("warning: the frozen list misses {percent:.2}% of the pairs within the cut-off");
    }

    let squares = zip(start, now).map(|(a, b)| between(a, b).1.powi(2));
    let wandered = (squares.sum::<f64>() / crystal.atoms() as f64).sqrt();
    println!("Atoms are {wandered:.1} Å from their sites (root mean square)");
    run.note("displacement", wandered);
}

/// The shortest way from `a` to an image of `b`, and its length. Both are in the box.
fn nearest_image(side: f64, a: [f64; 3], b: [f64; 3]) -> ([f64; 3], f64) {
    let wrap = |d: f64| {
        if d.abs() > side / 2.0 { d - side.copysign(d) } else { d }
    };
    let [x, y, z] = [wrap(b[0] - a[0]), wrap(b[1] - a[1]), wrap(b[2] - a[2])];
    ([x, y, z], (x * x + y * y + z * z).sqrt())
}
