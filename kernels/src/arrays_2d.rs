//! Kernels of lesson 3. All three double a 2D array. They differ in how they find row `y`.

use cuda_std::prelude::*;

// ANCHOR: position
/// This thread's column x and row y, if they are inside the array.
fn position(width: usize, height: usize) -> Option<(usize, usize)> {
    let at = thread::index_2d();
    let (x, y) = (at.x as usize, at.y as usize);
    (x < width && y < height).then_some((x, y))
}
// ANCHOR_END: position

/// Looks the row up in a table of pointers.
///
/// # Safety
/// Both tables hold as many pointers as there are rows, each to `width` elements on the device.
// ANCHOR: rows
#[kernel]
pub unsafe fn double_rows(input: &[*const f32], out: &[*mut f32], width: usize) {
    if let Some((x, y)) = position(width, input.len()) {
        // SAFETY: x is inside the row, and no other thread has this (x, y).
        unsafe { *out[y].add(x) = 2.0 * *input[y].add(x) };
    }
}
// ANCHOR_END: rows

/// Steps over `y` rows of `width` elements.
///
/// # Safety
/// `out` has room for `width * height` elements.
// ANCHOR: flat
#[kernel]
pub unsafe fn double_flat(input: &[f32], out: *mut f32, width: usize, height: usize) {
    if let Some((x, y)) = position(width, height) {
        let i = y * width + x;
        // SAFETY: `i` is less than `width * height`, and no other thread has the same `i`.
        unsafe { *out.add(i) = 2.0 * input[i] };
    }
}
// ANCHOR_END: flat

/// Steps over `y` rows of `pitch` bytes.
///
/// # Safety
/// Each array has `height` rows of `width` elements, which start its pitch in bytes apart.
// ANCHOR: pitched
#[kernel]
pub unsafe fn double_pitched(
    input: *const f32,
    input_pitch: usize,
    out: *mut f32,
    out_pitch: usize,
    width: usize,
    height: usize,
) {
    if let Some((x, y)) = position(width, height) {
        // SAFETY: (x, y) is inside both arrays, and no other thread has it.
        unsafe {
            // A pitch counts bytes, and x counts elements.
            let value = *input.byte_add(y * input_pitch).add(x);
            *out.byte_add(y * out_pitch).add(x) = 2.0 * value;
        }
    }
}
// ANCHOR_END: pitched
