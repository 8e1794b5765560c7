//! Numbers, tables and matrices for the terminal.

use std::fmt::Display;

use bytesize::ByteSize;
use comfy_table::{CellAlignment, Table, presets};
use thousands::Separable;

/// `1234567` as `1,234,567`.
pub fn commas(number: impl Display) -> String {
    number.separate_with_commas()
}

/// `1536` as `1.5 KiB`.
pub fn bytes(count: usize) -> String {
    ByteSize(count as u64).to_string()
}

/// Lines up `rows` in columns: the first `labels` of them to the left, and the rest to the right.
pub fn table(labels: usize, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if index >= labels {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// Draws `cell(x, y)` with x across and y down. Of a large matrix it draws the top left corner.
pub fn matrix<T: Display>(width: usize, height: usize, cell: impl Fn(usize, usize) -> T) -> String {
    const LINE_WIDTH: usize = 90;
    const MOST_ROWS: usize = 8;

    let rows = 0..height.min(MOST_ROWS);
    let mut used = 0;
    let fits = |&x: &usize| {
        let widths = rows.clone().map(|y| cell(x, y).to_string().len());
        used += widths.fold(format!("x={x}").len(), usize::max) + 2;
        used <= LINE_WIDTH
    };
    let columns = 0..(0..width).take_while(fits).count();
    let line = |label: String, cell: &dyn Fn(usize) -> String| {
        let more = (width > columns.end).then(|| "…".to_string());
        let cells = columns.clone().map(cell);
        [label].into_iter().chain(cells).chain(more).collect()
    };
    let header = line(String::new(), &|x| format!("x={x}"));
    let rows = rows.map(|y| line(format!("y={y}"), &|x| cell(x, y).to_string()));
    let more = (height > MOST_ROWS).then(|| vec!["…".to_string()]);
    table(1, [header].into_iter().chain(rows).chain(more))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matrix_has_x_across_and_y_down() {
        let drawn = matrix(3, 2, |x, y| 10 * y + x);
        let expected = "     x=0  x=1  x=2\ny=0    0    1    2\ny=1   10   11   12";
        assert_eq!(drawn, expected);
    }

    #[test]
    fn a_large_matrix_is_cut_short() {
        let drawn = matrix(1000, 1000, |_, _| 0);
        assert_eq!(drawn.lines().count(), 10);
        assert!(drawn.lines().all(|line| line.ends_with('…')));
        assert!(drawn.lines().all(|line| line.chars().count() <= 100));
    }
}
