//! Hands a compiled frame's work to the interpreter.
//!
//! The code has put the live values in the thread's transfer buffer. An [`Exit`] says which register of which frame
//! each belongs in, and which objects must be allocated after all.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::fence;

use classfile::{BasicType, Kind};
use heap::layout::ARRAY_ELEMENTS_OFFSET;
use regcode::{Position, Reg};
use runtime::objects::boxes::lowest_cached;
use runtime::objects::memory::Place;
use runtime::prelude::*;
use runtime::tiers::ResumedFrame;
use runtime::{Class, Env, Method, Obj, Result, Root, Slot, Thread, Value, vm};

use super::transitions::Outcome;
use super::{Cell, Description, Failure, called_out, request};
use crate::abi;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Exit {
    pub failure: Option<Failure>,
    /// The innermost frame's instruction has thrown the pending exception.
    pub throwing: bool,
    pub frame: Arc<Frame>,
    /// The word of the transfer buffer that holds the object, or null, which has failed the guard.
    #[serde(skip)]
    pub culprit: Option<u16>,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Frame {
    pub method: Method,
    pub position: Position,
    pub caller: Option<Arc<Frame>>,
    pub registers: Box<[(Reg, Source)]>,
    /// Only the innermost frame has any.
    pub objects: Box<[Object]>,
    /// Objects, each with how many times it must be locked or, if that is negative, unlocked.
    pub locks: Box<[(Source, i32)]>,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Object {
    pub name: u32,
    pub class: Class,
    pub length: Option<u32>,
    /// By offset; for an array, by index.
    pub fields: Box<[(u32, BasicType, Source)]>,
    /// For a box: the array of those that are shared.
    pub cache: Option<Root>,
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub enum Source {
    Transfer(Kind, u16),
    /// One bit of a word of the transfer buffer, as an `int`.
    Bit(u16, u8),
    Constant(Kind, Slot),
    Root(Root),
    /// The [`Object`] of this name.
    Virtual(u32),
}

/// A value, or the index of the [`Object`] that will be it.
type Read<'s> = std::result::Result<Value<'s>, usize>;

/// # Safety
/// Only the stub may call this, for code that has stored the values of the exit in `request`.
pub unsafe extern "C" fn run(thread: &Thread, frame: usize) -> Outcome {
    // SAFETY: the caller's promise, and the cell is not used past a safepoint.
    let Cell { unit, description: Description::Exit(exit), .. } = (unsafe { request(thread) }) else {
        unreachable!("the code has named an exit")
    };
    // The compiled frame is gone, so its code may be freed at any safepoint from here on, and only the hold keeps its
    // classes and constants.
    let (method, throwing, unit, exit) = (unit.method, exit.throwing, unit.clone(), exit.clone());
    let hold = unit.roots.hold();
    let finish = move |env: &mut Env| {
        let culprit = |word: u16| abi::to_slot(Kind::Reference, thread.transfer()[usize::from(word)].get().0);
        // SAFETY: the caller's promise, and nothing has collected yet.
        let class = exit.culprit.and_then(|word| unsafe { culprit(word).reference() }).map(Class::of);
        // SAFETY: the caller's promise.
        let frames = unsafe { exit.rebuild(&mut env.scope()) }?;
        unit.listener.guard_failed(&unit, exit.failure.map(|failure| Failure { class, ..failure }));
        drop((hold, unit, exit));
        // SAFETY: a frame state lists every live register, and nothing has collected since they were read.
        unsafe { vm().interpreter.resume(env, &frames, throwing) }
    };
    // SAFETY: the caller's promise.
    Outcome::of(method, unsafe { called_out(thread, frame, finish) })
}

impl Exit {
    /// Outermost first.
    ///
    /// # Safety
    /// The transfer buffer must hold the exit's values.
    unsafe fn rebuild<'s>(&self, env: &mut Env<'s>) -> Result<Vec<ResumedFrame>> {
        let mut frames: Vec<&Frame> =
            std::iter::successors(Some(&*self.frame), |frame| frame.caller.as_deref()).collect();
        frames.reverse();
        let objects = &self.frame.objects;
        // Everything is read into handles before anything is allocated.
        let read = |source: Source| match source {
            // SAFETY: the caller's promise.
            Source::Transfer(kind, index) => unsafe {
                Ok(Value::of_kind(env, kind, abi::to_slot(kind, env.thread().transfer()[usize::from(index)].get().0)))
            },
            Source::Bit(index, bit) => {
                Ok(Value::Primitive(Kind::Int, Slot(env.thread().transfer()[usize::from(index)].get().0 >> bit & 1)))
            }
            Source::Constant(Kind::Reference, _) => Ok(Value::NULL),
            Source::Constant(kind, slot) => Ok(Value::Primitive(kind, slot)),
            Source::Root(root) => Ok(root.get(env).into()),
            Source::Virtual(name) => {
                Err(objects.iter().position(|object| object.name == name).expect("it is described"))
            }
        };
        let registers: Vec<Vec<_>> =
            frames.iter().map(|frame| frame.registers.iter().map(|held| read(held.1)).collect()).collect();
        let mut fields: Vec<Vec<_>> =
            objects.iter().map(|object| object.fields.iter().map(|field| read(field.2)).collect()).collect();

        let locked: Vec<_> = self.frame.locks.iter().map(|lock| read(lock.0)).collect();

        let mut made: Vec<Obj> = Vec::with_capacity(objects.len());
        for (object, values) in objects.iter().zip(&mut fields) {
            let shared = object.shared_box(env, values).inspect(|_| values.clear());
            made.push(shared.map_or_else(|| env.without_fail(|env| object.allocate(env)), Ok)?);
        }
        let value = |value: Read<'s>| value.unwrap_or_else(|number| made[number].into());
        for ((object, &holder), values) in objects.iter().zip(&made).zip(fields) {
            for (&(at, ty, _), field) in object.fields.iter().zip(values) {
                let offset = object.length.map_or(at as usize, |_| ARRAY_ELEMENTS_OFFSET + (at * ty.size()) as usize);
                // SAFETY: it is used at once.
                let place = unsafe { Place::of(Some(holder), offset) };
                // SAFETY: the graph stored such a value there.
                unsafe { place.store(&env.thread().mutator, ty, value(field).slot(), Relaxed) };
            }
        }
        // The constructors of these objects may have returned, and so have frozen their final fields.
        fence(Release);
        for (&(_, count), object) in self.frame.locks.iter().zip(locked) {
            let object = value(object).object().expect("it has been locked");
            (0..count).for_each(|_| env.lock(object));
            (count..0).try_for_each(|_| env.unlock(object))?;
        }
        let resumed = frames.iter().zip(registers).map(|(frame, values)| {
            let mut registers = vec![Slot(0); frame.registers.iter().map(|held| held.0.index() + 1).max().unwrap_or(0)];
            frame.registers.iter().zip(values).for_each(|(held, read)| registers[held.0.index()] = value(read).slot());
            ResumedFrame { method: frame.method, position: frame.position, registers }
        });
        Ok(resumed.collect())
    }
}

impl Object {
    /// The box that `valueOf` would have found in its cache.
    fn shared_box<'s>(&self, env: &Env<'s>, fields: &[Read]) -> Option<Obj<'s>> {
        let (cache, ty, slot) = (self.cache?.get(env)?, self.fields[0].1, fields[0].ok()?.slot());
        let value = if ty == BasicType::Long { slot.long() } else { slot.int().into() };
        let index = value.wrapping_sub(lowest_cached(ty)) as usize;
        (index < cache.length()).then(|| cache.element(env, index))?
    }

    fn allocate<'s>(&self, env: &mut Env<'s>) -> Result<Obj<'s>> {
        match self.class.component().zip(self.length) {
            Some((component, length)) => env.new_array(component, length as i32),
            None => env.allocate_instance(self.class),
        }
    }
}
