//! What a thread needs in order to run native code, and the ways into that code and back.
//!
//! A thread in native code counts as blocked, so it holds up no collection. A platform thread gets its context at its
//! first call. A virtual thread borrows its carrier's for each call, and is *pinned* meanwhile: it runs on the
//! carrier's own stack, and does not give the carrier up. Native code therefore sees an ordinary thread, whose
//! thread-local variables stay in place and whose stack ends in a guard page.

use std::cell::{Cell, OnceCell};
use std::mem::offset_of;
use std::sync::atomic::Ordering::Relaxed;

use meta::Result;
use os::crashes::SignalStack;

use super::locals::Locals;
use super::stacks::StackSize;
use crate::{Env, Thread, faults, vm};

/// To native code, its address is a `JNIEnv *`.
#[repr(C)]
pub struct NativeContext {
    functions: &'static usize,
    pub locals: Locals,
    /// Null while the context's carrier has no pinned thread.
    thread: Cell<*const Thread>,
    /// From [`os::mapped::fault_flag`].
    fault_flag: usize,
    _signal_stack: SignalStack,
}

thread_local! {
    /// It has no destructor, since native code may detach its thread after those have run.
    static CURRENT: Cell<*const NativeContext> = const { Cell::new(std::ptr::null()) };
    static OF_CARRIER: OnceCell<Box<NativeContext>> = const { OnceCell::new() };
}

impl NativeContext {
    pub const LOCALS_OFFSET: usize = offset_of!(NativeContext, locals);
    pub const FAULT_FLAG_OFFSET: usize = offset_of!(NativeContext, fault_flag);

    /// Makes the context of the calling native thread.
    #[cold]
    fn new() -> Result<Box<NativeContext>> {
        let (functions, thread) = (&vm().libraries.jni_functions()?[0], Cell::new(std::ptr::null()));
        let memory = Locals::new().and_then(|locals| Ok((locals, SignalStack::install()?)));
        let (locals, _signal_stack) = memory.map_err(|_| faults::out_of_memory("no room to run native code"))?;
        let fault_flag = os::mapped::fault_flag();
        let context = Box::new(NativeContext { functions, locals, thread, fault_flag, _signal_stack });
        super::barrier::prepare();
        CURRENT.set(&*context);
        Ok(context)
    }

    /// Runs `work` with the context of the Java thread that is on the calling native thread, if there is one.
    #[inline]
    pub fn with_current<T>(work: impl FnOnce(&NativeContext) -> T) -> Option<T> {
        // SAFETY: a context clears the variable when it is dropped, which its thread does only at its very end.
        unsafe { CURRENT.get().as_ref() }.filter(|context| !context.thread.get().is_null()).map(work)
    }

    #[inline]
    pub fn thread(&self) -> &Thread {
        // SAFETY: a context is lent out only while it has a thread.
        unsafe { &*self.thread.get() }
    }

    /// Does the VM's work for native code that has called it.
    ///
    /// # Safety
    /// The context must be that of the calling thread, which must be in native code.
    #[inline]
    pub unsafe fn resume<'s, T>(&'s self, work: impl FnOnce(&mut Env<'s>) -> T) -> T {
        let thread = self.thread();
        if !thread.blocked.load(Relaxed) {
            meta::fatal("native code that was called as a critical function has called back into Java");
        }
        thread.leave_native_code();
        let result = {
            // SAFETY: the thread is running again, and its other `Env` waits for native code to return.
            let env = &mut unsafe { Env::new(thread) };
            env.safepoint();
            work(env)
        };
        thread.block();
        result
    }
}

impl Drop for NativeContext {
    fn drop(&mut self) {
        CURRENT.set(std::ptr::null());
    }
}

impl Thread {
    /// `None` unless the thread is fit to run native code.
    #[inline]
    pub fn native_context(&self) -> Option<&NativeContext> {
        // SAFETY: the context outlasts the time for which the field points to it.
        unsafe { self.native_context.get().as_ref() }
    }

    fn take_up(&self, context: &NativeContext) {
        context.thread.set(self);
        self.native_context.set(context);
    }

    /// Ends the thread's time in native code, for a call stub that needs a fence or has found its poll flag raised.
    ///
    /// # Safety
    /// It must be the calling thread, with true records.
    pub unsafe extern "C" fn return_to_poll(&self) {
        self.unblock();
        // SAFETY: the caller's promise, and the thread is running.
        unsafe { Env::new(self) }.safepoint();
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.release_all_objects();
        if !self.native_context.get().is_null() {
            // SAFETY: only a platform thread ends with a context, which it owns.
            drop(unsafe { Box::from_raw(self.native_context.get().cast_mut()) });
        }
    }
}

impl Env<'_> {
    /// Runs `work` with the thread fit to run native code.
    #[inline]
    pub fn with_native_context<T>(&mut self, work: impl FnOnce(&mut Env, &NativeContext) -> Result<T>) -> Result<T> {
        let thread = self.thread();
        if let Some(context) = thread.native_context() {
            return work(self, context);
        }
        let Some(task) = thread.signals.task.get() else {
            let context = Box::leak(NativeContext::new()?);
            thread.take_up(context);
            return work(self, context);
        };
        let on_carrier = |own: &OnceCell<Box<NativeContext>>| {
            let context = own.get().map_or_else(|| NativeContext::new().map(|new| own.get_or_init(|| new)), Ok)?;
            let limit = thread.replace_stack_limit(Thread::limit_for(StackSize::usual()));
            thread.take_up(context);
            let result = thread.signals.pinned(|| work(self, context));
            thread.native_context.set(std::ptr::null());
            context.thread.set(std::ptr::null());
            thread.replace_stack_limit(limit);
            result
        };
        // SAFETY: an `Env` belongs to the calling thread, which does not pause while it is pinned.
        unsafe { task.on_carrier_stack(|| OF_CARRIER.with(on_carrier)) }
    }

    /// Runs native code, which may call back, in a frame of local references.
    pub fn in_native_code<T>(&mut self, context: &NativeContext, code: impl FnOnce() -> T + Send) -> T {
        context.locals.in_frame(|| self.pausing(code))
    }
}
