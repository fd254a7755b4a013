//! Where a method's instructions and blocks start.

use classfile::{Bytecode, Code};

use crate::error::{Cause, TranslateError};

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Inside,
    Instruction,
    BlockStart,
}

pub struct Outline {
    marks: Vec<Mark>,
    pub has_subroutines: bool,
}

impl Outline {
    /// Finds the instructions alone.
    pub fn of(code: &Code) -> Result<Self, TranslateError> {
        Self::scan(code, |_, _| {})
    }

    /// Also starts a block at each target of a branch or a handler, which must be an instruction.
    pub fn with_blocks(code: &Code) -> Result<Self, TranslateError> {
        let mut edges: Vec<(u32, u32)> =
            code.handlers.iter().map(|handler| (handler.start.into(), handler.target.into())).collect();
        let mut outline = Self::scan(code, |from, bytecode| bytecode.for_each_target(|to| edges.push((from, to))))?;
        for (offset, target) in edges {
            if !outline.starts_instruction(target) {
                return Err(TranslateError { offset, cause: Cause::Target });
            }
            outline.marks[target as usize] = Mark::BlockStart;
        }
        Ok(outline)
    }

    fn scan(code: &Code, mut visit: impl FnMut(u32, Bytecode)) -> Result<Self, TranslateError> {
        let mut outline = Outline { marks: vec![Mark::Inside; code.bytes.len()], has_subroutines: false };
        let mut offset = 0;
        while let Some(mark) = outline.marks.get_mut(offset as usize) {
            let (bytecode, next) =
                Bytecode::decode(code.bytes, offset).map_err(|error| TranslateError { offset, cause: error.into() })?;
            *mark = Mark::Instruction;
            outline.has_subroutines |= matches!(bytecode, Bytecode::Jsr(_));
            visit(offset, bytecode);
            offset = next;
        }
        Ok(outline)
    }

    pub fn starts_instruction(&self, offset: u32) -> bool {
        self.marks.get(offset as usize).is_some_and(|&mark| mark != Mark::Inside)
    }

    /// Whether a range of instructions can end at `offset`.
    pub fn is_boundary(&self, offset: u32) -> bool {
        offset as usize == self.marks.len() || self.starts_instruction(offset)
    }

    pub fn starts_block(&self, offset: u32) -> bool {
        self.marks.get(offset as usize) == Some(&Mark::BlockStart)
    }
}
