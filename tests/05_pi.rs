mod support;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use support::{Lesson, assert_all_right, variant, variants};

const LESSON: Lesson = Lesson("05_pi");
const RIGHT_KERNELS: [&str; 3] = ["global", "registers", "tuned"];

fn number(run: &Value, field: &str) -> f64 {
    run[field].as_f64().expect("a number")
}

fn empty_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    folder
}

#[test]
fn every_kernel_counts_the_cpus_hits_at_any_size() {
    for n in [1, 2, 63, 129, 321] {
        let report = LESSON.json(&[&format!("--n={n}"), &format!("--seed={n}")]);
        for name in RIGHT_KERNELS {
            assert_all_right(variant(&report, name), n);
            assert_eq!(variant(&report, name)["samples"], n * n);
        }
    }
}

#[test]
fn the_hits_are_those_of_an_h100_and_depend_on_the_seed() {
    let hits = |seed| {
        let report = LESSON.json(&["--variant=tuned", "--n=1001", seed]);
        variant(&report, "tuned")["hits"].clone()
    };
    // Recorded with `--device cuda`.
    assert_eq!(hits("--seed=7"), 786_161);
    assert_ne!(hits("--seed=8"), hits("--seed=7"));
}

#[test]
fn the_default_run_estimates_pi_and_shows_both_mistakes() {
    let report = LESSON.json(&[]);
    assert_eq!(variants(&report)[..2], ["cpu", "global"]);
    for name in ["cpu", "tuned"] {
        let run = variant(&report, name);
        assert!((number(run, "standard_error") - 0.003_284).abs() < 1e-6);
        assert!((number(run, "estimate") - std::f64::consts::PI).abs() < 0.01);
    }
    let right = number(variant(&report, "tuned"), "hits");
    let hits_of_wrong = |name| {
        assert_eq!(variant(&report, name)["wrong_on_purpose"], true);
        number(variant(&report, name), "hits")
    };
    assert_eq!(hits_of_wrong("uncleared"), right + 500.0 * 500.0);
    assert_eq!(hits_of_wrong("float-counter"), 500.0 * 250.0);
}

#[test]
fn registers_spare_the_memory_and_tuning_spares_instructions() {
    let report = LESSON.json(&["--n=256"]);
    let count = |name, what| number(&variant(&report, name)["measurements"][0]["counts"], what);
    assert!(
        count("global", "global_load_requests")
            > 256.0 * count("registers", "global_load_requests")
    );
    assert!(count("registers", "instructions") > 1.5 * count("tuned", "instructions"));
}

#[test]
fn out_holds_each_trial_and_the_trials_vary_as_chance_says() {
    let out = empty_folder("pi").join("new folder");
    let args = ["--variant=cpu,tuned", "--n=800", "--out", out.to_str().unwrap()];
    assert!(LESSON.text(&args).contains("between π ± 2 standard errors"));
    for file in ["cpu.csv", "gpu.csv"] {
        let csv = fs::read_to_string(out.join(file)).unwrap();
        assert_eq!(csv.lines().next(), Some("trial,hits,samples,estimate"));
        let estimate = |line: &str| line.rsplit(',').next().unwrap().parse::<f64>().unwrap();
        let errors = csv.lines().skip(1).map(|line| estimate(line) - std::f64::consts::PI);
        assert_eq!(errors.clone().count(), 800);
        // One trial's standard error is 1.642 / √800.
        let spread = (errors.map(|error| error * error).sum::<f64>() / 800.0).sqrt();
        assert!((spread / 0.058_06 - 1.0).abs() < 0.1, "{file}: {spread}");
    }
}

#[test]
fn bad_values_are_refused() {
    LESSON.refuses(&["--n", "0"], "at least 1");
    LESSON.refuses(&["--n", "16777217"], "at most 16,777,216");
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    LESSON.refuses(&["--out", file], "cannot create");
}
