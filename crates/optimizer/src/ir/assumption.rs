//! What compiled code may rely on without testing it, because the VM invalidates the code before it turns false.

use super::{ObjectStamp, Stamp};
use crate::vm::{ClassId, FieldId, MethodId, Vm};

/// Each is about a subject, the argument of [`Op::Assumed`](super::Op::Assumed).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assumption {
    /// The subject is an instance of `bound`, and all those are of exactly this class.
    OnlyClass { bound: ClassId, class: ClassId },
    /// The subject is an instance of `bound`, and on all those a call of `method` runs `target`.
    OnlyTarget { bound: ClassId, method: MethodId, target: MethodId },
    /// The subject is a load of this final field from a constant, and yields what it did at compile time.
    FinalField(FieldId),
    /// The subject is an anchor, where a constant call site has the target that it had at compile time.
    CallSite,
}

impl Assumption {
    /// What follows for the subject.
    pub fn stamp(self, vm: &dyn Vm) -> Option<Stamp> {
        let object = match self {
            Assumption::OnlyClass { class, .. } => ObjectStamp::exactly(class),
            Assumption::OnlyTarget { target, .. } => {
                let holder = Some(vm.method(target).holder).filter(|&holder| !vm.class(holder).is_interface)?;
                ObjectStamp { non_null: true, ..ObjectStamp::declared(Some(holder), vm) }
            }
            Assumption::FinalField(_) | Assumption::CallSite => return None,
        };
        Some(Stamp::Object(object))
    }

    /// Whether it is true of an object of exactly this class, if it is about objects.
    pub fn holds_for(self, exact: ClassId, vm: &dyn Vm) -> Option<bool> {
        match self {
            Assumption::OnlyClass { class, .. } => Some(exact == class),
            Assumption::OnlyTarget { bound, method, target } => {
                Some(vm.is_subtype(exact, bound) && vm.select(exact, method) == Some(target))
            }
            Assumption::FinalField(_) | Assumption::CallSite => None,
        }
    }
}
