//! Links and initialises classes (JVMS 5.5).

use std::sync::atomic::Ordering::Relaxed;

use easy_ext::ext;
use execution::threads::Waker;
use execution::{Env, Obj, Value, backtrace, faults};
use meta::owner::Swept;
use meta::{Class, ClassFlags, Field, InitState, KnownClass, Result, Root, Throw, exception, throw};
use parking_lot::Mutex;

use super::{agreement, constants, verify};
use crate::prelude::*;

static ERROR: KnownClass = KnownClass::new("java/lang/Error");
static INITIALIZER_ERROR: KnownClass = KnownClass::new("java/lang/ExceptionInInitializerError");

/// Guards every change of state, and holds why each failed class failed. It is never held across a safepoint.
static FAILURES: Swept<Vec<(Class, Root)>> =
    Swept::new(Vec::new(), |failures| failures.retain(|(class, _)| !class.owner().is_dead()));
/// The threads that wait for another to initialise a class. It is locked only while `FAILURES` is.
static WAITERS: Mutex<Vec<(Class, Waker)>> = Mutex::new(Vec::new());

/// The step between loading a [`Class`] and initialising it.
#[ext(Linking)]
pub impl Class {
    /// Links the class's supertypes and then the class. A class that fails stays as it was, and can be tried again.
    fn link(self, env: &mut Env) -> Result<()> {
        if self.init_state() != InitState::Loaded {
            return Ok(());
        }
        if env.thread().native_stack_is_full() {
            return Err(faults::stack_overflow());
        }
        self.superclass().iter().chain(self.interfaces()).try_for_each(|parent| parent.link(env))?;
        if self.flags().contains(ClassFlags::UNTRUSTED) {
            verify::verify(env, self)?;
        }
        agreement::require_for_overrides(self)?;
        // Here and not in initialisation, where running out of memory for a string would ruin the class.
        let env = &mut env.scope();
        let constants = constant_values(self, env)?;
        let _states = FAILURES.lock();
        if self.init_state() == InitState::Loaded {
            constants.into_iter().for_each(|(field, value)| field.write(env, None, value));
            self.set_init_state(InitState::Linked);
        }
        Ok(())
    }
}

/// The static fields that have a `ConstantValue`, with that.
fn constant_values<'s>(class: Class, env: &mut Env<'s>) -> Result<Vec<(Field, Value<'s>)>> {
    let load = |(field, index): (Field, u16)| {
        let value = constants::load(env, class, index)?;
        if value.kind() != field.basic().kind() {
            throw!(ClassFormatError, "Inconsistent constant value type in class file {}", class.name());
        }
        Ok((field, value))
    };
    class.fields().filter_map(|field| Some((field, field.constant()?))).map(load).collect()
}

/// For a class that is not ready for this thread.
pub fn initialize(env: &mut Env, class: Class) -> Result<()> {
    env.scope().with_stack_reserve(|env| initialize_slowly(class, env))
}

fn initialize_slowly(class: Class, env: &mut Env) -> Result<()> {
    let initializer = class.initializing_thread();
    class.link(env)?;
    loop {
        let states = FAILURES.lock();
        match class.init_state() {
            InitState::Initialized => return Ok(()),
            InitState::Failed => {
                let cause = states.iter().find(|(other, _)| *other == class).and_then(|(_, cause)| cause.get(env));
                drop(states);
                return Err(failed_earlier(class, env, cause));
            }
            InitState::Initializing => {
                WAITERS.lock().push((class, env.thread().waker()));
                drop(states);
                env.sleep_until_woken();
            }
            InitState::Loaded | InitState::Linked => {
                initializer.store(env.thread().id(), Relaxed);
                break class.set_init_state(InitState::Initializing);
            }
        }
    }
    execution::vm().dependents().inspect(|dependents| dependents.class_gets_instances(env, class));
    let (outcome, state) = run_initializers(class, env);
    let exception = outcome.err().map(|throw| env.catch(throw));
    let record = exception.filter(|_| state == InitState::Failed).and_then(|error| record_of_failure(env, error));
    let mut states = FAILURES.lock();
    states.extend(record.map(|record| (class, Root::holding_for(class.owner(), record))));
    class.set_init_state(state);
    initializer.store(0, Relaxed);
    WAITERS.lock().extract_if(.., |(other, _)| *other == class).for_each(|(_, waker)| waker.wake());
    drop(states);
    match exception {
        None => Ok(()),
        Some(error) if error.is_instance(ERROR.get()) => Err(env.throw(error)),
        Some(exception) => {
            let error = env.construct_by(INITIALIZER_ERROR.get(), "(Ljava/lang/Throwable;)V", &[exception.into()])?;
            Err(env.throw(error))
        }
    }
}

/// Also returns the state to leave the class in. Only the program's own initialisers fail for good: if the VM ran
/// out of stack or memory on the way to one, the class can be tried again.
fn run_initializers(class: Class, env: &mut Env) -> (Result<()>, InitState) {
    let failure = |throw, is_lasting| (Err(throw), if is_lasting { InitState::Failed } else { InitState::Linked });
    if let Err(throw) = initialize_supertypes(class, env) {
        let mut supertypes = class.ancestry().chain(class.all_interfaces());
        return failure(throw, supertypes.any(|parent| parent.init_state() == InitState::Failed));
    }
    match class.initializer().map_or(Ok(()), |initializer| env.call(initializer, &[])) {
        Ok(()) => (Ok(()), InitState::Initialized),
        Err(throw) => failure(throw, !class.is_generated()),
    }
}

fn initialize_supertypes(class: Class, env: &mut Env) -> Result<()> {
    if class.is_interface() {
        return Ok(());
    }
    if env.thread().native_stack_is_full() {
        return Err(faults::stack_overflow());
    }
    class.superclass().map_or(Ok(()), |parent| parent.initialize(env))?;
    initialize_interfaces(class, env)
}

/// Initialises the superinterfaces that have default methods, each after its own.
fn initialize_interfaces(class: Class, env: &mut Env) -> Result<()> {
    let has_defaults = |interface: Class| interface.flags().contains(ClassFlags::HAS_DEFAULT_METHODS);
    if class.all_interfaces().all(|interface| !has_defaults(interface) || interface.is_initialized()) {
        return Ok(());
    }
    let (mut path, mut seen) = (vec![(class, class.interfaces().iter())], Vec::new());
    while let Some((other, parents)) = path.last_mut() {
        if let Some(&parent) = parents.find(|parent| !seen.contains(*parent)) {
            seen.push(parent);
            path.push((parent, parent.interfaces().iter()));
            continue;
        }
        if has_defaults(*other) {
            other.initialize(env)?;
        }
        path.pop();
    }
    Ok(())
}

fn failed_earlier(class: Class, env: &mut Env, cause: Option<Obj>) -> Throw {
    let error = exception!(NoClassDefFoundError, "Could not initialize class {class}");
    cause.map_or(error.clone(), |cause| env.caused_by(error, cause))
}

/// The error that later attempts name as their cause. There is none if making it fails too.
fn record_of_failure<'s>(env: &mut Env<'s>, exception: Obj) -> Option<Obj<'s>> {
    let detail = env.message_of(exception).map(|message| format!(": {message}")).unwrap_or_default();
    let (class, thread) = (exception.class(), env.thread_name());
    let record =
        env.catch(exception!(ExceptionInInitializerError, "Exception {class}{detail} [in thread \"{thread}\"]"));
    record
        .is_instance(INITIALIZER_ERROR.get())
        .then_some(record)
        .inspect(|&record| backtrace::copy(env, exception, record))
}
