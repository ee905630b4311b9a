//! Blocks or frees one cell by editing the text of a spec, as its author would. All else stays as it is written.

mod drawn;
mod listed;
mod toml;

use std::ops::Range;

use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Code, Diagnostic, Edit, Span};
use crate::expr::{Env, Grid, show_cell};
use crate::host::Budget;
use crate::syntax::Form;
use crate::syntax::tree::{Spec, Statement, StatementKind, Term};

/// Bytes of the text, and what takes their place.
type Change = (Range<usize>, String);

/// A cell of the grid, and the spec that is to block or free it.
pub(crate) struct Target<'a> {
    pub text: &'a str,
    pub form: Form,
    pub spec: &'a Spec,
    pub grid: &'a Grid,
    pub cell: &'a [i64],
}

impl Target<'_> {
    /// The text with the cell drawn as a wall in a map, or else listed.
    pub fn blocked(&self) -> String {
        let listed = || match self.form {
            Form::Toml => toml::add(self),
            Form::Dsl => listed::add(self),
        };
        self.edited(vec![drawn::add(self).unwrap_or_else(listed)])
    }

    /// The text without the cell in its maps and lists. A rule or the input may still block it.
    pub fn freed(&self) -> String {
        self.edited([drawn::remove(self), listed::remove(self)].concat())
    }

    fn edited(&self, mut changes: Vec<Change>) -> String {
        // Two rules may read one map, and two dropped lines may claim one line break.
        changes.sort_by_key(|(bytes, _)| bytes.start);
        changes.dedup();
        let apart = changes.into_iter().scan(0, |done, (bytes, text)| {
            let start = bytes.start.max(*done);
            *done = bytes.end.max(start);
            Some(Edit::new(start..*done, text))
        });
        Edit::apply_all(&Vec::from_iter(apart), self.text)
    }

    /// Each `block`, with its items.
    fn blocks(&self) -> impl Iterator<Item = (&Statement, &[Term])> {
        self.spec.statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Block(items) => Some((statement, &items[..])),
            _ => None,
        })
    }

    /// Adds a line below the one that holds this offset.
    fn line_below(&self, offset: usize, line: &str) -> Change {
        let end = self.end_of_line(offset);
        (end..end, format!("{}{line}", self.line_break()))
    }

    fn end_of_line(&self, offset: usize) -> usize {
        self.text[offset..].find(['\r', '\n']).map_or(self.text.len(), |length| offset + length)
    }

    fn line_break(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }
}

/// The place of each `block` that holds on the cell.
pub(crate) fn blocking_rules(puzzle: &Puzzle, cell: &[i64], budget: &Budget) -> Vec<Span> {
    let mut env = Env::new(budget);
    env.here[..cell.len()].copy_from_slice(cell);
    puzzle.blocks.iter().filter(|rule| env.holds(&rule.condition).unwrap_or(false)).map(|rule| rule.span).collect()
}

/// The report for a cell that no edit frees from these rules.
pub(crate) fn cannot_free(cell: &[i64], rules: &[Span]) -> Diagnostic {
    let message = format!("{} is blocked by a rule or by the input, so it stays blocked", show_cell(cell));
    let report = Diagnostic::new(Code::Usage, message)
        .help("change that by hand; only a cell that `block` lists, or that a `map` in the spec draws, can be freed");
    rules.iter().fold(report, |report, &rule| report.at(rule, "this blocks it"))
}

/// The report for a spec that an edit would break.
pub(crate) fn cannot_edit(cell: &[i64]) -> Diagnostic {
    Diagnostic::new(
        Code::Usage,
        format!("blocking or freeing {} here would leave a mistake in the spec", show_cell(cell)),
    )
    .help("edit the spec by hand")
}
