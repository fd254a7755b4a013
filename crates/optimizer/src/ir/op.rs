//! The operations of the graph, and their effects.

use classfile::{BasicType, BinaryOp, InvokeKind, Kind};
use regcode::{Immediate, Intrinsic, MemoryOrder};

use super::{Reason, SwitchCases, VectorOp};
use crate::vm::{ClassId, Dispatch, FieldId, MethodId, ObjectId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    /// A condition.
    Bool,
    Int,
    Long,
    Float,
    Double,
    Reference,
    /// Of these lanes.
    Vector(BasicType),
}

impl Type {
    pub fn kind(self) -> Option<Kind> {
        Kind::ALL.into_iter().find(|&kind| Type::from(kind) == self)
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Type::Int | Type::Long)
    }

    pub fn is_floating(self) -> bool {
        matches!(self, Type::Float | Type::Double)
    }

    /// The width of a number.
    pub fn bits(self) -> u32 {
        if matches!(self, Type::Long | Type::Double) { 64 } else { 32 }
    }
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Type {
        match kind {
            Kind::Int => Type::Int,
            Kind::Long => Type::Long,
            Kind::Float => Type::Float,
            Kind::Double => Type::Double,
            Kind::Reference => Type::Reference,
        }
    }
}

impl From<BasicType> for Type {
    fn from(ty: BasicType) -> Type {
        ty.kind().into()
    }
}

/// Floating-point numbers are kept as their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Bool(bool),
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    Null,
    Object(ObjectId),
}

impl Constant {
    pub fn ty(self) -> Type {
        match self {
            Constant::Bool(_) => Type::Bool,
            Constant::Int(_) => Type::Int,
            Constant::Long(_) => Type::Long,
            Constant::Float(_) => Type::Float,
            Constant::Double(_) => Type::Double,
            Constant::Null | Constant::Object(_) => Type::Reference,
        }
    }

    /// What a new field or element holds.
    pub fn zero(ty: Type) -> Constant {
        match ty {
            Type::Float => Constant::Float(0),
            Type::Double => Constant::Double(0),
            Type::Reference => Constant::Null,
            _ => Constant::integer(ty, 0),
        }
    }

    /// A `long`, or an `int` of the low bits.
    pub fn integer(ty: Type, value: i64) -> Constant {
        if ty == Type::Long { Constant::Long(value) } else { Constant::Int(value as i32) }
    }

