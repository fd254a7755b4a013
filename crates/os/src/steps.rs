//! Runs a piece of machine code one instruction at a time, to check what is said about it.
//!
//! Each instruction is replaced by a trap. When one is reached, its instruction is put back, and the trap of the one
//! before. Unlike `ptrace`, this works under emulation too, and what the code calls runs at full speed.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::sync::Mutex;

use crate::errors::OsResult;

const TRAP: &[u8] = if cfg!(target_arch = "x86_64") { &[0xcc] } else { &0xd420_0000u32.to_le_bytes() };

/// The processor, as an instruction is about to find it.
pub struct Registers<'a>(&'a libc::mcontext_t);

/// Hears of each instruction, by its address, and says whether it wants to hear of more.
type Observer = Box<dyn FnMut(usize, &Registers) -> bool + Send>;

struct Stepped {
    /// What each trap has replaced.
    originals: BTreeMap<usize, [u8; TRAP.len()]>,
    /// The instruction that has been put back.
    running: Option<usize>,
    observer: Observer,
}

static STEPPED: Mutex<Vec<Stepped>> = Mutex::new(Vec::new());

/// Calls `observer` before each of these instructions runs, on the thread that runs it.
///
/// # Safety
/// Each address must be the start of an instruction in writable code that is never freed. No thread may be running the
/// code now, and only one at a time from now on. The code must hold no lock that `observer` or the allocator takes.
pub unsafe fn watch(instructions: impl Iterator<Item = usize>, observer: Observer) -> OsResult<()> {
    crate::signals::catch_fault(libc::SIGTRAP, on_trap)?;
    let replace = |address: usize| {
        // SAFETY: the caller's promise.
        let original = unsafe { (address as *const [u8; TRAP.len()]).read() };
        // SAFETY: likewise.
        unsafe { patch(address, TRAP) };
        (address, original)
    };
    let stepped = Stepped { originals: instructions.map(replace).collect(), running: None, observer };
    STEPPED.lock().expect("a panic in the handler aborts").push(stepped);
    Ok(())
}

/// # Safety
/// As for [`watch`].
unsafe fn patch(address: usize, bytes: &[u8]) {
    // SAFETY: the caller's promise.
    unsafe { (address as *mut u8).copy_from(bytes.as_ptr(), bytes.len()) };
    // SAFETY: it has just been written, so it is mapped.
    unsafe { crate::memory::flush_code(address..address + bytes.len()) };
}

extern "C" fn on_trap(_: c_int, _: &libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes the interrupted thread's context, which is the handler's until it returns.
    let context = unsafe { &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext };
    let address = rewind(context);
    let mut all = STEPPED.lock().expect("a panic in the handler aborts");
    let stepped = all.iter_mut().rfind(|stepped| stepped.originals.contains_key(&address));
    let Stepped { originals, running, observer } = stepped.expect("there are no other traps");
    let goes_on = observer(address, &Registers(context));
    // SAFETY: these are addresses that `watch` was given.
    unsafe {
        running.replace(address).into_iter().for_each(|before| patch(before, TRAP));
        let restored = if goes_on { originals.range(address..=address) } else { originals.range(..) };
        restored.for_each(|(&address, original)| patch(address, original));
    }
}

/// Has the thread go on at the trap's own address, and returns that.
#[cfg(target_arch = "x86_64")]
fn rewind(context: &mut libc::mcontext_t) -> usize {
    context.gregs[libc::REG_RIP as usize] -= 1;
    context.gregs[libc::REG_RIP as usize] as usize
}

#[cfg(target_arch = "aarch64")]
fn rewind(context: &mut libc::mcontext_t) -> usize {
    context.pc as usize
}

impl Registers<'_> {
    /// The low 64 bits of a register, such as `rcx`, `xmm3` or `rsp`.
    #[cfg(target_arch = "x86_64")]
    pub fn get(&self, name: &str) -> Option<u64> {
        const IN_ORDER: [&str; 16] = [
            "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "rdi", "rsi", "rbp", "rbx", "rdx", "rax", "rcx",
            "rsp",
        ];
        if let Some(number) = name.strip_prefix("xmm") {
            // SAFETY: a signal's context always points to the state of these registers.
            let [low, high, ..] = unsafe { &*self.0.fpregs }._xmm.get(number.parse::<usize>().ok()?)?.element;
            return Some(u64::from(high) << 32 | u64::from(low));
        }
        IN_ORDER.iter().position(|&known| known == name).map(|index| self.0.gregs[index] as u64)
    }

    /// The low 64 bits of a register, such as `x2`, `v3` or `sp`.
    #[cfg(target_arch = "aarch64")]
    pub fn get(&self, name: &str) -> Option<u64> {
        match name.split_at_checked(1)? {
            ("s", "p") => Some(self.0.sp),
            ("f", "p") => Some(self.0.regs[29]),
            ("x", number) => self.0.regs.get(number.parse::<usize>().ok()?).copied(),
            ("v" | "d", number) => {
                let number = number.parse::<usize>().ok().filter(|&number| number < 32)?;
                let records = (std::ptr::from_ref(&self.0.pstate).addr() + 8).next_multiple_of(16);
                // SAFETY: the first record after `pstate` has 16 bytes of header, and then the 32 vector registers.
                Some(unsafe { std::ptr::from_ref(self.0).with_addr(records + 16 + 16 * number).cast::<u64>().read() })
            }
            _ => None,
        }
    }
}
