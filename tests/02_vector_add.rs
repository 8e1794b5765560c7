mod support;

use support::{Lesson, assert_all_right, variant, variants};

const LESSON: Lesson = Lesson("02_vector_add");

#[test]
fn the_default_run_passes() {
    let report = LESSON.json(&[]);
    assert_eq!(variants(&report), ["cpu", "simple", "f64", "classic", "unguarded", "tuned"]);
}

#[test]
fn every_kernel_adds_random_vectors_that_do_not_divide_evenly() {
    // An odd size leaves the tuned kernel half a pair.
    for (n, block) in [(1, "256"), (3, "1"), (254, "33"), (1_028, "256"), (10_007, "1024")] {
        let size = n.to_string();
        let args = ["--variant=simple,f64,tuned", "--n", &size, "--block", block, "--seed", &size];
        let report = LESSON.json(&args);
        for name in ["simple", "f64", "tuned"] {
            assert_all_right(variant(&report, name), n);
        }
    }
}

#[test]
fn the_tuned_kernel_moves_the_same_sectors_in_half_the_requests() {
    let report = LESSON.json(&["--variant=simple,tuned", "--n=4096"]);
    for (name, requests) in [("simple", 256), ("tuned", 128)] {
        let counts = &variant(&report, name)["kernels"][0]["counts"];
        assert_eq!(counts["global_load_requests"], requests, "{name}");
        assert_eq!(counts["global_load_sectors"], 1_024, "{name}");
    }
}

#[test]
fn the_classic_check_shows_how_far_apart_f32s_are() {
    let text = LESSON.text(&["--variant=classic"]);
    assert!(text.contains("off by 6.7e-8 where f32s are 2.4e-7 apart"), "{text}");
}

#[test]
fn a_missing_guard_faults_and_the_lesson_carries_on() {
    let args = ["--variant=unguarded,tuned", "--n=100"];
    let stderr = LESSON.run(&args).stderr;
    assert_eq!(stderr.matches("error[panic]").count(), 1, "{stderr}");

    let report = LESSON.json(&args);
    let run = variant(&report, "unguarded");
    assert_eq!(run["wrong_on_purpose"], true);
    assert_eq!(run["fault"]["error"], "AssertError");
    assert_all_right(variant(&report, "tuned"), 100);
}

#[test]
fn what_does_not_fit_is_refused() {
    LESSON.refuses(&["--n", "3e9"], "device memory");
    LESSON.refuses(&["--n", "5e9"], "at most 4e9");
    LESSON.refuses(&["--block", "1025"], "1,024 threads");
}
