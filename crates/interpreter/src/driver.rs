//! Enters and leaves the interpreter, and decides how each method that a handler cannot enter is to run.

use std::sync::atomic::Ordering::{Relaxed, Release};

use runtime::arena::{INSTRUCTIONS, Link, Ptr};
use runtime::prelude::*;
use runtime::threads::Record;
use runtime::tiers::ResumedFrame;
use runtime::{Env, Id, Method, Result, Slot, Throw, faults, intrinsics, native, vm};

use crate::fast::{self, Cpu, Stop};
use crate::op::{Op, Operands};
use crate::operation::Operation;
use crate::slow::{self, Outcome};
use crate::translation::Translation;
use crate::unwind::unwind;

/// Using up a budget is the safepoint poll of a recursion, so none is larger than this.
const MAX_BUDGET: u32 = 1024;
/// Compiled code is entered only with this many slots to spare. Were there no room for its frames when a guard fails,
/// their handlers would never run, and their locks would stay locked.
const SLOTS_TO_RESUME: usize = 4096;

/// The record beneath the outermost frame. It seems to wait in a call whose result goes to its first slot, and to
/// go on with the instruction that finishes.
fn boundary(base: *mut Slot) -> Record {
    static CALL: Link<Ptr<Op>> = Link::empty();
    let ops = [Operation::Step, Operation::Finish].into_iter().map(|operation| Op::new(operation, Operands::default()));
    Record::boundary(base, CALL.get_or_settle(|| INSTRUCTIONS.collect(ops).pointer(0)).bits())
}

/// # Safety
/// As for [`runtime::tiers::Interpreter::call`].
pub unsafe fn call(env: &mut Env, method: Method, arguments: *mut Slot) -> Result<Slot> {
    let frames = &env.thread().frames;
    // SAFETY: the caller's promise. Whatever is pushed above the boundary is popped before it.
    unsafe {
        frames.push(boundary(arguments), 1)?;
        let result = enter(env, method, arguments).and_then(|returned| returned.map_or_else(|| run(env), Ok));
        frames.pop();
        result
    }
}

/// # Safety
/// As for [`runtime::tiers::Interpreter::resume`].
pub unsafe fn resume(env: &mut Env, resumed: &[ResumedFrame], throwing: bool) -> Result<Slot> {
    let frames = &env.thread().frames;
    let (top, mut base) = (frames.top(), frames.free_slots());
    // SAFETY: the caller's promise; each frame gets its registers before anything can look at it.
    let result = (|| unsafe {
        frames.push(boundary(base), 1)?;
        for ResumedFrame { method, position, registers } in resumed {
            let translation = prepare_frames(*method)?;
            let (op, size) = (translation.op(*position), translation.frame_size.into());
            frames.push(Record { method: Some(*method), instruction: op.address(), base }, size)?;
            let values = registers.iter().copied().chain(std::iter::repeat(Slot(0)));
            std::slice::from_raw_parts_mut(base, size).iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
            base = base.wrapping_add(op.b.into());
        }
        if throwing {
            unwind(env, Throw::PENDING)?;
        }
        run(env)
    })();
    // SAFETY: the records above it are those that were pushed here.
    unsafe { frames.pop_to(top) };
    result
}

/// Runs the frames above the newest boundary until they have all returned, or an exception has passed them all.
unsafe fn run(env: &mut Env) -> Result<Slot> {
    let thread = env.thread();
    loop {
        // SAFETY: each step leaves an interpreted frame or their boundary as the newest record.
        unsafe {
            let stop = fast::run(Cpu::current(thread), vm().compiler().is_some());
            let cpu = Cpu::current(thread);
            let Some(method) = cpu.method() else { return Ok(cpu.get(0)) };
            let env = &mut env.scope();
            let step = match stop {
                Stop::SLOW => finish_instruction(env, cpu, method),
                Stop::COMPILED => call_from(env, cpu, Method::from_bits(thread.request.get())),
                Stop::NOTHING => {
                    env.safepoint();
                    Ok(())
                }
                Stop(count) => report_loop(env, cpu, method, count),
            };
            step.or_else(|throw| unwind(env, throw))?;
        }
    }
}

fn complete(cpu: Cpu, result: Option<Slot>) {
    result.inspect(|&result| cpu.set(cpu.op.a, result));
    cpu.advanced().save();
}

unsafe fn finish_instruction(env: &mut Env, cpu: Cpu, method: Method) -> Result<()> {
    match slow::finish(env, cpu, method)? {
        Outcome::Retry => {}
        Outcome::Done(result) => complete(cpu, result),
        // SAFETY: the slow path has found the instruction's target.
        Outcome::Call(callee) => unsafe { call_from(env, cpu, callee) }?,
    }
    Ok(())
}

