//! The output that the book quotes is what the lessons print on the simulator.
//!
//! Each file in book/src/output starts with its command. To refresh them all:
//!
//!     REFRESH=1 cargo test --test book_output

mod support;

use std::io::{self, Read};
use std::{env, fs};

use support::Lesson;

/// Standard output and standard error together, as a terminal shows them.
fn transcript(command_line: &'static str) -> String {
    let command = command_line.strip_prefix("$ cargo run --example ");
    let mut words = command.expect("a lesson's command").split_whitespace();
    let lesson = Lesson(words.next().unwrap());
    let (mut reader, writer) = io::pipe().unwrap();
    let mut child = lesson
        .command()
        .args(words.filter(|&word| word != "--"))
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let mut text = format!("{command_line}\n");
    reader.read_to_string(&mut text).unwrap();
    assert!(child.wait().unwrap().success(), "{text}");
    // Whether the simulator shows its progress depends on the speed of the machine.
    let lines = text.split_inclusive('\n');
    lines.filter(|line| !line.starts_with("simulating `")).collect()
}

#[test]
fn quoted_output_is_current() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/book/src/output")).unwrap() {
        let path = entry.unwrap().path();
        let quoted = fs::read_to_string(&path).unwrap().leak();
        let printed = transcript(quoted.lines().next().unwrap());
        if env::var_os("REFRESH").is_some() {
            fs::write(&path, printed).unwrap();
        } else {
            assert!(
                printed.lines().eq(quoted.lines()),
                "{} is stale: run `REFRESH=1 cargo test --test book_output`. Now:\n{printed}",
                path.display(),
            );
        }
    }
}
