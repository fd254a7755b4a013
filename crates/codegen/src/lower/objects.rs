//! The inline paths of allocation and locking, and of the checks that the runtime has nothing to do.

use classfile::BasicType;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use cranelift_module::FuncId;
use heap::Mutator;
use heap::layout::{
    ARRAY_ELEMENTS_OFFSET, ARRAY_LENGTH_OFFSET, CLASS_ID_OFFSET, LOCK_WORD_OFFSET, OBJECT_ALIGNMENT, array_size,
};
use optimizer::ir::{Access, Graph, Location, Op, Value};
use runtime::meta::ClassInfo;
use runtime::objects::boxes::lowest_cached;
use runtime::threads::locks::{MAX_REENTRIES, ONE_ENTRY, TAG_BITS};
use runtime::{Class, Thread};

use super::Lowerer;
use crate::stubs;
use crate::support::Service;

impl Lowerer<'_> {
    /// Takes memory from the thread's buffer, which is zeroed, and gives it its class.
    fn bump(&mut self, class: Class, size: clif::Value, slow: clif::Block) -> clif::Value {
        let (asm, [top, end]) =
            (&mut self.asm, [Mutator::TOP_OFFSET, Mutator::END_OFFSET].map(|offset| Thread::MUTATOR_OFFSET + offset));
        let thread = asm.thread();
        let object = asm.load(I64, thread, top);
        let (next, end) = (asm.ins().iadd(object, size), asm.load(I64, thread, end));
        asm.require(IntCC::UnsignedLessThanOrEqual, next, end, slow);
        asm.store(next, thread, top);
        let class = asm.handle(I32, class);
        asm.store(class, object, CLASS_ID_OFFSET);
        object
    }

    pub(super) fn new_instance(&mut self, node: Value, class: Class, size: u32) -> Option<clif::Value> {
        let (slow, size) = (self.asm.cold_block(), self.asm.int(I64, size.into()));
        let object = self.bump(class, size, slow);
        let object = self.rejoin(node, slow, Service::New(class), &[], Some(object));
        self.publish();
        object
    }

    pub(super) fn new_array(&mut self, node: Value, class: Class, element: BasicType) -> Option<clif::Value> {
        let (count, shift) = (self.graph[node].args[0], element.size().ilog2());
        let (slow, length) = (self.asm.cold_block(), self.get(count));
        let size = match self.graph.as_integer(count) {
            Some(count) => self.asm.address(array_size(shift, count as u32)),
            None => {
                let count = self.asm.ins().uextend(I64, length);
                let bytes = self.asm.scale(count, shift);
                let padded = self.asm.ins().iadd_imm_u(bytes, (ARRAY_ELEMENTS_OFFSET + OBJECT_ALIGNMENT - 1) as i64);
                self.asm.ins().band_imm_s(padded, -(OBJECT_ALIGNMENT as i64))
            }
        };
        let array = self.bump(class, size, slow);
        self.asm.store(length, array, ARRAY_LENGTH_OFFSET);
        let service = Service::NewArray(class.component().expect("it is an array class"));
        let array = self.rejoin(node, slow, service, &[length], Some(array));
        self.publish();
        array
    }

    pub(super) fn boxed(&mut self, node: Value, class: Class, field: Access, cached: u32) -> Option<clif::Value> {
        let Location::Field { offset, .. } = field.location else { unreachable!("a box has a field") };
        let cache = self.graph.as_constant(self.graph[node].args[1]).expect("the cache is a constant");
        let (args, [slow, shared, done]) = (
            [self.get(self.graph[node].args[0])],
            [self.asm.cold_block(), self.asm.next_block(), self.asm.next_block()],
        );
        let index = self.asm.ins().iadd_imm_s(args[0], -lowest_cached(field.ty));
        let is_cached = self.asm.compare_with(IntCC::UnsignedLessThan, index, cached.into());
        self.asm.leave_if(is_cached, shared);
        let size = self.asm.address(class.shape().instance_size());
        let (own, bits) = (self.bump(class, size, slow), self.stored_bits(field.ty, args[0]));
        self.asm.store(bits, own, offset as usize);
        self.publish();
        self.asm.jump(done, &[own]);
        self.asm.switch_to(shared);
        let index = if field.ty == BasicType::Long { index } else { self.asm.ins().uextend(I64, index) };
        let (cache, offset) = (self.constant(cache), self.asm.scale(index, BasicType::Reference.size().ilog2()));
        let element = self.asm.ins().iadd(cache, offset);
        let cached = self.asm.load_reference(element, ARRAY_ELEMENTS_OFFSET);
        self.asm.jump(done, &[cached]);
        let boxed = self.asm.join(done, I64);
        self.rejoin(node, slow, Service::Box(field.ty), &args, Some(boxed))
    }

    /// The object, the address of its lock word, the word, and the thread's token.
    fn lock_word(&mut self, node: Value) -> [clif::Value; 4] {
        let object = self.get(self.graph[node].args[0]);
        let (address, word) =
            (self.asm.ins().iadd_imm_u(object, LOCK_WORD_OFFSET as i64), self.asm.load(I32, object, LOCK_WORD_OFFSET));
        [object, address, word, self.asm.load_thread(I32, Thread::LOCK_TOKEN_OFFSET)]
    }

    /// Counts one entry more or less in a thin lock that the thread holds, unless the count is at its limit.
    fn count_entry(&mut self, [_, address, word, token]: [clif::Value; 4], change: i64, slow: clif::Block) {
        // Rotated, any other owner or tag is a large number.
        let difference = self.asm.ins().bxor(word, token);
        let entries = self.asm.ins().rotr_imm_u(difference, i64::from(TAG_BITS));
        let is_own = self.asm.compare_with(IntCC::UnsignedLessThan, entries, MAX_REENTRIES.into());
        self.asm.leave_unless(is_own, slow);
        let counted = self.asm.ins().iadd_imm_s(word, change * i64::from(ONE_ENTRY));
        self.asm.store(counted, address, 0);
    }

    /// Fills `block` with a call of a stub that deals with a monitor, and goes on there if that has not done the job.
    fn try_monitor(&mut self, block: clif::Block, stub: FuncId, address: clif::Value, done: clif::Block) {
        self.asm.switch_to(block);
        let stub = self.asm.import(stub, stubs::preserving(&[I64]));
        self.asm.ins().call(stub, &[address]);
        let has_failed = self.service_result(I32);
        self.asm.leave_unless(has_failed, done);
    }

    pub(super) fn lock(&mut self, node: Value) {
        let lock @ [object, address, word, token] = self.lock_word(node);
        let (taken, slow, done) = (self.asm.next_block(), self.asm.cold_block(), self.asm.next_block());
        self.asm.leave_if(word, taken);
        let found = self.target.compare_and_swap(&mut self.asm, address, word, token);
        self.asm.branch(found, slow, done);
        self.asm.switch_to(taken);
        let inflated = self.asm.cold_block();
        self.count_entry(lock, 1, inflated);
        self.asm.jump(done, &[]);
        self.try_monitor(inflated, self.imports.stubs.enter_monitor, address, done);
        self.asm.jump(slow, &[]);
        self.asm.switch_to(done);
        self.rejoin(node, slow, Service::Lock, &[object], None);
    }

    pub(super) fn unlock(&mut self, node: Value) {
        let lock @ [object, address, word, token] = self.lock_word(node);
        let (nested, slow, done) = (self.asm.next_block(), self.asm.cold_block(), self.asm.next_block());
        let is_held_once = self.asm.ins().icmp(IntCC::Equal, word, token);
        self.asm.leave_unless(is_held_once, nested);
        let unlocked = self.asm.int(I32, 0);
        self.target.ordered_store(&mut self.asm, unlocked, address, false);
        self.asm.jump(done, &[]);
        self.asm.switch_to(nested);
        self.count_entry(lock, -1, slow);
        self.asm.jump(done, &[]);
        self.try_monitor(slow, self.imports.stubs.exit_monitor, address, done);
        // If it throws, the method is left at once, so no reference needs to survive.
        let call = self.request(Service::Unlock, &[object]);
        self.describe_call(call, self.graph[node].origin, Box::default());
        let (exception, unwind) = (self.pending_exception(), self.unwind_block());
        self.asm.branch(exception, unwind, done);
        self.asm.switch_to(done);
    }

    pub(super) fn mirror_of(&mut self, node: Value) -> Option<clif::Value> {
        let (object, slow) = (self.get(self.graph[node].args[0]), self.asm.cold_block());
        let class = self.class_of(object);
        let root = self.asm.load_handle(class, ClassInfo::MIRROR_OFFSET);
        let mirror = self.asm.load_reference(root, 0);
        self.asm.leave_unless(mirror, slow);
        self.rejoin(node, slow, Service::Mirror, &[object], Some(mirror))
    }

    pub(super) fn current_thread(&mut self) -> clif::Value {
        let thread = self.asm.thread();
        self.asm.load_reference(thread, Thread::OBJECT_OFFSET)
    }

    pub(super) fn poll(&mut self, node: Value) {
        self.stress(node);
        let (slow, flag) = (self.asm.cold_block(), self.asm.load_thread(I32, Thread::POLL_OFFSET));
        self.asm.leave_if(flag, slow);
        self.rejoin(node, slow, Service::Poll, &[], None);
    }

    /// A method that calls nothing cannot overflow the stack, nor keep a safepoint waiting except in a loop. Nor may
    /// code throw as it takes over a frame, past that frame's handlers: the interpreter checks the stack for it.
    pub(super) fn check_stack(&mut self) {
        if self.liveness.has_calls && self.job.unit.osr.is_none() {
            self.held.references.retain(|held| self.liveness.is_live_in(held.value, Graph::START));
            let mut first = self.graph[Graph::START].nodes.iter().copied();
            let prologue = first.find(|&node| self.graph[node].op == Op::Prologue);
            prologue.into_iter().for_each(|node| self.stress(node));
            let (slow, pointer) = (self.asm.cold_block(), self.asm.ins().get_stack_pointer(I64));
            let limit = self.asm.load_thread(I64, Thread::ENTRY_LIMIT_OFFSET);
            let has_room = self.asm.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, pointer, limit);
            self.asm.leave_unless(has_room, slow);
            self.detour(slow, None, |lowerer| {
                let call = lowerer.request(Service::Prologue, &[]);
                lowerer.describe_call(call, Default::default(), lowerer.spilled_slots());
                let (exception, unwind) = (lowerer.pending_exception(), lowerer.unwind_block());
                lowerer.asm.leave_if(exception, unwind);
                prologue.into_iter().for_each(|node| lowerer.leave_if_invalid(node));
            });
        }
    }
}
