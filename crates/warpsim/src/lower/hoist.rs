//! Finds the values that are the same for every thread of a launch, such as its arguments and sums
//! of them, so that they are worked out once and not in every warp.

use crate::ir::{Instruction, Op, Program, Slot, Special};

/// Moves those instructions of `code` to the program's prelude, and makes their results constants.
/// An instruction that does nothing stays behind, to be counted.
pub fn hoist(code: &mut [Instruction], registers: usize, program: &mut Program) {
    let mut setters = vec![0; registers];
    code.iter().flat_map(Instruction::outputs).for_each(|slot| setters[slot.index()] += 1);
    let mut constants = vec![None; registers];
    let substitute = |step: &mut Instruction, constants: &[Option<Slot>]| {
        for slot in step
            .reads
            .iter_mut()
            .chain(step.guard.as_mut().map(|(predicate, _)| predicate))
            .filter(|slot| slot.is_register())
        {
            *slot = constants[slot.index()].unwrap_or(*slot);
        }
    };
    for step in code.iter_mut() {
        substitute(step, &constants);
        let is_pure = match &step.op {
            Op::Compute(formula) => formula.flops == 0,
            op => matches!(
                op,
                Op::Argument(_) | Op::Special(Special::BlockSize(_) | Special::GridSize(_))
            ),
        };
        let result = step.writes[0];
        if is_pure
            && step.guard.is_none()
            && step.inputs().next().is_none()
            && setters[result.index()] == 1
        {
            let constant = Slot::constant(program.constants.len());
            program.constants.push(0);
            constants[result.index()] = Some(constant);
            let nothing = Instruction {
                counted: step.counted,
                ..Instruction::new(Op::Nothing, &[], &[], step.place)
            };
            let mut hoisted = std::mem::replace(step, nothing);
            hoisted.writes[0] = constant;
            program.prelude.push(hoisted);
        }
    }
    // A use may stand before its value in the text.
    code.iter_mut().for_each(|step| substitute(step, &constants));
}
