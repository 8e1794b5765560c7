//! Variants that fault on purpose. A fault spoils the CUDA context for good, so the faulting work
//! runs in a child process: this same program, told to run that one variant and to answer in JSON.

use std::env;
use std::process::Command;

use anyhow::{Context, Result, bail};
use cuda_loader::{Kind, sim};
use cust::context::CurrentContext;
use cust::error::CudaError;
use serde_json::{Value, json};

use crate::{Run, stdout, warpsim};

/// What a mistake that the simulator reports does on a real GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnGpu {
    /// The launch fails with this error.
    Fails(CudaError),
    /// CUDA promises nothing: an error, a wrong result and a right one are all possible.
    Undefined,
    /// It could hang the GPU, so it is never launched on one.
    Hangs,
}

impl Run {
    /// Runs `work` in a child process, and shows what it printed. The variant is `ok` if the
    /// simulator reports this `kind` of fault and no other, or a GPU does as `on_gpu` says.
    ///
    /// The child repeats the lesson up to this call, so do set-up inside `work` where that is
    /// easy. Checks inside `work` are shown, but decide nothing. Call this once in a variant.
    pub fn expect_fault(
        &mut self,
        kind: warpsim::Kind,
        on_gpu: OnGpu,
        work: impl FnOnce(&mut Run) -> Result<()>,
    ) -> Result<()> {
        if (self.device, on_gpu) == (Kind::Cuda, OnGpu::Hangs) {
            println!("Not launched: this can hang a GPU. Try it with --device sim.");
            self.fault = Some(json!({ "launched": false }));
            return Ok(());
        }
        if self.in_child {
            // The parent has made these launches too.
            self.collect_profiles();
            self.profiles.clear();
            let (result, printed) = stdout::capture(|| {
                work(self)?;
                Ok(CurrentContext::synchronize()?)
            })?;
            self.reports = sim::take_reports();
            self.fault = Some(describe(result, printed, &self.reports)?);
            // What follows in the lesson would meet the spoilt context.
            bail!("the child process has done its work");
        }

        let fault = self.fault_in_child()?;
        let error = fault["error"].as_str();
        match error {
            Some(error) => println!("The host gets CudaError::{error}."),
            None => println!("The host gets no error."),
        }
        match (self.device, on_gpu) {
            (Kind::Sim, _) => {
                let kind = kind.name();
                let mut reported = fault["kinds"].as_array().cloned().unwrap_or_default();
                reported.dedup();
                let holds = reported == [kind];
                self.check_that(format!("The simulator reports error[{kind}]"), holds);
            }
            (Kind::Cuda, OnGpu::Fails(expected)) => {
                let holds = error == Some(&format!("{expected:?}"));
                self.check_that("That is the error expected", holds);
            }
            (Kind::Cuda, _) => println!("A GPU need not notice this. Try it with --device sim."),
        }
        self.fault = Some(fault);
        Ok(())
    }

    /// Runs this variant in a child process, passes its text on, and returns what it found.
    fn fault_in_child(&self) -> Result<Value> {
        let device = self.device.to_string();
        let child = Command::new(env::current_exe()?)
            .args(env::args_os().skip(1).filter(|argument| argument != "--"))
            .args(["--json", "--device", &device, "--child", &self.variant])
            .output()
            .context("cannot start a child process")?;
        let mut answer: Value = serde_json::from_slice(&child.stdout).unwrap_or_default();
        let mut fault = answer["runs"].get_mut(0).map(|run| run["fault"].take());
        let stderr = String::from_utf8_lossy(&child.stderr);
        let Some(fault) = fault.take_if(|fault| fault.is_object()) else {
            let cause = answer["error"].as_str().unwrap_or(stderr.trim());
            bail!("the child process failed ({}): {cause}", child.status);
        };
        print!("{}", fault["printed"].as_str().unwrap_or_default());
        eprint!("{stderr}");
        Ok(fault)
    }
}

/// What the child tells its parent. An error that is not CUDA's is no fault, and is passed on.
fn describe(result: Result<()>, printed: String, reports: &[warpsim::Report]) -> Result<Value> {
    let error = result.err().map(anyhow::Error::downcast::<CudaError>);
    Ok(json!({
        "launched": true,
        "error": error.transpose()?.map(|error| format!("{error:?}")),
        "kinds": reports.iter().map(|it| it.kind.name()).collect::<Value>(),
        "reports": reports.iter().map(ToString::to_string).collect::<Value>(),
        "printed": printed,
    }))
}

#[cfg(test)]
mod tests {
    use clap::builder::PossibleValue;

    use super::*;

    #[test]
    fn work_that_can_hang_is_never_started_on_a_gpu() {
        for in_child in [false, true] {
            let mut run = Run::begin(&PossibleValue::new("hang"), Kind::Cuda, in_child);
            run.expect_fault(warpsim::Kind::Hang, OnGpu::Hangs, |_| panic!("launched")).unwrap();
            assert_eq!(run.fault, Some(json!({ "launched": false })));
        }
    }
}
