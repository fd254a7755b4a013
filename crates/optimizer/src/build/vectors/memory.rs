//! Loads and stores of vectors.
//!
//! The library names each place twice: as an object and an offset, as for `Unsafe`, and as a container and an index.

use classfile::BasicType;
use regcode::Intrinsic;

use super::super::Builder;
use super::{Built, known, lanes_of, require};
use crate::ir::kernel::Lanes;
use crate::ir::{Access, LaneOp, Location, Memory, Op, Type, Value};

impl Builder<'_> {
    /// The result of the call, if it is an access.
    pub(super) fn vector_access(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Built<Option<Value>> {
        use Intrinsic::*;
        Ok(Some(match (intrinsic, args) {
            (VectorLoad, &[class, _, _, base, offset, container, index, _, _]) => {
                self.load_vector(class, [base, offset, container, index], None)?
            }
            (VectorLoadMasked, &[class, mask_class, _, _, base, offset, mask, _, container, index, _, _]) => {
                let mask = self.operand_of(mask_class, mask)?;
                self.load_vector(class, [base, offset, container, index], Some(mask))?
            }
            (VectorStore, &[class, _, _, base, offset, vector, container, index, _]) => {
                self.store_vector(class, [base, offset, container, index], vector, None)?
            }
            (VectorStoreMasked, &[class, mask_class, _, _, base, offset, vector, mask, container, index, _]) => {
                let mask = self.operand_of(mask_class, mask)?;
                self.store_vector(class, [base, offset, container, index], vector, Some(mask))?
            }
            (VectorGather, &[class, mask_class, _, _, index_class, array, _, indexes, mask, _, _, _, _, _, _]) => {
                let (class, mask) = (self.named_class(class)?, self.mask_of(mask_class, mask)?);
                let lanes = lanes_of(class.ty);
                require(lanes.ty.size() >= 4)?;
                let (indexes, ints) = (self.operand_of(index_class, indexes)?, Lanes { ty: BasicType::Int, ..lanes });
                let indexes = self.emit().change_lanes(LaneOp::Resize, Type::vector(ints), indexes);
                let args: Vec<Value> = [array, indexes].into_iter().chain(mask).collect();
                let gathered = self.effect(Op::LoadLanes(Access::plain(lanes.ty, Location::Element)), class.ty, &args);
                self.new_vector(class, gathered)?
            }
            _ => return Ok(None),
        }))
    }

    /// The access, with its arguments. It is to elements if the container is an array of such lanes.
    fn place(
        &self,
        lanes: Lanes,
        [base, offset, container, index]: [Value; 4],
        mask: Option<Value>,
    ) -> Built<(Access, Vec<Value>)> {
        require(mask.is_none() || self.settings.vector_unit.masks_memory(lanes.ty))?;
        let widened = &self.graph[self.graph.base(index)];
        let index = if widened.op == Op::Convert(BasicType::Long) { widened.args[0] } else { index };
        Ok(match self.elements_of(base).filter(|_| self.graph.base(base) == self.graph.base(container)) {
            Some(Memory::Elements(element)) if element.size() == lanes.ty.size() => {
                (Access::plain(element, Location::Element), vec![base, index])
            }
            _ => (Access::plain(lanes.ty, Location::Buffer), vec![base, offset]),
        })
    }

    fn load_vector(&mut self, class: Value, place: [Value; 4], mask: Option<Value>) -> Built {
        let class = self.named_class(class)?;
        let (lanes, is_mask) = (lanes_of(class.ty), matches!(class.ty, Type::Mask(..)));
        let stored = if is_mask { Lanes { ty: BasicType::Byte, ..lanes } } else { lanes };
        let (access, mut args) = self.place(stored, place, mask)?;
        args.extend(mask);
        let loaded = self.effect(Op::LoadLanes(access), Type::vector(stored), &args);
        let loaded = if is_mask { self.emit().mask_of_bytes(lanes, loaded) } else { loaded };
        Ok(self.new_vector(class, loaded)?)
    }

    fn store_vector(&mut self, class: Value, place: [Value; 4], object: Value, mask: Option<Value>) -> Built {
        let mut vector = self.operand_of(class, object)?;
        if let Type::Mask(..) = self.graph[vector].ty {
            vector = self.emit().mask_to_bytes(vector);
        }
        let (access, mut args) = self.place(known(self.graph[vector].ty.lanes())?, place, mask)?;
        args.extend([vector].into_iter().chain(mask));
        Ok(self.effect(Op::StoreLanes(access), Type::Void, &args))
    }
}
