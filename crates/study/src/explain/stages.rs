//! Runs the compiler, and keeps what each stage made.

use std::collections::HashMap;
use std::time::Duration;

use codegen::ids::Names;
use codegen::listing::Listing;
use optimizer::analysis::Cfg;
use optimizer::ir::Value;
use optimizer::vm::MethodId;
use optimizer::{Graph, Request, Settings, Vm};
use regcode::Folding;
use runtime::Method;
use similar::{ChangeTag, TextDiff};
use vm::replay::Replay;

use super::decisions::{self, Watch, inlined_at, root_offset};
use super::report::{Block, Line, Pane, Pass, Report};
use super::source::SourcePath;
use super::variables::Variables;
use super::{Arguments, Part, Target, construction, front, glossary, machine};
use crate::terminal::counted;
use crate::{Error, Result, names};

const DIFF_CONTEXT: usize = 2;
/// After this, a diff is finished coarsely.
const DIFF_TIME: Duration = Duration::from_secs(1);

pub fn compile(method: Method, arguments: &Arguments, sources: &SourcePath) -> Result<Report> {
    let body = method.translate(Folding::Full).map_err(Error::new)?;
    let (code, mut replay) =
        method.code().zip(Replay::of(method)).ok_or_else(|| Error::new("there is nothing to compile"))?;
    let has_profile = arguments.run && method.calls() > 0;
    replay.settings.speculate &= has_profile;
    replay.settings.bindings = true;
    let (vm, target) = (replay.view(), arguments.target.unwrap_or_else(Target::host));
    let mut report = Report {
        method: names::qualified(method),
        declaration: method.to_string(),
        target,
        basis: basis(arguments, &replay.settings, has_profile),
        refusal: None,
        panes: [sources.pane(method, &code)].into_iter().chain(front::panes(method, &code, &body)?).collect(),
        blocks: Vec::new(),
        variables: Vec::new(),
        decisions: Vec::new(),
        history: decisions::history(method),
        passes: Vec::new(),
        construction: Default::default(),
        glossary: Vec::new(),
        decision_words: Vec::new(),
    };
    let (mut watch, mut before) = (Watch::default(), None::<Vec<Line>>);
    let optimized = optimizer::optimize(
        vm,
        Request { method: MethodId::of(method), osr: None },
        &replay.settings,
        &mut |name, graph| {
            watch.observe(name, graph);
            if name == "build" {
                report.construction = construction::of(method, graph, vm, graph_lines(graph, vm, &HashMap::new()));
            }
            if arguments.passes || arguments.html.is_some() {
                let after = graph_lines(graph, vm, &HashMap::new());
                report.passes.extend(before.as_ref().map(|before| Pass {
                    name,
                    meaning: glossary::pass(name),
                    changes: diff(before, &after),
                }));
                before = Some(after);
            }
        },
    );
    let compiled = optimized.map_err(|refusal| refusal.to_string());
    let (graph, listing) = match compiled.and_then(|graph| Ok((replay.listing(&graph, target.architecture())?, graph)))
    {
        Ok((listing, graph)) => (graph, listing),
        Err(refusal) => return Ok(Report { refusal: Some(refusal), ..report }),
    };
    let variables = Variables::of(method, &code, &body, &graph);
    let labels = variables.labels();
    let lines = graph_lines(&graph, vm, &labels);
    report.blocks = blocks(&graph, &lines);
    let title = format!("SSA graph ({})", counted(report.blocks.len() as u64, "block"));
    report.panes.extend([
        Pane { part: Part::Graph, title, lines },
        cranelift_pane(&graph, &listing, &labels),
        machine::pane(&graph, &listing, target, &labels)?,
    ]);
    Ok(Report { variables: variables.describe(vm, &listing, target), decisions: watch.decisions(&graph), ..report })
}

fn basis(arguments: &Arguments, settings: &Settings, has_profile: bool) -> String {
    let knowledge = match (settings.speculate, arguments.run && !has_profile) {
        (true, _) => "with the profile of the run",
        (false, true) => "with every path and no guards, as it never ran",
        (false, false) => "with every path and no guards",
    };
    format!("{} {knowledge}", if settings.direct { "translated directly," } else { "optimized" })
}

