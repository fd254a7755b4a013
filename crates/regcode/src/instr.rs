//! The instruction set of the register form.

use classfile::{BasicType, BinaryOp, Condition, InvokeKind, Kind};

/// A slot of the frame. A `long` or `double` is named by the first of its two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Reg(pub u16);

impl Reg {
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn plus(self, slots: u16) -> Reg {
        Reg(self.0 + slots)
    }
}

/// The index of an instruction in its body.
pub type Position = u32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Immediate {
    Null,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
}

impl Immediate {
    pub fn kind(self) -> Kind {
        match self {
            Self::Null => Kind::Reference,
            Self::Int(_) => Kind::Int,
            Self::Long(_) => Kind::Long,
            Self::Float(_) => Kind::Float,
            Self::Double(_) => Kind::Double,
        }
    }

    /// The value's bits, zero-extended.
    pub fn bits(self) -> u64 {
        match self {
            Self::Null => 0,
            Self::Int(value) => (value as u32).into(),
            Self::Long(value) => value as u64,
            Self::Float(value) => value.to_bits().into(),
            Self::Double(value) => value.to_bits(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Reg(Reg),
    Immediate(Immediate),
}

/// What a new array holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Primitive(BasicType),
    /// The pool index of the elements' class.
    Class(u16),
}

/// `index` and `class` are indices into the constant pool. An instruction that throws does not write `dst`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instr {
    /// Starts each bytecode when nothing is folded. It reads the operand stack, which fills `slots` registers.
    Step {
        stack: Reg,
        slots: u16,
    },
    Move {
        kind: Kind,
        dst: Reg,
        src: Operand,
    },
    /// A constant that needs resolving: a string, class, method type, method handle or dynamic constant.
    LoadConstant {
        kind: Kind,
        dst: Reg,
        index: u16,
    },
    /// Integer division and remainder throw when `right` is zero. A shift's `right` is an `int`.
    Binary {
        op: BinaryOp,
        kind: Kind,
        dst: Reg,
        left: Reg,
        right: Operand,
    },
    Negate {
        kind: Kind,
        dst: Reg,
        src: Reg,
    },
    Convert {
        from: Kind,
        to: BasicType,
        dst: Reg,
        src: Reg,
    },
    /// Yields -1, 0 or 1, and `if_nan` when an operand is NaN.
    Compare {
        kind: Kind,
        if_nan: i8,
        dst: Reg,
        left: Reg,
        right: Reg,
    },
    /// Jumps if `condition` holds; when an operand is NaN, if `jumps_on_nan`.
    If {
        kind: Kind,
        condition: Condition,
        jumps_on_nan: bool,
        left: Reg,
        right: Operand,
        target: Position,
    },
    Goto {
        target: Position,
    },
    /// `table` indexes [`Body::switches`](crate::Body::switches).
    Switch {
        key: Reg,
        table: u32,
    },
    /// The value is narrowed to the method's declared type.
    Return {
        value: Option<(BasicType, Operand)>,
    },
    GetStatic {
        ty: BasicType,
        dst: Reg,
        index: u16,
    },
    PutStatic {
        ty: BasicType,
        value: Reg,
        index: u16,
    },
    GetField {
        ty: BasicType,
        dst: Reg,
        object: Reg,
        index: u16,
    },
    PutField {
        ty: BasicType,
        object: Reg,
        value: Reg,
        index: u16,
    },
    /// `Byte` stands for `boolean` arrays too.
    ArrayLoad {
        ty: BasicType,
        dst: Reg,
        array: Reg,
        at: Operand,
    },
    /// A store to a `boolean` array keeps only the lowest bit.
    ArrayStore {
        ty: BasicType,
        array: Reg,
        at: Reg,
        value: Operand,
    },
    ArrayLength {
        dst: Reg,
        array: Reg,
    },
    /// The arguments, receiver first, fill `slots` registers from `arguments`. They become the callee's first
    /// locals, so the call destroys every register from `arguments` up.
    Invoke {
        kind: InvokeKind,
        index: u16,
        arguments: Reg,
        slots: u16,
        result: Option<(Kind, Reg)>,
    },
    New {
        dst: Reg,
        class: u16,
    },
    NewArray {
        dst: Reg,
        element: Element,
        length: Reg,
    },
    /// `class` is the array's own class. The lengths fill `dimensions` registers from `lengths`.
    NewMultiArray {
        dst: Reg,
        class: u16,
        lengths: Reg,
        dimensions: u8,
    },
    CheckCast {
        object: Reg,
        class: u16,
    },
    InstanceOf {
        dst: Reg,
        object: Reg,
        class: u16,
    },
    Throw {
        exception: Reg,
    },
    MonitorEnter {
        object: Reg,
    },
    MonitorExit {
        object: Reg,
    },
}

impl Instr {
    /// The register that the instruction writes, and what it holds afterwards.
    pub fn definition(&self) -> Option<(Kind, Reg)> {
        use Instr::*;
        match *self {
            Move { kind, dst, .. } | LoadConstant { kind, dst, .. } => Some((kind, dst)),
            Binary { kind, dst, .. } | Negate { kind, dst, .. } => Some((kind, dst)),
            Convert { to: ty, dst, .. } | ArrayLoad { ty, dst, .. } => Some((ty.kind(), dst)),
            GetStatic { ty, dst, .. } | GetField { ty, dst, .. } => Some((ty.kind(), dst)),
            Compare { dst, .. } | ArrayLength { dst, .. } | InstanceOf { dst, .. } => Some((Kind::Int, dst)),
            New { dst, .. } | NewArray { dst, .. } | NewMultiArray { dst, .. } => Some((Kind::Reference, dst)),
            Invoke { result, .. } => result,
            Step { .. } | If { .. } | Goto { .. } | Switch { .. } | Return { .. } | Throw { .. } | CheckCast { .. } => {
                None
            }
            PutStatic { .. } | PutField { .. } | ArrayStore { .. } | MonitorEnter { .. } | MonitorExit { .. } => None,
        }
    }

