//! The graph as text. Values and blocks are numbered in the order in which they appear, so that listings are stable.

use std::fmt::Write;

use cranelift_entity::SecondaryMap;
use regcode::{MemoryOrder, Reg};

use super::Assumption;
use super::{
    Access, Block, Constant, Graph, LaneOp, Location, Op, Origin, Range, RuntimeCall, Stamp, State, Type, Value,
};
use crate::analysis::Cfg;
use crate::vm::{Dispatch, Vm};

pub struct Line {
    pub block: Block,
    /// `None` for the block's header.
    pub node: Option<Value>,
    pub text: String,
}

impl Graph {
    pub fn listing(&self, vm: &dyn Vm) -> String {
        let cfg = Cfg::of(self);
        let mut printer = Printer { graph: self, vm, cfg: &cfg, numbers: SecondaryMap::new(), uses_ids: false };
        let values =
            cfg.order().iter().flat_map(|&block| self[block].params.iter().copied().chain(self.nodes_and_end(block)));
        let named = values.filter(|&value| self[value].ty != Type::Void || self[value].op.is_witness());
        named.zip(0..).for_each(|(value, number)| printer.numbers[value] = Some(number));
        let lines = cfg.order().iter().flat_map(|&block| printer.block(block)).map(|line| line.text + "\n");
        lines.chain(self.kernels.iter().map(|(id, kernel)| format!("{id}{kernel}"))).collect()
    }

    /// The listing with `%7` for the value and `b7` for the block of that index, names that stay the same from pass to
    /// pass.
    pub fn lines(&self, vm: &dyn Vm) -> Vec<Line> {
        let cfg = Cfg::of(self);
        let printer = Printer { graph: self, vm, cfg: &cfg, numbers: SecondaryMap::new(), uses_ids: true };
        cfg.order().iter().flat_map(|&block| printer.block(block)).collect()
    }

    /// A value as [`Graph::lines`] writes it.
    pub fn value_name(&self, vm: &dyn Vm, value: Value) -> String {
        name(self, vm, value).unwrap_or_else(|| format!("%{}", value.as_u32()))
    }

    /// `l2` for a local slot, `s0` for a stack entry.
    pub fn register_name(&self, origin: Origin, reg: Reg) -> String {
        match reg.0.checked_sub(self.scopes[origin.scope].stack_start) {
            Some(depth) => format!("s{depth}"),
            None => format!("l{}", reg.0),
        }
    }
}

impl Op {
    fn is_witness(self) -> bool {
        matches!(self, Op::Anchor | Op::Guard { .. } | Op::Kernel { .. })
    }
}

struct Printer<'a> {
    graph: &'a Graph,
    vm: &'a dyn Vm,
    cfg: &'a Cfg,
    numbers: SecondaryMap<Value, Option<u32>>,
    uses_ids: bool,
}

