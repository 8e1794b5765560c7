//! Recognises what a load is for, where that decides whether it is a fault.

use std::collections::HashMap;
use std::ops::Range;

use super::graph::Graph;
use crate::alu::Flow;
use crate::ir::{Action, Instruction, Op, Slot, Strength};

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
