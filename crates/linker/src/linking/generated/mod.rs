//! Links the `invokedynamic` sites that javac emits by writing their bytecode directly.
//!
//! The JDK's own bootstraps would start all of `java.lang.invoke`, which costs tens of milliseconds. A site that is
//! in any way unusual, or that fails here, is left to them, so errors are always the JDK's.

mod concat;
mod conversions;
mod lambda;
mod lambda_types;
mod record;
mod switch;

use classfile::{Access, Assembler, ClassWriter, Constant, ConstantPool, HandleKind, MemberRef, MethodType, Version};
use execution::Env;
use meta::arena::{METADATA, Ptr};
use meta::{Class, Id, Method, Result};
use parking_lot::Mutex;

use super::attempt::Attempt;
use super::resolve::{self, Signature};
use crate::loading::{self, Definition, Hidden};
use crate::prelude::*;

const OBJECT: &str = "java/lang/Object";
const OBJECTS: &str = "java/util/Objects";
const STRING: &str = "java/lang/String";
/// The static method that a site calls.
const ENTRY: &str = "get$Lambda";

/// A site to link.
struct Request {
    host: Class,
    pool: ConstantPool<'static>,
    name: &'static str,
    descriptor: &'static str,
    ty: MethodType<'static>,
    /// The pool indices of the bootstrap's static arguments.
    arguments: Vec<u16>,
}

/// The sites of one constant that have been linked, kept with the class so that a snapshot has them too.
struct Linked {
    caller: Method,
    offset: u16,
    target: Method,
    earlier: Option<Ptr<Linked>>,
}

fn linked_sites(host: Class, index: u16) -> Option<Ptr<Linked>> {
    // SAFETY: the cell of a call site's constant holds nothing else.
    unsafe { Ptr::from_optional_bits(resolve::cell(host, index).load(std::sync::atomic::Ordering::Acquire)) }
}

/// What [`link`] has returned for the site, if it has.
pub fn linked(caller: Method, offset: u16, index: u16) -> Option<Method> {
    let mut sites =
        std::iter::successors(linked_sites(caller.holder(), index), |site| site.get().earlier).map(Ptr::get);
    sites.find(|site| (site.caller, site.offset) == (caller, offset)).map(|site| site.target)
}

/// The static method that the site at `offset` calls, or `None` if it is for the JDK to link.
pub fn link(mut env: Option<&mut Env>, caller: Method, offset: u16, index: u16) -> Result<Option<Method>> {
    static LINKING: Mutex<()> = Mutex::new(());
    let host = caller.holder();
    let known = || linked(caller, offset, index);
    let site = host.pool().call_site(index)?;
    if known().is_some() || Attempt::Site(caller, offset).has_failed() {
        return Ok(known());
    }
    let target = match (generate(env.as_deref_mut(), host, site), env) {
        (Ok(Some(target)), _) => target,
        (Err(throw), Some(env)) => return env.ignore_unless_exhausted(throw).map(|()| None),
        _ => return Ok(None),
    };
    let _linking = LINKING.lock();
    Ok(known().or_else(|| {
        let site = METADATA.of(host.owner()).add(Linked { caller, offset, target, earlier: linked_sites(host, index) });
        resolve::cell(host, index).store(site.bits(), std::sync::atomic::Ordering::Release);
        Some(target)
    }))
}

#[derive(Clone, Copy)]
enum Bootstrap {
    Lambda { has_options: bool },
    Concat,
    Record,
    Switch { on_enum: bool },
}

impl Bootstrap {
    fn named(method: MemberRef) -> Option<Bootstrap> {
        const START: &str = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/";
        const VARIADIC: &str = "MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;";
        let (bootstrap, rest) = match (method.class.strip_prefix("java/lang/")?, method.name) {
            ("invoke/LambdaMetafactory", "metafactory") => (
                Bootstrap::Lambda { has_options: false },
                "MethodType;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)\
                 Ljava/lang/invoke/CallSite;",
            ),
            ("invoke/LambdaMetafactory", "altMetafactory") => (Bootstrap::Lambda { has_options: true }, VARIADIC),
            ("invoke/StringConcatFactory", "makeConcatWithConstants") => {
                (Bootstrap::Concat, "MethodType;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;")
            }
            ("runtime/ObjectMethods", "bootstrap") => (
                Bootstrap::Record,
                "TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/invoke/MethodHandle;)Ljava/lang/Object;",
            ),
            ("runtime/SwitchBootstraps", "typeSwitch") => (Bootstrap::Switch { on_enum: false }, VARIADIC),
            ("runtime/SwitchBootstraps", "enumSwitch") => (Bootstrap::Switch { on_enum: true }, VARIADIC),
            _ => return None,
        };
        (method.descriptor.strip_prefix(START) == Some(rest) && !method.in_interface).then_some(bootstrap)
    }
}

