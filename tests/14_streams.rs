mod support;

use std::collections::BTreeMap;

use serde_json::Value;
use support::{Lesson, assert_all_right, variant};

const LESSON: Lesson = Lesson("14_streams");
const RUNGS: [&str; 5] = ["pageable", "pinned", "chunked", "dealt", "tuned"];

/// The earliest round of each operation, by the simulator's order of the streams.
fn rounds(run: &Value) -> BTreeMap<String, usize> {
    let round = |it: &Value| {
        assert!(it["seconds"].is_null(), "the simulator has no times");
        let name = it["name"].as_str().unwrap();
        (name.into(), it["rounds"][0].as_f64().unwrap() as usize)
    };
    let timeline = run["timeline"].as_array().unwrap();
    timeline.iter().map(round).collect()
}

#[test]
fn every_rung_is_right_and_silent_at_any_size() {
    for (n, chunks, steps) in
        [(1, 8, 1), (33, 1_000, 3), (10_007, 1, 20), (40_009, 7, 5), (32_000, 1_000, 2)]
    {
        let options = [("n", n), ("chunks", chunks), ("steps", steps), ("seed", n)];
        let args = options.map(|(name, value)| format!("--{name}={value}"));
        let rungs = RUNGS.join(",");
        let args =
            [&args.each_ref().map(String::as_str)[..], &["--variant", &rungs, "--json"]].concat();
        let output = LESSON.run(&args);
        assert!(!output.stderr.contains("error"), "{}", output.stderr);
        assert_eq!(output.status, Some(0), "{args:?}");
        let report: Value = serde_json::from_str(&output.stdout).unwrap();
        for rung in RUNGS {
            assert_all_right(variant(&report, rung), n);
        }
    }
}

#[test]
fn streams_and_events_impose_the_order_that_the_book_draws() {
    let report = LESSON.json(&["--variant=chunked,dealt,tuned"]);
    let [chunked, dealt, tuned] =
        ["chunked", "dealt", "tuned"].map(|it| rounds(variant(&report, it)));
    for chunk in 0..8 {
        for (stage, letter) in "UKD".chars().enumerate() {
            let name = format!("{letter}{chunk}");
            assert_eq!(chunked[&name], 3 * chunk + stage, "{name}");
            assert_eq!(dealt[&name], 3 * (chunk / 3) + stage, "{name}");
            assert_eq!(tuned[&name], chunk + stage, "{name}");
        }
    }
}

#[test]
fn streams_do_not_change_the_traffic() {
    let report = LESSON.json(&["--variant", &RUNGS.join(",")]);
    for rung in RUNGS {
        let counts = &variant(&report, rung)["measurements"][0]["counts"];
        assert_eq!(counts["global_load_sectors"], 100_000 * 4 / 32, "{rung}");
    }
}

#[test]
fn a_pipeline_without_events_is_reported() {
    for n in ["--n=1", "--n=100_000"] {
        let report = LESSON.json(&["--variant=no-events", n]);
        assert_eq!(variant(&report, "no-events")["fault"]["kinds"][0], "stream");
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    LESSON.refuses(&["--chunks=0"], "at least 1");
    LESSON.refuses(&["--chunks=1001"], "at most 1,000");
    LESSON.refuses(&["--steps=1e5"], "at most 10,000");
    LESSON.refuses(&["--n=1e12"], "of device memory");
}
