//! Value numbering, folding, and the removal of tests that a dominating test has decided, in one walk.
//!
//! Blocks are visited in preorder of the dominator tree, so a table entry that does not dominate the current block
//! never will again, and may be overwritten. A branch whose outcome is known becomes a jump at once, and the blocks
//! that this cuts off are not visited.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Context;
use crate::analysis::Cfg;
use crate::fold::{Emitter, infer_stamp, merged_stamp, stands_for, strip_not, truth};
use crate::ir::{Args, Block, Comparison, Graph, Node, Op, Origin, Reason, Type, Value};
use crate::vm::Vm;

/// A condition's outcome in all that `block` dominates.
#[derive(Clone, Copy)]
struct Fact {
    holds: bool,
    block: Block,
    /// The guard that established it, or an anchor at the top of the block once one has been needed.
    witness: Option<Value>,
}

struct Simplifier<'a> {
    graph: &'a mut Graph,
    vm: &'a dyn Vm,
    cfg: Cfg,
    block: Block,
    is_reached: SecondaryMap<Block, bool>,
    numbers: FxHashMap<(Op, Type, Args), Value>,
    facts: SecondaryMap<Value, Option<Fact>>,
    /// For a base reference its latest refinement, and for a refinement the one before.
    refinements: SecondaryMap<Value, Option<Value>>,
}

pub fn run(graph: &mut Graph, context: &Context) {
    let (cfg, capacity) = (Cfg::of(graph), graph.nodes.len());
    let mut simplifier = Simplifier {
        graph,
        vm: context.vm,
        cfg,
        block: Graph::START,
        is_reached: SecondaryMap::new(),
        numbers: FxHashMap::with_capacity_and_hasher(capacity / 2, Default::default()),
        facts: SecondaryMap::with_capacity(capacity),
        refinements: SecondaryMap::with_capacity(capacity),
    };
    simplifier.is_reached[Graph::START] = true;
    for rank in 0..simplifier.cfg.order().len() {
        let block = simplifier.cfg.order()[rank];
        if simplifier.is_reached[block] {
            simplifier.visit_block(block);
        }
    }
}

