//! `java.lang.String` and `StringUTF16`.

use runtime::native::Native;
use runtime::{Env, Obj, Result, natives};

pub static NATIVES: &[Native] = natives![
    "intern" => intern,
    "isBigEndian" => |_: &mut Env| Ok(cfg!(target_endian = "big")),
];

fn intern<'s>(env: &mut Env<'s>, this: Obj) -> Result<Obj<'s>> {
    Ok(env.intern_object(this))
}
