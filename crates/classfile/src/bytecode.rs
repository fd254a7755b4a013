//! Decodes instructions. The 202 opcodes become some forty forms, with types, `wide` and short forms as operands.

use crate::opcode::*;
use crate::{BasicType, FormatError, Kind, Reader, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    Ushr,
    And,
    Or,
    Xor,
}

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor)
    }

    /// A shift's right operand is an `int`, whatever its left one is.
    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr | Self::Ushr)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
}

impl Condition {
    /// In the order of the branch opcodes.
    pub const ALL: [Condition; 6] = [Self::Eq, Self::Ne, Self::Lt, Self::Ge, Self::Gt, Self::Le];

    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Eq => left == right,
            Self::Ne => left != right,
            Self::Lt => left < right,
            Self::Ge => left >= right,
            Self::Gt => left > right,
            Self::Le => left <= right,
        }
    }

    /// The opposite condition, for operands that are not NaN.
    #[inline]
    pub const fn negated(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The same condition with its operands exchanged.
    pub const fn swapped(self) -> Self {
        match self {
            Self::Lt => Self::Gt,
            Self::Ge => Self::Le,
            Self::Gt => Self::Lt,
            Self::Le => Self::Ge,
            symmetric => symmetric,
        }
    }

    pub const fn symbol(self) -> &'static str {
        ["==", "!=", "<", ">=", ">", "<="][self as usize]
    }
}

/// In the order of the opcodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum InvokeKind {
    Virtual,
    Special,
    Static,
    Interface,
    Dynamic,
}

impl InvokeKind {
    pub fn has_receiver(self) -> bool {
        !matches!(self, Self::Static | Self::Dynamic)
    }
}

/// A `tableswitch` or a `lookupswitch`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Switch<'a> {
    offset: u32,
    /// The first key of a `tableswitch`.
    low: Option<i32>,
    words: &'a [[u8; 4]],
    pub default: u32,
}

impl Switch<'_> {
    /// Each key with its target.
    pub fn cases(self) -> impl ExactSizeIterator<Item = (i32, u32)> {
        let rows = self.words.chunks_exact(if self.low.is_some() { 1 } else { 2 });
        rows.enumerate().map(move |(number, row)| {
            let key = self.low.map_or(i32::from_be_bytes(row[0]), |low| low + number as i32);
            (key, self.offset.wrapping_add(u32::from_be_bytes(row[row.len() - 1])))
        })
    }
}

/// Branch targets are offsets from the start of the code, and are not checked. A bare `u16` is a pool index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bytecode<'a> {
    Nop,
    Null,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Ldc {
        index: u16,
        slots: u16,
    },
    Load {
        kind: Kind,
        slot: u16,
    },
    Store {
        kind: Kind,
        slot: u16,
    },
    Increment {
        slot: u16,
        by: i16,
    },
    /// `Byte` stands for `boolean` arrays too.
    ArrayLoad(BasicType),
    ArrayStore(BasicType),
    Pop {
        slots: u16,
    },
    /// Copies the top `slots` slots to beneath the `below` slots under them.
    Dup {
        slots: u16,
        below: u16,
    },
    Swap,
    Binary(BinaryOp, Kind),
    Negate(Kind),
    Convert {
        from: Kind,
        to: BasicType,
    },
    /// Yields -1, 0 or 1, and `if_nan` when an operand is NaN.
    Compare {
        kind: Kind,
        if_nan: i8,
    },
    /// Compares an `int` with zero or a reference with null.
    IfZero {
        kind: Kind,
        condition: Condition,
        target: u32,
    },
    If {
        kind: Kind,
        condition: Condition,
        target: u32,
    },
    Goto(u32),
    Jsr(u32),
    Ret {
        slot: u16,
    },
    Switch(Switch<'a>),
    Return(Option<Kind>),
    GetStatic(u16),
    PutStatic(u16),
    GetField(u16),
    PutField(u16),
    Invoke(InvokeKind, u16),
    New(u16),
    NewPrimitiveArray(BasicType),
    NewReferenceArray(u16),
    NewMultiArray {
        class: u16,
        dimensions: u8,
    },
    ArrayLength,
    Throw,
    CheckCast(u16),
    InstanceOf(u16),
    MonitorEnter,
    MonitorExit,
}

const ELEMENTS: [BasicType; 8] = {
    use BasicType::*;
    [Int, Long, Float, Double, Reference, Byte, Char, Short]
};
const ARITHMETIC: [BinaryOp; 5] = [BinaryOp::Add, BinaryOp::Sub, BinaryOp::Mul, BinaryOp::Div, BinaryOp::Rem];
const BITWISE: [BinaryOp; 6] =
    [BinaryOp::Shl, BinaryOp::Shr, BinaryOp::Ushr, BinaryOp::And, BinaryOp::Or, BinaryOp::Xor];
