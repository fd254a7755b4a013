//! Calls of Java methods, of leaf routines, and of the services that can run Java code.

use classfile::InvokeKind;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use optimizer::ir::{Op, RuntimeCall, Value};
use optimizer::vm::Dispatch;
use regcode::Intrinsic;
use runtime::linking::handles::{FORM_ENTRY, HANDLE_FORM, MEMBER_TARGET, METHOD_HANDLE, target_offset};
use runtime::meta::supertypes::InterfaceEntry;
use runtime::meta::{ClassInfo, InitState, MethodState};
use runtime::{Class, KnownMethod, Method};

use super::exits::Catcher;
use super::{Lowerer, Values, machine_type};
use crate::abi::{self, CODE_START, Place, Places};
use crate::assembler::transfer_offset;
use crate::ids::Names;
use crate::support::Service;
use crate::support::unlinked::UnlinkedSite;

static INVOKE_BASIC: KnownMethod = METHOD_HANDLE.only_method("invokeBasic");

impl Lowerer<'_> {
    /// Goes on where the node has not thrown.
    pub(super) fn call(&mut self, node: Value, catcher: Catcher) -> Option<clif::Value> {
        let (args, ty) = (self.args(node), machine_type(self.graph[node].ty));
        self.keep_across(node);
        match self.graph[node].op {
            Op::Call(method, dispatch) => self.call_java(node, method.handle(), dispatch, args, catcher),
            Op::Initialize(class) => {
                self.initialize(node, class.handle(), catcher);
                None
            }
            Op::Runtime(call) => {
                self.spill();
                self.request_at(node, self.service_for(node, call), &args);
                let exception = self.pending_exception();
                self.throw_if(exception, node, catcher);
                ty.map(|ty| self.service_result(ty))
            }
            op => unreachable!("{op:?} is no call"),
        }
    }

    fn service_for(&self, node: Value, call: RuntimeCall) -> Service {
        let node = &self.graph[node];
        match call {
            RuntimeCall::ThrowNullPointer => Service::NullPointer,
            RuntimeCall::ThrowOutOfBounds => Service::OutOfBounds,
            RuntimeCall::ThrowDivisionByZero => Service::DivisionByZero,
            RuntimeCall::ThrowNegativeSize => Service::NegativeSize,
            RuntimeCall::ThrowClassCast(class) => Service::ClassCast(class.handle()),
            RuntimeCall::ThrowArrayStore => Service::ArrayStore,
            RuntimeCall::Unlinked(what, index) => Service::Unlinked(Box::new(UnlinkedSite {
                what,
                method: self.graph.site(node.origin).method.handle(),
                index,
                offset: node.origin.offset,
                arguments: node.args.iter().filter_map(|&arg| self.graph[arg].ty.kind()).collect(),
                result: node.ty.kind(),
                runs: 0.into(),
                dispatch: Default::default(),
            })),
        }
    }

    fn initialize(&mut self, node: Value, class: Class, catcher: Catcher) {
        let (slow, cell) = (self.asm.cold_block(), self.asm.metadata(class.init_cell().as_ptr() as usize as u32));
        let state = self.load_acquire(I8, cell);
        let is_done = self.asm.compare_with(IntCC::Equal, state, InitState::Initialized as i64);
        self.asm.leave_unless(is_done, slow);
        self.detour(slow, None, |lowerer| {
            lowerer.request_at(node, Service::Initialize(class), &[]);
            let exception = lowerer.pending_exception();
            lowerer.throw_if(exception, node, catcher);
        });
    }

    fn call_java(
        &mut self,
        node: Value,
        method: Method,
        dispatch: Dispatch,
        mut args: Values,
        catcher: Catcher,
    ) -> Option<clif::Value> {
        let graph = self.graph;
        self.spill();
        // A call can throw at two places, which must both find the references in their slots.
        let thrown = self.throw_target(node, catcher);
        let callee = match dispatch {
            Dispatch::Static | Dispatch::Direct => self.asm.handle(I64, method),
            Dispatch::Virtual => self.look_up(node, method, method.holder(), args[0], thrown),
            Dispatch::Interface(named) => self.look_up(node, method, named.handle(), args[0], thrown),
            Dispatch::InvokeBasic => self.form_of(args[0]),
            Dispatch::LinkTo(kind) => {
                let member = args.pop().expect("a linker's last argument is the member");
                let target = self.asm.load_handle(member, target_offset(method));
                if kind.has_receiver() { self.linked_target(node, kind, target, args[0], thrown) } else { target }
            }
        };
        let (mut places, mut registers) = (Places::default(), Values::from_slice(&[callee]));
        for (kind, arg) in graph[node].args.iter().filter_map(|&arg| graph[arg].ty.kind()).zip(args) {
            match places.next(kind) {
                Place::Register(_) => registers.push(arg),
                Place::Transfer(index) => {
                    let thread = self.asm.thread();
                    self.asm.store(arg, thread, transfer_offset(index));
                }
            }
        }
        let signature =
            abi::java_signature(registers[1..].iter().map(|&arg| self.asm.type_of(arg)), machine_type(graph[node].ty));
        let entry = self.asm.load_handle(callee, MethodState::ENTRY_OFFSET);
        let code = self.asm.ins().iadd_imm_u(entry, CODE_START as i64);
        let call = self.asm.call_at(code, signature, &registers);
        self.describe_call(call, graph[node].origin, self.spilled_slots());
        let results = Values::from_slice(self.asm.results(call));
        self.asm.leave_if(results[0], thrown);
        results.get(1).copied()
    }

    /// Finds a method in the receiver's tables. An empty slot is the runtime's to fill, or to throw for.
    fn look_up(
        &mut self,
        node: Value,
        method: Method,
        named: Class,
        receiver: clif::Value,
        thrown: clif::Block,
    ) -> clif::Value {
        let (class, slow, done) = (self.class_of(receiver), self.asm.cold_block(), self.asm.next_block());
        if named != method.holder() {
            self.require_interface(class, named, slow);
        }
        let found = match method.vtable_index() {
            Some(index) => self.asm.load_handle(class, ClassInfo::VTABLE_OFFSET + index as usize * size_of::<u32>()),
            None => {
                let entry = self.require_interface(class, method.holder(), slow);
                let methods = self.asm.load_handle(entry, InterfaceEntry::METHODS_OFFSET);
                self.asm.load_handle(methods, method.index() as usize * size_of::<u32>())
            }
        };
        self.asm.leave_unless(found, slow);
        self.asm.jump(done, &[found]);
        self.asm.switch_to(slow);
        let method = self.asm.handle(I64, method);
        let selected = self.select_method(node, Some(named), method, receiver, thrown);
        self.asm.jump(done, &[selected]);
        self.asm.join(done, I64)
    }

    /// The class's entry for an interface.
    fn require_interface(&mut self, class: clif::Value, interface: Class, otherwise: clif::Block) -> clif::Value {
        let entry = self.interface_entry(class, interface);
        let found = self.asm.load(I32, entry, InterfaceEntry::INTERFACE_OFFSET);
        let has_it = self.asm.compare_with_handle(IntCC::Equal, found, interface);
        self.asm.leave_unless(has_it, otherwise);
        entry
    }

    fn select_method(
        &mut self,
        node: Value,
        named: Option<Class>,
        method: clif::Value,
        receiver: clif::Value,
        thrown: clif::Block,
    ) -> clif::Value {
        self.request_at(node, Service::Select { named }, &[receiver, method]);
        let selected = self.service_result(I64);
        self.asm.leave_unless(selected, thrown);
        selected
    }

    /// The method of a handle's lambda form.
    fn form_of(&mut self, handle: clif::Value) -> clif::Value {
        let form = self.asm.load_reference(handle, HANDLE_FORM.get().offset());
        let member = self.asm.load_reference(form, FORM_ENTRY.get().offset());
        self.asm.load_handle(member, MEMBER_TARGET.get().offset())
    }

    fn linked_target(
        &mut self,
        node: Value,
        kind: InvokeKind,
        target: clif::Value,
        receiver: clif::Value,
        thrown: clif::Block,
    ) -> clif::Value {
        // A handle can have `invokeBasic` itself as its target.
        let (is_basic, basic, done) = (
            self.asm.compare_with_handle(IntCC::Equal, target, INVOKE_BASIC.get()),
            self.asm.cold_block(),
            self.asm.next_block(),
        );
        self.asm.leave_if(is_basic, basic);
        let target =
            if kind == InvokeKind::Special { target } else { self.select_method(node, None, target, receiver, thrown) };
        self.asm.jump(done, &[target]);
        self.asm.switch_to(basic);
        let form = self.form_of(receiver);
        self.asm.jump(done, &[form]);
        self.asm.join(done, I64)
    }

    pub(super) fn leaf(&mut self, node: Value, routine: Intrinsic) -> Option<clif::Value> {
        let mut args = self.args(node);
        if routine == Intrinsic::IsInstance {
            return Some(self.is_instance(args[0], args[1]));
        }
        args.insert(0, self.asm.thread());
        let address =
            runtime::intrinsics::leaf::address(routine).expect("the optimizer names only routines that exist");
        self.asm.call_rust(address, &args, machine_type(self.graph[node].ty).as_slice()).first().copied()
    }
}
