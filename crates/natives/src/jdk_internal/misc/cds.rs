//! `jdk.internal.misc.CDS`, through which the JDK offers object graphs to the start-up snapshot and takes them back.

use runtime::native::Native;
use runtime::prelude::*;
use runtime::snapshot::objects;
use runtime::{Class, Env, KnownClass, KnownField, Result, natives};

pub static NATIVES: &[Native] = natives![
    // These concern lambda classes and forms in HotSpot's archives, which a snapshot does not hold.
    "isDumpingArchive0" | "isDumpingClassList0" | "isSharingEnabled0" => |_: &mut Env| Ok(false),
    "needsClassInitBarrier0" => |_: &mut Env| Ok(false),
    "getRandomSeedForDumping" => |_: &mut Env| Ok(0i64),
    "getCDSConfigStatus" => status,
    "initializeFromArchive" => |env: &mut Env, class: Class| objects::initialize_from_archive(env, class),
    "defineArchivedModules" => objects::define_modules,
];

fn status(env: &mut Env) -> Result<i32> {
    static CDS: KnownClass = KnownClass::new("jdk/internal/misc/CDS");
    static ARCHIVING: KnownField<i32> = CDS.field("IS_DUMPING_STATIC_ARCHIVE");
    Ok(ARCHIVING.find().filter(|_| objects::is_archiving()).map_or(0, |flag| flag.read(env, None).slot().int()))
}
