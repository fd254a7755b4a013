//! `HotSpotDiagnostic`: the bean that dumps the heap.

use std::path::Path;

use os::errors::errno_of;
use runtime::native::Native;
use runtime::{Env, Obj, Result, heap_dump, natives};

use crate::system_call::io_exception;
use crate::text::os_string;

pub static NATIVES: &[Native] = natives!["dumpHeap0" => dump_heap];

fn dump_heap(env: &mut Env, _bean: Obj, file: Obj, only_live: bool) -> Result<()> {
    let file = os_string(env, file)?;
    heap_dump::write(env, Path::new(&file), only_live).map(drop).map_err(|error| io_exception(errno_of(error)))
}
