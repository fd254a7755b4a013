//! Limits on one class, which bound the time, the memory and the native stack that loading and linking it take.

use meta::{Class, Result, throw};

pub const MAX_FILE_BYTES: usize = 64 << 20;
const MAX_SUPERCLASSES: usize = 1024;
/// Direct or not, so this bounds the depth of a hierarchy of interfaces too.
const MAX_INTERFACES: usize = 1024;
/// With those of the superclasses.
const MAX_FIELDS: usize = 1 << 18;

pub fn check_file_size(bytes: usize, name: Option<&str>) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        let name = name.unwrap_or("<Unknown>");
        throw!(ClassFormatError, "Class file {name} has {bytes} bytes, more than the limit of {MAX_FILE_BYTES}");
    }
    Ok(())
}

pub fn check_hierarchy(name: &str, fields: usize, superclass: Option<Class>, direct: &[Class]) -> Result<()> {
    let within = |count: usize, limit: usize, what: &str| {
        if count > limit {
            throw!(
                LinkageError,
                "class {} has more than the limit of {limit} {what}",
                classfile::descriptor::dotted(name)
            );
        }
        Ok(())
    };
    let ancestors = || superclass.into_iter().flat_map(Class::ancestry);
    within(ancestors().count(), MAX_SUPERCLASSES, "superclasses")?;
    within(fields + ancestors().map(|class| class.fields().len()).sum::<usize>(), MAX_FIELDS, "fields")?;
    within(direct.len(), MAX_INTERFACES, "superinterfaces")?;
    within(Class::interfaces_through(superclass, direct).len(), MAX_INTERFACES, "superinterfaces")
}
