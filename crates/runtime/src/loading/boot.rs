//! The boot loader, which reads the JDK's `lib/modules` image, and before that what `--patch-module` names.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::sync::{LazyLock, OnceLock};

use super::modules::java_base_is_defined;
use super::{ClassPathEntry, Definition, Image, define};
use crate::{Class, Loader, Result, exception, fatal, vm};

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

/// Loads a class of a boot module. It runs no Java code and never collects.
pub fn boot_class(name: &str) -> Result<Option<Class>> {
    if let Some(class) = Loader::BOOT.loaded(name) {
        return Ok(Some(class));
    }
    let module = match Loader::BOOT.module_of(name) {
        Some(module) => &module.name,
        None if java_base_is_defined() => return Ok(None),
        None => "java.base",
    };
    let define = |bytes: &[u8], source: &str| {
        define(None, Definition { bytes, name: Some(name), loader: Loader::BOOT, hidden: None, source }).map(Some)
    };
    for patch in patches_of(module) {
        let source = patch.path.display().to_string();
        let unreadable = |error| exception!(ClassFormatError, "{name} in {source}: {error}");
        if let Some(bytes) = patch.read(&[name, ".class"].concat()).map_err(unreadable)? {
            return define(&bytes, &source);
        }
    }
    let bytes = image().find_resource(&["/", module, "/", name, ".class"].concat());
    let Some(bytes) = bytes.map_err(|error| exception!(ClassFormatError, "{name}: {error}"))? else { return Ok(None) };
    define(&bytes, &["jrt:/", module].concat())
}

/// Loads a boot class that the VM cannot do without.
pub fn require_boot_class(name: &str) -> Class {
    let unsupported = |cause| fatal(format_args!("the JDK's class library is not one that the VM can run: {cause}"));
    super::load(None, Loader::BOOT, name).unwrap_or_else(unsupported)
}
