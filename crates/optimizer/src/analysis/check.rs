//! Checks the rules that [`ir`](crate::ir) states. Tests run this after every pass.

use cranelift_entity::SecondaryMap;

use super::Cfg;
use super::evidence::Evidence;
use crate::ir::{Block, Graph, Op, Type, Value};
use crate::vm::Vm;

type Checked = Result<(), String>;

macro_rules! require {
    ($condition:expr, $($fault:tt)*) => {
        if !$condition {
            return Err(format!($($fault)*));
        }
    };
}

/// Describes the first fault, if there is one.
pub fn check(graph: &Graph, vm: &dyn Vm) -> Checked {
    let mut checker = Checker { graph, vm, cfg: Cfg::of(graph), places: SecondaryMap::new() };
    for &block in checker.cfg.order() {
        for (index, value) in graph[block].params.iter().copied().chain(graph.nodes_and_end(block)).enumerate() {
            require!(checker.places[value].replace((block, index)).is_none(), "{value} is in two places");
            require!(graph[value].block == Some(block), "{value} does not know that it is in {block}");
        }
    }
    for &block in checker.cfg.order() {
        checker.edges(block).map_err(|fault| format!("{block} {fault}"))?;
        for value in graph.nodes_and_end(block) {
            let checked = checker.uses(block, value).and_then(|()| checker.types(value));
            let checked = checked.and_then(|()| checker.links(value)).and_then(|()| checker.exceptions(block, value));
            checked.map_err(|fault| format!("{value} ({:?}) in {block} {fault}", graph[value].op))?;
        }
    }
    Ok(())
}

struct Checker<'a> {
    graph: &'a Graph,
    vm: &'a dyn Vm,
    cfg: Cfg,
    places: SecondaryMap<Value, Option<(Block, usize)>>,
}

impl Checker<'_> {
    fn edges(&self, block: Block) -> Checked {
        let Checker { graph, cfg, .. } = self;
        let (data, end) = (&graph[block], graph.end(block));
        require!(data.params.iter().all(|&param| graph[param].op == Op::Param), "has a parameter that is none");
        let is_misplaced = |op: Op| op.is_control() || matches!(op, Op::Param | Op::Const(_) | Op::Virtual);
        require!(!data.nodes.iter().any(|&node| is_misplaced(graph[node].op)), "lists a node that cannot be listed");
        let expected = match end.op {
            Op::Jump => 1,
            Op::Switch(cases) => {
                let highest = graph.switches[cases].iter().map(|case| case.1 as usize).max();
                data.successors.len().max(highest.unwrap_or(0) + 1)
            }
            op if op == Op::Branch || op.is_call() => 2,
            op if op.is_control() => 0,
            op => return Err(format!("ends with {op:?}")),
        };
        require!(data.successors.len() == expected, "has {} successors", data.successors.len());
        for &successor in &data.successors {
            let params = graph[successor].params.iter().map(|&param| graph[param].ty);
            if end.op == Op::Jump {
                require!(params.eq(end.args.iter().map(|&arg| graph[arg].ty)), "passes wrong arguments to {successor}");
            } else {
                require!(params.len() == 0 && cfg.predecessors(successor).len() == 1, "branches to a merge");
            }
            if cfg.rank(successor) <= cfg.rank(block) {
                require!(cfg.dominates(successor, block), "closes an irreducible loop");
                require!(cfg.predecessors(successor).len() == 2, "closes a loop without one preheader and one latch");
            }
        }
        if end.op.is_call() {
            let first = graph[data.successors[1]].nodes.first();
            require!(
                first.is_some_and(|&first| graph[first].op == Op::Caught),
                "throws to a block that does not catch"
            );
        }
        Ok(())
    }

    fn uses(&self, block: Block, value: Value) -> Checked {
        let (graph, node) = (self.graph, &self.graph[value]);
        for (number, used) in graph.uses(value).enumerate() {
            match (graph[used].op, self.places[used]) {
                (Op::Const(_), _) => {}
                (Op::Virtual, _) => {
                    let objects = node.state.filter(|_| number >= node.args.len()).map(|state| &graph[state].objects);
                    let is_described = objects.into_iter().flatten().any(|object| object.identity == used);
                    require!(is_described, "uses the virtual object {used} without a description");
                }
                (op, None) => return Err(format!("uses {used} ({op:?}), which is in no block")),
                (_, Some((home, _))) if graph[home].end == used => {
                    require!(
                        self.cfg.dominates(graph[home].successors[0], block),
                        "uses {used}, which may have thrown"
                    );
                }
                (_, place @ Some((home, _))) if home == block => {
                    require!(place < self.places[value], "uses {used} before its definition");
                }
                (_, Some((home, _))) => require!(self.cfg.dominates(home, block), "is not dominated by {used}"),
            }
        }
        Ok(())
    }

    fn links(&self, value: Value) -> Checked {
        let Checker { graph, vm, .. } = *self;
        let is_bound = !graph.is_settled && graph[value].op.may_rise();
        is_bound.then(|| Evidence { graph, vm }.lost_link(value)).flatten().map_or(Ok(()), |fault| Err(fault.into()))
    }

    fn exceptions(&self, block: Block, value: Value) -> Checked {
        let (graph, node) = (self.graph, &self.graph[value]);
        if node.op.can_throw() {
            let is_handled =
                graph.has_handler(node.origin) && (!node.op.may_allocate() || graph.handles_errors(node.origin));
            require!(!is_handled || node.state.is_some() || graph[block].end == value, "throws past its handlers");
        } else {
            let needs_state =
                matches!(node.op, Op::Guard { .. } | Op::Deoptimize(_) | Op::LoopEntry | Op::Tick | Op::Prologue);
            require!(node.state.is_some() == needs_state || node.op == Op::Poll, "has or lacks a state wrongly");
        }
        Ok(())
    }

    fn types(&self, value: Value) -> Checked {
        use Type::{Bool, Int, Reference, Void};
        let node = &self.graph[value];
        let args: Vec<Type> = node.args.iter().map(|&arg| self.graph[arg].ty).collect();
        let ty = node.ty;
        let is_right = match node.op {
            Op::Binary(op) => args == [ty, if op.is_shift() { Int } else { ty }],
            Op::Convert(to) => args.len() == 1 && ty == to.into(),
            Op::Assumed(_) => args.len() <= 1,
            Op::Select => args == [Bool, ty, ty],
            Op::Refine => args.len() == 2 && args[0] == ty,
            Op::Compare(_) => args.len() == 2 && args[0] == args[1],
            Op::Not | Op::Branch | Op::Assert(_) => args == [Bool],
            Op::Guard { .. } => args == [Bool, ty] || (args == [Bool] && ty == Void),
            Op::Switch(_) | Op::NewArray { .. } => args == [Int],
            Op::ArrayLength | Op::InstanceOf { .. } | Op::HasClass(_) | Op::HasFinalizer | Op::Unwind => {
                args == [Reference]
            }
            Op::MonitorEnter | Op::MonitorExit | Op::MirrorOf => args == [Reference],
            Op::Box { field, .. } => args == [field.ty.into(), Reference],
            Op::KernelResult(_) => args == [Void] && ty == Type::Long,
            Op::Output(_) => args == [Void],
            Op::Load(access) => args.len() == access.location.arguments() && ty == access.ty.into(),
            Op::Store { access, .. } => args.get(access.location.arguments()..) == Some(&[access.ty.into()]),
            _ => !args.contains(&Bool) && !args.contains(&Void),
        };
        require!(is_right && node.op.is_condition() == (ty == Bool), "yields {ty:?} from {args:?}");
        Ok(())
    }
}
