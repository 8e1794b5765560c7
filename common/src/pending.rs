//! The simulator's interface, until `warpsim` and `cuda-loader` export it.
#![allow(missing_docs)]

pub mod warpsim {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Kind {
        Bounds,
        Align,
        Uninit,
        Race,
        Barrier,
        Mask,
        Hang,
        Stream,
        Panic,
    }
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Traffic {
        pub requests: u64,
        pub transactions: u64,
        pub bytes: u64,
        pub conflicts: u64,
    }
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Counts {
        pub instructions: u64,
        pub active_lanes: u64,
        pub divergent_branches: u64,
        pub barriers: u64,
        pub atomics: u64,
        pub global_load: Traffic,
        pub global_store: Traffic,
        pub shared_load: Traffic,
        pub shared_store: Traffic,
    }
    impl Counts {
        pub fn named(&self) -> Vec<(String, u64)> {
            Vec::new()
        }
    }
    impl std::ops::AddAssign for Counts {
        fn add_assign(&mut self, _: Self) {}
    }
    pub struct Place {
        pub file: String,
        pub line: u32,
    }
    pub struct Profile {
        pub kernel: String,
        pub grid: [u32; 3],
        pub block: [u32; 3],
        pub total: Counts,
        pub lines: Vec<(Place, Counts)>,
    }
    pub struct Report {
        pub kind: Kind,
    }
    impl std::fmt::Display for Report {
        fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            write!(f, "{:?}", self.kind)
        }
    }
}

pub mod sim {
    pub fn take_profiles() -> Vec<super::warpsim::Profile> {
        Vec::new()
    }
    pub fn take_reports() -> Vec<super::warpsim::Report> {
        Vec::new()
    }
}
