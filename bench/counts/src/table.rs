//! The book's tables.

use std::fmt::Write;

use anyhow::Result;
use common::text::commas;
use kernels::patterns::{GLOBAL, SHARED};

use crate::{COUNTS, Figures};

/// Markdown for global memory and for shared memory. A cell reads "simulator / GPU".
pub fn table(simulator: &Figures, gpu: &Figures) -> Result<String> {
    let (global, shared) = COUNTS.split_at(4);
    let mut text = String::new();
    for (memory, patterns, counts) in [("Global", GLOBAL, global), ("Shared", SHARED, shared)] {
        write!(text, "\n| {memory} memory |")?;
        for (count, _) in counts {
            let words: Vec<_> = count.split('_').skip(1).collect();
            write!(text, " {} |", words.join(" "))?;
        }
        writeln!(text, "\n|---|{}", "--:|".repeat(counts.len()))?;
        for pattern in patterns {
            write!(text, "| {} |", pattern.about)?;
            for (count, _) in counts {
                let cell = |figures: &Figures| figures.get(pattern.kernel, count).map(commas);
                write!(text, " {} / {} |", cell(simulator)?, cell(gpu)?)?;
            }
            writeln!(text)?;
        }
    }
    Ok(text)
}
