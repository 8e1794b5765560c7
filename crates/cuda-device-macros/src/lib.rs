//! The procedural macros of `cuda-device`. Their output names that crate `cuda_std`.

mod format;
mod kernel;
mod print;
mod shared;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Makes an `unsafe fn` a kernel, which the host can launch by its name.
///
/// A `&[T]` parameter takes two launch arguments, a pointer and a length in elements. The kernel
/// must not change that memory through another parameter. Outputs are `*mut T`.
///
/// `#[kernel(launch_bounds(THREADS))]` promises at most that many threads in a block, and
/// `launch_bounds(THREADS, BLOCKS)` also asks for few enough registers to fit that many blocks on
/// one multiprocessor.
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, function: TokenStream) -> TokenStream {
    let bounds = parse_macro_input!(options);
    let function = parse_macro_input!(function);
    kernel::expand(&bounds, &function).into()
}

/// `shared_array![T; N]` is a `*mut T` to `N` uninitialised elements in the block's shared memory.
///
/// Each place where the macro is written is one array, however often it runs. It is aligned to at
/// least 16 bytes.
#[proc_macro]
pub fn shared_array(input: TokenStream) -> TokenStream {
    shared::expand(&parse_macro_input!(input)).into()
}

/// Like [`println!`], without the newline.
#[proc_macro]
pub fn print(input: TokenStream) -> TokenStream {
    print::expand(parse_macro_input!(input), "").into()
}

/// Prints a line in one piece, which the host shows when it next waits for the GPU.
///
/// It takes up to 32 numbers, `bool`s, `char`s, strings and pointers, as `{}`, `{0}` or `{name}`,
/// with `<`, `>`, `+`, `#`, `0`, a width, a precision, and `?`, `x`, `X`, `e` or `p`.
///
/// The driver's `printf` does the work, so a few things differ from the host. A float without a
/// precision shows 7 (`f32`) or 15 (`f64`) significant digits, an exponent reads `e+03`, and a
/// string that is not a literal is cut at 127 bytes.
#[proc_macro]
pub fn println(input: TokenStream) -> TokenStream {
    print::expand(parse_macro_input!(input), "\n").into()
}

/// The body of `panic!`: prints the message if it has values in it, and stops the kernel.
#[doc(hidden)]
#[proc_macro]
pub fn fail(input: TokenStream) -> TokenStream {
    print::expand_failure(parse_macro_input!(input)).into()
}
