//! Integers as linear combinations of values, so that indexes and bounds can be compared by subtraction.

use std::ops::{Add, Mul, Sub};

use classfile::{BasicType, BinaryOp};
use smallvec::{SmallVec, smallvec};

use crate::fold::Emitter;
use crate::ir::{Comparison, Function, Graph, Op, Range, Type, Value};

/// How many operations one sum looks through.
const BUDGET: u32 = 16;
/// A larger factor stays a multiplication, so that sums of `int`s are far from overflowing 64 bits.
const MAX_FACTOR: i128 = 1 << 16;

/// `constant + Σ factor × value`, in unbounded integers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sum {
    /// Sorted by value. No factor is zero, and no value is a refinement or a constant.
    pub terms: SmallVec<[(Value, i64); 3]>,
    pub constant: i128,
}

impl Sum {
    pub fn constant(constant: impl Into<i128>) -> Sum {
        Sum { terms: SmallVec::new(), constant: constant.into() }
    }

    /// The value, not taken apart.
    pub fn term(graph: &Graph, value: Value) -> Sum {
        match graph.as_integer(value) {
            Some(constant) => Sum::constant(constant),
            None => Sum { terms: smallvec![(graph.base(value), 1)], constant: 0 },
        }
    }

    /// A sum that has the same low bits as the value, as many as its type has.
    pub fn wrapping(graph: &Graph, value: Value) -> Sum {
        let ty = graph[value].ty;
        Reader { graph, is_exact: false, ty, budget: BUDGET }.read(value).wrapped(ty)
    }

    /// A sum that equals the value: it stops at an operation that may overflow.
    pub fn exact(graph: &Graph, value: Value) -> Sum {
        Reader { graph, is_exact: true, ty: graph[value].ty, budget: BUDGET }.read(value)
    }

    /// With its constant brought into the range of a type.
    pub fn wrapped(mut self, ty: Type) -> Sum {
        self.constant = if ty == Type::Long { (self.constant as i64).into() } else { (self.constant as i32).into() };
        self
    }

    /// With other values for some of its terms.
    pub fn substituted(&self, graph: &Graph, other: impl Fn(Value) -> Option<Value>) -> Sum {
        let terms = self.terms.iter().map(|&(term, factor)| Sum::term(graph, other(term).unwrap_or(term)) * factor);
        terms.fold(Sum::constant(self.constant), Add::add)
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then(|| self.constant.try_into().ok()).flatten()
    }

    /// Whether its factors are small enough for a sum of `int`s to be computed in 64 bits.
    pub fn is_modest(&self) -> bool {
        self.terms.iter().all(|&(_, factor)| i128::from(factor).abs() <= MAX_FACTOR)
    }

    /// The least that stamps allow it to be.
    pub fn min(&self, graph: &Graph) -> i128 {
        let least = |&(value, factor): &(Value, i64)| {
            let range = graph.range(value);
            i128::from(factor) * i128::from(if factor > 0 { range.min } else { range.max })
        };
        self.terms.iter().map(least).sum::<i128>() + self.constant
    }

    pub fn max(&self, graph: &Graph) -> i128 {
        -(self.clone() * -1).min(graph)
    }

    pub fn is_within(&self, graph: &Graph, range: Range) -> bool {
        self.min(graph) >= range.min.into() && self.max(graph) <= range.max.into()
    }

    /// Computes its low bits.
    pub fn emit(&self, emit: &mut Emitter, ty: Type) -> Value {
        let mut total = emit.graph.integer(ty, 0);
        for (op, sign) in [(BinaryOp::Add, 1), (BinaryOp::Sub, -1)] {
            for &(value, factor) in self.terms.iter().filter(|term| term.1.signum() == sign) {
                let value = emit.convert(if ty == Type::Long { BasicType::Long } else { BasicType::Int }, value);
                let product = emit.binary_with(BinaryOp::Mul, value, factor.abs());
                total = emit.binary(op, total, product);
            }
        }
        emit.binary_with(BinaryOp::Add, total, self.constant as i64)
    }

