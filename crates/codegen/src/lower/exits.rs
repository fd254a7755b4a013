//! The ways out of compiled code other than a return: failed guards, and exceptions.
//!
//! An exit stores the values of a frame state in the transfer buffer, outermost frame first. Each frame's stores are
//! a block that jumps to its caller's, so all the guards of an inlined call share the code for the frames below it.
//! These blocks are noted on the way, and filled when the rest of the function is complete.

use std::sync::Arc;

use classfile::{BasicType, Kind};
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{self as clif, InstBuilder, SourceLoc};
use cranelift_codegen::isa::CallConv;
use cranelift_entity::SecondaryMap;
use optimizer::ir::{Block, Constant, Op, Reason, State, Type, Value};
use runtime::{Slot, Thread};

use super::Lowerer;
use crate::assembler::transfer_offset;
use crate::ids::Names;
use crate::support::deoptimize::{Exit, Frame, Object, Source};
use crate::support::{self, Failure};
use crate::{abi, observer};

/// By now the calls that were not inlined have cost about as much as a thorough compilation would.
const TICK_PERIOD: i64 = 1 << 16;

/// The block that catches what a node throws, and its label.
pub type Catcher = Option<(Block, clif::Block)>;

#[derive(Clone)]
struct Description {
    frame: Arc<Frame>,
    /// The values that this frame stores, after the `first` words that its callers do. A vector is listed once for
    /// each of its words.
    stored: Vec<Value>,
    first: usize,
}

/// The code that stores a frame's values, for as long as they stay in these registers.
#[derive(Clone)]
struct Stores {
    label: clif::Block,
    registers: Vec<Option<clif::Value>>,
    next: clif::Block,
}

/// What a cold block does before it jumps on.
enum Work {
    /// Names the cell of an exit.
    Request(usize),
    /// Stores values from this word of the transfer buffer on, each from its register or else from its slot.
    Store(usize, Vec<(Value, Option<clif::Value>)>),
}

struct Aside {
    label: clif::Block,
    location: SourceLoc,
    work: Work,
    next: clif::Block,
}

#[derive(Default)]
pub struct Exits {
    asides: Vec<Aside>,
    descriptions: SecondaryMap<State, Option<Description>>,
    stores: SecondaryMap<State, Option<Stores>>,
    deoptimize: Option<clif::Block>,
    unwind: Option<clif::Block>,
    /// Some state has more values than the transfer buffer holds.
    pub overflowed: bool,
}

/// What fills the array of a vector or a mask, whose words start at this source.
fn elements(ty: Type, first: Source) -> Box<[(u32, BasicType, Source)]> {
    let Source::Transfer(_, first) = first else { unreachable!("lanes are never constants") };
    match ty {
        Type::Mask(_, count) => {
            (0..count).map(|lane| (lane.into(), BasicType::Boolean, Source::Bit(first, lane))).collect()
        }
        _ => (0..ty.words())
            .map(|word| (word, BasicType::Long, Source::Transfer(Kind::Long, first + word as u16)))
            .collect(),
    }
}