const INVOKES: [InvokeKind; 3] = [InvokeKind::Virtual, InvokeKind::Special, InvokeKind::Static];

impl<'a> Bytecode<'a> {
    /// The instruction at `offset`, and the offset of the next.
    #[inline]
    pub fn decode(code: &'a [u8], offset: u32) -> Result<(Self, u32)> {
        let mut reader = Reader::new(code.get(offset as usize..).ok_or(FormatError::Truncated)?);
        let opcode = reader.u8()?;
        let instruction = Self::read(opcode, offset, &mut reader).ok_or(FormatError::Instruction { opcode, offset })?;
        Ok((instruction, (code.len() - reader.rest().len()) as u32))
    }

    #[inline]
    fn read(opcode: u8, offset: u32, reader: &mut Reader<'a>) -> Option<Self> {
        let from = |first: u8| usize::from(opcode - first);
        let byte = |reader: &mut Reader| reader.u8().ok();
        let index = |reader: &mut Reader| reader.u16().ok();
        let near = |reader: &mut Reader| Some(offset.wrapping_add(index(reader)? as i16 as u32));
        let far = |reader: &mut Reader| Some(offset.wrapping_add(reader.u32().ok()?));
        Some(match opcode {
            NOP => Self::Nop,
            ACONST_NULL => Self::Null,
            ICONST_M1..=ICONST_5 => Self::Int(from(ICONST_M1) as i32 - 1),
            LCONST_0 | LCONST_1 => Self::Long(from(LCONST_0) as i64),
            FCONST_0..=FCONST_2 => Self::Float(from(FCONST_0) as f32),
            DCONST_0 | DCONST_1 => Self::Double(from(DCONST_0) as f64),
            BIPUSH => Self::Int((byte(reader)? as i8).into()),
            SIPUSH => Self::Int((index(reader)? as i16).into()),
            LDC => Self::Ldc { index: byte(reader)?.into(), slots: 1 },
            LDC_W | LDC2_W => Self::Ldc { index: index(reader)?, slots: from(LDC) as u16 },
            ILOAD..=ALOAD | ISTORE..=ASTORE | RET => Self::on_slot(opcode, byte(reader)?.into())?,
            ILOAD_0..=ALOAD_3 => Self::Load { kind: Kind::ALL[from(ILOAD_0) / 4], slot: from(ILOAD_0) as u16 % 4 },
            ISTORE_0..=ASTORE_3 => Self::Store { kind: Kind::ALL[from(ISTORE_0) / 4], slot: from(ISTORE_0) as u16 % 4 },
            IINC => Self::Increment { slot: byte(reader)?.into(), by: (byte(reader)? as i8).into() },
            WIDE => match (byte(reader)?, index(reader)?) {
                (IINC, slot) => Self::Increment { slot, by: index(reader)? as i16 },
                (opcode, slot) => Self::on_slot(opcode, slot)?,
            },
            IALOAD..=SALOAD => Self::ArrayLoad(ELEMENTS[from(IALOAD)]),
            IASTORE..=SASTORE => Self::ArrayStore(ELEMENTS[from(IASTORE)]),
            POP | POP2 => Self::Pop { slots: from(POP) as u16 + 1 },
            DUP..=DUP2_X2 => Self::Dup { slots: from(DUP) as u16 / 3 + 1, below: from(DUP) as u16 % 3 },
            SWAP => Self::Swap,
            IADD..=DREM => Self::Binary(ARITHMETIC[from(IADD) / 4], Kind::ALL[from(IADD) % 4]),
            INEG..=DNEG => Self::Negate(Kind::ALL[from(INEG)]),
            ISHL..=LXOR => Self::Binary(BITWISE[from(ISHL) / 2], Kind::ALL[from(ISHL) % 2]),
            I2L..=D2F => {
                // Each numeric kind converts to the other three, in order.
                let (source, other) = (from(I2L) / 3, from(I2L) % 3);
                Self::Convert { from: Kind::ALL[source], to: ELEMENTS[other + usize::from(other >= source)] }
            }
            I2B..=I2S => Self::Convert { from: Kind::Int, to: ELEMENTS[5 + from(I2B)] },
            LCMP => Self::Compare { kind: Kind::Long, if_nan: 0 },
            FCMPL..=DCMPG => Self::Compare { kind: Kind::ALL[2 + from(FCMPL) / 2], if_nan: [-1, 1][from(FCMPL) % 2] },
            IFEQ..=IFLE => {
                Self::IfZero { kind: Kind::Int, condition: Condition::ALL[from(IFEQ)], target: near(reader)? }
            }
            IFNULL | IFNONNULL => {
                Self::IfZero { kind: Kind::Reference, condition: Condition::ALL[from(IFNULL)], target: near(reader)? }
            }
            IF_ICMPEQ..=IF_ACMPNE => Self::If {
                kind: if opcode < IF_ACMPEQ { Kind::Int } else { Kind::Reference },
                condition: Condition::ALL[from(IF_ICMPEQ) % 6],
                target: near(reader)?,
            },
            GOTO => Self::Goto(near(reader)?),
            GOTO_W => Self::Goto(far(reader)?),
            JSR => Self::Jsr(near(reader)?),
            JSR_W => Self::Jsr(far(reader)?),
            TABLESWITCH | LOOKUPSWITCH => {
                reader.bytes(3 - offset as usize % 4).ok()?;
                let (default, first) = (far(reader)?, reader.u32().ok()? as i32);
                let (low, words) = match opcode {
                    TABLESWITCH => {
                        let high = Some(reader.u32().ok()? as i32).filter(|&high| high >= first)?;
                        (Some(first), high.abs_diff(first) as usize + 1)
                    }
                    _ => (None, usize::try_from(first).ok()? * 2),
                };
                Self::Switch(Switch { offset, low, words: reader.bytes(words * 4).ok()?.as_chunks().0, default })
            }
            IRETURN..=RETURN => Self::Return(Kind::ALL.get(from(IRETURN)).copied()),
            GETSTATIC => Self::GetStatic(index(reader)?),
            PUTSTATIC => Self::PutStatic(index(reader)?),
            GETFIELD => Self::GetField(index(reader)?),
            PUTFIELD => Self::PutField(index(reader)?),
            INVOKEVIRTUAL..=INVOKESTATIC => Self::Invoke(INVOKES[from(INVOKEVIRTUAL)], index(reader)?),
            INVOKEINTERFACE | INVOKEDYNAMIC => match (opcode, index(reader)?, byte(reader)?, byte(reader)?) {
                (INVOKEINTERFACE, index, 1.., 0) => Self::Invoke(InvokeKind::Interface, index),
                (INVOKEDYNAMIC, index, 0, 0) => Self::Invoke(InvokeKind::Dynamic, index),
                _ => return None,
            },
            NEW => Self::New(index(reader)?),
            NEWARRAY => {
                Self::NewPrimitiveArray(*BasicType::PRIMITIVES.get(usize::from(byte(reader)?).checked_sub(4)?)?)
            }
            ANEWARRAY => Self::NewReferenceArray(index(reader)?),
            MULTIANEWARRAY => {
                Self::NewMultiArray { class: index(reader)?, dimensions: byte(reader).filter(|&count| count > 0)? }
            }
            ARRAYLENGTH => Self::ArrayLength,
            ATHROW => Self::Throw,
            CHECKCAST => Self::CheckCast(index(reader)?),
            INSTANCEOF => Self::InstanceOf(index(reader)?),
            MONITORENTER => Self::MonitorEnter,
            MONITOREXIT => Self::MonitorExit,
            _ => return None,
        })
    }

