mod support;

use serde_json::Value;
use support::{Lesson, assert_all_right, variant};

const LESSON: Lesson = Lesson("08_timing");

fn measurements(run: &Value) -> &[Value] {
    run["measurements"].as_array().unwrap()
}

#[test]
fn every_experiment_is_right_at_any_size() {
    for n in [1, 127, 1_024, 4_099] {
        let report = LESSON.json(&[&format!("--n={n}"), &format!("--seed={n}")]);
        for name in ["clocks", "warm-up", "copies", "occupancy", "roofline"] {
            assert_all_right(variant(&report, name), n);
        }
    }
}

#[test]
fn the_limits_are_those_of_the_tesla_t4_whose_attributes_the_simulator_gives() {
    let text = LESSON.text(&["--variant=properties"]);
    assert!(text.contains("320 GB/s and 8,141 GFLOP/s"), "{text}");
}

#[test]
fn a_launch_returns_before_its_kernel_has_run() {
    let report = LESSON.json(&["--variant=clocks"]);
    assert_eq!(variant(&report, "clocks")["done_at_return"], false);
}

#[test]
fn the_simulator_shows_no_time() {
    let text = LESSON.text(&[]);
    assert!(!text.contains("µs") && !text.contains("ms "), "{text}");
    for run in LESSON.json(&[])["runs"].as_array().unwrap() {
        assert!(run["launch 1"].is_null() && run["between the events"].is_null());
        for measured in measurements(run) {
            assert!(measured["seconds"].is_null() && measured["share"].is_null());
        }
    }
}

#[test]
fn occupancy_changes_and_the_work_does_not() {
    let report = LESSON.json(&["--variant=occupancy"]);
    let measured = measurements(variant(&report, "occupancy"));
    assert_eq!(measured.len(), 5);
    // Of 1,024 threads: one block fits when it takes 48 of the 64 KiB, and at most 16 ever do.
    for (it, percent) in measured.iter().zip([3, 12, 25, 50, 100]) {
        let label = it["label"].as_str().unwrap();
        assert!(label.contains(&format!(" {percent}% ")), "{label}");
        assert_eq!(it["counts"], measured[0]["counts"]);
    }
}

#[test]
fn each_point_of_the_roofline_has_the_intensity_that_the_simulator_counts() {
    let report = LESSON.json(&["--variant=roofline"]);
    let measured = measurements(variant(&report, "roofline"));
    assert_eq!(measured.len(), 6);
    for it in measured {
        let count = |name| it["counts"][name].as_f64().unwrap();
        let bytes = count("global_load_bytes") + count("global_store_bytes");
        assert_eq!(bytes, 8.0 * 16_384.0);
        assert_eq!(it["label"], format!("{} FLOP/byte", count("flops") / bytes));
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    LESSON.refuses(&["--n=0"], "at least 1");
    LESSON.refuses(&["--n=1e12"], "of device memory");
}
