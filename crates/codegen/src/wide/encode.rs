//! From instructions with real registers to bytes.
//!
//! `iced-x86` has a [`Code`] for each form of an instruction, and refuses operands that a form does not take. So each
//! form of a mnemonic is tried, as an assembler would. No name of its is ever printed: their tables would have to be
//! relocated at every start.

use std::ops::Range;

use iced_x86::{Code, Encoder, Mnemonic, OpKind, Register};
use optimizer::ir::kernel::VectorUnit;
use rustc_hash::FxHashMap;

use super::ALIGNMENT;
use super::machine::{Arg, Base, Class, Instruction, Opcode, Program, Reg, Role};
use super::registers::Assignment;
use crate::Error;

/// The first byte of every instruction that only AVX-512 has, but for those on masks alone.
const EVEX_PREFIX: u8 = 0x62;
const CALLEE_SAVED: [Register; 4] = [Register::RBX, Register::R12, Register::R13, Register::R14];
const LOOP_ALIGNMENT: usize = 64;
/// The most bytes of one instruction that does nothing.
const LONGEST_NOP: usize = 11;

pub struct Routine {
    pub bytes: Vec<u8>,
    /// Its constants lie before this offset.
    pub entry: usize,
    /// Each instruction, with the number of the step that it belongs to.
    pub spans: Vec<(Range<usize>, Option<usize>)>,
}

struct Writer<'a> {
    program: &'a Program,
    assignment: &'a Assignment,
    unit: VectorUnit,
    encoder: Encoder,
    forms: FxHashMap<Mnemonic, Vec<Code>>,
    routine: Routine,
    step: Option<usize>,
}

pub fn encode(program: &Program, assignment: &Assignment, unit: VectorUnit) -> Result<Routine, Error> {
    let mut bytes = program.constants.clone();
    bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
    let routine = Routine { entry: bytes.len(), bytes, spans: Vec::new() };
    let (encoder, forms) = (Encoder::new(64), FxHashMap::default());
    let mut writer = Writer { program, assignment, unit, encoder, forms, routine, step: None };
    writer.write_routine().ok_or(Error::Kernel(writer.step))?;
    Ok(writer.routine)
}

/// An instruction with these registers as its first operands.
fn on_registers(registers: &[Register]) -> iced_x86::Instruction {
    let mut instruction = iced_x86::Instruction::default();
    registers.iter().zip(0..).for_each(|(&register, number)| instruction.set_op_register(number, register));
    instruction
}

