//! Writes a region as a kernel: its inputs, its control flow and its exits.

use classfile::BasicType;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::exits::{Exit, Outputs};
use super::regions::Region;
use crate::ir::kernel::{Address, Kernel, Label, Operand, Operation, Shape, Step, Test, Var, VectorUnit};
use crate::ir::{Block, Constant, Graph, Memory, Op, Type, Value};

/// Where the kernel leaves the number of its exit.
pub const EXIT_WORD: u32 = 0;

pub struct Written {
    pub kernel: Kernel,
    pub inputs: Vec<Value>,
    pub writes: Memory,
    pub exits: Vec<Exit>,
    pub outputs: Outputs,
}

pub struct Writer<'a> {
    pub graph: &'a Graph,
    region: &'a Region,
    /// The sums and differences of `int`s that cannot overflow.
    pub exact: &'a FxHashSet<Value>,
    pub kernel: Kernel,
    /// The steps that read the inputs and make the constants, which will come first.
    prologue: Vec<Step>,
    /// The address of the words that the graph shares with the kernel.
    words: Var,
    vars: FxHashMap<Value, Var>,
    inputs: Vec<Value>,
    exits: Vec<Exit>,
}

pub fn write(graph: &Graph, region: &Region, exact: &FxHashSet<Value>, unit: VectorUnit) -> Written {
    let mut kernel = Kernel { unit, ..Kernel::default() };
    let words = kernel.vars.push(Shape::Word);
    let prologue = vec![Step::Set(words, Operation::Words, SmallVec::new())];
    let (vars, inputs, exits) = Default::default();
    let mut writer = Writer { graph, region, exact, kernel, prologue, words, vars, inputs, exits };
    for &block in &region.blocks {
        writer.kernel.steps.push(Step::Label(label(block)));
        graph[block].nodes.iter().for_each(|&node| writer.node(node));
        writer.end(block);
    }
    let outputs = Outputs::of(graph, region, &mut writer.exits);
    writer.write_exits(&outputs);
    let Writer { mut kernel, prologue, inputs, exits, .. } = writer;
    kernel.steps.splice(..0, prologue);
    kernel.words = outputs.words.max(inputs.len() as u32);
    tidy(&mut kernel);
    let nodes = region.blocks.iter().flat_map(|&block| &graph[block].nodes);
    let has_store = nodes.into_iter().any(|&node| graph[node].op.has_side_effect());
    Written { kernel, inputs, writes: if has_store { Memory::Any } else { Memory::None }, exits, outputs }
}

fn label(block: Block) -> Label {
    Label::from_u32(block.as_u32())
}

/// The type in which a value of the graph lies in a word. A reference is a full address there.
fn word_type(ty: Type) -> BasicType {
    if ty == Type::Int { BasicType::Int } else { BasicType::Long }
}

