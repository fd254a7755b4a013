//! What links a function back to its graph. It is kept only for a listing.

use cranelift_codegen::ir as clif;
use cranelift_entity::EntityRef;
use optimizer::ir::Value;

use super::Lowerer;

#[derive(Default)]
pub struct Trail {
    /// What each Cranelift value holds, and where a reference is saved in the spill area.
    pub holders: Vec<(clif::Value, Value, Option<i32>)>,
    /// The references that lie in the spill area, from an instruction on in the order of their making.
    pub saved: Vec<(clif::Inst, Vec<(Value, i32)>)>,
    /// What jumps pass, each with its parameter.
    pub passed: Vec<(clif::Value, Value)>,
}

impl Lowerer<'_> {
    fn is_listed(&self) -> bool {
        self.asm.builder.func.dfg.values_labels.is_some()
    }

    pub(super) fn note_holder(&mut self, value: Value, register: clif::Value) -> clif::Value {
        if self.is_listed() {
            self.lowered.trail.holders.push((register, value, self.liveness.slot(value)));
        }
        register
    }

    pub(super) fn note_saved(&mut self) {
        if self.is_listed() {
            let saved = self.held.references.iter().filter(|held| held.is_saved);
            let saved = saved.filter_map(|held| Some((held.value, self.liveness.slot(held.value)?))).collect();
            self.lowered.trail.saved.push((clif::Inst::new(self.asm.builder.func.dfg.num_insts()), saved));
        }
    }

    pub(super) fn note_passed(&mut self, args: &[clif::Value], params: &[Value]) {
        if self.is_listed() {
            self.lowered.trail.passed.extend(args.iter().copied().zip(params.iter().copied()));
        }
    }
}
