//! Lesson 6, end to end.

mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use common::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use support::{Lesson, assert_all_right, variant, variants};

const LESSON: Lesson = Lesson("06_gridmap");
const VARIANTS: [&str; 2] = ["plain", "tuned"];
const PEPTIDE: &str = include_str!("../examples/data/peptide.pdbqt");

#[test]
fn the_default_box_is_right() {
    let report = LESSON.json(&[]);
    assert_eq!(variants(&report), VARIANTS);
    for name in VARIANTS {
        assert_all_right(variant(&report, name), 55 * 47 * 31);
    }
}

#[test]
fn the_tuned_kernel_does_less_work_on_far_atoms() {
    let path = empty_directory().join("r.pdbqt");
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    fs::write(&path, random_receptor(&mut rng, 1000, 50.0, [0.0; 3])).unwrap();
    let report = LESSON.json(&["--receptor", path.to_str().unwrap(), "--points", "7"]);
    let [plain, tuned] = VARIANTS.map(|name| {
        let counts = &variant(&report, name)["measurements"][0]["counts"];
        counts["instructions"].as_u64().unwrap()
    });
    assert!(4 * tuned < plain, "{tuned} instructions against {plain}");
}

#[test]
fn any_box_is_right_and_an_even_count_grows_by_one() {
    for (points, count) in [("1", 1), ("8", 9 * 9 * 9), ("9", 9 * 9 * 9), ("17,1,6", 17 * 7)] {
        let report = LESSON.json(&["--points", points, "--center", "-4.5,2,-1"]);
        for name in VARIANTS {
            assert_all_right(variant(&report, name), count);
        }
    }
}

#[test]
fn a_receptor_of_any_size_is_right() {
    let directory = empty_directory();
    let path = directory.join("r.pdbqt");
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    // The CPU takes the first atom, and the tuned kernel the rest in batches of 512, 64 to a team.
    for atoms in [1, 2, 33, 34, 65, 66, 513, 514] {
        fs::write(&path, random_receptor(&mut rng, atoms, 15.0, [0.0; 3])).unwrap();
        let report = LESSON.json(&["--receptor", path.to_str().unwrap(), "--points", "9,5,3"]);
        for name in VARIANTS {
            assert_all_right(variant(&report, name), 9 * 5 * 3);
        }
    }
}

#[test]
fn it_draws_a_slice_and_writes_a_map_and_an_image() {
    let directory = empty_directory();
    let out = directory.join("maps");
    let text =
        LESSON.text(&["--points", "11,7,3", "--spacing", "2", "--out", out.to_str().unwrap()]);
    let slice: Vec<&str> = text.lines().filter(|line| line.starts_with('|')).collect();
    assert_eq!(slice.len(), 7, "{text}");
    assert!(slice.iter().all(|line| line.len() == 2 + 2 * 11), "{text}");

    let map = fs::read_to_string(out.join("peptide.e.map")).unwrap();
    assert!(map.contains("\nNELEMENTS 10 6 2\n"));
    assert_eq!(map.lines().count(), 6 + 11 * 7 * 3);
    assert!(fs::read(out.join("peptide.e.png")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(fs::read_dir(out).unwrap().count(), 2);
}

#[test]
fn a_bad_box_is_refused() {
    for points in ["0", "9,0,9"] {
        LESSON.refuses(&["--points", points], "at least 1");
    }
    for points in ["1026", "2e3", "9,1_026,9"] {
        LESSON.refuses(&["--points", points], "1 to 1025 points");
    }
    for points in ["9,9", "-3", "nine", "99999999999"] {
        LESSON.refuses(&["--points", points], "--points");
    }
    LESSON.refuses(&["--points", "1025"], "memory");
    for spacing in ["0", "-1", "nan", "inf", "1e-300", "1e300"] {
        LESSON.refuses(&["--spacing", spacing], "the spacing must be");
    }
    LESSON.refuses(&["--center", "0,nan,0"], "the centre");
    LESSON.refuses(&["--center", "1,2"], "three numbers");
}

#[test]
fn a_bad_file_is_refused() {
    let directory = empty_directory();
    let path = directory.join("r.pdbqt");
    let name = path.to_str().unwrap();
    LESSON.refuses(&["--receptor", name], "r.pdbqt: cannot read it");
    fs::write(&path, PEPTIDE.replace("5.415", "5.4l5")).unwrap();
    LESSON.refuses(&["--receptor", name], "r.pdbqt:4: x (columns 31-38)");
    LESSON.refuses(&["--points", "1", "--out", name], "cannot create");
}

#[test]
fn the_peptide_agrees_with_autogrid() {
    compare_with_autogrid(PEPTIDE, [30, 20, 18], 0.75, [0.12, 0.17, 0.41]);
    // Centred on an atom, so that many distances lie on the edge of a bin.
    compare_with_autogrid(PEPTIDE, [22, 22, 22], 0.375, [5.091, 1.045, 2.164]);
    // Here a plain square root would put a few of them in another bin than AutoGrid's `hypot`.
    compare_with_autogrid(PEPTIDE, [22, 22, 22], 0.3, [5.466, 1.045, 2.164]);
    compare_with_autogrid(PEPTIDE, [22, 22, 22], 0.075, [5.341, 1.545, 2.289]);
    // Past the end of the dielectric table.
    compare_with_autogrid(PEPTIDE, [40, 6, 1], 4.0, [-10.0, 0.0, 0.0]);
}

#[test]
fn random_receptors_agree_with_autogrid() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(6);
    for (atoms, reach, spacing) in
        [(40, 3.0, 0.375), (700, 18.0, 0.375), (400, 20.0, 1.0), (300, 70.0, 2.5)]
    {
        let npts = [(); 3].map(|()| 2 * rng.random_range(4..10));
        let center = [(); 3].map(|()| f64::from(rng.random_range(-200_000..200_000)) / 1000.0);
        let receptor = random_receptor(&mut rng, atoms, reach, center);
        compare_with_autogrid(&receptor, npts, spacing, center);
    }
}

/// A directory for the running test alone. What it holds stays there after a failure.
fn empty_directory() -> PathBuf {
    let name = format!("06_{}", std::thread::current().name().unwrap());
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&directory);
    fs::create_dir_all(&directory).unwrap();
    directory
}

