//! Draws a kernel of the tests' own, in which every name is hostile to HTML.

mod browser;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use super::choose::{Drawn, MAX_BYTES, MAX_LAUNCHES};
use super::figure::Figure;
use super::page;
use crate::warpsim::trace::{Access, Event};
use crate::warpsim::{Device, Launch, Profile, Report, Rows, Turn, Watch};

/// Thread `t` reads `data[indices[t]]` and `tile[indices[t]]`, and so on for each further round.
pub struct Gather {
    element_bytes: u32,
    indices: Vec<u32>,
    threads: u32,
    blocks: u32,
}

impl Gather {
    pub fn new(element_bytes: u32, indices: Vec<u32>) -> Self {
        let threads = indices.len().min(64) as u32;
        Self { element_bytes, indices, threads, blocks: 1 }
    }

    fn with_stride(stride: u32) -> Self {
        Self::new(4, (0..32).map(|lane| lane * stride).collect())
    }

    pub fn run(&self) -> (Profile, Vec<Report>) {
        let (kind, value) = match self.element_bytes {
            1 => ("u8", "%v0"),
            2 => ("u16", "%v0"),
            4 => ("u32", "%v0"),
            8 => ("v2.u32", "{%v0, %v1}"),
            _ => ("v4.u32", "{%v0, %v1, %v2, %v3}"),
        };
        let ptx = include_str!("gather.ptx").replace("TYPE", kind).replace("VALUE", value);
        let ptx = ptx.replace("BYTES", &self.element_bytes.to_string());
        let (mut device, turn) = (Device::default(), Turn::default());
        let kernel = device.load(&ptx, &|_| None).unwrap().kernel("gather").unwrap();
        let [indices, data] = [bytemuck::cast_slice(&self.indices), &[0; 8192][..]].map(|bytes| {
            let address = device.allocate(bytes.len()).unwrap();
            device.write(&turn, Rows::flat(address, bytes.len()), bytes).unwrap();
            address
        });
        let rounds = self.indices.len() as u64 / u64::from(self.threads);
        let launch = Launch {
            kernel,
            grid: [self.blocks, 1, 1],
            block: [self.threads, 1, 1],
            shared_bytes: 0,
            arguments: [indices, data, rounds].map(u64::to_le_bytes).concat(),
        };
        let outcome = device.launch(&turn, &launch, &mut Watch { trace: true, ..Watch::default() });
        let kernel = "</script><img src=kernel>".into();
        (Profile { kernel, ..outcome.profile }, outcome.reports)
    }

    fn draw(&self) -> Drawn {
        let (profile, reports) = self.run();
        Drawn::new("test", &[profile], &reports)
    }
}

pub fn accesses(profile: &Profile) -> Vec<&Access> {
    let steps = &profile.trace.as_ref().unwrap().warps[0].steps;
    let accesses = steps.iter().filter_map(|step| match &step.event {
        Some(Event::Access(access)) => Some(&**access),
        _ => None,
    });
    accesses.collect()
}

/// The captions of the warp's last global and shared reads.
fn captions(gather: Gather) -> [String; 2] {
    let launch = &gather.draw().launches[0];
    let steps = launch["warps"][0]["steps"].as_array().unwrap().iter();
    let accesses: Vec<&Value> = steps.filter(|step| step["event"] == "access").collect();
    let caption = |step| super::launch::drawing(launch, step).unwrap().caption;
    accesses.last_chunk().unwrap().map(caption)
}

fn html(all: Vec<Drawn>) -> String {
    page::to_html("</title><img src=lesson>", &Drawn::merge(all))
}

#[test]
fn captions_say_what_an_access_costs_and_why() {
    #[rustfmt::skip]
    let cases = [
        (1, "data[0] to data[31]: 4 sectors, and all 128 bytes", "1 wavefront, because no bank"),
        (0, "data[0]: all want the same 4 bytes", "1 wavefront, because a word that several"),
        (2, "8 sectors, and only 128 of 256 bytes (50%)", "2 wavefronts, because bank 0"),
        (32, "data[0], data[32] … data[992]: 32 sectors", "bank 0 is asked for 32 different"),
        (33, "the addresses are 132 bytes apart", "1 wavefront"),
    ];
    for (stride, sectors, banks) in cases {
        let [global, shared] = captions(Gather::with_stride(stride));
        assert!(global.contains(sectors), "{global}");
        assert!(shared.contains(banks), "{shared}");
    }
    let [global, _] = captions(Gather::new(4, (1..33).collect()));
    assert!(global.contains("5 sectors") && global.contains("middle of a sector"), "{global}");
    let [_, shared] = captions(Gather::new(8, (0..32).collect()));
    assert!(shared.contains("2 wavefronts, and no conflict"), "{shared}");
}

#[test]
fn the_table_has_only_columns_with_counts_and_marks_the_costly() {
    let source = |stride| Gather::with_stride(stride).draw().launches[0]["source"].to_string();
    let (good, bad) = (source(1), source(32));
    assert!(good.contains("barriers") && !good.contains("atomics"));
    assert!(!good.contains("conflicts") && !good.contains("costly"));
    assert!(bad.contains(r#"costly\">31<"#) && bad.contains(r#"costly\">32.0<"#), "{bad}");
}

#[test]
fn names_and_source_stay_text() {
    let page = html(vec![Gather::with_stride(34).draw()]);
    assert_eq!(page.matches("</script").count(), 2);
    assert_eq!(page.matches("</title").count(), 1);
    assert!(!page.contains("<!--"));

    let launches = Gather::with_stride(1).draw().launches;
    for figure in ["access=1", "map=1"] {
        let svg = figure.parse::<Figure>().unwrap().to_svg(&launches).unwrap();
        assert!(svg.contains("&lt;img/src=array&gt;") && !svg.contains("<img"), "{svg}");
        assert!(!svg.contains('\0') && !svg.contains("\n\n"));
    }
}

#[test]
fn a_page_does_not_grow_with_the_launch() {
    let size = |blocks| html(vec![Gather { blocks, ..Gather::with_stride(1) }.draw()]).len();
    assert!(size(4000) < size(4) + 1000);
}

#[test]
fn a_page_of_thousands_of_launches_stays_small_and_says_so() {
    // Random addresses make every step a new drawing.
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let indices = (0..64 * 100).map(|_| rng.random_range(0..1024)).collect();
    let (profile, _) = Gather::new(4, indices).run();
    let untraced = Profile { trace: None, ..profile.clone() };
    let with_grid = |blocks: u32| Profile {
        grid: [blocks, 1, 1],
        ..if blocks <= 12 { &profile } else { &untraced }.clone()
    };
    let profiles: Vec<_> = (1..=3000).chain([1]).map(with_grid).collect();
    let all = vec![Drawn::new("many", &profiles, &[]), Gather::with_stride(34).draw()];
    let drawn = Drawn::merge(all);
    let page = page::to_html("test", &drawn);

    assert!(page.len() < MAX_BYTES + (32 << 10), "{} bytes", page.len());
    assert!(drawn.launches.len() <= MAX_LAUNCHES);
    assert_ne!(drawn.launches.last().unwrap()["reports"][0], Value::Null);
    for phrase in [
        "of the run's 3,001 different launches",
        "The first of 2 launches",
        "Left out after step 160",
        "Not drawn, to keep the page small",
        "Too many launches came before",
    ] {
        assert!(page.contains(phrase), "no {phrase:?}");
    }
}
