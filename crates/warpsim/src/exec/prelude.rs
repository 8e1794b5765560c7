//! The constants of a launch.

use super::data::value_of;
use super::warp::Register;
use crate::Launch;
use crate::ir::{Op, Special};

/// The program's literals, and the values that lowering left to its prelude.
pub fn constants(launch: &Launch) -> Vec<Register> {
    let program = &launch.kernel.program;
    let mut constants: Vec<_> =
        program.constants.iter().map(|&value| Box::new([value; 32])).collect();
    for step in &program.prelude {
        let value = match &step.op {
            Op::Argument(bytes) => value_of(&launch.arguments[bytes.clone()]),
            &Op::Special(Special::BlockSize(axis)) => launch.block[axis].into(),
            &Op::Special(Special::GridSize(axis)) => launch.grid[axis].into(),
            Op::Compute(formula) => {
                let mut result = [0; 32];
                (formula.evaluate)(
                    &std::array::from_fn(|index| &*constants[step.reads[index].index()]),
                    1,
                    &mut result,
                );
                result[0]
            }
            _ => unreachable!("nothing else is hoisted"),
        };
        constants[step.writes[0].index()].fill(value);
    }
    constants
}
