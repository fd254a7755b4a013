//! Translates one method from stack bytecode into the register form, in a single pass over its reachable blocks.

mod blocks;
mod bytecodes;
mod stack;

use classfile::{Access, Code, ConstantPool, FormatError, Kind, MethodType};

use crate::{Body, Handler, Instr, Operand, Position, Reg};
use blocks::Blocks;
use stack::Stack;

/// A method to translate.
pub struct Source<'a> {
    pub pool: ConstantPool<'a>,
    /// The pool index of the method's own class, which a static synchronized method locks.
    pub this_class: u16,
    pub access: Access,
    pub descriptor: MethodType<'a>,
    pub code: Code<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folding {
    /// The form that runs and is compiled.
    Full,
    /// At least one instruction for each bytecode, so that the stack registers hold the true operand stack.
    Literal,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause} at offset {offset}")]
pub struct TranslateError {
    pub offset: u32,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error("Operand stack underflow")]
    Underflow,
    #[error("Operand stack overflow")]
    Overflow,
    #[error("Bad type on operand stack")]
    OperandKind,
    #[error("Inconsistent stack at a branch target")]
    Merge,
    #[error("Illegal local variable number")]
    Local,
    #[error("Illegal target of jump or branch")]
    Target,
    #[error("Control flow falls through code end")]
    FallsOffEnd,
    #[error("Wrong return type in function")]
    ReturnKind,
    #[error("Bad lookupswitch instruction")]
    UnsortedSwitch,
    #[error("ret outside a subroutine")]
    Ret,
    #[error("Frame is larger than the limit of 65535 slots")]
    FrameTooLarge,
    #[error("Subroutines expand to more than the limit of {MAX_INSTRUCTIONS} instructions")]
    TooLong,
}

type Result<T> = std::result::Result<T, Cause>;

/// Far above the 65,535 bytes of a method, so only nested subroutines can reach it.
const MAX_INSTRUCTIONS: usize = 1 << 20;

pub fn translate(source: &Source, folding: Folding) -> std::result::Result<Body, TranslateError> {
    let mut translator = Translator::new(source, folding).map_err(|cause| TranslateError { offset: 0, cause })?;
    match translator.run() {
        Ok(()) => Ok(translator.finish()),
        Err(cause) => Err(TranslateError { offset: translator.stack.offset, cause }),
    }
}

struct Translator<'a> {
    source: &'a Source<'a>,
    folding: Folding,
    body: Body,
    blocks: Blocks,
    stack: Stack,
    /// The offset of the next bytecode; folding a bytecode into the current one moves it on.
    next: u32,
    /// The register that holds what a synchronized method has locked.
    lock: Option<Reg>,
}

impl<'a> Translator<'a> {
    fn new(source: &'a Source<'a>, folding: Folding) -> Result<Self> {
        let Code { max_locals, max_stack, .. } = source.code;
        let has_receiver = !source.access.contains(Access::STATIC);
        let lock = source.access.contains(Access::SYNCHRONIZED).then_some(Reg(max_locals));
        let stack_start = u32::from(max_locals) + u32::from(lock.is_some());
        let frame_size = u16::try_from(stack_start + u32::from(max_stack) + 1).map_err(|_| Cause::FrameTooLarge)?;
        if u32::from(source.descriptor.parameter_slots) + u32::from(has_receiver) > max_locals.into() {
            return Err(Cause::Local);
        }
        let parameters = source.descriptor.argument_kinds(has_receiver).collect();
        let body = Body { parameters, max_locals, stack_start: stack_start as u16, frame_size, ..Body::default() };
        let stack = Stack::new(body.stack_base(), max_stack, source.code.bytes.len());
        Ok(Translator { source, folding, body, blocks: Blocks::find(&source.code)?, stack, next: 0, lock })
    }

    fn run(&mut self) -> Result<()> {
        self.blocks.reach(0, &[])?;
        while let Some((start, kinds)) = self.blocks.start_next(self.stack.instrs.len()) {
            self.stack.reset(kinds);
            self.next = start;
            self.translate_block()?;
            self.blocks.end(self.stack.instrs.len(), start..self.next, &self.source.code)?;
            if self.stack.instrs.len() > MAX_INSTRUCTIONS {
                return Err(Cause::TooLong);
            }
        }
        Ok(())
    }

    fn translate_block(&mut self) -> Result<()> {
        loop {
            self.stack.offset = self.next;
            let emitted = self.stack.instrs.len();
            let (bytecode, next) = classfile::Bytecode::decode(self.source.code.bytes, self.next)?;
            self.next = next;
            self.translate_bytecode(bytecode)?;
            self.stack.check_depth()?;
            if self.folding == Folding::Literal {
                self.stack.write_out_all();
                if self.stack.instrs.len() == emitted {
                    self.stack.emit(Instr::Nop);
                }
            }
            if !bytecode.falls_through() {
                return Ok(());
            }
            if self.next as usize == self.source.code.bytes.len() {
                return Err(Cause::FallsOffEnd);
            }
            if self.blocks.starts_at(self.next) {
                let successor = self.branch_to(self.next)?;
                self.blocks.fall_into(successor);
                return Ok(());
            }
        }
    }

    /// Writes out the stack, as every block expects to find it, and returns the block at `offset`.
    fn branch_to(&mut self, offset: u32) -> Result<Position> {
        self.stack.write_out_all();
        self.blocks.reach(offset, &self.stack.kinds())
    }

    fn finish(mut self) -> Body {
        let mut body = std::mem::take(&mut self.body);
        if let Some(lock) = self.lock {
            let kind = Kind::Reference;
            let fetch = match self.source.access.contains(Access::STATIC) {
                true => Instr::LoadConstant { kind, dst: lock, index: self.source.this_class },
                false => Instr::Move { kind, dst: lock, src: Operand::Reg(Reg(0)) },
            };
            body.instrs.extend([fetch, Instr::MonitorEnter { object: lock }]);
            body.offsets.extend([0, 0]);
        }
        let start = body.positions().end;
        self.blocks.lay_out(&self.stack.instrs, &self.stack.offsets, &self.source.code, &mut body);
        if let Some(lock) = self.lock {
            let end = body.positions().end;
            body.handlers.push(Handler { start, end, target: end, catch_type: 0 });
            body.instrs.extend([Instr::MonitorExit { object: lock }, Instr::Throw { exception: body.stack_base() }]);
            body.offsets.extend([0, 0]);
        }
        body
    }
}
