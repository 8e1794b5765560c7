//! What a run prints, and the files of `--out`.

use std::io::{self, Write};
use std::path::Path;

use common::prelude::*;
use common::{output, plot};
use kernels::argon::physics::{STEP_FEMTOSECONDS, Totals};
use serde_json::json;

use crate::crystal::Crystal;
use crate::experiment::Record;

pub const FILES: [&str; 3] = ["energy.txt", "energy.svg", "trajectory.xyz"];

type Energy = fn(&Totals) -> f64;

const ENERGIES: [(&str, Energy); 3] = [
    ("kinetic", |it| it.kinetic),
    ("potential", |it| it.potential),
    ("total", |it| it.kinetic + it.potential),
];

/// Prints each energy's mean and standard deviation, and adds them to `--json`.
pub fn report(run: &mut Run, crystal: &Crystal, record: &Record) {
    let energies = ENERGIES.map(|(name, energy)| {
        let mean = mean(record, energy);
        let deviation = self::mean(record, |it| (energy(it) - mean).powi(2)).sqrt();
        run.note(name, json!({ "mean": mean, "deviation": deviation }));
        format!("{name} {mean:.3} ± {deviation:.3}")
    });
    println!("In eV: {}", energies.join(", "));
    let temperature = crystal.temperature(mean(record, |it| it.kinetic));
    println!("Temperature: {temperature:.1} K. Rebuilds of the lists: {}", record.rebuilds);
    run.note("atoms", crystal.atoms());
    run.note("temperature", temperature);
    run.note("rebuilds", record.rebuilds);
}

fn mean(record: &Record, of: impl Fn(&Totals) -> f64) -> f64 {
    let values = record.samples.iter().map(|(_, totals)| of(totals));
    values.sum::<f64>() / record.samples.len() as f64
}

pub fn write(folder: &Path, crystal: &Crystal, record: &Record) -> Result<()> {
    let [txt, svg, xyz] = FILES.map(|file| folder.join(file));
    output::write(&txt, |file| {
        let mut samples = record.samples.iter();
        samples.try_for_each(|(_, it)| writeln!(file, "{:.6} {:.6}", it.kinetic, it.potential))
    })?;
    let chart = chart(record)?;
    output::write(&svg, |file| file.write_all(chart.as_bytes()))?;
    output::write(&xyz, |file| trajectory(file, crystal, record))?;
    println!("\nWrote energy.txt, energy.svg and trajectory.xyz in {}", folder.display());
    Ok(())
}

/// The energies are far apart, so each is drawn about its own mean.
fn chart(record: &Record) -> Result<String> {
    let lines = ENERGIES.map(|(name, energy)| {
        let mean = mean(record, energy);
        let point = |(step, it): &(u32, Totals)| (picoseconds(*step), energy(it) - mean);
        (name, record.samples.iter().map(point).collect())
    });
    plot::svg_lines(["Argon at constant energy", "time, ps", "eV from the mean"], &lines)
}

/// Extended XYZ: for each frame the number of atoms, a line of properties and a line an atom.
fn trajectory(file: &mut dyn Write, crystal: &Crystal, record: &Record) -> io::Result<()> {
    let (atoms, side) = (crystal.atoms(), crystal.side);
    let cube = format!(r#"Lattice="{side:.3} 0 0 0 {side:.3} 0 0 0 {side:.3}" pbc="T T T""#);
    for (step, positions) in &record.frames {
        let time = picoseconds(*step);
        writeln!(
            file,
            "{atoms}\n{cube} Properties=species:S:1:pos:R:3 step={step} time={time:.3}"
        )?;
        for &position in positions {
            let [x, y, z] = crystal.in_angstroms(position);
            writeln!(file, "Ar {x:.5} {y:.5} {z:.5}")?;
        }
    }
    Ok(())
}

fn picoseconds(step: u32) -> f64 {
    f64::from(step) * f64::from(STEP_FEMTOSECONDS) / 1000.0
}
