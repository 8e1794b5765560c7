mod support;

use kernels::matmul::tiling;
use support::{Lesson, assert_all_right, variant, variants};

const LESSON: Lesson = Lesson("13_matmul");
const RUNGS: [&str; 5] = ["naive", "coalesced", "tiled", "registers", "tuned"];

fn run(variants: &str, [m, n, k]: [usize; 3]) -> serde_json::Value {
    let args = format!("--variant {variants} --m {m} --n {n} --k {k} --seed {k}");
    LESSON.json(&args.split(' ').collect::<Vec<_>>())
}

#[test]
fn every_rung_is_right_at_awkward_sizes() {
    for sides @ [m, n, _] in [[1, 1, 1], [1, 131, 64], [131, 1, 33], [2, 3, 257], [131, 67, 37]] {
        let report = run(&RUNGS.join(","), sides);
        assert_eq!(variants(&report), RUNGS);
        for name in RUNGS {
            assert_all_right(variant(&report, name), m * n);
        }
    }
}

#[test]
fn every_tiling_is_right_where_tiles_slide_back_and_where_they_cannot() {
    for (kernel, sides @ [m, n, _]) in [
        ("tuned_128x256", [637, 2_045, 19]),
        ("tuned_128x256", [127, 10_007, 9]),
        ("tuned_64x128", [317, 1_021, 35]),
        ("tuned_64x128", [2_557, 127, 16]),
        ("tuned_32x64", [97, 193, 67]),
        ("tuned_32x64", [31, 193, 32]),
    ] {
        let report = run("tuned", sides);
        let tuned = variant(&report, "tuned");
        assert_eq!(tuned["kernels"][0]["kernel"], kernel, "{sides:?}");
        assert_all_right(tuned, m * n);
        for conflicts in ["shared_load_conflicts", "shared_store_conflicts"] {
            assert_eq!(tuned["kernels"][0]["counts"][conflicts], 0, "{kernel}");
        }
    }
}

#[test]
fn each_rung_shows_its_gain_in_the_counts() {
    let report = LESSON.json(&["--n=128"]);
    let ratio = |before, after, count: &str| {
        let of = |name| variant(&report, name)["kernels"][0]["counts"][count].as_f64();
        of(before).unwrap() / of(after).unwrap()
    };
    assert_eq!(ratio("naive", "coalesced", "global_load_requests"), 1.0);
    assert_eq!(ratio("naive", "coalesced", "global_load_sectors"), 17.0 / 4.0);
    assert_eq!(ratio("coalesced", "tiled", "global_load_requests"), 16.0);
    assert_eq!(ratio("tiled", "registers", "shared_load_requests"), 4.0);
    assert!(ratio("registers", "tuned", "shared_load_requests") > 3.9);
}

#[test]
fn tiles_shrink_until_they_fill_the_gpu() {
    for (side, kernel) in [(4_096, "tuned_128x256"), (1_009, "tuned_64x128"), (512, "tuned_32x64")]
    {
        assert_eq!(tiling::fastest(side, side, 132).kernel, kernel);
    }
}

#[test]
fn what_does_not_fit_is_refused() {
    LESSON.refuses(&["--k", "0"], "at least 1");
    LESSON.refuses(&["--n", "60000"], "device memory");
    LESSON.refuses(&["--n", "4e9"], "at most 4e9");
    LESSON.refuses(&["--n=1", "--k=3e7"], "at most 65,536 on the simulator");
    LESSON.refuses(&["--m=2e6", "--n=1"], "the limit along y");
}
