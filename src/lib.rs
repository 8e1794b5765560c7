//! The PTX of each chapter.
