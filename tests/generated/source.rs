//! A generated program: Java text in which statements, expressions and declarations are marked as `«kind¦text»`.
//! The marks tell which smaller programs are valid too.

use std::ops::Range;

/// Stands for the name of the program's class.
pub const CLASS: &str = "¤";

#[derive(Clone, Copy, PartialEq)]
pub enum Mark<'a> {
    Statement,
    Expression {
        rule: &'a str,
        simplest: &'a str,
    },
    /// Of a local or a member with this name.
    Declaration(&'a str),
}

impl<'a> Mark<'a> {
    pub fn around(self, text: &str) -> String {
        match self {
            Mark::Statement => format!("«¦{text}»"),
            Mark::Expression { rule, simplest } => format!("«{rule}={simplest}¦{text}»"),
            Mark::Declaration(name) => format!("«{name}¦{text}»"),
        }
    }

    fn parse(kind: &'a str) -> Mark<'a> {
        match kind.split_once('=') {
            Some((rule, simplest)) => Mark::Expression { rule, simplest },
            None if kind.is_empty() => Mark::Statement,
            None => Mark::Declaration(kind),
        }
    }
}

/// One simplification: a part of the text, and what takes its place.
#[derive(Clone)]
pub struct Edit {
    range: Range<usize>,
    text: String,
}

impl Edit {
    pub fn overlaps(&self, other: &Edit) -> bool {
        self.range.start < other.range.end && other.range.start < self.range.end
    }

    fn gain(&self) -> usize {
        self.range.len().saturating_sub(self.text.len())
    }
}

#[derive(Clone)]
pub struct Source(String);

impl Source {
    pub fn new(marked: String) -> Source {
        Source(marked)
    }

    /// Plain Java, with a line for each statement.
    pub fn java(&self, class: &str) -> String {
        let (mut java, mut line) = (String::new(), String::new());
        let (mut indent, mut parentheses, mut in_kind) = (0, 0, false);
        for letter in self.0.replace(CLASS, class).chars() {
            match letter {
                '«' | '¦' => in_kind = letter == '«',
                _ if in_kind || letter == '»' => {}
                _ => {
                    line.push(letter);
                    parentheses += i32::from(letter == '(') - i32::from(letter == ')');
                    if parentheses == 0 && matches!(letter, '{' | '}' | ';') {
                        indent -= usize::from(letter == '}');
                        java += &format!("{}{}\n", "    ".repeat(indent), line.trim());
                        indent += usize::from(letter == '{');
                        line.clear();
                    }
                }
            }
        }
        java
    }

    /// Inner marks come before the marks around them.
    fn marks(&self) -> Vec<(Mark<'_>, Range<usize>)> {
        let (mut marks, mut open) = (Vec::new(), Vec::new());
        for (at, bracket) in self.0.match_indices(['«', '»']) {
            if bracket == "«" {
                open.push(at);
            } else if let Some(start) = open.pop() {
                let kind = self.0[start + "«".len()..].split('¦').next().unwrap_or_default();
                marks.push((Mark::parse(kind), start..at + bracket.len()));
            }
        }
        marks
    }

    /// Every way to make the program smaller in one step, the largest first.
    pub fn edits(&self) -> Vec<Edit> {
        let marks = self.marks();
        let mut edits = Vec::new();
        for (mark, range) in &marks {
            let simplest = match *mark {
                Mark::Statement => "",
                Mark::Expression { simplest, .. } => simplest,
                Mark::Declaration(_) => continue,
            };
            let inner = marks
                .iter()
                .filter(|(other, inner)| other == mark && range.start < inner.start && inner.end < range.end);
            // A jump, or the name of an exception, means nothing without what is around it.
            let stands_alone =
                |text: &&str| !["break", "continue", "(e)", " e;"].iter().any(|word| text.contains(word));
            let texts = inner.map(|(_, inner)| &self.0[inner.clone()]).filter(stands_alone).chain([simplest]);
            edits.extend(texts.map(|text| Edit { range: range.clone(), text: text.into() }));
        }
        edits.sort_by_key(|edit| std::cmp::Reverse(edit.gain()));
        edits
    }

    /// The program after edits that do not overlap, less the declarations that it no longer uses.
    pub fn edited(&self, edits: &[Edit]) -> Source {
        let (mut source, mut edits) = (self.clone(), edits.to_vec());
        edits.sort_by_key(|edit| std::cmp::Reverse(edit.range.start));
        edits.into_iter().for_each(|edit| source.0.replace_range(edit.range, &edit.text));
        while let Some(unused) = source.unused_declaration() {
            source.0.replace_range(unused, "");
        }
        source
    }

    fn unused_declaration(&self) -> Option<Range<usize>> {
        let mentions =
            |text: &str, name: &str| text.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == name);
        let is_unused = |(mark, range): &(Mark, Range<usize>)| matches!(*mark, Mark::Declaration(name) if ![&self.0[..range.start], &self.0[range.end..]].iter().any(|text| mentions(text, name)));
        self.marks().into_iter().find(is_unused).map(|(_, range)| range)
    }
}
