//! What is known of a value wherever it is available.

use classfile::BasicType;

use super::Type;
use crate::vm::{ClassId, Vm};

/// The integers from `min` to `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: i64,
    pub max: i64,
}

impl Range {
    /// The lengths that an array can have.
    pub const LENGTH: Range = Range::new(0, i32::MAX as i64);

    pub const fn new(min: i64, max: i64) -> Range {
        Range { min, max }
    }

    pub fn full(ty: Type) -> Range {
        Range::of(if ty == Type::Long { BasicType::Long } else { BasicType::Int })
    }

    pub fn of(ty: BasicType) -> Range {
        match ty {
            BasicType::Boolean => Range::new(0, 1),
            BasicType::Byte => Range::new(i8::MIN.into(), i8::MAX.into()),
            BasicType::Char => Range::new(0, u16::MAX.into()),
            BasicType::Short => Range::new(i16::MIN.into(), i16::MAX.into()),
            BasicType::Int => Range::new(i32::MIN.into(), i32::MAX.into()),
            _ => Range::new(i64::MIN, i64::MAX),
        }
    }

    /// The indexes of an array with such a length.
    pub fn indexes(self) -> Range {
        Range::new(0, (self.max - 1).max(0))
    }

    pub fn contains(self, value: i64) -> bool {
        self.min <= value && value <= self.max
    }

    pub fn is_within(self, other: Range) -> bool {
        other.min <= self.min && self.max <= other.max
    }

    pub fn union(self, other: Range) -> Range {
        Range::new(self.min.min(other.min), self.max.max(other.max))
    }

    pub fn intersection(self, other: Range) -> Option<Range> {
        Some(Range::new(self.min.max(other.min), self.max.min(other.max))).filter(|range| range.min <= range.max)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ObjectStamp {
    pub non_null: bool,
    /// Unless it is null, it is an instance of this.
    pub class: Option<ClassId>,
    /// And not of a subclass.
    pub exact: bool,
}

impl ObjectStamp {
    pub const NON_NULL: ObjectStamp = ObjectStamp { non_null: true, class: None, exact: false };

    pub fn exactly(class: ClassId) -> ObjectStamp {
        ObjectStamp { non_null: true, class: Some(class), exact: true }
    }

    /// Null, or an instance of the class.
    pub fn declared(class: Option<ClassId>, vm: &dyn Vm) -> ObjectStamp {
        ObjectStamp { non_null: false, class, exact: class.is_some_and(|class| vm.class(class).is_final) }
    }

    pub fn exact_class(self) -> Option<ClassId> {
        self.class.filter(|_| self.exact)
    }

    pub fn class_implies(self, other: ObjectStamp, vm: &dyn Vm) -> bool {
        match (self.class, other.class) {
            (_, None) => true,
            (None, _) => false,
            (Some(own), Some(wanted)) if own == wanted => self.exact || !other.exact,
            (Some(own), Some(wanted)) => !other.exact && vm.is_subtype(own, wanted),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stamp {
    #[default]
    Any,
    Range(Range),
    Object(ObjectStamp),
}

impl Stamp {
    pub const NON_NULL: Stamp = Stamp::Object(ObjectStamp::NON_NULL);

    /// What a field, an element or a result of this type can hold.
    pub fn declared(ty: BasicType, class: Option<ClassId>, vm: &dyn Vm) -> Stamp {
        match ty {
            BasicType::Reference => Stamp::Object(ObjectStamp::declared(class, vm)),
            BasicType::Int | BasicType::Long | BasicType::Float | BasicType::Double => Stamp::Any,
            _ => Stamp::Range(Range::of(ty)),
        }
    }

    /// Whether this says all that `other` says.
    pub fn implies(self, other: Stamp, vm: &dyn Vm) -> bool {
        match (self, other) {
            (Stamp::Range(own), Stamp::Range(other)) => own.is_within(other),
            (Stamp::Object(own), Stamp::Object(other)) => {
                (own.non_null || !other.non_null) && own.class_implies(other, vm)
            }
            _ => other == Stamp::Any || other == Stamp::Object(ObjectStamp::default()),
        }
    }

    /// What is known when both hold. Of two unrelated classes it keeps the newer, `other`.
    pub fn and(self, other: Stamp, vm: &dyn Vm) -> Stamp {
        match (self, other) {
            (Stamp::Range(own), Stamp::Range(other)) => Stamp::Range(own.intersection(other).unwrap_or(other)),
            (Stamp::Object(own), Stamp::Object(other)) => {
                let better = if own.exact || own.class_implies(other, vm) { own } else { other };
                Stamp::Object(ObjectStamp { non_null: own.non_null || other.non_null, ..better })
            }
            (known, Stamp::Any) | (_, known) => known,
        }
    }

    /// This, and as much of `other` as one stamp can say beside it. So a node's stamp never says less than it did.
    pub fn sharpened(self, other: Stamp, vm: &dyn Vm) -> Stamp {
        Some(other.and(self, vm)).filter(|both| both.implies(self, vm)).unwrap_or(self)
    }

    /// What is known when one of the two holds.
    pub fn or(self, other: Stamp, vm: &dyn Vm) -> Stamp {
        match (self, other) {
            (Stamp::Range(own), Stamp::Range(other)) => Stamp::Range(own.union(other)),
            (Stamp::Object(own), Stamp::Object(other)) => {
                let common = [(own, other), (other, own)].into_iter().find(|(from, to)| from.class_implies(*to, vm));
                let common = common.map_or(ObjectStamp::default(), |(_, wider)| wider);
                Stamp::Object(ObjectStamp { non_null: own.non_null && other.non_null, ..common })
            }
            _ => Stamp::Any,
        }
    }
}
