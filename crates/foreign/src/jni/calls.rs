//! Calls of Java methods and constructors.
//!
//! The method id knows the type of the result, so one function serves for all that come back in an integer register.

use classfile::{BasicType, Kind};
use codegen::Arrival;
use runtime::threads::NativeContext;
use runtime::{Class, Env, Method, Obj, Result, Slot};
use smallvec::SmallVec;

use super::arguments::{Arguments, Variadic};
use super::function::{FromC, IntoC, misuse, serve};
use super::objects::allocate;
use super::references::Reference;

/// A value of any type, as the bits of a register.
pub trait Register: IntoC {
    fn from_word(word: u64) -> Self;
}

impl Register for u64 {
    fn from_word(word: u64) -> u64 {
        word
    }
}

impl Register for f32 {
    fn from_word(word: u64) -> f32 {
        Slot(word).float()
    }
}

impl Register for f64 {
    fn from_word(word: u64) -> f64 {
        Slot(word).double()
    }
}

/// # Safety
/// `slot` must hold a value of this kind that no collection has passed by.
#[inline]
pub unsafe fn to_register<R: Register>(env: &Env, kind: Option<Kind>, slot: Slot) -> Result<R> {
    // SAFETY: the caller's promise.
    let object = (kind == Some(Kind::Reference)).then(|| unsafe { slot.reference() });
    Ok(R::from_word(match (kind, object) {
        (_, Some(Some(object))) => Reference::local(env, object)?.0 as u64,
        (None | Some(Kind::Reference), _) => 0,
        _ => slot.0,
    }))
}

fn invoke<R: Register>(env: &mut Env, method: Method, receiver: Option<Obj>, mut rest: impl Arguments) -> Result<R> {
    let mut slots: SmallVec<[Slot; 16]> = SmallVec::new();
    if !method.is_static() {
        slots.push(receiver.ok_or_else(|| misuse("a static method"))?.into());
    }
    for ty in method.signature().parameters().map(|ty| ty.basic()) {
        // SAFETY: native code passes the arguments that the method takes.
        let slot = unsafe { rest.next(ty) };
        (0..ty.kind().slots()).for_each(|_| slots.push(slot));
    }
    // SAFETY: native code answers for the classes of the objects. The slots are fresh, and so is the result.
    unsafe { env.invoke(method, &slots).and_then(|result| to_register(env, method.result_kind(), result)) }
}

pub fn call_virtual<R: Register, A: Arguments>(env: &mut Env, this: Obj, method: Method, rest: A) -> Result<R> {
    invoke(env, this.class().select(method)?, Some(this), rest)
}

pub fn call_exact<R: Register, A: Arguments>(env: &mut Env, this: Obj, _: usize, method: Method, rest: A) -> Result<R> {
    invoke(env, method, Some(this), rest)
}

pub fn call_static<R: Register, A: Arguments>(env: &mut Env, _: usize, method: Method, rest: A) -> Result<R> {
    invoke(env, method, None, rest)
}

pub fn new_object<A: Arguments>(env: &mut Env, class: Class, constructor: Method, rest: A) -> Result<u64> {
    let object = allocate(env, class)?;
    invoke::<u64>(env, constructor, Some(object), rest)?;
    object.into_c(env).map(|reference| reference.0 as u64)
}

pub const VIRTUAL: u8 = 0;
pub const EXACT: u8 = 1;
pub const STATIC: u8 = 2;
pub const CONSTRUCTOR: u8 = 3;

/// The functions that end in `...`, by the kind of call. The result goes to a register of either class.
///
/// # Safety
/// The arrival must be that of a call of such a function.
pub unsafe extern "C" fn variadic<const KIND: u8>(_: usize, arrival: &mut Arrival) {
    // SAFETY: the caller's promise. Each of the named parameters is a word.
    let result = unsafe {
        let mut rest = Variadic::of(arrival);
        let mut word = || rest.next_word(BasicType::Long) as usize;
        let (context, first) = (&*(word() as *const NativeContext), word());
        let (class, method) = (if KIND == EXACT { word() } else { first }, word());
        serve(context, |env| {
            let (first, method) = (Reference(first), Method::from_c(env, method)?);
            match KIND {
                VIRTUAL => call_virtual(env, Obj::from_c(env, first)?, method, rest),
                EXACT => call_exact(env, Obj::from_c(env, first)?, class, method, rest),
                STATIC => call_static(env, class, method, rest),
                _ => new_object(env, Class::from_c(env, first)?, method, rest),
            }
        })
    };
    (arrival.integers[0], arrival.floats[0]) = (result, result);
}