fn generate(mut env: Option<&mut Env>, host: Class, site: classfile::DynamicRef<'static>) -> Result<Option<Method>> {
    let pool = host.pool();
    let bootstrap = host.attributes().bootstrap_methods(pool)?.into_iter().nth(site.bootstrap.into());
    // The generated class could not name a hidden one.
    let Some(bootstrap) = bootstrap.filter(|_| !host.is_hidden()) else { return Ok(None) };
    let (name, descriptor, ty) = (site.name, site.descriptor, MethodType::parse(site.descriptor)?);
    let request = Request { host, pool, name, descriptor, ty, arguments: bootstrap.arguments };
    let Some((HandleKind::InvokeStatic, _, factory)) = request.handle(bootstrap.handle) else { return Ok(None) };
    let bytes = match Bootstrap::named(factory) {
        Some(Bootstrap::Lambda { has_options }) => lambda::write(env.as_deref_mut(), &request, has_options)?,
        Some(Bootstrap::Concat) => request.resolve(env.as_deref_mut(), descriptor).map(|_| concat::write(&request))?,
        Some(Bootstrap::Record) => record::write(env.as_deref_mut(), &request)?,
        Some(Bootstrap::Switch { on_enum }) => switch::write(env.as_deref_mut(), &request, on_enum)?,
        None => None,
    };
    let Some(bytes) = bytes else { return Ok(None) };
    let nest_host = host.nest_host(env.as_deref_mut())?;
    let (hidden, source) =
        (Some(Hidden { nest_host: Some(nest_host), unchecked: true, ..Hidden::default() }), &host.to_string());
    let class = loading::define(env, Definition { bytes: &bytes, name: None, loader: host.loader(), hidden, source })?;
    Ok(class.declared_method(ENTRY, descriptor))
}

impl Request {
    /// Loads the classes of a method descriptor, and checks that the host may use them. `None` if the host is the
    /// JDK's: its sites are sound, and loading classes only to prove that would slow every start.
    fn resolve(&self, env: Option<&mut Env>, descriptor: &str) -> Result<Option<Signature>> {
        (!self.host.loader().is_trusted()).then(|| resolve::signature(env, self.host, descriptor)).transpose()
    }

    /// A method handle constant: its kind, and its member's index and reference.
    fn handle(&self, index: u16) -> Option<(HandleKind, u16, MemberRef<'static>)> {
        let Constant::MethodHandle { kind, member } = self.pool.get(index).ok()? else { return None };
        let reference = if kind.is_field_access() { self.pool.field(member) } else { self.pool.method(member) };
        Some((kind, member, reference.ok()?))
    }

    fn string(&self, index: u16) -> Option<Vec<u16>> {
        if let Constant::String { text } = self.pool.get(index).ok()? { self.pool.utf16(text).ok() } else { None }
    }

    fn new_class(&self, name: &str, interfaces: &[&str]) -> ClassWriter {
        ClassWriter::new(
            Version::of_java(17),
            Access::SUPER | Access::FINAL | Access::SYNTHETIC,
            name,
            OBJECT,
            interfaces,
        )
    }

    fn add_entry(&self, class: &mut ClassWriter, body: impl FnOnce(&mut Assembler)) {
        class.method(Access::PRIVATE | Access::STATIC | Access::SYNTHETIC, ENTRY, self.descriptor, body);
    }

    /// A class that has nothing but the entry.
    fn class_of_entry(&self, suffix: &str, body: impl FnOnce(&mut Assembler)) -> Vec<u8> {
        let mut class = self.new_class(&[self.host.name(), "$$", suffix].concat(), &[]);
        self.add_entry(&mut class, body);
        class.finish()
    }
}

/// The parameters of a method, each with its slot.
fn with_slots(ty: MethodType, first: u16) -> impl Iterator<Item = (classfile::FieldType, u16)> {
    ty.parameters()
        .scan(first, |slot, parameter| Some((parameter, std::mem::replace(slot, *slot + parameter.kind().slots()))))
}
