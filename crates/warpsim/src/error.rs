//! Why the device refused a call.

use std::fmt;

use crate::Report;

#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    /// An argument that a GPU would refuse too.
    InvalidValue(String),
    OutOfMemory,
    /// A module that is broken, or uses something that the simulator lacks.
    InvalidPtx(String),
    /// A launch that is well formed but too large.
    OutOfResources(String),
    /// A copy that races with another stream's work.
    Faults(Vec<Report>),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::InvalidValue(why) | Self::InvalidPtx(why) | Self::OutOfResources(why) => {
                f.write_str(why)
            }
            Self::OutOfMemory => f.write_str("the simulated device is out of memory"),
            Self::Faults(reports) => reports.iter().try_for_each(|report| report.fmt(f)),
        }
    }
}

impl std::error::Error for Error {}
