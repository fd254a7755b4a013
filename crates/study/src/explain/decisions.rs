//! The compiler's decisions in plain words: those that it notes itself, and what became of each check, call,
//! allocation and lock, which is read off the graph after every pass.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use codegen::ids::Names;
use optimizer::analysis::{Cfg, Loops};
use optimizer::ir::{Block, Op, Origin, Reason, RuntimeCall, Value};
use optimizer::vm::ClassId;
use optimizer::{Graph, Vm};
use regcode::Instr;
use runtime::{Class, Method};

use super::calls;
use super::checks::{self, Words};
use super::operands::Bodies;
use super::report::Decision;
use crate::names::{brief, simple};

/// The reason of last resort.
const DECIDED: &str = "what is known of its operands decides it";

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
    /// The block that tests a check's condition, and that condition.
    test: Option<(Block, Value)>,
    /// The pass that removed it, and why it could.
    removal: Option<(&'static str, String)>,
}

#[derive(Default)]
pub struct Watch {
    fates: Vec<Fate>,
    indices: HashMap<(Origin, Cost), usize>,
    /// A guard that moves out of its loop gets another origin and reason.
    guards: HashMap<Value, usize>,
    bodies: Option<Bodies>,
    /// What is said of the checks that were never built, and of calls.
    remarks: Vec<(Origin, String)>,
}

impl Watch {
    pub fn observe(&mut self, pass: &'static str, graph: &Graph, vm: &dyn Vm) {
        let (cfg, known) = (Cfg::of(graph), self.fates.len());
        let (loops, mut present) = (Loops::of(&cfg), HashSet::new());
        for (block, node) in
            cfg.order().iter().flat_map(|&block| graph.nodes_and_end(block).map(move |node| (block, node)))
        {
            let (origin, Some(cost)) = (graph[node].origin, Cost::of(graph[node].op)) else { continue };
            // Code that throws lies outside the loop whose check leads to it.
            let site = if let Cost::Throw(_) = cost { cfg.dominator(block).unwrap_or(block) } else { block };
            let test = match cost {
                Cost::Guard(_) => Some((site, graph[node].args[0])),
                Cost::Throw(_) if graph.end(site).op == Op::Branch => Some((site, graph.end(site).args[0])),
                _ => None,
            };
            let depth = loops.around(site).count();
            let index = self.guards.get(&node).copied().unwrap_or_else(|| {
                *self.indices.entry((origin, cost)).or_insert_with(|| {
                    self.fates.push(Fate { origin, cost, first_depth: depth, depth, node, test, removal: None });
                    self.fates.len() - 1
                })
            });
            self.guards.insert(node, index);
            let fate = &mut self.fates[index];
            fate.depth = if present.insert(index) { depth } else { fate.depth.max(depth) };
            (fate.node, fate.test, fate.removal) = (node, test, None);
            if index >= known {
                fate.first_depth = fate.depth;
            }
        }
        if self.bodies.is_none() {
            self.remark_on_build(graph, vm, &cfg);
        }
        let Some(bodies) = &self.bodies else { return };
        let added: Vec<Block> = self.fates[known..].iter().filter_map(|fate| Some(fate.test?.0)).collect();
        for (index, fate) in self.fates.iter_mut().enumerate() {
            if !present.contains(&index) && fate.removal.is_none() {
                fate.removal = Some((pass, fate.why_removed(pass, (graph, &cfg), bodies, &added)));
            }
        }
    }

    fn remark_on_build(&mut self, graph: &Graph, vm: &dyn Vm, cfg: &Cfg) {
        let (bodies, mut built) = (self.bodies.insert(Bodies::of(graph)), HashMap::<Origin, Vec<Op>>::new());
        for node in cfg.order().iter().flat_map(|&block| graph.nodes_and_end(block)) {
            built.entry(graph[node].origin).or_default().push(graph[node].op);
        }
        let decided: HashSet<Origin> = graph.decisions.iter().map(|decision| decision.origin).collect();
        let mut seen = HashSet::new();
        for visit in graph.visits.iter().filter(|visit| seen.insert(visit.origin)) {
            let (origin, site) = (visit.origin, bodies.site(graph, visit.origin));
            let ops = built.get(&origin).map_or(&[][..], Vec::as_slice);
            let has = |cost| self.indices.contains_key(&(origin, cost));
            // Then the interpreter or the runtime makes the checks.
            let is_handed_on =
                ops.iter().any(|op| matches!(op, Op::Deoptimize(_) | Op::Runtime(RuntimeCall::Unlinked(..))));
            for check in checks::required(site.instr()).iter().filter(|_| !is_handed_on) {
                if !has(Cost::Guard(check.reason)) && !has(Cost::Throw(check.reason)) {
                    let why = match Words::of(site, check.reason).why_omitted((graph, vm), check, visit) {
                        _ if has(Cost::Guard(Reason::ReceiverClass)) && check.reason == Reason::CastCheck => {
                            "the class check here proves more".into()
                        }
                        why => why.unwrap_or_else(|| DECIDED.into()),
                    };
                    self.remarks.push((origin, format!("{} not needed: {why}", checks::name(check.reason))));
                }
            }
            if let Instr::Invoke { index, .. } = site.instr()
                && let Some(outcome) = calls::outcome(ops, decided.contains(&origin))
            {
                self.remarks.push((origin, format!("{} {outcome}", site.constant(index).unwrap_or_default())));
            }
        }
    }

