//! From a parsed class file and its supertypes to a [`Class`]: its members, its instances' shape and its tables.

mod adopt;
mod fields;
mod members;
mod synthetic;
mod vtable;

use std::sync::atomic::Ordering::Relaxed;

use classfile::{Access, BasicType, ClassFile};

pub use adopt::{adopt, nearest_kin};

use crate::arena::{CELLS, CLASS_FILES, Link, METADATA, Slice, Text};
use crate::class::StoredFile;
use crate::method::Methods;
use crate::supertypes::{DISPLAY_LENGTH, SubtypeTest, Supertypes};
use crate::{Class, ClassFlags, ClassInfo, Id, Loader, Method, Owner, Result, Root};

/// What a new class is called, and whose it is.
#[derive(Clone, Copy)]
pub struct Identity {
    pub name: Text,
    pub loader: Loader,
    pub owner: Owner,
}

/// Makes a class of a file that lies in the arenas, and whose supertypes have been loaded. No loader knows it yet.
pub fn assemble(
    file: &ClassFile,
    identity @ Identity { name, loader, owner }: Identity,
    mut flags: ClassFlags,
    superclass: Option<Class>,
    interfaces: &[Class],
) -> Result<Class> {
    let is_interface = file.access.contains(Access::INTERFACE);
    let mut fields = members::fields(file, identity)?;
    let layout = fields::lay_out(&mut fields, identity, superclass);
    let mut methods = members::methods(file, identity)?;
    let vtable = vtable::plan(&mut methods, name.get(), loader, file.access, superclass)?;
    if is_interface && methods.iter().any(|method| !method.access.intersects(Access::ABSTRACT | Access::STATIC)) {
        flags |= ClassFlags::HAS_DEFAULT_METHODS;
    }
    let has_finalizer = members::declares_finalizer(file, &methods);
    flags.set(ClassFlags::HAS_FINALIZER, has_finalizer.unwrap_or(superclass.is_some_and(Class::has_finalizer)));
    let test = match superclass.map_or(0, |parent| parent.ancestry().count()) {
        _ if is_interface => SubtypeTest::Interface,
        depth @ ..DISPLAY_LENGTH => SubtypeTest::Display(depth as u8),
        _ => SubtypeTest::General,
    };
    let methods = Methods::store(owner, methods);
    let (metadata, class_files) = (METADATA.of(owner), CLASS_FILES.of(owner));
    let info = ClassInfo {
        shape: layout.shape,
        supertypes: Supertypes::new(
            owner,
            test,
            superclass,
            interfaces,
            !file.access.intersects(Access::INTERFACE | Access::ABSTRACT),
        ),
        superclass,
        interfaces: metadata.copy(interfaces),
        fields: metadata.collect(fields.into_iter()),
        methods,
        initializer: methods.iter().find(|method| method.name() == "<clinit>" && method.descriptor() == "()V"),
        fields_end: layout.end,
        flags,
        file: StoredFile {
            bytes: Slice::keep(owner, file.bytes),
            pool_offsets: class_files.copy(&file.index.offsets),
            pool_converted: class_files.copy(&file.index.converted),
            resolved: metadata.zeroed(file.index.offsets.len()),
            attributes: Slice::keep(owner, file.attributes.bytes()),
            version: file.version,
            this_class: file.this_class,
        },
        ..blank(identity, file.access, Some(BasicType::Reference), layout.shape)
    };
    let class = publish(info, &vtable.complete(methods));
    class.info().file.resolved[usize::from(file.this_class)].store(class.bits(), Relaxed);
    Ok(class)
}

/// A class with no supertypes, members or file.
fn blank(identity: Identity, access: Access, basic: Option<BasicType>, shape: heap::Shape) -> ClassInfo {
    let Identity { name, loader, owner } = identity;
    ClassInfo {
        shape,
        supertypes: Supertypes::new(owner, SubtypeTest::Display(0), None, &[], false),
        component: None,
        state: CELLS.of(owner).zeroed(1).pointer(0),
        mirror: Root::owned_by(owner),
        name,
        loader,
        owner,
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
    // An instance keeps its class alive.
    let shape = if info.owner.is_permanent() { info.shape } else { info.shape.watched() };
    let info = ClassInfo { shape, vtable_length: vtable.len() as u32, ..info };
    let class = Class(METADATA.of(info.owner).collect_with_room([info].into_iter(), size_of_val(vtable)).pointer(0));
    class.vtable().iter().zip(vtable).for_each(|(slot, &method)| slot.set(method));
    class.methods().for_each(|method| method.info().holder.set(class));
    class.info().fields.iter().for_each(|field| field.holder.set(class));
    if let SubtypeTest::Display(depth) = class.subtype_test() {
        class.info().supertypes.display[usize::from(depth)].set(class);
    }
    class
}
