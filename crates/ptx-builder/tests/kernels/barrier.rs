//! The same condition on both sides of a barrier, which invites jump threading.

use cuda_std::prelude::*;

#[kernel]
pub unsafe fn both_sides(out: *mut u32) {
    let first = thread::thread_idx_x() == 0;
    let mut bonus = 0;
    if first {
        unsafe { out.write_volatile(1) };
        bonus = 7;
    }
    thread::sync_threads();
    if bonus == 7 {
        unsafe { out.add(1).write_volatile(2) };
    }
}
