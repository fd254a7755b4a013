//! The values of loadable constants (JVMS 5.1): what `ldc` pushes and what a bootstrap method receives.

use std::sync::atomic::Ordering::{AcqRel, Acquire};

use classfile::{BasicType, Constant, FieldType, HandleKind, MethodType};
use parking_lot::Mutex;

use super::resolve::{self, remembering_failure};
use crate::objects::known::{CLASS, OBJECT};
use crate::{
    Class, Env, Id, KnownClass, KnownMethod, Method, Obj, Result, Root, Value, exception, faults, loading, throw,
};

pub(super) static LINKER: KnownClass = KnownClass::new("java/lang/invoke/MethodHandleNatives");

/// The dynamic constants that came out as null, which an empty root cannot tell from those not yet resolved.
static NULL_CONSTANTS: Mutex<Vec<Root>> = Mutex::new(Vec::new());

/// The root that holds a constant once it has been loaded; for a dynamic constant of primitive type, its box.
pub fn root(env: Option<&mut Env>, from: Class, index: u16) -> Result<Root> {
    match from.pool().get(index)? {
        Constant::Class { .. } => Ok(resolve::class(env, from, index)?.mirror_root()),
        Constant::String { .. }
        | Constant::MethodType { .. }
        | Constant::MethodHandle { .. }
        | Constant::Dynamic { .. } => {
            let cell = resolve::cell(from, index);
            if cell.load(Acquire) == 0 {
                _ = cell.compare_exchange(0, Root::allocate().bits(), AcqRel, Acquire);
            }
            // SAFETY: constants of these kinds resolve to nothing but a root.
            Ok(unsafe { Root::from_bits(cell.load(Acquire)) })
        }
        _ => throw!(ClassFormatError, "Constant pool index {index} of {from} is not a loadable constant"),
    }
}

/// What [`root`] has returned for a string constant, if it has been asked.
pub(crate) fn existing_root(from: Class, index: u16) -> Option<Root> {
    (resolve::cell(from, index).load(Acquire) != 0).then(|| root(None, from, index).ok())?
}

pub fn load<'s>(env: &mut Env<'s>, from: Class, index: u16) -> Result<Value<'s>> {
    let object = match from.pool().get(index)? {
        Constant::Integer(value) => return Ok(value.into()),
        Constant::Long(value) => return Ok(value.into()),
        Constant::Float(value) => return Ok(value.into()),
        Constant::Double(value) => return Ok(value.into()),
        _ => load_object(env, from, index)?,
    };
    let boxed = object.filter(|_| is_primitive_dynamic(from, index));
    Ok(boxed.and_then(|boxed| env.unbox(boxed)).map_or(object.into(), |(_, value)| value))
}

pub fn is_primitive_dynamic(from: Class, index: u16) -> bool {
    from.pool().dynamic_constant(index).is_ok_and(|constant| !constant.descriptor.starts_with(['L', '[']))
}

/// Like [`load`], with primitives boxed.
pub fn load_object<'s>(env: &mut Env<'s>, from: Class, index: u16) -> Result<Option<Obj<'s>>> {
    let pool = from.pool();
    let constant = match pool.get(index)? {
        Constant::Integer(_) | Constant::Long(_) | Constant::Float(_) | Constant::Double(_) => {
            let value = load(env, from, index)?;
            return env.boxed(value.kind().basic(), value);
        }
        Constant::Class { .. } => return resolve::class(Some(env), from, index)?.mirror(env).map(Some),
        other => other,
    };
    let root = root(None, from, index)?;
    if let Constant::String { text } = constant
        && root.peek().is_none()
    {
        root.set(env.intern_utf16(&pool.utf16(text)?)?);
    } else if root.peek().is_none() && !NULL_CONSTANTS.lock().contains(&root) {
        remembering_failure(env, (from.bits(), index), |env| {
            match constant {
                Constant::MethodType { descriptor } => root.settle(method_type(env, from, pool.text(descriptor)?)?),
                Constant::MethodHandle { kind, member } => root.settle(method_handle(env, from, kind, member)?),
                _ => match dynamic_constant(env, from, index)? {
                    Some(value) => root.settle(value),
                    None => NULL_CONSTANTS.lock().push(root),
                },
            }
            Ok(())
        })?;
    }
    Ok(root.get(env))
}

