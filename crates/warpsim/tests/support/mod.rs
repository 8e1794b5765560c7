//! Runs a few lines of PTX as a kernel.
//!
//! The kernel has the `u32` buffers `input` (element `i` holds `i`), `output` (zeros) and `fresh`
//! (never written), and the shared `u32` arrays `tile` and `next`, of 64 elements each. It starts with
//!
//! | Register | Holds |
//! |---|---|
//! | `%t`, `%b`, `%g`, `%lane` | the thread's, block's, global and lane index |
//! | `%input`, `%output`, `%fresh`, `%tile` | the buffers' addresses |
//! | `%input_g`, `%output_g`, `%fresh_g`, `%tile_t` | the addresses of the thread's own elements |
//!
//! and may use `%r0` to `%r15`, `%d0` to `%d15` (64 bits) and `%p0` to `%p7`. Each of its lines is a
//! line of the source file `test.rs`.

#![allow(dead_code, reason = "each test file uses a part")]

use warpsim::{Device, Error, Kind, Launch, Outcome, Rows, Turn, Watch};

pub struct Test {
    pub device: Device,
    pub launch: Launch,
    pub input: Rows,
    pub output: Rows,
    pub fresh: Rows,
}

/// A module whose kernel `test` has `body`, after `items` (functions and variables).
pub fn module(items: &str, body: &str) -> String {
    let lines = || body.trim().lines();
    let source: String = lines().map(|line| format!("//|{}\n", line.replace('%', "%25"))).collect();
    let located: String =
        lines().zip(1..).map(|(line, at)| format!(".loc 1 {at} 1\n{line}\n")).collect();
    format!(
        ".version 7.0\n.target sm_75\n.address_size 64\n.file 1 \"test.rs\"\n//@file test.rs\n{source}
        {items}
        //@kernel test input:4 output:4 fresh:4
        //@shared tile tile 4
        //@shared next next 4
        .entry test(.param .u64 input, .param .u64 output, .param .u64 fresh) {{
        .shared .align 16 .b8 tile[256], next[256];
        .reg .b32 %t, %b, %g, %lane, %tile, %tile_t, %r<16>;
        .reg .b64 %input, %output, %fresh, %input_g, %output_g, %fresh_g, %d<16>;
        .reg .pred %p<8>;
        mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mov.u32 %lane, %laneid;
        mov.u32 %g, %ntid.x; mad.lo.u32 %g, %g, %b, %t;
        ld.param.u64 %input, [input]; mad.wide.u32 %input_g, %g, 4, %input;
        ld.param.u64 %output, [output]; mad.wide.u32 %output_g, %g, 4, %output;
        ld.param.u64 %fresh, [fresh]; mad.wide.u32 %fresh_g, %g, 4, %fresh;
        mov.u32 %tile, tile; mad.lo.u32 %tile_t, %t, 4, %tile;
        {located} }}"
    )
}

/// Why the module of `items` and `body` is refused.
pub fn refusal(items: &str, body: &str) -> String {
    match Device::default().load(&module(items, body), &|_| None) {
        Err(Error::InvalidPtx(why)) => why,
        other => panic!("expected a refusal, not {:?}", other.err()),
    }
}

impl Test {
    /// Each buffer has one element for each thread.
    pub fn new(blocks: u32, threads: u32, body: &str) -> Self {
        Self::with(blocks, threads, blocks * threads, "", body)
    }

    pub fn with(blocks: u32, threads: u32, elements: u32, items: &str, body: &str) -> Self {
        let mut device = Device::default();
        let module =
            device.load(&module(items, body), &|_| None).unwrap_or_else(|error| panic!("{error}"));
        let bytes = 4 * elements as usize;
        let [input, output, fresh] =
            [(); 3].map(|()| Rows::flat(device.allocate(bytes).unwrap(), bytes));
        let indices: Vec<_> = (0..elements).flat_map(u32::to_le_bytes).collect();
        device.write(&Turn::default(), input, &indices).unwrap();
        device.fill(&Turn::default(), output, &[0]).unwrap();
        let launch = Launch {
            kernel: module.kernel("test").unwrap(),
            grid: [blocks, 1, 1],
            block: [threads, 1, 1],
            shared_bytes: 0,
            arguments: [input, output, fresh]
                .iter()
                .flat_map(|rows| rows.address.to_le_bytes())
                .collect(),
        };
        Self { device, launch, input, output, fresh }
    }

    /// Passes `address` in place of argument `number`, counted from 0.
    pub fn pass(&mut self, number: usize, address: u64) {
        self.launch.arguments[8 * number..][..8].copy_from_slice(&address.to_le_bytes());
    }

    pub fn run_in(&mut self, turn: &Turn) -> Outcome {
        self.device.launch(turn, &self.launch, &mut Watch { budget: 2_000_000, ..Watch::default() })
    }

    pub fn run(&mut self) -> Outcome {
        self.run_in(&Turn::default())
    }

    pub fn download(&mut self, rows: Rows) -> Vec<u32> {
        let mut bytes = vec![0; rows.bytes()];
        self.device.read(&Turn::default(), rows, &mut bytes).unwrap();
        bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    }

    /// Runs a legal kernel, and returns its `output`.
    #[track_caller]
    pub fn passes(&mut self) -> Vec<u32> {
        let reports = self.run().reports;
        assert!(reports.is_empty(), "{}", Error::Faults(reports));
        self.download(self.output)
    }

    /// Runs a kernel that has exactly one mistake, whose report has all the `phrases`.
    #[track_caller]
    pub fn fails(&mut self, kind: Kind, phrases: &[&str]) {
        let reports = self.run().reports;
        let kinds: Vec<_> = reports.iter().map(|report| report.kind).collect();
        let text = Error::Faults(reports).to_string();
        assert_eq!(kinds, [kind], "{text}");
        assert!(text.starts_with(&format!("error[{}]", kind.name())), "{text}");
        phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "no {phrase:?} in {text}"));
    }
}
