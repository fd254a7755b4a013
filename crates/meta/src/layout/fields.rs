//! Gives each field its place: in the object, or for a static field in an arena.

use classfile::{Access, BasicType};
use heap::layout::HEADER_SIZE;
use heap::{Shape, Strength};

use super::Identity;
use crate::arena::{CELLS, METADATA};
use crate::field::FieldInfo;
use crate::known::REFERENT;
use crate::{Class, Id, Loader, Root};

pub struct Layout {
    pub shape: Shape,
    /// The offset after the last field.
    pub end: u32,
}

/// Packs the fields after those of `superclass`, widest first, letting narrower ones fill any gap before that.
pub fn lay_out(fields: &mut [FieldInfo], identity: Identity, superclass: Option<Class>) -> Layout {
    let (class, Identity { loader, owner, .. }) = (identity.name.get(), identity);
    let (statics, mut own): (Vec<_>, Vec<_>) =
        fields.iter_mut().partition(|field| field.access.contains(Access::STATIC));
    for field in statics {
        field.offset = match field.basic {
            BasicType::Reference => Root::owned_by(owner).bits(),
            _ => CELLS.of(owner).allocate(8),
        };
    }
    let inherited = superclass.into_iter().flat_map(Class::ancestry).flat_map(Class::fields);
    let inherited = inherited.filter(|field| !field.is_static() && field.basic() == BasicType::Reference);
    let mut references: Vec<u32> = inherited.map(|field| field.offset() as u32).collect();

    let mut end = superclass.map_or(HEADER_SIZE as u32, |parent| parent.info().fields_end);
    own.sort_by_key(|field| (std::cmp::Reverse(field.basic.size()), field.basic != BasicType::Reference));
    let mut own = std::collections::VecDeque::from(own);
    while !own.is_empty() {
        let aligned = own.iter().position(|field| end.is_multiple_of(field.basic.size()));
        let Some(field) = aligned.and_then(|index| own.remove(index)) else {
            end += 1;
            continue;
        };
        field.offset = end;
        references.extend((field.basic == BasicType::Reference).then_some(end));
        end += field.basic.size();
    }

    let shape = Shape::instance(end, &references, |offsets| METADATA.of(owner).copy(offsets).address());
    // Such an object may keep an owner alive.
    let is_anchor = loader == Loader::BOOT && matches!(class, "java/lang/Class" | "java/lang/ClassLoader");
    let is_watched = is_anchor || superclass.is_some_and(|parent| parent.shape().is_watched());
    let shape = if is_watched { shape.watched() } else { shape };
    let strength = match (loader, class) {
        (Loader::BOOT, "java/lang/ref/SoftReference") => Some(Strength::Soft),
        (Loader::BOOT, "java/lang/ref/WeakReference") => Some(Strength::Weak),
        (Loader::BOOT, "java/lang/ref/FinalReference") => Some(Strength::Final),
        (Loader::BOOT, "java/lang/ref/PhantomReference") => Some(Strength::Phantom),
        _ => superclass.and_then(|parent| parent.shape().referent()).map(|(strength, _)| strength),
    };
    Layout {
        shape: strength.map_or(shape, |strength| shape.with_referent(strength, REFERENT.get().offset() as u32)),
        end,
    }
}
