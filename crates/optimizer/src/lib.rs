//! The optimizer: turns a method's register form into an SSA graph, and improves the graph.
//!
//! [`optimize`] is the whole of it: [`build()`], which inlines as it goes, then the [`passes`]. The graph is described
//! in [`ir`]. All that the optimizer knows of the running program comes through the [`Vm`] trait.
#![forbid(unsafe_code)]

pub mod analysis;
mod build;
pub mod fold;
pub mod ir;
pub mod layout;
pub mod passes;
mod settings;
pub mod vm;

pub use build::build;
pub use ir::Graph;
pub use settings::{Refusal, Request, Settings};
pub use vm::Vm;

/// Builds and optimizes a graph. `observe` sees it after `"build"` and after each pass, with the pass's name.
pub fn optimize(
    vm: &dyn Vm,
    request: Request,
    settings: &Settings,
    observe: &mut dyn FnMut(&'static str, &Graph),
) -> Result<Graph, Refusal> {
    let mut graph = build(vm, request, settings, &[])?;
    let peeled =
        if settings.speculate && settings.is_enabled("escape") { passes::loops_to_peel(&graph) } else { vec![] };
    if !peeled.is_empty() {
        graph = build(vm, request, settings, &peeled)?;
    }
    passes::run(&mut graph, &passes::Context { vm, settings }, observe)?;
    Ok(graph)
}
