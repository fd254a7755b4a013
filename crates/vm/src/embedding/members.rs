//! Classes, and finding their members by the Rust types that stand for them.

use std::marker::PhantomData;
use std::sync::OnceLock;

use classfile::{Access, BasicType, FieldType};
use runtime::objects::known::OBJECT;
use runtime::prelude::*;
use runtime::{Env, Obj, Value, exception, faults, loading};

use super::{Arguments, JavaResult, JavaType};
use crate::Exception;

/// A class or interface, which has been initialised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class(pub(super) runtime::Class);

/// A static method that takes the tuple `A` and returns `R`.
pub struct Method<A, R>(pub(super) Callee, PhantomData<fn(A) -> R>);

/// A method of an object, which takes the tuple `A` and returns `R`.
pub struct InstanceMethod<A, R>(pub(super) Callee, PhantomData<fn(A) -> R>);

/// A constructor that takes the tuple `A`.
pub struct Constructor<A>(pub(super) Callee, PhantomData<fn(A)>);

/// A field of an object, whose values are `T`.
pub struct Field<T>(pub(super) runtime::Field, PhantomData<fn(T) -> T>);

/// A static field whose values are `T`.
pub struct StaticField<T>(pub(super) runtime::Field, PhantomData<fn(T) -> T>);

pub(super) struct Callee {
    pub method: runtime::Method,
    /// The classes of its parameters, which are loaded for the first call.
    parameters: OnceLock<Vec<runtime::Class>>,
}

impl Callee {
    /// The arguments as the method takes them.
    pub fn arguments<'s>(&self, env: &mut Env<'s>, arguments: &impl Arguments) -> runtime::Result<Vec<Value<'s>>> {
        if self.parameters.get().is_none() {
            let load = |ty| loading::load_type(Some(env), self.method.holder().loader(), Some(ty));
            _ = self.parameters.set(self.method.signature().parameters().map(load).collect::<runtime::Result<_>>()?);
        }
        let values = arguments.to_java(env)?;
        values.iter().zip(self.parameters.wait()).try_for_each(|(&value, &class)| check(value, class))?;
        Ok(values)
    }
}

/// Fails for an object that is no instance of `class`.
pub(super) fn check(value: Value, class: runtime::Class) -> runtime::Result<()> {
    match value.object() {
        Some(object) if !object.is_instance(class) => Err(faults::class_cast(object.class(), class)),
        _ => Ok(()),
    }
}

/// How well a Rust type stands for a declared one. The best is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    /// A handle for any object, or a value for one of its supertypes. Each use is checked.
    Loose,
}

fn fit(rust: Option<runtime::Class>, declared: Option<FieldType>) -> Option<Fit> {
    let (Some(rust), Some(declared)) = (rust, declared) else {
        return (rust.is_none() && declared.is_none()).then_some(Fit::Exact);
    };
    if rust.descriptor() == declared.descriptor() {
        return Some(Fit::Exact);
    }
    let is_supertype = || {
        let class = declared.class_name().and_then(|name| loading::find(None, runtime::Loader::BOOT, name).ok()?);
        class.is_some_and(|class| rust.is_subtype_of(class))
    };
    let are_references = !rust.is_primitive() && declared.basic() == BasicType::Reference;
    (are_references && (rust == OBJECT.get() || is_supertype())).then_some(Fit::Loose)
}

impl Class {
    /// The host may copy it freely, so it is never unloaded.
    pub(super) fn keep(class: runtime::Class) -> Class {
        runtime::Owner::PERMANENT.keep(class.owner());
        Class(class)
    }

    /// The static method of this name whose parameters and result are the Java types of `A` and `R`.
    ///
    /// Where that leaves a choice, add the start of the descriptor to the name, as in `valueOf([C)`.
    pub fn method<A: Arguments, R: JavaResult>(self, name: &str) -> Result<Method<A, R>, Exception> {
        Ok(Method(self.callee::<A, R>(name, true)?, PhantomData))
    }

    /// Like [`Self::method`], for one that is not static.
    pub fn instance_method<A: Arguments, R: JavaResult>(self, name: &str) -> Result<InstanceMethod<A, R>, Exception> {
        Ok(InstanceMethod(self.callee::<A, R>(name, false)?, PhantomData))
    }

    /// The constructor whose parameters are the Java types of `A`.
    pub fn constructor<A: Arguments>(self) -> Result<Constructor<A>, Exception> {
        self.constructor_with("")
    }

    /// Like [`Self::constructor`], where that leaves a choice. `descriptor` is such as `(Ljava/util/Map;)`.
    pub fn constructor_with<A: Arguments>(self, descriptor: &str) -> Result<Constructor<A>, Exception> {
        Ok(Constructor(self.choose::<A, ()>("<init>", descriptor, false)?, PhantomData))
    }

