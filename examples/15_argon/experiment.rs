//! The two halves of a run, which are the same for every variant.

use common::prelude::*;
use common::progress;
use kernels::argon::physics::{Felt, Position, Totals};

use crate::crystal::Crystal;

/// Steps between two samples of the energy, if the run is long enough for ten.
const SAMPLE_EVERY: u32 = 100;
/// The most frames that a trajectory has.
const FRAMES: u32 = 10;

/// A way to move the atoms. Between calls it holds a whole step's positions, velocities and forces.
pub trait Engine {
    /// Takes one step, after rescaling the velocities to this kinetic energy.
    fn thermostat_step(&mut self, kinetic: f32) -> Result<()>;
    /// Takes at least one step at constant energy.
    fn advance(&mut self, steps: u32) -> Result<()>;
    /// The energies, and how often the lists have been built. It fails if one has overflowed.
    fn sample(&self) -> Result<(Totals, u32)>;
    fn positions(&self) -> Result<Vec<Position>>;
    fn felt(&self) -> Result<Vec<Felt>>;
}

/// What was seen at constant energy, each thing with the number of its step.
#[derive(Default)]
pub struct Record {
    pub samples: Vec<(u32, Totals)>,
    pub frames: Vec<(u32, Vec<Position>)>,
    pub rebuilds: u32,
}

/// Holds the atoms at the crystal's temperature, and returns their energies at the end.
pub fn equilibrate(engine: &mut dyn Engine, crystal: &Crystal, steps: u32) -> Result<Totals> {
    let bar = progress("thermostat", steps.into());
    for step in 0..steps {
        // Waiting now and then keeps the bar true, and finds an overflow early.
        if step % SAMPLE_EVERY == 0 {
            engine.sample()?;
        }
        engine.thermostat_step(crystal.kinetic)?;
        bar.inc(1);
    }
    Ok(engine.sample()?.0)
}

/// Leaves the atoms to themselves.
pub fn observe(engine: &mut dyn Engine, steps: u32, filming: bool) -> Result<Record> {
    let bar = progress("constant energy", steps.into());
    let every = steps.div_ceil(FRAMES).min(SAMPLE_EVERY);
    let samples = steps.div_ceil(every);
    let (_, builds_before) = engine.sample()?;
    let (mut record, mut done) = (Record::default(), 0);
    for samples_left in (0..samples).rev() {
        let more = every.min(steps - done);
        engine.advance(more)?;
        done += more;
        let (totals, builds) = engine.sample()?;
        record.samples.push((done, totals));
        record.rebuilds = builds - builds_before;
        if filming && samples_left % samples.div_ceil(FRAMES) == 0 {
            record.frames.push((done, engine.positions()?));
        }
        bar.inc(more.into());
    }
    Ok(record)
}
