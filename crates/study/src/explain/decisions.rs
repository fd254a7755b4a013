//! The compiler's decisions in plain words: those that it notes itself, and what became of each check, allocation
//! and lock, which is read off the graph after every pass.

use std::collections::{HashMap, HashSet};

use codegen::ids::Names;
use optimizer::Graph;
use optimizer::analysis::{Cfg, Loops};
use optimizer::ir::{Op, Origin, Reason, RuntimeCall, Value};
use optimizer::vm::ClassId;
use regcode::Folding;
use runtime::{Class, Method};
use vm::journal::{self, Event};

use super::report::{Decision, Happening};
use crate::names::{brief, simple};

fn callers(graph: &Graph, origin: Origin) -> impl Iterator<Item = Origin> {
    std::iter::successors(Some(origin), |origin| graph.scopes[origin.scope].caller)
}

/// The offset in the compiled method itself.
pub fn root_offset(graph: &Graph, origin: Origin) -> u16 {
    callers(graph, origin).last().unwrap_or(origin).offset
}

/// `String.length @3`, for inlined code.
pub fn inlined_at(graph: &Graph, origin: Origin) -> Option<String> {
    let scope = &graph.scopes[origin.scope];
    let method: Method = scope.caller.map(|_| scope.method.handle())?;
    Some(format!("{}.{} @{}", simple(method.holder()), method.name(), origin.offset))
}

/// Something that costs time, and that a pass may remove.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cost {
    Guard(Reason),
    /// A branch to code that throws.
    Throw(Reason),
    /// A path that was not compiled.
    Exit(Reason),
    Allocation(ClassId),
    Lock,
}

impl Cost {
    fn of(op: Op) -> Option<Cost> {
        Some(match op {
            Op::Guard { reason, .. } => Cost::Guard(reason),
            Op::Deoptimize(reason) => Cost::Exit(reason),
            Op::Runtime(RuntimeCall::ThrowNullPointer) => Cost::Throw(Reason::NullCheck),
            Op::Runtime(RuntimeCall::ThrowOutOfBounds) => Cost::Throw(Reason::BoundsCheck),
            Op::Runtime(RuntimeCall::ThrowDivisionByZero) => Cost::Throw(Reason::DivisionByZero),
            Op::Runtime(RuntimeCall::ThrowNegativeSize) => Cost::Throw(Reason::NegativeSize),
            Op::Runtime(RuntimeCall::ThrowClassCast(_)) => Cost::Throw(Reason::CastCheck),
            Op::Runtime(RuntimeCall::ThrowArrayStore) => Cost::Throw(Reason::StoreCheck),
            Op::New { class, .. } | Op::NewArray { class, .. } => Cost::Allocation(class),
            Op::MonitorEnter => Cost::Lock,
            _ => return None,
        })
    }
}

struct Fate {
    origin: Origin,
    cost: Cost,
    /// The deepest loop nesting of its nodes when it was first seen, and now.
    first_depth: usize,
    depth: usize,
    node: Value,
    removed_by: Option<&'static str>,
}

#[derive(Default)]
pub struct Watch {
    fates: Vec<Fate>,
    indices: HashMap<(Origin, Cost), usize>,
}

impl Watch {
    pub fn observe(&mut self, pass: &'static str, graph: &Graph) {
        let (cfg, known) = (Cfg::of(graph), self.fates.len());
        let (loops, mut present) = (Loops::of(&cfg), HashSet::new());
        for (block, node) in
            cfg.order().iter().flat_map(|&block| graph.nodes_and_end(block).map(move |node| (block, node)))
        {
            let (origin, Some(cost)) = (graph[node].origin, Cost::of(graph[node].op)) else { continue };
            // Code that throws lies outside the loop whose check leads to it.
            let site = if let Cost::Throw(_) = cost { cfg.dominator(block).unwrap_or(block) } else { block };
            let depth = loops.around(site).count();
            let index = *self.indices.entry((origin, cost)).or_insert_with(|| {
                self.fates.push(Fate { origin, cost, first_depth: depth, depth, node, removed_by: None });
                self.fates.len() - 1
            });
            let fate = &mut self.fates[index];
            fate.depth = if present.insert(index) { depth } else { fate.depth.max(depth) };
            (fate.node, fate.removed_by) = (node, None);
            if index >= known {
                fate.first_depth = fate.depth;
            }
        }
        for (_, fate) in self.fates.iter_mut().enumerate().filter(|(index, _)| !present.contains(index)) {
            fate.removed_by.get_or_insert(pass);
        }
    }

    /// In the order of the bytecode, with what happened inside a call after that call.
    pub fn decisions(&self, graph: &Graph) -> Vec<Decision> {
        let noted = graph.decisions.iter().map(|decision| {
            let callee = decision.about.map_or(String::new(), |callee| brief(callee.handle()) + " ");
            (decision.origin, format!("{callee}{}", decision.text))
        });
        let escapes = escapes(graph);
        let mut all: Vec<_> =
            self.fates.iter().map(|fate| (fate.origin, fate.describe(&escapes))).chain(noted).collect();
        all.sort_by_cached_key(|&(origin, _)| {
            let mut path: Vec<_> =
                callers(graph, origin).map(|origin| (origin.scope.as_u32(), origin.offset)).collect();
            path.reverse();
            path
        });
        all.dedup();
        let decision = |(origin, text)| Decision {
            offset: root_offset(graph, origin),
            inside: inlined_at(graph, origin),
            depth: callers(graph, origin).count() - 1,
            text,
        };
        all.into_iter().map(decision).collect()
    }
}