pub fn mirror_of_type<'s>(env: &mut Env<'s>, from: Class, ty: Option<FieldType>) -> Result<Obj<'s>> {
    loading::load_type(Some(env), from.loader(), ty)?.mirror(env)
}

/// The `java.lang.invoke.MethodType` of a descriptor, as `from` sees it.
pub fn method_type<'s>(env: &mut Env<'s>, from: Class, descriptor: &str) -> Result<Obj<'s>> {
    static FIND: KnownMethod = LINKER.only_method("findMethodHandleType");
    let ty = MethodType::parse(descriptor)?;
    let parameters: Vec<FieldType> = ty.parameters().collect();
    let parameters =
        env.new_array_of(CLASS.get(), &parameters, |env, &ty| mirror_of_type(env, from, Some(ty)).map(Some))?;
    let result = mirror_of_type(env, from, ty.result)?;
    env.call(FIND.get(), &[result.into(), parameters.into()])
}

fn method_handle<'s>(env: &mut Env<'s>, from: Class, kind: HandleKind, index: u16) -> Result<Obj<'s>> {
    static LINK: KnownMethod = LINKER.only_method("linkMethodHandleConstant");
    let member = if kind.is_field_access() { from.pool().field(index) } else { from.pool().method(index) }?;
    let holder = resolve::class(Some(env), from, member.class_index)?.mirror(env)?;
    let ty = match kind.is_field_access() {
        true => mirror_of_type(env, from, Some(FieldType::parse(member.descriptor)?))?,
        false => method_type(env, from, member.descriptor)?,
    };
    let (caller, name) = (from.mirror(env)?, env.intern(member.name)?);
    env.call(LINK.get(), &[caller.into(), (kind as i32).into(), holder.into(), name.into(), ty.into()])
}

fn dynamic_constant<'s>(env: &mut Env<'s>, from: Class, index: u16) -> Result<Option<Obj<'s>>> {
    static LINK: KnownMethod = LINKER.only_method("linkDynamicConstant");
    // A constant can be among its own arguments.
    if env.thread().native_stack_is_full() {
        return Err(faults::stack_overflow());
    }
    let constant = from.pool().dynamic_constant(index)?;
    let (bootstrap, arguments) = bootstrap(env, from, constant.bootstrap)?;
    let (name, ty) =
        (env.intern(constant.name)?, mirror_of_type(env, from, Some(FieldType::parse(constant.descriptor)?))?);
    call_linker(env, LINK.get(), from, index, &[bootstrap.into(), name.into(), ty.into(), arguments.into()])
}

/// A bootstrap method's handle, and its static arguments as an `Object[]`.
pub(super) fn bootstrap<'s>(env: &mut Env<'s>, from: Class, number: u16) -> Result<(Option<Obj<'s>>, Obj<'s>)> {
    let methods = from.attributes().bootstrap_methods(from.pool())?;
    let method = methods
        .get(usize::from(number))
        .ok_or_else(|| exception!(ClassFormatError, "{from} has no bootstrap method {number}"))?;
    let handle = load_object(env, from, method.handle)?;
    Ok((handle, env.new_array_of(OBJECT.get(), &method.arguments, |env, &index| load_object(env, from, index))?))
}

/// Calls `linker` with the class, the pool index if this JDK wants it, and then `rest`.
pub(super) fn call_linker<'s>(
    env: &mut Env<'s>,
    linker: Method,
    from: Class,
    index: u16,
    rest: &[Value],
) -> Result<Option<Obj<'s>>> {
    let wants_index = linker.signature().parameters().nth(1).is_some_and(|second| second.basic() == BasicType::Int);
    let first = [from.mirror(env)?.into(), i32::from(index).into()];
    env.call(linker, &[&first[..1 + usize::from(wants_index)], rest].concat())
}
