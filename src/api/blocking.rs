//! A cell blocked or freed by an edit of the spec.

use super::{Error, Input, Session};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expr::show_cell;
use crate::host::parallel::on_large_stack;
use crate::solve::Runner;
use crate::syntax::Form;
use crate::tools::blocking::{Target, blocking_rules, cannot_edit, cannot_free};
use crate::tools::paths::parse_path;

impl Session {
    /// The text of the spec with a cell, as in `(2, 3)`, blocked if it is open in this case of the input, and freed
    /// if it is blocked. The edit is in a `map` that a `block` reads, or else in a list of blocked cells.
    ///
    /// ```
    /// let spec = ways::Spec::parse("a.ways", "grid 3 by 3\nmoves right, down\nblock (1, 2)  # a wall")?;
    /// let session = ways::Session::new(&spec, &ways::Options::new())?;
    /// assert!(session.toggle_block("".into(), 1, "(2, 2)")?.ends_with("block (1, 2), (2, 2)  # a wall"));
    /// # Ok::<(), ways::Error>(())
    /// ```
    ///
    /// # Errors
    /// A mistake in the input or the cell, a case that is not there, or a cell that a rule or the input blocks.
    pub fn toggle_block(&self, mut input: Input<'_>, case: u64, cell: &str) -> Result<String, Error> {
        let mut memory = self.budget.empty_reservation("the input");
        let bytes = input.read_whole(&mut memory).map_err(Error::plain)?;
        let input = || Input::reader(&input.0.name, &bytes[..], Some(bytes.len() as u64));

        let (first, second) = (input(), input());
        let (cell, rules, edited) = self.attempt(|runner| {
            runner.with_case(first.0, case, |puzzle| {
                let cell = match &parse_path("cell", cell, puzzle.grid.axes.len())?[..] {
                    [cell] if puzzle.grid.region().contains(cell) => cell.clone(),
                    [cell] => {
                        return Err(Diagnostic::new(Code::Usage, format!("{} is outside the grid", show_cell(cell))));
                    }
                    _ => return Err(Diagnostic::new(Code::Usage, "expected one cell, as in `(2, 3)`")),
                };
                let (text, form) = (&self.spec.source.text, Form::of_file(self.spec.name()));
                let target = Target { text, form, spec: &self.spec.tree, grid: &puzzle.grid, cell: &cell };
                let rules = blocking_rules(puzzle, &cell, runner.solver.budget);
                let edited = if rules.is_empty() { target.blocked() } else { target.freed() };
                Ok((cell, rules, edited))
            })
        })?;

        // The edited spec is the judge of whether the edit worked.
        let is_open_after = |runner: Runner<'_>| -> Fallible<bool> {
            let quiet = Runner { warn: &drop, ..runner };
            quiet.with_case(second.0, case, |puzzle| Ok(blocking_rules(puzzle, &cell, runner.solver.budget).is_empty()))
        };
        match (rules.is_empty(), self.with_text(&edited).and_then(|session| session.attempt(is_open_after))) {
            (false, Ok(true)) | (true, Ok(false)) => Ok(edited),
            (_, Err(limit)) if limit.is_limit() => Err(limit),
            (false, Ok(false)) => Err(self.error(cannot_free(&cell, &rules))),
            _ => Err(self.error(cannot_edit(&cell))),
        }
    }

    /// A session for another text of the spec, on the same clock.
    fn with_text(&self, text: &str) -> Result<Self, Error> {
        on_large_stack(|| {
            let spec = super::Spec::load(Input::text(self.spec.name(), text), &self.budget)?;
            Self::with_settings(&spec, &self.options, &[], self.budget.clone())
        })
    }
}
