//! Turns an instruction that names a constant into one that holds what the constant resolved to.
//!
//! Only what follows from class files goes into an instruction. What belongs to one run, such as whether a class
//! is initialised or what a call site was linked to, stays in cells that the instruction points to.

use classfile::{InvokeKind, MethodType};
use runtime::arena::{Link, METADATA, Zeroed};
use runtime::linking::calls::{self, Dispatch};
use runtime::linking::{constants, resolve};
use runtime::{Class, Env, Id, Method, Result, Root};

use crate::cells::{TypeCell, new_cells};
use crate::op::Op;
use crate::operation::{INLINE_INTRINSICS, Operation, Unlinked, loaded_as, stored_as};
use crate::translation::Translation;

/// A method that a call selects an implementation of, and its index in the table that it is selected through.
pub struct SelectedCall {
    pub method: Method,
    pub holder: Class,
    /// What the receiver must be an instance of.
    pub named: Class,
    pub index: u32,
}

/// What the class library linked a call site to in this run. The target is written last.
pub struct SiteCell {
    pub target: Link<Method>,
    pub appendix: Link<Root>,
}

// SAFETY: both links may be empty.
unsafe impl Zeroed for SiteCell {}

/// Links `op` of `method`. Without a thread, that fails where Java code would have to run.
pub fn link(env: Option<&mut Env>, method: Method, op: &Op, what: Unlinked) -> Result<()> {
    let (from, owner, index) = (method.holder(), method.owner(), op.c);
    let (operation, x, y) = match what {
        Unlinked::Constant => (Operation::LoadConstant, constant_root(env, from, index)?.bits(), 0),
        Unlinked::Field(access) => {
            let field = resolve::field_use(env, method, index, access)?;
            let ty = if access.writes { stored_as(field.basic()) } else { loaded_as(field.basic()) };
            (
                Operation::Field { access, ty, volatile: field.is_volatile() },
                field.offset() as u32,
                field.holder().bits(),
            )
        }
        Unlinked::Invoke(kind) => call(env, method, op, kind)?,
        Unlinked::New => {
            let class = resolve::class(env, from, index)?;
            (Operation::New, class.instantiable()?.bits(), 0)
        }
        Unlinked::NewArray => (Operation::NewArray, resolve::class(env, from, index)?.array_class().bits(), 0),
        Unlinked::CheckCast => {
            (Operation::CheckCast, resolve::class(env, from, index)?.bits(), TypeCell::allocate(owner))
        }
        Unlinked::InstanceOf => {
            (Operation::InstanceOf, resolve::class(env, from, index)?.bits(), TypeCell::allocate(owner))
        }
    };
    op.link(operation, x, y);
    Translation::of_running(method).fuse_around(op);
    Ok(())
}

/// Translates a class's methods ahead of their first call, and links whatever in them needs no Java code to run.
pub fn prepare(class: Class) {
    for (method, translation) in class.methods().filter_map(|method| Some((method, Translation::of(method).ok()?))) {
        for op in translation.ops.iter() {
            let Operation::Unlinked(what) = op.operation() else { continue };
            // What cannot be linked now will be, or fail, when it is reached.
            _ = link(None, method, op, what);
            if what == Unlinked::Invoke(InvokeKind::Dynamic)
                && let Ok(Dispatch::Static(generated)) = dispatch(None, method, op, InvokeKind::Dynamic)
            {
                prepare(generated.holder());
            }
        }
    }
}

/// The root of a primitive dynamic constant holds a box, so its instruction gets one that stays empty.
fn constant_root(env: Option<&mut Env>, from: Class, index: u16) -> Result<Root> {
    if constants::is_primitive_dynamic(from, index) {
        Ok(Root::owned_by(from.owner()))
    } else {
        constants::root(env, from, index)
    }
}

pub fn dispatch(env: Option<&mut Env>, method: Method, op: &Op, kind: InvokeKind) -> Result<Dispatch> {
    calls::link(env, method, Translation::of_running(method).offset_at(op.address()), kind, op.c)
}

fn call(env: Option<&mut Env>, caller: Method, op: &Op, kind: InvokeKind) -> Result<(Operation, u32, u32)> {
    let owner = caller.owner();
    let exact = |method: Method, has_receiver| match method.intrinsic() {
        Some(intrinsic) if INLINE_INTRINSICS.contains(&intrinsic) => (Operation::Inline(intrinsic), method.bits(), 0),
        Some(_) => (Operation::InvokeIntrinsic { has_receiver }, method.bits(), 0),
        None => (Operation::InvokeExact { has_receiver }, method.bits(), 0),
    };
    let selected = |operation, method: Method, named, index| {
        (
            operation,
            METADATA.of(owner).add(SelectedCall { method, holder: method.holder(), named, index }).bits(),
            TypeCell::allocate(owner),
        )
    };
    let slots = || -> Result<u32> {
        let pool = caller.holder().pool();
        let descriptor =
            if kind == InvokeKind::Dynamic { pool.call_site(op.c)?.descriptor } else { pool.method(op.c)?.descriptor };
        Ok(u32::from(MethodType::parse(descriptor)?.parameter_slots) + u32::from(kind.has_receiver()))
    };
    Ok(match dispatch(env, caller, op, kind)? {
        Dispatch::Static(method) => exact(method, false),
        Dispatch::Direct(method) => exact(method, true),
        Dispatch::Virtual { method, index } => selected(Operation::InvokeVirtual, method, method.holder(), index),
        Dispatch::Interface { method, named } => {
            selected(Operation::InvokeInterface, method, named, method.vtable_index().unwrap_or(method.index()))
        }
        Dispatch::Site { has_receiver, .. } => {
            (Operation::InvokeSite { has_receiver }, new_cells::<SiteCell>(owner, 1), slots()?)
        }
        Dispatch::Handle(call) => (Operation::InvokeHandle(call), 0, slots()?),
    })
}
