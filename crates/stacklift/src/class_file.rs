//! The little that the launcher needs from a class file before there is a VM.

use classfile::ClassFile;

/// The class's name, with slashes.
pub fn class_name(class: &[u8]) -> classfile::Result<String> {
    Ok(ClassFile::parse(class)?.name()?.to_owned())
}

pub fn declares_main(class: &[u8]) -> bool {
    ClassFile::parse(class).is_ok_and(|class| {
        class.methods.iter().any(|method| {
            matches!(
                (class.pool().text(method.name), class.pool().text(method.descriptor)),
                (Ok("main"), Ok("([Ljava/lang/String;)V" | "()V"))
            )
        })
    })
}

/// A copy of the class whose `SourceFile` is `new`. `None` unless it is `old` now.
pub fn rename_source_file(bytes: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
    const TEXT_TAG: u8 = 1;
    const POOL_START: usize = 10;
    let class = ClassFile::parse(bytes).ok()?;
    let pool = class.pool();
    let attribute = class.attributes.find(pool, "SourceFile")?;
    pool.text(u16::from_be_bytes(attribute.try_into().ok()?)).ok().filter(|name| *name == old)?;

    // The name becomes a new last constant, because a string literal may share the old one.
    let attribute_at = bytes.element_offset(&attribute[0])?;
    let name = classfile::text::encode(new.encode_utf16());
    let parts: [&[u8]; _] = [
        &bytes[..POOL_START - 2],
        &pool.count().checked_add(1)?.to_be_bytes(),
        &bytes[POOL_START..class.pool_end],
        &[TEXT_TAG],
        &u16::try_from(name.len()).ok()?.to_be_bytes(),
        &name,
        &bytes[class.pool_end..attribute_at],
        &pool.count().to_be_bytes(),
        &bytes[attribute_at + attribute.len()..],
    ];
    Some(parts.concat())
}
