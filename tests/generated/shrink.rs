//! Makes a failing program small. Starting javac and two VMs costs more than a program does, so each step tries many
//! edits at once, and the next tries ever longer runs of those that kept the failure.

use vm::Jdk;

use crate::batch::Batch;
use crate::source::{Edit, Source};

const EDITS_PER_STEP: usize = 60;

/// `crashes` says whether the program ends the VM or gives a wrong answer. The result fails in the same way.
pub fn shrink(jdk: &Jdk, mut source: Source, options: &str, crashes: bool) -> Source {
    let failing = |sources: &[Source]| -> Vec<usize> {
        let found = Batch::new(jdk, sources).disagreements(options).into_iter();
        found.filter(|(_, answer)| answer.is_err() == crashes).map(|(index, _)| index).collect()
    };
    let harmless = |source: &Source, edits: &[Edit]| {
        let candidates: Vec<_> = edits.chunks(1).map(|edit| source.edited(edit)).collect();
        let mut kept: Vec<Edit> = Vec::new();
        for index in failing(&candidates) {
            if !kept.iter().any(|other| other.overlaps(&edits[index])) {
                kept.push(edits[index].clone());
            }
        }
        Some(kept).filter(|kept| !kept.is_empty())
    };
    while let Some(edits) = source.edits().chunks(EDITS_PER_STEP).find_map(|edits| harmless(&source, edits)) {
        let mut runs: Vec<_> = (1..=edits.len()).map(|count| source.edited(&edits[..count])).collect();
        let longest = if runs.len() > 1 { failing(&runs).pop() } else { None };
        source = runs.swap_remove(longest.unwrap_or(0));
    }
    source
}
