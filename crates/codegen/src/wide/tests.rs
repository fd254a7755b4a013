//! Whatever a unit says that it supports has an encoding, on any processor. `VectorOperations.java` checks the results.

use classfile::BasicType::{Byte, Double, Float, Int, Long, Short};
use classfile::BinaryOp::*;
use optimizer::ir::Function::*;
use optimizer::ir::kernel::{Address, Fold, Kernel, Lanes, Operand, Operation, Relation, Shape, Step, Var, VectorUnit};

/// The operands' shapes, where `None` stands for an immediate.
type Case = (Shape, Operation, Vec<Option<Shape>>);

fn cases(unit: VectorUnit, lanes: Lanes) -> Vec<Case> {
    let (vector, mask, word) = (Shape::Vector(lanes), Shape::Mask(lanes), Shape::Word);
    let [v, m, w] = [vector, mask, word].map(Some);
    let at = Address { base: Var::from_u32(0), index: None, scale: 1, offset: 16 };
    let backwards = (0..lanes.count as u8).rev().map(|lane| 2 * lane);
    let mut cases = vec![
        (vector, Operation::Splat, vec![w]),
        (vector, Operation::Blend, vec![m, v, v]),
        (vector, Operation::Shuffle(backwards.collect()), vec![v, v]),
        (vector, Operation::Permute, vec![v, v]),
        (vector, Operation::Compress, vec![v, m]),
        (vector, Operation::Expand, vec![v, m]),
        (vector, Operation::Load(at), vec![]),
        (vector, Operation::LoadSplat(at), vec![]),
        (mask, Operation::FirstLanes, vec![w]),
        (mask, Operation::MaskOfBits, vec![w]),
        (mask, Operation::AndNot, vec![m, m]),
        (word, Operation::MaskBits, vec![m]),
        (word, Operation::Reduce(Fold::Min), vec![v]),
        (word, Operation::LoadWord(lanes.ty, at), vec![]),
        (word, Operation::Extend(lanes.ty), vec![w]),
        (word, Operation::Select(Relation::Below), vec![w, None, w, None]),
    ];
    cases.extend(unit.masks_memory(lanes.ty).then(|| (vector, Operation::Load(at), vec![m])));
    cases.extend([Add, Sub, Mul, Div, Xor].map(|op| (vector, Operation::Binary(op), vec![v, v])));
    cases.extend(
        [Add, Sub, Mul, And, Shl, Ushr]
            .into_iter()
            .flat_map(|op| [w, None].map(|right| (word, Operation::Binary(op), vec![w, right]))),
    );
    let relations = [Relation::Equal, Relation::NotEqual, Relation::LessOrEqual, Relation::Below];
    cases.extend(relations.map(|relation| (mask, Operation::Compare(relation), vec![v, v])));
    let mut functions = vec![Negate, Abs, Min, Max, Sqrt, Floor, Fma];
    if !lanes.is_floating() {
        functions.extend([MultiplyHigh, BitCount, LeadingZeros, TrailingZeros, ReverseBytes]);
        let shifts = [Operation::Binary(Shl), Operation::Binary(Shr), Operation::Binary(Ushr), Operation::RotateLeft];
        cases.extend(
            shifts.into_iter().flat_map(|shift| [v, None].map(|count| (vector, shift.clone(), vec![v, count]))),
        );
    }
    cases.extend(functions.into_iter().map(|function| (vector, Operation::Function(function), vec![v, v, v])));
    let others = [Byte, Short, Int, Long, Float, Double].map(|ty| Lanes { ty, ..lanes }).into_iter();
    let others = others.filter(|other| other.bytes() <= unit.bytes());
    cases.extend(others.map(|other| (Shape::Vector(other), Operation::Convert, vec![v])));
    cases.retain(|(shape, operation, _)| match shape {
        Shape::Vector(to) => unit.supports(operation, to.ty, lanes.ty),
        _ => true,
    });
    cases
}

#[test]
fn every_supported_operation_has_an_encoding() {
    let mut failures = Vec::new();
    for unit in [VectorUnit::Avx2, VectorUnit::Avx512] {
        let shapes =
            [Byte, Short, Int, Long, Float, Double].map(|ty| [1, 2, 4, 8, 16, 32, 64].map(|count| Lanes { ty, count }));
        for lanes in shapes.into_iter().flatten().filter(|lanes| lanes.bytes() <= unit.bytes()) {
            for (shape, operation, operands) in cases(unit, lanes) {
                let mut kernel = Kernel { unit, ..Kernel::default() };
                let base = kernel.vars.push(Shape::Word);
                let operand =
                    |shape: Option<Shape>| shape.map_or(Operand::Immediate(3), |it| kernel.vars.push(it).into());
                let (operands, result) = (operands.into_iter().map(operand).collect(), kernel.vars.push(shape));
                kernel.steps.push(Step::Set(result, operation, operands));
                let to = Address { base, index: Some(base), scale: 4, offset: 0 };
                let store = Step::Store { to, value: result, mask: None };
                kernel.steps.extend((!matches!(shape, Shape::Mask(_))).then_some(store));
                failures.extend(
                    super::compile(&kernel).err().map(|error| format!("{unit:?} {lanes:?}: {error}: {kernel}")),
                );
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
