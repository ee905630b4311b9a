//! Answers small cases straight from the statements, which are compiled once. No case is bound, planned or priced.
//!
//! Nothing here reports an error. A case that has one, or that takes more work than planning it would, is given up.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::course::Course;
use super::endings::{Endings, FromEndings};
use super::output::Output;
use super::rules::Program;
use super::table::Table;
use super::walk::Walk;
use crate::bind::Cases;
use crate::bind::template::{Code, Compiler, Frame, Template, Text, cell_of};
use crate::check::model::Model;
use crate::check::rules::Print;
use crate::diagnostic::Fallible;
use crate::expr::{Evaluator, Expr, Op, Outcome, Reads, Type, Variable};
use crate::host::parallel::WORKER_DEPTH;
use crate::host::{Budget, MICROSECOND};
use crate::solve::print::Lines;

/// The work that one case may take: about what planning and an engine would.
const CASE_WORK: i64 = 400 * MICROSECOND as i64;
/// A case that comes again may take so many times that, since its endings are then kept.
const REPEATED_FACTOR: i64 = 8;
/// A case is kept if it has at most so many bytes and endings, and took this much work. So many are kept.
const SHORT_TEXT: usize = 48;
const FEW_ENDINGS: usize = 64;
const WORTH_KEEPING: i64 = 4 * MICROSECOND as i64;
const MOST_KEPT: usize = 2048;
/// After cases that were given up, so many are passed over for each try.
const PASSED_PER_TRY: i64 = 32;
/// The variables that stand for a case's values in a `print` are numbered down from here.
const LAST_VARIABLE: Variable = Variable::MAX;

pub(super) struct Direct<'a> {
    model: &'a Model,
    pub template: Template,
    program: Program,
    prints: Vec<Print>,
    /// What the prints read of a case.
    printed_values: Vec<(Type, Vec<Code>)>,
    /// Whether equal texts have equal paths.
    may_keep: bool,
}

/// What one thread keeps from case to case.
pub(super) struct Worker {
    frame: Frame,
    course: Course,
    table: Table,
    walk: Walk,
    kept: FxHashMap<Box<[u8]>, Kept>,
    /// What the cases so far have saved, less what was spent on those given up, in tries.
    credit: i64,
}

enum Kept {
    GivenUpOnce,
    GivenUp,
    Walked(Endings),
}

impl<'a> Direct<'a> {
    /// For the cases after the first, which has been read.
    pub fn new(cases: &Cases<'a>) -> Option<Self> {
        let model = cases.binder.model;
        let (template, (program, may_keep, prints, printed_values)) = cases.template(|compiler| {
            let program = Program::new(model, needs_sums(model)?, compiler)?;
            let (may_keep, mut values) = (!compiler.reads_case, Vec::new());
            let prints = model.rules.prints.iter().map(|print| with_variables(print, &mut values, compiler));
            Some((program, may_keep, prints.collect::<Option<_>>()?, values))
        })?;
        Some(Self { model, template, program, prints, printed_values, may_keep })
    }

    pub fn new_worker(&self) -> Worker {
        let (course, table, walk, kept) = Default::default();
        Worker { frame: self.template.new_frame(), course, table, walk, kept, credit: 2 * PASSED_PER_TRY }
    }

    /// Answers the cases that are at these places of the bytes, and that have the numbers from `first` on.
    pub fn answer(
        &self,
        bytes: &[u8],
        places: &[Range<usize>],
        first: i64,
        worker: &mut Worker,
        budget: &Budget,
    ) -> Fallible<Output> {
        let (endings, output) = (Mutex::<Endings>::default(), RefCell::new(Output::new(budget)));
        let mut answers = FromEndings { endings: &endings, columns: &self.program.columns };
        let (own, mut written) = (budget.portion(u64::MAX, Output::MOST_BYTES), 0);
        let mut write = |items: &[String], is_text: &[bool]| output.borrow_mut().push_line(items, is_text);
        let env = Evaluator::for_results(&own, &mut answers, None);
        let mut lines = Lines::new(&self.model.rules.keys, env, &mut write, &mut written, &own);

        let mut meter = budget.meter();
        for (place, number) in places.iter().zip(first..) {
            let mut endings = endings.lock().unwrap_or_else(PoisonError::into_inner);
            let (walked, work) = self.try_case(bytes, place, number, worker, &mut endings);
            lines.env.set_modulus(endings.modulus);
            drop(endings);
            meter.spend(work + MICROSECOND)?;
            let printed = walked.and_then(|()| self.print(&mut worker.frame, &mut lines));
            output.borrow_mut().end_case(printed.is_some());
        }
        drop(lines);
        Ok(output.into_inner())
    }

