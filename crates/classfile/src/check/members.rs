//! Fields (JVMS 4.5) and methods (4.6).

use super::{Checker, broken, repeated};
use crate::{Access, BasicType, Constant, FieldType, Kind, Member, Result};

const VISIBILITY: Access = Access::PUBLIC.union(Access::PROTECTED).union(Access::PRIVATE);
const MAX_ARGUMENT_SLOTS: u16 = 255;

fn has_one_visibility(access: Access) -> bool {
    (access & VISIBILITY).bits().count_ones() <= 1
}

impl<'a> Checker<'a> {
    pub(super) fn check_fields(&self) -> Result<()> {
        self.check_each(&self.file.fields, "field", |field, name, descriptor| {
            self.check_field_flags(field.access)?;
            let ty = self.check_field(name, descriptor)?;
            let is_static = field.access.contains(Access::STATIC);
            self.check_field_attributes(field.attributes, is_static)?;
            match is_static.then(|| field.attributes.index(self.pool, "ConstantValue")).transpose()?.flatten() {
                Some(value) => self.check_constant_value(ty, value),
                None => Ok(()),
            }
        })
    }

    pub(super) fn check_methods(&self) -> Result<()> {
        self.check_each(&self.file.methods, "method", |method, name, descriptor| {
            let ty = self.check_method(name, descriptor)?;
            let access = self.check_method_flags(name, method.access)?;
            let slots = ty.parameter_slots.saturating_add((!access.contains(Access::STATIC)).into());
            self.require(slots <= MAX_ARGUMENT_SLOTS, "Too many arguments in method signature")?;
            self.check_method_attributes(method.attributes, access, slots)
        })
    }

    fn check_each(
        &self,
        members: &[Member<'a>],
        what: &str,
        check: impl Fn(&Member<'a>, &str, &str) -> Result<()>,
    ) -> Result<()> {
        let mut seen = Vec::with_capacity(members.len());
        for member in members {
            let (name, descriptor) = (self.pool.text(member.name)?, self.pool.text(member.descriptor)?);
            check(member, name, descriptor)?;
            seen.push((name, descriptor));
        }
        repeated(seen).map_or(Ok(()), |(name, descriptor)| {
            Err(self.in_file(format_args!("Duplicate {what} name \"{name}\" with signature \"{descriptor}\"")))
        })
    }

    fn check_field_flags(&self, access: Access) -> Result<()> {
        let is_legal = if self.is_interface() {
            access.contains(Access::PUBLIC | Access::STATIC | Access::FINAL)
                && !access.intersects(Access::PRIVATE | Access::PROTECTED | Access::VOLATILE | Access::TRANSIENT)
                && !(self.is_at_least(5) && access.contains(Access::ENUM))
        } else {
            has_one_visibility(access) && !access.contains(Access::FINAL | Access::VOLATILE)
        };
        let error = || broken(format_args!("Illegal field modifiers in class {}: {:#X}", self.class, access.bits()));
        if is_legal { Ok(()) } else { Err(error()) }
    }

    fn check_constant_value(&self, ty: FieldType, index: u16) -> Result<()> {
        let suits = match (self.pool.get(index)?, ty.basic()) {
            (Constant::String { .. }, _) => ty.descriptor() == "Ljava/lang/String;",
            (Constant::Integer(_), basic) => basic.kind() == Kind::Int,
            (Constant::Long(_), BasicType::Long)
            | (Constant::Float(_), BasicType::Float)
            | (Constant::Double(_), BasicType::Double) => true,
            _ => false,
        };
        self.require(suits, "Inconsistent constant value type")
    }

    /// Returns the flags that count.
    fn check_method_flags(&self, name: &str, access: Access) -> Result<Access> {
        let has = |flags| access.intersects(flags);
        if name == "<clinit>" {
            self.require(has(Access::STATIC) || !self.is_at_least(7), "Method <clinit> is not static")?;
            return Ok(Access::STATIC);
        }
        self.require(name != "<init>" || !self.is_interface(), "Interface cannot have a method named <init>")?;
        let mut forbidden = Access::empty();
        if has(Access::ABSTRACT) {
            forbidden |= Access::FINAL | Access::NATIVE | Access::PRIVATE | Access::STATIC;
            forbidden.set(Access::SYNCHRONIZED, self.is_at_least(5));
            forbidden.set(Access::STRICT, self.is_at_least(5) && !self.is_at_least(17));
        }
        if name == "<init>" {
            forbidden |= Access::STATIC | Access::FINAL | Access::SYNCHRONIZED | Access::NATIVE | Access::ABSTRACT;
            forbidden.set(Access::BRIDGE, self.is_at_least(5));
        }
        let is_legal = match self.is_interface() {
            false => has_one_visibility(access) && !has(forbidden),
            true if self.is_at_least(8) => {
                has(Access::PUBLIC) != has(Access::PRIVATE)
                    && !has(forbidden | Access::PROTECTED | Access::FINAL | Access::NATIVE | Access::SYNCHRONIZED)
            }
            true if self.is_at_least(5) => {
                access.contains(Access::PUBLIC | Access::ABSTRACT) && !has(forbidden | Access::PROTECTED)
            }
            true => access.contains(Access::PUBLIC | Access::ABSTRACT) && !has(forbidden - Access::PRIVATE),
        };
        let (class, bits) = (self.class, access.bits());
        let error = || broken(format_args!("Method {name} in class {class} has illegal modifiers: {bits:#X}"));
        if is_legal { Ok(access) } else { Err(error()) }
    }
}
