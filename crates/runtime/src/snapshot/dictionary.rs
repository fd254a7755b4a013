//! The snapshot's classes by name, in a hash table that is used where it is mapped.

use crate::arena::{METADATA, Slice, Text};
use crate::meta::member_key;
use crate::{Class, Loader, loading};

#[derive(Clone, Copy)]
struct Entry {
    class: Class,
    hash: u32,
    name: Text,
}

/// Open addressing, at most half full.
pub struct Dictionary(Slice<Option<Entry>>);

fn probes(hash: u32, size: usize) -> impl Iterator<Item = usize> {
    (hash as usize..).map(move |index| index & (size - 1))
}

impl Dictionary {
    /// Other modules are left out because a run may lack them, and so are classes that Java code has defined.
    pub fn of_java_base() -> Dictionary {
        let is_in_image =
            |name: &str| matches!(loading::image().find_resource(&format!("/java.base/{name}.class")), Ok(Some(_)));
        let mut classes = Loader::BOOT.entries();
        classes.retain(|&(name, class)| class.is_primitive() || is_in_image(name));
        let mut table = vec![None; (classes.len() * 2).next_power_of_two()];
        for (name, class) in classes {
            let hash = member_key(name, "");
            let free = probes(hash, table.len()).find(|&index| table[index].is_none());
            table[free.expect("the probes never end")] = Some(Entry { class, hash, name: Text::keep(name) });
        }
        Dictionary(METADATA.copy(&table))
    }

    pub fn get(&self, name: &str) -> Option<Class> {
        let hash = member_key(name, "");
        let mut entries = probes(hash, self.0.len()).map_while(|index| self.0[index]);
        entries.find(|entry| entry.hash == hash && entry.name.get() == name).map(|entry| entry.class)
    }

    pub fn iter(&self) -> impl Iterator<Item = Class> {
        self.0.iter().flatten().map(|entry| entry.class)
    }
}
