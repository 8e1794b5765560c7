//! The model, for the CPU and every kernel alike. Units are eV, Å and u.

use core::array::from_fn;

use cuda_std::{FastMath, GpuFloat};

/// The depth of the Lennard-Jones well, and the distance at which the potential is zero.
pub const EPSILON: f64 = 0.01032;
pub const SIGMA: f64 = 3.405;
/// Atoms further apart do not interact.
pub const CUT_OFF: f64 = 10.0;
pub const MASS: f32 = 40.0;
pub const STEP_FEMTOSECONDS: f32 = 5.0;
/// The step in the unit of time that eV, Å and u imply.
const STEP: f32 = STEP_FEMTOSECONDS / 10.18051;

/// Ticks along the box.
pub const TICKS: f64 = (1u64 << 32) as f64;

// ANCHOR: position
/// x, y and z in *ticks*, of which 2³² span the box, and a zero that pads them to 16 bytes.
pub type Position = [u32; 4];
pub type Vector = [f32; 3];

/// The way from one atom to the nearest periodic image of another, and its square, in ticks.
#[inline(always)]
pub fn separation(from: Position, to: Position) -> (Vector, f32) {
    // Integers wrap just as the box does, so no test for its edge is needed.
    let d: Vector = from_fn(|axis| to[axis].wrapping_sub(from[axis]) as i32 as f32);
    let padding = f32::from_bits(to[3]);
    let square = fma(d[0], d[0], fma(d[1], d[1], fma(d[2], d[2], padding)));
    (d, square)
}
// ANCHOR_END: position

/// A position that is infinitely far from every atom, by way of its padding.
pub const NOWHERE: Position = [0, 0, 0, f32::INFINITY.to_bits()];

/// The periodic box: the length of a tick in Å, and the model's squared lengths in ticks.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Space {
    tick: f32,
    ticks_per_step: f32,
    sigma_squared: f32,
    cut_off_squared: f32,
    pub list_radius_squared: f32,
    slack_squared: f32,
}

impl Space {
    /// A cube of `side` Å. A frozen list never goes stale.
    pub fn new(side: f64, list_radius: f64, frozen_list: bool) -> Self {
        let tick = side / TICKS;
        let squared = |length: f64| (length / tick * length / tick) as f32;
        // Two atoms may each cross half of the gap between the list's edge and the cut-off.
        let slack = (list_radius - CUT_OFF) / 2.0;
        Self {
            tick: tick as f32,
            ticks_per_step: (f64::from(STEP) / tick) as f32,
            sigma_squared: squared(SIGMA),
            cut_off_squared: squared(CUT_OFF),
            list_radius_squared: squared(list_radius),
            slack_squared: if frozen_list { f32::INFINITY } else { squared(slack) },
        }
    }

    /// Whether a list that is built now must hold this pair.
    #[inline(always)]
    pub fn are_neighbours(&self, a: Position, b: Position) -> bool {
        separation(a, b).1 < self.list_radius_squared
    }

    /// Whether an atom has moved so far since the lists were built that they may miss a pair.
    #[inline(always)]
    pub fn has_strayed(&self, listed_at: Position, now: Position) -> bool {
        separation(listed_at, now).1 > self.slack_squared
    }

    /// Moves an atom for a whole step.
    #[inline(always)]
    pub fn drift(&self, position: Position, velocity: Vector) -> Position {
        let [x, y, z] = from_fn(|axis| {
            let ticks = (velocity[axis] * self.ticks_per_step).round_ties_even();
            position[axis].wrapping_add_signed(ticks as i32)
        });
        [x, y, z, 0]
    }
}

/// Accelerates an atom for half a step.
#[inline(always)]
pub fn kick(velocity: Vector, force: Vector) -> Vector {
    from_fn(|axis| fma(force[axis], 0.5 * STEP / MASS, velocity[axis]))
}

/// A running sum over one atom's neighbours, without the constant factors.
#[derive(Default)]
pub struct Sum(Felt);

/// What an atom feels from all the others.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Felt {
    pub force: Vector,
    /// Its half of each pair's energy.
    pub potential: f32,
    /// How many are within the cut-off.
    pub partners: u32,
}

impl Sum {
    // ANCHOR: pair
    /// Adds the pair's energy, 4ε(s⁶ − s³) with s = σ²/r², and its force on `atom`.
    #[inline(always)]
    pub fn add(&mut self, space: &Space, atom: Position, other: Position) {
        let (d, r_squared) = separation(atom, other);
        let within = r_squared < space.cut_off_squared;
        let s = space.sigma_squared * r_squared.fast_recip();
        let s = if within { s } else { 0.0 };
        let (s2, s3) = (s * s, s * s * s);
        let push = s2 * s2 * fma(s2, s, -0.5);
        self.0.force = from_fn(|axis| fma(push, d[axis], self.0.force[axis]));
        self.0.potential += fma(s3, s3, -s3);
        self.0.partners += u32::from(within);
    }
    // ANCHOR_END: pair

    /// Applies the constant factors, once for all pairs.
    #[inline(always)]
    pub fn finish(self, space: &Space) -> Felt {
        let to_force = (-48.0 * EPSILON / (SIGMA * SIGMA)) as f32 * space.tick;
        Felt {
            force: from_fn(|axis| self.0.force[axis] * to_force),
            potential: self.0.potential * (2.0 * EPSILON) as f32,
            partners: self.0.partners,
        }
    }
}

/// Sums over atoms. They are f64, since an f32 near 20,000 eV moves in steps of 0.002.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Totals {
    pub kinetic: f64,
    pub potential: f64,
    /// Pairs within the cut-off.
    pub pairs: f64,
}

impl Totals {
    /// Adds one atom.
    #[inline(always)]
    pub fn add(&mut self, [x, y, z]: Vector, felt: &Felt) {
        self.kinetic += f64::from(0.5 * MASS * (x * x + y * y + z * z));
        self.potential += f64::from(felt.potential);
        self.pairs += 0.5 * f64::from(felt.partners);
    }

    /// The thermostat: the factor for every velocity that makes the kinetic energy `wanted`.
    #[inline(always)]
    pub fn rescaling(&self, wanted: f32) -> f32 {
        (wanted / self.kinetic as f32).sqrt()
    }
}

/// `a * b + c`: one instruction on a GPU. On a CPU, `mul_add` may be a slow call.
#[inline(always)]
fn fma(a: f32, b: f32, c: f32) -> f32 {
    if cfg!(target_os = "cuda") { a.mul_add(b, c) } else { a * b + c }
}
