//! One command on several machines: what each share works out, and how a join uses it.
//!
//! Every share and the join go through the whole command. A share takes its pieces of each tally that can be split, and
//! prints the other cases that are dealt to it. The join finds these by name, and works out whatever else is asked for,
//! so its answer never depends on how the work was split.

mod split;
mod stored;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::choose::on_the_plainest_machine;
use super::print::{Printer, Write};
use super::results::{Known, exact_questions};
use super::{Printout, Solver, Used};
use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::engine::Tally;
use crate::host::{Budget, Part, Reservation};
use crate::plan::Question;
use split::Piece;

/// Looking for a split costs every share some time. So it is done for so many cases or terms a share, and with more
/// than that, dealing them out is even enough.
const SPLIT_PER_SHARE: u64 = 8;

/// Work is priced with so much memory, whatever the machine has.
const NOMINAL_MEMORY: u64 = 16 << 30;

/// What one share has found.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Findings {
    cases: BTreeMap<String, Printed>,
    /// For each tally that is split, a piece of each of its legs.
    tallies: BTreeMap<String, Vec<Piece>>,
}

/// All that a case has given.
#[derive(Serialize, Deserialize)]
struct Printed {
    #[serde(flatten)]
    printout: Printout,
    found_nothing: bool,
    found_no_path: bool,
}

/// The part that a run has in a shared command.
pub(crate) enum Ledger {
    Share(Part, Mutex<Progress>),
    /// What each share has found, in order.
    Join(Vec<Findings>),
}

/// How far a share has got.
pub(crate) struct Progress {
    findings: Findings,
    /// The cases and the walks for several terms so far.
    turns: usize,
    last_term: i64,
    memory: Reservation,
}

/// A ledger, and the value of the `param` in a sequence, or else 0.
#[derive(Clone, Copy)]
pub(crate) struct Sharing<'a> {
    pub ledger: &'a Ledger,
    pub term: i64,
}

impl Ledger {
    pub fn of_share(part: Part, last_term: i64, memory: Reservation) -> Self {
        Self::Share(part, Mutex::new(Progress { findings: Findings::default(), turns: 0, last_term, memory }))
    }

    pub fn is_a_share(&self) -> bool {
        matches!(self, Self::Share(..))
    }

    pub fn take_findings(&self) -> Findings {
        match self {
            Self::Share(_, progress) => std::mem::take(&mut lock(progress).findings),
            Self::Join(_) => Findings::default(),
        }
    }
}

fn lock(progress: &Mutex<Progress>) -> MutexGuard<'_, Progress> {
    progress.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether the error comes from this machine or this run, so that another try may not meet it.
pub(crate) fn is_accident(error: &Diagnostic) -> bool {
    matches!(error.code, Code::Timeout | Code::Cancelled | Code::Memory | Code::File)
}

/// The budget on which work is priced where every share must decide alike.
pub(super) fn on_any_machine(budget: &Budget) -> Budget {
    on_the_plainest_machine(budget).with_memory(NOMINAL_MEMORY)
}

impl Sharing<'_> {
    /// Does what this run has to do for the case with this number. A share writes no line.
    pub(super) fn print(self, case: u64, puzzle: &Puzzle, printer: &mut Printer, write: &mut Write) -> Fallible<()> {
        let name = format!("term {}, case {case}", self.term);
        match self.ledger {
            Ledger::Share(part, progress) => self.share_case((name, case), (*part, progress), puzzle, printer),
            Ledger::Join(shares) => {
                if let Some(printed) = shares.iter().find_map(|share| share.cases.get(&name)) {
                    (printer.found_nothing, printer.found_no_path) = (printed.found_nothing, printed.found_no_path);
                    return printed.printout.each_line().try_for_each(|(items, is_text)| write(items, &is_text));
                }
                let mut known = Known::new();
                for (key, question) in exact_questions(puzzle).unwrap_or_default() {
                    let tally = joined(shares, &with_key(&name, key), printer.solver, puzzle, &question)?;
                    known.extend(tally.map(|tally| (key, Arc::new(tally))));
                }
                printer.print_knowing(puzzle, known, write)
            }
        }
    }

    fn share_case(
        self,
        (name, case): (String, u64),
        (part, progress): (Part, &Mutex<Progress>),
        puzzle: &Puzzle,
        printer: &mut Printer,
    ) -> Fallible<()> {
        let (turn, last_term) = lock(progress).next_turn();
        let mut is_split = false;
        // The last terms of a sequence are the long ones.
        if case.max(last_term.abs_diff(self.term)) <= SPLIT_PER_SHARE * part.count as u64 {
            for (key, question) in exact_questions(puzzle).unwrap_or_default() {
                let pieces = split::pieces(part, turn, false, printer.solver, puzzle, &question)?;
                is_split |= pieces.is_some();
                lock(progress).findings.tallies.extend(pieces.map(|pieces| (with_key(&name, key), pieces)));
            }
        }
        if is_split || !part.has(turn) {
            return Ok(());
        }

        let mut printout = Printout::default();
        printer.print(puzzle, &mut |items, is_text| {
            lock(progress).memory.grow(items.iter().map(|item| 3 * item.len() as u64 + 64).sum::<u64>() + 256)?;
            printout.push(items, is_text);
            Ok(())
        })?;
        // It is for the join to say why there is no path.
        let (found_nothing, found_no_path) = (std::mem::take(&mut printer.found_nothing), printer.found_no_path);
        lock(progress).findings.cases.insert(name, Printed { printout, found_nothing, found_no_path });
        Ok(())
    }

    /// The tally of one walk for so many `terms` from this one on. A share only takes its pieces, and gives no group.
    pub(super) fn tally(
        self,
        terms: usize,
        key: Option<usize>,
        solver: Solver,
        puzzle: &Puzzle,
        question: &Question,
    ) -> Fallible<Tally> {
        let name = with_key(&format!("{terms} terms from {}", self.term), key);
        match self.ledger {
            Ledger::Share(part, progress) => {
                let (turn, _) = lock(progress).next_turn();
                let pieces = split::pieces(*part, turn, true, solver, puzzle, question)?;
                lock(progress).findings.tallies.extend(pieces.map(|pieces| (name, pieces)));
                Ok(Tally::default())
            }
            Ledger::Join(shares) => match joined(shares, &name, solver, puzzle, question)? {
                Some(tally) => Ok(tally),
                None => solver.tally(puzzle, question, &mut Used::default()),
            },
        }
    }
}

impl Progress {
    /// The number by which the next piece of work is dealt, and the last term.
    fn next_turn(&mut self) -> (usize, i64) {
        self.turns += 1;
        (self.turns - 1, self.last_term)
    }
}

fn with_key(name: &str, key: Option<usize>) -> String {
    key.map_or(name.into(), |key| format!("{name}, key {key}"))
}

/// The tally with this name, if the shares have all its pieces.
fn joined(
    shares: &[Findings],
    name: &str,
    solver: Solver,
    puzzle: &Puzzle,
    question: &Question,
) -> Fallible<Option<Tally>> {
    let pieces: Option<Vec<_>> = shares.iter().map(|share| Some(&share.tallies.get(name)?[..])).collect();
    pieces.map_or(Ok(None), |pieces| split::join(&pieces, solver, puzzle, question))
}