    /// Calls `visit` with each register that the instruction reads. A call reads all its argument slots, the
    /// second halves of two-slot values among them.
    pub fn for_each_use(&self, visit: impl FnMut(Reg)) {
        use Instr::*;
        let reg = |operand| if let Operand::Reg(reg) = operand { Some(reg) } else { None };
        let uses = match *self {
            Invoke { arguments: first, slots, .. } | Step { stack: first, slots } => {
                return (0..slots).map(|slot| first.plus(slot)).for_each(visit);
            }
            NewMultiArray { lengths, dimensions, .. } => {
                return (0..dimensions).map(|slot| lengths.plus(slot.into())).for_each(visit);
            }
            LoadConstant { .. } | Goto { .. } | Return { value: None } | GetStatic { .. } | New { .. } => return,
            Move { src: only, .. } | Return { value: Some((_, only)) } => [reg(only), None, None],
            Binary { left, right, .. } | If { left, right, .. } | ArrayLoad { array: left, at: right, .. } => {
                [Some(left), reg(right), None]
            }
            Compare { left, right, .. } | PutField { object: left, value: right, .. } => {
                [Some(left), Some(right), None]
            }
            ArrayStore { array, at, value, .. } => [Some(array), Some(at), reg(value)],
            Negate { src: only, .. }
            | Convert { src: only, .. }
            | Switch { key: only, .. }
            | PutStatic { value: only, .. }
            | GetField { object: only, .. }
            | ArrayLength { array: only, .. }
            | NewArray { length: only, .. }
            | CheckCast { object: only, .. }
            | InstanceOf { object: only, .. }
            | Throw { exception: only }
            | MonitorEnter { object: only }
            | MonitorExit { object: only } => [Some(only), None, None],
        };
        uses.into_iter().flatten().for_each(visit);
    }

    pub fn falls_through(&self) -> bool {
        !matches!(self, Instr::Goto { .. } | Instr::Switch { .. } | Instr::Return { .. } | Instr::Throw { .. })
    }

    pub fn can_throw(&self) -> bool {
        use Instr::*;
        match self {
            Binary { op, kind, .. } => matches!(op, BinaryOp::Div | BinaryOp::Rem) && !kind.is_floating(),
            Step { .. } | Move { .. } | Negate { .. } | Convert { .. } | Compare { .. } => false,
            If { .. } | Goto { .. } | Switch { .. } | Return { .. } => false,
            _ => true,
        }
    }
}
