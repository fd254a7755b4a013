//! The boxing, unboxing, widening and casting that adapt a lambda's arguments and result.

use classfile::opcode::{CHECKCAST, F2D, I2D, I2F, I2L, L2D, L2F};
use classfile::{Assembler, BasicType, FieldType, InvokeKind, Kind};

use super::OBJECT;

fn primitive(ty: FieldType) -> Option<BasicType> {
    Some(ty.basic()).filter(|&basic| basic != BasicType::Reference)
}

/// The primitive type that `ty` is the box of.
fn boxed_by(ty: FieldType) -> Option<BasicType> {
    BasicType::PRIMITIVES.into_iter().find(|basic| ty.class_name() == Some(basic.box_class()))
}

fn widen(code: &mut Assembler, from: BasicType, to: BasicType) {
    code.bytes(match (from.kind(), to.kind()) {
        (Kind::Int, Kind::Long) => &[I2L],
        (Kind::Int, Kind::Float) => &[I2F],
        (Kind::Int, Kind::Double) => &[I2D],
        (Kind::Long, Kind::Float) => &[L2F],
        (Kind::Long, Kind::Double) => &[L2D],
        (Kind::Float, Kind::Double) => &[F2D],
        _ => &[],
    });
}

/// Whether two primitive types are the same, or a widening conversion leads from one to the other (JLS 5.1.2).
pub fn widens(from: BasicType, to: BasicType) -> bool {
    use BasicType::*;
    let rank = |ty| [Byte, Short, Int, Long, Float, Double].iter().position(|&number| number == ty);
    from == to || if from == Char { rank(to) >= rank(Int) } else { rank(from).is_some() && rank(from) < rank(to) }
}

/// False if [`convert`] would have to narrow a number, or take a `boolean` for one.
pub fn can_convert(from: FieldType, declared: FieldType, to: FieldType) -> bool {
    let numbers = primitive(from).or(boxed_by(declared)).or(boxed_by(from)).zip(primitive(to).or(boxed_by(to)));
    numbers.is_none_or(|(from, to)| widens(from, to))
}

/// Boxes the value on the stack, unless it is a reference.
pub fn box_up(code: &mut Assembler, ty: BasicType) {
    if ty != BasicType::Reference {
        code.invoke(
            InvokeKind::Static,
            ty.box_class(),
            "valueOf",
            &format!("({})L{};", ty.descriptor(), ty.box_class()),
        );
    }
}

fn cast(code: &mut Assembler, from: Option<&str>, to: Option<&str>) {
    to.filter(|&to| to != OBJECT && Some(to) != from).inspect(|to| _ = code.on_class(CHECKCAST, to));
}

/// Turns the value on the stack from `from` into `to`. A reference is first cast to `declared`, the type that the
/// functional interface gives it in the source.
pub fn convert(code: &mut Assembler, from: FieldType, declared: FieldType, to: FieldType) {
    if let Some(from) = primitive(from) {
        let widened = primitive(to).or(boxed_by(to)).unwrap_or(from);
        widen(code, from, widened);
        if primitive(to).is_none() {
            box_up(code, widened);
            cast(code, Some(widened.box_class()), to.class_name());
        }
        return;
    }
    let known = if primitive(declared).is_some() { from } else { declared };
    cast(code, from.class_name(), known.class_name());
    let Some(to) = primitive(to) else { return cast(code, known.class_name(), to.class_name()) };
    let (class, unboxed) = match (boxed_by(known), to) {
        (Some(inside), _) => (inside.box_class(), inside),
        (None, BasicType::Boolean | BasicType::Char) => (to.box_class(), to),
        (None, _) => ("java/lang/Number", to),
    };
    cast(code, known.class_name(), Some(class));
    code.invoke(InvokeKind::Virtual, class, &format!("{unboxed}Value"), &format!("(){}", unboxed.descriptor()));
    widen(code, unboxed, to);
}
