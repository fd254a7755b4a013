//! A Java exception as a Rust error.

use runtime::objects::known::OBJECT;
use runtime::{Env, KnownMethod, Throw};

use crate::boot;

/// A Java exception.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{description}")]
pub struct Exception {
    /// Such as `java.lang.ArithmeticException`.
    pub class: String,
    /// What its `toString` says.
    pub description: String,
    /// Such as `Main.divide(Main.java:7)`, innermost first.
    pub stack_trace: Vec<String>,
    #[source]
    pub cause: Option<Box<Exception>>,
}

impl Exception {
    /// Causes can form a ring.
    const MAX_CAUSES: usize = 32;

    pub(crate) fn caught(env: &mut Env, throw: Throw) -> Exception {
        let env = &mut env.scope();
        let object = env.catch(throw);
        Exception::describe(env, object, Self::MAX_CAUSES)
    }

    fn describe(env: &mut Env, object: runtime::Obj, causes: usize) -> Exception {
        static TO_STRING: KnownMethod = OBJECT.only_method("toString");
        let class = object.class().to_string();
        let description = env.call_virtual(TO_STRING.get(), &[object.into()]).map_err(|throw| env.discard(throw));
        let frames = runtime::backtrace::Backtrace::of(env, object).into_iter().flat_map(|trace| trace.frames);
        let cause = env.cause_of(object).filter(|_| causes > 0);
        Exception {
            description: description.unwrap_or_else(|()| class.clone()),
            class,
            stack_trace: frames.map(boot::describe_frame).collect(),
            cause: cause.map(|cause| Exception::describe(env, cause, causes - 1).into()),
        }
    }
}
