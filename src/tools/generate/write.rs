//! Writes an input item by item, and has the real reader take each, so that later items can depend on it.

use super::item::Item;
use super::{Draft, Values, unfit};
use crate::bind::Input;
use crate::bind::binder::{Binder, Bound, if_known};
use crate::bind::input::Reader;
use crate::check::model::{InputStep, Model, Read};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::expr::{Expr, Value};
use crate::host::{Budget, MICROSECOND, Reservation};
use crate::syntax::tree::Shape;

/// The most values in one input, which keeps it far below the limit on its size.
pub(super) const MOST_VALUES: u64 = 30_000_000;

/// About what it takes to bind a case, and to draw and write one value.
const WORK_OF_A_ROUND: u64 = 20 * MICROSECOND;
const WORK_OF_A_VALUE: u64 = 30;

/// Where the values come from.
pub(super) trait ValueSource {
    /// The number of cases, which `repeat` may have fixed.
    fn cases(&mut self, fixed: Option<u64>) -> u64;
    /// The values of an item. Round 0 is the header. `room` is how many values the input may still have.
    fn table(&mut self, at: (usize, usize), form: &Item, room: u64, binder: &mut Binder) -> Bound<Values>;
    /// Whether a case that has failed so many times is worth writing again.
    fn retries(&mut self, failures: u64) -> bool;
}

struct Writer<'a> {
    binder: Binder<'a>,
    draft: Draft,
    room: u64,
    /// The statement whose short items are on the last line.
    open_line: Option<Span>,
    memory: Reservation,
}

pub(super) fn write(model: &Model, source: &mut dyn ValueSource, budget: &Budget) -> Fallible<Draft> {
    let (binder, memory) = (Binder::new(model, budget), budget.empty_reservation("the generated input"));
    let mut writer = Writer { binder, draft: Draft::default(), room: MOST_VALUES, open_line: None, memory };
    writer.round(&model.header, source)?;

    let Some(repeat) = &model.repeat else { return Ok(writer.draft) };
    let times = repeat.times.as_ref().map(|times| writer.binder.integer(times)).transpose()?;
    let times = times.map(u64::try_from).transpose().map_err(|_| unfit("a count is negative", repeat.span))?;
    if times > Some(MOST_VALUES / 100) {
        return Err(too_large(repeat.span));
    }

    for _ in 0..source.cases(times) {
        let (length, rounds, room, mut failures) = (writer.draft.text.len(), writer.draft.rounds.len(), writer.room, 0);
        writer.binder.begin_case();
        while let Err(stop) = writer.round(&repeat.steps, source) {
            failures += 1;
            if !source.retries(failures) {
                return Err(stop.into());
            }
            writer.draft.text.truncate(length);
            writer.draft.rounds.truncate(rounds);
            writer.room = room;
            writer.again();
        }
        if times.is_none() && writer.draft.text[length..].trim().is_empty() {
            return Err(unfit("a case is empty", repeat.span));
        }
    }

    if times.is_none() {
        writer.binder.begin_case();
        writer.closing_line(&repeat.steps);
    }
    Ok(writer.draft)
}

pub(super) fn too_large(span: Span) -> Diagnostic {
    Diagnostic::new(Code::InputSize, format!("there are more than {MOST_VALUES} values")).at(span, "this asks for them")
}

impl<'a> Writer<'a> {
    /// Forgets the case in hand.
    fn again(&mut self) {
        self.binder.case -= 1;
        self.binder.begin_case();
    }

