//! Writes a [`Survey`] as HotSpot would: names, classes and stack traces, and then the heap and its roots.
//!
//! An object's id is its address. A class stands in for its `Class` object, whose fields become static fields with
//! names in angle brackets. A loader likewise gets a field `<classes>`, since viewers follow only fields.

use std::fs::File;
use std::io;
use std::sync::atomic::Ordering::Relaxed;

use classfile::BasicType;
use heap::ObjRef;
use heap::layout::ARRAY_ELEMENTS_OFFSET;
use meta::known::{CLASS, CLASS_LOADER, OBJECT, PROTECTION_DOMAIN};
use meta::{Class, Field, Id};
use rustc_hash::FxHashMap;

use super::records::{Bytes, Entry, MAX_ARRAY_BYTES, Record, Records};
use super::survey::{Stack, Survey, loader_of, mirror_of, reference_in};
use crate::objects::memory::Place;
use crate::prelude::*;
use crate::threads::JavaFrame;

/// The empty trace, which stands for the unknown place where each object was allocated.
const NO_TRACE: u32 = 1;
const UNKNOWN_LINE: i32 = -1;
const NATIVE_LINE: i32 = -3;

/// A class's entry, but for what the class itself says.
struct Layout {
    serial: u32,
    /// The id of its name, its type and its value.
    statics: Vec<(u64, BasicType, u64)>,
    declared: Vec<(u64, BasicType)>,
    /// Of an instance, from its own class's on. `None` is a loader's `<classes>`.
    fields: Vec<Option<Field>>,
    instance_bytes: u32,
}

struct Dump<'a> {
    survey: &'a Survey<'a>,
    records: Records<'a>,
    layouts: FxHashMap<Class, Layout>,
    frames: FxHashMap<(u32, u16), u64>,
}

pub fn write(survey: &Survey, file: &File) -> io::Result<()> {
    let mut dump =
        Dump { survey, records: Records::start(file)?, layouts: Default::default(), frames: Default::default() };
    let classes = || survey.classes.iter().copied().filter(|class| !class.is_primitive());
    dump.records.record(Record::Trace, Bytes::default().u32(NO_TRACE).u32(0).u32(0))?;
    classes().try_for_each(|class| dump.declare(class))?;
    (1..).zip(&survey.stacks).try_for_each(|(serial, stack)| dump.trace(serial, stack))?;
    classes().try_for_each(|class| dump.class(class))?;
    survey.objects().filter(|&object| stands_for(object).is_none()).try_for_each(|object| dump.object(object))?;
    (1..).zip(&survey.stacks).try_for_each(|(serial, stack)| dump.roots_of(serial, stack))?;
    for class in survey.classes.iter().filter(|class| class.owner().is_permanent()) {
        match class.is_primitive() {
            false => _ = dump.records.entry(Entry::ClassRoot)?.id(class_id(*class)),
            true => dump.other_roots(mirror_of(*class))?,
        }
    }
    dump.other_roots(survey.other_roots.iter().copied())?;
    dump.records.finish()
}

/// The class whose entry takes the object's place. That of a primitive type has none, and stays an object.
fn stands_for(object: ObjRef) -> Option<Class> {
    Class::mirrored_by(object).filter(|class| !class.is_primitive() && class.mirror_root().holds(object))
}

fn id(object: Option<ObjRef>) -> u64 {
    object.map_or(0, |object| object.address() as u64)
}

/// A class may have no `Class` object yet.
fn class_id(class: Class) -> u64 {
    mirror_of(class).map_or(class.bits().into(), |mirror| id(Some(mirror)))
}

/// That of a loader's `<classes>`: an address inside the loader, so no object's.
fn classes_id(loader: ObjRef) -> u64 {
    id(Some(loader)) + 8
}

fn type_code(ty: BasicType) -> u64 {
    // The primitive types have the numbers of `newarray`.
    if ty == BasicType::Reference { 2 } else { ty as u64 + 4 }
}

fn size_of_value(ty: BasicType) -> usize {
    if ty == BasicType::Reference { size_of::<u64>() } else { ty.size() as usize }
}

