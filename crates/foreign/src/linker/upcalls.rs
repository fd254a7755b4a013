//! Calls from C to Java.

use std::sync::{Arc, LazyLock};

use classfile::Kind;
use codegen::{Arrival, Storage};
use parking_lot::Mutex;
use runtime::linking::handles::{self, METHOD_HANDLE};
use runtime::prelude::*;
use runtime::threads::{NativeContext, attached};
use runtime::{Env, KnownClass, KnownField, KnownMethod, Obj, Reference, Result, Root, Slot, exception, faults};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::storage::{Role, kinds, storages};
use crate::{attachment, calls, crash};

/// Four vector registers.
type ReturnBuffer = [u64; 8];

#[derive(PartialEq, Eq, Hash)]
struct Signature {
    arguments: Vec<(Kind, Storage)>,
    results: Vec<Storage>,
}

/// A C function. Code is never freed, so it serves one handle after another.
struct Upcall {
    signature: Arc<Signature>,
    /// Null while the function is free.
    handle: Root,
}

#[derive(Default)]
struct Upcalls {
    by_address: FxHashMap<usize, &'static Upcall>,
    free: FxHashMap<Arc<Signature>, Vec<usize>>,
}

static UPCALLS: LazyLock<Mutex<Upcalls>> = LazyLock::new(Mutex::default);

/// Returns the address of a C function that calls `handle`.
pub fn make(env: &mut Env, handle: Obj, _abi: Obj, registers: Obj) -> Result<i64> {
    static REGISTERS: KnownClass = KnownClass::new("jdk/internal/foreign/abi/UpcallLinker$CallRegs");
    static ARGUMENTS: KnownField<Reference> = REGISTERS.field("argRegs");
    static RESULTS: KnownField<Reference> = REGISTERS.field("retRegs");
    static TYPE: KnownField<Reference> = METHOD_HANDLE.field("type");
    let part = |object: Obj, field| object.get_object(env, field).ok_or_else(faults::null_pointer);
    let (ty, arguments, results) = (part(handle, &TYPE)?, part(registers, &ARGUMENTS)?, part(registers, &RESULTS)?);
    let (arguments, results) = (storages(env, arguments, Role::Argument)?, storages(env, results, Role::Result)?);
    let has_indirect_result = arguments.contains(&Storage::IndirectResult);
    let signature = Arc::new(Signature { arguments: kinds(env, ty)?.0.into_iter().zip(arguments).collect(), results });

    let upcalls = &mut *UPCALLS.lock();
    let address = match upcalls.free.get_mut(&signature).and_then(Vec::pop) {
        Some(address) => address,
        None => {
            let upcall = &*Box::leak(Box::new(Upcall { signature, handle: Root::allocate() }));
            let data = std::ptr::from_ref(upcall) as usize;
            let address = calls::generate(|backend| backend.arrival_stub(arrive, data, has_indirect_result))?.address;
            upcalls.by_address.insert(address, upcall);
            address
        }
    };
    upcalls.by_address[&address].handle.set(handle);
    Ok(address as i64)
}

pub fn free(_: &mut Env, address: i64) -> Result<bool> {
    let Upcalls { by_address, free } = &mut *UPCALLS.lock();
    let Some(upcall) = by_address.get(&(address as usize)).filter(|upcall| !upcall.handle.is_empty()) else {
        return Ok(false);
    };
    upcall.handle.set(None);
    free.entry(upcall.signature.clone()).or_default().push(address as usize);
    Ok(true)
}

/// # Safety
/// `upcall` must be the address of an [`Upcall`], which C has called with the arguments of its signature.
unsafe extern "C" fn arrive(upcall: usize, arrival: &mut Arrival) {
    // SAFETY: the caller's promise, and upcalls are never freed.
    let upcall = unsafe { &*(upcall as *const Upcall) };
    let mut call = || {
        // SAFETY: the caller's promise, and the thread is in native code.
        NativeContext::with_current(|context| unsafe { context.resume(|env| upcall.run(env, arrival)) })
    };
    call()
        .or_else(|| attachment::attach_for_good(|env| attached::attach_as(env, None, None, true)).then(call)?)
        .unwrap_or_else(|| crash::abort("Error: cannot attach the thread of an upcall".into()));
}

impl Upcall {
    /// # Safety
    /// The arrival must have the arguments of this upcall.
    unsafe fn run(&self, env: &mut Env, arrival: &mut Arrival) {
        static GIVE_UP: KnownMethod = SHARED.only_method("handleUncaughtException");
        static SHARED: KnownClass = KnownClass::new("jdk/internal/foreign/abi/SharedUtils");
        let (pending, mut buffer) = (env.take_pending(), ReturnBuffer::default());
        // SAFETY: the caller's promise.
        let result = unsafe { self.invoke(env, arrival, &mut buffer) }.unwrap_or_else(|throw| {
            // C cannot take an exception, so this prints it and ends the program.
            let exception = env.catch(throw);
            _ = env.call::<()>(GIVE_UP.get(), &[exception.into()]);
            crash::abort(format!("Error: an upcall has thrown {}", exception.class()))
        });
        _ = pending.map(|exception| env.throw(exception));
        self.signature.results.iter().fold(0, |offset, &storage| {
            let word = if self.signature.results.len() == 1 { result.0 } else { buffer[offset / 8] };
            match storage {
                Storage::Integer(index) => arrival.integers[index] = word,
                Storage::Float(index) => arrival.floats[index] = word,
                _ => {}
            }
            offset + storage.buffered_size()
        });
    }

    /// # Safety
    /// As for [`Self::run`].
    unsafe fn invoke(&self, env: &mut Env, arrival: &Arrival, buffer: &mut ReturnBuffer) -> Result<Slot> {
        // SAFETY: nothing collects before the call has it among its arguments.
        let handle = unsafe { self.handle.peek() }
            .ok_or_else(|| exception!(IllegalStateException, "the upcall's arena is closed"))?;
        let mut slots: SmallVec<[Slot; 16]> = smallvec::smallvec![handle.into()];
        for &(kind, storage) in &self.signature.arguments {
            let word = match storage {
                Storage::Integer(index) => arrival.integers[index],
                Storage::Float(index) => arrival.floats[index],
                // SAFETY: the caller's promise.
                Storage::Stack(index) => unsafe { *arrival.stack.add(index) },
                Storage::IndirectResult => arrival.indirect_result,
                _ => buffer.as_mut_ptr() as u64,
            };
            (0..kind.slots()).for_each(|_| slots.push(Slot(word)));
        }
        // SAFETY: the method of a handle's form takes the handle, and then its arguments.
        unsafe { env.invoke(handles::method_of(handles::entry_of(handle)?)?, &slots) }
    }
}
