//! The checks that run beside a kernel, and the faults that they find.

mod backlog;
pub mod fault;
pub mod handoff;
mod knowledge;
pub mod order;
pub mod record;
pub mod shadow;
pub mod streams;
pub mod taint;
