//! Runs PTX a warp at a time, and explains what it did.
//!
//! A [`Device`] takes PTX text and launches, and returns data: [`Report`]s of what was wrong, and a
//! [`Profile`] of what the kernel asked of the hardware. It knows nothing of drivers, files or
//! terminals, and the same calls always give the same answers.
//!
//! PTX passes through `ptx` (parse), `lower` (to the instructions of `ir`, with arithmetic from
//! `alu`) and `exec` (run, on `memory`). `check` finds the faults, and `diagnose` words them.

#![deny(unsafe_code)]

mod alu;
mod check;
mod device;
mod diagnose;
mod error;
mod exec;
mod footprint;
mod ir;
mod lanes;
mod launch;
mod limits;
mod lower;
mod memory;
mod module;
mod profile;
mod ptx;
mod report;
mod source;
pub mod trace;
mod traffic;

pub use check::streams::{Clock, Turn};
pub use device::Device;
pub use error::Error;
pub use launch::{Launch, Outcome, Watch};
pub use limits::{GPU, Limits};
pub use memory::Rows;
pub use module::{Kernel, Module};
pub use profile::{Counts, Profile, Traffic};
pub use report::{Kind, Party, Report};
pub use source::{Place, Source};
pub use trace::Trace;
