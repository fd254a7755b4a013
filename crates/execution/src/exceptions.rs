//! Turns a [`Throw`] into an exception object, and back.

use std::sync::OnceLock;

use heap::ObjRef;
use meta::known::{self, THROWABLE};
use meta::{Class, Description, KnownClass, KnownField, KnownMethod, Reference, Result, Root, Throw};

use crate::prelude::*;
use crate::{Env, Obj, backtrace, vm};

static MESSAGE: KnownField<Reference> = THROWABLE.field("detailMessage");
static CAUSE: KnownField<Reference> = THROWABLE.field("cause");
static OUT_OF_MEMORY: KnownClass = KnownClass::new("java/lang/OutOfMemoryError");
static STACK_OVERFLOW: KnownClass = KnownClass::new("java/lang/StackOverflowError");

/// The exceptions of failed checks, whose constructors only fill in fields. Programs can raise millions of them, so
/// each is a copy of one that has been constructed.
const COPIED: [&str; 5] = [
    "java/lang/NullPointerException",
    "java/lang/ArrayIndexOutOfBoundsException",
    "java/lang/ArithmeticException",
    "java/lang/ClassCastException",
    "java/lang/ArrayStoreException",
];

/// Exceptions that have been made ahead.
#[derive(Default)]
pub(crate) struct Stock {
    /// Thrown when there is not even room for an error of its own.
    last_resort: OnceLock<Root>,
    /// One of each of [`COPIED`].
    prototypes: [OnceLock<Root>; COPIED.len()],
}

impl<'s> Env<'s> {
    /// Starts `exception` on its way.
    pub fn throw(&self, exception: Obj) -> Throw {
        self.thread().exception.set(exception.bits());
        Throw::PENDING
    }

    /// Stops an exception, and returns its object.
    pub fn catch(&mut self, mut throw: Throw) -> Obj<'s> {
        // Making one exception can raise another, but in the end only those that need no constructor.
        while let Some(description) = throw.into_description() {
            match self.instantiate(description) {
                Ok(exception) => return exception,
                Err(instead) => throw = instead,
            }
        }
        // SAFETY: the collector keeps the pending exception up to date.
        let pending = unsafe { ObjRef::from_bits(self.thread().exception.take()) };
        self.handle(pending.expect("a pending exception is in the thread block"))
    }

    /// Stops the exception that native code has left in the thread block, if there is one.
    #[inline]
    pub fn take_pending(&mut self) -> Option<Obj<'s>> {
        (self.thread().exception.get() != 0).then(|| self.catch(Throw::PENDING))
    }

    /// Stops an exception that nobody needs to see.
    pub fn discard(&self, _: Throw) {
        self.thread().exception.set(0);
    }

    /// Makes sure that the exception is an object in the thread block, with the stack trace of this moment.
    pub fn raise(&mut self, throw: Throw) -> Throw {
        let env = &mut self.scope();
        let exception = env.catch(throw);
        env.throw(exception)
    }

    /// Stops an exception of `class`, and lets any other go on.
    pub fn catch_only(&mut self, throw: Throw, class: &KnownClass) -> Result<Obj<'s>> {
        let exception = self.catch(throw);
        if exception.is_instance(class.get()) { Ok(exception) } else { Err(self.throw(exception)) }
    }

    /// The exception that `throw` describes, with a cause.
    pub fn caused_by(&mut self, throw: Throw, cause: Obj) -> Throw {
        let exception = self.catch(throw);
        exception.set_object(self, &CAUSE, cause);
        self.throw(exception)
    }

    /// An exception of the same class and message, with this cause and the stack trace of this moment.
    pub fn copy_exception(&mut self, exception: Obj, cause: Option<Obj>) -> Result<Obj<'s>> {
        static FILL_IN: KnownMethod = THROWABLE.method("fillInStackTrace", "()Ljava/lang/Throwable;");
        let copy = self.copy_without_trace(exception, cause)?;
        self.call(FILL_IN.get(), &[copy.into()])
    }

    /// Likewise with no stack trace, so that keeping it keeps no caller's class loaded.
    pub fn copy_without_trace(&mut self, exception: Obj, cause: Option<Obj>) -> Result<Obj<'s>> {
        let copy = self.copy_object(exception)?;
        copy.set_object(self, &CAUSE, cause.unwrap_or(copy));
        backtrace::forget(self, copy);
        Ok(copy)
    }

    /// Stops an exception, unless it says that the VM has run out of stack or memory.
    pub fn ignore_unless_exhausted(&mut self, throw: Throw) -> Result<()> {
        static EXHAUSTED: KnownClass = KnownClass::new("java/lang/VirtualMachineError");
        let env = &mut self.scope();
        let exception = env.catch(throw);
        if exception.is_instance(EXHAUSTED.get()) { Err(env.throw(exception)) } else { Ok(()) }
    }

    /// An exception's own message, without running any of its code.
    pub fn message_of(&self, exception: Obj) -> Option<String> {
        exception.get_object(self, &MESSAGE).map(Obj::to_rust_string)
    }

    /// Likewise its cause.
    pub fn cause_of(&self, exception: Obj) -> Option<Obj<'s>> {
        exception.get_object(self, &CAUSE).filter(|&cause| cause != exception)
    }

    /// Prepares for running out of memory or stack, while there is still plenty.
    pub fn prepare_resource_errors(&mut self) -> Result<()> {
        STACK_OVERFLOW.get().initialize(self)?;
        let (error, message) = (self.new_object(OUT_OF_MEMORY.get())?, self.new_string("Java heap space")?);
        error.set_object(self, &MESSAGE, message);
        vm().exceptions.last_resort.get_or_init(|| Root::holding(error));
        Ok(())
    }

    fn instantiate(&mut self, Description { class, message }: Description) -> Result<Obj<'s>> {
        let Some(&last_resort) = vm().exceptions.last_resort.get() else {
            meta::fatal(format_args!("the VM could not start: {}", Throw::new(class, message)));
        };
        if let Some((_, cell)) = COPIED.iter().zip(&vm().exceptions.prototypes).find(|known| *known.0 == class) {
            if cell.get().is_none() {
                let prototype = self.construct_by(known::require_boot_class(class), "()V", &[])?;
                backtrace::forget(self, prototype);
                cell.get_or_init(|| Root::holding(prototype));
            }
            let exception = self.copy_object(cell.get().and_then(|root| root.get(self)).expect("it has been set"))?;
            // That is how a `Throwable` says that its cause has not been given yet.
            exception.set_object(self, &CAUSE, exception);
            return self.complete(exception, message);
        }
        let class = known::require_boot_class(class);
        if class == OUT_OF_MEMORY.get() || class == STACK_OVERFLOW.get() {
            let error = self.without_constructor(class, message).ok().or_else(|| last_resort.get(self));
            return Ok(error.expect("the root was filled"));
        }
        match message {
            Some(message) => {
                let message = self.new_string(&message)?;
                self.construct_by(class, "(Ljava/lang/String;)V", &[message.into()])
            }
            None => self.construct_by(class, "()V", &[]),
        }
    }

    /// `Throwable` is written to work with its fields left null, for just this case.
    fn without_constructor(&mut self, class: Class, message: Option<String>) -> Result<Obj<'s>> {
        let error = self.new_object(class)?;
        self.complete(error, message)
    }

    fn complete(&mut self, error: Obj<'s>, message: Option<String>) -> Result<Obj<'s>> {
        let message = message.map(|message| self.new_string(&message)).transpose()?;
        error.set_object(self, &MESSAGE, message);
        backtrace::fill_in(self, error)?;
        Ok(error)
    }
}
