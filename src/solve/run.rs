//! Takes an input through a checked spec, case by case.

use rustc_hash::FxHashSet;

use super::print::Write;
use super::{Printer, Printout, Sharing, Solver, Used, cases, why_no_paths};
use crate::bind::{self, Cases, Input, puzzle::Puzzle};
use crate::check::model::Model;
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};

/// A spec, and how its inputs are to be answered.
#[derive(Clone, Copy)]
pub(crate) struct Runner<'a> {
    pub model: &'a Model,
    pub solver: Solver<'a>,
    /// Without this, a value outside its range and a broken `assume` only warn.
    pub enforce_bounds: bool,
    /// Takes each warning that the spec does not allow.
    pub warn: &'a dyn Fn(Diagnostic),
    /// Set if this run is a share of a command, or joins its shares.
    pub sharing: Option<Sharing<'a>>,
}

impl Runner<'_> {
    /// Gives the warnings, and the errors in constants, that need no input.
    pub fn check(self) -> Fallible<()> {
        let mut warnings = self.model.warnings.clone();
        let checked = bind::without_input(self.model, self.solver.budget, &mut warnings);
        self.pass_on(&mut warnings, &mut FxHashSet::default());
        checked
    }

    /// Gives each printed line, as its items, to `write`.
    pub fn print(self, input: Input<'_>, write: &mut Write<'_>) -> Fallible<Used> {
        let mut printer = Printer::new(self.solver);
        // With an input, having no path is an ordinary answer.
        let mut explains_zero = !self.model.reads_input() && !self.model.allowed.contains(&Code::NoPaths);

        if self.model.repeat.is_some() && self.sharing.is_none() && !explains_zero {
            let (mut all, mut given) =
                (Cases::new(self.model, input, self.enforce_bounds, self.solver.budget), FxHashSet::default());
            cases::print(self, &mut all, &mut printer, &mut |warnings| self.pass_on(warnings, &mut given), write)?;
            return Ok(printer.into_used());
        }

        let mut case = 0;
        self.each_case(input, &mut |puzzle| {
            case += 1;
            match self.sharing {
                Some(sharing) => sharing.print(case, puzzle, &mut printer, write)?,
                None => printer.print(puzzle, write)?,
            }
            if explains_zero
                && printer.found_nothing
                && let Some(warning) = why_no_paths(puzzle, printer.found_no_path, self.solver.budget)
            {
                (self.warn)(warning);
                explains_zero = false;
            }
            Ok(true)
        })?;
        Ok(printer.into_used())
    }

    /// Keeps all the printed lines.
    pub fn collect(self, input: Input<'_>) -> Fallible<(Printout, Used)> {
        const BYTES_BESIDE_A_TEXT: u64 = 64;
        let (mut lines, mut memory) = (Printout::default(), self.solver.budget.empty_reservation("the printed lines"));
        let used = self.print(input, &mut |items, is_text| {
            let text: usize = items.iter().map(String::len).sum();
            memory.grow(text as u64 + BYTES_BESIDE_A_TEXT * (items.len() as u64 + 1))?;
            lines.push(items, is_text);
            Ok(())
        })?;
        Ok((lines, used))
    }

    /// Gives each case of the input to `visit`, while that returns `true`.
    pub fn each_case(self, input: Input<'_>, visit: &mut dyn FnMut(&Puzzle) -> Fallible<bool>) -> Fallible<()> {
        let budget = self.solver.budget;
        let mut cases = Cases::new(self.model, input, self.enforce_bounds, budget);
        let (mut warnings, mut given) = (self.model.warnings.clone(), FxHashSet::default());
        loop {
            budget.begin(if self.model.reads_input() { "reading the input" } else { "working out the constants" }, 0);
            let case = cases.next_case(&mut warnings)?;
            self.pass_on(&mut warnings, &mut given);

            let Some(puzzle) = case else { return Ok(()) };
            budget.spend(WORK_OF_A_CASE)?;
            if !visit(&puzzle)? {
                return Ok(());
            }
        }
    }

    /// Does `work` on the case with this number, from 1.
    pub fn with_case<T>(self, input: Input<'_>, number: u64, work: impl FnOnce(&Puzzle) -> Fallible<T>) -> Fallible<T> {
        let (mut cases, mut work, mut result) = (0, Some(work), None);
        self.each_case(input, &mut |puzzle| {
            cases += 1;
            result = work.take_if(|_| cases == number).map(|work| work(puzzle)).transpose()?;
            Ok(result.is_none())
        })?;
        result.ok_or_else(|| {
            Diagnostic::new(Code::Usage, format!("there is no case {number}: the input has {cases}"))
                .help("`--case` counts the rounds of `repeat`, from 1")
        })
    }

    /// Passes on the warnings that are not allowed, once for each place in the spec.
    fn pass_on(self, warnings: &mut Vec<Diagnostic>, given: &mut FxHashSet<(Code, Vec<Span>)>) {
        for warning in warnings.drain(..).filter(|warning| !self.model.allowed.contains(&warning.code)) {
            let place = warning.labels.iter().filter(|label| label.window.is_none()).map(|label| label.span).collect();
            if given.insert((warning.code, place)) {
                (self.warn)(warning);
            }
        }
    }
}

/// Binding and planning take this much even for the smallest case.
pub(super) const WORK_OF_A_CASE: u64 = 100 * crate::host::MICROSECOND;

/// Printed lines as the command writes them.
pub(crate) fn as_text(lines: &[Vec<String>]) -> String {
    lines.iter().map(|items| items.join(" ") + "\n").collect()
}