/// Atoms within `reach` of `center` on each axis. One in four is on the lattice of 0.375 Å.
fn random_receptor(
    rng: &mut Xoshiro256PlusPlus,
    atoms: usize,
    reach: f64,
    center: [f64; 3],
) -> String {
    let record = |serial: usize| {
        let step = if serial.is_multiple_of(4) { 0.375 } else { 0.001 };
        let [x, y, z] =
            center.map(|it| it + (rng.random_range(-reach..reach) / step).round() * step);
        let charge = rng.random_range(-1.0..1.0);
        format!(
            "ATOM  {serial:5}  C   UNK A   1    {x:8.3}{y:8.3}{z:8.3}  1.00  0.00    {charge:6.3} C \n"
        )
    };
    (1..=atoms).map(record).collect()
}

/// Asserts that each variant's file has AutoGrid's header, and its values within the tolerance.
fn compare_with_autogrid(receptor: &str, npts: [u32; 3], spacing: f64, center: [f64; 3]) {
    // Version 4.2.9 calls itself 4.2.7.x. Debian's 4.2.6 computes other numbers.
    let version = Command::new("autogrid4").arg("--version").output();
    if !version.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains("4.2.7")) {
        return test_skip::skip(
            "autogrid4 4.2.9 is not on PATH (conda-forge has it as `autogrid`)",
        );
    }
    let directory = empty_directory();
    let directory = directory.as_path();
    let npts = npts.map(|count| count.to_string()).join(" ");
    let center = center.map(|coordinate| coordinate.to_string()).join(" ");
    let parameters = format!(
        "npts {npts}\ngridfld r.maps.fld\nspacing {spacing}\nreceptor r.pdbqt\nligand_types\n\
         gridcenter {center}\nelecmap r.e.map\ndielectric -0.1465\n"
    );
    fs::write(directory.join("r.pdbqt"), receptor).unwrap();
    fs::write(directory.join("r.gpf"), &parameters).unwrap();
    let theirs = autogrid_map(directory);
    let theirs: Vec<&str> = theirs.lines().collect();

    for name in VARIANTS {
        let output = support::output_of(
            LESSON
                .command()
                .current_dir(directory)
                .args(["--receptor", "r.pdbqt", "--variant", name, "--out", name])
                .args(["--points", &npts, "--center", &center])
                .args(["--spacing", &spacing.to_string()]),
        );
        assert_eq!(output.status, Some(0), "{output:#?}");
        let ours = fs::read_to_string(directory.join(name).join("r.e.map")).unwrap();
        let ours: Vec<&str> = ours.lines().collect();
        assert_eq!(ours[..6], theirs[..6]);
        assert_eq!(ours.len(), theirs.len());
        let tolerance = Tolerance { absolute: 0.002, relative: 1e-4 };
        for (index, (ours, theirs)) in ours[6..].iter().zip(&theirs[6..]).enumerate() {
            let agrees = tolerance.allows(ours.parse().unwrap(), theirs.parse().unwrap());
            assert!(agrees, "{name}[{index}] is {ours}, not {theirs}, for\n{parameters}");
        }
    }
}

/// AutoGrid 4.2.9 misreads its receptor in about one run in thirty, so this waits for two runs
/// in a row that agree.
fn autogrid_map(directory: &Path) -> String {
    let mut previous = String::new();
    for _ in 0..10 {
        let output = support::output_of(
            Command::new("autogrid4").args(["-p", "r.gpf", "-l", "r.glg"]).current_dir(directory),
        );
        assert_eq!(output.status, Some(0), "{output:#?}");
        let map = fs::read_to_string(directory.join("r.e.map")).unwrap();
        if map == previous {
            return map;
        }
        previous = map;
    }
    panic!("no two runs of autogrid4 agree");
}
