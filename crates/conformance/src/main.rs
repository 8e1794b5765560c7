//! Compares the device that `LESSON_DEVICE` picks with results recorded from a real GPU.

mod case;
mod forms;
mod groups;
mod inputs;
mod recording;
mod tolerance;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};
use cuda_loader::Choice;
use cust::context::{CurrentContext, ResourceLimit};
use cust::module::Module;

use case::Case;
use groups::Group;
use recording::Recording;

/// Compares the device that LESSON_DEVICE picks with results recorded from a real GPU
#[derive(Parser)]
struct Options {
    #[command(subcommand)]
    task: Task,
    /// The suite's directory
    #[arg(long, global = true, default_value = env!("CARGO_MANIFEST_DIR"))]
    suite: PathBuf,
}

#[derive(Subcommand)]
enum Task {
    /// Run the groups whose names start with PREFIX, and compare them with their recordings
    Check { prefix: Option<String> },
    /// Run them on a GPU, and replace their recordings
    Record {
        prefix: Option<String>,
        /// Keep every result, to find a difference that only the hash shows
        #[arg(long)]
        all: bool,
    },
    /// Compile the whole kernels again, with rustc and nvcc
    Compile,
    /// Print a group's PTX
    Ptx { group: String },
    /// Launch one kernel of a group
    Run { group: String, kernel: String },
}

fn main() -> Result<()> {
    let Options { task, suite } = Options::parse();
    match task {
        Task::Check { prefix } => check(&suite, &prefix.unwrap_or_default()),
        Task::Record { prefix, all } => record(&suite, &prefix.unwrap_or_default(), all),
        Task::Compile => groups::compile(&suite),
        Task::Ptx { group } => {
            print!("{}", chosen(&suite, &group)?[0].module()?.0);
            Ok(())
        }
        Task::Run { group, kernel } => {
            let _context = start()?;
            let (ptx, cases) = chosen(&suite, &group)?[0].module()?;
            let case = cases.iter().find(|case| case.kernel == kernel);
            let case = case.with_context(|| format!("{group} has no kernel `{kernel}`"))?;
            case.run(&Module::from_ptx(ptx, &[])?).map(drop)
        }
    }
}

fn check(suite: &Path, prefix: &str) -> Result<()> {
    let (_context, mut failures) = (start()?, 0);
    for group in chosen(suite, prefix)? {
        let recording = Recording::read(&recording_path(suite, &group))?;
        let mut agreeing = 0;
        for (case, results) in run(suite, &group)? {
            if let Some(difference) = recording.difference(&case, &results) {
                println!("{}: {}\n    {difference}", group.name, case.name);
                failures += 1;
            } else {
                agreeing += 1;
            }
        }
        println!("{}: {agreeing} agree", group.name);
    }
    ensure!(failures == 0, "{failures} differ from the recording");
    Ok(())
}

fn record(suite: &Path, prefix: &str, keep_all: bool) -> Result<()> {
    // The simulator would only be compared with itself.
    cuda_loader::select(Choice::Cuda)?;
    let _context = start()?;
    for group in chosen(suite, prefix)? {
        let (mut recording, path) = (Recording::default(), recording_path(suite, &group));
        for (case, results) in run(suite, &group)? {
            recording.add(&case, results, keep_all);
        }
        recording.write(&path)?;
        println!("wrote {}", path.display());
    }
    Ok(())
}

fn start() -> Result<cust::context::Context> {
    let context = cust::quick_init()?;
    // A GPU cannot tell how much stack a recursive kernel needs, and allows 1024 bytes.
    CurrentContext::set_resource_limit(ResourceLimit::StackSize, 8192)?;
    Ok(context)
}

/// Runs every case of a group. A fault ends it, since the context is spoilt.
fn run(suite: &Path, group: &Group) -> Result<Vec<(Case, Vec<u64>)>> {
    let (ptx, cases) = group.module()?;
    let module =
        Module::from_ptx(ptx, &[]).with_context(|| format!("cannot load {}", group.name))?;
    let run = |case: Case| {
        let results =
            if case.prints() { case.printed(suite, &group.name) } else { case.run(&module) };
        let results = results.with_context(|| format!("{}: {}", group.name, case.name))?;
        Ok((case, results))
    };
    cases.into_iter().map(run).collect()
}

fn chosen(suite: &Path, prefix: &str) -> Result<Vec<Group>> {
    let mut groups = groups::all(suite)?;
    groups.retain(|group| group.name.starts_with(prefix));
    ensure!(!groups.is_empty(), "no group's name starts with `{prefix}`");
    Ok(groups)
}

fn recording_path(suite: &Path, group: &Group) -> PathBuf {
    suite.join("recorded").join(&group.name).with_extension("bin")
}
