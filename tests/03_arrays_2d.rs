mod support;

use support::{Lesson, assert_all_right, variant, variants};

const LESSON: Lesson = Lesson("03_arrays_2d");
const RIGHT_WAYS: [&str; 4] = ["rows", "flat", "pitched", "pinned"];

#[test]
fn each_way_prints_row_plus_column_after_the_round_trip() {
    let array = "     x=0  x=1  x=2  x=3  x=4
y=0    0    1    2    3    4
y=1    1    2    3    4    5
y=2    2    3    4    5    6
";
    let text = LESSON.text(&[]);
    assert_eq!(text.matches(array).count(), RIGHT_WAYS.len(), "{text}");
}

#[test]
fn each_way_doubles_random_arrays_that_do_not_divide_evenly() {
    for (width, height) in [(1, 1), (1, 37), (33, 9), (128, 2), (129, 17), (1_001, 1)] {
        let (columns, rows) = (width.to_string(), height.to_string());
        let report = LESSON.json(&["--width", &columns, "--height", &rows, "--seed", &columns]);
        for way in RIGHT_WAYS {
            assert_all_right(variant(&report, way), width * height);
        }
    }
}

#[test]
fn the_pitch_and_the_cost_of_each_way_are_reported() {
    let report = LESSON.json(&["--width=129", "--height=10"]);
    assert_eq!(variant(&report, "pitched")["pitch_bytes"], 1_024);
    for (way, copies, bytes) in [("rows", 11, 5_240), ("flat", 1, 5_160), ("pitched", 1, 10_240)] {
        assert_eq!(variant(&report, way)["copies"], copies, "{way}");
        assert_eq!(variant(&report, way)["device_bytes"], bytes, "{way}");
    }
}

#[test]
fn padded_rows_touch_fewer_sectors_than_flat_ones() {
    let report = LESSON.json(&["--width=1001", "--height=16"]);
    let sectors =
        |way| variant(&report, way)["kernels"][0]["counts"]["global_load_sectors"].as_u64();
    assert_eq!(sectors("pitched"), Some(16 * 4_004_u64.div_ceil(32)));
    assert!(sectors("flat") > sectors("pitched"));
}

#[test]
fn row_pointers_arrive_in_place_of_the_values() {
    let report = LESSON.json(&["--variant=row-pointers", "--seed=1"]);
    assert_eq!(variants(&report), ["row-pointers"]);
    let run = &report["runs"][0];
    assert_eq!(run["wrong_on_purpose"], true);
    assert_eq!(run["checks"][0]["wrong"], 15);
}

#[test]
fn what_does_not_fit_is_refused() {
    LESSON.refuses(&["--width", "0"], "at least 1");
    LESSON.refuses(&["--width", "1e9"], "at most 5e8");
    LESSON.refuses(&["--width=1e5", "--height=1e5"], "device memory");
    LESSON.refuses(&["--width=5e8", "--height=1e15"], "more memory than any machine");
    LESSON.refuses(&["--height", "524_281"], "along y is 65,535");
}
