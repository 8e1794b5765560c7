mod support;

use kernels::scan::{THREADS, TILE};
use serde_json::Value;
use support::{Lesson, assert_all_right, variant, variants};

const LESSON: Lesson = Lesson("12_scan");
const SCANS: [&str; 4] = ["one-block", "three-passes", "look-back", "tuned"];

fn count(report: &Value, name: &str, count: &str) -> u64 {
    let counts = &variant(report, name)["measurements"][0]["counts"];
    counts[count].as_u64().expect("a count")
}

#[test]
fn every_rung_is_right_at_awkward_sizes() {
    // The last has more tiles than one warp looks back over at a time.
    for n in [1, 2, 3, 33, TILE - 1, TILE, TILE + 1, 3 * TILE + 2, 300_007] {
        let size = n.to_string();
        let report = LESSON.json(&["--n", &size, "--seed", &size]);
        assert_eq!(variants(&report), [&SCANS[..], &["compact"]].concat());
        for name in SCANS {
            assert_all_right(variant(&report, name), n);
        }
    }
}

#[test]
fn each_rung_shows_its_gain_in_the_counts() {
    let (tiles, n) = (16, 16 * TILE as u64);
    let report = LESSON.json(&["--n", &n.to_string()]);
    let blocks = |name| &variant(&report, name)["kernels"][0]["grid"][0];
    assert_eq!(blocks("one-block"), 1);
    assert_eq!(blocks("three-passes"), tiles);

    let sectors = |name| count(&report, name, "global_load_sectors");
    let input = n / 8;
    // The totals fill two sectors, and each warp after the first tile reads a scanned one.
    let totals = 2 + (tiles - 1) * u64::from(THREADS / 32);
    assert_eq!(sectors("three-passes"), 2 * input + totals);
    // A look back reads a sector for each earlier tile.
    let chain = tiles * (tiles - 1) / 2;
    assert_eq!(sectors("look-back"), input + chain);
    assert_eq!(sectors("tuned"), input + chain);
    assert_eq!(count(&report, "look-back", "atomics"), tiles);

    let requests = |name| count(&report, name, "global_load_requests");
    assert!(10 * requests("look-back") > 39 * requests("tuned"));
}

#[test]
fn compaction_keeps_about_a_third() {
    let report = LESSON.json(&["--variant=compact", "--n=30011"]);
    let check = &variant(&report, "compact")["checks"][0];
    assert_eq!(check["wrong"], 0);
    let kept = check["elements"].as_u64().unwrap();
    assert!((9_500..10_500).contains(&kept), "{kept}");
}

#[test]
fn compaction_may_keep_nothing_or_everything() {
    let kept_of_one = |seed: u32| {
        let report = LESSON.json(&["--variant=compact", "--n=1", "--seed", &seed.to_string()]);
        variant(&report, "compact")["checks"][0]["elements"].as_u64()
    };
    let kept: Vec<_> = (1..=8).map(kept_of_one).collect();
    assert!(kept.contains(&None) && kept.contains(&Some(1)), "{kept:?}");
}

#[test]
fn what_does_not_fit_is_refused() {
    LESSON.refuses(&["--n", "0"], "at least 1");
    LESSON.refuses(&["--n", "3e9"], "device memory");
    LESSON.refuses(&["--n", "5e9"], "at most 4e9");
}
