//! The Rust side of compiled code.
//!
//! To ask for a [`Service`], compiled code puts its arguments in the thread's transfer buffer and its address in the
//! thread's `request`, and calls a stub that preserves all registers. The result comes back in the buffer's first
//! word, and an exception in the thread.

pub mod deoptimize;
pub mod transitions;
pub mod unlinked;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicU32, fence};

use classfile::{BasicType, Kind};
use heap::ObjRef;
use optimizer::ir::Reason;
use regcode::Position;
use runtime::owner::CodeRoots;
use runtime::prelude::*;
use runtime::threads::Record;
use runtime::{Class, Env, Id, Method, Obj, Result, Slot, Thread, Value, faults};

use crate::abi;
use unlinked::UnlinkedSite;

/// One compilation, as its code knows itself.
pub struct Unit {
    pub id: u32,
    pub method: Method,
    pub osr: Option<Position>,
    pub roots: CodeRoots,
    pub listener: &'static dyn Listener,
}

/// A name of its own, as profilers show it.
impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{}::{}{}#{}",
            self.method.holder(),
            self.method.name(),
            if self.osr.is_some() { "%" } else { "" },
            self.id
        )
    }
}

/// An assumption of compiled code that has turned out wrong.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Failure {
    /// It may have been inlined.
    pub method: Method,
    pub position: Position,
    pub reason: Reason,
    /// Of the object that has failed the guard, if the code was compiled for an [observer](crate::observer).
    #[serde(skip)]
    pub class: Option<Class>,
}

