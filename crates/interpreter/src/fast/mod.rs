//! The handlers, which do the common case of each operation and never collect, block or throw.
//!
//! Each handler is [`step`] specialised for one operation or a fused sequence, and ends by calling the next. The compiler turns those
//! calls into jumps, since no handler has anything left to do and none takes the address of a local. A test runs
//! long stretches on a small stack to hold it to that.

mod arithmetic;
mod calls;
mod cpu;
mod objects;

pub use cpu::{Cpu, Stop};

use classfile::Kind;
use runtime::{Slot, Thread};
use seq_macro::seq;

use crate::cells::{BranchCell, Counter, stored};
use crate::encode::SwitchTable;
use crate::fusion::{OPCODES, Part, Port, sequence};
use crate::op::Op;
use crate::operation::{Form, Operation};
use cpu::Flow;

/// The table travels in a register, which spares each handler forming its address.
type Handler = unsafe extern "C" fn(&'static Op, *mut Slot, &Thread, &'static Table) -> Stop;

#[repr(transparent)]
struct Table([Handler; OPCODES]);

/// A sequence that has nothing to count shares one handler between both tables.
const fn counts(opcode: usize) -> bool {
    let (sequence, mut place) = (sequence(opcode), 0);
    while place < sequence.len() && !matches!(sequence[place], Some(part) if part.operation.counts()) {
        place += 1;
    }
    place < sequence.len()
}

