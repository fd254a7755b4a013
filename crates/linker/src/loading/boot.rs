//! The boot loader, which reads the JDK's `lib/modules` image, and before that what `--patch-module` names.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::sync::{LazyLock, OnceLock};

use execution::{Env, vm};
use meta::modules::java_base_is_defined;
use meta::{Class, Loader, Result, exception, fatal};

use super::{ClassPathEntry, Definition, Image, boot_path, define};

/// The JDK's image, mapped on first use.
pub fn image() -> &'static Image {
    static IMAGE: OnceLock<Image> = OnceLock::new();
    IMAGE.get_or_init(|| {
        let path = vm().config.java_home.join("lib/modules");
        let unreadable = |error| fatal(format_args!("cannot read {}: {error}", path.display()));
        Image::open(&path).unwrap_or_else(unreadable)
    })
}

/// The module and the path of each `--patch-module` among these system properties.
pub fn module_patches(properties: &[(OsString, OsString)]) -> impl Iterator<Item = (&[u8], &OsStr)> {
    let patches = properties.iter().filter(|(key, _)| key.as_bytes().starts_with(b"jdk.module.patch."));
    patches.filter_map(|(_, patch)| {
        let mut parts = patch.as_bytes().splitn(2, |&byte| byte == b'=');
        parts.next().zip(parts.next().map(OsStr::from_bytes))
    })
}

/// The folders and jars that are searched before a module. As on HotSpot, one that cannot be opened is passed over;
/// the JDK, which looks at them too, refuses to start with a damaged jar.
fn patches_of(module: &str) -> impl Iterator<Item = &'static ClassPathEntry> {
    type Patch = (&'static [u8], &'static OsStr, OnceLock<Vec<ClassPathEntry>>);
    static PATCHES: LazyLock<Vec<Patch>> = LazyLock::new(|| {
        module_patches(&vm().config.properties).map(|(module, path)| (module, path, OnceLock::new())).collect()
    });
    PATCHES.iter().filter(move |patch| patch.0 == module.as_bytes()).flat_map(|(_, path, entries)| {
        entries.get_or_init(|| env::split_paths(path).flat_map(|entry| ClassPathEntry::open(&entry)).collect())
    })
}

/// Given the name and the bytes of a class, returns the bytes to define in their place, if any.
pub type Transformer = fn(&mut Env, &str, &[u8]) -> Result<Option<Vec<u8>>>;

pub(super) static TRANSFORMER: OnceLock<Transformer> = OnceLock::new();

/// From now on, a boot class that a Java thread loads passes through this. Only the first call has an effect.
pub fn transform_boot_classes(transformer: Transformer) {
    TRANSFORMER.get_or_init(|| transformer);
}

/// Loads a class of a boot module, or of the boot class path. It runs no Java code and never collects.
pub fn boot_class(name: &str) -> Result<Option<Class>> {
    load_boot_class(None, name)
}

pub(super) fn load_boot_class(env: Option<&mut Env>, name: &str) -> Result<Option<Class>> {
    if let Some(class) = Loader::BOOT.loaded(name) {
        return Ok(Some(class));
    }
    let module = match Loader::BOOT.module_of(name) {
        Some(module) => &module.name,
        None if !java_base_is_defined() => "java.base",
        None => {
            let Some((bytes, entry)) = search(boot_path::entries(), name)? else { return Ok(None) };
            boot_path::note_location(name, entry);
            return define_boot_class(env, name, &bytes, &entry.path.display().to_string());
        }
    };
    if let Some((bytes, patch)) = search(patches_of(module), name)? {
        return define_boot_class(env, name, &bytes, &patch.path.display().to_string());
    }
    let bytes = image().find_resource(&["/", module, "/", name, ".class"].concat());
    let Some(bytes) = bytes.map_err(|error| exception!(ClassFormatError, "{name}: {error}"))? else { return Ok(None) };
    define_boot_class(env, name, &bytes, &["jrt:/", module].concat())
}

/// The bytes of a class, and the first entry that has them.
fn search<'a>(
    entries: impl Iterator<Item = &'a ClassPathEntry>,
    name: &str,
) -> Result<Option<(Vec<u8>, &'a ClassPathEntry)>> {
    for entry in entries {
        let unreadable = |error| exception!(ClassFormatError, "{name} in {}: {error}", entry.path.display());
        if let Some(bytes) = entry.read(&[name, ".class"].concat()).map_err(unreadable)? {
            return Ok(Some((bytes, entry)));
        }
    }
    Ok(None)
}

fn define_boot_class(env: Option<&mut Env>, name: &str, bytes: &[u8], source: &str) -> Result<Option<Class>> {
    let definition = Definition { bytes, name: Some(name), loader: Loader::BOOT, hidden: None, source };
    let Some((env, transform)) = env.zip(TRANSFORMER.get()) else { return define(None, definition).map(Some) };
    let replacement = transform(env, name, bytes)?;
    let defined = define(Some(env), Definition { bytes: replacement.as_deref().unwrap_or(bytes), ..definition });
    // Another thread, or the transformer itself, may have loaded the class meanwhile.
    match (defined, Loader::BOOT.loaded(name)) {
        (Err(throw), Some(first)) => {
            env.discard(throw);
            Ok(Some(first))
        }
        (defined, _) => defined.map(Some),
    }
}
