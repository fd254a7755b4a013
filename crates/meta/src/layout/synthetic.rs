//! The classes that have no class file: arrays and primitive types.

use classfile::{Access, BasicType};
use heap::Shape;

use super::{Identity, blank, publish};
use crate::ClassInfo;
use crate::arena::{Link, METADATA, Text};
use crate::known::{CLONEABLE, OBJECT, SERIALIZABLE};
use crate::supertypes::{SubtypeTest, Supertypes};
use crate::{Class, Loader, Method, Owner};

const UNINSTANTIABLE: Access = Access::ABSTRACT.union(Access::FINAL);

impl Class {
    /// The class of a primitive type, or with `None` that of `void`. `Reference` gives `Object`.
    pub fn primitive(basic: Option<BasicType>) -> Class {
        // The boot loader keeps them under names that no class can have.
        const KEYS: [&str; 9] = [";Z", ";C", ";F", ";D", ";B", ";S", ";I", ";J", ";V"];
        static CLASSES: [Link<Class>; 9] = [const { Link::empty() }; 9];
        if basic == Some(BasicType::Reference) {
            return OBJECT.get();
        }
        let index = basic.map_or(KEYS.len() - 1, |basic| basic as usize);
        let create = || {
            let name = Text::keep(Owner::PERMANENT, basic.map_or("void", BasicType::name));
            let identity = Identity { name, loader: Loader::BOOT, owner: Owner::PERMANENT };
            let info = blank(identity, Access::PUBLIC | UNINSTANTIABLE, basic, *OBJECT.get().shape());
            Loader::BOOT.record_as(KEYS[index], publish(info, &[]))
        };
        CLASSES[index].get_or_settle(|| Loader::BOOT.loaded(KEYS[index]).unwrap_or_else(create))
    }

    /// The class of arrays of this class, which must not be `void`.
    #[inline]
    pub fn array_class(self) -> Class {
        self.info().array_class.get_or_settle(|| self.create_array_class())
    }

    #[cold]
    fn create_array_class(self) -> Class {
        let (object, owner) = (OBJECT.get(), self.owner());
        let (shape, parent, test) = match self.basic().filter(|_| self.is_primitive()) {
            Some(primitive) => (Shape::primitive_array(primitive.size()), object, SubtypeTest::Display(1)),
            None if self == object => (Shape::reference_array(), object, SubtypeTest::Display(1)),
            None => (Shape::reference_array(), object.array_class(), SubtypeTest::General),
        };
        let interfaces = [CLONEABLE.get(), SERIALIZABLE.get()];
        let name = Text::keep(owner, &format!("[{}", self.descriptor()));
        let access = self.access() & Access::PUBLIC | UNINSTANTIABLE;
        let info = ClassInfo {
            supertypes: Supertypes::new(owner, test, Some(parent), &interfaces, true),
            component: Some(self),
            superclass: Some(object),
            interfaces: METADATA.of(owner).copy(&interfaces),
            ..blank(Identity { name, loader: self.loader(), owner }, access, Some(BasicType::Reference), shape)
        };
        publish(info, &object.vtable().iter().filter_map(Link::get).collect::<Vec<Method>>())
    }
}
