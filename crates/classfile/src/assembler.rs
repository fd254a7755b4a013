//! Assembles the body of a generated method.

use crate::opcode::*;
use crate::pool_writer::{counted, words};
use crate::{Access, InvokeKind, Kind, MethodType, PoolWriter};

#[derive(Clone, Copy, Debug)]
pub struct Label(usize);

/// A branch offset to fill in: relative to `origin`, and `size` bytes long at `at`.
struct Fixup {
    origin: usize,
    at: usize,
    size: usize,
    label: Label,
}

pub struct Assembler<'a> {
    pub pool: &'a mut PoolWriter,
    /// Starts with room to pass every parameter on, with a few values to spare.
    pub max_stack: u16,
    /// Starts at the parameters, and grows with each store.
    pub max_locals: u16,
    code: Vec<u8>,
    labels: Vec<usize>,
    fixups: Vec<Fixup>,
    handlers: Vec<([Label; 3], u16)>,
    attributes: Vec<Vec<u8>>,
}

impl<'a> Assembler<'a> {
    pub(crate) fn new(pool: &'a mut PoolWriter, descriptor: &str, access: Access) -> Self {
        let max_locals = parameter_slots(descriptor) + u16::from(!access.contains(Access::STATIC));
        let max_stack = max_locals + 4;
        let (code, labels, fixups, handlers, attributes) = Default::default();
        Assembler { pool, max_stack, max_locals, code, labels, fixups, handlers, attributes }
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.code.extend(bytes);
        self
    }

    pub fn op(&mut self, opcode: u8) -> &mut Self {
        self.bytes(&[opcode])
    }

    pub fn indexed(&mut self, opcode: u8, index: u16) -> &mut Self {
        self.op(opcode).bytes(&index.to_be_bytes())
    }

    pub fn int(&mut self, value: i32) -> &mut Self {
        match i16::try_from(value) {
            Ok(short) => self.indexed(SIPUSH, short as u16),
            Err(_) => {
                let index = self.pool.int(value);
                self.indexed(LDC_W, index)
            }
        }
    }

    pub fn string(&mut self, units: impl IntoIterator<Item = u16>) -> &mut Self {
        let index = self.pool.string(units);
        self.indexed(LDC_W, index)
    }

    /// `iload`, `istore`, `ret` or one of their kin, widened if the slot needs it.
    pub fn on_slot(&mut self, opcode: u8, slot: u16) -> &mut Self {
        match u8::try_from(slot) {
            Ok(slot) => self.bytes(&[opcode, slot]),
            Err(_) => self.op(WIDE).indexed(opcode, slot),
        }
    }

    pub fn load(&mut self, kind: Kind, slot: u16) -> &mut Self {
        self.on_slot(ILOAD + kind as u8, slot)
    }

    pub fn store(&mut self, kind: Kind, slot: u16) -> &mut Self {
        self.max_locals = self.max_locals.max(slot + kind.slots());
        self.on_slot(ISTORE + kind as u8, slot)
    }

    pub fn return_value(&mut self, kind: Option<Kind>) -> &mut Self {
        self.op(kind.map_or(RETURN, |kind| IRETURN + kind as u8))
    }

    /// `new`, `anewarray`, `checkcast`, `instanceof` or `ldc_w`.
    pub fn on_class(&mut self, opcode: u8, class: &str) -> &mut Self {
        let index = self.pool.class(class);
        self.indexed(opcode, index)
    }

    pub fn on_field(&mut self, opcode: u8, class: &str, name: &str, descriptor: &str) -> &mut Self {
        let index = self.pool.field(class, name, descriptor);
        self.indexed(opcode, index)
    }

    /// Calls a method of a class, or of an interface by `invokeinterface`.
    pub fn invoke(&mut self, kind: InvokeKind, class: &str, name: &str, descriptor: &str) -> &mut Self {
        let index = self.pool.method(class, name, descriptor, kind == InvokeKind::Interface);
        self.invoke_index(kind, index, descriptor)
    }