/// `labels` has the variables that each value stands for.
fn graph_lines(graph: &Graph, vm: &dyn Vm, labels: &HashMap<Value, String>) -> Vec<Line> {
    let lines = graph.lines(vm).into_iter().map(|line| {
        let Some(node) = line.node else {
            let named = graph[line.block]
                .params
                .iter()
                .filter_map(|param| Some(format!("%{}: {}", param.as_u32(), labels.get(param)?)));
            let first = graph[line.block].params.iter().copied().chain(graph.nodes_and_end(line.block)).next();
            let offsets = first.map(|first| root_offset(graph, graph[first].origin)).into_iter().collect();
            return Line { text: line.text, note: named.collect::<Vec<_>>().join("; "), offsets, ..Line::default() };
        };
        let origin = graph[node].origin;
        let note =
            labels.get(&node).cloned().into_iter().chain(inlined_at(graph, origin).map(|place| format!("in {place}")));
        Line {
            text: line.text,
            note: note.collect::<Vec<_>>().join("; "),
            offsets: vec![root_offset(graph, origin)],
            ..Line::default()
        }
    });
    lines.collect()
}

fn blocks(graph: &Graph, lines: &[Line]) -> Vec<Block> {
    let (cfg, mut next_line) = (Cfg::of(graph), 0);
    let described = cfg.order().iter().map(|&block| {
        let (line, data) = (next_line, &graph[block]);
        next_line += 1 + graph.nodes_and_end(block).count();
        let mut offsets: Vec<u16> =
            lines[line..next_line].iter().flat_map(|line| line.offsets.iter().copied()).collect();
        let offset = offsets[0];
        offsets.sort_unstable();
        offsets.dedup();
        let successors = data.successors.iter().map(|&successor| cfg.rank(successor)).collect();
        Block { name: block.to_string(), frequency: data.frequency, successors, offset, offsets, line }
    });
    described.collect()
}

fn cranelift_pane(graph: &Graph, listing: &Listing, labels: &HashMap<Value, String>) -> Pane {
    let held: HashMap<u32, Value> = listing.holders.iter().map(|holder| (holder.number, holder.value)).collect();
    let lines = listing.ir.iter().map(|line| {
        let names = line.defines.iter().filter_map(|number| {
            let value = held.get(number)?;
            Some(format!(
                "v{number} is %{}{}",
                value.as_u32(),
                labels.get(value).map_or(String::new(), |label| format!(", {label}"))
            ))
        });
        let offsets = line.node.map(|node| root_offset(graph, graph[node].origin)).into_iter().collect();
        Line {
            text: line.text.clone(),
            note: names.collect::<Vec<_>>().join("; "),
            offsets,
            cold: line.is_cold,
            ..Line::default()
        }
    });
    Pane { part: Part::Cranelift, title: "Cranelift IR".into(), lines: lines.collect() }
}

fn diff(before: &[Line], after: &[Line]) -> Vec<Line> {
    let [old, new] = [before, after].map(|lines| lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>());
    let (diff, mut lines) = (TextDiff::configure().timeout(DIFF_TIME).diff_slices(&old, &new), Vec::new());
    for group in diff.grouped_ops(DIFF_CONTEXT) {
        if !lines.is_empty() {
            lines.push(Line { text: "...".into(), ..Line::default() });
        }
        for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let (label, line) = match change.tag() {
                ChangeTag::Delete => ("-", change.old_index().map(|index| &before[index])),
                ChangeTag::Insert => ("+", change.new_index().map(|index| &after[index])),
                ChangeTag::Equal => ("", change.new_index().map(|index| &after[index])),
            };
            lines.extend(line.map(|line| Line {
                label: label.into(),
                text: line.text.clone(),
                offsets: line.offsets.clone(),
                ..Line::default()
            }));
        }
    }
    lines
}
