mod support;

use std::fs::{self, File};

use support::{Lesson, assert_all_right, count, variant, variants};

const LESSON: Lesson = Lesson("11_histogram");
const RUNGS: [&str; 4] = ["global", "private", "wide", "tuned"];
const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");

fn file_of(name: &str, bytes: &[u8]) -> String {
    let path = format!("{FOLDER}/histogram-{name}");
    fs::write(&path, bytes).unwrap();
    path
}

#[test]
fn the_default_run_passes() {
    assert_eq!(variants(&LESSON.json(&[])), RUNGS);
}

#[test]
fn every_rung_counts_every_input_at_awkward_sizes() {
    // Around one load, around one block of loads, and more than one turn of every loop.
    for n in ["1", "15", "16", "17", "16383", "16401", "700001"] {
        for input in ["uniform", "skewed", "equal"] {
            let report = LESSON.json(&["--n", n, "--input", input, "--seed", n]);
            for name in RUNGS {
                assert_all_right(variant(&report, name), 256);
            }
        }
    }
}

#[test]
fn private_bins_leave_one_global_atomic_for_each_bin_and_block() {
    let report = LESSON.json(&["--n=1e6"]);
    let global = |name| count(&report, name, "atomics") - count(&report, name, "shared_atomics");
    assert_eq!(global("global"), 1_000_000);
    for name in ["private", "wide", "tuned"] {
        // The simulator holds one such block on each of its 40 multiprocessors.
        assert_eq!(global(name), 40 * 256, "{name}");
    }
    let requests = |name| count(&report, name, "global_load_requests");
    assert_eq!(requests("wide"), requests("private").div_ceil(16));
}

#[test]
fn a_copy_for_each_lane_has_no_bank_conflicts_on_any_input() {
    let conflicts = |input| {
        let report = LESSON.json(&["--variant=wide,tuned", "--n=65536", "--input", input]);
        for what in ["shared_atomic_conflicts", "shared_load_conflicts", "shared_store_conflicts"] {
            assert_eq!(count(&report, "tuned", what), 0, "{input}: {what}");
        }
        count(&report, "wide", "shared_atomic_conflicts")
    };
    let requests = 65_536 / 32;
    assert_eq!(conflicts("equal"), 0);
    assert!(conflicts("uniform") > 2 * requests);
    assert!(conflicts("skewed") > conflicts("uniform"));
}

#[test]
fn a_file_is_counted_byte_for_byte() {
    let path = file_of("words", b"abracadabra\r\n\xFF\0 abracadabra");
    let report = LESSON.json(&["--file", &path]);
    for name in RUNGS {
        let bins = &variant(&report, name)["bins"];
        for (byte, times) in [(b'a', 10), (b'b', 4), (b'\r', 1), (0xFF, 1), (0, 1), (b'z', 0)] {
            assert_eq!(bins[usize::from(byte)], times, "{name}: {byte}");
        }
    }
    assert!(LESSON.text(&["--file", &path]).contains("'a'  37.0%"));
}

#[test]
fn bad_input_is_refused() {
    let empty = file_of("empty", b"");
    LESSON.refuses(&["--file", &empty], "is empty");
    LESSON.refuses(&["--file", "no-such-file"], "cannot read no-such-file");
    LESSON.refuses(&["--file", FOLDER], "not a regular file");
    LESSON.refuses(&["--file", &empty, "--input=equal"], "cannot be used with");
    LESSON.refuses(&["--n=3e9"], "device memory");
    LESSON.refuses(&["--n=5e9"], "32 bits");
}

#[test]
#[cfg_attr(windows, ignore = "the file would take 4 GiB of disk")]
fn a_file_that_could_overflow_a_bin_is_refused() {
    let path = file_of("huge", b"");
    File::create(&path).unwrap().set_len(1 << 32).unwrap();
    LESSON.refuses(&["--file", &path], "32 bits");
    fs::remove_file(path).unwrap();
}
