//! Replaces the crate of the same name, through `[patch.crates-io]`.
//!
//! The original stops cust's build when there is no CUDA toolkit, and otherwise links the driver
//! so that the program cannot start without one. `cuda-loader` supplies the driver's symbols instead.

/// Called by the build scripts of cust and cust_raw. Links nothing.
pub fn include_cuda() {}
