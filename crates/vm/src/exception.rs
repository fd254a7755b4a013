//! A Java exception as a Rust error.

use runtime::objects::known::{OBJECT, THROWABLE};
use runtime::{Env, KnownMethod, Throw, faults};

use crate::embedding::find_class;
use crate::{Object, boot};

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
    /// The exception itself, if it has come from Java.
    pub object: Option<Object>,
}

impl Exception {
    /// Causes can form a ring.
    const MAX_CAUSES: usize = 32;

    /// One for a Rust function to throw. The class needs a constructor that takes the message.
    pub fn new(class: &str, message: &str) -> Exception {
        let description = format!("{class}: {message}");
        Exception { class: class.into(), description, stack_trace: Vec::new(), cause: None, object: None }
    }

    pub(crate) fn throw(&self, env: &mut Env) -> Throw {
        let construct = |env: &mut Env<'_>| {
            let message = self.description.strip_prefix(&format!("{}: ", self.class)).unwrap_or(&self.description);
            let (class, message) = (find_class(env, &self.class)?, env.new_string(message)?);
            env.construct_by(class, "(Ljava/lang/String;)V", &[message.into()]).map(Object::new)
        };
        match self.object.clone().map_or_else(|| construct(env), Ok).map(|object| object.get(env)) {
            Ok(object) if object.is_instance(THROWABLE.get()) => env.throw(object),
            Ok(object) => faults::class_cast(object.class(), THROWABLE.get()),
            Err(instead) => instead,
        }
    }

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
            object: Some(Object::new(object)),
        }
    }
}
