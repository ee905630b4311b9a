//! Answers a question about several walkers, by the quickest method that is proved to apply.

mod course;
mod determinant;
mod lemma;
mod lockstep;
mod pairing;
mod product;
mod tree;

use rustc_hash::FxHashMap;

use super::choose::GRAPH;
use super::solver::rescaled;
use super::{Solver, Used, Walks};
use crate::bind::puzzle::{Puzzle, Route, Walkers};
use crate::diagnostic::{Class, Code, Fallible};
use crate::engine::Tally;
use crate::expr::Expr;
use crate::plan::{self, DETERMINANT, Planned, Question, Reason};
use course::Course;
use lemma::Lemma;
use pairing::{Pairing, Verdict};
use product::Combiner;
pub(crate) use tree::FamilyTree;

/// What `ways explain` calls the note on a method that cannot be left out.
const WALKERS: &str = "walkers";

enum Method {
    /// The walkers do not hinder each other, so their tallies multiply.
    Product,
    /// Their first and last cells alone show that two of them meet, for this reason.
    NoFamily(Reason),
    Determinant(Pairing),
    /// Their joint state is followed level by level, with this plan of any one walker.
    Lockstep(Planned),
    /// The planner makes one path of them all.
    OneAfterAnother,
}

/// A question about the walkers of a puzzle.
pub(super) struct Family<'a> {
    solver: Solver<'a>,
    puzzle: &'a Puzzle,
    walkers: &'a Walkers,
    /// The question with the count as its first sum, if it has any, since every total needs the other walkers' counts.
    question: Question,
    /// The place there of each sum that was asked for.
    places: Vec<usize>,
}

impl<'a> Family<'a> {
    pub fn new(solver: Solver<'a>, puzzle: &'a Puzzle, walkers: &'a Walkers, asked: &Question) -> Self {
        let mut sums = if asked.sums.is_empty() { Vec::new() } else { Question::count().sums };
        let count_place = (!sums.is_empty()).then_some(0);
        let place = |(asked_place, sum): (usize, &Expr)| {
            if asked.count_place == Some(asked_place) {
                return 0;
            }
            sums.push(sum.clone());
            sums.len() - 1
        };
        let places = asked.sums.iter().enumerate().map(place).collect();

        // A walker's own key may lie outside the range that is wanted of the sum.
        let question = Question { sums, count_place, keys_wanted: None, ..asked.clone() };
        Self { solver, puzzle, walkers, question, places }
    }

    pub fn tally(&self, used: &mut Used) -> Fallible<Tally> {
        let mut tally = self.tally_by(self.method()?, used)?;
        for group in tally.groups.values_mut() {
            group.sums = self.places.iter().map(|place| group.sums[*place].clone()).collect();
        }
        Ok(tally)
    }

    fn method(&self) -> Fallible<Method> {
        let Self { solver, puzzle, walkers, question, .. } = self;
        if !walkers.key_sums.is_empty() {
            return Ok(Method::OneAfterAnother);
        }
        if !walkers.must_avoid_each_other() {
            return Ok(Method::Product);
        }
        if walkers.meet_on_a_terminal() {
            let text = "one walker starts where another ends, so they meet".into();
            return Ok(Method::NoFamily(Reason { pass: WALKERS, text }));
        }

        let is_ranked = question.ranked && puzzle.rules.objective.is_some();
        if question.key.is_none() && !is_ranked && !solver.skipped.iter().any(|name| name == DETERMINANT) {
            let sums = if question.sums.is_empty() { Question::count().sums } else { question.sums.clone() };
            let planned = self.plan_of_any_walker(&Question { sums, count_place: Some(0), ..question.clone() })?;
            match pairing::prove(&planned.legs[0], &walkers.routes) {
                Some(Verdict::Ordered(pairing)) if Lemma::new(&pairing).is_some() => {
                    return Ok(Method::Determinant(pairing));
                }
                Some(Verdict::NoFamily) => {
                    let text = "two walkers start in one order and end in the other, so they meet".into();
                    return Ok(Method::NoFamily(Reason { pass: DETERMINANT, text }));
                }
                _ => {}
            }
        }
        self.joint_method()
    }

    fn joint_method(&self) -> Fallible<Method> {
        let planned = self.plan_of_any_walker(&self.question)?;
        let suits = self.solver.may_follow_states() && lockstep::suits(&planned.legs[0]);
        Ok(if suits { Method::Lockstep(planned) } else { Method::OneAfterAnother })
    }

    fn plan_of_any_walker(&self, question: &Question) -> Fallible<Planned> {
        plan::of_any_walker(self.puzzle, question, self.solver.skipped, self.solver.budget)
    }

