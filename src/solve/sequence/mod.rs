//! The answers for many values of one `param`, from as few walks as pay.
//!
//! Each value is bound to a puzzle of its own. Where puzzles differ only in where their paths finish, one walk with a
//! key tallies them all, and each then prints from its own groups. So nothing is assumed of how the spec uses the
//! `param`, and whatever cannot be shared is answered alone.

mod batch;
mod rules;
mod schedule;
mod series;
mod shape;

use std::collections::VecDeque;
use std::sync::Mutex;

use self::batch::Tallies;
use self::schedule::Schedule;
use self::shape::Shape;
use super::{Ledger, Printer, Printout, Runner, Sharing, Solver, why_no_paths};
use crate::bind::{Input, puzzle::Puzzle};
use crate::check::{self, model::Model};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::host::Reservation;
use crate::syntax::{self, tree};

/// About what a bound puzzle takes while it waits for its turn, beside its layers and lists.
const INSTANCE_BYTES: u64 = 8 << 10;

/// A spec and its input, with one `param` left open.
#[derive(Clone, Copy)]
pub(crate) struct Sequence<'a> {
    pub spec: &'a tree::Spec,
    pub name: &'a str,
    /// Those of the other `param`s.
    pub settings: &'a [(tree::Name, tree::Term)],
    /// What reports call the text `NAME=VALUE`.
    pub source: u32,
    pub input_name: &'a str,
    pub input: &'a [u8],
    pub enforce_bounds: bool,
    /// Takes each warning that the spec does not allow, with the value that gave it.
    pub warn: &'a dyn Fn(i64, Diagnostic),
    /// Set if this is a share of a command, or joins its shares.
    pub ledger: Option<&'a Ledger>,
}

/// What one value prints.
pub(crate) struct Printed {
    pub value: i64,
    pub printout: Printout,
    /// Whether it was found together with others.
    pub is_shared: bool,
}

/// Why one value has no term.
pub(crate) struct Failure {
    pub value: i64,
    pub errors: Vec<Diagnostic>,
    /// Whether the spec does not even pass its check with this value.
    pub is_refused: bool,
}

/// Gives the terms one by one.
pub(crate) struct Terms<'a> {
    sequence: Sequence<'a>,
    solver: Solver<'a>,
    values: Box<dyn Iterator<Item = i64> + 'a>,
    /// Changes each puzzle before it is answered.
    adapt: &'a dyn Fn(&mut Puzzle),
    /// The values that have been looked at and not yet answered. `None` is one that must be run from its text.
    ahead: VecDeque<(i64, Option<Instance>)>,
    /// What the latest walk found for the first of those.
    walked: Option<Tallies>,
    schedule: Schedule,
    explains_zero: bool,
}

/// The puzzle of one value.
struct Instance {
    puzzle: Puzzle,
    /// `None` if it can share no walk.
    shape: Option<Shape>,
    warnings: Vec<Diagnostic>,
    /// Whether a spec without paths is worth a warning.
    explains_zero: bool,
    _memory: Reservation,
}

impl Failure {
    pub fn at(value: i64, error: Diagnostic) -> Self {
        Self { value, errors: vec![error], is_refused: false }
    }
}

impl<'a> Sequence<'a> {
    pub fn terms(self, values: impl Iterator<Item = i64> + 'a, solver: Solver<'a>) -> Terms<'a> {
        Terms {
            sequence: self,
            solver,
            values: Box::new(values),
            adapt: &|_| {},
            ahead: VecDeque::new(),
            walked: None,
            schedule: Schedule::default(),
            explains_zero: true,
        }
    }

    fn model(&self, value: i64, solver: Solver<'_>) -> Result<Model, Vec<Diagnostic>> {
        let mut settings = self.settings.to_vec();
        settings.push(syntax::parse_setting(&format!("{}={value}", self.name), self.source)?);
        check::check(self.spec, &settings, solver.budget)
    }

    fn runner<'r>(&self, model: &'r Model, solver: Solver<'r>, warn: &'r dyn Fn(Diagnostic)) -> Runner<'r> {
        Runner { model, solver, enforce_bounds: self.enforce_bounds, warn, sharing: None }
    }

    fn sharing(&self, term: i64) -> Option<Sharing<'a>> {
        self.ledger.map(|ledger| Sharing { ledger, term })
    }

    fn open_input(&self) -> Input<'a> {
        Input { name: self.input_name.into(), bytes: Box::new(self.input), size: Some(self.input.len() as u64) }
    }

    /// Answers one value as `ways run` would.
    fn run(&self, value: i64, solver: Solver<'_>) -> Result<Printout, Failure> {
        let model = self.model(value, solver).map_err(|errors| Failure { value, errors, is_refused: true })?;
        let warn = |warning| (self.warn)(value, warning);
        let printed =
            Runner { sharing: self.sharing(value), ..self.runner(&model, solver, &warn) }.collect(self.open_input());
        printed.map(|(lines, _)| lines).map_err(|error| Failure::at(value, error))
    }
}

