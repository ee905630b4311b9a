//! The lines of a puzzle's `print`s.

use std::sync::{Mutex, PoisonError};

use super::results::{Known, Results};
use super::{Solver, Used};
use crate::bind::puzzle::Puzzle;
use crate::check::rules::Print;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expr::{Evaluator, Expr, InGroup};
use crate::host::{Budget, Reservation};

const MAX_LINES: u64 = 10_000_000;
/// The work of printing one item, in nodes evaluated, beside those of its expression.
const ITEM_NODES: u32 = 64;

/// Takes one printed line, as its items and whether each of them is text.
pub(crate) type Write<'w> = dyn FnMut(&[String], &[bool]) -> Fallible<()> + 'w;

/// Prints one case after another.
pub(crate) struct Printer<'a> {
    pub solver: Solver<'a>,
    used: Mutex<Used>,
    /// Whether the latest case was asked about its paths and showed none, or only a count of 0.
    pub found_nothing: bool,
    /// Whether it is certain that it has none.
    pub found_no_path: bool,
    lines: u64,
}

/// Writes the lines of one case.
pub(super) struct Lines<'a, 'w> {
    /// Those of the rules, for their types.
    keys: &'a [Expr],
    pub env: Evaluator<'a>,
    write: &'a mut Write<'w>,
    /// The lines so far, those of earlier cases included.
    written: &'a mut u64,
    line: Vec<String>,
    is_text: Vec<bool>,
    memory: Reservation,
}

impl<'a> Printer<'a> {
    pub fn new(solver: Solver<'a>) -> Self {
        Self { solver, used: Mutex::default(), found_nothing: false, found_no_path: false, lines: 0 }
    }

    pub fn print(&mut self, puzzle: &Puzzle, write: &mut Write<'_>) -> Fallible<()> {
        self.print_knowing(puzzle, Known::new(), write)
    }

    /// The same where some tallies need no walk.
    pub(super) fn print_knowing(&mut self, puzzle: &Puzzle, known: Known, write: &mut Write<'_>) -> Fallible<()> {
        let (budget, mut results) = (self.solver.budget, Results::new(puzzle, self.solver, &self.used).knowing(known));
        budget.begin("printing", 0);
        let env = Evaluator::for_results(budget, &mut results, puzzle.modulus);
        let mut lines = Lines::new(&puzzle.rules.keys, env, write, &mut self.lines, budget);
        puzzle.rules.prints.iter().try_for_each(|print| lines.each_value(print, 0))?;
        drop(lines);

        (self.found_nothing, self.found_no_path) = (results.found_nothing(), results.found_no_path());
        Ok(())
    }

    /// Counts lines that were found elsewhere, unless they would pass the limit.
    pub(super) fn count_lines(&mut self, lines: u64) -> bool {
        let has_room = self.lines + lines <= MAX_LINES;
        self.lines += if has_room { lines } else { 0 };
        has_room
    }

    /// Notes what has had a part in those lines.
    pub(super) fn record(&mut self, more: &Used) {
        let used = self.used.get_mut().unwrap_or_else(PoisonError::into_inner);
        more.engines.iter().for_each(|engine| used.record(engine, &[]));
        more.rewrites.iter().for_each(|rewrite| used.record_rewrite(rewrite));
    }

    /// The engines and rewrites that have had a part in the answers.
    pub fn into_used(self) -> Used {
        self.used.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a, 'w> Lines<'a, 'w> {
    pub fn new(
        keys: &'a [Expr],
        env: Evaluator<'a>,
        write: &'a mut Write<'w>,
        written: &'a mut u64,
        budget: &Budget,
    ) -> Self {
        let memory = budget.empty_reservation("the printed line");
        Self { keys, env, write, written, line: Vec::new(), is_text: Vec::new(), memory }
    }

    /// Forgets what the case before has left, even if it failed.
    pub fn begin_case(&mut self) {
        self.env.variables.clear();
        self.env.groups.clear();
        self.clear_line();
    }

    fn clear_line(&mut self) {
        self.line.clear();
        self.is_text.clear();
    }

    /// Prints for each value of the `for` variables from the one at `depth` on.
    pub fn each_value(&mut self, print: &Print, depth: usize) -> Fallible<()> {
        let Some((variable, list)) = print.loops.get(depth) else { return self.print_once(print) };
        let values = self.env.list(list)?;
        self.env.run_through(values.len(), list.span)?;
        for value in values.iter() {
            self.env.variables.push((*variable, value));
            self.each_value(print, depth + 1)?;
            self.env.variables.pop();
        }
        Ok(())
    }

    fn print_once(&mut self, print: &Print) -> Fallible<()> {
        let Some(key) = print.key else {
            return if self.push_items(print)? { self.end_line(print) } else { Ok(()) };
        };
        let Some(over) = &print.over else { return self.line_for_each_group(print, key) };

        let values = self.env.list(over)?;
        self.env.run_through(values.len(), over.span)?;
        let mut holds_somewhere = print.condition.is_true();
        for value in values.iter() {
            self.env.groups.push(InGroup { key, value });
            holds_somewhere |= self.push_items(print)?;
            self.env.groups.pop();
        }
        if holds_somewhere { self.end_line(print) } else { Ok(()) }
    }

    fn line_for_each_group(&mut self, print: &Print, key: usize) -> Fallible<()> {
        let values = self.env.group_keys(key)?;
        if print.condition.is_true() {
            self.make_sure_of_room(values.len() as u64, print)?;
        }

        for value in values.iter() {
            self.clear_line();
            value.push_items(&self.keys[key].ty, &mut self.line);
            value.push_is_text(&self.keys[key].ty, &mut self.is_text);
            self.env.groups.push(InGroup { key, value });
            if self.push_items(print)? {
                self.end_line(print)?;
            }
            self.env.groups.pop();
        }
        self.clear_line();
        Ok(())
    }

    /// Adds the items to the line if the condition holds, and returns whether it does.
    fn push_items(&mut self, print: &Print) -> Fallible<bool> {
        self.env.tick(print.condition.size)?;
        if !self.env.condition(&print.condition)? {
            return Ok(false);
        }
        for item in &print.items {
            self.env.tick(item.size.saturating_add(ITEM_NODES))?;
            let value = self.env.value(item)?;
            let items = self.env.printed(&value, &item.ty, item.span)?;
            self.memory.grow(items.iter().map(|item| 80 + 2 * item.len() as u64).sum())?;
            self.line.extend(items);
            value.push_is_text(&item.ty, &mut self.is_text);
        }
        Ok(true)
    }

    fn end_line(&mut self, print: &Print) -> Fallible<()> {
        self.make_sure_of_room(1, print)?;
        *self.written += 1;
        (self.write)(&self.line, &self.is_text)?;
        self.clear_line();
        self.memory.resize(0)
    }

    fn make_sure_of_room(&self, lines: u64, print: &Print) -> Fallible<()> {
        if *self.written + lines <= MAX_LINES {
            return Ok(());
        }
        Err(Diagnostic::new(Code::OutputSize, "the output would pass 10,000,000 lines")
            .at(print.span, "this prints the line too many")
            .help("group by a key with fewer values, or give the input fewer cases"))
    }
}
