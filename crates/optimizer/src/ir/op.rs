//! The operations of the graph, and their effects.

use classfile::{BasicType, BinaryOp, InvokeKind};
use regcode::{Intrinsic, MemoryOrder};

use super::kernel::KernelId;
use super::{Access, Assumption, Constant, LaneOp, Memory, Reason, SwitchCases, Type};
use crate::vm::{ClassId, Dispatch, MethodId};

/// Each is false if an operand is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Less,
    /// For floating-point numbers only.
    LessOrEqual,
    /// Unsigned, for integers only.
    Below,
}

/// Arithmetic beyond the binary bytecodes, with the meaning of the JDK's method of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Negate,
    Abs,
    Min,
    Max,
    MultiplyHigh,
    UnsignedMultiplyHigh,
    /// The three counts yield an `int`, whatever they count in.
    BitCount,
    LeadingZeros,
    TrailingZeros,
    ReverseBytes,
    /// The same bits as the node's type.
    Reinterpret,
    /// An `int` as an unsigned `long`.
    ZeroExtend,
    Sqrt,
    Floor,
    Ceil,
    Rint,
    Fma,
    Sin,
    Cos,
    Tan,
    Exp,
    Log,
    Log10,
    Pow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    /// `[.., expected, new]`. Like the others, it yields the old value.
    CompareAndExchange,
    Add,
    Exchange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fence {
    Acquire,
    Release,
    Full,
}

/// What an [`Op::Assert`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assertion {
    Range,
    NonNull,
    Class,
    Bounds,
    NonZero,
}

/// An instruction whose pool entry the runtime resolves each time. The arguments are the instruction's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Unlinked {
    Constant,
    GetStatic,
    PutStatic,
    GetField,
    PutField,
    Invoke(InvokeKind),
    New,
    NewArray,
    NewMultiArray,
    CheckCast,
    InstanceOf,
}

/// Slow work that the runtime does. It can run any Java code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RuntimeCall {
    ThrowNullPointer,
    /// `[index, length]`
    ThrowOutOfBounds,
    ThrowDivisionByZero,
    /// `[length]`
    ThrowNegativeSize,
    /// `[object]`
    ThrowClassCast(ClassId),
    /// `[value]`
    ThrowArrayStore,
    /// The number is an index into the pool of the method that the node came from.
    Unlinked(Unlinked, u16),
}

