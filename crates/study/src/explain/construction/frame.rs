//! The frame at one step, in words.

use classfile::{Code, ConstantPool};
use optimizer::ir::Value;
use optimizer::{Graph, Vm};
use regcode::{Body, Liveness, Operand, Position, Reg, Source, Translated};
use serde::Serialize;

use crate::bytecode::local_variable;

#[derive(Clone, Serialize)]
pub struct Entry {
    pub register: String,
    /// The slot or lower entry that it only stands for, as no instruction has copied the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copies: Option<String>,
    pub value: String,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Slot {
    pub slot: u16,
    /// Such as `l1 total`.
    pub variable: String,
    pub value: Option<String>,
    /// Something may still read the value.
    pub is_live: bool,
}

pub struct Frames<'a> {
    pub code: &'a Code<'static>,
    pub pool: ConstantPool<'static>,
    pub body: &'a Body,
    pub liveness: Liveness,
    pub graph: &'a Graph,
    vm: &'a dyn Vm,
    /// As of the latest step.
    shown: Vec<Option<Slot>>,
}

impl<'a> Frames<'a> {
    pub fn new(source: &'a Source<'static>, body: &'a Body, graph: &'a Graph, vm: &'a dyn Vm) -> Self {
        let (liveness, shown) = (Liveness::of(body), vec![None; body.max_locals.into()]);
        Frames { code: &source.code, pool: source.pool, body, liveness, graph, vm, shown }
    }

    pub fn name(&self, value: Value) -> String {
        self.graph.value_name(self.vm, value)
    }

    pub fn value(&self, registers: &[Option<Value>], operand: Operand) -> String {
        match operand {
            Operand::Reg(reg) => {
                registers.get(reg.index()).copied().flatten().map_or("nothing".into(), |value| self.name(value))
            }
            Operand::Immediate(constant) => constant.to_string(),
        }
    }

    /// A register, with the name that it has at the first of the offsets where it has one.
    pub fn variable(&self, reg: Reg, scopes: [u16; 2]) -> String {
        let mut names = scopes.into_iter().filter_map(|offset| local_variable(self.code, self.pool, reg.0, offset));
        names.next().map_or(self.body.reg_name(reg), |(name, _)| format!("{} {name}", self.body.reg_name(reg)))
    }

    pub fn stack(&self, after: &Translated, registers: &[Option<Value>], scopes: [u16; 2]) -> Vec<Entry> {
        let entries = after.stack.iter().map(|&(_, home, operand)| Entry {
            register: self.body.reg_name(home),
            copies: match operand {
                Operand::Reg(reg) if reg != home => Some(self.variable(reg, scopes)),
                _ => None,
            },
            value: self.value(registers, operand),
        });
        entries.collect()
    }

    /// The live entries where a block starts, which are all in their own registers.
    pub fn stack_at(&self, position: Position, registers: &[Option<Value>]) -> Vec<Entry> {
        let live = self.liveness.before(position).iter().filter(|&reg| reg >= self.body.stack_base());
        let entry = |reg: Reg| {
            Some(Entry { register: self.body.reg_name(reg), copies: None, value: self.name(registers[reg.index()]?) })
        };
        live.filter_map(entry).collect()
    }

    /// `is_past` says that the instruction at `position` has run.
    pub fn changed_slots(
        &mut self,
        registers: &[Option<Value>],
        position: Position,
        is_past: bool,
        scopes: [u16; 2],
    ) -> Vec<Slot> {
        let mut next = Vec::from_iter((!is_past).then_some(position));
        if is_past {
            self.body.for_each_successor(position, |successor| next.push(successor));
        }
        let mut changed = Vec::new();
        for slot in 0..self.body.max_locals {
            let (value, shown) = (registers[usize::from(slot)], &self.shown[usize::from(slot)]);
            if value.is_none() && shown.is_none() {
                continue;
            }
            let is_live = next.iter().any(|&next| self.liveness.before(next).contains(Reg(slot)));
            let variable = self.variable(Reg(slot), scopes);
            let now = Slot { slot, variable, value: value.map(|value| self.name(value)), is_live };
            if shown.as_ref() != Some(&now) {
                self.shown[usize::from(slot)] = value.map(|_| now.clone());
                changed.push(now);
            }
        }
        changed
    }
}