    pub fn field<T: JavaType>(self, name: &str) -> Result<Field<T>, Exception> {
        Ok(Field(self.find_field::<T>(name, false)?, PhantomData))
    }

    pub fn static_field<T: JavaType>(self, name: &str) -> Result<StaticField<T>, Exception> {
        Ok(StaticField(self.find_field::<T>(name, true)?, PhantomData))
    }

    /// The class, its superclasses and its interfaces.
    fn supertypes(self) -> impl Iterator<Item = runtime::Class> {
        self.0.ancestry().chain(self.0.all_interfaces())
    }

    fn find_field<T: JavaType>(self, name: &str, is_static: bool) -> Result<runtime::Field, Exception> {
        let mut fields = self.supertypes().flat_map(runtime::Class::fields);
        let found = fields.find(|field| field.name() == name && field.is_static() == is_static && !field.is_injected());
        found.filter(|field| fit(Some(T::class()), Some(field.field_type())).is_some()).ok_or_else(|| {
            let (modifier, ty) = (if is_static { "static " } else { "" }, T::class().descriptor());
            Exception::new("java.lang.NoSuchFieldError", &format!("{modifier}{}.{name} {ty}", self.0))
        })
    }

    fn callee<A: Arguments, R: JavaResult>(self, name: &str, is_static: bool) -> Result<Callee, Exception> {
        let (name, descriptor) = name.split_at(name.find('(').unwrap_or(name.len()));
        if name.starts_with('<') {
            return Err(Exception::new("java.lang.NoSuchMethodError", &format!("{name} is no method")));
        }
        self.choose::<A, R>(name, descriptor, is_static)
    }

    fn choose<A: Arguments, R: JavaResult>(
        self,
        name: &str,
        descriptor: &str,
        is_static: bool,
    ) -> Result<Callee, Exception> {
        let (parameters, result) = (A::classes(), R::result_class());
        let rate = |method: runtime::Method| {
            let ty = method.signature();
            let fits = parameters.iter().zip(ty.parameters()).map(|(&rust, declared)| fit(Some(rust), Some(declared)));
            let fits: Vec<Fit> = fits.collect::<Option<_>>().filter(|_| ty.parameters().count() == parameters.len())?;
            fit(result, ty.result)?;
            // The parameters decide. Of methods that differ only in their result, one is a bridge to the other.
            Some(((fits.into_iter().max(), method.access().contains(Access::SYNTHETIC)), method))
        };
        let named = self.supertypes().flat_map(runtime::Class::methods).filter(|method| {
            method.name() == name && method.descriptor().starts_with(descriptor) && method.is_static() == is_static
        });
        let visible = named.filter(|&method| self.0.find_method(name, method.descriptor()) == Some(method));
        let mut candidates: Vec<_> =
            visible.filter(|method| !method.is_signature_polymorphic()).filter_map(rate).collect();
        let best = candidates.iter().map(|candidate| candidate.0).min();
        candidates.retain(|candidate| Some(candidate.0) == best);
        let parameters_of = |method: runtime::Method| method.descriptor().rsplit_once(')').map(|parts| parts.0);
        candidates.dedup_by_key(|candidate| parameters_of(candidate.1));
        let problem = match candidates[..] {
            [(_, method)] => return Ok(Callee { method, parameters: OnceLock::new() }),
            [] => {
                let parameters: String = parameters.iter().map(|class| class.descriptor()).collect();
                let result = result.map_or("V".into(), runtime::Class::descriptor);
                format!("{}{}.{name}({parameters}){result}", if is_static { "static " } else { "" }, self.0)
            }
            _ => {
                let choices: Vec<_> = candidates.iter().map(|(_, method)| method.descriptor()).collect();
                format!("{}.{name} is ambiguous, so add one of {}", self.0, choices.join(", "))
            }
        };
        Err(Exception::new("java.lang.NoSuchMethodError", &problem))
    }
}

/// Reads a field of `holder`, or with `None` a static one.
pub(super) fn read<T: JavaType>(env: &mut Env, holder: Option<Obj>, field: runtime::Field) -> runtime::Result<T> {
    reach(env, holder, field)?;
    let value = field.read(env, holder);
    T::from_checked(env, value)
}

pub(super) fn write(
    env: &mut Env,
    holder: Option<Obj>,
    field: runtime::Field,
    value: &impl JavaType,
) -> runtime::Result<()> {
    // Compiled code may have the value built in.
    if field.is_final() {
        return Err(exception!(IllegalAccessException, "{field:?} is final"));
    }
    reach(env, holder, field)?;
    let class = loading::load_type(Some(env), field.holder().loader(), Some(field.field_type()))?;
    let value = value.to_java(env)?;
    check(value, class).map(|()| field.write(env, holder, value))
}

fn reach(env: &mut Env, holder: Option<Obj>, field: runtime::Field) -> runtime::Result<()> {
    holder.map_or_else(|| field.holder().initialize(env), |holder| check(holder.into(), field.holder()))
}