impl Lowerer<'_> {
    fn aside(&mut self, work: Work, next: clif::Block) -> clif::Block {
        let label = self.asm.cold_block();
        self.exits.asides.push(Aside { label, location: self.asm.builder.srcloc(), work, next });
        label
    }

    pub(super) fn fill_exits(&mut self) {
        for Aside { label, location, work, next } in std::mem::take(&mut self.exits.asides) {
            self.asm.builder.switch_to_block(label);
            self.asm.builder.set_srcloc(location);
            match work {
                Work::Request(exit) => _ = self.set_request(exit),
                Work::Store(first, values) => {
                    let thread = self.asm.thread();
                    for (index, &(value, register)) in values.iter().enumerate() {
                        let mut register = register.unwrap_or_else(|| self.load_slot(value));
                        if self.graph[value].ty.lanes().is_some() {
                            let word = values[..index].iter().filter(|earlier| earlier.0 == value).count();
                            register = self.asm.load(clif::types::I64, register, word * size_of::<u64>());
                        }
                        self.asm.store(register, thread, transfer_offset(first + index));
                    }
                }
            }
            self.asm.jump(next, &[]);
        }
        // The rest serves the whole method.
        self.asm.builder.set_srcloc(SourceLoc::default());
        let types: Vec<_> = self.asm.builder.func.signature.returns.iter().map(|result| result.value_type).collect();
        if let Some(block) = self.exits.deoptimize {
            self.asm.switch_to(block);
            let signature = abi::signature(CallConv::Tail, [], types.iter().copied());
            let stub = self.asm.import(self.imports.stubs.deoptimize, signature);
            self.asm.ins().return_call(stub, &[]);
        }
        if let Some(block) = self.exits.unwind {
            self.asm.switch_to(block);
            let one = |ty: clif::Type| match ty {
                clif::types::F32 => self.asm.ins().f32const(0.0),
                clif::types::F64 => self.asm.ins().f64const(0.0),
                _ => self.asm.int(ty, 1),
            };
            let results: Vec<_> = types.into_iter().map(one).collect();
            self.asm.ins().return_(&results);
        }
    }

    pub(super) fn guard(&mut self, node: Value, expected: bool, reason: Reason) {
        self.stress(node);
        let (condition, failed, next) =
            (self.graph[node].args[0], self.exit(node, Some(reason), false), self.asm.next_block());
        // Among cold blocks, the second target follows.
        let is_first = expected != self.asm.is_in_cold_block();
        self.branch_on(condition, if expected { [next, failed] } else { [failed, next] }, is_first);
        self.asm.switch_to(next);
    }

    /// If guards are stressed, leaves on the first run, the second, the fourth and so on. A loop is entered again after
    /// each, on top of the frame that left, so they must be few.
    pub(super) fn stress(&mut self, node: Value) {
        if self.job.stress_guards && self.graph[node].state.is_some() {
            let (exit, [count, next]) = (self.exit(node, None, false), self.count());
            let rest = self.asm.ins().band(count, next);
            self.asm.leave_unless(rest, exit);
        }
    }

    /// It changes only while the world is stopped, so the load needs no order.
    pub(super) fn is_invalid(&mut self) -> clif::Value {
        let flag = self.asm.cell(0);
        self.asm.load(I32, flag, 0)
    }

    /// Follows a stop, at a node that may have a state for that.
    pub(super) fn leave_if_invalid(&mut self, node: Value) {
        if self.graph[node].state.is_some() {
            let (exit, is_invalid) = (self.exit(node, Some(Reason::Assumption), false), self.is_invalid());
            self.asm.leave_if(is_invalid, exit);
        }
    }

    pub(super) fn tick(&mut self, node: Value) {
        let (exit, [_, next]) = (self.exit(node, Some(Reason::RareCall), false), self.count());
        let rest = self.asm.ins().band_imm_u(next, TICK_PERIOD - 1);
        self.asm.leave_unless(rest, exit);
    }

    /// Steps a new counter, and returns its value before and after.
    fn count(&mut self) -> [clif::Value; 2] {
        let counter = self.keep(support::Description::Counter);
        let counter = self.asm.cell(counter);
        let count = self.asm.load(I32, counter, 0);
        let next = self.asm.ins().iadd_imm_u(count, 1);
        self.asm.store(next, counter, 0);
        [count, next]
    }

    /// A block that leaves for the interpreter in the node's state.
    pub(super) fn exit(&mut self, node: Value, reason: Option<Reason>, throwing: bool) -> clif::Block {
        let (culprit, node) = (self.culprit(node), &self.graph[node]);
        let state = node.state.expect("a node that can leave has a state");
        let (mut stores, Description { frame, stored, first }) = (self.stores(state), self.describe(state));
        let (frame, free_word) = (frame.clone(), first + stored.len());
        let culprit = culprit.filter(|_| free_word < Thread::TRANSFER_WORDS).map(|(object, register)| {
            stores = self.aside(Work::Store(free_word, vec![(object, Some(register))]), stores);
            free_word as u16
        });
        // An exception is laid to the instruction whose handler was left out.
        let site = self.graph.site(if throwing { self.graph[state].origin } else { node.origin });
        let failure =
            reason.map(|reason| Failure { method: site.method.handle(), position: site.position, reason, class: None });
        let exit = self.keep(support::Description::Exit(Exit { failure, throwing, frame, culprit }));
        self.aside(Work::Request(exit), stores)
    }

    /// For an observer: the object whose class a guard tests, and its register.
    fn culprit(&mut self, node: Value) -> Option<(Value, clif::Value)> {
        let is_wanted = matches!(self.graph[node].op, Op::Guard { .. }) && observer::current().is_some();
        let test = &self.graph[is_wanted.then(|| self.graph[node].args[0])?];
        matches!(test.op, Op::HasClass(_) | Op::InstanceOf { .. }).then(|| (test.args[0], self.get(test.args[0])))
    }

    fn describe(&mut self, state: State) -> &Description {
        if self.exits.descriptions[state].is_none() {
            self.exits.descriptions[state] = Some(self.new_description(state));
        }
        self.exits.descriptions[state].as_ref().expect("it has just been made")
    }

    fn new_description(&mut self, state: State) -> Description {
        let (graph, data) = (self.graph, &self.graph[state]);
        let caller = data.caller.map(|caller| self.describe(caller));
        let (first, caller) =
            (caller.map_or(0, |caller| caller.first + caller.stored.len()), caller.map(|caller| caller.frame.clone()));
        let mut stored = Vec::new();
        let mut source = |value: Value| {
            let value = graph.base(value);
            let kind = graph[value].ty.kind().unwrap_or(Kind::Int);
            match graph[value].op {
                Op::Virtual => Source::Virtual(value.as_u32()),
                Op::Const(Constant::Object(object)) => Source::Root(object.handle()),
                Op::Const(Constant::Float(bits)) => Source::Constant(kind, Slot(bits.into())),
                Op::Const(Constant::Double(bits)) => Source::Constant(kind, Slot(bits)),
                Op::Const(constant) => Source::Constant(kind, constant.as_integer().unwrap_or(0).into()),
                _ => {
                    let index = stored.iter().position(|&other| other == value).unwrap_or(stored.len());
                    if index == stored.len() {
                        stored.extend(std::iter::repeat_n(value, graph[value].ty.words() as usize));
                    }
                    Source::Transfer(kind, (first + index) as u16)
                }
            }
        };
        let registers = data.registers.iter().map(|&(reg, value)| (reg, source(value))).collect();
        let objects = data.objects.iter().map(|object| Object {
            name: object.identity.as_u32(),
            class: object.class.handle(),
            length: object.length,
            fields: match object.fields[..] {
                [(_, _, lanes)] if graph[lanes].ty.lanes().is_some() => elements(graph[lanes].ty, source(lanes)),
                _ => object.fields.iter().map(|&(at, ty, value)| (at, ty, source(value))).collect(),
            },
            cache: object.cache.map(|cache| cache.handle()),
        });
        let objects = objects.collect();
        let own_locks = data.objects.iter().filter(|object| object.locks > 0);
        let locks = own_locks.map(|object| (object.identity, object.locks as i32)).chain(data.locks.iter().copied());
        let locks = locks.map(|(object, count)| (source(object), count)).collect();
        let site = graph.site(data.origin);
        let frame = Frame { method: site.method.handle(), position: site.position, caller, registers, objects, locks };
        self.exits.overflowed |= first + stored.len() > Thread::TRANSFER_WORDS;
        Description { frame: Arc::new(frame), stored, first }
    }

    /// A block that stores the values of a state from where they are now, and deoptimises.
    fn stores(&mut self, state: State) -> clif::Block {
        let next = match self.graph[state].caller {
            Some(caller) => self.stores(caller),
            None => *self.exits.deoptimize.get_or_insert_with(|| self.asm.cold_block()),
        };
        self.describe(state);
        let Description { stored, first, .. } = self.exits.descriptions[state].as_ref().expect("it has been described");
        // A saved reference is read from its slot, which stays right across safepoints and frees its register.
        let register = |&value: &Value| {
            self.values[value].expand().or_else(|| self.held.find(value).filter(|held| !held.is_saved)?.register)
        };
        if let Some(known) = &self.exits.stores[state]
            && known.next == next
            && stored.iter().map(register).eq(known.registers.iter().copied())
        {
            return known.label;
        }
        if stored.is_empty() {
            return next;
        }
        let registers: Vec<_> = stored.iter().map(register).collect();
        let work = Work::Store(*first, stored.iter().copied().zip(registers.iter().copied()).collect());
        let label = self.aside(work, next);
        self.exits.stores[state] = Some(Stores { label, registers, next });
        label
    }

    /// A block that returns with the pending exception.
    pub(super) fn unwind_block(&mut self) -> clif::Block {
        *self.exits.unwind.get_or_insert_with(|| self.asm.cold_block())
    }

    /// Where to go when a node has thrown, with the references as they are now.
    pub(super) fn throw_target(&mut self, node: Value, catcher: Catcher) -> clif::Block {
        match (catcher, self.graph[node].state) {
            (Some((block, label)), _) => {
                self.hand_over(block);
                label
            }
            (None, Some(_)) => self.exit(node, Some(Reason::Exception), true),
            (None, None) => self.unwind_block(),
        }
    }

    pub(super) fn throw_if(&mut self, has_thrown: clif::Value, node: Value, catcher: Catcher) {
        let target = self.throw_target(node, catcher);
        self.asm.leave_if(has_thrown, target);
    }

    /// Its bits, or zero.
    pub(super) fn pending_exception(&mut self) -> clif::Value {
        self.asm.load_thread(I32, Thread::EXCEPTION_OFFSET)
    }

    pub(super) fn set_exception(&mut self, exception: Value) {
        let exception = self.get(exception);
        let (bits, thread) = (self.asm.compress(exception), self.asm.thread());
        self.asm.store(bits, thread, Thread::EXCEPTION_OFFSET);
    }

    pub(super) fn take_exception(&mut self) -> clif::Value {
        let thread = self.asm.thread();
        let (exception, none) = (self.asm.load_reference(thread, Thread::EXCEPTION_OFFSET), self.asm.int(I32, 0));
        self.asm.store(none, thread, Thread::EXCEPTION_OFFSET);
        exception
    }
}
