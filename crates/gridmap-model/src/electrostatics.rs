//! The electrostatic map: Coulomb's law, weakened by water.
//!
//! Water screens a charge more the further away it is. The model divides Coulomb's law by
//! Mehler and Solmajer's dielectric, a sigmoid that climbs from about 1 to water's 78.4.

use cuda_device::FastMath;
#[cfg(target_os = "cuda")]
use cuda_device::GpuFloat;

use crate::Atom;
use crate::distance::{BINS, BINS_PER_ANGSTROM, length_and_bin, offset};

/// Coulomb's constant in these units, times the force field's weight for electrostatics.
const COULOMB: f64 = 332.0 * 0.1406;

/// Shorter distances count as this one, so that a point on an atom has a finite value.
const CLOSEST: f64 = 0.5;

// The dielectric at distance r is A + B / (1 + K·exp(−RATE·r)).
const A: f64 = -8.5525;
const B: f64 = 78.4 - A;
const K: f64 = 7.7839;
const RATE: f64 = 0.003627 * B;

/// The dielectric of each distance bin.
pub type Dielectric = [f64; BINS];

pub fn dielectric_table() -> Dielectric {
    core::array::from_fn(|bin| match bin {
        0 => 1.0,
        _ => A + B / (1.0 + K * (-RATE * bin as f64 / BINS_PER_ANGSTROM).exp()),
    })
}

// ANCHOR: potential
/// What one atom adds to the map at `point`.
#[inline]
pub fn potential(atom: &Atom, point: [f64; 3], dielectric: &Dielectric) -> f64 {
    let (distance, bin) = length_and_bin(offset(point, atom.position));
    COULOMB * atom.charge / (distance.max(CLOSEST) * dielectric[bin])
}
// ANCHOR_END: potential

/// From this distance on, [`smooth_potential`] is within 0.0001 per unit charge of [`potential`].
pub const SMOOTH_FROM: f64 = 8.0;

/// [`potential`] without the table's steps, in f32 and with the GPU's fast functions.
#[inline]
pub fn smooth_potential(charge: f32, distance_squared: f32) -> f32 {
    // On average, the table is read half a bin short of the true distance.
    const SLOPE: f32 = (-RATE * core::f64::consts::LOG2_E) as f32;
    const HALF_BIN: f32 = -SLOPE * (0.5 / BINS_PER_ANGSTROM) as f32;

    let inverse_distance = distance_squared.fast_rsqrt();
    let distance = distance_squared * inverse_distance;
    let decay = distance.mul_add(SLOPE, HALF_BIN).fast_exp2();
    // COULOMB / dielectric, written as one fraction.
    let above = decay.mul_add((COULOMB * K) as f32, COULOMB as f32);
    let below = decay.mul_add((A * K) as f32, (A + B) as f32);
    charge * inverse_distance * above * below.fast_recip()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unit_potential(distance: f64, dielectric: &Dielectric) -> f64 {
        let atom = Atom { position: [0.0; 3], charge: 1.0 };
        potential(&atom, [0.0, distance, 0.0], dielectric)
    }

    #[test]
    fn a_point_on_an_atom_is_unscreened_and_half_an_angstrom_away() {
        assert_eq!(unit_potential(0.0, &dielectric_table()), COULOMB / 0.5);
    }

    #[test]
    fn a_distant_atom_is_screened_by_bulk_water() {
        let value = unit_potential(200.0, &dielectric_table());
        assert!((value * 200.0 * 78.4 / COULOMB - 1.0).abs() < 1e-7);
    }

    #[test]
    fn the_smooth_form_keeps_its_bound_and_has_no_bias() {
        let dielectric = dielectric_table();
        let mut total_error = 0.0;
        for step in 0..100_000 {
            let distance = SMOOTH_FROM + f64::from(step) * 0.00101;
            let smooth = smooth_potential(1.0, (distance * distance) as f32);
            let error = f64::from(smooth) - unit_potential(distance, &dielectric);
            assert!(error.abs() < 1e-4, "{error} at {distance} Å");
            total_error += error;
        }
        assert!((total_error / 100_000.0).abs() < 1e-7);
    }
}
