//! An encoded instruction.

use std::cell::UnsafeCell;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::{Acquire, Release};

use parking_lot::Mutex;
use runtime::Slot;

use crate::operation::Operation;

/// Linking changes an instruction once: it writes `x` and `y`, which nothing reads until then, and last the opcode.
/// Fusing changes only the opcode.
#[repr(C, align(16))]
pub struct Op {
    opcode: AtomicU16,
    pub a: u16,
    pub b: u16,
    pub c: u16,
    words: UnsafeCell<[u32; 2]>,
}

/// The operands of an instruction that is being made.
#[derive(Clone, Copy, Default)]
pub struct Operands {
    pub a: u16,
    pub b: u16,
    pub c: u16,
    pub x: u32,
    pub y: u32,
}

impl Operands {
    pub fn with_immediate(self, bits: u64) -> Operands {
        Operands { x: bits as u32, y: (bits >> 32) as u32, ..self }
    }

    pub fn with_bc(self, bits: u32) -> Operands {
        Operands { b: bits as u16, c: (bits >> 16) as u16, ..self }
    }
}

impl Op {
    pub fn new(operation: Operation, Operands { a, b, c, x, y }: Operands) -> Op {
        Op { opcode: operation.opcode().into(), a, b, c, words: [x, y].into() }
    }

    /// # Safety
    /// `address` must be that of an instruction.
    #[inline(always)]
    pub unsafe fn at(address: u32) -> &'static Op {
        // SAFETY: the caller's promise.
        unsafe { &*(address as usize as *const Op) }
    }

    #[inline(always)]
    pub fn address(&self) -> u32 {
        std::ptr::from_ref(self) as usize as u32
    }

    #[inline(always)]
    pub fn opcode(&self) -> u16 {
        // On x86-64 every load acquires, and a plain one spares each dispatch a second zero extension.
        if cfg!(target_arch = "x86_64") {
            // SAFETY: the pointer comes from a reference.
            unsafe { self.opcode.as_ptr().read_volatile() }
        } else {
            self.opcode.load(Acquire)
        }
    }

    #[inline]
    pub fn operation(&self) -> Operation {
        Operation::of(self.opcode())
    }

    #[inline(always)]
    pub fn x(&self) -> u32 {
        // SAFETY: the word was last written before the opcode that led here.
        unsafe { (*self.words.get())[0] }
    }

    #[inline(always)]
    pub fn y(&self) -> u32 {
        // SAFETY: as in `x`.
        unsafe { (*self.words.get())[1] }
    }

    /// `x` and `y` as one value.
    #[inline(always)]
    pub fn immediate(&self) -> Slot {
        Slot(u64::from(self.x()) | u64::from(self.y()) << 32)
    }

    /// `b` and `c` as one value.
    #[inline(always)]
    pub fn bc(&self) -> u32 {
        u32::from(self.b) | u32::from(self.c) << 16
    }

    /// The instruction that runs next unless this one branches, calls or throws.
    ///
    /// # Safety
    /// There must be one.
    pub unsafe fn successor(&self) -> &'static Op {
        let is_jump = matches!(self.operation(), Operation::Goto | Operation::Loop);
        // SAFETY: the caller's promise.
        unsafe { Op::at(if is_jump { self.x() } else { self.address() + size_of::<Op>() as u32 }) }
    }

    /// Links the instruction, unless another thread has.
    pub fn link(&self, operation: Operation, x: u32, y: u32) {
        static LINKING: Mutex<()> = Mutex::new(());
        let _linking = LINKING.lock();
        if matches!(self.operation(), Operation::Unlinked(_)) {
            // SAFETY: no thread reads the words of an unlinked instruction, and the lock keeps out other writers.
            unsafe { *self.words.get() = [x, y] };
            self.set_opcode(operation.opcode());
        }
    }

    pub(crate) fn set_opcode(&self, opcode: u16) {
        self.opcode.store(opcode, Release);
    }
}
