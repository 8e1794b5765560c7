//! Pieces of captions.

use std::collections::BTreeMap;

use crate::text::commas;
use crate::warpsim::trace::{Access, AccessKind, Buffer, SECTOR_BYTES};

/// Such as "1 lane" or "1,024 lanes".
pub fn count(number: impl Into<u64>, noun: &str) -> String {
    match number.into() {
        1 => format!("1 {noun}"),
        number => format!("{} {noun}s", commas(number)),
    }
}

pub fn percent(part: u64, whole: u64) -> String {
    format!("{:.0}%", 100.0 * part as f64 / whole as f64)
}

pub fn verb(kind: AccessKind) -> &'static str {
    match kind {
        AccessKind::Load => "read",
        AccessKind::Store => "write",
        AccessKind::Atomic => "atomically update",
    }
}

/// The index that the kernel uses for the element at `offset`.
pub fn index(buffer: &Buffer, offset: u64) -> i64 {
    (offset.wrapping_sub(buffer.origin) as i64).div_euclid(buffer.element_bytes as i64)
}

/// Such as "a[8]", "a(x=8, y=2)", or "table + 64 bytes" inside a large struct.
pub fn spot(buffer: &Buffer, offset: u64) -> String {
    let Buffer {
        name,
        element_bytes,
        ..
    } = buffer;
    let (element, inside) = (offset / element_bytes, offset % element_bytes);
    match buffer.rows {
        Some(rows) => format!(
            "{name}(x={}, y={})",
            element % rows.pitch,
            element / rows.pitch
        ),
        None if *element_bytes > SECTOR_BYTES && inside > 0 => {
            format!("{name}[{}] + {inside} bytes", index(buffer, offset))
        }
        None => format!("{name}[{}]", index(buffer, offset)),
    }
}

/// Such as "32 lanes read a[0] to a[31]".
pub fn access(access: &Access, buffer: &Buffer) -> String {
    let offsets = || access.offsets.iter().flatten().copied();
    let last_byte = offsets().max().unwrap_or(0) + u64::from(access.bytes) - 1;
    let last = last_byte - last_byte % buffer.element_bytes.min(access.bytes.into());
    let mut ends = [offsets().min().unwrap_or(0), last]
        .map(|it| spot(buffer, it))
        .to_vec();
    ends.dedup();
    let (verb, elements) = (verb(access.kind), ends.join(" to "));
    match offsets().count() {
        1 => format!("1 lane {verb}s {elements}"),
        lanes => format!("{lanes} lanes {verb} {elements}"),
    }
}

/// How the lanes of an atomic access get in each other's way.
pub fn contention(access: &Access) -> String {
    let mut lanes = BTreeMap::<u64, u32>::new();
    for &offset in access.offsets.iter().flatten() {
        *lanes.entry(offset).or_default() += 1;
    }
    match lanes.into_values().max() {
        Some(most @ 2..) => format!("{most} lanes take turns at one address"),
        _ => "no two lanes want the same address".into(),
    }
}
