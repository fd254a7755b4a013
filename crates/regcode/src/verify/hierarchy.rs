//! What the verifier asks about other classes.

use classfile::MemberRef;

use super::types::OBJECT;

/// A class could not be loaded. The hierarchy keeps the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unavailable;

/// The classes as the one being verified sees them. Names are internal, and never those of arrays.
///
/// Loading a class is visible to a program, so the verifier asks only where HotSpot's does, and in the same order.
pub trait Hierarchy<'a> {
    fn is_interface(&mut self, name: &'a str) -> Result<bool, Unavailable>;

    /// Whether `ancestor` is `name` or one of its superclasses.
    fn is_subclass(&mut self, name: &'a str, ancestor: &'a str) -> Result<bool, Unavailable>;

    /// The nearest superclass of both. Only inference asks.
    fn common_superclass(&mut self, first: &'a str, second: &'a str) -> Result<&'a str, Unavailable>;

    /// Whether `member.class` is a superclass of the class being verified, and the field or method that it declares
    /// or inherits is protected and belongs to another runtime package.
    fn is_protected_elsewhere(&mut self, member: MemberRef<'a>) -> Result<bool, Unavailable>;
}

/// For tools that show types without loading classes. Any object fits any class, so it proves nothing.
pub struct Unloaded;

impl<'a> Hierarchy<'a> for Unloaded {
    fn is_interface(&mut self, _: &str) -> Result<bool, Unavailable> {
        Ok(true)
    }

    fn is_subclass(&mut self, _: &str, _: &str) -> Result<bool, Unavailable> {
        Ok(true)
    }

    fn common_superclass(&mut self, _: &str, _: &str) -> Result<&'a str, Unavailable> {
        Ok(OBJECT)
    }

    fn is_protected_elsewhere(&mut self, _: MemberRef) -> Result<bool, Unavailable> {
        Ok(false)
    }
}
