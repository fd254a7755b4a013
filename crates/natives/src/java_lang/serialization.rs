//! `java.io.ObjectStreamClass`, whose one question is about the language and not about streams.

use runtime::native::Native;
use runtime::prelude::*;
use runtime::{Class, Env, Result, natives};

pub static NATIVES: &[Native] = natives!["hasStaticInitializer" => has_static_initializer];

fn has_static_initializer(env: &mut Env, class: Class) -> Result<bool> {
    class.initialize(env)?;
    Ok(class.declared_method("<clinit>", "()V").is_some())
}