/// `ArrayLength` as `array_length`.
fn words(name: impl std::fmt::Debug) -> String {
    let mut text = String::new();
    for letter in format!("{name:?}").chars() {
        if letter.is_ascii_uppercase() && text.ends_with(|last: char| last.is_ascii_alphanumeric()) {
            text.push('_');
        }
        text.push(letter.to_ascii_lowercase());
    }
    text
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// For a value that no line defines.
fn name(graph: &Graph, vm: &dyn Vm, value: Value) -> Option<String> {
    Some(match graph[value].op {
        Op::Const(Constant::Bool(value)) => value.to_string(),
        Op::Const(Constant::Int(value)) => value.to_string(),
        Op::Const(Constant::Long(value)) => format!("{value}L"),
        Op::Const(Constant::Float(bits)) => format!("{:?}f", f32::from_bits(bits)),
        Op::Const(Constant::Double(bits)) => format!("{:?}", f64::from_bits(bits)),
        Op::Const(Constant::Null) => "null".into(),
        Op::Const(Constant::Object(object)) => format!("<{}>", vm.class_name(vm.class_of(object))),
        Op::Virtual => format!(
            "#{}",
            graph.nodes.values().take(value.as_u32() as usize).filter(|node| node.op == Op::Virtual).count()
        ),
        _ => return None,
    })
}

impl Printer<'_> {
    fn block(&self, block: Block) -> Vec<Line> {
        let data = &self.graph[block];
        let params = list(data.params.iter().map(|&param| self.definition(param)));
        let text = format!("{}({params}):  x{:.2}", self.label(block), data.frequency);
        let mut lines = vec![Line { block, node: None, text }];
        for value in self.graph.nodes_and_end(block) {
            let node = &self.graph[value];
            let is_named = node.ty != Type::Void || node.op.is_witness();
            let target = if is_named { self.definition(value) + " = " } else { String::new() };
            let args = list(node.args.iter().map(|&arg| self.value(arg)));
            let mut text = format!("    {target}{} {args}", self.op(node.op)).trim_end().to_owned();
            if value == data.end && !data.successors.is_empty() {
                _ = write!(text, " -> {}", list(data.successors.iter().map(|&to| self.label(to))));
            }
            if let Some(state) = node.state {
                _ = write!(text, "  {}", self.state(state));
            }
            lines.push(Line { block, node: Some(value), text });
        }
        lines
    }

    fn definition(&self, value: Value) -> String {
        let node = &self.graph[value];
        let name = node.name.map_or(String::new(), |reg| format!(".{}", self.graph.register_name(node.origin, reg)));
        let ty = match (node.ty, node.stamp) {
            (Type::Void | Type::Bool, _) => return self.value(value),
            (Type::Reference, _) => {
                let object = self.graph.object(value);
                let class = object.class.map_or("ref".into(), |class| self.vm.class_name(class));
                format!("{}{class}{}", if object.exact { "=" } else { "" }, if object.non_null { "!" } else { "" })
            }
            (ty, _) if ty.lanes().is_some() => ty.shape().to_string(),
            (ty, Stamp::Range(range)) if range != Range::full(ty) => {
                let bound = |value: i64, limit: i64| if value == limit { String::new() } else { value.to_string() };
                let full = Range::full(ty);
                format!("{}[{}..{}]", words(ty), bound(range.min, full.min), bound(range.max, full.max))
            }
            (ty, _) => words(ty),
        };
        let claim = node.claim.map_or(String::new(), |claim| format!(" {}", words(claim)));
        format!("{}{name}: {ty}{claim}", self.value(value))
    }

    fn value(&self, value: Value) -> String {
        match self.numbers[value] {
            _ if self.uses_ids => self.graph.value_name(self.vm, value),
            Some(number) => format!("v{number}"),
            None => name(self.graph, self.vm, value).unwrap_or_else(|| format!("unplaced({value})")),
        }
    }

    fn label(&self, block: Block) -> String {
        if self.uses_ids { block.to_string() } else { format!("b{}", self.cfg.rank(block)) }
    }

    fn state(&self, state: State) -> String {
        let frames = self.graph.frames(Some(state)).map(|frame| {
            let register =
                |&(reg, value)| format!(" {}={}", self.graph.register_name(frame.origin, reg), self.value(value));
            format!("@{}{}", frame.origin.offset, frame.registers.iter().map(register).collect::<String>())
        });
        let objects = self.graph[state].objects.iter().map(|object| {
            let fields = list(object.fields.iter().map(|&(at, _, value)| format!("{at}={}", self.value(value))));
            let locks = " locked".repeat(object.locks as usize);
            format!("{}={}({fields}){locks}", self.value(object.identity), self.vm.class_name(object.class))
        });
        let locks =
            self.graph[state].locks.iter().map(|&(object, count)| format!("{} locked {count:+}", self.value(object)));
        format!("{{{}}}", frames.chain(objects).chain(locks).collect::<Vec<_>>().join(" | "))
    }

    fn access(&self, access: Access) -> String {
        let place = match access.location {
            Location::Field { field, .. } => format!(".{}", self.vm.field_name(field)),
            Location::Static { field, .. } => format!("static {}", self.vm.field_name(field)),
            Location::Element => format!("{}[]", access.ty),
            Location::CharOfBytes => "char of byte[]".into(),
            Location::Raw => format!("raw {}", access.ty),
            Location::Buffer => format!("{} in buffer", access.ty),
        };
        if access.order == MemoryOrder::Plain { place } else { format!("{} {place}", words(access.order)) }
    }

    fn op(&self, op: Op) -> String {
        let class = |class| self.vm.class_name(class);
        match op {
            Op::Binary(op) => words(op),
            Op::Function(function) => words(function),
            Op::Compare(comparison) => words(comparison),
            Op::Lanes(LaneOp::Binary(op)) => words(op),
            Op::Lanes(LaneOp::Function(function)) => words(function),
            Op::Lanes(LaneOp::Compare(relation)) => words(relation),
            Op::Lanes(op) => words(op),
            Op::LoadLanes(access) => format!("load {}", self.access(access)),
            Op::StoreLanes(access) => format!("store {}", self.access(access)),
            Op::Pack { class: of, .. } => format!("pack {}", class(of)),
            Op::Convert(to) => format!("to_{to}"),
            Op::InstanceOf { class: of, if_null: false } => format!("instance_of {}", class(of)),
            Op::InstanceOf { class: of, if_null: true } => format!("null_or_instance_of {}", class(of)),
            Op::HasFinalizer => "has_finalizer".into(),
            Op::HasClass(of) => format!("has_class {}", class(of)),
            Op::Assumed(Assumption::OnlyClass { class: of, .. }) => format!("assumed_class {}", class(of)),
            Op::Assumed(Assumption::OnlyTarget { target, .. }) => {
                format!("assumed_target {}", self.vm.method_name(target))
            }
            Op::Assumed(Assumption::FinalField(field)) => format!("assumed_final .{}", self.vm.field_name(field)),
            Op::Assumed(Assumption::CallSite) => "assumed_call_site".into(),
            Op::Guard { expected, reason } => format!("guard({}){}", words(reason), if expected { "" } else { " not" }),
            Op::Load(access) => format!("load {}", self.access(access)),
            Op::Store { access, barrier } => {
                format!("store{} {}", if barrier { "+barrier" } else { "" }, self.access(access))
            }
            Op::Atomic(op, access) => format!("atomic_{} {}", words(op), self.access(access)),
            Op::New { class: of, .. } | Op::NewArray { class: of, .. } => format!("new {}", class(of)),
            Op::Box { class: of, .. } => format!("box {}", class(of)),
            Op::Initialize(of) => format!("initialize {}", class(of)),
            Op::Call(method, Dispatch::Interface(_)) => format!("call interface {}", self.vm.method_name(method)),
            Op::Call(method, dispatch) => format!("call {} {}", words(dispatch), self.vm.method_name(method)),
            Op::Leaf { routine, .. } => format!("leaf {}", words(routine)),
            Op::Kernel { kernel, .. } => kernel.to_string(),
            Op::Runtime(RuntimeCall::ThrowClassCast(to)) => format!("throw_class_cast {}", class(to)),
            Op::Runtime(RuntimeCall::Unlinked(what, _)) => format!("unlinked {}", words(what)),
            Op::Runtime(call) => words(call),
            Op::Switch(cases) => format!("switch {:?}", self.graph.switches[cases]),
            _ => words(op),
        }
    }
}
