//! A thread's Java stack: interpreter slots that grow up from one end of a range, and records from the other.
//!
//! There is a record for each interpreted frame, and one wherever control has passed between Rust, the interpreter
//! and compiled code. Compiled frames lie on the native stack; one record stands for each run of them.

use std::cell::Cell;
use std::fmt;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering::Relaxed;

use classfile::Kind;
use meta::{Method, Result};

use super::compiled;
use super::reserve;
use crate::{Env, Slot, Thread, Value, faults, vm};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Record {
    pub method: Option<Method>,
    /// The address of the current instruction, or one of the markers below.
    pub instruction: u32,
    /// The first register.
    pub base: *mut Slot,
}

const ARGUMENTS: u32 = 0;
const COMPILED: u32 = 1;

pub(super) enum View {
    Interpreted(Method),
    Arguments(Method),
    /// With the method, if what the compiled frames have called is the stub of a C function.
    Compiled {
        frame_pointer: usize,
        native: Option<Method>,
    },
    Boundary,
}

impl Record {
    /// The `instruction` of [`Self::compiled`]. The stub of a C function writes such a record with its method in it.
    pub const COMPILED: u32 = COMPILED;

    /// A method that has only its arguments so far. A native method never has more.
    #[inline]
    pub fn arguments(method: Method, base: *mut Slot) -> Record {
        Record { method: Some(method), instruction: ARGUMENTS, base }
    }

    /// The slots from `base` up belong to the records that follow. If the interpreter is to return to this record,
    /// `instruction` is where; otherwise it is zero.
    #[inline]
    pub fn boundary(base: *mut Slot, instruction: u32) -> Record {
        Record { method: None, instruction, base }
    }

    /// Compiled code has called out. `frame_pointer` is that of its callee, whose return address leads into it.
    #[inline]
    pub fn compiled(frame_pointer: usize) -> Record {
        Record { method: None, instruction: COMPILED, base: frame_pointer as *mut Slot }
    }

    #[inline]
    pub(super) fn view(&self) -> View {
        match (self.method, self.instruction) {
            (Some(method), ARGUMENTS) => View::Arguments(method),
            (native, COMPILED) => View::Compiled { frame_pointer: self.base as usize, native },
            (Some(method), _) => View::Interpreted(method),
            (None, _) => View::Boundary,
        }
    }

    #[inline]
    fn slots_end(&self) -> Option<*mut Slot> {
        match self.view() {
            View::Interpreted(method) => Some(self.base.wrapping_add(method.state().frame_size.load(Relaxed).into())),
            View::Arguments(method) => Some(self.base.wrapping_add(method.argument_slots())),
            View::Compiled { .. } => None,
            View::Boundary => Some(self.base),
        }
    }
}

/// A frame as a stack trace shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct JavaFrame {
    pub method: Method,
    /// The bytecode offset; zero in a native method.
    pub offset: u16,
}

impl fmt::Display for JavaFrame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (method, holder) = (self.method, self.method.holder());
        let file = if method.is_native() { "Native Method" } else { holder.source_file().unwrap_or("Unknown Source") };
        let line = method.line_at(self.offset).map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{holder}.{}({file}{line})", method.name())
    }
}

#[repr(C)]
pub struct Frames {
    /// The newest record.
    pub(super) top: Cell<*mut Record>,
    end: *mut Record,
    /// How many bytes a frame must leave free: less while the thread may use its [reserve](super::reserve).
    headroom: Cell<usize>,
}

impl Frames {
    /// A frame must leave room for its own record, and for those that are pushed without a check.
    const LEAST_HEADROOM: usize = 8 * size_of::<Record>();
    const HEADROOM: usize = Self::LEAST_HEADROOM + reserve::FRAME_BYTES;

    /// # Safety
    /// `memory` must be aligned, and the frames' own for as long as they live.
    pub(super) unsafe fn new(memory: Range<usize>) -> Frames {
        let end = memory.end as *mut Record;
        let frames = Frames { top: Cell::new(end), end, headroom: Cell::new(Self::HEADROOM) };
        // SAFETY: the range is empty so far.
        unsafe { frames.push_unchecked(Record::boundary(memory.start as *mut Slot, 0)) };
        frames
    }

    /// The newest record.
    #[inline(always)]
    pub fn top(&self) -> *mut Record {
        self.top.get()
    }

