//! Joins the objects of several paths, at a merge or at a loop's header.
//!
//! The first path gives a [`Plan`] of the objects after the merge, and every path is matched against it. Where one does
//! not fit, that [`Place`] gets a more general [`Treatment`] and the plan is made again. Different objects of one class
//! can become one virtual object, provided that the match is one to one: then no `==` or store can tell them apart.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Walk;
use super::objects::{Object, Objects, Status};
use crate::ir::{Args, Block, Node, Op, Stamp, Value};

/// Something that has a value on each path.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    /// A parameter, or the identity of an object that is live by its own name.
    Value(Value),
    /// A slot of the object with this identity.
    Field(Value, usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Treatment {
    /// All paths have the same value there.
    Same,
    /// They have different values, or different virtual objects that are alike.
    Varying,
    /// It is a parameter, and what is passed to it escapes.
    Real,
}

#[derive(Default)]
pub struct Plan {
    objects: Objects,
    /// The objects that are live by their own names, and what each becomes.
    roots: Vec<(Value, Value)>,
    /// The original parameters, and what each becomes.
    results: Vec<(Value, Value)>,
    params: Vec<Value>,
    /// From the first path's virtual objects to the plan's. Those that map to themselves are the same on every path.
    names: FxHashMap<Value, Value>,
}

impl Plan {
    fn keeps(&self, identity: Value) -> bool {
        self.names.get(&identity) == Some(&identity)
    }
}

/// How one path fits a plan.
#[derive(Default)]
struct Match {
    args: SmallVec<[Option<Value>; 8]>,
    /// The plan's objects, each with the path's.
    pairs: Vec<(Value, Value)>,
    misfits: Vec<(Place, Treatment)>,
}

impl Walk<'_> {
    /// Starts a block that jumps lead to, and says whether any of them is reached.
    pub(super) fn merge(&mut self, block: Block) -> bool {
        let (cfg, params) = (self.cfg, self.graph[block].params.clone());
        let is_loop = cfg.latch(block).is_some();
        let sources = &cfg.predecessors(block)[..if is_loop { 1 } else { cfg.predecessors(block).len() }];
        let sources: SmallVec<[Block; 4]> =
            sources.iter().copied().filter(|&from| self.waiting[from].is_some()).collect();
        let Some(&first) = sources.first() else { return false };
        let (plan, all_args) = loop {
            let plan = self.on_path(first, |walk| walk.plan(block, &params));
            // Every path is tried, so that the next plan has all their misfits to go by.
            let fits: Vec<_> = sources.iter().map(|&from| self.on_path(from, |walk| walk.fit(block, &plan))).collect();
            if let Some(all_args) = fits.into_iter().collect::<Option<Vec<Args>>>() {
                break (plan, all_args);
            }
        };
        for (&from, args) in sources.iter().zip(all_args) {
            self.pass(from, block, &args);
        }
        for &(param, result) in plan.results.iter().filter(|(param, result)| param != result) {
            self.forms[param] = result.into();
        }
        self.graph[block].params.clone_from(&plan.params);
        self.objects = plan.objects.clone();
        if is_loop {
            self.loops.insert(block, plan);
        }
        true
    }

    pub(super) fn close_loop(&mut self, header: Block, latch: Block) {
        let plan = self.loops.remove(&header).expect("a header comes before its latch");
        match self.on_path(latch, |walk| walk.fit(header, &plan)) {
            Some(args) => self.pass(latch, header, &args),
            None => self.is_refuted = true,
        }
    }

    fn pass(&mut self, from: Block, to: Block, args: &[Value]) {
        self.waiting[from] = None;
        if self.graph.end(from).args[..] != *args {
            self.graph.jump(from, to, args, self.graph.end(from).origin);
        }
    }

    /// Works at the end of a block that waits for a merge.
    fn on_path<T>(&mut self, block: Block, work: impl FnOnce(&mut Self) -> T) -> T {
        (self.block, self.objects) = (block, self.waiting[block].take().unwrap_or_default());
        let result = work(self);
        self.waiting[block] = Some(std::mem::take(&mut self.objects));
        result
    }

    fn treatment(&self, merge: Block, place: Place, least: Treatment) -> Treatment {
        self.findings.treatments.get(&(merge, place)).map_or(least, |&found| found.max(least))
    }

    fn plan(&mut self, merge: Block, params: &[Value]) -> Plan {
        let mut plan = Plan::default();
        let live = self.live[merge].iter().filter(|&&value| self.is_tracked(value));
        plan.roots = live.map(|&value| (self.form(value), self.form(value))).collect();
        plan.roots.sort_unstable();
        plan.roots.dedup();
        for index in 0..plan.roots.len() {
            let identity = plan.roots[index].0;
            let result = self.plan_place(merge, &mut plan, Place::Value(identity), identity, Treatment::Same);
            if result != identity {
                plan.objects.set(identity, Status::Real(result));
            }
            plan.roots[index].1 = result;
        }
        for (&param, arg) in params.iter().zip(self.graph.end(self.block).args.clone()) {
            let result = self.plan_place(merge, &mut plan, Place::Value(param), self.form(arg), Treatment::Varying);
            plan.results.push((param, result));
        }
        plan
    }

    /// What stands at a place after the merge, given its value on the first path.
    fn plan_place(&mut self, merge: Block, plan: &mut Plan, place: Place, value: Value, least: Treatment) -> Value {
        let (treatment, value) = (self.treatment(merge, place, least), self.objects.resolve(value));
        let object = match self.objects.as_virtual(value) {
            None if treatment == Treatment::Same => return value,
            Some(object) if treatment.max(self.treatment(merge, Place::Value(value), least)) < Treatment::Real => {
                object.clone()
            }
            _ => return self.plan_param(merge, plan, place, value),
        };
        if let Some(&name) = plan.names.get(&value) {
            return name;
        }
        let is_kept = treatment == Treatment::Same || plan.roots.iter().any(|root| root.0 == value);
        let name = if is_kept { value } else { self.identity(merge, place, object.class) };
        plan.names.insert(value, name);
        // An object that each round of a loop makes anew will have other fields, and guessing so saves a walk.
        let least = if is_kept || self.cfg.latch(merge).is_none() { Treatment::Same } else { Treatment::Varying };
        let mut merged = Object::clone(&object);
        for slot in 0..self.findings.layouts.slots(&object) {
            let field = self.findings.layouts.value(self.graph, &object, slot);
            merged.set_field(slot, self.plan_place(merge, plan, Place::Field(name, slot), field, least));
        }
        plan.objects.set(name, Status::Virtual(Rc::new(merged)));
        name
    }

    fn plan_param(&mut self, block: Block, plan: &mut Plan, place: Place, value: Value) -> Value {
        let (ty, origin) = (self.graph[value].ty, self.graph.end(self.block).origin);
        let param = match place {
            Place::Value(param) if self.graph[param].op == Op::Param => param,
            _ => {
                let stamp = if let Place::Value(identity) = place { self.graph[identity].stamp } else { Stamp::Any };
                self.graph.nodes.push(Node { stamp, block: Some(block), ..Node::new(Op::Param, ty, &[], origin) })
            }
        };
        plan.params.push(param);
        param
    }

    /// Materialises what the plan needs of the current path, and returns its arguments; or else notes the misfits.
    fn fit(&mut self, merge: Block, plan: &Plan) -> Option<Args> {
        let end = self.graph[self.block].end;
        loop {
            let mut found = Match { args: smallvec::smallvec![None; plan.params.len()], ..Match::default() };
            for &(identity, result) in &plan.roots {
                self.match_place(plan, &mut found, Place::Value(identity), result, identity);
            }
            for (&(param, result), arg) in plan.results.iter().zip(self.graph[end].args.clone()) {
                self.match_place(plan, &mut found, Place::Value(param), result, self.form(arg));
            }
            for &(place, needed) in &found.misfits {
                self.findings.treatments.insert((merge, place), self.treatment(merge, place, needed));
            }
            if !found.misfits.is_empty() {
                return None;
            }
            let args: Args = found.args.into_iter().collect::<Option<_>>().expect("each parameter has a place");
            if args.iter().all(|&arg| !self.objects.contains(arg)) {
                found.pairs.into_iter().for_each(|(merged, part)| self.origins.note_merge(merged, part));
                return Some(args);
            }
            // This can take objects with it that the plan has as virtual.
            args.into_iter().for_each(|arg| _ = self.materialize(arg, end));
        }
    }

    fn match_place(&mut self, plan: &Plan, found: &mut Match, place: Place, expected: Value, value: Value) {
        let actual = self.objects.resolve(value);
        let Some(planned) = plan.objects.as_virtual(expected) else {
            match plan.params.iter().position(|&param| param == expected) {
                Some(index) => found.args[index] = Some(actual),
                None if expected != actual => found.misfits.push((place, Treatment::Varying)),
                None => {}
            }
            return;
        };
        let is_kept = plan.keeps(expected);
        let paired = found.pairs.iter().find(|pair| pair.0 == expected || pair.1 == actual);
        let is_free = paired.is_none() && if is_kept { actual == expected } else { !plan.keeps(actual) };
        let object = self.objects.as_virtual(actual).filter(|object| is_free && object.is_like(planned, self.graph));
        let Some(object) = object.cloned() else {
            if paired != Some(&(expected, actual)) {
                found.misfits.push(self.cure(plan, place, expected, value));
            }
            return;
        };
        found.pairs.push((expected, actual));
        for slot in 0..self.findings.layouts.slots(&object) {
            let expected_field = self.findings.layouts.value(self.graph, planned, slot);
            let field = self.findings.layouts.value(self.graph, &object, slot);
            self.match_place(plan, found, Place::Field(expected, slot), expected_field, field);
        }
    }

    /// What to change when a place does not hold the virtual object that was planned for it.
    fn cure(&self, plan: &Plan, place: Place, expected: Value, value: Value) -> (Place, Treatment) {
        let merge = self.graph[self.block].successors[0];
        match place {
            _ if plan.keeps(expected) && value == expected => (Place::Value(expected), Treatment::Real),
            Place::Field(..) if self.treatment(merge, place, Treatment::Same) == Treatment::Same => {
                (place, Treatment::Varying)
            }
            _ => (place, Treatment::Real),
        }
    }
}
