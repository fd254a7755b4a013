//! The way back from the graph to the bytecode: origins, inlining scopes and frame states.

use std::ops::Range;

use classfile::BasicType;
use cranelift_entity::entity_impl;
use regcode::{Position, Reg};

use super::Value;
use crate::vm::{ClassId, MethodId, ObjectId};

/// One inlined call, or the compiled method itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Scope(u32);
entity_impl!(Scope, "scope");

#[derive(Clone, Debug)]
pub struct ScopeData {
    pub method: MethodId,
    pub caller: Option<Origin>,
    /// The first register that is a stack entry.
    pub stack_start: u16,
    /// What the method's handlers cover.
    pub handled: Vec<Range<Position>>,
    /// Where a handler of the method would catch an `OutOfMemoryError`.
    pub error_ranges: Vec<Range<Position>>,
}

/// The instruction that a node came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    pub scope: Scope,
    pub position: Position,
    /// In the bytecode.
    pub offset: u16,
}

/// What the optimizer decided about an instruction, in words for people.
#[derive(Clone, Debug)]
pub struct Decision {
    pub origin: Origin,
    /// The callee, if the decision is about a call.
    pub about: Option<MethodId>,
    pub text: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct State(u32);
entity_impl!(State, "state");

/// An interpreted frame. The innermost is about to run the instruction at `origin`; each caller waits in its call.
#[derive(Clone, Debug, PartialEq)]
pub struct FrameState {
    pub origin: Origin,
    /// Shared among all the states of one inlined call.
    pub caller: Option<State>,
    /// The live registers only.
    pub registers: Vec<(Reg, Value)>,
    /// In an innermost state: the removed objects that any of the frames can reach.
    pub objects: Vec<VirtualObject>,
    /// In an innermost state: objects, each with how many more times the frames have locked it than the code has.
    pub locks: Vec<(Value, i32)>,
}

/// An object to allocate when the interpreter takes over.
#[derive(Clone, Debug, PartialEq)]
pub struct VirtualObject {
    /// The [`Op::Virtual`](super::Op::Virtual) that stands for it in registers and fields.
    pub identity: Value,
    pub class: ClassId,
    /// For an array.
    pub length: Option<u32>,
    /// What is not zero, by offset from the start of the object. For an array, by index; or else one
    /// vector or mask, which is all of it.
    pub fields: Vec<(u32, BasicType, Value)>,
    /// How many times its monitor must be entered.
    pub locks: u32,
    /// For an [`Op::Box`](super::Op::Box).
    pub cache: Option<ObjectId>,
}

impl FrameState {
    /// The values of this frame and its objects, without those of its callers.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        let fields = self.objects.iter().flat_map(|object| &object.fields).map(|field| field.2);
        self.registers.iter().map(|register| register.1).chain(fields).chain(self.locks.iter().map(|lock| lock.0))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let fields = self.objects.iter_mut().flat_map(|object| &mut object.fields).map(|field| &mut field.2);
        self.registers
            .iter_mut()
            .map(|register| &mut register.1)
            .chain(fields)
            .chain(self.locks.iter_mut().map(|lock| &mut lock.0))
    }
}

/// What compiled code assumed. Once that has failed at a site, it is not assumed there again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Reason {
    NullCheck,
    BoundsCheck,
    CastCheck,
    StoreCheck,
    DivisionByZero,
    NegativeSize,
    UntakenBranch,
    Unlinked,
    Exception,
    ReceiverClass,
    /// An [`Assumption`](super::Assumption), or any other that the code has made.
    Assumption,
    ArrayClass,
    Intrinsic,
    /// A guard before a loop, which stands for checks in all its iterations.
    LoopPredicate,
    /// A loop's counter does not overflow.
    LoopLimit,
    /// A call is too rare to be worth the time that inlining it takes.
    RareCall,
}

impl Reason {
    /// Whether the instruction throws when the assumption is false.
    pub fn throws(self) -> bool {
        use Reason::*;
        matches!(self, NullCheck | BoundsCheck | CastCheck | StoreCheck | DivisionByZero | NegativeSize | Exception)
    }

    /// Whether a failure at one site holds for its whole method, which would otherwise fail at each in turn.
    pub fn is_per_method(self) -> bool {
        self == Reason::ArrayClass
    }

    /// What happened, when the assumption has failed.
    pub fn describe(self) -> &'static str {
        match self {
            Reason::NullCheck => "null reference",
            Reason::BoundsCheck => "index out of bounds",
            Reason::CastCheck => "failed cast",
            Reason::StoreCheck => "failed array store",
            Reason::DivisionByZero => "division by zero",
            Reason::NegativeSize => "negative array size",
            Reason::UntakenBranch => "new branch taken",
            Reason::Unlinked => "new code reached",
            Reason::Exception => "first exception",
            Reason::ReceiverClass => "new class seen",
            Reason::Assumption => "assumption broken",
            Reason::ArrayClass => "array of a subclass",
            Reason::Intrinsic => "unusual arguments",
            Reason::LoopPredicate => "check before loop failed",
            Reason::RareCall => "grown hot",
            Reason::LoopLimit => "loop counter may overflow",
        }
    }
}
