//! Java's arithmetic in Cranelift's.
//!
//! Division by a constant follows Granlund and Montgomery, "Division by Invariant Integers using Multiplication".

use classfile::{BasicType, BinaryOp};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use optimizer::ir::{Function, Range, Value};

use super::Lowerer;
use crate::abi;
use crate::assembler::Assembler;
use crate::support::Service;

macro_rules! routines {
    ($($name:ident($($arg:ident),*) -> $ty:ty;)*) => {$(
        extern "C" fn $name($($arg: $ty),*) -> $ty {
            math::$name($($arg),*)
        }
    )*};
}

routines! {
    sin(x) -> f64;
    cos(x) -> f64;
    tan(x) -> f64;
    exp(x) -> f64;
    log(x) -> f64;
    log10(x) -> f64;
    pow(x, y) -> f64;
}

/// What is one instruction, for scalars and vectors alike.
pub fn plain_binary(asm: &mut Assembler, op: BinaryOp, a: clif::Value, b: clif::Value) -> clif::Value {
    match (op, asm.type_of(a).lane_type().is_float()) {
        (BinaryOp::Add, true) => asm.ins().fadd(a, b),
        (BinaryOp::Sub, true) => asm.ins().fsub(a, b),
        (BinaryOp::Mul, true) => asm.ins().fmul(a, b),
        (BinaryOp::Div, true) => asm.ins().fdiv(a, b),
        (BinaryOp::Add, _) => asm.ins().iadd(a, b),
        (BinaryOp::Sub, _) => asm.ins().isub(a, b),
        (BinaryOp::Mul, _) => asm.ins().imul(a, b),
        (BinaryOp::Shl, _) => asm.ins().ishl(a, b),
        (BinaryOp::Shr, _) => asm.ins().sshr(a, b),
        (BinaryOp::Ushr, _) => asm.ins().ushr(a, b),
        (BinaryOp::And, _) => asm.ins().band(a, b),
        (BinaryOp::Or, _) => asm.ins().bor(a, b),
        (BinaryOp::Xor, _) => asm.ins().bxor(a, b),
        (BinaryOp::Div | BinaryOp::Rem, _) => unreachable!("{op:?} is no single instruction"),
    }
}

pub fn plain_function(asm: &mut Assembler, function: Function, args: &[clif::Value]) -> clif::Value {
    let (a, b, is_float) = (args[0], args[args.len() - 1], asm.type_of(args[0]).lane_type().is_float());
    match function {
        Function::Negate if is_float => asm.ins().fneg(a),
        Function::Negate => asm.ins().ineg(a),
        Function::Abs if is_float => asm.ins().fabs(a),
        Function::Abs => asm.ins().iabs(a),
        Function::Min if is_float => asm.ins().fmin(a, b),
        Function::Min => asm.ins().smin(a, b),
        Function::Max if is_float => asm.ins().fmax(a, b),
        Function::Max => asm.ins().smax(a, b),
        Function::Sqrt => asm.ins().sqrt(a),
        _ => unreachable!("{function:?} is not the same for scalars and vectors"),
    }
}

