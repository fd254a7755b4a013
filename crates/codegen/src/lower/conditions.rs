//! Conditions: comparisons, and the tests of classes.

use classfile::BasicType;
use cranelift_codegen::ir::condcodes::{CondCode, FloatCC, IntCC};
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use heap::layout::CLASS_ID_OFFSET;
use optimizer::ir::{Comparison, Constant, Op, Value};
use runtime::Class;
use runtime::meta::supertypes::{InterfaceEntry, SubtypeTest, Supertypes};
use runtime::meta::{ClassFlags, ClassInfo};
use runtime::objects::mirrors::MIRRORED;

use super::Lowerer;
use crate::assembler::Assembler;
use crate::ids::Names;
use crate::support::Service;

/// Where to go if a condition holds, and where if it does not.
type Targets = [clif::Block; 2];

impl Lowerer<'_> {
    pub(super) fn class_of(&mut self, object: clif::Value) -> clif::Value {
        self.asm.load_handle(object, CLASS_ID_OFFSET)
    }

    /// Compares the 32 bits at an address with a class.
    fn holds_class(&mut self, base: clif::Value, offset: usize, class: Class, holds: bool) -> clif::Value {
        let found = self.asm.load(I32, base, offset);
        self.asm.compare_with_handle(if holds { IntCC::Equal } else { IntCC::NotEqual }, found, class)
    }

    /// The address of the entry in a class's table where an interface would be.
    pub(super) fn interface_entry(&mut self, class: clif::Value, interface: Class) -> clif::Value {
        let interface = self.asm.handle(I32, interface);
        self.entry_for(class, interface)
    }

    fn entry_for(&mut self, class: clif::Value, interface: clif::Value) -> clif::Value {
        let asm = &mut self.asm;
        let [multiplier, shift] = [Supertypes::MULTIPLIER_OFFSET, Supertypes::SHIFT_OFFSET]
            .map(|offset| asm.load(I32, class, ClassInfo::SUPERTYPES_OFFSET + offset));
        let product = asm.ins().imul(multiplier, interface);
        let index = asm.ins().ushr(product, shift);
        let index = asm.ins().uextend(I64, index);
        let offset = asm.ins().ishl_imm_u(index, i64::from(size_of::<InterfaceEntry>().ilog2()));
        let entries = asm.load_handle(class, ClassInfo::SUPERTYPES_OFFSET + Supertypes::ENTRIES_OFFSET);
        asm.ins().iadd(entries, offset)
    }

    /// A flag that is set if the condition is as `holds` says, for a condition that needs no branches.
    fn flag(&mut self, condition: Value, holds: bool) -> Option<clif::Value> {
        let node = &self.graph[condition];
        let signed = |code: IntCC| if holds { code } else { code.complement() };
        Some(match node.op {
            Op::Const(Constant::Bool(truth)) => self.asm.int(I8, (truth == holds).into()),
            Op::Not => return self.flag(node.args[0], !holds),
            Op::Compare(comparison) if self.graph[node.args[0]].ty.is_floating() => {
                let (left, right) = (self.get(node.args[0]), self.get(node.args[1]));
                // Exchanged, these need no test for NaN on x86-64.
                let (code, left, right) = match comparison {
                    Comparison::Less => (FloatCC::GreaterThan, right, left),
                    Comparison::LessOrEqual => (FloatCC::GreaterThanOrEqual, right, left),
                    _ => (FloatCC::Equal, left, right),
                };
                if holds || self.target.has_unordered_comparisons() {
                    self.asm.ins().fcmp(if holds { code } else { code.complement() }, left, right)
                } else {
                    let flag = self.asm.ins().fcmp(code, left, right);
                    self.asm.ins().bxor_imm_u(flag, 1)
                }
            }
            Op::Compare(comparison) => {
                let (left, right) = (self.get(node.args[0]), self.get(node.args[1]));
                let code = signed(match comparison {
                    Comparison::Equal => IntCC::Equal,
                    Comparison::Less => IntCC::SignedLessThan,
                    Comparison::LessOrEqual => IntCC::SignedLessThanOrEqual,
                    Comparison::Below => IntCC::UnsignedLessThan,
                });
                match self.graph.as_constant(node.args[0]) {
                    Some(_) => self.asm.ins().icmp(code.swap_args(), right, left),
                    None => self.asm.ins().icmp(code, left, right),
                }
            }
            Op::HasClass(class) => {
                let object = self.get(node.args[0]);
                self.holds_class(object, CLASS_ID_OFFSET, class.handle(), holds)
            }
            Op::HasFinalizer => {
                let object = self.get(node.args[0]);
                let class = self.class_of(object);
                let flags = self.asm.load(I8, class, ClassInfo::FLAGS_OFFSET);
                let flag = self.asm.ins().band_imm_u(flags, i64::from(ClassFlags::HAS_FINALIZER.bits()));
                self.asm.compare_with(signed(IntCC::NotEqual), flag, 0)
            }
            Op::SameClass => {
                let objects = self.args(condition);
                let [left, right] = [0, 1].map(|side| self.asm.load(I32, objects[side], CLASS_ID_OFFSET));
                self.asm.ins().icmp(signed(IntCC::Equal), left, right)
            }
            Op::Assumed(_) => {
                let is_invalid = self.is_invalid();
                self.asm.compare_with(signed(IntCC::Equal), is_invalid, 0)
            }
            Op::InstanceOf { class, .. } if self.graph.object(node.args[0]).non_null => {
                let object = self.get(node.args[0]);
                return self.instance_flag(object, class.handle(), holds);
            }
            _ => return None,
        })
    }

    fn instance_flag(&mut self, object: clif::Value, of: Class, holds: bool) -> Option<clif::Value> {
        Some(match of.subtype_test() {
            _ if of.is_leaf() => self.holds_class(object, CLASS_ID_OFFSET, of, holds),
            SubtypeTest::Display(depth) => {
                let (class, offset) =
                    (self.class_of(object), Supertypes::DISPLAY_OFFSET + usize::from(depth) * size_of::<u32>());
                self.holds_class(class, ClassInfo::SUPERTYPES_OFFSET + offset, of, holds)
            }
            SubtypeTest::Interface => {
                let class = self.class_of(object);
                let entry = self.interface_entry(class, of);
                self.holds_class(entry, InterfaceEntry::INTERFACE_OFFSET, of, holds)
            }
            SubtypeTest::General => return None,
        })
    }

    /// Ends the current block. The likelier target follows it directly.
    pub(super) fn branch_on(&mut self, condition: Value, [yes, no]: Targets, is_likely: bool) {
        let (node, [first, second]) = (&self.graph[condition], if is_likely { [yes, no] } else { [no, yes] });
        if node.op == Op::Not {
            return self.branch_on(node.args[0], [no, yes], !is_likely);
        }
        if let Some(flag) = self.flag(condition, is_likely) {
            return self.asm.branch(flag, first, second);
        }
        let args = self.args(condition);
        let (value, object) = (node.args[node.args.len() - 1], args[args.len() - 1]);
        if !self.graph.object(value).non_null {
            self.asm
                .leave_unless(object, if matches!(node.op, Op::InstanceOf { if_null: false, .. }) { no } else { yes });
        }
        let of = match node.op {
            Op::InstanceOf { class, .. } => match self.instance_flag(object, class.handle(), is_likely) {
                Some(flag) => return self.asm.branch(flag, first, second),
                None => self.asm.handle(I64, class.handle()),
            },
            _ => {
                let array_class = self.class_of(args[0]);
                let objects = Class::primitive(Some(BasicType::Reference)).array_class();
                let takes_all = self.asm.compare_with_handle(IntCC::Equal, array_class, objects);
                self.asm.leave_if(takes_all, yes);
                self.asm.load_handle(array_class, ClassInfo::COMPONENT_OFFSET)
            }
        };
        let (class, search) = (self.class_of(object), self.asm.cold_block());
        let is_same = self.asm.ins().icmp(IntCC::Equal, class, of);
        self.asm.branch(is_same, yes, search);
        self.asm.switch_to(search);
        if node.op == Op::CanStore {
            // Most components are interfaces or shallow classes.
            let of = self.asm.ins().ireduce(I32, of);
            let entry = self.entry_for(class, of);
            let display =
                |depth: usize| ClassInfo::SUPERTYPES_OFFSET + Supertypes::DISPLAY_OFFSET + depth * size_of::<u32>();
            for (base, offset) in [(entry, InterfaceEntry::INTERFACE_OFFSET), (class, display(1)), (class, display(2))]
            {
                let supertype = self.asm.load(I32, base, offset);
                let is_it = self.asm.ins().icmp(IntCC::Equal, supertype, of);
                self.asm.leave_if(is_it, yes);
            }
        }
        self.request(Service::IsSubtype, &[class, of]);
        let is_subtype = self.service_result(I32);
        self.asm.branch(is_subtype, yes, no);
    }

    /// `Class.isInstance`, as a `long`.
    pub(super) fn is_instance(&mut self, mirror: clif::Value, object: clif::Value) -> clif::Value {
        let [other, null, done] = [(); 3].map(|()| self.asm.next_block());
        let (search, supertypes) = (self.asm.cold_block(), ClassInfo::SUPERTYPES_OFFSET);
        self.asm.leave_unless(object, null);
        let (class, of) = (self.class_of(object), self.asm.load_handle(mirror, MIRRORED.get().offset()));
        let test = self.asm.load(I8, of, supertypes + Supertypes::TEST_OFFSET);
        let answer = |asm: &mut Assembler, base, offset| {
            let found = asm.load_handle(base, offset);
            let is_it = asm.ins().icmp(IntCC::Equal, found, of);
            let is_it = asm.ins().uextend(I64, is_it);
            asm.jump(done, &[is_it]);
        };
        self.asm.leave_if(test, other);
        let depth = self.asm.load(I8, of, supertypes + Supertypes::TEST_OFFSET + 1);
        let depth = self.asm.ins().uextend(I64, depth);
        let offset = self.asm.scale(depth, size_of::<u32>().ilog2());
        let entry = self.asm.ins().iadd(class, offset);
        answer(&mut self.asm, entry, supertypes + Supertypes::DISPLAY_OFFSET);

        self.asm.switch_to(other);
        let is_interface = self.asm.compare_with(IntCC::Equal, test, 1);
        self.asm.leave_unless(is_interface, search);
        let interface = self.asm.ins().ireduce(I32, of);
        let entry = self.entry_for(class, interface);
        answer(&mut self.asm, entry, InterfaceEntry::INTERFACE_OFFSET);

        self.asm.switch_to(search);
        self.request(Service::IsSubtype, &[class, of]);
        let is_subtype = self.service_result(I64);
        self.asm.jump(done, &[is_subtype]);
        self.asm.switch_to(null);
        let no = self.asm.int(I64, 0);
        self.asm.jump(done, &[no]);
        self.asm.join(done, I64)
    }

    pub(super) fn select(&mut self, node: Value) -> clif::Value {
        let &[condition, if_true, if_false] = &self.graph[node].args[..] else {
            unreachable!("a select has three arguments")
        };
        let constants = [if_true, if_false].map(|side| self.graph.as_constant(side));
        let as_flag = [true, false]
            .into_iter()
            .find(|&holds| constants == [holds, !holds].map(|bit| Some(Constant::Int(bit.into()))));
        if let Some(flag) = as_flag.and_then(|holds| self.flag(condition, holds)) {
            return self.asm.ins().uextend(I32, flag);
        }
        let sides = [self.get(if_true), self.get(if_false)];
        if let Some(flag) = self.flag(condition, true) {
            return self.asm.ins().select(flag, sides[0], sides[1]);
        }
        let (arms, done) = ([self.asm.next_block(), self.asm.next_block()], self.asm.next_block());
        self.branch_on(condition, arms, true);
        for (arm, side) in arms.into_iter().zip(sides) {
            self.asm.switch_to(arm);
            self.asm.jump(done, &[side]);
        }
        self.asm.join(done, self.asm.type_of(sides[0]))
    }
}
