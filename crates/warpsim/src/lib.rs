//! Runs PTX a warp at a time, and explains what it did.
