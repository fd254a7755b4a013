//! Notes for people what is being built, if [`Settings::explains`](crate::Settings::explains) asks.

use classfile::Kind;
use regcode::{Instr, Position, Reg};

use super::Builder;
use crate::ir::{Moment, Origin, Visit};

impl Builder<'_> {
    /// The current instruction is about to be built.
    pub(super) fn note_visit(&mut self) {
        if self.settings.explains {
            let (origin, mut operands) = (self.origin(), Vec::new());
            let instr = self.frame().flow.body.instr(origin.position);
            instr.for_each_use(|reg| operands.extend(self.get(reg).ok().map(|value| (reg, value))));
            self.graph.visits.push(Visit { origin, operands });
            self.note_moment(origin.position);
        }
    }

    /// The path has come to this position.
    pub(super) fn note_moment(&mut self, position: Position) {
        let (true, [frame]) = (self.settings.explains, &self.frames[..]) else { return };
        let (flow, body, at) = (&frame.flow, &frame.flow.body, position as usize);
        // Between two instructions of one bytecode, the frame is in no state that the bytecode knows. Neither is it
        // in the two that unlock a synchronized method after an exception.
        let is_halfway = at > 0 && !flow.joins[at] && body.offsets[at - 1] == body.offsets[at];
        if is_halfway || body.stack_start > body.max_locals && at + 2 >= body.instrs.len() {
            return;
        }
        let live = flow.liveness.before(position);
        // A branch that has absorbed `lcmp` or its kin still reads the operands that the bytecode has popped.
        let mut own = (at..body.instrs.len()).take_while(|&next| body.offsets[next] == body.offsets[at]);
        let has_stack = !own.any(
            |next| matches!(body.instrs[next], Instr::If { kind, .. } if !matches!(kind, Kind::Int | Kind::Reference)),
        );
        let is_shown =
            |&reg: &Reg| reg.0 < body.max_locals || has_stack && reg >= body.stack_base() && live.contains(reg);
        let value_of = |reg: Reg| Some((reg, self.get(reg).ok()?));
        let registers = (0..body.frame_size).map(Reg).filter(is_shown).filter_map(value_of).collect();
        let block = self.path.block;
        let noted: usize = self.graph.moments_in(block).iter().map(|moment| moment.after.len()).sum();
        let origin = Origin { scope: frame.scope, position, offset: body.offsets[at] };
        let moment = Moment { origin, registers, after: self.graph[block].nodes[noted..].into() };
        self.graph.add_moments(block, vec![moment]);
    }
}
