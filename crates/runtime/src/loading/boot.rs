//! The boot loader, which reads the JDK's `lib/modules` image.

use std::sync::OnceLock;

use super::modules::java_base_is_defined;
use super::{Definition, Image, define};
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
    let bytes = image().find_resource(&["/", module, "/", name, ".class"].concat());
    let Some(bytes) = bytes.map_err(|error| exception!(ClassFormatError, "{name}: {error}"))? else { return Ok(None) };
    let source = &["jrt:/", module].concat();
    define(None, Definition { bytes: &bytes, name: Some(name), loader: Loader::BOOT, hidden: None, source }).map(Some)
}

/// Loads a boot class that the VM cannot do without.
pub fn require_boot_class(name: &str) -> Class {
    let unsupported = |cause| fatal(format_args!("the JDK's class library is not one that the VM can run: {cause}"));
    super::load(None, Loader::BOOT, name).unwrap_or_else(unsupported)
}
