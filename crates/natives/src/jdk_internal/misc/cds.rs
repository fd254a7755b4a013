//! `jdk.internal.misc.CDS`: nothing is shared, so the JDK builds each object graph that it offers for archiving.

use runtime::native::{Native, nothing};
use runtime::{Env, natives};

pub static NATIVES: &[Native] = natives![
    "isDumpingArchive0" | "isDumpingClassList0" | "isSharingEnabled0" => |_: &mut Env| Ok(false),
    "needsClassInitBarrier0" => |_: &mut Env| Ok(false),
    "getCDSConfigStatus" => |_: &mut Env| Ok(0),
    "getRandomSeedForDumping" => |_: &mut Env| Ok(0i64),
    "initializeFromArchive" => nothing,
];
