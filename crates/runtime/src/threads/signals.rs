//! How one thread wakes another from `park`, `sleep` or `wait`.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use parking_lot::RwLock;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Signal: u8 {
        const UNPARK = 1;
        const NOTIFY = 2;
        /// Only a hint to look at the `interrupted` field of the Java object.
        const INTERRUPT = 4;
        /// A spare thread has been given a `java.lang.Thread` to run.
        const WORK = 8;
    }
}

/// Set beside the signals while their thread may be asleep.
const SLEEPING: u32 = 1 << u8::BITS;

/// One word, so that a woken thread needs no lock from the thread that it has just preempted.
#[derive(Default)]
pub struct Signals(AtomicU32);

impl Signals {
    pub fn raise(&self, signal: Signal) {
        let bits = u32::from(signal.bits());
        let before = self.0.fetch_or(bits, SeqCst);
        if before & SLEEPING != 0 && before & bits != bits {
            self.futex(libc::FUTEX_WAKE, 1, None);
        }
    }

    /// Lowers `wanted`, and says whether any of it was raised.
    pub fn take(&self, wanted: Signal) -> bool {
        let bits = u32::from(wanted.bits());
        self.0.fetch_and(!bits, SeqCst) & bits != 0
    }

    /// Waits for any of `wanted`, or until the deadline. Lowers nothing. Only the signals' own thread may wait.
    pub fn wait(&self, wanted: Signal, deadline: Option<Instant>) {
        loop {
            let word = self.0.fetch_or(SLEEPING, SeqCst) | SLEEPING;
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if word & u32::from(wanted.bits()) != 0 || left == Some(Duration::ZERO) {
                break;
            }
            self.futex(libc::FUTEX_WAIT, word, left);
        }
        self.0.fetch_and(!SLEEPING, SeqCst);
    }

    fn futex(&self, operation: i32, value: u32, timeout: Option<Duration>) {
        let timeout =
            timeout.map(|left| libc::timespec { tv_sec: left.as_secs() as _, tv_nsec: left.subsec_nanos().into() });
        let timeout = timeout.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
        // SAFETY: the kernel only reads the word and the timeout, which outlast the call.
        unsafe {
            libc::syscall(libc::SYS_futex, self.0.as_ptr(), operation | libc::FUTEX_PRIVATE_FLAG, value, timeout)
        };
    }
}

/// The signals of each living thread, by its id. An id is used again once its thread has ended.
pub static BY_ID: RwLock<Vec<Option<Arc<Signals>>>> = RwLock::new(Vec::new());