impl Lowerer<'_> {
    fn call_math(&mut self, routine: *const (), args: &[clif::Value]) -> clif::Value {
        self.asm.call_rust(routine as usize, args, &[self.asm.type_of(args[0])])[0]
    }

    pub(super) fn binary(&mut self, node: Value, op: BinaryOp) -> clif::Value {
        if let Some((value, distance)) = self.graph.as_rotation(node) {
            let value = self.get(value);
            return self.asm.ins().rotl_imm_u(value, distance);
        }
        if let Some(load) = super::unsigned::masked_load(self.graph, node).filter(|load| self.unsigned.contains(load)) {
            return self.get(load);
        }
        let args = self.args(node);
        let (a, b, ty) = (args[0], args[1], self.asm.type_of(args[0]));
        match op {
            BinaryOp::Rem if ty.is_float() => self.float_remainder(a, b),
            BinaryOp::Div | BinaryOp::Rem if ty.is_int() => self.divide(node, op == BinaryOp::Rem, a, b),
            _ => plain_binary(&mut self.asm, op, a, b),
        }
    }

    /// The common case of [`math::rem_f64`]. A quotient that has been rounded up leaves a negative difference.
    fn float_remainder(&mut self, a: clif::Value, b: clif::Value) -> clif::Value {
        let (ty, asm) = (self.asm.type_of(a), &mut self.asm);
        let (unusual, done) = (asm.cold_block(), asm.next_block());
        let [dividend, divisor] = [a, b].map(|value| asm.ins().fabs(value));
        let quotient = asm.ins().fdiv(dividend, divisor);
        let whole = asm.ins().trunc(quotient);
        let negated = asm.ins().fneg(whole);
        let remainder = asm.ins().fma(negated, divisor, dividend);
        let [limit, zero] = match ty {
            F32 => [1.0 / f32::EPSILON, 0.0].map(|value| asm.ins().f32const(value)),
            _ => [1.0 / f64::EPSILON, 0.0].map(|value| asm.ins().f64const(value)),
        };
        for (larger, smaller) in [(limit, quotient), (remainder, zero)] {
            let is_usual = asm.ins().fcmp(FloatCC::GreaterThanOrEqual, larger, smaller);
            asm.leave_unless(is_usual, unusual);
        }
        let remainder = asm.ins().fcopysign(remainder, a);
        asm.jump(done, &[remainder]);
        asm.switch_to(unusual);
        // Unlike a call, a service leaves the loop's numbers in their registers. Widening is exact.
        let wide = [a, b].map(|value| if ty == F32 { asm.ins().fpromote(F64, value) } else { value });
        self.request(Service::Remainder, &wide);
        let remainder = self.service_result(F64);
        let remainder = if ty == F32 { self.asm.ins().fdemote(F32, remainder) } else { remainder };
        self.asm.jump(done, &[remainder]);
        self.asm.join(done, ty)
    }

    fn divide(&mut self, node: Value, is_remainder: bool, a: clif::Value, b: clif::Value) -> clif::Value {
        let node = &self.graph[node];
        let [dividends, divisors] = [0, 1].map(|side| self.graph.range(node.args[side]));
        let least = Range::full(node.ty).min;
        if let Some(divisor) =
            self.graph.as_integer(node.args[1]).filter(|&divisor| divisor != least && divisor.abs() > 1)
        {
            let quotient = self.divide_by(a, divisor.abs(), dividends.min >= 0);
            if is_remainder {
                let product = self.asm.ins().imul_imm_u(quotient, divisor.abs());
                return self.asm.ins().isub(a, product);
            }
            return if divisor < 0 { self.asm.ins().ineg(quotient) } else { quotient };
        }
        match (is_remainder, dividends.min >= 0 && divisors.min >= 0) {
            (true, true) => self.asm.ins().urem(a, b),
            (true, false) => self.asm.ins().srem(a, b),
            (false, true) => self.asm.ins().udiv(a, b),
            _ if !dividends.contains(least) || !divisors.contains(-1) => self.asm.ins().sdiv(a, b),
            _ => {
                // The least number divided by -1 would trap.
                let (negate, done) = (self.asm.cold_block(), self.asm.next_block());
                let is_minus_one = self.asm.compare_with(IntCC::Equal, b, -1);
                self.asm.leave_if(is_minus_one, negate);
                let quotient = self.asm.ins().sdiv(a, b);
                self.asm.jump(done, &[quotient]);
                self.asm.switch_to(negate);
                let negated = self.asm.ins().ineg(a);
                self.asm.jump(done, &[negated]);
                self.asm.join(done, self.asm.type_of(a))
            }
        }
    }

    /// The divisor is at least two.
    fn divide_by(&mut self, dividend: clif::Value, divisor: i64, is_positive: bool) -> clif::Value {
        let asm = &mut self.asm;
        let (ty, log) = (asm.type_of(dividend), i64::from((divisor - 1).ilog2() + 1));
        let width = i64::from(ty.bits());
        if divisor.count_ones() == 1 {
            let sign = asm.ins().sshr_imm_u(dividend, width - 1);
            let bias = asm.ins().ushr_imm_u(sign, width - log);
            let biased = asm.ins().iadd(dividend, bias);
            return asm.ins().sshr_imm_u(biased, log);
        }
        let multiplier = asm.int(I64, ((1u128 << (width - 1 + log)) / divisor as u128 + 1) as i64);
        let floor = if ty == I32 {
            let wide = asm.ins().sextend(I64, dividend);
            let product = asm.ins().imul(wide, multiplier);
            let floor = asm.ins().sshr_imm_u(product, width - 1 + log);
            asm.ins().ireduce(I32, floor)
        } else if is_positive {
            let high = asm.ins().umulhi(dividend, multiplier);
            asm.ins().ushr_imm_u(high, log - 1)
        } else {
            let high = asm.ins().smulhi(dividend, multiplier);
            let high = asm.ins().iadd(high, dividend);
            asm.ins().sshr_imm_u(high, log - 1)
        };
        if is_positive {
            return floor;
        }
        let sign = asm.ins().sshr_imm_u(dividend, width - 1);
        asm.ins().isub(floor, sign)
    }

    pub(super) fn function(&mut self, node: Value, function: Function) -> clif::Value {
        let args = self.args(node);
        let (a, b) = (args[0], args[args.len() - 1]);
        let ty = super::machine_type(self.graph[node].ty).expect("a function yields a number");
        let result = match function {
            Function::MultiplyHigh => self.asm.ins().smulhi(a, b),
            Function::UnsignedMultiplyHigh => self.asm.ins().umulhi(a, b),
            Function::BitCount => self.asm.ins().popcnt(a),
            Function::LeadingZeros => self.asm.ins().clz(a),
            Function::TrailingZeros => self.asm.ins().ctz(a),
            Function::ReverseBytes => self.asm.ins().bswap(a),
            Function::Reinterpret => self.asm.ins().bitcast(ty, MemFlagsData::new(), a),
            Function::ZeroExtend => self.asm.ins().uextend(I64, a),
            Function::Floor => self.asm.ins().floor(a),
            Function::Ceil => self.asm.ins().ceil(a),
            Function::Rint => self.asm.ins().nearest(a),
            Function::Fma => self.asm.ins().fma(a, args[1], b),
            Function::Sin => self.call_math(sin as _, &args),
            Function::Cos => self.call_math(cos as _, &args),
            Function::Tan => self.call_math(tan as _, &args),
            Function::Exp => self.call_math(exp as _, &args),
            Function::Log => self.call_math(log as _, &args),
            Function::Log10 => self.call_math(log10 as _, &args),
            Function::Pow => self.call_math(pow as _, &args),
            Function::Negate | Function::Abs | Function::Min | Function::Max | Function::Sqrt => {
                plain_function(&mut self.asm, function, &args)
            }
        };
        if self.asm.type_of(result) == ty { result } else { self.asm.ins().ireduce(ty, result) }
    }

    pub(super) fn convert(&mut self, node: Value, to: BasicType) -> clif::Value {
        let value = self.get(self.graph[node].args[0]);
        let (asm, ty) = (&mut self.asm, abi::machine_type(to.kind()));
        match (to, asm.type_of(value)) {
            (BasicType::Boolean, _) => asm.ins().band_imm_u(value, 1),
            (BasicType::Byte | BasicType::Short | BasicType::Char, _) => {
                let narrow = asm.ins().ireduce(if to == BasicType::Byte { I8 } else { I16 }, value);
                if to == BasicType::Char { asm.ins().uextend(I32, narrow) } else { asm.ins().sextend(I32, narrow) }
            }
            (_, from) if from == ty => value,
            (BasicType::Int, I64) => asm.ins().ireduce(I32, value),
            (BasicType::Long, I32) => asm.ins().sextend(I64, value),
            (BasicType::Int | BasicType::Long, _) => asm.ins().fcvt_to_sint_sat(ty, value),
            (_, F32) => asm.ins().fpromote(F64, value),
            (_, F64) => asm.ins().fdemote(F32, value),
            _ => asm.ins().fcvt_from_sint(ty, value),
        }
    }
}
