//! Reads the gates in a kernel crate's `lib.rs`.
//!
//! A gate is one line, such as `#[cfg(any(not(target_os = "cuda"), chapter = "scan"))]`.

/// The chapters that the gates name, each once, in order.
pub fn names(lib_rs: &str) -> Vec<String> {
    let mut names = Vec::new();
    for name in lib_rs.lines().flat_map(gated).map(String::from) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// `lib.rs` without the modules of other chapters, so that adding one leaves the rest current.
pub fn seen_by(chapter: &str, lib_rs: &str) -> String {
    let mut kept = String::new();
    let mut lines = lib_rs.lines().peekable();
    while let Some(line) = lines.next() {
        let names: Vec<_> = gated(line).collect();
        let of_another = line.starts_with(GATE) && !names.is_empty() && !names.contains(&chapter);
        let is_module = |next: &&str| next.starts_with("pub mod ") && next.ends_with(';');
        if !(of_another && lines.next_if(is_module).is_some()) {
            kept.extend([line, "\n"]);
        }
    }
    kept
}

const GATE: &str = r#"#[cfg(any(not(target_os = "cuda"), chapter = ""#;

fn gated(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split("//").next().unwrap_or_default();
    let after_each = code.split("chapter = \"").skip(1);
    after_each.filter_map(|rest| Some(rest.split_once('"')?.0))
}
