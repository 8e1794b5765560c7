//! Lesson 15: molecular dynamics of argon.
//!
//!     cargo run --example 15_argon
//!     cargo run --example 15_argon -- --variant tuned --temperature 600 --out melt
//!
//! A crystal is held at a temperature, and then left to itself. Each variant's last forces are
//! checked against a sum over all pairs. The model is in kernels/src/argon/physics.rs.

mod check;
mod crystal;
mod experiment;
mod forces;
mod host;
mod output;
mod resident;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use common::prelude::*;
use cust::prelude::*;
use kernels::argon::physics::CUT_OFF;

use crystal::{Crystal, LATTICE_CONSTANT};
use experiment::Engine;
use forces::{Forces, Layout};
use host::OnHost;
use resident::Resident;

const MOST_CELLS: u32 = 200;
const MOST_STEPS: u32 = 1_000_000_000;

/// When other variants wait their turn, `cpu` and `forces` stop after about this many atom-steps.
const CPU_ATOM_STEPS: usize = 250_000;
const FORCES_ATOM_STEPS: usize = 5_000_000;

/// Lesson 15: molecular dynamics of argon
#[derive(Parser)]
struct Args {
    /// Lattice cells along the box, of 4 atoms each [default: 20 on a GPU, 4 on the simulator]
    #[arg(long, value_parser = size::<u32>)]
    cells: Option<u32>,
    /// In kelvin
    #[arg(long, default_value_t = 60.0, value_parser = within(1.0..=2000.0))]
    temperature: f64,
    /// Steps at that temperature, and as many again at constant energy [default: 2500 on a GPU,
    /// or 10000 with --cells; 25 on the simulator]
    #[arg(long, value_parser = size::<u32>)]
    steps: Option<u32>,
    /// An atom's list holds those within this many Å; forces are cut off at 10
    #[arg(long, value_name = "R", default_value_t = 11.0, value_parser = within(CUT_OFF..=15.0))]
    list_radius: f64,
    /// Build the lists once, and never again
    #[arg(long)]
    frozen_list: bool,
    /// Write the last variant's energy.txt, energy.svg and trajectory.xyz in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Variant {
    /// One CPU core
    Cpu,
    /// Forces on the device, with two copies a step
    Forces,
    /// Everything on the device
    Resident,
    /// Neighbours from shared memory, by 16-bit lists
    Tiles,
    /// Lists in an order that avoids bank conflicts
    Banks,
    /// One kernel a step
    Tuned,
}

fn main() -> ExitCode {
    common::run("15_argon", lesson)
}

fn lesson(lesson: &Lesson<Variant>, args: Args) -> Result<()> {
    let cells = args.cells.unwrap_or(lesson.device.pick(20, 4));
    let gpu_steps = if args.cells.is_some() { 10_000 } else { 2_500 };
    let steps = args.steps.unwrap_or(lesson.device.pick(gpu_steps, 25));
    let side = f64::from(cells) * LATTICE_CONSTANT;
    // In a smaller box an atom could feel two images of another, and we take only the nearest.
    ensure!(
        side >= 2.0 * CUT_OFF,
        "a box of {side:.1} Å is under twice the {CUT_OFF} Å cut-off: --cells is at least {}",
        (2.0 * CUT_OFF / LATTICE_CONSTANT).ceil(),
    );
    ensure!(cells <= MOST_CELLS, "--cells is at most {MOST_CELLS}");
    ensure!(steps <= MOST_STEPS, "--steps is at most {}", commas(MOST_STEPS));
    let _context = cust::quick_init()?;
    let module = Module::from_ptx(ptx::ARGON, &[])?;
    let stream = Stream::new(StreamFlags::DEFAULT, None)?;
    let atoms = 4 * cells.pow(3) as usize;
    // Nearly all of this is room for lists.
    let on_cpu = lesson.variants().contains(&Variant::Cpu);
    let host = if on_cpu { 1600 } else { 500 };
    lesson.device.require_memory(atoms, BytesEach { device: 1500, host })?;
    if lesson.variants() != [Variant::Cpu] {
        // Both halves of the run, with about 130 neighbours for each atom.
        lesson.device.require_time(2.0 * f64::from(steps) * atoms as f64 * 130.0, "pair forces")?;
    }
    if let Some(out) = &args.out {
        common::output::prepare(out, &output::FILES)?;
    }

    let crystal = Crystal::new(cells, &args, &mut lesson.rng());
    println!("{} atoms in a box of {side:.2} Å, at {} K", commas(atoms), args.temperature);

    let mut last = None;
    lesson.each_variant(|variant, run| {
        let forces = |layout| Forces::new(&crystal, layout, &module, &stream);
        let resident = |layout, fused| Resident::new(&crystal, forces(layout)?, fused);
        let mut engine: Box<dyn Engine> = match variant {
            Variant::Cpu => Box::new(OnHost::new(&crystal, None)?),
            Variant::Forces => Box::new(OnHost::new(&crystal, Some(forces(Layout::Global)?))?),
            Variant::Resident => Box::new(resident(Layout::Global, false)?),
            Variant::Tiles => Box::new(resident(Layout::Tiles { by_bank: false }, false)?),
            Variant::Banks => Box::new(resident(Layout::Tiles { by_bank: true }, false)?),
            Variant::Tuned => Box::new(resident(Layout::Tiles { by_bank: true }, true)?),
        };
        let affordable = |atom_steps: usize| steps.min(atom_steps.div_ceil(atoms) as u32);
        let its_steps = match variant {
            _ if lesson.variants().len() == 1 => steps,
            Variant::Cpu => affordable(CPU_ATOM_STEPS),
            Variant::Forces => affordable(FORCES_ATOM_STEPS),
            _ => steps,
        };
        if its_steps < steps {
            println!("Cut short to --steps {its_steps}. Run this variant alone for all of them.");
        }

        let start = experiment::equilibrate(&mut *engine, &crystal, its_steps)?;
        let work = Work::Items(atoms as u64 * u64::from(its_steps), "atom-steps");
        let (label, filming) = ("constant energy", args.out.is_some());
        let mut observe = || experiment::observe(&mut *engine, its_steps, filming);
        let record = match variant {
            Variant::Cpu => run.measure_cpu(label, work, observe).0?,
            _ => run.measure_once(label, work, &stream, &mut observe)?,
        };

        output::report(run, &crystal, &record);
        check::energy(run, &start, &record);
        check::forces(run, &crystal, &engine.positions()?, &engine.felt()?);
        last = Some(record);
        Ok(())
    })?;

    if let Some((out, record)) = args.out.zip(last) {
        output::write(&out, &crystal, &record)?;
    }
    Ok(())
}

/// Reads a number in this range, for clap.
fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}
