//! What `profile` reports. All amounts are in the unit of its measure.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use runtime::{Loader, Method};
use rustc_hash::FxHashMap;
use serde::Serialize;
use vm::journal::{self, Event};

use super::Measure;
use super::details::Details;
use super::recorder::Recording;
use super::tree::{Frame, Name, Tier, Tree};
use crate::explain::source::SourcePath;
use crate::names;

const HOT_LINES: usize = 10;

#[derive(Serialize)]
pub struct Report {
    pub measure: Measure,
    pub total: u64,
    pub samples: u64,
    /// The samples that came faster than they could be named.
    pub lost: u64,
    pub seconds: f64,
    /// By what the innermost frame was.
    pub tiers: BTreeMap<Tier, u64>,
    /// All that the stacks name, and the methods that were compiled or are the program's own. The hottest come first.
    pub methods: Vec<Row>,
    pub lines: Vec<HotLine>,
    /// Of the threads, and then of the frames on top of earlier ones.
    pub stacks: Vec<Stack>,
}

/// A method, or what stands in for one on a stack.
#[derive(Default, Serialize)]
pub struct Row {
    /// As `explain` takes it.
    pub method: String,
    /// Without the package.
    pub name: String,
    pub kind: Kind,
    /// While it was the innermost method, and that by the tier of the innermost frame.
    pub own: u64,
    pub tiers: BTreeMap<Tier, u64>,
    /// While it was anywhere on the stack.
    pub total: u64,
    pub interpreted_calls: u32,
    pub compilations: u32,
    pub deoptimisations: u32,
    #[serde(flatten)]
    pub details: Option<Details>,
    /// Own and total amounts.
    #[serde(skip)]
    pub lines: BTreeMap<u16, [u64; 2]>,
    #[serde(skip)]
    pub handle: Option<Method>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Method,
    Thread,
    Class,
    #[default]
    Other,
}

/// A line of the program, with all that it has called in the JDK.
#[derive(Serialize)]
pub struct HotLine {
    /// An index into the methods.
    pub method: usize,
    pub file: Option<&'static str>,
    pub line: Option<u16>,
    pub amount: u64,
    pub text: String,
}

/// The index of the stack without its innermost frame, that frame's index among the methods, its tier, and the amount.
#[derive(Clone, Copy, Serialize)]
pub struct Stack(pub Option<usize>, pub usize, pub Tier, pub u64);

/// Goes down the tree, and sums it up.
struct Survey<'a> {
    tree: &'a Tree,
    callees: Vec<Vec<usize>>,
    rows: Vec<Row>,
    row_indices: FxHashMap<(Name, bool), usize>,
    stacks: Vec<Stack>,
    stack_indices: FxHashMap<(Option<usize>, usize, Tier), usize>,
    /// How often each row, and each line of one, is on the present stack. A recursion counts once.
    depths: FxHashMap<(usize, Option<u16>), u32>,
    hot_lines: FxHashMap<Place, u64>,
    tiers: BTreeMap<Tier, u64>,
}

/// A row and a line.
type Place = (usize, Option<u16>);

/// What a node takes over from its callers.
#[derive(Clone, Copy, Default)]
struct Path {
    stack: Option<usize>,
    innermost_method: Option<Place>,
    innermost_of_program: Option<Place>,
}

/// The glue of lambdas and method handles, which stack traces leave out too. A program's own hidden classes stay.
fn is_glue(method: Method) -> bool {
    method.is_hidden() && (method.holder().loader().is_trusted() || method.holder().name().contains("$$"))
}

