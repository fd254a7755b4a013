//! `java.lang.Class`: what a class says about itself.

use classfile::{Access, BasicType, FieldType};
use runtime::linking::packages::check_package_access;
use runtime::native::Native;
use runtime::objects::known::{CLASS, PROTECTION_DOMAIN};
use runtime::prelude::*;
use runtime::{
    Class, Env, KnownClass, KnownField, Loader, Obj, Reference, Result, exception, loading, natives, throw, vm,
};

use super::nesting;
use super::reflect::{attributes, members};

pub static NATIVES: &[Native] = natives![
    "forName0" => for_name,
    "getPrimitiveClass" => primitive_class,
    "initClassName" => init_class_name,
    "isAssignableFrom" => |_: &mut Env, this: Class, other: Class| Ok(other.is_subtype_of(this)),
    "isArray" => |_: &mut Env, this: Class| Ok(this.is_array()),
    "isInterface" => |_: &mut Env, this: Class| Ok(this.is_interface()),
    "isPrimitive" => |_: &mut Env, this: Class| Ok(this.is_primitive()),
    "isRecord0" => |_: &mut Env, this: Class| Ok(this.attributes_since(16).find(this.pool(), "Record").is_some()),
    "getSuperclass" => |_: &mut Env, this: Class| Ok(this.superclass().filter(|_| !this.is_interface())),
    "getInterfaces0" => interfaces,
    "getModifiers" => |_: &mut Env, this: Class| Ok(i32::from(this.modifiers().bits())),
    "getClassAccessFlagsRaw0" => access_flags,
    "getClassFileVersion0" => file_version,
    "desiredAssertionStatus0" => desired_assertion_status,
    "getProtectionDomain0" => protection_domain,
    "getSigners" => signers,
    "setSigners" => set_signers,
    "getGenericSignature0" => generic_signature,
    "getRawAnnotations" => annotations,
    "getRawTypeAnnotations" => type_annotations,
    "getConstantPool" => constant_pool,
    "getDeclaredFields0" => members::declared_fields,
    "getDeclaredMethods0" => members::declared_methods,
    "getDeclaredConstructors0" => members::declared_constructors,
    "getRecordComponents0" => members::record_components,
    "getDeclaredClasses0" => nesting::declared_classes,
    "getDeclaringClass0" => nesting::declaring_class,
    "getEnclosingMethod0" => nesting::enclosing_method,
    "getSimpleBinaryName0" => nesting::simple_name,
    "getNestHost0" => nesting::nest_host,
    "getNestMembers0" => nesting::nest_members,
    "getPermittedSubclasses0" => nesting::permitted_subclasses,
];

static SIGNERS: KnownField<Reference> = CLASS.field("signers");

/// A `Class[]`.
pub fn class_array<'s>(env: &mut Env<'s>, classes: &[Class]) -> Result<Obj<'s>> {
    env.new_array_of(CLASS.get(), classes, |env, class| class.mirror(env).map(Some))
}

/// The internal form of a binary name, unless no class can have that name.
pub fn internal_name(name: &str) -> Option<String> {
    let internal = name.replace('.', "/");
    let is_legal = match name.starts_with('[') {
        true => FieldType::parse(&internal).is_ok(),
        false => name.split('.').all(|part| !part.is_empty() && !part.contains([';', '['])),
    };
    (is_legal && !name.contains('/')).then_some(internal)
}

