//! Brings up the class library, by the steps that it expects of a VM.

use runtime::objects::known::{CLASS, STRING, SYSTEM};
use runtime::prelude::*;
use runtime::threads::JavaFrame;
pub use runtime::threads::attached::attach;
use runtime::{Env, KnownClass, KnownField, KnownMethod, Obj, Result, Root, Throw, Value, loading};

static THREAD_GROUP: KnownClass = KnownClass::new("java/lang/ThreadGroup");

/// Says on standard error what went wrong, if it returns false.
pub fn boot(env: &mut Env) -> bool {
    phases(env).unwrap_or_else(|throw| {
        eprintln!("Error occurred during initialization of VM");
        report(env, throw);
        false
    })
}

/// Prints an exception and its causes, even if `System.err` does not exist yet.
pub fn report(env: &mut Env, throw: Throw) {
    let mut next = Some(env.catch(throw));
    while let Some(exception) = next {
        next = print_without_java(env, exception);
    }
}

fn phases(env: &mut Env) -> Result<bool> {
    static PHASE_1: KnownMethod = SYSTEM.only_method("initPhase1");
    static PHASE_2: KnownMethod = SYSTEM.only_method("initPhase2");
    static PHASE_3: KnownMethod = SYSTEM.only_method("initPhase3");
    static COMPACT_STRINGS: KnownField<bool> = STRING.field("COMPACT_STRINGS");

    STRING.get().initialize(env)?;
    COMPACT_STRINGS.get().write(env, None, true.into());
    SYSTEM.get().initialize(env)?;
    CLASS.get().initialize(env)?;
    describe_platform(env)?;
    env.prepare_resource_errors()?;
    let system_group = env.construct_by(THREAD_GROUP.get(), "()V", &[])?;
    let name = env.intern("main")?;
    let descriptor = "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V";
    let main_group = match THREAD_GROUP.get().declared_method("<init>", descriptor) {
        Some(constructor) => env.construct(constructor, &[Value::NULL, system_group.into(), name.into()]),
        None => env.construct_by(
            THREAD_GROUP.get(),
            "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
            &[system_group.into(), name.into()],
        ),
    }?;
    runtime::vm().threads.main_group.get_or_init(|| Root::holding(main_group));
    attach(env, "main")?;
    // Reflection's initialisers depend on each other, and only this order untangles them.
    for class in ["java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Reference"] {
        loading::require_boot_class(class).initialize(env)?;
    }
    env.call::<()>(PHASE_1.get(), &[])?;
    env.prepare_finalization()?;
    // Its initialiser tells reflection that method handles, without which it reaches no field, are ready.
    loading::require_boot_class("java/lang/invoke/MethodHandleNatives").initialize(env)?;
    // The module system reports its own failures: here, as on HotSpot, to standard output and without a trace.
    if env.call::<i32>(PHASE_2.get(), &[false.into(), false.into()])? != 0 {
        return Ok(false);
    }
    env.call::<()>(PHASE_3.get(), &[]).map(|()| true)
}

fn describe_platform(env: &mut Env) -> Result<()> {
    let constants = loading::require_boot_class("jdk/internal/misc/UnsafeConstants");
    constants.initialize(env)?;
    for field in constants.fields() {
        let value: Value = match field.name() {
            "ADDRESS_SIZE0" => (size_of::<usize>() as i32).into(),
            "PAGE_SIZE" => (os::memory::page_size() as i32).into(),
            "UNALIGNED_ACCESS" => true.into(),
            _ => continue,
        };
        field.write(env, None, value);
    }
    Ok(())
}

/// Prints an exception and its trace, and returns its cause.
fn print_without_java<'s>(env: &Env<'s>, exception: Obj) -> Option<Obj<'s>> {
    let message = env.message_of(exception).map(|message| format!(": {message}"));
    eprintln!("{}{}", exception.class(), message.unwrap_or_default());
    for frame in runtime::backtrace::Backtrace::of(env, exception).into_iter().flat_map(|trace| trace.frames) {
        eprintln!("\tat {}", describe_frame(frame));
    }
    env.cause_of(exception)
}

pub fn describe_frame(JavaFrame { method, offset }: JavaFrame) -> String {
    let line = method.line_at(offset).map(|line| format!(":{line}")).unwrap_or_default();
    format!(
        "{}.{}({}{line})",
        method.holder(),
        method.name(),
        method.holder().source_file().unwrap_or("Unknown Source")
    )
}
