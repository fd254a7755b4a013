//! Makes objects, collecting when the heap asks for it.

use std::cell::Cell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use heap::layout::HEADER_SIZE;
use heap::{Mutator, ObjRef, Request};
use meta::known::CLONEABLE;
use meta::{Class, Id, Result, fatal, throw};

use super::references;
use crate::prelude::*;
use crate::threads::{MovableWorld, sampling};
use crate::{Env, Obj, faults, gc, stress, vm};

/// HotSpot's limit.
const MAX_ARRAY_LENGTH: i32 = i32::MAX - 2;

thread_local! {
    static MUST_SUCCEED: Cell<bool> = const { Cell::new(false) };
}

impl<'s> Env<'s> {
    /// Zeroed memory, which must have its header before the next safepoint.
    #[inline]
    fn allocate(&mut self, class: Class, bytes: usize) -> Result<ObjRef> {
        if vm().config.stress_gc {
            stress::at_safepoint(self);
        }
        self.thread().mutator.try_allocate(bytes).map_or_else(|| self.allocate_beyond_buffer(class, bytes), Ok)
    }

    #[inline(never)]
    fn allocate_beyond_buffer(&mut self, class: Class, bytes: usize) -> Result<ObjRef> {
        let memory = vm().heap.allocate_slow(&self.thread().mutator, bytes);
        let memory = memory.map_or_else(|| self.allocate_after_collecting(bytes), Ok)?;
        sampling::listener().inspect(|listener| listener.allocates(self, class, bytes));
        Ok(memory)
    }

    #[cold]
    fn allocate_after_collecting(&mut self, bytes: usize) -> Result<ObjRef> {
        let world = MovableWorld::stop(self);
        let retry = || vm().heap.allocate(&self.thread().mutator, bytes);
        let collect_and_retry = || match &world {
            Some(world) => {
                gc::collect_in(world, self, Request::for_allocation(bytes), "Allocation Failure").then(retry)?
            }
            None => std::iter::from_fn(|| vm().heap.enlarge_eden().then(retry)).flatten().next(),
        };
        // Another thread may have collected while this one waited to stop the world.
        let overdraw = || MUST_SUCCEED.get().then(|| vm().heap.allocate_overdrawn(&self.thread().mutator, bytes))?;
        match retry().or_else(overdraw).or_else(collect_and_retry).or_else(overdraw) {
            Some(memory) => Ok(memory),
            None if MUST_SUCCEED.get() => fatal("the heap cannot hold the objects that compiled code had removed"),
            None => {
                drop(world);
                Err(faults::vm_out_of_memory(Some(self), "Java heap space"))
            }
        }
    }

    /// Runs `allocate`, which may take the heap past its maximum size. It is for a few small objects that the program
    /// believes to exist already, so that an `OutOfMemoryError` would come from nowhere.
    pub fn without_fail<T>(&mut self, allocate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = MUST_SUCCEED.replace(true);
        let result = allocate(self);
        MUST_SUCCEED.set(outer);
        result
    }

    /// What `new` does: an instance with its fields zero, of a class that this call initialises.
    pub fn new_object(&mut self, class: Class) -> Result<Obj<'s>> {
        class.instantiable()?.initialize(self)?;
        self.allocate_instance(class)
    }

    /// Like [`Self::new_object`], whatever the state of the class.
    pub fn allocate_instance(&mut self, class: Class) -> Result<Obj<'s>> {
        assert!(!class.is_array());
        let object = self.allocate(class, class.shape().instance_size())?;
        // SAFETY: the memory has the size of the class's shape.
        unsafe { object.initialize(class.bits()) };
        Ok(self.handle(object))
    }

    /// An array of `component`, which may be a primitive class.
    pub fn new_array(&mut self, component: Class, length: i32) -> Result<Obj<'s>> {
        let class = component.array_class();
        match length {
            ..0 => return Err(faults::negative_array_size(length)),
            0..=MAX_ARRAY_LENGTH => {}
            _ => return Err(faults::vm_out_of_memory(Some(self), "Requested array size exceeds VM limit")),
        }
        let array = self.allocate(class, class.shape().array_size(length as u32))?;
        // SAFETY: the memory has the size of such an array.
        unsafe { array.initialize_array(class.bits(), length) };
        Ok(self.handle(array))
    }

    /// What `multianewarray` does. `class` is the outermost array's own.
    pub fn new_multi_array(&mut self, class: Class, lengths: &[i32]) -> Result<Obj<'s>> {
        if let Some(&negative) = lengths.iter().find(|&&length| length < 0) {
            return Err(faults::negative_array_size(negative));
        }
        let (Some(component), Some((&length, inner))) = (class.component(), lengths.split_first()) else {
            throw!(IllegalArgumentException, "{class} has too few dimensions");
        };
        let array = self.new_array(component, length)?;
        for index in (0..length as usize).filter(|_| !inner.is_empty()) {
            let env = &mut self.scope();
            let row = env.new_multi_array(component, inner)?;
            array.set_element(env, index, row);
        }
        Ok(array)
    }

    /// What `Object.clone` does.
    pub fn clone_object(&mut self, original: Obj) -> Result<Obj<'s>> {
        let class = original.class();
        if !is_cloneable(class) {
            throw!(CloneNotSupportedException, "{class}");
        }
        let copy = self.copy_object(original)?;
        self.register_finalizer(copy).map(|()| copy)
    }

    /// The object must not be a `Reference`.
    pub(crate) fn copy_object(&mut self, original: Obj) -> Result<Obj<'s>> {
        let copy = self.allocate(original.class(), original.size())?;
        // SAFETY: the memory has the original's size, and nothing collects in between.
        unsafe { fill_copy(&self.thread().mutator, original.raw(), original.size(), copy) };
        Ok(self.handle(copy))
    }
}

fn is_cloneable(class: Class) -> bool {
    class.is_array() || class.is_subtype_of(CLONEABLE.get()) && class.shape().referent().is_none()
}

/// [`Env::clone_object`], if that takes nothing but room in the thread's buffer.
#[inline]
pub fn try_clone(mutator: &Mutator, original: ObjRef) -> Option<ObjRef> {
    let (class, size) = (Class::of(original), original.size());
    let copy = (is_cloneable(class) && !class.has_finalizer()).then(|| mutator.try_allocate(size))??;
    // SAFETY: the memory has the original's size.
    unsafe { fill_copy(mutator, original, size, copy) };
    Some(copy)
}

/// # Safety
/// `copy` must be new memory, and `size` both its size and the original's.
#[inline]
unsafe fn fill_copy(mutator: &Mutator, original: ObjRef, size: usize, copy: ObjRef) {
    let class = Class::of(original);
    let [from, to] = [original.address(), copy.address()].map(|address| (address + HEADER_SIZE) as *mut u64);
    let words = (size - HEADER_SIZE) / size_of::<u64>();
    // SAFETY: the caller's promise. An array's length is part of what is copied.
    unsafe {
        copy.initialize(class.bits());
        match class.shape() {
            shape if shape.is_reference_array() => references::copy(from.cast(), to.cast(), 2 * words),
            shape if shape.is_array() => std::ptr::copy_nonoverlapping(from, to, words),
            _ => (0..words).for_each(|word| to.add(word).write(AtomicU64::from_ptr(from.add(word)).load(Relaxed))),
        }
    }
    mutator.write_barrier_object(copy);
}
