//! What `explain` reports. Every offset is one of the method's own bytecode; inlined code has that of its call.

use serde::Serialize;

use super::construction::Construction;
use super::glossary::Word;
use super::{Part, Target};

#[derive(Serialize)]
pub struct Report {
    pub method: String,
    pub declaration: String,
    pub target: Target,
    /// With what knowledge it was compiled, in words.
    pub basis: String,
    /// Why the JIT leaves it to the interpreter.
    pub refusal: Option<String>,
    pub panes: Vec<Pane>,
    pub blocks: Vec<Block>,
    pub variables: Vec<Variable>,
    /// The variables' places at an instruction are those of its moment.
    pub moments: Vec<Moment>,
    pub decisions: Vec<Decision>,
    /// What happened to its code in the run.
    pub history: Vec<Happening>,
    pub passes: Vec<Pass>,
    pub construction: Construction,
    pub glossary: Vec<Word>,
    /// For each decision, the passes that it names, as indices into the glossary.
    pub decision_words: Vec<Vec<usize>>,
}

#[derive(Serialize)]
pub struct Pane {
    pub part: Part,
    pub title: String,
    pub lines: Vec<Line>,
}

#[derive(Default, Serialize)]
pub struct Line {
    /// Its number or address in its own stage.
    pub label: String,
    pub text: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// The bytecodes that it belongs to.
    pub offsets: Vec<u16>,
    /// It is laid out of the way, as it rarely runs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cold: bool,
    /// Indices into the glossary.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<usize>,
}

/// A block of the graph. They are listed in reverse postorder.
#[derive(Serialize)]
pub struct Block {
    pub name: String,
    /// Runs for each call.
    pub frequency: f32,
    /// Indices into the list.
    pub successors: Vec<usize>,
    /// Of its first node, and of all.
    pub offset: u16,
    pub offsets: Vec<u16>,
    /// Its first line in the graph's pane.
    pub line: usize,
}

/// A local variable or a stack entry.
#[derive(Serialize)]
pub struct Variable {
    /// In the register form, such as `l2` or `s0`.
    pub register: String,
    pub name: Option<String>,
    pub values: Vec<Version>,
    /// Why it has no values.
    pub remark: Option<&'static str>,
}

/// One SSA value of a variable.
#[derive(Default, Serialize)]
pub struct Version {
    /// Empty if it is never computed.
    pub value: String,
    pub offset: u16,
    pub role: String,
    pub cranelift: Vec<String>,
    /// Where it is while the variable has it.
    pub places: Vec<Place>,
    /// Where a reference lies while the collector may run.
    pub saved_at: Option<String>,
    /// Why it has no places.
    pub remark: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Place {
    pub place: String,
    /// Offsets in the machine code. The value is there before each instruction in between.
    pub start: u32,
    pub end: u32,
}

/// Machine code during which the variables are as they are before the bytecode at `offset`.
#[derive(Serialize)]
pub struct Moment {
    pub start: u32,
    pub end: u32,
    pub offset: u16,
}

#[derive(PartialEq, Serialize)]
pub struct Decision {
    pub offset: u16,
    /// The inlined method and the offset in it.
    pub inside: Option<String>,
    /// How many calls deep that is.
    pub depth: usize,
    pub text: String,
}

#[derive(Serialize)]
pub struct Happening {
    pub milliseconds: f64,
    pub text: String,
    /// Code was refused or given up.
    #[serde(skip)]
    pub is_setback: bool,
    /// The method and the offset of a guard that has failed.
    #[serde(skip)]
    pub site: Option<(runtime::Method, u16)>,
}

#[derive(Serialize)]
pub struct Pass {
    pub name: &'static str,
    pub meaning: &'static str,
    /// Lines of the graph, labelled `-`, `+` or not at all; `...` stands for unchanged ones.
    pub changes: Vec<Line>,
}
