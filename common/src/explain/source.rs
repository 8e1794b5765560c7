//! The kernel's source as an HTML table, with counts beside each line.

use std::collections::BTreeMap;

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::words::percent;
use crate::text::commas;
use crate::warpsim::trace::SECTOR_BYTES;
use crate::warpsim::{Counts, Place, Profile, Report, Traffic};

/// The most lines that ran or are at fault in one table, and the most characters of a line.
const MAX_LINES: usize = 500;
const MAX_CHARACTERS: usize = 160;
/// The most lines shown on either side of one that ran.
const CONTEXT: usize = 12;

/// A column's heading, its tooltip, and a cell's text and whether it is costly.
type Column = (&'static str, &'static str, fn(&Counts) -> Option<(String, bool)>);

#[rustfmt::skip]
const COLUMNS: [Column; 9] = [
    ("warp<br>instr.", "PTX instructions, once for each warp", |it| number(it.instructions, false)),
    ("lanes<br>active", "Costly at a half or less", |it| {
        let lanes = 32 * it.instructions;
        (lanes > 0).then(|| (percent(it.active_lanes, lanes), 2 * it.active_lanes <= lanes))
    }),
    ("divergent<br>branches", "Costly if a quarter of the line's branches diverge", |it| {
        number(it.divergent_branches, 4 * it.divergent_branches >= it.branches)
    }),
    ("global<br>requests", "Loads and stores, once for each warp", |it| {
        number(global(it).requests, false)
    }),
    ("sectors /<br>request", "Costly if half the bytes moved are wasted", |it| {
        let Traffic { requests, transactions, bytes, .. } = global(it);
        let is_costly = transactions > requests && transactions * SECTOR_BYTES >= 2 * bytes;
        (requests > 0).then(|| (format!("{:.1}", transactions as f64 / requests as f64), is_costly))
    }),
    ("shared<br>wavefronts", "Passes over the 32 banks", |it| {
        number(it.shared_load.transactions + it.shared_store.transactions, false)
    }),
    ("bank<br>conflicts", "Wavefronts spent waiting for a bank", |it| {
        number(it.bank_conflicts(), true)
    }),
    ("atomics", "Once for each thread", |it| number(it.atomics, false)),
    ("barriers", "Once for each warp", |it| number(it.barriers, false)),
];

fn number(count: u64, is_costly: bool) -> Option<(String, bool)> {
    (count > 0).then(|| (commas(count), is_costly))
}

fn global(counts: &Counts) -> Traffic {
    let mut sum = counts.global_load;
    sum += counts.global_store;
    sum
}

#[derive(Default)]
struct Line<'a> {
    text: &'a str,
    counts: Counts,
    faults: Vec<&'static str>,
}

pub struct Listing<'a> {
    total: Counts,
    lines: BTreeMap<(&'a str, u32), Line<'a>>,
    /// How many lines that ran are missing.
    pub left_out: usize,
}

impl<'a> Listing<'a> {
    pub fn new(profile: &'a Profile, reports: &'a [Report]) -> Self {
        let mut listing = Self {
            total: profile.total,
            lines: BTreeMap::new(),
            left_out: profile.lines.len().saturating_sub(MAX_LINES),
        };
        let mut busiest: Vec<_> = profile.lines.iter().collect();
        busiest.sort_by_key(|(_, counts)| std::cmp::Reverse(counts.instructions));
        for (place, counts) in busiest.into_iter().take(MAX_LINES) {
            listing.add(place, profile).counts += *counts;
        }
        for report in reports {
            for place in report.parties.iter().flat_map(|party| &party.place) {
                let faults = &mut listing.add(place, profile).faults;
                faults.push(report.kind.name());
                faults.dedup();
            }
        }
        listing
    }

    /// Which of the table's `.line` rows shows `place`.
    pub fn row(&self, place: &Place) -> Option<usize> {
        let key = (&*place.file, place.line);
        self.lines.keys().position(|&other| other == key)
    }

