//! Value numbering, folding, and the removal of tests that a dominating test has decided, in one walk.
//!
//! Blocks are visited in preorder of the dominator tree, so a table entry that does not dominate the current block
//! never will again, and may be overwritten. A branch whose outcome is known becomes a jump at once, and the blocks
//! that this cuts off are not visited.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Context;
use crate::analysis::evidence::Evidence;
use crate::analysis::{Cfg, implied_stamp, infer_stamp, merged_stamp};
use crate::fold::{Emitter, strip_not, truth};
use crate::ir::{Args, Block, Comparison, Graph, Known, Node, Op, Origin, Reason, Stamp, Type, Value};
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
    /// For a loaded integer, the latest condition that has been found to equate it with a constant.
    equations: FxHashMap<Value, Value>,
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
        equations: FxHashMap::default(),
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

    fn evidence(&self) -> Evidence<'_> {
        Evidence { graph: self.graph, vm: self.vm }
    }

    fn replace(&mut self, old: Value, new: Value) {
        self.emit(self.graph[old].origin).replace(old, new);
    }

    fn sharpen(&mut self, value: Value, stamp: Stamp) {
        self.graph[value].stamp = self.graph[value].stamp.sharpened(stamp, self.vm);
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
            let is_common =
                |&form: &Value| values.iter().all(|&value| graph.refinements(value).any(|other| other == form));
            let twin = kept.iter().find(|(_, others)| *others == values && values.len() == sources.len());
            let common = graph.refinements(values[0]).find(is_common);
            match (common, twin) {
                (Some(common), _) => {
                    let known = self.evidence().of_merge(common, &values);
                    let same = self.emit(self.graph[param].origin).vouch(common, known);
                    self.replace(param, same);
                }
                (None, Some(&(twin, _))) => {
                    self.sharpen(twin, self.graph[param].stamp);
                    self.replace(param, twin);
                }
                (None, None) => {
                    // What comes round a loop has not been visited, but its stamp is true already.
                    self.sharpen(param, merged_stamp(graph, self.vm, values.iter().copied()));
                    kept.push((param, values));
                }
            }
        }
        self.graph.retain_params(block, &sources, |param| kept.iter().any(|kept| kept.0 == param));
    }

    /// Says whether the block goes on after the node.
    fn visit(&mut self, value: Value) -> bool {
        let (op, length) = (self.graph[value].op, self.graph.length_in_guard(value));
        self.graph.resolve_args(value);
        match op {
            Op::Guard { expected, reason } => return self.visit_guard(value, expected, reason, length),
            Op::Refine => self.visit_refinement(value),
            _ if op.is_pure() || matches!(op, Op::Load(_) | Op::MirrorOf) => self.visit_expression(value),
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
            return self.replace(value, args[if fact.holds { 1 } else { 2 }]);
        }
        let simpler = self.emit(origin).simpler(op, ty, &args).or_else(|| {
            let known = self.with_known_values(op, &args)?;
            self.emit(origin).simpler(op, ty, &known)
        });
        if let Some(simpler) = simpler {
            for new in self.graph[self.block].nodes.split_off(first_new) {
                self.visit(new);
            }
            return self.replace(value, simpler);
        }
        self.sharpen(value, infer_stamp(self.graph, self.vm, op, ty, &args));
        // A choice between references passes their refinements on, so those are part of what it is.
        if op != Op::Select {
            args.iter_mut().for_each(|arg| *arg = self.graph.base(*arg));
        }
        if matches!(op, Op::Binary(binary) if binary.is_commutative()) || op == Op::Compare(Comparison::Equal) {
            args.sort_unstable();
        }
        if !matches!(op, Op::Load(_)) {
            let earlier = self.numbers.entry((op, ty, args)).or_insert(value);
            if *earlier != value && self.graph[*earlier].block.is_some_and(|home| self.cfg.dominates(home, self.block))
            {
                let earlier = *earlier;
                return self.replace(value, earlier);
            }
            *earlier = value;
        }
        self.graph.place(self.block, value);
    }

    /// The operands, if a guard has shown one to be a constant, as it does for a string's coder.
    fn with_known_values(&self, op: Op, args: &Args) -> Option<Args> {
        let is_arithmetic = matches!(op, Op::Binary(op) if op.is_shift()) || op == Op::Compare(Comparison::Equal);
        let known = |&arg: &Value| {
            let &equation = self.equations.get(&self.graph.base(arg))?;
            self.fact(equation).filter(|fact| fact.holds).map(|_| self.graph[equation].args[1])
        };
        (is_arithmetic && !self.equations.is_empty() && args.iter().any(|arg| known(arg).is_some()))
            .then(|| args.iter().map(|arg| known(arg).unwrap_or(*arg)).collect())
    }

    /// The most recent dominating refinement of a reference that says at least as much as it does.
    fn best_form(&self, value: Value) -> Value {
        if self.graph[value].ty != Type::Reference {
            return value;
        }
        let mut forms =
            std::iter::successors(self.refinements[self.graph.base(value)], |&form| self.refinements[form]).take(8);
        let is_better = |&form: &Value| {
            self.is_available(form)
                && self.graph[form].stamp.implies(self.graph[value].stamp, self.vm)
                && self.evidence().covers(form, value)
        };
        forms.find(is_better).unwrap_or(value)
    }

    /// Places a guard or a refinement, and offers it to later tests of the same reference.
    fn place_refinement(&mut self, value: Value) {
        self.graph.place(self.block, value);
        if let Some(subject) = self.graph.subject(value) {
            self.sharpen(value, self.graph[subject].stamp);
            let base = self.graph.base(value);
            self.refinements[value] = self.refinements[base].replace(value);
        }
    }

    fn visit_refinement(&mut self, value: Value) {
        let (subject, known) = (self.graph[value].args[0], self.graph[value].known());
        if self.graph[subject].stamp.implies(known.stamp, self.vm) && self.evidence().shows(subject, known) {
            self.graph.replace(value, subject);
        } else {
            self.place_refinement(value);
        }
    }

    fn fact(&self, condition: Value) -> Option<Fact> {
        self.facts[condition].filter(|fact| self.cfg.dominates(fact.block, self.block))
    }

    /// `length` is that of a bounds check, whose condition may have been folded away.
    fn visit_guard(&mut self, guard: Value, expected: bool, reason: Reason, length: Option<Value>) -> bool {
        let (condition, is_same) = strip_not(self.graph, self.graph[guard].args[0]);
        let (expected, fact) = (expected == is_same, self.fact(condition));
        let subject = self.graph[guard].args.get(1).map(|&subject| self.best_form(subject));
        let node = &mut self.graph[guard];
        (node.op, node.args) = (Op::Guard { expected, reason }, [condition].into_iter().chain(subject).collect());
        let (known, origin) = (node.known(), node.origin);
        let holds = truth(self.graph, condition).or(fact.map(|fact| fact.holds));
        if holds == Some(!expected) {
            let state = self.graph[guard].state;
            self.graph.terminate(
                self.block,
                Node { state, ..Node::new(Op::Deoptimize(reason), Type::Void, &[], origin) },
                &[],
            );
            return false;
        }
        match (subject, fact) {
            // The condition no longer speaks of the subject: stamps have decided it, or it has become another.
            (Some(subject), _) if !self.evidence().is_proved(known, subject, condition, expected) => {
                if holds.is_none() {
                    let bare = Node::new(Op::Guard { expected, reason }, Type::Void, &[condition], origin);
                    let bare = self.graph.nodes.push(Node { state: self.graph[guard].state, ..bare });
                    self.establish(bare, condition, expected);
                }
                let checked = self.emit(origin).vouch_checked(subject, known, length);
                self.graph.replace(guard, checked);
            }
            _ if holds.is_none() => self.establish(guard, condition, expected),
            (Some(subject), None) => self.replace(guard, subject),
            (Some(subject), Some(fact)) => {
                let witness = self.witness(condition, fact);
                self.rely_on(guard, subject, witness);
            }
            (None, Some(fact)) => {
                let witness = self.witness(condition, fact);
                self.graph.replace(guard, witness);
            }
            (None, None) => {
                let node = &mut self.graph[guard];
                (node.op, node.args, node.state) = (Op::Anchor, Args::new(), None);
                self.graph.place(self.block, guard);
            }
        }
        true
    }

    fn establish(&mut self, guard: Value, condition: Value, holds: bool) {
        self.facts[condition] = Some(Fact { holds, block: self.block, witness: Some(guard) });
        let test = &self.graph[condition];
        if holds && test.op == Op::Compare(Comparison::Equal) && self.graph.as_integer(test.args[1]).is_some() {
            let tested = self.graph.base(test.args[0]);
            if matches!(self.graph[tested].op, Op::Load(_)) {
                self.equations.insert(tested, condition);
            }
        }
        // Whatever replaces the guard must show all that it has been a witness of.
        if self.graph.subject(guard).is_some_and(|subject| self.graph.is_tested_by(subject, condition))
            && let Some(implied) = implied_stamp(self.graph, self.vm, condition, holds)
        {
            self.sharpen(guard, implied);
        }
        self.place_refinement(guard);
    }

    /// Removes a guard whose condition the witness has shown already.
    fn rely_on(&mut self, guard: Value, subject: Value, witness: Value) {
        let Known { stamp, claim } = self.graph[guard].known();
        let is_same_check = self.graph.subject(witness) == Some(subject)
            && self.graph[witness].stamp.implies(stamp, self.vm)
            && claim.is_none_or(|claim| self.graph[witness].claim == Some(claim));
        if is_same_check {
            self.graph.replace(guard, witness);
        } else {
            let node = &mut self.graph[guard];
            (node.op, node.args, node.state) = (Op::Refine, [subject, witness][..].into(), None);
            self.visit_refinement(guard);
        }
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
