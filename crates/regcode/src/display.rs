//! Prints the register form. `l3` is local slot 3, `s0` the bottom of the stack, and `#7` a pool index.

use std::fmt;

use classfile::Kind;

use crate::{Body, Element, Immediate, Instr, Operand, Position, Reg};

impl fmt::Display for Immediate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => write!(f, "null"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Long(value) => write!(f, "{value}L"),
            Self::Float(value) => write!(f, "{value:?}f"),
            Self::Double(value) => write!(f, "{value:?}"),
        }
    }
}

fn lowercase(name: impl fmt::Debug) -> String {
    format!("{name:?}").to_lowercase()
}

impl Body {
    pub fn reg_name(&self, reg: Reg) -> String {
        match reg.0.checked_sub(self.stack_start) {
            Some(depth) => format!("s{depth}"),
            None if reg.0 < self.max_locals => format!("l{}", reg.0),
            None => "lock".into(),
        }
    }

    pub fn describe(&self, position: Position) -> String {
        let instr = self.instr(position);
        let action = self.action(instr);
        instr.definition().map_or(action.clone(), |(_, dst)| format!("{} = {action}", self.reg_name(dst)))
    }

    fn action(&self, instr: &Instr) -> String {
        let r = |reg| self.reg_name(reg);
        let o = |operand| match operand {
            Operand::Reg(reg) => r(reg),
            Operand::Immediate(value) => value.to_string(),
        };
        let run = |first: Reg, count: u16| (0..count).map(|slot| r(first.plus(slot))).collect::<Vec<_>>().join(", ");
        match *instr {
            Instr::Step { stack, slots } => format!("step [{}]", run(stack, slots)),
            Instr::Move { src, .. } => o(src),
            Instr::LoadConstant { index, .. } => format!("constant #{index}"),
            Instr::Binary { op, kind, left, right, .. } => {
                format!("{}.{kind} {}, {}", lowercase(op), r(left), o(right))
            }
            Instr::Negate { kind, src, .. } => format!("neg.{kind} {}", r(src)),
            Instr::Convert { from, to, src, .. } => format!("{from}_to_{to} {}", r(src)),
            Instr::Compare { kind: Kind::Long, left, right, .. } => format!("compare.long {}, {}", r(left), r(right)),
            Instr::Compare { kind, if_nan, left, right, .. } => {
                format!("compare.{kind} {}, {} (NaN: {if_nan})", r(left), r(right))
            }
            Instr::If { kind, condition, jumps_on_nan, left, right, target } => {
                let or_nan = if jumps_on_nan { " or NaN" } else { "" };
                format!("if.{kind} {} {} {}{or_nan} goto {target}", r(left), condition.symbol(), o(right))
            }
            Instr::Goto { target } => format!("goto {target}"),
            Instr::Switch { key, table } => {
                let table = &self.switches[table as usize];
                let cases: String = table.cases.iter().map(|(key, target)| format!("{key}: {target}, ")).collect();
                format!("switch {} [{cases}default: {}]", r(key), table.default)
            }
            Instr::Return { value: None } => "return".into(),
            Instr::Return { value: Some((ty, value)) } => format!("return.{ty} {}", o(value)),
            Instr::GetStatic { ty, index, .. } => format!("getstatic.{ty} #{index}"),
            Instr::PutStatic { ty, value, index } => format!("putstatic.{ty} #{index}, {}", r(value)),
            Instr::GetField { ty, object, index, .. } => format!("getfield.{ty} {}.#{index}", r(object)),
            Instr::PutField { ty, object, value, index } => {
                format!("putfield.{ty} {}.#{index}, {}", r(object), r(value))
            }
            Instr::ArrayLoad { ty, array, at, .. } => format!("load.{ty} {}[{}]", r(array), o(at)),
            Instr::ArrayStore { ty, array, at, value } => format!("store.{ty} {}[{}], {}", r(array), r(at), o(value)),
            Instr::ArrayLength { array, .. } => format!("length {}", r(array)),
            Instr::Invoke { kind, index, arguments, slots, .. } => {
                format!("invoke{} #{index}({})", lowercase(kind), run(arguments, slots))
            }
            Instr::New { class, .. } => format!("new #{class}"),
            Instr::NewArray { element: Element::Primitive(ty), length, .. } => format!("new {ty}[{}]", r(length)),
            Instr::NewArray { element: Element::Class(class), length, .. } => format!("new #{class}[{}]", r(length)),
            Instr::NewMultiArray { class, lengths, dimensions, .. } => {
                format!("new #{class} of [{}]", run(lengths, dimensions.into()))
            }
            Instr::CheckCast { object, class } => format!("checkcast {}, #{class}", r(object)),
            Instr::InstanceOf { object, class, .. } => format!("instanceof {}, #{class}", r(object)),
            Instr::Throw { exception } => format!("throw {}", r(exception)),
            Instr::MonitorEnter { object } => format!("monitorenter {}", r(object)),
            Instr::MonitorExit { object } => format!("monitorexit {}", r(object)),
        }
    }
}

impl fmt::Display for Body {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for position in self.positions() {
            writeln!(f, "{position:>3} @{:<3} {}", self.offsets[position as usize], self.describe(position))?;
        }
        self.handlers.iter().try_for_each(|handler| {
            writeln!(f, "catch #{} in {}..{} at {}", handler.catch_type, handler.start, handler.end, handler.target)
        })
    }
}
