//! Copies what a thread's stack says, for a profiler to name later.
//!
//! An interrupted thread may be half way through a call. Its newest record may then still be an earlier one, so nothing
//! that a record names is followed unchecked, and the native stack is read only within its bounds.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use meta::Method;
use os::sampling::{Call, Interruption, call_from};

use super::super::frames::{Record, View};
use super::super::{JavaFrame, compiled};
use crate::Thread;

/// Older frames are left out.
pub const MAX_MARKS: usize = 2048;

/// One frame.
#[derive(Clone, Copy)]
pub enum Mark {
    /// The first of the two addresses that is an instruction of the method is the current one.
    Interpreted(Method, [u32; 2]),
    Native(Method),
    /// An address within the current instruction of compiled code or a stub.
    Code(u32),
    /// A frame that compiled code stands for, and whether it is inlined in the next.
    Compiled(JavaFrame, bool),
    /// What the next frame has called directly: a routine for an intrinsic, or a barrier.
    Routine,
    /// A service of the runtime that the next frame has asked for.
    Runtime,
}

/// Never grows its vector.
struct Marks<'a>(&'a mut Vec<Mark>);

impl Marks<'_> {
    fn add(&mut self, marks: impl IntoIterator<Item = Mark>) {
        let room = self.0.capacity().min(MAX_MARKS) - self.0.len();
        marks.into_iter().take(room).for_each(|mark| self.0.push(mark));
    }

    /// `callers` yields the compiled frames that have called the frame at a frame pointer.
    fn add_records<I: Iterator<Item = Mark>>(&mut self, records: &[Record], callers: impl Fn(usize) -> I) {
        // Of three records in a row, at least one is a frame.
        for record in records.iter().take(3 * MAX_MARKS) {
            match record.view() {
                _ if record.method.is_some_and(|method| !method.is_defined()) => {}
                View::Interpreted(method) => self.add([Mark::Interpreted(method, [record.instruction; 2])]),
                View::Arguments(method) => self.add(method.is_native().then_some(Mark::Native(method))),
                View::Compiled { frame_pointer, native } => {
                    self.add(native.map(Mark::Native).into_iter().chain(callers(frame_pointer)));
                }
                View::Boundary => {}
            }
        }
    }
}

impl Thread {
    /// The frames, innermost first, of a thread that is the caller's own, or stopped.
    pub fn marks(&self, marks: &mut Vec<Mark>) {
        marks.clear();
        marks.reserve(MAX_MARKS);
        Marks(marks).add_records(self.frames.records(), |frame_pointer| {
            // SAFETY: the record is true, and its frames wait for this call or for the thread to restart.
            unsafe { compiled::frames(frame_pointer) }.flat_map(|frame| {
                let count = frame.scopes().count();
                frame.scopes().enumerate().map(move |(index, scope)| Mark::Compiled(scope, index + 1 < count))
            })
        });
    }
}

/// # Safety
/// `thread` must be the calling thread, interrupted `at` that place, and `stacks` must be readable.
pub(super) unsafe fn interrupted(
    thread: &Thread,
    at: &Interruption,
    code: &Range<usize>,
    stacks: [Range<usize>; 2],
    marks: &mut Vec<Mark>,
) {
    let read = |address: usize| {
        let is_within = |stack: &Range<usize>| (stack.start..stack.end.saturating_sub(7)).contains(&address);
        // SAFETY: the caller's promise.
        stacks.iter().any(is_within).then(|| unsafe { (address as *const usize).read_unaligned() })
    };
    let callers = |first: Option<Call>| {
        let calls = std::iter::successors(first, move |call| Call::of_frame(call.frame, read));
        let addresses = calls.map(|call| call.return_address).take_while(|address| code.contains(address));
        addresses.map(|address| Mark::Code(address as u32 - 1))
    };
    let (mut marks, records) = (Marks(marks), thread.frames.records());
    // No record stands for the compiled frames that are running, but only for those that have called out.
    let is_recorded = |frame: usize| {
        let mut newest = records.iter().take(2).map(Record::view);
        newest.any(|view| matches!(view, View::Compiled { frame_pointer, .. } if frame_pointer == frame))
    };
    let is_in_code = (code.start..code.end - 4).contains(&at.instruction);
    match records.first().map(Record::view) {
        _ if is_in_code && is_recorded(at.frame) => {}
        _ if is_in_code => {
            // SAFETY: all the space for code is mapped, and the thread is running some.
            let call = at.call(unsafe { (at.instruction as *const [u8; 4]).read() }, read);
            marks.add([Mark::Code(at.instruction as u32)].into_iter().chain(callers(call)));
        }
        Some(View::Boundary) if thread.in_compiled_code.load(Relaxed) => {
            if let Some(call) = call_from(code.clone()).filter(|call| !is_recorded(call.frame)) {
                marks.add([Mark::Routine].into_iter().chain(callers(Some(call))));
            }
        }
        Some(View::Compiled { native: None, .. }) => marks.add([Mark::Runtime]),
        _ => {}
    }
    marks.add_records(records, |frame_pointer| callers(Call::of_frame(frame_pointer, read)));
    // The interpreter's handlers keep the instruction in their first argument, and write it down only when they stop.
    if let (Some(View::Interpreted(_)), Some(Mark::Interpreted(_, [current, _]))) =
        (records.first().map(Record::view), marks.0.first_mut())
    {
        *current = at.first_argument as u32;
    }
}
