//! A progress bar for long runs.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar of `len` steps on standard error, if that is a terminal. Dropping it clears it.
pub fn progress(label: &'static str, len: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}, {eta} left");
    ProgressBar::new(len)
        .with_style(style.expect("a valid template"))
        .with_message(label)
        .with_finish(ProgressFinish::AndClear)
}
