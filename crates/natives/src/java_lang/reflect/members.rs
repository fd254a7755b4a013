//! The `Field`, `Method`, `Constructor` and `RecordComponent` objects. A member's `slot` is its index in its class.

use classfile::{Access, FieldType, Reader, RecordComponent};
use runtime::linking::constants::mirror_of_type;
use runtime::linking::resolve;
use runtime::native::Native;
use runtime::prelude::*;
use runtime::{
    Class, Env, Field, KnownClass, KnownField, KnownMethod, Method, Obj, Reference, Result, Value, exception, loading,
    natives,
};

use super::attributes::{self, ANNOTATIONS, TYPE_ANNOTATIONS};
use crate::java_lang::class::class_array;

pub static EXECUTABLE_NATIVES: &[Native] =
    natives!["getParameters0" => parameters, "getTypeAnnotationBytes0" => method_type_annotations];
pub static FIELD_NATIVES: &[Native] = natives!["getTypeAnnotationBytes0" => field_type_annotations];

/// One of the classes that stand for a member.
pub struct Reflector {
    pub class: &'static KnownClass,
    new: KnownMethod,
    holder: KnownField<Reference>,
    slot: KnownField<i32>,
}

pub static FIELD: Reflector = {
    static CLASS: KnownClass = KnownClass::new("java/lang/reflect/Field");
    Reflector::of(&CLASS)
};
static METHOD: Reflector = {
    static CLASS: KnownClass = KnownClass::new("java/lang/reflect/Method");
    Reflector::of(&CLASS)
};
static CONSTRUCTOR: Reflector = {
    static CLASS: KnownClass = KnownClass::new("java/lang/reflect/Constructor");
    Reflector::of(&CLASS)
};

impl Reflector {
    const fn of(class: &'static KnownClass) -> Self {
        Reflector { class, new: class.only_method("<init>"), holder: class.field("clazz"), slot: class.field("slot") }
    }

    fn member<T, Members: Iterator<Item = T>>(&self, env: &Env, object: Obj, of: fn(Class) -> Members) -> Result<T> {
        let holder = object.get_object(env, &self.holder).map(Class::of_mirror);
        let member = holder.and_then(|holder| of(holder).nth(object.get(&self.slot) as usize));
        member.ok_or_else(|| exception!(InternalError, "the {} stands for no member", self.class.get()))
    }
}

pub fn field_of(env: &Env, object: Obj) -> Result<Field> {
    FIELD.member(env, object, Class::fields)
}

/// The method behind a `Method` or a `Constructor`.
pub fn method_of(env: &Env, object: Obj) -> Result<Method> {
    if object.class() == CONSTRUCTOR.class.get() { &CONSTRUCTOR } else { &METHOD }.member(env, object, Class::methods)
}

/// The flags that the class file format defines for a field.
pub fn field_modifiers(field: Field) -> i32 {
    i32::from(field.access().bits() & 0x50df)
}

/// The flags that the class file format defines for a method.
pub fn method_modifiers(method: Method) -> i32 {
    // Only the VM makes a constructor native.
    let hidden = if method.is_constructor() { Access::NATIVE } else { Access::empty() };
    i32::from((method.access() - hidden).bits() & 0x1dff)
}

pub fn parameter_types(env: &mut Env, method: Method) -> Result<Vec<Class>> {
    let loader = method.holder().loader();
    method.signature().parameters().map(|ty| loading::load_type(Some(env), loader, Some(ty))).collect()
}

pub fn new_field<'s>(env: &mut Env<'s>, field: Field) -> Result<Obj<'s>> {
    let holder = field.holder();
    let arguments = [
        holder.mirror(env)?.into(),
        env.intern(field.name())?.into(),
        mirror_of_type(env, holder, Some(field.field_type()))?.into(),
        field_modifiers(field).into(),
        field.is_trusted_final().into(),
        (field.index() as i32).into(),
        attributes::signature(env, holder, field.attributes())?.into(),
        attributes::bytes(env, holder, field.attributes(), ANNOTATIONS)?.into(),
    ];
    env.construct(FIELD.new.get(), &arguments)
}

/// A `Method` or a `Constructor`.
pub fn new_executable<'s>(env: &mut Env<'s>, method: Method) -> Result<Obj<'s>> {
    let (holder, own) = (method.holder(), method.attributes());
    let parameters = parameter_types(env, method)?;
    let thrown = own.indices(holder.pool(), "Exceptions")?.into_iter().flatten();
    let thrown = thrown.map(|index| resolve::class(Some(env), holder, index)).collect::<Result<Vec<_>>>()?;
    let (mirror, parameters) = (holder.mirror(env)?.into(), class_array(env, &parameters)?.into());
    let shared: [Value; 6] = [
        class_array(env, &thrown)?.into(),
        method_modifiers(method).into(),
        (method.index() as i32).into(),
        attributes::signature(env, holder, own)?.into(),
        attributes::bytes(env, holder, own, ANNOTATIONS)?.into(),
        attributes::bytes(env, holder, own, "RuntimeVisibleParameterAnnotations")?.into(),
    ];
    // Only JNI can ask for a class initialiser.
    if method.is_constructor() || method.name() == "<clinit>" && runtime::vm().config.java_release <= 21 {
        return env.construct(CONSTRUCTOR.new.get(), &[&[mirror, parameters][..], &shared].concat());
    }
    let (name, result) = (env.intern(method.name())?, mirror_of_type(env, holder, method.signature().result)?);
    let default = attributes::bytes(env, holder, own, "AnnotationDefault")?;
    let first = [mirror, name.into(), parameters, result.into()];
    env.construct(METHOD.new.get(), &[&first[..], &shared, &[default.into()]].concat())
}

