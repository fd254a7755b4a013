//! The types in a method's local slots and on its operand stack, and the moves that need no class hierarchy.

use std::fmt;

use classfile::Kind;

use super::Type;
use super::error::{Error, Result};
use crate::error::Cause;

/// There is one type for each slot, so a `long` or `double` is followed by [`Type::SecondHalf`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame<'a> {
    /// The slots after these hold [`Type::Top`].
    pub locals: Vec<Type<'a>>,
    /// Bottom first.
    pub stack: Vec<Type<'a>>,
    /// A constructor has yet to call another one.
    pub this_is_uninitialized: bool,
}

/// Appends the one or two slots of a value.
pub fn append<'a>(slots: &mut Vec<Type<'a>>, ty: Type<'a>) {
    slots.push(ty);
    if ty.is_two_slots() {
        slots.push(Type::SecondHalf);
    }
}

#[cold]
pub fn mismatch(headline: impl fmt::Display, found: Type, place: fmt::Arguments, wanted: impl fmt::Display) -> Error {
    Error::new(headline).because(format_args!("Type {found} (current frame, {place}) is not assignable to {wanted}"))
}

impl<'a> Frame<'a> {
    pub fn local(&self, slot: usize) -> Type<'a> {
        self.locals.get(slot).copied().unwrap_or(Type::Top)
    }

    pub(super) fn load(&self, kind: Kind, slot: usize) -> Result<Type<'a>> {
        match self.local(slot) {
            found if found.has_kind(kind) => Ok(found),
            found => Err(mismatch("Bad local variable type", found, format_args!("locals[{slot}]"), kind)),
        }
    }

    /// A value that loses either of its two slots is gone.
    pub(super) fn store(&mut self, slot: usize, ty: Type<'a>) {
        let last = slot + usize::from(ty.is_two_slots());
        if self.locals.len() <= last {
            self.locals.resize(last + 1, Type::Top);
        }
        if slot > 0 && self.locals[slot - 1].is_two_slots() {
            self.locals[slot - 1] = Type::Top;
        }
        if self.locals[last].is_two_slots() {
            self.locals[last + 1] = Type::Top;
        }
        self.locals[last] = Type::SecondHalf;
        self.locals[slot] = ty;
    }

    pub(super) fn push(&mut self, ty: Type<'a>) {
        append(&mut self.stack, ty);
    }

    /// Pops one value, of one slot or two.
    pub(super) fn pop(&mut self) -> Result<Type<'a>> {
        match self.stack.pop() {
            Some(Type::SecondHalf) => self.stack.pop(),
            other => other,
        }
        .ok_or_else(|| Cause::Underflow.into())
    }

    pub(super) fn pop_kind(&mut self, kind: Kind) -> Result<Type<'a>> {
        let found = self.pop()?;
        if found.has_kind(kind) { Ok(found) } else { Err(self.bad_operand(Cause::OperandKind, found, kind)) }
    }

    /// The error for a value that has just been popped.
    pub(super) fn bad_operand(&self, headline: impl fmt::Display, found: Type, wanted: impl fmt::Display) -> Error {
        mismatch(headline, found, format_args!("stack[{}]", self.stack.len()), wanted)
    }

    /// The start of the `slots` slots beneath `end`, which must hold whole values.
    fn span(&self, end: usize, slots: u16) -> Result<usize> {
        let start = end.checked_sub(slots.into()).ok_or(Cause::Underflow)?;
        let values = &self.stack[start..end];
        if values.first() == Some(&Type::SecondHalf) || values.contains(&Type::Top) {
            let reason = format_args!("The {slots} slots from stack[{start}] do not hold whole values");
            return Err(Error::new(Cause::OperandKind).because(reason));
        }
        Ok(start)
    }

    pub(super) fn discard(&mut self, slots: u16) -> Result<()> {
        self.span(self.stack.len(), slots).map(|start| self.stack.truncate(start))
    }

    /// Copies the top `slots` slots to beneath the `below` slots under them.
    pub(super) fn duplicate(&mut self, slots: u16, below: u16) -> Result<()> {
        let copied = self.span(self.stack.len(), slots)?;
        let first = self.span(copied, below)?;
        self.stack.extend_from_within(copied..);
        if below > 0 {
            self.stack[first..].rotate_right(slots.into());
        }
        Ok(())
    }

    pub(super) fn replace(&mut self, old: Type<'a>, new: Type<'a>) {
        self.locals.iter_mut().chain(&mut self.stack).filter(|ty| **ty == old).for_each(|ty| *ty = new);
    }

    pub(super) fn slots(&self) -> usize {
        self.locals.len() + self.stack.len()
    }
}

/// Such as `locals [int, long] stack [java.lang.String]`.
impl fmt::Display for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |slots: &[Type]| {
            let values = slots.iter().filter(|&&ty| ty != Type::SecondHalf);
            values.map(Type::to_string).collect::<Vec<_>>().join(", ")
        };
        write!(f, "locals [{}] stack [{}]", list(&self.locals), list(&self.stack))
    }
}
