//! The snapshot's classes by name, in a hash table that is used where it is mapped.

use crate::arena::{Link, METADATA, Ptr, Slice, Text};
use crate::{Class, InitState, member_key};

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
    pub fn of(classes: Vec<(&str, Class)>) -> Dictionary {
        let mut table = vec![None; (classes.len() * 2).next_power_of_two()];
        for (name, class) in classes {
            let hash = member_key(name, "");
            let free = probes(hash, table.len()).find(|&index| table[index].is_none());
            table[free.expect("the probes never end")] =
                Some(Entry { class, hash, name: Text::keep(crate::Owner::PERMANENT, name) });
        }
        Dictionary(METADATA.copy(&table))
    }

    fn get(&self, name: &str) -> Option<Class> {
        let hash = member_key(name, "");
        let mut entries = probes(hash, self.0.len()).map_while(|index| self.0[index]);
        entries.find(|entry| entry.hash == hash && entry.name.get() == name).map(|entry| entry.class)
    }

    fn iter(&self) -> impl Iterator<Item = Class> {
        self.0.iter().flatten().map(|entry| entry.class)
    }
}

static RESTORED: Link<Ptr<Dictionary>> = Link::empty();

/// Makes the classes of a snapshot the boot loader's.
pub fn restore(dictionary: Ptr<Dictionary>) {
    RESTORED.set(dictionary);
}

/// The boot class of that name, if the snapshot has it.
#[inline]
pub(crate) fn class(name: &str) -> Option<Class> {
    RESTORED.get()?.get().get(name)
}

/// The snapshot's classes that this run has made use of.
pub(crate) fn classes_in_use() -> impl Iterator<Item = Class> {
    let classes = RESTORED.get().into_iter().flat_map(|dictionary| dictionary.get().iter());
    classes.filter(|class| class.init_state() != InitState::Loaded || !class.mirror_root().is_empty())
}
