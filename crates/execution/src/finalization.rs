//! Hands the objects that have a `finalize` method to the JDK's `Finalizer`, which calls it once they are unreachable.

use std::sync::atomic::Ordering::Relaxed;

use meta::known::THREAD;
use meta::{KnownClass, KnownField, KnownMethod, Reference, Result};

use crate::prelude::*;
use crate::threads::{attached, lifecycle};
use crate::{Env, Obj, faults, vm};

static FINALIZER: KnownClass = KnownClass::new("java/lang/ref/Finalizer");

impl Env<'_> {
    /// For boot. JDK 17 makes a thread under locks that a program can hold, so its finalizer thread cannot wait for
    /// the first object. There `Finalizer`'s initialiser starts it.
    pub fn prepare_finalization(&mut self) -> Result<()> {
        if vm().config.java_release < 21 {
            vm().threads.has_finalizer.store(true, Relaxed);
            FINALIZER.get().initialize(self)?;
        }
        Ok(())
    }

    /// For an object that has reached the constructor of `Object`, or is a clone.
    #[inline]
    pub fn register_finalizer(&mut self, object: Obj) -> Result<()> {
        if object.class().has_finalizer() && vm().config.finalization { register(self, object) } else { Ok(()) }
    }
}

fn register(env: &mut Env, object: Obj) -> Result<()> {
    static REGISTER: KnownMethod = FINALIZER.method("register", "(Ljava/lang/Object;)V");
    if !vm().threads.has_finalizer.load(Relaxed) && !vm().threads.has_finalizer.swap(true, Relaxed) {
        // A thread of its own keeps the program's class loader and permissions out of the one that it starts.
        let start = |env: &mut Env| start_thread(env).map_err(|throw| env.discard(throw)).is_ok();
        if !env.blocking(|| lifecycle::run("Finalizer", vm().config.stack_size, start)).unwrap_or(false) {
            vm().threads.has_finalizer.store(false, Relaxed);
            return Err(faults::out_of_memory("unable to create the finalizer thread"));
        }
    }
    env.call(REGISTER.get(), &[object.into()])
}

fn start_thread(env: &mut Env) -> Result<()> {
    static THREAD_GROUP: KnownClass = KnownClass::new("java/lang/ThreadGroup");
    static PARENT: KnownField<Reference> = THREAD_GROUP.field("parent");
    static FINALIZER_THREAD: KnownClass = KnownClass::new("java/lang/ref/Finalizer$FinalizerThread");
    static START: KnownMethod = THREAD.method("start", "()V");
    const PRIORITY: i32 = 8;

    let system_group = vm().threads.main_group.get().and_then(|main| main.get(env)?.get_object(env, &PARENT));
    attached::attach_as(env, Some("Finalizer starter"), system_group, true)?;
    let started = FINALIZER.get().initialize(env).and_then(|()| {
        // The JDK would do this during boot, in a method that is skipped.
        let thread = env.construct_by(FINALIZER_THREAD.get(), "(Ljava/lang/ThreadGroup;)V", &[system_group.into()])?;
        lifecycle::PRIORITY.set(env, thread, PRIORITY);
        env.call(START.get(), &[thread.into()])
    });
    lifecycle::finish(env);
    started
}