/// Arguments are listed in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // In no block's list of nodes.
    Const(Constant),
    Param,
    /// The identity of an object whose allocation was removed. Only frame states use it.
    Virtual,

    // Pure.
    /// `[left, right]`, as in Java. An integer divisor is not zero.
    Binary(BinaryOp),
    Function(Function),
    /// `[number]`, as a Java cast. To `Boolean` keeps the lowest bit.
    Convert(BasicType),
    /// `[condition, if true, if false]`
    Select,
    /// `[value, witness]`: the value, of which the witness proves more. That is an anchor, a guard, another form of the
    /// value, or a length that stamps show the value to be below.
    Refine,
    /// `[array]`
    ArrayLength,
    CurrentThread,
    Lanes(LaneOp),

    // Conditions, which are pure too.
    /// `[left, right]`
    Compare(Comparison),
    /// `[condition]`
    Not,
    /// `[object or null]`
    InstanceOf {
        class: ClassId,
        if_null: bool,
    },
    /// `[object]`: its class is exactly this one.
    HasClass(ClassId),
    /// `[object]`
    HasFinalizer,
    /// `[object, object]`
    SameClass,
    /// `[array, value or null]`: the store check.
    CanStore,
    /// `[subject]`: the code was still valid at some time when the subject already existed. `[]`: it is now.
    Assumed(Assumption),

    /// `[condition]` or `[condition, subject]`: leaves for the interpreter unless the condition is as `expected`.
    /// Yields the subject.
    Guard {
        expected: bool,
        reason: Reason,
    },
    /// `[condition]`: ends the process unless it holds.
    Assert(Assertion),
    /// Stays where it is, as a witness of whatever is true there.
    Anchor,
    /// Ends a preheader, and keeps the state before the loop for guards that move there. Its origin is the header.
    LoopEntry,
    /// Leaves for the interpreter once in many runs, to say that the calls after it deserve to be inlined.
    Tick,
    /// Keeps the state at the method's entry, to leave in if the code is invalidated at the check of the stack.
    Prologue,
    /// Lets the thread be stopped. With a state, it leaves for the interpreter if the code is invalid after a stop.
    Poll,
    /// `[array, long]`: its address plus so many bytes, as a `long` that stands for the array in element accesses. It
    /// stays where it is, and no safepoint comes between it and its uses.
    Displace,

    /// `[..location]`
    Load(Access),
    /// `[..location, value]`. The value is truncated. `barrier` says whether the collector must be told.
    Store {
        access: Access,
        barrier: bool,
    },
    /// `[..location]` or `[..location, mask]`: consecutive lanes, or those that a vector of indexes names. A lane that the
    /// mask leaves out is not read, and is zero.
    LoadLanes(Access),
    /// `[..location, vector]` or `[..location, vector, mask]`
    StoreLanes(Access),
    /// `[array, index, count, byte]`: sets every byte of so many elements.
    Fill(BasicType),
    /// `[source, index, destination, index, count]`: copies between ranges that exist, and may overlap. References
    /// must be fit to store.
    Move(BasicType),
    /// `[..location, operands]`
    Atomic(AtomicOp, Access),
    Fence(Fence),
    /// `[object]`, or `[]` if that is not known: orders the stores to its final fields before any later store.
    Publish,
    /// `[object]`: keeps it from being collected until here.
    KeepAlive,
    /// Any values: they must really be computed, and objects among them allocated, although nothing reads them.
    Blackhole,
    /// A zeroed instance of an initialised class.
    New {
        class: ClassId,
        size: u32,
    },
    /// `[length]`, which is not negative.
    NewArray {
        class: ClassId,
        element: BasicType,
    },
    /// `[value, cache]`, as `Integer.valueOf` and its kin: the cache's box for the value if it has one, or a new one.
    Box {
        class: ClassId,
        field: Access,
        /// The length of the cache.
        cached: u32,
    },
    /// `[lanes]`, of type `ty`: a new array of them, which is never changed. A mask's has `boolean`s.
    Pack {
        class: ClassId,
        ty: Type,
    },
    /// `[object]`: its `java.lang.Class`, which is allocated on first use.
    MirrorOf,
    /// `[object]`
    MonitorEnter,
    /// `[object]`
    MonitorExit,
    /// Initialises the class unless that has been done.
    Initialize(ClassId),
    /// The arguments, with a receiver that is not null.
    Call(MethodId, Dispatch),
    /// A routine of the runtime that neither throws nor collects. It takes its method's arguments, and yields a
    /// `long`: the result, or [`Intrinsic::DECLINED`] having changed nothing. It may be dropped if it writes nothing.
    Leaf {
        routine: Intrinsic,
        reads: Memory,
        writes: Memory,
    },
    /// Runs a [kernel](super::kernel) on `long`s and references. It is no safepoint, and yields nothing itself.
    Kernel {
        kernel: KernelId,
        writes: Memory,
    },
    /// `[kernel]`: its result of this number, as a `long`. It stays in the kernel's block.
    KernelResult(u8),
    /// `[kernel]`: the value that it has left in its words, from this one on.
    Output(u32),
    Runtime(RuntimeCall),
    /// The exception that the predecessor's last node threw.
    Caught,

    // These end a block.
    /// The arguments are the successor's parameters.
    Jump,
    /// `[condition]`: the first successor if it holds.
    Branch,
    /// `[key]`: the first successor is the default.
    Switch(SwitchCases),
    /// `[]` or `[value]`
    Return,
    /// `[exception]`, which leaves the compiled method.
    Unwind,
    /// `[]` goes on in the interpreter; `[exception]` has the interpreter throw it.
    Deoptimize(Reason),
    Unreachable,
}

impl Op {
    /// Its value depends on its arguments alone, and it has no effect.
    pub fn is_pure(self) -> bool {
        use Op::*;
        matches!(self, Binary(_) | Function(_) | Convert(_) | Select | Refine | ArrayLength | CurrentThread | Lanes(_))
            || self.is_condition()
    }

    /// Only a kernel can do it.
    pub fn is_on_lanes(self) -> bool {
        matches!(self, Op::Lanes(_) | Op::LoadLanes(_) | Op::StoreLanes(_) | Op::Pack { .. })
    }

