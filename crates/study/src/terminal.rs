//! Aligned, coloured text. Whatever goes through here is made printable, as much of it comes from the program.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const CODE: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const NOTE: Style = AnsiColor::Yellow.on_default();

/// A wider cell shifts the rest of its own row, and leaves the other rows alone.
const MAX_COLUMN_WIDTH: usize = 64;

/// Writes as `\uXXXX` what a terminal would obey instead of showing: control characters, and marks that reorder text.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let reorders =
            matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if letter.is_control() || reorders {
            _ = write!(shown, "\\u{:04x}", letter as u32);
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// Text between quotes, as Java source would have it.
pub fn quoted(text: &str, quote: char) -> String {
    let escaped = text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"));
    format!("{quote}{}{quote}", printable(&escaped.replace('\n', "\\n").replace('\t', "\\t")))
}

/// `1 slot`, `2 slots`.
pub fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub struct Cell {
    text: String,
    style: Style,
    is_number: bool,
}

pub fn cell(style: Style, text: impl ToString) -> Cell {
    Cell { text: printable(&text.to_string()), style, is_number: false }
}

/// A cell that is aligned to the right.
pub fn number(style: Style, text: impl ToString) -> Cell {
    Cell { is_number: true, ..cell(style, text) }
}

pub fn headers(names: &[&str]) -> Vec<Cell> {
    names.iter().map(|name| cell(DIM, name)).collect()
}

#[derive(Default)]
pub struct Text(String);

impl Text {
    pub fn line(&mut self, style: Style, text: impl ToString) {
        _ = writeln!(self.0, "{style}{}{style:#}", printable(&text.to_string()));
    }

    pub fn heading(&mut self, text: impl ToString) {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
        self.line(BOLD, text);
    }

    /// The last cell of a row does not widen its column, so a short row can end in a long remark.
    pub fn table(&mut self, rows: impl IntoIterator<Item = Vec<Cell>>) {
        let mut rows: Vec<Vec<Cell>> = rows.into_iter().collect();
        let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in &mut rows {
            let length = row.len();
            for (column, cell) in row.iter().enumerate().filter(|(column, cell)| column + 1 < length || cell.is_number)
            {
                widths[column] = widths[column].max(cell.text.width().min(MAX_COLUMN_WIDTH));
            }
            row.truncate(row.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1));
        }
        for row in &rows {
            let mut owed = 0;
            for (Cell { text, style, is_number }, &width) in row.iter().zip(&widths) {
                if width > 0 || !text.is_empty() {
                    let padding = width.saturating_sub(text.width());
                    let (before, after) = if *is_number { (padding, 0) } else { (0, padding) };
                    _ = write!(self.0, "{}{style}{text}{style:#}", " ".repeat(2 + owed + before));
                    owed = after;
                }
            }
            self.0.push('\n');
        }
    }

    /// With the escape sequences of its styles.
    pub fn styled(&self) -> &str {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_by_display_width_and_control_characters_are_shown() {
        let mut text = Text::default();
        let row = |count, name, last| vec![number(PLAIN, count), cell(PLAIN, name), cell(PLAIN, last)];
        text.table([row(1, "日本", "a"), row(10, "x", "\x1b[2J\u{202e}")]);
        assert_eq!(text.styled(), "   1  日本  a\n  10  x     \\u001b[2J\\u202e\n");
    }
}
