//! The JDK's own libraries: those that Rust stands in for, those that are refused, and what the rest need of a VM.

use std::ffi::{CString, c_char};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use os::library::Library;
use os::locale::LOCALE;
use runtime::native::Native;
use runtime::objects::known::CLASS_LOADER;
use runtime::threads::NativeContext;
use runtime::{Env, Result, exception, natives, throw, vm};

use crate::jni::invocation;
use crate::{calls, crash};

const BUILT_IN: &[&str] =
    &["java", "zip", "nio", "net", "extnet", "jimage", "management", "management_ext", "prefs", "instrument"];
const REFUSED: &[(&str, &str)] =
    &[("awt_xawt", "windows"), ("jawt", "windows"), ("splashscreen", "windows"), ("sctp", "SCTP")];

/// The runtime makes these methods native, so that the JDK draws only into images, whether or not there is a display.
pub static GRAPHICS_NATIVES: &[Native] = natives![
    "getDefaultHeadlessProperty" => |_: &mut Env| Ok(true),
    "getDefaultHeadlessMessage" => |_: &mut Env| Ok("Stacklift does not support windows, only drawing into images"),
];

/// A library that is asked for by its name is the JDK's if that has one. Saying so at once spares a search.
pub fn find_built_in(env: &mut Env, file: String) -> Result<Option<&'static str>> {
    // Past this method and its caller, `System.load` comes straight from `ClassLoader`.
    let mut depth = 0;
    let asker = env.thread().walk(|frame| {
        depth += 1;
        if depth < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(frame.method.holder()) }
    });
    if asker == Some(CLASS_LOADER.get()) { Ok(None) } else { built_in(&file) }
}

/// For a library that is asked for by its real path, and so may be another with the name of one of the JDK's.
pub fn is_built_in(path: &Path) -> Result<bool> {
    let file = path.file_name().unwrap_or_default();
    let is_jdks = vm().config.java_home.join("lib").join(file).canonicalize().is_ok_and(|own| own == path);
    Ok(is_jdks && built_in(&file.to_string_lossy())?.is_some())
}

fn built_in(file: &str) -> Result<Option<&'static str>> {
    let name = file.strip_prefix("lib").and_then(|name| name.strip_suffix(".so"));
    match REFUSED.iter().find(|refused| Some(refused.0) == name) {
        Some((_, feature)) => {
            throw!(UnsatisfiedLinkError, "Stacklift does not support {feature}, so it cannot load {file}")
        }
        None => Ok(BUILT_IN.iter().copied().find(|&built_in| Some(built_in) == name)),
    }
}

/// Makes the VM known as `libjvm.so`. Most of the JDK's libraries need one, and so does the `libjava.so` that has their
/// helpers. Its native methods are never called, but it is not loaded unless all that they name exists.
pub fn define_libjvm() -> Result<()> {
    static DEFINED: OnceLock<Result<()>> = OnceLock::new();
    let define = || {
        // HotSpot brings it along, so libraries that forget to ask for it work there.
        Library::share_math();
        let [print, format] = os::library::formatting_functions();
        let mut symbols = vec![
            ("JNI_CreateJavaVM", invocation::create_vm as *const () as usize),
            ("JNI_GetCreatedJavaVMs", invocation::created_vms as *const () as usize),
            ("JNI_GetDefaultJavaVMInitArgs", invocation::default_arguments as *const () as usize),
            ("JVM_IsStaticallyLinked", zero as *const () as usize),
            ("JVM_MaxObjectInspectionAge", zero as *const () as usize),
            ("jio_vfprintf", print),
            ("jio_vsnprintf", format),
        ];
        let libjava = std::fs::read(vm().config.java_home.join("lib/libjava.so")).unwrap_or_default();
        let names = libjava.split(|&byte| byte == 0).filter(|text| text.starts_with(b"JVM_"));
        for name in names.filter_map(|name| str::from_utf8(name).ok()) {
            if symbols.iter().all(|symbol| symbol.0 != name) {
                symbols.push((name, missing as *const () as usize));
            }
        }
        Library::define("libjvm.so", "SUNWprivate_1.1", &symbols)
            .map_err(|error| exception!(UnsatisfiedLinkError, "cannot stand in for libjvm.so: {error}"))
    };
    DEFINED.get_or_init(define).clone()
}

extern "C" fn zero() -> i64 {
    0
}

extern "C" fn missing() {
    crash::abort("Error: native code has called a JVM_ function, which is HotSpot's own and no part of JNI".into())
}

/// If `library` has brought `libjava.so` with it, tells that how to convert file names.
pub fn prepare_libjava(env: &mut Env, library: Library) -> Result<()> {
    type Initialize = unsafe extern "C" fn(&NativeContext, *const c_char);
    static IS_PREPARED: AtomicBool = AtomicBool::new(false);
    let is_libjava = !IS_PREPARED.load(Relaxed) && library.symbol("JNU_NewStringPlatform").is_some();
    if let Some(address) = library.symbol("InitializeEncoding").filter(|_| is_libjava) {
        let encoding = CString::new(LOCALE.name_encoding()).unwrap_or_default();
        // SAFETY: that is the function's signature in every JDK that is supported. A second call would do no harm.
        let call =
            |context: &_| unsafe { std::mem::transmute::<usize, Initialize>(address)(context, encoding.as_ptr()) };
        calls::run(env, || NativeContext::with_current(call))?;
        IS_PREPARED.store(true, Relaxed);
    }
    Ok(())
}
