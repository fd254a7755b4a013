//! Loads, stores and atomic operations, with their ordering and the write barrier.

use classfile::BasicType;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{self as clif, AtomicRmwOp, InstBuilder, MemFlagsData};
use heap::layout::{ARRAY_ELEMENTS_OFFSET, ARRAY_LENGTH_OFFSET, REFERENCE_SHIFT};
use optimizer::ir::{Access, AtomicOp, Fence, Location, Op, Type, Value};
use regcode::MemoryOrder;
use runtime::vm;

use super::Lowerer;

/// `Unsafe` may name an unaligned address.
const FLAGS: MemFlagsData = MemFlagsData::new().with_notrap();

#[derive(Clone, Copy)]
struct Address {
    /// The object, which for a raw access may be null.
    holder: Option<clif::Value>,
    base: clif::Value,
    offset: i32,
}

/// The type of the bits in memory.
fn stored_type(ty: BasicType) -> clif::Type {
    match ty {
        BasicType::Boolean | BasicType::Byte => I8,
        BasicType::Char | BasicType::Short => I16,
        BasicType::Int | BasicType::Reference => I32,
        BasicType::Long => I64,
        BasicType::Float => F32,
        BasicType::Double => F64,
    }
}

/// The address at which the young objects begin.
pub fn young_boundary() -> i64 {
    i64::from(vm().heap.young_boundary()) << REFERENCE_SHIFT
}