    pub fn invoke_index(&mut self, kind: InvokeKind, index: u16, descriptor: &str) -> &mut Self {
        self.indexed(INVOKEVIRTUAL + kind as u8, index);
        match kind {
            InvokeKind::Interface => self.bytes(&[parameter_slots(descriptor) as u8 + 1, 0]),
            InvokeKind::Dynamic => self.bytes(&[0, 0]),
            _ => self,
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(usize::MAX);
        Label(self.labels.len() - 1)
    }

    pub fn bind(&mut self, label: Label) -> &mut Self {
        self.labels[label.0] = self.code.len();
        self
    }

    fn offset_to(&mut self, label: Label, origin: usize, size: usize) -> &mut Self {
        self.fixups.push(Fixup { origin, at: self.code.len(), size, label });
        self.bytes(&[0; 4][..size])
    }

    pub fn branch(&mut self, opcode: u8, label: Label) -> &mut Self {
        let origin = self.code.len();
        self.op(opcode).offset_to(label, origin, if matches!(opcode, GOTO_W | JSR_W) { 4 } else { 2 })
    }

    /// Jumps to `cases[key - low]`, of which there must be at least one.
    pub fn table_switch(&mut self, low: i32, cases: &[Label], default: Label) -> &mut Self {
        let origin = self.code.len();
        self.op(TABLESWITCH).bytes(&[0; 3][..3 - origin % 4]).offset_to(default, origin, 4);
        self.bytes(&low.to_be_bytes()).bytes(&(low + (cases.len() - 1) as i32).to_be_bytes());
        cases.iter().fold(self, |code, &case| code.offset_to(case, origin, 4))
    }

    /// Jumps to the label of the key, or to `default`. The keys must ascend.
    pub fn lookup_switch(&mut self, cases: &[(i32, Label)], default: Label) -> &mut Self {
        let origin = self.code.len();
        self.op(LOOKUPSWITCH).bytes(&[0; 3][..3 - origin % 4]).offset_to(default, origin, 4);
        self.bytes(&(cases.len() as u32).to_be_bytes());
        cases.iter().fold(self, |code, &(key, case)| code.bytes(&key.to_be_bytes()).offset_to(case, origin, 4))
    }

    /// The offset of the next instruction.
    pub fn offset(&self) -> usize {
        self.code.len()
    }

    /// Adds an attribute of the code, such as a `StackMapTable`.
    pub fn attribute(&mut self, name: &str, data: &[u8]) -> &mut Self {
        self.attributes.push(self.pool.attribute(name, data));
        self
    }

    /// With no `class`, the handler catches everything.
    pub fn handler(&mut self, start: Label, end: Label, target: Label, class: Option<&str>) -> &mut Self {
        self.handlers.push(([start, end, target], class.map_or(0, |class| self.pool.class(class))));
        self
    }

    /// The data of the `Code` attribute.
    pub(crate) fn finish(mut self) -> Vec<u8> {
        for Fixup { origin, at, size, label } in self.fixups {
            let distance = self.labels[label.0].wrapping_sub(origin) as u32;
            self.code[at..at + size].copy_from_slice(&distance.to_be_bytes()[4 - size..]);
        }
        let row = |(labels, class): &([Label; 3], u16)| {
            [words(&labels.map(|label| self.labels[label.0] as u16)), words(&[*class])].concat()
        };
        let handlers = counted(&self.handlers.iter().map(row).collect::<Vec<_>>());
        let length = (self.code.len() as u32).to_be_bytes();
        [&words(&[self.max_stack, self.max_locals])[..], &length, &self.code, &handlers, &counted(&self.attributes)]
            .concat()
    }
}

fn parameter_slots(descriptor: &str) -> u16 {
    MethodType::parse(descriptor).map_or(0, |method| method.parameter_slots)
}