/// Starts the call that is the current instruction, and completes that if the callee has already returned.
#[inline(always)]
unsafe fn call_from(env: &mut Env, cpu: Cpu, callee: Method) -> Result<()> {
    // SAFETY: a call's arguments start at `b`.
    let returned = unsafe { enter(env, callee, cpu.address_of(cpu.op.b)) }?;
    returned.inspect(|&result| complete(cpu, Some(result)));
    Ok(())
}

/// Polls at a loop header, and lets compiled code take over the frame if there is some.
unsafe fn report_loop(env: &mut Env, cpu: Cpu, method: Method, count: u32) -> Result<()> {
    env.safepoint();
    let header = Translation::of_running(method).position_of(cpu.op.address());
    let has_room = can_resume(env, cpu.registers) && !env.thread().native_stack_is_full();
    let Some(compiler) = vm().compiler().filter(|_| has_room) else { return Ok(()) };
    let Some(entry) = compiler.loop_is_running(env, method, header, count) else { return Ok(()) };
    // SAFETY: the frame is at the entry's header, and becomes the compiled code's; its caller gets the result.
    unsafe {
        cpu.thread.frames.pop();
        let result = outside(env, cpu.registers, |env| compiler.enter_loop(env, method, entry, cpu.registers))?;
        complete(Cpu::current(cpu.thread), Some(result));
    }
    Ok(())
}

#[inline]
fn can_resume(env: &Env, base: *mut Slot) -> bool {
    env.thread().frames.has_room(base.wrapping_add(SLOTS_TO_RESUME))
}

/// Runs compiled code that takes over the slots from `base` up.
#[inline]
unsafe fn outside(env: &mut Env, base: *mut Slot, code: impl FnOnce(&mut Env) -> Result<Slot>) -> Result<Slot> {
    let frames = &env.thread().frames;
    // SAFETY: the record is popped again.
    unsafe {
        frames.push(Record::boundary(base, 0), 0)?;
        let result = code(env);
        frames.pop();
        result
    }
}

/// Starts a call whose arguments lie at `base`: returns its result, or `None` once it has an interpreted frame.
#[inline(always)]
unsafe fn enter(env: &mut Env, method: Method, base: *mut Slot) -> Result<Option<Slot>> {
    let frames = &env.thread().frames;
    let is_ready = || !method.is_static() || method.holder().is_initialized();
    // SAFETY: the arguments are the method's, and a record shows them to the collector wherever it can run.
    unsafe {
        if let Some(result) =
            method.intrinsic().and_then(|intrinsic| intrinsics::evaluate(intrinsic, env.thread(), base))
        {
            return Ok(Some(result));
        }
        // The entry of a native method is a short cut for compiled code, which may lead back here.
        if !(method.is_compiled() && is_ready()) || method.is_native() {
            frames.push(Record::arguments(method, base), method.argument_slots())?;
            let outcome = prepare(env, method, base);
            frames.pop();
            if let Some(result) = outcome? {
                return Ok(Some(result));
            }
        }
        if let Some(compiler) = vm().compiler().filter(|_| method.is_compiled() && can_resume(env, base)) {
            return outside(env, base, |env| compiler.call(env, method, base)).map(Some);
        }
        let translation = prepare_frames(method)?;
        let record = Record { method: Some(method), instruction: translation.ops.address(), base };
        frames.push(record, translation.frame_size.into()).map(|()| None)
    }
}

/// Does what may collect before a method runs, and runs a native method outright.
unsafe fn prepare(env: &mut Env, method: Method, arguments: *mut Slot) -> Result<Option<Slot>> {
    if env.thread().native_stack_is_full() {
        return Err(faults::stack_overflow());
    }
    env.safepoint();
    if method.is_static() {
        method.holder().initialize(env)?;
    }
    if method.is_native() {
        // SAFETY: the caller has pushed the record. Raising now puts the native method in the stack trace.
        return unsafe { native::call(env, method, arguments) }.map(Some).map_err(|throw| env.raise(throw));
    }
    prepare_frames(method)?;
    let state = method.state();
    let left = state.budget.load(Relaxed);
    if left > 0 {
        // The call has come from compiled code or from Rust, so no handler has counted it.
        vm().compiler().inspect(|_| state.budget.store(left - 1, Relaxed));
    } else {
        state.granted_calls.fetch_add(1, Relaxed);
        let budget =
            vm().compiler().map_or(MAX_BUDGET, |compiler| compiler.method_is_called(env, method).min(MAX_BUDGET));
        if !method.is_compiled() && (!method.is_static() || method.holder().is_initialized()) {
            state.granted_calls.fetch_add(budget, Relaxed);
            state.budget.store(budget as i32, Release);
        }
    }
    Ok(None)
}

/// Translates a method, and tells its state where its instructions are.
#[inline]
fn prepare_frames(method: Method) -> Result<&'static Translation> {
    let translation = Translation::of(method)?;
    method.state().instructions.store(translation.ops.address(), Relaxed);
    method.state().frame_size.store(translation.frame_size, Relaxed);
    Ok(translation)
}
