//! A kernel as the simulator runs it: names resolved, opcodes decoded, blocks in running order.

use std::ops::Range;
use std::sync::Arc;

use crate::alu::{Combine, Formula};

use crate::ptx::{Label, Space};
use crate::{Place, Source};

/// An index into [`Program::code`].
pub type Pc = u32;
/// An index into [`Program::places`].
pub type PlaceId = u32;

/// The place of library code, which has no lines: it counts as the line that called it.
pub const CALLER: PlaceId = PlaceId::MAX;

/// One kernel, with the functions that it may call.
#[derive(Default)]
pub struct Program {
    pub name: String,
    pub code: Vec<Instruction>,
    /// The kernel comes first.
    pub functions: Vec<Function>,
    pub registers: usize,
    pub constants: Vec<u64>,
    /// Works out those constants that depend on the launch.
    pub prelude: Vec<Instruction>,
    pub parameters: Vec<Range<usize>>,
    /// One for each parameter, or none if the module does not say.
    pub parameter_labels: Vec<Label>,
    pub shared: Vec<SharedArray>,
    pub max_threads: u32,
    pub required_block: Option<[u32; 3]>,
    pub places: Vec<Place>,
    pub sources: Arc<[Source]>,
}

impl Program {
    pub fn static_shared_bytes(&self) -> u32 {
        self.shared.iter().filter_map(|array| array.bytes).fold(0, u32::saturating_add)
    }
}

pub struct SharedArray {
    pub label: Label,
    /// `None` for dynamic shared memory, whose size the launch gives.
    pub bytes: Option<u32>,
}

#[derive(Default)]
pub struct Function {
    pub name: String,
    /// What a pointer to this function holds.
    pub address: u64,
    pub entry: Pc,
    /// Functions do not share registers, so only a recursive call has any to save.
    pub registers: Range<usize>,
    /// Where each local variable and call parameter lies in the stack frame.
    pub variables: Vec<Range<usize>>,
    pub frame_bytes: usize,
    /// Indices into `variables`.
    pub parameters: Vec<usize>,
    pub results: Vec<usize>,
}

/// A register, or one of the program's constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(u32);

impl Slot {
    const CONSTANT: u32 = 1 << 31;
    /// The constant 0, which also fills the operands that an instruction does not have.
    pub const ZERO: Self = Self(Self::CONSTANT);

    pub fn register(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn constant(index: usize) -> Self {
        Self(index as u32 | Self::CONSTANT)
    }

    #[inline(always)]
    pub fn is_register(self) -> bool {
        self.0 & Self::CONSTANT == 0
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & !Self::CONSTANT) as usize
    }
}

pub struct Instruction {
    pub op: Op,
    /// The predicate, and the value that it must have for a lane to take part.
    pub guard: Option<(Slot, bool)>,
    pub reads: [Slot; 5],
    pub writes: [Slot; 4],
    pub place: PlaceId,
    /// False for the extra steps that lowering adds, so that counts are of PTX instructions.
    pub counted: bool,
}

impl Instruction {
    pub fn new(op: Op, reads: &[Slot], writes: &[Slot], place: PlaceId) -> Self {
        let padded = |slots: &[Slot], at: usize| slots.get(at).copied().unwrap_or(Slot::ZERO);
        let (reads, writes) = (
            std::array::from_fn(|at| padded(reads, at)),
            std::array::from_fn(|at| padded(writes, at)),
        );
        Self { op, guard: None, reads, writes, place, counted: false }
    }

    /// The registers that it reads, the guard among them.
    pub fn inputs(&self) -> impl Iterator<Item = Slot> {
        self.reads
            .into_iter()
            .chain(self.guard.map(|(predicate, _)| predicate))
            .filter(|slot| slot.is_register())
    }

    pub fn outputs(&self) -> impl Iterator<Item = Slot> {
        self.writes.into_iter().filter(|slot| slot.is_register())
    }
}

