//! Recognises what a load is for, where that decides whether it is a fault.

use std::collections::HashMap;
use std::ops::Range;

use super::graph::Graph;
use crate::alu::Flow;
use crate::ir::{Action, Instruction, Op, Slot, Strength};
use crate::ptx::Space;

/// Marks the volatile and atomic accesses that wait for a flag: they are in a loop that can go
/// round without storing, meeting a barrier or changing their address, and what they read decides
/// a branch.
pub fn find_polls(code: &mut [Instruction], graph: &Graph) {
    let is_candidate = |instruction: &Instruction| {
        matches!(&instruction.op, Op::Access(access) if access.strength != Strength::Plain)
            && instruction.outputs().next().is_some()
    };
    let is_work = |instruction: &Instruction| match &instruction.op {
        Op::Access(access) => {
            matches!(access.action, Action::Store)
                && !matches!(access.space, Some(Space::Local | Space::Parameter))
        }
        op => matches!(op, Op::Barrier(_)),
    };
    let is_idle: Vec<_> = graph
        .blocks
        .iter()
        .map(|block| {
            !code[block.code.clone()].iter().any(|step| is_work(step) && step.guard.is_none())
        })
        .collect();
    let flag_of = |step: &Instruction| {
        if let Op::Access(access) = &step.op { Some((step.reads[0], access.offset)) } else { None }
    };
    let (mut flags, mut lines, mut in_idle_loop) =
        (Vec::new(), Vec::new(), vec![false; code.len()]);
    for (number, block) in graph.blocks.iter().enumerate() {
        if !is_idle[number] || !code[block.code.clone()].iter().any(is_candidate) {
            continue;
        }
        let after =
            graph.reach(&block.successors, |block| &block.successors, &|block| is_idle[block]);
        let before =
            graph.reach(&block.predecessors, |block| &block.predecessors, &|block| is_idle[block]);
        let on_cycle = |block: usize| after[block] && before[block];
        in_idle_loop[block.code.clone()].fill(on_cycle(number));
        for load in
            code[block.code.clone()].iter().filter(|load| on_cycle(number) && is_candidate(load))
        {
            let steps = |block: usize| &code[graph.blocks[block].code.clone()];
            let cycle: Vec<_> =
                (0..graph.blocks.len()).filter(|&block| on_cycle(block)).flat_map(steps).collect();
            // An outer loop may move on to another flag, so one cycle that keeps the address is enough.
            let keeps_address = |block| {
                on_cycle(block)
                    && steps(block).iter().all(|step| !moves(step, load.reads[0], &cycle))
            };
            if graph.reach(&block.successors, |block| &block.successors, &keeps_address)[number]
                && decides_a_branch(load, &cycle)
            {
                flags.push(flag_of(load));
                lines.push(load.place);
            }
        }
    }
    // A compiler may peel the first round off the loop. That load keeps the address or the line.
    for (step, in_idle_loop) in code.iter_mut().zip(in_idle_loop) {
        let polls = is_candidate(step)
            && (flags.contains(&flag_of(step)) || !in_idle_loop && lines.contains(&step.place));
        if let Op::Access(access) = &mut step.op {
            access.polls = polls;
        }
    }
}

/// Whether `step` may give `register` a different value in each round of `cycle`.
fn moves(step: &Instruction, register: Slot, cycle: &[&Instruction]) -> bool {
    fn is_fixed(step: &Instruction, cycle: &[&Instruction], patience: u32) -> bool {
        let setters = |input: Slot| cycle.iter().filter(move |other| other.writes.contains(&input));
        matches!(step.op, Op::Compute(_) | Op::Special(_) | Op::Argument(_))
            && step.inputs().all(|input| {
                setters(input).count() <= 1
                    && setters(input)
                        .all(|setter| patience > 0 && is_fixed(setter, cycle, patience - 1))
            })
    }
    step.outputs().any(|output| output == register) && !is_fixed(step, cycle, 6)
}

fn decides_a_branch(load: &Instruction, cycle: &[&Instruction]) -> bool {
    let mut reached: Vec<_> = load.outputs().collect();
    let mut next = 0;
    while let Some(&register) = reached.get(next) {
        for user in cycle.iter().filter(|step| step.inputs().any(|input| input == register)) {
            if matches!(user.op, Op::Jump(_) | Op::Switch(_) | Op::Return | Op::Exit) {
                return true;
            }
            let new: Vec<_> = user.outputs().filter(|output| !reached.contains(output)).collect();
            reached.extend(new);
        }
        next += 1;
    }
    false
}

/// A compare-and-swap loop often starts from a plain load. That is only a guess, which the swap
/// checks, so it counts as atomic.
pub fn find_guesses(code: &mut [Instruction]) {
    let swaps =
        code.iter().filter(|step| matches!(&step.op, Op::Access(access) if access.compares));
    let mut guesses: Vec<_> =
        swaps.map(|swap| swap.reads[1]).filter(|slot| slot.is_register()).collect();
    let mut next = 0;
    while let Some(&guess) = guesses.get(next) {
        for step in code.iter_mut().filter(|step| step.writes[0] == guess) {
            match &mut step.op {
                Op::Access(access) => access.strength = Strength::Atomic,
                Op::Compute(formula)
                    if formula.flow == Flow::Moves
                        && step.reads[0].is_register()
                        && !guesses.contains(&step.reads[0]) =>
                {
                    guesses.push(step.reads[0])
                }
                _ => {}
            }
        }
        next += 1;
    }
}

/// A struct is copied by a run of loads at adjoining offsets from one register. Tells each load of
/// such a run how far the run reaches.
pub fn find_neighbourhoods(code: &mut [Instruction], graph: &Graph) {
    for block in &graph.blocks {
        let mut by_base: HashMap<Slot, Vec<(i64, &mut Range<i64>)>> = HashMap::new();
        for instruction in &mut code[block.code.clone()] {
            if let Op::Access(access) = &mut instruction.op
                && matches!(access.action, Action::Load)
                && access.offset.unsigned_abs() < 1 << 32
            {
                by_base
                    .entry(instruction.reads[0])
                    .or_default()
                    .push((access.offset, &mut access.neighbourhood));
            }
        }
        for loads in by_base.values_mut() {
            loads.sort_by_key(|(offset, _)| *offset);
            for run in loads.chunk_by_mut(|(offset, own), (next, _)| offset + own.end == *next) {
                let (start, end) = (run[0].0, run[run.len() - 1].0 + run[run.len() - 1].1.end);
                run.iter_mut().for_each(|(offset, neighbourhood)| {
                    **neighbourhood = start - *offset..end - *offset
                });
            }
        }
    }
}