    pub fn is_condition(self) -> bool {
        use Op::*;
        matches!(self, Compare(_) | Not | InstanceOf { .. } | HasClass(_) | SameClass | CanStore | Assumed(_))
            || self == HasFinalizer
    }

    /// It can only be the end of a block.
    pub fn is_control(self) -> bool {
        use Op::*;
        matches!(self, Jump | Branch | Switch(_) | Return | Unwind | Deoptimize(_) | Unreachable)
    }

    pub fn is_allocation(self) -> bool {
        matches!(self, Op::New { .. } | Op::NewArray { .. })
    }

    /// It yields an object that may be new.
    pub fn makes_object(self) -> bool {
        self.is_allocation() || matches!(self, Op::Box { .. } | Op::Pack { .. })
    }

    /// It can throw `OutOfMemoryError`, and nothing else.
    pub fn may_allocate(self) -> bool {
        self.makes_object() || self == Op::MirrorOf
    }

    /// It reads its first argument, which must not be null and must have that field or those elements.
    pub fn reads_object(self) -> bool {
        match self {
            Op::Load(access) => access.location.is_in_object(),
            _ => matches!(self, Op::ArrayLength | Op::CanStore),
        }
    }

    /// A pass may run it earlier than the program would, wherever its arguments are available.
    pub fn may_rise(self) -> bool {
        match self {
            Op::Load(access) => access.order == MemoryOrder::Plain && !access.location.is_raw(),
            _ => self.is_pure() || matches!(self, Op::Guard { .. }),
        }
    }

    /// It can run any Java code.
    pub fn is_call(self) -> bool {
        matches!(self, Op::Call(..) | Op::Runtime(_) | Op::Initialize(_))
    }

    pub fn can_throw(self) -> bool {
        self.is_call() || self.may_allocate()
    }

    /// A collection can happen during it.
    pub fn is_safepoint(self) -> bool {
        self.can_throw() || matches!(self, Op::Poll | Op::MonitorEnter)
    }

    /// It may be dropped if its value is not used.
    pub fn is_removable(self) -> bool {
        match self {
            Op::Load(access) => access.order == MemoryOrder::Plain,
            Op::Leaf { writes, .. } => writes == Memory::None,
            Op::LoadLanes(_) | Op::Pack { .. } | Op::Output(_) => true,
            // An array's allocation stays for the `OutOfMemoryError` that a huge one must raise.
            _ => {
                self.is_pure()
                    || matches!(self, Op::Param | Op::Anchor | Op::New { .. } | Op::Box { .. } | Op::MirrorOf)
            }
        }
    }

    /// The interpreter must not run it a second time, so no frame state from before it serves after it.
    pub fn has_side_effect(self) -> bool {
        !matches!(self, Op::Load(_) | Op::Fence(_)) && self.writes() != Memory::None
    }

    pub fn reads(self) -> Memory {
        match self {
            Op::Load(access) if access.order <= MemoryOrder::Opaque => access.memory(),
            Op::Store { access, .. } if access.order <= MemoryOrder::Opaque => Memory::None,
            Op::Leaf { reads, .. } => reads,
            Op::LoadLanes(access) => access.memory(),
            Op::Publish | Op::Kernel { .. } => Memory::Any,
            _ => self.writes(),
        }
    }

    /// What may hold other values afterwards. Synchronisation counts as a write of everything, and an opaque load as
    /// a write of what it reads, which keeps it from being merged or hoisted.
    pub fn writes(self) -> Memory {
        match self {
            Op::Load(Access { order: MemoryOrder::Plain, .. }) => Memory::None,
            Op::Load(access) | Op::Store { access, .. } if access.order <= MemoryOrder::Opaque => access.memory(),
            Op::Load(_) | Op::Store { .. } | Op::Atomic(..) | Op::Fence(_) => Memory::Any,
            Op::MonitorEnter | Op::MonitorExit => Memory::Any,
            Op::Leaf { writes, .. } | Op::Kernel { writes, .. } => writes,
            Op::StoreLanes(access) => access.memory(),
            Op::Fill(element) | Op::Move(element) => Memory::Elements(element),
            _ if self.is_call() => Memory::Any,
            _ => Memory::None,
        }
    }
}