impl Writer<'_> {
    fn write_routine(&mut self) -> Option<()> {
        let program = self.program;
        let general = (0..program.registers.len()).filter(|&id| program.registers[id].0 == Class::General);
        let used: Vec<_> = general.filter_map(|id| self.register(Reg { id, bytes: 8 })).collect();
        let saved: Vec<_> = CALLEE_SAVED.into_iter().filter(|register| used.contains(register)).collect();
        self.write_plain(Code::Push_r64, &[Register::RBP])?;
        self.write_plain(Code::Mov_r64_rm64, &[Register::RBP, Register::RSP])?;
        saved.iter().try_for_each(|&register| self.write_plain(Code::Push_r64, &[register]))?;
        if program.stack_bytes > 0 {
            let room = [(Code::Sub_rm64_imm32, program.stack_bytes as i32), (Code::And_rm64_imm8, -(ALIGNMENT as i32))];
            for (code, number) in room {
                self.write_exact(iced_x86::Instruction::with2(code, Register::RSP, number).ok()?)?;
            }
        }
        self.write_body()?;
        // Cranelift's code and Rust's may use SSE, which is slow while the upper halves are in use.
        self.write_plain(Code::VEX_Vzeroupper, &[])?;
        if program.stack_bytes > 0 {
            let top = iced_x86::MemoryOperand::with_base_displ(Register::RBP, -8 * saved.len() as i64);
            self.write_exact(iced_x86::Instruction::with2(Code::Lea_r64_m, Register::RSP, top).ok()?)?;
        }
        let restored = saved.into_iter().rev().chain([Register::RBP]);
        restored.into_iter().try_for_each(|register| self.write_plain(Code::Pop_r64, &[register]))?;
        self.write_plain(Code::Retnq, &[])
    }

    fn write_body(&mut self) -> Option<()> {
        let loop_starts: Vec<usize> = self.program.loops().map(|(start, _)| start).collect();
        let (mut labels, mut jumps) = (FxHashMap::default(), Vec::new());
        for (index, instruction) in self.program.instructions.iter().enumerate() {
            self.step = Some(instruction.step);
            match instruction.opcode {
                Opcode::Label(label) => {
                    if loop_starts.contains(&index) {
                        self.align();
                    }
                    labels.insert(label, self.routine.bytes.len());
                }
                Opcode::Jump(code, label) => {
                    self.write_exact(iced_x86::Instruction::with_branch(code, 0).ok()?)?;
                    jumps.push((self.routine.bytes.len(), label));
                }
                _ => self.write(instruction)?,
            }
        }
        self.step = None;
        for (end, label) in jumps {
            let distance = *labels.get(&label)? as i32 - end as i32;
            self.routine.bytes[end - 4..end].copy_from_slice(&distance.to_le_bytes());
        }
        Some(())
    }

    /// Pads with as few instructions as it can.
    fn align(&mut self) {
        while let missing @ 1.. = self.routine.bytes.len().wrapping_neg() % LOOP_ALIGNMENT {
            let nop: &[u8] = if missing < 8 { &[0x90] } else { &[0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0] };
            let prefixes = (missing.min(LONGEST_NOP) - nop.len()).min(LONGEST_NOP - 8);
            self.append(&[&[0x66; LONGEST_NOP][..prefixes], nop].concat());
        }
    }

    fn register(&self, reg: Reg) -> Option<Register> {
        let number = u32::from(self.assignment[reg.id]?);
        Some(match (self.program.registers[reg.id].0, reg.bytes) {
            // `ah` to `bh` come before `spl`.
            (Class::General, 1) => Register::AL + if number < 4 { number } else { number + 4 },
            (Class::General, 2) => Register::AX + number,
            (Class::General, 4) => Register::EAX + number,
            (Class::General, _) => Register::RAX + number,
            (Class::Vector, 64) => Register::ZMM0 + number,
            (Class::Vector, 32) => Register::YMM0 + number,
            (Class::Vector, _) => Register::XMM0 + number,
            (Class::Mask, _) => Register::K0 + number,
        })
    }

    /// All of the instruction but its code, and the kind of its immediate.
    fn operands(&self, instruction: &Instruction) -> Option<iced_x86::Instruction> {
        let mut made = iced_x86::Instruction::default();
        for (&arg, number) in instruction.args.iter().zip(0..) {
            match arg {
                Arg::Reg(reg) => made.set_op_register(number, self.register(reg)?),
                Arg::Memory(memory) => {
                    made.set_op_kind(number, OpKind::Memory);
                    let (base, size) = match memory.base {
                        Base::Reg(reg) => (self.register(reg)?, u32::from(memory.offset != 0)),
                        Base::Stack => (Register::RSP, 1),
                        Base::Constants => (Register::RIP, 8),
                    };
                    made.set_memory_base(base);
                    made.set_memory_index(memory.index.map_or(Some(Register::None), |index| self.register(index))?);
                    made.set_memory_index_scale(memory.scale.into());
                    made.set_memory_displacement64(i64::from(memory.offset) as u64);
                    made.set_memory_displ_size(size);
                }
                Arg::Immediate(_) => {}
            }
        }
        if let Some(mask) = instruction.mask {
            made.set_op_mask(self.register(mask)?);
            made.set_zeroing_masking(instruction.role == Role::Write && !made.op0_register().is_k());
        }
        Some(made)
    }

    fn write(&mut self, instruction: &Instruction) -> Option<()> {
        let mut made = self.operands(instruction)?;
        if instruction.opcode == Opcode::Argument {
            made.set_op1_register(Register::RDI);
        }
        let moved = if made.op0_kind() == OpKind::Register { made.op0_register() } else { made.op1_register() };
        let mnemonic = match instruction.opcode {
            Opcode::Named(mnemonic) => mnemonic,
            Opcode::Exact(code) => {
                made.set_code(code);
                return self.write_exact(made);
            }
            _ if made.op0_register() == made.op1_register() => return Some(()),
            _ if moved.is_gpr() => Mnemonic::Mov,
            _ if moved.is_k() => Mnemonic::Kmovq,
            _ => Mnemonic::Vmovups,
        };
        let all_forms = || Code::values().filter(|code| code.mnemonic() == mnemonic).collect();
        let mut forms = self.forms.entry(mnemonic).or_insert_with(all_forms).clone();
        forms.retain(|&code| iced_x86::Instruction::with(code).op_count() >= instruction.args.len() as u32);
        let variants = with_immediates(made, &instruction.args);
        let attempts = forms.into_iter().flat_map(|code| variants.iter().map(move |&made| (code, made)));
        let encodings = attempts.filter_map(|(code, mut made)| {
            made.set_code(code);
            self.encoding(&made)
        });
        let shortest = encodings.min_by_key(Vec::len)?;
        self.append(&shortest);
        Some(())
    }

    fn write_plain(&mut self, code: Code, registers: &[Register]) -> Option<()> {
        let mut instruction = on_registers(registers);
        instruction.set_code(code);
        self.write_exact(instruction)
    }

    fn write_exact(&mut self, instruction: iced_x86::Instruction) -> Option<()> {
        self.encoding(&instruction).map(|bytes| self.append(&bytes))
    }

    /// `None` if the form does not take these operands, or the unit lacks it.
    fn encoding(&mut self, instruction: &iced_x86::Instruction) -> Option<Vec<u8>> {
        let outcome = self.encoder.encode(instruction, self.routine.bytes.len() as u64);
        let bytes = self.encoder.take_buffer();
        outcome.ok()?;
        // The other encodings ignore a mask.
        let is_right =
            if bytes[0] == EVEX_PREFIX { self.unit == VectorUnit::Avx512 } else { !instruction.has_op_mask() };
        is_right.then_some(bytes)
    }

    fn append(&mut self, bytes: &[u8]) {
        let start = self.routine.bytes.len();
        self.routine.bytes.extend(bytes);
        self.routine.spans.push((start..start + bytes.len(), self.step));
    }
}

/// The instruction with each kind of immediate that can hold its last argument.
fn with_immediates(made: iced_x86::Instruction, args: &[Arg]) -> Vec<iced_x86::Instruction> {
    let Some(&Arg::Immediate(number)) = args.last() else { return vec![made] };
    let (is_byte, is_int) = (i8::try_from(number).is_ok(), i32::try_from(number).is_ok());
    let kinds = [
        (OpKind::Immediate8, u8::try_from(number).is_ok()),
        (OpKind::Immediate8to64, is_byte),
        (OpKind::Immediate32, is_int),
        (OpKind::Immediate32to64, is_int),
        (OpKind::Immediate64, !is_int),
    ];
    let with_kind = |(kind, _)| {
        let (mut made, last) = (made, args.len() as u32 - 1);
        made.set_op_kind(last, kind);
        made.set_immediate_i64(last, number);
        made
    };
    kinds.into_iter().filter(|&(_, fits)| fits).map(with_kind).collect()
}
