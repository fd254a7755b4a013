//! The names of hidden classes: the one that they are given, then `+` and a number that no other has.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use meta::arena::Text;
use meta::{Class, Owner};

/// `file` must be the class's own, in the arenas.
pub fn make(given: &str, file: &[u8], owner: Owner) -> Text {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    // An address, unlike a count of this run, cannot repeat the name of a class from a snapshot or an archive.
    let unique = (file.as_ptr() as u64) << 8 | COUNT.fetch_add(1, Relaxed) & 0xff;
    Text::keep(owner, &format!("{given}+{unique:#018x}"))
}

pub fn declared(class: Class) -> classfile::Result<&'static str> {
    class.pool().class_name(class.own_pool_index())
}

/// `None` if the class has the name that its file declares.
pub fn given(class: Class) -> Option<&'static str> {
    class.name().rsplit_once('+').filter(|_| declared(class) != Ok(class.name())).map(|(given, _)| given)
}