impl Fate {
    fn describe(&self, escapes: &HashMap<Value, String>) -> String {
        let (subject, why) = match self.cost {
            Cost::Guard(reason) | Cost::Throw(reason) => check_words(reason),
            Cost::Exit(reason) if self.removed_by.is_none() => {
                return format!("left to the interpreter: compiled code stops here with \"{}\"", reason.describe());
            }
            Cost::Exit(_) => ("exit to the interpreter".into(), String::new()),
            Cost::Allocation(class) => {
                let why =
                    escapes.get(&self.node).map_or("no pass could replace the object by its fields", String::as_str);
                (format!("allocation of {}", allocated(class.handle())), why.into())
            }
            Cost::Lock => ("lock".into(), "nothing proves that no other thread sees the object".into()),
        };
        let form = match self.cost {
            Cost::Guard(_) => " as a guard",
            Cost::Throw(_) => " as a branch",
            _ => "",
        };
        match self.removed_by {
            Some(pass) => format!("{subject} removed by the pass \"{pass}\""),
            None if self.depth < self.first_depth => format!("{subject} moved out of its loop, and kept{form}: {why}"),
            None if self.depth > 0 => format!("{subject} kept in the loop{form}: {why}"),
            None => format!("{subject} kept{form}: {why}"),
        }
    }
}

fn allocated(class: Class) -> String {
    class.component().map_or_else(|| simple(class), |component| allocated(component) + "[]")
}

/// What a check is called, and why it is needed.
fn check_words(reason: Reason) -> (String, String) {
    let (name, why) = match reason {
        Reason::NullCheck => ("null check", "nothing proves that the reference is not null"),
        Reason::BoundsCheck => ("bounds check", "nothing proves that the index is within the array"),
        Reason::CastCheck => ("cast check", "nothing proves the object's class"),
        Reason::StoreCheck => ("array store check", "nothing proves that the array may hold the object"),
        Reason::DivisionByZero => ("division check", "nothing proves that the divisor is not zero"),
        Reason::NegativeSize => ("array size check", "nothing proves that the length is not negative"),
        Reason::UntakenBranch => ("branch", "the run never went the other way, so that side is not compiled"),
        Reason::ReceiverClass => ("class check", "the code is compiled only for the classes that the run saw here"),
        Reason::Overridden => ("override check", "the call is direct as long as no loaded class overrides the method"),
        Reason::ArrayClass => ("array class check", "stores are cheaper if the array is of its declared class"),
        Reason::LoopPredicate => ("check before the loop", "it stands for checks in all the loop's rounds"),
        Reason::LoopLimit => ("loop limit check", "the loop was transformed for a counter that does not overflow"),
        other => return ("assumption".into(), format!("it fails with \"{}\"", other.describe())),
    };
    (name.into(), why.into())
}

/// For each value, the first use through which it leaves the compiled code's sight.
fn escapes(graph: &Graph) -> HashMap<Value, String> {
    let mut escapes = HashMap::new();
    for node in Cfg::of(graph).order().iter().flat_map(|&block| graph.nodes_and_end(block)).map(|node| &graph[node]) {
        let (values, how) = match node.op {
            Op::Call(callee, _) => {
                (&node.args[..], format!("it is passed to {}, which is not inlined", brief(callee.handle())))
            }
            Op::Store { .. } => {
                (node.args.last().map_or(&[][..], std::slice::from_ref), "it is stored in the heap".into())
            }
            Op::Return => (&node.args[..], "it is returned".into()),
            Op::Unwind => (&node.args[..], "it is thrown".into()),
            Op::Jump => (&node.args[..], "it merges with another value".into()),
            _ => continue,
        };
        values.iter().for_each(|&value| _ = escapes.entry(graph.base(value)).or_insert_with(|| how.clone()));
    }
    escapes
}

/// What happened in the run to the method's own code, and to guards of it that were inlined elsewhere.
pub fn history(method: Method) -> Vec<Happening> {
    let offset = |method: Method, position: regcode::Position| {
        method.translate(Folding::Full).map_or(0, |body| body.offsets[position as usize])
    };
    let happenings = journal::entries().into_iter().filter_map(|entry| {
        let text = match entry.event {
            Event::GuardFailed(failure) if entry.method == method || failure.method == method => format!(
                "a guard failed at @{} of {} ({}), so the code of {} was retired",
                offset(failure.method, failure.position),
                brief(failure.method),
                failure.reason.describe(),
                brief(entry.method)
            ),
            _ if entry.method != method => return None,
            Event::Compiled { bytes, took } => {
                let loop_entry = entry.osr.map_or(String::new(), |header| {
                    format!(" to take over the running loop at @{}", offset(method, header))
                });
                format!("compiled{loop_entry}: {bytes} bytes in {:.1} ms", took.as_secs_f64() * 1e3)
            }
            Event::Refused(why) => format!("refused: {why}"),
            Event::GuardFailed(_) | Event::Reused { .. } => return None,
        };
        Some(Happening { milliseconds: entry.time.as_secs_f64() * 1e3, text })
    });
    happenings.collect()
}
