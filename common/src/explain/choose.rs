//! Chooses the launches that a page shows, so that it stays small however many there were.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::launch;
use crate::warpsim::{Counts, Profile, Report};

/// The most launches on a page, and the most bytes that they take.
pub const MAX_LAUNCHES: usize = 32;
pub const MAX_BYTES: usize = 3 << 20;

/// The launches of one variant.
#[derive(Default)]
pub struct Drawn {
    /// The best of them, in the order in which they ran. Each has a `rank`: 0 is a fault, 1 the
    /// first launch of a kernel, 2 the next that differs from it, and so on.
    pub launches: Vec<Value>,
    /// How many there are that differ.
    pub distinct: usize,
}

impl Drawn {
    /// A fault spoils the context, so `reports` belong to the last launch.
    pub fn new(variant: &str, profiles: &[Profile], reports: &[Report]) -> Self {
        let no_launch = [no_launch()];
        let profiles = match (profiles, reports) {
            ([], [_, ..]) => &no_launch,
            _ => profiles,
        };
        let mut distinct = Vec::<(&Profile, u64, usize)>::new();
        let (mut known, mut per_kernel) = (HashMap::new(), HashMap::new());
        for (index, profile) in profiles.iter().enumerate() {
            let faults = !reports.is_empty() && index == profiles.len() - 1;
            let key = (&profile.kernel, profile.grid, profile.block, profile.total.named(), faults);
            let at = *known.entry(key).or_insert_with(|| {
                let rank = per_kernel.entry(&profile.kernel).or_insert(0);
                *rank += 1;
                distinct.push((profile, 0, if faults { 0 } else { *rank }));
                distinct.len() - 1
            });
            distinct[at].1 += 1;
        }
        let best = best(distinct.iter().map(|&(_, _, rank)| (rank, 0)));
        let draw = |(_, &(profile, repeats, rank))| {
            let reports = if rank == 0 { reports } else { &[] };
            let mut launch = launch::to_json(variant, profile, repeats, reports);
            launch["rank"] = json!(rank);
            launch
        };
        let chosen = distinct.iter().enumerate().filter(|it| best.contains(&it.0));
        Self { launches: chosen.map(draw).collect(), distinct: distinct.len() }
    }

    /// The best launches of all these, in order.
    pub fn merge(all: Vec<Self>) -> Self {
        let distinct = all.iter().map(|it| it.distinct).sum();
        let launches: Vec<Value> = all.into_iter().flat_map(|it| it.launches).collect();
        let rank = |launch: &Value| launch["rank"].as_u64().unwrap_or(0) as usize;
        let best = best(launches.iter().map(|it| (rank(it), super::page::embed(it).len())));
        let chosen = launches.into_iter().enumerate().filter(|it| best.contains(&it.0));
        Self { launches: chosen.map(|(_, launch)| launch).collect(), distinct }
    }

    /// How a child process hands its launches to its parent.
    pub fn to_json(&self) -> Value {
        json!({ "launches": self.launches, "distinct": self.distinct })
    }

    pub fn from_json(value: &Value) -> Self {
        Self {
            launches: value["launches"].as_array().cloned().unwrap_or_default(),
            distinct: value["distinct"].as_u64().unwrap_or(0) as usize,
        }
    }
}

/// Given each launch's rank and size, the indices of the lowest ranks that fit on a page.
fn best(launches: impl Iterator<Item = (usize, usize)>) -> HashSet<usize> {
    let mut launches: Vec<_> = launches.enumerate().collect();
    launches.sort_by_key(|&(_, (rank, _))| rank);
    let mut room = MAX_BYTES;
    let fitting = launches.into_iter().filter_map(|(index, (_, bytes))| {
        room = room.checked_sub(bytes)?;
        Some(index)
    });
    fitting.take(MAX_LAUNCHES).collect()
}

/// Stands in for the launch when two copies conflict, and no kernel has run.
fn no_launch() -> Profile {
    Profile {
        kernel: "no kernel".into(),
        grid: [1; 3],
        block: [1; 3],
        total: Counts::default(),
        lines: Vec::new(),
        sources: [].into(),
        trace: Some(Default::default()),
    }
}
