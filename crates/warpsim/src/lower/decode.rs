//! Decodes an instruction's operands, and the instructions that only compute.
//!
//! A step that cannot go on returns `None`, and the instruction is refused by name.

use super::function::{Binding, Lowerer};
use super::{Lowered, literal, refuse};
use crate::GPU;
use crate::alu::{self, Formula};
use crate::ir::{Op, Slot, Special};
use crate::memory::Buffer;
use crate::ptx::{self, Class, Opcode, Operand, Type};

impl<'a> Lowerer<'a, '_, '_> {
    pub fn instruction(&mut self, instruction: &'a ptx::Instruction<'a>) -> Lowered<'a, ()> {
        let first = self.code.len();
        let mut op = Opcode::new(instruction.opcode);
        if self.guarded(&mut op, instruction).is_none() || !op.is_understood() {
            let why = match self.undefined_name(instruction) {
                Some(name) => format!("`{name}` is not defined, or the simulator lacks it"),
                None => format!(
                    "the simulator has no instruction `{}` with these operands",
                    instruction.opcode
                ),
            };
            return refuse(instruction.text, why);
        }
        // An instruction may take several steps, and the last stands for it.
        self.code[first..].iter_mut().rev().take(1).for_each(|last| last.counted = true);
        Ok(())
    }

    fn guarded(&mut self, op: &mut Opcode, instruction: &'a ptx::Instruction<'a>) -> Option<()> {
        let (mut predicate, wanted) = match instruction.guard {
            None => return self.decode(op, &instruction.operands),
            Some(Operand::Not(name)) => (self.register(name)?.0, false),
            Some(Operand::Name(name, 0)) => (self.register(name)?.0, true),
            Some(_) => return None,
        };
        // Its first steps may overwrite the guard that the later ones need.
        if op.name == "setp" {
            predicate = self.compute("mov.pred", &[predicate]);
        }
        let first = self.code.len();
        self.decode(op, &instruction.operands)?;
        self.code[first..].iter_mut().for_each(|step| step.guard = Some((predicate, wanted)));
        Some(())
    }

    fn undefined_name(&mut self, instruction: &'a ptx::Instruction<'a>) -> Option<&'a str> {
        let operands = instruction.guard.iter().chain(&instruction.operands).flat_map(items);
        let mut names = operands.filter_map(|operand| match *operand {
            Operand::Name(name, _) | Operand::Not(name) | Operand::Address(Some(name), _) => {
                Some(name)
            }
            _ => None,
        });
        names.find(|&name| {
            name != "_" && self.value_of(name).is_none() && self.lookup(name).is_none()
        })
    }

    fn decode(&mut self, op: &mut Opcode, operands: &'a [Operand<'a>]) -> Option<()> {
        match (op.name, operands) {
            (
                "ld" | "ldu" | "st" | "atom" | "red" | "cvta" | "isspacep" | "membar" | "fence"
                | "prefetch" | "prefetchu",
                _,
            ) => self.memory(op, operands),
            ("bra" | "brx" | "call" | "ret" | "exit" | "trap" | "brkpt" | "nanosleep", _) => {
                self.control(op, operands)
            }
            ("bar" | "barrier" | "shfl" | "vote" | "match" | "activemask", _) => {
                self.cooperation(op, operands)
            }
            ("setp" | "set", [result, inputs @ ..]) => self.comparison(op, result, inputs),
            ("mov", [Operand::List(parts), whole]) if parts.len() > 1 => {
                self.unpack(op.ty()?, parts, whole)
            }
            ("mov", [whole, Operand::List(parts)]) if parts.len() > 1 => {
                self.apply(alu::pack(part_of(op.ty()?, parts)?, parts.len()), whole, parts)
            }
            // The commonest instruction of all needs no second step.
            ("mov", [result, Operand::Name(name, 0)])
                if op.ty()?.bits == 32 && special(name).is_some() =>
            {
                let (result, _) = self.destination(result)?;
                self.emit(Op::Special(special(name)?), &[], &[result]);
                Some(())
            }
            (name, [result, inputs @ ..]) => {
                let (takes_carry, sets_carry) =
                    (matches!(name, "addc" | "subc" | "madc"), op.take("cc"));
                if takes_carry || sets_carry && matches!(name, "add" | "sub" | "mad") {
                    return self.with_carry(op, result, inputs, takes_carry, sets_carry);
                }
                let formula =
                    alu::formula(op, self.destination(result)?.1.bits).filter(|_| !sets_carry)?;
                self.apply(formula, result, inputs)
            }
            _ => None,
        }
    }

    fn apply(
        &mut self,
        formula: Formula,
        result: &'a Operand<'a>,
        inputs: &'a [Operand<'a>],
    ) -> Option<()> {
        let (reads, (result, _)) =
            (self.sources(inputs, &formula.operands)?, self.destination(result)?);
        self.emit(Op::Compute(formula), &reads, &[result]);
        Some(())
    }

    /// Emits an instruction that lowering needs, and returns its result.
    pub fn compute(&mut self, opcode: &str, reads: &[Slot]) -> Slot {
        let result = self.fresh();
        self.compute_into(opcode, reads, result);
        result
    }

    pub fn compute_into(&mut self, opcode: &str, reads: &[Slot], result: Slot) {
        let formula =
            alu::formula(&mut Opcode::new(opcode), 64).expect("lowering uses only known opcodes");
        self.emit(Op::Compute(formula), reads, &[result]);
    }

    fn with_carry(
        &mut self,
        op: &mut Opcode,
        result: &'a Operand<'a>,
        inputs: &'a [Operand<'a>],
        takes: bool,
        sets: bool,
    ) -> Option<()> {
        let (sum, carry) = alu::with_carry(op)?;
        let (mut reads, (result, _)) =
            (self.sources(inputs, &sum.operands)?, self.destination(result)?);
        reads.resize(3, Slot::ZERO);
        reads.extend(takes.then_some(self.carry));
        let carry = sets.then(|| self.temporary(Op::Compute(carry), &reads));
        self.emit(Op::Compute(sum), &reads, &[result]);
        if let Some(carry) = carry {
            self.compute_into("mov.pred", &[carry], self.carry);
        }
        Some(())
    }

    /// `setp.lt.and.s32 p|q, a, b, c`, and `set`, which gives a number in place of `p`. `q` is the
    /// opposite of `p`, or for pairs of `f16` the comparison of their upper halves.
    fn comparison(
        &mut self,
        op: &mut Opcode,
        result: &'a Operand<'a>,
        inputs: &'a [Operand<'a>],
    ) -> Option<()> {
        let number =
            if op.name == "set" && op.types.len() == 2 { Some(op.types.remove(0)) } else { None };
        op.name = "setp";
        let logic = op.take_any("and or xor").map(|logic| format!("{logic}.pred"));
        let (mut again, is_pair) = (op.clone(), op.ty()?.class == Class::HalfPair);
        let formula = alu::formula(op, 1)?;
        let (p, q) = self.destination_pair(result)?;
        if logic.is_none() && number.is_none() && q.is_none() {
            return self.apply(formula, result, inputs);
        }
        let types =
            [&formula.operands[..], logic.as_ref().map_or(&[], |_| &[Type::PREDICATE])].concat();
        let reads = self.sources(inputs, &types)?;
        let first = self.temporary(Op::Compute(formula), &reads[..2]);
        let second = if is_pair {
            let sixteen = self.linker.constant(16);
            let upper = [reads[0], reads[1]].map(|pair| self.compute("shr.b32", &[pair, sixteen]));
            self.temporary(Op::Compute(alu::formula(&mut again, 1)?), &upper)
        } else {
            self.compute("not.pred", &[first])
        };
        let tests = [first, second].map(|test| {
            logic.as_ref().map_or(test, |logic| self.compute(logic, &[test, reads[2]]))
        });
        let Some(ty) = number else {
            self.compute_into("mov.pred", &tests[..1], p);
            q.into_iter().for_each(|q| self.compute_into("mov.pred", &tests[1..], q));
            return Some(());
        };
        let ty = if is_pair { Type { bits: 16, ..ty } } else { ty };
        let truth = if ty.is_float() { alu::float_literal(1.0, ty) } else { ty.mask() };
        let truths = [truth, if is_pair { truth << 16 } else { 0 }];
        let halves = [0, 1].map(|half| {
            let truth = self.linker.constant(truths[half]);
            self.compute("selp.b64", &[truth, Slot::ZERO, tests[half]])
        });
        self.compute_into("or.b64", &halves, p);
        Some(())
    }

    fn unpack(&mut self, ty: Type, parts: &'a [Operand<'a>], whole: &'a Operand<'a>) -> Option<()> {
        let (part, whole) = (part_of(ty, parts)?, self.source(whole, ty)?);
        for (index, result) in parts.iter().enumerate() {
            let (result, _) = self.destination(result)?;
            self.emit(Op::Compute(alu::extract(ty, part, index as u32)), &[whole], &[result]);
        }
        Some(())
    }

    pub fn sources(&mut self, operands: &'a [Operand<'a>], types: &[Type]) -> Option<Vec<Slot>> {
        let pairs = operands.iter().zip(types);
        pairs
            .map(|(operand, &ty)| self.source(operand, ty))
            .collect::<Option<_>>()
            .filter(|_| operands.len() == types.len())
    }

    /// The slot that holds `operand`'s value.
    pub fn source(&mut self, operand: &'a Operand<'a>, ty: Type) -> Option<Slot> {
        match *operand {
            Operand::Name(name, 0) => self.value_of(name),
            Operand::Name(name, offset) => {
                let sum = [self.value_of(name)?, self.linker.constant(offset as u64)];
                Some(self.compute(if ty.bits == 64 { "add.u64" } else { "add.u32" }, &sum))
            }
            Operand::Not(name) => {
                self.register(name).map(|(predicate, _)| self.compute("not.pred", &[predicate]))
            }
            Operand::List(ref one) if one.len() == 1 => self.source(&one[0], ty),
            _ => literal(operand, ty).map(|bits| self.linker.constant(bits)),
        }
    }

    /// A register's value, or a variable's address.
    pub fn value_of(&mut self, name: &'a str) -> Option<Slot> {
        let value = match self.lookup(name) {
            Some(Binding::Register(slot, _)) => return Some(slot),
            Some(Binding::Frame(variable)) => {
                return Some(self.temporary(Op::FrameAddress(variable), &[]));
            }
            Some(Binding::Shared(variable)) => self.linker.shared_address(variable).ok()?,
            Some(Binding::Argument(bytes)) => Buffer::Arguments.start() + bytes.start as u64,
            Some(Binding::Address(address)) => address,
            Some(_) => return None,
            None => match name {
                "WARP_SZ" => GPU.warp_size.into(),
                "%nsmid" => GPU.multiprocessors.into(),
                "%nwarpid" => (GPU.max_threads_per_multiprocessor / GPU.warp_size).into(),
                // Only a cooperative launch sets these, and the simulator has none.
                "%envreg1" | "%envreg2" => 0,
                _ => return special(name).map(|special| self.temporary(Op::Special(special), &[])),
            },
        };
        Some(self.linker.constant(value))
    }

    fn register(&mut self, name: &'a str) -> Option<(Slot, Type)> {
        match self.lookup(name) {
            Some(Binding::Register(slot, ty)) => Some((slot, ty)),
            _ => (name == "_").then(|| (self.fresh(), Type::B64)),
        }
    }

    pub fn destination(&mut self, operand: &'a Operand<'a>) -> Option<(Slot, Type)> {
        let [Operand::Name(name, 0)] = *items(operand) else { return None };
        self.register(name)
    }

    /// `d` or `d|p`.
    pub fn destination_pair(&mut self, operand: &'a Operand<'a>) -> Option<(Slot, Option<Slot>)> {
        match *operand {
            Operand::Pair(first, second) => {
                Some((self.register(first)?.0, Some(self.register(second)?.0)))
            }
            _ => Some((self.destination(operand)?.0, None)),
        }
    }
}

