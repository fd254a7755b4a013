//! `java.lang.StackWalker`. A walk lists the frames when it starts, and hands them to the JDK in batches.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use parking_lot::Mutex;
use runtime::linking::handles::{self, MEMBER_NAME};
use runtime::meta::Annotations;
use runtime::native::{Native, nothing};
use runtime::objects::known::CLASS;
use runtime::prelude::*;
use runtime::threads::JavaFrame;
use runtime::{Class, Env, Id, KnownClass, KnownField, KnownMethod, Method, Obj, Reference, Result};
use runtime::{faults, natives, throw};

use super::invoke::member_name::{bind_method, method_flags};

pub static NATIVES: &[Native] = natives![
    "checkStackWalkModes" => |_: &mut Env| Ok(true),
    "callStackWalk" => walk_17,
    "callStackWalk" => walk_21,
    "callStackWalk" => walk_25,
    "fetchStackFrames" => fetch_until_21,
    "fetchStackFrames" => fetch_25,
    "setContinuation" => nothing,
    "expandStackFrameInfo" => expand_frame,
];

// The bits of a walk's mode.
const CLASSES_ONLY: i64 = 0x2;
const FINDS_CALLER: i64 = 0x4;
const SHOWS_HIDDEN: i64 = 0x20;

static WALKER: KnownClass = KnownClass::new("java/lang/StackStreamFactory$AbstractStackWalker");
static FRAME: KnownClass = KnownClass::new("java/lang/StackFrameInfo");
static OFFSET: KnownField<i32> = FRAME.field("bci");
/// Up to JDK 21 a frame has a `MemberName`.
static MEMBER: KnownField<Reference> = FRAME.field("memberName");
/// Later it has a `Class` or a `ResolvedMethodName`.
static CLASS_FRAME: KnownClass = KnownClass::new("java/lang/ClassFrameInfo");
static CLASS_OR_METHOD: KnownField<Reference> = CLASS_FRAME.field("classOrMemberName");
static RESOLVED_METHOD: KnownClass = KnownClass::new("java/lang/invoke/ResolvedMethodName");
static RESOLVED_TARGET: KnownField<i32> = RESOLVED_METHOD.field("vmtarget");

/// The frames still to come of each walk in progress, by its anchor.
static WALKS: Mutex<BTreeMap<i64, std::vec::IntoIter<JavaFrame>>> = Mutex::new(BTreeMap::new());

type Walked<'s> = Result<Option<Obj<'s>>>;

fn walk_17<'s>(env: &mut Env<'s>, this: Obj, mode: i64, skip: i32, count: i32, start: i32, buffer: Obj) -> Walked<'s> {
    walk(env, this, mode, skip, start..start + count, buffer, |_| count)
}

#[expect(clippy::too_many_arguments)]
fn walk_21<'s>(
    env: &mut Env<'s>,
    this: Obj,
    mode: i64,
    skip: i32,
    _scope: Option<Obj>,
    _continuation: Option<Obj>,
    count: i32,
    start: i32,
    buffer: Obj,
) -> Walked<'s> {
    walk_17(env, this, mode, skip, count, start, buffer)
}

#[expect(clippy::too_many_arguments)]
fn walk_25<'s>(
    env: &mut Env<'s>,
    this: Obj,
    mode: i32,
    skip: i32,
    _scope: Option<Obj>,
    _continuation: Option<Obj>,
    end: i32,
    start: i32,
    buffer: Obj,
) -> Walked<'s> {
    walk(env, this, mode.into(), skip, start..end, buffer, |filled| filled)
}

fn fetch_until_21(env: &mut Env, _: Obj, mode: i64, anchor: i64, count: i32, start: i32, buffer: Obj) -> Result<i32> {
    Ok(start + fill(env, mode, anchor, start..start + count, buffer)?)
}

#[expect(clippy::too_many_arguments)]
fn fetch_25(env: &mut Env, _: Obj, mode: i32, anchor: i64, _: i32, end: i32, start: i32, buffer: Obj) -> Result<i32> {
    fill(env, mode.into(), anchor, start..end, buffer)
}

