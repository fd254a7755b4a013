//! Follows each local slot and stack entry to its SSA values, their Cranelift values, and their places in the machine.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use classfile::Code;
use codegen::listing::{IrLine, Listing, Place};
use optimizer::analysis::Cfg;
use optimizer::ir::{Block, Entry, Moment, Op, Scope, Value};
use optimizer::{Graph, Vm};
use regcode::{Body, Liveness, Position, Reg};
use runtime::Method;

use super::Target;
use super::decisions::root_offset;
use super::front::offset_after;
use super::machine::{self, Instruction};
use super::report::{self, Variable, Version};
use super::timeline::{Timeline, extend};
use crate::bytecode::local_variable;

/// A register, and the name of the variable that it holds.
pub type Key = (Reg, Option<&'static str>);

pub struct Variables<'a> {
    method: Method,
    code: &'a Code<'static>,
    body: &'a Body,
    liveness: Liveness,
    graph: &'a Graph,
    cfg: Cfg,
    pub timeline: Timeline<'a>,
}

impl<'a> Variables<'a> {
    pub fn of(method: Method, code: &'a Code<'static>, body: &'a Body, graph: &'a Graph, listing: &'a Listing) -> Self {
        let (liveness, timeline) = (Liveness::of(body), Timeline::of(graph, listing));
        Variables { method, code, body, liveness, graph, cfg: Cfg::of(graph), timeline }
    }

    fn key(&self, reg: Reg, offset: u16) -> Key {
        (reg, local_variable(self.code, self.method.holder().pool(), reg.0, offset).map(|(name, _)| name))
    }

    /// Such as `l2 sum`.
    pub fn label(&self, (reg, name): Key) -> String {
        format!("{} {}", self.body.reg_name(reg), name.unwrap_or("")).trim_end().to_owned()
    }

    /// The variables that are in scope, and the other registers that are still to be read.
    fn frame(&self, moment: &Moment) -> Vec<(Key, Value)> {
        let live = self.liveness.before(moment.origin.position);
        let all = moment.registers.iter().map(|&(reg, value)| (self.key(reg, moment.origin.offset), value));
        all.filter(|&((reg, name), _)| name.is_some() || live.contains(reg)).collect()
    }

    /// In the order of the graph.
    fn moments(&self) -> impl Iterator<Item = (Block, &'a Moment)> {
        self.cfg
            .order()
            .iter()
            .flat_map(|&block| self.graph.moments_in(block).iter().map(move |moment| (block, moment)))
    }

