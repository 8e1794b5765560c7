//! The record of one variant: what it should do, and what it did.

use std::ops::Range;

use clap::builder::PossibleValue;
use cuda_loader::{Kind, sim};
use serde_json::{Map, Value, json};

use crate::check::Check;
use crate::warpsim::{Profile, Report};
use crate::{Measurement, Peaks, counts};

/// What the element checks of a variant that is wrong on purpose should find.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expect {
    /// Some element is wrong.
    Wrong,
    /// In each array checked, the elements at these indices are wrong, and no others.
    WrongAt(Range<usize>),
}

/// One variant at work. Its methods check, measure and take notes.
pub struct Run {
    pub(crate) variant: String,
    pub(crate) device: Kind,
    /// Whether this process is the child in which the variant is to fault.
    pub(crate) in_child: bool,
    pub(crate) checks: Vec<Check>,
    pub(crate) measurements: Vec<Measurement>,
    /// Every launch of the variant on the simulator, measured or not, in order.
    pub(crate) profiles: Vec<Profile>,
    /// The faults that the simulator found in this process.
    pub(crate) reports: Vec<Report>,
    pub(crate) fault: Option<Value>,
    expected: Option<Expect>,
    claims: Vec<(String, bool)>,
    notes: Map<String, Value>,
    finished: bool,
}

impl Run {
    pub(crate) fn begin(variant: &PossibleValue, device: Kind, in_child: bool) -> Self {
        match variant.get_help() {
            Some(help) => println!("\n== {}: {help}", variant.get_name()),
            None => println!("\n== {}", variant.get_name()),
        }
        Self {
            variant: variant.get_name().into(),
            device,
            in_child,
            checks: Vec::new(),
            measurements: Vec::new(),
            profiles: Vec::new(),
            reports: Vec::new(),
            fault: None,
            expected: None,
            claims: Vec::new(),
            notes: Map::new(),
            finished: false,
        }
    }

    pub(crate) fn end(&mut self, finished: bool) {
        self.collect_profiles();
        self.reports.extend(sim::take_reports());
        self.finished = finished;
    }

    /// Declares that this variant's elements come out wrong on purpose, and `why`. It is then `ok`
    /// only if they do.
    pub fn expect(&mut self, expected: Expect, why: &str) {
        println!("Wrong on purpose: {why}.");
        self.expected = Some(expected);
    }

    /// Checks something other than an array. It must hold in a variant that is wrong on purpose too.
    pub fn check_that(&mut self, claim: impl Into<String>, holds: bool) {
        let claim = claim.into();
        println!("{claim}: {}", if holds { "yes" } else { "NO" });
        self.claims.push((claim, holds));
    }

    /// Adds a field to this variant's object in `--json`. It prints nothing.
    pub fn note(&mut self, key: &str, value: impl Into<Value>) {
        self.notes.insert(key.into(), value.into());
    }

    /// Takes the profiles of the launches since the last call, and returns them.
    pub(crate) fn collect_profiles(&mut self) -> &[Profile] {
        let known = self.profiles.len();
        self.profiles.extend(sim::take_profiles());
        &self.profiles[known..]
    }

    /// Whether the variant did as it should.
    pub(crate) fn is_ok(&self) -> bool {
        let all_right = self.checks.iter().all(Check::is_right);
        let as_expected = match &self.expected {
            None => all_right,
            Some(Expect::Wrong) => !all_right,
            Some(Expect::WrongAt(indices)) => {
                !self.checks.is_empty() && self.checks.iter().all(|it| it.is_wrong_at(indices))
            }
        };
        self.finished && as_expected && self.claims.iter().all(|(_, holds)| *holds)
    }

    pub(crate) fn is_wrong_on_purpose(&self) -> bool {
        self.expected.is_some() || self.fault.is_some()
    }

    pub(crate) fn to_json(&self, peaks: &Peaks) -> Value {
        let claim = |(claim, holds): &(String, bool)| json!({ "claim": claim, "holds": holds });
        let mut object = json!({
            "variant": self.variant,
            "ok": self.is_ok(),
            "wrong_on_purpose": self.is_wrong_on_purpose(),
            "checks": self.checks.iter().map(Check::to_json).collect::<Value>(),
            "claims": self.claims.iter().map(claim).collect::<Value>(),
            "fault": self.fault,
            "measurements": self.measurements.iter().map(|it| it.to_json(peaks)).collect::<Value>(),
            "kernels": counts::by_kernel(&self.profiles),
        });
        for (key, value) in &self.notes {
            assert!(object.get(key).is_none(), "every run has a field `{key}`");
            object[key] = value.clone();
        }
        object
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_ok(expected: Option<Expect>, got: [u32; 3], claim_holds: bool) -> bool {
        let mut run = Run::begin(&PossibleValue::new("test"), Kind::Sim, false);
        run.expected = expected;
        run.check("out", &got, &[0, 1, 2]);
        run.check_that("claim", claim_holds);
        run.end(true);
        run.is_ok()
    }

    #[test]
    fn a_variant_is_ok_only_when_it_does_what_it_declared() {
        let (right, wrong) = ([0, 1, 2], [0, 1, 9]);
        assert!(is_ok(None, right, true));
        assert!(!is_ok(None, wrong, true));
        assert!(is_ok(Some(Expect::Wrong), wrong, true));
        assert!(!is_ok(Some(Expect::Wrong), right, true));
        assert!(is_ok(Some(Expect::WrongAt(2..3)), wrong, true));
        assert!(!is_ok(Some(Expect::WrongAt(1..3)), wrong, true));
    }

    #[test]
    fn a_false_claim_fails_any_variant() {
        assert!(!is_ok(None, [0, 1, 2], false));
        assert!(!is_ok(Some(Expect::Wrong), [0, 1, 9], false));
    }
}
