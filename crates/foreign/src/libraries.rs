//! Loads libraries, for `jdk.internal.loader`.

use std::ffi::{OsStr, c_void};
use std::fs::File;
use std::io::Read;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use os::library::Library;
use runtime::native::Native;
use runtime::{Env, KnownClass, KnownField, Obj, Result, natives, throw};

use crate::jni::invocation::{JAVA_VM, JavaVm, is_supported_version};
use crate::{calls, jdk_libraries};

static LIBRARY: KnownClass = KnownClass::new("jdk/internal/loader/NativeLibraries$NativeLibraryImpl");
static HANDLE: KnownField<i64> = LIBRARY.field("handle");
/// The handle of every library that is built in. It has no symbols.
const BUILT_IN: i64 = 1;

// JDK 17 says of each library whether it is for JNI, where later ones have a class for those that are not.
pub static NATIVES: &[Native] = natives![
    "findBuiltinLib" => jdk_libraries::find_built_in,
    "load" => load_on_17,
    "load" => load,
    "unload" => |env: &mut Env, _: Obj, _: bool, is_jni: bool, handle: i64| unload(env, handle, is_jni),
    "unload" => |env: &mut Env, _: Obj, _: bool, handle: i64| unload(env, handle, true),
    "findEntry0" => |env: &mut Env, library: Obj, name: String| find(env, library.get(&HANDLE), name),
    "findEntry0" => find,
];

pub static RAW_NATIVES: &[Native] =
    natives!["load0" => load_raw, "unload0" => |env: &mut Env, _: Obj, handle: i64| unload(env, handle, false)];

static ANY_IS_OPEN: AtomicBool = AtomicBool::new(false);

pub fn any_is_open() -> bool {
    ANY_IS_OPEN.load(Acquire)
}

/// Fails within its result if the dynamic linker does.
fn open(env: &mut Env, path: &OsStr) -> Result<std::result::Result<Library, String>> {
    jdk_libraries::define_libjvm()?;
    ANY_IS_OPEN.store(true, Release);
    // SAFETY: the program has asked for this library, and answers for it.
    let opened = calls::run(env, || unsafe { Library::open(path) })?;
    opened.iter().try_for_each(|&library| jdk_libraries::prepare_libjava(env, library)).map(|()| opened)
}

fn load_on_17(env: &mut Env, this: Obj, path: Obj, is_built_in: bool, is_jni: bool, throws: bool) -> Result<bool> {
    if is_jni || is_built_in {
        load(env, this, path, is_built_in, throws)
    } else {
        load_without_jni(env, this, path, &HANDLE)
    }
}

fn load(env: &mut Env, this: Obj, path: Obj, is_built_in: bool, throws: bool) -> Result<bool> {
    let (name, path) = (path.to_rust_string(), natives::os_string(env, path)?);
    if is_built_in || jdk_libraries::is_built_in(path.as_ref())? {
        this.set(&HANDLE, BUILT_IN);
        return Ok(true);
    }
    let library = match open(env, &path)? {
        Ok(library) => library,
        Err(error) if throws => {
            throw!(UnsatisfiedLinkError, "{name}: {error}{}", possible_cause(&path).unwrap_or_default())
        }
        Err(_) => return Ok(false),
    };
    let started = notify(env, library, "JNI_OnLoad").and_then(|version| match version {
        Some(version) if !is_supported_version(version) => {
            throw!(UnsatisfiedLinkError, "unsupported JNI version 0x{version:08X} required by {name}")
        }
        _ => Ok(true),
    });
    match started {
        Ok(_) => this.set(&HANDLE, library.handle() as i64),
        // SAFETY: nothing has learnt of the library.
        Err(_) => env.blocking(|| unsafe { library.close() }),
    }
    started
}

fn load_raw(env: &mut Env, this: Obj, path: Obj) -> Result<bool> {
    static RAW: KnownClass = KnownClass::new("jdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl");
    static HANDLE: KnownField<i64> = RAW.field("handle");
    load_without_jni(env, this, path, &HANDLE)
}

fn load_without_jni(env: &mut Env, this: Obj, path: Obj, handle: &KnownField<i64>) -> Result<bool> {
    let path = natives::os_string(env, path)?;
    Ok(open(env, &path)?.map(|library| this.set(handle, library.handle() as i64)).is_ok())
}

/// Calls `JNI_OnLoad` or `JNI_OnUnload`, if the library has it.
fn notify(env: &mut Env, library: Library, function: &str) -> Result<Option<i32>> {
    type Hook = unsafe extern "C" fn(&JavaVm, *mut c_void) -> i32;
    // SAFETY: JNI says that a function of this name has this signature, or no result, which then goes unused.
    let call = |address| unsafe { std::mem::transmute::<usize, Hook>(address)(&JAVA_VM, std::ptr::null_mut()) };
    library.symbol(function).map(|address| calls::run(env, || call(address))).transpose()
}

fn library_of(handle: i64) -> Option<Library> {
    // SAFETY: the JDK passes only handles that it has been given, until it unloads them.
    unsafe { Library::from_handle(handle as usize) }.filter(|_| handle != BUILT_IN)
}

fn unload(env: &mut Env, handle: i64, is_jni: bool) -> Result<()> {
    let Some(library) = library_of(handle) else { return Ok(()) };
    is_jni.then(|| notify(env, library, "JNI_OnUnload")).transpose()?;
    // SAFETY: the loader or the arena that the library belongs to has ended.
    calls::run(env, || unsafe { library.close() })
}

/// The search waits while another thread loads a library.
fn find(env: &mut Env, handle: i64, name: String) -> Result<i64> {
    Ok(library_of(handle).and_then(|library| env.blocking(|| library.symbol(&name))).unwrap_or(0) as i64)
}

/// The dynamic linker says of a library for another processor only that it does not exist.
fn possible_cause(path: &OsStr) -> Option<String> {
    const MACHINES: [(u16, &str); 7] = [
        (3, "IA 32"),
        (21, "Power PC 64 LE"),
        (22, "IBM System/390"),
        (40, "ARM"),
        (62, "AMD 64"),
        (183, "AARCH64"),
        (243, "RISCV64"),
    ];
    let own = if cfg!(target_arch = "aarch64") { "AARCH64" } else { "AMD 64" };
    let mut header = [0; 52];
    File::open(path).ok()?.read_exact(&mut header).ok()?;
    let is_little_endian = header[5] == 1;
    let machine = if is_little_endian { u16::from_le_bytes } else { u16::from_be_bytes }([header[18], header[19]]);
    let library = match MACHINES.iter().find(|known| known.0 == machine) {
        Some(&(_, name)) => (name != own).then(|| format!("{name} .so"))?,
        None => format!("this .so (machine code={machine:#x})"),
    };
    Some(format!(" (Possible cause: can't load {library} on a {own} platform)"))
}
