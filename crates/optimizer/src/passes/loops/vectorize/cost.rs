//! Guesses whether a kernel is faster than its loop, and from how many iterations on. The unit is a simple instruction.

use classfile::{BasicType, BinaryOp};

use super::kernel::Written;
use crate::ir::kernel::{Kernel, Lanes, Operation, Step, Var, VectorUnit};
use crate::ir::{Block, Function, Op, Value};
use crate::passes::loops::focus::Focus;

/// A processor starts fewer vector instructions in a cycle than scalar ones.
const VECTOR: f32 = 1.5;
/// A short array has often just been written, and a vector load waits until narrower stores have reached the cache.
const RECENT_STORE: f32 = 30.0;
/// For a call, for each word that it passes, and for the loads that must wait for its last, masked store.
const CALL: f32 = 60.0;
const WORD: f32 = 3.0;
const MASKED_STORE: f32 = 90.0;
/// What unrolling would save of each iteration.
const UNROLLING: f32 = 1.5;
/// A round must cost at most this share of its iterations.
const MAX_SHARE: f32 = 0.9;
/// For a branch that goes each way half of the time. Many such branches are still predicted well.
const MISPREDICTION: f32 = 8.0;

/// What a run of the loop costs with a kernel.
pub struct Estimate {
    start: f32,
    /// For each iteration in the kernel, and in the loop.
    vector: f32,
    scalar: f32,
    /// The kernel does a multiple of this many iterations.
    unit: i64,
}

impl Estimate {
    /// `None` if the kernel is never faster.
    pub fn of(focus: &Focus, written: &Written) -> Option<Estimate> {
        let share = |block: Block| focus.graph[block].frequency / focus.graph[focus.header].frequency;
        let of_block = |block: Block| focus.graph.nodes_and_end(block).map(|node| of_node(focus, node)).sum::<f32>();
        let scalar = focus.blocks.iter().map(|&block| share(block) * of_block(block)).sum::<f32>() - UNROLLING;
        let (vector, kernel) = (written.round_cost / written.lanes as f32, &written.kernel);
        let mut start = written.fixed_cost + RECENT_STORE;
        if kernel.unit != VectorUnit::Baseline {
            let masks_stores = kernel.steps.iter().any(|step| matches!(step, Step::Store { mask: Some(_), .. }));
            start += CALL + WORD * (kernel.params.len() + kernel.results.len()) as f32;
            start += if masks_stores { MASKED_STORE } else { 0.0 };
        }
        let unit = if written.has_partial_rounds { 1 } else { written.lanes.into() };
        (vector <= scalar * MAX_SHARE).then_some(Estimate { start, vector, scalar, unit })
    }

    /// The fewest iterations for which the kernel is worth starting.
    pub fn break_even(&self) -> i64 {
        ((self.start / (self.scalar - self.vector)) as i64).max(self.unit).max(3)
    }

    /// For runs of about this many iterations.
    pub fn total(&self, trips: f32) -> f32 {
        let left = ((self.unit - 1) as f32 / 2.0).min(trips - self.unit as f32).max(0.0);
        self.start + (trips - left) * self.vector + left * self.scalar
    }
}

fn of_node(focus: &Focus, node: Value) -> f32 {
    let (graph, data) = (&*focus.graph, &focus.graph[node]);
    match data.op {
        Op::Refine | Op::Anchor | Op::Jump | Op::LoopEntry | Op::KeepAlive | Op::Poll => 0.0,
        Op::Binary(BinaryOp::Div | BinaryOp::Rem) if graph.as_integer(data.args[1]).is_some() => 6.0,
        Op::Binary(BinaryOp::Div | BinaryOp::Rem) | Op::Function(Function::Sqrt) => 20.0,
        Op::Function(Function::Min | Function::Max) if data.ty.is_floating() => 6.0,
        Op::Select | Op::Store { .. } => 2.0,
        Op::Branch => {
            let sides = data.block.map_or(&[][..], |block| &graph[block].successors);
            let frequencies = || sides.iter().map(|&side| graph[side].frequency);
            let rarer = frequencies().fold(f32::MAX, f32::min) / frequencies().sum::<f32>().max(f32::MIN_POSITIVE);
            1.0 + MISPREDICTION * 2.0 * rarer
        }
        op if op.is_condition() => 0.0,
        _ if data.ty.is_floating() => VECTOR,
        _ => 1.0,
    }
}

pub fn of_steps(kernel: &Kernel, steps: &[Step]) -> f32 {
    let (unit, lanes_of) = (kernel.unit, |var: Var| kernel.vars[var].lanes());
    let registers = |lanes: Lanes| lanes.bytes().div_ceil(unit.bytes()) as f32;
    let of_step = |step: &Step| match *step {
        Step::Label(_) | Step::Set(_, Operation::Copy, _) => 0.0,
        Step::Jump(..) => 1.0,
        Step::Store { value, .. } => 2.0 * VECTOR * lanes_of(value).map_or(1.0, registers),
        Step::Set(_, Operation::Reduce(fold), _) => lanes_of(step.sources()[0]).map_or(0.0, |lanes| {
            VECTOR * lanes.count.ilog2() as f32 * (1.0 + instructions(unit, &fold.operation(), lanes))
        }),
        Step::Set(target, ref operation, _) => {
            lanes_of(target).map_or(1.0, |lanes| VECTOR * registers(lanes) * instructions(unit, operation, lanes))
        }
    };
    steps.iter().map(of_step).sum()
}

/// For each register.
fn instructions(unit: VectorUnit, operation: &Operation, lanes: Lanes) -> f32 {
    let is_widest = unit == VectorUnit::Avx512;
    match operation {
        Operation::Gather(_) => 4.5 * lanes.count as f32,
        Operation::Binary(BinaryOp::Div) | Operation::Function(Function::Sqrt) => 12.0,
        Operation::Binary(BinaryOp::Mul) if lanes.ty == BasicType::Long && !is_widest => 5.0,
        Operation::Function(Function::Min | Function::Max) if lanes.is_floating() => {
            if is_widest {
                3.0
            } else {
                7.0
            }
        }
        Operation::Function(Function::MultiplyHigh) => 4.0,
        Operation::Shuffle(_) | Operation::Blend if !is_widest => 2.0,
        _ => 1.0,
    }
}
