//! Superinstructions: one handler for two or three instructions in a row.
//!
//! Most of an instruction's time goes to the indirect jump that reaches it, and to a temporary value that passes
//! through memory. A fused handler has one jump for several instructions, and hands a result on in a machine
//! register. Only the first instruction's opcode changes: the others stay whole, so any of them can still be jumped
//! to or stopped at, and positions and frame maps are as they were.
//!
//! The sequences are not picked one by one. Each [`Family`] is every combination of a few lists.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use classfile::{BasicType as B, BinaryOp, Condition, Kind};
use regcode::Intrinsic;
use runtime::linking::resolve::FieldUse;

use crate::op::Op;
use crate::operation::Form::{self, Immediate, Register};
use crate::operation::{BASIC_OPCODES, OPERATIONS, Operation};

/// The operand through which an instruction reads the result of the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    None,
    A,
    B,
    C,
}

#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub operation: Operation,
    pub port: Port,
}

pub type Sequence = [Option<Part>; 3];

/// A list of choices for each place in a sequence.
type Family = &'static [&'static [Part]];

/// Lists parts, each group with its port.
macro_rules! parts {
    ($($port:ident: $($operation:expr),+;)+) => { &[$($(Part { operation: $operation, port: Port::$port },)+)+] };
}

const fn int(op: BinaryOp, form: Form) -> Operation {
    Operation::Binary(op, Kind::Int, form)
}

const fn long(op: BinaryOp, form: Form) -> Operation {
    Operation::Binary(op, Kind::Long, form)
}

const fn double(op: BinaryOp, form: Form) -> Operation {
    Operation::Binary(op, Kind::Double, form)
}

const fn branch(condition: Condition, form: Form) -> Operation {
    Operation::If { kind: Kind::Int, condition, jumps_on_nan: false, form }
}

const fn field(is_static: bool, writes: bool, ty: B) -> Operation {
    Operation::Field { access: FieldUse { is_static, writes }, ty, volatile: false }
}

const fn get(ty: B) -> Operation {
    field(false, false, ty)
}

const fn put(ty: B) -> Operation {
    field(false, true, ty)
}

const fn load(ty: B) -> Operation {
    Operation::ArrayLoad(ty, Register)
}

const fn store(ty: B) -> Operation {
    Operation::ArrayStore(ty, Register)
}

