//! A cursor into a Cranelift function, with short names for what every part of lowering emits.
//!
//! Cranelift runs at `opt_level=none`: it selects instructions and allocates registers, and moves nothing.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    Block, BlockArg, ExtFuncData, ExternalName, FuncRef, Function, GlobalValueData, Inst, InstBuilder, MemFlagsData,
    Opcode, Signature, Type, UserExternalName, Value,
};
use cranelift_codegen::isa::CallConv;
use cranelift_module::FuncId;
use heap::layout::REFERENCE_SHIFT;
use runtime::{Id, Thread, arena};
use smallvec::SmallVec;

use crate::abi;
use crate::relocatable::Base;

pub struct Assembler<'f> {
    pub cursor: FuncCursor<'f>,
}

impl<'f> Assembler<'f> {
    /// Starts the function's first block, and returns its parameters.
    pub fn start(function: &'f mut Function) -> (Assembler<'f>, Vec<Value>) {
        let types: Vec<Type> = function.signature.params.iter().map(|param| param.value_type).collect();
        let mut asm = Assembler { cursor: FuncCursor::new(function) };
        let block = asm.block();
        asm.switch_to(block);
        let params = types.into_iter().map(|ty| asm.param(block, ty)).collect();
        (asm, params)
    }

    pub fn ins(&mut self) -> impl InstBuilder<'_> {
        self.cursor.ins()
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.cursor.func.dfg.value_type(value)
    }

    pub fn block(&mut self) -> Block {
        self.cursor.func.dfg.make_block()
    }

    /// A block that is laid out after all the others.
    pub fn cold_block(&mut self) -> Block {
        let block = self.block();
        self.cursor.func.layout.set_cold(block);
        block
    }

    /// A block that is cold if the current one is.
    pub fn next_block(&mut self) -> Block {
        if self.cursor.func.layout.is_cold(self.current()) { self.cold_block() } else { self.block() }
    }

    pub fn param(&mut self, block: Block, ty: Type) -> Value {
        self.cursor.func.dfg.append_block_param(block, ty)
    }

    pub fn current(&self) -> Block {
        self.cursor.current_block().expect("the cursor is always in a block")
    }

    pub fn switch_to(&mut self, block: Block) {
        if !self.cursor.func.layout.is_block_inserted(block) {
            self.cursor.func.layout.append_block(block);
        }
        self.cursor.goto_bottom(block);
    }

    pub fn jump(&mut self, to: Block, args: &[Value]) {
        let args: SmallVec<[BlockArg; 8]> = args.iter().map(|&arg| arg.into()).collect();
        self.ins().jump(to, &args);
    }

    /// Cranelift lets `if_false` follow directly, unless it is cold.
    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        self.ins().brif(condition, if_true, &[], if_false, &[]);
    }

    /// Goes on in a new block, unless the condition holds.
    pub fn leave_if(&mut self, condition: Value, to: Block) {
        let next = self.next_block();
        self.branch(condition, to, next);
        self.switch_to(next);
    }

    /// Goes on in a new block if the condition holds.
    pub fn leave_unless(&mut self, condition: Value, to: Block) {
        let next = self.next_block();
        self.branch(condition, next, to);
        self.switch_to(next);
    }

    /// The low bits of `value` that fit the type.
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.ins().iconst(ty, value & (u64::MAX >> (64 - ty.bits())) as i64)
    }

    pub fn address(&mut self, address: usize) -> Value {
        self.int(I64, address as i64)
    }

    /// The address of something in an arena. Unless it is the same in every run, it is left to be relocated.
    pub fn metadata(&mut self, address: u32) -> Value {
        match arena::is_from_snapshot(address) {
            true => self.address(address as usize),
            false => self.symbol(Base::Metadata, address as usize),
        }
    }

    /// A handle's 32 bits, in a value of either integer type.
    pub fn handle(&mut self, ty: Type, handle: impl Id) -> Value {
        match ty {
            I32 if arena::is_from_snapshot(handle.bits()) => self.int(I32, handle.bits().into()),
            I32 => {
                let address = self.metadata(handle.bits());
                self.ins().ireduce(I32, address)
            }
            _ => self.metadata(handle.bits()),
        }
    }

    fn symbol(&mut self, base: Base, address: usize) -> Value {
        let func = &mut *self.cursor.func;
        let name =
            ExternalName::user(func.declare_imported_user_function(UserExternalName::new(1, base.id().as_u32())));
        let offset = (address.wrapping_sub(base.address()) as i64).into();
        // Metadata lies within 2 GB of the code, so one instruction relative to it gives the address.
        let symbol = func.create_global_value(GlobalValueData::Symbol {
            name,
            offset,
            colocated: base == Base::Metadata,
            tls: false,
        });
        self.ins().symbol_value(I64, symbol)
    }

    pub fn compare_with_handle(&mut self, condition: IntCC, left: Value, right: impl Id) -> Value {
        let right = self.handle(self.type_of(left), right);
        self.ins().icmp(condition, left, right)
    }

    pub fn compare_with(&mut self, condition: IntCC, left: Value, right: i64) -> Value {
        let right = self.int(self.type_of(left), right);
        self.ins().icmp(condition, left, right)
    }

    pub fn load(&mut self, ty: Type, base: Value, offset: usize) -> Value {
        self.ins().load(ty, MemFlagsData::trusted(), base, offset as i32)
    }

    /// Loads the 32-bit address of a piece of metadata.
    pub fn load_handle(&mut self, base: Value, offset: usize) -> Value {
        self.ins().uload32(MemFlagsData::trusted(), base, offset as i32)
    }

    pub fn load_reference(&mut self, base: Value, offset: usize) -> Value {
        let bits = self.load_handle(base, offset);
        self.expand(bits)
    }

    /// From a zero-extended compressed reference to its address.
    pub fn expand(&mut self, bits: Value) -> Value {
        self.ins().ishl_imm_u(bits, i64::from(REFERENCE_SHIFT))
    }

    /// An address that is still in use has not been passed by a collection, and nor have the bits that it came from.
    pub fn compress(&mut self, address: Value) -> Value {
        let dfg = &self.cursor.func.dfg;
        let expansion = dfg.value_def(address).inst().filter(|&inst| dfg.insts[inst].opcode() == Opcode::Ishl);
        let bits = expansion.map(|inst| dfg.inst_args(inst)[0]);
        let bits = bits.unwrap_or_else(|| self.ins().ushr_imm_u(address, i64::from(REFERENCE_SHIFT)));
        self.ins().ireduce(I32, bits)
    }

    pub fn store(&mut self, value: Value, base: Value, offset: usize) {
        self.ins().store(MemFlagsData::trusted(), value, base, offset as i32);
    }

    /// Asked for at each use, so that it takes no second register.
    pub fn thread(&mut self) -> Value {
        self.ins().get_pinned_reg(I64)
    }

    pub fn load_thread(&mut self, ty: Type, offset: usize) -> Value {
        let thread = self.thread();
        self.load(ty, thread, offset)
    }

    pub fn import(&mut self, function: FuncId, signature: Signature) -> FuncRef {
        let func = &mut *self.cursor.func;
        let name = func.declare_imported_user_function(UserExternalName::new(0, function.as_u32()));
        let signature = func.import_signature(signature);
        func.import_function(ExtFuncData {
            name: ExternalName::user(name),
            signature,
            colocated: true,
            patchable: false,
        })
    }

    pub fn call_at(&mut self, address: Value, signature: Signature, args: &[Value]) -> Inst {
        let signature = self.cursor.func.import_signature(signature);
        self.ins().call_indirect(signature, address, args)
    }

    /// Calls an `extern "C"` function.
    pub fn call_rust(&mut self, function: usize, args: &[Value], results: &[Type]) -> SmallVec<[Value; 2]> {
        let params: SmallVec<[Type; 8]> = args.iter().map(|&arg| self.type_of(arg)).collect();
        let signature = abi::signature(CallConv::SystemV, params, results.iter().copied());
        let address = self.symbol(Base::Executable, function);
        let call = self.call_at(address, signature, args);
        self.results(call).into()
    }

    pub fn results(&self, call: Inst) -> &[Value] {
        self.cursor.func.dfg.inst_results(call)
    }
}

/// Where a word of the transfer buffer lies in the thread.
pub fn transfer_offset(index: usize) -> usize {
    Thread::TRANSFER_OFFSET + index * size_of::<u64>()
}
