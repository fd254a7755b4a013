//! The elements of arrays, and `System.arraycopy`.

use std::sync::atomic::Ordering::Release;
use std::sync::atomic::fence;

use classfile::BasicType;
use heap::layout::{ARRAY_ELEMENTS_OFFSET, REFERENCE_SIZE};
use heap::{Mutator, ObjRef};
use meta::{Class, Result, exception, throw};

use super::references;
use crate::{Env, Obj, Slot, faults};

/// The Rust type of a primitive field or array element. A `byte[]` can be seen as `i8` or as `u8`.
pub trait Primitive: Copy + From<Slot> + 'static {
    const BASIC: BasicType;
    #[doc(hidden)]
    type Stored: heap::Field;
    #[doc(hidden)]
    fn stored(self) -> Self::Stored;
}

impl From<Slot> for u8 {
    fn from(slot: Slot) -> u8 {
        slot.int() as u8
    }
}

macro_rules! primitives {
    ($($rust:ty: $basic:ident as $stored:ty),*) => {$(
        impl Primitive for $rust {
            const BASIC: BasicType = BasicType::$basic;
            type Stored = $stored;

            #[inline]
            fn stored(self) -> $stored {
                self.into()
            }
        }
    )*};
}

primitives!(bool: Boolean as u8, u8: Byte as u8, i8: Byte as i8, u16: Char as u16, i16: Short as i16);
primitives!(i32: Int as i32, i64: Long as i64, f32: Float as f32, f64: Double as f64);

fn element_offset(index: usize) -> usize {
    ARRAY_ELEMENTS_OFFSET + index * REFERENCE_SIZE
}

impl Obj<'_> {
    pub fn length(self) -> usize {
        assert!(self.class().is_array());
        // SAFETY: it is used at once.
        unsafe { self.raw() }.array_length() as usize
    }

    pub fn element<'s>(self, env: &Env<'s>, index: usize) -> Option<Obj<'s>> {
        assert!(self.class().shape().is_reference_array() && index < self.length());
        // SAFETY: just checked.
        unsafe { self.raw().get::<Option<ObjRef>>(element_offset(index)) }.map(|element| env.handle(element))
    }

    /// The value's class is the caller's to check.
    pub fn set_element<'v>(self, env: &Env, index: usize, value: impl Into<Option<Obj<'v>>>) {
        assert!(self.class().shape().is_reference_array() && index < self.length());
        // SAFETY: just checked.
        unsafe {
            env.thread().mutator.store_reference(self.raw(), element_offset(index), value.into().map(|it| it.raw()))
        }
    }
}

impl<'s> Env<'s> {
    fn new_array_sized(&mut self, component: Class, length: usize) -> Result<Obj<'s>> {
        self.new_array(component, i32::try_from(length).unwrap_or(i32::MAX))
    }

    pub fn new_array_from<T: Primitive>(&mut self, elements: &[T]) -> Result<Obj<'s>> {
        let array = self.new_array_sized(Class::primitive(Some(T::BASIC)), elements.len())?;
        array.elements(self).write(0, elements);
        Ok(array)
    }

    /// An array of `component` with an element made from each item, each in a scope of its own.
    pub fn new_array_of<T>(
        &mut self,
        component: Class,
        items: &[T],
        mut element: impl for<'e> FnMut(&mut Env<'e>, &T) -> Result<Option<Obj<'e>>>,
    ) -> Result<Obj<'s>> {
        let array = self.new_array_sized(component, items.len())?;
        for (index, item) in items.iter().enumerate() {
            let env = &mut self.scope();
            let value = element(env, item)?;
            array.set_element(env, index, value);
        }
        Ok(array)
    }
}

/// The arguments of `System.arraycopy`.
#[derive(Clone, Copy)]
pub struct ArrayCopy {
    pub source: ObjRef,
    pub from: i32,
    pub destination: ObjRef,
    pub to: i32,
    pub length: i32,
}

impl ArrayCopy {
    /// Copies if nothing can go wrong, and says whether it did.
    #[inline]
    pub fn try_quickly(self, mutator: &Mutator) -> bool {
        let (source, destination) = (Class::of(self.source), Class::of(self.destination));
        let is_safe = destination.shape().is_array()
            && source.is_subtype_of(destination)
            && self.fits(self.source, self.from)
            && self.fits(self.destination, self.to);
        if is_safe {
            // SAFETY: just checked.
            unsafe { self.copy_unchecked(mutator) };
        }
        is_safe
    }