/// Until a function is laid out, the `Pc`s in its ops are label numbers.
pub enum Op {
    Compute(Formula),
    Special(Special),
    /// Bytes of the kernel's arguments.
    Argument(Range<usize>),
    /// The address of one of the function's variables.
    FrameAddress(usize),
    /// Reads an address and the values to store, and writes the values loaded.
    Access(Box<Access>),
    Fence(Scope),
    Jump(Pc),
    /// Jumps to the target that it reads the index of.
    Switch(Vec<Pc>),
    /// The end of a loop, where lanes gather before they go round again.
    Repeat(Pc),
    Call(Box<Call>),
    Return,
    Exit,
    Trap,
    /// Reads the barrier's number, its thread count or 0, and a predicate to reduce.
    Barrier(BarrierKind),
    /// Reads the mask of lanes, then its operands.
    Collective(Collective),
    Nothing,
}

#[derive(Clone, Copy, Debug)]
pub enum Special {
    /// With the axis, from 0 for x.
    ThreadIndex(usize),
    BlockSize(usize),
    BlockIndex(usize),
    GridSize(usize),
    Lane,
    Warp,
    Multiprocessor,
    /// Which of the lower lanes, the lane itself and the higher lanes the mask holds.
    LaneMask {
        lower: bool,
        own: bool,
        higher: bool,
    },
    ActiveMask,
    /// Counts instructions, in this many bits.
    Clock(u32),
    DynamicSharedBytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Block,
    Device,
}

pub struct Access {
    pub action: Action,
    /// `None` for a generic address.
    pub space: Option<Space>,
    pub offset: i64,
    pub element_bytes: u32,
    pub elements: u32,
    /// A signed load fills this many bits of its register.
    pub sign_extend_to: Option<u32>,
    pub strength: Strength,
    pub acquires: bool,
    pub releases: Option<Scope>,
    /// Whether it is a compare-and-swap, whose first value is the one that it expects.
    pub compares: bool,
    /// Whether it is in a loop that waits for this one address to change.
    pub polls: bool,
    /// The bytes, counted from its own address, that it and the loads beside it cover without a
    /// gap: as far as the code shows, the struct that it loads a piece of.
    pub neighbourhood: Range<i64>,
}

impl Access {
    #[inline(always)]
    pub fn bytes(&self) -> u32 {
        self.element_bytes * self.elements
    }

    #[inline(always)]
    pub fn role(&self) -> Role {
        match (&self.action, self.strength) {
            (Action::Load, Strength::Atomic) => Role::AtomicRead,
            (Action::Load, Strength::Volatile) if self.polls => Role::AtomicRead,
            (Action::Load, _) => Role::Read,
            (Action::Store, Strength::Plain) => Role::Write,
            (Action::Store, Strength::Volatile) => Role::VolatileWrite,
            (Action::Store | Action::Update(_), _) => Role::AtomicWrite,
        }
    }
}

pub enum Action {
    Load,
    Store,
    Update(Combine),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Plain,
    Volatile,
    Atomic,
}

/// An access, as far as races go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Read,
    Write,
    /// A write, except that it may set a flag that others poll.
    VolatileWrite,
    /// An atomic load, or a volatile one that polls.
    AtomicRead,
    AtomicWrite,
}

impl Role {
    pub fn writes(self) -> bool {
        !matches!(self, Self::Read | Self::AtomicRead)
    }
}

pub struct Call {
    pub callee: Callee,
    /// Indices into the caller's variables.
    pub arguments: Vec<usize>,
    pub results: Vec<usize>,
}

#[derive(Clone, Copy)]
pub enum Callee {
    Function(usize),
    /// The function whose address the instruction reads.
    Pointer,
    Printf,
    AssertFail,
    Malloc,
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BarrierKind {
    Wait,
    /// Counts as arrived, and goes on.
    Arrive,
    Count,
    All,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collective {
    Sync,
    ShuffleUp,
    ShuffleDown,
    ShuffleXor,
    ShuffleIndex,
    Ballot,
    All,
    Any,
    Uniform,
    MatchAny,
    MatchAll,
}
