//! A method: what its class file says, and its state in this run.

use std::fmt;
use std::mem::offset_of;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicU8, AtomicU16, AtomicU32, AtomicU64, AtomicUsize};

use classfile::{Access, Attributes, Code, Kind, MethodType};
use regcode::{Body, Folding, Intrinsic};

use super::{ClassFlags, InitState};
use crate::arena::{Link, METHOD_STATES, METHODS, Slice, Text, Zeroed, handle};
use crate::{Class, Id, Owner, Result, exception};

handle! {
    /// The address of a [`MethodState`]. The method's description is at the same index of another arena.
    Method(MethodState)
}

/// What a method has for one run only. All zero is a method that has never been called.
#[repr(C, align(32))]
pub struct MethodState {
    /// How many more calls the interpreter may make without asking anyone. While this is above zero,
    /// `instructions` and `frame_size` are set, and a static method's class is initialised.
    pub budget: AtomicI32,
    /// The address of the interpreter's first instruction.
    pub instructions: AtomicU32,
    /// Where the compiled code is, in the compiler's terms; zero if there is none.
    pub entry: AtomicU32,
    /// The calls that have been granted so far, those still in `budget` among them.
    pub granted_calls: AtomicU32,
    /// Belongs to the compiler.
    pub tier: AtomicU32,
    /// Slots in an interpreted frame.
    pub frame_size: AtomicU16,
    /// Belongs to `execution::Binding`: what a native method is bound to.
    pub binding: AtomicUsize,
}

// SAFETY: the fields are integers.
unsafe impl Zeroed for MethodState {}

impl MethodState {
    pub const ENTRY_OFFSET: usize = offset_of!(MethodState, entry);
    pub const BINDING_OFFSET: usize = offset_of!(MethodState, binding);
}

#[repr(align(64))]
pub(crate) struct MethodInfo {
    pub holder: Link<Class>,
    pub key: u32,
    pub name: Text,
    pub descriptor: Text,
    pub attributes: Slice<u8>,
    pub access: Access,
    pub argument_slots: u16,
    pub result: Option<Kind>,
    /// Once asked for: three bits for each argument's kind, and above them a one. Zero if they do not fit.
    pub packed_kinds: AtomicU64,
    pub vtable_index: Option<u32>,
    pub intrinsic: Option<Intrinsic>,
    /// [`Annotations`], once they have been read.
    pub annotations: AtomicU8,
    /// Belongs to the interpreter.
    pub translation: AtomicU32,
}

const INFO_TO_STATE: u32 = (size_of::<MethodInfo>() / size_of::<MethodState>()) as u32;
const _: () = assert!(size_of::<MethodInfo>() == 64 && size_of::<MethodState>() == 32);

impl MethodInfo {
    #[inline]
    pub fn matches(&self, key: u32, name: &str, descriptor: &str) -> bool {
        self.key == key && self.name.get() == name && self.descriptor.get() == descriptor
    }
}

/// The methods of one class, which are consecutive.
#[derive(Clone, Copy, Default)]
pub(crate) struct Methods(Slice<MethodState>);

impl Methods {
    pub fn store(owner: Owner, infos: Vec<MethodInfo>) -> Methods {
        let methods = Methods(METHOD_STATES.of(owner).zeroed(infos.len()));
        // SAFETY: the place of a description goes with that of its state, which is new.
        methods.iter().zip(infos).for_each(|(method, info)| unsafe { method.info_place().write(info) });
        methods
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = Method> + DoubleEndedIterator + Clone {
        (0..self.0.len()).map(move |index| Method(self.0.pointer(index)))
    }
}

bitflags::bitflags! {
    /// The JDK's hints to its VM. They count only in the JDK's own classes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Annotations: u8 {
        const HIDDEN = 1;
        const FORCE_INLINE = 2;
        const DONT_INLINE = 4;
        const CALLER_SENSITIVE = 8;
        const LAMBDA_FORM = 16;
        /// Reads memory that another thread may free, as `ScopedMemoryAccess` does.
        const SCOPED = 32;
        const READ = 128;
    }
}

