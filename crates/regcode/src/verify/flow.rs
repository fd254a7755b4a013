//! What each instruction does to the types in a frame. Where control goes next is left to the drivers.

use classfile::{
    Access, BasicType, Bytecode, ClassFile, Code, Constant, ConstantPool, ExceptionHandler, FieldType, Kind,
    MethodType, Switch, Version, opcode,
};

use super::error::{Error, Result, require};
use super::frame::append;
use super::types::OBJECT;
use super::{Findings, Frame, Hierarchy, Type};
use crate::error::{Cause, MAX_STEPS, TranslateError};
use crate::outline::Outline;

/// Keeping a slot of a frame counts as this many steps, so the limit on steps bounds memory too.
pub const STEPS_PER_KEPT_SLOT: usize = 32;

const LOCALS_OVERFLOW: &str = "Local variable table overflow";

/// The class being verified.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub file: &'a ClassFile<'a>,
    pub pool: ConstantPool<'a>,
    pub name: &'a str,
}

impl<'a> Subject<'a> {
    pub fn new(file: &'a ClassFile<'a>, name: &'a str) -> Self {
        Subject { file, pool: file.pool(), name }
    }

    pub fn own_type(&self) -> Type<'a> {
        Type::class(self.name)
    }

    pub fn is_at_least(&self, release: u16) -> bool {
        self.file.version >= Version::of_java(release)
    }

    /// The type of a `Class` constant.
    pub fn class_at(&self, index: u16) -> Result<Type<'a>> {
        if index == self.file.this_class {
            return Ok(self.own_type());
        }
        Type::named(self.pool.class_name(index).map_err(|_| self.bad_constant(index))?)
    }

    #[cold]
    pub fn bad_constant(&self, index: u16) -> Error {
        let class = classfile::descriptor::dotted(self.name);
        match (1..self.pool.count()).contains(&index) {
            true => Error::new(format_args!("Illegal type at constant pool entry {index} in class {class}")),
            false => Error::new(format_args!("Illegal constant pool index {index} in class {class}")),
        }
    }
}

/// One method, with the frame at the instruction that is being looked at.
pub struct Flow<'a, 'b> {
    pub class: Subject<'a>,
    pub code: &'b Code<'a>,
    pub hierarchy: &'b mut dyn Hierarchy<'a>,
    pub frame: Frame<'a>,
    pub offset: u32,
    /// The locals may differ from those that the handlers in range last saw.
    pub locals_changed: bool,
    /// `None` for `void`.
    result: Option<Type<'a>>,
    is_constructor: bool,
    steps: usize,
    pub record: Option<&'b mut Findings<'a>>,
}

impl<'a, 'b> Flow<'a, 'b> {
    pub fn new(
        class: Subject<'a>,
        code: &'b Code<'a>,
        hierarchy: &'b mut dyn Hierarchy<'a>,
        record: Option<&'b mut Findings<'a>>,
    ) -> Self {
        let room = |slots: u16| Vec::with_capacity(usize::from(slots.min(64)));
        let frame = Frame { locals: room(code.max_locals), stack: room(code.max_stack), this_is_uninitialized: false };
        let (locals_changed, is_constructor) = (true, false);
        Flow {
            class,
            code,
            hierarchy,
            frame,
            offset: 0,
            locals_changed,
            result: None,
            is_constructor,
            steps: 0,
            record,
        }
    }

