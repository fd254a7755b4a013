//! Gives a class that another process has [assembled](super::assemble) its loader and owner in this one.

use classfile::{Access, BasicType};

use crate::field::FieldInfo;
use crate::{Class, ClassFlags, ClassInfo, Id, Loader, Owner, Root};

/// The flags that follow from the class file and the supertypes.
const DERIVED: ClassFlags = ClassFlags::HAS_DEFAULT_METHODS.union(ClassFlags::HAS_FINALIZER);

/// The nearest superclass of the same loader. It decides which package-private methods a class can override, and is
/// all that a layout needs to know of the loader, unless that is the boot loader.
pub fn nearest_kin(superclass: Option<Class>, loader: Loader) -> Option<Class> {
    superclass?.ancestry().find(|ancestor| ancestor.loader() == loader)
}

/// # Safety
/// Nothing may have used the class, and no other thread may see it. Its supertypes and its [`nearest_kin`] must be
/// those that it was assembled with, and its loader the boot loader if and only if it was then.
pub unsafe fn adopt(class: Class, loader: Loader, owner: Owner, flags: ClassFlags) {
    let is_watched = !owner.is_permanent() || class.superclass().is_some_and(|parent| parent.shape().is_watched());
    // SAFETY: the caller's promise.
    let info = unsafe { &mut *(class.bits() as usize as *mut ClassInfo) };
    (info.loader, info.owner, info.flags) = (loader, owner, flags | info.flags & DERIVED);
    if is_watched {
        info.shape = info.shape.watched();
    }
    if !owner.is_permanent() {
        // Permanent roots would keep the owner alive.
        info.mirror = Root::owned_by(owner);
        let first = info.fields.address() as usize as *mut FieldInfo;
        // SAFETY: as above.
        for field in unsafe { std::slice::from_raw_parts_mut(first, info.fields.len()) } {
            if field.access.contains(Access::STATIC) && field.basic == BasicType::Reference {
                field.offset = Root::owned_by(owner).bits();
            }
        }
    }
}
