//! Names an instruction's operands as its source does, such as `values` or `i + 1`.

use std::collections::HashMap;

use classfile::BinaryOp;
use codegen::ids::Names;
use optimizer::Graph;
use optimizer::ir::Origin;
use regcode::{Body, Folding, Immediate, Instr, Operand, Position, Reg};
use runtime::Method;

use crate::bytecode::{constant, local_variable};

/// A longer expression would be harder to read than "the index".
const MAX_DEPTH: usize = 3;

/// The register form of the compiled method, and of all that is inlined into it.
pub struct Bodies(HashMap<Method, (Body, Vec<bool>)>);

/// One instruction of one of them.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub method: Method,
    body: &'a Body,
    joins: &'a [bool],
    position: Position,
}

impl Bodies {
    pub fn of(graph: &Graph) -> Bodies {
        let translate = |method: Method| {
            let body = method.translate(Folding::Full).expect("the compiler has translated it");
            let joins = body.join_points();
            (method, (body, joins))
        };
        Bodies(graph.scopes.values().map(|scope| translate(scope.method.handle())).collect())
    }

    pub fn site(&self, graph: &Graph, origin: Origin) -> Site<'_> {
        let method = graph.scopes[origin.scope].method.handle();
        let (body, joins) = &self.0[&method];
        Site { method, body, joins, position: origin.position }
    }
}

impl Site<'_> {
    pub fn instr(self) -> Instr {
        *self.body.instr(self.position)
    }

    /// A field, method or class that the constant pool names.
    pub fn constant(self, index: u16) -> Option<String> {
        constant(self.method.holder().pool(), index, true).ok()
    }

    /// `otherwise` stands for an operand that has no short name.
    pub fn name(self, operand: Operand, otherwise: &str) -> String {
        self.expression(operand, MAX_DEPTH).unwrap_or_else(|| otherwise.into())
    }

    fn expression(self, operand: Operand, depth: usize) -> Option<String> {
        let reg = match operand {
            Operand::Immediate(Immediate::Int(number)) => return Some(number.to_string()),
            Operand::Immediate(Immediate::Long(number)) => return Some(number.to_string()),
            Operand::Immediate(_) => return None,
            Operand::Reg(reg) => reg,
        };
        if reg < self.body.stack_base() {
            let (pool, offset) = (self.method.holder().pool(), self.body.offsets[self.position as usize]);
            let name = local_variable(&self.method.code()?, pool, reg.0, offset).map(|(name, _)| name);
            return name.or((reg == Reg(0) && !self.method.is_static()).then_some("this")).map(str::to_owned);
        }
        let straight = (0..self.position).rev().take_while(|&position| !self.joins[position as usize + 1]);
        let mut sites = straight.map(|position| Site { position, ..self });
        sites.find(|site| site.instr().definition().is_some_and(|(_, dst)| dst == reg))?.result(depth.checked_sub(1)?)
    }

    fn result(self, depth: usize) -> Option<String> {
        let inner = |operand| {
            let text = self.expression(operand, depth)?;
            Some(if text.contains(' ') && !text.ends_with(']') { format!("({text})") } else { text })
        };
        let member = |index| Some(self.constant(index)?.rsplit('.').next()?.to_owned());
        Some(match self.instr() {
            Instr::Move { src, .. } => self.expression(src, depth + 1)?,
            Instr::Binary { op, left, right, .. } => {
                format!("{} {} {}", inner(Operand::Reg(left))?, symbol(op), inner(right)?)
            }
            Instr::GetStatic { index, .. } => member(index)?,
            Instr::GetField { object, index, .. } => format!("{}.{}", inner(Operand::Reg(object))?, member(index)?),
            Instr::ArrayLength { array, .. } => format!("{}.length", inner(Operand::Reg(array))?),
            Instr::ArrayLoad { array, at, .. } => {
                format!("{}[{}]", inner(Operand::Reg(array))?, self.expression(at, depth)?)
            }
            _ => return None,
        })
    }
}

fn symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Sub => "-",
        BinaryOp::Mul => "*",
        BinaryOp::Div => "/",
        BinaryOp::Rem => "%",
        BinaryOp::Shl => "<<",
        BinaryOp::Shr => ">>",
        BinaryOp::Ushr => ">>>",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
    }
}
