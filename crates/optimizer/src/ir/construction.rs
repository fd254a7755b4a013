//! A record of how the builder went through the compiled method, for people who study it. An inlined call is one step.

use regcode::Position;

use super::{Block, Value};

/// The value in each register of the frame.
pub type Registers = Vec<Option<Value>>;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The arguments are in place.
    Entry,
    /// An instruction is about to be built.
    Instruction,
    /// A jump has passed over an instruction, without waiting for the other paths that lead to it.
    SteppedOver,
    /// These paths are about to become one.
    Merge(Vec<(Block, Registers)>),
    /// A loop is about to get its header.
    Loop,
    /// The path is about to jump back to the header.
    Repeat,
    /// The latest instruction, merge or header at this position is complete, and the path goes on. A call may be
    /// so on several paths.
    Done,
}

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub event: Event,
    pub position: Position,
    pub block: Block,
    pub registers: Registers,
    /// How many nodes the graph has so far.
    pub nodes: usize,
}