/// The first family that fits is taken, so longer and forwarding ones come first.
const FAMILIES: &[Family] = {
    use BinaryOp::*;
    use Condition::*;
    use Operation::{
        ArrayLength, CheckCast, Convert, Goto, Inline, InvokeInterface, InvokeVirtual, Loop, Move, ReturnVoid,
    };
    const RETURN: Operation = Operation::Return(B::Long);
    const GET_STATIC: Operation = field(true, false, B::Int);
    const CALL: Operation = Operation::InvokeExact { has_receiver: true };
    const CALL_STATIC: Operation = Operation::InvokeExact { has_receiver: false };

    const MOVE: &[Part] = parts![None: Move(Register);];
    const STEP: &[Part] = parts![None: int(Add, Immediate), int(Add, Register);];
    const LOOP: &[Part] = parts![None: Loop;];
    const BOUND: &[Part] = parts![None: ArrayLength, get(B::Int);];
    const BOUND_TEST: &[Part] = parts![A: branch(Le, Register), branch(Lt, Register);];
    const LOOP_TEST: &[Part] = parts![
        None: branch(Ge, Register), branch(Gt, Register), branch(Lt, Register), branch(Le, Register),
            branch(Ge, Immediate), branch(Gt, Immediate), branch(Lt, Immediate), branch(Le, Immediate), branch(Eq, Immediate);
    ];
    const LAST_ARGUMENT_OR_CALL: &[Part] = parts![
        None: Move(Register), Move(Immediate), CALL, CALL_STATIC, InvokeVirtual, InvokeInterface, Inline(Intrinsic::MinInt),
            Inline(Intrinsic::MaxInt), Inline(Intrinsic::CheckIndexInt), Inline(Intrinsic::ObjectInit);
    ];

    const REFERENCES: &[Part] = parts![None: get(B::Int), GET_STATIC, load(B::Int);];
    const ROW: &[Part] = parts![B: load(B::Int);];
    const USES_OF_REFERENCES: &[Part] = parts![
        A: put(B::Reference), store(B::Reference);
        B: get(B::Int), get(B::Long), get(B::Byte), load(B::Int), load(B::Long), load(B::Byte), load(B::Char), ArrayLength,
            CheckCast, CALL, InvokeVirtual, InvokeInterface;
    ];
    const ELEMENTS: &[Part] = parts![B: load(B::Int), load(B::Long);];

    const INTS: &[Part] = parts![
        None: int(Add, Register), int(Add, Immediate), int(Sub, Register), int(Sub, Immediate), int(Mul, Register),
            int(Mul, Immediate), int(And, Register), int(And, Immediate), int(Or, Register), int(Xor, Register),
            int(Shl, Immediate), int(Shr, Immediate), int(Ushr, Immediate), get(B::Int), GET_STATIC, load(B::Int),
            load(B::Byte), ArrayLength;
    ];
    const USES_OF_INTS: &[Part] = parts![
        A: branch(Eq, Register), branch(Ne, Register), branch(Lt, Register), branch(Ge, Register), branch(Gt, Register),
            branch(Le, Register), branch(Eq, Immediate), branch(Ne, Immediate), branch(Ge, Immediate), branch(Le, Immediate),
            put(B::Int), store(B::Int);
        B: int(Add, Register), int(Add, Immediate), int(Sub, Register), int(Sub, Immediate), int(Mul, Register),
            int(And, Register), int(And, Immediate), int(Or, Register), int(Xor, Register), int(Shl, Immediate),
            int(Ushr, Immediate), RETURN;
        C: int(Sub, Register), load(B::Int), load(B::Long), load(B::Byte);
    ];

    const DOUBLES: &[Part] = parts![
        None: double(Add, Register), double(Sub, Register), double(Mul, Register), double(Mul, Immediate),
            double(Div, Register), get(B::Long), load(B::Long), Convert(Kind::Int, B::Double);
    ];
    const DOUBLE_SUMS: &[Part] =
        parts![B: double(Add, Register), double(Sub, Register), double(Mul, Register); C: double(Sub, Register);];
    const PRODUCT: &[Part] = parts![None: double(Mul, Register);];
    const USES_OF_DOUBLES: &[Part] = parts![
        A: put(B::Long), store(B::Long);
        B: double(Add, Register), double(Add, Immediate), double(Sub, Register), double(Mul, Register),
            double(Mul, Immediate), double(Div, Register), RETURN;
        C: double(Sub, Register), double(Div, Register);
    ];

    const LONGS: &[Part] = parts![
        None: long(Add, Register), long(Add, Immediate), long(Sub, Register), long(Mul, Register), long(Mul, Immediate),
            long(And, Immediate), long(Xor, Register), long(Shl, Immediate), long(Ushr, Immediate), get(B::Long),
            load(B::Long), Convert(Kind::Int, B::Long);
    ];
    const USES_OF_LONGS: &[Part] = parts![
        A: put(B::Long), store(B::Long);
        B: long(Add, Register), long(Add, Immediate), long(Mul, Register), long(And, Immediate), long(Xor, Register),
            long(Or, Register), long(Ushr, Immediate), Convert(Kind::Long, B::Int);
    ];

    // What ends one expression or statement, and what begins the next.
    const ENDS: &[Part] = parts![
        None: Move(Register), Move(Immediate), int(Add, Immediate), int(Add, Register), int(Sub, Immediate), get(B::Int),
            get(B::Long), GET_STATIC, load(B::Int), load(B::Long), put(B::Int), put(B::Long), put(B::Reference), store(B::Int),
            store(B::Long), store(B::Byte), branch(Eq, Immediate), branch(Ne, Immediate), branch(Ge, Register),
            double(Mul, Register), double(Add, Register), double(Sub, Register);
    ];
    const BEGINNINGS: &[Part] = parts![
        None: Move(Register), Move(Immediate), int(Add, Immediate), int(Sub, Immediate), get(B::Int), get(B::Long),
            load(B::Int), load(B::Long), double(Mul, Register), CALL, CALL_STATIC, InvokeVirtual, Goto, ReturnVoid,
            branch(Eq, Immediate);
    ];
    const OTHER_CALLS: &[Part] =
        parts![None: InvokeInterface, Inline(Intrinsic::Sqrt), Inline(Intrinsic::MinInt), Inline(Intrinsic::MaxInt);];

    &[
        &[STEP, LOOP, LOOP_TEST],
        &[LOOP, BOUND, BOUND_TEST],
        &[MOVE, MOVE, LAST_ARGUMENT_OR_CALL],
        &[REFERENCES, ROW, ELEMENTS],
        &[PRODUCT, DOUBLE_SUMS, USES_OF_DOUBLES],
        &[LOOP, LOOP_TEST],
        &[REFERENCES, USES_OF_REFERENCES],
        &[INTS, USES_OF_INTS],
        &[DOUBLES, USES_OF_DOUBLES],
        &[LONGS, USES_OF_LONGS],
        &[ENDS, BEGINNINGS],
        &[MOVE, OTHER_CALLS],
    ]
};

