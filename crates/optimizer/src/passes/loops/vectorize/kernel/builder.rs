//! Collects a kernel's steps. Equal computations become one, and those that never change go before its loops.

use classfile::{BasicType, BinaryOp};
use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::Value;
use crate::ir::kernel::{Kernel, Label, Lanes, Operand, Operation, Shape, Step, Test, Var, VectorUnit};
use crate::passes::loops::vectorize::obstacle::Obstacle;

type Operands = SmallVec<[Operand; 3]>;

pub struct Builder {
    pub kernel: Kernel,
    /// How many lanes a vector has.
    pub lanes: u32,
    /// The first thing that could not be done. The steps mean nothing from then on.
    pub obstacle: Option<Obstacle>,
    /// The node whose work is being done.
    pub credit: Option<Value>,
    setup: Vec<Step>,
    is_fixed: SecondaryMap<Var, bool>,
    known: FxHashMap<(Shape, Operation, Operands), Var>,
    /// The constants whose lanes are all alike.
    splats: FxHashMap<Var, i64>,
    labels: usize,
    has_left_loops: bool,
}

impl Builder {
    pub fn new(unit: VectorUnit, lanes: u32) -> Builder {
        let (kernel, (setup, is_fixed, known, splats)) = (Kernel { unit, ..Kernel::default() }, Default::default());
        Builder {
            kernel,
            lanes,
            obstacle: None,
            credit: None,
            setup,
            is_fixed,
            known,
            splats,
            labels: 0,
            has_left_loops: false,
        }
    }

    /// Returns a variable to go on with.
    pub fn fail(&mut self, obstacle: Obstacle, shape: Shape) -> Var {
        self.obstacle.get_or_insert(obstacle);
        self.kernel.vars.push(shape)
    }

    pub fn shape(&self, var: Var) -> Shape {
        self.kernel.vars[var]
    }

    pub fn lane_of(&self, var: Var) -> BasicType {
        self.shape(var).lanes().map_or(BasicType::Long, |lanes| lanes.ty)
    }

    pub fn vector_of(&self, ty: BasicType) -> Shape {
        Shape::Vector(Lanes { ty, count: self.lanes })
    }

    pub fn param(&mut self) -> Var {
        let var = self.kernel.vars.push(Shape::Word);
        self.is_fixed[var] = true;
        self.kernel.params.push(var);
        var
    }

    /// A variable that [`Builder::assign`] may change. It starts as a value that never does.
    pub fn variable(&mut self, initial: Var) -> Var {
        let var = self.kernel.vars.push(self.shape(initial));
        self.setup.push(Step::Set(var, Operation::Copy, [initial.into()][..].into()));
        var
    }

    pub fn assign(&mut self, var: Var, value: Var) {
        self.kernel.credits[var] = self.kernel.credits[value];
        self.known.retain(|key, _| !key.2.contains(&var.into()));
        self.push(Step::Set(var, Operation::Copy, [value.into()][..].into()));
    }

    pub fn push(&mut self, step: Step) {
        self.kernel.steps.push(step);
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label::new(self.labels - 1)
    }

    pub fn jump(&mut self, test: Test, to: Label) {
        self.push(Step::Jump(test, to));
    }

    /// Starts code that paths may reach without having computed what precedes it.
    pub fn merge_at(&mut self, label: Label) {
        self.push(Step::Label(label));
        self.forget();
    }

    pub fn forget(&mut self) {
        self.known.retain(|_, var| self.is_fixed[*var]);
    }

    /// What follows makes its constants anew, so that they take no registers in the loops.
    pub fn leave_loops(&mut self) {
        self.known.clear();
        self.has_left_loops = true;
    }

    pub fn compute(&mut self, shape: Shape, operation: Operation, operands: &[Operand]) -> Var {
        let key = (shape, operation, Operands::from(operands));
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let var = self.fresh(shape, key.1.clone(), operands);
        if !self.has_left_loops && operands.iter().filter_map(|operand| operand.var()).all(|var| self.is_fixed[var]) {
            self.setup.extend(self.kernel.steps.pop());
            self.is_fixed[var] = true;
        }
        self.known.insert(key, var);
        var
    }

    /// Stays where it is, as a load or a copy must.
    pub fn fresh(&mut self, shape: Shape, operation: Operation, operands: &[Operand]) -> Var {
        if let Shape::Vector(lanes) = shape {
            let (unit, first) = (self.kernel.unit, operands.first().and_then(|operand| operand.var()));
            let fits = unit == VectorUnit::Baseline || lanes.bytes() <= unit.bytes();
            if !fits || !unit.supports(&operation, lanes.ty, first.map_or(lanes.ty, |first| self.lane_of(first))) {
                self.obstacle.get_or_insert(Obstacle::Operation);
            }
        }
        let var = self.kernel.vars.push(shape);
        self.kernel.credits[var] = self.credit;
        self.push(Step::Set(var, operation, operands.into()));
        var
    }

