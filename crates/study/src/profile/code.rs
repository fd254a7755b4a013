//! From an address in compiled code to the Java frames that it stands for, and to what the compiler has decided there.

use std::collections::BTreeMap;

use codegen::Code;
use codegen::ids::Names;
use codegen::observer::Placement;
use optimizer::Graph;
use optimizer::ir::Origin;
use runtime::Method;

use super::tree::{Frame, Tier};
use crate::explain::decisions;

/// One compilation.
pub struct CodeMap {
    start: u32,
    size: u32,
    /// Where its kernels start, whose time is that of the loop that has called them.
    end: u32,
    /// The compiled method itself, and then each inlined call.
    scopes: Vec<Scope>,
    /// In order: where the code for a bytecode starts.
    spans: Vec<(u32, Origin)>,
    decisions: Vec<(Origin, String)>,
}

struct Scope {
    method: Method,
    caller: Option<Origin>,
    /// How many samples have had it on their stack.
    heat: u32,
}

#[derive(Default)]
pub struct CodeMaps {
    all: Vec<CodeMap>,
    /// Indices of the code that may still run, by its start.
    installed: BTreeMap<u32, usize>,
}

/// What the compiler has decided about one method's bytecodes, in one place where it has compiled them.
pub struct Decided<'a> {
    /// The method of the compilation, if that is not the one asked about, or has inlined itself.
    pub inlined_in: Option<Method>,
    /// With their offsets.
    pub decisions: Vec<(u16, &'a str)>,
}

fn scope_of(origin: Origin) -> usize {
    origin.scope.as_u32() as usize
}

impl CodeMap {
    pub fn of(graph: &Graph, code: Code, Placement { nodes, end }: Placement, keeps_decisions: bool) -> CodeMap {
        let scopes = graph.scopes.values().map(|it| Scope { method: it.method.handle(), caller: it.caller, heat: 0 });
        let mut spans: Vec<_> = nodes.into_iter().map(|(start, node)| (start, graph[node].origin)).collect();
        spans.dedup_by_key(|span| span.1);
        spans.shrink_to_fit();
        let decisions = if keeps_decisions { decisions::of_finished(graph) } else { Vec::new() };
        CodeMap { start: code.address as u32, size: code.size as u32, end, scopes: scopes.collect(), spans, decisions }
    }
}

impl CodeMaps {
    pub fn add(&mut self, map: CodeMap) {
        // It may lie where freed code did.
        self.installed.extract_if(map.start..map.start + map.size, |_, _| true).for_each(drop);
        self.installed.insert(map.start, self.all.len());
        self.all.push(map);
    }

    /// Appends the frames at an address, innermost first. A stub has none.
    pub fn frames_at(&mut self, address: u32, frames: &mut Vec<Frame>) {
        let Some((&start, &index)) = self.installed.range(..=address).next_back() else { return };
        let CodeMap { end, scopes, spans, .. } = &mut self.all[index];
        let begun = &spans[..spans.partition_point(|span| span.0 <= address - start)];
        // The prologue belongs to the method's first bytecode.
        let mut next = (address - start < *end).then(|| begun.last().map_or(Origin::default(), |span| span.1));
        while let Some(origin) = next {
            let Scope { method, caller, heat } = &mut scopes[scope_of(origin)];
            frames.push(Frame::of(*method, origin.offset, caller.map_or(Tier::Compiled, |_| Tier::Inlined)));
            (*heat, next) = (heat.saturating_add(1), *caller);
        }
    }

    /// In the code where the method has had the most samples. Without any, its own code goes first, and then the newest.
    pub fn decided(&self, method: Method) -> Option<Decided<'_>> {
        let scopes = self.all.iter().flat_map(|map| map.scopes.iter().enumerate().map(move |scope| (map, scope)));
        let (map, (index, scope)) = scopes
            .filter(|(_, (_, scope))| scope.method == method)
            .max_by_key(|(_, (_, scope))| (scope.heat, scope.caller.is_none()))?;
        let own = map.decisions.iter().filter(|decision| scope_of(decision.0) == index);
        Some(Decided {
            inlined_in: scope.caller.map(|_| map.scopes[0].method),
            decisions: own.map(|(origin, text)| (origin.offset, text.as_str())).collect(),
        })
    }
}
