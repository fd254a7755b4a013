//! Access control (JVMS 5.4.4), nests and sealed classes.

use classfile::Access;

use super::resolve;
use crate::meta::ClassFlags;
use crate::objects::known::MODULE;
use crate::{Class, Env, KnownMethod, Loader, Result, faults, throw};

static CAN_READ: KnownMethod = MODULE.method("canRead", "(Ljava/lang/Module;)Z");
static IS_EXPORTED: KnownMethod = MODULE.method("isExported", "(Ljava/lang/String;Ljava/lang/Module;)Z");

fn is_unchecked(class: Class) -> bool {
    class.loader() == Loader::BOOT || class.flags().contains(ClassFlags::UNCHECKED)
}

pub fn same_package(first: Class, second: Class) -> bool {
    first.loader() == second.loader() && first.package() == second.package()
}

pub fn check_class(env: Option<&mut Env>, from: Class, target: Class) -> Result<()> {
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
    let mut name = |class: Class, object: Option<crate::Obj>| match (class.module(), object) {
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
) -> bool {
    if member.contains(Access::PUBLIC) || from == holder || is_unchecked(from) {
        return true;
    }
    if member.contains(Access::PRIVATE) {
        let host = from.nest_host(env.as_deref_mut());
        return host.is_some() && host == holder.nest_host(env);
    }
    let is_related =
        member.contains(Access::STATIC) || referenced.is_subtype_of(from) || from.is_subtype_of(referenced);
    same_package(from, holder) || member.contains(Access::PROTECTED) && from.is_subtype_of(holder) && is_related
}

/// Checks that a new class may extend and implement what it does.
pub(crate) fn check_supertypes(mut env: Option<&mut Env>, class: Class) -> Result<()> {
    if is_unchecked(class) {
        return Ok(());
    }
    for &parent in class.superclass().iter().chain(class.interfaces()) {
        let (verb, kind, role) = match (parent.is_interface(), class.is_interface()) {
            (false, _) => ("inherit from", "class", "superclass"),
            (true, false) => ("implement", "interface", "superinterface"),
            (true, true) => ("extend", "interface", "superinterface"),
        };
        if parent.lists("PermittedSubclasses", class) == Some(false) {
            throw!(IncompatibleClassChangeError, "class {class} cannot {verb} sealed {kind} {parent}");
        }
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

impl Class {
    /// Whether the attribute, a list of classes, names `other`; `None` if this class has no such attribute.
    fn lists(self, attribute: &'static str, other: Class) -> Option<bool> {
        let indices = self.attributes().indices(self.pool(), attribute).ok()??;
        Some(
            self.loader() == other.loader()
                && indices.into_iter().any(|index| self.pool().class_name(index) == Ok(other.name())),
        )
    }

    /// A class whose claim to a nest is not confirmed is its own host. `None` if it takes a thread to tell.
    pub fn nest_host(self, mut env: Option<&mut Env>) -> Option<Class> {
        if let Some(host) = self.info().nest_host.get() {
            return Some(host);
        }
        let claimed = self.attributes().index(self.pool(), "NestHost").ok().flatten();
        let host = match claimed.map(|index| resolve::class(env.as_deref_mut(), self, index)) {
            Some(Ok(host)) if same_package(self, host) && host.lists("NestMembers", self) == Some(true) => host,
            Some(Err(throw)) => {
                env?.scope().catch(throw);
                self
            }
            _ => self,
        };
        Some(self.info().nest_host.settle(host))
    }
}
