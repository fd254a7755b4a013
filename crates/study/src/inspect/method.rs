//! The facts of a method's code.

use classfile::{Access, Bytecode, ClassFile, Code, FieldType, InvokeKind, Member, MethodType};
use regcode::verify::{DeclaredFrame, Findings, Type};
use regcode::{Folding, Source};
use runtime::linking::calls::{self, Dispatch};
use runtime::linking::resolve;
use runtime::{Env, Method};
use serde::Serialize;

use super::slots::{self, Span};
use crate::bytecode::{self, Instruction};
use crate::session::describe_throw;
use crate::{Result, names};

#[derive(Serialize)]
pub struct Body {
    pub max_stack: u16,
    pub max_locals: u16,
    /// The receiver included.
    pub arguments: usize,
    pub stack_form: Size,
    pub register_form: Option<Size>,
    /// Why it cannot be verified or translated.
    pub problem: Option<String>,
    /// The offset at which that was found.
    pub problem_at: Option<u32>,
    pub instructions: Vec<Line>,
    pub handlers: Vec<Handler>,
    pub stack_maps: Vec<StackMap>,
    pub line_numbers: Vec<LineNumber>,
    pub local_variables: Vec<Local>,
    pub slots: Vec<Span>,
}

#[derive(Serialize)]
pub struct Size {
    pub instructions: usize,
    pub bytes: usize,
}

#[derive(Serialize)]
pub struct Line {
    #[serde(flatten)]
    pub instruction: Instruction,
    #[serde(skip)]
    pub pool_index: Option<u16>,
    /// The types on the operand stack afterwards, bottom first. `None` where the verifier did not get.
    pub stack: Option<Vec<String>>,
    /// Its depth in slots.
    pub depth: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<Call>,
}

