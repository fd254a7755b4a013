//! Kernels: small programs over vectors, each of which one [`Op::Kernel`](super::Op::Kernel) runs.
//!
//! A kernel is a list of [`Step`]s over variables that may be set many times. Its loops, its unrolling, its masked last
//! round and its reductions are all spelled out, so a backend only chooses instructions and registers. It calls
//! nothing, never polls and never throws. It uses only what its [`VectorUnit`] supports.
//!
//! Jumps go forwards, or back to the label that starts a loop, and loops nest. A variable is first set where that comes
//! before all its uses on every path, so one that a loop carries round is set before the loop. It is therefore live
//! from its first step to its last, and to the end of each loop that it enters from outside.

mod print;
mod unit;

use classfile::{BasicType, BinaryOp};
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use smallvec::SmallVec;

use super::{Function, Value};
pub use unit::VectorUnit;

/// Names one of a graph's kernels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct KernelId(u32);
entity_impl!(KernelId, "kernel");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(u32);
entity_impl!(Var, "x");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label(u32);
entity_impl!(Label, "L");

#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub unit: VectorUnit,
    pub vars: PrimaryMap<Var, Shape>,
    /// Words, one for each argument of the node: a `long`, or a reference as its address.
    pub params: Vec<Var>,
    /// It ends by running past the last.
    pub steps: Vec<Step>,
    /// Words, which [`Op::KernelResult`](super::Op::KernelResult) reads as `long`s.
    pub results: Vec<Var>,
    /// The node whose work is done where a variable is set, for people who read the code.
    pub credits: SecondaryMap<Var, Option<Value>>,
    /// How many of the [shared words](Operation::Words) its own steps use.
    pub words: u32,
}

/// So many `byte`s, `short`s, `int`s, `long`s, `float`s or `double`s. The count is a power of two.
///
/// On a wide unit they fill at most a register, and what lies beyond them in the register is undefined. On the
/// [baseline](VectorUnit::Baseline) they fill one or more whole registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lanes {
    pub ty: BasicType,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// 64 bits in a general register.
    Word,
    Vector(Lanes),
    /// A truth for each lane. Without [mask registers](VectorUnit::has_mask_registers) it is a vector of all ones or
    /// all zeros in integer lanes, which are as large as those of whatever it is used with. With them, only the count
    /// matters.
    Mask(Lanes),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Var(Var),
    /// Only where an operation says so.
    Immediate(i32),
}

/// `base + index × scale + offset`, with no alignment. The scale is 1, 2, 4 or 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Var,
    pub index: Option<Var>,
    pub scale: u8,
    pub offset: i32,
}

/// On floating-point lanes only `NotEqual` holds for NaN. The unsigned ones are for integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Below,
    BelowOrEqual,
}

/// How the lanes of a vector become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Add,
    And,
    Or,
    Xor,
    Min,
    Max,
}

