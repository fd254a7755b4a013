//! Chooses the instructions for each step of a kernel.
//!
//! Each operation yields a new register, which is then moved to its variable's; register allocation removes the move.
//! What a processor has no instruction for is a short sequence of others.

/// The arguments of an instruction, from registers, places in memory and numbers.
macro_rules! args {
    ($($arg:expr),*) => { &[$(crate::wide::machine::Arg::from($arg)),*] };
}

mod arithmetic;
mod bits;
mod conversions;
mod masks;
mod memory;
mod shuffles;
mod words;

// There is an instruction of this name too.
use std::convert::Into;

use classfile::{BasicType, BinaryOp};
use cranelift_entity::PrimaryMap;
use iced_x86::Code;
use iced_x86::Mnemonic::{self, *};
use optimizer::ir::kernel::{Fold, Kernel, Lanes, Operand, Operation, Shape, Step, Test, Var, VectorUnit};

use super::machine::{Arg, Base, Class, Instruction, Memory, Opcode, Program, Reg, Role};
use crate::Error;

struct Selector<'a> {
    kernel: &'a Kernel,
    program: Program,
    vars: PrimaryMap<Var, Reg>,
    /// The address of the words that the caller shares.
    words: Reg,
    step: usize,
    is_avx512: bool,
}

/// The bytes of the smallest register that holds the lanes.
fn width(lanes: Lanes) -> u32 {
    lanes.bytes().max(16)
}

fn bits_of(lanes: Lanes) -> i32 {
    lanes.ty.size() as i32 * 8
}

/// The choice for lanes of 1, 2, 4 or 8 bytes.
fn by_size<T: Copy>(lanes: Lanes, choices: [T; 4]) -> T {
    choices[lanes.ty.size().ilog2() as usize]
}

fn by_precision(lanes: Lanes, [single, double]: [Mnemonic; 2]) -> Mnemonic {
    if lanes.ty == BasicType::Float { single } else { double }
}

/// The same register, as integers of this many bytes.
fn integers(lanes: Lanes, size: u32) -> Lanes {
    let ty = [BasicType::Byte, BasicType::Short, BasicType::Int, BasicType::Long][size.ilog2() as usize];
    Lanes { ty, count: width(lanes) / size }
}

/// So many ones, from the lowest bit on.
fn ones(count: u32) -> i64 {
    (u64::MAX >> (64 - count)) as i64
}

pub fn select(kernel: &Kernel) -> Result<Program, Error> {
    let (mut program, is_avx512) = (Program::default(), kernel.unit == VectorUnit::Avx512);
    let words = program.new_register(Class::General, 8);
    let mut selector = Selector { kernel, program, vars: PrimaryMap::new(), words, step: usize::MAX, is_avx512 };
    selector.vars = kernel.vars.values().map(|&shape| selector.register_for(shape)).collect();
    selector.emit(Opcode::Argument, Role::Write, args![words]);
    let word = |number: usize| Memory::at(Base::Reg(words), (number * size_of::<u64>()) as i32);
    for (number, &param) in kernel.params.iter().enumerate() {
        selector.emit(Opcode::Move, Role::Write, args![selector.vars[param], word(number)]);
    }
    for (number, step) in kernel.steps.iter().enumerate() {
        selector.step = number;
        selector.select_step(step).ok_or(Error::Kernel(Some(number)))?;
    }
    selector.step = usize::MAX;
    for (number, &result) in kernel.results.iter().enumerate() {
        selector.emit(Opcode::Move, Role::Read, args![word(number), selector.vars[result]]);
    }
    Ok(selector.program)
}

