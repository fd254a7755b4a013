//! A hash table that is used where it is mapped: open addressing, at most half full.

use meta::arena::{METADATA, Slice};

use crate::content::Hash;

pub struct Table<T>(Slice<Option<(Hash, T)>>);

/// The slot of that hash, or else the free one where it belongs.
fn slot_of<T>(slots: &[Option<(Hash, T)>], hash: &Hash) -> usize {
    let first = u128::from_le_bytes(*hash) as u32 as usize;
    let mut probes = (first..).map(|index| index & (slots.len() - 1));
    probes.find(|&index| slots[index].as_ref().is_none_or(|(own, _)| own == hash)).expect("the probes never end")
}

impl<T: 'static> Table<T> {
    pub fn of(entries: Vec<(Hash, T)>) -> Table<T> {
        let mut slots: Vec<_> = (0..(entries.len() * 2).next_power_of_two()).map(|_| None).collect();
        for entry in entries {
            let slot = slot_of(&slots, &entry.0);
            slots[slot] = Some(entry);
        }
        Table(METADATA.collect(slots.into_iter()))
    }

    pub fn get(&self, hash: &Hash) -> Option<&'static T> {
        self.0.get()[slot_of(&self.0, hash)].as_ref().map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static (Hash, T)> {
        self.0.get().iter().flatten()
    }
}