    /// Newest first.
    pub(super) fn records(&self) -> &[Record] {
        // SAFETY: everything from `top` to `end` is a record.
        unsafe { std::slice::from_raw_parts(self.top.get(), self.end.offset_from_unsigned(self.top.get())) }
    }

    #[inline(always)]
    pub fn has_room(&self, slots_end: *mut Slot) -> bool {
        slots_end as usize + self.headroom.get() <= self.top.get() as usize
    }

    pub(super) fn allow_reserve(&self, is_allowed: bool) {
        self.headroom.set(if is_allowed { Self::LEAST_HEADROOM } else { Self::HEADROOM });
    }

    /// The methods that have frames, but for the compiled ones.
    pub(crate) fn methods(&self) -> impl Iterator<Item = Method> {
        self.records().iter().filter_map(|record| record.method)
    }

    /// The first slot that no frame is using.
    #[inline]
    pub fn free_slots(&self) -> *mut Slot {
        self.records().iter().find_map(Record::slots_end).expect("the oldest record is a boundary")
    }

    /// The address of the newest record, and that after the last slot of any frame.
    pub(super) fn extent(&self) -> (usize, usize) {
        let slots_end = self.records().iter().filter_map(Record::slots_end).max();
        (self.top.get() as usize, slots_end.expect("the oldest record is a boundary") as usize)
    }

    /// Follows a copy of the records by one distance, and of the slots and the native stack by another.
    ///
    /// # Safety
    /// Nothing else may be using the copy.
    pub(super) unsafe fn relocate(&mut self, records_shift: isize, stack_shift: isize) {
        self.top.update(|top| top.wrapping_byte_offset(records_shift));
        self.end = self.end.wrapping_byte_offset(records_shift);
        // SAFETY: the caller's promise.
        for record in unsafe { std::slice::from_raw_parts_mut(self.top.get(), self.records().len()) } {
            record.base = record.base.wrapping_byte_offset(stack_shift);
            if let View::Compiled { frame_pointer, .. } = record.view() {
                // SAFETY: as above.
                unsafe { compiled::relocate(frame_pointer, stack_shift) };
            }
        }
    }

    /// # Safety
    /// The record must be true to what it stands for until it is popped, and there must be room: at most two
    /// records may be pushed without a check.
    #[inline(always)]
    pub unsafe fn push_unchecked(&self, record: Record) {
        self.top.update(|top| top.wrapping_sub(1));
        // SAFETY: the caller's promise.
        unsafe { self.top.get().write(record) };
    }

    /// Pushes a record whose frame has this many slots, or overflows the stack.
    ///
    /// # Safety
    /// The record must be true to what it stands for until it is popped.
    #[inline]
    pub unsafe fn push(&self, record: Record, slots: usize) -> Result<()> {
        if !self.has_room(record.base.wrapping_add(slots)) {
            return Err(faults::stack_overflow());
        }
        // SAFETY: there is room.
        unsafe { self.push_unchecked(record) };
        Ok(())
    }

    /// Like [`Self::push`], noting first which instruction of the newest frame makes the call. Says if there was room
    /// outside the reserve.
    ///
    /// # Safety
    /// As for [`Self::push`], and the newest record must be an interpreted frame.
    #[inline(always)]
    pub unsafe fn try_call(&self, instruction: u32, record: Record, slots: usize) -> bool {
        let caller = self.top.get();
        let has_room = record.base.wrapping_add(slots) as usize + Self::HEADROOM <= caller as usize;
        if has_room {
            self.top.set(caller.wrapping_sub(1));
            // SAFETY: the caller's promise, and there is room.
            unsafe {
                (*caller).instruction = instruction;
                caller.sub(1).write(record);
            }
        }
        has_room
    }

    /// # Safety
    /// The newest record must be the caller's own.
    #[inline(always)]
    pub unsafe fn pop(&self) {
        self.top.update(|top| top.wrapping_add(1));
    }

    /// # Safety
    /// `top` must be from [`Self::top`], and the records that are newer the caller's own.
    #[inline(always)]
    pub unsafe fn pop_to(&self, top: *mut Record) {
        self.top.set(top);
    }

    /// Makes the newest record a boundary, so that other code can take its arguments over.
    ///
    /// # Safety
    /// It must be one of arguments, which must be read before any safepoint.
    pub unsafe fn hand_over_arguments(&self) {
        // SAFETY: the caller's promise.
        unsafe { *self.top.get() = Record::boundary((*self.top.get()).base, 0) };
    }

