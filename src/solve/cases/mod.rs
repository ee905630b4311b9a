//! Many cases: answers them ahead of their turn, on all threads, and prints them in order.
//!
//! Small ones are answered [`direct`]ly. The others are bound one by one, and then planned side by side. A case that
//! fails or is long there is done again in its turn, so every report is the one that it would get alone.

mod batch;
mod course;
mod direct;
mod endings;
mod network;
mod output;
mod rules;
mod state;
mod table;
mod walk;

use std::ops::Range;

use super::print::{Printer, Write};
use super::run::WORK_OF_A_CASE;
use super::{Runner, Solver, Used};
use crate::bind::Cases;
use crate::bind::puzzle::Puzzle;
use crate::bind::rules::all_exprs;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::host::parallel::{self, WORKER_DEPTH};
use crate::host::{Budget, MILLISECOND};
use batch::{Batch, Batches};
use output::Output;

/// What [`Used`] calls the direct method.
const DIRECT: &str = "direct";
/// So many puzzles wait at most, from so many bytes of input and so much work. That bounds the memory that they hold.
const MOST_WAITING: usize = 128;
const MOST_WAITING_BYTES: u64 = 1 << 20;
const MOST_WAITING_WORK: u64 = 30 * MILLISECOND;
/// From a pipe or a terminal, a case is read ahead only if so many bytes are at hand.
const LEAST_AT_HAND: usize = 1 << 10;
/// A case that takes more work or memory than this has all the threads to itself.
const MOST_WORK_AHEAD: u64 = 20 * MILLISECOND;
const MOST_MEMORY_AHEAD: u64 = 32 << 20;

/// What has been read and is not yet printed.
enum Waiting {
    /// These cases of the batch.
    Answered(Range<usize>),
    Bound(Box<Puzzle>),
    Warnings(Vec<Diagnostic>),
}

struct Queue<'a, 'w> {
    printer: &'w mut Printer<'a>,
    write: &'w mut Write<'w>,
    warn: &'w mut dyn FnMut(&mut Vec<Diagnostic>),
    batch: Batch,
    waiting: Vec<Waiting>,
    puzzles: usize,
    /// How many puzzles may wait. It shrinks while they prove long.
    room: usize,
}

/// Prints the cases of a spec with `repeat`. `warn` takes the warnings out of a list.
pub(super) fn print<'a>(
    runner: Runner<'a>,
    cases: &mut Cases<'_>,
    printer: &mut Printer<'a>,
    mut warn: &mut dyn FnMut(&mut Vec<Diagnostic>),
    mut write: &mut Write<'_>,
) -> Fallible<()> {
    let Solver { engine, skipped, budget } = runner.solver;
    let may_wait = budget.threads > 1 && all_exprs(runner.model).depth <= WORKER_DEPTH / 2;
    let (write, warn) = (&mut write, &mut warn);
    let mut queue = Queue { printer, write, warn, batch: Batch::default(), waiting: Vec::new(), puzzles: 0, room: 1 };
    let (mut batches, mut warnings) = (None::<Batches>, runner.model.warnings.clone());

    // The position and the work when no puzzle waited.
    let mut since = (0, 0);
    loop {
        if let Some(batches) = &mut batches {
            queue.take_answered(batches, cases, budget)?;
        }

        budget.begin("reading the input", 0);
        let case = cases.next_case(&mut warnings).and_then(|case| budget.spend(WORK_OF_A_CASE).map(|()| case));
        if case.is_ok() && !warnings.is_empty() {
            queue.waiting.push(Waiting::Warnings(std::mem::take(&mut warnings)));
        }
        let Ok(Some(puzzle)) = case else { return queue.flush().and(case.map(drop)) };
        if cases.binder.case == 1 && cases.most_left() > 0 && engine.is_none() && skipped.is_empty() {
            batches = Batches::new(cases);
        }

        queue.waiting.push(Waiting::Bound(Box::new(puzzle)));
        queue.puzzles += 1;
        let is_full = queue.puzzles >= queue.room
            || cases.last_taken() - since.0 > MOST_WAITING_BYTES
            || budget.work_done() - since.1 > MOST_WAITING_WORK;
        if is_full || !may_wait || !can_read_on(cases) {
            queue.flush()?;
            since = (cases.last_taken(), budget.work_done());
        }
    }
}

