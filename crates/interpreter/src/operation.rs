//! The interpreter's instruction set: the register form, specialised by type and by what linking found.
//!
//! An operation's opcode is its index in [`OPERATIONS`]. The comments give the use of an [`Op`](crate::op::Op)'s
//! operands; unless they say otherwise, `a` is the destination or the value to store, `b` and `c` are the sources,
//! and an instruction that names a constant keeps its pool index in `c`.

use std::sync::LazyLock;

use classfile::{BasicType, BinaryOp, Condition, InvokeKind, Kind};
use regcode::Intrinsic;
use runtime::linking::handles::HandleCall;
use runtime::linking::resolve::FieldUse;
use rustc_hash::FxHashMap;

/// Where the last source operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Register,
    /// In `x` and `y` together; for a branch, in `b` and `c`, which for a two-slot value hold its address.
    Immediate,
}

/// An instruction that has yet to resolve its constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unlinked {
    Constant,
    Field(FieldUse),
    Invoke(InvokeKind),
    New,
    NewArray,
    CheckCast,
    InstanceOf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// Shows the frame to the [tracer](crate::trace). The operand stack fills `c` registers from `b`.
    Step,
    Move(Form),
    /// `x` is the root of a reference.
    LoadConstant,
    Binary(BinaryOp, Kind, Form),
    Negate(Kind),
    Convert(Kind, BasicType),
    /// `x` is the result for NaN.
    Compare(Kind),
    /// Compares `a` with `b`. `x` is the target, and `y` the branch's counters.
    If {
        kind: Kind,
        condition: Condition,
        jumps_on_nan: bool,
        form: Form,
    },
    /// `x` is the target.
    Goto,
    /// A backward `Goto`. `y` is its counter.
    Loop,
    /// `a` is the key, `x` the table, and `y` its counters.
    Switch,
    /// Returns `b`, narrowed to the type.
    Return(BasicType),
    ReturnImmediate,
    ReturnVoid,
    /// `b` is the object and `x` the offset; or `x` is a static field's address, and `y` its class.
    Field {
        access: FieldUse,
        ty: BasicType,
        volatile: bool,
    },
    /// `b` is the array, and `c` or `x` the index.
    ArrayLoad(BasicType, Form),
    /// `b` is the array and `c` the index.
    ArrayStore(BasicType, Form),
    ArrayLength,
    /// In every call, `b` is the first argument. Here `x` is the method.
    InvokeExact {
        has_receiver: bool,
    },
    /// Like `InvokeExact`, for a method that may need no frame.
    InvokeIntrinsic {
        has_receiver: bool,
    },
    /// Like `InvokeIntrinsic`, for one of [`INLINE_INTRINSICS`].
    Inline(Intrinsic),
    /// `x` is a [`SelectedCall`](crate::link::SelectedCall), and `y` the receiver profile.
    InvokeVirtual,
    InvokeInterface,
    /// `x` is a [`SiteCell`](crate::link::SiteCell), and `y` the number of argument slots.
    InvokeSite {
        has_receiver: bool,
    },
    /// `y` is the number of argument slots.
    InvokeHandle(HandleCall),
    /// `x` is the class.
    New,
    /// `b` is the length and `x` the array's class.
    NewArray,
    /// `b` is the first length and `x` their number.
    NewMultiArray,
    /// `b` is the object, `x` the class and `y` the profile.
    CheckCast,
    InstanceOf,
    Throw,
    MonitorEnter,
    MonitorExit,
    Unlinked(Unlinked),
    /// What the outermost frame returns to.
    Finish,
}

/// Moving a value needs only its width, and for a narrow one its sign.
pub const fn loaded_as(ty: BasicType) -> BasicType {
    match ty {
        BasicType::Boolean => BasicType::Byte,
        BasicType::Reference => BasicType::Int,
        other => stored_as(other),
    }
}

pub const fn stored_as(ty: BasicType) -> BasicType {
    match ty {
        BasicType::Float => BasicType::Int,
        BasicType::Double => BasicType::Long,
        other => other,
    }
}

/// Only narrow types are changed by being returned; any other value is a whole slot.
pub const fn returned_as(ty: BasicType) -> BasicType {
    match ty {
        BasicType::Boolean | BasicType::Byte | BasicType::Char | BasicType::Short => ty,
        _ => BasicType::Long,
    }
}

pub const BASIC_OPCODES: usize = 288;

/// Intrinsics that are both common and too short to be worth a call, and need no check of a receiver.
pub const INLINE_INTRINSICS: [Intrinsic; 8] = {
    use Intrinsic::*;
    [Sqrt, MinInt, MaxInt, AbsInt, AbsDouble, CheckIndexInt, CurrentThread, ObjectInit]
};

struct List {
    operations: [Operation; BASIC_OPCODES],
    length: usize,
}

/// Adds an operation for each combination of the values, as nested `for` loops would if they could be `const`.
macro_rules! each {
    ($list:ident: $operation:expr) => {{
        $list.operations[$list.length] = $operation;
        $list.length += 1;
    }};
    ($list:ident: $operation:expr, $name:pat in $values:expr $(, $names:pat in $more:expr)*) => {{
        let mut index = 0;
        while index < $values.len() {
            let $name = $values[index];
            each!($list: $operation $(, $names in $more)*);
            index += 1;
        }
    }};
}