fn type_of(field: Option<Field>) -> BasicType {
    field.map_or(BasicType::Reference, Field::basic)
}

/// The bits of a primitive, or the id of an object.
///
/// # Safety
/// The place must hold a value of this type.
unsafe fn value_at(place: Place, ty: BasicType) -> u64 {
    // SAFETY: the caller's promise.
    unsafe {
        let slot = place.load(ty, Relaxed);
        match ty {
            BasicType::Reference => id(slot.reference()),
            BasicType::Long | BasicType::Double => slot.long() as u64,
            _ => slot.int() as u64,
        }
    }
}

fn declared_fields(class: Class) -> impl Iterator<Item = Option<Field>> {
    let own = class.fields().filter(|field| !field.is_static()).map(Some);
    own.chain((class == CLASS_LOADER.get()).then_some(None))
}

impl Dump<'_> {
    fn declare(&mut self, class: Class) -> io::Result<()> {
        let (records, serial) = (&mut self.records, self.layouts.len() as u32 + 1);
        let name = records.text(class.name())?;
        records.record(Record::Class, Bytes::default().u32(serial).id(class_id(class)).u32(NO_TRACE).id(name))?;
        let mut statics = Vec::new();
        for field in class.fields().filter(|field| field.is_static()) {
            // SAFETY: a static field's offset is its address.
            let value = unsafe { value_at(Place { holder: None, offset: field.offset() }, field.basic()) };
            statics.push((records.text(field.name())?, field.basic(), value));
        }
        for field in CLASS.get().fields().filter(|field| !field.is_static() && field.basic() == BasicType::Reference) {
            // SAFETY: a mirror is an instance of `Class`.
            let held = mirror_of(class).and_then(|mirror| unsafe { reference_in(Some(mirror), field) });
            if held.is_some() && statics.len() < usize::from(u16::MAX) {
                statics.push((records.text(&format!("<{}>", field.name()))?, BasicType::Reference, id(held)));
            }
        }
        let describe =
            |field: Option<Field>| Ok((records.text(field.map_or("<classes>", Field::name))?, type_of(field)));
        let declared = declared_fields(class).map(describe).collect::<io::Result<_>>()?;
        let fields: Vec<_> = class.ancestry().flat_map(declared_fields).collect();
        let instance_bytes = fields.iter().map(|&field| size_of_value(type_of(field)) as u32).sum();
        self.layouts.insert(class, Layout { serial, statics, declared, fields, instance_bytes });
        Ok(())
    }

    fn trace(&mut self, serial: u32, stack: &Stack) -> io::Result<()> {
        let mut body = Bytes::default();
        body.u32(NO_TRACE + serial).u32(serial).u32(stack.frames.len() as u32);
        stack.frames.iter().try_for_each(|&frame| self.frame(frame).map(|id| _ = body.id(id)))?;
        self.records.record(Record::Trace, &body)
    }

    fn frame(&mut self, JavaFrame { method, offset }: JavaFrame) -> io::Result<u64> {
        let new = self.frames.len() as u64 + 1;
        let id = *self.frames.entry((method.bits(), offset)).or_insert(new);
        if id == new {
            let (mut body, holder) = (Bytes::default(), method.holder());
            body.id(id);
            for text in [method.name(), method.descriptor(), holder.source_file().unwrap_or("Unknown Source")] {
                body.id(self.records.text(text)?);
            }
            let line =
                if method.is_native() { NATIVE_LINE } else { method.line_at(offset).map_or(UNKNOWN_LINE, i32::from) };
            self.records.record(Record::Frame, body.u32(self.layouts[&holder].serial).u32(line as u32))?;
        }
        Ok(id)
    }

    fn class(&mut self, class: Class) -> io::Result<()> {
        let Layout { statics, declared, instance_bytes, .. } = &self.layouts[&class];
        // SAFETY: a mirror is an instance of `Class`.
        let domain = mirror_of(class).and_then(|it| unsafe { reference_in(Some(it), PROTECTION_DOMAIN.get()) });
        let entry = self.records.entry(Entry::Class)?.id(class_id(class)).u32(NO_TRACE);
        // The zeros are the signers, two reserved ids and the size of a constant pool.
        entry.id(class.superclass().map_or(0, class_id)).id(id(loader_of(class))).id(0).id(id(domain)).id(0).id(0);
        entry.u32(*instance_bytes).number(2, 0).number(2, statics.len() as u64);
        for &(name, ty, value) in statics {
            entry.id(name).number(1, type_code(ty)).number(size_of_value(ty), value);
        }
        entry.number(2, declared.len() as u64);
        declared.iter().for_each(|&(name, ty)| _ = entry.id(name).number(1, type_code(ty)));
        Ok(())
    }

    fn object(&mut self, object: ObjRef) -> io::Result<()> {
        let class = Class::of(object);
        if let Some(ty) = class.component().and_then(Class::basic) {
            return self.array(object, ty);
        }
        let (Layout { fields, instance_bytes, .. }, mut classes) = (&self.layouts[&class], None);
        let entry = self.records.entry(Entry::Instance)?.id(id(Some(object))).u32(NO_TRACE);
        entry.id(class_id(class)).u32(*instance_bytes);
        for &field in fields {
            let value = match field {
                // SAFETY: the field is of the object's class or of a superclass.
                Some(field) => unsafe {
                    value_at(Place { holder: Some(object), offset: field.offset() }, field.basic())
                },
                None => {
                    classes = self.survey.mortal_classes.get(&object.bits());
                    classes.map_or(0, |_| classes_id(object))
                }
            };
            entry.number(size_of_value(type_of(field)), value);
        }
        let Some(classes) = classes else { return Ok(()) };
        let entry = self.records.entry(Entry::ReferenceArray)?.id(classes_id(object)).u32(NO_TRACE);
        entry.u32(classes.len() as u32).id(class_id(OBJECT.get().array_class()));
        self.records.elements(size_of::<u64>(), classes.iter().copied().map(class_id))
    }

    /// As in HotSpot's dumps, an array that does not fit in a segment loses its end.
    fn array(&mut self, array: ObjRef, ty: BasicType) -> io::Result<()> {
        let length = (array.array_length() as usize).min(MAX_ARRAY_BYTES / size_of_value(ty));
        let tag = if ty == BasicType::Reference { Entry::ReferenceArray } else { Entry::PrimitiveArray };
        let entry = self.records.entry(tag)?.id(id(Some(array))).u32(NO_TRACE).u32(length as u32);
        match ty {
            BasicType::Reference => entry.id(class_id(Class::of(array))),
            _ => entry.number(1, type_code(ty)),
        };
        let place = |index| Place { holder: Some(array), offset: ARRAY_ELEMENTS_OFFSET + index * ty.size() as usize };
        // SAFETY: the index is within the array, whose elements are of this type.
        self.records.elements(size_of_value(ty), (0..length).map(|index| unsafe { value_at(place(index), ty) }))
    }

    fn roots_of(&mut self, serial: u32, stack: &Stack) -> io::Result<()> {
        self.records.entry(Entry::ThreadRoot)?.id(id(Some(stack.thread))).u32(serial).u32(NO_TRACE + serial);
        for &(depth, object) in &stack.locals {
            // The arguments of a method that has yet to start have no frame.
            match depth < stack.frames.len() {
                true => self.records.entry(Entry::FrameRoot)?.id(id(Some(object))).u32(serial).u32(depth as u32),
                false => self.records.entry(Entry::HandleRoot)?.id(id(Some(object))).u32(serial),
            };
        }
        for &object in &stack.handles {
            self.records.entry(Entry::HandleRoot)?.id(id(Some(object))).u32(serial);
        }
        Ok(())
    }

    fn other_roots(&mut self, roots: impl IntoIterator<Item = ObjRef>) -> io::Result<()> {
        roots
            .into_iter()
            .try_for_each(|root| self.records.entry(Entry::OtherRoot).map(|entry| _ = entry.id(id(Some(root)))))
    }
}
