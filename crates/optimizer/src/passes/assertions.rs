//! Makes the code test what the optimizer believes: each stamp where its node finally stands, and null, class, bounds
//! and divisor wherever they are relied on. The checker must take an anchor's word; this does not.
//!
//! Nothing here is folded, since folding would decide each test by the very stamp that is in doubt.

use classfile::{BasicType, BinaryOp};

use super::Context;
use crate::analysis::Cfg;
use crate::fold::Emitter;
use crate::ir::Value;
use crate::ir::{Access, Assertion, Comparison, Constant, Graph, Location, Op, Range, Reliance, Stamp, Type};
use crate::vm::ClassId;

pub fn run(graph: &mut Graph, context: &Context) {
    let cfg = Cfg::of(graph);
    for &block in cfg.order() {
        let (nodes, end) = (std::mem::take(&mut graph[block].nodes), graph[block].end);
        let mut arrived = graph[block].params.clone();
        if let &[from] = cfg.predecessors(block)
            && graph[from].successors[0] == block
        {
            arrived.push(graph[from].end);
        }
        let mut asserter = Asserter(Emitter { origin: graph[end].origin, graph, vm: context.vm, block });
        arrived.into_iter().for_each(|value| asserter.stamp(value));
        for node in nodes {
            asserter.needs(node);
            asserter.0.graph.place(block, node);
            asserter.stamp(node);
        }
        asserter.needs(end);
    }
}

struct Asserter<'a>(Emitter<'a>);

impl Asserter<'_> {
    /// The test is of bare values, whose own stamps have been asserted, so code generation can assume nothing else.
    fn assert(&mut self, assertion: Assertion, test: Op, args: &[Value], holds: bool) {
        let args: Vec<Value> = args.iter().map(|&arg| self.0.graph.base(arg)).collect();
        let condition = self.0.node(test, Type::Bool, &args);
        let condition = if holds { condition } else { self.0.node(Op::Not, Type::Bool, &[condition]) };
        self.0.node(Op::Assert(assertion), Type::Void, &[condition]);
    }

    fn is_not(&mut self, assertion: Assertion, value: Value, constant: Constant) {
        let constant = self.0.graph.constant(constant);
        self.assert(assertion, Op::Compare(Comparison::Equal), &[value, constant], false);
    }

    fn in_order(&mut self, assertion: Assertion, low: Value, high: Value) {
        self.assert(assertion, Op::Compare(Comparison::Less), &[high, low], false);
    }

    fn in_range(&mut self, value: Value, range: Range) {
        let [min, max] = [range.min, range.max].map(|bound| self.0.graph.integer(self.0.graph[value].ty, bound));
        self.in_order(Assertion::Range, min, value);
        self.in_order(Assertion::Range, value, max);
    }

    fn is_instance(&mut self, value: Value, class: ClassId) {
        self.assert(Assertion::Class, Op::InstanceOf { class, if_null: true }, &[value], true);
    }

    fn stamp(&mut self, value: Value) {
        self.0.origin = self.0.graph[value].origin;
        match self.0.graph[value].stamp {
            Stamp::Range(range) if self.0.graph[value].ty.is_integer() => self.in_range(value, range),
            Stamp::Object(object) => {
                if object.non_null {
                    self.is_not(Assertion::NonNull, value, Constant::Null);
                }
                match object.class {
                    Some(class) if object.exact && object.non_null => {
                        self.assert(Assertion::Class, Op::HasClass(class), &[value], true);
                    }
                    class => class.into_iter().for_each(|class| self.is_instance(value, class)),
                }
            }
            _ => {}
        }
    }

    fn needs(&mut self, value: Value) {
        let node = self.0.graph[value].clone();
        self.0.origin = node.origin;
        match node.op {
            Op::Load(access) | Op::Store { access, .. } | Op::Atomic(_, access) if access.location.is_in_object() => {
                let (holder, displacement) = match self.0.graph[node.args[0]].args[..] {
                    [array, bytes] if self.0.graph[node.args[0]].op == Op::Displace => (array, Some(bytes)),
                    _ => (node.args[0], None),
                };
                self.is_object(holder, node.reliance);
                if access.location.is_element() {
                    let bytes = self.0.graph.integer(Type::Long, access.ty.size().into());
                    self.in_bounds(access, [holder, node.args[1], bytes], displacement);
                }
            }
            Op::Fill(element) | Op::Move(element) => {
                let (places, rest) = node.args.split_at(if node.op == Op::Fill(element) { 2 } else { 4 });
                let bytes = self.scaled(rest[0], element);
                self.in_range(rest[0], Range::LENGTH);
                for &[array, index] in places.as_chunks().0 {
                    self.is_object(array, node.reliance);
                    self.in_bounds(Access::plain(element, Location::Element), [array, index, bytes], None);
                }
            }
            Op::ArrayLength
            | Op::CanStore
            | Op::HasClass(_)
            | Op::HasFinalizer
            | Op::MirrorOf
            | Op::MonitorEnter
            | Op::MonitorExit => {
                self.is_object(node.args[0], node.reliance);
            }
            Op::SameClass => node.args.iter().for_each(|&object| self.is_object(object, node.reliance)),
            Op::Call(method, _) if !self.0.vm.method(method).is_static => self.is_object(node.args[0], node.reliance),
            Op::Binary(BinaryOp::Div | BinaryOp::Rem) if node.ty.is_integer() => {
                self.is_not(Assertion::NonZero, node.args[1], Constant::zero(node.ty));
            }
            Op::NewArray { .. } => self.in_range(node.args[0], Range::LENGTH),
            _ => {}
        }
    }

    fn is_object(&mut self, value: Value, reliance: Reliance) {
        self.is_not(Assertion::NonNull, value, Constant::Null);
        if let Reliance::Class(class) = reliance {
            self.is_instance(value, class);
        }
    }

    /// The bytes that so many elements take, as a `long`.
    fn scaled(&mut self, count: Value, element: BasicType) -> Value {
        let is_wide = self.0.graph[count].ty == Type::Long;
        let count = if is_wide { count } else { self.0.node(Op::Convert(BasicType::Long), Type::Long, &[count]) };
        let size = self.0.graph.integer(Type::Long, element.size().into());
        self.0.node(Op::Binary(BinaryOp::Mul), Type::Long, &[count, size])
    }

    fn in_bounds(&mut self, access: Access, [array, index, bytes]: [Value; 3], displacement: Option<Value>) {
        let element = if access.location == Location::CharOfBytes { BasicType::Byte } else { access.ty };
        let length = self.0.node(Op::ArrayLength, Type::Int, &[array]);
        let (size, offset) = (self.scaled(length, element), self.scaled(index, access.ty));
        let mut add = |left, right| self.0.node(Op::Binary(BinaryOp::Add), Type::Long, &[left, right]);
        let start = displacement.map_or(offset, |bytes| add(offset, bytes));
        let end = add(start, bytes);
        let zero = self.0.graph.integer(Type::Long, 0);
        self.in_order(Assertion::Bounds, zero, start);
        self.in_order(Assertion::Bounds, end, size);
    }
}
