//! The message of a `NullPointerException` that an instruction threw, worked out from the bytecode (JEP 358).
//!
//! A simulation of the operand stack finds which instruction pushed each slot. The null slot is then traced back
//! through fields and array elements to a variable, a constant or a call.

use std::collections::BTreeMap;

use classfile::{BasicType, Bytecode, Code, ConstantPool, FieldType, InvokeKind, MemberRef, MethodType, descriptor};
use runtime::Method;

/// How many steps of an access path are shown.
const MAX_DETAIL: u32 = 5;

/// `None` if the instruction at `offset` throws no such exception by itself.
pub fn explain(method: Method, offset: u16) -> Option<String> {
    let (code, pool, offset) = (method.code()?, method.holder().pool(), u32::from(offset));
    let (action, depth) = failed_action(pool, Bytecode::decode(code.bytes, offset).ok()?.0)?;
    let flow = Flow { method, pool, states: simulate(&code, pool)?, code };
    let source = flow.source(offset, depth).map(|(_, source)| source);
    let prefix = if matches!(source, Some(Bytecode::Invoke(..))) { "the return value of " } else { "" };
    let cause = flow.describe(offset, depth, MAX_DETAIL).map(|path| format!(" because {prefix}\"{path}\" is null"));
    Some(format!("Cannot {action}{}", cause.unwrap_or_default()))
}

/// What the instruction could not do, and how many slots lie above the null one.
fn failed_action(pool: ConstantPool, instruction: Bytecode) -> Option<(String, u16)> {
    let element = |ty| match ty {
        BasicType::Byte => "byte/boolean",
        BasicType::Reference => "object",
        _ => ty.name(),
    };
    Some(match instruction {
        Bytecode::ArrayLoad(ty) => (format!("load from {} array", element(ty)), 1),
        Bytecode::ArrayStore(ty) => (format!("store to {} array", element(ty)), 1 + ty.kind().slots()),
        Bytecode::ArrayLength => ("read the array length".into(), 0),
        Bytecode::Throw => ("throw exception".into(), 0),
        Bytecode::MonitorEnter => ("enter synchronized block".into(), 0),
        Bytecode::MonitorExit => ("exit synchronized block".into(), 0),
        Bytecode::GetField(index) => (format!("read field \"{}\"", pool.field(index).ok()?.name), 0),
        Bytecode::PutField(index) => {
            (format!("assign field \"{}\"", pool.field(index).ok()?.name), field_slots(pool, index)?)
        }
        Bytecode::Invoke(kind, index) if kind.has_receiver() => {
            let callee = pool.method(index).ok().filter(|callee| callee.name != "<init>")?;
            let parameter_slots = MethodType::parse(callee.descriptor).ok()?.parameter_slots;
            (format!("invoke \"{}\"", method_name(callee)?), parameter_slots)
        }
        _ => return None,
    })
}

fn field_slots(pool: ConstantPool, index: u16) -> Option<u16> {
    Some(FieldType::parse(pool.field(index).ok()?.descriptor).ok()?.kind().slots())
}

fn class_name(internal: &str) -> String {
    match internal {
        "java/lang/Object" => "Object".into(),
        "java/lang/String" => "String".into(),
        _ => descriptor::dotted(internal),
    }
}

/// Among the parameters, HotSpot shortens every name that merely starts like one of the two.
fn method_name(method: MemberRef) -> Option<String> {
    let shorten = |name: String| match name.strip_prefix("java.lang.") {
        Some(simple) if simple.starts_with("Object") || simple.starts_with("String") => simple.into(),
        _ => name,
    };
    let parameters = MethodType::parse(method.descriptor).ok()?.parameters().map(|ty| shorten(ty.to_string()));
    Some(format!("{}.{}({})", class_name(method.class), method.name, parameters.collect::<Vec<_>>().join(", ")))
}

/// What is known before an instruction.
#[derive(Clone, Default)]
struct State {
    /// For each slot the offset of the instruction that pushed it, unless paths disagree.
    sources: Vec<Option<u32>>,
    /// Which of the first 64 locals have been stored to.
    written: u64,
}

impl State {
    fn step(&mut self, pool: ConstantPool, offset: u32, instruction: Bytecode) -> Option<()> {
        let from_top = |slots: u16| self.sources.len().checked_sub(slots.into());
        match instruction {
            Bytecode::Dup { slots, below } => {
                let (copy, place) = (self.sources[from_top(slots)?..].to_vec(), from_top(slots + below)?);
                self.sources.splice(place..place, copy);
            }
            Bytecode::Swap => {
                let under = from_top(2)?;
                self.sources.swap(under, under + 1);
            }
            _ => {
                let (popped, pushed) = stack_effect(pool, instruction)?;
                self.sources.truncate(from_top(popped)?);
                self.sources.extend((0..pushed).map(|_| Some(offset)));
            }
        }
        if let Bytecode::Store { kind, slot } = instruction {
            self.written |= ((1u64 << kind.slots()) - 1).unbounded_shl(slot.into());
        }
        Some(())
    }
}

