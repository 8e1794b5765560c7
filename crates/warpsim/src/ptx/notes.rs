//! The comments in which `ptx-builder` records what PTX has no words for.
//!
//! ```text
//! //@kernel add a:4 a.len out:4 n    a word for each parameter; pointers give their element's bytes
//! //@shared SYMBOL tile 4            a shared array's name and its element's bytes
//! //@file kernels/src/add.rs         a source file, followed by its lines, percent-encoded
//! //|use cuda_std::prelude::*;
//! ```

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use crate::Source;

/// What the programmer calls a buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub name: String,
    /// `None` if the module does not say.
    pub element_bytes: Option<u64>,
}

impl Label {
    fn new(name: &str, element_bytes: &str) -> Self {
        Self {
            name: name.to_owned(),
            element_bytes: element_bytes.parse().ok().filter(|&bytes| bytes > 0),
        }
    }

    /// For a symbol without a note. Both Rust and C++ mangle a path as words that each start with
    /// their length, and the last, a Rust hash aside, is the name.
    pub fn of_symbol(symbol: &str) -> Self {
        let mut name = symbol;
        if symbol.starts_with("_R") {
            // Rust's newer mangling has hashes among the words, so only the end can be trusted.
            let path = symbol.split("_$_").next().unwrap_or(symbol);
            let splits = (0..path.len()).filter_map(|at| path.split_at_checked(at));
            let mut words =
                splits.filter(|(before, word)| before.ends_with(&word.len().to_string()));
            name = words.next().map_or(symbol, |(_, word)| word);
        }
        let mut rest = if symbol.starts_with("_Z") { symbol } else { "" };
        while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
            let after = rest[start..].trim_start_matches(|c: char| c.is_ascii_digit());
            let length = rest[start..rest.len() - after.len()].parse().unwrap_or(0);
            let (word, tail) = after.split_at_checked(length).unwrap_or(("", after));
            if !(word.is_empty() || word.len() == 17 && word.starts_with('h')) {
                name = word;
            }
            rest = tail;
        }
        Self::new(name, "")
    }
}

#[derive(Default)]
pub struct Notes<'a> {
    pub kernels: HashMap<&'a str, Vec<Label>>,
    pub shared: HashMap<&'a str, Label>,
    pub sources: Vec<Source>,
}

impl<'a> Notes<'a> {
    pub fn read(ptx: &'a str) -> Self {
        let mut notes = Self::default();
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        for line in ptx.lines().map(str::trim_start) {
            if let (Some(text), Some(source)) = (line.strip_prefix("//|"), notes.sources.last_mut())
            {
                source.lines.push(decode(text));
            } else if let Some(file) = line.strip_prefix("//@file ") {
                notes.sources.push(Source { file: decode(file), lines: Vec::new() });
            } else if let Some(note) = line.strip_prefix("//@") {
                match note.split_whitespace().collect::<Vec<_>>()[..] {
                    ["kernel", name, ref parameters @ ..] => {
                        let words = parameters
                            .iter()
                            .map(|&word| word.split_once(':').unwrap_or((word, "")));
                        notes.kernels.insert(
                            name,
                            words.map(|(name, bytes)| Label::new(&decode(name), bytes)).collect(),
                        );
                    }
                    ["shared", symbol, name, bytes] => {
                        _ = notes.shared.insert(symbol, Label::new(&decode(name), bytes))
                    }
                    _ => {}
                }
            }
        }
        notes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mangled_symbol_is_known_by_its_last_word() {
        for symbol in [
            "LOCK",
            "_ZZ7minimumE4LOCK",
            "_ZN7kernels4LOCK17h0123456789abcdefE",
            "_RNvNvCsaSC9TDkiSwJ_7kernels12minimum_hang4LOCK",
            "_RNvCsaSC9TDkiSwJ_7kernels4LOCK_$_0",
        ] {
            assert_eq!(Label::of_symbol(symbol).name, "LOCK", "{symbol}");
        }
    }
}