    /// An operation whose result is like its first operand.
    pub fn apply(&mut self, operation: Operation, operands: &[Var]) -> Var {
        let listed: Operands = operands.iter().map(|&var| var.into()).collect();
        self.compute(self.shape(operands[0]), operation, &listed)
    }

    pub fn word_of(&mut self, operation: Operation, operand: Var) -> Var {
        self.compute(Shape::Word, operation, &[operand.into()])
    }

    /// Each lane keeps the low bits.
    pub fn constant(&mut self, shape: Shape, bits: impl Fn(i64) -> i64) -> Var {
        let (count, spare) = shape.lanes().map_or((1, 0), |lanes| (lanes.count, 64 - 8 * lanes.ty.size()));
        let lanes: Box<[i64]> = (0..count.into()).map(|lane| bits(lane) << spare >> spare).collect();
        let splat = Some(lanes[0]).filter(|first| lanes.iter().all(|lane| lane == first));
        let var = self.compute(shape, Operation::Constant(lanes), &[]);
        self.splats.extend(splat.map(|bits| (var, bits)));
        var
    }

    pub fn constant_like(&mut self, var: Var, bits: i64) -> Var {
        self.constant(self.shape(var), |_| bits)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Var, right: Var) -> Var {
        use BinaryOp::*;
        let is_floating = self.shape(left).lanes().is_some_and(Lanes::is_floating);
        match (op, self.splats.get(&left), self.splats.get(&right)) {
            _ if is_floating => self.apply(Operation::Binary(op), &[left, right]),
            (Add | Sub | Or | Xor, _, Some(0)) | (And, _, Some(-1)) | (Mul, _, Some(1)) | (Mul, Some(0), _) => left,
            (Add | Or | Xor, Some(0), _) => right,
            _ => self.apply(Operation::Binary(op), &[left, right]),
        }
    }

    pub fn binary_with(&mut self, op: BinaryOp, left: Var, right: i64) -> Var {
        let (shape, is_zero) = (self.shape(left), self.splats.get(&left) == Some(&0));
        match (op, i32::try_from(right)) {
            (BinaryOp::Add, Ok(0)) | (BinaryOp::Mul, Ok(1)) => left,
            _ if op.is_shift() && (right == 0 || is_zero) => left,
            (_, Ok(small)) if op.is_shift() || shape == Shape::Word => {
                self.compute(shape, Operation::Binary(op), &[left.into(), Operand::Immediate(small)])
            }
            _ => {
                let right = self.constant_like(left, right);
                self.binary(op, left, right)
            }
        }
    }

    /// For each lane, the number of a source and of a lane in it.
    pub fn assemble(&mut self, sources: &[Var], picks: &[(usize, u32)]) -> Var {
        let mut used: Vec<usize> = picks.iter().map(|pick| pick.0).collect();
        used.sort_unstable();
        used.dedup();
        let mut result = sources[used[0]];
        let mut held: Vec<u32> = picks.iter().map(|pick| pick.1).collect();
        if used.len() == 1 && !held.iter().copied().eq(0..self.lanes) {
            return self.apply(Operation::Shuffle(held.iter().map(|&lane| lane as u8).collect()), &[result, result]);
        }
        for &source in &used[1..] {
            let choose =
                |(&(from, lane), &held): (&(usize, u32), &u32)| if from == source { self.lanes + lane } else { held };
            let order = picks.iter().zip(&held).map(choose).map(|lane| lane as u8).collect();
            result = self.apply(Operation::Shuffle(order), &[result, sources[source]]);
            held = (0..self.lanes).collect();
        }
        result
    }

    pub fn setup(&self) -> &[Step] {
        &self.setup
    }

    pub fn finish(mut self) -> Kernel {
        self.kernel.steps.splice(0..0, self.setup);
        remove_unused(&mut self.kernel);
        avoid_copies(&mut self.kernel);
        self.kernel
    }
}

fn count_reads(kernel: &Kernel) -> SecondaryMap<Var, u32> {
    let mut reads = SecondaryMap::new();
    kernel.steps.iter().flat_map(Step::sources).chain(kernel.results.iter().copied()).for_each(|var| reads[var] += 1);
    reads
}

fn remove_unused(kernel: &mut Kernel) {
    let (mut reads, mut kept) = (count_reads(kernel), Vec::new());
    for step in std::mem::take(&mut kernel.steps).into_iter().rev() {
        match step.target() {
            Some(target) if reads[target] == 0 => step.sources().into_iter().for_each(|var| reads[var] -= 1),
            _ => kept.push(step),
        }
    }
    kernel.steps = kept.into_iter().rev().collect();
}

/// A value that is only copied by the next step is computed where it goes.
fn avoid_copies(kernel: &mut Kernel) {
    let reads = count_reads(kernel);
    kernel.steps.dedup_by(|copy, step| match (&*copy, step) {
        (Step::Set(to, Operation::Copy, from), Step::Set(target, operation, _))
            if from[..] == [(*target).into()] && reads[*target] == 1 && *operation != Operation::Copy =>
        {
            *target = *to;
            true
        }
        _ => false,
    });
}
