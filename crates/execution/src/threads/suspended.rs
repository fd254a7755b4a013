//! Lends a Java thread to a program that embeds the VM.

use std::cell::Cell;

use crate::{Env, Thread};

thread_local!(pub(super) static IS_IN_VM: Cell<bool> = const { Cell::new(false) });

/// Whether the calling thread is doing the VM's work, and not its host's.
pub fn is_in_vm() -> bool {
    IS_IN_VM.get()
}

/// A thread that counts as blocked while its host's code runs on it.
pub struct Suspended<'a>(&'a Thread);

impl Env<'_> {
    /// Like [`Env::blocking`], for work that may want the thread back now and then.
    pub fn suspended<T>(&mut self, work: impl FnOnce(Suspended) -> T + Send) -> T {
        leave(self.thread());
        let result = work(Suspended(self.thread()));
        enter(self.thread());
        result
    }
}

impl Suspended<'_> {
    pub fn resume<T>(&mut self, work: impl FnOnce(&mut Env) -> T) -> T {
        enter(self.0);
        // SAFETY: the thread is running again, and its other `Env` is borrowed until it is no longer suspended.
        let result = work(&mut unsafe { Env::new(self.0) });
        leave(self.0);
        result
    }
}

fn enter(thread: &Thread) {
    thread.unblock();
    IS_IN_VM.set(true);
}

fn leave(thread: &Thread) {
    IS_IN_VM.set(false);
    thread.block();
}
