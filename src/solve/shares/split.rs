//! Cuts a tally into a piece for each share, by its paths or by its primes, and puts the pieces together.

use serde::{Deserialize, Serialize};

use super::stored::StoredTally;
use super::{is_accident, on_any_machine};
use crate::bind::puzzle::Puzzle;
use crate::diagnostic::Fallible;
use crate::engine::common::costs::chooser as cost;
use crate::engine::common::job::Stop;
use crate::engine::common::residues::Moduli;
use crate::engine::{Collector, Tally};
use crate::host::{Budget, Part};
use crate::number::Modulus;
use crate::plan::{Plan, Question};
use crate::solve::{Offer, Solver, evaluate, offers};

/// These engines are quickest with primes of 31 bits, which fit their lanes. The others take 62. Prices cannot tell, since
/// they are those of a machine without wide vectors.
const NARROW_ENGINES: [&str; 2] = ["sweep", "contract"];
/// A split must bring a share's time below this part of the whole's.
const WORTHWHILE: f64 = 0.75;
/// All primes together may take so many times the whole. An engine that adds long integers can be far quicker.
const MOST_WASTE: f64 = 1.25;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Method {
    /// One share does it all.
    Whole,
    /// This engine takes a part of the paths.
    Paths(String),
    /// A share counts modulo some of the primes of so many bits.
    Primes(u32),
}

/// What one share has of one plan.
#[derive(Serialize, Deserialize)]
pub(super) struct Piece {
    method: Method,
    /// How the engine said that it works. Parts of the paths add up only if it cut them alike.
    cut: String,
    /// Each with its prime, if it has one.
    tallies: Vec<(Option<u64>, StoredTally)>,
}

/// This part's piece of each leg, or `None` if the question is not split. Pieces are dealt from the `turn`th on.
/// If it `may_be_whole`, one piece for one share is a split too.
///
/// After an error of the spec's own some are missing. The join then does the work, and so gives the error.
pub(super) fn pieces(
    part: Part,
    turn: usize,
    may_be_whole: bool,
    solver: Solver,
    puzzle: &Puzzle,
    question: &Question,
) -> Fallible<Option<Vec<Piece>>> {
    let Some(planned) = unless_accident(solver.plain_plan(puzzle, question))?.flatten() else { return Ok(None) };
    let nominal = on_any_machine(solver.budget);
    let methods = planned.legs.iter().map(|leg| choose(leg, part.count as f64, solver.engine, &nominal));
    let methods = methods.collect::<Fallible<Vec<_>>>()?;
    if methods == [Method::Whole] && !may_be_whole {
        return Ok(None);
    }

    let mut pieces = Vec::new();
    for (index, (leg, method)) in planned.legs.iter().zip(methods).enumerate() {
        let Some(piece) = unless_accident(piece(leg, method, part, turn + index, solver))?.flatten() else { break };
        pieces.push(piece);
    }
    Ok(Some(pieces))
}

fn unless_accident<T>(outcome: Fallible<T>) -> Fallible<Option<T>> {
    outcome.map(Some).or_else(|error| if is_accident(&error) { Err(error) } else { Ok(None) })
}

/// The method by which the slowest of so many `shares` is done soonest.
fn choose(plan: &Plan, shares: f64, forced: Option<&str>, budget: &Budget) -> Fallible<Method> {
    let whole = prices(plan, forced, budget)?;
    let Some(quickest) = least(whole.iter()) else { return Ok(Method::Whole) };
    let most = (WORTHWHILE * quickest.seconds).min(cost::LONGEST_RUN);

    // Paths divide without loss, so primes would do no better.
    if let Some(price) = least(whole.iter().filter(|price| price.splits)).filter(|it| it.seconds / shares < most) {
        return Ok(Method::Paths(price.engine.into()));
    }

    let width = if NARROW_ENGINES.contains(&quickest.engine) { 31 } else { 62 };
    let Some(primes) = primes(plan, width, budget)?.filter(|primes| primes.list.len() > 1) else {
        return Ok(Method::Whole);
    };
    let each = least(prices(&modulo(plan, primes.list[0]), forced, budget)?.iter()).map(|price| price.seconds);
    let rounds = (primes.list.len() as f64 / shares).ceil();
    let repays = |each: f64| each * rounds < most && each * (primes.list.len() as f64) < MOST_WASTE * quickest.seconds;
    Ok(if each.is_some_and(|each| repays(each + cost::PRICING)) { Method::Primes(width) } else { Method::Whole })
}

struct Price {
    engine: &'static str,
    seconds: f64,
    splits: bool,
}

