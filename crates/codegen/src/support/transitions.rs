//! Calls between compiled code and the rest of the VM, in both directions.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use classfile::Kind;
use runtime::tiers::LoopEntry;
use runtime::{Env, Id, Method, Result, Slot, Thread, Throw, faults, vm};

use super::{called_out, hand_over};
use crate::abi::{self, CODE_START, INTEGER_REGISTERS, Place, Places, Registers};

/// Calls `code` with the registers, and leaves its result in the first of either class. Returns its status.
type Enter = unsafe extern "C" fn(thread: &Thread, code: usize, method: usize, registers: &mut Registers) -> u32;

static ENTER: OnceLock<Enter> = OnceLock::new();

pub(crate) fn set_entry_stub(address: usize) {
    // SAFETY: the backend passes the address of the stub that has this signature.
    ENTER.get_or_init(|| unsafe { std::mem::transmute::<usize, Enter>(address) });
}

/// How a method ended, as compiled code wants it.
#[repr(C)]
pub struct Outcome {
    threw: u32,
    value: u64,
}

impl Outcome {
    pub(super) fn of(method: Method, result: Option<Slot>) -> Outcome {
        // Raising an exception may have collected, and so unloaded the method.
        let value = result.and_then(|slot| Some(abi::to_word(method.result_kind()?, slot))).unwrap_or(0);
        Outcome { threw: result.is_none().into(), value }
    }
}

/// # Safety
/// `code` must be compiled code of `method` that takes these registers.
#[inline]
unsafe fn enter(thread: &Thread, code: usize, method: Method, registers: &mut Registers) -> Result<Slot> {
    let enter = ENTER.get().expect("there is compiled code, so there is a backend");
    hand_over(thread);
    // SAFETY: the caller's promise.
    let status = unsafe { enter(thread, code, method.bits() as usize, registers) };
    thread.in_compiled_code.store(false, Relaxed);
    if status != 0 {
        return Err(Throw::PENDING);
    }
    let kind = method.result_kind().unwrap_or(Kind::Int);
    Ok(abi::to_slot(kind, registers[if kind.is_floating() { INTEGER_REGISTERS } else { 0 }]))
}

/// Runs a method through its entry.
///
/// # Safety
/// `arguments` must be its arguments.
pub unsafe fn call(env: &mut Env, method: Method, arguments: *const Slot) -> Result<Slot> {
    // SAFETY: the caller's promise. An entry always leads to code for its method, if only to the adapter.
    unsafe { call_entry(env, method, method.state().entry.load(Acquire), arguments) }
}

/// # Safety
/// `entry` must lead to code for `method`, and `arguments` be its arguments.
#[inline(always)]
pub unsafe fn call_entry(env: &mut Env, method: Method, entry: u32, mut arguments: *const Slot) -> Result<Slot> {
    let (thread, mut registers, mut places) = (env.thread(), Registers::default(), Places::default());
    if thread.native_stack_is_full() {
        return Err(faults::stack_overflow());
    }
    method.for_each_argument_kind(|kind| {
        // SAFETY: the caller's promise.
        let word = abi::to_word(kind, unsafe { *arguments });
        arguments = arguments.wrapping_add(kind.slots().into());
        match places.next(kind) {
            Place::Register(index) => registers[index] = word,
            Place::Transfer(index) => thread.transfer()[index].set(Slot(word)),
        }
    });
    // SAFETY: the caller's promise.
    unsafe { enter(thread, CODE_START + entry as usize, method, &mut registers) }
}

/// Runs the rest of a method from a loop header.
///
/// # Safety
/// The entry must be `method`'s, and `frame` the registers of an interpreted frame at its header.
pub unsafe fn enter_loop(env: &mut Env, method: Method, entry: LoopEntry, frame: *const Slot) -> Result<Slot> {
    let mut registers = Registers::default();
    registers[0] = frame as u64;
    // SAFETY: such code takes the address of the frame.
    unsafe { enter(env.thread(), entry.0, method, &mut registers) }
}

/// Takes the thread, the frame pointer of the stub that calls it, and what that was called with.
pub(crate) type Handler = unsafe extern "C" fn(&Thread, usize, Method, &Registers) -> Outcome;

/// Enters the stub of a native method again, with the thread fit to run native code.
///
/// # Safety
/// As for [`interpret`].
pub(crate) unsafe extern "C" fn enter_with_context(
    thread: &Thread,
    frame: usize,
    method: Method,
    registers: &Registers,
) -> Outcome {
    let code = CODE_START + method.state().entry.load(Acquire) as usize;
    // SAFETY: the caller's promise. Getting a context collects only if it fails.
    let result = unsafe {
        called_out(thread, frame, |env| {
            env.with_native_context(|_, _| enter(thread, code, method, &mut { *registers }))
        })
    };
    Outcome::of(method, result)
}

/// # Safety
/// Only the adapter may call this, with what it was called with.
pub(crate) unsafe extern "C" fn interpret(
    thread: &Thread,
    frame: usize,
    method: Method,
    registers: &Registers,
) -> Outcome {
    let call = |env: &mut Env| {
        let base = thread.frames.free_slots();
        if thread.native_stack_is_full() || !thread.frames.has_room(base.wrapping_add(method.argument_slots())) {
            return Err(faults::stack_overflow());
        }
        let (mut next, mut places) = (base, Places::default());
        method.for_each_argument_kind(|kind| {
            let word = match places.next(kind) {
                Place::Register(index) => registers[index],
                Place::Transfer(index) => thread.transfer()[index].get().0,
            };
            // SAFETY: the slots are free, and there is room.
            unsafe { *next = abi::to_slot(kind, word) };
            next = next.wrapping_add(kind.slots().into());
        });
        // SAFETY: the arguments are in place.
        unsafe { vm().interpreter.call(env, method, base) }
    };
    // SAFETY: the caller's promise.
    Outcome::of(method, unsafe { called_out(thread, frame, call) })
}