impl Writer<'_> {
    pub fn set(&mut self, shape: Shape, operation: Operation, operands: &[Operand]) -> Var {
        let target = self.kernel.vars.push(shape);
        self.kernel.steps.push(Step::Set(target, operation, operands.into()));
        target
    }

    pub fn word(&mut self, operation: Operation, operands: &[Operand]) -> Var {
        self.set(Shape::Word, operation, operands)
    }

    /// Writes steps that run once, before all the others.
    pub fn in_prologue(&mut self, write: impl FnOnce(&mut Self) -> Var) -> Var {
        std::mem::swap(&mut self.kernel.steps, &mut self.prologue);
        let var = write(self);
        std::mem::swap(&mut self.kernel.steps, &mut self.prologue);
        var
    }

    pub fn constant(&mut self, shape: Shape, bits: &[i64]) -> Var {
        let operation = Operation::Constant(bits.into());
        let known = self.prologue.iter().find_map(|step| match step {
            Step::Set(var, made, _) if *made == operation && self.kernel.vars[*var] == shape => Some(*var),
            _ => None,
        });
        match shape {
            // It is as cheap to make as to keep.
            Shape::Word => self.set(shape, operation, &[]),
            _ => known.unwrap_or_else(|| self.in_prologue(|writer| writer.set(shape, operation, &[]))),
        }
    }

    pub fn bits_of(&self, value: Value) -> Option<i64> {
        match self.graph.as_constant(value)? {
            Constant::Bool(truth) => Some(truth.into()),
            Constant::Float(bits) => Some(bits.into()),
            Constant::Double(bits) => Some(bits as i64),
            Constant::Null => Some(0),
            other => other.as_integer(),
        }
    }

    pub fn var(&mut self, value: Value) -> Var {
        let shape = self.graph[value].ty.shape();
        if let Some(bits) = self.bits_of(value) {
            return self.constant(shape, &[bits]);
        }
        let var = match self.vars.get(&value) {
            Some(&var) => var,
            // Only a parameter is named before it is set.
            None if self.region.defines(self.graph, value) => self.kernel.vars.push(shape),
            None => self.in_prologue(|writer| writer.read_input(value)),
        };
        self.vars.insert(value, var);
        var
    }

    /// An integer as an immediate, if it can be one.
    pub fn operand(&mut self, value: Value) -> Operand {
        let bits = self.bits_of(value).filter(|_| self.graph[value].ty.shape() == Shape::Word);
        bits.and_then(|bits| bits.try_into().ok()).map_or_else(|| self.var(value).into(), Operand::Immediate)
    }

    fn word_at(&self, number: u32) -> Address {
        Address { base: self.words, index: None, scale: 1, offset: 8 * number as i32 }
    }

    /// The word of a vector or a mask holds its address.
    fn read_input(&mut self, value: Value) -> Var {
        let (ty, mut at) = (self.graph[value].ty, self.word_at(self.inputs.len() as u32));
        self.inputs.push(value);
        if ty.lanes().is_some() {
            at = Address { base: self.word(Operation::LoadWord(BasicType::Long, at), &[]), offset: 0, ..at };
        }
        match ty.shape() {
            Shape::Word => self.word(Operation::LoadWord(word_type(ty), at), &[]),
            shape @ Shape::Vector(_) => self.set(shape, Operation::Load(at), &[]),
            shape @ Shape::Mask(_) => {
                let bits = self.word(Operation::LoadWord(BasicType::Long, at), &[]);
                self.set(shape, Operation::MaskOfBits, &[bits.into()])
            }
        }
    }

    fn node(&mut self, node: Value) {
        let result = match self.graph[node].op {
            op if op.is_condition() || op == Op::KeepAlive => None,
            Op::Guard { expected, .. } => {
                let (failure, exit) = (self.test(self.graph[node].args[0], !expected), self.exit(node, None));
                self.kernel.steps.push(Step::Jump(failure, exit));
                None
            }
            op if op.is_on_lanes() => self.lanes(node),
            _ => self.scalar(node),
        };
        self.vars.extend(result.map(|var| (node, var)));
    }

    fn exit(&mut self, node: Value, to: Option<Block>) -> Label {
        self.exits.push(Exit { node, to, values: Vec::new() });
        self.exit_label(self.exits.len() - 1)
    }

    fn exit_label(&self, number: usize) -> Label {
        Label::from_u32((self.graph.blocks.len() + number) as u32)
    }

    fn target(&mut self, end: Value, to: Block) -> Label {
        if self.region.continues_at(to) { label(to) } else { self.exit(end, Some(to)) }
    }

    fn end(&mut self, block: Block) {
        let (graph, end) = (self.graph, self.graph[block].end);
        let (successors, mut last) = (&graph[block].successors, graph[block].successors[0]);
        if graph[end].op == Op::Branch {
            // The side that is written next, or else the likelier, is reached without a jump.
            let next = self.region.blocks.iter().skip_while(|&&other| other != block).nth(1);
            let claim = |side: usize| (Some(&successors[side]) == next, graph[successors[side]].frequency);
            let taken = usize::from(claim(0) > claim(1));
            let (test, to) = (self.test(graph[end].args[0], taken == 0), self.target(end, successors[taken]));
            self.kernel.steps.push(Step::Jump(test, to));
            last = successors[1 - taken];
        } else if self.region.continues_at(last) {
            // An argument may be another of the parameters, so all are read before any is set.
            let copy = |&arg: &Value| {
                let var = self.var(arg);
                self.set(graph[arg].ty.shape(), Operation::Copy, &[var.into()])
            };
            for (copy, &param) in
                graph[end].args.iter().map(copy).collect::<Vec<_>>().into_iter().zip(&graph[last].params)
            {
                let param = self.var(param);
                self.kernel.steps.push(Step::Set(param, Operation::Copy, [copy.into()][..].into()));
            }
        }
        let to = self.target(end, last);
        self.kernel.steps.push(Step::Jump(Test::Always, to));
    }

    /// They are written in reverse, since the last to be met is most often the usual way out.
    fn write_exits(&mut self, outputs: &Outputs) {
        let done = self.exit_label(self.exits.len());
        for number in (0..self.exits.len()).rev() {
            self.kernel.steps.push(Step::Label(self.exit_label(number)));
            for value in self.exits[number].values.clone() {
                let mut var = self.var(value);
                if let Shape::Mask(_) = self.kernel.vars[var] {
                    var = self.word(Operation::MaskBits, &[var.into()]);
                }
                self.kernel.steps.push(Step::Store {
                    to: self.word_at(outputs.word_of(value)),
                    value: var,
                    mask: None,
                });
            }
            let value = self.constant(Shape::Word, &[number as i64]);
            let store = Step::Store { to: self.word_at(EXIT_WORD), value, mask: None };
            self.kernel.steps.extend([store, Step::Jump(Test::Always, done)]);
        }
        self.kernel.steps.push(Step::Label(done));
    }
}

/// Drops the steps whose results are not used, the jumps to the next step, and the labels that no jump names.
fn tidy(kernel: &mut Kernel) {
    let mut count = usize::MAX;
    while std::mem::replace(&mut count, kernel.steps.len()) > kernel.steps.len() {
        let steps = std::mem::take(&mut kernel.steps);
        let used: FxHashSet<Var> = steps.iter().flat_map(Step::sources).collect();
        let named: FxHashSet<Label> =
            steps.iter().filter_map(|step| if let Step::Jump(_, to) = *step { Some(to) } else { None }).collect();
        let is_needed = |&(index, step): &(usize, &Step)| match *step {
            Step::Set(target, ..) => used.contains(&target),
            Step::Label(label) => named.contains(&label),
            Step::Jump(_, to) => steps.get(index + 1) != Some(&Step::Label(to)),
            Step::Store { .. } => true,
        };
        kernel.steps = steps.iter().enumerate().filter(is_needed).map(|(_, step)| step.clone()).collect();
    }
}