impl Lowerer<'_> {
    pub(super) fn array_length(&mut self, node: Value) -> clif::Value {
        let array = self.get(self.graph[node].args[0]);
        self.asm.load(I32, array, ARRAY_LENGTH_OFFSET)
    }

    pub(super) fn displace(&mut self, node: Value) -> clif::Value {
        let args = self.args(node);
        self.asm.ins().iadd(args[0], args[1])
    }

    /// Cranelift has no instruction that only uses a value. The cheapest that it keeps is a store to the frame.
    pub(super) fn blackhole(&mut self, node: Value) {
        for value in self.args(node) {
            let space = self.asm.stack_space(size_of::<u64>());
            self.asm.store(value, space, 0);
        }
    }

    pub(super) fn fill(&mut self, node: Value, element: BasicType) {
        /// # Safety
        /// The bytes must be elements of an array.
        unsafe extern "C" fn set_bytes(start: *mut u8, count: usize, byte: i32) {
            // SAFETY: the caller's promise.
            unsafe { start.write_bytes(byte as u8, count) }
        }
        let (start, args) = (self.address(node, Access::plain(element, Location::Element)), self.args(node));
        let (start, count) = (self.flat(start), self.asm.ins().uextend(I64, args[2]));
        let bytes = self.asm.ins().ishl_imm_u(count, i64::from(element.size().ilog2()));
        self.asm.call_rust(set_bytes as *const () as usize, &[start, bytes, args[3]], &[]);
    }

    /// Splits a constant off a `long`, if it is small enough for a displacement after scaling.
    fn split_offset(&self, value: Value) -> (Value, i32) {
        let node = &self.graph[self.graph.base(value)];
        let is_sum = node.op == Op::Binary(classfile::BinaryOp::Add) && node.ty == Type::Long;
        let constant = is_sum
            .then(|| self.graph.as_integer(node.args[1]))
            .flatten()
            .filter(|constant| constant.unsigned_abs() < 1 << 24);
        constant.map_or((value, 0), |constant| (node.args[0], constant as i32))
    }

    fn address(&mut self, node: Value, access: Access) -> Address {
        let args = &self.graph[node].args;
        if let Location::Static { address, .. } = access.location {
            return Address { holder: None, base: self.asm.metadata(address), offset: 0 };
        }
        let holder = self.get(args[0]);
        let (start, scale) = match access.location {
            Location::Field { offset, .. } => {
                return Address { holder: Some(holder), base: holder, offset: offset as i32 };
            }
            Location::Element | Location::CharOfBytes => (ARRAY_ELEMENTS_OFFSET as i32, access.ty.size().ilog2()),
            _ => (0, 0),
        };
        if let Some(index) = self.graph.as_integer(args[1]).filter(|index| index.unsigned_abs() < 1 << 24) {
            return Address { holder: Some(holder), base: holder, offset: start + ((index as i32) << scale) };
        }
        let (index, constant) = self.split_offset(args[1]);
        let mut index = self.get(index);
        if self.asm.type_of(index) == I32 {
            index = self.asm.ins().uextend(I64, index);
        }
        let index = self.asm.scale(index, scale);
        Address { holder: Some(holder), base: self.asm.ins().iadd(index, holder), offset: start + (constant << scale) }
    }

    fn flat(&mut self, address: Address) -> clif::Value {
        if address.offset == 0 {
            address.base
        } else {
            self.asm.ins().iadd_imm_s(address.base, i64::from(address.offset))
        }
    }

    pub(super) fn load_acquire(&mut self, ty: clif::Type, address: clif::Value) -> clif::Value {
        match self.target.loads_acquire() {
            true => self.asm.ins().load(ty, FLAGS, address, 0),
            false => self.asm.ins().atomic_load(ty, MemFlagsData::trusted(), address),
        }
    }

    /// From the integer bits in memory to a value.
    fn widen(&mut self, ty: BasicType, bits: clif::Value) -> clif::Value {
        match ty {
            BasicType::Boolean | BasicType::Char => self.asm.ins().uextend(I32, bits),
            BasicType::Byte | BasicType::Short => self.asm.ins().sextend(I32, bits),
            BasicType::Float | BasicType::Double => self.asm.ins().bitcast(stored_type(ty), MemFlagsData::new(), bits),
            BasicType::Int | BasicType::Long => bits,
            BasicType::Reference => {
                let bits = self.asm.ins().uextend(I64, bits);
                self.asm.expand(bits)
            }
        }
    }

    /// From a value to the integer bits in memory.
    pub(super) fn stored_bits(&mut self, ty: BasicType, value: clif::Value) -> clif::Value {
        match ty {
            BasicType::Reference => self.asm.compress(value),
            BasicType::Float | BasicType::Double => {
                self.asm.ins().bitcast(stored_type(ty).as_int(), MemFlagsData::new(), value)
            }
            BasicType::Int | BasicType::Long => value,
            _ => self.asm.ins().ireduce(stored_type(ty), value),
        }
    }

    pub(super) fn load(&mut self, node: Value, access: Access) -> clif::Value {
        let address @ Address { base, offset, .. } = self.address(node, access);
        if access.order >= MemoryOrder::AcquireRelease && !self.target.loads_acquire() {
            let address = self.flat(address);
            let bits = self.load_acquire(stored_type(access.ty).as_int(), address);
            return self.widen(access.ty, bits);
        }
        match access.ty {
            BasicType::Boolean => self.asm.ins().uload8(I32, FLAGS, base, offset),
            BasicType::Byte if self.unsigned.contains(&node) => self.asm.ins().uload8(I32, FLAGS, base, offset),
            BasicType::Short if self.unsigned.contains(&node) => self.asm.ins().uload16(I32, FLAGS, base, offset),
            BasicType::Byte => self.asm.ins().sload8(I32, FLAGS, base, offset),
            BasicType::Char => self.asm.ins().uload16(I32, FLAGS, base, offset),
            BasicType::Short => self.asm.ins().sload16(I32, FLAGS, base, offset),
            BasicType::Reference => {
                let bits = self.asm.ins().uload32(FLAGS, base, offset);
                self.asm.expand(bits)
            }
            ty => self.asm.ins().load(stored_type(ty), FLAGS, base, offset),
        }
    }

    pub(super) fn store(&mut self, node: Value, access: Access, barrier: bool) {
        let mut stored = self.graph[node].args[access.location.arguments()];
        if self.graph[stored].op == Op::Convert(access.ty)
            && matches!(access.ty, BasicType::Byte | BasicType::Char | BasicType::Short)
        {
            stored = self.graph[stored].args[0];
        }
        let (address, value) = (self.address(node, access), self.get(stored));
        if barrier {
            self.write_barrier(access, address, value);
        }
        let bits = match access.ty {
            ty if ty.size() < 4
                && let Some(constant) = self.graph.as_integer(stored) =>
            {
                self.asm.int(stored_type(ty), constant)
            }
            BasicType::Reference if self.graph.is_null(stored) => self.asm.int(I32, 0),
            BasicType::Float | BasicType::Double if access.order < MemoryOrder::AcquireRelease => value,
            ty => self.stored_bits(ty, value),
        };
        if access.order >= MemoryOrder::AcquireRelease {
            let flat = self.flat(address);
            self.target.ordered_store(&mut self.asm, bits, flat, access.order == MemoryOrder::Volatile);
        } else {
            self.asm.ins().store(FLAGS, bits, address.base, address.offset);
        }
    }

    pub(super) fn atomic(&mut self, node: Value, op: AtomicOp, access: Access) -> clif::Value {
        let address = self.address(node, access);
        let operands: super::Values =
            self.graph[node].args[access.location.arguments()..].iter().map(|&arg| self.get(arg)).collect();
        if access.ty == BasicType::Reference {
            // Remembering a slot that is not written after all does no harm.
            self.write_barrier(access, address, operands[operands.len() - 1]);
        }
        let bits: super::Values = operands.iter().map(|&operand| self.stored_bits(access.ty, operand)).collect();
        let (flat, ty, flags) = (self.flat(address), stored_type(access.ty), MemFlagsData::trusted());
        let old = match op {
            AtomicOp::CompareAndExchange => self.target.compare_and_swap(&mut self.asm, flat, bits[0], bits[1]),
            AtomicOp::Add => self.asm.ins().atomic_rmw(ty, flags, AtomicRmwOp::Add, flat, bits[0]),
            AtomicOp::Exchange => self.asm.ins().atomic_rmw(ty, flags, AtomicRmwOp::Xchg, flat, bits[0]),
        };
        self.widen(access.ty, old)
    }

    /// Remembers the slot if a young object is about to be stored into an old one.
    fn write_barrier(&mut self, access: Access, address: Address, value: clif::Value) {
        let Some(holder) = address.holder else { return };
        let (remember, done) = (self.asm.cold_block(), self.asm.next_block());
        // One branch, which is rarely taken: on the signs of both distances from the boundary.
        let boundary = self.asm.int(I64, -young_boundary());
        let [if_old, if_not_young] = [holder, value].map(|object| self.asm.ins().iadd(object, boundary));
        let both = self.asm.ins().band_not(if_old, if_not_young);
        let is_needed = self.asm.compare_with(IntCC::SignedLessThan, both, 0);
        self.asm.branch(is_needed, remember, done);
        self.asm.switch_to(remember);
        if access.location == Location::Raw {
            self.asm.leave_unless(holder, done);
        }
        // Whoever has put a young object in a field remembers it. A copy of elements may not, if it loses a race.
        if matches!(access.location, Location::Field { .. }) {
            let previous = self.asm.ins().load(I32, FLAGS, address.base, address.offset);
            let is_known =
                self.asm.compare_with(IntCC::UnsignedGreaterThanOrEqual, previous, vm().heap.young_boundary().into());
            self.asm.leave_if(is_known, done);
        }
        let slot = self.flat(address);
        self.remember(slot);
        self.asm.jump(done, &[]);
        self.asm.switch_to(done);
    }

    pub(super) fn publish(&mut self) {
        self.target.fence(&mut self.asm, Fence::Release);
    }
}