/// The static members of a class that the VM wrote serve its call site; the JDK's own lambda classes have none.
fn is_listed(class: Class, member: Access, public_only: bool) -> bool {
    let serves_site = member.contains(Access::STATIC) && class.is_generated();
    !serves_site && (!public_only || member.contains(Access::PUBLIC))
}

pub fn declared_fields<'s>(env: &mut Env<'s>, class: Class, public_only: bool) -> Result<Obj<'s>> {
    class.link(env)?;
    let is_wanted = |field: &Field| !field.is_injected() && is_listed(class, field.access(), public_only);
    let fields: Vec<Field> = class.fields().filter(is_wanted).collect();
    env.new_array_of(FIELD.class.get(), &fields, |env, &field| new_field(env, field).map(Some))
}

pub fn declared_methods<'s>(env: &mut Env<'s>, class: Class, public_only: bool) -> Result<Obj<'s>> {
    declared_executables(env, class, public_only, &METHOD, |method| !method.name().starts_with('<'))
}

pub fn declared_constructors<'s>(env: &mut Env<'s>, class: Class, public_only: bool) -> Result<Obj<'s>> {
    declared_executables(env, class, public_only, &CONSTRUCTOR, Method::is_constructor)
}

fn declared_executables<'s>(
    env: &mut Env<'s>,
    class: Class,
    public_only: bool,
    reflector: &Reflector,
    is_of_kind: fn(Method) -> bool,
) -> Result<Obj<'s>> {
    class.link(env)?;
    let is_wanted = |&method: &Method| is_of_kind(method) && is_listed(class, method.access(), public_only);
    let methods: Vec<Method> = class.methods().filter(is_wanted).collect();
    env.new_array_of(reflector.class.get(), &methods, |env, &method| new_executable(env, method).map(Some))
}

static COMPONENT: KnownClass = KnownClass::new("java/lang/reflect/RecordComponent");

pub fn record_components<'s>(env: &mut Env<'s>, class: Class) -> Result<Option<Obj<'s>>> {
    let Some(components) = class.attributes_since(16).record_components(class.pool())? else { return Ok(None) };
    env.new_array_of(COMPONENT.get(), &components, |env, part| new_component(env, class, part).map(Some)).map(Some)
}

fn new_component<'s>(env: &mut Env<'s>, class: Class, component: &RecordComponent<'static>) -> Result<Obj<'s>> {
    static FIELDS: [KnownField<Reference>; 7] = [
        COMPONENT.field("clazz"),
        COMPONENT.field("name"),
        COMPONENT.field("type"),
        COMPONENT.field("accessor"),
        COMPONENT.field("signature"),
        COMPONENT.field("annotations"),
        COMPONENT.field("typeAnnotations"),
    ];
    let (name, descriptor) = (class.pool().text(component.name)?, class.pool().text(component.descriptor)?);
    let accessor = class.declared_method(name, &format!("(){descriptor}"));
    let values = [
        Some(class.mirror(env)?),
        Some(env.intern(name)?),
        Some(mirror_of_type(env, class, Some(FieldType::parse(descriptor)?))?),
        accessor.map(|accessor| new_executable(env, accessor)).transpose()?,
        attributes::signature(env, class, component.attributes)?,
        attributes::bytes(env, class, component.attributes, ANNOTATIONS)?,
        attributes::bytes(env, class, component.attributes, TYPE_ANNOTATIONS)?,
    ];
    let object = env.new_object(COMPONENT.get())?;
    FIELDS.iter().zip(values).for_each(|(field, value)| object.set_object(env, field, value));
    Ok(object)
}

fn parameters<'s>(env: &mut Env<'s>, this: Obj) -> Result<Option<Obj<'s>>> {
    static PARAMETER: KnownClass = KnownClass::new("java/lang/reflect/Parameter");
    static NEW: KnownMethod = PARAMETER.only_method("<init>");
    let method = method_of(env, this)?;
    let pool = method.holder().pool();
    let Some(mut table) = method.attributes().find(pool, "MethodParameters").map(Reader::new) else { return Ok(None) };
    let entries = (0..table.u8()?).map(|position| Ok((i32::from(position), table.u16()?, table.u16()?)));
    let entries = entries.collect::<Result<Vec<_>>>()?;
    let array = env.new_array_of(PARAMETER.get(), &entries, |env, &(position, name, flags)| {
        let wrong_index = |_| exception!(IllegalArgumentException, "Wrong type at constant pool index");
        let name = (name != 0).then(|| env.new_string(pool.text(name).map_err(wrong_index)?)).transpose()?;
        env.construct(NEW.get(), &[name.into(), i32::from(flags).into(), this.into(), position.into()]).map(Some)
    });
    array.map(Some)
}

fn method_type_annotations<'s>(env: &mut Env<'s>, this: Obj) -> Result<Option<Obj<'s>>> {
    let method = method_of(env, this)?;
    attributes::bytes(env, method.holder(), method.attributes(), TYPE_ANNOTATIONS)
}

fn field_type_annotations<'s>(env: &mut Env<'s>, this: Obj) -> Result<Option<Obj<'s>>> {
    let field = field_of(env, this)?;
    attributes::bytes(env, field.holder(), field.attributes(), TYPE_ANNOTATIONS)
}
