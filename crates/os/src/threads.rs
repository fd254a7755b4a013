//! Native threads, and the word that one sleeps on.

use std::ffi::{CString, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use rustix::thread::futex;

/// Linux keeps this many bytes of a thread's name.
const MAX_NAME: usize = 15;

/// `std::thread` maps a signal stack once the thread is running, and aborts the process if that fails. A program
/// that starts too many threads must get an error instead, so these threads have none.
pub fn spawn_detached(name: &str, stack_size: usize, body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let name = CString::new(&name[..name.floor_char_boundary(MAX_NAME)]).unwrap_or_default();
    create(stack_size, move || {
        // SAFETY: the name is short enough, and ends with a zero.
        unsafe { libc::pthread_setname_np(libc::pthread_self(), name.as_ptr()) };
        body();
    })
}

fn create<F: FnOnce() + Send + 'static>(stack_size: usize, body: F) -> io::Result<()> {
    extern "C" fn run<F: FnOnce()>(body: *mut c_void) -> *mut c_void {
        // SAFETY: `create` gave this thread the box.
        unsafe { Box::from_raw(body.cast::<F>())() };
        std::ptr::null_mut()
    }
    let (body, mut attributes, mut thread) = (Box::into_raw(Box::new(body)), MaybeUninit::uninit(), 0);
    let attributes = attributes.as_mut_ptr();
    // SAFETY: the attributes are initialised first and destroyed last. The box is taken back only if no thread has it.
    unsafe {
        libc::pthread_attr_init(attributes);
        libc::pthread_attr_setdetachstate(attributes, libc::PTHREAD_CREATE_DETACHED);
        libc::pthread_attr_setstacksize(attributes, stack_size.next_multiple_of(rustix::param::page_size()));
        let error = libc::pthread_create(&mut thread, attributes, run::<F>, body.cast());
        libc::pthread_attr_destroy(attributes);
        if error != 0 {
            drop(Box::from_raw(body));
            return Err(io::Error::from_raw_os_error(error));
        }
    }
    Ok(())
}

/// The addresses of the calling thread's stack, without its guard.
pub fn own_stack() -> io::Result<std::ops::Range<usize>> {
    let (mut attributes, mut start, mut size) = (MaybeUninit::uninit(), std::ptr::null_mut(), 0);
    // SAFETY: the attributes are used only once they have been filled in, and are destroyed last.
    unsafe {
        if let error @ 1.. = libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) {
            return Err(io::Error::from_raw_os_error(error));
        }
        libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    Ok(start as usize..start as usize + size)
}

/// The kernel's id of the calling thread.
pub fn current_id() -> i32 {
    // SAFETY: the call has no arguments and cannot fail.
    unsafe { libc::gettid() }
}

/// Sleeps if `word` holds `value`, until [`wake_one`], the timeout, or for no reason.
pub fn sleep_on(word: &AtomicU32, value: u32, timeout: Option<Duration>) {
    let timeout = timeout.and_then(|timeout| timeout.try_into().ok());
    _ = futex::wait(word, futex::Flags::PRIVATE, value, timeout.as_ref());
}

pub fn wake_one(word: &AtomicU32) {
    _ = futex::wake(word, futex::Flags::PRIVATE, 1);
}
