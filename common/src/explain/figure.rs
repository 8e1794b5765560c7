//! `--figure`: which of a page's drawings goes into an SVG file.

use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use serde_json::Value;

use super::{draw, launch};

/// Every number counts from 1, in the order of the page's lists.
#[derive(Clone, Debug)]
pub struct Figure {
    launch: usize,
    warp: usize,
    subject: Subject,
}

#[derive(Clone, Copy, Debug)]
enum Subject {
    Step(usize),
    /// Counts only the steps that touch memory, so that it survives most edits to a kernel.
    Access(usize),
    Map(usize),
}

impl Default for Figure {
    fn default() -> Self {
        Self { launch: 1, warp: 1, subject: Subject::Access(1) }
    }
}

impl FromStr for Figure {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut figure = Self::default();
        for pair in text.split(',') {
            let (key, number) = pair.split_once('=').unwrap_or((pair, ""));
            let number = number.trim().parse().unwrap_or(0);
            match key.trim() {
                "launch" => figure.launch = number,
                "warp" => figure.warp = number,
                "step" => figure.subject = Subject::Step(number),
                "access" => figure.subject = Subject::Access(number),
                "map" => figure.subject = Subject::Map(number),
                _ => bail!("the keys are launch, warp, step, access and map"),
            }
            ensure!(number > 0, "{key} needs a number from 1 up, as in {key}=1");
        }
        Ok(figure)
    }
}

impl Figure {
    pub fn to_svg(&self, launches: &[Value]) -> Result<String> {
        let launch = nth("launch", self.launch, launches.iter())?;
        let steps =
            || anyhow::Ok(items(&nth("warp", self.warp, items(&launch["warps"]))?["steps"]));
        let picture = match self.subject {
            Subject::Step(number) => nth("step", number, steps()?)?,
            Subject::Access(number) => {
                nth("access", number, steps()?.filter(|step| step["event"] == "access"))?
            }
            Subject::Map(number) => nth("map", number, items(&launch["maps"]))?,
        };
        let drawing = launch::drawing(launch, picture).context("the drawing is incomplete")?;
        Ok(draw::stand_alone(&drawing))
    }
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn nth<'a>(key: &str, number: usize, items: impl Iterator<Item = &'a Value>) -> Result<&'a Value> {
    let items: Vec<_> = items.collect();
    let missing = || {
        format!("cannot draw {key}={number}: this run has {}; choose with --figure", items.len())
    };
    items.get(number - 1).copied().with_context(missing)
}
