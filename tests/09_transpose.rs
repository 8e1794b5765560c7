mod support;

use support::{Lesson, assert_all_right, count, variant, variants};

const LESSON: Lesson = Lesson("09_transpose");
const RUNGS: [&str; 6] = ["copy", "strided-reads", "strided-writes", "tiled", "padded", "tuned"];

/// A matrix of whole tiles, and the requests that it takes to read it once.
const SQUARE: [&str; 2] = ["--width=128", "--height=128"];
const REQUESTS: u64 = 128 * 128 / 32;

fn assert_every_rung_is_right(width: usize, height: usize) {
    let report = LESSON.json(&[&format!("--width={width}"), &format!("--height={height}")]);
    for name in RUNGS {
        assert_all_right(variant(&report, name), width * height);
    }
}

#[test]
fn the_default_run_passes() {
    assert_eq!(variants(&LESSON.json(&[])), RUNGS);
}

#[test]
fn every_rung_is_right_at_awkward_sizes() {
    for (width, height) in [(1, 1), (1, 1_009), (1_009, 1), (33, 31), (131, 67), (64, 200)] {
        assert_every_rung_is_right(width, height);
    }
}

#[test]
fn shifted_pieces_reach_the_end_of_every_row() {
    // Every remainder by 8, on both sides of the heights at which a tile is added.
    for height in 120..=129 {
        assert_every_rung_is_right(67, height);
    }
}

#[test]
fn a_matrix_may_have_more_rows_of_tiles_than_a_grid_has() {
    let report = LESSON.json(&["--variant=copy", "--width=1", "--height=2_097_153"]);
    assert_all_right(variant(&report, "copy"), 65_536 * 32 + 1);
}

#[test]
fn a_column_costs_eight_times_the_sectors_of_a_row() {
    let report = LESSON.json(&SQUARE);
    for (name, each_load, each_store) in [
        ("copy", 4, 4),
        ("strided-reads", 32, 4),
        ("strided-writes", 4, 32),
        ("tiled", 4, 4),
        ("padded", 4, 4),
    ] {
        let sectors =
            ["global_load_sectors", "global_store_sectors"].map(|it| count(&report, name, it));
        assert_eq!(sectors, [each_load * REQUESTS, each_store * REQUESTS], "{name}");
    }
}

#[test]
fn padding_removes_the_bank_conflicts() {
    let report = LESSON.json(&SQUARE);
    for (name, each_load) in [("tiled", 31), ("padded", 0), ("tuned", 0)] {
        assert_eq!(count(&report, name, "shared_load_conflicts"), each_load * REQUESTS, "{name}");
        assert_eq!(count(&report, name, "shared_store_conflicts"), 0, "{name}");
    }
}

#[test]
fn the_tuned_rung_splits_a_sector_only_where_two_rows_meet() {
    let (width, height) = (128, 1_021);
    let report = LESSON.json(&["--variant=padded,tuned", "--width=128", "--height=1021"]);
    let split = |name| count(&report, name, "global_store_sectors") - width * height / 8;
    // One row in eight starts on a sector. In the others, `padded` splits one for each tile.
    let unaligned_rows = width * 7 / 8;
    assert_eq!(split("tuned"), unaligned_rows);
    assert!(split("padded") >= 31 * unaligned_rows);
}

#[test]
fn what_does_not_fit_is_refused() {
    LESSON.refuses(&["--width=0"], "at least 1");
    LESSON.refuses(&["--width=3e9", "--height=1"], "at most 2e9");
    LESSON.refuses(&["--width=1e5", "--height=1e5"], "device memory");
    LESSON.refuses(&["--width=2e9", "--height=2e9"], "memory");
}