    /// Likewise for references that may each be stored, though not all that their array could hold.
    #[inline(never)]
    pub fn try_checking_elements(self, mutator: &Mutator) -> bool {
        let ranges = [(self.source, self.from), (self.destination, self.to)];
        let is_in_range =
            ranges.iter().all(|&(array, start)| array.shape().is_reference_array() && self.fits(array, start));
        let Some(component) = Class::of(self.destination).component().filter(|_| is_in_range) else { return false };
        // SAFETY: the range has just been checked.
        let element =
            |step: i32| unsafe { self.source.get::<Option<ObjRef>>(element_offset((self.from + step) as usize)) };
        // Each is checked again as it is stored, as another thread may have changed it.
        (0..self.length).filter_map(element).all(|element| Class::of(element).is_subtype_of(component))
            && self.copy_checking_each(mutator, component, component).is_ok()
    }

    #[inline]
    fn fits(self, array: ObjRef, start: i32) -> bool {
        start | self.length >= 0 && start as u32 + self.length as u32 <= array.array_length() as u32
    }

    /// # Safety
    /// Both ranges must lie within their arrays, and each element must be fit to store.
    #[inline]
    pub unsafe fn copy_unchecked(self, mutator: &Mutator) {
        let shape = self.destination.shape();
        let [from, to, bytes] =
            [self.from, self.to, self.length].map(|count| (count as usize) << shape.element_shift());
        let source = self.source.elements::<u8>().wrapping_add(from);
        let destination = self.destination.elements::<u8>().wrapping_add(to);
        if !shape.is_reference_array() {
            // SAFETY: the caller's promise.
            return unsafe { std::ptr::copy(source, destination, bytes) };
        }
        // The copy may be what publishes an object that this thread has made.
        fence(Release);
        // SAFETY: the caller's promise.
        unsafe {
            references::copy(source.cast(), destination.cast(), self.length as usize);
            mutator.write_barrier_range(self.destination, ARRAY_ELEMENTS_OFFSET + to, self.length as usize);
        }
    }

    /// Copies as much as Java allows, or throws what HotSpot does. It never collects.
    pub fn run(self, mutator: &Mutator) -> Result<()> {
        if self.try_quickly(mutator) {
            return Ok(());
        }
        let component = |array, role| {
            let class = Class::of(array);
            class
                .component()
                .ok_or_else(|| exception!(ArrayStoreException, "arraycopy: {role} type {class} is not an array"))
        };
        let (source, destination) = (component(self.source, "source")?, component(self.destination, "destination")?);
        let kind = |component: Class| if component.is_primitive() { component.name() } else { "object array" };
        if source.basic() != destination.basic() {
            throw!(
                ArrayStoreException,
                "arraycopy: type mismatch: can not copy {}[] into {}[]",
                kind(source),
                kind(destination)
            );
        }
        let ranges = [("source", self.source, self.from), ("destination", self.destination, self.to)];
        let out_of_bounds = |what: String, array: ObjRef| {
            Err(exception!(
                ArrayIndexOutOfBoundsException,
                "arraycopy: {what} out of bounds for {}[{}]",
                kind(source),
                array.array_length()
            ))
        };
        if let Some((role, array, start)) = ranges.into_iter().find(|&(.., start)| start < 0) {
            return out_of_bounds(format!("{role} index {start}"), array);
        }
        if self.length < 0 {
            throw!(ArrayIndexOutOfBoundsException, "arraycopy: length {} is negative", self.length);
        }
        if let Some((role, array, start)) = ranges.into_iter().find(|&(_, array, start)| !self.fits(array, start)) {
            return out_of_bounds(format!("last {role} index {}", start as u32 + self.length as u32), array);
        }
        self.copy_checking_each(mutator, source, destination)
    }

    fn copy_checking_each(self, mutator: &Mutator, source: Class, destination: Class) -> Result<()> {
        for step in 0..self.length {
            // SAFETY: `run` has checked that both are arrays of references, and both ranges.
            let element: Option<ObjRef> = unsafe { self.source.get(element_offset((self.from + step) as usize)) };
            if element.is_some_and(|element| !Class::of(element).is_subtype_of(destination)) {
                if !destination.is_subtype_of(source) {
                    throw!(
                        ArrayStoreException,
                        "arraycopy: type mismatch: can not copy {source}[] into {destination}[]"
                    );
                }
                throw!(
                    ArrayStoreException,
                    "arraycopy: element type mismatch: can not cast one of the elements of {source}[] to the type of the \
                     destination array, {destination}"
                );
            }
            // SAFETY: as above.
            unsafe { mutator.store_reference(self.destination, element_offset((self.to + step) as usize), element) };
        }
        Ok(())
    }
}

/// The checks of an array instruction, for paths that need not be fast.
pub fn check_index(array: Option<ObjRef>, index: i32) -> Result<ObjRef> {
    let array = array.ok_or_else(faults::null_pointer)?;
    if (0..array.array_length()).contains(&index) {
        Ok(array)
    } else {
        Err(faults::array_index(index, array.array_length()))
    }
}
