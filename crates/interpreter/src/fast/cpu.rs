//! The interpreter's state, small enough to stay in machine registers.

use heap::ObjRef;
use runtime::threads::Record;
use runtime::{Method, Slot, Thread};

use crate::cells::Counter;
use crate::fusion::Port;
use crate::op::Op;

/// A backward branch stops for the driver once in this many, which is both its safepoint poll and its report.
const LOOP_INTERVAL: u32 = 512;

/// An instruction, and the newest frame of the thread, which is that instruction's.
///
/// The accessors rely on verified code: a register that an instruction names is within the frame, and holds what
/// the instruction expects.
#[derive(Clone, Copy)]
pub struct Cpu<'t> {
    pub op: &'static Op,
    pub registers: *mut Slot,
    pub thread: &'t Thread,
    /// Whether to count and profile. Like `port`, it is a constant in each handler.
    pub(super) counts: bool,
    /// The operand that is known to equal `last_result`.
    pub(super) port: Port,
    last_result: Slot,
}

pub enum Flow<'t> {
    /// On to the instruction's [successor](Op::successor).
    Next(Cpu<'t>),
    Jump(Cpu<'t>),
    Stop(Cpu<'t>, Stop),
}

/// Why the handlers returned: one of the constants, or else the count of a backward branch that has just been taken.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Stop(pub u32);

impl Stop {
    /// The instruction has had no effect yet, and needs the slow path.
    pub const SLOW: Stop = Stop(1);
    /// The outermost frame has returned, or a branch is only polling.
    pub const NOTHING: Stop = Stop(2);
    /// The instruction calls the method in the thread's `request`, which has compiled code.
    pub const COMPILED: Stop = Stop(3);
}

impl<'t> Cpu<'t> {
    /// # Safety
    /// The thread must be the caller's, and its newest record an interpreted frame or the boundary beneath one.
    #[inline(always)]
    pub unsafe fn current(thread: &'t Thread) -> Self {
        // SAFETY: the caller's promise.
        unsafe {
            let record = &*thread.frames.top();
            Cpu::from_parts(Op::at(record.instruction), record.base, thread)
        }
    }

    /// # Safety
    /// The parts must be as the type describes.
    #[inline(always)]
    pub(super) unsafe fn from_parts(op: &'static Op, registers: *mut Slot, thread: &'t Thread) -> Self {
        Cpu { op, registers, thread, counts: false, port: Port::None, last_result: Slot(0) }
    }

    #[inline(always)]
    pub fn record(self) -> *mut Record {
        self.thread.frames.top()
    }

    /// `None` at a boundary.
    pub fn method(self) -> Option<Method> {
        // SAFETY: there is always a record.
        unsafe { (*self.record()).method }
    }

    /// Writes the instruction to the frame's record, where a stack walk looks for it.
    #[inline(always)]
    pub fn save(self) {
        // SAFETY: the newest record is this frame's.
        unsafe { (*self.record()).instruction = self.op.address() };
    }

    #[inline(always)]
    pub fn address_of(self, register: u16) -> *mut Slot {
        self.registers.wrapping_add(register.into())
    }

    #[inline(always)]
    pub fn get(self, register: u16) -> Slot {
        // SAFETY: see the type.
        unsafe { *self.address_of(register) }
    }

    /// Writes the whole slot, so that a later load of any width is forwarded from this one store.
    #[inline(always)]
    pub fn set(self, register: u16, value: Slot) {
        // SAFETY: see the type.
        unsafe { *self.address_of(register) = value }
    }

    /// The value in the register that one of the instruction's operands names.
    #[inline(always)]
    pub fn read(self, operand: Port) -> Slot {
        match operand {
            _ if operand == self.port => self.last_result,
            Port::A | Port::None => self.get(self.op.a),
            Port::B => self.get(self.op.b),
            Port::C => self.get(self.op.c),
        }
    }

    #[inline(always)]
    pub fn object(self, operand: Port) -> Option<ObjRef> {
        // SAFETY: see the type; the collector keeps the frame's references up to date.
        unsafe { self.read(operand).reference() }
    }

    /// Moves to an instruction that one of this method's names as its target.
    #[inline(always)]
    pub fn at(self, target: u32) -> Self {
        // SAFETY: targets are instructions.
        Cpu { op: unsafe { Op::at(target) }, ..self }
    }

    #[inline(always)]
    pub fn advanced(self) -> Self {
        // SAFETY: an instruction that falls through has one after it.
        Cpu { op: unsafe { &*std::ptr::from_ref(self.op).add(1) }, ..self }
    }

    #[inline(always)]
    pub(super) fn next(self) -> Flow<'t> {
        Flow::Next(self.advanced())
    }

    #[inline(always)]
    pub(super) fn slow(self) -> Flow<'t> {
        std::hint::cold_path();
        Flow::Stop(self, Stop::SLOW)
    }

    #[inline(always)]
    pub(super) fn result(self, value: Slot) -> Flow<'t> {
        self.set(self.op.a, value);
        Cpu { last_result: value, ..self }.next()
    }

    #[inline(always)]
    pub(super) fn or_slow(self, flow: Option<Flow<'t>>) -> Flow<'t> {
        flow.unwrap_or_else(|| self.slow())
    }

    #[inline(always)]
    pub(super) fn result_or_slow(self, value: Option<Slot>) -> Flow<'t> {
        self.or_slow(value.map(|value| self.result(value)))
    }

    #[inline(always)]
    pub(super) fn next_if(self, done: bool) -> Flow<'t> {
        if done { self.next() } else { self.slow() }
    }

    /// Takes a branch that may lead backwards, and so must poll one way or another.
    #[inline(always)]
    pub(super) fn branch(self, target: u32, counter: &Counter, taken: fn(Self) -> Flow<'t>) -> Flow<'t> {
        let count = self.counts.then(|| counter.bump());
        if count.map_or_else(|| self.must_poll(), |count| count.is_multiple_of(LOOP_INTERVAL)) {
            std::hint::cold_path();
            return Flow::Stop(
                self.at(target),
                count.filter(|_| target <= self.op.address()).map_or(Stop::NOTHING, Stop),
            );
        }
        taken(self.at(target))
    }

    #[inline(always)]
    pub(super) fn must_poll(self) -> bool {
        self.thread.must_poll()
    }
}
