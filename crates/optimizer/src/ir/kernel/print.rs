//! Kernels as text.

use std::fmt::{self, Display, Formatter};

use super::{Address, Kernel, Operand, Operation, Shape, Step, Test};

fn lowercase(name: impl fmt::Debug) -> String {
    format!("{name:?}").to_lowercase()
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Shape {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Shape::Word => write!(out, "word"),
            Shape::Vector(lanes) => write!(out, "{}x{}", lowercase(lanes.ty), lanes.count),
            Shape::Mask(lanes) => write!(out, "mask{}", lanes.count),
        }
    }
}

impl Display for Operand {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Operand::Var(var) => var.fmt(out),
            Operand::Immediate(number) => number.fmt(out),
        }
    }
}

impl Display for Address {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let index = self.index.map(|index| format!("+{index}*{}", self.scale)).unwrap_or_default();
        write!(out, "[{}{index}{:+}]", self.base, self.offset)
    }
}

impl Display for Operation {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let text = match self {
            Operation::Constant(bits) if bits.iter().all(|lane| *lane == bits[0]) => bits[0].to_string(),
            Operation::Constant(bits) => format!("({})", list(bits)),
            Operation::Shuffle(picks) => format!("shuffle ({})", list(picks)),
            Operation::Binary(op) => lowercase(op),
            Operation::Function(function) | Operation::CountBits(function) => lowercase(function),
            Operation::Compare(relation) => lowercase(relation),
            Operation::LoadWord(ty, at) => format!("load {} {at}", lowercase(ty)),
            Operation::LoadSplat(at) => format!("splat {at}"),
            Operation::Load(at) => format!("load {at}"),
            Operation::Gather(at) => format!("gather {at}"),
            other => lowercase(other),
        };
        out.write_str(&text)
    }
}

impl Kernel {
    pub fn describe(&self, step: &Step) -> String {
        match step {
            Step::Set(target, operation, operands) => {
                format!("{target}: {} = {operation} {}", self.vars[*target], list(operands)).trim_end().to_owned()
            }
            Step::Store { to, value, mask: None } => format!("store {to} {value}"),
            Step::Store { to, value, mask: Some(mask) } => format!("store {to} {value} where {mask}"),
            Step::Label(label) => format!("{label}:"),
            Step::Jump(Test::Always, to) => format!("goto {to}"),
            Step::Jump(Test::Any(mask), to) => format!("if any {mask} goto {to}"),
            Step::Jump(Test::None(mask), to) => format!("if none {mask} goto {to}"),
            Step::Jump(Test::Compare(relation, left, right), to) => {
                format!("if {} {left}, {right} goto {to}", lowercase(relation))
            }
        }
    }
}

impl Display for Kernel {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "({}) -> ({})", list(&self.params), list(&self.results))?;
        for step in &self.steps {
            writeln!(out, "{}{}", if matches!(step, Step::Label(_)) { "  " } else { "    " }, self.describe(step))?;
        }
        Ok(())
    }
}