fn for_name(
    env: &mut Env,
    name: String,
    initialize: bool,
    loader: Option<Obj>,
    caller: Option<Class>,
) -> Result<Class> {
    let internal = internal_name(&name);
    if loader.is_some_and(|loader| Loader::if_known(loader).is_none()) {
        runtime::unloading::collect_if_due(env);
    }
    let asked = Loader::of(loader);
    let Some(class) = internal.as_ref().map_or(Ok(None), |name| loading::find(Some(env), asked, name))? else {
        // `find` answers for the JDK's loaders, which name a missing class, or element, with dots.
        if internal.is_some() && loader.is_some() && asked.is_built_in() {
            let element = name.rsplit_once("[L").map_or(&*name, |(_, element)| element.trim_end_matches(';'));
            throw!(ClassNotFoundException, "{element}");
        }
        throw!(ClassNotFoundException, "{}", if name.contains('/') { name } else { name.replace('.', "/") });
    };
    if let Some(caller) = caller.filter(|_| loader.is_some()) {
        check_package_access(Some(env), caller, class)?;
    }
    if initialize {
        class.initialize(env)?;
    }
    Ok(class)
}

fn primitive_class(_: &mut Env, name: String) -> Result<Class> {
    let mut types = BasicType::PRIMITIVES.into_iter().map(Some).chain([None]);
    let found = types.find(|ty| ty.map_or("void", BasicType::name) == name);
    found.map(Class::primitive).ok_or_else(|| exception!(ClassNotFoundException, "{name}"))
}

fn init_class_name<'s>(env: &mut Env<'s>, this: Obj) -> Result<Obj<'s>> {
    static NAME: KnownField<Reference> = CLASS.field("name");
    let name = env.intern(&Class::of_mirror(this).to_string())?;
    this.set_object(env, &NAME, name);
    Ok(name)
}

fn interfaces<'s>(env: &mut Env<'s>, this: Class) -> Result<Obj<'s>> {
    class_array(env, this.interfaces())
}

pub fn access_flags(_: &mut Env, class: Class) -> Result<i32> {
    Ok((class.access() - Access::MODULE).bits().into())
}

fn file_version(_: &mut Env, this: Class) -> Result<i32> {
    let version = if this.is_primitive() { CLASS.get().version() } else { this.version() };
    Ok(i32::from(version.minor) << 16 | i32::from(version.major))
}

fn desired_assertion_status(_: &mut Env, class: Class) -> Result<bool> {
    let has_code = !class.is_primitive() && !class.is_array();
    Ok(has_code && vm().config.assertions.is_enabled(class.name(), class.loader() == Loader::BOOT))
}

pub fn protection_domain<'s>(env: &mut Env<'s>, mirror: Obj) -> Result<Option<Obj<'s>>> {
    Ok(mirror.get_object(env, &PROTECTION_DOMAIN))
}

fn signers<'s>(env: &mut Env<'s>, this: Obj) -> Result<Option<Obj<'s>>> {
    this.get_object(env, &SIGNERS).map(|signers| env.clone_object(signers)).transpose()
}

fn set_signers(env: &mut Env, this: Obj, signers: Option<Obj>) -> Result<()> {
    let class = Class::of_mirror(this);
    if !class.is_primitive() && !class.is_array() {
        this.set_object(env, &SIGNERS, signers);
    }
    Ok(())
}

fn generic_signature<'s>(env: &mut Env<'s>, this: Class) -> Result<Option<Obj<'s>>> {
    attributes::signature(env, this, this.attributes())
}

fn annotations<'s>(env: &mut Env<'s>, this: Class) -> Result<Option<Obj<'s>>> {
    attributes::bytes(env, this, this.attributes(), attributes::ANNOTATIONS)
}

fn type_annotations<'s>(env: &mut Env<'s>, this: Class) -> Result<Option<Obj<'s>>> {
    attributes::bytes(env, this, this.attributes(), attributes::TYPE_ANNOTATIONS)
}

fn constant_pool<'s>(env: &mut Env<'s>, mirror: Obj) -> Result<Option<Obj<'s>>> {
    static POOL: KnownClass = KnownClass::new("jdk/internal/reflect/ConstantPool");
    static OWNER: KnownField<Reference> = POOL.field("constantPoolOop");
    if Class::of_mirror(mirror).file_bytes().is_empty() {
        return Ok(None);
    }
    let pool = env.new_object(POOL.get())?;
    pool.set_object(env, &OWNER, mirror);
    Ok(Some(pool))
}
