//! The rules by which `LambdaMetafactory` accepts the types of a lambda or a method reference.
//!
//! A generated class is not verified, so these also keep it from passing a value as what it is not.

use classfile::BasicType;
use meta::Class;

use super::conversions::widens;
use crate::linking::resolve::Signature;
use crate::loading::require_boot_class;

pub struct LambdaTypes {
    pub captured: Vec<Class>,
    /// The interface's method, then any bridges.
    pub erased: Vec<Signature>,
    /// That method with the type arguments of this use.
    pub instantiated: Signature,
    /// The class of the body's receiver, if it has one.
    pub receiver: Option<Class>,
    /// For a constructor, the result is its class.
    pub body: Signature,
}

impl LambdaTypes {
    pub fn agree(&self) -> bool {
        let (given, result) = (&self.instantiated.parameters, self.instantiated.result);
        let wanted: Vec<Class> = self.receiver.into_iter().chain(self.body.parameters.iter().copied()).collect();
        let takes = |(place, (&from, &to)): (usize, (&Class, &Class))| match place {
            0 if self.receiver.is_some() => is_assignable(from, to),
            _ if place < self.captured.len() => from == to,
            _ => adapts(from, to),
        };
        let returns = is_void(result) || !is_void(self.body.result) && adapts_by_cast(self.body.result, result);
        let is_erasure = |erased: &Signature| {
            erased.parameters.len() == given.len()
                && given.iter().zip(&erased.parameters).all(|(&from, &to)| is_assignable(from, to))
                && adapts(result, erased.result)
        };
        wanted.len() == self.captured.len() + given.len()
            && self.captured.iter().chain(given).zip(&wanted).enumerate().all(takes)
            && returns
            && self.erased.iter().all(is_erasure)
    }
}

fn is_void(class: Class) -> bool {
    class.basic().is_none()
}

fn is_assignable(from: Class, to: Class) -> bool {
    from == to || !from.is_primitive() && from.is_subtype_of(to)
}

/// The primitive type that `class` is the box of.
fn boxed_by(class: Class) -> Option<BasicType> {
    BasicType::PRIMITIVES.into_iter().find(|basic| class.name() == basic.box_class())
}

/// Whether boxing, unboxing and widening turn every value of `from` into one of `to`.
fn adapts(from: Class, to: Class) -> bool {
    match (from.basic(), to.basic()) {
        (None, _) | (_, None) => from == to,
        (Some(BasicType::Reference), Some(BasicType::Reference)) => from.is_subtype_of(to),
        (Some(BasicType::Reference), Some(to)) => boxed_by(from).is_some_and(|from| widens(from, to)),
        (Some(from), Some(BasicType::Reference)) => require_boot_class(from.box_class()).is_subtype_of(to),
        (Some(from), Some(to)) => widens(from, to),
    }
}

/// Like [`adapts`], where a reference may be cast first.
fn adapts_by_cast(from: Class, to: Class) -> bool {
    let is_unboxed = to.is_primitive() && (boxed_by(from).is_some() || from.name() == "java/lang/Void");
    adapts(from, to) || !from.is_primitive() && !is_unboxed
}
