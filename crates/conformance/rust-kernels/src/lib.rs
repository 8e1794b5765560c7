//! Kernels that use as much of Rust as a learner might. Each runs in two blocks of 64 threads.

#![no_std]
#![cfg_attr(target_os = "cuda", feature(abi_ptx, asm_experimental_arch))]
// On the host a dependency links `std`, whose float methods make `GpuFloat` look unused.
#![cfg_attr(not(target_os = "cuda"), allow(unused_imports))]

#[allow(unused_imports)]
#[macro_use]
extern crate cuda_std;

/// A kernel in which each thread turns its 16 random words into at most 16 results.
macro_rules! case {
    (fn $name:ident($words:ident) $body:block) => {
        /// # Safety
        /// `input` and `output` have 16 words for each thread.
        #[cuda_std::kernel]
        pub unsafe fn $name(input: *const [u64; 16], output: *mut u64, _scratch: *mut u64) {
            let row = cuda_std::thread::index_1d() as usize;
            // SAFETY: each thread has a row of its own.
            let $words = unsafe { &*input.add(row) };
            let results = $body;
            for (column, result) in results.into_iter().enumerate() {
                // SAFETY: likewise.
                unsafe { output.add(16 * row + column).write(result) };
            }
        }
    };
}

#[cfg(any(not(target_os = "cuda"), chapter = "language"))]
pub mod language;
#[cfg(any(not(target_os = "cuda"), chapter = "numbers"))]
pub mod numbers;
#[cfg(any(not(target_os = "cuda"), chapter = "threads"))]
pub mod threads;
