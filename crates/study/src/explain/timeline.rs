//! Lays the machine code beside the bytecode: the moment that each instruction runs in, and where values are there.
//!
//! A moment is the method's frame before one bytecode. It has come when the code has computed all its values and done
//! all that the bytecode does before it, and it lasts until the next has come. All that is said of variables at one
//! instruction is of that one moment.

use std::collections::HashMap;
use std::ops::Range;

use codegen::listing::{Listing, Place, Stay};
use optimizer::Graph;
use optimizer::analysis::{Cfg, Loops};
use optimizer::ir::{Block, Moment, Scope, Value};

pub struct Timeline<'a> {
    /// The moment in which each node runs.
    moments: HashMap<Value, &'a Moment>,
    stays: HashMap<Value, Vec<&'a Stay>>,
}

impl<'a> Timeline<'a> {
    pub fn of(graph: &'a Graph, listing: &'a Listing) -> Timeline<'a> {
        let (cfg, mut moments) = (Cfg::of(graph), HashMap::new());
        let loops = Loops::of(&cfg);
        for &block in cfg.order() {
            let at_end = |&from: &Block| moments.get(&graph[from].end).copied();
            let mut incoming = cfg.predecessors(block).iter().map(at_end);
            let first: Option<&Moment> = incoming.next().flatten();
            // Only the loop of an inlined call leaves the method's own frame as it is.
            let mut current = match loops.innermost(block).map(|id| &loops[id]).filter(|data| data.header == block) {
                Some(data) => first.filter(|_| {
                    graph.end(data.latch).origin.scope != Scope::default()
                        && data.blocks.iter().all(|&inner| graph.moments_in(inner).is_empty())
                }),
                None => first.filter(|&first| incoming.all(|other| other.is_some_and(|it| std::ptr::eq(it, first)))),
            };
            let indices: HashMap<Value, usize> = graph[block].nodes.iter().copied().zip(0..).collect();
            let mut coming = graph.moments_in(block).iter().peekable();
            for (index, node) in graph.nodes_and_end(block).enumerate() {
                let has_come = |moment: &&Moment| {
                    let mut needed = moment.registers.iter().map(|register| &register.1).chain(&moment.after);
                    needed.all(|value| indices.get(value).is_none_or(|&own| own < index))
                };
                while let Some(next) = coming.next_if(has_come) {
                    current = Some(next);
                }
                moments.extend(current.map(|moment| (node, moment)));
            }
        }
        let mut stays = HashMap::<Value, Vec<&Stay>>::new();
        listing.stays.iter().for_each(|stay| stays.entry(stay.value).or_default().push(stay));
        Timeline { moments, stays }
    }

    pub fn moment_of(&self, node: Value) -> Option<&'a Moment> {
        self.moments.get(&node).copied()
    }

    /// Where a value is before the instruction at this offset of the code.
    pub fn places(&self, value: Value, at: u32) -> Vec<&'a Place> {
        let mut places = Vec::new();
        for stay in self.stays.get(&value).into_iter().flatten() {
            if stay.bytes.contains(&at) && !places.contains(&&stay.place) {
                places.push(&stay.place);
            }
        }
        places
    }
}

/// Adds an instruction's bytes to the range of the same thing that ends there, or else starts a range.
pub fn extend<T: PartialEq>(ranges: &mut Vec<(T, Range<u32>)>, thing: T, bytes: Range<u32>) {
    match ranges.iter_mut().rfind(|(other, _)| *other == thing).filter(|(_, last)| last.end == bytes.start) {
        Some((_, last)) => last.end = bytes.end,
        None => ranges.push((thing, bytes)),
    }
}
