//! `shared_array!`: names an array, which `ptx-builder` then declares once.
//!
//! A declaration inside `asm!` would be copied whenever the code around it is inlined or unrolled.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Result, Token, Type};

pub struct Array {
    element: Type,
    length: Expr,
}

impl Parse for Array {
    fn parse(input: ParseStream) -> Result<Self> {
        let element = input.parse()?;
        input.parse::<Token![;]>()?;
        let length = input.parse()?;
        Ok(Self { element, length })
    }
}

pub fn expand(Array { element, length }: &Array) -> TokenStream {
    let place = proc_macro::Span::call_site();
    let (line, column) = (place.line(), place.column());
    let file = place.file().replace('\\', "/");
    let file_word = file.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let file = file.replace('{', "{{").replace('}', "}}");

    // Inside another macro, `line!()` is where that macro was called. The sizes tell apart the
    // instances of a generic function.
    let symbol = format!("shared_{file_word}_{line}_{column}_{{caller}}_{{bytes}}_{{size}}");
    let note = format!("//@array {symbol} {{bytes}} {{size}} {{align}} {line} {column} {file}");
    let instruction = format!("\tcvta.shared.u64 {{start}}, {symbol};");
    quote! {{
        const {
            let bytes: usize = ::core::mem::size_of::<#element>() * (#length);
            ::core::assert!(bytes > 0, "a shared array cannot be empty");
            ::core::assert!(bytes <= 48 * 1024, "a shared array holds at most 48 KiB");
        }
        #[cfg(not(target_os = "cuda"))]
        let start = ::cuda_std::shared::dynamic_shared_mem::<#element>();
        #[cfg(target_os = "cuda")]
        #[allow(unused_unsafe)]
        let start = unsafe {
            let start: *mut u8;
            ::core::arch::asm!(
                #note,
                #instruction,
                start = out(reg64) start,
                caller = const ::core::line!() * 1000 + ::core::column!(),
                bytes = const ::core::mem::size_of::<#element>() * (#length),
                size = const ::core::mem::size_of::<#element>(),
                align = const ::core::mem::align_of::<#element>().next_multiple_of(16),
                options(pure, nomem, nostack),
            );
            ::cuda_std::shared::assume_shared::<#element>(start)
        };
        start
    }}
}
