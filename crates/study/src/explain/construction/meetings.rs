//! The steps at which paths meet, and why each register does or does not get a block parameter there.

use optimizer::ir::construction::{Registers, Snapshot};
use optimizer::ir::{Block, Value};
use regcode::{Operand, Reg};

use super::{Joiner, Step, StepKind, Visit};

/// `a`, `a and b`, `a, b and c`.
fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items);
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

impl Joiner<'_> {
    /// The offset of the first bytecode whose work starts at the snapshot's position.
    fn offset(&self, at: &Snapshot) -> u16 {
        self.starts.get(&at.position).copied().unwrap_or(self.frames.body.offsets[at.position as usize])
    }

    fn variable(&self, reg: Reg, at: &Snapshot) -> String {
        self.frames.variable(reg, [self.offset(at); 2])
    }

    pub(super) fn meeting(&mut self, kind: StepKind, text: String, at: &Snapshot, reasons: Vec<String>) {
        let (offset, stack) = (self.offset(at), self.frames.stack_at(at.position, &at.registers));
        let slots = self.frames.changed_slots(&at.registers, at.position, false, [offset; 2]);
        self.steps.push(Step { kind, offset, text, block: at.block.to_string(), stack, slots, reasons });
    }

    /// The registers that hold a parameter of the snapshot's block.
    fn parameters(&self, at: &Snapshot) -> Vec<(Reg, Value)> {
        let held = (0..).map(Reg).zip(&at.registers).filter_map(|(reg, value)| Some((reg, (*value)?)));
        held.filter(|(_, value)| self.frames.graph[at.block].params.contains(value)).collect()
    }

    /// Why local slots have no parameter. `why` has the reason of the live ones, then that of the dead.
    fn without_parameter(&self, at: &Snapshot, had_value: impl Fn(usize) -> bool, why: [&str; 2]) -> Vec<String> {
        let (parameters, live) = (self.parameters(at), self.frames.liveness.before(at.position));
        let others = (0..self.frames.body.max_locals).map(Reg).filter(|reg| had_value(reg.index()));
        let others = others.filter(|reg| parameters.iter().all(|parameter| parameter.0 != *reg));
        let (kept, dead): (Vec<Reg>, Vec<Reg>) = others.partition(|&reg| live.contains(reg));
        let groups = [kept, dead].into_iter().zip(why).filter(|(group, _)| !group.is_empty());
        let names = |group: Vec<Reg>| listed(group.into_iter().map(|reg| self.variable(reg, at)));
        groups.map(|(group, why)| format!("No parameter for {}: {why}.", names(group))).collect()
    }

    pub(super) fn merge(&mut self, paths: &[(Block, Registers)], visit: Visit) {
        let Some(after) = visit.after else { return };
        let reason = |(reg, parameter): (Reg, Value)| {
            let brought = |(block, registers): &(Block, Registers)| {
                Some(format!("{} from {block}", self.frames.name(registers[reg.index()]?)))
            };
            let (variable, brought) = (self.variable(reg, after), listed(paths.iter().filter_map(brought)));
            format!("New parameter {} for {variable}: it is {brought}.", self.frames.name(parameter))
        };
        let mut reasons: Vec<String> = self.parameters(after).into_iter().map(reason).collect();
        let had_value = |index: usize| paths.iter().any(|path| path.1[index].is_some());
        reasons.extend(self.without_parameter(after, had_value, ["the same value on every path", "not read again"]));
        self.meeting(StepKind::Merge, format!("{} paths meet", paths.len()), after, reasons);
    }

    pub(super) fn header(&mut self, Visit { before, after, .. }: Visit) {
        let Some(after) = after else {
            let reason = "The loop has never run, so the interpreter takes over here.".into();
            return self.meeting(StepKind::Loop, "a loop starts".into(), before, vec![reason]);
        };
        let reason = |&(reg, parameter): &(Reg, Value)| {
            let why = match reg < self.frames.body.stack_base() {
                true => "the loop assigns it, and its old value may be read",
                false => "it is on the stack, which the loop may change",
            };
            let first = self.frames.value(&before.registers, Operand::Reg(reg));
            format!(
                "New parameter {} for {}: {why}. It starts as {first}.",
                self.frames.name(parameter),
                self.variable(reg, after)
            )
        };
        let parameters = self.parameters(after);
        let mut reasons: Vec<String> = parameters.iter().map(reason).collect();
        let had_value = |index: usize| before.registers[index].is_some();
        reasons.extend(self.without_parameter(after, had_value, ["never assigned in the loop", "not read again"]));
        self.headers.insert(after.position, (after.block, parameters));
        self.meeting(StepKind::Loop, "a loop starts".into(), after, reasons);
    }

    pub(super) fn repeat(&mut self, at: &Snapshot) {
        let Some((header, parameters)) = self.headers.get(&at.position) else { return };
        let reason = |&(reg, parameter): &(Reg, Value)| {
            let value = self.frames.value(&at.registers, Operand::Reg(reg));
            format!("In the next round, {} for {} is {value}.", self.frames.name(parameter), self.variable(reg, at))
        };
        self.meeting(StepKind::Repeat, format!("back to {header}"), at, parameters.iter().map(reason).collect());
    }
}