pub const OPERATIONS: [Operation; BASIC_OPCODES] = {
    use BinaryOp::*;
    use Condition::*;
    use Operation::*;
    use {BasicType as B, Kind as K};
    const FORMS: [Form; 2] = [Form::Register, Form::Immediate];
    const BOTH: [bool; 2] = [false, true];
    const NUMBERS: [Kind; 4] = [K::Int, K::Long, K::Float, K::Double];
    const LOADED: [B; 5] = [B::Byte, B::Char, B::Short, B::Int, B::Long];
    const STORED: [B; 7] = [B::Boolean, B::Byte, B::Char, B::Short, B::Int, B::Long, B::Reference];
    const CONVERSIONS: [(K, B); 15] = [
        (K::Int, B::Long),
        (K::Int, B::Float),
        (K::Int, B::Double),
        (K::Int, B::Byte),
        (K::Int, B::Char),
        (K::Int, B::Short),
        (K::Long, B::Int),
        (K::Long, B::Float),
        (K::Long, B::Double),
        (K::Float, B::Int),
        (K::Float, B::Long),
        (K::Float, B::Double),
        (K::Double, B::Int),
        (K::Double, B::Long),
        (K::Double, B::Float),
    ];
    let mut list = List { operations: [Step; BASIC_OPCODES], length: 0 };
    each!(list: plain, plain in [Step, LoadConstant, Goto, Loop, Switch, ReturnImmediate, ReturnVoid, ArrayLength, Finish]);
    each!(list: plain, plain in [InvokeVirtual, InvokeInterface, New, NewArray, NewMultiArray, CheckCast, InstanceOf]);
    each!(list: plain, plain in [Throw, MonitorEnter, MonitorExit]);
    each!(list: Move(form), form in FORMS);
    each!(list: Binary(op, kind, form), op in [Add, Sub, Mul, Div, Rem], kind in NUMBERS, form in FORMS);
    each!(list: Binary(op, kind, form), op in [Shl, Shr, Ushr, And, Or, Xor], kind in [K::Int, K::Long], form in FORMS);
    each!(list: Negate(kind), kind in NUMBERS);
    each!(list: Convert(from, to), (from, to) in CONVERSIONS);
    each!(list: Compare(kind), kind in [K::Long, K::Float, K::Double]);
    each!(list: If { kind, condition, jumps_on_nan: false, form }, kind in [K::Int, K::Long], condition in Condition::ALL, form in FORMS);
    each!(list: If { kind, condition, jumps_on_nan, form }, kind in [K::Float, K::Double], condition in [Lt, Ge, Gt, Le], jumps_on_nan in BOTH, form in FORMS);
    each!(list: If { kind, condition, jumps_on_nan, form }, kind in [K::Float, K::Double], (condition, jumps_on_nan) in [(Eq, false), (Ne, true)], form in FORMS);
    each!(list: Return(ty), ty in [B::Boolean, B::Byte, B::Char, B::Short, B::Long]);
    each!(list: Field { access: FieldUse { is_static, writes: false }, ty, volatile }, is_static in BOTH, ty in LOADED, volatile in BOTH);
    each!(list: Field { access: FieldUse { is_static, writes: true }, ty, volatile }, is_static in BOTH, ty in STORED, volatile in BOTH);
    each!(list: ArrayLoad(ty, form), ty in LOADED, form in FORMS);
    each!(list: ArrayStore(ty, form), ty in [B::Byte, B::Char, B::Short, B::Int, B::Long, B::Reference], form in FORMS);
    each!(list: InvokeExact { has_receiver }, has_receiver in BOTH);
    each!(list: InvokeIntrinsic { has_receiver }, has_receiver in BOTH);
    each!(list: Inline(intrinsic), intrinsic in INLINE_INTRINSICS);
    each!(list: InvokeSite { has_receiver }, has_receiver in BOTH);
    each!(list: InvokeHandle(call), call in [HandleCall::Basic, HandleCall::Exact, HandleCall::Selected]);
    {
        use self::Unlinked as U;
        use InvokeKind as I;
        each!(list: Operation::Unlinked(what), what in [U::Constant, U::New, U::NewArray, U::CheckCast, U::InstanceOf]);
        each!(list: Operation::Unlinked(U::Field(FieldUse { is_static, writes })), is_static in BOTH, writes in BOTH);
        each!(list: Operation::Unlinked(U::Invoke(kind)), kind in [I::Virtual, I::Special, I::Static, I::Interface, I::Dynamic]);
    }
    list.operations
};

impl Operation {
    /// Whether its handler counts anything, when the interpreter is profiling.
    pub const fn counts(self) -> bool {
        use Operation::*;
        matches!(self, If { .. } | Loop | Switch | CheckCast | InstanceOf)
            || matches!(self, InvokeExact { .. } | InvokeVirtual | InvokeInterface | InvokeSite { .. })
    }

    pub fn opcode(self) -> u16 {
        static OPCODE_OF: LazyLock<FxHashMap<Operation, u16>> =
            LazyLock::new(|| OPERATIONS.into_iter().zip(0..BASIC_OPCODES as u16).rev().collect());
        OPCODE_OF[&self]
    }
}
