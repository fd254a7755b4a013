//! Shows a profiler which node of the graph each instruction of installed code was made for.

use std::sync::OnceLock;

use cranelift_codegen::Context;
use optimizer::Graph;
use optimizer::ir::Value;

use crate::Code;

pub struct Placement {
    /// In order: where the code of a node starts. What follows it up to the next is moves and jumps.
    pub nodes: Vec<(u32, Value)>,
    /// Where the method's own code ends. The kernels that it calls lie beyond.
    pub end: u32,
}

pub trait Observer: Sync {
    /// The compiler's thread calls it, before the code can run.
    fn installed(&self, graph: &Graph, code: Code, placement: Placement);
}

static OBSERVER: OnceLock<&'static dyn Observer> = OnceLock::new();

/// Only the first call has an effect. From now on, the exit of a guard on an object's class also finds out
/// [that class](crate::Failure::class).
pub fn observe(observer: &'static dyn Observer) {
    OBSERVER.get_or_init(|| observer);
}

pub fn current() -> Option<&'static dyn Observer> {
    OBSERVER.get().copied()
}

impl Placement {
    /// `None` unless there is an observer.
    pub(crate) fn of(context: &Context) -> Option<Placement> {
        let buffer = &current().and(context.compiled_code())?.buffer;
        let spans = buffer.get_srclocs_sorted().iter().filter(|span| !span.loc.is_default());
        let nodes = spans.map(|span| (span.start, Value::from_u32(span.loc.bits()))).collect();
        Some(Placement { nodes, end: buffer.total_size() })
    }
}
