//! `println!`: one `vprintf` call, whose format is put together at compile time.
//!
//! A macro cannot see types. So it offers a conversion for every kind of value, and a constant
//! inside a generic function picks the one that fits.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Expr, ExprLit, Ident, Lit, LitStr, Result, Token};

use crate::format::{self, Piece, Style};

/// CUDA's `printf` ignores any further values.
const MOST_VALUES: usize = 32;

pub struct Call {
    format: LitStr,
    /// Those written out, then the variables that the format names.
    arguments: Vec<(Option<Ident>, Expr)>,
    written: usize,
}

impl Parse for Call {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut format =
            if input.is_empty() { LitStr::new("", Span::call_site()) } else { input.parse()? };
        // `todo!` and its relatives pass `"reason"; "format"`.
        if input.parse::<Option<Token![;]>>()?.is_some() {
            let message: LitStr = input.parse()?;
            format =
                LitStr::new(&format!("{}: {}", format.value(), message.value()), message.span());
        }
        let mut arguments = Vec::new();
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let mut name = None;
            if input.peek(Ident) && input.peek2(Token![=]) && !input.peek2(Token![==]) {
                name = Some(input.parse()?);
                input.parse::<Token![=]>()?;
            }
            arguments.push((name, input.parse()?));
        }
        let written = arguments.len();
        Ok(Self { format, arguments, written })
    }
}

pub fn expand(call: Call, ending: &str) -> TokenStream {
    print(call, ending).unwrap_or_else(Error::into_compile_error)
}

/// The driver's assert takes plain text only, so a message with values is printed first.
pub fn expand_failure(call: Call) -> TokenStream {
    let template = call.format.value();
    let (message, printing) = match format::parse(&template).as_deref() {
        Ok([Piece::Text(text)]) if call.arguments.is_empty() => (text.clone(), quote!()),
        _ => (template, expand(call, "\n")),
    };
    quote!({ #printing; ::cuda_std::stop!(#message) })
}

fn print(mut call: Call, ending: &str) -> Result<TokenStream> {
    let span = call.format.span();
    let mut pieces = format::parse(&call.format.value()).map_err(|why| Error::new(span, why))?;
    pieces.push(Piece::Text(ending.into()));

    let (mut parts, mut printed, mut used) = (Vec::new(), Vec::new(), Vec::new());
    let (mut next, mut room) = (0, 1);
    for piece in pieces {
        let text = match piece {
            Piece::Text(text) => text,
            Piece::Value { argument, style } => {
                let index = call.find(&argument, &mut next)?;
                used.push(index);
                match &call.arguments[index].1 {
                    Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) if style == Style::default() => {
                        text.value()
                    }
                    _ => {
                        let (ty, conversions) =
                            (format_ident!("T{}", printed.len()), style.conversions());
                        room += conversions.iter().map(String::len).max().unwrap_or(0);
                        parts.push(quote!(::cuda_std::io::conversion::<#ty>([#(#conversions),*])));
                        printed.push(syn::Index::from(index));
                        continue;
                    }
                }
            }
        };
        let text = text.replace('%', "%%");
        room += text.len();
        parts.push(quote!(#text));
    }
    if let Some(unused) = (0..call.arguments.len()).find(|index| !used.contains(index)) {
        return Err(Error::new_spanned(&call.arguments[unused].1, "argument never used"));
    }
    if printed.len() > MOST_VALUES {
        return Err(Error::new(
            span,
            format!("a kernel prints at most {MOST_VALUES} values at once"),
        ));
    }

    let arguments = call.arguments.iter().map(|(_, argument)| argument);
    let types: Vec<_> = (0..printed.len()).map(|i| format_ident!("T{i}")).collect();
    let values: Vec<_> = (0..printed.len()).map(|i| format_ident!("__value{i}")).collect();
    Ok(quote! {{
        #[inline(always)]
        #[allow(clippy::too_many_arguments)]
        fn __print<#(#types: ::cuda_std::io::Printable + ?Sized),*>(#(#values: &#types),*) {
            let format = &const { ::cuda_std::io::join::<#room>(&[#(#parts),*]) };
            #(let #values = #values.prepare();)*
            let words = [#(::cuda_std::io::Word::word(&#values)),*];
            // SAFETY: the format ends in a zero byte, and has one matching conversion per word.
            unsafe { ::cuda_std::io::print(format, &words) }
        }
        match (#(&(#arguments),)*) {
            __arguments => __print(#(__arguments.#printed),*),
        }
    }})
}

impl Call {
    /// The index of a placeholder's argument. A name that is not among them is a variable.
    fn find(&mut self, argument: &str, next: &mut usize) -> Result<usize> {
        let span = self.format.span();
        let index = if argument.is_empty() {
            std::mem::replace(next, *next + 1)
        } else if let Ok(index) = argument.parse() {
            index
        } else {
            let not_a_name = |_| Error::new(span, format!("`{argument}` is not a variable's name"));
            let mut name: Ident = syn::parse_str(argument).map_err(not_a_name)?;
            name.set_span(span);
            let is_it = |(known, _): &(Option<Ident>, Expr)| known.as_ref() == Some(&name);
            return Ok(self.arguments.iter().position(is_it).unwrap_or_else(|| {
                self.arguments.push((Some(name.clone()), syn::parse_quote!(#name)));
                self.arguments.len() - 1
            }));
        };
        if index >= self.written {
            return Err(Error::new(span, "there are more placeholders than arguments"));
        }
        Ok(index)
    }
}
