//! Between the objects of the Vector API and their lanes.
//!
//! Its classes are value-based, so no program may count on an object's identity. Each path therefore brings an object
//! of its own to a merge or a loop's header, which lets escape analysis always merge them.

use classfile::BasicType::{self, Boolean, Byte, Double, Float, Int, Long, Short};
use regcode::Reg;

use super::super::access::field_access;
use super::super::{Builder, Path, Step};
use crate::ir::kernel::Lanes;
use crate::ir::{Access, LaneOp, ObjectStamp, Op, Reason, Stamp, Type, Value};
use crate::vm::{ClassId, MethodId};

const PACKAGE: &str = "jdk.incubator.vector.";
const ELEMENTS: [(&str, BasicType); 6] =
    [("Byte", Byte), ("Short", Short), ("Int", Int), ("Long", Long), ("Float", Float), ("Double", Double)];
/// From this release on, a shuffle's lanes are as large as its vector's. Before it they are bytes.
const WIDE_SHUFFLES: u16 = 24;

/// A final class of vectors, masks or shuffles that fit a register.
#[derive(Clone, Copy)]
pub struct VectorClass {
    id: ClassId,
    pub ty: Type,
    size: u32,
    /// Its one field, which holds the array of lanes.
    field: Access,
}

impl Builder<'_> {
    /// Its name says it all, as in `Float256Vector` or `IntMaxVector$IntMaxMask`.
    pub(super) fn vector_class(&self, id: ClassId) -> Option<VectorClass> {
        let (name, widest) = (self.vm.class_name(id), self.settings.vector_unit.bytes());
        let name = name.strip_prefix(PACKAGE)?;
        let (ty, rest) = ELEMENTS.into_iter().find_map(|(word, ty)| Some((ty, name.strip_prefix(word)?)))?;
        let (bits, inner) = rest.split_once("Vector")?;
        let bytes = if bits == "Max" { widest } else { bits.parse::<u32>().ok()? / 8 };
        let lanes = Some(Lanes { ty, count: bytes / ty.size() }).filter(|_| bytes <= widest)?;
        let ty = match inner {
            "" => Type::vector(lanes),
            _ if inner.ends_with("Mask") => Type::mask(lanes),
            _ if !inner.ends_with("Shuffle") => return None,
            _ if self.settings.java_release >= WIDE_SHUFFLES => Type::vector(lanes.as_integers()),
            _ => Type::vector(Lanes { ty: Byte, ..lanes }),
        };
        let info = self.vm.class(id);
        let size = info.instance_size.filter(|_| info.is_initialized)?;
        let field = (0..size).step_by(4).find_map(|offset| self.vm.field_at(id, offset))?;
        Some(VectorClass { id, ty, size, field: field_access(&field, false) })
    }

    fn class_of_vector(&self, object: Value) -> Option<VectorClass> {
        let stamp = Some(self.graph.object(object)).filter(|stamp| stamp.non_null && !self.vectors.is_empty())?;
        self.vector_class(stamp.exact_class()?)
    }

    pub(super) fn new_vector(&mut self, class: VectorClass, lanes: Value) -> Step<Value> {
        let element = if let Type::Lanes(element, _) = class.ty { element } else { Boolean };
        let pack = Op::Pack { class: self.vm.basic_array(element), ty: class.ty };
        let array = self.throwing(pack, Type::Reference, &[lanes])?;
        let object = self.throwing(Op::New { class: class.id, size: class.size }, Type::Reference, &[])?;
        // Nothing else has the object yet, so the interpreter could still repeat all since the checkpoint.
        let mut emit = self.emit();
        emit.node(Op::Store { access: class.field, barrier: true }, Type::Void, &[object, array]);
        emit.node(Op::Publish, Type::Void, &[object]);
        self.vectors.insert(object, lanes);
        Ok(object)
    }

    /// `None` if the object may be of another class.
    pub(super) fn lanes_in(&mut self, class: VectorClass, object: Value) -> Step<Option<Value>> {
        let Some(object) = self.of_class(class.id, object, Reason::Intrinsic)? else { return Ok(None) };
        if let Some(&lanes) = self.vectors.get(&self.graph.base(object)) {
            return Ok(Some(lanes));
        }
        let mut emit = self.emit();
        let array = emit.fold(Op::Load(class.field), Type::Reference, &[object]);
        Ok(Some(emit.lanes(LaneOp::Unpack, class.ty, &[array])))
    }

    /// The object, which is shown to be of exactly this class, unless that would take a guard that may not be used.
    fn of_class(&mut self, class: ClassId, object: Value, reason: Reason) -> Step<Option<Value>> {
        let stamp = self.graph.object(object);
        if stamp.non_null && stamp.exact_class() == Some(class) {
            return Ok(Some(object));
        }
        if self.may_assume(reason) { self.guard_class(class, object, reason).map(Some) } else { Ok(None) }
    }

    fn guard_class(&mut self, class: ClassId, object: Value, reason: Reason) -> Step<Value> {
        let is_null = self.emit().is_null(object);
        let is_object = self.emit().not(is_null);
        let object = self.guard(is_object, reason, Some((object, Stamp::NON_NULL.into())))?.unwrap_or(object);
        let has_class = self.emit().condition(Op::HasClass(class), &[object]);
        let exact = Stamp::Object(ObjectStamp::exactly(class));
        Ok(self.guard(has_class, reason, Some((object, exact.into())))?.unwrap_or(object))
    }

    /// Replaces the object in a register of the path, which is of this class, by a new one.
    fn renew(&mut self, class: VectorClass, index: usize) -> Step {
        let Some(object) = self.path.registers[index].expand() else { return Ok(()) };
        if let Some(lanes) = self.lanes_in(class, object)? {
            self.path.registers[index] = self.new_vector(class, lanes)?.into();
        }
        Ok(())
    }

    /// Before paths merge: renews the vectors that differ among them, and are of one class.
    pub(in super::super) fn renew_merging_vectors(&mut self, paths: &mut [Path]) -> Step {
        if self.vectors.is_empty() || paths.len() < 2 {
            return Ok(());
        }
        let (flow, base) = (self.flow(), self.frame().base);
        for index in flow.liveness.before(self.frame().position).iter().map(|reg| base + reg.index()) {
            let objects: Option<Vec<Value>> = paths.iter().map(|path| path.registers[index].expand()).collect();
            let Some(objects) = objects else { continue };
            let Some(class) = self.class_of_vector(objects[0]) else { continue };
            let is_alike = |&object: &Value| self.class_of_vector(object).is_some_and(|other| other.id == class.id);
            let is_other = |&object: &Value| self.graph.base(object) != self.graph.base(objects[0]);
            if objects.iter().all(is_alike) && objects.iter().any(is_other) {
                for path in &mut *paths {
                    self.path = std::mem::take(path);
                    self.renew(class, index)?;
                    *path = self.take_path();
                }
            }
        }
        Ok(())
    }

    /// At a loop's entry: renews the vectors that it carries, and assumes that they keep their classes.
    pub(in super::super) fn carry_vectors(&mut self, carried: &[Reg]) -> Step<Vec<Option<VectorClass>>> {
        let mut classes = Vec::new();
        for &reg in carried {
            let class = self.class_of_vector(self.get(reg)?).filter(|_| self.may_assume(Reason::Intrinsic));
            class.map_or(Ok(()), |class| self.renew(class, self.frame().base + reg.index()))?;
            classes.push(class);
        }
        Ok(classes)
    }

    /// At its latch: checks that, and renews them again.
    pub(in super::super) fn repeat_vectors(&mut self, carried: &[Reg], classes: &[Option<VectorClass>]) -> Step {
        for (&reg, class) in carried.iter().zip(classes).filter_map(|(reg, class)| Some((reg, (*class)?))) {
            let (object, index) =
                (self.guard_class(class.id, self.get(reg)?, Reason::Intrinsic)?, self.frame().base + reg.index());
            self.path.registers[index] = object.into();
            self.renew(class, index)?;
        }
        Ok(())
    }

    /// An operation on two vectors throws unless they are of one species, so an argument tells the receiver's class.
    /// The profile of a call inside the library would name every species that the program uses.
    pub(in super::super) fn liken_receiver(&mut self, method: MethodId, args: &mut [Value]) -> Step {
        if self.vectors.is_empty() || self.graph.object(args[0]).exact {
            return Ok(());
        }
        let holder = self.vm.method(method).holder;
        let mut classes = args[1..].iter().filter_map(|&arg| self.class_of_vector(arg));
        let class = classes.find(|class| self.vm.is_subtype(class.id, holder));
        if let Some(class) = class.filter(|_| self.vm.class_name(holder).starts_with(PACKAGE)) {
            args[0] = self.of_class(class.id, args[0], Reason::ReceiverClass)?.unwrap_or(args[0]);
        }
        Ok(())
    }
}

impl VectorClass {
    pub fn stamp(self) -> Stamp {
        Stamp::Object(ObjectStamp::exactly(self.id))
    }
}
