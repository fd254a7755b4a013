//! The stacks of virtual threads that have ended or have yet to run, and how many of all stacks may be open.
//!
//! Few may be open at first, since open stacks take five times the memory of a [packed](super::packing) thread. But
//! packing and unpacking cost as much as ten switches, so each thread that is unpacked too soon earns room for
//! one more.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::stacks::Stacks;
use super::sync::{AtomicUsize, Mutex};

/// Each call of `mmap` holds up the page faults of other threads.
const LARGEST_BATCH: usize = 1024;
const LEAST_ALLOWED: usize = 256;
/// Beyond this, the allowance grows only for threads that are unpacked again and again.
const READILY_ALLOWED: usize = 10 << 10;

pub struct StackPool {
    state: Mutex<State>,
    /// The stacks that exist, and the virtual threads that have a right to one.
    reserved: AtomicUsize,
    promised: AtomicUsize,
}

struct State {
    /// Open, with the last used at the back. A queue of short threads runs on the same few.
    warm: VecDeque<Stacks>,
    /// The least number of those since [`StackPool::close_unused`] last looked.
    fewest_warm: usize,
    /// Closed. They are never unmapped: each hole between the stacks of living threads would cost a mapping.
    cold: Vec<Stacks>,
    /// The warm stacks, and those of the threads that are not packed.
    open: usize,
    allowed: usize,
    /// How far the allowance may grow before a thread is packed again.
    credit: usize,
}

pub static POOL: StackPool = StackPool {
    state: Mutex::new(State {
        warm: VecDeque::new(),
        fewest_warm: 0,
        cold: Vec::new(),
        open: 0,
        allowed: LEAST_ALLOWED,
        credit: 0,
    }),
    reserved: AtomicUsize::new(0),
    promised: AtomicUsize::new(0),
};

/// The right to the stacks of a virtual thread. It must outlast their return to the pool.
pub struct Promise(());

impl Drop for Promise {
    fn drop(&mut self) {
        POOL.promised.fetch_sub(1, Release);
    }
}

impl StackPool {
    pub fn promise(&self) -> io::Result<Promise> {
        let (earlier, promise) = (self.promised.fetch_add(1, Acquire), Promise(()));
        while earlier >= self.reserved.load(Acquire) {
            let fresh = Stacks::for_virtual_threads((earlier / 64 + 1).min(LARGEST_BATCH))?;
            let count = fresh.len();
            self.state.lock().cold.extend(fresh);
            self.reserved.fetch_add(count, Release);
        }
        Ok(promise)
    }

    /// Open stacks, and whether they were closed before.
    pub fn redeem(&self, _: &Promise) -> (Stacks, bool) {
        let mut state = self.state.lock();
        if let Some(stacks) = state.warm.pop_back() {
            state.fewest_warm = state.fewest_warm.min(state.warm.len());
            return (stacks, false);
        }
        let stacks = state.cold.pop().expect("there is one for each promise");
        state.open += 1;
        drop(state);
        // SAFETY: cold stacks are closed.
        unsafe { stacks.open() };
        (stacks, true)
    }

    /// Takes back open stacks.
    pub fn recycle(&self, stacks: Stacks) {
        self.state.lock().warm.push_back(stacks);
    }

    pub fn open_count(&self) -> usize {
        self.state.lock().open
    }

    /// `regrets` says how many times in a row the thread has now been unpacked soon after it was packed.
    pub fn count_unpacked(&self, regrets: u8) {
        let state = &mut *self.state.lock();
        let most = match regrets {
            0 => 0,
            1..3 => READILY_ALLOWED,
            3.. => os::guards::limit(),
        };
        state.open += 1;
        state.credit += usize::from(state.allowed + state.credit < most);
    }

    pub fn count_packed(&self, count: usize) {
        self.state.lock().open -= count;
    }

    /// If too many stacks are open, closes up to `count` warm ones, and says how many threads to pack for the rest.
    pub fn close_excess(&self, count: usize) -> usize {
        let state = &mut *self.state.lock();
        if state.open > state.allowed && state.warm.len() < count {
            let growth = state.credit.min(count);
            (state.allowed, state.credit) = (state.allowed + growth, state.credit - growth);
        }
        if state.open > state.allowed { count - state.close_warm(count) } else { 0 }
    }

    /// Closes the warm stacks that have gone unused since the last call, and takes back the unused allowance.
    pub fn close_unused(&self, at_once: usize) {
        let close_some = |state: &mut State| state.close_warm(state.fewest_warm.min(at_once));
        while close_some(&mut self.state.lock()) > 0 {}
        let state = &mut *self.state.lock();
        state.fewest_warm = state.warm.len();
        state.allowed = state.allowed.min(state.open + LEAST_ALLOWED);
        state.credit /= 2;
    }
}

impl State {
    fn close_warm(&mut self, most: usize) -> usize {
        let count = most.min(self.warm.len());
        // SAFETY: their threads have ended.
        unsafe { Stacks::close(self.warm.range(..count)) };
        self.cold.extend(self.warm.drain(..count));
        self.fewest_warm = self.fewest_warm.saturating_sub(count);
        self.open -= count;
        count
    }
}
