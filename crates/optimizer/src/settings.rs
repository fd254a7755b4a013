//! What to compile, how, and why it may be refused.

use regcode::Position;

use crate::ir::kernel::VectorUnit;
use crate::vm::MethodId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    pub method: MethodId,
    /// The target of a backward branch at which the code takes over an interpreted frame.
    pub osr: Option<Position>,
}

#[derive(Clone, Debug)]
pub struct Settings {
    /// Translate each instruction as it stands: no pass runs, nothing is inlined and nothing is folded.
    pub direct: bool,
    /// Whether guards may be used. Without them every path is compiled, and profiles only guide inlining.
    pub speculate: bool,
    /// Whether to inline all that is worth it in the long run. If not, calls that were held back are counted by
    /// [`Op::Tick`](crate::ir::Op::Tick).
    pub thorough: bool,
    /// Check the graph after every pass.
    pub verify: bool,
    /// Make the code test, as it runs, each stamp and all that an access needs.
    pub assert_facts: bool,
    /// Note the construction, decisions, visits and [moments](crate::ir::Moment) in the graph, which only people read.
    pub explains: bool,
    /// Note the decisions alone, which costs far less.
    pub decides: bool,
    /// What kernels are made for.
    pub vector_unit: VectorUnit,
    /// 17, 21 or 25: the insides of the Vector API differ among them.
    pub java_release: u16,
    /// Names from [`passes::names`](crate::passes::names).
    pub disabled: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            direct: false,
            speculate: true,
            thorough: true,
            verify: false,
            assert_facts: false,
            explains: false,
            decides: false,
            vector_unit: VectorUnit::Baseline,
            java_release: 25,
            disabled: Vec::new(),
        }
    }
}

impl Settings {
    pub fn is_enabled(&self, pass: &str) -> bool {
        // The interpreter has intrinsics too, and would otherwise outrun direct code.
        (!self.direct || pass == "intrinsics") && !self.disabled.iter().any(|name| name == pass)
    }
}

/// Why a method stays in the interpreter.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("it has no bytecode")]
    NoBytecode,
    #[error("its graph has more than the limit of {0} nodes")]
    TooLarge(usize),
    #[error("its monitors are not entered and left in pairs")]
    UnbalancedMonitors,
    #[error("it reads a register that holds no value")]
    UndefinedRegister,
    #[error("the graph is broken after {pass}: {fault}")]
    Broken { pass: &'static str, fault: String },
}