    /// In the order of the bytecode, with what happened inside a call after that call.
    pub fn decisions(&self, graph: &Graph) -> Vec<Decision> {
        let escapes = escapes(graph);
        let fates = self
            .bodies
            .iter()
            .flat_map(|bodies| self.fates.iter().map(|fate| (fate.origin, fate.describe(graph, bodies, &escapes))));
        let mut all: Vec<_> = fates.chain(self.remarks.iter().cloned()).chain(noted(graph)).collect();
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
    /// `added` are the blocks to which the pass has added checks.
    fn why_removed(&self, pass: &str, (graph, cfg): (&Graph, &Cfg), bodies: &Bodies, added: &[Block]) -> String {
        let is_reached = |block: Block| cfg.order().contains(&block);
        let unreached = "the code that it was in can never run";
        let (reason, (block, condition)) = match (self.cost, self.test) {
            (Cost::Guard(reason) | Cost::Throw(reason), Some(test)) => (reason, test),
            (Cost::Allocation(_), _) if pass == "escape" => {
                return "nothing else sees the object, so its fields become variables".into();
            }
            (Cost::Allocation(_), _) if pass == "dead-code" => return "nothing uses the object".into(),
            (Cost::Lock, _) if pass == "escape" => return "no other thread can see the object".into(),
            (Cost::Lock, _) if pass == "locks" => return "the thread has the lock already, and can keep it".into(),
            _ => return unreached.into(),
        };
        let words = Words::of(bodies.site(graph, self.origin), reason);
        match pass {
            "predicate" | "masks" => words.why_predicated(added.iter().any(|&above| cfg.dominates(above, block))),
            "assumptions" => "if the code is invalidated, the frame leaves it before it can matter here".into(),
            "rotate" if reason == Reason::UntakenBranch => "it has become the loop's own test".into(),
            "simplify" | "escape" if !is_reached(block) => unreached.into(),
            "escape" => "the object is never allocated, so all is known of it".into(),
            _ => words.why_decided(graph, cfg, block, condition).unwrap_or_else(|| DECIDED.into()),
        }
    }

    fn describe(&self, graph: &Graph, bodies: &Bodies, escapes: &HashMap<Value, String>) -> String {
        let is_moved = self.depth < self.first_depth;
        let (subject, why) = match self.cost {
            Cost::Guard(reason) | Cost::Throw(reason) => {
                let words = Words::of(bodies.site(graph, self.origin), reason);
                (checks::name(reason).into(), if is_moved { words.why_moved() } else { words.why_kept() })
            }
            Cost::Exit(reason) if self.removal.is_none() => {
                return format!("left to the interpreter: compiled code stops here with \"{}\"", reason.describe());
            }
            Cost::Exit(_) => ("exit to the interpreter".into(), String::new()),
            Cost::Allocation(class) => allocation(class, escapes.get(&self.node)),
            Cost::Lock => ("lock".into(), "nothing proves that no other thread sees the object".into()),
        };
        let form = match self.cost {
            Cost::Guard(_) => " as a guard",
            Cost::Throw(_) => " as a branch",
            _ => "",
        };
        match &self.removal {
            Some((pass, why)) => format!("{subject} removed by the pass \"{pass}\": {why}"),
            None if is_moved => format!("{subject} moved out of its loop, and kept{form}: {why}"),
            None if self.depth > 0 => format!("{subject} kept in the loop{form}: {why}"),
            None => format!("{subject} kept{form}: {why}"),
        }
    }
}

/// Those that the compiler has noted itself.
fn noted(graph: &Graph) -> impl Iterator<Item = (Origin, String)> {
    graph.decisions.iter().map(|decision| {
        let callee = decision.about.map_or(String::new(), |callee| brief(callee.handle()) + " ");
        (decision.origin, format!("{callee}{}", decision.text))
    })
}

/// What the last graph alone tells: the noted decisions, and the allocations that are left.
pub fn of_finished(graph: &Graph) -> Vec<(Origin, String)> {
    let (cfg, escapes) = (Cfg::of(graph), LazyCell::new(|| escapes(graph)));
    let kept = cfg.order().iter().flat_map(|&block| graph.nodes_and_end(block)).filter_map(|node| {
        let (Op::New { class, .. } | Op::NewArray { class, .. } | Op::Box { class, .. }) = graph[node].op else {
            return None;
        };
        let (subject, why) = allocation(class, escapes.get(&node));
        Some((graph[node].origin, format!("{subject} kept: {why}")))
    });
    noted(graph).chain(kept).collect()
}

/// Its name, and why it would be kept.
fn allocation(class: ClassId, escape: Option<&String>) -> (String, String) {
    let why = escape.map_or("no pass could replace the object by its fields", String::as_str);
    (format!("allocation of {}", allocated(class.handle())), why.into())
}

fn allocated(class: Class) -> String {
    class.component().map_or_else(|| simple(class), |component| allocated(component) + "[]")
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
