//! `java.lang.Throwable`, `NullPointerException` and `StackTraceElement`.

use runtime::backtrace::{self, Backtrace};
use runtime::native::Native;
use runtime::objects::known::CLASS_LOADER;
use runtime::prelude::*;
use runtime::threads::JavaFrame;
use runtime::{Env, KnownClass, KnownField, Obj, Reference, Result, natives, vm};

use super::{null_pointer, stack_walker};

pub static THROWABLE_NATIVES: &[Native] = natives!["fillInStackTrace" => fill_in_stack_trace];
pub static ELEMENT_NATIVES: &[Native] =
    natives!["initStackTraceElements" => describe_backtrace, "initStackTraceElement" => describe_walked_frame];
pub static NULL_POINTER_NATIVES: &[Native] = natives!["getExtendedNPEMessage" => explain_null_pointer];

pub static ELEMENT: KnownClass = KnownClass::new("java/lang/StackTraceElement");

fn fill_in_stack_trace<'s>(env: &mut Env<'s>, this: Obj<'s>) -> Result<Obj<'s>> {
    backtrace::fill_in(env, this).map(|()| this)
}

fn describe_backtrace(env: &mut Env, elements: Obj, backtrace: Option<Obj>) -> Result<()> {
    let frames = backtrace.and_then(|backtrace| Backtrace::of(env, backtrace)).map(|backtrace| backtrace.frames);
    frames.into_iter().flatten().zip(0..elements.length()).try_for_each(|(frame, index)| {
        let env = &mut env.scope();
        elements.element(env, index).map_or(Ok(()), |element| describe(env, element, frame))
    })
}

fn describe_walked_frame(env: &mut Env, element: Obj, info: Obj) -> Result<()> {
    describe(env, element, stack_walker::frame_of(env, info)?)
}

fn explain_null_pointer(env: &mut Env, this: Obj) -> Result<Option<String>> {
    let backtrace = Backtrace::of(env, this).filter(|it| vm().config.explain_null_pointers && !it.top_is_hidden);
    let frame = backtrace.and_then(|backtrace| backtrace.frames.first().copied());
    Ok(frame.and_then(|frame| null_pointer::explain(frame.method, frame.offset)))
}

/// A `StackTraceElement[]`.
pub fn elements<'s>(env: &mut Env<'s>, frames: &[JavaFrame]) -> Result<Obj<'s>> {
    env.new_array_of(ELEMENT.get(), frames, |env, &frame| {
        let element = env.new_object(ELEMENT.get())?;
        describe(env, element, frame).map(|()| Some(element))
    })
}

/// Fills in a `StackTraceElement`.
pub fn describe(env: &mut Env, element: Obj, JavaFrame { method, offset }: JavaFrame) -> Result<()> {
    const NATIVE_LINE: i32 = -2;
    const UNKNOWN_LINE: i32 = -1;
    static MIRROR: KnownField<Reference> = ELEMENT.field("declaringClassObject");
    static LOADER_NAME: KnownField<Reference> = ELEMENT.field("classLoaderName");
    static NAME_OF_LOADER: KnownField<Reference> = CLASS_LOADER.field("name");
    static LINE: KnownField<i32> = ELEMENT.field("lineNumber");
    static TEXTS: [KnownField<Reference>; 5] = [
        ELEMENT.field("declaringClass"),
        ELEMENT.field("methodName"),
        ELEMENT.field("fileName"),
        ELEMENT.field("moduleName"),
        ELEMENT.field("moduleVersion"),
    ];
    let class = method.holder();
    let (class_name, module) = (class.to_string(), class.module());
    let (module_name, version) = (module.map(|module| &*module.name), module.and_then(|it| it.version.as_deref()));
    let texts = [Some(&*class_name), Some(method.name()), class.source_file(), module_name, version];
    for (field, text) in TEXTS.iter().zip(texts) {
        let text = text.map(|text| env.intern(text)).transpose()?;
        element.set_object(env, field, text);
    }
    let mirror = class.mirror(env)?;
    element.set_object(env, &MIRROR, mirror);
    let loader_name = class.loader().object(env).and_then(|loader| loader.get_object(env, &NAME_OF_LOADER));
    element.set_object(env, &LOADER_NAME, loader_name);
    let line = if method.is_native() { NATIVE_LINE } else { method.line_at(offset).map_or(UNKNOWN_LINE, i32::from) };
    element.set(&LINE, line);
    Ok(())
}
