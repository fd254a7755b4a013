//! The pipeline. Each pass is a function from a well-formed graph to a better one, and any of them may be left out.

mod assertions;
mod assumptions;
mod copy;
mod dead_code;
mod escape;
mod loads;
mod locks;
mod loops;
mod outline;
mod regions;
mod remainders;
mod select;
mod simplify;
mod sink;
mod stores;
mod straighten;
mod thread;

pub(crate) use escape::loops_to_peel;

use crate::analysis::evidence::Evidence;
use crate::ir::Graph;
use crate::{Refusal, Settings, Vm, analysis};

pub struct Context<'a> {
    pub vm: &'a dyn Vm,
    pub settings: &'a Settings,
}

impl<'a> Context<'a> {
    fn evidence(&self, graph: &'a Graph) -> Evidence<'a> {
        Evidence { graph, vm: self.vm }
    }
}

/// It may leave replacements to be applied.
type Pass = fn(&mut Graph, &Context);

struct Stage {
    needs_loop: bool,
    /// Its passes move no node up, and neither do those after it.
    is_settled: bool,
    passes: &'static [(&'static str, Pass)],
}

const PIPELINE: &[Stage] = &[
    Stage {
        needs_loop: false,
        is_settled: false,
        passes: &[
            ("simplify", simplify::run),
            ("straighten", straighten::run),
            ("thread", thread::run),
            ("escape", escape::run),
            ("locks", locks::run),
            ("loads", loads::run),
            ("simplify", simplify::run),
            ("straighten", straighten::run),
            ("dead-code", dead_code::run_early),
            ("select", select::run),
        ],
    },
    Stage {
        needs_loop: true,
        is_settled: false,
        passes: &[
            ("rotate", loops::rotate::run),
            ("simplify", simplify::run),
            ("straighten", straighten::run),
            ("dead-code", dead_code::run_early),
            ("hoist", loops::hoist::run),
            ("unswitch", loops::unswitch::run),
            // A field that counts becomes a counter here. Elements must wait until their checks have moved.
            ("carry", loops::carry::run),
            ("ranges", loops::ranges::run),
            ("predicate", loops::predicate::run),
            ("masks", loops::masks::run),
            ("hoist", loops::hoist::run),
            ("unroll-fully", loops::unroll::run_fully),
            ("simplify", simplify::run),
            ("escape", escape::run_again),
            ("straighten", straighten::run),
            ("dead-code", dead_code::run_early),
            ("carry", loops::carry::run),
        ],
    },
    Stage { needs_loop: false, is_settled: true, passes: &[("stores", stores::run)] },
    // From here on an access may cover several elements, or go through an address inside its array.
    Stage {
        needs_loop: true,
        is_settled: true,
        passes: &[
            ("vectorize-nests", loops::vectorize::run_on_nests),
            ("polls", loops::polls::run),
            ("idioms", loops::idioms::run),
            ("vectorize", loops::vectorize::run),
            ("reciprocals", loops::reciprocals::run),
            ("unroll", loops::unroll::run),
            ("widen", loops::widen::run),
            ("simplify", simplify::run),
            ("straighten", straighten::run),
            ("reassociate", loops::reassociate::run),
        ],
    },
    Stage {
        needs_loop: false,
        is_settled: true,
        // No pass may add a safepoint, or delay a load, after `assumptions`.
        passes: &[
            ("remainders", remainders::run),
            ("assumptions", assumptions::run),
            ("dead-code", dead_code::run),
            ("sink", sink::run),
        ],
    },
];

/// What the builder does, and can be switched off like a pass.
const BUILDER_FEATURES: [&str; 3] = ["inlining", "intrinsics", "vector-api"];

/// All that [`Settings::disabled`] can name, in the order of first use.
pub fn names() -> Vec<&'static str> {
    let mut names = BUILDER_FEATURES.to_vec();
    for &(name, _) in PIPELINE.iter().flat_map(|stage| stage.passes) {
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
        graph.prune_moments();
        observe(pass, graph);
        if context.settings.verify {
            analysis::check(graph, context.vm).map_err(|fault| Refusal::Broken { pass, fault })
        } else {
            Ok(())
        }
    };
    finish("build", graph)?;
    let has_loop = loops::has_loop(graph);
    for stage in PIPELINE.iter().filter(|stage| has_loop || !stage.needs_loop) {
        graph.is_settled = stage.is_settled;
        for &(name, pass) in stage.passes.iter().filter(|(name, _)| context.settings.is_enabled(name)) {
            pass(graph, context);
            finish(name, graph)?;
        }
    }
    if context.settings.assert_facts {
        assertions::run(graph, context);
        finish("assertions", graph)?;
    }
    // No code could be made without it, so it cannot be left out.
    if outline::run(graph, context) {
        finish("outline", graph)?;
    }
    Ok(())
}
