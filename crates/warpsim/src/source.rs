//! Where an instruction came from.

use std::fmt;

/// A line of the kernel's source or, in a module without line information, of its PTX.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// The line itself, if the source is at hand.
    pub text: Option<String>,
}

impl Place {
    /// The `file` of a line of PTX.
    pub const PTX: &str = "PTX";
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// A source file of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub file: String,
    pub lines: Vec<String>,
}

/// Line `line` of `file`, quoted from `sources` if it is there.
pub(crate) fn place(sources: &[Source], file: &str, line: u32) -> Place {
    let source = sources.iter().find(|source| source.file == file);
    let text = source.and_then(|source| source.lines.get((line as usize).checked_sub(1)?));
    Place { file: file.to_owned(), line, text: text.map(|text| text.trim().to_owned()) }
}
