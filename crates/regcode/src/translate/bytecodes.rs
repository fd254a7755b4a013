//! What each bytecode becomes.

use classfile::{BasicType, BinaryOp, Bytecode, Condition, Constant, FieldType, InvokeKind, Kind, MethodType, Switch};

use super::{Cause, Folding, Result, Translator};
use crate::{Element, Immediate, Instr, Operand, Reg, SwitchTable};

const REF: Kind = Kind::Reference;

impl<'a> Translator<'a> {
    pub(super) fn translate_bytecode(&mut self, bytecode: Bytecode) -> Result<()> {
        match bytecode {
            Bytecode::Nop => {}
            Bytecode::Null => self.push_immediate(Immediate::Null),
            Bytecode::Int(value) => self.push_immediate(Immediate::Int(value)),
            Bytecode::Long(value) => self.push_immediate(Immediate::Long(value)),
            Bytecode::Float(value) => self.push_immediate(Immediate::Float(value)),
            Bytecode::Double(value) => self.push_immediate(Immediate::Double(value)),
            Bytecode::Ldc { index, .. } => self.load_constant(index)?,
            Bytecode::Load { kind, slot } => self.stack.push(kind, Operand::Reg(self.local(kind, slot)?)),
            Bytecode::Store { kind, slot } => {
                let (src, dst) = (self.stack.pop(kind)?.value, self.local(kind, slot)?);
                self.stack.before_store(kind, dst);
                self.stack.emit(Instr::Move { kind, dst, src });
            }
            Bytecode::Increment { slot, by } => {
                let (dst, right) = (self.local(Kind::Int, slot)?, Operand::Immediate(Immediate::Int(by.into())));
                self.stack.before_store(Kind::Int, dst);
                self.stack.emit(Instr::Binary { op: BinaryOp::Add, kind: Kind::Int, dst, left: dst, right });
            }
            Bytecode::Pop { slots } => self.stack.discard(slots)?,
            Bytecode::Dup { slots, below } => self.stack.duplicate(slots, below)?,
            // The extra copy lands in the frame's spare register.
            Bytecode::Swap => self.stack.duplicate(1, 1).and_then(|()| self.stack.discard(1))?,
            Bytecode::Binary(op, kind) => {
                let right_kind = if op.is_shift() { Kind::Int } else { kind };
                let (left, right, _) = self.pop_pair(kind, right_kind, op.is_commutative())?;
                self.compute(kind, |dst| Instr::Binary { op, kind, dst, left, right })?;
            }
            Bytecode::Negate(kind) => {
                let src = self.stack.pop_register(kind)?;
                self.compute(kind, |dst| Instr::Negate { kind, dst, src })?;
            }
            Bytecode::Convert { from, to } => {
                let src = self.stack.pop_register(from)?;
                self.compute(to.kind(), |dst| Instr::Convert { from, to, dst, src })?;
            }
            Bytecode::Compare { kind, if_nan } => self.compare(kind, if_nan)?,
            Bytecode::IfZero { kind, condition, target } => {
                let left = self.stack.pop_register(kind)?;
                let right = Operand::Immediate(if kind == REF { Immediate::Null } else { Immediate::Int(0) });
                let target = self.branch_to(target)?;
                self.stack.emit(Instr::If { kind, condition, jumps_on_nan: false, left, right, target });
            }
            Bytecode::If { kind, condition, target } => self.branch_on_pair(kind, condition, false, target)?,
            Bytecode::Goto(target) => {
                let target = self.branch_to(target)?;
                self.stack.emit(Instr::Goto { target });
            }
            Bytecode::Jsr(entry) => {
                // The copy of the subroutine knows where to return, so null can stand for the address.
                self.push_immediate(Immediate::Null);
                self.stack.write_out_all();
                let target = self.blocks.call_subroutine(entry, self.next, &self.stack.kinds())?;
                self.stack.emit(Instr::Goto { target });
            }
            Bytecode::Ret { slot } => {
                self.stack.write_out_all();
                let target = self.blocks.return_from_subroutine(slot, &self.stack.kinds())?;
                self.stack.emit(Instr::Goto { target });
            }
            Bytecode::Switch(switch) => self.switch(switch)?,
            Bytecode::Return(kind) => self.return_value(kind)?,
            Bytecode::GetStatic(index) => {
                let ty = self.field_type(index)?;
                self.compute(ty.kind(), |dst| Instr::GetStatic { ty, dst, index })?;
            }
            Bytecode::PutStatic(index) => {
                let ty = self.field_type(index)?;
                let value = self.stack.pop_register(ty.kind())?;
                self.stack.emit(Instr::PutStatic { ty, value, index });
            }
            Bytecode::GetField(index) => {
                let (ty, object) = (self.field_type(index)?, self.stack.pop_register(REF)?);
                self.compute(ty.kind(), |dst| Instr::GetField { ty, dst, object, index })?;
            }
            Bytecode::PutField(index) => {
                let ty = self.field_type(index)?;
                let (value, object) = (self.stack.pop_register(ty.kind())?, self.stack.pop_register(REF)?);
                self.stack.emit(Instr::PutField { ty, object, value, index });
            }
            Bytecode::ArrayLoad(ty) => {
                let (array, at, _) = self.pop_pair(REF, Kind::Int, false)?;
                self.compute(ty.kind(), |dst| Instr::ArrayLoad { ty, dst, array, at })?;
            }
            Bytecode::ArrayStore(ty) => {
                let value = self.stack.pop(ty.kind())?.value;
                let (at, array) = (self.stack.pop_register(Kind::Int)?, self.stack.pop_register(REF)?);
                self.stack.emit(Instr::ArrayStore { ty, array, at, value });
            }
            Bytecode::ArrayLength => {
                let array = self.stack.pop_register(REF)?;
                self.compute(Kind::Int, |dst| Instr::ArrayLength { dst, array })?;
            }
            Bytecode::Invoke(kind, index) => self.invoke(kind, index)?,
            Bytecode::New(class) => self.compute(REF, |dst| Instr::New { dst, class })?,
            Bytecode::NewPrimitiveArray(ty) => self.new_array(Element::Primitive(ty))?,
            Bytecode::NewReferenceArray(class) => self.new_array(Element::Class(class))?,
            Bytecode::NewMultiArray { class, dimensions } => {
                let lengths = self.stack.pop_run(std::iter::repeat_n(Kind::Int, dimensions.into()))?;
                self.compute(REF, |dst| Instr::NewMultiArray { dst, class, lengths, dimensions })?;
            }
            Bytecode::CheckCast(class) => {
                let object = self.stack.pop_register(REF)?;
                self.stack.emit(Instr::CheckCast { object, class });
                self.stack.push(REF, Operand::Reg(object));
            }
            Bytecode::InstanceOf(class) => {
                let object = self.stack.pop_register(REF)?;
                self.compute(Kind::Int, |dst| Instr::InstanceOf { dst, object, class })?;
            }
            Bytecode::Throw => self.consume(|exception| Instr::Throw { exception })?,
            Bytecode::MonitorEnter => self.consume(|object| Instr::MonitorEnter { object })?,
            Bytecode::MonitorExit => self.consume(|object| Instr::MonitorExit { object })?,
        }
        Ok(())
    }

