//! Calls from C to Java.

use std::collections::BTreeMap;
use std::sync::Arc;

use classfile::Kind;
use codegen::{Arrival, Storage};
use parking_lot::{Mutex, RwLock};
use runtime::linking::handles::{self, METHOD_HANDLE};
use runtime::objects::{Global, Strength};
use runtime::threads::{NativeContext, attached};
use runtime::{Env, KnownClass, KnownField, KnownMethod, Obj, Reference, Result, Slot, faults};
use smallvec::SmallVec;

use super::storage::{Role, kinds, storages};
use crate::{attachment, calls, crash};

/// Four vector registers.
type ReturnBuffer = [u64; 8];

struct Upcall {
    handle: Global,
    arguments: Vec<(Kind, Storage)>,
    results: Vec<Storage>,
}

/// A C function, which serves one upcall after another since code is never freed.
struct Stub {
    has_indirect_result: bool,
    upcall: RwLock<Option<Arc<Upcall>>>,
}

struct Stubs {
    by_address: BTreeMap<usize, &'static Stub>,
    /// The addresses of those that are free, by whether they have an indirect result.
    free: [Vec<usize>; 2],
}

static STUBS: Mutex<Stubs> = Mutex::new(Stubs { by_address: BTreeMap::new(), free: [Vec::new(), Vec::new()] });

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
    let arguments = kinds(env, ty)?.0.into_iter().zip(arguments).collect();
    let upcall = Upcall { handle: Global::new(handle, Strength::Strong), arguments, results };

    let stubs = &mut *STUBS.lock();
    let address = match stubs.free[usize::from(has_indirect_result)].pop() {
        Some(address) => address,
        None => {
            let stub = &*Box::leak(Box::new(Stub { has_indirect_result, upcall: RwLock::new(None) }));
            let data = std::ptr::from_ref(stub) as usize;
            let address = calls::generate(|backend| backend.arrival_stub(arrive, data, has_indirect_result))?.address;
            stubs.by_address.insert(address, stub);
            address
        }
    };
    *stubs.by_address[&address].upcall.write() = Some(upcall.into());
    Ok(address as i64)
}

pub fn free(_: &mut Env, address: i64) -> Result<bool> {
    let Stubs { by_address, free } = &mut *STUBS.lock();
    let freed = by_address.get(&(address as usize)).filter(|stub| stub.upcall.write().take().is_some());
    Ok(freed.map(|stub| free[usize::from(stub.has_indirect_result)].push(address as usize)).is_some())
}

/// # Safety
/// `stub` must be the address of a [`Stub`], which C has called with the arguments of its upcall.
unsafe extern "C" fn arrive(stub: usize, arrival: &mut Arrival) {
    // SAFETY: the caller's promise, and stubs are never freed.
    let Some(upcall) = unsafe { &*(stub as *const Stub) }.upcall.read().clone() else {
        crash::abort("Error: native code has called an upcall stub whose arena has been closed".into())
    };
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
        self.results.iter().fold(0, |offset, &storage| {
            let word = if self.results.len() == 1 { result.0 } else { buffer[offset / 8] };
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
        let handle = self.handle.get(env).ok_or_else(faults::null_pointer)?.raw();
        let mut slots: SmallVec<[Slot; 16]> = smallvec::smallvec![handle.into()];
        for &(kind, storage) in &self.arguments {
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
