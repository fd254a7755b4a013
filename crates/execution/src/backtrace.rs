//! The stack trace inside a `Throwable`: an `int[]` of methods and offsets, until someone asks to see it.
//!
//! If some of the methods could be unloaded, it is an `Object[]` of that array and the objects that keep them alive.

use std::ops::ControlFlow;

use meta::known::{OBJECT, THROWABLE};
use meta::{Id, KnownField, KnownMethod, Method, Owner, Reference, Result};

use crate::prelude::*;
use crate::threads::JavaFrame;
use crate::{Env, Obj, vm};

static BACKTRACE: KnownField<Reference> = THROWABLE.field("backtrace");
static DEPTH: KnownField<i32> = THROWABLE.field("depth");

/// The most frames in a trace, unless `-XX:MaxJavaStackTraceDepth` says otherwise.
pub const MAX_DEPTH: usize = 1024;

/// Records the current stack, without hidden frames and those that are constructing `throwable`.
pub fn fill_in(env: &mut Env, throwable: Obj) -> Result<()> {
    let (class, max_depth) = (throwable.class(), vm().config.max_trace_depth);
    if max_depth == 0 {
        return Ok(());
    }
    let constructs =
        |method: Method| matches!(method.name(), "fillInStackTrace" | "<init>") && class.is_subtype_of(method.holder());
    // The first word says whether the frame that threw was hidden.
    let mut words = Vec::with_capacity(64);
    words.push(0);
    let (mut constructing, mut owners) = (true, Vec::new());
    env.thread().walk(|JavaFrame { method, offset }| {
        constructing = constructing && constructs(method);
        if !constructing && method.is_hidden() {
            words[0] |= i32::from(words.len() == 1);
        } else if !constructing {
            words.extend([method.bits() as i32, offset.into()]);
            owners.extend(Some(method.owner()).filter(|owner| !owner.is_permanent() && !owners.contains(owner)));
        }
        if words.len() / 2 < max_depth { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let words_array = env.new_array_from(&words)?;
    let backtrace = if owners.is_empty() { words_array } else { with_anchors(env, words_array, &owners)? };
    throwable.set_object(env, &BACKTRACE, backtrace);
    throwable.set(&DEPTH, (words.len() / 2) as i32);
    Ok(())
}

fn with_anchors<'s>(env: &mut Env<'s>, words: Obj, owners: &[Owner]) -> Result<Obj<'s>> {
    let array = env.new_array(OBJECT.get(), 1 + owners.len() as i32)?;
    array.set_element(env, 0, words);
    for (index, owner) in (1..).zip(owners) {
        let env = &env.scope();
        array.set_element(env, index, owner.anchor().and_then(|anchor| anchor.get(env)));
    }
    Ok(array)
}

/// For a throwable that the VM keeps to make copies of. Its trace would keep the classes of those frames loaded.
pub(crate) fn forget(env: &Env, throwable: Obj) {
    throwable.set_object(env, &BACKTRACE, None);
    throwable.set(&DEPTH, 0);
}

/// Gives a throwable whose trace nobody has seen yet that of another, in a form that keeps no class loaded.
pub fn copy(env: &mut Env, from: Obj, to: Obj) {
    static SPELL_OUT: KnownMethod = THROWABLE.only_method("getOurStackTrace");
    let backtrace = from.get_object(env, &BACKTRACE);
    to.set_object(env, &BACKTRACE, backtrace);
    to.set(&DEPTH, from.get(&DEPTH));
    if backtrace.is_some_and(has_anchors) {
        // Without the room for that, it does without a trace.
        _ = env.call::<Option<Obj>>(SPELL_OUT.get(), &[to.into()]).map_err(|throw| env.discard(throw));
        forget(env, to);
    }
}

fn has_anchors(backtrace: Obj) -> bool {
    backtrace.class().shape().is_reference_array()
}

/// What [`fill_in`] recorded.
pub struct Backtrace {
    /// Innermost first.
    pub frames: Vec<JavaFrame>,
    /// Whether the exception came from a hidden frame above the first of `frames`.
    pub top_is_hidden: bool,
}

impl Backtrace {
    /// `object` is a `Throwable` or the value of its `backtrace` field; JDKs differ in which they pass.
    pub fn of(env: &Env, object: Obj) -> Option<Backtrace> {
        let array = if object.class().is_array() { object } else { object.get_object(env, &BACKTRACE)? };
        let array = if has_anchors(array) { array.element(env, 0)? } else { array };
        let numbers = array.elements::<i32>(env).to_vec();
        let (&hidden, pairs) = numbers.split_first()?;
        let frame = |&[method, offset]: &[i32; 2]| JavaFrame {
            // SAFETY: only `fill_in` writes the field, which reflection cannot reach.
            method: unsafe { Method::from_bits(method as u32) },
            offset: offset as u16,
        };
        Some(Backtrace { frames: pairs.as_chunks().0.iter().map(frame).collect(), top_is_hidden: hidden != 0 })
    }
}
