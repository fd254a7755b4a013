//! Runs the compiler, and keeps what each stage made.

use std::collections::HashMap;
use std::time::Duration;

use codegen::ids::Names;
use codegen::listing::Listing;
use optimizer::analysis::Cfg;
use optimizer::ir::{Op, Value};
use optimizer::vm::MethodId;
use optimizer::{Graph, Request, Settings, Vm};
use regcode::Folding;
use runtime::Method;
use similar::{ChangeTag, TextDiff};
use vm::journal::Compilation;
use vm::replay::Replay;

use super::decisions::{Watch, inlined_at, root_offset};
use super::report::{Block, Line, Pane, Pass, Report};
use super::source::{self, SourcePath};
use super::variables::Variables;
use super::{Arguments, Part, Target, construction, front, glossary, history, machine};
use crate::terminal::counted;
use crate::{Error, Result, names};

const DIFF_CONTEXT: usize = 2;
/// After this, a diff is finished coarsely.
const DIFF_TIME: Duration = Duration::from_secs(1);

/// `installed` is the compilation to show, with its number. Without one, the method is compiled now.
pub fn compile(
    method: Method,
    installed: Option<(usize, &Compilation)>,
    arguments: &Arguments,
    sources: &SourcePath,
) -> Result<Report> {
    let body = method.translate(Folding::Full).map_err(Error::new)?;
    let (code, mut replay) =
        method.code().zip(Replay::of(method)).ok_or_else(|| Error::new("there is nothing to compile"))?;
    let has_profile = arguments.run && method.calls() > 0;
    replay.settings.speculate &= has_profile;
    replay.settings.explains = true;
    if let Some((_, compilation)) = installed {
        replay.settings.clone_from(&compilation.settings);
    }
    let (vm, target) = (replay.view(), arguments.target.unwrap_or_else(Target::host));
    // Another processor could not run this one's wide kernels.
    let installed = installed.filter(|(_, compilation)| {
        let mut kernels = compilation.graphs.last().into_iter().flat_map(|(_, graph)| graph.kernels.values());
        target == Target::host() || kernels.all(|kernel| kernel.unit == Default::default())
    });
    let mut report = Report {
        method: names::qualified(method),
        declaration: method.to_string(),
        target,
        basis: basis(arguments, &replay.settings, has_profile, installed),
        refusal: None,
        panes: [sources.pane(method, &code)].into_iter().chain(front::panes(method, &code, &body)?).collect(),
        blocks: Vec::new(),
        variables: Vec::new(),
        moments: Vec::new(),
        decisions: Vec::new(),
        history: history::of(method, installed.map(|(number, _)| number)),
        passes: Vec::new(),
        construction: Default::default(),
        glossary: Vec::new(),
        decision_words: Vec::new(),
    };
    let (mut watch, mut before) = (Watch::default(), None::<Vec<Line>>);
    let mut observe = |name, graph: &Graph| {
        watch.observe(name, graph, vm);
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
    };
    let optimized = match installed {
        Some((_, Compilation { graphs, .. })) => {
            graphs.iter().for_each(|(name, graph)| observe(name, graph));
            Ok(graphs[graphs.len() - 1].1.clone())
        }
        None => {
            let vector_unit = if target == Target::host() { replay.settings.vector_unit } else { Default::default() };
            let settings = Settings { vector_unit, ..replay.settings.clone() };
            optimizer::optimize(vm, Request { method: MethodId::of(method), osr: None }, &settings, &mut observe)
        }
    };
    let compiled = optimized.map_err(|refusal| refusal.to_string());
    let (graph, listing) = match compiled.and_then(|graph| Ok((replay.listing(&graph, target.architecture())?, graph)))
    {
        Ok((listing, graph)) => (graph, listing),
        Err(refusal) => return Ok(Report { refusal: Some(refusal), ..report }),
    };
    let (variables, instructions) =
        (Variables::of(method, &code, &body, &graph, &listing), machine::disassemble(&listing, target)?);
    let labels = variables.labels();
    let mut lines = graph_lines(&graph, vm, &labels);
    report.blocks = blocks(&graph, &lines);
    credit_initializers(&graph, &variables, &mut lines);
    let title = format!("SSA graph ({})", counted(report.blocks.len() as u64, "block"));
    let mut machine = machine::pane(&graph, &instructions, listing.size, &variables, target);
    if target == Target::X86_64 {
        machine.lines.extend(machine::kernel_lines(&graph, &listing, &variables)?);
    }
    if let [source, _, registers, ..] = &mut report.panes[..] {
        let built = graph.visits.iter().map(|visit| root_offset(&graph, visit.origin)).collect();
        source::note_silent_lines(source, [registers, &machine], &built);
    }
    report.panes.extend([
        Pane { part: Part::Graph, title, lines },
        cranelift_pane(&listing, &variables, &labels),
        machine,
    ]);
    Ok(Report {
        variables: variables.describe(vm, &listing, &instructions, target),
        moments: variables.moments_of(&instructions),
        decisions: watch.decisions(&graph),
        ..report
    })
}

fn basis(
    arguments: &Arguments,
    settings: &Settings,
    has_profile: bool,
    installed: Option<(usize, &Compilation)>,
) -> String {
    let how = match (settings.direct, settings.speculate) {
        (true, _) => "translated directly, with every path and no guards",
        (_, true) if !settings.thorough => "optimized quickly, with the profile of the run",
        (_, true) => "optimized with the profile of the run",
        _ => "optimized with every path and no guards",
    };
    let is_foreign = arguments.target.is_some_and(|target| target != Target::host());
    match installed {
        Some((number, _)) if is_foreign => {
            format!("the graph of the run's compilation {number}, {how}, for another processor")
        }
        Some((number, _)) => format!("the code that the run's compilation {number} installed, {how}"),
        None if has_profile => format!("{how}. The run never compiled it on its own, so this code has not run"),
        None if arguments.run => format!("{how}, as it never ran"),
        None => how.into(),
    }
}

/// Ties each jump to the assignments of the constants that it passes.
fn credit_initializers(graph: &Graph, variables: &Variables, lines: &mut [Line]) {
    let mut next_line = 0;
    for &block in Cfg::of(graph).order() {
        next_line += 1 + graph.nodes_and_end(block).count();
        if graph.end(block).op == Op::Jump {
            let params = &graph[graph[block].successors[0]].params;
            let offsets = params.iter().filter_map(|&param| variables.initializer(graph[block].end, param));
            lines[next_line - 1].offsets.extend(offsets);
        }
    }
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

fn cranelift_pane(listing: &Listing, variables: &Variables, labels: &HashMap<Value, String>) -> Pane {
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
        let offsets = variables.offset_of(line).into_iter().collect();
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