    fn push_immediate(&mut self, value: Immediate) {
        self.stack.push(value.kind(), Operand::Immediate(value));
    }

    fn local(&self, kind: Kind, slot: u16) -> Result<Reg> {
        let fits = slot.checked_add(kind.slots()).is_some_and(|end| end <= self.body.max_locals);
        fits.then_some(Reg(slot)).ok_or(Cause::Local)
    }

    fn field_type(&self, index: u16) -> Result<BasicType> {
        Ok(FieldType::parse(self.source.pool.field(index)?.descriptor)?.basic())
    }

    /// The next bytecode and its end, if it may be folded into the current one.
    fn foldable(&self) -> Option<(Bytecode<'a>, u32)> {
        let may_fold = self.folding == Folding::Full && !self.blocks.starts_at(self.next);
        may_fold.then(|| Bytecode::decode(self.source.code.bytes, self.next).ok())?
    }

    /// Where a result goes: straight to a local if the next bytecode stores it, or else onto the stack.
    fn destination(&mut self, kind: Kind) -> Result<Reg> {
        match self.foldable() {
            Some((Bytecode::Store { kind: stored, slot }, end)) if stored == kind => {
                let local = self.local(kind, slot)?;
                self.stack.before_store(kind, local);
                self.next = end;
                Ok(local)
            }
            _ => Ok(self.stack.push_result(kind)),
        }
    }

    fn compute(&mut self, kind: Kind, instr: impl FnOnce(Reg) -> Instr) -> Result<()> {
        self.destination(kind).map(|dst| self.stack.emit(instr(dst)))
    }

    fn consume(&mut self, instr: impl FnOnce(Reg) -> Instr) -> Result<()> {
        self.stack.pop_register(REF).map(|reg| self.stack.emit(instr(reg)))
    }

