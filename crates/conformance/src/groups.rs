//! The suite's modules: generated from `forms/`, or compiled from `rust-kernels/` and `cuda/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use ptx_builder::PtxBuilder;

use crate::case::{Case, Column};
use crate::forms;

/// The results of each thread of a whole kernel, which has two blocks of 64 threads.
const RESULTS: usize = 16;

/// One module, with one recording.
pub struct Group {
    /// Such as `forms-float`.
    pub name: String,
    pub source: PathBuf,
}

/// Every group in the suite's directory, `root`.
pub fn all(root: &Path) -> Result<Vec<Group>> {
    let mut groups = Vec::new();
    for (part, directory, extension) in
        [("forms", "forms", "txt"), ("rust", "rust-kernels/ptx", "ptx"), ("cuda", "cuda", "ptx")]
    {
        for source in files(&root.join(directory), extension)? {
            let stem = source.file_stem().unwrap_or_default().display();
            groups.push(Group { name: format!("{part}-{stem}"), source });
        }
    }
    Ok(groups)
}

impl Group {
    /// The PTX, and a case for each kernel in it.
    pub fn module(&self) -> Result<(String, Vec<Case>)> {
        let text = fs::read_to_string(&self.source)?;
        if self.name.starts_with("forms") {
            return Ok(forms::module(&text));
        }
        let names = text.split(".entry ").skip(1).filter_map(|rest| rest.split('(').next());
        let cases = names.map(whole_kernel).collect();
        Ok((text, cases))
    }
}

/// Its input is random bits. If its results are floats, its name ends in their type.
fn whole_kernel(name: &str) -> Case {
    let mut rng = Rng::with_seed(1);
    let kind = ["f32", "f64"].into_iter().find(|kind| name.ends_with(kind)).unwrap_or("b64");
    let column = |number| Column { name: format!("result {number}"), kind: kind.to_owned() };
    Case {
        name: name.to_owned(),
        kernel: name.to_owned(),
        blocks: 2,
        threads: 64,
        inputs: Vec::new(),
        input: (0..2048).map(|_| rng.u64(..)).collect(),
        results: (0..RESULTS).map(column).collect(),
    }
}

/// Compiles the whole kernels again. The first line of a `.cu` file is its command.
pub fn compile(root: &Path) -> Result<()> {
    let workspace = root.canonicalize()?.ancestors().nth(2).map(Path::to_owned).unwrap_or_default();
    PtxBuilder::new(workspace, "crates/conformance/rust-kernels").refresh()?;
    for source in files(&root.join("cuda"), "cu")? {
        let text = fs::read_to_string(&source)?;
        let arguments = text.lines().next().and_then(|line| line.strip_prefix("// nvcc "));
        let arguments =
            arguments.with_context(|| format!("{} has no command", source.display()))?;
        let mut nvcc = Command::new("nvcc");
        let status = nvcc.args(arguments.split(' ')).current_dir(root.join("cuda")).status();
        ensure!(
            status.context("cannot run nvcc")?.success(),
            "nvcc failed on {}",
            source.display()
        );
    }
    Ok(())
}

fn files(directory: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let entries =
        fs::read_dir(directory).with_context(|| format!("cannot read {}", directory.display()))?;
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|end| end == extension));
    files.sort();
    Ok(files)
}
