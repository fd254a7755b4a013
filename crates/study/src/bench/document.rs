//! Tables and notes, as text and as Markdown.

use std::fs;
use std::path::Path;

use crate::terminal::{BAD, BOLD, DIM, PLAIN, Text, cell, number, printable};
use crate::{Error, Result, output};

pub struct Table {
    pub heading: Option<String>,
    /// So many columns are words, and the others numbers.
    pub word_columns: usize,
    pub titles: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

pub struct Document {
    pub tables: Vec<Table>,
    pub problems: Vec<String>,
    pub conditions: Vec<String>,
}

impl Document {
    pub fn text(self) -> Text {
        let mut text = Text::default();
        for Table { heading, word_columns, titles, rows } in self.tables {
            let cells = |style, row: Vec<String>| {
                let align = |(column, it)| if column < word_columns { cell(style, it) } else { number(style, it) };
                row.into_iter().enumerate().map(align).collect()
            };
            heading.into_iter().for_each(|heading| text.line(BOLD, heading));
            text.table([cells(DIM, titles)].into_iter().chain(rows.into_iter().map(|row| cells(PLAIN, row))));
            text.line(PLAIN, "");
        }
        self.problems.into_iter().for_each(|problem| text.line(BAD, problem));
        self.conditions.into_iter().for_each(|condition| text.line(DIM, condition));
        text
    }

    /// The file may have been written by hand while the programs ran.
    pub fn save(self, file: &Path) -> Result<()> {
        let present = file.is_file().then(|| fs::read(file).ok()).flatten().unwrap_or_default();
        if !present.is_empty() && !is_markdown_report(&String::from_utf8_lossy(&present)) {
            return Err(Error::new(format!("{} has been written meanwhile, and is left alone", file.display())));
        }
        let tables = self.markdown();
        output::save(file, &format!("{tables}\n{}\n", seal(&tables)))
    }

    fn markdown(self) -> String {
        let literal = |text: &String| {
            let escape = |letter: char| "\\`*_[]<>|&~".contains(letter).then_some('\\').into_iter().chain([letter]);
            printable(text).chars().flat_map(escape).collect::<String>()
        };
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let mut text = String::new();
        for Table { heading, word_columns, titles, rows } in self.tables {
            text.extend(heading.map(|heading| format!("## {}\n\n", literal(&heading))));
            text += &line(titles.iter().map(literal).collect());
            text += &line((0..titles.len()).map(|it| if it < word_columns { "---" } else { "--:" }.into()).collect());
            text.extend(rows.iter().map(|row| line(row.iter().map(literal).collect())).chain(["\n".into()]));
        }
        text.extend(self.problems.iter().chain(&self.conditions).map(|note| format!("- {}\n", literal(note))));
        text
    }
}

/// The last line of a Markdown report, by which it is known to be unedited. Line endings make no difference.
fn seal(tables: &str) -> String {
    let lines: Vec<_> = tables.trim_end().lines().collect();
    let digest = xxhash_rust::xxh3::xxh3_64(lines.join("\n").as_bytes());
    format!("<!-- stacklift bench replaces this file for as long as nobody edits it: {digest:016x} -->")
}

/// Whether `bench` wrote this, and nobody has changed it since.
pub fn is_markdown_report(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}').trim_end();
    text.rsplit_once('\n').is_some_and(|(tables, last)| last == seal(tables))
}
