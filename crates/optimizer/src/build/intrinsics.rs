//! The methods of the JDK that become operations of the graph.

use classfile::BasicType;
use regcode::{Intrinsic, MemoryOrder};

use super::access::field_access;
use super::{Builder, Step};
use crate::ir::{Access, AtomicOp, Comparison, Fence, Function, Location, Op, Type, Value};

fn function_of(intrinsic: Intrinsic) -> Option<Function> {
    use Intrinsic::*;
    Some(match intrinsic {
        Sqrt => Function::Sqrt,
        Sin => Function::Sin,
        Cos => Function::Cos,
        Tan => Function::Tan,
        Exp => Function::Exp,
        Log => Function::Log,
        Log10 => Function::Log10,
        Pow => Function::Pow,
        Floor => Function::Floor,
        Ceil => Function::Ceil,
        Rint => Function::Rint,
        FmaDouble | FmaFloat => Function::Fma,
        AbsInt | AbsLong | AbsFloat | AbsDouble => Function::Abs,
        MinInt | MinLong | MinFloat | MinDouble => Function::Min,
        MaxInt | MaxLong | MaxFloat | MaxDouble => Function::Max,
        MultiplyHigh => Function::MultiplyHigh,
        UnsignedMultiplyHigh => Function::UnsignedMultiplyHigh,
        BitCountInt | BitCountLong => Function::BitCount,
        LeadingZerosInt | LeadingZerosLong => Function::LeadingZeros,
        TrailingZerosInt | TrailingZerosLong => Function::TrailingZeros,
        ReverseBytesInt | ReverseBytesLong => Function::ReverseBytes,
        FloatToBits | FloatFromBits | DoubleToBits | DoubleFromBits => Function::Reinterpret,
        _ => return None,
    })
}

impl Builder<'_> {
    /// Ends the path as a call does, or else declines: then the method's own body serves.
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Step {
        let ty = self.result_type();
        let result = match intrinsic {
            Intrinsic::GetClass => self.emit().fold(Op::MirrorOf, ty, args),
            Intrinsic::CurrentThread => self.emit().fold(Op::CurrentThread, ty, &[]),
            Intrinsic::IsInstance => {
                let Some(class) = self.graph.as_object(args[0]).and_then(|mirror| self.vm.mirrored(mirror)) else {
                    return Ok(());
                };
                let condition = self.emit().condition(Op::InstanceOf { class, if_null: false }, &args[1..]);
                self.emit().to_boolean(condition)
            }
            Intrinsic::ReachabilityFence => self.effect(Op::KeepAlive, ty, args),
            Intrinsic::LoadFence => self.effect(Op::Fence(Fence::Acquire), ty, &[]),
            Intrinsic::StoreFence => self.effect(Op::Fence(Fence::Release), ty, &[]),
            Intrinsic::FullFence => self.effect(Op::Fence(Fence::Full), ty, &[]),
            Intrinsic::UnsafeGet(of, order) => {
                let (access, place) = self.unsafe_place(of, order, args);
                let value = self.effect(Op::Load(access), ty, &place);
                if of == BasicType::Boolean { self.as_boolean(value) } else { value }
            }
            Intrinsic::UnsafePut(of, order) => {
                let (access, mut operands) = self.unsafe_place(of, order, args);
                operands.push(if of == BasicType::Boolean { self.emit().narrow(of, args[3]) } else { args[3] });
                self.store(access, &operands)
            }
            Intrinsic::UnsafeCompareAndSet(of) => {
                let old = self.atomic(AtomicOp::CompareAndExchange, of, args);
                let has_set = self.emit().compare(Comparison::Equal, old, args[3]);
                self.emit().to_boolean(has_set)
            }
            Intrinsic::UnsafeCompareAndExchange(of) => self.atomic(AtomicOp::CompareAndExchange, of, args),
            Intrinsic::UnsafeGetAndAdd(of) => self.atomic(AtomicOp::Add, of, args),
            Intrinsic::UnsafeGetAndSet(of) => self.atomic(AtomicOp::Exchange, of, args),
            _ => match function_of(intrinsic) {
                Some(function) => self.emit().fold(Op::Function(function), ty, args),
                None => return Ok(()),
            },
        };
        self.deliver(Some(result))
    }

    /// Raw memory may hold any byte where a `boolean` is read.
    fn as_boolean(&mut self, byte: Value) -> Value {
        let mut emit = self.emit();
        let (zero, one) = (emit.int(0), emit.int(1));
        let is_zero = emit.compare(Comparison::Equal, byte, zero);
        emit.select(is_zero, zero, one)
    }

    /// The place that `Unsafe`'s arguments name: a field if their class and offset are known, or else raw memory.
    fn unsafe_place(&mut self, ty: BasicType, order: MemoryOrder, args: &[Value]) -> (Access, Vec<Value>) {
        let (object, offset) = (self.graph.object(args[1]), self.graph.as_integer(args[2]));
        let place = object.class.filter(|_| object.non_null).zip(offset.and_then(|offset| offset.try_into().ok()));
        match place
            .and_then(|(class, offset)| self.vm.field_at(class, offset))
            .filter(|field| field.ty == ty && !field.is_final)
        {
            Some(field) if ty != BasicType::Boolean => (Access { order, ..field_access(&field, false) }, vec![args[1]]),
            _ => {
                let ty = if ty == BasicType::Boolean { BasicType::Byte } else { ty };
                (Access { ty, location: Location::Raw, order }, args[1..3].to_vec())
            }
        }
    }

    fn atomic(&mut self, op: AtomicOp, ty: BasicType, args: &[Value]) -> Value {
        let (access, mut operands) = self.unsafe_place(ty, MemoryOrder::Volatile, args);
        operands.extend(&args[3..]);
        self.effect(Op::Atomic(op, access), Type::from(ty), &operands)
    }
}
