//! The checks that Java requires of an instruction, and why one is kept, moved or not needed, in the source's words.

use classfile::{BasicType, BinaryOp};
use optimizer::analysis::Cfg;
use optimizer::fold::strip_not;
use optimizer::ir::{Block, Comparison, Constant, Op, Range, Reason, Value, Visit};
use optimizer::{Graph, Vm};
use regcode::{Instr, Operand};

use super::decisions::root_offset;
use super::operands::Site;

/// A check of `subject`. For an index or a stored object, `array` is where it goes.
pub struct Check {
    pub reason: Reason,
    subject: Operand,
    array: Option<Operand>,
}

/// In the order in which they are made.
pub fn required(instr: Instr) -> Vec<Check> {
    let check = |reason, subject| Check { reason, subject, array: None };
    let (null, reg) = (|object| check(Reason::NullCheck, Operand::Reg(object)), Operand::Reg);
    let within = |reason, subject, array| Check { reason, subject, array: Some(reg(array)) };
    match instr {
        Instr::GetField { object, .. } | Instr::PutField { object, .. } | Instr::MonitorEnter { object } => {
            vec![null(object)]
        }
        Instr::ArrayLength { array: object, .. } | Instr::Throw { exception: object } => vec![null(object)],
        Instr::Invoke { kind, arguments, .. } if kind.has_receiver() => vec![null(arguments)],
        Instr::ArrayLoad { array, at, .. } => vec![null(array), within(Reason::BoundsCheck, at, array)],
        Instr::ArrayStore { ty, array, at, value } => {
            let store = (ty == BasicType::Reference).then(|| within(Reason::StoreCheck, value, array));
            [null(array), within(Reason::BoundsCheck, reg(at), array)].into_iter().chain(store).collect()
        }
        Instr::Binary { op: BinaryOp::Div | BinaryOp::Rem, kind, right, .. } if !kind.is_floating() => {
            vec![check(Reason::DivisionByZero, right)]
        }
        Instr::NewArray { length, .. } => vec![check(Reason::NegativeSize, reg(length))],
        Instr::CheckCast { object, .. } => vec![check(Reason::CastCheck, reg(object))],
        _ => Vec::new(),
    }
}

pub fn name(reason: Reason) -> &'static str {
    match reason {
        Reason::NullCheck => "null check",
        Reason::BoundsCheck => "bounds check",
        Reason::CastCheck => "cast check",
        Reason::StoreCheck => "array store check",
        Reason::DivisionByZero => "division check",
        Reason::NegativeSize => "array size check",
        Reason::UntakenBranch => "branch",
        Reason::ReceiverClass => "class check",
        Reason::Assumption => "validity check",
        Reason::ArrayClass => "array class check",
        Reason::LoopPredicate => "check before the loop",
        Reason::LoopLimit => "loop limit check",
        Reason::Intrinsic => "argument check",
        _ => "assumption",
    }
}

/// One check of one instruction, with the names of what it is about.
pub struct Words {
    reason: Reason,
    subject: String,
    array: String,
}

impl Words {
    pub fn of(site: Site, reason: Reason) -> Words {
        let check = required(site.instr()).into_iter().find(|check| check.reason == reason);
        let name = |operand: Option<Operand>, noun: &str| operand.map_or(noun.into(), |it| site.name(it, noun));
        let noun = match reason {
            Reason::NullCheck => "the reference",
            Reason::BoundsCheck => "the index",
            Reason::DivisionByZero => "the divisor",
            Reason::NegativeSize => "the length",
            _ => "the object",
        };
        let (subject, array) = (check.as_ref().map(|check| check.subject), check.and_then(|check| check.array));
        Words { reason, subject: name(subject, noun), array: name(array, "the array") }
    }

    pub fn why_kept(&self) -> String {
        let Words { subject, array, .. } = self;
        match self.reason {
            Reason::NullCheck => format!("nothing proves that {subject} is not null"),
            Reason::BoundsCheck => format!("nothing proves that {subject} is within {array}"),
            Reason::CastCheck => format!("nothing proves the class of {subject}"),
            Reason::StoreCheck => format!("nothing proves that {array} may hold {subject}"),
            Reason::DivisionByZero => format!("nothing proves that {subject} is not zero"),
            Reason::NegativeSize => format!("nothing proves that {subject} is not negative"),
            Reason::UntakenBranch => "the run never went the other way, so that side is not compiled".into(),
            Reason::ReceiverClass => "the code is compiled only for the classes that the run saw here".into(),
            Reason::Assumption => {
                "the thread may have stopped since the last one, and the code been invalidated".into()
            }
            Reason::ArrayClass => "stores are cheaper if the array is of its declared class".into(),
            Reason::LoopPredicate => "it stands for checks in all the loop's rounds".into(),
            Reason::LoopLimit => "the loop was transformed for a counter that does not overflow".into(),
            Reason::Intrinsic => "the compiler's own code for the call handles only the usual arguments".into(),
            other => format!("it fails with \"{}\"", other.describe()),
        }
    }

    pub fn why_moved(&self) -> String {
        match self.reason {
            Reason::NullCheck | Reason::CastCheck | Reason::DivisionByZero | Reason::NegativeSize => {
                format!("{} is the same in every round, so one test serves for all", self.subject)
            }
            _ => "its outcome is the same in every round, so one test serves for all".into(),
        }
    }

