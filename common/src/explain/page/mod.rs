//! The HTML file: style, data and script in one.

use serde_json::{Value, json};

use super::choose::Drawn;
use super::draw;
use crate::text::commas;

pub fn to_html(lesson: &str, drawn: &Drawn) -> String {
    let (shown, distinct) = (drawn.launches.len(), commas(drawn.distinct));
    let note = format!("This page has {shown} of the run's {distinct} different launches.");
    let data = json!({
        "launches": drawn.launches,
        "note": if shown < drawn.distinct { note } else { String::new() },
    });
    format!(
        include_str!("page.html"),
        lesson = html_escape::encode_text(lesson),
        page_style = include_str!("page.css"),
        drawing_style = draw::STYLE,
        patterns = draw::PATTERNS,
        width = draw::WIDTH,
        data = embed(&data),
        script = include_str!("page.js"),
    )
}

/// JSON to go in a `<script>`, where only `</` and `<!` can mean anything to HTML.
pub fn embed(data: &Value) -> String {
    data.to_string().replace("</", r"<\/").replace("<!", r"<\u0021")
}
