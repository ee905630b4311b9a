//! Writes an input item by item, and has the real reader take each, so that later items can depend on it.

use super::case_sums::CaseSums;
use super::closing::closing_line;
use super::item::Item;
use super::{TestInput, Values, unfit};
use crate::bind::Input;
use crate::bind::binder::{Binder, Bound, if_known};
use crate::bind::input::Reader;
use crate::check::model::{InputStep, Model};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::host::{Budget, MICROSECOND, Reservation};
use crate::tools::layout::Page;

/// The most values in one input, which keeps it far below the limit on its size.
pub(super) const MOST_VALUES: u64 = 30_000_000;

/// About what it takes to bind a case, and to draw and write one value.
const WORK_OF_A_ROUND: u64 = 20 * MICROSECOND;
const WORK_OF_A_VALUE: u64 = 30;

/// Where the values come from.
pub(super) trait ValueSource {
    /// The number of cases, which `repeat` may have fixed.
    fn cases(&mut self, fixed: Option<u64>) -> u64;
    /// The values of an item.
    fn table(&mut self, at: Position<'_>, form: &Item, binder: &mut Binder) -> Bound<Values>;
    /// Whether a case that has failed so many times is worth writing again.
    fn retries(&mut self, failures: u64) -> bool;
}

/// How far the writing has got.
#[derive(Clone, Copy)]
pub(super) struct Position<'a> {
    /// 0 is the header, and each other a case.
    pub round: usize,
    pub item: usize,
    /// How many values the input may still have.
    pub room: u64,
    pub sums: &'a CaseSums,
}

struct Writer<'a> {
    binder: Binder<'a>,
    page: Page,
    rounds: Vec<Vec<Values>>,
    room: u64,
    sums: CaseSums,
    memory: Reservation,
}

pub(super) fn write(model: &Model, source: &mut dyn ValueSource, budget: &Budget) -> Fallible<TestInput> {
    let (binder, memory) = (Binder::new(model, budget), budget.empty_reservation("the generated input"));
    let (page, sums) = (Page::default(), CaseSums::new(model));
    let mut writer = Writer { binder, page, rounds: Vec::new(), room: MOST_VALUES, sums, memory };
    writer.round(&model.header, source)?;

    let Some(repeat) = &model.repeat else { return Ok(writer.finish()) };
    let times = repeat.times.as_ref().map(|times| writer.binder.integer(times)).transpose()?;
    let times = times.map(u64::try_from).transpose().map_err(|_| unfit("a count is negative", repeat.span))?;
    if times > Some(MOST_VALUES / 100) {
        return Err(too_large(repeat.span));
    }

    writer.sums.cases = source.cases(times);
    for _ in 0..writer.sums.cases {
        let (length, rounds, room, mut failures) = (writer.page.text.len(), writer.rounds.len(), writer.room, 0);
        writer.binder.begin_case();
        while let Err(stop) = writer.round(&repeat.steps, source) {
            failures += 1;
            if !source.retries(failures) {
                return Err(stop.into());
            }
            writer.page.text.truncate(length);
            writer.rounds.truncate(rounds);
            writer.room = room;
            writer.again();
        }
        if times.is_none() && writer.page.text[length..].trim().is_empty() {
            return Err(unfit("a case is empty", repeat.span));
        }
    }

    closing_line(&mut writer.binder, &mut writer.page);
    Ok(writer.finish())
}

pub(super) fn too_large(span: Span) -> Diagnostic {
    Diagnostic::new(Code::InputSize, format!("there are more than {MOST_VALUES} values")).at(span, "this asks for them")
}

impl<'a> Writer<'a> {
    fn finish(self) -> TestInput {
        TestInput { text: self.page.text, notes: Vec::new(), rounds: self.rounds }
    }

    /// Forgets the case in hand.
    fn again(&mut self) {
        self.binder.case -= 1;
        self.binder.begin_case();
    }

    fn round(&mut self, steps: &'a [InputStep], source: &mut dyn ValueSource) -> Bound<()> {
        let (model, round) = (self.binder.model, self.rounds.len());
        self.binder.budget.spend(WORK_OF_A_ROUND)?;
        self.rounds.push(Vec::new());
        self.page.close_line();

        for step in steps {
            match step {
                InputStep::Until(condition) if self.binder.integer(condition)? != 0 => {
                    return Err(unfit("`until` ends the input too soon", condition.span).into());
                }
                InputStep::Until(_) => {}
                InputStep::Read(read) => {
                    let form = Item::of(read, &mut self.binder)?;
                    let at = Position { round, item: self.rounds[round].len(), room: self.room, sums: &self.sums };
                    let table = source.table(at, &form, &mut self.binder)?;
                    self.room = self.room.saturating_sub(table.values.len() as u64 + 8);
                    self.binder.budget.spend(table.values.len() as u64 * WORK_OF_A_VALUE)?;
                    // The values are held once, and their text twice.
                    self.memory.resize(24 * (MOST_VALUES - self.room))?;
                    self.item(&form, &table)?;
                    self.rounds[round].push(table);
                    self.check_assumes()?;
                }
            }
        }

        if round > 0 || model.repeat.is_none() {
            let mut sums = self.sums.finished.clone();
            self.binder.add_to_case_sums(&mut sums)?;
            self.check_assumes()?;
            self.binder.puzzle()?;
            self.sums.finished = sums;
        }
        Ok(())
    }

    fn item(&mut self, form: &Item<'a>, table: &Values) -> Bound<()> {
        let text = form.text(table, self.binder.model);
        let input = Input::of_text("input", &text);
        Reader::new(self.binder.model, input, true, &self.binder.budget).take(form.read, &mut self.binder)?;
        self.page.add(form.read, &text);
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
}