    /// For a check that holds in a loop's first round and in its last.
    pub fn why_predicated(&self, has_test: bool) -> String {
        let Words { subject, array, .. } = self;
        let claim = match self.reason {
            Reason::BoundsCheck if array.starts_with("the ") => format!("{subject} stays within {array}"),
            Reason::BoundsCheck => format!("{subject} stays between 0 and {array}.length - 1"),
            _ => "it holds in the loop's first round and in its last, and so in all".into(),
        };
        if has_test { format!("{claim}, given the checks before the loop") } else { claim }
    }

    /// Why the builder made no check, if what it knew of the operands says so.
    pub fn why_omitted(&self, (graph, vm): (&Graph, &dyn Vm), check: &Check, visit: &Visit) -> Option<String> {
        let value = |operand| match operand {
            Operand::Reg(reg) => visit.operands.iter().find(|operand| operand.0 == reg).map(|operand| operand.1),
            Operand::Immediate(_) => None,
        };
        let range = match check.subject {
            Operand::Immediate(immediate) => Constant::from(immediate).as_integer().map(|it| Range::new(it, it)),
            subject => value(subject).filter(|&it| graph[it].ty.is_integer()).map(|it| graph.range(it)),
        };
        let length =
            check.array.and_then(value).map(|array| &graph[graph.base(array)]).and_then(|array| match array.op {
                Op::NewArray { .. } => Some(graph.range(array.args[0])),
                Op::Const(Constant::Object(array)) => vm.array_length(array).map(|it| Range::new(it.into(), it.into())),
                _ => None,
            });
        self.by_range(range, length).or_else(|| self.by_object(graph, value(check.subject)))
    }

    /// Why a pass could remove a test of this condition from the block, if the graph after it shows that.
    pub fn why_decided(&self, graph: &Graph, cfg: &Cfg, block: Block, condition: Value) -> Option<String> {
        let condition = strip_not(graph, condition).0;
        let dominators = std::iter::successors(Some(block), |&block| cfg.dominator(block));
        let is_same_test = |&node: &Value| {
            let is_test = match graph[node].op {
                Op::Branch => graph[node].block != Some(block),
                op => matches!(op, Op::Guard { .. }),
            };
            is_test && are_equal(graph, strip_not(graph, graph[node].args[0]).0, condition)
        };
        if let Some(test) = dominators.flat_map(|block| graph.nodes_and_end(block)).find(is_same_test) {
            return Some(format!("the same test is made earlier, at @{}", root_offset(graph, graph[test].origin)));
        }
        let node = &graph[condition];
        let range =
            |side: usize| node.args.get(side).filter(|&&it| graph[it].ty.is_integer()).map(|&it| graph.range(it));
        match node.op {
            Op::Compare(Comparison::Below) => self.by_range(range(0), range(1)),
            Op::Compare(_) if range(1) == Some(Range::new(0, 0)) => self.by_range(range(0), None),
            _ => self.by_object(
                graph,
                node.args.last().copied().filter(|&it| !graph.is_null(it)).or(node.args.first().copied()),
            ),
        }
    }

    fn by_range(&self, range: Option<Range>, length: Option<Range>) -> Option<String> {
        let (Words { subject, array, .. }, range @ Range { min, max }) = (self, range?);
        let claim = match min == max {
            true if *subject == min.to_string() => format!("it uses the constant {min}"),
            true => format!("{subject} is always {min}"),
            false if max >= i32::MAX.into() => format!("{subject} is at least {min}"),
            false => format!("{subject} stays between {min} and {max}"),
        };
        match (self.reason, length) {
            (Reason::BoundsCheck, Some(length)) if min >= 0 && max < length.min => {
                let least = if length.min == length.max { "" } else { "at least " };
                Some(format!("{claim}, and the length of {array} is {least}{}", length.min))
            }
            (Reason::DivisionByZero, _) if !range.contains(0) => Some(claim),
            (Reason::NegativeSize, _) if min >= 0 => Some(claim),
            _ => None,
        }
    }

    fn by_object(&self, graph: &Graph, value: Option<Value>) -> Option<String> {
        let Words { subject, array, .. } = self;
        let is_null = value.is_none_or(|value| graph.is_null(value));
        Some(match self.reason {
            Reason::CastCheck | Reason::StoreCheck if is_null => "null passes it".into(),
            Reason::CastCheck => format!("{subject} is already known to be of that class"),
            Reason::StoreCheck => format!("{array} is known to be of a class that may hold {subject}"),
            Reason::ReceiverClass | Reason::ArrayClass if graph.object(value?).exact => "the class is known".into(),
            Reason::NullCheck => {
                let source = &graph[graph.refinements(value?).filter(|&form| graph.object(form).non_null).last()?];
                match source.op {
                    _ if subject == "this" => "this is never null".into(),
                    Op::Const(_) => format!("{subject} is a constant"),
                    Op::Guard { .. } | Op::Refine => {
                        format!("{subject} has passed the test at @{}", root_offset(graph, source.origin))
                    }
                    Op::Param if source.block != Some(Graph::START) => {
                        format!("{subject} is not null on any path that leads here")
                    }
                    op if op.is_allocation() => format!("{subject} is a new object"),
                    _ => format!("{subject} is never null"),
                }
            }
            _ => return None,
        })
    }
}

/// Whether two conditions are the same operation on the same values.
fn are_equal(graph: &Graph, a: Value, b: Value) -> bool {
    let operands = |condition: Value| graph[condition].args.iter().map(|&arg| graph.base(arg));
    graph[a].op == graph[b].op && operands(a).eq(operands(b))
}