    /// Sets up the frame with which the method starts.
    pub fn enter(&mut self, name: &str, descriptor: &'a str, access: Access) -> Result<()> {
        let descriptor = MethodType::parse(descriptor)?;
        self.result = descriptor.result.map(Type::of_field);
        self.is_constructor = name == "<init>";
        self.frame.this_is_uninitialized = self.is_constructor && self.class.name != OBJECT;
        if self.frame.this_is_uninitialized {
            self.frame.locals.push(Type::UninitializedThis);
        } else if !access.contains(Access::STATIC) && name != "<clinit>" {
            self.frame.locals.push(self.class.own_type());
        }
        descriptor.parameters().for_each(|parameter| append(&mut self.frame.locals, Type::of_field(parameter)));
        require(self.frame.locals.len() <= self.code.max_locals.into(), "Arguments can't fit into locals")
    }

    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS { Err(Cause::TooComplex.into()) } else { Ok(()) }
    }

    /// Finds the instructions with `find`, and checks the exception table against them.
    pub fn outline(&mut self, find: fn(&Code) -> std::result::Result<Outline, TranslateError>) -> Result<Outline> {
        let outline = find(self.code).map_err(|TranslateError { offset, cause }| {
            self.offset = offset;
            cause
        })?;
        for handler @ &ExceptionHandler { start, end, target, .. } in &self.code.handlers {
            let illegal = |what, offset| Err(Error::format(format_args!("Illegal exception table {what} {offset}")));
            if !outline.starts_instruction(start.into()) {
                return illegal("start_pc", start);
            } else if end <= start || !outline.is_boundary(end.into()) {
                return illegal("end_pc", end);
            } else if !outline.starts_instruction(target.into()) {
                return illegal("handler_pc", target);
            }
            let is_throwable = self.caught_by(handler)?.is_assignable_to(Type::THROWABLE, self.hierarchy)?;
            require(
                is_throwable,
                format_args!("Catch type is not a subclass of Throwable in exception handler {target}"),
            )?;
            require(self.code.max_stack > 0, Cause::Overflow)?;
        }
        Ok(outline)
    }

    fn caught_by(&self, handler: &ExceptionHandler) -> Result<Type<'a>> {
        if handler.catch_type == 0 { Ok(Type::THROWABLE) } else { self.class.class_at(handler.catch_type) }
    }

    /// Applies the instruction at `self.offset`. Before that, `to_handler` is called with the target and the
    /// exception of each handler in range that has not seen these locals.
    pub fn step(
        &mut self,
        bytecode: Bytecode,
        mut to_handler: impl FnMut(&mut Self, u32, Type<'a>) -> Result<()>,
    ) -> Result<()> {
        self.visit_handlers(&mut to_handler)?;
        let was_uninitialized = self.frame.this_is_uninitialized;
        self.apply(bytecode)?;
        require(self.frame.stack.len() <= self.code.max_stack.into(), Cause::Overflow)?;
        if self.locals_changed && matches!(bytecode, Bytecode::Invoke(..)) {
            // A constructor can fail half way, so a handler may take its object neither as new nor as initialised.
            let is_uninitialized = std::mem::replace(&mut self.frame.this_is_uninitialized, was_uninitialized);
            self.visit_handlers(&mut to_handler)?;
            self.frame.this_is_uninitialized = is_uninitialized;
        }
        self.record_frame()
    }

    pub fn record_frame(&mut self) -> Result<()> {
        if let Some(record) = &mut self.record {
            record.frames_after.insert(self.offset, self.frame.clone());
            self.spend(self.frame.slots() * STEPS_PER_KEPT_SLOT)?;
        }
        Ok(())
    }

    fn visit_handlers(&mut self, visit: &mut impl FnMut(&mut Self, u32, Type<'a>) -> Result<()>) -> Result<()> {
        let (offset, changed) = (self.offset as u16, std::mem::take(&mut self.locals_changed));
        for handler in &self.code.handlers {
            if handler.start == offset || changed && (handler.start..handler.end).contains(&offset) {
                visit(self, handler.target.into(), self.caught_by(handler)?)?;
            }
        }
        self.spend(self.code.handlers.len() + 1)
    }

    fn apply(&mut self, bytecode: Bytecode) -> Result<()> {
        use Kind::{Int, Reference};
        let frame = &mut self.frame;
        let result = match bytecode {
            // The drivers push and read return addresses.
            Bytecode::Nop | Bytecode::Goto(_) | Bytecode::Jsr(_) | Bytecode::Ret { .. } => return Ok(()),
            Bytecode::Null => Type::Null,
            Bytecode::Int(_) => Type::Int,
            Bytecode::Long(_) => Type::Long,
            Bytecode::Float(_) => Type::Float,
            Bytecode::Double(_) => Type::Double,
            Bytecode::Ldc { index, slots } => self.constant(index, slots)?,
            Bytecode::Load { kind, slot } => self.load(kind, slot)?,
            Bytecode::Store { kind, slot } => return self.store(kind, slot),
            Bytecode::Increment { slot, .. } => return self.load(Int, slot).map(drop),
            Bytecode::ArrayLoad(ty) => self.pop_element(ty)?,
            Bytecode::ArrayStore(ty) => {
                // Whether an object suits the array is checked when it is stored.
                self.pop_assignable(Type::of_kind(ty.kind()))?;
                return self.pop_element(ty).map(drop);
            }
            Bytecode::Pop { slots } => return frame.discard(slots),
            Bytecode::Dup { slots, below } => return frame.duplicate(slots, below),
            Bytecode::Swap => return frame.duplicate(1, 1).and_then(|()| frame.discard(1)),
            Bytecode::Binary(op, kind) => {
                frame.pop_kind(if op.is_shift() { Int } else { kind }).and_then(|_| frame.pop_kind(kind))?
            }
            Bytecode::Negate(kind) => frame.pop_kind(kind)?,
            Bytecode::Convert { from, to } => frame.pop_kind(from).map(|_| Type::of_kind(to.kind()))?,
            Bytecode::Compare { kind, .. } => self.pop_many(kind, 2).map(|()| Type::Int)?,
            Bytecode::IfZero { kind, .. } => return self.pop_many(kind, 1),
            Bytecode::If { kind, .. } => return self.pop_many(kind, 2),
            Bytecode::Switch(switch) => return self.switch(switch),
            Bytecode::Return(kind) => return self.return_value(kind),
            Bytecode::GetStatic(index) => self.field(index)?.ty,
            Bytecode::PutStatic(index) => return self.pop_assignable(self.field(index)?.ty).map(drop),
            Bytecode::GetField(index) => self.get_field(index)?,
            Bytecode::PutField(index) => return self.put_field(index),
            Bytecode::Invoke(kind, index) => return self.invoke(kind, index),
            Bytecode::New(class) => {
                require(self.class.class_at(class)?.dimensions() == 0, "Illegal new instruction")?;
                Type::Uninitialized(self.offset as u16)
            }
            Bytecode::NewPrimitiveArray(element) => {
                frame.pop_kind(Int).map(|_| Type::PrimitiveArray { element, dimensions: 1 })?
            }
            Bytecode::NewReferenceArray(class) => {
                let element = self.class.class_at(class)?;
                frame.pop_kind(Int)?;
                let too_deep = || Error::new("Illegal anewarray instruction, array has more than 255 dimensions");
                element.array().ok_or_else(too_deep)?
            }
            Bytecode::NewMultiArray { class, dimensions } => {
                let array = self.class.class_at(class)?;
                let is_array = array.dimensions() > 0;
                require(is_array, format_args!("Illegal constant pool index {class} in multianewarray instruction"))?;
                let enough = array.dimensions() >= dimensions;
                require(enough, format_args!("Illegal dimension in multianewarray instruction: {dimensions}"))?;
                self.pop_many(Int, dimensions).map(|()| array)?
            }
            Bytecode::ArrayLength => match frame.pop_kind(Reference)? {
                array if array == Type::Null || array.dimensions() > 0 => Type::Int,
                other => return Err(self.not_an_array(other)),
            },
            Bytecode::Throw => return self.pop_assignable(Type::THROWABLE).map(drop),
            Bytecode::CheckCast(class) => self.test_class(class)?,
            Bytecode::InstanceOf(class) => self.test_class(class).map(|_| Type::Int)?,
            Bytecode::MonitorEnter | Bytecode::MonitorExit => return self.pop_many(Reference, 1),
        };
        self.frame.push(result);
        Ok(())
    }

    pub fn pop_assignable(&mut self, wanted: Type<'a>) -> Result<Type<'a>> {
        let found = self.frame.pop()?;
        match found.is_assignable_to(wanted, self.hierarchy)? {
            true => Ok(found),
            false => Err(self.frame.bad_operand(Cause::OperandKind, found, wanted)),
        }
    }

    fn pop_many(&mut self, kind: Kind, count: u8) -> Result<()> {
        (0..count).try_for_each(|_| self.frame.pop_kind(kind).map(drop))
    }

    /// Pops an index and an array, and returns the type of an element.
    fn pop_element(&mut self, ty: BasicType) -> Result<Type<'a>> {
        self.frame.pop_kind(Kind::Int)?;
        let array = self.frame.pop_kind(Kind::Reference)?;
        array.element(ty).ok_or_else(|| self.not_an_array(array))
    }

    fn not_an_array(&self, found: Type) -> Error {
        let headline = format!("{} in {}", Cause::OperandKind, self.mnemonic());
        self.frame.bad_operand(headline, found, "the array that the instruction needs")
    }

    pub fn mnemonic(&self) -> String {
        opcode::mnemonic(self.code.bytes[self.offset as usize]).unwrap_or_default()
    }

    fn test_class(&mut self, class: u16) -> Result<Type<'a>> {
        let class = self.class.class_at(class)?;
        self.pop_assignable(Type::class(OBJECT)).map(|_| class)
    }

    fn fits(&self, kind: Kind, slot: u16) -> bool {
        slot.checked_add(kind.slots()).is_some_and(|end| end <= self.code.max_locals)
    }

    fn load(&self, kind: Kind, slot: u16) -> Result<Type<'a>> {
        match kind.slots() {
            1 => require(self.fits(kind, slot), LOCALS_OVERFLOW)?,
            _ => require(self.fits(kind, slot), "get long/double overflows locals")?,
        }
        self.frame.load(kind, slot.into())
    }

    fn store(&mut self, kind: Kind, slot: u16) -> Result<()> {
        let value = match self.frame.stack.last() {
            Some(Type::ReturnAddress(_)) if kind == Kind::Reference => self.frame.pop()?,
            _ => self.frame.pop_kind(kind)?,
        };
        require(self.fits(kind, slot), LOCALS_OVERFLOW)?;
        self.spend(usize::from(slot).saturating_sub(self.frame.locals.len()))?;
        self.locals_changed |= self.frame.local(slot.into()) != value;
        self.frame.store(slot.into(), value);
        Ok(())
    }

    fn constant(&self, index: u16, slots: u16) -> Result<Type<'a>> {
        let pool = self.class.pool;
        let ty = match pool.get(index) {
            Ok(Constant::Integer(_)) => Type::Int,
            Ok(Constant::Float(_)) => Type::Float,
            Ok(Constant::Long(_)) => Type::Long,
            Ok(Constant::Double(_)) => Type::Double,
            Ok(Constant::String { .. }) => Type::class("java/lang/String"),
            Ok(Constant::Class { .. }) if self.class.is_at_least(5) => Type::class("java/lang/Class"),
            Ok(Constant::MethodType { .. }) => Type::class("java/lang/invoke/MethodType"),
            Ok(Constant::MethodHandle { .. }) => Type::class("java/lang/invoke/MethodHandle"),
            Ok(Constant::Dynamic { .. }) => {
                let ty = Type::of_field(FieldType::parse(pool.dynamic_constant(index)?.descriptor)?);
                require(ty.is_two_slots() == (slots == 2), "Invalid constant pool type in ldc")?;
                ty
            }
            _ => return Err(self.class.bad_constant(index)),
        };
        if ty.is_two_slots() == (slots == 2) { Ok(ty) } else { Err(self.class.bad_constant(index)) }
    }

    fn switch(&mut self, switch: Switch) -> Result<()> {
        let padding = &self.code.bytes[self.offset as usize + 1..][..3 - self.offset as usize % 4];
        let is_padded = self.class.is_at_least(7) || padding.iter().all(|&byte| byte == 0);
        require(is_padded, "Nonzero padding byte in lookupswitch or tableswitch")?;
        self.frame.pop_kind(Kind::Int)?;
        self.spend(switch.cases().len())?;
        require(switch.cases().is_sorted_by(|(first, _), (second, _)| first < second), Cause::UnsortedSwitch)
    }

    fn return_value(&mut self, kind: Option<Kind>) -> Result<()> {
        let Some(kind) = kind else {
            require(self.result.is_none(), "Method expects a return value")?;
            let is_complete = !(self.is_constructor && self.frame.this_is_uninitialized);
            return require(is_complete, "Constructor must call super() or this() before return");
        };
        let found = self.frame.pop_kind(kind)?;
        let wanted = self.result.ok_or_else(|| Error::new("Method does not expect a return value"))?;
        match found.is_assignable_to(wanted, self.hierarchy)? {
            true => Ok(()),
            false => Err(self.frame.bad_operand("Bad return type", found, wanted)),
        }
    }
}
