//! Makes a thread that native code has started a Java thread, and lets it go again.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use runtime::objects::{Global, Strength};
use runtime::threads::attached::Attached;
use runtime::threads::{NativeContext, lifecycle};
use runtime::{Env, Obj, Result};

struct Attachment {
    thread: Attached,
    /// One for each `MonitorEnter` that has had no `MonitorExit`. Detaching gives the locks up.
    locks: RefCell<Vec<Global>>,
}

thread_local! {
    /// It has no destructor, since native code may detach its thread after those have run.
    static ATTACHMENT: Cell<Option<&'static Attachment>> = const { Cell::new(None) };
}

/// Does nothing to a thread that is attached. `name_it` gives the thread its `java.lang.Thread`. Says if all went well.
pub fn attach(name_it: impl FnOnce(&mut Env) -> Result<()>) -> bool {
    if NativeContext::with_current(|_| ()).is_some() {
        return true;
    }
    let Ok(thread) = Attached::new() else { return false };
    // SAFETY: the thread is new.
    let is_attached = unsafe { thread.resume(|env| env.with_native_context(|env, _| name_it(env)).is_ok()) };
    ATTACHMENT.set(is_attached.then(|| &*Box::leak(Box::new(Attachment { thread, locks: RefCell::default() }))));
    is_attached
}

/// Fails if Java code is waiting for the thread. One that is not attached counts as detached.
pub fn detach() -> bool {
    let has_frames = |context: &NativeContext| context.thread().walk(|_| ControlFlow::Break(())).is_some();
    let attachment = match (NativeContext::with_current(has_frames), ATTACHMENT.get()) {
        (Some(false), Some(attachment)) => attachment,
        (has_frames, _) => return has_frames.is_none(),
    };
    // SAFETY: the thread is in native code, with no Java code beneath.
    unsafe {
        attachment.thread.resume(|env| {
            if let Some(exception) = env.take_pending() {
                lifecycle::report_uncaught(env, env.throw(exception));
            }
            for lock in attachment.locks.take() {
                let env = &env.scope();
                lock.get(env).map(|object| env.unlock(object));
            }
            lifecycle::finish(env);
        });
    }
    ATTACHMENT.set(None);
    // SAFETY: `attach` has leaked the box, and nothing else refers to it any more.
    drop(unsafe { Box::from_raw(std::ptr::from_ref(attachment).cast_mut()) });
    true
}

/// Like [`attach`], until the thread ends.
pub fn attach_for_good(name_it: impl FnOnce(&mut Env) -> Result<()>) -> bool {
    struct Detach;
    impl Drop for Detach {
        fn drop(&mut self) {
            detach();
        }
    }
    thread_local!(static AT_END: Detach = const { Detach });
    attach(name_it) && {
        _ = AT_END.try_with(|_| ());
        true
    }
}

pub fn note_locked(object: Obj) {
    ATTACHMENT.get().inspect(|attachment| attachment.locks.borrow_mut().push(Global::new(object, Strength::Strong)));
}

pub fn note_unlocked(env: &mut Env, object: Obj) {
    if let Some(mut locks) = ATTACHMENT.get().map(|attachment| attachment.locks.borrow_mut()) {
        let position = locks.iter().rposition(|lock| lock.get(&env.scope()) == Some(object));
        position.map(|position| locks.remove(position));
    }
}
