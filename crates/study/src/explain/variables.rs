//! Follows each local slot and stack entry to its SSA values, their Cranelift values, and their places in the machine.

use std::collections::{BTreeMap, HashMap, HashSet};

use classfile::Code;
use codegen::listing::{Holder, Listing};
use optimizer::analysis::Cfg;
use optimizer::ir::{Op, Origin, Scope, Value};
use optimizer::{Graph, Vm};
use regcode::{Body, Reg};
use runtime::Method;

use super::front::offset_after;
use super::report::{Place, Variable, Version};
use super::{Target, machine};
use crate::bytecode::local_variable;

/// A register, and the name of the variable that it holds.
type Key = (Reg, Option<&'static str>);

pub struct Variables<'a> {
    graph: &'a Graph,
    body: &'a Body,
    /// The nodes that the final graph has.
    placed: HashSet<Value>,
    /// Each value, with the offset at which the register got it.
    versions: BTreeMap<Key, Vec<(u16, Value)>>,
}

impl<'a> Variables<'a> {
    pub fn of(method: Method, code: &Code<'static>, body: &'a Body, graph: &'a Graph) -> Variables<'a> {
        let cfg = Cfg::of(graph);
        let nodes =
            cfg.order().iter().flat_map(|&block| graph[block].params.iter().copied().chain(graph.nodes_and_end(block)));
        let nodes: Vec<Value> = nodes.collect();
        // Merges and passes make values that the builder never stored, but that carry a register's name.
        let named = nodes.iter().filter_map(|&value| Some((graph[value].origin, graph[value].name?, value)));
        let (mut versions, mut seen) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new());
        let is_own = |(origin, ..): &(Origin, Reg, Value)| origin.scope == Scope::default();
        for (origin, reg, value) in graph.bindings.iter().copied().chain(named).filter(is_own) {
            let value = graph.base(value);
            let is_argument =
                graph[Graph::START].params.contains(&value) && origin.position == 0 && reg < body.stack_base();
            let offset = if is_argument { 0 } else { origin.offset };
            // A stored variable comes into scope after its store, and a parameter is in scope at once.
            let mut offsets = [offset, offset_after(body, origin.position)];
            if !is_argument && (graph[value].op != Op::Param || graph[value].origin != origin) {
                offsets.reverse();
            }
            let name =
                offsets.into_iter().find_map(|offset| local_variable(code, method.holder().pool(), reg.0, offset));
            let key = (reg, name.map(|(name, _)| name));
            if seen.insert((key, value)) {
                versions.entry(key).or_default().push((offset, value));
            }
        }
        versions.values_mut().for_each(|values| values.sort());
        Variables { graph, body, placed: nodes.into_iter().collect(), versions }
    }

    /// For each value, the variables that it stands for, such as `l2 sum`.
    pub fn labels(&self) -> HashMap<Value, String> {
        let mut labels = HashMap::<Value, String>::new();
        for (&(reg, name), values) in &self.versions {
            let label = format!("{} {}", self.body.reg_name(reg), name.unwrap_or("")).trim_end().to_owned();
            for &(_, value) in values {
                labels.entry(value).and_modify(|known| *known += &format!(", {label}")).or_insert(label.clone());
            }
        }
        labels
    }

    pub fn describe(&self, vm: &dyn Vm, listing: &Listing, target: Target) -> Vec<Variable> {
        let mut holders = HashMap::<Value, Vec<&Holder>>::new();
        listing.holders.iter().for_each(|holder| holders.entry(holder.value).or_default().push(holder));
        let mut variables = Vec::new();
        // The last register is the frame's spare.
        for reg in (0..self.body.frame_size - 1).map(Reg) {
            let variable = |name: Option<&str>, values, remark| Variable {
                register: self.body.reg_name(reg),
                name: name.map(str::to_owned),
                values,
                remark,
            };
            let count = variables.len();
            for (&(_, name), values) in self.versions.range((reg, None)..(reg.plus(1), None)) {
                let version = |&(offset, value): &(u16, Value)| {
                    self.version(vm, offset, value, holders.get(&value).map_or(&[], Vec::as_slice), target)
                };
                variables.push(variable(name, values.iter().map(version).collect(), None));
            }
            if variables.len() == count {
                variables.push(variable(None, Vec::new(), Some(self.why_absent(reg))));
            }
        }
        variables
    }

    fn why_absent(&self, reg: Reg) -> &'static str {
        let parameters = self
            .body
            .parameters
            .iter()
            .scan(Reg(0), |next, &kind| Some((kind, std::mem::replace(next, next.plus(kind.slots())))));
        let written: Vec<_> =
            parameters.chain(self.body.instrs.iter().filter_map(|instr| instr.definition())).collect();
        if written.iter().any(|&(_, other)| other == reg) {
            "written only in code that was not compiled"
        } else if written.iter().any(|&(kind, other)| kind.slots() == 2 && other.plus(1) == reg) {
            "the second half of a long or a double"
        } else {
            "folded away: the register form never writes it"
        }
    }

    fn version(&self, vm: &dyn Vm, offset: u16, value: Value, holders: &[&Holder], target: Target) -> Version {
        let node = &self.graph[value];
        let role = match (node.op, node.block) {
            (Op::Const(_), _) => "constant".into(),
            (Op::Param, Some(Graph::START)) => "argument".into(),
            (Op::Param, Some(block)) if self.placed.contains(&value) => format!("parameter of {block}"),
            _ => String::new(),
        };
        let mut ranges: Vec<_> = holders.iter().flat_map(|holder| &holder.places).collect();
        ranges.sort_by_key(|(bytes, _)| bytes.start);
        let mut places = Vec::<Place>::new();
        for (bytes, place) in ranges {
            let place = machine::place_name(place, target);
            match places.last_mut().filter(|last| last.place == place && last.end >= bytes.start) {
                Some(last) => last.end = last.end.max(bytes.end),
                None => places.push(Place { place, start: bytes.start, end: bytes.end }),
            }
        }
        let remark = match node.op {
            Op::Const(_) => Some("folded into its uses"),
            Op::Virtual => Some("never allocated"),
            _ if !self.placed.contains(&value) => Some("optimized away"),
            _ => places.is_empty().then_some("Cranelift reports no place"),
        };
        Version {
            value: self.graph.value_name(vm, value),
            offset,
            role,
            cranelift: holders.iter().map(|holder| format!("v{}", holder.number)).collect(),
            places,
            saved_at: holders
                .iter()
                .find_map(|holder| holder.saved_at)
                .map(|offset| machine::stack_slot(offset, target)),
            remark,
        }
    }
}
