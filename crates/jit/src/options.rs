//! What can be set of the JIT.

use crate::CompileCommands;

/// The fields are those of the VM's options with the same names, where they are described.
#[derive(Clone, Debug)]
pub struct Options {
    pub mode: ExecutionMode,
    pub jit: JitKind,
    pub batch: bool,
    pub compile_threshold: Option<u32>,
    pub compile_commands: CompileCommands,
    pub disabled_passes: Vec<String>,
    pub code_cache: bool,
    /// Tells this program from others, whose cached code is of no use to it.
    pub program: String,

    pub print_compilation: bool,
    pub print_inlining: bool,
    pub stats: bool,
    pub perf_map: bool,

    pub verify_ir: bool,
    pub assert_facts: bool,
    pub stress_gc: bool,
    pub stress_guards: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExecutionMode {
    /// Interpret, and compile what is hot.
    Mixed,
    /// Never compile.
    Interpret,
    /// Compile every method before its first call.
    Compile,
}

impl ExecutionMode {
    /// In HotSpot's words.
    pub fn description(self) -> &'static str {
        match self {
            ExecutionMode::Mixed => "mixed mode",
            ExecutionMode::Interpret => "interpreted mode",
            ExecutionMode::Compile => "compiled mode",
        }
    }
}

/// How a method is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JitKind {
    Optimizing,
    /// Each instruction as it stands, with no guards, no inlining, no folding and no passes.
    Direct,
}
