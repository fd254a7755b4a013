//! Kernels in Cranelift's 128-bit vectors, inside the method that runs them. A longer vector is a list of *parts*.

mod vectors;
mod words;

use classfile::BasicType;
use cranelift_codegen::ir::types::{F32X4, F64X2, I8X16, I16X8, I32X4, I64, I64X2};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData, SourceLoc};
use cranelift_frontend::Variable;
use optimizer::ir::Value;
use optimizer::ir::kernel::{Address, Kernel, Label, Operand, Shape, Step, Test, Var};
use rustc_hash::FxHashMap;

use super::Values;
use crate::assembler::Assembler;

const PART_BYTES: u32 = 16;
const FLAGS: MemFlagsData = MemFlagsData::new().with_notrap();

struct Inliner<'a, 'f> {
    asm: &'a mut Assembler<'f>,
    kernel: &'a Kernel,
    variables: FxHashMap<Var, Vec<Variable>>,
    blocks: FxHashMap<Label, clif::Block>,
    /// Whether control can run on into the next step.
    is_open: bool,
}

fn part_type(lane: BasicType) -> clif::Type {
    match lane {
        BasicType::Float => F32X4,
        BasicType::Double => F64X2,
        _ => [I8X16, I16X8, I32X4, I64X2][lane.size().ilog2() as usize],
    }
}

/// Returns its results.
pub fn lower(asm: &mut Assembler, node: Value, kernel: &Kernel, args: &[clif::Value]) -> Values {
    let mut inliner =
        Inliner { asm, kernel, variables: FxHashMap::default(), blocks: FxHashMap::default(), is_open: true };
    kernel.params.iter().zip(args).for_each(|(&param, &arg)| inliner.set(param, &[arg]));
    for step in &kernel.steps {
        inliner.asm.builder.set_srcloc(SourceLoc::new(kernel.credit(step).unwrap_or(node).as_u32()));
        inliner.step(step);
    }
    kernel.results.iter().map(|&result| inliner.get(result)[0]).collect()
}

impl Inliner<'_, '_> {
    fn set(&mut self, var: Var, parts: &[clif::Value]) {
        let declare = |&part: &clif::Value| self.asm.builder.declare_var(self.asm.type_of(part));
        let declared = parts.iter().map(declare);
        let variables = self.variables.entry(var).or_insert_with(|| declared.collect());
        variables.iter().zip(parts).for_each(|(&variable, &part)| self.asm.builder.def_var(variable, part));
    }

    fn get(&mut self, var: Var) -> Values {
        self.variables[&var].iter().map(|&variable| self.asm.builder.use_var(variable)).collect()
    }

    fn operand(&mut self, operand: Operand) -> Values {
        match operand {
            Operand::Var(var) => self.get(var),
            Operand::Immediate(number) => [self.asm.int(I64, number.into())].into_iter().collect(),
        }
    }

    /// Without its offset.
    fn address(&mut self, address: Address) -> clif::Value {
        let base = self.get(address.base)[0];
        let Some(mut index) = address.index.map(|index| self.get(index)[0]) else { return base };
        if address.scale > 1 {
            index = self.asm.ins().ishl_imm_u(index, i64::from(address.scale.ilog2()));
        }
        self.asm.ins().iadd(index, base)
    }

    fn block(&mut self, label: Label) -> clif::Block {
        *self.blocks.entry(label).or_insert_with(|| self.asm.next_block())
    }

    fn step(&mut self, step: &Step) {
        match *step {
            Step::Set(target, ref operation, ref operands) => {
                let args: Vec<Values> = operands.iter().map(|&operand| self.operand(operand)).collect();
                let parts = match self.kernel.vars[target] {
                    Shape::Word => [self.word(operation, &args)].into_iter().collect(),
                    Shape::Vector(lanes) | Shape::Mask(lanes) => self.vector(operation, lanes, &args),
                };
                self.set(target, &parts);
            }
            Step::Store { to, value, mask } => {
                assert!(mask.is_none(), "the baseline has no masked stores");
                let base = self.address(to);
                for (part, offset) in self.get(value).into_iter().zip((to.offset..).step_by(PART_BYTES as usize)) {
                    self.asm.ins().store(FLAGS, part, base, offset);
                }
            }
            Step::Label(label) => {
                let block = self.block(label);
                if std::mem::replace(&mut self.is_open, true) {
                    self.asm.jump(block, &[]);
                }
                // It is sealed with the function, as a jump back to it may follow.
                self.asm.builder.switch_to_block(block);
            }
            Step::Jump(test, to) => self.jump(test, to),
        }
    }

    fn jump(&mut self, test: Test, to: Label) {
        let to = self.block(to);
        match test {
            Test::Always => {
                self.asm.jump(to, &[]);
                self.is_open = false;
            }
            Test::Compare(relation, left, right) => {
                let (left, right) = (self.get(left)[0], self.operand(right)[0]);
                let holds = self.asm.ins().icmp(words::condition(relation), left, right);
                self.asm.leave_if(holds, to);
            }
            Test::Any(mask) | Test::None(mask) => {
                let all = self.get(mask).into_iter().reduce(|a, b| self.asm.ins().bor(a, b)).expect("it has a part");
                let any = self.asm.ins().vany_true(all);
                if test == Test::Any(mask) { self.asm.leave_if(any, to) } else { self.asm.leave_unless(any, to) }
            }
        }
    }
}
