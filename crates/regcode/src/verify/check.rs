//! Verification by type checking (JVMS 4.10.1): one pass, in which every jump must suit a declared frame.

use std::fmt::Display;

use classfile::{Bytecode, LocalVariable};

use super::Type;
use super::error::{Error, Result, require};
use super::flow::Flow;
use super::frame::mismatch;
use super::stack_maps::{StackMap, StackMaps};
use crate::error::Cause;
use crate::outline::Outline;

pub fn run<'a>(flow: &mut Flow<'a, '_>) -> Result<()> {
    let outline = flow.outline(Outline::of)?;
    check_local_variable_ranges(flow, &outline)?;
    let maps = StackMaps::read(flow, &outline)?;
    if let Some(record) = &mut flow.record {
        record.stack_maps = maps.declared();
    }
    let map_at = |target: u32| {
        let missing = || Error::new(format_args!("Expecting a stackmap frame at branch target {}", target as i32));
        maps.at(target).ok_or_else(missing)
    };
    let mut upcoming = maps.iter().peekable();
    let mut is_reached = true;
    for instruction in flow.code.instructions() {
        let bytecode;
        (flow.offset, bytecode) = instruction?;
        match upcoming.next_if(|map| map.offset == flow.offset) {
            Some(map) => {
                if is_reached {
                    check_fit(flow, None, map, &"Instruction type does not match stack map")?;
                }
                adopt(flow, map);
            }
            None => require(is_reached, "Expecting a stack map frame")?,
        }
        if matches!(bytecode, Bytecode::Jsr(_) | Bytecode::Ret { .. }) {
            let headline = format_args!("Bad instruction: {:x}", flow.code.bytes[flow.offset as usize]);
            return Err(Error::new(headline).because("Code with stack maps cannot have subroutines"));
        }
        flow.step(bytecode, |flow, target, exception| {
            let headline = format_args!("Stack map does not match the one at exception handler {target}");
            check_fit(flow, Some(exception), map_at(target)?, &headline)
        })?;
        bytecode.try_for_each_target(|target| {
            let headline = format_args!("Inconsistent stackmap frames at branch target {target}");
            check_fit(flow, None, map_at(target)?, &headline)
        })?;
        is_reached = bytecode.falls_through();
    }
    require(!is_reached, Cause::FallsOffEnd)
}

fn check_local_variable_ranges(flow: &Flow, outline: &Outline) -> Result<()> {
    for LocalVariable { start, length, .. } in flow.code.local_variables(flow.class.pool) {
        if !outline.starts_instruction(start.into()) {
            return Err(Error::format(format_args!("Illegal local variable table start_pc {start}")));
        } else if !outline.is_boundary(u32::from(start) + u32::from(length)) {
            return Err(Error::format(format_args!("Illegal local variable table length {length}")));
        }
    }
    Ok(())
}

fn adopt<'a>(flow: &mut Flow<'a, '_>, map: StackMap<'a, '_>) {
    map.locals.clone_into(&mut flow.frame.locals);
    map.stack.clone_into(&mut flow.frame.stack);
    flow.frame.this_is_uninitialized = map.this_is_uninitialized;
    flow.locals_changed = true;
}

/// Checks that the current frame is assignable to `map`. An `exception` takes the place of the stack.
fn check_fit<'a>(
    flow: &mut Flow<'a, '_>,
    exception: Option<Type<'a>>,
    map: StackMap<'a, '_>,
    headline: &dyn Display,
) -> Result<()> {
    flow.spend(map.locals.len() + map.stack.len())?;
    let stack = if exception.is_some() { exception.as_slice() } else { &flow.frame.stack };
    if stack.len() != map.stack.len() {
        return Err(Error::new(headline).because("Current frame's stack size doesn't match stackmap."));
    }
    for (part, found, wanted) in [("locals", &flow.frame.locals[..], map.locals), ("stack", stack, map.stack)] {
        for (slot, &wanted) in wanted.iter().enumerate() {
            let found = found.get(slot).copied().unwrap_or(Type::Top);
            if !found.is_assignable_to(wanted, flow.hierarchy)? {
                return Err(mismatch(headline, found, format_args!("{part}[{slot}]"), wanted));
            }
        }
    }
    if flow.frame.this_is_uninitialized && !map.this_is_uninitialized {
        return Err(Error::new(headline).because("Current frame's flags are not assignable to stack map frame's."));
    }
    Ok(())
}
