//! The SSA graph.
//!
//! # Blocks and nodes
//!
//! A [`Graph`] is a control-flow graph of blocks. A block has parameters (its phis), nodes in the order in which they
//! run, and one more node that ends it. A node yields at most one value, so [`Value`] names both. Constants belong to
//! no block and are available everywhere.
//!
//! - Only [`Op::Jump`] passes arguments, and only a jump leads to a block with several predecessors. So no edge is
//!   critical, and the probability of an edge is the ratio of two blocks' frequencies.
//! - The graph is reducible: the builder peels whatever enters a loop from the side. A loop's header has exactly two
//!   predecessors, the preheader and the latch.
//! - There are no use lists. [`Graph::replace`] notes a replacement, [`Graph::resolve`] follows it, and
//!   [`Graph::apply_replacements`] rewrites every use in one sweep, which the pipeline does after each pass.
//!
//! # Conditions
//!
//! A condition is a pure node of [`Type::Bool`], which only a branch, a guard, a select or [`Op::Not`] may use. Code
//! generation evaluates it anew at each use. Integers are compared by `==`, `<` and unsigned `<` alone.
//!
//! # Checks, and what depends on them
//!
//! Loads, stores, calls and divisions check nothing. Each check is a node of its own: an [`Op::Guard`] that leaves for
//! the interpreter or, where that is not allowed, a branch to code that throws. A guard *yields the value that it
//! checked*, with a better [`Stamp`], and the access uses that value. After a branch, [`Op::Refine`] does the same,
//! tied to an [`Op::Anchor`] that keeps it below the branch. So dependence on a check is ordinary data flow:
//!
//! > A pure node may run wherever its arguments are available. So may a plain load, if memory is the same there.
//!
//! [`Graph::base`] strips guards and refinements from a value, to tell which object or number it is.
//!
//! For that to hold, neither such a node nor a fact about a value may lose its link to the check that justifies it:
//!
//! 1. What a node needs of its arguments, they show: by their stamps, or by a [`Claim`] that no stamp can make.
//! 2. What is [`Known`] of a node follows from its arguments, or from a declaration. Only a parameter and a refinement
//!    at an anchor may say more, as they never move.
//!
//! So a value is replaced only by one that shows as much, and [`Emitter::vouch`](crate::fold::Emitter::vouch) makes
//! any value such a one. [`analysis::evidence`](crate::analysis::evidence) decides both rules, for the checker and for
//! the passes that move nodes up. They lapse once the graph [is settled](Graph::is_settled).
//!
//! # Frame states
//!
//! A [`FrameState`] says how to rebuild the interpreter's frames. A guard's state is not that of its own instruction
//! but of any earlier one with no side effect in between: the interpreter repeats the rest. So guards share states
//! and exits, and a guard may move up to another state, such as the one that [`Op::LoopEntry`] keeps. It never moves
//! down past a side effect. The guard's [`Origin`] and [`Reason`] say what must not be assumed again if it fails.
//!
//! # Assumptions
//!
//! The VM sets a flag and stops every thread once before an [`Assumption`] turns false. Each use of one stands behind
//! a guard on [`Op::Assumed`], which tests that flag, and which is evidence like any other check. So a call needs no
//! state to return to. The flag can rise only at a safepoint, and a late pass drops the guards that none leads to.
//!
//! # Exceptions
//!
//! A node that [can throw](Op::can_throw) takes one of three forms.
//!
//! 1. With no state, inside a block: no handler covers it, and the exception leaves the compiled method.
//! 2. With a state: a handler covers it that has never been needed. The interpreter throws the exception in that state.
//! 3. As the end of a block, with two successors: the second starts with [`Op::Caught`]. The node's value is available
//!    only from the first on. A node that [only allocates](Op::may_allocate) never takes this form.
//!
//! # Memory
//!
//! Memory is not in SSA form: the order of the nodes is the order of their effects. [`Op::reads`] and [`Op::writes`]
//! name an alias class. Objects move at any [safepoint](Op::is_safepoint), but that is code generation's concern, as
//! no value that lives across one points into an object.

mod assumption;
pub mod construction;
mod graph;
pub mod kernel;
mod known;
mod lanes;
mod memory;
mod notes;
mod op;
mod print;
mod stamp;
mod state;
mod types;

pub use assumption::Assumption;
pub use graph::{Args, Block, BlockData, Entry, Graph, Node, SwitchCases, Value};
pub use known::{Claim, Known, Reliance};
pub use lanes::LaneOp;
pub use memory::{Access, Location, Memory};
pub use notes::{Moment, Visit};
pub use op::{Assertion, AtomicOp, Comparison, Fence, Function, Op, RuntimeCall, Unlinked};
pub use print::Line;
pub use stamp::{ObjectStamp, Range, Stamp};
pub use state::{Decision, FrameState, Origin, Reason, Scope, ScopeData, State, VirtualObject};
pub use types::{Constant, Type};
