//! Starts and ends threads, and ties each to its `java.lang.Thread`.

use std::io;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::ThreadStatus;
use super::locks::MAX_THREADS;
use super::safepoint::{Registered, THREADS};
use super::signals::BY_ID;
use super::suspended::IS_IN_VM;
use super::{native, spares};
use crate::objects::known::THREAD;
use crate::{Env, Field, KnownClass, KnownField, KnownMethod, Obj, Reference, Result, Thread, Throw, faults, vm};

/// The id of the thread, for as long as it is alive.
pub(super) static ID: KnownField<i64> = THREAD.field("eetop");
static NAME: KnownField<Reference> = THREAD.field("name");

/// HotSpot raises a smaller request to about this.
const MIN_STACK_SIZE: usize = 144 << 10;
const MAX_STACK_SIZE: usize = 1 << 30;
const SPARE_ADDRESS_SPACE: usize = 64 << 20;

/// Counts the threads that have a `java.lang.Thread`.
pub struct Counts {
    pub live: usize,
    pub daemons: usize,
    pub peak: usize,
    pub started: u64,
    pub allocated_by_ended: u64,
}

static COUNTS: Mutex<Counts> = Mutex::new(Counts { live: 0, daemons: 0, peak: 0, started: 0, allocated_by_ended: 0 });
static THREAD_ENDED: Condvar = Condvar::new();

pub fn counts() -> MutexGuard<'static, Counts> {
    COUNTS.lock()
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

/// A thread that is known to the collector, blocked, and not yet or no longer on a native thread.
struct Registration {
    thread: *mut Thread,
    stack_size: usize,
}

// SAFETY: the block belongs to whoever has the registration.
unsafe impl Send for Registration {}

impl Registration {
    /// The caller must not be a running thread.
    fn new(stack_size: usize) -> io::Result<Registration> {
        let stack_size = stack_size.clamp(MIN_STACK_SIZE, MAX_STACK_SIZE);
        if heap::address_space_limit().is_some() {
            // A refused thread is an error that the program can catch, but a failed allocation of ours ends it.
            heap::Region::reserve(stack_size + Thread::native_stack_size(stack_size) + SPARE_ADDRESS_SPACE)?;
        }
        let mut threads = THREADS.lock();
        let mut ids = BY_ID.write();
        let id =
            (1..MAX_THREADS).find(|&id| ids.get(id).is_none_or(Option::is_none)).ok_or(io::ErrorKind::OutOfMemory)?;
        let thread = Thread::new(id as u32, stack_size)?;
        let length = ids.len().max(id + 1);
        ids.resize(length, None);
        ids[id] = Some(thread.signals.clone());
        let thread = Box::into_raw(thread);
        threads.push(Registered(thread));
        Ok(Registration { thread, stack_size })
    }

    fn thread(&self) -> &Thread {
        // SAFETY: the block lives until the registration is dropped.
        unsafe { &*self.thread }
    }

    /// Runs `body` on the calling native thread, whose stack must be as large as `spawn` makes it.
    fn run<T>(self, body: impl FnOnce(&mut Env) -> T) -> T {
        // SAFETY: no other thread reads this field.
        unsafe { (*self.thread).stack_limit = Thread::limit_for(self.stack_size) };
        self.thread().unblock();
        // SAFETY: the call cannot fail, and other threads read the field only while this one is stopped.
        unsafe { (*self.thread).native_id = libc::gettid() };
        IS_IN_VM.set(true);
        // SAFETY: the thread is running now, and has no other `Env`.
        body(&mut unsafe { Env::new(self.thread()) })
    }

