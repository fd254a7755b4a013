//! What a trace records.

use runtime::Method;
use serde::Serialize;

use crate::explain::report::Pane;

#[derive(Default, Serialize)]
pub struct Report {
    /// The code of the methods that were stepped through.
    pub methods: Vec<Listing>,
    pub frames: Vec<Frame>,
    pub events: Vec<Event>,
    /// The limit, if it was reached.
    pub stopped_at: Option<usize>,
}

#[derive(Serialize)]
pub struct Listing {
    pub name: String,
    pub instructions: Vec<Instruction>,
    #[serde(skip)]
    pub method: Method,
    /// Only a page has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Pane>,
}

#[derive(Serialize)]
pub struct Instruction {
    pub offset: u16,
    pub line: Option<u16>,
    pub text: String,
}

#[derive(Serialize)]
pub struct Frame {
    pub method: String,
    /// An index into the report's methods; `None` for a callee that is not traced.
    pub listing: Option<usize>,
    pub thread: String,
    /// The nearest frame beneath it that the report has.
    pub parent: Option<usize>,
    /// The method and the offset at which it returns to an interpreted caller.
    pub returns_to: Option<(String, u32)>,
    /// The slot of the caller's operand stack that is also its first local.
    pub overlap: Option<u16>,
    /// Whether that caller is the parent.
    pub called_by_parent: bool,
    pub argument_slots: u16,
    pub max_locals: u16,
    pub max_stack: u16,
}

#[derive(Serialize)]
pub struct Event {
    pub kind: EventKind,
    /// The newest frame after the event.
    pub frame: Option<usize>,
    /// Of the bytecode that has run, or at which that frame goes on.
    pub offset: u16,
    pub text: String,
    pub notes: Vec<String>,
    /// That frame's, after the event. A call or a return is shown with its operands still on the stack.
    #[serde(flatten)]
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EventKind {
    Step,
    Push,
    Pop,
    Catch,
}

#[derive(Clone, Default, PartialEq, Serialize)]
pub struct State {
    pub locals: Vec<Held>,
    /// Bottom first.
    pub stack: Vec<Held>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Held {
    pub slot: u16,
    pub width: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub value: String,
}
