//! The handlers, which do the common case of each operation and never collect, block or throw.
//!
//! Each handler is [`step`] specialised for one operation, and ends by calling the next. The compiler turns those
//! calls into jumps, since no handler has anything left to do and none takes the address of a local. A test runs
//! long stretches on a small stack to hold it to that.

mod arithmetic;
mod calls;
mod cpu;
mod objects;

pub use cpu::{Cpu, Stop};

use classfile::Kind;
use runtime::{Slot, Thread};

use crate::encode::SwitchTable;
use crate::op::Op;
use crate::operation::{Form, OPCODES, OPERATIONS, Operation};
use crate::profile::{BranchCell, Counter, stored};
use cpu::Flow;

/// The table travels in a register, which spares each handler forming its address.
type Handler = unsafe extern "C" fn(&'static Op, *mut Slot, &Thread, &'static Table) -> Stop;

#[repr(transparent)]
struct Table([[Handler; ROW]; OPCODES / ROW]);

const ROW: usize = 16;

macro_rules! table {
    ($($row:literal)*) => { Table([$(table!(@row $row; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)),*]) };
    (@row $row:literal; $($column:literal)*) => { [$(handler::<{ $row * ROW + $column }>),*] };
}

static TABLE: Table = table!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17);

/// Runs from the thread's newest frame until an instruction needs the driver.
pub fn run(cpu: Cpu) -> Stop {
    dispatch(cpu, &TABLE)
}

#[inline(always)]
fn dispatch(cpu: Cpu, table: &'static Table) -> Stop {
    // SAFETY: every opcode has a handler, and `cpu` is a valid state for it.
    unsafe {
        table.0.as_flattened().get_unchecked(usize::from(cpu.op.opcode()))(cpu.op, cpu.registers, cpu.thread, table)
    }
}

unsafe extern "C" fn handler<const OPCODE: usize>(
    op: &'static Op,
    registers: *mut Slot,
    thread: &Thread,
    table: &'static Table,
) -> Stop {
    // SAFETY: `dispatch` took these from a valid state.
    match step(const { OPERATIONS[OPCODE] }, unsafe { Cpu::from_parts(op, registers, thread) }) {
        Flow::Next(cpu) | Flow::Jump(cpu) => dispatch(cpu, table),
        Flow::Stop(cpu, stop) => {
            cpu.save();
            stop
        }
    }
}

#[inline(always)]
fn step(operation: Operation, cpu: Cpu) -> Flow {
    let op = cpu.op;
    let operand = |form, register| if form == Form::Register { cpu.get(register) } else { op.immediate() };
    match operation {
        Operation::Step => cpu.slow(),
        Operation::Move(form) => cpu.result(operand(form, op.b)),
        Operation::Binary(binary, kind, form) => {
            cpu.result_or_slow(arithmetic::binary(binary, kind, cpu.get(op.b), operand(form, op.c)))
        }
        Operation::Negate(kind) => cpu.result(arithmetic::negate(kind, cpu.get(op.b))),
        Operation::Convert(from, to) => cpu.result(arithmetic::convert(from, to, cpu.get(op.b))),
        Operation::Compare(kind) => cpu.result(arithmetic::compare(kind, cpu.get(op.b), cpu.get(op.c), op.x() as i32)),
        Operation::If { kind, condition, jumps_on_nan, form } => {
            let right = match (form, kind) {
                (Form::Register, _) => cpu.get(op.b),
                // SAFETY: the encoder stored the constant there.
                (Form::Immediate, Kind::Long | Kind::Double) => unsafe { *stored(op.bc()) },
                (Form::Immediate, _) => Slot(op.bc().into()),
            };
            // SAFETY: that is what `y` is in a branch.
            let counters: &BranchCell = unsafe { stored(op.y()) };
            if arithmetic::holds(kind, condition, jumps_on_nan, cpu.get(op.a), right) {
                return cpu.counted_jump(op.x(), &counters.taken);
            }
            counters.not_taken.bump();
            cpu.next()
        }
        Operation::Goto => Flow::Jump(cpu.at(op.x())),
        // SAFETY: that is what `y` is in a loop.
        Operation::Loop => cpu.counted_jump(op.x(), &unsafe { stored::<BranchCell>(op.y()) }.taken),
        // SAFETY: that is what `x` and `y` are in a switch, and there is a target and a counter for each index.
        Operation::Switch => unsafe {
            let table: &SwitchTable = stored(op.x());
            let index = table.index_of(cpu.get(op.a).int());
            cpu.counted_jump(*table.targets.get_unchecked(index), stored::<Counter>(op.y() + index as u32 * 4))
        },

        Operation::Return(ty) => calls::leave(cpu, Some(arithmetic::narrow(ty, cpu.get(op.b)))),
        Operation::ReturnImmediate => calls::leave(cpu, Some(op.immediate())),
        Operation::ReturnVoid => calls::leave(cpu, None),
        Operation::InvokeExact { has_receiver } => cpu.or_slow(calls::exact(cpu, has_receiver)),
        Operation::InvokeIntrinsic { has_receiver } => cpu.result_or_slow(calls::intrinsic(cpu, has_receiver)),
        Operation::InvokeVirtual => cpu.or_slow(calls::selected(cpu, false)),
        Operation::InvokeInterface => cpu.or_slow(calls::selected(cpu, true)),
        Operation::InvokeSite { has_receiver } => cpu.or_slow(calls::site(cpu, has_receiver)),

        Operation::LoadConstant => cpu.result_or_slow(objects::constant(cpu)),
        Operation::Field { access, ty, volatile } => cpu.or_slow(objects::field(cpu, access, ty, volatile)),
        Operation::ArrayLoad(ty, form) => cpu.result_or_slow(objects::load_element(cpu, ty, operand(form, op.c).int())),
        Operation::ArrayStore(ty, form) => cpu.or_slow(objects::store_element(cpu, ty, operand(form, op.a), form)),
        Operation::ArrayLength => cpu.result_or_slow(cpu.object(op.b).map(|array| array.array_length().into())),
        Operation::New => cpu.result_or_slow(objects::new(cpu)),
        Operation::NewArray => cpu.result_or_slow(objects::new_array(cpu)),
        Operation::CheckCast => cpu.next_if(objects::is_instance(cpu, true) == Some(true)),
        Operation::InstanceOf => cpu.result_or_slow(objects::is_instance(cpu, false).map(Slot::from)),
        Operation::MonitorEnter => cpu.next_if(cpu.object(op.b).is_some_and(|object| cpu.thread.try_lock_thin(object))),
        Operation::MonitorExit => {
            cpu.next_if(cpu.object(op.b).is_some_and(|object| cpu.thread.try_unlock_thin(object)))
        }

        Operation::InvokeHandle(_) | Operation::NewMultiArray | Operation::Throw | Operation::Unlinked(_) => cpu.slow(),
        Operation::Finish => Flow::Stop(cpu, Stop::NOTHING),
    }
}
