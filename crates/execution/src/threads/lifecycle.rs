//! Starts and ends threads, and ties each to its `java.lang.Thread`.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use meta::known::THREAD;
use meta::{Field, KnownClass, KnownField, KnownMethod, Reference, Result, Root, Throw};
use parking_lot::{Condvar, Mutex, MutexGuard};

use super::fiber::Fiber;
use super::identity::Identity;
use super::registration::Registration;
use super::scheduler::SCHEDULER;
use super::stack_pool::POOL;
use super::stacks::{StackSize, Stacks};
use super::task::Task;
use super::{ThreadStatus, locks};
use crate::{Env, Obj, Thread, faults, vm};

/// The id of the thread, for as long as it is alive.
static ID: KnownField<i64> = THREAD.field("eetop");
pub static NAME: KnownField<Reference> = THREAD.field("name");

/// Counts the platform threads that have a `java.lang.Thread`.
#[derive(Default)]
pub struct Counts {
    pub live: usize,
    pub daemons: usize,
    pub peak: usize,
    pub started: u64,
}

/// What the VM knows of its threads as a whole.
#[derive(Default)]
pub struct Population {
    counts: Mutex<Counts>,
    one_ended: Condvar,
    /// The group of a thread that names none.
    pub main_group: OnceLock<Root>,
    /// In bytes.
    pub allocated_by_ended: AtomicU64,
    pub(crate) has_finalizer: AtomicBool,
}

pub fn counts() -> MutexGuard<'static, Counts> {
    vm().threads.counts.lock()
}

/// A field of `Thread` that newer JDKs keep in a `FieldHolder`.
pub struct ThreadField<T> {
    direct: KnownField<T>,
    held: KnownField<T>,
}

pub static STATUS: ThreadField<i32> = ThreadField::new("threadStatus");
pub static DAEMON: ThreadField<bool> = ThreadField::new("daemon");
pub static PRIORITY: ThreadField<i32> = ThreadField::new("priority");
static STACK_SIZE: ThreadField<i64> = ThreadField::new("stackSize");

impl<T: crate::objects::Primitive> ThreadField<T> {
    const fn new(name: &'static str) -> Self {
        static FIELD_HOLDER: KnownClass = KnownClass::new("java/lang/Thread$FieldHolder");
        ThreadField { direct: THREAD.field(name), held: FIELD_HOLDER.field(name) }
    }

    /// `None` while the thread's constructor has not made its holder.
    fn locate<'s>(&self, env: &Env<'s>, thread: Obj<'s>) -> Option<(Obj<'s>, &KnownField<T>)> {
        static HOLDER: KnownField<Reference> = THREAD.field("holder");
        static HAS_HOLDER: std::sync::LazyLock<Option<Field>> = std::sync::LazyLock::new(|| HOLDER.find());
        match *HAS_HOLDER {
            Some(_) => Some((thread.get_object(env, &HOLDER)?, &self.held)),
            None => Some((thread, &self.direct)),
        }
    }

    pub fn get(&self, env: &Env, thread: Obj) -> T {
        self.locate(env, thread).map_or(crate::Slot(0).into(), |(object, field)| object.get(field))
    }

    pub fn set(&self, env: &Env, thread: Obj, value: T) {
        self.locate(env, thread).inspect(|(object, field)| object.set(field, value));
    }
}

/// A platform thread that has yet to run.
struct Platform {
    // Dropped before the stacks that it uses.
    registration: Registration,
    stacks: Stacks,
    size: StackSize,
}

impl Platform {
    /// The caller must not be a running thread.
    fn new(stack_size: usize) -> io::Result<Platform> {
        let size = StackSize::new(stack_size);
        let stacks = Stacks::for_platform_thread(size)?;
        // SAFETY: the stacks outlast the registration.
        Ok(Platform { registration: unsafe { Registration::new(Identity::new()?, stacks.areas()) }, stacks, size })
    }

    fn builder(&self, name: &str) -> std::thread::Builder {
        std::thread::Builder::new().name(name.into()).stack_size(self.size.native())
    }

    fn run<T>(self, body: impl FnOnce(&mut Env) -> T) -> T {
        let result = self.registration.run(self.size, body);
        drop(self.stacks);
        result
    }
}

/// Starts a thread of the VM's own, which has no `java.lang.Thread` unless it makes one.
///
/// The caller must not be a running thread: from one, call this inside [`Env::blocking`].
pub fn spawn<T: Send + 'static>(
    name: &str,
    stack_size: usize,
    body: impl FnOnce(&mut Env) -> T + Send + 'static,
) -> io::Result<std::thread::JoinHandle<T>> {
    let platform = Platform::new(stack_size)?;
    platform.builder(name).spawn(move || platform.run(body))
}

