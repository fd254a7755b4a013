//! Removes the guards of assumptions wherever the code cannot have been invalidated unnoticed.
//!
//! Code is valid at its entry and after such a guard, and stays so until a safepoint. A guard is not needed where the
//! code is valid, or if it was where the guard's subject came from: an object that existed before the change cannot be
//! of a new class. That is the preexistence of Detlefs and Agesen, "Inlining of Virtual Methods".
//!
//! The check of the stack and the polls of a loop are safepoints too, but only on their rare paths. They get a state
//! to leave in, so a loop that calls nothing tests the code at most once, before it starts.

use classfile::BinaryOp;
use cranelift_entity::SecondaryMap;
use regcode::Reg;

use super::Context;
use super::copy::Substitution;
use crate::analysis::{Cfg, LoopData, Loops};
use crate::ir::{Args, Assumption, Block, Entry, FrameState, Graph, Node, Op, Origin, Reason, State, Type, Value};

pub fn run(graph: &mut Graph, _: &Context) {
    if !graph.nodes.values().any(|node| matches!(node.op, Op::Assumed(_))) {
        return;
    }
    let cfg = Cfg::of(graph);
    Loops::of(&cfg).iter().for_each(|(_, data)| _ = keep_valid(graph, data));
    let needed = needed_guards(graph, &cfg);
    for &block in cfg.order() {
        for node in std::mem::take(&mut graph[block].nodes) {
            match assumption_of(graph, node) {
                Some((assumption, _)) if needed[node] => test_now(graph, node, assumption, block),
                Some(_) => remove(graph, node),
                None => {}
            }
            graph.place(block, node);
        }
    }
    let has_call = |&block: &Block| graph.nodes_and_end(block).any(|node| matches!(graph[node].op, Op::Call(..)));
    if graph.entry == Entry::Arguments && cfg.order().iter().any(has_call) {
        add_prologue(graph);
    }
}

/// What a guard assumes, and of which subject.
fn assumption_of(graph: &Graph, node: Value) -> Option<(Assumption, Option<Value>)> {
    let Op::Guard { expected: true, .. } = graph[node].op else { return None };
    let condition = &graph[graph[node].args[0]];
    let Op::Assumed(assumption) = condition.op else { return None };
    Some((assumption, condition.args.first().copied()))
}

/// Appends the condition of a guard that tests the code where it stands.
fn test_now(graph: &mut Graph, guard: Value, assumption: Assumption, block: Block) {
    let condition = graph.append(block, Node::new(Op::Assumed(assumption), Type::Bool, &[], graph[guard].origin));
    let node = &mut graph[guard];
    (node.op, node.args[0]) = (Op::Guard { expected: true, reason: Reason::Assumption }, condition);
}

/// What is left keeps the guard's stamp, and makes no code.
fn remove(graph: &mut Graph, guard: Value) {
    let subject = graph.subject(guard);
    let node = &mut graph[guard];
    (node.op, node.args) = subject.map_or((Op::Anchor, Args::new()), |it| (Op::Refine, [it, it][..].into()));
    node.state = None;
}

/// Starts from the hope that the code is valid at each loop's header, and gives that up where it proves wrong.
fn needed_guards(graph: &Graph, cfg: &Cfg) -> SecondaryMap<Value, bool> {
    let mut is_valid_at = SecondaryMap::<Block, bool>::with_default(true);
    let (mut needed, mut preexists) = (SecondaryMap::new(), SecondaryMap::<Value, bool>::new());
    loop {
        let mut is_settled = true;
        for &block in cfg.order() {
            let mut is_valid = is_valid_at[block];
            for value in graph[block].params.iter().copied().chain(graph.nodes_and_end(block)) {
                let node = &graph[value];
                if let Some((_, subject)) = assumption_of(graph, value) {
                    needed[value] = !is_valid && !subject.is_some_and(|subject| preexists[graph.base(subject)]);
                    is_valid |= needed[value];
                }
                is_valid &= !node.op.is_safepoint() || node.op == Op::Poll && node.state.is_some();
                preexists[value] = is_valid;
            }
            for &successor in graph[block].successors.iter().filter(|_| !is_valid) {
                let was_valid = std::mem::replace(&mut is_valid_at[successor], false);
                is_settled &= !was_valid || cfg.rank(successor) > cfg.rank(block);
            }
        }
        if is_settled {
            return needed;
        }
    }
}

