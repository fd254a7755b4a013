//! A loaded class, interface, array class or primitive type.

use std::fmt;
use std::mem::offset_of;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicU8, AtomicU32};

use classfile::{Access, Attributes, BasicType, ConstantPool, Version, descriptor};
use heap::{ObjRef, Shape};

use super::field::FieldInfo;
use super::member_key;
use super::method::Methods;
use super::supertypes::Supertypes;
use crate::arena::{Link, Ptr, Slice, Text, Zeroed, handle};
use crate::{Field, Id, Loader, Method, Owner, Result, Root, throw};

handle! {
    /// The address of a [`ClassInfo`], which is also the class id in the header of each instance.
    Class(ClassInfo)
}

/// The virtual method table follows it directly.
#[repr(C)]
pub struct ClassInfo {
    pub(crate) shape: Shape,
    pub(crate) supertypes: Supertypes,
    pub(crate) component: Option<Class>,
    pub(crate) state: Ptr<ClassState>,
    pub(crate) mirror: Root,
    pub(crate) name: Text,
    pub(crate) loader: Loader,
    pub(crate) owner: Owner,
    pub(crate) access: Access,
    pub(crate) flags: ClassFlags,
    /// How a field of this type is stored; `None` for `void`.
    pub(crate) basic: Option<BasicType>,
    pub(crate) superclass: Option<Class>,
    pub(crate) interfaces: Slice<Class>,
    pub(crate) fields: Slice<FieldInfo>,
    pub(crate) methods: Methods,
    /// `<clinit>`. Noting it spares every run a search of all the methods.
    pub(crate) initializer: Option<Method>,
    /// Where a subclass's fields may start.
    pub(crate) fields_end: u32,
    pub(crate) vtable_length: u32,
    pub(crate) array_class: Link<Class>,
    pub(crate) nest_host: Link<Class>,
    pub(crate) file: StoredFile,
}

/// A class file in the arenas. Arrays and primitive types have an empty one.
#[derive(Default)]
pub(crate) struct StoredFile {
    pub bytes: Slice<u8>,
    pub pool_offsets: Slice<u32>,
    pub pool_converted: Slice<u8>,
    /// For each constant, the handle that it resolved to, or zero.
    pub resolved: Slice<AtomicU32>,
    pub attributes: Slice<u8>,
    pub version: Version,
    pub this_class: u16,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ClassFlags: u8 {
        const HIDDEN = 1;
        /// An interface that is initialised along with the classes that implement it.
        const HAS_DEFAULT_METHODS = 2;
        /// The JDK's generated reflection accessors and the VM's own classes: not verified, no access checks.
        const UNCHECKED = 4;
        /// The `finalize` method that it declares or inherits does something.
        const HAS_FINALIZER = 64;
        /// Its format has been checked, and its code is verified when it is linked.
        const UNTRUSTED = 128;
    }
}

/// What a class has for one run only.
#[repr(C)]
pub(crate) struct ClassState {
    pub init: AtomicU8,
    /// The id of the thread that runs the initialiser.
    pub initializer: AtomicU32,
}

// SAFETY: the fields are integers.
unsafe impl Zeroed for ClassState {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum InitState {
    Loaded,
    Linked,
    Initializing,
    Initialized,
    Failed,
}

/// Offsets from a class's address, for compiled code.
impl ClassInfo {
    /// The `Class` of an array's elements.
    pub const COMPONENT_OFFSET: usize = offset_of!(ClassInfo, component);
    /// The [`Root`] that holds the `java.lang.Class`, or null until one is needed.
    pub const MIRROR_OFFSET: usize = offset_of!(ClassInfo, mirror);
    pub const FLAGS_OFFSET: usize = offset_of!(ClassInfo, flags);
    pub const SUPERTYPES_OFFSET: usize = offset_of!(ClassInfo, supertypes);
    /// The first `Method` of the virtual method table.
    pub const VTABLE_OFFSET: usize = size_of::<ClassInfo>();
}

impl Class {
    #[inline(always)]
    pub fn of(object: ObjRef) -> Class {
        // SAFETY: the runtime gives objects no other class ids.
        unsafe { Class::from_bits(object.class_id()) }
    }

    #[inline(always)]
    pub(crate) fn info(self) -> &'static ClassInfo {
        self.0.get()
    }

