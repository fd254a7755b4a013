//! Builds virtual method tables (JVMS 5.4.5).
//!
//! They hold the methods of classes only. A method that a class gets from an interface is called through the
//! interface table, even by `invokevirtual`.

use classfile::{Access, descriptor};

use crate::arena::Link;
use crate::method::{MethodInfo, Methods};
use crate::{Class, Loader, Method, Result, throw};

/// A table whose own methods have no handles yet.
pub struct Plan(Vec<Entry>);

enum Entry {
    Inherited(Method),
    Own(usize),
}

/// Gives each method that needs one its index.
pub fn plan(
    methods: &mut [MethodInfo],
    class: &str,
    loader: Loader,
    access: Access,
    superclass: Option<Class>,
) -> Result<Plan> {
    let inherited: Vec<Method> = superclass.iter().flat_map(|parent| parent.vtable()).filter_map(Link::get).collect();
    let mut entries: Vec<Entry> = inherited.iter().copied().map(Entry::Inherited).collect();
    if access.contains(Access::INTERFACE) {
        return Ok(Plan(Vec::new()));
    }
    let keys: Vec<u32> = inherited.iter().map(|method| method.info().key).collect();
    let can_override = |other: Method| {
        let in_package =
            || other.holder().loader() == loader && other.holder().package() == descriptor::package_of(class);
        other.access().intersects(Access::PUBLIC | Access::PROTECTED) || in_package()
    };
    for (number, method) in methods.iter_mut().enumerate() {
        let (name, descriptor) = (method.name.get(), method.descriptor.get());
        if method.access.intersects(Access::STATIC | Access::PRIVATE) || name == "<init>" {
            continue;
        }
        for index in (0..keys.len()).filter(|&index| keys[index] == method.key) {
            let other = inherited[index];
            if !other.matches(method.key, name, descriptor) || !can_override(other) {
                continue;
            }
            if other.access().contains(Access::FINAL) {
                throw!(
                    IncompatibleClassChangeError,
                    "class {} overrides final method {other:?}",
                    descriptor::dotted(class)
                );
            }
            entries[index] = Entry::Own(number);
            method.vtable_index = Some(index as u32);
        }
        if method.vtable_index.is_none() && !access.contains(Access::FINAL) {
            method.vtable_index = Some(entries.len() as u32);
            entries.push(Entry::Own(number));
        }
    }
    Ok(Plan(entries))
}

impl Plan {
    pub fn complete(self, methods: Methods) -> Vec<Method> {
        let own: Vec<Method> = methods.iter().collect();
        let method = |entry| match entry {
            Entry::Inherited(method) => method,
            Entry::Own(number) => own[number],
        };
        self.0.into_iter().map(method).collect()
    }
}
