//! The methods of the JDK that become operations of the graph.

use classfile::{BasicType, BinaryOp};
use regcode::{Intrinsic, LEAST_STATIC_OFFSET, MemoryOrder};

use super::access::field_access;
use super::{Builder, Step};
use crate::ir::{
    Access, AtomicOp, Claim, Comparison, Constant, Fence, Function, Location, Memory, Op, Reason, Stamp, Type, Value,
};
use crate::vm::{ClassId, FieldInfo, ObjectId};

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
            Intrinsic::GetClass => match self.emit().simpler(Op::MirrorOf, ty, args) {
                Some(mirror) => mirror,
                None => self.throwing(Op::MirrorOf, ty, args)?,
            },
            Intrinsic::CurrentThread => self.emit().fold(Op::CurrentThread, ty, &[]),
            Intrinsic::IsInstance if let Some(class) = self.mirrored(args[0]) => {
                let condition = self.emit().condition(Op::InstanceOf { class, if_null: false }, &args[1..]);
                self.emit().to_boolean(condition)
            }
            Intrinsic::IsAssignableFrom
                if let [Some(to), Some(from)] = [0, 1].map(|side| self.mirrored(args[side])) =>
            {
                self.graph.integer(ty, self.vm.is_subtype(from, to).into())
            }
            Intrinsic::IsInterface if let Some(class) = self.mirrored(args[0]) => {
                self.graph.integer(ty, self.vm.class(class).is_interface.into())
            }
            Intrinsic::IsArray if let Some(class) = self.mirrored(args[0]) => {
                self.graph.integer(ty, self.vm.class(class).element.is_some().into())
            }
            Intrinsic::IsPrimitive if self.graph.as_object(args[0]).is_some() => {
                self.graph.integer(ty, self.mirrored(args[0]).is_none().into())
            }
            Intrinsic::ArrayLength if self.graph.object(args[0]).non_null && self.elements_of(args[0]).is_some() => {
                self.emit().fold(Op::ArrayLength, ty, args)
            }
            Intrinsic::IsCompileConstant => self.graph.integer(ty, self.graph.as_constant(args[0]).is_some().into()),
            Intrinsic::AllocateInstance if let Some(class) = self.mirrored(args[1]) => {
                let info = self.vm.class(class);
                let Some(size) = info.instance_size.filter(|_| info.is_initialized) else { return Ok(()) };
                self.throwing(Op::New { class, size }, ty, &[])?
            }
            Intrinsic::NewArray
                if let Some(component) =
                    self.mirrored(args[0]).filter(|&class| self.vm.class(class).element.is_none()) =>
            {
                let Some(class) = self.vm.array_of(component) else { return Ok(()) };
                let length = self.valid_length(args[1])?;
                self.throwing(Op::NewArray { class, element: BasicType::Reference }, ty, &[length])?
            }
            Intrinsic::CallerClass if let Some(mirror) = self.caller_class() => {
                self.emit().constant(Constant::Object(mirror))
            }
            Intrinsic::CallSiteTarget => return self.assume_call_site(args[0]),
            Intrinsic::ObjectInit => return self.construct_object(args[0]),
            Intrinsic::Clone => return self.clone_object(args[0]).and_then(|()| self.routine(intrinsic, args)),
            Intrinsic::ObjectHashCode | Intrinsic::IdentityHashCode => return self.identity_hash(intrinsic, args[0]),
            Intrinsic::ScopedValueCache if let Some(cache) = self.vm.scoped_value_cache() => {
                let thread = self.emit().fold(Op::CurrentThread, Type::Reference, &[]);
                let stamp = Stamp::declared(BasicType::Reference, Some(cache.holder), self.vm);
                let stamp = stamp.sharpened(Stamp::NON_NULL, self.vm);
                let thread = self.emit().vouch(thread, stamp.into());
                let value = self.effect(Op::Load(field_access(&cache, false)), ty, &[thread]);
                let objects = self.vm.basic_array(BasicType::Reference);
                self.graph[value].stamp = Stamp::declared(BasicType::Reference, Some(objects), self.vm);
                value
            }
            Intrinsic::Referent if let Some(referent) = self.vm.referent() => self.load_referent(&referent, args[0]),
            Intrinsic::RefersTo if let Some(referent) = self.vm.referent() => {
                let referent = self.load_referent(&referent, args[0]);
                let is_same = self.emit().compare(Comparison::Equal, referent, args[1]);
                self.emit().to_boolean(is_same)
            }
            Intrinsic::CheckIndexInt | Intrinsic::CheckIndexLong if self.may_assume(Reason::Intrinsic) => {
                self.check_index(args[0], args[1])?
            }
            Intrinsic::MultiplyExactLong if self.may_assume(Reason::Intrinsic) => {
                self.multiply_exact(args[0], args[1])?
            }
            Intrinsic::RoundDouble | Intrinsic::RoundFloat => self.round(args[0]),
            Intrinsic::GetChar | Intrinsic::PutChar => {
                // The JDK has checked the array and the index, in ways that the graph does not show.
                let array = self.emit().vouch(args[0], Stamp::NON_NULL.into());
                let access = Access::plain(BasicType::Char, Location::CharOfBytes);
                match args.get(2) {
                    Some(&value) => self.store(access, &[array, args[1], value]),
                    None => {
                        let index = self.emit().vouch(args[1], Claim::InBounds.into());
                        self.effect(Op::Load(access), ty, &[array, index])
                    }
                }
            }
            Intrinsic::ReachabilityFence => self.effect(Op::KeepAlive, ty, args),
            // A loop that spins must read anew what it waits for.
            Intrinsic::LoadFence | Intrinsic::SpinWait => self.effect(Op::Fence(Fence::Acquire), ty, &[]),
            Intrinsic::StoreFence => self.effect(Op::Fence(Fence::Release), ty, &[]),
            Intrinsic::FullFence => self.effect(Op::Fence(Fence::Full), ty, &[]),
            Intrinsic::UnsafeGet(of, order) => {
                let (access, place) = self.unsafe_place(of, order, args);
                let value = self.effect(Op::Load(access), ty, &place);
                if of == BasicType::Boolean { self.as_boolean(value) } else { value }
            }
            Intrinsic::UnsafePut(of, order) => {
                let (access, mut operands) = self.unsafe_place(of, order, args);
                // A load of the field may come to be replaced by this value.
                let value = if access.location.is_raw() { args[3] } else { self.as_cast(args[3]) };
                operands.push(if of == BasicType::Boolean { self.emit().narrow(of, value) } else { value });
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
            _ if intrinsic.is_of_vector_api() => return self.vector_call(intrinsic, args),
            _ => match function_of(intrinsic) {
                Some(function) => self.emit().fold(Op::Function(function), ty, args),
                None => return self.routine(intrinsic, args),
            },
        };
        self.deliver(Some(result))
    }

    pub(super) fn mirrored(&self, mirror: Value) -> Option<ClassId> {
        self.vm.mirrored(self.graph.as_object(mirror)?)
    }

    /// The collector may clear it at any safepoint, so each load stays. It orders no other access.
    fn load_referent(&mut self, field: &FieldInfo, reference: Value) -> Value {
        let access = Access { order: MemoryOrder::Opaque, ..field_access(field, false) };
        self.effect(Op::Load(access), Type::Reference, &[reference])
    }

    /// The class that the current method was inlined into, unless that may only be passing on another's call.
    fn caller_class(&self) -> Option<ObjectId> {
        let holder = self.vm.method(self.frames.iter().nth_back(1)?.method).holder;
        let (name, forwarders) =
            (self.vm.class_name(holder), ["java.lang.invoke.", "java.lang.reflect.", "jdk.internal.reflect."]);
        self.vm.mirror(holder).filter(|_| !forwarders.iter().any(|package| name.starts_with(package)))
    }

    fn check_index(&mut self, index: Value, length: Value) -> Step<Value> {
        let zero = self.graph.integer(self.graph[index].ty, 0);
        let is_negative = self.emit().compare(Comparison::Less, length, zero);
        let is_length = self.emit().not(is_negative);
        self.guard(is_length, Reason::Intrinsic, None)?;
        let is_within = self.emit().compare(Comparison::Below, index, length);
        self.guard(is_within, Reason::Intrinsic, None)?;
        Ok(index)
    }

    /// The product fits if its upper half is only the sign of its lower half.
    fn multiply_exact(&mut self, left: Value, right: Value) -> Step<Value> {
        let mut emit = self.emit();
        let (low, high) =
            (emit.binary(BinaryOp::Mul, left, right), emit.function(Function::MultiplyHigh, &[left, right]));
        let sign = emit.binary_with(BinaryOp::Shr, low, 63);
        let fits = emit.compare(Comparison::Equal, high, sign);
        self.guard(fits, Reason::Intrinsic, None).map(|_| low)
    }

    /// Adding a half first would round twice. What the floor cuts off is exact wherever it is near a half.
    fn round(&mut self, value: Value) -> Value {
        let (to, half) = match self.graph[value].ty {
            Type::Float => (BasicType::Int, Constant::Float(0.5f32.to_bits())),
            _ => (BasicType::Long, Constant::Double(0.5f64.to_bits())),
        };
        let mut emit = self.emit();
        let (floor, half) = (emit.function(Function::Floor, &[value]), emit.constant(half));
        let fraction = emit.binary(BinaryOp::Sub, value, floor);
        let goes_up = emit.compare(Comparison::LessOrEqual, half, fraction);
        let step = emit.to_boolean(goes_up);
        let (floor, step) = (emit.convert(to, floor), emit.convert(to, step));
        emit.binary(BinaryOp::Add, floor, step)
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
                let is_buffer = ty != BasicType::Reference && self.is_in_scoped_access()
                    || object.non_null && self.elements_of(args[1]).is_some_and(|it| it.overlaps(Memory::Primitives));
                let location = if is_buffer { Location::Buffer } else { Location::Raw };
                let holder = if is_buffer { args[1] } else { self.unless_static(args[1], args[2]) };
                (Access { ty, location, order }, vec![holder, args[2]])
            }
        }
    }

    /// The base, or null if it is the `Class` object that stands in for the holder of a static field.
    fn unless_static(&mut self, base: Value, offset: Value) -> Value {
        let Some(class) = self.vm.mirror_class() else { return base };
        let mut emit = self.emit();
        let (null, least) = (emit.constant(Constant::Null), emit.constant(Constant::Long(LEAST_STATIC_OFFSET)));
        let is_near = emit.compare(Comparison::Less, offset, least);
        let is_mirror = emit.condition(Op::InstanceOf { class, if_null: false }, &[base]);
        let if_far = emit.select(is_mirror, null, base);
        emit.select(is_near, base, if_far)
    }

    fn atomic(&mut self, op: AtomicOp, ty: BasicType, args: &[Value]) -> Value {
        let (access, mut operands) = self.unsafe_place(ty, MemoryOrder::Volatile, args);
        operands.extend(&args[3..]);
        self.effect(Op::Atomic(op, access), Type::from(ty), &operands)
    }
}
