//! Calls into the runtime, and the rare paths that make them.

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, DebugTag, FuncRef, Inst, InstBuilder};
use optimizer::ir::{Origin, Value};
use runtime::Thread;
use runtime::threads::JavaFrame;
use runtime::threads::compiled::CallSite;

use super::Lowerer;
use crate::assembler::{Role, transfer_offset};
use crate::ids::Names;
use crate::stubs::{self, Stubs};
use crate::support::{Description, Service};

/// The stubs, as far as this function has named them.
pub struct Imports {
    pub stubs: Stubs,
    service: Option<FuncRef>,
    remember: Option<FuncRef>,
}

impl Imports {
    pub fn new(stubs: Stubs) -> Imports {
        Imports { stubs, service: None, remember: None }
    }
}

impl Lowerer<'_> {
    /// Gives a description a cell, and returns the number of that.
    pub(super) fn keep(&mut self, description: Description) -> usize {
        self.lowered.descriptions.push(description);
        self.lowered.descriptions.len() - 1
    }

    /// Names a cell in the thread's `request`, and returns the thread.
    pub(super) fn set_request(&mut self, cell: usize) -> clif::Value {
        let (thread, address) = (self.asm.thread(), self.asm.cell(cell));
        let address = self.asm.ins().ireduce(I32, address);
        self.asm.store(address, thread, Thread::REQUEST_OFFSET);
        thread
    }

    pub(super) fn request(&mut self, service: Service, args: &[clif::Value]) -> Inst {
        let service = self.keep(Description::Service(service));
        let thread = self.set_request(service);
        args.iter().enumerate().for_each(|(index, &arg)| self.asm.store(arg, thread, transfer_offset(index)));
        let Imports { stubs, service, .. } = &mut self.imports;
        let stub = *service.get_or_insert_with(|| self.asm.import(stubs.service, stubs::preserving(&[])));
        self.asm.ins().call(stub, &[])
    }

    pub(super) fn service_result(&mut self, ty: clif::Type) -> clif::Value {
        self.asm.load_thread(ty, transfer_offset(0))
    }

    pub(super) fn remember(&mut self, slot: clif::Value) {
        let Imports { stubs, remember, .. } = &mut self.imports;
        let stub = *remember.get_or_insert_with(|| self.asm.import(stubs.remember, stubs::preserving(&[I64])));
        self.asm.ins().call(stub, &[slot]);
    }

    /// Records what a walk of the stack finds at a call.
    pub(super) fn describe_call(&mut self, call: Inst, origin: Origin, references: Box<[i32]>) {
        let scopes = &self.graph.scopes;
        let origins = std::iter::successors(Some(origin), |origin| scopes[origin.scope].caller);
        let scopes = origins
            .map(|origin| JavaFrame { method: scopes[origin.scope].method.handle(), offset: origin.offset })
            .collect();
        self.asm.builder.func.debug_tags.set(call, [DebugTag::User(self.lowered.sites.len() as u32)]);
        self.lowered.sites.push(Some(CallSite { offset: 0, return_address: 0, references, scopes }));
    }

    /// Asks for a service at a safepoint. The references must have been spilled.
    pub(super) fn request_at(&mut self, node: Value, service: Service, args: &[clif::Value]) {
        let call = self.request(service, args);
        self.describe_call(call, self.graph[node].origin, self.spilled_slots());
    }

    /// Joins the current block, which has a node's result, with `slow`, which gets the result from a service.
    pub(super) fn rejoin(
        &mut self,
        node: Value,
        slow: clif::Block,
        service: Service,
        args: &[clif::Value],
        result: Option<clif::Value>,
    ) -> Option<clif::Value> {
        self.keep_across(node);
        let can_throw = !matches!(service, Service::Poll | Service::Lock);
        self.detour(slow, result, |lowerer| {
            lowerer.request_at(node, service, args);
            if can_throw {
                let exception = lowerer.pending_exception();
                lowerer.throw_if(exception, node, None);
            } else {
                lowerer.leave_if_invalid(node);
            }
        })
    }

    /// Joins the current block with `slow`, which saves the references, does `work` and reloads them. If there is a
    /// `result`, the work leaves its own as a service does.
    pub(super) fn detour(
        &mut self,
        slow: clif::Block,
        result: Option<clif::Value>,
        work: impl FnOnce(&mut Self),
    ) -> Option<clif::Value> {
        let (done, mut held) = (self.asm.next_block(), self.held.clone());
        for held in &held.references {
            held.register.into_iter().for_each(|register| self.assign_reference(held.value, register));
        }
        self.asm.jump(done, result.as_slice());
        self.asm.switch_to(slow);
        self.spill();
        work(self);
        for held in held.references.iter().filter(|held| held.register.is_some()) {
            let reloaded = self.load_slot(held.value);
            self.assign_reference(held.value, reloaded);
        }
        let served = result.map(|_| self.service_result(I64));
        self.asm.jump(done, served.as_slice());
        self.asm.switch_to(done);
        for held in held.references.iter_mut().filter(|held| held.register.is_some()) {
            held.register = Some(self.read_reference(held.value));
        }
        held.forget_object_constants();
        self.held = held;
        self.note_saved();
        result.map(|_| self.asm.read(Role::Result(0), I64))
    }
}
