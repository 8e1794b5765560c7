//! Skips a test that needs an absent tool, except in CI.

use std::io::{self, Write};
use std::{env, thread};

/// Says why the running test is skipped, or fails it when `CI=true`.
#[track_caller]
pub fn skip(why: &str) {
    assert_ne!(env::var("CI").as_deref(), Ok("true"), "{why}");
    let test = thread::current();
    // Not `eprintln!`, which the test harness would hide.
    _ = writeln!(io::stderr(), "skipped {}: {why}", test.name().unwrap_or("a test"));
}
