//! Liveness and register allocation, as ranges beside the code: a column for each slot, or for each machine register.

use std::collections::{BTreeMap, BTreeSet};

use classfile::{Code, ConstantPool};
use regcode::{Body, Folding, Liveness, Position, Reg};
use runtime::Method;
use unicode_width::UnicodeWidthStr;

use super::Part;
use super::front::offset_after;
use super::report::{Line, Pane, Report, Variable};
use crate::bytecode::local_variable;
use crate::terminal::printable;
use crate::{Error, Result};

const MAX_CODE_WIDTH: usize = 36;
const MAX_NAME_WIDTH: usize = 9;
/// A register's variable is named again after so many lines, so that a screen always shows it.
const REMINDER_LINES: usize = 12;
const GOES_ON: &str = "│";
const ENDS: &str = "┴";

struct Column {
    title: String,
    /// One for each line of the code.
    cells: Vec<String>,
}

/// Puts each chart after the pane of its code.
pub fn add(report: &mut Report, method: Method) -> Result<()> {
    let source = method.source().map_err(Error::new)?;
    let body = method.translate(Folding::Full).map_err(Error::new)?;
    for pane in std::mem::take(&mut report.panes) {
        let chart = match pane.part {
            Part::Registers => Some(liveness(&pane, &source.code, source.pool, &body)),
            Part::Machine => Some(allocation(&pane, &report.variables)),
            _ => None,
        };
        report.panes.extend([pane].into_iter().chain(chart));
    }
    Ok(())
}

fn liveness(registers: &Pane, code: &Code, pool: ConstantPool, body: &Body) -> Pane {
    let liveness = Liveness::of(body);
    let column = |reg: Reg| {
        let name = |offset| local_variable(code, pool, reg.0, offset).map_or("●", |(name, _)| name);
        let mut is_open = false;
        let cell = |position: Position| {
            let mut is_needed = false;
            body.for_each_successor(position, |next| is_needed |= liveness.before(next).contains(reg));
            let is_written = body.instr(position).definition().is_some_and(|(_, written)| written == reg);
            let cell = match (liveness.before(position).contains(reg), is_needed) {
                (_, true) if is_written => name(offset_after(body, position)),
                (true, true) if is_open => GOES_ON,
                (true, true) => name(body.offsets[position as usize]),
                (true, false) => ENDS,
                (false, _) => "",
            };
            is_open = !matches!(cell, ENDS | "");
            cell.to_owned()
        };
        Column { title: body.reg_name(reg), cells: body.positions().map(cell).collect() }
    };
    // The second half of a long is live too, but is never written.
    let arguments =
        body.parameters.iter().scan(Reg(0), |next, kind| Some(std::mem::replace(next, next.plus(kind.slots()))));
    let written = body.instrs.iter().filter_map(|instr| Some(instr.definition()?.1));
    let caught = body.handlers.first().map(|_| body.stack_base());
    let used = BTreeSet::from_iter(arguments.chain(written).chain(caught));
    let lines = beside(&registers.lines[..body.instrs.len()], used.into_iter().map(column).collect());
    Pane { part: Part::Liveness, title: "Liveness".into(), lines }
}

/// A cell says what the place holds when its instruction starts.
fn allocation(machine: &Pane, variables: &[Variable]) -> Pane {
    let address = |line: &Line| u32::from_str_radix(line.label.trim_start_matches("0x"), 16).unwrap_or(0);
    let addresses: Vec<u32> = machine.lines.iter().map(address).collect();
    // Registers come before stack slots.
    let mut held = BTreeMap::<_, Vec<Vec<&Variable>>>::new();
    for (variable, version) in
        variables.iter().flat_map(|variable| variable.values.iter().map(move |version| (variable, version)))
    {
        for place in &version.places {
            let key = (place.place.starts_with('['), place.place.len(), &place.place);
            let rows = held.entry(key).or_insert_with(|| vec![Vec::new(); addresses.len()]);
            let [first, end] =
                [place.start, place.end].map(|bound| addresses.partition_point(|&address| address < bound));
            rows[first..end].iter_mut().for_each(|row| row.push(variable));
        }
    }
    let columns = held.into_iter().map(|((.., title), rows)| {
        let labels = Vec::from_iter(rows.iter().map(|row| label(row)));
        let cell = |(at, label): (usize, &String)| match label.is_empty()
            || at % REMINDER_LINES == 0
            || labels[at - 1] != *label
        {
            true => label.clone(),
            false => GOES_ON.into(),
        };
        Column { title: title.replace(' ', ""), cells: labels.iter().enumerate().map(cell).collect() }
    });
    Pane {
        part: Part::Allocation,
        title: "Register allocation".into(),
        lines: beside(&machine.lines, columns.collect()),
    }
}

/// A stack entry is named only where no local variable is.
fn label(held: &[&Variable]) -> String {
    let is_local = |variable: &Variable| variable.register.starts_with('l');
    let has_local = held.iter().any(|variable| is_local(variable));
    let shown = held.iter().filter(|variable| is_local(variable) == has_local);
    let mut names = Vec::from_iter(shown.map(|variable| variable.name.as_deref().unwrap_or(&variable.register)));
    names.dedup();
    names.join("=")
}

/// Padded or shortened to exactly this width.
fn fitted(text: &str, width: usize) -> String {
    let mut text = printable(text);
    if text.width() > width {
        while text.width() >= width && text.pop().is_some() {}
        text.push('…');
    }
    let padding = width.saturating_sub(text.width());
    text + &" ".repeat(padding)
}

/// The first line has the columns' titles.
fn beside(code: &[Line], mut columns: Vec<Column>) -> Vec<Line> {
    columns.retain(|column| column.cells.iter().any(|cell| !cell.is_empty()));
    let code_width = code.iter().map(|line| line.text.width()).max().unwrap_or(0).min(MAX_CODE_WIDTH);
    let width = |column: &Column| {
        column.cells.iter().map(|cell| cell.width().min(MAX_NAME_WIDTH)).fold(column.title.width(), usize::max)
    };
    let widths = Vec::from_iter(columns.iter().map(width));
    let row = |text: &str, cell: &dyn Fn(&Column) -> &str| {
        let cells = columns.iter().zip(&widths).map(|(column, &width)| fitted(cell(column), width));
        format!("{}  {}", fitted(text, code_width), Vec::from_iter(cells).join(" ")).trim_end().to_owned()
    };
    let lines = code.iter().enumerate().map(|(at, line)| Line {
        label: line.label.clone(),
        text: row(&line.text, &|column| &column.cells[at]),
        offsets: line.offsets.clone(),
        cold: line.cold,
        ..Line::default()
    });
    [Line { text: row("", &|column| &column.title), ..Line::default() }].into_iter().chain(lines).collect()
}
