//! Reflective calls that the JDK leaves to the VM, in place of a method handle or a generated class.

use runtime::native::Native;
use runtime::prelude::*;
use runtime::{Env, KnownClass, Method, Obj, Result, Value, exception, faults, natives, throw, vm};

use crate::java_lang::reflect::conversion::{mismatch, unbox_as};
use crate::java_lang::reflect::members::{method_of, parameter_types};

pub static NATIVES: &[Native] = natives!["invoke0" => invoke, "newInstance0" => new_instance];

fn invoke<'s>(
    env: &mut Env<'s>,
    reflected: Obj,
    receiver: Option<Obj<'s>>,
    arguments: Option<Obj>,
) -> Result<Option<Obj<'s>>> {
    let method = method_of(env, reflected)?;
    method.holder().initialize(env)?;
    let receiver = (!method.is_static()).then(|| receiver.ok_or_else(faults::null_pointer)).transpose()?;
    if receiver.is_some_and(|receiver| !receiver.is_instance(method.holder())) {
        throw!(IllegalArgumentException, "object is not an instance of declaring class");
    }
    let result = call(env, method, receiver, arguments)?;
    result.zip(method.signature().result).map_or(Ok(None), |(value, ty)| env.boxed(ty.basic(), value))
}

fn new_instance<'s>(env: &mut Env<'s>, reflected: Obj, arguments: Option<Obj>) -> Result<Obj<'s>> {
    let constructor = method_of(env, reflected)?;
    if constructor.holder().access().contains(classfile::Access::ABSTRACT) {
        throw!(InstantiationException);
    }
    let object = env.new_object(constructor.holder())?;
    call(env, constructor, Some(object), arguments).map(|_| object)
}

fn call<'s>(
    env: &mut Env<'s>,
    method: Method,
    receiver: Option<Obj<'s>>,
    arguments: Option<Obj>,
) -> Result<Option<Value<'s>>> {
    static WRAPPER: KnownClass = KnownClass::new("java/lang/reflect/InvocationTargetException");
    let (types, given) = (parameter_types(env, method)?, arguments.map_or(0, Obj::length));
    if given != types.len() {
        match vm().config.java_release {
            ..21 => throw!(IllegalArgumentException, "wrong number of arguments"),
            _ => throw!(IllegalArgumentException, "wrong number of arguments: {given} expected: {}", types.len()),
        }
    }
    let mut values: Vec<Value> = receiver.into_iter().map(Value::from).collect();
    for (index, ty) in types.into_iter().enumerate() {
        let argument = arguments.and_then(|arguments| arguments.element(env, index));
        values.push(match ty.basic().filter(|_| ty.is_primitive()) {
            Some(primitive) => unbox_as(env, argument, primitive)?,
            None if argument.is_none_or(|argument| argument.is_instance(ty)) => argument.into(),
            None => return Err(mismatch()),
        });
    }
    let target = match receiver {
        _ if method.is_signature_polymorphic() => {
            Err(exception!(UnsupportedOperationException, "cannot reflectively invoke {method:?}"))
        }
        Some(receiver) => receiver.class().select(method),
        None => Ok(method),
    };
    target.and_then(|target| env.call_any(target, &values)).or_else(|throw| {
        let thrown = env.catch(throw);
        let wrapper = env.construct_by(WRAPPER.get(), "(Ljava/lang/Throwable;)V", &[thrown.into()])?;
        Err(env.throw(wrapper))
    })
}
