//! PTX as it is written: its syntax tree, which borrows from the text.

mod notes;
mod parse;
mod types;

pub use notes::{Label, Notes};
pub use parse::parse;
pub use types::{Class, Opcode, Type};

#[derive(Debug, Default)]
pub struct File<'a> {
    /// The number and path of each `.file`.
    pub paths: Vec<(u32, &'a str)>,
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Register,
    Parameter,
    Local,
    Shared,
    Global,
    Constant,
}

impl Space {
    pub fn named(word: &str) -> Option<Self> {
        Some(match word {
            "reg" => Self::Register,
            "param" | "param::entry" | "param::func" => Self::Parameter,
            "local" => Self::Local,
            "shared" | "shared::cta" => Self::Shared,
            "global" => Self::Global,
            "const" => Self::Constant,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub space: Space,
    pub ty: Type,
    pub align: u64,
    /// `None` for an array declared with `[]`.
    pub elements: Option<u64>,
    /// `%r<8>` declares the eight registers `%r0` to `%r7`.
    pub family: Option<u64>,
    pub initial: Vec<Operand<'a>>,
}

impl Variable<'_> {
    pub fn bytes(&self) -> u64 {
        self.elements.unwrap_or(self.initial.len() as u64).saturating_mul(self.ty.bytes().into())
    }
}

#[derive(Debug)]
pub struct Function<'a> {
    pub name: &'a str,
    pub is_kernel: bool,
    pub results: Vec<Variable<'a>>,
    pub parameters: Vec<Variable<'a>>,
    /// Such as `maxntid` with its numbers.
    pub attributes: Vec<(&'a str, Vec<u32>)>,
    /// `None` for a declaration.
    pub body: Option<Vec<Statement<'a>>>,
}

/// File number, line and column.
pub type Location = (u32, u32, u32);

#[derive(Clone, Debug)]
pub enum Statement<'a> {
    OpenScope,
    CloseScope,
    Declare(Vec<Variable<'a>>),
    Label(&'a str),
    /// A named list of labels for `brx.idx`.
    BranchTargets(&'a str, Vec<&'a str>),
    Locate {
        at: Location,
        inlined_at: Option<Location>,
    },
    Instruction(Instruction<'a>),
    /// A pragma or a call's prototype, which only a compiler needs.
    Hint,
}

#[derive(Clone, Debug)]
pub struct Instruction<'a> {
    /// A `Name` or a `Not`.
    pub guard: Option<Operand<'a>>,
    /// With its modifiers, such as `ld.global.f32`.
    pub opcode: &'a str,
    pub operands: Vec<Operand<'a>>,
    pub text: &'a str,
}

#[derive(Clone, Debug)]
pub enum Operand<'a> {
    /// A register, label or symbol, plus an offset.
    Name(&'a str, i64),
    /// `!p`
    Not(&'a str),
    /// `d|p`
    Pair(&'a str, &'a str),
    Integer(u64),
    /// The bits of `0f3F800000`.
    Single(u32),
    Double(f64),
    /// `[base+offset]`
    Address(Option<&'a str>, i64),
    /// `{a, b}`, or a call's `(a, b)`.
    List(Vec<Operand<'a>>),
    /// `0xFF00(name+offset)` in an initialiser: the byte of an address that the mask picks.
    Byte(u64, &'a str, i64),
}
