//! Threads that the VM has not started: how one joins it, and gets a `java.lang.Thread`.

use std::io;

use meta::known::THREAD;
use meta::{KnownClass, KnownMethod, Loader, Result};

use super::identity::Identity;
use super::lifecycle::{self, DAEMON, PRIORITY};
use super::registration::Registration;
use super::reserve;
use super::stacks::{NATIVE_STACK_RESERVE, StackSize, Stacks};
use crate::prelude::*;
use crate::{Env, Obj, vm};

const NORMAL_PRIORITY: i32 = 5;

/// Makes the calling native thread one of the VM's, for as long as this lives. It is blocked between its turns.
pub struct Attached {
    // Dropped before the stacks that it uses.
    registration: Registration,
    _stacks: Stacks,
    _stays_on_its_thread: std::marker::PhantomData<*const ()>,
}

impl Attached {
    /// The caller must not be a thread of the VM's already.
    pub fn new() -> io::Result<Attached> {
        os::signals::unblock_own();
        let (stacks, native) = (Stacks::for_platform_thread(StackSize::usual())?, os::threads::own_stack()?);
        // SAFETY: the stacks outlast the registration.
        let registration = unsafe { Registration::new(Identity::new()?, stacks.areas()) };
        // A small stack shares out its lower half in the usual proportion.
        let usual = NATIVE_STACK_RESERVE + reserve::NATIVE_BYTES;
        let kept = usual.min(native.len() / 2);
        registration.thread().native_reserve.set(kept * reserve::NATIVE_BYTES / usual);
        registration.settle(native.start + kept);
        registration.thread().block();
        Ok(Attached { registration, _stacks: stacks, _stays_on_its_thread: std::marker::PhantomData })
    }

    /// # Safety
    /// The thread must be blocked, and stay clear of any other `Env` of its own meanwhile.
    pub unsafe fn resume<T>(&self, work: impl FnOnce(&mut Env) -> T) -> T {
        let thread = self.registration.thread();
        thread.unblock();
        // SAFETY: the caller's promise.
        let result = work(&mut unsafe { Env::new(thread) });
        thread.block();
        result
    }
}

/// Gives the calling thread a `java.lang.Thread` in the main group.
pub fn attach(env: &mut Env, name: &str) -> Result<()> {
    attach_as(env, Some(name), None, false)
}

/// Like [`attach`]. A thread without a name is numbered, as one that Java code makes.
pub fn attach_as(env: &mut Env, name: Option<&str>, group: Option<Obj>, is_daemon: bool) -> Result<()> {
    static NAMED: KnownMethod = THREAD.method("<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
    static NUMBERED: KnownMethod = THREAD.method("<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V");
    // The constructor asks for the current thread, and takes its priority.
    let thread = env.new_object(THREAD.get())?;
    env.thread().object.set(thread.bits());
    PRIORITY.set(env, thread, NORMAL_PRIORITY);
    let group = group.or_else(|| vm().threads.main_group.get()?.get(env));
    let (constructor, name) = match name {
        Some(name) => (&NAMED, Some(env.new_string(name)?)),
        None => (&NUMBERED, None),
    };
    env.call::<()>(constructor.get(), &[thread.into(), group.into(), name.into()])?;
    DAEMON.set(env, thread, is_daemon);
    lifecycle::bind(env, env.thread(), thread);
    Ok(())
}

/// Waits for the threads that are not daemons, and runs the shutdown hooks. It is for a thread that has no
/// `java.lang.Thread`, or none that is alive.
pub fn shut_down(env: &mut Env) {
    static SHUTDOWN: KnownClass = KnownClass::new("java/lang/Shutdown");
    static RUN_HOOKS: KnownMethod = SHUTDOWN.method("shutdown", "()V");
    lifecycle::wait_for_non_daemon_threads(env);
    // Only code that has used the class can have left a hook with it.
    if Loader::BOOT.loaded("java/lang/Shutdown").is_some_and(|class| class.is_initialized()) {
        _ = attach(env, "DestroyJavaVM").and_then(|()| env.call::<()>(RUN_HOOKS.get(), &[]));
    }
}