    /// Reads and walks a case, unless that has not paid of late. Gives the work that it took, too.
    fn try_case(
        &self,
        bytes: &[u8],
        place: &Range<usize>,
        number: i64,
        worker: &mut Worker,
        endings: &mut Endings,
    ) -> (Option<()>, u64) {
        let text = Some(bytes[place.clone()].trim_ascii()).filter(|text| self.may_keep && text.len() <= SHORT_TEXT);
        let read = |frame: &mut Frame| self.template.read(number, &mut Text::new(bytes, place.start), frame);
        let allowed = match text.filter(|_| !worker.kept.is_empty()).and_then(|text| worker.kept.get(text)) {
            Some(Kept::Walked(known)) => {
                endings.clone_from(known);
                let frame = &mut worker.frame;
                return (read(frame).and_then(|()| self.template.fill_sets(frame)), 0);
            }
            Some(Kept::GivenUp) => return (None, 0),
            Some(Kept::GivenUpOnce) => REPEATED_FACTOR * CASE_WORK,
            None => CASE_WORK,
        };
        worker.credit += 1;
        if worker.credit < PASSED_PER_TRY {
            return (None, 0);
        }

        let walked = read(&mut worker.frame).and_then(|()| self.walk(allowed, worker, endings));
        let work = allowed - worker.frame.work_left.clamp(0, allowed);
        let gain = if walked.is_some() { PASSED_PER_TRY } else { -PASSED_PER_TRY * work / CASE_WORK };
        worker.credit = (worker.credit + gain).min(64 * PASSED_PER_TRY);

        if let Some(text) = text.filter(|_| work >= WORTH_KEEPING && worker.kept.len() < MOST_KEPT) {
            let kept = match walked {
                Some(()) if endings.amounts.len() <= FEW_ENDINGS => Kept::Walked(endings.clone()),
                _ if allowed > CASE_WORK => Kept::GivenUp,
                Some(()) => return (walked, work as u64),
                None => Kept::GivenUpOnce,
            };
            worker.kept.insert(text.into(), kept);
        }
        (walked, work as u64)
    }

    fn walk(&self, allowed: i64, worker: &mut Worker, endings: &mut Endings) -> Option<()> {
        let (program, Worker { frame, course, table, walk, .. }) = (&self.program, worker);
        frame.work_left = allowed;
        self.template.fill_sets(frame)?;
        course.set(program, frame)?;
        endings.clear();
        endings.modulus = course.modulus;
        match course.order.is_some() && Table::suits(program) {
            true => table.walk(program, course, frame, endings),
            false => walk.walk(program, course, frame, endings),
        }
    }

    fn print(&self, frame: &mut Frame, lines: &mut Lines<'_, '_>) -> Option<()> {
        lines.begin_case();
        for (index, (ty, parts)) in self.printed_values.iter().enumerate() {
            let value = cell_of(parts, frame);
            let value = frame.value(&value[..parts.len()], ty);
            lines.env.variables.push((LAST_VARIABLE - index as Variable, value));
        }
        frame.spend(0)?;
        self.prints.iter().try_for_each(|print| lines.each_value(print, 0)).ok()
    }
}

fn exprs_of(print: &mut Print) -> impl Iterator<Item = &mut Expr> {
    let lists = print.loops.iter_mut().map(|(_, list)| list).chain(&mut print.over);
    lists.chain([&mut print.condition]).chain(&mut print.items)
}

/// Whether the prints add up weights, or `None` if they read a result that endings do not give.
fn needs_sums(model: &Model) -> Option<bool> {
    let (mut needs_sums, mut is_known) = (false, true);
    for expr in model.rules.prints.clone().iter_mut().flat_map(exprs_of) {
        expr.walk(|part| {
            match part.op {
                Op::Outcome(Outcome::Count | Outcome::Total(_)) => needs_sums = true,
                Op::Outcome(Outcome::Exists | Outcome::Best | Outcome::Distinct(_)) => {}
                Op::Outcome(_) => is_known = false,
                _ => {}
            }
            true
        });
        is_known &= expr.depth <= WORKER_DEPTH;
    }
    is_known.then_some(needs_sums)
}

/// The print with a variable for each of the `values` that it reads of a case.
fn with_variables(print: &Print, values: &mut Vec<(Type, Vec<Code>)>, compiler: &mut Compiler) -> Option<Print> {
    let (mut print, mut is_compiled) = (print.clone(), true);
    let mut variable = |expr: &Expr| {
        matches!(expr.op, Op::Pending(_)).then_some(())?;
        if let Some(value) = compiler.header_value(expr) {
            return Some(Expr::constant(value.clone(), expr.ty.clone(), expr.span));
        }
        let parts = expr.reads_only(Reads::PENDING).then(|| compiler.parts(expr)).flatten();
        is_compiled &= parts.is_some();
        let op = Op::Variable(LAST_VARIABLE - values.len() as Variable);
        values.push((expr.ty.clone(), parts?));
        Some(Expr::new(op, Vec::new(), expr.ty.clone(), expr.span))
    };
    exprs_of(&mut print).for_each(|expr| *expr = expr.replace(Reads::PENDING, &mut variable));
    is_compiled.then_some(print)
}
