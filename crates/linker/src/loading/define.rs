//! Derives a class from its class file (JVMS 5.3.5).

use std::cell::LazyCell;

use classfile::{Access, ClassFile, Version, descriptor};
use execution::{Env, Verify, unloading, vm};
use meta::arena::Text;
use meta::layout::{self, Identity};
use meta::owner::Hold;
use meta::{Class, ClassFlags, Loader, Owner, Result, census, exception, throw};
use parking_lot::Mutex;

use super::outline::Outline;
use super::{constraints, hidden_names, limits};
use crate::archive::{Claim, Parents};
use crate::content;
use crate::linking::access;
use crate::prelude::*;
use crate::verdicts::Verdict;

pub struct Definition<'a> {
    pub bytes: &'a [u8],
    /// The internal name that the class must have, if the caller knows it. A hidden class takes it as its name.
    pub name: Option<&'a str>,
    pub loader: Loader,
    pub hidden: Option<Hidden>,
    /// Where the bytes came from, for `-verbose:class`.
    pub source: &'a str,
}

/// How to define a class that no loader can find by name.
#[derive(Clone, Copy, Default)]
pub struct Hidden {
    /// The host of the nest that the class joins.
    pub nest_host: Option<Class>,
    /// The VM wrote the class itself, so it needs no verifying and no access checks.
    pub unchecked: bool,
    /// It can be unloaded while its loader lives. Defining such a class takes a thread.
    pub owns_itself: bool,
}

pub fn define(mut env: Option<&mut Env>, definition: Definition) -> Result<Class> {
    let Definition { bytes, loader, hidden, source, .. } = definition;
    limits::check_file_size(bytes.len(), definition.name)?;
    let owns_itself = hidden.is_some_and(|hidden| hidden.owns_itself);
    unloading::make_room_for_class(env.as_deref_mut(), bytes.len(), owns_itself || !loader.owner().is_permanent())?;
    let hold = owns_itself.then(Owner::add);
    let owner = hold.as_ref().map_or(loader.owner(), Hold::owner);
    owner.keep(loader.owner());
    let hash = LazyCell::new(|| content::hash(bytes));
    let outline = Outline::of(bytes, owner, Claim::on(|| *hash), hidden.map(|_| definition.name))?;
    let name = checked_name(&outline, &definition, owner)?;
    check_version(outline.version_and_access().0, name)?;
    let is_untrusted = is_untrusted(&definition);
    if let Some(verdict) = is_untrusted.then(|| Verdict::on(|| *hash)).filter(|verdict| !verdict.is_well_formed()) {
        outline.with_file(check_format)?;
        verdict.note(None);
    }
    let parents @ &(superclass, ref interfaces) = &load_supertypes(env.as_deref_mut(), &outline, loader, name)?;
    if loader != Loader::BOOT {
        limits::check_hierarchy(name, outline.field_count(), superclass, interfaces)?;
    }

    let accessor_parent = superclass.filter(|_| loader.may_define_accessors());
    let mut flags = accessor_parent.map_or(ClassFlags::empty(), |parent| parent.flags() & ClassFlags::UNCHECKED);
    let is_magic = loader == Loader::BOOT && name == "jdk/internal/reflect/MagicAccessorImpl";
    flags.set(ClassFlags::HIDDEN, hidden.is_some());
    if is_magic || hidden.is_some_and(|hidden| hidden.unchecked) {
        flags |= ClassFlags::UNCHECKED;
    }
    flags.set(ClassFlags::UNTRUSTED, is_untrusted && !flags.contains(ClassFlags::UNCHECKED));
    let identity = Identity { name: Text::keep(owner, name), loader, owner };
    let assemble = |file: &ClassFile| layout::assemble(file, identity, flags, superclass, interfaces);
    let class = match outline {
        Outline::Parsed(file) => assemble(&file)?,
        Outline::Archived(claim) => {
            let file = claim.class().file_bytes();
            claim.adopt(loader, owner, flags, parents).map_or_else(|| assemble(&ClassFile::parse(file)?), Ok)?
        }
    };
    access::check_supertypes(env.as_deref_mut(), class)?;
    if let Some(hidden) = hidden {
        class.nest_host_cell().set(hidden.nest_host.unwrap_or(class));
        hidden.nest_host.inspect(|host| owner.keep(host.owner()));
    } else if let first = constraints::record(loader, class)?
        && first != class
    {
        // Two threads may load one boot class at once; any other loader must prevent that itself.
        if loader == Loader::BOOT && env.is_none() {
            return Ok(first);
        }
        let (loader, home) = (loader.describe(), first.describe_origin());
        throw!(
            LinkageError,
            "loader {loader} attempted duplicate class definition for {first}. ({first} is in {home})"
        );
    }
    if let Some(env) = env.filter(|_| owns_itself) {
        owner.set_anchor(class.mirror_root());
        // The handle keeps it alive for the caller.
        class.mirror(env)?;
    }
    census::note_defined(class);
    if vm().config.verbose_class {
        execution::log!("[{:.3}s][info][class,load] {class} source: {source}", vm().started.elapsed().as_secs_f64());
    }
    Ok(class)
}

