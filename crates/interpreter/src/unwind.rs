//! Finds the handler for an exception among the interpreted frames.

use regcode::Position;
use runtime::linking::resolve;
use runtime::threads::Record;
use runtime::{Env, Method, Obj, Result, Throw};

use crate::fast::Cpu;
use crate::trace;
use crate::translation::Translation;

/// Pops frames until one catches the exception, and moves that one to its handler. At the boundary it gives up.
///
/// # Safety
/// As for [`Cpu::current`].
pub unsafe fn unwind(env: &mut Env, mut throw: Throw) -> Result<()> {
    let frames = &env.thread().frames;
    loop {
        // SAFETY: the caller's promise, which popping a frame keeps.
        let cpu = unsafe { Cpu::current(env.thread()) };
        let Some(method) = cpu.method() else { return Err(throw) };
        let (env, translation) = (&mut env.scope(), Translation::of_running(method));
        let position = translation.position_of(cpu.op.address());
        translation.mark_thrown(position);
        // SAFETY: the frame's stack entries are dead, and a callee may have overwritten them, so this hides them.
        unsafe { frames.push_unchecked(Record::boundary(cpu.address_of(translation.stack_base.0), 0)) };
        let exception = env.catch(throw);
        let (exception, handler) = find_handler(env, method, position, exception);
        trace::thrown(env, method, exception, handler);
        // SAFETY: that record is still the newest.
        unsafe { frames.pop() };
        if let Some(target) = handler {
            cpu.set(translation.stack_base.0, exception.into());
            cpu.at(translation.op(target).address()).save();
            return Ok(());
        }
        throw = env.throw(exception);
        // SAFETY: the frame is finished with.
        unsafe { frames.pop() };
    }
}

/// If a handler's class cannot be resolved, that error takes the place of the exception.
fn find_handler<'s>(
    env: &mut Env<'s>,
    method: Method,
    position: Position,
    mut exception: Obj<'s>,
) -> (Obj<'s>, Option<Position>) {
    for handler in Translation::of_running(method).handlers.iter().filter(|handler| handler.covers(position)) {
        match (handler.catch_type != 0).then(|| resolve::class(Some(env), method.holder(), handler.catch_type)) {
            Some(Ok(class)) if !exception.is_instance(class) => {}
            Some(Err(error)) => exception = env.catch(error),
            _ => return (exception, Some(handler.target)),
        }
    }
    (exception, None)
}
