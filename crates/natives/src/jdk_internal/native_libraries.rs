//! `jdk.internal.loader.NativeLibraries`. The JDK's libraries are built in, and no other can be loaded.

use runtime::native::{Native, nothing};
use runtime::{Env, KnownClass, KnownField, Obj, Result, natives, throw};

pub static NATIVES: &[Native] = natives![
    "findBuiltinLib" => find_built_in,
    "load" => load,
    "unload" => nothing,
    "findEntry0" => |_: &mut Env| Ok(0i64),
];

/// With `awt` counted in, colours, shapes and images in memory work, and drawing fails at its first native method.
const BUILT_IN: &[&str] =
    &["java", "zip", "nio", "net", "extnet", "jimage", "management", "management_ext", "prefs", "awt"];
const GRAPHICS: &[&str] =
    &["awt_xawt", "awt_headless", "fontmanager", "javajpeg", "lcms", "mlib_image", "jsound", "jawt"];

fn library_name(path: &str) -> Option<&str> {
    path.rsplit('/').next()?.strip_prefix("lib")?.strip_suffix(".so")
}

fn find_built_in(_: &mut Env, file: String) -> Result<Option<&'static str>> {
    match library_name(&file) {
        Some(name) if GRAPHICS.contains(&name) => {
            throw!(UnsatisfiedLinkError, "Stacklift does not support AWT, so it cannot load {file}")
        }
        name => Ok(BUILT_IN.iter().copied().find(|&built_in| Some(built_in) == name)),
    }
}

fn load(_: &mut Env, library: Obj, name: String, is_built_in: bool) -> Result<bool> {
    static LIBRARY: KnownClass = KnownClass::new("jdk/internal/loader/NativeLibraries$NativeLibraryImpl");
    static HANDLE: KnownField<i64> = LIBRARY.field("handle");
    if !is_built_in {
        throw!(UnsatisfiedLinkError, "Stacklift does not support JNI, so it cannot load {name}");
    }
    library.set(&HANDLE, 1);
    Ok(true)
}
