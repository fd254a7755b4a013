//! Calls and returns between interpreted frames. `None` leaves the call to the driver.

use std::sync::atomic::Ordering::{Acquire, Relaxed};

use regcode::Intrinsic;
use runtime::threads::Record;
use runtime::{Class, Id, Method, Slot, intrinsics};

use super::cpu::{Cpu, Flow, Stop};
use crate::cells::{TypeCell, stored};
use crate::fusion::Port;
use crate::link::{SelectedCall, SiteCell};
use crate::op::Op;

/// Pushes a frame whose first registers are the caller's outgoing arguments.
#[inline(always)]
fn enter(cpu: Cpu, method: Method) -> Option<Flow> {
    let (state, base) = (method.state(), cpu.address_of(cpu.op.b));
    let budget = state.budget.load(Acquire);
    if budget <= 0 && cpu.counts && method.is_compiled() {
        cpu.thread.request.set(method.bits());
        return Some(Flow::Stop(cpu, Stop::COMPILED));
    }
    if budget <= 0 || !cpu.counts && cpu.must_poll() {
        return None;
    }
    let instruction = state.instructions.load(Relaxed);
    let (record, size) = (Record { method: Some(method), instruction, base }, state.frame_size.load(Relaxed));
    // SAFETY: a method with a budget has been translated, and the newest record is the caller's.
    unsafe {
        cpu.thread.frames.try_call(cpu.op.address(), record, size.into()).then_some(())?;
        cpu.counts.then(|| state.budget.store(budget - 1, Relaxed));
        Some(Flow::Jump(Cpu::from_parts(Op::at(instruction), base, cpu.thread)))
    }
}

#[inline(always)]
pub fn leave(cpu: Cpu, value: Option<Slot>) -> Flow {
    // SAFETY: the newest record is this frame's, and beneath it is its caller's or a boundary, waiting in a call.
    let caller = unsafe {
        cpu.thread.frames.pop();
        Cpu::current(cpu.thread)
    };
    value.inspect(|&value| caller.set(caller.op.a, value));
    Flow::Jump(caller.advanced())
}

#[inline(always)]
fn check_receiver(cpu: Cpu, has_receiver: bool) -> Option<()> {
    (!has_receiver || cpu.object(Port::B).is_some()).then_some(())
}

#[inline(always)]
pub fn exact(cpu: Cpu, has_receiver: bool) -> Option<Flow> {
    check_receiver(cpu, has_receiver)?;
    // SAFETY: that is what `x` is in this operation.
    enter(cpu, unsafe { Method::from_bits(cpu.op.x()) })
}

#[inline(always)]
pub fn intrinsic(cpu: Cpu, has_receiver: bool) -> Option<Slot> {
    check_receiver(cpu, has_receiver)?;
    // SAFETY: `x` is the method, whose arguments start at `b`.
    unsafe { intrinsics::evaluate(Method::from_bits(cpu.op.x()).intrinsic()?, cpu.thread, cpu.address_of(cpu.op.b)) }
}

#[inline(always)]
pub fn inline(cpu: Cpu, intrinsic: Intrinsic) -> Option<Slot> {
    // SAFETY: the arguments start at `b`.
    unsafe { intrinsics::evaluate_inline(intrinsic, cpu.thread, cpu.address_of(cpu.op.b)) }
}

#[inline(always)]
pub fn selected(cpu: Cpu, through_interface: bool) -> Option<Flow> {
    let class = Class::of(cpu.object(Port::B)?);
    // SAFETY: that is what `x` and `y` are in these operations. The verifier has seen to it that a virtual call's
    // receiver has the method, and the interface table says whether an interface call's does.
    let slot = unsafe {
        let call: &SelectedCall = stored(cpu.op.x());
        cpu.counts.then(|| stored::<TypeCell>(cpu.op.y()).count(class));
        let is_inherited = through_interface && call.named != call.holder;
        if is_inherited && !class.is_plainly_subtype_of(call.named)? {
            return None;
        }
        if through_interface && (!is_inherited || call.holder.is_interface()) {
            class.interface_slot(call.holder, call.index)?
        } else {
            class.vtable().get_unchecked(call.index as usize)
        }
    };
    enter(cpu, slot.get()?)
}

#[inline(always)]
pub fn site(cpu: Cpu, has_receiver: bool) -> Option<Flow> {
    check_receiver(cpu, has_receiver)?;
    // SAFETY: that is what `x` is in this operation.
    let site: &SiteCell = unsafe { stored(cpu.op.x()) };
    let target = site.target.get()?;
    cpu.set(cpu.op.b + cpu.op.y() as u16, site.appendix.get().and_then(Slot::held_by).unwrap_or_default());
    enter(cpu, target)
}
