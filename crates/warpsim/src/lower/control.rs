//! Decodes branches, calls, barriers and warp operations.

use super::function::{Binding, Lowerer};
use crate::ir::{BarrierKind, Call, Callee, Collective, Op, Pc, Slot, Special};
use crate::ptx::{Opcode, Operand, Type};

impl<'a> Lowerer<'a, '_, '_> {
    pub fn control(&mut self, op: &mut Opcode, operands: &'a [Operand<'a>]) -> Option<()> {
        op.take("uni");
        let (op, read) = match (op.name, operands) {
            ("bra", &[Operand::Name(label, 0)]) => (Op::Jump(self.label(label)?), Slot::ZERO),
            ("brx", [index, Operand::Name(list, 0)]) if op.take("idx") => {
                let Binding::Targets(labels) = self.lookup(list)? else { return None };
                let targets =
                    labels.iter().map(|label| self.label(label)).collect::<Option<_>>()?;
                (Op::Switch(targets), self.source(index, Type::B32)?)
            }
            ("call", [Operand::List(results), Operand::Name(callee, 0), rest @ ..]) => {
                self.call(results, callee, rest)?
            }
            ("call", [Operand::Name(callee, 0), rest @ ..]) => self.call(&[], callee, rest)?,
            ("ret", []) => (Op::Return, Slot::ZERO),
            ("exit", []) => (Op::Exit, Slot::ZERO),
            ("trap" | "brkpt", []) => (Op::Trap, Slot::ZERO),
            ("nanosleep", [_]) => (Op::Nothing, Slot::ZERO),
            _ => return None,
        };
        self.emit(op, &[read], &[]);
        Some(())
    }

    fn label(&mut self, name: &'a str) -> Option<Pc> {
        let Binding::Label(label) = self.lookup(name)? else { return None };
        Some(label)
    }

    /// `rest` has the arguments and, after those of a call through a pointer, its prototype.
    fn call(
        &mut self,
        results: &'a [Operand<'a>],
        name: &'a str,
        rest: &'a [Operand<'a>],
    ) -> Option<(Op, Slot)> {
        let arguments =
            if let Some(Operand::List(arguments)) = rest.first() { &arguments[..] } else { &[] };
        let (arguments, results) =
            (self.call_parameters(arguments)?, self.call_parameters(results)?);
        let context = self.linker.context;
        let (callee, pointer) = match (context.functions.get(name), name) {
            (Some(&index), _) if !context.file.functions[index].is_kernel => {
                (Callee::Function(self.linker.function(index)), Slot::ZERO)
            }
            (None, "vprintf") if arguments.len() == 2 => (Callee::Printf, Slot::ZERO),
            (None, "__assertfail") if arguments.len() == 5 => (Callee::AssertFail, Slot::ZERO),
            (None, "malloc") if arguments.len() == 1 => (Callee::Malloc, Slot::ZERO),
            (None, "free") if arguments.len() == 1 => (Callee::Free, Slot::ZERO),
            _ => {
                let Binding::Register(pointer, _) = self.lookup(name)? else { return None };
                self.linker.every_function();
                (Callee::Pointer, pointer)
            }
        };
        Some((Op::Call(Box::new(Call { callee, arguments, results })), pointer))
    }

    fn call_parameters(&mut self, operands: &'a [Operand<'a>]) -> Option<Vec<usize>> {
        let variable = |operand: &'a Operand<'a>| {
            let Operand::Name(name, 0) = *operand else { return None };
            let Binding::Frame(variable) = self.lookup(name)? else { return None };
            Some(variable)
        };
        operands.iter().map(variable).collect()
    }

    pub fn cooperation(&mut self, op: &mut Opcode, operands: &'a [Operand<'a>]) -> Option<()> {
        let (name, word) = (op.name, Type::B32);
        let (collective, types): (_, &[Type]) = match name {
            "activemask" => {
                let (result, _) = self.destination(operands.first()?)?;
                self.emit(Op::Special(Special::ActiveMask), &[], &[result]);
                return Some(());
            }
            "bar" if op.take("warp") => (Collective::Sync, &[]),
            "bar" | "barrier" => return self.barrier(op, operands),
            "shfl" => match op.take_any("up down bfly idx")? {
                "up" => (Collective::ShuffleUp, &[word; 3]),
                "down" => (Collective::ShuffleDown, &[word; 3]),
                "bfly" => (Collective::ShuffleXor, &[word; 3]),
                _ => (Collective::ShuffleIndex, &[word; 3]),
            },
            "vote" => match op.take_any("ballot all any uni")? {
                "ballot" => (Collective::Ballot, &[Type::PREDICATE]),
                "all" => (Collective::All, &[Type::PREDICATE]),
                "any" => (Collective::Any, &[Type::PREDICATE]),
                _ => (Collective::Uniform, &[Type::PREDICATE]),
            },
            _ if op.take_any("any all")? == "any" => (Collective::MatchAny, &[op.ty()?]),
            _ => (Collective::MatchAll, &[op.ty()?]),
        };
        // The forms without `.sync` ended with Volta.
        let (mask, operands) = operands.split_last().filter(|_| op.take("sync"))?;
        let (results, inputs) =
            operands.split_at_checked(usize::from(collective != Collective::Sync))?;
        let mut reads = vec![self.source(mask, word)?];
        reads.extend(self.sources(inputs, types)?);
        let (result, flag) = results
            .first()
            .map_or(Some((Slot::ZERO, None)), |result| self.destination_pair(result))?;
        self.emit(Op::Collective(collective), &reads, &[result, flag.unwrap_or(Slot::ZERO)]);
        Some(())
    }

    /// `bar.sync a{, b}`, `bar.arrive a, b` and `bar.red.OP d, a{, b}, p`.
    fn barrier(&mut self, op: &mut Opcode, operands: &'a [Operand<'a>]) -> Option<()> {
        op.take("cta");
        op.take("aligned");
        let (kind, result, numbers, predicate) = match (op.take_any("sync arrive red")?, operands) {
            ("sync", numbers) => (BarrierKind::Wait, Slot::ZERO, numbers, Slot::ZERO),
            ("arrive", numbers @ [_, _]) => (BarrierKind::Arrive, Slot::ZERO, numbers, Slot::ZERO),
            ("red", [result, numbers @ .., predicate]) => {
                let kind = match op.take_any("popc and or")? {
                    "popc" => BarrierKind::Count,
                    "and" => BarrierKind::All,
                    _ => BarrierKind::Any,
                };
                (
                    kind,
                    self.destination(result)?.0,
                    numbers,
                    self.source(predicate, Type::PREDICATE)?,
                )
            }
            _ => return None,
        };
        let numbers = self.sources(numbers, [Type::B32; 2].get(..numbers.len())?)?;
        self.emit(
            Op::Barrier(kind),
            &[*numbers.first()?, numbers.get(1).copied().unwrap_or(Slot::ZERO), predicate],
            &[result],
        );
        Some(())
    }
}
