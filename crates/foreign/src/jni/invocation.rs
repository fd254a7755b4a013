//! The invocation interface: the `JavaVM`, through which any thread finds its `JNIEnv`.

use std::ffi::c_char;

use runtime::threads::attached::{self, Attached};
use runtime::threads::{NativeContext, lifecycle};
use runtime::{Env, KnownClass, Obj, Result, vm};

use super::function::{FromC, Pointer, Status, Text};
use super::references::Reference;
use crate::attachment;

const OK: i32 = 0;
const ERROR: i32 = -1;
const DETACHED: i32 = -2;
const WRONG_VERSION: i32 = -3;
const EXISTS: i32 = -5;

const VERSION_1_1: i32 = 0x1_0001;

type Out = *mut *const NativeContext;

#[repr(C)]
struct Functions {
    reserved: [usize; 3],
    destroy: extern "C" fn() -> i32,
    attach: unsafe extern "C" fn(usize, Out, Option<&ThreadDescription>) -> i32,
    detach: extern "C" fn() -> i32,
    get_env: unsafe extern "C" fn(usize, Out, i32) -> i32,
    attach_as_daemon: unsafe extern "C" fn(usize, Out, Option<&ThreadDescription>) -> i32,
}

#[repr(C)]
pub struct JavaVm(&'static Functions);

pub static JAVA_VM: JavaVm = JavaVm(&Functions {
    reserved: [0; 3],
    destroy,
    attach: attach::<false>,
    detach,
    get_env,
    attach_as_daemon: attach::<true>,
});

/// The versions that the JDK's own VM knows, oldest first. From 9 on, each is numbered after the JDK that brought it.
fn versions() -> impl Iterator<Item = i32> {
    let numbered = [9, 10, 19, 20, 21, 24].into_iter().filter(|&release| release <= vm().config.java_release);
    [VERSION_1_1, 0x1_0002, 0x1_0004, 0x1_0006, 0x1_0008].into_iter().chain(numbered.map(|it| i32::from(it) << 16))
}

pub fn is_supported_version(version: i32) -> bool {
    versions().any(|known| known == version)
}

pub(super) fn version(_: &mut Env) -> Result<Option<i32>> {
    Ok(versions().last())
}

pub(super) fn java_vm(_: &mut Env, to: Pointer<&JavaVm>) -> Result<Status> {
    to.give(&JAVA_VM);
    Ok(Status)
}

/// # Safety
/// `to` must be fit to write to.
unsafe extern "C" fn get_env(_: usize, to: Out, version: i32) -> i32 {
    let (context, status) = match NativeContext::with_current(std::ptr::from_ref) {
        None => (std::ptr::null(), DETACHED),
        Some(_) if !is_supported_version(version) => (std::ptr::null(), WRONG_VERSION),
        Some(context) => (context, OK),
    };
    // SAFETY: the caller's promise.
    unsafe { to.write(context) };
    status
}

/// A `JavaVMAttachArgs`.
#[repr(C)]
struct ThreadDescription {
    version: i32,
    name: *const c_char,
    group: Reference,
}

/// # Safety
/// `to` must be fit to write to, and the description hold a C string and a global reference, or nulls.
unsafe extern "C" fn attach<const IS_DAEMON: bool>(vm: usize, to: Out, description: Option<&ThreadDescription>) -> i32 {
    static GROUP: KnownClass = KnownClass::new("java/lang/ThreadGroup");
    let description = description.filter(|description| is_supported_version(description.version));
    let (name, group) = description.map_or((std::ptr::null(), Reference::NULL), |it| (it.name, it.group));
    // SAFETY: the caller's promise.
    unsafe {
        let is_attached = attachment::attach(|env| {
            let (name, group) = (Text::from_c(env, name)?.string(), Option::<Obj>::from_c(env, group)?);
            attached::attach_as(env, name.as_deref(), group.filter(|group| group.is_instance(GROUP.get())), IS_DAEMON)
        });
        if is_attached { get_env(vm, to, VERSION_1_1) } else { ERROR }
    }
}

extern "C" fn detach() -> i32 {
    if attachment::detach() { OK } else { ERROR }
}

/// Waits for the other threads that are not daemons, and runs the shutdown hooks.
extern "C" fn destroy() -> i32 {
    let work = |env: &mut Env| {
        attached::shut_down(env);
        // If it has run hooks it is a Java thread, for whose end the main thread waits.
        if env.thread().object(env).is_some() {
            lifecycle::finish(env);
        }
    };
    // SAFETY: the thread is new.
    let shut_down = |thread: Attached| unsafe { thread.resume(work) };
    if attachment::detach() && Attached::new().map(shut_down).is_ok() { OK } else { ERROR }
}

/// `JNI_CreateJavaVM`: a process has one VM.
pub extern "C" fn create_vm() -> i32 {
    EXISTS
}

/// `JNI_GetCreatedJavaVMs`.
pub extern "C" fn created_vms(first: Option<&mut *const JavaVm>, room: i32, count: Option<&mut i32>) -> i32 {
    first.filter(|_| room > 0).into_iter().for_each(|first| *first = &JAVA_VM);
    count.into_iter().for_each(|count| *count = 1);
    OK
}

/// `JNI_GetDefaultJavaVMInitArgs`, whose argument starts with the version that it asks about.
pub extern "C" fn default_arguments(version: &i32) -> i32 {
    if is_supported_version(*version) && *version != VERSION_1_1 { OK } else { ERROR }
}
