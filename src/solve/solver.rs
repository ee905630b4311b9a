//! Answers one question about a puzzle: plans it, runs each leg, and puts the tallies together.

use dashu_ratio::RBig;

use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Class, Fallible};
use crate::engine::Tally;
use crate::expr::Value;
use crate::host::Budget;
use crate::number::Amount;
use crate::plan::{self, Planned, Question};

/// How questions are to be answered.
#[derive(Clone, Copy)]
pub(crate) struct Solver<'a> {
    pub engine: Option<&'a str>,
    /// Rewrites to leave out.
    pub skipped: &'a [String],
    pub budget: &'a Budget,
}

/// The engines and rewrites that have had a part in the answers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Used {
    pub engines: Vec<&'static str>,
    pub rewrites: Vec<&'static str>,
}

fn add_once(names: &mut Vec<&'static str>, name: &'static str) {
    if !names.contains(&name) {
        names.push(name);
    }
}

impl<'a> Solver<'a> {
    /// With every engine and rewrite.
    pub fn new(budget: &'a Budget) -> Self {
        Self { engine: None, skipped: &[], budget }
    }

    pub fn tally(self, puzzle: &Puzzle, question: &Question, used: &mut Used) -> Fallible<Tally> {
        let planned = plan::plan(puzzle, question, self.skipped, self.budget)?;
        if let [plan] = &planned.legs[..]
            && plan.may_be_endless()
            && plan.history.is_none()
            && plan.goal.objective.is_empty()
            && plan.registers.iter().any(|register| !register.range.is_bounded())
            && !question.sums.is_empty()
            && (question.key.is_some() || question.sums != Question::count().sums)
        {
            // What is observed may grow with each round of a loop, and then hides that the paths are endless.
            self.tally(puzzle, &Question::count(), used)?;
        }
        match self.run(&planned, used) {
            // A leg knows only its own part of the path to an error.
            Err(error) if planned.legs.len() > 1 && error.code.class() != Class::Limit => {
                self.run(&plan::uncut(puzzle, question, self.skipped, self.budget)?, used)
            }
            outcome => outcome,
        }
    }

    fn run(self, planned: &Planned, used: &mut Used) -> Fallible<Tally> {
        let (mut tally, mut factor) = (Tally::default(), None::<Amount>);
        for leg in &planned.legs {
            let zero = Amount::of(0, leg.modulus);
            if let Some(count) = tally.groups.values().next().and_then(|group| group.sums.first()) {
                factor = Some(count.clone());
            }
            let (engine, rewrites);
            (tally, engine, rewrites) = crate::solve::evaluate(leg, self.engine, self.budget)?;
            add_once(&mut used.engines, engine);
            leg.reasons.iter().chain(&rewrites).for_each(|reason| add_once(&mut used.rewrites, reason.pass));
            if tally.groups.is_empty() {
                break;
            }
            if let Some(factor) = &factor {
                for sum in tally.groups.values_mut().flat_map(|group| &mut group.sums) {
                    let own = std::mem::replace(sum, zero.clone());
                    sum.add_product(&own, factor);
                }
            }
        }
        for group in tally.groups.values_mut() {
            for (sum, scale) in group.sums.iter_mut().zip(&planned.sum_scales).filter(|(_, scale)| !scale.is_one()) {
                *sum = Amount::exact(sum.to_fraction() * scale);
            }
            for (best, divisor) in
                group.best.iter_mut().zip(&planned.best_divisors).filter(|(_, divisor)| **divisor != 1)
            {
                *best = Value::number(best.to_fraction() / RBig::from(*divisor));
            }
        }
        Ok(tally)
    }
}
