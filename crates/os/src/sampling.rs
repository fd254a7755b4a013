//! Interrupts threads while they use a processor, and says where they are.
//!
//! Each thread has a timer on its own CPU clock. The kernel looks at such timers only at its ticks, and only at those
//! of the thread that is running. So a thread gets at most a signal a tick, and none that breaks into its sleep.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::{fs, mem, ptr};

use crate::clocks::{CpuTime, own_thread_time, thread_clock, thread_time};
use crate::errors::{OsResult, checked};
use crate::signals;
use crate::threads::current_id;

/// Well below any kernel's tick.
const INTERVAL: libc::timespec = libc::timespec { tv_sec: 0, tv_nsec: 100_000 };
/// The handler's own frames count too.
const MAX_UNWOUND_FRAMES: u32 = 32;

/// A thread as its timer has found it.
pub struct Interruption {
    /// The processor time that this interruption stands for.
    pub nanoseconds: u64,
    pub instruction: usize,
    pub stack: usize,
    pub frame: usize,
    /// The register in which a C function gets its first argument.
    pub first_argument: usize,
    /// AArch64's link register.
    link: usize,
}

/// A call that has not returned.
#[derive(Clone, Copy)]
pub struct Call {
    /// The caller's frame pointer.
    pub frame: usize,
    pub return_address: usize,
}

struct Timer(libc::timer_t);

// SAFETY: it only names a timer of the process.
unsafe impl Send for Timer {}

struct Sampling {
    handler: OnceLock<fn(&Interruption)>,
    /// By the kernel's id of the thread. `None` unless sampling is going on.
    timers: Mutex<Option<BTreeMap<i32, Timer>>>,
    /// The nanoseconds that threads have used between their last signal and their end.
    left_over: AtomicI64,
}

static SAMPLING: Sampling =
    Sampling { handler: OnceLock::new(), timers: Mutex::new(None), left_over: AtomicI64::new(0) };

thread_local! {
    /// The thread's processor time, as far as it has been accounted for.
    static ACCOUNTED: AtomicI64 = const { AtomicI64::new(0) };
}

fn timers() -> MutexGuard<'static, Option<BTreeMap<i32, Timer>>> {
    SAMPLING.timers.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Has `handler` called on each thread that is followed, beginning with the calling one. Only one handler is ever used.
///
/// # Safety
/// It may run between any two instructions, so it must neither wait for a lock nor allocate.
pub unsafe fn start(handler: fn(&Interruption)) -> OsResult<()> {
    SAMPLING.handler.get_or_init(|| handler);
    account();
    // The unwinder sets itself up at its first use.
    call_from(0..0);
    signals::catch_fault(libc::SIGPROF, on_signal)?;
    signals::unblock(&[libc::SIGPROF]);
    *timers() = Some([(current_id(), Timer::of(current_id())?)].into());
    Ok(())
}

pub fn stop() {
    timers().take();
}

/// For a new thread, which may not live until the next [`follow_all`].
pub fn follow_own_thread() {
    if let Some(timers) = &mut *timers() {
        timers.extend(Timer::of(current_id()).map(|timer| (current_id(), timer)));
    }
}

/// For a thread that is about to end.
pub fn hand_on_own_time() {
    SAMPLING.left_over.fetch_add(account().0, Relaxed);
}

/// Follows the threads that have started, and forgets those that have ended. Returns how many there are.
pub fn follow_all() -> usize {
    let (Some(timers), Ok(threads)) = (&mut *timers(), fs::read_dir("/proc/self/task")) else { return 0 };
    let mut known = mem::take(timers);
    let threads = threads.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    timers
        .extend(threads.filter_map(|thread| Some((thread, known.remove(&thread).or_else(|| Timer::of(thread).ok())?))));
    // The listing may pass over a thread while others end.
    timers.extend(known.into_iter().filter(|&(thread, _)| thread_time(thread, CpuTime::Total).is_some()));
    timers.len()
}

/// As much of it as the kernel keeps. `None` if the thread has ended.
pub fn thread_name(thread: i32) -> Option<String> {
    let name = fs::read(format!("/proc/self/task/{thread}/comm")).ok()?;
    Some(String::from_utf8_lossy(name.strip_suffix(b"\n")?).into())
}

/// Whether a thread has a processor, or waits for nothing but one.
pub fn is_runnable(thread: i32) -> bool {
    // The state follows the name, which is in brackets.
    let status = fs::read(format!("/proc/self/task/{thread}/stat")).unwrap_or_default();
    status.rsplit(|&byte| byte == b')').next().is_some_and(|rest| rest.starts_with(b" R"))
}

