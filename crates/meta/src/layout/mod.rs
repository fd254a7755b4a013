//! From a parsed class file and its supertypes to a [`Class`]: its members, its instances' shape and its tables.

mod fields;
mod members;
mod synthetic;
mod vtable;

use std::sync::atomic::Ordering::Relaxed;

use classfile::{Access, BasicType, ClassFile};

use crate::arena::{CELLS, CLASS_FILES, Link, METADATA, Slice, Text};
use crate::class::StoredFile;
use crate::method::Methods;
use crate::supertypes::{DISPLAY_LENGTH, SubtypeTest, Supertypes};
use crate::{Class, ClassFlags, ClassInfo, Id, Loader, Method, Result, Root};

/// Makes a class of a file that lies in the arenas, and whose supertypes have been loaded. No loader knows it yet.
pub fn assemble(
    file: &ClassFile,
    name: Text,
    loader: Loader,
    mut flags: ClassFlags,
    superclass: Option<Class>,
    interfaces: &[Class],
) -> Result<Class> {
    let is_interface = file.access.contains(Access::INTERFACE);
    let mut fields = members::fields(file, name.get(), loader)?;
    let layout = fields::lay_out(&mut fields, name.get(), loader, superclass);
    let mut methods = members::methods(file, name.get(), loader)?;
    let vtable = vtable::plan(&mut methods, name.get(), loader, file.access, superclass)?;
    if is_interface && methods.iter().any(|method| !method.access.intersects(Access::ABSTRACT | Access::STATIC)) {
        flags |= ClassFlags::HAS_DEFAULT_METHODS;
    }
    let test = match superclass.map_or(0, |parent| parent.ancestry().count()) {
        _ if is_interface => SubtypeTest::Interface,
        depth @ ..DISPLAY_LENGTH => SubtypeTest::Display(depth as u8),
        _ => SubtypeTest::General,
    };
    let methods = Methods::store(methods);
    let info = ClassInfo {
        shape: layout.shape,
        supertypes: Supertypes::new(
            test,
            superclass,
            interfaces,
            !file.access.intersects(Access::INTERFACE | Access::ABSTRACT),
        ),
        superclass,
        interfaces: METADATA.copy(interfaces),
        fields: METADATA.collect(fields.into_iter()),
        methods,
        initializer: methods.iter().find(|method| method.name() == "<clinit>" && method.descriptor() == "()V"),
        fields_end: layout.end,
        flags,
        file: StoredFile {
            bytes: Slice::keep(file.bytes),
            pool_offsets: CLASS_FILES.copy(&file.index.offsets),
            pool_converted: CLASS_FILES.copy(&file.index.converted),
            resolved: METADATA.zeroed(file.index.offsets.len()),
            attributes: Slice::keep(file.attributes.bytes()),
            version: file.version,
            this_class: file.this_class,
        },
        ..blank(name, loader, file.access, Some(BasicType::Reference), layout.shape)
    };
    let class = publish(info, &vtable.complete(methods));
    class.info().file.resolved[usize::from(file.this_class)].store(class.bits(), Relaxed);
    Ok(class)
}

/// A class with no supertypes, members or file.
fn blank(name: Text, loader: Loader, access: Access, basic: Option<BasicType>, shape: heap::Shape) -> ClassInfo {
    ClassInfo {
        shape,
        supertypes: Supertypes::new(SubtypeTest::Display(0), None, &[], false),
        component: None,
        state: CELLS.zeroed(1).pointer(0),
        mirror: Root::allocate(),
        name,
        loader,
        access,
        flags: ClassFlags::empty(),
        basic,
        superclass: None,
        interfaces: Slice::default(),
        fields: Slice::default(),
        methods: Methods::default(),
        initializer: None,
        fields_end: 0,
        vtable_length: 0,
        array_class: Link::empty(),
        nest_host: Link::empty(),
        file: StoredFile::default(),
    }
}

/// Gives a class its address, and fills in what refers to that.
fn publish(info: ClassInfo, vtable: &[Method]) -> Class {
    let info = ClassInfo { vtable_length: vtable.len() as u32, ..info };
    let class = Class(METADATA.collect_with_room([info].into_iter(), size_of_val(vtable)).pointer(0));
    class.vtable().iter().zip(vtable).for_each(|(slot, &method)| slot.set(method));
    class.methods().for_each(|method| method.info().holder.set(class));
    class.info().fields.iter().for_each(|field| field.holder.set(class));
    if let SubtypeTest::Display(depth) = class.subtype_test() {
        class.info().supertypes.display[usize::from(depth)].set(class);
    }
    class
}