/// Like [`spawn`], and waits for the result.
pub fn run<T: Send>(name: &str, stack_size: usize, body: impl FnOnce(&mut Env) -> T + Send) -> io::Result<T> {
    let platform = Platform::new(stack_size)?;
    std::thread::scope(|scope| {
        let thread = platform.builder(name).spawn_scoped(scope, move || platform.run(body))?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// What `Thread.start` does.
pub fn start(env: &mut Env, object: Obj) -> Result<()> {
    let started = if is_virtual(object) { start_virtual(env, object) } else { start_platform(env, object) };
    started.map_err(|_| {
        faults::out_of_memory(
            "unable to create native thread: possibly out of memory or process/resource limits reached",
        )
    })
}

fn start_platform(env: &mut Env, object: Obj) -> io::Result<()> {
    let stack_size =
        usize::try_from(STACK_SIZE.get(env, object)).ok().filter(|&size| size > 0).unwrap_or(vm().config.stack_size);
    let platform = env.blocking(|| Platform::new(stack_size))?;
    bind(env, platform.registration.thread(), object);
    let name = name_of(env, object);
    env.blocking(|| os::threads::spawn_detached(&name, platform.size.native(), move || platform.run(run_to_end)))
        .inspect_err(|_| unbind(env, object, ThreadStatus::New))
}

fn start_virtual(env: &Env, object: Obj) -> io::Result<()> {
    SCHEDULER.start(|| vm().config.available_processors())?;
    let (stacks, identity) = (POOL.promise()?, Identity::holding(Some(object))?);
    set_alive(env, object, identity.id);
    let body = |env: &mut Env| {
        env.thread().object.set(env.thread().signals.unstarted.swap(0, Relaxed));
        run_to_end(env);
    };
    identity.signals.clone().task.get_or_init(|| Task::new(Fiber::new(identity, stacks, Box::new(body)))).unpark();
    Ok(())
}

fn run_to_end(env: &mut Env) {
    static RUN: KnownMethod = THREAD.method("run", "()V");
    let object = env.current_thread();
    if let Err(throw) = env.call_virtual::<()>(RUN.get(), &[object.into()]) {
        report_uncaught(env, throw);
    }
    finish(env);
}

fn is_virtual(thread: Obj) -> bool {
    thread.class().name() == "java/lang/ThreadBuilders$BoundVirtualThread"
}

/// Makes `object` the `java.lang.Thread` of `thread`, and alive.
pub fn bind(env: &Env, thread: &Thread, object: Obj) {
    thread.object.set(object.bits());
    thread.roots_age.store(0, Relaxed);
    set_alive(env, object, thread.id());
    let (is_daemon, counts) = (DAEMON.get(env, object), &mut *counts());
    counts.live += 1;
    counts.daemons += usize::from(is_daemon);
    counts.peak = counts.peak.max(counts.live);
    counts.started += 1;
}

fn set_alive(env: &Env, object: Obj, id: u32) {
    object.set(&ID, id.into());
    STATUS.set(env, object, ThreadStatus::Runnable as i32);
}

fn unbind(env: &Env, object: Obj, status: ThreadStatus) {
    STATUS.set(env, object, status as i32);
    object.set(&ID, 0);
    if !is_virtual(object) {
        let (is_daemon, counts) = (DAEMON.get(env, object), &mut *counts());
        counts.live -= 1;
        counts.daemons -= usize::from(is_daemon);
        vm().threads.one_ended.notify_all();
    }
}

/// Hands an exception that ended the current thread's work to its handler.
pub fn report_uncaught(env: &mut Env, throw: Throw) {
    static DISPATCH: KnownMethod = THREAD.only_method("dispatchUncaughtException");
    vm().exit.has_uncaught_exception.store(true, std::sync::atomic::Ordering::Relaxed);
    let (exception, thread) = (env.catch(throw), env.current_thread());
    if let Err(throw) = env.call::<()>(DISPATCH.get(), &[thread.into(), exception.into()]) {
        let (class, name) = (env.catch(throw).class(), env.thread_name());
        eprintln!("\nException: {class} thrown from the UncaughtExceptionHandler in thread \"{name}\"");
    }
}

/// Ends the current `java.lang.Thread`, and wakes those that join it.
pub fn finish(env: &mut Env) {
    static EXIT: KnownMethod = THREAD.method("exit", "()V");
    if let Err(throw) = faults::check_mapped_files() {
        report_uncaught(env, throw);
    }
    let object = env.current_thread();
    let exited = env.call::<()>(EXIT.get(), &[object.into()]);
    // As on HotSpot, nobody is left to hear of a failure.
    _ = exited.map_err(|throw| env.catch(throw));
    // Unlike a platform thread, a virtual one ends even while another holds its monitor.
    if is_virtual(object) {
        unbind(env, object, ThreadStatus::Terminated);
        env.thread().object.set(0);
        // Whoever joins it from now on finds it ended. Most have a hash, so locking would take a monitor.
        if locks::is_free_of_waiters(object) {
            return;
        }
    }
    _ = env.synchronized(object, |env| {
        if is_alive(object) {
            unbind(env, object, ThreadStatus::Terminated);
        }
        env.notify(object, usize::MAX)
    });
}

pub fn wait_for_non_daemon_threads(env: &mut Env) {
    env.blocking(|| vm().threads.one_ended.wait_while(&mut counts(), |counts| counts.live > counts.daemons));
}

/// The [`Thread::id`], or zero.
pub fn id_of(thread: Obj) -> u32 {
    thread.get(&ID) as u32
}

pub fn is_alive(thread: Obj) -> bool {
    id_of(thread) != 0
}

pub fn name_of(env: &Env, thread: Obj) -> String {
    thread.get_object(env, &NAME).map(Obj::to_rust_string).unwrap_or_default()
}

impl<'s> Env<'s> {
    /// The `java.lang.Thread`, which a thread has whenever it runs Java code, early boot apart.
    pub fn current_thread(&self) -> Obj<'s> {
        self.thread().object(self).expect("the thread has its object")
    }

    pub fn thread_name(&self) -> String {
        self.thread().object(self).map(|object| name_of(self, object)).unwrap_or_default()
    }
}
