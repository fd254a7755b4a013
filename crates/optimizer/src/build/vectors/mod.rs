//! `jdk.incubator.vector`, as operations on [lanes](crate::ir::LaneOp).
//!
//! Once its methods are inlined, each operation of that API is a call of a method of `VectorSupport`, whose arguments
//! are constants that say what to do, then the operands, and last a lambda that does it in plain Java. The library has
//! made every check by then. A call that is not understood here runs its lambda.

mod arithmetic;
mod memory;
mod movement;
mod objects;

use regcode::Intrinsic;

use super::{Builder, Step, Stop};
use crate::ir::kernel::{Lanes, VectorUnit};
use crate::ir::{Constant, Type, Value};
use objects::VectorClass;

/// Why a call does not become nodes.
enum Declined {
    Unsupported,
    Stopped(Stop),
}

impl From<Stop> for Declined {
    fn from(stop: Stop) -> Declined {
        Declined::Stopped(stop)
    }
}

type Built<T = Value> = Result<T, Declined>;

fn known<T>(value: Option<T>) -> Built<T> {
    value.ok_or(Declined::Unsupported)
}

fn require(condition: bool) -> Built<()> {
    known(condition.then_some(()))
}

/// The numbers that `VectorSupport` gives its operations.
mod code {
    pub const ABS: i64 = 0;
    pub const NEGATE: i64 = 1;
    pub const SQRT: i64 = 2;
    pub const BIT_COUNT: i64 = 3;
    pub const ADD: i64 = 4;
    pub const SUB: i64 = 5;
    pub const MUL: i64 = 6;
    pub const DIV: i64 = 7;
    pub const MIN: i64 = 8;
    pub const MAX: i64 = 9;
    pub const AND: i64 = 10;
    pub const OR: i64 = 11;
    pub const XOR: i64 = 12;
    pub const FMA: i64 = 13;
    pub const SHL: i64 = 14;
    pub const SHR: i64 = 15;
    pub const USHR: i64 = 16;
    pub const CAST: i64 = 17;
    pub const UNSIGNED_CAST: i64 = 18;
    pub const REINTERPRET: i64 = 19;
    pub const TRUE_COUNT: i64 = 20;
    pub const FIRST_TRUE: i64 = 21;
    pub const LAST_TRUE: i64 = 22;
    pub const TO_LONG: i64 = 23;
    pub const ROTATE_LEFT: i64 = 24;
    pub const ROTATE_RIGHT: i64 = 25;
    pub const COMPRESS: i64 = 26;
    pub const EXPAND: i64 = 27;
    pub const COMPRESS_MASK: i64 = 28;
    pub const TRAILING_ZEROS: i64 = 29;
    pub const LEADING_ZEROS: i64 = 30;
    pub const REVERSE_BYTES: i64 = 32;
    pub const UNSIGNED_MIN: i64 = 123;
    pub const UNSIGNED_MAX: i64 = 124;
}