macro_rules! table {
    ($profiling:literal) => {
        Table(seq!(N in 0..1472 { [#(handler::<N, { $profiling && counts(N) }>,)*] }))
    };
}

static PROFILING: Table = table!(true);
static PLAIN: Table = table!(false);

/// Runs from the thread's newest frame until an instruction needs the driver. Without a compiler nothing is
/// counted, which also keeps threads that run the same code from fighting over its counters.
pub fn run(cpu: Cpu, profiling: bool) -> Stop {
    dispatch(cpu, if profiling { &PROFILING } else { &PLAIN })
}

#[inline(always)]
fn dispatch(cpu: Cpu, table: &'static Table) -> Stop {
    // SAFETY: every opcode has a handler, and `cpu` is a valid state for it.
    unsafe { table.0.get_unchecked(usize::from(cpu.op.opcode()))(cpu.op, cpu.registers, cpu.thread, table) }
}

unsafe extern "C" fn handler<const OPCODE: usize, const COUNTS: bool>(
    op: &'static Op,
    registers: *mut Slot,
    thread: &Thread,
    table: &'static Table,
) -> Stop {
    // SAFETY: `dispatch` took these from a valid state.
    let mut cpu = unsafe { Cpu::from_parts(op, registers, thread) };
    cpu.counts = COUNTS;
    let [first, second, third] = const { sequence(OPCODE) };
    match go_on(go_on(go_on(Flow::Next(cpu), first), second), third) {
        Flow::Next(cpu) | Flow::Jump(cpu) => dispatch(cpu, table),
        Flow::Stop(cpu, stop) => {
            cpu.save();
            stop
        }
    }
}

#[inline(always)]
fn go_on(flow: Flow, part: Option<Part>) -> Flow {
    match (flow, part) {
        (Flow::Next(mut cpu), Some(Part { operation, port })) => {
            cpu.port = port;
            step(operation, cpu)
        }
        (flow, _) => flow,
    }
}

#[inline(always)]
fn step(operation: Operation, cpu: Cpu) -> Flow {
    let op = cpu.op;
    let operand = |form, port| if form == Form::Register { cpu.read(port) } else { op.immediate() };
    match operation {
        Operation::Step => cpu.next_if(!crate::trace::is_listening()),
        Operation::Move(form) => cpu.result(operand(form, Port::B)),
        Operation::Binary(binary, kind, form) => {
            cpu.result_or_slow(arithmetic::binary(binary, kind, cpu.read(Port::B), operand(form, Port::C)))
        }
        Operation::Negate(kind) => cpu.result(arithmetic::negate(kind, cpu.read(Port::B))),
        Operation::Convert(from, to) => cpu.result(arithmetic::convert(from, to, cpu.read(Port::B))),
        Operation::Compare(kind) => {
            cpu.result(arithmetic::compare(kind, cpu.read(Port::B), cpu.read(Port::C), op.x() as i32))
        }
        Operation::If { kind, condition, jumps_on_nan, form } => {
            let right = match (form, kind) {
                (Form::Register, _) => cpu.read(Port::B),
                // SAFETY: the encoder stored the constant there.
                (Form::Immediate, Kind::Long | Kind::Double) => unsafe { *stored(op.bc()) },
                (Form::Immediate, _) => Slot(op.bc().into()),
            };
            // SAFETY: that is what `y` is in a branch.
            let counters: &BranchCell = unsafe { stored(op.y()) };
            if arithmetic::holds(kind, condition, jumps_on_nan, cpu.read(Port::A), right) {
                return cpu.branch(op.x(), &counters.taken, Flow::Jump);
            }
            cpu.counts.then(|| counters.not_taken.bump());
            cpu.next()
        }
        Operation::Goto => Flow::Next(cpu.at(op.x())),
        // SAFETY: that is what `y` is in a loop.
        Operation::Loop => cpu.branch(op.x(), &unsafe { stored::<BranchCell>(op.y()) }.taken, Flow::Next),
        // SAFETY: that is what `x` and `y` are in a switch, and there is a target and a counter for each index.
        Operation::Switch => unsafe {
            let table: &SwitchTable = stored(op.x());
            let index = table.index_of(cpu.read(Port::A).int());
            cpu.branch(*table.targets.get_unchecked(index), stored::<Counter>(op.y() + index as u32 * 4), Flow::Jump)
        },

        Operation::Return(ty) => calls::leave(cpu, Some(arithmetic::narrow(ty, cpu.read(Port::B)))),
        Operation::ReturnImmediate => calls::leave(cpu, Some(op.immediate())),
        Operation::ReturnVoid => calls::leave(cpu, None),
        Operation::InvokeExact { has_receiver } => cpu.or_slow(calls::exact(cpu, has_receiver)),
        Operation::InvokeIntrinsic { has_receiver } => cpu.result_or_slow(calls::intrinsic(cpu, has_receiver)),
        Operation::Inline(intrinsic) => cpu.result_or_slow(calls::inline(cpu, intrinsic)),
        Operation::InvokeVirtual => cpu.or_slow(calls::selected(cpu, false)),
        Operation::InvokeInterface => cpu.or_slow(calls::selected(cpu, true)),
        Operation::InvokeSite { has_receiver } => cpu.or_slow(calls::site(cpu, has_receiver)),

        Operation::LoadConstant => cpu.result_or_slow(objects::constant(cpu)),
        Operation::Field { access, ty, volatile } => cpu.or_slow(objects::field(cpu, access, ty, volatile)),
        Operation::ArrayLoad(ty, form) => {
            cpu.result_or_slow(objects::load_element(cpu, ty, operand(form, Port::C).int()))
        }
        Operation::ArrayStore(ty, form) => cpu.or_slow(objects::store_element(cpu, ty, operand(form, Port::A), form)),
        Operation::ArrayLength => cpu.result_or_slow(cpu.object(Port::B).map(|array| array.array_length().into())),
        Operation::New => cpu.result_or_slow(objects::new(cpu)),
        Operation::NewArray => cpu.result_or_slow(objects::new_array(cpu)),
        Operation::CheckCast => cpu.next_if(objects::is_instance(cpu, true) == Some(true)),
        Operation::InstanceOf => cpu.result_or_slow(objects::is_instance(cpu, false).map(Slot::from)),
        Operation::MonitorEnter => {
            cpu.next_if(cpu.object(Port::B).is_some_and(|object| cpu.thread.try_lock_thin(object)))
        }
        Operation::MonitorExit => {
            cpu.next_if(cpu.object(Port::B).is_some_and(|object| cpu.thread.try_unlock_thin(object)))
        }

        Operation::InvokeHandle(_) | Operation::NewMultiArray | Operation::Throw | Operation::Unlinked(_) => cpu.slow(),
        Operation::Finish => Flow::Stop(cpu, Stop::NOTHING),
    }
}
