use std::path::Path;
use std::{fs, io};

use gridmap::map_file::{self, Names};
use gridmap::{Grid, output};

fn map_text(values: &[f64]) -> io::Result<String> {
    let names =
        Names { parameter_file: "r.gpf", data_file: "r.maps.fld", receptor: "my r\n.pdbqt" };
    let grid = Grid {
        points: [values.len() as u32, 1, 1],
        spacing: 0.375,
        center: [10.734, 2.0, -11.537],
    };
    let mut text = Vec::new();
    map_file::write(&mut text, &names, &grid, values)?;
    Ok(String::from_utf8(text).unwrap())
}

#[test]
fn a_map_is_in_autogrids_format() {
    let values = [0.00009, -0.0004, 0.0005, -1.2345, 10.0, 100000.005, -20000.0];
    let expected = "GRID_PARAMETER_FILE r.gpf\nGRID_DATA_FILE r.maps.fld\nMACROMOLECULE my_r_.pdbqt\n\
                    SPACING 0.375\nNELEMENTS 6 0 0\nCENTER 10.734 2.000 -11.537\n\
                    0\n0.000\n0.001\n-1.234\n10.000\n100000.008\n-20000.000\n";
    assert_eq!(map_text(&values).unwrap(), expected);
}

#[test]
fn values_of_every_size_print_as_the_standard_library_would() {
    let values: Vec<f64> = (0..40_001).map(|i| 0.0002 * (-1.0005_f64).powi(i)).collect();
    let text = map_text(&values).unwrap();
    assert_eq!(text.lines().count(), 6 + values.len());
    for (line, value) in text.lines().skip(6).zip(values) {
        let rounded = ((1000.0 * value + 0.5).floor() / 1000.0) as f32;
        assert_eq!(line, format!("{rounded:.3}"));
    }
}

#[test]
fn a_value_that_is_not_finite_is_an_error() {
    assert!(map_text(&[f64::NAN]).is_err());
    assert!(map_text(&[f64::INFINITY]).is_err());
}

#[test]
fn a_failed_write_keeps_the_old_file_and_leaves_nothing_else() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("new/r.e.map");
    output::write(&path, &[], |out| out.write_all(b"older")).unwrap();
    output::write(&path, &[], |out| out.write_all(b"old")).unwrap();

    let failure = output::write(&path, &[], |out| {
        out.write_all(&[b'x'; 100_000])?;
        assert_eq!(fs::read(&path)?, b"old");
        Err(io::ErrorKind::StorageFull.into())
    });
    assert_eq!(failure.unwrap_err().path, path);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn an_input_is_not_overwritten_under_another_spelling() {
    let directory = tempfile::tempdir().unwrap();
    let input = directory.path().join("r.e.map");
    fs::write(&input, "input").unwrap();
    let path = directory.path().join("not_yet_made/../r.e.map");
    let inputs = [Path::new("absent"), &input];
    let error = output::write(&path, &inputs, |out| out.write_all(b"map")).unwrap_err();
    assert_eq!(error.cause, "refusing to overwrite an input");
    assert_eq!(fs::read(&input).unwrap(), b"input");
}
