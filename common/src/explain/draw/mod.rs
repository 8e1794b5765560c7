//! The drawings, as SVG. The page and the book's figures both show these.

mod banks;
mod lanes;
mod map;
mod sectors;
mod svg;

pub use lanes::{LANE_LAYERS, step};
pub use map::map;
pub use svg::{PATTERNS, STYLE, WIDTH, stand_alone};

/// A picture, and the sentence that goes with it.
pub struct Drawing {
    pub caption: String,
    pub height: f64,
    /// SVG elements, back to front. What changes from step to step has a layer of its own, so that
    /// a page can store the others once.
    pub layers: Vec<String>,
}

/// The room for labels, left of the 32 columns that most drawings have.
const LEFT: f64 = 96.0;
const COLUMN: f64 = 34.0;
const SPAN: f64 = 32.0 * COLUMN;

/// The left edge of a column.
fn column(index: usize) -> f64 {
    LEFT + index as f64 * COLUMN
}
