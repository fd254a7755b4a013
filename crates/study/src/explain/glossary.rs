//! What the words of each stage mean, from `glossary.txt`.
//!
//! There a `[section]` names a stage, and each other line is a word, two or more spaces, and its meaning. An entry
//! such as `b<n>` stands for the word with any number, and one in backquotes for any line that contains that text.

use std::sync::LazyLock;

use serde::Serialize;

use super::Part;
use super::report::{Line, Report};

#[derive(Clone, Copy, Serialize)]
pub struct Word {
    #[serde(skip)]
    section: &'static str,
    pub word: &'static str,
    pub meaning: &'static str,
}

static WORDS: LazyLock<Vec<Word>> = LazyLock::new(|| {
    let mut section = "";
    let entry = |line: &'static str| {
        section = line.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(section);
        line.split_once("  ").map(|(word, meaning)| Word { section, word, meaning: meaning.trim() })
    };
    include_str!("glossary.txt").lines().filter_map(entry).collect()
});

pub fn pass(name: &str) -> &'static str {
    WORDS.iter().find(|word| word.section == "passes" && word.word == name).map_or("", |word| word.meaning)
}

/// The indices of the words that a line of a section has. The names of classes and members do not count.
fn find(section: &str, text: &str) -> Vec<usize> {
    let own = text.split(' ').filter(|piece| !piece.contains("::") && !piece.starts_with(['.', '<']));
    let tokens =
        Vec::from_iter(own.flat_map(|piece| piece.split(|letter: char| !letter.is_alphanumeric() && letter != '_')));
    let occurs = |word: &str| match (word.strip_prefix('`'), word.strip_suffix("<n>")) {
        (Some(quoted), _) => text.contains(quoted.trim_end_matches('`')),
        (_, Some(stem)) => {
            tokens.iter().any(|token| token.strip_prefix(stem).is_some_and(|rest| rest.parse::<u32>().is_ok()))
        }
        _ => tokens.contains(&word),
    };
    (0..WORDS.len()).filter(|&index| WORDS[index].section == section && occurs(WORDS[index].word)).collect()
}

/// Gives each line its words, and the report those that it uses.
pub fn annotate(report: &mut Report) {
    let section = |part| match part {
        Part::Registers | Part::Liveness => "registers",
        Part::Graph => "graph",
        Part::Cranelift => "cranelift",
        _ => "",
    };
    let panes = report.panes.iter_mut().map(|pane| (section(pane.part), &mut pane.lines));
    let changes = report.passes.iter_mut().map(|pass| ("graph", &mut pass.changes));
    let built = report.construction.graph.iter_mut().map(|built| ("graph", &mut built.line));
    let lines = panes.chain(changes).flat_map(|(section, lines)| lines.iter_mut().map(move |line| (section, line)));
    for (section, line) in lines.chain(built).filter(|(section, _)| !section.is_empty()) {
        line.words = find(section, &line.text);
    }
    for decision in &report.decisions {
        let named = |&index: &usize| {
            WORDS[index].section == "passes" && decision.text.contains(&format!("\"{}\"", WORDS[index].word))
        };
        report.decision_words.push((0..WORDS.len()).filter(named).collect());
    }
    report.glossary = WORDS.clone();
}

/// The words of these lines, each once.
pub fn of_lines<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Vec<Word> {
    of_indices(lines.into_iter().flat_map(|line| &line.words))
}

pub fn of_indices<'a>(indices: impl IntoIterator<Item = &'a usize>) -> Vec<Word> {
    std::collections::BTreeSet::from_iter(indices).into_iter().map(|&index| WORDS[index]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pass_is_explained() {
        let missing = Vec::from_iter(optimizer::passes::names().into_iter().filter(|name| pass(name).is_empty()));
        assert!(missing.is_empty(), "glossary.txt lacks the passes {missing:?}");
    }

    #[test]
    fn a_line_has_its_own_words_and_not_those_of_a_name() {
        let words = find("graph", "%3 = call static A::add %12 -> b2").into_iter().map(|index| WORDS[index].word);
        assert_eq!(Vec::from_iter(words), ["`%`", "b<n>", "`->`", "call", "static"]);
    }
}