    pub fn as_integer(self) -> Option<i64> {
        match self {
            Constant::Int(value) => Some(value.into()),
            Constant::Long(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_floating(self) -> Option<f64> {
        match self {
            Constant::Float(bits) => Some(f32::from_bits(bits).into()),
            Constant::Double(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }
}

impl From<Immediate> for Constant {
    fn from(immediate: Immediate) -> Constant {
        match immediate {
            Immediate::Null => Constant::Null,
            Immediate::Int(value) => Constant::Int(value),
            Immediate::Long(value) => Constant::Long(value),
            Immediate::Float(value) => Constant::Float(value.to_bits()),
            Immediate::Double(value) => Constant::Double(value.to_bits()),
        }
    }
}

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

/// Where an access goes, and which arguments say so. The values that it stores follow them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// `[object]`
    Field { field: FieldId, offset: u32 },
    /// `[]`
    Static { field: FieldId, address: u32 },
    /// `[array, index]`. The index is within bounds, and is an `int` or a `long`.
    Element,
    /// `[byte array, index]`: two bytes of a UTF-16 string's array, counted in characters.
    CharOfBytes,
    /// `[object or null, long offset]`, as for `Unsafe`.
    Raw,
}

impl Location {
    pub fn arguments(self) -> usize {
        match self {
            Location::Static { .. } => 0,
            Location::Field { .. } => 1,
            Location::Element | Location::CharOfBytes | Location::Raw => 2,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// Elements of `boolean` arrays are accessed as `Byte`.
    pub ty: BasicType,
    pub location: Location,
    pub order: MemoryOrder,
}

impl Access {
    pub fn plain(ty: BasicType, location: Location) -> Access {
        Access { ty, location, order: MemoryOrder::Plain }
    }

    pub fn memory(self) -> Memory {
        match self.location {
            Location::Field { field, .. } | Location::Static { field, .. } => Memory::Field(field),
            Location::Element => Memory::Elements(self.ty),
            Location::CharOfBytes => Memory::Elements(BasicType::Byte),
            Location::Raw => Memory::Any,
        }
    }
}

/// An alias class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    None,
    Field(FieldId),
    Elements(BasicType),
    Any,
}

impl Memory {
    pub fn overlaps(self, other: Memory) -> bool {
        self != Memory::None && other != Memory::None && (self == other || self == Memory::Any || other == Memory::Any)
    }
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
    /// `[value, witness]`: the value, of which the witness (a guard, a refinement or an anchor) proves more.
    Refine,
    /// `[array]`
    ArrayLength,
    /// `[object]`: its `java.lang.Class`. It is a safepoint, as that is made on first use.
    MirrorOf,
    CurrentThread,
    Vector(VectorOp),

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
    /// `[object, object]`
    SameClass,
    /// `[array, value or null]`: the store check.
    CanStore,
    /// `[receiver]`: no class overrode the method at some time when the receiver already existed.
    NotOverridden(MethodId),

    /// `[condition]` or `[condition, subject]`: leaves for the interpreter unless the condition is as `expected`.
    /// Yields the subject.
    Guard {
        expected: bool,
        reason: Reason,
    },
    /// Stays where it is, as a witness of whatever is true there.
    Anchor,
    /// Ends a preheader, and keeps the state before the loop for guards that move there. Its origin is the header.
    LoopEntry,
    /// Leaves for the interpreter once in many runs, to say that the calls after it deserve to be inlined.
    Tick,
    /// Lets the thread be stopped.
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
    /// `[array, index, count, byte]`: sets every byte of so many elements.
    Fill(BasicType),
    /// `[..location, operands]`
    Atomic(AtomicOp, Access),
    Fence(Fence),
    /// `[object]`, or `[]` if that is not known: orders the stores to its final fields before any later store.
    Publish,
    /// `[object]`: keeps it from being collected until here.
    KeepAlive,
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
    },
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
        matches!(self, Binary(_) | Function(_) | Convert(_) | Select | Refine | ArrayLength | MirrorOf | CurrentThread)
            || matches!(self, Vector(_))
            || self.is_condition()
    }

    pub fn is_condition(self) -> bool {
        use Op::*;
        matches!(self, Compare(_) | Not | InstanceOf { .. } | HasClass(_) | SameClass | CanStore | NotOverridden(_))
    }

    /// It can only be the end of a block.
    pub fn is_control(self) -> bool {
        use Op::*;
        matches!(self, Jump | Branch | Switch(_) | Return | Unwind | Deoptimize(_) | Unreachable)
    }

    pub fn is_allocation(self) -> bool {
        matches!(self, Op::New { .. } | Op::NewArray { .. })
    }

    /// It may allocate.
    pub fn makes_object(self) -> bool {
        self.is_allocation() || matches!(self, Op::Box { .. })
    }

    /// It can run any Java code.
    pub fn is_call(self) -> bool {
        matches!(self, Op::Call(..) | Op::Runtime(_) | Op::Initialize(_))
    }

    pub fn can_throw(self) -> bool {
        self.is_call() || self.makes_object()
    }

    /// A collection can happen during it.
    pub fn is_safepoint(self) -> bool {
        self.can_throw() || matches!(self, Op::Poll | Op::MonitorEnter | Op::MirrorOf)
    }

    /// It may be dropped if its value is not used.
    pub fn is_removable(self) -> bool {
        match self {
            Op::Load(access) => access.order == MemoryOrder::Plain,
            Op::Leaf { writes, .. } => writes == Memory::None,
            // An array's allocation stays for the `OutOfMemoryError` that a huge one must raise.
            _ => self.is_pure() || matches!(self, Op::Param | Op::Anchor | Op::New { .. } | Op::Box { .. }),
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
            Op::Publish => Memory::Any,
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
            Op::Leaf { writes, .. } => writes,
            Op::Fill(element) => Memory::Elements(element),
            _ if self.is_call() => Memory::Any,
            _ => Memory::None,
        }
    }
}
