//! Cranelift's `FunctionBuilder`, with short names for what every part of lowering emits.
//!
//! A value with several definitions is a `Variable`, and the builder makes the block parameters that merge them.
//! Cranelift runs at `opt_level=none`: it selects instructions and allocates registers, and moves nothing.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    Block, ExtFuncData, ExternalName, FuncRef, Function, GlobalValueData, Inst, InstBuilder, MemFlagsData, Opcode,
    SigRef, Signature, StackSlotData, StackSlotKind, Type, UserExternalName, Value,
};
use cranelift_codegen::isa::{CallConv, TargetFrontendConfig};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_module::FuncId;
use heap::layout::REFERENCE_SHIFT;
use regcode::Reg;
use runtime::{Id, Thread, arena};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use target_lexicon::PointerWidth;

use crate::abi;
use crate::relocatable::Base;
use crate::support::Cell;

/// What a variable stands for. The builder keeps a table of all blocks for each, so a role serves again at every merge.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// A local slot or stack entry, if the value is one. The number tells apart a block's parameters of one name.
    Register(Option<Reg>, u32),
    /// The reference that is saved at this offset.
    Reference(i32),
    /// An outcome of the branches within one node's code.
    Result(u32),
}

pub struct Assembler<'f> {
    pub builder: FunctionBuilder<'f>,
    variables: FxHashMap<(Role, Type), Variable>,
}

impl<'f> Assembler<'f> {
    /// Starts the function's first block, and returns its parameters.
    pub fn start(function: &'f mut Function, context: &'f mut FunctionBuilderContext) -> (Assembler<'f>, Vec<Value>) {
        let mut asm = Assembler { builder: FunctionBuilder::new(function, context), variables: FxHashMap::default() };
        let block = asm.block();
        asm.builder.append_block_params_for_function_params(block);
        asm.switch_to(block);
        let params = asm.builder.block_params(block).to_vec();
        (asm, params)
    }

    pub fn finish(mut self) {
        self.builder.seal_all_blocks();
        // It matters only to the builder's own stack maps, which would reload a reference at every use.
        self.builder.finalize(TargetFrontendConfig {
            default_call_conv: CallConv::SystemV,
            pointer_width: PointerWidth::U64,
            page_size_align_log2: 12,
        });
    }

    pub fn ins(&mut self) -> impl InstBuilder<'_> {
        self.builder.ins()
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.builder.func.dfg.value_type(value)
    }

    fn variable(&mut self, role: Role, ty: Type) -> Variable {
        *self.variables.entry((role, ty)).or_insert_with(|| self.builder.declare_var(ty))
    }

    pub fn assign(&mut self, role: Role, value: Value) {
        let variable = self.variable(role, self.type_of(value));
        self.builder.def_var(variable, value);
    }

    /// What was last assigned, on whichever path has led here.
    pub fn read(&mut self, role: Role, ty: Type) -> Value {
        let variable = self.variable(role, ty);
        self.builder.use_var(variable)
    }

    pub fn block(&mut self) -> Block {
        self.builder.create_block()
    }

    /// A block that is laid out after all the others.
    pub fn cold_block(&mut self) -> Block {
        let block = self.block();
        self.builder.set_cold_block(block);
        block
    }

    pub fn is_in_cold_block(&self) -> bool {
        self.builder.func.layout.is_cold(self.current())
    }

    /// A block that is cold if the current one is.
    pub fn next_block(&mut self) -> Block {
        if self.is_in_cold_block() { self.cold_block() } else { self.block() }
    }

    fn current(&self) -> Block {
        self.builder.current_block().expect("the builder is always in a block")
    }

    /// Starts a block, once every branch to it has been made.
    pub fn switch_to(&mut self, block: Block) {
        self.builder.switch_to_block(block);
        self.builder.seal_block(block);
    }

    /// Returns an empty block that the code so far leads to, which `switch_to_block` may take up later.
    pub fn suspend(&mut self) -> Block {
        if self.builder.func.layout.is_block_inserted(self.current()) {
            let rest = self.next_block();
            self.jump(rest, &[]);
            self.switch_to(rest);
        }
        self.current()
    }

    /// The results are each a [`Role::Result`].
    pub fn jump(&mut self, to: Block, results: &[Value]) {
        results.iter().zip(0..).for_each(|(&result, number)| self.assign(Role::Result(number), result));
        self.ins().jump(to, &[]);
    }

    /// Starts a block, and returns the result that each [`Self::jump`] to it has brought.
    pub fn join(&mut self, block: Block, ty: Type) -> Value {
        self.switch_to(block);
        self.read(Role::Result(0), ty)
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

    /// Like [`Self::leave_unless`] for a cold `otherwise`, which then does not come between even if this block is cold.
    pub fn require(&mut self, condition: IntCC, left: Value, right: Value, otherwise: Block) {
        let is_cold = self.is_in_cold_block();
        let flag = self.ins().icmp(if is_cold { condition.complement() } else { condition }, left, right);
        if is_cold { self.leave_if(flag, otherwise) } else { self.leave_unless(flag, otherwise) }
    }

    /// The low bits of `value` that fit the type.
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.ins().iconst(ty, value & (u64::MAX >> (64 - ty.bits())) as i64)
    }

    /// Cranelift would shift by zero too.
    pub fn scale(&mut self, value: Value, shift: u32) -> Value {
        if shift == 0 { value } else { self.ins().ishl_imm_u(value, i64::from(shift)) }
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

    /// The address of one of the code's own cells.
    pub fn cell(&mut self, number: usize) -> Value {
        self.symbol(Base::Cells, number * size_of::<Cell>())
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
        let func = &mut *self.builder.func;
        let name = ExternalName::user(func.declare_imported_user_function(UserExternalName::new(1, base as u32)));
        let offset = (address.wrapping_sub(base.address()) as i64).into();
        // Metadata and cells lie within 2 GB of the code, so one instruction relative to it gives the address.
        let symbol = func.create_global_value(GlobalValueData::Symbol {
            name,
            offset,
            colocated: base != Base::Executable,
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
        let dfg = &self.builder.func.dfg;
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
        let func = &mut *self.builder.func;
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
        let signature = self.builder.func.import_signature(signature);
        self.ins().call_indirect(signature, address, args)
    }

    pub fn import_signature(&mut self, signature: Signature) -> SigRef {
        self.builder.import_signature(signature)
    }

    /// The address of some words in the function's frame.
    pub fn stack_space(&mut self, bytes: usize) -> Value {
        let slot =
            self.builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, bytes as u32, 3));
        self.ins().stack_addr(I64, slot, 0)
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
        self.builder.func.dfg.inst_results(call)
    }
}

/// Where a word of the transfer buffer lies in the thread.
pub fn transfer_offset(index: usize) -> usize {
    Thread::TRANSFER_OFFSET + index * size_of::<u64>()
}