    /// # Safety
    /// The world must be stopped.
    pub(super) unsafe fn visit_references(&self, visit: &mut dyn FnMut(&mut u32)) {
        // SAFETY: the caller's promise.
        unsafe { self.visit_by_frame(|_, root| visit(root)) }
    }

    /// Also gives the number of the frame, as [`Thread::walk`] counts them. What inlined methods hold goes to the one
    /// that they were inlined in.
    ///
    /// # Safety
    /// The world must be stopped.
    pub(crate) unsafe fn visit_by_frame(&self, mut visit: impl FnMut(usize, &mut u32)) {
        // A frame's outgoing arguments are its callee's to report, so each stops where the next begins.
        let (mut limit, mut depth) = (usize::MAX, 0);
        for record in self.records() {
            let slot = |register: usize| record.base.wrapping_add(register);
            // SAFETY: a reference lies in the low half of its slot, which on a little-endian machine comes first.
            let mut report = |slot: *mut Slot| visit(depth, unsafe { &mut *slot.cast() });
            match record.view() {
                View::Interpreted(method) => {
                    let slots =
                        vm().interpreter.references_at(method, record.instruction).iter().map(|reg| slot(reg.index()));
                    slots.take_while(|&slot| (slot as usize) < limit).for_each(report);
                    depth += 1;
                }
                View::Arguments(method) => {
                    method.argument_kinds().fold(0, |register, kind| {
                        (kind == Kind::Reference).then(|| report(slot(register)));
                        register + usize::from(kind.slots())
                    });
                    depth += usize::from(method.is_native());
                }
                View::Compiled { frame_pointer, native } => {
                    depth += usize::from(native.is_some());
                    // SAFETY: the record is true, and the thread is stopped.
                    for frame in unsafe { compiled::frames(frame_pointer) } {
                        depth += frame.scopes().count();
                        // SAFETY: as above.
                        unsafe { frame.visit_references(&mut |root| visit(depth.saturating_sub(1), root)) };
                    }
                    continue;
                }
                View::Boundary => {}
            }
            limit = record.base as usize;
        }
    }
}

impl<'s> Env<'s> {
    /// The arguments of the innermost call of a native method that `is_wanted`.
    pub fn native_arguments(&self, is_wanted: impl Fn(Method) -> bool) -> Option<Vec<Value<'s>>> {
        let (method, mut next) = self.thread().frames.records().iter().find_map(|record| match record.view() {
            View::Arguments(method) if method.is_native() && is_wanted(method) => Some((method, record.base)),
            _ => None,
        })?;
        let read = |kind: Kind| {
            let slot = next;
            next = next.wrapping_add(kind.slots().into());
            // SAFETY: the record is true, so the collector keeps its arguments up to date.
            unsafe { Value::of_kind(self, kind, *slot) }
        };
        Some(method.argument_kinds().map(read).collect())
    }
}

impl Thread {
    /// Shows `visit` where the code of each compiled frame starts. The thread must be the caller's own, or stopped.
    pub fn visit_running_code(&self, mut visit: impl FnMut(usize)) {
        for record in self.frames.records() {
            if let View::Compiled { frame_pointer, .. } = record.view() {
                // SAFETY: the record is true, and its frames wait for this call or for the world to restart.
                unsafe { compiled::frames(frame_pointer) }.for_each(|frame| visit(frame.code()));
            }
        }
    }

    /// Shows `visit` each frame, innermost first, hidden ones too, until it breaks with a value.
    /// The thread must be the caller's own, or stopped.
    pub fn walk<T>(&self, mut visit: impl FnMut(JavaFrame) -> ControlFlow<T>) -> Option<T> {
        let visit_record = |record: &Record| match record.view() {
            View::Interpreted(method) => {
                visit(JavaFrame { method, offset: vm().interpreter.offset_at(method, record.instruction) })
            }
            View::Arguments(method) if method.is_native() => visit(JavaFrame { method, offset: 0 }),
            View::Compiled { frame_pointer, native } => {
                native.into_iter().try_for_each(|method| visit(JavaFrame { method, offset: 0 }))?;
                // SAFETY: the record is true, and its frames wait for this call or for the world to restart.
                unsafe { compiled::frames(frame_pointer) }.flat_map(|frame| frame.scopes()).try_for_each(&mut visit)
            }
            View::Arguments(_) | View::Boundary => ControlFlow::Continue(()),
        };
        self.frames.records().iter().try_for_each(visit_record).break_value()
    }
}