impl Method {
    #[inline(always)]
    pub fn state(self) -> &'static MethodState {
        self.0.get()
    }

    #[inline(always)]
    fn info_place(self) -> *mut MethodInfo {
        (METHODS.start() + (self.bits() - METHOD_STATES.start()) * INFO_TO_STATE) as usize as *mut MethodInfo
    }

    #[inline(always)]
    pub(crate) fn info(self) -> &'static MethodInfo {
        // SAFETY: `Methods::store` has written it.
        unsafe { &*self.info_place() }
    }

    #[inline]
    pub fn owner(self) -> Owner {
        self.holder().owner()
    }

    /// For a handle that was read from memory which another thread was about to overwrite: whether it is a method that
    /// will never be unloaded.
    pub fn is_defined(self) -> bool {
        let is_lasting = METHOD_STATES.permanent().contains(&self.bits())
            || METHOD_STATES.owned().contains(&self.bits()) && crate::owner::are_all_kept();
        is_lasting
            && (self.bits() as usize).is_multiple_of(size_of::<MethodState>())
            && self.info().holder.get().is_some()
    }

    pub fn holder(self) -> Class {
        self.info().holder.get().expect("a method is published with its class")
    }

    pub fn name(self) -> &'static str {
        self.info().name.get()
    }

    pub fn descriptor(self) -> &'static str {
        self.info().descriptor.get()
    }

    #[inline]
    pub(crate) fn matches(self, key: u32, name: &str, descriptor: &str) -> bool {
        self.info().matches(key, name, descriptor)
    }

    pub fn signature(self) -> MethodType<'static> {
        MethodType::parse(self.descriptor()).expect("descriptors are checked when a class is defined")
    }

    /// The receiver first, if there is one.
    pub fn argument_kinds(self) -> impl Iterator<Item = Kind> + Clone {
        self.signature().argument_kinds(!self.is_static())
    }

    /// Like [`Self::argument_kinds`], without reading the descriptor each time.
    #[inline]
    pub fn for_each_argument_kind(self, mut visit: impl FnMut(Kind)) {
        let mut packed = self.info().packed_kinds.load(Relaxed);
        if packed == 0 {
            self.pack_kinds();
            return self.argument_kinds().for_each(visit);
        }
        while packed != 1 {
            visit(Kind::ALL[packed as usize & 7]);
            packed >>= 3;
        }
    }

    #[cold]
    fn pack_kinds(self) {
        let kinds: Vec<Kind> = self.argument_kinds().collect();
        let packed = kinds.iter().try_rfold(1u64, |packed, &kind| Some(packed.checked_mul(8)? | kind as u64));
        self.info().packed_kinds.store(packed.unwrap_or(0), Relaxed);
    }

    /// `None` for `void`.
    #[inline]
    pub fn result_kind(self) -> Option<Kind> {
        self.info().result
    }

    /// The receiver included.
    #[inline]
    pub fn argument_slots(self) -> usize {
        self.info().argument_slots.into()
    }

    #[inline]
    pub fn access(self) -> Access {
        self.info().access
    }

    #[inline]
    pub fn is_static(self) -> bool {
        self.access().contains(Access::STATIC)
    }

    #[inline]
    pub fn is_native(self) -> bool {
        self.access().contains(Access::NATIVE)
    }

    #[inline]
    pub fn is_abstract(self) -> bool {
        self.access().contains(Access::ABSTRACT)
    }

    #[inline]
    pub fn is_synchronized(self) -> bool {
        self.access().contains(Access::SYNCHRONIZED)
    }

    pub fn is_constructor(self) -> bool {
        self.name() == "<init>"
    }

    /// Whether every call of this method runs this method, whatever its receiver.
    pub fn is_statically_bound(self) -> bool {
        self.access().intersects(Access::STATIC | Access::PRIVATE | Access::FINAL)
            || self.holder().is_leaf()
            || self.is_constructor()
    }

    /// Its place among [`Class::methods`], which for an interface's method is its slot in an interface table too.
    pub fn index(self) -> u32 {
        (self.bits() - self.holder().info().methods.0.address()) / size_of::<MethodState>() as u32
    }

    pub fn vtable_index(self) -> Option<u32> {
        self.info().vtable_index
    }

    #[inline]
    pub fn intrinsic(self) -> Option<Intrinsic> {
        self.info().intrinsic
    }

    /// A word of shareable metadata in which the interpreter keeps the address of its translation.
    #[inline]
    pub fn translation_cell(self) -> &'static AtomicU32 {
        &self.info().translation
    }

    /// How often the interpreter has been asked to run the method.
    pub fn calls(self) -> u32 {
        let state = self.state();
        state.granted_calls.load(Relaxed).saturating_sub(state.budget.load(Relaxed).max(0) as u32)
    }

    #[inline]
    pub fn is_compiled(self) -> bool {
        self.state().entry.load(Acquire) != 0
    }

    /// Sends later calls to compiled code, or with zero back to the interpreter.
    pub fn set_entry(self, entry: u32) {
        let state = self.state();
        state.entry.store(entry, Release);
        state.granted_calls.fetch_sub(state.budget.swap(0, Relaxed).max(0) as u32, Relaxed);
    }

    pub fn attributes(self) -> Attributes<'static> {
        Attributes::from_bytes(self.info().attributes.get())
    }

    /// `None` for an abstract or native method.
    pub fn code(self) -> Option<Code<'static>> {
        // One that the VM has made native still has its attributes.
        Code::of(self.attributes(), self.holder().pool()).ok()?.filter(|_| !self.is_native())
    }

    pub fn line_at(self, offset: u16) -> Option<u16> {
        self.code()?.line_at(self.holder().pool(), offset)
    }

    /// Translates the method afresh. The result is always the same, so positions mean the same to every tier.
    /// A class that needs verifying must have been linked.
    pub fn translate(self, folding: Folding) -> Result<Body> {
        regcode::translate(&self.source()?, folding).map_err(|error| exception!(VerifyError, "{error} in '{self}'"))
    }

    /// What the translator is given.
    pub fn source(self) -> Result<regcode::Source<'static>> {
        let holder = self.holder();
        if holder.flags().contains(ClassFlags::UNTRUSTED) && holder.init_state() == InitState::Loaded {
            return Err(exception!(LinkageError, "'{self}' has not been verified"));
        }
        let (pool, this_class) = (holder.pool(), holder.own_pool_index());
        let code = Code::of(self.attributes(), pool)?.filter(|_| !self.is_native());
        let code = code.ok_or_else(|| exception!(AbstractMethodError, "'{self}'"))?;
        Ok(regcode::Source { pool, this_class, access: self.access(), descriptor: self.signature(), code })
    }

    pub fn annotations(self) -> Annotations {
        let known = Annotations::from_bits_retain(self.info().annotations.load(Relaxed));
        if known.contains(Annotations::READ) {
            return known;
        }
        let holder = self.holder();
        let types = holder.loader().is_trusted().then(|| self.attributes().annotation_types(holder.pool()));
        let annotation = |descriptor| match descriptor {
            "Ljdk/internal/vm/annotation/Hidden;" => Annotations::HIDDEN,
            "Ljdk/internal/vm/annotation/ForceInline;" => Annotations::FORCE_INLINE,
            "Ljdk/internal/vm/annotation/DontInline;" => Annotations::DONT_INLINE,
            "Ljdk/internal/reflect/CallerSensitive;" => Annotations::CALLER_SENSITIVE,
            "Ljava/lang/invoke/LambdaForm$Compiled;" => Annotations::LAMBDA_FORM | Annotations::HIDDEN,
            "Ljdk/internal/misc/ScopedMemoryAccess$Scoped;" => Annotations::SCOPED,
            _ => Annotations::empty(),
        };
        let found = types.into_iter().flatten().flatten().map(annotation).collect::<Annotations>() | Annotations::READ;
        self.info().annotations.store(found.bits(), Relaxed);
        found
    }

    /// Whether stack traces leave the method out.
    pub fn is_hidden(self) -> bool {
        self.holder().is_hidden() || self.annotations().contains(Annotations::HIDDEN)
    }
}

/// As in HotSpot's messages: `int java.lang.String.indexOf(int, int)`.
impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.signature().declaration(&format!("{}.{}", self.holder(), self.name())))
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}{}", self.holder(), self.name(), self.descriptor())
    }
}