    /// The instructions, besides `iinc`, that `wide` can modify.
    fn on_slot(opcode: u8, slot: u16) -> Option<Self> {
        match opcode {
            ILOAD..=ALOAD => Some(Self::Load { kind: Kind::ALL[usize::from(opcode - ILOAD)], slot }),
            ISTORE..=ASTORE => Some(Self::Store { kind: Kind::ALL[usize::from(opcode - ISTORE)], slot }),
            RET => Some(Self::Ret { slot }),
            _ => None,
        }
    }

    /// Calls `visit` with each offset that the instruction names as a target.
    #[inline]
    pub fn for_each_target(self, mut visit: impl FnMut(u32)) {
        match self {
            Self::IfZero { target, .. } | Self::If { target, .. } | Self::Goto(target) | Self::Jsr(target) => {
                visit(target)
            }
            Self::Switch(switch) => switch.cases().map(|(_, target)| target).chain([switch.default]).for_each(visit),
            _ => {}
        }
    }

    /// Like [`Self::for_each_target`], up to the first error.
    #[inline]
    pub fn try_for_each_target<E>(
        self,
        mut visit: impl FnMut(u32) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let mut outcome = Ok(());
        self.for_each_target(|target| {
            if outcome.is_ok() {
                outcome = visit(target);
            }
        });
        outcome
    }

    /// Whether control can go straight on to the next instruction. After `jsr` it arrives there by `ret`.
    pub fn falls_through(self) -> bool {
        !matches!(
            self,
            Self::Goto(_) | Self::Jsr(_) | Self::Ret { .. } | Self::Switch(_) | Self::Return(_) | Self::Throw
        )
    }
}
