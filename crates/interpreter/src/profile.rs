//! What the interpreter counts, and how the compiler reads it.
//!
//! Counters lie in per-run cells, outside the instructions. Threads update them without synchronising: a lost
//! count costs nothing, and a locked one would cost every branch.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use regcode::Position;
use runtime::arena::{CELLS, Link, Zeroed};
use runtime::{Class, Method};

use crate::encode::SwitchTable;
use crate::operation::Operation;
use crate::translation::Translation;

#[repr(transparent)]
pub(crate) struct Counter(AtomicU32);

impl Counter {
    /// Returns the new count.
    #[inline(always)]
    pub fn bump(&self) -> u32 {
        let count = self.get().wrapping_add(1);
        self.0.store(count, Relaxed);
        count
    }

    #[inline(always)]
    fn get(&self) -> u32 {
        self.0.load(Relaxed)
    }
}

#[repr(C)]
pub(crate) struct BranchCell {
    pub taken: Counter,
    pub not_taken: Counter,
}

/// The first two classes that a site saw.
pub(crate) struct TypeCell {
    seen: [(Link<Class>, Counter); 2],
    others: Counter,
    pub nulls: Counter,
}

// SAFETY: it is an integer.
unsafe impl Zeroed for Counter {}
// SAFETY: it is two integers.
unsafe impl Zeroed for BranchCell {}
// SAFETY: it is integers and links.
unsafe impl Zeroed for TypeCell {}

impl TypeCell {
    #[inline(always)]
    pub fn count(&self, class: Class) {
        for (seen, counter) in &self.seen {
            match seen.get() {
                Some(other) if other != class => continue,
                Some(_) => {}
                None => seen.set(class),
            }
            counter.bump();
            return;
        }
        self.others.bump();
    }
}

/// Makes `count` cells, and returns the address of the first.
pub(crate) fn new_cells<T: Zeroed>(count: usize) -> u32 {
    CELLS.zeroed::<T>(count).address()
}

/// # Safety
/// `address` must be that of a `T` in an arena.
#[inline(always)]
pub(crate) unsafe fn stored<T>(address: u32) -> &'static T {
    // SAFETY: arenas free nothing.
    unsafe { &*(address as usize as *const T) }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BranchCounts {
    pub taken: u32,
    pub not_taken: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct TypeCounts {
    /// The first two classes that were seen, with how often.
    pub classes: [Option<(Class, u32)>; 2],
    pub others: u32,
    /// For casts and `instanceof` only.
    pub nulls: u32,
}

/// The live counters of one method, by position in its register form.
#[derive(Clone, Copy)]
pub struct Profile(&'static Translation);

impl Profile {
    /// `None` if the method has never been translated. A method that has never run may have all counts zero.
    pub fn of(method: Method) -> Option<Profile> {
        Translation::existing(method).map(Profile)
    }

    /// For an `If`, or a backward `Goto`.
    pub fn branch(self, position: Position) -> Option<BranchCounts> {
        let op = self.0.op(position);
        matches!(op.operation(), Operation::If { .. } | Operation::Loop).then(|| {
            // SAFETY: that is what `y` is in these operations.
            let cell: &BranchCell = unsafe { stored(op.y()) };
            BranchCounts { taken: cell.taken.get(), not_taken: cell.not_taken.get() }
        })
    }

    /// For an `Switch`: a count for each case in the order of its table, and last for the default.
    pub fn switch(self, position: Position) -> Option<Vec<u32>> {
        let op = self.0.op(position);
        (op.operation() == Operation::Switch).then(|| {
            // SAFETY: that is what `x` is, and `y` leads to a counter for each target.
            let (table, counter) =
                unsafe { (stored::<SwitchTable>(op.x()), |index| stored::<Counter>(op.y() + index * 4)) };
            (0..table.targets.len() as u32).map(|index| counter(index).get()).collect()
        })
    }

    /// For a call that dispatches on its receiver, a cast or an `instanceof`, once it has been linked.
    pub fn types(self, position: Position) -> Option<TypeCounts> {
        use Operation::{CheckCast, InstanceOf, InvokeInterface, InvokeVirtual};
        let op = self.0.op(position);
        matches!(op.operation(), InvokeVirtual | InvokeInterface | CheckCast | InstanceOf).then(|| {
            // SAFETY: that is what `y` is in these operations.
            let cell: &TypeCell = unsafe { stored(op.y()) };
            let classes = cell.seen.each_ref().map(|(class, counter)| Some((class.get()?, counter.get())));
            TypeCounts { classes, others: cell.others.get(), nulls: cell.nulls.get() }
        })
    }

    /// Whether the instruction has thrown an exception, or for an `Invoke` let one through.
    pub fn has_thrown(self, position: Position) -> bool {
        self.0.has_thrown(position)
    }
}