#[derive(Serialize)]
pub struct Call {
    pub binding: Binding,
    pub detail: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Binding {
    LinkTime,
    Receiver,
    CallSite,
    Unresolved,
}

#[derive(Serialize)]
pub struct Handler {
    pub start: u16,
    pub end: u16,
    pub target: u16,
    /// `None` catches everything.
    pub catches: Option<String>,
}

/// The types that the class file declares for the start of an instruction.
#[derive(Serialize)]
pub struct StackMap {
    pub offset: u32,
    pub form: &'static str,
    pub locals: Vec<String>,
    pub stack: Vec<String>,
}

#[derive(Serialize)]
pub struct LineNumber {
    pub line: u16,
    pub offset: u16,
}

#[derive(Serialize)]
pub struct Local {
    pub start: u16,
    pub length: u16,
    pub slot: u16,
    pub name: String,
    pub descriptor: String,
    #[serde(rename = "type")]
    pub ty: String,
}

pub fn describe(file: &ClassFile, member: &Member, findings: Findings) -> Result<Option<Body>> {
    let pool = file.pool();
    let Some(code) = Code::of(member.attributes, pool)? else { return Ok(None) };
    let descriptor = MethodType::parse(pool.text(member.descriptor)?)?;
    let decoded = code.instructions().flatten().collect::<Vec<_>>();
    let source = Source { pool, this_class: file.this_class, access: member.access, descriptor, code: code.clone() };
    let translated = regcode::translate(&source, Folding::Full);
    let frame_after = |offset: u32| findings.frames_after.get(&offset);
    let line = |&(offset, bytecode): &(u32, Bytecode)| Line {
        instruction: Instruction::of(&code, pool, offset, bytecode),
        pool_index: bytecode::pool_index(bytecode),
        stack: frame_after(offset).map(|frame| type_words(&frame.stack)),
        depth: frame_after(offset).map(|frame| frame.stack.len()),
        call: None,
    };
    let handler = |handler: &classfile::ExceptionHandler| {
        let catches = (handler.catch_type != 0).then(|| pool.class_name(handler.catch_type).map(bytecode::class_words));
        Ok(Handler { start: handler.start, end: handler.end, target: handler.target, catches: catches.transpose()? })
    };
    let local = |classfile::LocalVariable { start, length, name, descriptor, slot }| {
        let (name, descriptor) = (pool.text(name)?.into(), pool.text(descriptor)?);
        Ok(Local {
            start,
            length,
            slot,
            name,
            descriptor: descriptor.into(),
            ty: FieldType::parse(descriptor)?.to_string(),
        })
    };
    let local_variables = code.local_variables(pool).map(local).collect::<Result<Vec<_>>>()?;
    let has_receiver = !member.access.contains(Access::STATIC);
    let count = translated.as_ref().ok().map(|body| body.instrs.len());
    Ok(Some(Body {
        max_stack: code.max_stack,
        max_locals: code.max_locals,
        arguments: descriptor.argument_kinds(has_receiver).count(),
        stack_form: Size { instructions: decoded.len(), bytes: code.bytes.len() },
        register_form: count.map(|count| Size { instructions: count, bytes: count * interpreter::INSTRUCTION_BYTES }),
        problem: (findings.fault.as_ref().map(|fault| fault.summary())).or(translated.err().map(|why| why.to_string())),
        problem_at: findings.fault.as_ref().and_then(|fault| fault.offset()),
        instructions: decoded.iter().map(line).collect(),
        handlers: code.handlers.iter().map(handler).collect::<Result<_>>()?,
        stack_maps: findings.stack_maps.iter().map(stack_map).collect(),
        line_numbers: code.line_numbers(pool).map(|(offset, line)| LineNumber { line, offset }).collect(),
        slots: slots::chart(&code, &decoded, &local_variables, has_receiver, frame_after),
        local_variables,
    }))
}

fn stack_map(&DeclaredFrame { offset, form, ref frame }: &DeclaredFrame) -> StackMap {
    StackMap { offset, form, locals: type_words(&frame.locals), stack: type_words(&frame.stack) }
}

fn type_words(slots: &[Type]) -> Vec<String> {
    slots.iter().filter(|&&ty| ty != Type::SecondHalf).map(Type::to_string).collect()
}

impl Body {
    /// Asks the linker about each call. That loads the classes which the calls name, but initialises none.
    pub fn mark_calls(&mut self, env: &mut Env, caller: Method) {
        let decoded = caller.code().into_iter().flat_map(|code| code.instructions()).flatten();
        for (line, (offset, bytecode)) in self.instructions.iter_mut().zip(decoded) {
            if let Bytecode::Invoke(kind, index) = bytecode {
                let env = &mut env.scope();
                let linked = link(env, caller, offset as u16, kind, index);
                let (binding, detail) =
                    linked.unwrap_or_else(|throw| (Binding::Unresolved, describe_throw(env, throw)));
                line.call = Some(Call { binding, detail });
            }
        }
    }
}

fn link(
    env: &mut Env,
    caller: Method,
    offset: u16,
    kind: InvokeKind,
    index: u16,
) -> runtime::Result<(Binding, String)> {
    let (class, pool) = (caller.holder(), caller.holder().pool());
    if kind == InvokeKind::Dynamic {
        let bootstraps = class.attributes().bootstrap_methods(pool)?;
        let handle =
            bootstraps.get(usize::from(pool.call_site(index)?.bootstrap)).map_or(0, |bootstrap| bootstrap.handle);
        let bootstrap = bytecode::constant(pool, handle, true)?;
        return Ok((Binding::CallSite, bootstrap.split([' ', '(']).nth(1).unwrap_or_default().into()));
    }
    // Linking one of these would run the class library's code.
    if resolve::method(Some(env), class, index)?.is_signature_polymorphic() {
        return Ok((Binding::CallSite, "java.lang.invoke".into()));
    }
    Ok(match calls::link(Some(env), caller, offset, kind, index)? {
        Dispatch::Static(_) => (Binding::LinkTime, "static".into()),
        Dispatch::Direct(target) => (Binding::LinkTime, why_direct(target, kind)),
        Dispatch::Virtual { index, .. } => (Binding::Receiver, format!("virtual table entry {index}")),
        Dispatch::Interface { .. } => (Binding::Receiver, "interface table".into()),
        Dispatch::Site { .. } | Dispatch::Handle(_) => (Binding::CallSite, "java.lang.invoke".into()),
    })
}

fn why_direct(target: Method, kind: InvokeKind) -> String {
    match target.access() {
        _ if target.is_constructor() => "constructor".into(),
        access if access.contains(Access::PRIVATE) => "private".into(),
        _ if kind == InvokeKind::Special => format!("super call of {}", names::brief(target)),
        access if access.contains(Access::FINAL) => "final method".into(),
        _ => "final class".into(),
    }
}