    /// The condition that it is negative. It must be modest.
    pub fn emit_is_negative(&self, emit: &mut Emitter) -> Value {
        let side = |sign: i64| {
            let terms = self.terms.iter().filter(|term| term.1.signum() == sign);
            Sum { terms: terms.map(|&(value, factor)| (value, factor.abs())).collect(), constant: 0 }
        };
        let (gain, loss) = (side(1), side(-1));
        // Three ways to say it, each `left < right` or the negation. One may do without 64 bits.
        let forms = [
            (gain.clone(), loss.clone() - Sum::constant(self.constant), true),
            (loss.clone(), gain.clone() + Sum::constant(self.constant + 1), false),
            (gain + Sum::constant(self.constant), loss, true),
        ];
        let fits = |sum: &Sum| sum.is_within(emit.graph, Range::full(Type::Int));
        let narrow = forms.iter().find(|(left, right, _)| fits(left) && fits(right));
        let (ty, (left, right, is_less)) = narrow.map_or((Type::Long, &forms[0]), |form| (Type::Int, form));
        let (left, right) = (left.emit(emit, ty), right.emit(emit, ty));
        let less = emit.compare(Comparison::Less, left, right);
        if *is_less { less } else { emit.not(less) }
    }
}

struct Reader<'a> {
    graph: &'a Graph,
    is_exact: bool,
    ty: Type,
    budget: u32,
}

impl Reader<'_> {
    fn read(&mut self, value: Value) -> Sum {
        let (graph, base) = (self.graph, self.graph.base(value));
        let is_exact = self.is_exact;
        let is_usable = |sum: &Sum| sum.is_modest() && (!is_exact || sum.is_within(graph, Range::full(graph[base].ty)));
        self.take_apart(base).filter(is_usable).unwrap_or_else(|| Sum::term(graph, base))
    }

    fn take_apart(&mut self, value: Value) -> Option<Sum> {
        let (graph, node) = (self.graph, &self.graph[value]);
        let (&first, &last) = (node.args.first()?, node.args.last()?);
        self.budget = self.budget.checked_sub(1)?;
        let factor = |limit: i128| graph.as_integer(last).filter(|&factor| i128::from(factor).abs() <= limit);
        Some(match node.op {
            Op::Binary(BinaryOp::Add) => self.read(first) + self.read(last),
            Op::Binary(BinaryOp::Sub) => self.read(first) - self.read(last),
            Op::Binary(BinaryOp::Mul) => self.scaled(first, factor(MAX_FACTOR)?, node.ty),
            Op::Binary(BinaryOp::Shl) => self.scaled(first, 1 << factor(16).filter(|&bits| bits >= 0)?, node.ty),
            Op::Function(Function::Negate) => self.read(first) * -1,
            Op::Convert(BasicType::Int | BasicType::Long)
                if graph[first].ty.is_integer() && (self.is_exact || self.ty == Type::Int) =>
            {
                self.read(first)
            }
            _ => return None,
        })
    }

    fn scaled(&mut self, value: Value, factor: i64, ty: Type) -> Sum {
        let product = self.read(value) * factor;
        if self.is_exact { product } else { product.wrapped(ty) }
    }
}

impl Add for Sum {
    type Output = Sum;

    fn add(mut self, other: Sum) -> Sum {
        for (value, factor) in other.terms {
            match self.terms.binary_search_by_key(&value, |term| term.0) {
                Ok(at) if self.terms[at].1 == -factor => _ = self.terms.remove(at),
                Ok(at) => self.terms[at].1 += factor,
                Err(at) => self.terms.insert(at, (value, factor)),
            }
        }
        self.constant += other.constant;
        self
    }
}

impl Sub for Sum {
    type Output = Sum;

    fn sub(self, other: Sum) -> Sum {
        self + other * -1
    }
}

impl Mul<i64> for Sum {
    type Output = Sum;

    fn mul(mut self, factor: i64) -> Sum {
        self.terms.retain(|term| {
            term.1 *= factor;
            term.1 != 0
        });
        self.constant *= i128::from(factor);
        self
    }
}
