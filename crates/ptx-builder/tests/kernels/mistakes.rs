//! What the macros refuse.

use cuda_std::prelude::*;

#[kernel]
pub fn safe() {}

#[kernel]
pub unsafe fn returns() -> u32 {
    1
}

#[kernel]
pub unsafe fn generic<T>(_: *mut T) {}

#[kernel]
pub unsafe fn borrows(_: &mut [f32]) {}

#[kernel]
pub unsafe fn prints(n: u32) {
    println!("{} {}", n);
    println!("{n}", 1);
    println!("{:^8}", n);
    println!("{:?}", [n, n]);
    let _: f32 = n;
}