    pub fn to_html(&self) -> String {
        let matters = |column: &Column| column.2(&self.total).is_some();
        let columns: Vec<Column> = COLUMNS.into_iter().filter(matters).collect();
        let cells = |counts: &Counts| -> String {
            let cell = |column: &Column| match column.2(counts) {
                Some((text, true)) => format!(r#"<td class="costly">{text}"#),
                Some((text, false)) => format!("<td>{text}"),
                None => "<td>".into(),
            };
            columns.iter().map(cell).collect()
        };
        let heading = |(name, tip, _): &Column| {
            format!(r#"<th title="{}">{name}"#, encode_double_quoted_attribute(tip))
        };
        let headings: String = columns.iter().map(heading).collect();
        let total = cells(&self.total);
        let is_costly = |line: &Line| cells(&line.counts).contains("costly");
        let key = if self.lines.values().any(is_costly) { "▲ marks a costly count" } else { "" };
        let mut html = format!(r#"<thead><tr>{headings}<th>line<th class="code">{key}<tbody>"#);
        html += &format!(r#"<tr class="total">{total}<td><td class="code">the whole launch"#);
        let mut previous = None;
        for (&(file, number), line) in &self.lines {
            let mut class = String::from("line");
            match previous.replace((file, number)) {
                Some((same, before)) if same == file && before + 1 == number => {}
                Some((same, _)) if same == file => class += " apart",
                _ => {
                    let (span, file) = (columns.len() + 1, encode_text(file));
                    html += &format!(
                        r#"<tr class="file"><td colspan="{span}"><td class="code">{file}"#
                    );
                }
            }
            class += if line.faults.is_empty() { "" } else { " at-fault" };
            let code = line.text.trim_start();
            let is_prose = code.is_empty() || code.starts_with("//");
            class += if is_prose && line.counts.instructions == 0 { " prose" } else { "" };
            let mut text: String = line.text.chars().take(MAX_CHARACTERS).collect();
            text.extend((text.len() < line.text.len()).then_some('…'));
            let (cells, text) = (cells(&line.counts), encode_text(&text));
            html += &format!(r#"<tr class="{class}">{cells}<th>{number}<td class="code">{text}"#);
            html.extend(line.faults.iter().map(|kind| format!("<mark>✕ {kind}</mark>")));
        }
        html
    }

    /// Lists `place` and the function around it.
    fn add(&mut self, place: &'a Place, profile: &'a Profile) -> &mut Line<'a> {
        let source = profile.sources.iter().find(|it| it.file == place.file);
        let lines = source.map_or(&[][..], |source| &source.lines);
        let index = (place.line as usize).wrapping_sub(1);
        if index < lines.len() {
            let (start, end) = function_around(lines, index);
            for (number, text) in (start as u32 + 1..).zip(&lines[start..=end]) {
                if !text.trim_start().starts_with("// ANCHOR") {
                    self.lines.entry((&place.file, number)).or_default().text = text;
                }
            }
        }
        self.lines.entry((&place.file, place.line)).or_insert_with(|| Line {
            text: place.text.as_deref().unwrap_or_default(),
            ..Line::default()
        })
    }
}

/// The first and last line of the function that `lines[index]` is in, as far as indents tell.
fn function_around(lines: &[String], index: usize) -> (usize, usize) {
    let indent = |at: usize| lines[at].len() - lines[at].trim_start().len();
    let opens = |&at: &usize| {
        let is_item = lines[at].starts_with(|c: char| c.is_alphabetic() || c == '#');
        is_item || lines[at].split_whitespace().take_while(|&it| it != "//").any(|it| it == "fn")
    };
    let (low, high) = (index.saturating_sub(CONTEXT), (index + CONTEXT).min(lines.len() - 1));
    let start = (low..=index).rfind(opens);
    let depth = start.map_or(0, indent);
    let closes = |&at: &usize| indent(at) <= depth && lines[at].trim_start().starts_with('}');
    (start.unwrap_or(low), (index..=high).find(closes).unwrap_or(high))
}
