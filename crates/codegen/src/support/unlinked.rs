//! Runs one instruction for code that was compiled before the instruction's pool entry had been resolved.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use classfile::{InvokeKind, Kind};
use optimizer::ir::Unlinked;
use runtime::linking::calls::{self, Dispatch};
use runtime::linking::constants;
use runtime::linking::resolve::{self, FieldUse};
use runtime::prelude::*;
use runtime::{Env, Method, Result, Slot, Value, faults};
use smallvec::SmallVec;

use super::Unit;
use crate::abi;

/// After this many runs of a site, compiling its method again is the cheaper way.
const HOT_RUNS: u32 = 2000;

#[derive(serde::Serialize, serde::Deserialize)]
pub struct UnlinkedSite {
    pub what: Unlinked,
    /// The method whose pool and bytecode these two refer to.
    pub method: Method,
    pub index: u16,
    pub offset: u16,
    pub arguments: Box<[Kind]>,
    pub result: Option<Kind>,
    #[serde(skip)]
    pub runs: AtomicU32,
    #[serde(skip)]
    pub dispatch: OnceLock<Dispatch>,
}

impl UnlinkedSite {
    /// # Safety
    /// The transfer buffer must hold the instruction's operands.
    pub unsafe fn perform(&self, env: &mut Env, unit: &Unit) -> Result<u64> {
        let operands = self.arguments.iter().zip(env.thread().transfer());
        // SAFETY: the caller's promise.
        let values =
            operands.map(|(&kind, word)| unsafe { Value::of_kind(env, kind, abi::to_slot(kind, word.get().0)) });
        let values: SmallVec<[Value; 8]> = values.collect();
        if self.what != Unlinked::NewMultiArray && self.runs.fetch_add(1, Relaxed) == HOT_RUNS {
            unit.listener.unlinked_site_is_hot(unit);
        }
        let result = self.run(env, &values)?;
        Ok(self.result.map_or(0, |kind| abi::to_word(kind, result)))
    }

    fn run(&self, env: &mut Env, operands: &[Value]) -> Result<Slot> {
        let class = |env: &mut Env| resolve::class(Some(env), self.method.holder(), self.index);
        let field = |env: &mut Env, is_static, writes| {
            let field = resolve::field_use(Some(env), self.method, self.index, FieldUse { is_static, writes })?;
            match is_static {
                true => field.holder().initialize(env).map(|()| (field, None)),
                false => Ok((field, Some(operands[0].object().ok_or_else(faults::null_pointer)?))),
            }
        };
        Ok(match self.what {
            Unlinked::Constant => constants::load(env, self.method.holder(), self.index)?.slot(),
            Unlinked::GetStatic | Unlinked::GetField => {
                let (field, holder) = field(env, self.what == Unlinked::GetStatic, false)?;
                field.read(env, holder).slot()
            }
            Unlinked::PutStatic | Unlinked::PutField => {
                let (field, holder) = field(env, self.what == Unlinked::PutStatic, true)?;
                field.write(env, holder, operands[operands.len() - 1]);
                Slot(0)
            }
            Unlinked::Invoke(kind) => self.invoke(env, kind, operands)?,
            Unlinked::New => class(env).and_then(|class| env.new_object(class))?.into(),
            Unlinked::NewArray => class(env).and_then(|class| env.new_array(class, operands[0].slot().int()))?.into(),
            Unlinked::NewMultiArray => {
                let lengths: SmallVec<[i32; 4]> = operands.iter().map(|length| length.slot().int()).collect();
                class(env).and_then(|class| env.new_multi_array(class, &lengths))?.into()
            }
            Unlinked::CheckCast | Unlinked::InstanceOf => {
                let Some(object) = operands[0].object() else { return Ok(false.into()) };
                let class = class(env)?;
                if self.what == Unlinked::CheckCast && !object.is_instance(class) {
                    return Err(faults::class_cast(object.class(), class));
                }
                object.is_instance(class).into()
            }
        })
    }

    fn invoke(&self, env: &mut Env, kind: InvokeKind, arguments: &[Value]) -> Result<Slot> {
        let dispatch = match self.dispatch.get() {
            Some(&dispatch) => dispatch,
            None => {
                let linked = calls::link(Some(env), self.method, self.offset, kind, self.index)?;
                *self.dispatch.get_or_init(|| linked)
            }
        };
        let slots_of = |value: &Value| std::iter::repeat_n(value.slot(), value.kind().slots().into());
        let mut slots: SmallVec<[Slot; 16]> = arguments.iter().flat_map(slots_of).chain([Slot(0)]).collect();
        // SAFETY: these are the arguments of the call that was linked, with a spare slot, and nothing collects here.
        unsafe {
            let target = dispatch.target(slots.as_mut_ptr(), slots.len() - 1)?;
            env.invoke(target, &slots[..target.argument_slots()])
        }
    }
}
