mod support;

use serde_json::json;
use support::{Lesson, assert_all_right, variant};

const LESSON: Lesson = Lesson("04_grid_stride");

#[test]
fn one_element_each_leaves_a_tail_and_the_stride_loop_does_not() {
    let report = LESSON.json(&[]);
    let one_each = variant(&report, "one-each");
    assert_eq!(one_each["wrong_on_purpose"], true);
    let check = &one_each["checks"][0];
    assert_eq!(check["wrong"], 33 * 1024 - 128 * 128);
    let first = json!({ "index": 16_384, "got": "4294967295", "want": "49152" });
    assert_eq!(check["first_wrong"][0], first);
    assert_all_right(variant(&report, "stride"), 33 * 1024);
}

#[test]
fn the_stride_loop_adds_random_vectors_on_any_launch() {
    for (n, grid, block) in
        [(1, 3, 5), (1_001, 1, 1), (10_007, 7, 33), (999, 1, 1_024), (64, 2, 32)]
    {
        let options = [("n", n), ("grid", grid), ("block", block), ("seed", n)];
        let args = options.map(|(name, value)| format!("--{name}={value}"));
        let report = LESSON.json(&args.each_ref().map(String::as_str));
        assert_all_right(variant(&report, "stride"), n);
        assert_all_right(variant(&report, "device-sized"), n);

        let one_each = variant(&report, "one-each");
        assert_eq!(one_each["checks"][0]["wrong"], n.saturating_sub(grid * block));
        assert_eq!(one_each["wrong_on_purpose"], n > grid * block);
    }
}

#[test]
fn a_vector_longer_than_one_piece_of_a_copy_is_checked_whole() {
    let report = LESSON.json(&["--variant=stride", "--n=2_100_001", "--seed=3"]);
    assert_all_right(variant(&report, "stride"), 2_100_001);
}

#[test]
fn what_does_not_fit_is_refused() {
    LESSON.refuses(&["--n", "0"], "at least 1");
    LESSON.refuses(&["--n", "4.4e9"], "49.2 GiB of device memory");
    LESSON.refuses(&["--block", "2048"], "1,024 threads");
    LESSON.refuses(&["--grid", "2e9"], "too large for the simulator");
    LESSON.refuses(&["--grid", "3e9"], "along x is 2,147,483,647");
    LESSON.refuses(&["--grid", "5e9"], "too large");
}
