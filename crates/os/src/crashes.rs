//! Says where the process has crashed, before it ends.

use std::ffi::{c_int, c_void};
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crate::memory::Region;
use crate::signals::{self, Disposition};

const SIGNALS: [(c_int, &str); 5] = [
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGABRT, "SIGABRT"),
];
const FAULTS: [c_int; 3] = [libc::SIGSEGV, libc::SIGILL, libc::SIGFPE];
/// A report allocates, and so never ends if the crash came from within the allocator.
const SECONDS_TO_REPORT: u32 = 10;
const SIGNAL_STACK_SIZE: usize = 256 << 10;

pub struct Crash {
    pub signal: &'static str,
    /// The address of the instruction.
    pub place: usize,
    /// The address that it tried to use.
    pub access: Option<usize>,
}

struct Watch {
    report: fn(Crash),
    earlier: [libc::sigaction; SIGNALS.len()],
}

static WATCH: OnceLock<Watch> = OnceLock::new();
static LAST_WORD: OnceLock<(fn(), [libc::sigaction; FAULTS.len()])> = OnceLock::new();

/// From now on, a crash that no earlier handler deals with is reported on the thread that has crashed, and then the
/// process aborts. Only the first call has an effect.
pub fn watch(report: fn(Crash)) {
    WATCH.get_or_init(|| Watch { report, earlier: SIGNALS.map(|(signal, _)| install(signal, on_signal)) });
}

/// Runs `last_word` when a thread faults, and then lets the fault take its course. It runs in a signal handler, on a
/// small stack, so it should not allocate. Only the first call has an effect.
pub fn before_crash(last_word: fn()) {
    LAST_WORD.get_or_init(|| (last_word, FAULTS.map(|signal| install(signal, on_fault))));
}

type Handler = extern "C" fn(c_int, &libc::siginfo_t, *mut c_void);

/// Returns the action that was there.
fn install(signal: c_int, handler: Handler) -> libc::sigaction {
    // SAFETY: zeros are a valid `sigaction`, and the handler has the signature that the flags announce.
    unsafe {
        let mut earlier: libc::sigaction = std::mem::zeroed();
        let (sa_sigaction, sa_flags) = (handler as usize, libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART);
        libc::sigaction(signal, &libc::sigaction { sa_sigaction, sa_flags, ..earlier }, &mut earlier);
        earlier
    }
}

/// Offers a signal to the handler that was there before, and says whether that has dealt with it.
fn pass_on(earlier: &libc::sigaction, signal: c_int, info: &libc::siginfo_t, context: *mut c_void) -> bool {
    if earlier.sa_flags & libc::SA_SIGINFO == 0 || [libc::SIG_DFL, libc::SIG_IGN].contains(&earlier.sa_sigaction) {
        return false;
    }
    // SAFETY: the flag says that the handler has this signature.
    let handler = unsafe { std::mem::transmute::<usize, Handler>(earlier.sa_sigaction) };
    handler(signal, info, context);
    // That is how a handler gives up.
    signals::disposition(signal) != Ok(Disposition::Default)
}

extern "C" fn on_signal(signal: c_int, info: &libc::siginfo_t, context: *mut c_void) {
    let mut earlier = SIGNALS.iter().zip(&WATCH.wait().earlier);
    if !earlier.any(|(known, earlier)| known.0 == signal && pass_on(earlier, signal, info, context)) {
        give_up(signal, info, context);
    }
}

extern "C" fn on_fault(signal: c_int, info: &libc::siginfo_t, context: *mut c_void) {
    let (last_word, earlier) = LAST_WORD.wait();
    if !FAULTS.iter().zip(earlier).any(|(&known, earlier)| known == signal && pass_on(earlier, signal, info, context)) {
        last_word();
        _ = signals::set_disposition(signal, Disposition::Default);
        // It stays blocked until the outermost handler returns.
        signals::raise(signal);
    }
}

/// For a handler that cannot repair its fault. The process ends when the handler returns, if not before.
pub(crate) fn give_up(signal: c_int, info: &libc::siginfo_t, context: *mut c_void) {
    static IS_REPORTING: AtomicBool = AtomicBool::new(false);
    let Some((watch, &(_, name))) = WATCH.get().zip(SIGNALS.iter().find(|known| known.0 == signal)) else {
        _ = signals::set_disposition(signal, Disposition::Default);
        return signals::raise(signal);
    };
    while IS_REPORTING.swap(true, SeqCst) {
        std::thread::park();
    }
    // SAFETY: the kernel has passed a context, and with these signals an address. An alarm touches no memory.
    let (registers, access) = unsafe {
        libc::alarm(SECONDS_TO_REPORT);
        let has_address = matches!(signal, libc::SIGSEGV | libc::SIGBUS) && info.si_code > 0;
        (&(*context.cast::<libc::ucontext_t>()).uc_mcontext, has_address.then(|| info.si_addr() as usize))
    };
    #[cfg(target_arch = "x86_64")]
    let place = registers.gregs[libc::REG_RIP as usize] as usize;
    #[cfg(target_arch = "aarch64")]
    let place = registers.pc as usize;
    (watch.report)(Crash { signal: name, place, access });
    abort_silently();
}

/// Ends the process with `SIGABRT`, and no report.
pub fn abort_silently() -> ! {
    _ = signals::set_disposition(libc::SIGABRT, Disposition::Default);
    std::process::abort()
}

/// Lets the thread that made it handle the overflow of its own stack. That thread must be the one to drop it.
pub struct SignalStack {
    memory: Region,
    earlier: libc::stack_t,
}

impl SignalStack {
    pub fn install() -> io::Result<SignalStack> {
        let memory = Region::reserve(SIGNAL_STACK_SIZE)?;
        let own = libc::stack_t { ss_sp: memory.as_ptr().cast(), ss_flags: 0, ss_size: SIGNAL_STACK_SIZE };
        let mut earlier = own;
        // SAFETY: the memory stays mapped for as long as it is the thread's signal stack.
        crate::errors::checked(unsafe { libc::sigaltstack(&own, &mut earlier) })?;
        Ok(SignalStack { memory, earlier })
    }
}

impl Drop for SignalStack {
    fn drop(&mut self) {
        let mut current = self.earlier;
        // SAFETY: the earlier stack is put back only if its owner has not given it up meanwhile.
        unsafe {
            libc::sigaltstack(std::ptr::null(), &mut current);
            if current.ss_sp == self.memory.as_ptr().cast() {
                libc::sigaltstack(&self.earlier, std::ptr::null_mut());
            }
        }
    }
}
