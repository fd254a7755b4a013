//! The pipeline. Each pass is a function from a well-formed graph to a better one, and any of them may be left out.

mod dead_code;
mod escape;
mod loads;
mod locks;
mod simplify;
mod stores;
mod straighten;

use crate::ir::{self, Graph};
use crate::{Refusal, Settings, Vm};

pub struct Context<'a> {
    pub vm: &'a dyn Vm,
    pub settings: &'a Settings,
}

/// It may leave replacements to be applied.
type Pass = fn(&mut Graph, &Context);

const PIPELINE: &[(&str, Pass)] = &[
    ("simplify", simplify::run),
    ("straighten", straighten::run),
    ("escape", escape::run),
    ("locks", locks::run),
    ("loads", loads::run),
    ("simplify", simplify::run),
    ("straighten", straighten::run),
    ("dead-code", dead_code::run),
    ("stores", stores::run),
];

/// What the builder does, and can be switched off like a pass.
const BUILDER_FEATURES: [&str; 2] = ["inlining", "intrinsics"];

/// All that [`Settings::disabled`] can name, in the order of first use.
pub fn names() -> Vec<&'static str> {
    let mut names = BUILDER_FEATURES.to_vec();
    for &(name, _) in PIPELINE {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

pub(crate) fn run(
    graph: &mut Graph,
    context: &Context,
    observe: &mut dyn FnMut(&'static str, &Graph),
) -> Result<(), Refusal> {
    let mut finish = |pass, graph: &mut Graph| {
        graph.apply_replacements();
        observe(pass, graph);
        if context.settings.verify { ir::check(graph).map_err(|fault| Refusal::Broken { pass, fault }) } else { Ok(()) }
    };
    finish("build", graph)?;
    for &(name, pass) in PIPELINE.iter().filter(|(name, _)| context.settings.is_enabled(name)) {
        pass(graph, context);
        finish(name, graph)?;
    }
    Ok(())
}