    pub fn moment_at(&self, instruction: &Instruction) -> Option<&'a Moment> {
        self.timeline.moment_of(instruction.ir.filter(|ir| !ir.is_cold)?.node?)
    }

    /// Each variable that has a place before the instruction runs.
    pub fn places_at(&self, instruction: &Instruction) -> Vec<(Key, Value, &'a Place)> {
        let places = |(key, value)| {
            let mut places = self.timeline.places(value, instruction.bytes.start);
            places.retain(|place| {
                !instruction.refills_of(place).any(|at| self.timeline.places(value, at).contains(place))
            });
            places.into_iter().map(move |place| (key, value, place))
        };
        let moment = self.moment_at(instruction).filter(|_| !instruction.is_in_epilogue);
        moment.into_iter().flat_map(|moment| self.frame(moment)).flat_map(places).collect()
    }

    /// The instruction that writes the register, if the bytecode before the moment has one.
    fn assignment(&self, moment: &Moment, reg: Reg) -> Option<Position> {
        let (body, last) = (self.body, moment.origin.position.checked_sub(1)?);
        let of_bytecode = (0..=last).rev().take_while(|&at| body.offsets[at as usize] == body.offsets[last as usize]);
        let mut writers = of_bytecode.filter(|&at| body.instr(at).definition().is_some_and(|(_, dst)| dst == reg));
        writers.next()
    }

    /// The offset of the assignment whose constant a jump passes to a parameter. It has no code until that jump.
    pub fn initializer(&self, jump: Value, param: Value) -> Option<u16> {
        let (graph, last) = (self.graph, self.timeline.moment_of(jump)?);
        let first = graph.moments_in(graph[param].block?).first();
        let known = first.and_then(|moment| moment.registers.iter().find(|register| register.1 == param));
        let reg = known
            .map(|register| register.0)
            .or(graph[param].name.filter(|_| graph[param].origin.scope == Scope::default()))?;
        let constant = last.value_of(reg).filter(|&value| graph.as_constant(value).is_some())?;
        let blocks = std::iter::successors(graph[jump].block, |&block| self.cfg.dominator(block));
        let earlier = blocks.flat_map(|block| graph.moments_in(block).iter().rev());
        let mut since = earlier.take_while(|moment| moment.value_of(reg) == Some(constant));
        since.find_map(|moment| self.assignment(moment, reg)).map(|position| self.body.offsets[position as usize])
    }

    /// The bytecode that a Cranelift instruction was made for.
    pub fn offset_of(&self, ir: &IrLine) -> Option<u16> {
        let node = ir.node?;
        ir.feeds
            .and_then(|param| self.initializer(node, param))
            .or(Some(root_offset(self.graph, self.graph[node].origin)))
    }

    /// For each value, the variables that get it when it is made, and the locals that get a copy: `l1 b, later l2 t`.
    pub fn labels(&self) -> HashMap<Value, String> {
        let mut owners = HashMap::<Value, (&Moment, Vec<Key>, Vec<Key>)>::new();
        for (_, moment) in self.moments() {
            for (key, value) in self.frame(moment) {
                let (first, own, later) = owners.entry(value).or_insert((moment, Vec::new(), Vec::new()));
                if std::ptr::eq(*first, moment) {
                    own.push(key);
                } else if key.0 < self.body.stack_base() && !own.contains(&key) && !later.contains(&key) {
                    later.push(key);
                }
            }
        }
        let list = |keys: Vec<Key>| keys.into_iter().map(|key| self.label(key)).collect::<Vec<_>>().join(", ");
        let label = |own, later: Vec<Key>| match later.is_empty() {
            true => list(own),
            false => format!("{}, later {}", list(own), list(later)),
        };
        owners.into_iter().map(|(value, (_, own, later))| (value, label(own, later))).collect()
    }

    /// Each variable's values, with the offset at which it gets each. `None` stands for one that is never computed.
    fn versions(&self) -> BTreeMap<Key, Vec<(u16, Option<Value>)>> {
        let (graph, body) = (self.graph, self.body);
        let (mut versions, mut seen, mut assigned) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new(), HashSet::new());
        for (block, moment) in self.moments() {
            for (key, value) in self.frame(moment) {
                let (node, assignment) = (&graph[value], self.assignment(moment, key.0));
                let is_new_param = node.op == Op::Param && node.block == Some(block) && !seen.contains(&(key, value));
                let offset = match assignment.map(|position| body.offsets[position as usize]) {
                    _ if is_new_param && block == Graph::START && graph.entry == Entry::Arguments => 0,
                    _ if is_new_param && std::ptr::eq(moment, &graph.moments_in(block)[0]) => moment.origin.offset,
                    Some(offset) => offset,
                    None if node.block.is_some() => root_offset(graph, node.origin),
                    None => moment.origin.offset,
                };
                assigned.extend(
                    assignment
                        .into_iter()
                        .map(|position| body.offsets[position as usize])
                        .chain([offset])
                        .map(|at| (key.0, at)),
                );
                if seen.insert((key, value)) {
                    versions.entry(key).or_default().push((offset, Some(value)));
                }
            }
        }
        for origin in graph.visits.iter().map(|visit| visit.origin).filter(|origin| origin.scope == Scope::default()) {
            let Some((_, reg)) = body.instr(origin.position).definition() else { continue };
            if assigned.insert((reg, origin.offset)) {
                let key = self.key(reg, offset_after(body, origin.position));
                versions.entry(key).or_default().push((origin.offset, None));
            }
        }
        versions.values_mut().for_each(|values| values.sort_by_key(|&(offset, _)| offset));
        versions
    }

    pub fn describe(&self, vm: &dyn Vm, listing: &Listing, code: &[Instruction], target: Target) -> Vec<Variable> {
        let mut places = HashMap::<(Key, Value), Vec<(&Place, Range<u32>)>>::new();
        for instruction in code {
            for (key, value, place) in self.places_at(instruction) {
                extend(places.entry((key, value)).or_default(), place, instruction.bytes.clone());
            }
        }
        let (versions, mut variables) = (self.versions(), Vec::new());
        // The last register is the frame's spare.
        for reg in (0..self.body.frame_size - 1).map(Reg) {
            let variable = |name: Option<&str>, values, remark| Variable {
                register: self.body.reg_name(reg),
                name: name.map(str::to_owned),
                values,
                remark,
            };
            let count = variables.len();
            for (&key, values) in versions.range((reg, None)..(reg.plus(1), None)) {
                let version = |&(offset, value): &(u16, Option<Value>)| match value {
                    Some(value) => {
                        let places = places.get(&(key, value)).map_or(&[][..], Vec::as_slice);
                        Version { offset, ..self.version(vm, value, listing, places, target) }
                    }
                    None => Version { offset, remark: Some("optimized away"), ..Version::default() },
                };
                variables.push(variable(key.1, values.iter().map(version).collect(), None));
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
        let (parameters, stores): (Vec<_>, _) =
            (parameters.collect(), self.body.instrs.iter().filter_map(|instr| instr.definition()));
        let written: Vec<_> = parameters.iter().copied().chain(stores).collect();
        if parameters.iter().any(|&(_, other)| other == reg) {
            "an argument that the code never reads"
        } else if written.iter().any(|&(_, other)| other == reg) {
            "written only in code that was not compiled"
        } else if written.iter().any(|&(kind, other)| kind.slots() == 2 && other.plus(1) == reg) {
            "the second half of a long or a double"
        } else {
            "folded away: the register form never writes it"
        }
    }

    fn version(
        &self,
        vm: &dyn Vm,
        value: Value,
        listing: &Listing,
        places: &[(&Place, Range<u32>)],
        target: Target,
    ) -> Version {
        let node = &self.graph[value];
        let role = match (node.op, node.block) {
            (Op::Const(_), _) => "constant".into(),
            (Op::Param, Some(Graph::START)) => "argument".into(),
            (Op::Param, Some(block)) => format!("parameter of {block}"),
            _ => String::new(),
        };
        let remark = if node.block.is_none() { "folded into its uses" } else { "no place while it has this value" };
        let holders = || listing.holders.iter().filter(|holder| holder.value == value);
        let place = |(place, bytes): &(&Place, Range<u32>)| report::Place {
            place: machine::place_name(place, target),
            start: bytes.start,
            end: bytes.end,
        };
        Version {
            value: self.graph.value_name(vm, value),
            offset: 0,
            role,
            cranelift: holders().map(|holder| format!("v{}", holder.number)).collect(),
            places: places.iter().map(place).collect(),
            saved_at: holders().find_map(|holder| holder.saved_at).map(|offset| machine::stack_slot(offset, target)),
            remark: places.is_empty().then_some(remark),
        }
    }

    /// The ranges of the code that run in one moment, each with its offset.
    pub fn moments_of(&self, code: &[Instruction]) -> Vec<report::Moment> {
        let moments: Vec<_> = code.iter().map(|it| (it.bytes.clone(), self.moment_at(it))).collect();
        let runs = moments.chunk_by(|a, b| a.1.map(std::ptr::from_ref) == b.1.map(std::ptr::from_ref));
        let range = |run: &[(Range<u32>, Option<&Moment>)]| {
            Some(report::Moment {
                start: run[0].0.start,
                end: run[run.len() - 1].0.end,
                offset: run[0].1?.origin.offset,
            })
        };
        runs.filter_map(range).collect()
    }
}