    /// Pops two operands so that only the second can be a constant, and says whether that exchanged them.
    fn pop_pair(&mut self, left: Kind, right: Kind, may_swap: bool) -> Result<(Reg, Operand, bool)> {
        let (right, left) = (self.stack.pop(right)?, self.stack.pop(left)?);
        Ok(match (left.value, right.value) {
            (constant @ Operand::Immediate(_), Operand::Reg(reg)) if may_swap => (reg, constant, true),
            _ => (self.stack.in_register(left), right.value, false),
        })
    }

    fn load_constant(&mut self, index: u16) -> Result<()> {
        let value = match self.source.pool.get(index)? {
            Constant::Integer(value) => Immediate::Int(value),
            Constant::Long(value) => Immediate::Long(value),
            Constant::Float(value) => Immediate::Float(value),
            Constant::Double(value) => Immediate::Double(value),
            Constant::String { .. }
            | Constant::Class { .. }
            | Constant::MethodType { .. }
            | Constant::MethodHandle { .. } => {
                return self.compute(REF, |dst| Instr::LoadConstant { kind: REF, dst, index });
            }
            _ => {
                let kind = FieldType::parse(self.source.pool.dynamic_constant(index)?.descriptor)?.kind();
                return self.compute(kind, |dst| Instr::LoadConstant { kind, dst, index });
            }
        };
        self.push_immediate(value);
        Ok(())
    }

    fn compare(&mut self, kind: Kind, if_nan: i8) -> Result<()> {
        if let Some((Bytecode::IfZero { kind: Kind::Int, condition, target }, end)) = self.foldable() {
            (self.stack.offset, self.next) = (self.next, end);
            return self.branch_on_pair(kind, condition, kind.is_floating() && condition.holds(if_nan, 0), target);
        }
        let (right, left) = (self.stack.pop_register(kind)?, self.stack.pop_register(kind)?);
        self.compute(Kind::Int, |dst| Instr::Compare { kind, if_nan, dst, left, right })
    }

    fn branch_on_pair(&mut self, kind: Kind, condition: Condition, jumps_on_nan: bool, target: u32) -> Result<()> {
        let (left, right, swapped) = self.pop_pair(kind, kind, true)?;
        let condition = if swapped { condition.swapped() } else { condition };
        let target = self.branch_to(target)?;
        self.stack.emit(Instr::If { kind, condition, jumps_on_nan, left, right, target });
        Ok(())
    }

    fn switch(&mut self, switch: Switch) -> Result<()> {
        let key = self.stack.pop_register(Kind::Int)?;
        let cases =
            switch.cases().map(|(key, target)| Ok((key, self.branch_to(target)?))).collect::<Result<Vec<_>>>()?;
        if !cases.is_sorted_by(|(first, _), (second, _)| first < second) {
            return Err(Cause::UnsortedSwitch);
        }
        let default = self.branch_to(switch.default)?;
        self.stack.emit(Instr::Switch { key, table: self.body.switches.len() as u32 });
        self.body.switches.push(SwitchTable { cases, default });
        Ok(())
    }

    fn return_value(&mut self, kind: Option<Kind>) -> Result<()> {
        let declared = self.source.descriptor.result.map(FieldType::basic);
        if declared.map(BasicType::kind) != kind {
            return Err(Cause::ReturnKind);
        }
        let value = declared.map(|ty| self.stack.pop(ty.kind()).map(|entry| (ty, entry.value))).transpose()?;
        if let Some(object) = self.lock {
            self.stack.emit(Instr::MonitorExit { object });
        }
        self.stack.emit(Instr::Return { value });
        Ok(())
    }

    fn invoke(&mut self, kind: InvokeKind, index: u16) -> Result<()> {
        let descriptor = MethodType::parse(match kind {
            InvokeKind::Dynamic => self.source.pool.call_site(index)?.descriptor,
            _ => self.source.pool.method(index)?.descriptor,
        })?;
        let end = self.stack.top();
        let arguments = self.stack.pop_run(descriptor.argument_kinds(kind.has_receiver()))?;
        let result = descriptor.result.map(|ty| self.destination(ty.kind()).map(|dst| (ty.kind(), dst))).transpose()?;
        self.stack.emit(Instr::Invoke { kind, index, arguments, slots: end.0 - arguments.0, result });
        Ok(())
    }

    fn new_array(&mut self, element: Element) -> Result<()> {
        let length = self.stack.pop_register(Kind::Int)?;
        self.compute(REF, |dst| Instr::NewArray { dst, element, length })
    }
}