const fn size_of_family(family: Family) -> usize {
    match family {
        [] => 1,
        [choices, rest @ ..] => choices.len() * size_of_family(rest),
    }
}

/// Where the opcodes of each family start.
const FIRST_OPCODES: [usize; FAMILIES.len()] = {
    let (mut first, mut index) = ([BASIC_OPCODES; FAMILIES.len()], 1);
    while index < first.len() {
        first[index] = first[index - 1] + size_of_family(FAMILIES[index - 1]);
        index += 1;
    }
    first
};

/// What an opcode does. The basic operations come first, then each family, counted like digits.
pub const fn sequence(opcode: usize) -> Sequence {
    let mut sequence = [None; 3];
    let Some(mut number) = opcode.checked_sub(BASIC_OPCODES) else {
        return [Some(Part { operation: OPERATIONS[opcode], port: Port::None }), None, None];
    };
    let mut families = FAMILIES;
    while let [family, later @ ..] = families {
        if number < size_of_family(family) {
            let mut place = family.len();
            while place > 0 {
                place -= 1;
                sequence[place] = Some(family[place][number % family[place].len()]);
                number /= family[place].len();
            }
            break;
        }
        (number, families) = (number - size_of_family(family), later);
    }
    sequence
}

/// Room for all opcodes. The last few may be spare.
pub const OPCODES: usize = 1472;
const _: () = assert!(sequence(OPCODES - 1)[0].is_none());

impl Operation {
    /// The operation of the instruction itself, whatever it has been fused with.
    #[inline]
    pub fn of(opcode: u16) -> Operation {
        static FIRST: [Operation; OPCODES] = {
            let (mut table, mut opcode) = ([Operation::Step; OPCODES], 0);
            while let [Some(first), ..] = sequence(opcode) {
                table[opcode] = first.operation;
                opcode += 1;
            }
            table
        };
        FIRST[usize::from(opcode)]
    }
}

impl Port {
    fn forwards(self, op: &Op, previous: &Op) -> bool {
        match self {
            Port::None => true,
            Port::A => op.a == previous.a,
            Port::B => op.b == previous.a,
            Port::C => op.c == previous.a,
        }
    }
}

/// The families that have an instruction's operation in their first or second place, as bits.
fn families_with(op: &Op, place: usize) -> u16 {
    const IS_KNOWN: u16 = 1 << FAMILIES.len();
    static KNOWN: [[AtomicU16; 2]; OPCODES] = [const { [const { AtomicU16::new(0) }; 2] }; _];
    let opcode = op.opcode();
    let known = &KNOWN[usize::from(opcode)][place];
    if known.load(Relaxed) == 0 {
        let has_it = |family: &Family| family[place].iter().any(|part| part.operation == Operation::of(opcode));
        known.store(FAMILIES.iter().rfold(1, |bits, family| bits << 1 | u16::from(has_it(family))), Relaxed);
    }
    known.load(Relaxed) & !IS_KNOWN
}

/// The opcode of the best sequence that starts with `first`, if there is one.
fn best_opcode(first: &'static Op) -> Option<u16> {
    let starting = families_with(first, 0);
    // SAFETY: the first part of every family goes on to another instruction.
    let likely = if starting == 0 { 0 } else { starting & families_with(unsafe { first.successor() }, 1) };
    (0..FAMILIES.len()).filter(|index| likely >> index & 1 != 0).find_map(|index| {
        let (family, start) = (FAMILIES[index], FIRST_OPCODES[index]);
        let mut previous: Option<&'static Op> = None;
        let number = family.iter().try_fold(0, |number, choices| {
            // SAFETY: it fitted a part that has one after it, and those all go on to another instruction.
            let op = previous.map_or(first, |previous| unsafe { previous.successor() });
            let (operation, before) = (op.operation(), previous.unwrap_or(op));
            let choice =
                choices.iter().position(|part| part.operation == operation && part.port.forwards(op, before))?;
            previous = Some(op);
            Some(number * choices.len() + choice)
        })?;
        Some((start + number) as u16)
    })
}

impl Op {
    /// Gives the instruction the best handler that its successors allow so far. Any that they ever did stays right.
    pub fn fuse(&'static self) {
        best_opcode(self).filter(|&best| best != self.opcode()).inspect(|&best| self.set_opcode(best));
    }
}
