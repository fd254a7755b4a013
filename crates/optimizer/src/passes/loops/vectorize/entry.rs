//! Puts a kernel in front of its loop: the checks and arguments before it, and the way on after it.

use classfile::{BasicType, BinaryOp};
use rustc_hash::FxHashMap;

use super::Plan;
use super::analysis::Body;
use super::analysis::carried::Carried;
use super::kernel::{Input, Output};
use crate::fold::{Emitter, strip_not, truth};
use crate::ir::kernel::{Fold, Kernel, KernelId, Operation};
use crate::ir::{Args, Block, Comparison, Function, Graph, Memory, Node, Op, Type, Value};
use crate::passes::loops::focus::Focus;
use crate::passes::loops::front::{Front, branch};

/// How often a kernel that can finish its loop is taken to leave some of it.
const UNFINISHED_SHARE: f32 = 0.2;

pub struct Entry<'a, 'b> {
    pub focus: &'a mut Focus<'b>,
    pub body: &'a Body,
    front: Front,
    copies: FxHashMap<(Value, Option<Value>), Value>,
}

/// The way out of a loop that has run to its end.
struct Finish {
    condition: Value,
    goes_on: bool,
    /// It does nothing but pass on all that is used later.
    edge: Block,
}

pub fn install(focus: &mut Focus, Plan { body, written, min_count }: Plan) {
    let (finish, front) = (find_finish(focus, &body), Front::new(focus));
    let mut entry = Entry { focus, body: &body, front, copies: FxHashMap::default() };
    entry.check_arrays();
    let count = entry.count(finish.as_ref().map(|finish| finish.condition), written.lanes);
    let least = entry.focus.graph.integer(Type::Long, min_count);
    let is_short = entry.emit().compare(Comparison::Less, count, least);
    entry.require(is_short, false);
    entry.check_remembered_loads();

    let args: Args = written.inputs.iter().map(|&input| entry.argument(input, count)).collect();
    let writes = if body.places().any(|place| place.is_store) { Memory::Primitives } else { Memory::None };
    let kernel = add_kernel(entry.focus.graph, written.kernel);
    let call = entry.emit().node(Op::Kernel { kernel, writes }, Type::Void, &args);
    let numbers = 0..entry.focus.graph.kernels[kernel].results.len() as u8;
    let results: Args =
        numbers.map(|number| entry.emit().node(Op::KernelResult(number), Type::Long, &[call])).collect();
    let may_leave = body.actions.iter().any(|action| action.may_leave());
    let done = if may_leave || !written.has_partial_rounds { results[0] } else { count };
    if may_leave {
        let zero = entry.focus.graph.integer(Type::Long, 0);
        let did_nothing = entry.emit().compare(Comparison::Equal, done, zero);
        entry.require(did_nothing, false);
    }
    let advance = |(carried, &output)| entry.advance(carried, output, &results, done);
    let next: Args = body.carried.iter().zip(&written.outputs).map(advance).collect();
    entry.go_on(finish, &next, done);

    // A nest that the kernel cannot finish must still find its inner loop hot.
    let is_nest = body.flow.inner.is_some();
    let left = if written.has_partial_rounds { 2.0 } else { written.lanes as f32 / 2.0 };
    entry.front.attach(entry.focus, if is_nest { f32::MAX } else { left });
    focus.decide(if is_nest { "loop vectorised, with its inner loop in each lane" } else { "loop vectorised" });
}

/// Its steps are credited to nodes that are in no block, as they run in none of the loop's moments.
fn add_kernel(graph: &mut Graph, mut kernel: Kernel) -> KernelId {
    let mut stand_ins = FxHashMap::default();
    for credit in kernel.credits.values_mut().flatten() {
        let origin = graph[*credit].origin;
        *credit = *stand_ins
            .entry(origin)
            .or_insert_with(|| graph.nodes.push(Node::new(Op::Anchor, Type::Void, &[], origin)));
    }
    graph.kernels.push(kernel)
}

