//! What is compared. A row of the benchmark is one work at one size.

use anyhow::{Result, ensure};

pub struct Work {
    /// On the command line, the peer's too, and in the data file.
    pub name: &'static str,
    pub title: &'static str,
    pub lesson: &'static str,
    /// The lesson's options, apart from the size.
    pub options: &'static str,
    /// The options that take a size's extents, in order.
    pub extents: &'static [&'static str],
    /// The sizes for [`ROLES`], in order.
    pub sizes: &'static [&'static str],
    /// The label of the measurement to take. Without one, it is the last on the device.
    pub label: Option<&'static str>,
    /// How many processes of each side run in turn, at each size. The best time of each counts.
    pub rounds: [usize; 4],
    pub peer: Peer,
}

pub enum Peer {
    /// In peers/peers.cu, on this library or call.
    Run(&'static str),
    /// Not at hand. These are its rates at the first sizes, in the lesson's unit.
    Quoted(&'static str, &'static [f64]),
}

/// The awkward sizes are a large and a middling one that no tile or vector divides.
pub const ROLES: [&str; 4] = ["headline", "small", "awkward-1", "awkward-2"];

/// The card on which the quoted rates were measured. They say nothing about another.
pub const QUOTED_CARD: &str = "NVIDIA H100 80GB HBM3";

const ON_A_VECTOR: Work = Work {
    name: "",
    title: "",
    lesson: "",
    options: "--variant tuned",
    extents: &["--n"],
    sizes: &["100000000", "100000", "99999989", "33554467"],
    label: None,
    rounds: [1; 4],
    peer: Peer::Run("CUB"),
};

const HISTOGRAM: Work = Work {
    lesson: "11_histogram",
    sizes: &["268435456", "100000", "268435399", "99999989"],
    ..ON_A_VECTOR
};

const ARGON: Work = Work { lesson: "15_argon", extents: &["--cells"], ..ON_A_VECTOR };

pub static WORKS: [Work; 11] = [
    Work { name: "add", title: "add, f32", lesson: "02_vector_add", ..ON_A_VECTOR },
    Work {
        name: "upload",
        title: "pitched upload, f32",
        lesson: "03_arrays_2d",
        options: "--variant pinned --seed 1",
        extents: &["--width", "--height"],
        sizes: &["4096x4096", "256x256", "2053x4093", "1009x2039"],
        label: Some("upload"),
        // The speed changes from one process to the next, for ours and the peer alike.
        rounds: [7, 3, 3, 3],
        peer: Peer::Run("one 2D copy"),
    },
    Work {
        name: "pi",
        title: "π, n × n samples",
        lesson: "05_pi",
        sizes: &["270336", "4096", "200003", "65537"],
        peer: Peer::Run("cuRAND XORWOW"),
        ..ON_A_VECTOR
    },
    Work {
        name: "transpose",
        title: "transpose, f32",
        lesson: "09_transpose",
        extents: &["--width", "--height"],
        sizes: &["8192x8192", "512x512", "8191x8209", "3001x10007"],
        peer: Peer::Run("cuBLAS geam"),
        ..ON_A_VECTOR
    },
    Work { name: "sum", title: "sum, f32", lesson: "10_reduction", ..ON_A_VECTOR },
    Work {
        name: "histogram-uniform",
        title: "histogram, uniform bytes",
        options: "--variant tuned --input uniform",
        ..HISTOGRAM
    },
    Work {
        name: "histogram-equal",
        title: "histogram, equal bytes",
        options: "--variant tuned --input equal",
        ..HISTOGRAM
    },
    Work { name: "scan", title: "scan, u32", lesson: "12_scan", ..ON_A_VECTOR },
    Work {
        name: "matmul",
        title: "matmul, f32",
        lesson: "13_matmul",
        extents: &["--m", "--n", "--k"],
        sizes: &["4096x4096x4096", "512x512x512", "4093x4099x4091", "3001x5003x1009"],
        peer: Peer::Run("cuBLAS"),
        ..ON_A_VECTOR
    },
    Work {
        name: "argon-frozen",
        title: "argon, frozen list",
        options: "--variant tuned --steps 2000 --list-radius 11 --frozen-list",
        sizes: &["40", "20", "37", "29"],
        peer: Peer::Quoted("Fan", &[1.82, 0.44]),
        ..ARGON
    },
    Work {
        name: "argon-rebuilt",
        title: "argon, list rebuilt",
        options: "--variant tuned --steps 2000",
        sizes: &["40"],
        peer: Peer::Quoted("Fan", &[1.82]),
        ..ARGON
    },
];

impl Work {
    /// The name of the row for size number `size`, such as `add/headline`.
    pub fn row(&self, size: usize) -> String {
        format!("{}/{}", self.name, ROLES[size])
    }

    pub fn arguments(&self, size: usize) -> Vec<&'static str> {
        let extents = self.extents.iter().zip(self.sizes[size].split('x'));
        let extents = extents.flat_map(|(&option, extent)| [option, extent]);
        self.options.split(' ').chain(extents).collect()
    }
}

/// Every row's work and size number, in the order of the tables.
pub fn rows() -> impl Iterator<Item = (&'static Work, usize)> {
    let sizes = |work: &'static Work| (0..work.sizes.len()).map(move |size| (work, size));
    WORKS.iter().flat_map(sizes)
}

#[derive(clap::Args)]
pub struct Filter {
    /// Take only rows whose names contain one of these, such as sum, headline or scan/small
    #[arg(value_name = "ROW")]
    only: Vec<String>,
    /// Leave out rows whose names contain this, or one of a list such as a,b
    #[arg(long, value_name = "ROW", value_delimiter = ',')]
    skip: Vec<String>,
}

/// A work, and the numbers of the sizes at which to run it.
pub type Job = (&'static Work, Vec<usize>);

impl Filter {
    pub fn jobs(&self) -> Result<Vec<Job>> {
        for word in self.only.iter().chain(&self.skip) {
            ensure!(
                rows().any(|(work, size)| work.row(size).contains(word)),
                "no row's name contains {word:?}: works are {}, and sizes {}",
                WORKS.each_ref().map(|work| work.name).join(", "),
                ROLES.join(", "),
            );
        }
        let wanted = |row: String| {
            let names = |words: &[String]| words.iter().any(|word| row.contains(word));
            (self.only.is_empty() || names(&self.only)) && !names(&self.skip)
        };
        let job = |work: &'static Work| {
            let sizes = (0..work.sizes.len()).filter(|&size| wanted(work.row(size)));
            (work, sizes.collect::<Vec<_>>())
        };
        let jobs = WORKS.iter().map(job).filter(|(_, sizes)| !sizes.is_empty());
        let jobs: Vec<Job> = jobs.collect();
        ensure!(!jobs.is_empty(), "--skip leaves no row to run");
        Ok(jobs)
    }
}
