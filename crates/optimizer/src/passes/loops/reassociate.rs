//! Shortens the chain of operations from one round of a loop to the next, which unrolling has made long.
//!
//! `((h * 31 + a) * 31 + b)` becomes `h * 961 + (a * 31 + b)`, and the part without `h` no longer waits for the last
//! round. Integers wrap, so this is exact; floating point is left alone. It is tree height reduction, as in Kuck,
//! "The Structure of Computers and Computations".

use classfile::BinaryOp;
use rustc_hash::FxHashMap;

use super::focus::{Focus, Order, for_each_loop};
use crate::fold::Emitter;
use crate::ir::{Function, Graph, Op, Value};
use crate::passes::Context;

/// A chain of fewer operations is as short as its replacement.
const MIN_LINKS: usize = 3;
const MAX_PARAMS: usize = 12;

/// `param × factor + rest`, or the same with another associative operation and a factor of one.
#[derive(Clone, Copy)]
struct Form {
    factor: i64,
    rest: Option<Value>,
}

pub fn run(graph: &mut Graph, context: &Context) {
    for_each_loop(graph, context, Order::Innermost, |focus| {
        let params = focus.graph[focus.header].params.clone();
        if focus.is_hot() && params.len() <= MAX_PARAMS && focus.blocks.len() == 2 {
            params.into_iter().for_each(|param| _ = shorten(focus, param));
        }
    });
}

fn shorten(focus: &mut Focus, param: Value) -> Option<()> {
    let ty = focus.graph[param].ty;
    let [_, next] = focus.incoming(param).filter(|_| ty.is_integer() && focus.step_of(param).is_none())?;
    let (chain, combine) = chain(focus, param, next)?;
    let (block, mut forms) =
        (focus.graph[next].block?, FxHashMap::from_iter([(param, Form { factor: 1, rest: None })]));
    let mut emit = Emitter { origin: focus.graph[next].origin, ..focus.emit_in(block) };
    for link in chain {
        let form = form_of(&mut emit, link, &forms);
        forms.insert(link, form);
    }
    let Form { factor, rest } = forms[&next];
    let scaled = scale(&mut emit, param, factor);
    let total = rest.map_or(scaled, |rest| apply(&mut emit, combine, scaled, rest));
    (total != next).then(|| focus.graph.replace(next, total))
}

/// The nodes from a parameter to its next value, and the operation that joins them, if the loop has no other use for
/// any of them.
fn chain(focus: &Focus, param: Value, next: Value) -> Option<(Vec<Value>, Op)> {
    use BinaryOp::{Add, And, Mul, Or, Shl, Sub, Xor};
    let (graph, mut links, mut combine) = (&*focus.graph, vec![param], None);
    for node in focus.nodes().filter(|&node| node != graph[focus.latch].end) {
        let inputs = graph.uses(node).filter(|used| links.contains(used)).count();
        let is_scaling = || graph[node].ty.is_integer() && graph.as_integer(graph[node].args[1]).is_some();
        let family = match graph[node].op {
            _ if inputs == 0 => continue,
            Op::Binary(Add | Sub) if graph[node].ty.is_integer() => Op::Binary(Add),
            Op::Binary(Mul | Shl) if is_scaling() => Op::Binary(Add),
            op @ (Op::Binary(Add | And | Or | Xor) | Op::Function(Function::Min | Function::Max)) if inputs == 1 => op,
            _ => return None,
        };
        if *combine.get_or_insert(family) != family {
            return None;
        }
        links.push(node);
    }
    let is_passed = |link: &Value| graph.end(focus.latch).args.contains(link);
    let is_private =
        links.len() > MIN_LINKS && links.last() == Some(&next) && !links[..links.len() - 1].iter().any(is_passed);
    is_private.then_some((links.split_off(1), combine?))
}

fn form_of(emit: &mut Emitter, link: Value, forms: &FxHashMap<Value, Form>) -> Form {
    let node = emit.graph[link].clone();
    let [a, b] = [0, 1].map(|side| node.args[side]);
    let [a, b] = [a, b].map(|arg| forms.get(&arg).copied().unwrap_or(Form { factor: 0, rest: Some(arg) }));
    let constant = emit.graph.as_integer(node.args[1]).unwrap_or(0);
    let mut times = |form: Form, by: i64| Form {
        factor: form.factor.wrapping_mul(by),
        rest: form.rest.map(|rest| scale(emit, rest, by)),
    };
    let (op, b) = match node.op {
        Op::Binary(BinaryOp::Mul) => return times(a, constant),
        Op::Binary(BinaryOp::Shl) => return times(a, 1 << (constant & i64::from(node.ty.bits() - 1))),
        Op::Binary(BinaryOp::Sub) => (Op::Binary(BinaryOp::Add), times(b, -1)),
        op => (op, b),
    };
    let both = a.rest.zip(b.rest).map(|(a, b)| apply(emit, op, a, b));
    Form { factor: a.factor.wrapping_add(b.factor), rest: both.or(a.rest).or(b.rest) }
}

fn scale(emit: &mut Emitter, value: Value, factor: i64) -> Value {
    if factor == 1 { value } else { emit.binary_with(BinaryOp::Mul, value, factor) }
}

fn apply(emit: &mut Emitter, op: Op, a: Value, b: Value) -> Value {
    emit.fold(op, emit.graph[a].ty, &[a, b])
}
