//! Reads a `StackMapTable` (JVMS 4.7.4). Frames that repeat or shorten the locals before them share those slots.

use std::ops::Range;

use classfile::{FormatError, Reader, opcode};

use super::error::{Error, ErrorKind, Result, require};
use super::flow::{Flow, STEPS_PER_KEPT_SLOT};
use super::frame::append;
use super::{Frame, Type};
use crate::outline::Outline;

struct Entry {
    form: u8,
    offset: u32,
    locals: Range<usize>,
    stack: Range<usize>,
    this_is_uninitialized: bool,
}

/// One declared frame.
#[derive(Clone, Copy)]
pub struct StackMap<'a, 'm> {
    pub offset: u32,
    pub locals: &'m [Type<'a>],
    pub stack: &'m [Type<'a>],
    pub this_is_uninitialized: bool,
}

/// One declared frame, for people to read.
pub struct DeclaredFrame<'a> {
    pub offset: u32,
    /// How the table encodes it, as a change to the frame before.
    pub form: &'static str,
    pub frame: Frame<'a>,
}

#[derive(Default)]
pub struct StackMaps<'a> {
    /// In ascending order of offset.
    entries: Vec<Entry>,
    locals: Vec<Type<'a>>,
    stacks: Vec<Type<'a>>,
}

fn malformed(problem: &str) -> Error {
    Error::of_kind(ErrorKind::Unreadable, &format_args!("StackMapTable format error: {problem}"))
}

fn unsuitable(problem: &str) -> Error {
    Error::format(format_args!("StackMapTable format error: {problem}"))
}

fn truncated(_: FormatError) -> Error {
    malformed("access beyond the end of attribute")
}

impl<'a> StackMaps<'a> {
    /// `flow` must hold the frame with which the method starts.
    pub fn read(flow: &mut Flow<'a, '_>, outline: &Outline) -> Result<Self> {
        let table = flow.code.attributes.find(flow.class.pool, "StackMapTable").filter(|data| !data.is_empty());
        let Some(mut data) = table.map(Reader::new) else { return Ok(Self::default()) };
        let count = data.u16().map_err(truncated)?;
        let entries = Vec::with_capacity(count.into());
        let mut maps = StackMaps { entries, locals: flow.frame.locals.clone(), stacks: Vec::new() };
        for _ in 0..count {
            let kept = maps.locals.len() + maps.stacks.len();
            let entry = maps.read_entry(&mut data, flow, outline)?;
            if entry.locals.len() > flow.code.max_locals.into() || entry.stack.len() > flow.code.max_stack.into() {
                return Err(unsuitable("bad type array size"));
            }
            require(outline.starts_instruction(entry.offset), "StackMapTable error: bad offset")?;
            flow.spend((maps.locals.len() + maps.stacks.len() - kept) * STEPS_PER_KEPT_SLOT + entry.locals.len())?;
            maps.entries.push(entry);
        }
        if data.rest().is_empty() { Ok(maps) } else { Err(unsuitable("wrong attribute size")) }
    }

    fn read_entry(&mut self, data: &mut Reader, flow: &Flow<'a, '_>, outline: &Outline) -> Result<Entry> {
        let (first_offset, mut locals) =
            self.entries.last().map_or((0, 0..self.locals.len()), |last| (last.offset + 1, last.locals.clone()));
        let (stack_start, form) = (self.stacks.len(), data.u8().map_err(truncated)?);
        let delta = match form {
            ..128 => (form % 64).into(),
            128..247 => return Err(malformed("reserved frame type")),
            247.. => data.u16().map_err(truncated)?,
        };
        let read_types = |data: &mut Reader, count: u16, slots: &mut Vec<Type<'a>>| {
            (0..count).try_for_each(|_| read_type(data, flow, outline).map(|ty| append(slots, ty)))
        };
        match form {
            64..=247 => read_types(data, 1, &mut self.stacks)?,
            248..=250 => {
                for _ in form..251 {
                    let last = self.locals[locals.clone()].last().ok_or_else(|| unsuitable("bad chop"))?;
                    locals.end -= if *last == Type::SecondHalf { 2 } else { 1 };
                }
            }
            252..=254 => {
                let start = if locals.end == self.locals.len() { locals.start } else { self.locals.len() };
                if start != locals.start {
                    self.locals.extend_from_within(locals);
                }
                read_types(data, u16::from(form) - 251, &mut self.locals)?;
                locals = start..self.locals.len();
            }
            255 => {
                let start = self.locals.len();
                for slots in [&mut self.locals, &mut self.stacks] {
                    let count = data.u16().map_err(truncated)?;
                    read_types(data, count, slots)?;
                }
                locals = start..self.locals.len();
            }
            _ => {}
        }
        let stack = stack_start..self.stacks.len();
        let mut slots = self.locals[locals.clone()].iter().chain(&self.stacks[stack.clone()]);
        let this_is_uninitialized = slots.any(|ty| matches!(ty, Type::UninitializedThis));
        Ok(Entry { form, offset: first_offset + u32::from(delta), locals, stack, this_is_uninitialized })
    }

    fn view(&self, entry: &Entry) -> StackMap<'a, '_> {
        let (locals, stack) = (&self.locals[entry.locals.clone()], &self.stacks[entry.stack.clone()]);
        StackMap { offset: entry.offset, locals, stack, this_is_uninitialized: entry.this_is_uninitialized }
    }

    pub fn iter(&self) -> impl Iterator<Item = StackMap<'a, '_>> {
        self.entries.iter().map(|entry| self.view(entry))
    }

    pub fn declared(&self) -> Vec<DeclaredFrame<'a>> {
        let declared = |entry: &Entry| {
            let StackMap { offset, locals, stack, this_is_uninitialized } = self.view(entry);
            let form = match entry.form {
                ..64 | 251 => "same",
                64..=247 => "same_locals_1_stack_item",
                248..=250 => "chop",
                252..=254 => "append",
                255 => "full",
            };
            DeclaredFrame {
                offset,
                form,
                frame: Frame { locals: locals.into(), stack: stack.into(), this_is_uninitialized },
            }
        };
        self.entries.iter().map(declared).collect()
    }

    pub fn at(&self, offset: u32) -> Option<StackMap<'a, '_>> {
        let number = self.entries.binary_search_by_key(&offset, |entry| entry.offset).ok()?;
        Some(self.view(&self.entries[number]))
    }
}

fn read_type<'a>(data: &mut Reader, flow: &Flow<'a, '_>, outline: &Outline) -> Result<Type<'a>> {
    Ok(match data.u8().map_err(truncated)? {
        0 => Type::Top,
        1 => Type::Int,
        2 => Type::Float,
        3 => Type::Double,
        4 => Type::Long,
        5 => Type::Null,
        6 => Type::UninitializedThis,
        7 => flow.class.class_at(data.u16().map_err(truncated)?).map_err(|_| malformed("bad class index"))?,
        8 => match data.u16().map_err(truncated)? {
            new if outline.starts_instruction(new.into()) && flow.code.bytes[usize::from(new)] == opcode::NEW => {
                Type::Uninitialized(new)
            }
            _ => return Err(unsuitable("bad offset for Uninitialized")),
        },
        _ => return Err(malformed("bad verification type")),
    })
}
