//! The PTX of each chapter: `kernels/src/vector_add.rs` becomes [`VECTOR_ADD`], and so on.

include!(concat!(env!("OUT_DIR"), "/ptx.rs"));
