//! What a kernel imports: thread indices, barriers, shared memory, warps, atomics and maths.
//!
//! Names and calling convention are those of Rust CUDA's `cuda_std`, and a kernel crate's manifest
//! binds this crate to that name. The crate also compiles for the host, where the maths works and
//! whatever needs a GPU panics.

#![no_std]
#![cfg_attr(
    target_os = "cuda",
    feature(
        asm_experimental_arch,
        const_eval_select,
        core_intrinsics,
        link_llvm_intrinsics,
        portable_simd
    ),
    allow(internal_features)
)]

#[macro_use]
mod intrinsics;

pub mod atomic;
pub mod bits;
pub mod carry;
pub mod float;
#[doc(hidden)]
pub mod io;
#[cfg(target_os = "cuda")]
#[doc(hidden)]
pub mod runtime;
pub mod shared;
pub mod thread;
#[doc(hidden)]
pub mod unroll;
pub mod vector;
pub mod warp;

#[cfg(target_os = "cuda")]
mod assert;

#[cfg(not(target_os = "cuda"))]
pub use core::{assert, assert_eq, assert_ne, panic, todo, unimplemented, unreachable};
pub use cuda_device_macros::{fail, kernel, print, println, shared_array};
pub use float::{FastMath, FloatExt, GpuFloat};
pub use libm;

/// What nearly every kernel needs.
pub mod prelude {
    pub use crate::{kernel, print, println, thread};
}

/// A launch copies each argument's bytes to every thread.
#[doc(hidden)]
pub const fn parameter_is_copy<T: Copy>() {}
