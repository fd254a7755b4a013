//! The operand stack at translation time, and the instructions emitted so far.
//!
//! An entry is pending while its value is still a constant, a local or a lower entry. It is written out to its own
//! register only when something needs it there, which most entries never do.

use classfile::Kind;
use smallvec::SmallVec;

use super::{Cause, Result};
use crate::{Instr, Operand, Reg};

pub type Kinds = SmallVec<[Kind; 8]>;

#[derive(Clone, Copy)]
pub struct Entry {
    pub kind: Kind,
    /// The entry's own register.
    pub home: Reg,
    pub value: Operand,
}

pub struct Stack {
    entries: Vec<Entry>,
    base: Reg,
    max_stack: u16,
    /// The bytecode being translated.
    pub offset: u32,
    /// In the order of translation, and with block numbers as branch targets.
    pub instrs: Vec<Instr>,
    pub offsets: Vec<u16>,
}

impl Stack {
    pub fn new(base: Reg, max_stack: u16, code_length: usize) -> Self {
        let expected = code_length / 2 + 1;
        let (instrs, offsets) = (Vec::with_capacity(expected), Vec::with_capacity(expected));
        Stack { entries: Vec::with_capacity(max_stack.into()), base, max_stack, offset: 0, instrs, offsets }
    }

    pub fn emit(&mut self, instr: Instr) {
        self.instrs.push(instr);
        self.offsets.push(self.offset as u16);
    }

    pub fn reset(&mut self, kinds: Kinds) {
        self.entries.clear();
        kinds.into_iter().for_each(|kind| _ = self.push_result(kind));
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn kinds(&self) -> Kinds {
        self.entries.iter().map(|entry| entry.kind).collect()
    }

    /// The register that the next entry gets. It saturates; [`Self::check_depth`] then refuses the method.
    pub fn top(&self) -> Reg {
        self.entries.last().map_or(self.base, |entry| Reg(entry.home.0.saturating_add(entry.kind.slots())))
    }

    pub fn check_depth(&self) -> Result<()> {
        if self.top().0 - self.base.0 > self.max_stack { Err(Cause::Overflow) } else { Ok(()) }
    }

    pub fn push(&mut self, kind: Kind, value: Operand) {
        self.entries.push(Entry { kind, home: self.top(), value });
    }

    /// Pushes an entry that an instruction is about to compute into its own register.
    pub fn push_result(&mut self, kind: Kind) -> Reg {
        let home = self.top();
        self.push(kind, Operand::Reg(home));
        home
    }

    pub fn pop(&mut self, kind: Kind) -> Result<Entry> {
        let entry = self.entries.pop().ok_or(Cause::Underflow)?;
        if entry.kind == kind { Ok(entry) } else { Err(Cause::OperandKind) }
    }

    /// A register that holds a popped entry's value.
    pub fn in_register(&mut self, entry: Entry) -> Reg {
        match entry.value {
            Operand::Reg(reg) => reg,
            Operand::Immediate(_) => self.at_home(entry),
        }
    }

    pub fn pop_register(&mut self, kind: Kind) -> Result<Reg> {
        self.pop(kind).map(|entry| self.in_register(entry))
    }

    fn at_home(&mut self, Entry { kind, home, value }: Entry) -> Reg {
        if value != Operand::Reg(home) {
            self.emit(Instr::Move { kind, dst: home, src: value });
        }
        home
    }

    fn write_out(&mut self, from: usize, wanted: impl Fn(Operand) -> bool) {
        for number in from..self.entries.len() {
            let entry = self.entries[number];
            if wanted(entry.value) {
                self.entries[number].value = Operand::Reg(self.at_home(entry));
            }
        }
    }

    pub fn write_out_all(&mut self) {
        self.write_out(0, |_| true);
    }

    /// Writes out the entries that stand for a local which a store is about to overwrite.
    pub fn before_store(&mut self, kind: Kind, local: Reg) {
        self.write_out(
            0,
            |value| matches!(value, Operand::Reg(reg) if (local..local.plus(kind.slots())).contains(&reg)),
        );
    }

    /// Pops entries of these kinds into consecutive registers, and returns the first.
    pub fn pop_run(&mut self, kinds: impl Iterator<Item = Kind> + Clone) -> Result<Reg> {
        let from = self.entries.len().checked_sub(kinds.clone().count()).ok_or(Cause::Underflow)?;
        if !self.entries[from..].iter().map(|entry| entry.kind).eq(kinds) {
            return Err(Cause::OperandKind);
        }
        self.write_out(from, |_| true);
        self.entries.truncate(from);
        Ok(self.top())
    }

    /// The first of the entries that fill exactly `slots` slots beneath entry number `end`.
    fn span(&self, end: usize, slots: u16) -> Result<usize> {
        let (mut start, mut left) = (end, slots);
        while left > 0 {
            start = start.checked_sub(1).ok_or(Cause::Underflow)?;
            left = left.checked_sub(self.entries[start].kind.slots()).ok_or(Cause::OperandKind)?;
        }
        Ok(start)
    }

    pub fn discard(&mut self, slots: u16) -> Result<()> {
        self.span(self.entries.len(), slots).map(|start| self.entries.truncate(start))
    }

    /// Copies the top `slots` slots to beneath the `below` slots under them.
    pub fn duplicate(&mut self, slots: u16, below: u16) -> Result<()> {
        let copied = self.span(self.entries.len(), slots)?;
        let (first, count) = (self.span(copied, below)?, self.entries.len() - copied);
        self.top().0.checked_add(slots).ok_or(Cause::Overflow)?;
        if below == 0 {
            (copied..copied + count)
                .for_each(|number| self.push(self.entries[number].kind, self.entries[number].value));
            return Ok(());
        }
        // An entry may stand only for a lower one, so whatever lies in the registers that shift really moves.
        let lowest = self.entries[first].home;
        let shifts = move |value| matches!(value, Operand::Reg(reg) if reg >= lowest);
        self.write_out(first, shifts);
        let relocate = |stack: &mut Self, entry: Entry, home| {
            let moved = Entry { home, ..entry };
            if shifts(entry.value) { Entry { value: Operand::Reg(stack.at_home(moved)), ..moved } } else { moved }
        };
        let mut shifted = self.entries.split_off(first);
        for entry in shifted.iter_mut().rev() {
            *entry = relocate(self, *entry, entry.home.plus(slots));
        }
        for &original in &shifted[shifted.len() - count..] {
            let copy = relocate(self, original, self.top());
            self.entries.push(copy);
        }
        self.entries.extend(shifted);
        Ok(())
    }
}
