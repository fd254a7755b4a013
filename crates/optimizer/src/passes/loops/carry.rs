//! Keeps in a register what one iteration stores and the next loads: `a[i - 1]`, `c[j] += x`, `this.count++`.
//!
//! From each load the pass looks back through the loop's stores, round the back edge if need be, for the one that
//! wrote its place. The load becomes that value, or a parameter whose first value is loaded before the loop. The
//! stores stay, so memory is right whenever the loop is left. A store in between to another invariant object is stepped
//! over with a guard that the two differ. See Callahan, Carr and Kennedy, "Improving Register Allocation for
//! Subscripted Variables".

use regcode::MemoryOrder;

use super::focus::{Focus, Order, for_each_loop};
use super::sum::Sum;
use crate::ir::{Access, Args, Graph, Location, Memory, Node, Op, Reason, Type, Value};
use crate::passes::Context;

/// Bounds the search, which is quadratic.
const MAX_ACCESSES: usize = 96;
/// Each takes a register.
const MAX_CARRIED: usize = 6;
const MAX_INDEX_DEPTH: u32 = 5;

struct Place {
    access: Access,
    holder: Option<Value>,
    index: Sum,
}

struct Source {
    value: Value,
    is_from_last_iteration: bool,
    /// The holders that must differ from the load's.
    others: Vec<Value>,
}

pub fn run(graph: &mut Graph, context: &Context) {
    for_each_loop(graph, context, Order::Innermost, |focus| {
        let touches_memory = |&node: &Value| {
            let op = focus.graph[node].op;
            matches!(op, Op::Load(_)) || op.writes() != Memory::None
        };
        let accesses: Vec<Value> = focus.nodes().filter(touches_memory).collect();
        if focus.is_hot() && accesses.len() <= MAX_ACCESSES {
            let most = focus.graph[focus.header].params.len() + MAX_CARRIED;
            (0..accesses.len()).for_each(|at| _ = forward(focus, &accesses, at, most));
        }
    });
}

fn place_of(focus: &Focus, node: Value) -> Option<Place> {
    let (graph, node) = (&*focus.graph, &focus.graph[node]);
    let (Op::Load(access) | Op::Store { access, .. }) = node.op else { return None };
    let (holder, index) = match access.location {
        _ if access.order != MemoryOrder::Plain => return None,
        Location::Static { .. } => (None, Sum::default()),
        Location::Field { .. } => (Some(graph.base(node.args[0])), Sum::default()),
        Location::Element => (Some(graph.base(node.args[0])), Sum::wrapping(graph, node.args[1])),
        _ => return None,
    };
    Some(Place { access, holder, index })
}

fn always_runs(focus: &Focus, node: Value) -> bool {
    focus.graph[node].block.is_some_and(|block| focus.always_runs(block))
}

fn forward(focus: &mut Focus, accesses: &[Value], at: usize, most_params: usize) -> Option<()> {
    let load = accesses[at];
    let place = place_of(focus, load).filter(|_| matches!(focus.graph[load].op, Op::Load(_)))?;
    let Source { mut value, is_from_last_iteration, others } = source(focus, accesses, at, &place)?;
    let (origin, stamp) = (focus.blame(load), focus.graph[load].stamp);
    if !others.is_empty() && !focus.may_assume(origin, Reason::LoopPredicate) {
        return None;
    }
    if is_from_last_iteration {
        let has_room = focus.graph[focus.header].params.len() < most_params;
        let initial = has_room.then(|| copy_to_preheader(focus, load, MAX_INDEX_DEPTH)).flatten()?;
        let param = focus.add_param(initial);
        focus.carry(std::mem::replace(&mut value, param));
        if focus.graph[load].ty == Type::Reference {
            focus.graph[param].stamp = stamp;
        }
    } else if focus.graph[load].ty == Type::Reference && !focus.evidence().shows(value, stamp.into()) {
        return None;
    }
    place.holder.into_iter().for_each(|own| others.iter().for_each(|&other| focus.assume_distinct(own, other, origin)));
    if place.access.ty.size() < 4 {
        (focus.graph[load].op, focus.graph[load].args) = (Op::Convert(place.access.ty), [value][..].into());
    } else {
        let block = focus.graph[load].block?;
        focus.graph[block].nodes.retain(|&node| node != load);
        focus.graph.replace(load, value);
    }
    Some(())
}

fn source(focus: &Focus, accesses: &[Value], at: usize, place: &Place) -> Option<Source> {
    let is_invariant = |holder: &Value| focus.is_invariant(*holder);
    let step = focus.step_of_sum(&place.index).filter(|_| place.holder.iter().all(is_invariant))?;
    let (earlier, later) = (accesses[..at].iter().rev(), accesses[at + 1..].iter().rev());
    let mut others = Vec::new();
    for (&node, is_from_last_iteration) in earlier.map(|node| (node, false)).chain(later.map(|node| (node, true))) {
        if !focus.graph[node].op.writes().overlaps(place.access.memory()) {
            continue;
        }
        let written = place_of(focus, node).filter(|written| written.access == place.access)?;
        let index = place.index.clone() + if is_from_last_iteration { step.clone() } else { Sum::default() };
        match (index - written.index).wrapped(Type::Int).as_constant() {
            Some(difference) if difference != 0 => {}
            Some(_) if written.holder == place.holder => {
                let value = focus.graph.resolve(*focus.graph[node].args.last()?);
                return always_runs(focus, node).then_some(Source { value, is_from_last_iteration, others });
            }
            _ => others.push(written.holder.filter(is_invariant).filter(|_| written.holder != place.holder)?),
        }
    }
    None
}

/// Runs a node as the first iteration would, but before the loop. It cannot if a check in the loop protects it.
fn copy_to_preheader(focus: &mut Focus, value: Value, depth: u32) -> Option<Value> {
    let node = focus.evidence().may_rise(value).then(|| focus.graph[value].clone())?;
    let first_value = |&arg: &Value| {
        let arg = focus.graph.resolve(arg);
        match focus.incoming(arg) {
            _ if focus.is_invariant(arg) => Some(arg),
            Some([initial, _]) => {
                let known = focus.graph[arg].known();
                Some(focus.emit().vouch(initial, known))
            }
            None if focus.graph[arg].op.is_pure() => copy_to_preheader(focus, arg, depth.checked_sub(1)?),
            None => None,
        }
    };
    let args = node.args.iter().map(first_value).collect::<Option<Args>>()?;
    Some(focus.graph.append(focus.preheader, Node { args, ..node }))
}