impl Selector<'_> {
    /// Like all that follow, this yields `None` for what the unit cannot do.
    fn select_step(&mut self, step: &Step) -> Option<()> {
        match *step {
            Step::Set(target, ref operation, ref operands) => {
                let result = self.operation(self.kernel.vars[target], operation, operands)?;
                let target = self.vars[target];
                self.emit(Opcode::Move, Role::Write, args![target, result.sized(target.bytes)]);
            }
            Step::Store { to, value, mask } => self.store(to, value, mask)?,
            Step::Label(label) => _ = self.emit(Opcode::Label(label.as_u32()), Role::Read, &[]),
            Step::Jump(test, label) => {
                let code = match test {
                    Test::Always => Code::Jmp_rel32_64,
                    Test::Compare(relation, left, right) => {
                        self.compare_words(relation, self.vars[left], self.arg(right)).jump
                    }
                    Test::Any(mask) => self.test_mask(mask).map(|()| Code::Jne_rel32_64)?,
                    Test::None(mask) => self.test_mask(mask).map(|()| Code::Je_rel32_64)?,
                };
                self.emit(Opcode::Jump(code, label.as_u32()), Role::Read, &[]);
            }
        }
        Some(())
    }

    fn operation(&mut self, shape: Shape, operation: &Operation, operands: &[Operand]) -> Option<Reg> {
        let args: Vec<Arg> = operands.iter().map(|&operand| self.arg(operand)).collect();
        let reg = |number: usize| if let Some(&Arg::Reg(reg)) = args.get(number) { Some(reg) } else { None };
        let from = operands.first().and_then(|first| self.kernel.vars[first.var()?].lanes());
        let lanes = match shape {
            _ if *operation == Operation::Copy => return reg(0),
            Shape::Word => return self.word(operation, &args, from),
            Shape::Mask(lanes) => return self.mask(operation, lanes, &args, from),
            Shape::Vector(lanes) => lanes,
        };
        Some(match *operation {
            Operation::Constant(ref bits) => self.constant(lanes, bits),
            Operation::Binary(op) if op.is_shift() => self.shift(op, lanes, reg(0)?, args[1]),
            Operation::Binary(op) => self.binary(op, lanes, reg(0)?, args[1])?,
            Operation::AndNot => self.and_not(reg(0)?, reg(1)?),
            Operation::Function(function) => self.function(function, lanes, [0, 1, 2].map(reg))?,
            Operation::RotateLeft => self.rotate_left(lanes, reg(0)?, args[1]),
            Operation::Convert => self.convert(from?, lanes, reg(0)?)?,
            Operation::ZeroExtend => self.extend(from?, lanes, reg(0)?, false),
            Operation::Splat => self.splat(lanes, reg(0)?),
            Operation::Blend => self.blend(lanes, reg(0)?, reg(1)?, reg(2)?),
            Operation::Shuffle(ref picks) => self.shuffle(from?, [reg(0)?, reg(1).or(reg(0))?], picks),
            Operation::Permute if args.len() == 3 && self.is_avx512 => {
                self.update(by_size(lanes, [Vpermi2b, Vpermi2w, Vpermi2d, Vpermi2q]), reg(1)?, args![reg(0)?, reg(2)?])
            }
            Operation::Prefer(fold) => {
                let names = if fold == Fold::Min { [Vminps, Vminpd] } else { [Vmaxps, Vmaxpd] };
                self.op2(by_precision(lanes, names), reg(0)?, reg(1)?)
            }
            Operation::Permute => self.permute(lanes, reg(0)?, reg(1)?),
            Operation::Compress | Operation::Expand if self.is_avx512 => {
                let compress = [Vpcompressb, Vpcompressw, Vpcompressd, Vpcompressq];
                let expand = [Vpexpandb, Vpexpandw, Vpexpandd, Vpexpandq];
                let name = by_size(lanes, if *operation == Operation::Compress { compress } else { expand });
                self.masked_op(name, width(lanes), reg(1)?, &args[..1])
            }
            Operation::SumOfDistances => self.op(Vpsadbw, width(lanes), &args),
            Operation::SumOfProducts => self.op(Vpmaddwd, width(lanes), &args),
            Operation::LoadSplat(at) => self.broadcast(lanes, self.address(at).into()),
            Operation::Load(at) => self.load(lanes, self.address(at), reg(0))?,
            Operation::Gather(at) => self.gather(lanes, self.address(at), reg(0))?,
            _ => return None,
        })
    }

    fn arg(&self, operand: Operand) -> Arg {
        match operand {
            Operand::Var(var) => self.vars[var].into(),
            Operand::Immediate(number) => number.into(),
        }
    }

    fn register_for(&mut self, shape: Shape) -> Reg {
        match shape {
            Shape::Word => self.program.new_register(Class::General, 8),
            Shape::Mask(_) if self.is_avx512 => self.program.new_register(Class::Mask, 8),
            Shape::Vector(lanes) | Shape::Mask(lanes) => self.program.new_register(Class::Vector, width(lanes)),
        }
    }

    fn emit(&mut self, opcode: impl Into<Opcode>, role: Role, args: &[Arg]) -> &mut Instruction {
        self.program.instructions.push_mut(Instruction::new(opcode.into(), role, args, self.step))
    }

    /// Emits an instruction that writes a new register, which precedes these arguments.
    fn define(&mut self, opcode: Opcode, class: Class, bytes: u32, args: &[Arg]) -> Reg {
        let result = self.program.new_register(class, if class == Class::General { 8 } else { bytes }).sized(bytes);
        self.emit(opcode, Role::Write, args).args.insert(0, result.into());
        result
    }

    fn op(&mut self, name: impl Into<Opcode>, bytes: u32, args: &[Arg]) -> Reg {
        self.define(name.into(), Class::Vector, bytes, args)
    }

    /// The result is as wide as `left`.
    fn op2(&mut self, name: Mnemonic, left: Reg, right: impl Into<Arg>) -> Reg {
        self.op(name, left.bytes, args![left, right.into()])
    }

    fn masked_op(&mut self, name: Mnemonic, bytes: u32, mask: Reg, args: &[Arg]) -> Reg {
        let result = self.op(name, bytes, args);
        self.mask_last(mask);
        result
    }

    fn mask_last(&mut self, mask: Reg) {
        self.program.instructions.last_mut().expect("there is an instruction").mask = Some(mask);
    }

    fn word_op(&mut self, name: impl Into<Opcode>, args: &[Arg]) -> Reg {
        self.define(name.into(), Class::General, 8, args)
    }

    /// For an instruction that writes 32 bits, and so clears the others.
    fn half_word_op(&mut self, name: impl Into<Opcode>, args: &[Arg]) -> Reg {
        self.define(name.into(), Class::General, 4, args).sized(8)
    }

    fn mask_op(&mut self, name: Mnemonic, args: &[Arg]) -> Reg {
        self.define(name.into(), Class::Mask, 8, args)
    }

    /// Emits an instruction that overwrites its first argument, on a copy of that.
    fn update(&mut self, name: Mnemonic, first: Reg, args: &[Arg]) -> Reg {
        let copy = self.define(Opcode::Move, self.program.registers[first.id].0, first.bytes, args![first]);
        self.emit(name, Role::Update, args).args.insert(0, copy.into());
        copy
    }

    /// The place of a constant that fills the register of these lanes. Its bits are repeated as need be.
    fn pooled(&mut self, lanes: Lanes, bits: &[i64]) -> Memory {
        let (size, width) = (lanes.ty.size() as usize, width(lanes) as usize);
        let bytes = bits.iter().cycle().flat_map(|lane| lane.to_le_bytes().into_iter().take(size));
        let (bytes, pool): (Vec<u8>, _) = (bytes.take(width).collect(), &mut self.program.constants);
        let number = pool.chunks(width).position(|known| known == bytes).unwrap_or_else(|| {
            pool.resize(pool.len().next_multiple_of(width), 0);
            pool.extend(bytes);
            pool.len() / width - 1
        });
        Memory::at(Base::Constants, (number * width) as i32)
    }

    fn constant(&mut self, lanes: Lanes, bits: &[i64]) -> Reg {
        let place = self.pooled(lanes, bits);
        self.op(Opcode::Move, width(lanes), args![place])
    }

    fn bitwise(&mut self, op: BinaryOp, left: Reg, right: impl Into<Arg>) -> Reg {
        let names = match op {
            BinaryOp::And => [Vpand, Vpandd],
            BinaryOp::Or => [Vpor, Vpord],
            _ => [Vpxor, Vpxord],
        };
        self.op2(names[usize::from(self.is_avx512)], left, right)
    }

    /// With these bits in each lane.
    fn bitwise_with(&mut self, op: BinaryOp, lanes: Lanes, left: Reg, bits: i64) -> Reg {
        let right = self.pooled(lanes, &[bits]);
        self.bitwise(op, left, right)
    }

    fn and_not(&mut self, left: Reg, right: Reg) -> Reg {
        self.op2(if self.is_avx512 { Vpandnd } else { Vpandn }, right, left)
    }
}
