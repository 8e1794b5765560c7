mod support;

use support::{Lesson, assert_all_right, count, variant, variants};

const LESSON: Lesson = Lesson("10_reduction");
const RUNGS: &str = "divergent,sequential,shared,shuffle,tuned";

#[test]
fn the_default_run_passes_and_only_the_running_sum_is_wrong() {
    let report = LESSON.json(&[]);
    assert_eq!(variants(&report).join(","), format!("naive,{RUNGS}"));
    let naive = variant(&report, "naive");
    assert_eq!(naive["wrong_on_purpose"], true);
    assert_eq!(naive["checks"][0]["first_wrong"][0]["got"], "33554432.0");
}

#[test]
fn every_rung_adds_each_element_once() {
    // Around a block of either size, and one more than two levels can take.
    for n in [1, 3, 255, 256, 257, 8_191, 8_192, 8_193, 20_011, 65_537] {
        for input in ["signs", "uniform"] {
            let n = n.to_string();
            let report =
                LESSON.json(&["--variant", RUNGS, "--input", input, "--n", &n, "--seed", &n]);
            for name in RUNGS.split(',') {
                assert_all_right(variant(&report, name), 1);
            }
        }
    }
}

#[test]
fn each_rung_saves_what_it_claims() {
    // 256 blocks, and one more to add up their sums.
    let report = LESSON.json(&["--variant", RUNGS, "--n=65536"]);
    let each_block = |name, what| count(&report, name, what) / 257;

    // The steps at which a warp is split: 8 + 8 + 8 + 8 + 8 + 4 + 2 + 1 and the last write, against 5.
    assert_eq!(each_block("divergent", "divergent_branches"), 47 + 1);
    assert_eq!(each_block("sequential", "divergent_branches"), 5);

    // In shared memory, only the elements come in and only the sum goes out.
    assert!(each_block("sequential", "global_load_sectors") > 64);
    assert_eq!(each_block("shared", "global_load_sectors"), 32);
    assert_eq!(each_block("shared", "global_store_sectors"), 1);
    assert_eq!(each_block("shared", "shared_load_conflicts"), 0);

    // A block is 8 warps.
    assert_eq!(each_block("shared", "barriers"), 8 * 8);
    assert_eq!(each_block("shuffle", "barriers"), 8);

    let tuned = |what| count(&report, "tuned", what);
    assert_eq!(variant(&report, "tuned")["kernels"][0]["launches"], 1);
    assert_eq!(tuned("global_load_requests"), 65_536 / (32 * 4));
    assert_eq!(tuned("atomics"), 65_536 / 8_192);
    assert!(8 * tuned("instructions") < count(&report, "shuffle", "instructions"));
}

#[test]
fn what_does_not_fit_is_refused() {
    LESSON.refuses(&["--n=3e9"], "device memory");
    LESSON.refuses(&["--n=5e9"], "at most 4e9");
}
