//! The objects that one compilation knows, and the parts of them that will not change.
//!
//! The compiler's threads are not Java threads. They hold off the collector for each look at the heap.

use std::cell::RefCell;
use std::sync::atomic::Ordering::Acquire;

use classfile::BasicType;
use codegen::ids::Names;
use heap::ObjRef;
use heap::layout::ARRAY_ELEMENTS_OFFSET;
use optimizer::ir::Constant;
use optimizer::vm::ObjectId;
use runtime::objects::memory::Place;
use runtime::owner::CodeRoots;
use runtime::threads::without_collection;
use runtime::{Class, Field, Loader, Root};

pub struct Constants {
    pub roots: CodeRoots,
    known: RefCell<Vec<Known>>,
}

struct Known {
    root: Root,
    /// The levels of arrays, from this one down, whose elements change only from their default.
    stable_dimensions: usize,
}

/// Whether nothing changes the field once its object has been constructed, or its class initialised.
pub fn is_trusted(field: Field) -> bool {
    let holder = field.holder();
    // The VM itself writes the final fields of these two.
    let is_written = matches!(
        (holder.name(), field.name()),
        ("java/lang/System", "in" | "out" | "err") | ("java/lang/invoke/CallSite", _)
    );
    let is_trusted_too = || is_handle_part(holder) || has_fixed_finals(holder) && !holder.is_in_opened_package();
    !is_written && (field.is_trusted_final() || field.is_final() && is_trusted_too())
}

/// HotSpot folds the final fields of these classes too, so no program can count on changing one, even by `Unsafe`.
fn has_fixed_finals(class: Class) -> bool {
    let is_updater = class.package() == "java/util/concurrent/atomic" && class.name().contains("FieldUpdater$");
    class.loader() == Loader::BOOT
        && (is_updater
            || matches!(
                class.package(),
                "java/lang" | "jdk/internal/reflect" | "jdk/internal/vm/vector" | "jdk/incubator/vector"
            ))
}

/// A program never sees such objects before their constructors end, and HotSpot too trusts their final fields.
fn is_handle_part(class: Class) -> bool {
    class.loader() == Loader::BOOT
        && (class.package() == "java/lang/invoke" || class.package().starts_with("jdk/internal/foreign"))
}

/// Whether no program sees an instance before its constructor ends, so that even a zero in a final field stays.
fn is_seen_only_built(class: Class) -> bool {
    is_handle_part(class) || matches!(class.name(), "java/lang/String" | "java/util/Optional")
}

impl Constants {
    pub fn new(roots: CodeRoots) -> Constants {
        Constants { roots, known: RefCell::default() }
    }

    /// Looks at an object while it cannot move.
    pub fn inspect<T>(&self, object: ObjectId, look: impl FnOnce(ObjRef) -> T) -> T {
        // SAFETY: the collector is held off.
        without_collection(|| look(unsafe { object.handle().peek() }.expect("the root of a constant is never emptied")))
    }

    /// The object in a root that keeps its value once it has one.
    pub fn in_root(&self, root: Root) -> Option<ObjectId> {
        // SAFETY: the collector is held off.
        without_collection(|| Some(self.identify(unsafe { root.peek() }?, Some(root), 0)))
    }

    /// The collector must be held off.
    fn identify(&self, object: ObjRef, root: Option<Root>, stable_dimensions: usize) -> ObjectId {
        let mut known = self.known.borrow_mut();
        let index = known.iter().position(|known| known.root.holds(object)).unwrap_or_else(|| {
            known.push(Known { root: root.unwrap_or_else(|| self.roots.add_object(object)), stable_dimensions });
            known.len() - 1
        });
        known[index].stable_dimensions = known[index].stable_dimensions.max(stable_dimensions);
        ObjectId::of(known[index].root)
    }

    /// `None` for the default value, unless that is `final` too.
    ///
    /// # Safety
    /// The place must hold a value of this type, and the collector must be held off.
    unsafe fn read(&self, place: Place, ty: BasicType, is_final: bool, stable_dimensions: usize) -> Option<Constant> {
        // SAFETY: the caller's promise.
        let slot = unsafe { place.load(ty, Acquire) };
        let constant = match ty {
            BasicType::Long => Constant::Long(slot.long()),
            BasicType::Float => Constant::Float(slot.float().to_bits()),
            BasicType::Double => Constant::Double(slot.0),
            // SAFETY: the caller's promise.
            BasicType::Reference => match unsafe { slot.reference() } {
                // Not even a static final is the object's root, since `Unsafe` may put another there.
                Some(object) => Constant::Object(self.identify(object, None, stable_dimensions)),
                None => Constant::Null,
            },
            _ => Constant::Int(slot.int()),
        };
        (is_final || constant != Constant::zero(ty.into())).then_some(constant)
    }

    pub fn field(&self, holder: Option<ObjectId>, field: Field) -> Option<Constant> {
        let is_stable = field.is_stable();
        if !(is_stable || is_trusted(field)) || field.is_static() && !field.holder().is_initialized() {
            return None;
        }
        let dimensions =
            if is_stable { field.descriptor().bytes().take_while(|&letter| letter == b'[').count() } else { 0 };
        let is_final = field.is_final() && (field.is_static() || !is_stable && is_seen_only_built(field.holder()));
        self.read_field(holder, field, is_final, dimensions)
    }

    /// What an instance field holds now, unless that is a default which a constructor may yet replace.
    pub fn current_value(&self, holder: ObjectId, field: Field) -> Option<Constant> {
        self.read_field(Some(holder), field, field.is_final() && is_seen_only_built(field.holder()), 0)
    }

    fn read_field(
        &self,
        holder: Option<ObjectId>,
        field: Field,
        is_final: bool,
        dimensions: usize,
    ) -> Option<Constant> {
        without_collection(|| {
            // SAFETY: the collector is held off.
            let holder = holder.and_then(|holder| unsafe { holder.handle().peek() });
            // Code that cannot run may read a field of an object that has none.
            if !holder.map_or(field.is_static(), |holder| Class::of(holder).is_subtype_of(field.holder())) {
                return None;
            }
            // SAFETY: the holder has the field.
            unsafe { self.read(Place { holder, offset: field.offset() }, field.basic(), is_final, dimensions) }
        })
    }

    pub fn element(&self, array: ObjectId, index: i32) -> Option<Constant> {
        let known = self.known.borrow().iter().find(|known| known.root == array.handle())?.stable_dimensions;
        let inner_dimensions = known.checked_sub(1)?;
        self.inspect(array, |array| {
            let ty = Class::of(array).component()?.basic()?;
            let offset = ARRAY_ELEMENTS_OFFSET + usize::try_from(index).ok()? * ty.size() as usize;
            (index < array.array_length()).then_some(())?;
            // SAFETY: the index is within the array.
            unsafe { self.read(Place { holder: Some(array), offset }, ty, false, inner_dimensions) }
        })
    }
}
