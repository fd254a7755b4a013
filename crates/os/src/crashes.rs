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

/// From now on, a crash that no earlier handler deals with is reported on the thread that has crashed, and then the
/// process aborts. Only the first call has an effect.
pub fn watch(report: fn(Crash)) {
    // SAFETY: zeros are a valid `sigaction`, and the handler has the signature that the flags announce.
    let install = |(signal, _)| unsafe {
        let mut earlier: libc::sigaction = std::mem::zeroed();
        let (sa_sigaction, sa_flags) =
            (on_signal as *const () as usize, libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART);
        libc::sigaction(signal, &libc::sigaction { sa_sigaction, sa_flags, ..earlier }, &mut earlier);
        earlier
    };
    WATCH.get_or_init(|| Watch { report, earlier: SIGNALS.map(install) });
}

type Handler = extern "C" fn(c_int, &libc::siginfo_t, *mut c_void);

extern "C" fn on_signal(signal: c_int, info: &libc::siginfo_t, context: *mut c_void) {
    let earlier = SIGNALS.iter().zip(&WATCH.wait().earlier).find(|(known, _)| known.0 == signal).map(|pair| pair.1);
    if let Some(earlier) = earlier.filter(|earlier| earlier.sa_flags & libc::SA_SIGINFO != 0)
        && ![libc::SIG_DFL, libc::SIG_IGN].contains(&earlier.sa_sigaction)
    {
        // SAFETY: the flag says that the handler has this signature.
        let handler = unsafe { std::mem::transmute::<usize, Handler>(earlier.sa_sigaction) };
        handler(signal, info, context);
        // That is how a handler gives up.
        if signals::disposition(signal) != Ok(Disposition::Default) {
            return;
        }
    }
    give_up(signal, info, context);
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
