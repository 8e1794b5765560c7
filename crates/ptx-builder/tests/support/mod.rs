//! Small kernel crates for the tests to compile.
#![allow(dead_code, reason = "each test file uses its own part of this")]

use std::path::{Path, PathBuf};
use std::{env, fs};

use ptx_builder::{Error, PtxBuilder};

pub fn repository() -> &'static Path {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest.ancestors().nth(2).expect("crates/NAME")
}

/// An empty workspace of this name, but for the repository's lock file.
pub fn workspace(name: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&root);
    fs::create_dir_all(&root).unwrap();
    fs::copy(repository().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    root
}

pub fn write(path: PathBuf, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// A crate with one chapter, which has never been compiled. Each test needs a name of its own.
///
/// All share the repository's child target directory, so `core` is compiled at most once.
pub fn fixture(chapter: &str, source: &str) -> PtxBuilder {
    // A space, as in many a learner's home directory.
    let root = workspace(&format!("fixture {chapter}"));
    let device = repository().join("crates/cuda-device");
    let manifest = format!(
        "package = {{ name = 'fixture', edition = '2024' }}\n\
         dependencies.cuda_std = {{ package = 'cuda-device', path = {device:?} }}\n"
    );
    let lib_rs = "#![no_std]\n\
         #![feature(abi_ptx, asm_experimental_arch)]\n\
         #[macro_use]\n\
         extern crate cuda_std;\n";
    write(root.join("Cargo.toml"), "workspace = { members = ['fixture'], resolver = '3' }\n");
    write(root.join("fixture/Cargo.toml"), &manifest);
    write(root.join("fixture/src/lib.rs"), &(lib_rs.to_owned() + &gate(chapter)));
    write(root.join(format!("fixture/src/{chapter}.rs")), source);

    let builder = PtxBuilder::new(root, "fixture");
    let _ = fs::remove_file(builder.work.join(format!("fixture-{chapter}.ptx")));
    builder
}

pub fn gate(chapter: &str) -> String {
    format!("#[cfg(any(not(target_os = \"cuda\"), chapter = \"{chapter}\"))]\npub mod {chapter};\n")
}

/// The result of compiling, or `None` if the test has to be skipped.
pub fn compile(builder: &PtxBuilder, chapter: &str) -> Option<Result<String, Error>> {
    match builder.ptx_with_sources(chapter) {
        Err(Error::NoRustSrc { .. }) => {
            test_skip::skip("compiling kernels needs `rustup component add rust-src`");
            None
        }
        result => Some(result),
    }
}

/// The PTX of a new one-chapter crate, or `None` if the test has to be skipped.
pub fn ptx_of(chapter: &str, source: &str) -> Option<String> {
    compile(&fixture(chapter, source), chapter).map(Result::unwrap)
}
