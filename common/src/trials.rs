//! The statistics of Monte Carlo estimates of π.

use std::f64::consts::{FRAC_PI_4, PI};
use std::io::{self, Write};

use crate::text::commas;
use crate::{Run, plot};

/// A right program strays this many standard errors from π in about two runs of a thousand million.
const MOST_ERRORS: f64 = 6.0;

/// Trials that each threw `samples` points at a quarter circle.
pub struct Trials {
    pub hits: Vec<u32>,
    pub samples: u32,
}

impl Trials {
    fn total_hits(&self) -> u64 {
        self.hits.iter().copied().map(u64::from).sum()
    }

    fn total_samples(&self) -> u64 {
        self.hits.len() as u64 * u64::from(self.samples)
    }

    /// The estimate of π from all trials together.
    fn estimate(&self) -> f64 {
        4.0 * self.total_hits() as f64 / self.total_samples() as f64
    }

    /// Prints the estimate and its standard error, and adds them to `--json`.
    pub fn report(&self, run: &mut Run) {
        let (hits, samples) = (self.total_hits(), self.total_samples());
        let (estimate, error) = (self.estimate(), standard_error(samples));
        let (all_hits, all_samples) = (commas(hits), commas(samples));
        println!("π ≈ {estimate:.7} ± {error:.7}, from {all_hits} hits in {all_samples} samples");
        run.note("hits", hits);
        run.note("samples", samples);
        run.note("estimate", estimate);
        run.note("standard_error", error);
    }

    /// Checks that the estimate is as near to π as chance allows.
    pub fn check(&self, run: &mut Run) {
        let errors = (self.estimate() - PI).abs() / standard_error(self.total_samples());
        let claim = format!("It is {errors:.1} standard errors from π, and under {MOST_ERRORS}");
        run.check_that(claim, errors < MOST_ERRORS);
    }

    /// Draws the estimate as trials add up, between the lines π ± 2 standard errors.
    pub fn plot(&self) -> String {
        let mut lines = [(); 3].map(|()| Vec::new());
        let (mut hits, mut next) = (0, 1);
        for (trials, &more) in (1..).zip(&self.hits) {
            hits += u64::from(more);
            // Evenly spaced on a logarithmic axis, however many trials there are.
            if trials == next || trials == self.hits.len() as u64 {
                next += next.div_ceil(16);
                let samples = trials * u64::from(self.samples);
                let (x, band) = (samples as f64, 2.0 * standard_error(samples));
                for (line, y) in lines.iter_mut().zip([4.0 * hits as f64 / x, PI - band, PI + band])
                {
                    line.push((x, y));
                }
            }
        }
        plot::log_lines(&lines)
    }

    /// Writes a CSV file with each trial's hits and estimate.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "trial,hits,samples,estimate")?;
        for (trial, &hits) in self.hits.iter().enumerate() {
            let estimate = 4.0 * f64::from(hits) / f64::from(self.samples);
            writeln!(out, "{trial},{hits},{},{estimate}", self.samples)?;
        }
        Ok(())
    }
}

/// A sample hits with probability p = π/4, so the fraction that hit varies by √(p(1 − p) / samples).
fn standard_error(samples: u64) -> f64 {
    4.0 * (FRAC_PI_4 * (1.0 - FRAC_PI_4) / samples as f64).sqrt()
}
