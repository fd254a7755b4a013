//! The type flow of the instructions that name a field or a method.

use classfile::{Access, Bytecode, FieldType, InvokeKind, Kind, MemberRef, MethodType, descriptor};
use smallvec::SmallVec;

use super::Type;
use super::error::{Error, Result, require};
use super::flow::Flow;
use super::types::OBJECT;

pub struct FieldUse<'a> {
    member: MemberRef<'a>,
    holder: Type<'a>,
    pub ty: Type<'a>,
}

impl<'a> Flow<'a, '_> {
    pub fn field(&self, index: u16) -> Result<FieldUse<'a>> {
        let member = self.class.pool.field(index).map_err(|_| self.class.bad_constant(index))?;
        let holder = self.class.class_at(member.class_index)?;
        if holder.dimensions() > 0 {
            let class = descriptor::dotted(self.class.name);
            let headline = format_args!("Expecting reference to class in class {class} at constant pool index {index}");
            return Err(Error::new(headline));
        }
        Ok(FieldUse { member, holder, ty: Type::of_field(FieldType::parse(member.descriptor)?) })
    }

    pub fn get_field(&mut self, index: u16) -> Result<Type<'a>> {
        let FieldUse { member, holder, ty } = self.field(index)?;
        let receiver = self.pop_assignable(holder)?;
        self.check_protected(member, holder, receiver).map(|()| ty)
    }

    pub fn put_field(&mut self, index: u16) -> Result<()> {
        let FieldUse { member, holder, ty } = self.field(index)?;
        self.pop_assignable(ty)?;
        // A constructor may set its class's own fields before it calls another constructor.
        if self.frame.stack.last() == Some(&Type::UninitializedThis) && holder == self.class.own_type() {
            let (pool, fields) = (self.class.pool, &self.class.file.fields);
            self.spend(fields.len())?;
            let is = |index, text| pool.text(index) == Ok(text);
            if fields.iter().any(|field| is(field.name, member.name) && is(field.descriptor, member.descriptor)) {
                return self.frame.pop().map(drop);
            }
        }
        let receiver = self.frame.pop()?;
        if !receiver.is_assignable_to(holder, self.hierarchy)? {
            return Err(self.frame.bad_operand("Bad type on operand stack in putfield", receiver, holder));
        }
        self.check_protected(member, holder, receiver)
    }

    /// A protected member of a superclass in another package may be used only on the class's own kind (JVMS 4.10.1.8).
    fn check_protected(&mut self, member: MemberRef<'a>, holder: Type<'a>, receiver: Type<'a>) -> Result<()> {
        let own = self.class.own_type();
        if receiver == own || holder == own || !self.hierarchy.is_protected_elsewhere(member)? {
            return Ok(());
        }
        let is_allowed = match receiver {
            _ if receiver.dimensions() > 0 => member.class == OBJECT && member.name == "clone",
            Type::Object { name: OBJECT, .. } if self.class.file.access.contains(Access::INTERFACE) => false,
            _ => receiver.is_assignable_to(own, self.hierarchy)?,
        };
        let headline = || format!("Bad access to protected data in {}", self.mnemonic());
        if is_allowed { Ok(()) } else { Err(self.frame.bad_operand(headline(), receiver, own)) }
    }

    pub fn invoke(&mut self, kind: InvokeKind, index: u16) -> Result<()> {
        let (class, pool) = (self.class, self.class.pool);
        if kind == InvokeKind::Dynamic {
            let site = pool.call_site(index).map_err(|_| class.bad_constant(index))?;
            require(!site.name.starts_with('<'), "Illegal call to internal method")?;
            return self.call(MethodType::parse(site.descriptor)?, |_| Ok(()));
        }
        let suits = |method: &MemberRef| match kind {
            InvokeKind::Interface => method.in_interface,
            InvokeKind::Virtual => !method.in_interface,
            _ => !method.in_interface || class.is_at_least(8),
        };
        let method = pool.method(index).ok().filter(suits).ok_or_else(|| class.bad_constant(index))?;
        let (holder, signature) = (class.class_at(method.class_index)?, MethodType::parse(method.descriptor)?);
        if kind == InvokeKind::Interface {
            let count = u16::from(self.code.bytes[self.offset as usize + 3]);
            require(count - 1 == signature.parameter_slots, "Inconsistent args count operand in invokeinterface")?;
        }
        if method.name.starts_with('<') {
            require(kind == InvokeKind::Special && method.name == "<init>", "Illegal call to internal method")?;
            require(signature.result.is_none(), "Return type must be void in <init> method")?;
            return self.call(signature, |flow| flow.initialize(method, holder));
        }
        match kind {
            InvokeKind::Virtual => self.call(signature, |flow| {
                flow.pop_assignable(holder).and_then(|receiver| flow.check_protected(method, holder, receiver))
            }),
            InvokeKind::Interface => self.call(signature, |flow| flow.pop_assignable(holder).map(drop)),
            InvokeKind::Special => {
                self.check_super_call(method, holder)?;
                self.call(signature, |flow| flow.pop_assignable(class.own_type()).map(drop))
            }
            InvokeKind::Static | InvokeKind::Dynamic => self.call(signature, |_| Ok(())),
        }
    }

    fn call(&mut self, signature: MethodType<'a>, pop_receiver: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let parameters: SmallVec<[Type; 8]> = signature.parameters().map(Type::of_field).collect();
        self.spend(parameters.len())?;
        parameters.iter().rev().try_for_each(|&parameter| self.pop_assignable(parameter).map(drop))?;
        pop_receiver(self)?;
        signature.result.inspect(|&result| self.frame.push(Type::of_field(result)));
        Ok(())
    }

    fn is_named_by(&self, ty: Type, index: u16) -> bool {
        index != 0 && self.class.class_at(index).is_ok_and(|named| named == ty)
    }

    fn check_super_call(&mut self, method: MemberRef, holder: Type<'a>) -> Result<()> {
        let (file, own) = (self.class.file, self.class.own_type());
        let mut direct = [&file.super_class].into_iter().chain(&file.interfaces);
        if holder == own || direct.any(|&index| self.is_named_by(holder, index)) {
            return Ok(());
        }
        let problem = match own.is_assignable_to(holder, self.hierarchy)? {
            false => "current class isn't assignable to reference class",
            true if method.in_interface => "interface method to invoke is not in a direct superinterface",
            true => return Ok(()),
        };
        Err(Error::new(format_args!("Bad invokespecial instruction: {problem}.")))
    }

    /// Pops the receiver of a constructor, and marks every copy of it as initialised.
    fn initialize(&mut self, constructor: MemberRef<'a>, holder: Type<'a>) -> Result<()> {
        let (receiver, own) = (self.frame.pop_kind(Kind::Reference)?, self.class.own_type());
        let initialized = match receiver {
            Type::UninitializedThis => {
                require(
                    holder == own || self.is_named_by(holder, self.class.file.super_class),
                    "Bad <init> method call",
                )?;
                self.frame.this_is_uninitialized = false;
                own
            }
            Type::Uninitialized(offset) => {
                let Ok((Bytecode::New(class), _)) = Bytecode::decode(self.code.bytes, offset.into()) else {
                    return Err(Error::new("Expecting new instruction"));
                };
                require(self.class.class_at(class)? == holder, "Call to wrong <init> method")?;
                let is_allowed = holder == own || !self.hierarchy.is_protected_elsewhere(constructor)?;
                require(is_allowed, "Bad access to protected <init> method")?;
                holder
            }
            _ => return Err(self.frame.bad_operand("Bad operand type when invoking <init>", receiver, "a new object")),
        };
        self.locals_changed = true;
        self.frame.replace(receiver, initialized);
        self.spend(self.frame.slots())
    }
}