/// The items of a list, or a lone operand.
pub fn items<'o, 'a>(operand: &'o Operand<'a>) -> &'o [Operand<'a>] {
    if let Operand::List(items) = operand { items } else { std::slice::from_ref(operand) }
}

/// The type of each of the `parts` that make up a `whole`.
fn part_of(whole: Type, parts: &[Operand]) -> Option<Type> {
    (matches!(parts.len(), 2 | 4) && whole.bits >= 16)
        .then(|| Type { class: Class::Bits, bits: whole.bits / parts.len() as u32 })
}

fn special(name: &str) -> Option<Special> {
    let (name, axis) = name.split_once('.').unwrap_or((name, ""));
    let axis = ["x", "y", "z"].iter().position(|&known| known == axis);
    let lane_mask = |lower, own, higher| Special::LaneMask { lower, own, higher };
    Some(match name {
        "%tid" => Special::ThreadIndex(axis?),
        "%ntid" => Special::BlockSize(axis?),
        "%ctaid" => Special::BlockIndex(axis?),
        "%nctaid" => Special::GridSize(axis?),
        "%laneid" => Special::Lane,
        "%warpid" => Special::Warp,
        "%smid" => Special::Multiprocessor,
        "%lanemask_eq" => lane_mask(false, true, false),
        "%lanemask_lt" => lane_mask(true, false, false),
        "%lanemask_le" => lane_mask(true, true, false),
        "%lanemask_gt" => lane_mask(false, false, true),
        "%lanemask_ge" => lane_mask(false, true, true),
        "%clock" | "%globaltimer_lo" => Special::Clock(32),
        "%clock64" | "%globaltimer" => Special::Clock(64),
        "%dynamic_smem_size" => Special::DynamicSharedBytes,
        _ => return None,
    })
}