/// Hears when code should be replaced. It is called by running threads, and must not wait for long.
pub trait Listener: Sync {
    /// `None` is a guard that failed only because guards are stressed.
    fn guard_failed(&'static self, unit: &Unit, failure: Option<Failure>);
    /// The code keeps asking the runtime for something that was not linked when it was compiled.
    fn unlinked_site_is_hot(&self, unit: &Unit);
}

/// Arguments are listed in brackets.
#[derive(serde::Serialize, serde::Deserialize)]
pub enum Service {
    /// Stops for a safepoint, or throws if the stack is full.
    Prologue,
    Poll,
    New(Class),
    /// `[length]`, for an array of this component.
    NewArray(Class),
    /// `[value]`, for a new box.
    Box(BasicType),
    /// `[object]`
    Lock,
    /// `[object]`. It collects only if it throws.
    Unlock,
    Initialize(Class),
    /// `[object]`
    Mirror,
    /// `[class, class]`. It never collects.
    IsSubtype,
    /// `[double, double]`. It never collects.
    Remainder,
    /// `[receiver, method]`: what a call of the method runs. It collects only if it throws.
    Select {
        named: Option<Class>,
    },
    NullPointer,
    /// `[index, length]`
    OutOfBounds,
    DivisionByZero,
    /// `[length]`
    NegativeSize,
    /// `[object]`
    ClassCast(Class),
    /// `[value]`
    ArrayStore,
    Unlinked(Box<UnlinkedSite>),
    /// Ends the process, because this assertion has failed.
    Refute(Box<str>),
}

#[derive(serde::Serialize, serde::Deserialize)]
pub enum Description {
    Service(Service),
    Exit(deoptimize::Exit),
    Counter,
}

/// What compiled code keeps beside itself, and names by its address.
#[repr(C)]
pub struct Cell {
    /// It starts at zero.
    pub counter: AtomicU32,
    pub unit: Arc<Unit>,
    pub description: Description,
}

/// # Safety
/// The thread's `request` must be the address of a cell, whose code is not freed while that is in use.
unsafe fn request(thread: &Thread) -> &Cell {
    // SAFETY: the caller's promise.
    unsafe { &*(thread.request.get() as usize as *const Cell) }
}

/// Comes last before the thread enters compiled code or returns to it. Such code stores references without releasing,
/// so the objects that the interpreter and the runtime have made must be fit to publish by now.
#[inline]
fn hand_over(thread: &Thread) {
    fence(Release);
    thread.in_compiled_code.store(true, Relaxed);
}

/// Runs Rust code that compiled code has called, and makes sure that any exception is pending in the thread.
///
/// # Safety
/// `frame` must be the frame pointer of the stub that the calling thread's compiled code has called.
#[inline]
unsafe fn called_out<T>(thread: &Thread, frame: usize, work: impl FnOnce(&mut Env) -> Result<T>) -> Option<T> {
    // SAFETY: the record is true until it is popped. Every record leaves room for one like it.
    unsafe {
        thread.frames.push_unchecked(Record::compiled(frame));
        thread.in_compiled_code.store(false, Relaxed);
        let env = &mut Env::new(thread);
        let result = work(env).map_err(|throw| env.raise(throw)).ok();
        hand_over(thread);
        thread.frames.pop();
        result
    }
}

/// # Safety
/// Only the service stub may call this, for code that has kept to the protocol.
pub unsafe extern "C" fn serve(thread: &Thread, frame: usize) {
    // SAFETY: the caller's promise. The code has a frame until this returns.
    let Cell { unit, description: Description::Service(service), .. } = (unsafe { request(thread) }) else {
        unreachable!("the code has asked for a service")
    };
    // SAFETY: the caller's promise.
    let result = unsafe { called_out(thread, frame, |env| service.perform(env, unit)) };
    thread.transfer()[0].set(Slot(result.unwrap_or(0)));
}

fn word_of(object: Obj) -> u64 {
    object.address() as u64
}

impl Service {
    /// # Safety
    /// The transfer buffer must hold the service's arguments.
    unsafe fn perform(&self, env: &mut Env, unit: &Unit) -> Result<u64> {
        let thread = env.thread();
        let int = |index: usize| thread.transfer()[index].get().int();
        // SAFETY: the caller's promise; it is read before anything can collect.
        let raw = || unsafe { abi::to_slot(Kind::Reference, thread.transfer()[0].get().0).reference() };
        let object = || -> Result<ObjRef> { raw().ok_or_else(faults::null_pointer) };
        match *self {
            Service::Prologue if thread.native_stack_is_full() => return Err(faults::stack_overflow()),
            Service::Prologue => {
                env.safepoint();
                thread.reset_entry_limit();
            }
            Service::Poll => env.safepoint(),
            Service::New(class) => return env.allocate_instance(class).map(word_of),
            Service::NewArray(component) => return env.new_array(component, int(0)).map(word_of),
            Service::Box(ty) => {
                let value = Value::Primitive(ty.kind(), abi::to_slot(ty.kind(), thread.transfer()[0].get().0));
                return Ok(env.boxed(ty, value)?.map_or(0, word_of));
            }
            Service::Lock => env.lock(env.handle(object()?)),
            Service::Unlock => env.unlock(env.handle(object()?))?,
            Service::Initialize(class) => class.initialize(env)?,
            // The handle keeps the class loaded while its mirror is allocated.
            Service::Mirror => return env.handle(object()?).class().mirror(env).map(word_of),
            Service::IsSubtype => {
                // SAFETY: the caller's promise.
                let [class, of] = [0, 1].map(|index| unsafe { Class::from_bits(int(index) as u32) });
                return Ok(class.is_subtype_of(of).into());
            }
            Service::Remainder => {
                let [x, y] = [0, 1].map(|index| f64::from_bits(thread.transfer()[index].get().0));
                return Ok(math::rem_f64(x, y).to_bits());
            }
            Service::Select { named } => {
                // SAFETY: the caller's promise.
                let method = unsafe { Method::from_bits(int(1) as u32) };
                return Class::of(object()?)
                    .select_as(named.unwrap_or(method.holder()), method)
                    .map(|target| target.bits().into());
            }
            Service::NullPointer => return Err(faults::null_pointer()),
            Service::OutOfBounds => return Err(faults::array_index(int(0), int(1))),
            Service::DivisionByZero => return Err(faults::division_by_zero()),
            Service::NegativeSize => return Err(faults::negative_array_size(int(0))),
            Service::ClassCast(to) => return Err(faults::class_cast(Class::of(object()?), to)),
            Service::ArrayStore => return Err(faults::array_store(Class::of(object()?))),
            Service::Refute(ref what) => runtime::fatal(format_args!("the optimizer believed what is false: {what}")),
            // SAFETY: the caller's promise.
            Service::Unlinked(ref site) => return unsafe { site.perform(env, unit) },
        }
        Ok(0)
    }
}