    fn round(&mut self, steps: &'a [InputStep], source: &mut dyn ValueSource) -> Bound<()> {
        let (model, round) = (self.binder.model, self.draft.rounds.len());
        self.binder.budget.spend(WORK_OF_A_ROUND)?;
        self.draft.rounds.push(Vec::new());
        self.open_line = None;

        for (index, step) in steps.iter().enumerate() {
            match step {
                InputStep::Until(condition) if self.binder.integer(condition)? != 0 => {
                    return Err(unfit("`until` ends the input too soon", condition.span).into());
                }
                InputStep::Until(_) => {}
                InputStep::Read(read) => {
                    let (form, at) = (Item::of(read, &mut self.binder)?, (round, self.draft.rounds[round].len()));
                    let table = source.table(at, &form, self.room, &mut self.binder)?;
                    self.room = self.room.saturating_sub(table.values.len() as u64 + 8);
                    self.binder.budget.spend(table.values.len() as u64 * WORK_OF_A_VALUE)?;
                    // The values are held once, and their text twice.
                    self.memory.resize(24 * (MOST_VALUES - self.room))?;
                    self.item(&form, form.text(&table, model.repeat.is_none() && index + 1 == steps.len()))?;
                    self.draft.rounds[round].push(table);
                    self.check_assumes()?;
                }
            }
        }

        if round > 0 || model.repeat.is_none() {
            self.check_assumes()?;
            self.binder.puzzle()?;
        }
        Ok(())
    }

    fn item(&mut self, form: &Item<'a>, text: String) -> Bound<()> {
        let input = Input::of_text("input", &text);
        Reader::new(self.binder.model, input, true, &self.binder.budget).take(form.read, &mut self.binder)?;
        let line = form.is_short().then_some(form.read.statement);
        if line.is_some() && line == self.open_line {
            self.draft.text.pop();
            self.draft.text.push(' ');
        }
        self.open_line = line;
        // A program that reads by lines expects one for a list of integers, even if it is empty.
        if !text.is_empty() || matches!(form.read.shape, Shape::Ints { .. }) {
            self.draft.text.push_str(&text);
            self.draft.text.push('\n');
        }
        Ok(())
    }

    fn check_assumes(&mut self) -> Fallible<()> {
        for assume in &self.binder.model.assumes {
            if if_known(self.binder.integer(assume))? == Some(0) {
                return Err(unfit("an `assume` is broken", assume.span));
            }
        }
        Ok(())
    }

    /// Adds integers for which the first `until` holds, if there are some. The end of the input does as well.
    fn closing_line(&mut self, steps: &[InputStep]) {
        let mut reads: Vec<&Read> = Vec::new();
        let condition = steps.iter().find_map(|step| match step {
            InputStep::Read(read) => {
                reads.push(read);
                None
            }
            InputStep::Until(condition) => Some(condition),
        });
        let integers = reads.iter().all(|read| matches!(read.shape, Shape::Integer));
        let Some(condition) = condition.filter(|_| integers) else { return };

        let candidates = closing_values(condition);
        let all_alike = candidates.iter().map(|&value| vec![value; reads.len()]);
        let mixed = (0..4096).map(|mut digits: usize| {
            let mut next = || {
                let value = candidates[digits % candidates.len()];
                digits /= candidates.len();
                value
            };
            reads.iter().map(|_| next()).collect()
        });

        for values in all_alike.chain(mixed) {
            self.again();
            for (read, &value) in reads.iter().zip(&values) {
                self.binder.inputs[read.target] = self.binder.just_read(Value::Int(value));
            }
            if matches!(self.binder.integer(condition), Ok(1)) {
                let words: Vec<_> = values.iter().map(i64::to_string).collect();
                return self.draft.text.push_str(&(words.join(" ") + "\n"));
            }
        }
    }
}

/// The integers that a condition names, 0 and -1, and then their neighbours.
fn closing_values(condition: &Expr) -> Vec<i64> {
    let mut values = Vec::new();
    condition.walk(|part| {
        values.extend(part.as_integer().filter(|value| !values.contains(value)));
        values.len() < 4
    });
    values.extend([0, -1]);
    let neighbours: Vec<_> =
        values.iter().flat_map(|value| [value.saturating_add(1), value.saturating_sub(1)]).collect();
    values.extend(neighbours);
    values
}
