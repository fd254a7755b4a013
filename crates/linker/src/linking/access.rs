//! Access control (JVMS 5.4.4), nests and sealed classes.

use classfile::Access;
use easy_ext::ext;
use execution::{Env, faults, vm};
use meta::known::MODULE;
use meta::{Class, ClassFlags, KnownMethod, Loader, Result, throw};

use super::packages::check_package_access;
use super::resolve;
use crate::prelude::*;

static CAN_READ: KnownMethod = MODULE.method("canRead", "(Ljava/lang/Module;)Z");
static IS_EXPORTED: KnownMethod = MODULE.method("isExported", "(Ljava/lang/String;Ljava/lang/Module;)Z");

fn is_unchecked(class: Class) -> bool {
    class.loader() == Loader::BOOT || class.flags().contains(ClassFlags::UNCHECKED)
}

pub fn same_package(first: Class, second: Class) -> bool {
    first.loader() == second.loader() && first.package() == second.package()
}

pub fn check_class(mut env: Option<&mut Env>, from: Class, target: Class) -> Result<()> {
    check_package_access(env.as_deref_mut(), from, target)?;
    let target = target.element();
    if is_unchecked(from) || target.is_primitive() || same_package(from, target) {
        return Ok(());
    }
    if !target.access().contains(Access::PUBLIC) {
        throw!(
            IllegalAccessError,
            "failed to access class {target} from class {from} ({})",
            faults::whereabouts(target, from)
        );
    }
    check_modules(env, from, target)
}

fn check_modules(env: Option<&mut Env>, from: Class, target: Class) -> Result<()> {
    let in_one_module = from.module().map(std::ptr::from_ref) == target.module().map(std::ptr::from_ref);
    // An unnamed module reads every other, and the `java` packages are exported to all.
    let is_standard_api = from.module().is_none() && target.name().starts_with("java/");
    if in_one_module || is_standard_api || from.loader().is_trusted() {
        return Ok(());
    }
    let Some(env) = env else { throw!(IllegalAccessError) };
    let env = &mut env.scope();
    let (source, destination) = (from.module_object(env), target.module_object(env));
    let package = classfile::descriptor::dotted(target.package());
    let package_name = env.new_string(&package)?;
    let reads = env.call::<bool>(CAN_READ.get(), &[source.into(), destination.into()])?;
    if reads && env.call::<bool>(IS_EXPORTED.get(), &[destination.into(), package_name.into(), source.into()])? {
        return Ok(());
    }
    let mut name = |class: Class, object: Option<execution::Obj>| match (class.module(), object) {
        (Some(module), _) => format!("module {}", module.name),
        (None, object) => format!("unnamed module @{:#x}", object.map_or(0, |object| env.identity_hash(object))),
    };
    let (source, destination) = (name(from, source), name(target, destination));
    let cause = match reads {
        true => format!("{destination} does not export {package} to {source}"),
        false => format!("{source} does not read {destination}"),
    };
    throw!(
        IllegalAccessError,
        "class {from} (in {source}) cannot access class {target} (in {destination}) because {cause}"
    )
}

/// Whether `from` may use a member of `holder` that it names through the class `referenced`.
pub fn can_use_member(
    mut env: Option<&mut Env>,
    from: Class,
    referenced: Class,
    holder: Class,
    member: Access,
) -> Result<bool> {
    if member.contains(Access::PUBLIC) || from == holder || is_unchecked(from) {
        return Ok(true);
    }
    if member.contains(Access::PRIVATE) {
        return Ok(from.nest_host(env.as_deref_mut())? == holder.nest_host(env)?);
    }
    let is_related =
        member.contains(Access::STATIC) || referenced.is_subtype_of(from) || from.is_subtype_of(referenced);
    Ok(same_package(from, holder) || member.contains(Access::PROTECTED) && from.is_subtype_of(holder) && is_related)
}

/// Checks that a new class may extend and implement what it does.
pub(crate) fn check_supertypes(mut env: Option<&mut Env>, class: Class) -> Result<()> {
    if is_unchecked(class) {
        return Ok(());
    }
    for &parent in class.superclass().iter().chain(class.interfaces()) {
        check_permitted(class, parent)?;
        let role = if parent.is_interface() { "superinterface" } else { "superclass" };
        if !parent.access().contains(Access::PUBLIC) && !same_package(class, parent) {
            throw!(
                IllegalAccessError,
                "class {class} cannot access its {role} {parent} ({})",
                faults::whereabouts(class, parent)
            );
        }
        check_class(env.as_deref_mut(), class, parent)?;
    }
    Ok(())
}

/// A sealed class permits those that it lists, if they are in its module, and public or in its package (JVMS 5.3.5).
fn check_permitted(class: Class, parent: Class) -> Result<()> {
    let Some(permitted) = parent.permitted_subclasses() else { return Ok(()) };
    let place = |class: Class, kind, name: &str, loader| {
        format!("is in {kind} '{name}' with {loader} {}", class.loader().describe())
    };
    let module =
        |class: Class| place(class, "module", class.module().map_or("unnamed module", |module| &module.name), "loader");
    let package = |class: Class| {
        let name = if class.package().is_empty() { "unnamed" } else { class.package() };
        place(class, "package", name, "classloader")
    };
    let module_of = |class: Class| (class.loader(), class.module().map(std::ptr::from_ref));
    let cause = if module_of(class) != module_of(parent) {
        format!("same module check: subclass {class} {}, and sealed class {parent} {}", module(class), module(parent))
    } else if !class.access().contains(Access::PUBLIC) && !same_package(class, parent) {
        let (own, parents) = (package(class), package(parent));
        format!("same package check: non-public subclass {class} {own}, and sealed class {parent} {parents}")
    } else if !parent.lists(&permitted, class) {
        format!("listed permitted subclass check: class {class} is not a permitted subclass of {parent}")
    } else {
        return Ok(());
    };
    let verb = match (parent.is_interface(), class.is_interface()) {
        _ if vm().config.java_release > 21 => throw!(IncompatibleClassChangeError, "Failed {cause}"),
        (false, _) => "inherit from sealed class",
        (true, false) => "implement sealed interface",
        (true, true) => "extend sealed interface",
    };
    throw!(IncompatibleClassChangeError, "class {class} cannot {verb} {parent}")
}

/// The nest of a [`Class`] (JVMS 5.4.4).
#[ext(Nests)]
pub impl Class {
    /// A class whose claim to a nest is not confirmed is its own host.
    fn nest_host(self, mut env: Option<&mut Env>) -> Result<Class> {
        if let Some(host) = self.nest_host_cell().get() {
            return Ok(host);
        }
        let claimed = self.attributes_since(11).index(self.pool(), "NestHost").ok().flatten();
        let host = match (claimed.map(|index| resolve::class(env.as_deref_mut(), self, index)), env) {
            (Some(Ok(host)), _) if same_package(self, host) && host.lists(&host.nest_members(), self) => host,
            (Some(Err(throw)), Some(env)) => env.ignore_unless_exhausted(throw).map(|()| self)?,
            (Some(Err(throw)), None) => return Err(throw),
            _ => self,
        };
        Ok(self.nest_host_cell().settle(host))
    }
}