    fn tally_by(&self, method: Method, used: &mut Used) -> Fallible<Tally> {
        let &Self { solver, puzzle, walkers, ref question, .. } = self;
        match method {
            Method::Product => self.product(used),
            Method::NoFamily(_) => Ok(Tally::default()),
            Method::Determinant(pairing) => {
                match Lemma::new(&pairing).map(|lemma| lemma.tally(puzzle, question, solver, used)) {
                    Some(Ok(tally)) => {
                        used.record_rewrite(DETERMINANT);
                        Ok(tally)
                    }
                    Some(Err(error)) if error.code.class() == Class::Limit || error.code == Code::Declined => {
                        Err(error)
                    }
                    // The error may lie on a path that no walker takes, from its own start to another's end.
                    _ => self.tally_by(self.joint_method()?, used),
                }
            }
            Method::Lockstep(mut planned) => {
                let (plan, combiner) = (&planned.legs[0], Combiner::new(puzzle, question, solver.budget));
                used.record(GRAPH, &plan.reasons);
                let Some(courses) = Course::of_each(plan, walkers, solver.budget)? else { return Ok(Tally::default()) };
                let tally = lockstep::tally(plan, &courses, combiner, solver.budget)?;
                plan::scale_for_family(&mut planned.sum_scales, walkers, &mut solver.budget.meter())?;
                rescaled(tally, &planned, solver.budget)
            }
            Method::OneAfterAnother => solver.tally_of_paths(puzzle, question, used).map_err(|error| {
                let shows_cells = error.code.class() != Class::Limit && error.code != Code::Declined;
                if shows_cells { error.help("the last coordinate of each cell here numbers the walker") } else { error }
            }),
        }
    }

    fn product(&self, used: &mut Used) -> Fallible<Tally> {
        let mut combiner = Combiner::new(self.puzzle, &self.question, self.solver.budget);
        let mut family = Tally { groups: [combiner.unit.clone()].into() };
        let mut singles = FxHashMap::default();
        for route in &self.walkers.routes {
            let ask = || self.tally_of_one(route, &self.question, used);
            family = match singles.entry(route.terminals()).or_insert_with(ask) {
                Ok(single) => combiner.convolve(&family, single)?,
                // One walker's endless paths make no family if another has none.
                Err(error) if matches!(error.code, Code::InfinitePaths | Code::UnboundedOptimum) => {
                    return if self.each_has_a_path(used)? { Err(error.clone()) } else { Ok(Tally::default()) };
                }
                Err(error) => return Err(error.clone()),
            };
            if family.groups.is_empty() {
                break;
            }
        }
        Ok(family)
    }

    fn tally_of_one(&self, route: &Route, question: &Question, used: &mut Used) -> Fallible<Tally> {
        self.solver.tally(&self.puzzle.alone_between(&route.from, Some(&route.to)), question, used)
    }

    fn each_has_a_path(&self, used: &mut Used) -> Fallible<bool> {
        for route in &self.walkers.routes {
            if self.tally_of_one(route, &Question::exists(), used)?.groups.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The plans that stand for the method, with a note on it.
    pub fn outline(&self) -> Fallible<Walks> {
        let &Self { solver, puzzle, walkers, ref question, .. } = self;
        let (count, first) = (walkers.routes.len(), walkers.routes.first());
        let note = |pass, text: &str| Reason { pass, text: text.into() };
        let (mut walks, reason) = match self.method()? {
            Method::Product => {
                let walk =
                    first.map_or_else(|| puzzle.alone(), |route| puzzle.alone_between(&route.from, Some(&route.to)));
                let text =
                    format!("nothing ties the {count} walkers together, so each is counted alone; this is the first");
                (solver.outline(&walk, question)?, note(WALKERS, &text))
            }
            Method::NoFamily(reason) => {
                let mut legs = self.plan_of_any_walker(question)?.legs;
                legs[0].require = Expr::truth(false);
                (Walks { legs, needs_graph: false }, reason)
            }
            Method::Determinant(pairing) => {
                let of_a_walk = Lemma::new(&pairing).map(|lemma| lemma.question_of_a_walk(&question.sums));
                let walk = puzzle.alone_between(&pairing.routes[0].from, None);
                let text = format!(
                    "only the written pairing can avoid meeting, so the families are a {count} by {count} determinant \
                     of single counts; this is the walk from one start"
                );
                (solver.outline(&walk, &of_a_walk.unwrap_or_default())?, note(DETERMINANT, &text))
            }
            Method::Lockstep(planned) => {
                let text = format!(
                    "this is one walker; `graph` follows the joint state of all {count} level by level, which can cost \
                     as much as their states on a level multiplied"
                );
                (Walks { legs: planned.legs, needs_graph: true }, note(WALKERS, &text))
            }
            Method::OneAfterAnother => {
                let text = "the walkers go one after another as one path, and the state has the cells that are used up";
                (solver.outline_of_paths(puzzle, question)?, note(WALKERS, text))
            }
        };
        walks.legs.iter_mut().for_each(|plan| plan.reasons.insert(0, reason.clone()));
        Ok(walks)
    }
}