/// Fills the first batch and calls back. `batch_size` says what this JDK wants to hear, given the frames filled.
fn walk<'s>(
    env: &mut Env<'s>,
    walker: Obj,
    mode: i64,
    skip: i32,
    batch: Range<i32>,
    buffer: Obj,
    batch_size: impl FnOnce(i32) -> i32,
) -> Walked<'s> {
    static CONSUME: KnownMethod = WALKER.only_method("doStackWalk");
    let is_walker = |class: Class| class.is_subtype_of(WALKER.get()) || class.name() == "java/lang/StackWalker";
    let mut frames = Vec::new();
    env.thread().walk::<()>(|frame| {
        let is_own = frames.is_empty() && is_walker(frame.method.holder());
        frames.extend((!is_own).then_some(frame));
        ControlFlow::Continue(())
    });
    frames.drain(..frames.len().min(skip as usize));
    frames.retain(|frame| mode & (SHOWS_HIDDEN | FINDS_CALLER) == SHOWS_HIDDEN || !frame.method.is_hidden());
    let sensitive = |frame: &&JavaFrame| frame.method.annotations().contains(Annotations::CALLER_SENSITIVE);
    if let Some(JavaFrame { method, .. }) = frames.first().filter(|_| mode & FINDS_CALLER != 0).filter(sensitive) {
        throw!(
            UnsupportedOperationException,
            "StackWalker::getCallerClass called from @CallerSensitive '{method}' method"
        );
    }
    let mut walks = WALKS.lock();
    let anchor = walks.last_key_value().map_or(1, |(last, _)| last + 1);
    walks.insert(anchor, frames.into_iter());
    drop(walks);
    let start = batch.start;
    let result = fill(env, mode, anchor, batch, buffer).and_then(|filled| {
        let (size, end) = (batch_size(filled), start + filled);
        env.call(CONSUME.get(), &[walker.into(), anchor.into(), skip.into(), size.into(), start.into(), end.into()])
    });
    WALKS.lock().remove(&anchor);
    result
}

/// Describes the next frames of a walk in that part of `buffer`, and returns how many there were.
fn fill(env: &mut Env, mode: i64, anchor: i64, batch: Range<i32>, buffer: Obj) -> Result<i32> {
    let frames: Vec<JavaFrame> = WALKS.lock().get_mut(&anchor).into_iter().flatten().take(batch.len()).collect();
    for (index, &frame) in (batch.start as usize..).zip(&frames) {
        let env = &mut env.scope();
        if buffer.class().component() == Some(CLASS.get()) {
            let mirror = frame.method.holder().mirror(env)?;
            buffer.set_element(env, index, mirror);
        } else {
            let info = buffer.element(env, index).ok_or_else(faults::null_pointer)?;
            describe(env, info, frame, mode & CLASSES_ONLY != 0)?;
        }
    }
    Ok(frames.len() as i32)
}

fn describe(env: &mut Env, info: Obj, JavaFrame { method, offset }: JavaFrame, class_only: bool) -> Result<()> {
    static FLAGS: KnownField<i32> = CLASS_FRAME.field("flags");
    static RESOLVED_HOLDER: KnownField<Reference> = RESOLVED_METHOD.field("vmholder");
    /// The JDK keeps flags of its own above those of a member.
    const MEMBER_FLAGS: i32 = 0xff_ffff;
    if !class_only {
        info.set(&OFFSET, offset.into());
    }
    if MEMBER.find().is_some() {
        let member = env.new_object(MEMBER_NAME.get())?;
        info.set_object(env, &MEMBER, member);
        return bind_method(env, member, method, None);
    }
    info.set(&FLAGS, info.get(&FLAGS) & !MEMBER_FLAGS | method_flags(method));
    let mirror = method.holder().mirror(env)?;
    info.set_object(env, &CLASS_OR_METHOD, mirror);
    if !class_only {
        let resolved = env.new_object(RESOLVED_METHOD.get())?;
        resolved.set_object(env, &RESOLVED_HOLDER, mirror);
        resolved.set(&RESOLVED_TARGET, method.bits() as i32);
        info.set_object(env, &CLASS_OR_METHOD, resolved);
    }
    Ok(())
}

/// The frame that a `StackFrameInfo` stands for.
pub fn frame_of(env: &Env, info: Obj) -> Result<JavaFrame> {
    let part = |field| info.get_object(env, field).ok_or_else(faults::null_pointer);
    let method = match MEMBER.find() {
        // SAFETY: it is used at once.
        Some(_) => handles::method_of(unsafe { part(&MEMBER)?.raw() })?,
        // SAFETY: only `describe` makes such an object and writes the field.
        None => unsafe { Method::from_bits(part(&CLASS_OR_METHOD)?.get(&RESOLVED_TARGET) as u32) },
    };
    Ok(JavaFrame { method, offset: info.get(&OFFSET) as u16 })
}

fn expand_frame(env: &mut Env, this: Obj) -> Result<()> {
    static NAME: KnownField<Reference> = FRAME.field("name");
    static TYPE: KnownField<Reference> = FRAME.field("type");
    let method = frame_of(env, this)?.method;
    for (field, text) in [(&NAME, method.name()), (&TYPE, method.descriptor())] {
        if this.get_object(env, field).is_none() {
            let text = env.intern(text)?;
            this.set_object(env, field, text);
        }
    }
    Ok(())
}