    fn builder(&self, name: &str) -> std::thread::Builder {
        std::thread::Builder::new().name(name.into()).stack_size(Thread::native_stack_size(self.stack_size))
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.thread().block();
        let mut threads = THREADS.lock();
        threads.retain(|other| !std::ptr::eq(other.0, self.thread));
        BY_ID.write()[self.thread().id() as usize] = None;
        counts().allocated_by_ended += self.thread().mutator.allocated_bytes();
        vm().heap.retire(&self.thread().mutator);
        // SAFETY: the block came from a box, and is in no list any more.
        drop(unsafe { Box::from_raw(self.thread) });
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
    let registration = Registration::new(stack_size)?;
    registration.builder(name).spawn(move || registration.run(body))
}

/// Like [`spawn`], and waits for the result.
pub fn run<T: Send>(name: &str, stack_size: usize, body: impl FnOnce(&mut Env) -> T + Send) -> io::Result<T> {
    let registration = Registration::new(stack_size)?;
    std::thread::scope(|scope| {
        let thread = registration.builder(name).spawn_scoped(scope, move || registration.run(body))?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// What `Thread.start` does.
pub fn start(env: &mut Env, object: Obj) -> Result<()> {
    let is_virtual = is_virtual(object);
    if is_virtual && spares::employ(|spare| bind(env, spare, object)) {
        return Ok(());
    }
    let refused = |_| {
        faults::out_of_memory(
            "unable to create native thread: possibly out of memory or process/resource limits reached",
        )
    };
    let stack_size =
        usize::try_from(STACK_SIZE.get(env, object)).ok().filter(|&size| size > 0).unwrap_or(vm().config.stack_size);
    let registration = env.blocking(|| Registration::new(stack_size)).map_err(refused)?;
    bind(env, registration.thread(), object);
    let name = name_of(env, object);
    let body = move |env: &mut Env| {
        run_to_end(&mut env.scope());
        while is_virtual && spares::wait_for_work(env) {
            run_to_end(&mut env.scope());
        }
    };
    let native_stack = Thread::native_stack_size(registration.stack_size);
    env.blocking(|| native::spawn_detached(&name, native_stack, move || registration.run(body))).map_err(|error| {
        unbind(env, object, ThreadStatus::New);
        refused(error)
    })
}

fn run_to_end(env: &mut Env) {
    static RUN: KnownMethod = THREAD.method("run", "()V");
    let object = env.current_thread();
    if let Err(throw) = env.call_virtual::<()>(RUN.get(), &[object.into()]) {
        report_uncaught(env, throw);
    }
    finish(env);
}

pub fn is_virtual(thread: Obj) -> bool {
    thread.class().name() == "java/lang/ThreadBuilders$BoundVirtualThread"
}

/// Makes `object` the `java.lang.Thread` of `thread`, and alive.
pub fn bind(env: &Env, thread: &Thread, object: Obj) {
    thread.object.set(object.raw().bits());
    object.set(&ID, thread.id().into());
    STATUS.set(env, object, ThreadStatus::Runnable as i32);
    let (is_daemon, counts) = (DAEMON.get(env, object), &mut *counts());
    counts.live += 1;
    counts.daemons += usize::from(is_daemon);
    counts.peak = counts.peak.max(counts.live);
    counts.started += 1;
}

fn unbind(env: &Env, object: Obj, status: ThreadStatus) {
    STATUS.set(env, object, status as i32);
    object.set(&ID, 0);
    let (is_daemon, counts) = (DAEMON.get(env, object), &mut *counts());
    counts.live -= 1;
    counts.daemons -= usize::from(is_daemon);
    THREAD_ENDED.notify_all();
}

/// Hands an exception that ended the current thread's work to its handler.
pub fn report_uncaught(env: &mut Env, throw: Throw) {
    static DISPATCH: KnownMethod = THREAD.only_method("dispatchUncaughtException");
    let (exception, thread) = (env.catch(throw), env.current_thread());
    if let Err(throw) = env.call::<()>(DISPATCH.get(), &[thread.into(), exception.into()]) {
        let (class, name) = (env.catch(throw).class(), env.thread_name());
        eprintln!("\nException: {class} thrown from the UncaughtExceptionHandler in thread \"{name}\"");
    }
}

/// Ends the current `java.lang.Thread`, and wakes those that join it.
pub fn finish(env: &mut Env) {
    static EXIT: KnownMethod = THREAD.method("exit", "()V");
    let object = env.current_thread();
    let exited = env.call::<()>(EXIT.get(), &[object.into()]);
    // As on HotSpot, nobody is left to hear of a failure.
    _ = exited.map_err(|throw| env.catch(throw));
    _ = env.synchronized(object, |env| {
        unbind(env, object, ThreadStatus::Terminated);
        env.notify(object, usize::MAX)
    });
}

pub fn wait_for_non_daemon_threads(env: &mut Env) {
    env.blocking(|| THREAD_ENDED.wait_while(&mut counts(), |counts| counts.live > counts.daemons));
}

pub fn is_alive(thread: Obj) -> bool {
    thread.get(&ID) != 0
}

pub fn name_of(env: &Env, thread: Obj) -> String {
    thread.get_object(env, &NAME).map(Obj::to_rust_string).unwrap_or_default()
}

impl<'s> Env<'s> {
    /// The `java.lang.Thread`, which a thread has whenever it runs Java code, early boot apart.
    pub fn current_thread(&self) -> Obj<'s> {
        self.handle(self.thread().raw_object().expect("the thread has its object"))
    }

    pub fn thread_name(&self) -> String {
        self.thread().raw_object().map(|object| name_of(self, self.handle(object))).unwrap_or_default()
    }
}