/// The slots that an instruction pops and pushes. One that only moves or checks a value does neither.
fn stack_effect(pool: ConstantPool, instruction: Bytecode) -> Option<(u16, u16)> {
    use Bytecode::*;
    Some(match instruction {
        Nop | Increment { .. } | Goto(_) | Ret { .. } | Return(_) | CheckCast(_) | Dup { .. } | Swap => (0, 0),
        Null | Int(_) | Float(_) | Jsr(_) | New(_) => (0, 1),
        Long(_) | Double(_) => (0, 2),
        Ldc { slots, .. } => (0, slots),
        Load { kind, .. } => (0, kind.slots()),
        Store { kind, .. } => (kind.slots(), 0),
        ArrayLoad(ty) => (2, ty.kind().slots()),
        ArrayStore(ty) => (2 + ty.kind().slots(), 0),
        Pop { slots } => (slots, 0),
        Binary(operation, kind) => (kind.slots() + if operation.is_shift() { 1 } else { kind.slots() }, kind.slots()),
        Negate(kind) => (kind.slots(), kind.slots()),
        Convert { from, to } => (from.slots(), to.kind().slots()),
        Compare { kind, .. } => (2 * kind.slots(), 1),
        IfZero { .. } | Switch(_) | Throw | MonitorEnter | MonitorExit => (1, 0),
        If { .. } => (2, 0),
        GetStatic(index) => (0, field_slots(pool, index)?),
        PutStatic(index) => (field_slots(pool, index)?, 0),
        GetField(index) => (1, field_slots(pool, index)?),
        PutField(index) => (1 + field_slots(pool, index)?, 0),
        Invoke(kind, index) => {
            let descriptor = match kind {
                InvokeKind::Dynamic => pool.call_site(index).ok()?.descriptor,
                _ => pool.method(index).ok()?.descriptor,
            };
            let ty = MethodType::parse(descriptor).ok()?;
            (ty.parameter_slots + u16::from(kind.has_receiver()), ty.result.map_or(0, |result| result.kind().slots()))
        }
        NewPrimitiveArray(_) | NewReferenceArray(_) | ArrayLength | InstanceOf(_) => (1, 1),
        NewMultiArray { dimensions, .. } => (dimensions.into(), 1),
    })
}

/// Sweeps over the code until a sweep leaves no instruction behind that it has only just reached.
fn simulate(code: &Code, pool: ConstantPool) -> Option<BTreeMap<u32, State>> {
    let handlers =
        code.handlers.iter().map(|handler| (handler.target.into(), State { sources: vec![None], written: 0 }));
    let mut states: BTreeMap<u32, State> = handlers.chain([(0, State::default())]).collect();
    let mut sweep_again = true;
    while std::mem::take(&mut sweep_again) {
        for instruction in code.instructions() {
            let (offset, instruction) = instruction.ok()?;
            let Some(mut state) = states.get(&offset).cloned() else { continue };
            state.step(pool, offset, instruction)?;
            let mut successors = Vec::new();
            instruction.for_each_target(|target| successors.push(target));
            if instruction.falls_through() && !matches!(instruction, Bytecode::Jsr(_)) {
                successors.push(Bytecode::decode(code.bytes, offset).ok()?.1);
            }
            for successor in successors {
                let mut merged = state.clone();
                let earlier = states.get(&successor);
                sweep_again |= earlier.is_none() && successor < offset;
                for (source, other) in merged.sources.iter_mut().zip(earlier.iter().flat_map(|state| &state.sources)) {
                    *source = source.filter(|_| source == other);
                }
                states.insert(successor, merged);
            }
        }
    }
    Some(states)
}

struct Flow {
    method: Method,
    pool: ConstantPool<'static>,
    code: Code<'static>,
    states: BTreeMap<u32, State>,
}

impl Flow {
    /// The instruction that pushed the slot that lies `depth` below the top at `offset`.
    fn source(&self, offset: u32, depth: u16) -> Option<(u32, Bytecode<'static>)> {
        let source = (*self.states.get(&offset)?.sources.iter().nth_back(depth.into())?)?;
        Some((source, Bytecode::decode(self.code.bytes, source).ok()?.0))
    }

    /// That slot as a Java expression.
    fn describe(&self, offset: u32, depth: u16, detail: u32) -> Option<String> {
        let (less_detail, (source, instruction)) = (detail.checked_sub(1)?, self.source(offset, depth)?);
        Some(match instruction {
            Bytecode::Null => "null".into(),
            Bytecode::Int(value) => value.to_string(),
            Bytecode::Load { slot, .. } => self.local_name(source, slot, self.states.get(&offset)?.written),
            Bytecode::ArrayLoad(BasicType::Int | BasicType::Reference) => {
                let array = self.describe(source, 1, less_detail).unwrap_or_else(|| "<array>".into());
                format!("{array}[{}]", self.describe(source, 0, detail).as_deref().unwrap_or("..."))
            }
            Bytecode::GetStatic(index) => {
                let field = self.pool.field(index).ok()?;
                format!("{}.{}", class_name(field.class), field.name)
            }
            Bytecode::GetField(index) => {
                let holder = self.describe(source, 0, less_detail).map(|holder| holder + ".");
                holder.unwrap_or_default() + self.pool.field(index).ok()?.name
            }
            Bytecode::Invoke(_, index) => method_name(self.pool.method(index).ok()?)?,
            _ => return None,
        })
    }

    fn local_name(&self, offset: u32, slot: u16, written: u64) -> String {
        let declared = self.code.local_variables(self.pool).find(|local| {
            let start = u32::from(local.start);
            local.slot == slot && (start..=start + u32::from(local.length)).contains(&offset)
        });
        if let Some(name) = declared.and_then(|local| self.pool.text(local.name).ok()) {
            return name.into();
        }
        let is_untouched = written.checked_shr(slot.into()).is_some_and(|bits| bits & 1 == 0);
        let numbers = self.method.argument_kinds().zip(u16::from(self.method.is_static())..);
        let mut numbers = numbers.flat_map(|(kind, number)| (0..kind.slots()).map(move |_| number));
        match numbers.nth(slot.into()).filter(|_| is_untouched) {
            Some(0) => "this".into(),
            Some(number) => format!("<parameter{number}>"),
            None => format!("<local{slot}>"),
        }
    }
}
