//! Reads a GPU's hardware counters, with NVIDIA's profiler Nsight Compute.

use std::collections::HashMap;
use std::env;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use common::DeviceInfo;
use cuda_loader::Choice;

use crate::{COUNTS, Figures};

/// Runs this program's `launch` under `ncu`, and returns the text of a data file.
pub fn record() -> Result<String> {
    let gpu = DeviceInfo::open(Choice::Cuda)?.name;
    let version = ncu(Command::new("ncu").arg("--version"))?;
    let version = version.lines().last().unwrap_or_default();
    let report = ncu(Command::new("ncu")
        .args(["--clock-control", "none", "--csv", "--print-units", "base"])
        .args(["--metrics", &COUNTS.map(|(_, metric)| metric).join(",")])
        .arg(env::current_exe()?)
        .arg("launch"))?;
    let rows = parse(&report)?.to_csv()?;
    Ok(format!("# {gpu}, Nsight Compute {version}\n{rows}"))
}

fn ncu(command: &mut Command) -> Result<String> {
    let output = command.output().context("cannot start `ncu`")?;
    let text = String::from_utf8([output.stdout, output.stderr].concat())?;
    ensure!(output.status.success(), "`ncu` failed: {}", text.trim());
    Ok(text)
}

/// The report has a row for each launch and metric, among messages that start with `==`.
fn parse(report: &str) -> Result<Figures> {
    let mut reader = csv::ReaderBuilder::new().comment(Some(b'=')).from_reader(report.as_bytes());
    let mut figures = Figures::default();
    for row in reader.deserialize() {
        let row: HashMap<String, String> = row?;
        let cell = |name| row.get(name).context("`ncu` printed an unknown table");
        let (kernel, name) = (cell("Kernel Name")?, cell("Metric Name")?);
        if let Some((count, _)) = COUNTS.iter().find(|(_, metric)| metric == name) {
            let value = cell("Metric Value")?.replace(',', "").parse();
            let value = value.with_context(|| format!("this GPU has no figure for {name}"))?;
            figures.set(kernel, count, value);
        }
    }
    Ok(figures)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(value: &str) -> String {
        let metric = COUNTS[1].1;
        format!(
            "==PROF== Connected to process 1003 (counts)\n\
             \"ID\",\"Kernel Name\",\"Block Size\",\"Metric Name\",\"Metric Value\"\n\
             \"0\",\"global_u32\",\"(256, 1, 1)\",\"{metric}\",\"{value}\"\n"
        )
    }

    #[test]
    fn figures_are_read_past_messages_and_separators() {
        let figures = parse(&report("1,024")).unwrap();
        assert_eq!(figures.get("global_u32", COUNTS[1].0).unwrap(), 1024);
    }

    #[test]
    fn a_counter_that_the_gpu_lacks_is_named() {
        let error = parse(&report("n/a")).err().unwrap();
        assert!(error.to_string().contains(COUNTS[1].1));
    }
}
