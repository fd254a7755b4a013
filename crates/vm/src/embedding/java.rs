//! What Rust code can do on a Java thread.

use std::panic::{AssertUnwindSafe, catch_unwind};

use runtime::binding::{Binding, BindingCell, HostFunction};
use runtime::prelude::*;
use runtime::threads::Suspended;
use runtime::{Env, Value, exception, loading};

use super::members::{self, Callee, check};
use super::{Arguments, Class, Constructor, Field, InstanceMethod, JavaResult, JavaType, Method, Object, StaticField};
use crate::Exception;

type Result<T> = std::result::Result<T, Exception>;

/// A Java thread, on which Rust code can call Java. It holds up nothing between calls.
pub struct Java<'a>(pub(super) Suspended<'a>);

impl Java<'_> {
    fn run<T>(&mut self, work: impl FnOnce(&mut Env) -> runtime::Result<T>) -> Result<T> {
        self.0.resume(|env| work(env).map_err(|throw| Exception::caught(env, throw)))
    }

    /// Loads and initialises a class, such as `pkg.Main`, from the class path or the JDK.
    pub fn class(&mut self, name: &str) -> Result<Class> {
        self.run(|env| find_class(env, name).map(Class::keep))
    }

    /// Strings and arrays are copied, so what Java does to an array is not seen in Rust.
    pub fn call<A: Arguments, R: JavaResult>(&mut self, method: &Method<A, R>, arguments: &A) -> Result<R> {
        self.run(|env| {
            let arguments = method.0.arguments(env, arguments)?;
            let result = env.call_any(method.0.method, &arguments)?;
            R::from_result(env, result)
        })
    }

    /// Calls the method, or the one with which the object's class overrides it.
    pub fn call_on<A: Arguments, R: JavaResult>(
        &mut self,
        object: &Object,
        method: &InstanceMethod<A, R>,
        arguments: &A,
    ) -> Result<R> {
        self.run(|env| {
            let (receiver, mut arguments) = (object.get(env), method.0.arguments(env, arguments)?);
            check(receiver.into(), method.0.method.holder())?;
            arguments.insert(0, receiver.into());
            let result = env.call_any(receiver.class().select(method.0.method)?, &arguments)?;
            R::from_result(env, result)
        })
    }

    pub fn new_object<A: Arguments>(&mut self, constructor: &Constructor<A>, arguments: &A) -> Result<Object> {
        self.run(|env| {
            let arguments = constructor.0.arguments(env, arguments)?;
            env.construct(constructor.0.method, &arguments).map(Object::new)
        })
    }

    pub fn get<T: JavaType>(&mut self, object: &Object, field: &Field<T>) -> Result<T> {
        self.run(|env| members::read(env, Some(object.get(env)), field.0))
    }

    /// Fails for a final field.
    pub fn set<T: JavaType>(&mut self, object: &Object, field: &Field<T>, value: &T) -> Result<()> {
        self.run(|env| members::write(env, Some(object.get(env)), field.0, value))
    }

    pub fn get_static<T: JavaType>(&mut self, field: &StaticField<T>) -> Result<T> {
        self.run(|env| members::read(env, None, field.0))
    }

    /// Fails for a final field.
    pub fn set_static<T: JavaType>(&mut self, field: &StaticField<T>, value: &T) -> Result<()> {
        self.run(|env| members::write(env, None, field.0, value))
    }

    pub fn class_of(&mut self, object: &Object) -> Class {
        self.0.resume(|env| Class::keep(object.get(env).class()))
    }

    pub fn is_instance(&mut self, object: &Object, class: Class) -> bool {
        self.0.resume(|env| object.get(env).is_instance(class.0))
    }

    /// Java's `==`.
    pub fn is_same(&mut self, one: &Object, other: &Object) -> bool {
        self.0.resume(|env| one.get(env) == other.get(env))
    }

    /// A string or array with a copy of `value`, or for a primitive value its box.
    pub fn to_object<T: JavaType>(&mut self, value: &T) -> Result<Object> {
        self.run(|env| {
            let (ty, value) = (T::class().basic().expect("no value is void"), value.to_java(env)?);
            let object = env.boxed(ty, value)?;
            Object::from_java(env, object.into())
        })
    }

    /// The reverse of [`Self::to_object`].
    pub fn from_object<T: JavaType>(&mut self, object: &Object) -> Result<T> {
        self.run(|env| {
            let unboxed = env.unbox(object.get(env)).filter(|&(ty, _)| Some(ty) == T::class().basic());
            let value = unboxed.map_or(object.get(env).into(), |(_, value)| value);
            T::from_checked(env, value)
        })
    }
}

pub(crate) fn find_class(env: &mut Env, name: &str) -> runtime::Result<runtime::Class> {
    let loader = loading::system_loader(env)?;
    let class = loading::load(Some(env), loader, &name.replace('.', "/"))?;
    class.initialize(env).map(|()| class)
}

impl<A: Arguments + Send + 'static, R: JavaResult + 'static> Method<A, R> {
    /// Makes `body` the implementation of this method, which must be declared `native`.
    ///
    /// It runs on the Java thread that calls it. Its error is thrown there, and so is a `java.lang.Error` if it panics.
    pub fn implement(&self, body: impl Fn(&mut Java, A) -> Result<R> + Send + Sync + 'static) -> Result<()> {
        implement(&self.0, move |java, _, arguments| body(java, arguments))
    }
}

impl<A: Arguments + Send + 'static, R: JavaResult + 'static> InstanceMethod<A, R> {
    /// Like [`Method::implement`]. `body` gets the object too.
    pub fn implement(&self, body: impl Fn(&mut Java, Object, A) -> Result<R> + Send + Sync + 'static) -> Result<()> {
        implement(&self.0, move |java, this, arguments| body(java, this.expect("the method is not static"), arguments))
    }
}

fn implement<A: Arguments + Send + 'static, R: JavaResult + 'static>(
    &Callee { method, .. }: &Callee,
    body: impl Fn(&mut Java, Option<Object>, A) -> Result<R> + Send + Sync + 'static,
) -> Result<()> {
    if !method.is_native() || method.holder().loader().is_trusted() {
        return Err(Exception::new(
            "java.lang.NoSuchMethodError",
            &format!("'{method}' is no native method of the program"),
        ));
    }
    let function: HostFunction = Box::new(move |env, values| {
        let (this, rest) = values.split_at(usize::from(!method.is_static()));
        let (this, arguments) =
            (this.first().and_then(|this| this.object()).map(Object::new), A::from_java(env, rest)?);
        let call = |thread: Suspended| catch_unwind(AssertUnwindSafe(|| body(&mut Java(thread), this, arguments)));
        // The body may keep thread-local state across its own calls of Java.
        let outcome = match env.thread().is_virtual() {
            true => env.with_native_context(|env, _| Ok(env.suspended(call)))?,
            false => env.suspended(call),
        };
        let result = outcome.map_err(|_| exception!(Error, "the Rust function of '{method}' has panicked"))?;
        let result: Option<Value> = result.map_err(|exception| exception.throw(env))?.to_result(env)?;
        let declared = loading::load_type(Some(env), method.holder().loader(), method.signature().result)?;
        result.into_iter().try_for_each(|value| check(value, declared)).map(|()| result)
    });
    // A thread may still be running an earlier one, so none is freed.
    BindingCell::of(method).set(Some(Binding::Host(Box::leak(Box::new(function)))));
    Ok(())
}