impl Survey<'_> {
    fn row(&mut self, name: Name, is_thread: bool) -> usize {
        *self.row_indices.entry((name, is_thread)).or_insert_with(|| {
            let plain = |kind, method: String, name| Row { method, name, kind, ..Row::default() };
            self.rows.push(match name {
                Name::Method(method) => Row {
                    interpreted_calls: method.calls(),
                    handle: Some(method),
                    ..plain(Kind::Method, names::readable(method), names::brief(method))
                },
                Name::Class(class) => {
                    let name = crate::bytecode::class_words(class.name());
                    plain(Kind::Class, format!("new {name}"), format!("new {}", names::short(&name)))
                }
                Name::Label(index) => {
                    let text = &self.tree.labels[index];
                    plain(if is_thread { Kind::Thread } else { Kind::Other }, text.clone(), text.clone())
                }
            });
            self.rows.len() - 1
        })
    }

    /// Returns the amount of the node and its callees.
    fn visit(&mut self, index: usize, mut path: Path) -> u64 {
        let (Frame { name, offset, tier }, own) = (self.tree.nodes[index].frame, self.tree.nodes[index].own);
        let method = if let Name::Method(method) = name { Some(method) } else { None };
        let place = (!method.is_some_and(is_glue)).then(|| {
            let line = method.filter(|_| tier != Tier::Intrinsic).and_then(|method| method.line_at(offset));
            (self.row(name, path.stack.is_none()), line)
        });
        if let Some((row, _)) = place {
            path.stack = Some(*self.stack_indices.entry((path.stack, row, tier)).or_insert_with(|| {
                self.stacks.push(Stack(path.stack, row, tier, 0));
                self.stacks.len() - 1
            }));
            path.innermost_method = method.and(place).or(path.innermost_method);
            let is_of_program = method.is_some_and(|method| !method.holder().loader().is_trusted());
            path.innermost_of_program = place.filter(|_| is_of_program).or(path.innermost_of_program);
        }
        if own > 0 {
            self.count_own(own, tier, place, path);
        }
        let keys = place.into_iter().flat_map(|(row, line)| [(row, None)].into_iter().chain(line.map(|_| (row, line))));
        keys.clone().for_each(|key| *self.depths.entry(key).or_default() += 1);
        let callees = std::mem::take(&mut self.callees[index]);
        let total = own + callees.into_iter().map(|callee| self.visit(callee, path)).sum::<u64>();
        for key @ (row, line) in keys {
            if *self.depths.entry(key).and_modify(|depth| *depth -= 1).or_default() == 0 {
                let Row { total: of_row, lines, .. } = &mut self.rows[row];
                *line.map_or(of_row, |line| &mut lines.entry(line).or_default()[1]) += total;
            }
        }
        total
    }

    /// What is done for a method counts as its own, except a collection, which the whole program has brought about.
    fn count_own(&mut self, own: u64, tier: Tier, place: Option<Place>, path: Path) {
        *self.tiers.entry(tier).or_default() += own;
        path.stack.inspect(|&stack| self.stacks[stack].3 += own);
        let is_for_method = tier != Tier::Collector;
        if let Some((row, line)) = path.innermost_method.filter(|_| is_for_method).or(place) {
            let row = &mut self.rows[row];
            row.own += own;
            *row.tiers.entry(tier).or_default() += own;
            line.inspect(|&line| row.lines.entry(line).or_default()[0] += own);
        }
        if let Some(place) = path.innermost_of_program.or(path.innermost_method).filter(|_| is_for_method) {
            *self.hot_lines.entry(place).or_default() += own;
        }
    }
}

/// `loader` is that of the program's classes.
pub fn of(recording: &Recording, loader: Loader, sources: &SourcePath) -> Report {
    let tree = &recording.tree;
    let (mut callees, mut threads) = (vec![Vec::new(); tree.nodes.len()], Vec::new());
    for (index, node) in tree.nodes.iter().enumerate() {
        node.caller.map_or(&mut threads, |caller| &mut callees[caller]).push(index);
    }
    let mut survey = Survey {
        tree,
        callees,
        rows: Vec::new(),
        row_indices: FxHashMap::default(),
        stacks: Vec::new(),
        stack_indices: FxHashMap::default(),
        depths: FxHashMap::default(),
        hot_lines: FxHashMap::default(),
        tiers: BTreeMap::new(),
    };
    let total = threads.into_iter().map(|thread| survey.visit(thread, Path::default())).sum();
    // A short run has few samples, but its own methods and the compiled ones are still worth listing.
    let own = loader.classes().into_iter().filter(|class| class.loader() == loader).flat_map(|class| class.methods());
    own.filter(|&method| method.calls() > 0 && !is_glue(method)).for_each(|it| _ = survey.row(Name::Method(it), false));
    for entry in journal::entries().into_iter().filter(|entry| !is_glue(entry.method)) {
        let row = survey.row(Name::Method(entry.method), false);
        survey.rows[row].compilations += u32::from(matches!(entry.event, Event::Compiled { .. }));
        survey.rows[row].deoptimisations +=
            u32::from(matches!(entry.event, Event::GuardFailed(_) | Event::Invalidated(_)));
    }
    let Survey { rows, mut stacks, hot_lines, tiers, .. } = survey;
    let (methods, ranks) = ranked(rows);
    stacks.iter_mut().for_each(|stack| stack.1 = ranks[stack.1]);
    let mut lines: Vec<_> =
        hot_lines.into_iter().map(|((row, line), amount)| (Reverse(amount), ranks[row], line)).collect();
    lines.sort_unstable();
    let hot_line = |(Reverse(amount), method, line): (_, usize, Option<u16>)| {
        let handle = methods[method].handle;
        let text = handle.zip(line).and_then(|(method, line)| sources.line(method.holder(), line)).unwrap_or_default();
        HotLine { method, file: handle.and_then(|method| method.holder().source_file()), line, amount, text }
    };
    Report {
        measure: recording.measure,
        total,
        samples: recording.samples,
        lost: runtime::threads::sampling::lost(),
        seconds: recording.elapsed.as_secs_f64(),
        tiers,
        lines: lines.into_iter().take(HOT_LINES).map(hot_line).collect(),
        methods,
        stacks,
    }
}

/// The rows, hottest first, and the new index of each.
fn ranked(rows: Vec<Row>) -> (Vec<Row>, Vec<usize>) {
    let (mut ranks, mut rows) = (vec![0; rows.len()], Vec::from_iter(rows.into_iter().enumerate()));
    rows.sort_by_cached_key(|(_, row)| (Reverse((row.own, row.total, row.interpreted_calls)), row.method.clone()));
    rows.iter().enumerate().for_each(|(rank, &(index, _))| ranks[index] = rank);
    (rows.into_iter().map(|(_, row)| row).collect(), ranks)
}
