//! Writes the random words of lesson 5's first threads, one from each in turn, without end.
//!
//!     cargo run --release -p kernels --example pi_words 1024 | dieharder -g 200 -a

use std::io::{Write, stdout};
use std::num::NonZero;
use std::process::ExitCode;

use kernels::pi::rng::Rng;

fn main() -> ExitCode {
    let threads = std::env::args().nth(1).unwrap_or_default();
    let Ok(threads) = threads.parse::<NonZero<u16>>() else {
        eprintln!("error: give the number of threads, from 1 to 65535");
        return ExitCode::from(2);
    };
    let first = Rng::from_seed(1);
    let mut rngs: Vec<_> = (0..threads.get()).map(|t| first.stream(t.into())).collect();
    let mut bytes = Vec::new();
    // The reader ends the loop by closing the pipe.
    while stdout().write_all(&bytes).is_ok() {
        bytes.clear();
        while bytes.len() < 1 << 14 {
            rngs.iter_mut().for_each(Rng::step);
            for word in 0..3 {
                bytes.extend(rngs.iter().flat_map(|rng| rng.words()[word].to_ne_bytes()));
            }
        }
    }
    ExitCode::SUCCESS
}
