//! Plots for the terminal and for files.

use anyhow::Result;
use textplots::{Chart, LabelBuilder, LabelFormat, Plot, Shape};

/// In dots. A character holds two across and four down.
const SIZE: (u32, u32) = (140, 48);

/// Draws each series of (x, y) as a line, with x on a logarithmic scale.
pub fn log_lines(series: &[Vec<(f64, f64)>]) -> String {
    let on_scale = |&(x, y): &(f64, f64)| (x.log10() as f32, y as f32);
    let series: Vec<Vec<_>> = (series.iter())
        .map(|line| line.iter().map(on_scale).collect())
        .collect();
    let xs = || series.iter().flatten().map(|&(x, _)| x);
    let (left, right) = (xs().fold(f32::MAX, f32::min), xs().fold(f32::MIN, f32::max));

    let shapes: Vec<_> = series.iter().map(|line| Shape::Lines(line)).collect();
    let mut chart = Chart::new(SIZE.0, SIZE.1, left, right);
    let power_of_ten = |x: f32| format!("{:.1e}", 10f32.powf(x));
    let chart = (shapes.iter().fold(&mut chart, Chart::lineplot))
        .x_label_format(LabelFormat::Custom(Box::new(power_of_ten)))
        .y_label_format(LabelFormat::Custom(Box::new(|y| format!("{y:.4}"))));
    chart.figures();
    chart.to_string().trim_end().into()
}

/// An SVG file with each named series of (x, y) as a line.
pub fn svg_lines([title, x, y]: [&str; 3], series: &[(&str, Vec<(f64, f64)>)]) -> Result<String> {
    let lines = series.iter();
    let lines = lines.map(|(name, points)| poloto::build::plot(name).line(points.iter().copied()));
    let plot = poloto::frame_build().data(lines.collect::<Vec<_>>());
    let plot = plot.build_and_label((title, x, y));
    Ok(plot
        .append_to(poloto::header().light_theme())
        .render_string()?)
}
