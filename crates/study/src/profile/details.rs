//! What is shown of a hot method: its source with the amount of each line, and what the compiler has done with it.

use std::cmp::Reverse;

use runtime::Method;
use serde::Serialize;

use super::code::CodeMaps;
use super::report::{Report, Row};
use crate::explain::history;
use crate::explain::source::SourcePath;
use crate::names::brief;

/// So many methods get details for their own amounts, and as many for their totals.
const DETAILED: usize = 100;

#[derive(Serialize)]
pub struct Details {
    /// The name of the file, or why there is none.
    pub source_title: String,
    /// Without a source, the lines that have an amount or a decision.
    pub source: Vec<Line>,
    /// The method into which the decisions' code was inlined.
    pub inlined_in: Option<String>,
    pub decisions: Vec<Remark>,
    /// Its compilations and deoptimisations.
    pub history: Vec<Remark>,
}

#[derive(Serialize)]
pub struct Line {
    pub line: u16,
    pub own: u64,
    pub total: u64,
    pub text: String,
}

#[derive(PartialEq, Serialize)]
pub struct Remark {
    /// Of the method's own source.
    pub line: Option<u16>,
    pub text: String,
    /// It tells of something that costs time.
    pub is_costly: bool,
}

pub fn add(report: &mut Report, code: &CodeMaps, sources: &SourcePath) {
    let mut methods: Vec<&mut Row> = report.methods.iter_mut().filter(|row| row.handle.is_some()).collect();
    let describe = |rows: &mut [&mut Row]| {
        for row in rows.iter_mut().take(DETAILED).filter(|row| row.details.is_none()) {
            row.details = row.handle.map(|method| of(method, row, code, sources));
        }
    };
    describe(&mut methods);
    methods.sort_by_key(|row| Reverse(row.total));
    describe(&mut methods);
}

fn of(method: Method, row: &Row, code: &CodeMaps, sources: &SourcePath) -> Details {
    let decided = code.decided(method);
    let mut noted: Vec<(u16, &str)> = decided.iter().flat_map(|decided| decided.decisions.clone()).collect();
    noted.sort_by_key(|&(offset, _)| (method.line_at(offset), offset));
    let mut decisions: Vec<Remark> = Vec::new();
    for (offset, text) in noted {
        let is_costly = ["not inlined", "stays scalar", " kept"].iter().any(|words| text.contains(words));
        let remark = Remark { line: method.line_at(offset), text: text.into(), is_costly };
        decisions.extend((!decisions.contains(&remark)).then_some(remark));
    }
    let history = history::of(method, None).into_iter().map(|happening| {
        let (is_costly, mut text) =
            (happening.is_setback, format!("At {:.0} ms: {}", happening.milliseconds, happening.text));
        let site = happening.site.and_then(|(method, offset)| Some((method, method.line_at(offset)?)));
        if let Some((other, line)) = site.filter(|site| site.0 != method) {
            let statement = sources.line(other.holder(), line).map(|text| format!(": {text}")).unwrap_or_default();
            text +=
                &format!(". The guard is on line {line} of {}{statement}", other.holder().source_file().unwrap_or(""));
        }
        Remark { line: site.filter(|site| site.0 == method).map(|site| site.1), text, is_costly }
    });
    let history: Vec<Remark> = history.collect();

    let pane = method.code().map(|code| sources.pane(method, &code));
    let known =
        pane.iter().flat_map(|pane| &pane.lines).filter_map(|it| Some((it.label.parse().ok()?, it.text.clone())));
    let numbers = row.lines.keys().copied().chain(decisions.iter().chain(&history).filter_map(|remark| remark.line));
    let texts: std::collections::BTreeMap<u16, String> =
        numbers.map(|line| (line, String::new())).chain(known).collect();
    let source = texts.into_iter().map(|(line, text)| {
        let [own, total] = row.lines.get(&line).copied().unwrap_or_default();
        Line { line, own, total, text }
    });
    Details {
        source: source.collect(),
        source_title: pane.map_or_else(|| "A native method has no source".into(), |pane| pane.title),
        inlined_in: decided.and_then(|decided| decided.inlined_in).map(brief),
        decisions,
        history,
    }
}
