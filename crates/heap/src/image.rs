//! Copies a graph of objects out of the heap, laid out as the start of an old space.

use std::collections::HashMap;

use crate::layout::{LOCK_WORD_OFFSET, compress};
use crate::object::ObjRef;

/// Objects that another process can [adopt](crate::Heap::adopt_image), if it has the same classes at the same ids.
#[derive(Debug)]
pub struct Image {
    /// The address that the first byte must have.
    pub base: usize,
    pub bytes: Vec<u8>,
    /// The bits of each root once the image is adopted.
    pub roots: Vec<u32>,
}

pub(crate) fn export(base: usize, roots: &[ObjRef], lock_word: &mut dyn FnMut(ObjRef) -> u32) -> Image {
    let mut placement = Placement { next: base, order: Vec::new(), placed: HashMap::new() };
    let roots = roots.iter().map(|&root| placement.place(root)).collect();
    let mut bytes = Vec::new();
    let mut copied = 0;
    while let Some(&object) = placement.order.get(copied) {
        copied += 1;
        let start = bytes.len();
        // SAFETY: the object is that large, and no other thread is writing it.
        bytes.extend_from_slice(unsafe { std::slice::from_raw_parts(object.address() as *const u8, object.size()) });
        let mut patch = |offset: usize, value: u32| {
            bytes[start + offset..][..size_of::<u32>()].copy_from_slice(&value.to_ne_bytes());
        };
        patch(LOCK_WORD_OFFSET, lock_word(object));
        object.for_each_slot(|slot| {
            if let Some(target) = slot.get() {
                patch(slot.address() - object.address(), placement.place(target));
            }
        });
    }
    Image { base, bytes, roots }
}

/// Gives each object an address in the image when it is first met.
struct Placement {
    next: usize,
    order: Vec<ObjRef>,
    placed: HashMap<ObjRef, u32>,
}

impl Placement {
    fn place(&mut self, object: ObjRef) -> u32 {
        *self.placed.entry(object).or_insert_with(|| {
            let bits = compress(self.next);
            self.next += object.size();
            self.order.push(object);
            bits
        })
    }
}
