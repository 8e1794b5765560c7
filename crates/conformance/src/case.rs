//! One launch of the suite, and how to run it through plain cust.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use cust::prelude::*;

/// Dynamic shared memory for each block of every launch.
const SHARED_BYTES: u32 = 2048;

/// A kernel `(input, output, scratch)` in which each thread writes one row of 64-bit results.
pub struct Case {
    /// The PTX of a form, or the name of a whole kernel.
    pub name: String,
    pub kernel: String,
    pub blocks: u32,
    pub threads: u32,
    /// What each row of `input` holds. Empty for a whole kernel, which reads where it likes.
    pub inputs: Vec<Column>,
    pub input: Vec<u64>,
    pub results: Vec<Column>,
}

#[derive(Clone)]
pub struct Column {
    pub name: String,
    /// A PTX type, or one of the ranges of small numbers in `inputs.rs`.
    pub kind: String,
}

impl Column {
    pub fn bits(&self) -> u32 {
        match self.kind.as_str() {
            "pred" => 1,
            kind => kind[1..].parse().unwrap_or(32),
        }
    }
}

impl Case {
    /// The inputs of the thread that writes result number `index`.
    pub fn inputs_of(&self, index: usize) -> &[u64] {
        &self.input[index / self.results.len() * self.inputs.len()..][..self.inputs.len()]
    }

    pub fn column_of(&self, index: usize) -> &Column {
        &self.results[index % self.results.len()]
    }

    /// Whether its result is the text that it prints.
    pub fn prints(&self) -> bool {
        self.name.starts_with("print")
    }

    pub fn run(&self, module: &Module) -> Result<Vec<u64>> {
        let threads = (self.blocks * self.threads) as usize;
        let input = DeviceBuffer::from_slice(&self.input)?;
        let output = DeviceBuffer::from_slice(&vec![0u64; threads * self.results.len()])?;
        let scratch = DeviceBuffer::from_slice(&vec![0u64; threads * 2])?;
        let kernel = module.get_function(&self.kernel)?;
        let stream = Stream::new(StreamFlags::DEFAULT, None)?;
        let (blocks, block) = (self.blocks, self.threads);
        // SAFETY: every kernel of the suite takes these three buffers, and stays inside them.
        unsafe {
            launch!(kernel<<<blocks, block, SHARED_BYTES, stream>>>(
                input.as_device_ptr(), output.as_device_ptr(), scratch.as_device_ptr()
            ))?;
        }
        stream.synchronize()?;
        Ok(output.as_host_vec()?)
    }

    /// The bytes that the kernel prints. A driver writes them straight to standard output, so the
    /// kernel runs in a child process.
    pub fn printed(&self, suite: &Path, group: &str) -> Result<Vec<u64>> {
        let mut command = Command::new(env::current_exe()?);
        let child = command.args(["run", group, &self.name, "--suite"]).arg(suite).output()?;
        ensure!(child.status.success(), "{}", String::from_utf8_lossy(&child.stderr));
        Ok(child.stdout.into_iter().filter(|&byte| byte != b'\r').map(u64::from).collect())
    }
}