impl Timer {
    fn of(thread: i32) -> OsResult<Timer> {
        // SAFETY: zeros are a valid `sigevent`, and the pointers are to locals.
        unsafe {
            let (mut event, mut id): (libc::sigevent, _) = (mem::zeroed(), ptr::null_mut());
            (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_THREAD_ID, libc::SIGPROF);
            event.sigev_notify_thread_id = thread;
            checked(libc::timer_create(thread_clock(thread, CpuTime::Total), &mut event, &mut id))?;
            let (timer, times) = (Timer(id), libc::itimerspec { it_interval: INTERVAL, it_value: INTERVAL });
            checked(libc::timer_settime(id, 0, &times, ptr::null_mut())).map(|_| timer)
        }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // SAFETY: the timer exists, and is not used again.
        unsafe { libc::timer_delete(self.0) };
    }
}

extern "C" fn on_signal(_: c_int, _: &libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes the interrupted thread's context.
    let registers = unsafe { &(*context.cast::<libc::ucontext_t>()).uc_mcontext };
    #[cfg(target_arch = "x86_64")]
    let words = [libc::REG_RIP, libc::REG_RSP, libc::REG_RBP, libc::REG_RDI, libc::REG_RIP]
        .map(|register| registers.gregs[register as usize]);
    #[cfg(target_arch = "aarch64")]
    let words = [registers.pc, registers.sp, registers.regs[29], registers.regs[0], registers.regs[30]];
    let [instruction, stack, frame, first_argument, link] = words.map(|word| word as usize);
    // On a busy machine a thread can run between ticks, so the time is measured. A thread's first signal also stands
    // for what others have left over, and so for those that were too short to get any.
    let (time, is_first) = account();
    let nanoseconds = (time + if is_first { SAMPLING.left_over.swap(0, Relaxed) } else { 0 }) as u64;
    let interruption = Interruption { nanoseconds, instruction, stack, frame, first_argument, link };
    SAMPLING.handler.get().inspect(|handler| handler(&interruption));
}

/// The calling thread's processor time since it was last accounted for, and whether that has never happened.
fn account() -> (i64, bool) {
    let now = own_thread_time();
    let before = ACCOUNTED.with(|accounted| accounted.fetch_max(now, Relaxed));
    ((now - before).max(0), before == 0)
}

impl Interruption {
    /// The call of the interrupted function, which must keep a frame pointer. `code` is its next four bytes, and `read`
    /// gets a word of the stack.
    pub fn call(&self, code: [u8; 4], read: impl Fn(usize) -> Option<usize>) -> Option<Call> {
        // At its very start and its very end, the frame pointer is the caller's.
        let return_address = match (cfg!(target_arch = "x86_64"), code, u32::from_le_bytes(code)) {
            // `push rbp` and `ret`
            (true, [0x55 | 0xc3, ..], _) => read(self.stack)?,
            // `mov rbp, rsp`
            (true, [0x48, 0x89, 0xe5, _] | [0x48, 0x8b, 0xec, _], _) => read(self.stack + 8)?,
            // `stp x29, x30, [sp, #-16]!`, `mov x29, sp` and `ret`
            (false, _, 0xa9bf_7bfd | 0x9100_03fd | 0xd65f_03c0) => self.link,
            _ => return Call::of_frame(self.frame, read),
        };
        Some(Call { frame: self.frame, return_address })
    }
}

impl Call {
    /// The call that has made the frame at a frame pointer.
    pub fn of_frame(pointer: usize, read: impl Fn(usize) -> Option<usize>) -> Option<Call> {
        Some(Call { frame: read(pointer)?, return_address: read(pointer + 8)? })
    }
}

/// The calling thread's newest call from `code`, if only a few functions lie above it. Those need no frame pointers, as
/// their unwind tables are read. A handler may use this, unless it may have interrupted the loader or the unwinder.
pub fn call_from(code: Range<usize>) -> Option<Call> {
    const FRAME_REGISTER: c_int = if cfg!(target_arch = "x86_64") { 6 } else { 29 };
    struct Search {
        code: Range<usize>,
        frames: u32,
        found: Option<Call>,
    }
    unsafe extern "C" {
        fn _Unwind_Backtrace(visit: extern "C" fn(*mut c_void, *mut c_void) -> c_int, data: *mut c_void) -> c_int;
        fn _Unwind_GetIP(context: *mut c_void) -> usize;
        fn _Unwind_GetGR(context: *mut c_void, register: c_int) -> usize;
    }
    extern "C" fn visit(context: *mut c_void, search: *mut c_void) -> c_int {
        // SAFETY: the unwinder passes its context and our search. It knows the registers that a callee must preserve.
        unsafe {
            let (search, return_address) = (&mut *search.cast::<Search>(), _Unwind_GetIP(context));
            if search.code.contains(&return_address) {
                search.found = Some(Call { frame: _Unwind_GetGR(context, FRAME_REGISTER), return_address });
            }
            search.frames += 1;
            (search.found.is_some() || search.frames == MAX_UNWOUND_FRAMES).into()
        }
    }
    let mut search = Search { code, frames: 0, found: None };
    // SAFETY: the search outlives the call.
    unsafe { _Unwind_Backtrace(visit, (&raw mut search).cast()) };
    search.found
}
