//! What a native method is bound to.

use std::mem::offset_of;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

use meta::{Method, Result, Root};

use crate::native::Native;
use crate::{Env, Slot, Value};

#[derive(Clone, Copy)]
pub enum Binding {
    Rust(&'static Native),
    C(&'static CFunction),
    Host(&'static HostFunction),
}

/// A function of a native library, as one method calls it.
#[repr(C)]
pub struct CFunction {
    /// Zero if the method's own arguments say what to call.
    pub address: usize,
    /// Holds the `Class` object of the method's class.
    pub mirror: Root,
    /// The code that makes the call, in the compiler's terms. It is made for the first.
    pub stub: OnceLock<u32>,
}

impl CFunction {
    pub const ADDRESS_OFFSET: usize = offset_of!(CFunction, address);
    pub const MIRROR_OFFSET: usize = offset_of!(CFunction, mirror);
}

/// A function of the program that embeds the VM. It takes the method's arguments, and returns a value of its kind.
pub type HostFunction = Box<dyn for<'s> Fn(&mut Env<'s>, &[Value<'s>]) -> Result<Option<Value<'s>>> + Send + Sync>;

/// The address of what is bound, with its kind in the low bits. Zero is no binding.
pub struct BindingCell(&'static AtomicUsize);

impl BindingCell {
    pub const C_TAG: usize = 1;
    const HOST_TAG: usize = 2;

    #[inline]
    pub fn of(method: Method) -> BindingCell {
        BindingCell(&method.state().binding)
    }

    #[inline]
    pub fn get(&self) -> Option<Binding> {
        let word = self.0.load(Acquire);
        let tag = word & (Self::C_TAG | Self::HOST_TAG);
        // SAFETY: only `set` stores, and only static references with the tag of their type.
        unsafe {
            match tag {
                0 => (word as *const Native).as_ref().map(Binding::Rust),
                Self::C_TAG => Some(Binding::C(&*((word - tag) as *const CFunction))),
                _ => Some(Binding::Host(&*((word - tag) as *const HostFunction))),
            }
        }
    }

    pub fn set(&self, binding: Option<Binding>) {
        let word = binding.map_or(0, |binding| match binding {
            Binding::Rust(native) => std::ptr::from_ref(native) as usize,
            Binding::C(function) => std::ptr::from_ref(function) as usize | Self::C_TAG,
            Binding::Host(function) => std::ptr::from_ref(function) as usize | Self::HOST_TAG,
        });
        self.0.store(word, Release);
    }
}

/// What the runtime asks of the code that deals with native libraries.
pub trait Libraries: Sync {
    /// The table that a `JNIEnv` points to. It is asked for before any native code runs.
    fn jni_functions(&self) -> Result<&'static [usize]>;

    /// Looks for a native method in the libraries of its class's loader.
    fn find(&self, env: &mut Env, method: Method) -> Result<Option<&'static CFunction>>;

    /// # Safety
    /// The method must be bound to `function`. `arguments` must be its arguments, and the newest record theirs.
    unsafe fn call(
        &self,
        env: &mut Env,
        method: Method,
        function: &'static CFunction,
        arguments: *const Slot,
    ) -> Result<Slot>;
}