/// Operands are listed in brackets. Unless it says otherwise, they have the shape of the result. Integers wrap, and
/// floating-point numbers behave as in Java.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// `[any]`
    Copy,
    /// The address of the words that hold the node's arguments at the start, and [its outputs](super::Op::Output) at the
    /// end. Only on a wide unit.
    Words,
    /// The bits of a word, or of each lane of a vector, or zero or not for each lane of a mask.
    Constant(Box<[i64]>),
    /// `[left, right]`. Words have `Add`, `Sub`, `Mul`, the bitwise operations and the shifts, and their right operand
    /// may be immediate. Masks have `And`, `Or` and `Xor`. Vectors shift by an immediate or a vector (on the baseline,
    /// a word), and the count is less than the lane's bits. Only floating-point lanes divide.
    Binary(BinaryOp),
    /// `[left, right]`: `left & !right`, of masks.
    AndNot,
    /// `[operands]`. A count of bits yields lanes like its operand's, and `Reinterpret` any vector of the same bytes
    /// (on a wide unit, of any number of bytes).
    /// Words have only `Min`, `Max` and `Negate`.
    Function(Function),
    /// `[left, right]`, floating-point: the left if it is less (for `Min`) or greater (for `Max`), and else the right.
    Prefer(Fold),
    /// `[vector, immediate]`
    RotateLeft,
    /// `[vector]` or `[mask]` with as many lanes of another type, as a Java cast makes them: between any two integer
    /// types, and between any two of `int`, `long`, `float` and `double`.
    Convert,
    /// `[vector]` with as many lanes of a narrower integer type, read as unsigned.
    ZeroExtend,
    /// `[word]`: its low bits, as a Java cast to this integer type and back to `long`.
    Extend(BasicType),
    /// `[word]`: its low bits in every lane.
    Splat,
    /// `[vector, vector]`: a mask.
    Compare(Relation),
    /// `[mask, if true, if false]`
    Blend,
    /// `[vector, vector]`: for each lane, the one of this number among the first's lanes and then the second's.
    Shuffle(Box<[u8]>),
    /// `[vector, integers]`: for each lane, the first's lane whose number the second has there. With AVX-512 a
    /// third operand may follow, whose lanes are numbered on from the first's.
    Permute,
    /// `[vector, mask]`: the lanes where the mask holds, moved together from the first on. The others are zero.
    Compress,
    /// `[vector, mask]`: the lanes from the first on, moved apart to where the mask holds. The others are zero.
    Expand,
    /// `[bytes, bytes]`: in each `long`, the sum of the eight distances between its unsigned bytes.
    SumOfDistances,
    /// `[shorts, shorts]`: in each `int`, the sum of the two products of its signed `short`s.
    SumOfProducts,

    /// `[word]`: a mask of so many lanes from the first on. The word is from zero to their count.
    FirstLanes,
    /// `[mask]`: a word with a bit for each lane, the first lowest, and zeros above them.
    MaskBits,
    /// `[word]`: a mask of its lowest bits.
    MaskOfBits,
    /// `[vector]`: a word whose low bits are the first lane's. The others are undefined.
    FirstLane,
    /// `[left, right, if true, if false]`, all words. All but the first may be immediate.
    Select(Relation),
    /// `[word]`: [`Function::BitCount`], [`Function::LeadingZeros`] or [`Function::TrailingZeros`] of its 64 bits.
    CountBits(Function),
    /// `[vector]`: a word, whose bits above the lane's are undefined. Floating-point lanes have `Min` and `Max`.
    Reduce(Fold),

    /// A word, from a value of this type: an integer extended as Java does, the bits of a floating-point number, or a
    /// reference as its address.
    LoadWord(BasicType, Address),
    /// One element in every lane.
    LoadSplat(Address),
    /// `[]` or `[mask]`: consecutive elements. A lane that the mask leaves out is not read, and is zero.
    Load(Address),
    /// `[mask]`: like `Load`, where the address's index is a vector of as many `int`s. For lanes of 4 or 8 bytes.
    Gather(Address),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Always,
    /// Of words.
    Compare(Relation, Var, Operand),
    /// Some lane of the mask holds.
    Any(Var),
    /// No lane of the mask holds.
    None(Var),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// The variable may be among the operands.
    Set(Var, Operation, SmallVec<[Operand; 3]>),
    /// Consecutive elements. A lane that the mask leaves out is not written.
    Store {
        to: Address,
        value: Var,
        mask: Option<Var>,
    },
    Label(Label),
    Jump(Test, Label),
}

impl Kernel {
    /// The node that a step stands for. A store is credited like its value.
    pub fn credit(&self, step: &Step) -> Option<Value> {
        self.credits[if let Step::Store { value, .. } = *step { value } else { step.target()? }]
    }
}

impl Fold {
    /// What combines two lanes.
    pub fn operation(self) -> Operation {
        match self {
            Fold::Add => Operation::Binary(BinaryOp::Add),
            Fold::And => Operation::Binary(BinaryOp::And),
            Fold::Or => Operation::Binary(BinaryOp::Or),
            Fold::Xor => Operation::Binary(BinaryOp::Xor),
            Fold::Min => Operation::Function(Function::Min),
            Fold::Max => Operation::Function(Function::Max),
        }
    }
}

impl Lanes {
    pub fn bytes(self) -> u32 {
        self.ty.size() * self.count
    }

    pub fn is_floating(self) -> bool {
        matches!(self.ty, BasicType::Float | BasicType::Double)
    }
}

impl Shape {
    pub fn lanes(self) -> Option<Lanes> {
        if let Shape::Vector(lanes) | Shape::Mask(lanes) = self { Some(lanes) } else { None }
    }
}

impl From<Var> for Operand {
    fn from(var: Var) -> Operand {
        Operand::Var(var)
    }
}

impl Operand {
    pub fn var(self) -> Option<Var> {
        if let Operand::Var(var) = self { Some(var) } else { None }
    }
}

impl Operation {
    pub fn address(&self) -> Option<Address> {
        use Operation::*;
        if let LoadWord(_, at) | LoadSplat(at) | Load(at) | Gather(at) = *self { Some(at) } else { None }
    }
}

impl Step {
    /// The variable that it sets.
    pub fn target(&self) -> Option<Var> {
        if let Step::Set(target, ..) = *self { Some(target) } else { None }
    }

    /// The variables that it reads.
    pub fn sources(&self) -> SmallVec<[Var; 4]> {
        let (address, mut sources): (_, SmallVec<_>) = match *self {
            Step::Set(_, ref operation, ref operands) => {
                (operation.address(), operands.iter().filter_map(|operand| operand.var()).collect())
            }
            Step::Store { to, value, mask } => (Some(to), [value].into_iter().chain(mask).collect()),
            Step::Jump(Test::Compare(_, left, right), _) => (None, [left].into_iter().chain(right.var()).collect()),
            Step::Jump(Test::Any(mask) | Test::None(mask), _) => (None, [mask].into_iter().collect()),
            Step::Label(_) | Step::Jump(Test::Always, _) => (None, SmallVec::new()),
        };
        sources.extend(address.into_iter().flat_map(|address| [address.base].into_iter().chain(address.index)));
        sources
    }
}
