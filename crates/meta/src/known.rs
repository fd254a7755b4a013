//! The JDK's classes and members that the VM uses, found by name on first use.
//!
//! Declare them as statics beside the code that needs them; only those with several users are listed here.

use std::marker::PhantomData;
use std::sync::OnceLock;

use crate::arena::Link;
use crate::{Class, Field, Method, Result, fatal};

pub static OBJECT: KnownClass = KnownClass::new("java/lang/Object");
pub static CLASS: KnownClass = KnownClass::new("java/lang/Class");
pub static STRING: KnownClass = KnownClass::new("java/lang/String");
pub static THREAD: KnownClass = KnownClass::new("java/lang/Thread");
pub static THROWABLE: KnownClass = KnownClass::new("java/lang/Throwable");
pub static CLASS_LOADER: KnownClass = KnownClass::new("java/lang/ClassLoader");
pub static SYSTEM: KnownClass = KnownClass::new("java/lang/System");
pub static MODULE: KnownClass = KnownClass::new("java/lang/Module");
pub static LINKAGE_ERROR: KnownClass = KnownClass::new("java/lang/LinkageError");
pub static CLASS_NOT_FOUND: KnownClass = KnownClass::new("java/lang/ClassNotFoundException");
pub static CLONEABLE: KnownClass = KnownClass::new("java/lang/Cloneable");
pub static SERIALIZABLE: KnownClass = KnownClass::new("java/io/Serializable");
pub static REFERENCE: KnownClass = KnownClass::new("java/lang/ref/Reference");
pub static CALL_SITE: KnownClass = KnownClass::new("java/lang/invoke/CallSite");
pub static CALL_SITE_TARGET: KnownField<Reference> = CALL_SITE.field("target");
pub static PROTECTION_DOMAIN: KnownField<Reference> = CLASS.field("protectionDomain");
pub static SCOPED_VALUE_CACHE: KnownField<Reference> = THREAD.field("vmScopedValueCache");
pub static REFERENT: KnownField<Reference> = REFERENCE.field("referent");

static LOAD: OnceLock<fn(&str) -> Result<Class>> = OnceLock::new();

/// Says how the boot loader finds a class. It must come before anything here is used.
pub fn load_with(load: fn(&str) -> Result<Class>) {
    LOAD.get_or_init(|| load);
}

/// Loads a boot class that the VM cannot do without.
pub fn require_boot_class(name: &str) -> Class {
    LOAD.get().expect("the VM has been started")(name).unwrap_or_else(|cause| unsupported(cause))
}

fn unsupported(cause: impl std::fmt::Display) -> ! {
    fatal(format_args!("the JDK's class library is not one that the VM can run: {cause}"))
}

pub struct KnownClass {
    name: &'static str,
    class: Link<Class>,
}

/// `T` is the Rust type of a primitive field, or [`Reference`].
pub struct KnownField<T> {
    class: &'static KnownClass,
    name: &'static str,
    field: Link<Field>,
    ty: PhantomData<fn() -> T>,
}

/// Marks a [`KnownField`] that holds a reference.
pub enum Reference {}

pub struct KnownMethod {
    class: &'static KnownClass,
    name: &'static str,
    descriptor: Option<&'static str>,
    method: Link<Method>,
}

impl KnownClass {
    pub const fn new(name: &'static str) -> Self {
        KnownClass { name, class: Link::empty() }
    }

    /// Loaded, but not necessarily initialised.
    #[inline]
    pub fn get(&self) -> Class {
        self.class.get_or_settle(|| require_boot_class(self.name))
    }

    /// A field that the class declares.
    pub const fn field<T>(&'static self, name: &'static str) -> KnownField<T> {
        KnownField { class: self, name, field: Link::empty(), ty: PhantomData }
    }

    /// A method that the class declares.
    pub const fn method(&'static self, name: &'static str, descriptor: &'static str) -> KnownMethod {
        KnownMethod { class: self, name, descriptor: Some(descriptor), method: Link::empty() }
    }

    /// A method that is not overloaded.
    pub const fn only_method(&'static self, name: &'static str) -> KnownMethod {
        KnownMethod { class: self, name, descriptor: None, method: Link::empty() }
    }

    fn lacks(&self, member: &str) -> ! {
        unsupported(format_args!("{} has no {member}", self.name))
    }
}

impl<T> KnownField<T> {
    /// `None` if this JDK has no such field.
    pub fn find(&self) -> Option<Field> {
        let search = || self.class.get().fields().find(|field| field.name() == self.name);
        self.field.get().or_else(|| Some(self.field.settle(search()?)))
    }

    #[inline]
    pub fn get(&self) -> Field {
        self.field.get().or_else(|| self.find()).unwrap_or_else(|| self.class.lacks(self.name))
    }
}

impl KnownMethod {
    /// `None` if this JDK has no such method.
    pub fn find(&self) -> Option<Method> {
        let fits = |method: &Method| {
            method.name() == self.name && self.descriptor.is_none_or(|wanted| wanted == method.descriptor())
        };
        self.method.get().or_else(|| Some(self.method.settle(self.class.get().methods().find(fits)?)))
    }

    #[inline]
    pub fn get(&self) -> Method {
        self.method.get().or_else(|| self.find()).unwrap_or_else(|| self.class.lacks(self.name))
    }
}