fn find_finish(focus: &Focus, body: &Body) -> Option<Finish> {
    let (graph, test) = (&*focus.graph, focus.bottom_test()?);
    let (condition, _) = strip_not(graph, graph.end(test).args[0]);
    let limit = body.limits.iter().rfind(|limit| limit.condition == condition && limit.block == test)?;
    let &edge = graph[test].successors.iter().find(|&&to| to != focus.latch)?;
    let is_only_use = body.limits.iter().filter(|limit| limit.condition == condition).count() == 1;
    let is_known = graph.end(edge).args.iter().all(|&value| body.is_known_after(focus, value));
    (is_only_use && graph[edge].nodes.is_empty() && graph.end(edge).op == Op::Jump && is_known).then_some(Finish {
        condition,
        goes_on: limit.expected,
        edge,
    })
}

impl Entry<'_, '_> {
    pub fn emit(&mut self) -> Emitter<'_> {
        self.focus.emit_in(self.front.before)
    }

    /// Leaves all the work to the loop unless the condition is as expected.
    pub fn require(&mut self, condition: Value, expected: bool) {
        if truth(self.focus.graph, condition) != Some(expected) {
            let condition = if expected { condition } else { self.emit().not(condition) };
            self.front.require(self.focus, condition);
        }
    }

    /// A value as it is in the iteration of this number, or in the first.
    pub fn at(&mut self, value: Value, iteration: Option<Value>) -> Value {
        let value = if self.focus.is_invariant(value) { value } else { self.focus.graph.base(value) };
        if self.focus.is_invariant(value) {
            return value;
        }
        let iteration = iteration.filter(|_| !self.body.lines.is_uniform(self.focus, value));
        if let Some(&known) = self.copies.get(&(value, iteration)) {
            return known;
        }
        let Node { op, ty, args, .. } = self.focus.graph[value].clone();
        let copy = match (self.focus.incoming(value), iteration) {
            (Some([initial, _]), None) => initial,
            (Some([initial, _]), Some(iteration)) => {
                let step = self.step(value);
                let mut emit = self.emit();
                let times = emit.convert(if ty == Type::Long { BasicType::Long } else { BasicType::Int }, iteration);
                let gain = emit.binary(BinaryOp::Mul, times, step);
                emit.binary(BinaryOp::Add, initial, gain)
            }
            _ => {
                let args: Args = args.iter().map(|&arg| self.at(arg, iteration)).collect();
                self.emit().fold(op, ty, &args)
            }
        };
        self.copies.insert((value, iteration), copy);
        copy
    }

    pub fn is_same(&mut self, holders: [Value; 2]) -> Value {
        let [a, b] = holders.map(|holder| self.at(holder, None));
        self.emit().compare(Comparison::Equal, a, b)
    }

    /// Their lengths may be read from here on.
    fn check_arrays(&mut self) {
        let is_length =
            |&node: &Value| self.focus.graph[node].op == Op::ArrayLength && self.body.lines.is_early(self.focus, node);
        for length in self.focus.nodes().filter(is_length).collect::<Vec<_>>() {
            let array = self.at(self.focus.graph[length].args[0], None);
            let is_null = self.emit().is_null(array);
            self.require(is_null, false);
        }
    }

    fn step(&mut self, counter: Value) -> Value {
        let (step, ty) = (self.focus.step_of(counter).unwrap_or_default(), self.focus.graph[counter].ty);
        step.emit(&mut self.emit(), ty)
    }

    /// The first key of a choice is loaded here, and not in the loop that checks its index.
    fn check_remembered_loads(&mut self) {
        for node in self.body.choices.iter().flat_map(|choice| choice.remembered_nodes()) {
            if let Some([array, index]) = self.focus.element_of(node) {
                let index = self.at(index, None);
                let length = self.emit().fold(Op::ArrayLength, Type::Int, &[array]);
                let is_within = self.emit().compare(Comparison::Below, index, length);
                self.require(is_within, true);
            }
        }
    }

    fn argument(&mut self, input: Input, count: Value) -> Value {
        let value = match input {
            Input::Count => count,
            Input::First(value) => self.at(value, None),
            Input::Step(counter) => self.step(counter),
            Input::Address(place) => {
                let (holder, offset) = (self.at(place.holder, None), self.offset_of(&place));
                self.emit().node(Op::Displace, Type::Long, &[holder, offset])
            }
            Input::Watched { store, load } => {
                let none = self.emit().int(-1);
                let index = load.index.map_or(none, |index| self.at(index, None));
                let is_same = self.is_same([store.holder, load.holder]);
                self.emit().select(is_same, index, none)
            }
        };
        let mut emit = self.emit();
        let bits = match emit.graph[value].ty {
            Type::Reference => return value,
            Type::Bool => emit.to_boolean(value),
            Type::Float => emit.fold(Op::Function(Function::Reinterpret), Type::Int, &[value]),
            Type::Double => emit.fold(Op::Function(Function::Reinterpret), Type::Long, &[value]),
            _ => value,
        };
        emit.convert(BasicType::Long, bits)
    }

    fn of_word(&mut self, word: Value, ty: Type) -> Value {
        let bits = self.emit().convert(if ty.bits() == 64 { BasicType::Long } else { BasicType::Int }, word);
        if ty.is_floating() { self.emit().fold(Op::Function(Function::Reinterpret), ty, &[bits]) } else { bits }
    }

    /// A parameter's value after so many iterations, which are at least one.
    fn advance(
        &mut self,
        &(param, ref kind): &(Value, Carried),
        output: Output,
        results: &[Value],
        done: Value,
    ) -> Value {
        let (initial, ty) = (self.at(param, None), self.focus.graph[param].ty);
        match (output, kind) {
            (Output::Counted, _) => self.at(param, Some(done)),
            (Output::Partial(number), Carried::Total(total)) => {
                let op = match total.fold.operation() {
                    Operation::Binary(op) => Op::Binary(op),
                    _ => Op::Function(if total.fold == Fold::Min { Function::Min } else { Function::Max }),
                };
                let part = self.of_word(results[usize::from(number)], ty);
                let whole = self.emit().fold(op, ty, &[initial, part]);
                total.cast.map_or(whole, |to| self.emit().convert(to, whole))
            }
            (Output::Partial(number) | Output::Whole(number), _) => self.of_word(results[usize::from(number)], ty),
            (Output::Chosen { iteration, source, result }, _) => {
                let (iteration, zero) = (self.of_word(results[usize::from(iteration)], Type::Int), self.emit().int(0));
                let taken = match result {
                    Some(number) => self.of_word(results[usize::from(number)], ty),
                    None => self.at(source, Some(iteration)),
                };
                let took_none = self.emit().compare(Comparison::Less, iteration, zero);
                self.emit().select(took_none, initial, taken)
            }
        }
    }

    fn go_on(&mut self, finish: Option<Finish>, next: &[Value], done: Value) {
        let last = Some(self.emit().binary_with(BinaryOp::Sub, done, 1));
        let in_last = |entry: &mut Self, value: Value| match entry.body.param_fed_by(entry.focus, value) {
            Some(number) => next[number],
            None => entry.at(value, last),
        };
        for &store in &self.body.last_stores {
            let mut node = self.focus.graph[store].clone();
            let (value, place) = node.args.split_last_mut().expect("a store has a value");
            *value = in_last(self, *value);
            place.iter_mut().for_each(|arg| *arg = self.at(*arg, None));
            self.focus.graph.append(self.front.before, node);
        }
        let Some(Finish { condition, goes_on, edge }) = finish else {
            return self.front.leave(self.focus, self.front.before, next);
        };
        let passed: Args = self.focus.graph.end(edge).args.clone().into_iter().map(|it| in_last(self, it)).collect();
        let (condition, frequency) = (self.at(condition, last), self.focus.graph[self.front.before].frequency);
        let [more, finished] =
            [UNFINISHED_SHARE, 1.0 - UNFINISHED_SHARE].map(|share| self.focus.graph.add_block(frequency * share));
        branch(self.focus, self.front.before, condition, if goes_on { [more, finished] } else { [finished, more] });
        self.front.leave(self.focus, more, next);
        let (after, origin) = (self.focus.graph[edge].successors[0], self.focus.origin());
        self.focus.graph.jump(finished, after, &passed, origin);
    }
}