/// Tests the code before a loop and in its poll, if that spares the loop its own guards.
fn keep_valid(graph: &mut Graph, data: &LoopData) -> Option<()> {
    let nodes = || data.blocks.iter().flat_map(|&block| graph.nodes_and_end(block));
    let is_inside = |value: Value| graph[graph.base(value)].block.is_some_and(|home| data.blocks.contains(&home));
    let (guard, (assumption, _)) = nodes()
        .filter_map(|node| Some((node, assumption_of(graph, node)?)))
        .find(|(_, (_, subject))| subject.is_none_or(is_inside))?;
    nodes().all(|node| graph[node].op == Op::Poll || !graph[node].op.is_safepoint()).then_some(())?;
    let (state, computed) = first_state(graph, data.header)?;
    // The state needs what goes round the loop, so the poll must come last.
    let latch = &graph[data.latch].nodes;
    let poll = latch.iter().rposition(|&node| !graph[node].op.is_pure()).filter(|&at| graph[latch[at]].op == Op::Poll);
    if let Some(at) = poll {
        let poll = graph[data.latch].nodes.remove(at);
        graph[poll].state = Some(state_before(graph, data.latch, state, &computed));
        graph.place(data.latch, poll);
    }
    let state = Some(state_before(graph, data.preheader, state, &computed));
    let origin = graph[guard].origin;
    let condition = graph.append(data.preheader, Node::new(Op::Assumed(assumption), Type::Bool, &[], origin));
    let op = Op::Guard { expected: true, reason: Reason::Assumption };
    graph.append(data.preheader, Node { state, ..Node::new(op, Type::Void, &[condition], origin) });
    Some(())
}

/// The state of a guard that nothing of note precedes in its block, and the nodes of the block that it needs, in order.
/// Those must be cheap, and safe anywhere.
fn first_state(graph: &Graph, block: Block) -> Option<(State, Vec<Value>)> {
    let nodes = &graph[block].nodes;
    let first = nodes.iter().position(|&node| !graph[node].op.is_removable())?;
    let state = graph[nodes[first]].state.filter(|_| matches!(graph[nodes[first]].op, Op::Guard { .. }))?;
    let (mut used, mut computed): (Vec<Value>, _) =
        (graph.frames(Some(state)).flat_map(FrameState::values).collect(), vec![]);
    for &node in nodes[..first].iter().rev() {
        if used.contains(&node) {
            matches!(graph[node].op, Op::Convert(_) | Op::Binary(BinaryOp::Add | BinaryOp::Sub)).then_some(())?;
            used.extend(&graph[node].args);
            computed.insert(0, node);
        }
    }
    Some((state, computed))
}

/// Such a state, as it is at the end of a block that jumps there.
fn state_before(graph: &mut Graph, from: Block, state: State, computed: &[Value]) -> State {
    let mut stand_ins = Substitution::of(&graph[graph[from].successors[0]].params, &graph.end(from).args);
    computed.iter().for_each(|&node| _ = stand_ins.copy(graph, node, from));
    stand_ins.state(graph, state)
}

fn add_prologue(graph: &mut Graph) {
    let mut next = Reg(0);
    let with_register = |&param: &Value| {
        let after = next.plus(graph[param].ty.kind().map_or(1, |kind| kind.slots()));
        (std::mem::replace(&mut next, after), param)
    };
    let (registers, origin) = (graph[Graph::START].params.iter().map(with_register).collect(), Origin::default());
    let state = graph.states.push(FrameState { origin, caller: None, registers, objects: vec![], locks: vec![] });
    let node = Node { state: Some(state), ..Node::new(Op::Prologue, Type::Void, &[], origin) };
    graph.append(Graph::START, node);
    graph[Graph::START].nodes.rotate_right(1);
}
