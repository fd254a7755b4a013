//! Java objects that Rust code holds.

use std::sync::Arc;

use runtime::objects::{Global, Strength};
use runtime::{Env, Obj};

/// A handle that keeps a Java object alive. It can be cloned, kept between calls, and sent to other threads.
#[derive(Clone, Debug)]
pub struct Object(Arc<Global>);

impl Object {
    pub(crate) fn new(object: Obj) -> Object {
        Object(Global::new(object, Strength::Strong).into())
    }

    pub(crate) fn get<'s>(&self, env: &Env<'s>) -> Obj<'s> {
        self.0.get(env).expect("a strong reference keeps its object")
    }
}