impl Builder<'_> {
    /// Ends the path as the call would, or else declines.
    pub(super) fn vector_call(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Step {
        if self.settings.vector_unit == VectorUnit::Baseline || !self.settings.is_enabled("vector-api") {
            return Ok(());
        }
        let args = self.as_in_jdk_21(intrinsic, args);
        match self.vector_operation(intrinsic, &args) {
            Ok(result) => self.deliver(Some(result)),
            Err(Declined::Stopped(stop)) => Err(stop),
            Err(Declined::Unsupported) => {
                self.decide(None, "vector operation left to plain Java");
                Ok(())
            }
        }
    }

    /// JDK 17 passes no masks to most operations, and later JDKs tell accesses whether they go to a memory segment.
    fn as_in_jdk_21(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Vec<Value> {
        use Intrinsic::*;
        let (mut args, null, zero) = (args.to_vec(), self.graph.constant(Constant::Null), self.emit().int(0));
        match (intrinsic, args.len()) {
            (VectorBroadcast, 6) => args.insert(4, zero),
            (VectorUnary | VectorReduce, 6)
            | (VectorBinary | VectorShift | VectorRearrange, 7)
            | (VectorTernary, 8) => {
                args.insert(args.len() - 1, null);
                args.insert(2, null);
            }
            (VectorCompare, 8) => args.insert(7, null),
            (VectorGather, 13) => {
                args.insert(7, null);
                args.insert(1, null);
            }
            (VectorLoad | VectorStore, 10) => _ = args.remove(5),
            (VectorLoadMasked, 13) | (VectorStoreMasked, 12) => _ = args.remove(6),
            _ => {}
        }
        args
    }

    /// The result of the call. The element's class and the count of lanes follow from the vector's class.
    fn vector_operation(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Built {
        use Intrinsic::*;
        let (class, lanes) = match (intrinsic, args) {
            (VectorRebox, &[vector]) => return Ok(vector),
            (VectorBroadcast, &[class, _, _, bits, mode, _, _]) => {
                let class = self.named_class(class)?;
                (class, self.broadcast(class.ty, bits, self.integer(mode)? != 0))
            }
            (VectorUnary, &[code, class, mask_class, _, _, a, mask, _]) => {
                self.lanewise(code, [class, mask_class], &[a], mask)?
            }
            (VectorBinary | VectorShift, &[code, class, mask_class, _, _, a, b, mask, _]) => {
                self.lanewise(code, [class, mask_class], &[a, b], mask)?
            }
            (VectorTernary, &[code, class, mask_class, _, _, a, b, c, mask, _]) => {
                self.lanewise(code, [class, mask_class], &[a, b, c], mask)?
            }
            (VectorAddIndex, &[class, _, _, vector, step, _, _]) => {
                let vector = self.operand_of(class, vector)?;
                (self.named_class(class)?, self.add_index(vector, step)?)
            }
            (VectorCompare, &[condition, class, mask_class, _, _, a, b, mask, _]) => {
                let operands = [self.operand_of(class, a)?, self.operand_of(class, b)?];
                let mask = self.mask_of(mask_class, mask)?;
                (self.named_class(mask_class)?, self.compare_lanes(self.integer(condition)?, operands, mask)?)
            }
            (VectorBlend, &[class, mask_class, _, _, a, b, mask, _]) => {
                let (a, b) = (self.operand_of(class, a)?, self.operand_of(class, b)?);
                let mask = self.operand_of(mask_class, mask)?;
                (self.named_class(class)?, self.emit().blend(mask, b, a))
            }
            (VectorReduce, &[code, class, mask_class, _, _, vector, mask, _]) => {
                let (vector, mask) = (self.operand_of(class, vector)?, self.mask_of(mask_class, mask)?);
                return self.reduce(self.code(code)?, vector, mask);
            }
            (MaskReduce, &[code, class, _, _, mask, _]) => {
                let mask = self.operand_of(class, mask)?;
                return self.reduce_mask(self.code(code)?, mask);
            }
            (MaskTest, &[condition, class, _, _, mask, _, _]) => {
                let mask = self.operand_of(class, mask)?;
                return self.test_mask(self.integer(condition)?, mask);
            }
            (MaskInRange, &[class, _, _, offset, limit, _]) => {
                let class = self.named_class(class)?;
                (class, self.mask_in_range(class.ty, offset, limit))
            }
            _ if let Some(result) = self.vector_access(intrinsic, args)? => return Ok(result),
            _ => return self.vector_movement(intrinsic, args),
        };
        Ok(self.new_vector(class, lanes)?)
    }

    fn integer(&self, value: Value) -> Built<i64> {
        known(self.graph.as_integer(value))
    }

    /// JDK 17 has no unsigned cast, so the numbers after it are one less there.
    fn code(&self, value: Value) -> Built<i64> {
        let code = self.integer(value)?;
        Ok(code + i64::from(self.settings.java_release == 17 && (code::UNSIGNED_CAST..code::TO_LONG).contains(&code)))
    }

    /// The class that a constant `Class` object stands for.
    fn named_class(&self, mirror: Value) -> Built<VectorClass> {
        known(self.mirrored(mirror).and_then(|class| self.vector_class(class)))
    }

    fn operand_of(&mut self, class: Value, object: Value) -> Built {
        let class = self.named_class(class)?;
        known(self.lanes_in(class, object)?)
    }

    /// For a mask that may be absent.
    fn mask_of(&mut self, class: Value, mask: Value) -> Built<Option<Value>> {
        if self.graph.is_null(mask) { Ok(None) } else { self.operand_of(class, mask).map(Some) }
    }

    fn lanes_of(&self, value: Value) -> Lanes {
        lanes_of(self.graph[value].ty)
    }
}

fn lanes_of(ty: Type) -> Lanes {
    ty.lanes().expect("it is a vector or a mask")
}
