//! Translates one method from stack bytecode into the register form, in a single pass over its reachable blocks.

mod account;
mod blocks;
mod bytecodes;
mod stack;

use classfile::{Access, Code, ConstantPool, Kind, MethodType};

use crate::error::{Cause, MAX_INSTRUCTIONS, MAX_STEPS, Result, TranslateError};
use crate::{Body, Handler, Instr, Operand, Position, Reg};
pub use account::Translated;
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
    /// Each bytecode starts with an [`Instr::Step`], where the stack registers hold the true operand stack.
    Literal,
}

pub fn translate(source: &Source, folding: Folding) -> std::result::Result<Body, TranslateError> {
    run(source, folding, None)
}

/// The form that runs, and what became of each bytecode on the way to it.
pub fn translate_and_account(source: &Source) -> std::result::Result<(Body, Vec<Translated>), TranslateError> {
    let mut account = Vec::new();
    run(source, Folding::Full, Some(&mut account)).map(|body| (body, account))
}

fn run<'a>(
    source: &'a Source<'a>,
    folding: Folding,
    account: Option<&'a mut Vec<Translated>>,
) -> std::result::Result<Body, TranslateError> {
    let mut translator = Translator::new(source, folding).map_err(|cause| TranslateError { offset: 0, cause })?;
    translator.account = account;
    translator.run().map_err(|cause| TranslateError { offset: translator.stack.offset, cause })?;
    Ok(translator.finish())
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
    account: Option<&'a mut Vec<Translated>>,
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
        Ok(Translator {
            source,
            folding,
            body,
            blocks: Blocks::find(&source.code)?,
            stack,
            next: 0,
            lock,
            account: None,
        })
    }

    fn run(&mut self) -> Result<()> {
        self.blocks.reach(0, &[])?;
        while let Some((start, kinds)) = self.blocks.start_next(self.stack.instrs.len()) {
            self.stack.reset(kinds);
            self.next = start;
            self.translate_block()?;
            self.blocks.end(self.stack.instrs.len(), start..self.next, &self.source.code)?;
            // The analyses of a body look at every register and every handler for each instruction.
            let size = self.stack.instrs.len().max(self.blocks.count());
            if size > MAX_INSTRUCTIONS {
                return Err(Cause::TooLong);
            } else if size * (usize::from(self.body.frame_size) + self.source.code.handlers.len()) > MAX_STEPS {
                return Err(Cause::TooComplex);
            }
        }
        Ok(())
    }

    fn translate_block(&mut self) -> Result<()> {
        loop {
            self.stack.offset = self.next;
            if self.folding == Folding::Literal {
                let stack = self.body.stack_base();
                self.stack.emit(Instr::Step { stack, slots: self.stack.top().0 - stack.0 });
            }
            let (bytecode, next) = classfile::Bytecode::decode(self.source.code.bytes, self.next)?;
            let (offset, emitted) = (std::mem::replace(&mut self.next, next), self.stack.instrs.len());
            self.translate_bytecode(bytecode)?;
            self.stack.check_depth()?;
            if let Some(account) = &mut self.account {
                account.push(Translated::of(offset..self.next, emitted, self.blocks.current(), &self.stack));
            }
            if self.folding == Folding::Literal {
                self.stack.write_out_all();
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
        let positions = self.blocks.lay_out(&self.stack.instrs, &self.stack.offsets, &self.source.code, &mut body);
        self.account.into_iter().flatten().for_each(|translated| translated.place(&self.blocks, &positions));
        if let Some(lock) = self.lock {
            let end = body.positions().end;
            body.handlers.push(Handler { start, end, target: end, catch_type: 0 });
            body.instrs.extend([Instr::MonitorExit { object: lock }, Instr::Throw { exception: body.stack_base() }]);
            body.offsets.extend([0, 0]);
        }
        body
    }
}
