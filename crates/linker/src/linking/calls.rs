//! Links a call instruction: works out once how it finds its target.

use classfile::InvokeKind;
use execution::{Env, Slot, faults};
use meta::{Class, ClassFlags, Method, Result, throw};

use super::handles::HandleCall;
use super::sites::{self, Site};
use super::{generated, resolve};

#[derive(Clone, Copy, Debug)]
pub enum Dispatch {
    /// The method's class must be initialised first.
    Static(Method),
    /// The receiver must not be null, but does not affect the target.
    Direct(Method),
    /// Through the receiver's virtual method table.
    Virtual { method: Method, index: u32 },
    /// The receiver must implement `named`, which declares the method or inherits it, perhaps from `Object`.
    Interface { method: Method, named: Class },
    /// An `invokedynamic`, or a call of a method handle or variable handle. `has_receiver` asks for a null check.
    Site { site: Site, has_receiver: bool },
    /// One of the primitive operations of `java.lang.invoke`.
    Handle(HandleCall),
}

/// Links the call at bytecode `offset` of `caller`.
pub fn link(mut env: Option<&mut Env>, caller: Method, offset: u16, kind: InvokeKind, index: u16) -> Result<Dispatch> {
    if kind == InvokeKind::Dynamic {
        if let Some(target) = generated::link(env.as_deref_mut(), caller, offset, index)? {
            return Ok(Dispatch::Static(target));
        }
        return sites::dynamic(env, caller, offset, index).map(|site| Dispatch::Site { site, has_receiver: false });
    }
    let from = caller.holder();
    let method = resolve::method(env.as_deref_mut(), from, index)?;
    match (kind, method.is_static()) {
        (InvokeKind::Static, false) => throw!(IncompatibleClassChangeError, "Expected static method '{method}'"),
        (InvokeKind::Virtual, true) => throw!(IncompatibleClassChangeError, "Expecting non-static method '{method}'"),
        (InvokeKind::Special | InvokeKind::Interface, true) => {
            throw!(IncompatibleClassChangeError, "Expected instance not static method '{method}'")
        }
        _ => {}
    }
    if method.is_signature_polymorphic() {
        return Ok(match HandleCall::of(method) {
            Some(call) => Dispatch::Handle(call),
            None => Dispatch::Site { site: sites::polymorphic(env, from, index, method)?, has_receiver: true },
        });
    }
    Ok(match (kind, method.vtable_index()) {
        (InvokeKind::Static, _) => Dispatch::Static(method),
        (InvokeKind::Special, _) => Dispatch::Direct(special_target(env, caller, index, method)?),
        // The verifier lets any object stand for an interface, so even a private method's receiver is checked.
        (InvokeKind::Interface, _)
            if from.flags().contains(ClassFlags::UNTRUSTED) && !method.access().contains(classfile::Access::FINAL) =>
        {
            Dispatch::Interface { method, named: resolve::class(env, from, from.pool().method(index)?.class_index)? }
        }
        _ if method.is_statically_bound() => Dispatch::Direct(method),
        (_, Some(index)) => Dispatch::Virtual { method, index },
        (_, None) => Dispatch::Interface { method, named: method.holder() },
    })
}

/// Whether an `invokedynamic` has been linked.
pub fn is_site_linked(caller: Method, offset: u16, index: u16) -> bool {
    generated::linked(caller, offset, index).is_some() || sites::dynamic(None, caller, offset, index).is_ok()
}

/// A call of `super.m()` searches from the direct superclass, whichever superclass the instruction names.
fn special_target(env: Option<&mut Env>, caller: Method, index: u16, resolved: Method) -> Result<Method> {
    if resolved.is_constructor() || resolved.access().contains(classfile::Access::PRIVATE) {
        return Ok(resolved);
    }
    let from = caller.holder();
    let referenced = resolve::class(env, from, from.pool().method(index)?.class_index)?;
    let parent = from.superclass().filter(|parent| !referenced.is_interface() && parent.is_subtype_of(referenced));
    parent.unwrap_or(referenced).select_afresh(resolved)
}

impl Dispatch {
    /// The method that a call with these `slots` of arguments runs. It never collects.
    ///
    /// A site's appendix is written to the slot after the arguments, and the trailing `MemberName` of a handle
    /// call is simply left there, so afterwards `arguments` are those of the method.
    ///
    /// # Safety
    /// `arguments` must be the arguments of the call that was linked, with a free slot after them.
    #[inline]
    pub unsafe fn target(self, arguments: *mut Slot, slots: usize) -> Result<Method> {
        // SAFETY: only calls that have a receiver ask for it.
        let receiver = || unsafe { (*arguments).reference() }.map(Class::of).ok_or_else(faults::null_pointer);
        match self {
            Dispatch::Static(method) => Ok(method),
            Dispatch::Direct(method) => receiver().map(|_| method),
            Dispatch::Virtual { method, .. } => receiver()?.select(method),
            Dispatch::Interface { method, named } => receiver()?.select_as(named, method),
            Dispatch::Site { site, has_receiver } => {
                has_receiver.then(receiver).transpose()?;
                // SAFETY: the caller's promise.
                unsafe { *arguments.add(slots) = site.appendix.and_then(Slot::held_by).unwrap_or_default() };
                Ok(site.target)
            }
            // SAFETY: the caller's promise.
            Dispatch::Handle(call) => call.target(unsafe { std::slice::from_raw_parts(arguments, slots) }),
        }
    }
}
