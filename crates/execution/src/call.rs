//! Calls from Rust into Java.

use meta::{Class, Method, Result};
use smallvec::SmallVec;

use crate::{Env, FromSlot, Obj, Slot, Value, faults, vm};

impl<'s> Env<'s> {
    /// Calls exactly `method`. The receiver, if there is one, is the first argument.
    pub fn call<R: FromSlot<'s>>(&mut self, method: Method, arguments: &[Value]) -> Result<R> {
        assert_eq!(R::KIND, method.result_kind(), "the result of {method}");
        let result = self.call_for_slot(method, arguments)?;
        // SAFETY: the kind was checked, and the call has only just returned.
        unsafe { R::from_slot(self, result) }
    }

    /// Like [`Self::call`], for a result of any kind; `None` is `void`.
    pub fn call_any(&mut self, method: Method, arguments: &[Value]) -> Result<Option<Value<'s>>> {
        let result = self.call_for_slot(method, arguments)?;
        // SAFETY: the call has only just returned a value of this kind.
        Ok(method.result_kind().map(|kind| unsafe { Value::of_kind(self, kind, result) }))
    }

    /// Calls the implementation of `method` that the first argument selects.
    pub fn call_virtual<R: FromSlot<'s>>(&mut self, method: Method, arguments: &[Value]) -> Result<R> {
        let receiver = arguments[0].object().ok_or_else(faults::null_pointer)?;
        self.call(receiver.class().select(method)?, arguments)
    }

    /// Makes an instance of a constructor's class. The arguments do not include it.
    pub fn construct(&mut self, constructor: Method, arguments: &[Value]) -> Result<Obj<'s>> {
        let object = self.new_object(constructor.holder())?;
        self.call::<()>(constructor, &[&[object.into()], arguments].concat())?;
        Ok(object)
    }

    /// Like [`Self::construct`], finding the constructor by its descriptor.
    pub fn construct_by(&mut self, class: Class, descriptor: &str, arguments: &[Value]) -> Result<Obj<'s>> {
        let missing = || meta::exception!(NoSuchMethodError, "{class}.<init>{descriptor}");
        self.construct(class.declared_method("<init>", descriptor).ok_or_else(missing)?, arguments)
    }

    fn call_for_slot(&mut self, method: Method, arguments: &[Value]) -> Result<Slot> {
        let (mut slots, mut left) = (SmallVec::<[Slot; 16]>::new(), arguments.iter());
        method.for_each_argument_kind(|kind| {
            let value = left.next().filter(|value| value.kind() == kind);
            let slot = value.unwrap_or_else(|| panic!("{method} takes other arguments")).slot();
            (0..kind.slots()).for_each(|_| slots.push(slot));
        });
        assert_eq!(left.len(), 0, "{method} takes fewer arguments");
        // SAFETY: the kinds were checked, and the slots read just now.
        unsafe { self.invoke(method, &slots) }
    }

    /// Calls `method` with arguments that are already laid out as slots.
    ///
    /// # Safety
    /// They must fit the method, and no collection may have passed them by.
    #[inline]
    pub unsafe fn invoke(&mut self, method: Method, arguments: &[Slot]) -> Result<Slot> {
        let base = self.thread().frames.free_slots();
        if self.thread().native_stack_is_full() || !self.thread().frames.has_room(base.wrapping_add(arguments.len())) {
            return Err(faults::stack_overflow());
        }
        // SAFETY: the slots are free and there is room; the rest is the caller's promise.
        unsafe {
            std::ptr::copy(arguments.as_ptr(), base, arguments.len());
            vm().interpreter.call(self, method, base)
        }
    }
}
