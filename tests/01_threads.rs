mod support;

use serde_json::Value;
use support::{Lesson, assert_all_right, variant, variants};

const LESSON: Lesson = Lesson("01_threads");

/// The lines that a variant's threads printed. Their order is not promised.
fn sorted_lines<'a>(report: &'a Value, name: &str) -> Vec<&'a str> {
    let lines = variant(report, name)["printed"].as_array().unwrap();
    let mut lines: Vec<_> = lines.iter().flat_map(Value::as_str).collect();
    lines.sort();
    lines
}

#[test]
fn every_thread_says_hello() {
    let report = LESSON.json(&[]);
    assert_eq!(variants(&report), ["host", "one", "many", "numbered", "xy", "locate"]);
    assert_eq!(sorted_lines(&report, "one"), ["Hello from the GPU!"]);
    assert_eq!(sorted_lines(&report, "many"), ["Hello from the GPU!"; 8]);

    let two_by_four =
        |line: fn(u32, u32) -> String| (0..8).map(|i| line(i / 4, i % 4)).collect::<Vec<_>>();
    let numbered =
        two_by_four(|block, thread| format!("Hello from block {block}, thread {thread}!"));
    assert_eq!(sorted_lines(&report, "numbered"), numbered);
    let xy = two_by_four(|x, y| format!("Hello from thread ({x}, {y})!"));
    assert_eq!(sorted_lines(&report, "xy"), xy);
}

#[test]
fn a_kernels_text_comes_under_its_own_heading() {
    let text = LESSON.text(&[]);
    assert!(text.contains("1 block of 1 thread\nHello from the GPU!\n"), "{text}");
}

#[test]
fn threads_find_their_place_in_any_shape() {
    for (grid, block, threads) in [
        ("1", "1", 1),
        ("3", "33", 99),
        ("2x3", "7x5", 210),
        ("2,3,5", "7,3,11", 6_930),
        ("3", "4x4x64", 3_072),
    ] {
        let report = LESSON.json(&["--variant=locate", "--grid", grid, "--block", block]);
        assert_all_right(variant(&report, "locate"), threads);
    }
}

#[test]
fn the_table_starts_a_new_warp_in_each_block() {
    let text = LESSON.text(&["--variant=locate", "--grid=2", "--block=8x5"]);
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains("(0, 0, 0) (7, 4, 0) 39 1 7 (1, 0, 0) (0, 0, 0) 40 0 0"), "{text}");
}

#[test]
fn a_launch_that_no_gpu_takes_is_refused() {
    LESSON.refuses(&["--block", "2048"], "1,024 threads");
    LESSON.refuses(&["--block", "32x33"], "1,024 threads");
    LESSON.refuses(&["--block", "4e9x4e9x4e9"], "1,024 threads");
    LESSON.refuses(&["--block", "1x1x65"], "along z is 64");
    LESSON.refuses(&["--grid", "1x65536"], "along y is 65,535");
    LESSON.refuses(&["--grid", "5e7", "--block", "128"], "too many");
    LESSON.refuses(&["--grid", "1e7"], "device memory");
    LESSON.refuses(&["--grid", "2x0"], "at least 1");
    LESSON.refuses(&["--grid", "1x1x1x1"], "up to three");
}
