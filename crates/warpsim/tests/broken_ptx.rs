//! Broken PTX is refused or reported, and never panics.
//!
//! For a longer search, with overflow checks on:
//! `MUTANTS=1000000 cargo test -p warpsim --test broken_ptx --config profile.dev.package.warpsim.overflow-checks=true`

mod support;

use std::panic::catch_unwind;
use std::{env, fs};

use fastrand::Rng;
use support::refusal;
use warpsim::{Device, Launch, Rows, Turn, Watch};

/// What a token may turn into.
const WORDS: &str = "0 1 -1 3 31 32 33 64 255 65536 4294967295 4294967296 9223372036854775807 \
    -9223372036854775808 18446744073709551615 99999999999999999999 0f7FC00000 0dFFF0000000000000 1e999 \
    pred b8 s8 u16 s16 u32 s32 b64 s64 f16 f16x2 f32 f64 v2 v4 wide hi lo sat cc ftz rz rzi approx pack \
    global shared local param const reg volatile entry func align loc ret exit trap bra call bar atom \
    cvt mov setp set shf bfe bfi prmt mul24 dp4a fns malloc free vprintf _ % @ ! | { } [ ] ( ) < > , ; : \
    \" + - . // /* é \0";

/// Real modules, each with all but one of its kernels cut out, so that a change is
/// likely to be in code that runs.
fn specimens() -> Vec<String> {
    let mut specimens = Vec::new();
    for directory in ["../conformance/cuda", "../conformance/rust-kernels/ptx"] {
        let mut paths: Vec<_> =
            fs::read_dir(directory).unwrap().map(|it| it.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some_and(|end| end == "ptx"));
        paths.sort();
        for text in paths.iter().map(|path| fs::read_to_string(path).unwrap()) {
            let items: Vec<_> = text.split_inclusive("\n}\n").map(split_off_kernel).collect();
            for chosen in (0..items.len()).filter(|&at| !items[at].1.is_empty()) {
                let mut specimen: String = items.iter().map(|(rest, _)| *rest).collect();
                specimen += items[chosen].1;
                specimens.push(specimen);
            }
        }
    }
    specimens
}

fn split_off_kernel(item: &str) -> (&str, &str) {
    item.split_at(item.find(".visible .entry").unwrap_or(item.len()))
}

/// Words, and single other characters.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_$%".contains(c);
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        let (token, tail) = rest.split_at(word.max(first.len_utf8()));
        tokens.push(token);
        rest = tail;
    }
    tokens
}

fn mutate(tokens: &[&str], rng: &mut Rng) -> String {
    let (mut tokens, words) = (tokens.to_vec(), WORDS.split(' ').collect::<Vec<_>>());
    let kernel = tokens.iter().rposition(|&token| token == "entry").unwrap();
    for _ in 0..rng.usize(1..=2) {
        let start = if rng.u8(..4) == 0 { 0 } else { kernel };
        let visible = |rng: &mut Rng| {
            let from = rng.usize(start..tokens.len());
            (from..tokens.len()).find(|&at| !tokens[at].trim().is_empty()).unwrap_or(from)
        };
        let (at, other, word) = (visible(rng), visible(rng), words[rng.usize(..words.len())]);
        // Registers and numbers swapped among themselves still load, and then do wild things.
        let alike = |token: &&str| token.bytes().next() == tokens[at].bytes().next();
        let relative = tokens[other..].iter().copied().find(alike).unwrap_or(word);
        let number = (at..tokens.len()).find(|&at| tokens[at].parse::<u64>().is_ok());
        match rng.u8(..16) {
            0 => return tokens[..at].concat(),
            1 => tokens.swap(at, other),
            2 => tokens[at] = "",
            3 => {
                tokens[at..].iter_mut().take_while(|token| **token != "\n").for_each(|it| *it = "")
            }
            4 => tokens.insert(at, word),
            5..8 => tokens[at] = word,
            8..11 => tokens[number.unwrap_or(at)] = words[rng.usize(..15)],
            _ => tokens[at] = relative,
        }
    }
    tokens.concat()
}

/// Loads `ptx` and runs its kernels. Returns whether it loaded, and whether a kernel faulted.
fn try_out(ptx: &str, trace: bool) -> (bool, bool) {
    let (mut device, turn, bytes) = (Device::default(), Turn::default(), 8192);
    let module = match device.load(ptx, &|_| None) {
        Ok(module) => module,
        Err(error) => {
            assert_eq!(error.to_string().lines().count(), 1, "{error}");
            return (false, false);
        }
    };
    let mut rng = Rng::with_seed(1);
    let random: Vec<_> = (0..bytes).map(|_| rng.u8(..)).collect();
    let buffers = [random, vec![0; bytes], vec![0; bytes]].map(|contents| {
        let address = device.allocate(bytes).unwrap();
        device.write(&turn, Rows::flat(address, bytes), &contents).unwrap();
        address.to_le_bytes()
    });
    let mut faulted = false;
    for kernel in module.kernels() {
        let (kernel, arguments) = (kernel.clone(), buffers.concat());
        let launch =
            Launch { kernel, grid: [1; 3], block: [64, 1, 1], shared_bytes: 512, arguments };
        if launch.check().is_ok() {
            let mut watch = Watch { trace, budget: 20_000, ..Watch::default() };
            let reports = device.launch(&turn, &launch, &mut watch).reports;
            faulted |= reports.iter().filter(|report| !report.to_string().is_empty()).count() > 0;
        }
    }
    (true, faulted)
}

