//! Imposes loader constraints where a type passes between classes: at a resolved member, and at an override.

use std::fmt::Display;

use classfile::{Access, descriptor};
use execution::{Env, faults};
use meta::{Class, Field, Method, Result, exception};

use crate::loading::constraints;
use crate::prelude::*;

/// Makes the loaders of two classes agree on the types in a member's descriptor.
fn require(user: Class, holder: Class, descriptor: &'static str, occasion: impl Display) -> Result<()> {
    constraints::impose(user.loader(), holder.loader(), descriptor).map_err(|name| {
        exception!(
            LinkageError,
            "loader constraint violation: when {occasion} the class loader {} of class {user} and the class loader {} \
             of class {holder} have different Class objects for the type {} used in the signature ({})",
            user.loader().describe(),
            holder.loader().describe(),
            descriptor::dotted(name),
            faults::whereabouts(user, holder)
        )
    })
}

pub fn require_for_field(user: Class, field: Field) -> Result<()> {
    require(user, field.holder(), field.descriptor(), format_args!("resolving field {field:?}"))
}

pub fn require_for_method(user: Class, method: Method) -> Result<()> {
    require(user, method.holder(), method.descriptor(), format_args!("resolving method '{method}'"))
}

/// Only the program's own threads may constrain its loaders. For any other, this fails unless [`require`] would change
/// nothing.
pub fn check_without_thread(env: Option<&Env>, user: Class, holder: Class, descriptor: &'static str) -> Result<()> {
    let is_allowed = env.is_some() || constraints::are_in_force(user.loader(), holder.loader(), descriptor);
    is_allowed.then_some(()).ok_or_else(|| exception!(LinkageError))
}

/// [`require`] for each method that a call can select in place of another, on an instance of `class` (JVMS 5.4.2).
pub fn require_for_overrides(class: Class) -> Result<()> {
    if class.loader().is_built_in() || class.is_interface() {
        return Ok(());
    }
    let agree = |selected: Method, replaced: Method| {
        let occasion = format_args!("selecting '{selected}' in place of '{replaced}' for class {class}");
        require(selected.holder(), replaced.holder(), replaced.descriptor(), occasion)
    };
    let inherited = class.superclass().into_iter().flat_map(Class::vtable);
    for (selected, replaced) in class.vtable().iter().zip(inherited) {
        selected.get().zip(replaced.get()).map_or(Ok(()), |(selected, replaced)| agree(selected, replaced))?;
    }
    let is_at_stake = |method: &Method| {
        !method.access().intersects(Access::STATIC | Access::PRIVATE)
            && constraints::disputable_names(method.descriptor()).next().is_some()
    };
    for replaced in class.all_interfaces().flat_map(Class::methods).filter(is_at_stake) {
        // A method that cannot be selected fails when it is called.
        class.select_afresh(replaced).map_or(Ok(()), |selected| agree(selected, replaced))?;
    }
    Ok(())
}
