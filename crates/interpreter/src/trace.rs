//! Shows chosen methods to a tracer, one bytecode at a time.
//!
//! Such a method is translated literally, so each of its bytecodes starts with a [`Operation::Step`], which returns
//! to the driver while the tracer listens. No other method has that operation, and no other handler knows of tracing.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use classfile::Kind;
use parking_lot::Mutex;
use regcode::{Body, Folding, Position, SlotKinds};
use runtime::threads::Record;
use runtime::{Env, Method, Obj, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::fast::Cpu;
use crate::operation::Operation;
use crate::translation::Translation;

pub trait Tracer: Sync {
    /// Whether the method is traced. The answer must never change.
    fn traces(&self, method: Method) -> bool;

    /// A frame is about to run a bytecode.
    fn step(&self, env: &mut Env, step: &Step);

    /// The newest frame has thrown, and goes on at the bytecode offset `handler` or else is popped.
    fn thrown(&self, env: &mut Env, exception: Obj, handler: Option<u16>);
}

pub struct Step<'s> {
    pub method: Method,
    pub offset: u16,
    /// No two frames have the same at one time.
    pub frame: usize,
    /// `None` if compiled code or the VM itself made the call.
    pub caller: Option<Caller>,
    /// One for each slot: `None` where there is no value, as in the second half of a `long`.
    pub locals: Vec<Option<Value<'s>>>,
    /// Likewise, bottom first.
    pub stack: Vec<Option<Value<'s>>>,
}

#[derive(Clone, Copy)]
pub struct Caller {
    pub method: Method,
    /// Of the call.
    pub offset: u16,
    /// The slot of the caller's operand stack that is also the callee's first local.
    pub overlap: u16,
}

static TRACER: OnceLock<&'static dyn Tracer> = OnceLock::new();
static IS_LISTENING: AtomicBool = AtomicBool::new(false);

/// Call it before the VM starts. The VM must neither compile nor start from a snapshot: both rely on the folded form.
pub fn install(tracer: &'static dyn Tracer) {
    TRACER.get_or_init(|| tracer);
}

/// The tracer hears of steps and exceptions only while this is on. At first it is off.
pub fn listen(is_on: bool) {
    IS_LISTENING.store(is_on, Relaxed);
}

#[inline(always)]
pub(crate) fn is_listening() -> bool {
    IS_LISTENING.load(Relaxed)
}

#[inline]
pub(crate) fn folding(method: Method) -> Folding {
    if TRACER.get().is_some_and(|tracer| tracer.traces(method)) { Folding::Literal } else { Folding::Full }
}

fn listener() -> Option<&'static dyn Tracer> {
    TRACER.get().copied().filter(|_| is_listening())
}

#[cold]
pub(crate) fn step(env: &mut Env, cpu: Cpu, method: Method) {
    let Some(tracer) = listener() else { return };
    let (body, kinds) = &*literal_form(method);
    let position = Translation::of_running(method).position_of(cpu.op.address());
    let kinds = kinds.at(body, position);
    let value = |register: u16| {
        // A two-slot value is gone once its second slot holds another.
        let is_whole = |kind: &Kind| kind.slots() == 1 || kinds[usize::from(register) + 1].is_none();
        let kind = kinds[usize::from(register)].filter(is_whole)?;
        // SAFETY: every path has written this kind, and the frame map keeps the locals and what a step reads.
        Some(unsafe { Value::of_kind(env, kind, cpu.get(register)) })
    };
    let step = Step {
        method,
        offset: body.offsets[position as usize],
        frame: cpu.record().addr(),
        caller: caller_of(cpu),
        locals: (0..body.max_locals).map(value).collect(),
        stack: (cpu.op.b..cpu.op.b + cpu.op.c).map(value).collect(),
    };
    tracer.step(env, &step);
}

#[inline]
pub(crate) fn thrown(env: &mut Env, method: Method, exception: Obj, handler: Option<Position>) {
    let Some(tracer) = listener().filter(|tracer| tracer.traces(method)) else { return };
    let translation = Translation::of_running(method);
    let handler = handler.map(|target| translation.op(target));
    // The handler that unlocks a synchronized method has no bytecode, and throws again.
    if handler.is_none_or(|op| op.operation() == Operation::Step) {
        tracer.thrown(env, exception, handler.map(|op| translation.offset_at(op.address())));
    }
}

fn literal_form(method: Method) -> Arc<(Body, SlotKinds)> {
    type Forms = FxHashMap<Method, Arc<(Body, SlotKinds)>>;
    static FORMS: Mutex<Forms> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
    let analyse = || {
        let body = method.translate(Folding::Literal).expect("the method has been translated before");
        let kinds = SlotKinds::of(&body);
        Arc::new((body, kinds))
    };
    FORMS.lock().entry(method).or_insert_with(analyse).clone()
}

fn caller_of(cpu: Cpu) -> Option<Caller> {
    // SAFETY: beneath an interpreted frame is its caller's record, or a boundary.
    let Record { method, instruction, base } = unsafe { *cpu.record().add(1) };
    let (method, distance) = (method?, (cpu.registers.addr() - base.addr()) / size_of::<runtime::Slot>());
    let translation = Translation::of_running(method);
    Some(Caller {
        method,
        offset: translation.offset_at(instruction),
        overlap: distance as u16 - translation.stack_base.0,
    })
}