/// Whether the class's format and code are to be checked.
fn is_untrusted(&Definition { loader, hidden, source, .. }: &Definition) -> bool {
    let is_the_jdks = loader == Loader::BOOT || loader.is_built_in() && source.starts_with("jrt:");
    match vm().config.verify {
        _ if hidden.is_some_and(|hidden| hidden.unchecked) => false,
        Verify::None => false,
        Verify::Remote => !is_the_jdks,
        Verify::All => true,
    }
}

fn checked_name(outline: &Outline, definition: &Definition, owner: Owner) -> Result<&'static str> {
    let declared = outline.name()?;
    if definition.hidden.is_some() {
        return Ok(match outline {
            Outline::Archived(claim) => claim.class().name(),
            Outline::Parsed(file) => hidden_names::make(definition.name.unwrap_or(declared), file.bytes, owner).get(),
        });
    }
    if let Some(expected) = definition.name.filter(|&expected| expected != declared) {
        match vm().config.java_release {
            ..21 => throw!(NoClassDefFoundError, "{declared} (wrong name: {expected})"),
            _ => throw!(NoClassDefFoundError, "{expected} (wrong name: {declared})"),
        }
    }
    if declared.starts_with("java/") && !definition.loader.is_trusted() {
        throw!(SecurityException, "Prohibited package name: {}", descriptor::dotted(descriptor::package_of(declared)));
    }
    let (version, access) = outline.version_and_access();
    refuse_module_flag(declared, version, access)?;
    Ok(Text::keep(owner, declared).get())
}

fn check_format(file: &ClassFile) -> Result<()> {
    file.check_format()?;
    let inner_classes = file.attributes.inner_classes(file.pool())?;
    inner_classes.iter().try_for_each(|inner| refuse_module_flag(file.name()?, file.version, inner.access))
}

fn refuse_module_flag(name: &str, version: Version, access: Access) -> Result<()> {
    if access.contains(Access::MODULE) && version >= Version::of_java(9) {
        throw!(NoClassDefFoundError, "{name} is not a class because access_flag ACC_MODULE is set");
    }
    Ok(())
}

fn check_version(Version { major, minor }: Version, name: &str) -> Result<()> {
    const PREVIEW: u16 = u16::MAX;
    let newest = Version::of_java(vm().config.java_release).major;
    let problem = match (major, minor) {
        (..45, _) => format!("{name} (class file version {major}.{minor}) was compiled with an invalid major version"),
        _ if major > newest => format!(
            "{name} has been compiled by a more recent version of the Java Runtime (class file version \
             {major}.{minor}), this version of the Java Runtime only recognizes class file versions up to {newest}.0"
        ),
        (..56, _) | (_, 0) => return Ok(()),
        (_, PREVIEW) if major != newest => format!(
            "{name} (class file version {major}.{minor}) was compiled with preview features that are unsupported. This \
             version of the Java Runtime only recognizes preview features for class file version {newest}.{minor}"
        ),
        (_, PREVIEW) if vm().config.enable_preview => return Ok(()),
        (_, PREVIEW) => format!(
            "Preview features are not enabled for {name} (class file version {major}.{minor}). Try running with \
             '--enable-preview'"
        ),
        _ => format!("{name} (class file version {major}.{minor}) was compiled with an invalid non-zero minor version"),
    };
    throw!(UnsupportedClassVersionError, "{problem}")
}

fn load_supertypes(
    mut env: Option<&mut Env>,
    outline: &Outline,
    loader: Loader,
    name: &'static str,
) -> Result<Parents> {
    /// The classes whose supertypes are being loaded, and by which thread: a Java one, or below zero a native one.
    static WAITING: Mutex<Vec<(i64, Loader, &'static str)>> = Mutex::new(Vec::new());
    let thread = env.as_ref().map_or_else(|| -i64::from(os::threads::current_id()), |env| env.thread().id().into());
    let unless_waiting = |name: &str| {
        if WAITING.lock().contains(&(thread, loader, name)) {
            throw!(ClassCircularityError, "{name}");
        }
        Ok(())
    };
    unless_waiting(name)?;
    let is_root = loader == Loader::BOOT && name == "java/lang/Object";
    WAITING.lock().push((thread, loader, name));
    let mut load = |parent: &str| unless_waiting(parent).and_then(|()| super::load(env.as_deref_mut(), loader, parent));
    let supertypes: Result<Vec<Class>> = outline.parents(is_root).into_iter().map(|name| load(name?)).collect();
    WAITING.lock().retain(|&waiting| waiting != (thread, loader, name));
    let mut interfaces = supertypes?;
    let superclass = interfaces.pop_if(|_| !is_root);

    let name = || descriptor::dotted(name);
    let incompatible = |problem: String| Err(exception!(IncompatibleClassChangeError, "class {} {problem}", name()));
    match (superclass, interfaces.iter().find(|interface| !interface.is_interface())) {
        (Some(parent), _) if parent.is_interface() => incompatible(format!("has interface {parent} as super class")),
        (Some(parent), _) if parent.access().contains(Access::FINAL) => {
            incompatible(format!("cannot inherit from final class {parent}"))
        }
        (_, Some(other)) => incompatible(format!(
            "can not implement {other}, because it is not an interface ({other} is in {})",
            other.describe_module()
        )),
        _ => Ok((superclass, interfaces)),
    }
}
