//! Inlines only the start of a callee, where that often returns at once: the base case of a recursion, a cached value.
//!
//! That part has no effects, so a path that goes past it makes the whole call after all.

use regcode::{Instr, Position};

use super::flow::Flow;
use super::{Builder, Step, Stop, finish};
use crate::ir::Value;
use crate::vm::{MethodId, Site, Vm};

/// In instructions, of all the early exits together.
const MAX_SIZE: usize = 16;
/// With fewer of the calls than this, making the tests twice costs more than it saves.
const MIN_SHARE: f32 = 0.2;

/// The positions on the ways from a method's start to a return that only read and compute, in order.
pub fn find(flow: &Flow, vm: &dyn Vm, method: MethodId) -> Vec<Position> {
    let body = &flow.body;
    // How many of the calls come to each position by such a way, and by how few instructions.
    let mut ways: Vec<Option<(f32, usize)>> = vec![None; body.instrs.len() + 1];
    let (mut passed, mut share) = (Vec::new(), 0.0);
    ways[0] = Some((1.0, 0));
    for position in body.positions() {
        let (Some((reach, length)), instr) = (ways[position as usize], body.instr(position)) else { continue };
        let is_plain = !flow.is_in_loop(position) && body.handlers_at(position).next().is_none();
        if length == MAX_SIZE || !is_plain || !only_reads(instr) {
            continue;
        }
        passed.push(position);
        share += if matches!(instr, Instr::Return { .. }) { reach } else { 0.0 };
        let mut pass = |target: Position, odds: f32| {
            let way = ways[target as usize].get_or_insert((0.0, length + 1));
            *way = (way.0 + reach * odds, way.1.min(length + 1));
        };
        if let Instr::If { target, .. } = *instr {
            let jumps = flow.jump_probability(vm.branch_counts(Site { method, position }), position, target);
            pass(target, jumps);
            pass(position + 1, 1.0 - jumps);
        } else {
            body.for_each_successor(position, |target| pass(target, 1.0));
        }
    }
    let mut exits = Vec::new();
    for &position in passed.iter().rev() {
        let mut returns = matches!(body.instr(position), Instr::Return { .. });
        body.for_each_successor(position, |target| returns |= exits.contains(&target));
        exits.extend(returns.then_some(position));
    }
    exits.reverse();
    if share >= MIN_SHARE && exits.len() <= MAX_SIZE { exits } else { Vec::new() }
}

fn only_reads(instr: &Instr) -> bool {
    use Instr::*;
    matches!(instr, Step { .. } | Move { .. } | Binary { .. } | Negate { .. } | Convert { .. } | Compare { .. })
        || matches!(instr, If { .. } | Goto { .. } | Return { .. } | CheckCast { .. } | InstanceOf { .. })
        || matches!(instr, GetStatic { .. } | GetField { .. } | ArrayLoad { .. } | ArrayLength { .. })
}

impl Builder<'_> {
    /// Goes on where the callee has taken none of its early exits, and must be called.
    pub(super) fn inline_early_exits(&mut self, method: MethodId, args: &[Value]) -> Step {
        let Some(flow) = self.flow_for(method, args) else { return Ok(()) };
        if flow.early_exits(self.vm, method).is_empty() || !self.is_thorough() {
            return Ok(());
        }
        self.decide(Some(method), "its early exits are inlined: it often returns at once");
        let base = self.path.registers.len();
        self.push_frame(method, flow);
        self.frame_mut().callers = Some(Vec::new());
        let mut callee = self.build_callee(args)?;
        let mut callers = callee.callers.take().unwrap_or_default();
        finish(self.deliver_returns(callee))?;
        if callers.is_empty() {
            return Err(Stop::Ended);
        }
        callers.iter_mut().for_each(|path| path.registers.truncate(base));
        self.merge(callers);
        Ok(())
    }

    /// Leaves the path to the whole call if only early exits are being built, since a class loader or an initialiser
    /// is about to run, and could change what has been read.
    pub(super) fn leave_early_exits(&mut self) -> Step {
        if self.frame().callers.is_none() {
            return Ok(());
        }
        let path = self.take_path();
        self.frame_mut().callers.get_or_insert_default().push(path);
        Err(Stop::Ended)
    }

    /// Whether only the early exits of the current method are being built, and the position is on none of them.
    pub(super) fn is_past_early_exits(&self, position: Position) -> bool {
        let frame = self.frame();
        frame.callers.is_some() && !frame.flow.early_exits(self.vm, frame.method).contains(&position)
    }
}
