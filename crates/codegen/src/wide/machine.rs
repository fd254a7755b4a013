//! x86-64 instructions on any number of registers.

use iced_x86::{Code, Mnemonic};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    General,
    Vector,
    Mask,
}

/// The low `bytes` of a register. A vector register is named by 16, 32 or 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reg {
    pub id: usize,
    pub bytes: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Base {
    Reg(Reg),
    Constants,
    Stack,
}

#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub base: Base,
    pub index: Option<Reg>,
    pub scale: u8,
    pub offset: i32,
}

#[derive(Clone, Copy, Debug)]
pub enum Arg {
    Reg(Reg),
    Memory(Memory),
    Immediate(i64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opcode {
    /// The shortest encoding that takes the arguments.
    Named(Mnemonic),
    /// For when the arguments do not tell the size of the one in memory.
    Exact(Code),
    /// `[to, from]`, either of which may be in memory.
    Move,
    /// `[to]`: the routine's argument.
    Argument,
    Label(u32),
    Jump(Code, u32),
}

/// What an instruction does with its first argument, if that is a register. It reads all the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Read,
    Write,
    /// A write whose mask chooses between the other arguments.
    Choose,
    Update,
}

#[derive(Clone)]
pub struct Instruction {
    pub opcode: Opcode,
    pub role: Role,
    pub args: SmallVec<[Arg; 4]>,
    /// The lanes that it leaves out keep their values in an update, and become zero in a write.
    pub mask: Option<Reg>,
    /// The number of the kernel's step that it belongs to.
    pub step: usize,
}

#[derive(Default)]
pub struct Program {
    /// It returns after the last.
    pub instructions: Vec<Instruction>,
    /// By id, with the most bytes that each holds.
    pub registers: Vec<(Class, u32)>,
    /// Each is aligned to its size.
    pub constants: Vec<u8>,
    pub stack_bytes: u32,
}

impl Reg {
    pub fn sized(self, bytes: u32) -> Reg {
        Reg { bytes, ..self }
    }
}

impl Memory {
    pub fn at(base: Base, offset: i32) -> Memory {
        Memory { base, index: None, scale: 1, offset }
    }
}

impl From<Reg> for Arg {
    fn from(reg: Reg) -> Arg {
        Arg::Reg(reg)
    }
}

impl From<Memory> for Arg {
    fn from(memory: Memory) -> Arg {
        Arg::Memory(memory)
    }
}

impl From<i32> for Arg {
    fn from(number: i32) -> Arg {
        Arg::Immediate(number.into())
    }
}

impl From<Mnemonic> for Opcode {
    fn from(mnemonic: Mnemonic) -> Opcode {
        Opcode::Named(mnemonic)
    }
}

impl From<Code> for Opcode {
    fn from(code: Code) -> Opcode {
        Opcode::Exact(code)
    }
}

impl Instruction {
    pub fn new(opcode: Opcode, role: Role, args: &[Arg], step: usize) -> Instruction {
        Instruction { opcode, role, args: args.into(), mask: None, step }
    }

    pub fn written(&self) -> Option<usize> {
        match self.args.first() {
            Some(Arg::Reg(reg)) if self.role != Role::Read => Some(reg.id),
            _ => None,
        }
    }

    pub fn read(&self) -> SmallVec<[usize; 4]> {
        let mut read: SmallVec<_> = self.mask.iter().map(|mask| mask.id).collect();
        for (index, arg) in self.args.iter().enumerate() {
            match *arg {
                Arg::Reg(reg) if index > 0 || matches!(self.role, Role::Read | Role::Update) => read.push(reg.id),
                Arg::Memory(Memory { base: Base::Reg(base), index, .. }) => {
                    read.extend([base].into_iter().chain(index).map(|reg| reg.id));
                }
                _ => {}
            }
        }
        read
    }

    /// The two registers of a move between registers.
    pub fn copied(&self) -> Option<[usize; 2]> {
        match (self.opcode, &self.args[..]) {
            (Opcode::Move, [Arg::Reg(to), Arg::Reg(from)]) => Some([to.id, from.id]),
            _ => None,
        }
    }

    pub fn rename(&mut self, mut new_id: impl FnMut(usize) -> usize) {
        let mut rename = |reg: &mut Reg| reg.id = new_id(reg.id);
        self.mask.iter_mut().for_each(&mut rename);
        for arg in &mut self.args {
            match arg {
                Arg::Reg(reg) => rename(reg),
                Arg::Memory(Memory { base: Base::Reg(base), index, .. }) => {
                    [base].into_iter().chain(index).for_each(&mut rename);
                }
                _ => {}
            }
        }
    }
}

impl Program {
    pub fn new_register(&mut self, class: Class, bytes: u32) -> Reg {
        self.registers.push((class, bytes));
        Reg { id: self.registers.len() - 1, bytes }
    }

    /// For each jump backwards, the indexes of its label and of itself.
    pub fn loops(&self) -> impl Iterator<Item = (usize, usize)> {
        self.instructions.iter().enumerate().filter_map(|(end, jump)| {
            let Opcode::Jump(_, label) = jump.opcode else { return None };
            Some((self.instructions[..end].iter().rposition(|start| start.opcode == Opcode::Label(label))?, end))
        })
    }
}