impl<'a> Terms<'a> {
    /// Changes each puzzle before it is answered. A spec with `repeat` is answered as it stands.
    pub fn adapted(self, adapt: &'a dyn Fn(&mut Puzzle)) -> Self {
        Self { adapt, ..self }
    }

    /// Whether the next term needs no further walk.
    pub fn has_walked(&self) -> bool {
        self.walked.as_ref().is_some_and(|walked| !walked.is_empty())
    }

    /// The next term, or `None` after the last.
    pub fn next_term(&mut self) -> Result<Option<Printed>, Failure> {
        if !self.look_ahead(1) {
            return Ok(None);
        }
        let value = self.ahead[0].0;
        if !self.has_walked() {
            self.walked = self.walk().map_err(|error| Failure::at(value, error))?;
        }
        let (is_shared, work) = (self.has_walked(), self.solver.budget.work_done());
        let printout = match self.ahead.pop_front().and_then(|(_, instance)| instance) {
            Some(instance) => self.print(value, instance).map_err(|error| Failure::at(value, error))?,
            None => self.sequence.run(value, self.solver)?,
        };
        if !is_shared {
            self.note_alone(work);
        }
        Ok(Some(Printed { value, printout, is_shared }))
    }

    /// Binds values until so many wait, and returns whether there are that many.
    fn look_ahead(&mut self, count: usize) -> bool {
        while self.ahead.len() < count {
            let Some(value) = self.values.next() else { return false };
            let instance = self.bind(value);
            self.ahead.push_back((value, instance));
        }
        true
    }

    /// Gives `None` for several cases, and for any error, which the value's own run then meets in its turn.
    fn bind(&self, value: i64) -> Option<Instance> {
        let Self { sequence, solver, .. } = self;
        let model = sequence.model(value, *solver).ok().filter(|model| model.repeat.is_none())?;
        let memory = solver.budget.reserve(INSTANCE_BYTES + sequence.input.len() as u64, "the terms ahead").ok()?;

        let (warnings, mut bound) = (Mutex::new(Vec::new()), None);
        let warn = |warning| warnings.lock().into_iter().for_each(|mut kept| kept.push(Diagnostic::clone(&warning)));
        let mut keep = |puzzle: &Puzzle| {
            bound = Some(puzzle.clone());
            Ok(true)
        };
        sequence.runner(&model, *solver, &warn).each_case(sequence.open_input(), &mut keep).ok()?;

        let mut puzzle = bound?;
        (self.adapt)(&mut puzzle);
        Some(Instance {
            shape: Shape::of(&puzzle),
            puzzle,
            warnings: warnings.into_inner().ok()?,
            explains_zero: !model.reads_input() && !model.allowed.contains(&Code::NoPaths),
            _memory: memory,
        })
    }

    fn print(&mut self, value: i64, instance: Instance) -> Fallible<Printout> {
        let Instance { puzzle, warnings, explains_zero, .. } = instance;
        warnings.into_iter().for_each(|warning| (self.sequence.warn)(value, warning));

        let budget = self.solver.budget;
        let is_shared = self.has_walked();
        let known = self.walked.as_mut().map(|walked| walked.take_next(budget)).transpose()?.unwrap_or_default();
        let (mut printer, mut lines) = (Printer::new(self.solver), Printout::default());
        let mut memory = budget.empty_reservation("the printed lines");
        let mut write = |items: &[String], is_text: &[bool]| {
            memory.grow(64 + items.iter().map(|item| 64 + item.len() as u64).sum::<u64>())?;
            lines.push(items, is_text);
            Ok(())
        };
        match self.sequence.sharing(value) {
            Some(sharing) if !is_shared => sharing.print(1, &puzzle, &mut printer, &mut write)?,
            Some(sharing) if sharing.ledger.is_a_share() => {}
            _ => printer.print_knowing(&puzzle, known, &mut write)?,
        }

        if self.explains_zero
            && explains_zero
            && printer.found_nothing
            && let Some(warning) = why_no_paths(&puzzle, printer.found_no_path, budget)
        {
            (self.sequence.warn)(value, warning);
            self.explains_zero = false;
        }
        Ok(lines)
    }
}