#[test]
fn mutants_of_real_ptx_never_panic() {
    let count = env::var("MUTANTS").map_or(600, |count| count.parse().unwrap());
    let specimens = specimens();
    let specimens: Vec<_> = specimens.iter().map(|text| tokens(text)).collect();
    let (mut loaded, mut faulted, mut panicked) = (0, 0, Vec::new());
    for seed in 0..count {
        let mut rng = Rng::with_seed(seed);
        let mutant = mutate(&specimens[rng.usize(..specimens.len())], &mut rng);
        if let Ok((loads, faults)) = catch_unwind(|| try_out(&mutant, seed % 8 == 0)) {
            (loaded, faulted) = (loaded + u64::from(loads), faulted + u64::from(faults));
        } else {
            let path = format!("{}/mutant-{seed}.ptx", env!("CARGO_TARGET_TMPDIR"));
            fs::write(&path, mutant).unwrap();
            panicked.push(path);
        }
    }
    println!("of {count} mutants, {loaded} loaded and {faulted} faulted");
    assert!(panicked.is_empty(), "{panicked:#?}");
    assert!(loaded > count / 5 && loaded < count && faulted > count / 100, "{loaded}, {faulted}");
}

/// Compilers never write most of these, so no mutant comes near them.
#[test]
fn any_opcode_with_any_types_and_operands_never_panics() {
    let names = "add sub mul mad mul24 mad24 addc subc madc sad div rem abs neg min max popc clz bfind \
        fns brev bfe bfi bmsk szext dp4a dp2a vabsdiff4 and or xor not cnot lop3 shf shl shr prmt mov cvt \
        cvt cvt setp set selp slct testp copysign fma rcp sqrt rsqrt sin lg2 ex2 tanh ld st atom red cvta \
        isspacep shfl.sync vote.sync match.sync activemask bar barrier";
    let modifiers = "lo hi wide sat cc ftz rn rz rp rzi approx pack.sat l.wrap r.clamp clamp shiftamt f4e \
        lt geu lt.and normal v2 v4 global shared local param to add inc cas exch up idx any all sync \
        arrive red.popc warp.sync";
    let types = "pred b8 u8 s8 b16 s16 u32 s32 b32 u64 s64 f16 f16x2 f32 f64";
    let operands = "%r0 %r1 %t %d0 %d1 %input %p0 !%p1 %p0|%p1 %r0|%p0 0 1 -1 64 0f7F800000 1e300 _ tile \
        [%output_g] [%tile_t] [tile+-4] [input+4] [0] {%r0,%r1} {%d0,_,%r1,%t} {%r0} {} %tid.y %clock64";
    let count = env::var("MUTANTS").map_or(20_000, |count| count.parse().unwrap());
    let (mut rng, mut loaded) = (Rng::with_seed(1), 0);
    for _ in 0..count {
        let mut some = |words: &'static str, counts: &[usize]| -> Vec<_> {
            let words: Vec<_> = words.split(' ').collect();
            (0..counts[rng.usize(..counts.len())])
                .map(|_| words[rng.usize(..words.len())])
                .collect()
        };
        let opcode =
            [some(names, &[1]), some(modifiers, &[0, 0, 1, 1, 2]), some(types, &[1, 1, 2, 3])];
        let operands =
            [some("%r2 %d2 %p2 [%output_g] 0", &[1]), some(operands, &[1, 1, 2, 2, 3, 4])];
        let line = format!("{} {};", opcode.concat().join("."), operands.concat().join(", "));
        let ptx = support::module("", &format!("not.b64 %d1, %d0; not.b32 %r1, %t; {line}"));
        let outcome = catch_unwind(|| try_out(&ptx, false));
        loaded += u64::from(outcome.unwrap_or_else(|_| panic!("{line}")).0);
    }
    assert!(loaded > count / 100, "{loaded}");
}

#[test]
fn huge_declarations_are_refused() {
    for (items, body, why) in [
        ("", ".local .b8 a[18446744073709551615];", "bytes of local memory"),
        ("", ".local .b64 a[4294967296][4294967296];", "bytes of local memory"),
        ("", ".shared .b64 a[4611686018427387904]; mov.u32 %r0, a;", "bytes of shared memory"),
        (".const .b8 a[65537];", "", "bytes of constants"),
        (".entry wide(.param .b8 a[99999999999]) { ret; }", "", "bytes of parameters"),
        (".global .b8 a[2] = {1, 2, 3};", "", "more initial values"),
        ("", &"{".repeat(100_000), "cannot read this"),
    ] {
        assert!(refusal(items, body).contains(why), "{items}{body}");
    }
    let global = support::module(".global .b64 a[4611686018427387904];", "");
    assert!(matches!(Device::default().load(&global, &|_| None), Err(warpsim::Error::OutOfMemory)));
    // Only the registers that are used take room.
    support::Test::new(1, 1, ".reg .b32 %many<4000000000>; mov.u32 %many3999999999, 1;").passes();
}

#[test]
fn what_the_simulator_lacks_is_refused_by_name() {
    for line in [
        "tex.2d.v4.f32.f32 {%r0, %r1, %r2, %r3}, [%d0, {%r4, %r5}];",
        "suld.b.1d.b32.trap {%r0}, [%d0, {%r1}];",
        "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r0, %r1}, {%r2}, {%r3}, {%r4, %r5};",
        "wmma.load.a.sync.aligned.row.m8n8k32.s4 {%r0}, [%d0], 32;",
        "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r0}, [%tile];",
        "cp.async.ca.shared.global [%tile], [%input], 4;",
        "barrier.cluster.arrive;",
        "add.bf16 %r0, %r1, %r2;",
        "vadd.u32.u32.u32 %r0, %r1, %r2;",
    ] {
        let (why, opcode) = (refusal("", line), line.split([' ', ';']).next().unwrap());
        assert!(why.contains(&format!("no instruction `{opcode}`")), "{why}");
    }
}
