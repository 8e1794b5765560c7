//! A call to the C library.

use cuda_std::prelude::*;

unsafe extern "C" {
    fn getpid() -> i32;
}

#[kernel]
pub unsafe fn process(out: *mut i32) {
    unsafe { out.write(getpid()) };
}
