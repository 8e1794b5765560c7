//! Random kernels, judged by the race checker and by comparing every pair of accesses.

mod support;

use fastrand::Rng;
use support::Test;
use warpsim::Kind;

const BLOCKS: u32 = 2;
const THREADS: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Read,
    Write,
    Atomic,
}

#[derive(Clone, Copy, Debug)]
enum Statement {
    /// Threads whose global index has the bits of `pattern` under `mask` touch `bytes` bytes at
    /// `offset`.
    Access { action: Action, mask: u32, pattern: u32, offset: u32, bytes: u32 },
    /// Each run of this many threads meets: part of a warp, a warp, or the block.
    Meet(u32),
}

fn statement(random: &mut Rng) -> Statement {
    if random.u32(..5) < 2 {
        return Statement::Meet([2, 8, 32, THREADS, THREADS][random.usize(..5)]);
    }
    let action = [Action::Read, Action::Read, Action::Write, Action::Atomic][random.usize(..4)];
    let bytes = if action == Action::Atomic { 4 } else { 1 << random.u32(..4) };
    // Few threads that are near each other, so that about half of the kernels are legal.
    let mut bit = || if random.bool() { 1 << random.u32(..7) } else { 0 };
    let (pattern, free) = (bit(), if action == Action::Write { 0 } else { bit() | bit() });
    Statement::Access {
        action,
        mask: 127 & !free,
        pattern: pattern & !free,
        offset: random.u32(..8) / bytes * bytes,
        bytes,
    }
}

fn ptx(statement: Statement, is_shared: bool) -> String {
    match statement {
        Statement::Meet(THREADS) => "bar.sync 0;".into(),
        Statement::Meet(size) => {
            format!(
                "and.b32 %r0, %lane, {}; shl.b32 %r0, {}, %r0; bar.warp.sync %r0;",
                31 & !(size - 1),
                u32::MAX >> (32 - size)
            )
        }
        Statement::Access { action, mask, pattern, offset, bytes } => {
            let (space, base, bits) = if is_shared {
                ("shared", "%tile", 8 * bytes)
            } else {
                ("global", "%output", 8 * bytes)
            };
            let access = match action {
                Action::Read => format!("ld.{space}.u{bits} %d0, [{base}+{offset}]"),
                Action::Write => format!("st.{space}.u{bits} [{base}+{offset}], 1"),
                Action::Atomic => format!("red.{space}.add.u32 [{base}+{offset}], 1"),
            };
            format!("and.b32 %r0, %g, {mask}; setp.eq.u32 %p0, %r0, {pattern}; @%p0 {access};")
        }
    }
}

/// The definition: two overlapping accesses, not both reads nor both atomic, by threads that do
/// not meet in between.
fn has_race(kernel: &[Statement], is_shared: bool) -> bool {
    let mut accesses = Vec::new();
    for (line, &statement) in kernel.iter().enumerate() {
        if let Statement::Access { action, mask, pattern, offset, bytes } = statement {
            let threads = (0..BLOCKS * THREADS).filter(|thread| thread & mask == pattern);
            accesses.extend(threads.map(|thread| (line, thread, action, offset..offset + bytes)));
        }
    }
    accesses.iter().enumerate().any(|(index, (line, thread, action, bytes))| {
        accesses[..index].iter().any(|(earlier_line, other, earlier_action, earlier_bytes)| {
            let overlap = bytes.start < earlier_bytes.end && earlier_bytes.start < bytes.end && !(is_shared && thread / THREADS != other / THREADS);
            let conflict = action != earlier_action || *action == Action::Write;
            let meet = |between: &Statement| matches!(*between, Statement::Meet(size) if thread / size == other / size);
            overlap && conflict && thread != other && !kernel[*earlier_line..*line].iter().any(meet)
        })
    })
}

#[test]
fn a_race_is_reported_exactly_when_there_is_one() {
    let mut random = Rng::with_seed(7);
    let mut racy = 0;
    for _ in 0..2000 {
        let is_shared = random.bool();
        let kernel: Vec<_> = (0..random.usize(3..10)).map(|_| statement(&mut random)).collect();
        let lines: Vec<_> = kernel.iter().map(|&statement| ptx(statement, is_shared)).collect();
        let body = format!("st.shared.u32 [%tile_t], 0; bar.sync 0;\n{}", lines.join("\n"));
        let reports = Test::new(BLOCKS, THREADS, &body).run().reports;
        assert!(reports.iter().all(|report| report.kind == Kind::Race), "{body}");
        assert_eq!(!reports.is_empty(), has_race(&kernel, is_shared), "{body}");
        racy += usize::from(!reports.is_empty());
    }
    assert!(
        (500..1500).contains(&racy),
        "{racy} of 2000 kernels race, so one side is hardly tested"
    );
}