impl Simplifier<'_> {
    fn emit(&mut self, origin: Origin) -> Emitter<'_> {
        Emitter { graph: self.graph, vm: self.vm, block: self.block, origin }
    }

    fn is_available(&self, value: Value) -> bool {
        self.graph[value].block.is_none_or(|home| self.cfg.dominates(home, self.block))
    }

    fn visit_block(&mut self, block: Block) {
        self.block = block;
        let nodes = std::mem::take(&mut self.graph[block].nodes);
        self.graph[block].nodes.reserve(nodes.len());
        if let &[from] = self.cfg.predecessors(block)
            && self.graph.end(from).op == Op::Branch
        {
            let holds = self.graph[from].successors[0] == block;
            self.facts[self.graph.end(from).args[0]] = Some(Fact { holds, block, witness: None });
        }
        if block != Graph::START && !self.graph[block].params.is_empty() {
            self.simplify_params();
        }
        if nodes.into_iter().all(|node| self.visit(node)) {
            self.visit_end();
        }
        self.graph[block].successors.iter().for_each(|&successor| self.is_reached[successor] = true);
    }

    /// Removes the parameters that always receive one value, or the same values as another, and sharpens the rest.
    fn simplify_params(&mut self) {
        let (block, latch) = (self.block, self.cfg.latch(self.block));
        let jumps_here = |&from: &Block| {
            (self.is_reached[from] || Some(from) == latch) && self.graph[from].successors[..] == [block]
        };
        let sources: SmallVec<[Block; 4]> = self.cfg.predecessors(block).iter().copied().filter(jumps_here).collect();
        let mut kept: Vec<(Value, Args)> = Vec::new();
        for (index, param) in self.graph[block].params.clone().into_iter().enumerate() {
            let graph = &*self.graph;
            let incoming = sources.iter().map(|&from| graph.resolve(graph.end(from).args[index]));
            let values: Args = incoming.filter(|&value| graph.base(value) != param).collect();
            let stamp = merged_stamp(graph, self.vm, values.iter().copied());
            let is_common =
                |&form: &Value| values.iter().all(|&value| graph.refinements(value).any(|other| other == form));
            let twin = kept.iter().find(|(_, others)| *others == values && values.len() == sources.len());
            let same = graph.refinements(values[0]).find(is_common).or(twin.map(|twin| twin.0));
            match same {
                Some(same) if stands_for(graph, self.vm, same, &values) => self.graph.replace(param, same),
                Some(same) => {
                    let refined = self.emit(self.graph[param].origin).refine(same, stamp);
                    self.graph.replace(param, refined);
                }
                None => {
                    // What comes round a loop has not been visited, but its stamp is true already.
                    self.graph[param].stamp = self.graph[param].stamp.and(stamp, self.vm);
                    kept.push((param, values));
                }
            }
        }
        self.graph.retain_params(block, &sources, |param| kept.iter().any(|kept| kept.0 == param));
    }

    /// Says whether the block goes on after the node.
    fn visit(&mut self, value: Value) -> bool {
        self.graph.resolve_args(value);
        let op = self.graph[value].op;
        match op {
            Op::Guard { expected, reason } => return self.visit_guard(value, expected, reason),
            Op::Refine => self.visit_refinement(value),
            _ if op.is_pure() || matches!(op, Op::Load(_)) => self.visit_expression(value),
            _ => self.graph.place(self.block, value),
        }
        true
    }

    fn visit_expression(&mut self, value: Value) {
        let Node { op, ty, origin, .. } = self.graph[value];
        if op.is_condition() {
            self.graph[value].args = self.graph[value].args.iter().map(|&arg| self.best_form(arg)).collect();
        }
        let (mut args, first_new) = (self.graph[value].args.clone(), self.graph[self.block].nodes.len());
        if op == Op::Select
            && let Some(fact) = self.fact(args[0])
        {
            return self.graph.replace(value, args[if fact.holds { 1 } else { 2 }]);
        }
        if let Some(simpler) = self.emit(origin).simpler(op, ty, &args) {
            for new in self.graph[self.block].nodes.split_off(first_new) {
                self.visit(new);
            }
            return self.graph.replace(value, simpler);
        }
        self.graph[value].stamp = self.graph[value].stamp.and(infer_stamp(self.graph, self.vm, op, ty, &args), self.vm);
        // A choice between references passes their refinements on, so those are part of what it is.
        if op != Op::Select {
            args.iter_mut().for_each(|arg| *arg = self.graph.base(*arg));
        }
        if matches!(op, Op::Binary(binary) if binary.is_commutative()) || op == Op::Compare(Comparison::Equal) {
            args.sort_unstable();
        }
        if op.is_pure() {
            let earlier = self.numbers.entry((op, ty, args)).or_insert(value);
            if *earlier != value && self.graph[*earlier].block.is_some_and(|home| self.cfg.dominates(home, self.block))
            {
                return self.graph.replace(value, *earlier);
            }
            *earlier = value;
        }
        self.graph.place(self.block, value);
    }

    /// The most recent dominating refinement of a reference that says at least as much as it does.
    fn best_form(&self, value: Value) -> Value {
        if self.graph[value].ty != Type::Reference {
            return value;
        }
        let mut forms =
            std::iter::successors(self.refinements[self.graph.base(value)], |&form| self.refinements[form]).take(8);
        forms
            .find(|&form| self.is_available(form) && self.graph[form].stamp.implies(self.graph[value].stamp, self.vm))
            .unwrap_or(value)
    }

    /// Places a guard or a refinement, and offers it to later tests of the same reference.
    fn place_refinement(&mut self, value: Value) {
        self.graph.place(self.block, value);
        if let Some(subject) = self.graph.subject(value) {
            self.graph[value].stamp = self.graph[subject].stamp.and(self.graph[value].stamp, self.vm);
            let base = self.graph.base(value);
            self.refinements[value] = self.refinements[base].replace(value);
        }
    }

    fn visit_refinement(&mut self, value: Value) {
        let (subject, stamp) = (self.graph[value].args[0], self.graph[value].stamp);
        // A refinement that adds nothing may still keep an access below its check, unless all is known of the object.
        let object = self.graph.object(subject);
        if object.exact && object.non_null && self.graph[subject].stamp.implies(stamp, self.vm) {
            self.graph.replace(value, subject);
        } else {
            self.place_refinement(value);
        }
    }

    fn fact(&self, condition: Value) -> Option<Fact> {
        self.facts[condition].filter(|fact| self.cfg.dominates(fact.block, self.block))
    }

    fn visit_guard(&mut self, guard: Value, expected: bool, reason: Reason) -> bool {
        let (condition, is_same) = strip_not(self.graph, self.graph[guard].args[0]);
        let expected = expected == is_same;
        let subject = self.graph[guard].args.get(1).map(|&subject| self.best_form(subject));
        let fact = self.fact(condition);
        let Some(holds) = truth(self.graph, condition).or(fact.map(|fact| fact.holds)) else {
            let node = &mut self.graph[guard];
            (node.op, node.args) = (Op::Guard { expected, reason }, [condition].into_iter().chain(subject).collect());
            self.facts[condition] = Some(Fact { holds: expected, block: self.block, witness: Some(guard) });
            self.place_refinement(guard);
            return true;
        };
        if holds != expected {
            let exit =
                Node { op: Op::Deoptimize(reason), ty: Type::Void, args: Args::new(), ..self.graph[guard].clone() };
            self.graph.terminate(self.block, exit, &[]);
            return false;
        }
        let witness = fact.map(|fact| self.witness(condition, fact));
        match (subject, witness) {
            // Stamps decided the condition, and they hold wherever their values are available.
            (Some(subject), None) => self.graph.replace(guard, subject),
            (Some(subject), Some(witness)) if self.graph.refinements(subject).any(|form| form == witness) => {
                self.graph.replace(guard, subject);
            }
            (Some(subject), Some(witness))
                if self.graph.subject(witness) == Some(subject)
                    && self.graph[witness].stamp.implies(self.graph[guard].stamp, self.vm) =>
            {
                self.graph.replace(guard, witness);
            }
            (Some(subject), Some(witness)) => {
                let node = &mut self.graph[guard];
                (node.op, node.args, node.state) = (Op::Refine, [subject, witness][..].into(), None);
                self.place_refinement(guard);
            }
            (None, Some(witness)) => self.graph.replace(guard, witness),
            (None, None) => {
                let node = &mut self.graph[guard];
                (node.op, node.args, node.state) = (Op::Anchor, Args::new(), None);
                self.graph.place(self.block, guard);
            }
        }
        true
    }

    fn witness(&mut self, condition: Value, fact: Fact) -> Value {
        fact.witness.unwrap_or_else(|| {
            let origin = self.graph[condition].origin;
            let anchor = self
                .graph
                .nodes
                .push(Node { block: Some(fact.block), ..Node::new(Op::Anchor, Type::Void, &[], origin) });
            self.graph[fact.block].nodes.insert(0, anchor);
            self.facts[condition] = Some(Fact { witness: Some(anchor), ..fact });
            anchor
        })
    }

    fn visit_end(&mut self) {
        let (block, end) = (self.block, self.graph[self.block].end);
        self.graph.resolve_args(end);
        let taken = match self.graph[end].op {
            Op::Branch => {
                let (condition, is_same) = strip_not(self.graph, self.graph[end].args[0]);
                self.graph[end].args[0] = condition;
                if !is_same {
                    self.graph[block].successors.swap(0, 1);
                }
                let holds = truth(self.graph, condition).or(self.fact(condition).map(|fact| fact.holds));
                holds.map(|holds| usize::from(!holds))
            }
            Op::Switch(cases) => self.graph.case_taken(cases, self.graph[end].args[0]),
            _ => None,
        };
        if let Some(taken) = taken {
            self.graph.jump(block, self.graph[block].successors[taken], &[], self.graph[end].origin);
        }
    }
}
