//! Turns the faults of a launch into one report for each mistake.

mod memory;
mod names;
mod ordering;
mod threads;

pub use names::{Names, position};
pub use ordering::transfer;

use crate::check::fault::{Fault, Finding, Findings};
use crate::check::taint::Cause;
use crate::ir::Role;
use crate::memory::Buffer;
use crate::{Kind, Party, Place, Report};

/// More reports than this would only bury the first.
const MAX_REPORTS: usize = 8;

pub fn launch(findings: &Findings, names: &Names, stream: usize) -> Vec<Report> {
    let mut mistakes: Vec<Vec<&Finding>> = Vec::new();
    for finding in findings
        .list
        .iter()
        .filter(|finding| !findings.list.iter().any(|other| explains(other, finding)))
    {
        let related = mistakes.extract_if(.., |mistake| {
            mistake.iter().any(|other| same_mistake(other, finding, names))
        });
        let merged = related.flatten().chain([finding]).collect();
        mistakes.push(merged);
    }
    mistakes.sort_by_key(|mistake| {
        findings.list.iter().position(|finding| std::ptr::eq(finding, mistake[0]))
    });
    mistakes
        .iter()
        .take(MAX_REPORTS)
        .map(|mistake| report(mistake, findings.is_partial, names, stream))
        .collect()
}

/// A read that races with its write may come first, and then finds no value. The race is the mistake.
fn explains(cause: &Finding, effect: &Finding) -> bool {
    let raced = match &cause.fault {
        Fault::Race { touch, .. } => touch.address,
        Fault::Stream(conflict) => conflict.address,
        _ => return false,
    };
    missing_address(effect).is_some_and(|missing| Buffer::of(missing) == Buffer::of(raced))
}

fn missing_address(finding: &Finding) -> Option<u64> {
    let Fault::MissingValue { mark, .. } = finding.fault else { return None };
    let (Cause::Unwritten { address, .. } | Cause::Padding { address, .. }) = mark.cause else {
        return None;
    };
    Some(address)
}

/// One missing barrier makes races between several lines, and one missing upload or synchronise
/// shows on every line that reads the buffer.
fn same_mistake(a: &Finding, b: &Finding, names: &Names) -> bool {
    let place = names.launch.kernel.program.places.get(a.actor.place as usize);
    let is_ptx = place.is_none_or(|place| place.file == Place::PTX);
    // Each PTX instruction is a line of its own, so there only the buffers show what belongs together.
    let related = |a, b| a == b || matches!((a, b), (Buffer::Shared(_), Buffer::Shared(_)));
    a.fault.kind() == b.fault.kind()
        && match (&a.fault, &b.fault) {
            (Fault::Race { touch, .. }, Fault::Race { touch: other, .. }) => {
                a.places.iter().any(|place| b.places.contains(place))
                    || is_ptx && related(Buffer::of(touch.address), Buffer::of(other.address))
            }
            (Fault::Stream(conflict), Fault::Stream(other)) => {
                conflict.rival.stream == other.rival.stream
            }
            (Fault::MissingValue { .. }, Fault::MissingValue { .. }) => {
                missing_address(a).map(Buffer::of) == missing_address(b).map(Buffer::of)
            }
            _ => false,
        }
}

fn report(mistake: &[&Finding], is_partial: bool, names: &Names, stream: usize) -> Report {
    let Finding { fault, actor, .. } = mistake[0];
    let mut report = match *fault {
        Fault::Outside { touch, local_bytes } => memory::outside(names, *actor, touch, local_bytes),
        Fault::ReadOnly(touch) => memory::read_only(names, *actor, touch),
        Fault::WrongSpace(touch) => memory::wrong_space(names, *actor, touch),
        Fault::Misaligned(touch) => memory::misaligned(names, *actor, touch),
        Fault::MissingValue { mark, usage } => memory::missing_value(names, *actor, mark, usage),
        Fault::Race { touch, earlier, earlier_role, is_signalled } => {
            ordering::race(names, *actor, touch, earlier, earlier_role, is_signalled)
        }
        Fault::Stream(ref conflict) => ordering::kernel(names, *actor, stream, conflict),
        _ => threads::report(names, *actor, fault),
    };
    report.kind = fault.kind();

    let more = mistake.iter().map(|finding| finding.repeats + 1).sum::<u64>() - 1;
    let what = match fault {
        Fault::Race { .. } | Fault::Stream(_) => "access",
        Fault::MissingValue { .. } => "use",
        Fault::SplitBarrier { .. } | Fault::ShortBarrier { .. } | Fault::Unmet { .. } => "block",
        _ => "thread",
    };
    let at_least = if is_partial { "at least " } else { "" };
    let kernel = format!("in kernel `{}`", names.launch.kernel.name());
    let mut note = if more == 0 {
        kernel
    } else {
        format!("{kernel}; the same goes for {at_least}{}", counted(more, &format!("more {what}")))
    };
    let places = &names.launch.kernel.program.places;
    let others = mistake
        .iter()
        .flat_map(|finding| finding.places)
        .filter(|place| !mistake[0].places.contains(place));
    let mut lines: Vec<_> =
        others.filter_map(|place| Some(places.get(place as usize)?.line)).collect();
    lines.sort_unstable();
    lines.dedup();
    if !lines.is_empty() {
        let listed: Vec<_> = lines.iter().take(8).map(u32::to_string).collect();
        note += &format!(
            ", here and on line{} {}",
            if lines.len() == 1 { "" } else { "s" },
            listed.join(", ")
        );
    }
    report.notes.push(note);
    report
}

/// A report whose kind is still to be set.
fn draft(
    headline: impl Into<String>,
    parties: impl Into<Vec<Party>>,
    help: impl Into<String>,
) -> Report {
    Report {
        kind: Kind::Stream,
        headline: headline.into(),
        parties: parties.into(),
        notes: Vec::new(),
        help: help.into(),
    }
}

/// Such as "1 thread" or "2 accesses".
fn counted(count: u64, noun: &str) -> String {
    let plural = if noun.ends_with('s') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { plural })
}

fn action(role: Role) -> &'static str {
    match role {
        Role::Read | Role::AtomicRead => "read",
        Role::Write | Role::VolatileWrite => "write",
        Role::AtomicWrite => "atomic",
    }
}

fn participle(role: Role) -> &'static str {
    if role.writes() { "written" } else { "read" }
}