fn prices(plan: &Plan, forced: Option<&str>, budget: &Budget) -> Fallible<Vec<Price>> {
    let price =
        |Offer { engine, job, .. }| job.ok().map(|job| Price { engine, seconds: job.seconds, splits: job.splits });
    Ok(unless_accident(offers(plan, forced, budget))?.into_iter().flatten().filter_map(price).collect())
}

fn least<'p>(prices: impl Iterator<Item = &'p Price>) -> Option<&'p Price> {
    prices.min_by(|a, b| a.seconds.total_cmp(&b.seconds))
}

/// Enough primes for the plan's exact sums, if it has such and they are integers.
fn primes(plan: &Plan, width: u32, budget: &Budget) -> Fallible<Option<Moduli>> {
    if !plan.counts_exactly() {
        return Ok(None);
    }
    unless_declined(Moduli::new(plan, width, plan.close_weight_bits(), budget))
}

fn unless_declined<T>(outcome: Result<T, Stop>) -> Fallible<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Declined(_)) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}

fn modulo(plan: &Plan, prime: Modulus) -> Plan {
    Plan { modulus: Some(prime), ..plan.clone() }
}

fn piece(plan: &Plan, method: Method, part: Part, turn: usize, solver: Solver) -> Fallible<Option<Piece>> {
    let solve = |plan: &Plan| evaluate(plan, solver.engine, solver.budget).map(|(tally, ..)| StoredTally::of(&tally));
    let (mut cut, mut tallies) = (String::new(), Vec::new());
    match &method {
        Method::Whole if part.has(turn) => tallies.push((None, solve(plan)?)),
        Method::Whole => {}
        Method::Primes(width) => {
            let Some(primes) = primes(plan, *width, solver.budget)? else { return Ok(None) };
            for (_, &prime) in (turn..).zip(&primes.list).filter(|(number, _)| number % part.count == part.index) {
                tallies.push((Some(prime.get()), solve(&modulo(plan, prime))?));
            }
        }
        Method::Paths(engine) => {
            let mut budget = solver.budget.clone();
            budget.part = part;
            let job = offers(plan, Some(engine), &budget)?.pop().and_then(|offer| offer.job.ok());
            let Some(job) = job.filter(|job| job.splits) else { return Ok(None) };
            let Some(tally) = unless_declined((job.run)())? else { return Ok(None) };
            cut = job.method;
            tallies.push((None, StoredTally::of(&tally)));
        }
    }
    Ok(Some(Piece { method, cut, tallies }))
}

/// The tally, from each share's pieces of its legs, or `None` if they do not make it up.
pub(super) fn join(
    shares: &[&[Piece]],
    solver: Solver,
    puzzle: &Puzzle,
    question: &Question,
) -> Fallible<Option<Tally>> {
    let Some(planned) = unless_accident(solver.plain_plan(puzzle, question))?.flatten() else { return Ok(None) };
    let mut legs = Vec::new();
    for (index, plan) in planned.legs.iter().enumerate() {
        let Some(pieces) = shares.iter().map(|pieces| pieces.get(index)).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let Some(tally) = join_leg(&pieces, plan, solver.budget)? else { return Ok(None) };
        legs.push(tally);
    }
    let mut legs = legs.into_iter();
    solver.multiply_legs(&planned, &mut |_| Ok(legs.next().unwrap_or_default())).map(Some)
}

fn join_leg(pieces: &[&Piece], plan: &Plan, budget: &Budget) -> Fallible<Option<Tally>> {
    let Piece { method, cut, .. } = pieces[0];
    if pieces.iter().any(|piece| (&piece.method, &piece.cut) != (method, cut)) {
        return Ok(None);
    }
    let stored: Vec<_> = pieces.iter().flat_map(|piece| &piece.tallies).collect();

    if let Method::Primes(width) = method {
        let Some(primes) = primes(plan, *width, budget)? else { return Ok(None) };
        let by_prime: rustc_hash::FxHashMap<_, _> = stored.iter().map(|(prime, tally)| (*prime, tally)).collect();
        let tallies = primes.list.iter().map(|&prime| by_prime.get(&Some(prime.get()))?.restore(plan, Some(prime)));
        return tallies.collect::<Option<Vec<_>>>().map(|tallies| primes.combine(tallies, budget)).transpose();
    }

    if stored.len() != if *method == Method::Whole { 1 } else { pieces.len() } {
        return Ok(None);
    }
    let mut collector = Collector::new(plan, plan.modulus, budget);
    for (_, tally) in stored {
        let Some(tally) = tally.restore(plan, plan.modulus) else { return Ok(None) };
        collector.absorb(tally)?;
    }
    Ok(Some(collector.finish()))
}