/// Whether the next case can be expected to come without a wait.
fn can_read_on(cases: &Cases<'_>) -> bool {
    cases.is_whole() || cases.at_hand().0.len() >= LEAST_AT_HAND
}

impl Queue<'_, '_> {
    /// Passes the cases that are answered directly, up to one that must be read with care.
    fn take_answered(&mut self, batches: &mut Batches<'_>, cases: &mut Cases<'_>, budget: &Budget) -> Fallible<()> {
        loop {
            if self.batch.next_of(cases).is_none() {
                let batch = batches.next(cases, budget);
                if batch.as_ref().is_ok_and(|batch| batch.next_of(cases).is_none()) {
                    break;
                }
                self.flush()?;
                self.batch = batch?;
            }
            let Some(next) = self.batch.next_of(cases) else { break };
            // Near the limit on lines, the case that passes it must report that.
            let has_room = |lines: &u64| self.printer.count_lines(*lines);
            let answered = next..next + self.batch.answered_from(next).take_while(has_room).count();
            if answered.is_empty() {
                break;
            }
            self.batch.pass(answered.clone(), cases);
            self.waiting.push(Waiting::Answered(answered));
        }
        if self.puzzles > 0 && can_read_on(cases) { Ok(()) } else { self.flush() }
    }

    /// Prints all that waits.
    fn flush(&mut self) -> Fallible<()> {
        let waiting = std::mem::take(&mut self.waiting);
        let puzzles =
            waiting.iter().filter_map(|it| if let Waiting::Bound(puzzle) = it { Some(&**puzzle) } else { None });
        let puzzles: Vec<_> = puzzles.collect();
        let solver = self.printer.solver;
        let count = if puzzles.len() > 1 { puzzles.len() } else { 0 };
        let outputs =
            parallel::map(solver.budget.threads, count, |index| Ok::<_, Diagnostic>(ahead(puzzles[index], solver)))?;

        self.puzzles = 0;

        let (mut outputs, mut line) = (outputs.into_iter(), Vec::new());
        let (mut short, mut long) = (0, 0);
        for item in waiting {
            match item {
                Waiting::Warnings(mut warnings) => (self.warn)(&mut warnings),
                Waiting::Answered(cases) => {
                    self.printer.record(&Used { engines: vec![DIRECT], rewrites: Vec::new() });
                    for (output, case) in cases.map(|index| self.batch.output(index)) {
                        output.write(case, &mut line, self.write)?;
                    }
                }
                Waiting::Bound(puzzle) => match outputs.next().flatten() {
                    Some((output, used)) if self.printer.count_lines(output.lines_of(0).unwrap_or(0)) => {
                        self.printer.record(&used);
                        output.write(0, &mut line, self.write)?;
                        short += 1;
                    }
                    _ => {
                        let before = solver.budget.work_done();
                        self.printer.print(&puzzle, self.write)?;
                        *if solver.budget.work_done() - before < MOST_WORK_AHEAD { &mut short } else { &mut long } += 1;
                    }
                },
            }
        }
        if short + long > 0 {
            self.room = if long > short { 1 } else { (2 * self.room).min(MOST_WAITING) };
        }
        Ok(())
    }
}

/// The lines of a case, if it is short and has no error.
fn ahead(puzzle: &Puzzle, solver: Solver<'_>) -> Option<(Output, Used)> {
    let memory = MOST_MEMORY_AHEAD.min(solver.budget.memory_left() / solver.budget.threads as u64);
    let budget = solver.budget.portion(MOST_WORK_AHEAD, memory);
    let (mut printer, mut output) = (Printer::new(Solver { budget: &budget, ..solver }), Output::new(solver.budget));
    printer
        .print(puzzle, &mut |items, is_text| output.push_line(items, is_text))
        .and_then(|()| budget.spend(0))
        .ok()?;
    output.end_case(true);
    Some((output, printer.into_used()))
}