    /// The internal name, such as `java/lang/String`, `[I` or `int`. `Display` gives what `Class.getName` does.
    pub fn name(self) -> &'static str {
        self.info().name.get()
    }

    /// The package in internal form; for an array, that of its elements.
    pub fn package(self) -> &'static str {
        descriptor::package_of(self.element().name())
    }

    pub fn descriptor(self) -> String {
        match self.basic() {
            Some(BasicType::Reference) => descriptor::of_class(self.name()),
            primitive => primitive.map_or("V", BasicType::descriptor).into(),
        }
    }

    #[inline(always)]
    pub fn shape(self) -> &'static Shape {
        &self.info().shape
    }

    pub fn loader(self) -> Loader {
        self.info().loader
    }

    /// That of its loader, unless it, or an array's element, is a hidden class that owns itself.
    #[inline]
    pub fn owner(self) -> Owner {
        self.info().owner
    }

    /// The flags at the top of the class file.
    pub fn access(self) -> Access {
        self.info().access
    }

    pub fn flags(self) -> ClassFlags {
        self.info().flags
    }

    /// What `Class.getModifiers` returns: for a nested class, the flags of its declaration.
    pub fn modifiers(self) -> Access {
        if self.is_array() {
            let visibility = self.element().modifiers() & (Access::PUBLIC | Access::PROTECTED | Access::PRIVATE);
            return visibility | Access::ABSTRACT | Access::FINAL;
        }
        self.own_inner_class_entry().map_or(self.access(), |entry| entry.access) - Access::SUPER - Access::MODULE
    }

    /// The entry of the `InnerClasses` attribute that describes this class.
    pub fn own_inner_class_entry(self) -> Option<classfile::InnerClass> {
        let entries = self.attributes().inner_classes(self.pool()).ok()?;
        entries.into_iter().find(|entry| self.pool().class_name(entry.inner) == Ok(self.name()))
    }

    #[inline]
    pub fn is_interface(self) -> bool {
        self.access().contains(Access::INTERFACE)
    }

    #[inline]
    pub fn is_array(self) -> bool {
        self.component().is_some()
    }

    /// True for `void` too.
    pub fn is_primitive(self) -> bool {
        self.basic() != Some(BasicType::Reference)
    }

    pub fn is_hidden(self) -> bool {
        self.flags().contains(ClassFlags::HIDDEN)
    }

    #[inline]
    pub fn has_finalizer(self) -> bool {
        self.info().flags.contains(ClassFlags::HAS_FINALIZER)
    }

    /// Whether the VM wrote the class, for a call site.
    pub fn is_generated(self) -> bool {
        self.flags().contains(ClassFlags::HIDDEN | ClassFlags::UNCHECKED)
    }

    /// Whether no other class is a subtype of this one.
    pub fn is_leaf(self) -> bool {
        self.element().access().contains(Access::FINAL)
    }

    /// How a value of this type is stored; `None` for `void`.
    #[inline]
    pub fn basic(self) -> Option<BasicType> {
        self.info().basic
    }

    #[inline(always)]
    pub fn component(self) -> Option<Class> {
        self.info().component
    }

    /// The class that is left when all dimensions are taken off.
    pub fn element(self) -> Class {
        std::iter::successors(Some(self), |class| class.component()).last().unwrap_or(self)
    }

    /// `Object` for an interface too, as in its class file.
    pub fn superclass(self) -> Option<Class> {
        self.info().superclass
    }

    /// This class, then its superclasses.
    pub fn ancestry(self) -> impl Iterator<Item = Class> {
        std::iter::successors(Some(self), |class| class.superclass())
    }

    /// The direct superinterfaces, in the order of their declaration.
    pub fn interfaces(self) -> &'static [Class] {
        self.info().interfaces.get()
    }

    /// The declared fields in the order of the class file, then those that the VM injected.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Field> + Clone {
        let fields = self.info().fields;
        (0..fields.len()).map(move |index| Field(fields.pointer(index)))
    }

    /// The declared methods in the order of the class file.
    pub fn methods(self) -> impl ExactSizeIterator<Item = Method> + DoubleEndedIterator + Clone {
        self.info().methods.iter()
    }

    pub fn declared_field(self, name: &str, descriptor: &str) -> Option<Field> {
        self.fields().find(|field| field.name() == name && field.descriptor() == descriptor)
    }

    pub fn declared_method(self, name: &str, descriptor: &str) -> Option<Method> {
        let key = member_key(name, descriptor);
        self.methods().find(|method| method.matches(key, name, descriptor))
    }

    #[inline(always)]
    pub fn vtable(self) -> &'static [Link<Method>] {
        let start = (self.bits() as usize + ClassInfo::VTABLE_OFFSET) as *const Link<Method>;
        // SAFETY: the class was allocated with this much room after it.
        unsafe { std::slice::from_raw_parts(start, self.info().vtable_length as usize) }
    }

    pub fn file_bytes(self) -> &'static [u8] {
        self.info().file.bytes.get()
    }

    pub fn pool(self) -> ConstantPool<'static> {
        let file = &self.info().file;
        ConstantPool::new(file.bytes.get(), file.pool_offsets.get(), file.pool_converted.get())
    }

    /// The pool index by which the class names itself.
    pub fn own_pool_index(self) -> u16 {
        self.info().file.this_class
    }

    pub fn attributes(self) -> Attributes<'static> {
        Attributes::from_bytes(self.info().file.attributes.get())
    }

    /// For the attributes that came with this release of Java. They mean nothing in an older class file.
    pub fn attributes_since(self, release: u16) -> Attributes<'static> {
        if self.version() >= Version::of_java(release) { self.attributes() } else { Attributes::from_bytes(&[]) }
    }

    pub fn version(self) -> Version {
        self.info().file.version
    }

    pub fn source_file(self) -> Option<&'static str> {
        self.pool().text(self.attributes().index(self.pool(), "SourceFile").ok()??).ok()
    }

    /// Holds the `java.lang.Class` once `Class::mirror` has been called.
    #[inline(always)]
    pub fn mirror_root(self) -> Root {
        self.info().mirror
    }

    /// The byte that holds the [`InitState`]. It must be read with acquire ordering.
    #[inline(always)]
    pub fn init_cell(self) -> &'static AtomicU8 {
        &self.info().state.get().init
    }

    pub fn init_state(self) -> InitState {
        use InitState::*;
        [Loaded, Linked, Initializing, Initialized, Failed][usize::from(self.init_cell().load(Acquire))]
    }

    pub fn set_init_state(self, state: InitState) {
        self.init_cell().store(state as u8, Release);
    }

    #[inline(always)]
    pub fn is_initialized(self) -> bool {
        self.init_cell().load(Acquire) == InitState::Initialized as u8
    }

    /// The class, if `new` can make an instance of it.
    pub fn instantiable(self) -> Result<Class> {
        if self.access().intersects(Access::ABSTRACT | Access::INTERFACE) {
            throw!(InstantiationError, "{self}");
        }
        Ok(self)
    }

    /// Their pool indices; `None` if this class is not sealed.
    pub fn permitted_subclasses(self) -> Option<Vec<u16>> {
        self.attributes_since(17).indices(self.pool(), "PermittedSubclasses").ok()?
    }

    /// The pool indices of those that this class claims as its nest's.
    pub fn nest_members(self) -> Vec<u16> {
        self.attributes_since(11).indices(self.pool(), "NestMembers").ok().flatten().unwrap_or_default()
    }

    /// Whether one of these constants of the class names `other`.
    pub fn lists(self, indices: &[u16], other: Class) -> bool {
        indices.iter().any(|&index| self.pool().class_name(index) == Ok(other.name()))
    }

    /// The id of the thread that is running the initialiser, or zero.
    #[inline(always)]
    pub fn initializing_thread(self) -> &'static AtomicU32 {
        &self.info().state.get().initializer
    }

    /// `<clinit>`.
    pub fn initializer(self) -> Option<Method> {
        self.info().initializer
    }

    /// Empty until the host is first asked for. A hidden class has its own from the start.
    pub fn nest_host_cell(self) -> &'static Link<Class> {
        &self.info().nest_host
    }

    /// For each constant of the pool, the handle that it resolved to, or zero.
    #[inline]
    pub fn resolved(self) -> &'static [AtomicU32] {
        self.info().file.resolved.get()
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = descriptor::dotted(self.name());
        match name.rsplit_once('+').filter(|_| self.element().is_hidden()) {
            Some((declared, suffix)) => write!(f, "{declared}/{suffix}"),
            None => f.write_str(&name),
        }
    }
}

impl fmt::Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
