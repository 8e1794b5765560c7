//! The CUDA driver's entry points, for cust to link to.
//!
//! Each `cu*` function goes to NVIDIA's driver, opened at run time, or to the simulator. Call
//! [`select`] first to choose. Otherwise the first CUDA call chooses, from the environment variable
//! `LESSON_DEVICE` (`auto`, `cuda` or `sim`), so this is all that a cust program needs:
//!
//! ```
//! use cuda_loader as _;
//! ```

mod entry_points;
mod nvidia;
mod select;
pub mod sim;

pub use nvidia::NoGpu;
pub use select::{Choice, Kind, SelectError, Selected, select};
pub use warpsim;
