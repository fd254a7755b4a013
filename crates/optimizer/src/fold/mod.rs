//! Makes nodes in their simplest form. The builder and the passes all create pure nodes through an [`Emitter`], so
//! each rule of constant folding and canonicalisation is written once.

mod arithmetic;
mod conditions;
mod evaluate;
mod lanes;
mod vouching;

use classfile::{BasicType, BinaryOp};
use regcode::MemoryOrder;

use crate::analysis::infer_stamp;
use crate::ir::{
    Access, Block, Comparison, Constant, Function, Graph, Location, Node, ObjectStamp, Op, Origin, Reliance, Stamp,
    Type, Value,
};
use crate::vm::Vm;

/// Appends to one block.
pub struct Emitter<'a> {
    pub graph: &'a mut Graph,
    pub vm: &'a dyn Vm,
    pub block: Block,
    pub origin: Origin,
}

impl Emitter<'_> {
    /// Appends a node as it is.
    pub fn node(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let stamp = infer_stamp(self.graph, self.vm, op, ty, args);
        let reliance = if op.reads_object() { self.evidence().reliance(args[0]) } else { Reliance::Verifier };
        self.graph.append(self.block, Node { stamp, reliance, ..Node::new(op, ty, args, self.origin) })
    }

    /// A value equal to such a node, which is appended only if there is nothing simpler.
    pub fn fold(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.simpler(op, ty, args).unwrap_or_else(|| self.node(op, ty, args))
    }

    /// A simpler value that is equal to such a node, if there is one. It may append nodes to compute it.
    pub fn simpler(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        match op {
            _ if !self.graph.folds && op != Op::Not => None,
            Op::Binary(op) => self.simpler_binary(op, ty, args[0], args[1]),
            Op::Function(function) => self.simpler_function(function, ty, args),
            Op::Convert(to) => self.simpler_conversion(to, args[0]),
            Op::Select => self.simpler_select(args[0], args[1], args[2]),
            Op::ArrayLength => self.known_length(args[0]),
            Op::MirrorOf => {
                let mirror = self.vm.mirror(self.graph.object(args[0]).exact_class()?)?;
                Some(self.constant(Constant::Object(mirror)))
            }
            Op::Load(access) => self.constant_load(access, args).map(|constant| self.constant(constant)),
            _ if op.is_condition() => self.simpler_condition(op, args),
            _ => None,
        }
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        let value = self.graph.constant(constant);
        if let Constant::Object(object) = constant
            && !self.graph.object(value).exact
        {
            self.graph[value].stamp = Stamp::Object(ObjectStamp::exactly(self.vm.class_of(object)));
        }
        value
    }

    pub fn int(&mut self, value: i32) -> Value {
        self.graph.constant(Constant::Int(value))
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.fold(Op::Binary(op), self.graph[left].ty, &[left, right])
    }

    /// The right operand takes the type that the operation needs.
    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: i64) -> Value {
        let right = self.graph.integer(if op.is_shift() { Type::Int } else { self.graph[left].ty }, right);
        self.binary(op, left, right)
    }

    /// For a function that yields the type of its first argument.
    pub fn function(&mut self, function: Function, args: &[Value]) -> Value {
        self.fold(Op::Function(function), self.graph[args[0]].ty, args)
    }

    pub fn convert(&mut self, to: BasicType, value: Value) -> Value {
        self.fold(Op::Convert(to), to.into(), &[value])
    }

    /// What a load would give after `value` has been stored as `ty`.
    pub fn narrow(&mut self, ty: BasicType, value: Value) -> Value {
        if ty.size() < 4 { self.convert(ty, value) } else { value }
    }

    /// The value of a load with this stamp, from a place where `stored` has been stored.
    pub fn as_loaded(&mut self, ty: BasicType, stamp: Stamp, stored: Value) -> Value {
        let value = self.narrow(ty, stored);
        self.vouch(value, stamp.into())
    }

    pub fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Value {
        self.condition(Op::Compare(comparison), &[left, right])
    }

    pub fn condition(&mut self, op: Op, args: &[Value]) -> Value {
        self.fold(op, Type::Bool, args)
    }

    pub fn not(&mut self, condition: Value) -> Value {
        self.condition(Op::Not, &[condition])
    }

    pub fn is_null(&mut self, value: Value) -> Value {
        let null = self.constant(Constant::Null);
        self.compare(Comparison::Equal, value, null)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.fold(Op::Select, self.graph[if_true].ty, &[condition, if_true, if_false])
    }

    /// A condition as Java's `boolean`.
    pub fn to_boolean(&mut self, condition: Value) -> Value {
        let (one, zero) = (self.int(1), self.int(0));
        self.select(condition, one, zero)
    }

    fn known_length(&mut self, array: Value) -> Option<Value> {
        let array = &self.graph[self.graph.base(array)];
        match array.op {
            Op::NewArray { .. } => Some(self.graph.resolve(array.args[0])),
            Op::Const(Constant::Object(array)) => self.vm.array_length(array).map(|length| self.int(length)),
            _ => None,
        }
    }

    fn constant_load(&self, access: Access, args: &[Value]) -> Option<Constant> {
        let holder = || self.graph.as_object(args[0]);
        let constant = match access.location {
            _ if access.order != MemoryOrder::Plain => None,
            Location::Static { field, .. } => self.vm.constant_field(None, field),
            Location::Field { field, .. } => self.vm.constant_field(Some(holder()?), field),
            Location::Element => self.vm.constant_element(holder()?, self.graph.as_integer(args[1])?.try_into().ok()?),
            Location::CharOfBytes | Location::Raw | Location::Buffer => None,
        };
        constant.filter(|constant| constant.ty() == access.ty.into())
    }
}

/// A condition without its negation, and whether the two are equal.
pub fn strip_not(graph: &Graph, condition: Value) -> (Value, bool) {
    if graph[condition].op == Op::Not { (graph.resolve(graph[condition].args[0]), false) } else { (condition, true) }
}

/// The truth of a condition that is a constant.
pub fn truth(graph: &Graph, condition: Value) -> Option<bool> {
    if let Op::Const(Constant::Bool(truth)) = graph[condition].op { Some(truth) } else { None }
}
