//! How the compiler reads what the interpreter has counted.

use regcode::Position;
use runtime::{Class, Method};

use crate::cells::{BranchCell, Counter, PROFILED_CLASSES, TypeCell, stored};
use crate::encode::SwitchTable;
use crate::operation::Operation;
use crate::translation::Translation;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BranchCounts {
    pub taken: u32,
    pub not_taken: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct TypeCounts {
    /// The first classes that were seen, with how often.
    pub classes: [Option<(Class, u32)>; PROFILED_CLASSES],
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
