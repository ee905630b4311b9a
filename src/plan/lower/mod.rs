//! A puzzle's statements as a first plan: plain moves, integer registers and a few conditions.

mod choices;
mod distances;
mod facts;
mod lists;
mod moves;
mod patterns;
mod reversals;
mod revisits;
mod starts;
mod summaries;
mod visits;
mod waypoints;

use dashu_ratio::RBig;

use super::draft::Draft;
use super::passes::{DISTANCES, LOOP_FREE, NEVER_RETURNS, REWRITES};
use super::{Goal, History, Length, Order, Plan, Question, order};
use crate::bind::puzzle::Puzzle;
use crate::check::rules::{FactKind, Rule};
use crate::diagnostic::{Fallible, Span};
use crate::expr::{Comparison, Expr, Folder, Interval, Op, Ranges};
use crate::host::Budget;
pub(super) use lists::limit_unbounded;
use revisits::Reuse;
pub(crate) use starts::only_cell;

/// With `cut_cells`, mandatory cells on loop-free moves are listed in the draft and not enforced.
pub(super) fn lower<'a>(
    puzzle: &Puzzle,
    question: &Question,
    skipped: &[String],
    cut_cells: bool,
    budget: &'a Budget,
) -> Fallible<Draft<'a>> {
    let (rules, region, mut folder) = (&puzzle.rules, puzzle.grid.region(), Folder::on_grid(&puzzle.grid, budget));
    let conditions = |rules: &[Rule]| rules.iter().map(|rule| rule.condition.clone()).collect::<Vec<_>>();
    let anywhere = Ranges::on(&region);
    let (start, start_weight) = starts::merged(puzzle, budget)?;
    let [start, end, blocked] = [start, Expr::any(conditions(&puzzle.ends)), Expr::any(conditions(&puzzle.blocks))]
        .map(|test| folder.simplify(&test, &anywhere));
    // `anywhere` says that the cell is not blocked, which holds of every cell that a path stands on.
    let shut: rustc_hash::FxHashSet<_> = blocked.disjuncts().iter().map(Expr::negated).collect();
    let end = Expr::all(end.conjuncts().iter().filter(|part| !shut.contains(*part)).cloned());

    let may_narrow = !skipped.iter().any(|name| name == DISTANCES);
    let moves::Spread { moves, mut sets, is_narrowed } = moves::spread(puzzle, may_narrow, &mut folder, budget)?;
    let objective = rules.objective.as_ref().filter(|_| question.ranked);
    let plan = Plan {
        grid: puzzle.grid.clone(),
        starts: anywhere.cells_passing(&start),
        ends: anywhere.cells_passing(&end),
        region,
        start,
        choices: Vec::new(),
        start_weight,
        start_costs: Vec::new(),
        blocked,
        barred: puzzle.barred.as_ref().map(|(edges, _)| edges.clone()),
        moves,
        registers: Vec::new(),
        keep: Expr::all(conditions(&rules.keeps)),
        end,
        require: Expr::all(conditions(&rules.requires)),
        length: Some(length(puzzle)),
        longest: None,
        order: Order::Cyclic,
        history: None,
        is_family: false,
        goal: Goal {
            key: question.key.clone(),
            sums: question.sums.clone(),
            precision: question.precision,
            objective: objective.iter().map(|objective| objective.value.clone()).collect(),
            maximize: objective.is_some_and(|objective| objective.maximize),
            objective_span: objective.map(|objective| objective.span).unwrap_or_default(),
            dominant: None,
            known_keys: None,
            needs_reach: question.needs_reach || objective.is_some(),
        },
        modulus: puzzle.modulus,
        reasons: Vec::new(),
        left_out: REWRITES.iter().copied().filter(|rewrite| skipped.iter().any(|name| name == rewrite)).collect(),
    };

    let mut draft = Draft {
        plan,
        folder,
        budget,
        meter: budget.meter(),
        is_for_walkers: puzzle.walkers.is_some(),
        may_cut: cut_cells,
        cut_cells: Vec::new(),
        keys_wanted: question.keys_wanted,
        sum_scales: vec![RBig::ONE; question.sums.len()],
        best_divisors: Vec::new(),
    };

    if is_narrowed {
        draft.note(DISTANCES, "a guard tells how far a move can go, so no other distance is tried".into());
    }
    if draft.allows(LOOP_FREE) {
        draft.plan.order = order::of_cells(&draft.plan).unwrap_or(Order::Cyclic);
    }
    let reads_origin = rules.facts.iter().find(|fact| matches!(fact.kind, FactKind::Origin)).map(|fact| fact.span);
    let origin = origin(&mut draft.plan, rules.closed.or(reads_origin).unwrap_or_default());
    let reuse = revisits::lower(&mut draft, rules);
    let never_returns = history(&mut draft, rules.closed.is_some(), reuse, &origin);
    let mut visits = visits::Visits::new(&draft.plan, origin);
    if never_returns {
        visits.lands_on_new_cell = Some(Expr::truth(true));
    }
    waypoints::lower(&mut draft, puzzle, &mut visits)?;
    for pattern in &rules.avoids {
        patterns::avoid(&mut draft, pattern)?;
    }
    let facts = summaries::summarize(&mut draft, &rules.facts, &mut sets);
    facts::lower(&mut draft, &facts, &sets, &mut visits)?;
    draft.drop_unused_registers();
    lists::check_length(&draft)?;

    // A tuple in the objective becomes its parts, now that the facts in it are registers.
    let Draft { plan, folder, .. } = &mut draft;
    let anywhere = plan.ranges();
    plan.goal.objective =
        plan.goal.objective.iter().flat_map(|value| folder.simplify(value, &anywhere).parts()).collect();
    draft.best_divisors = vec![1; draft.plan.goal.objective.len()];
    Ok(draft)
}

/// What all the `length` statements allow together.
fn length(puzzle: &Puzzle) -> Length {
    puzzle.lengths.iter().fold(Length::any(Span::default()), |length, written| Length {
        least: length.least.max(written.least.unwrap_or(0)),
        span: written.span,
        ..length.at_most(written.most)
    })
}

/// The coordinates of the start cell, in registers if there can be several.
fn origin(plan: &mut Plan, span: Span) -> Vec<Expr> {
    let sides = order::sides(&plan.starts).into_iter().enumerate();
    let coordinate = |(axis, side): (usize, Interval)| match side.single() {
        Some(at) => Expr::integer(at),
        None => Expr::leaf(Op::Register(plan.add_register("origin", Expr::leaf(Op::Here(axis)), side, span))),
    };
    sides.map(coordinate).collect()
}

/// Lowers `closed`, `no revisits` and `no retracing`. It returns whether the moves alone keep a path off its own cells.
fn history(draft: &mut Draft<'_>, closed: bool, reuse: Reuse, origin: &[Expr]) -> bool {
    let tour = closed && reuse.no_revisits.is_some();
    let plan = &mut draft.plan;
    if closed {
        plan.ends = plan.ends.intersection(&plan.starts);
        let here = Expr::coordinates_of(Op::Here, plan.axes());
        if let Some(cell) = plan.starts.single() {
            plan.end = Expr::all([only_cell(cell), plan.end.clone()]);
        } else if !tour {
            let home = here.into_iter().zip(origin).map(|(at, origin)| at.compare(Comparison::Equal, origin.clone()));
            plan.require = Expr::all(home.chain([plan.require.clone()]));
        }
    }

    let Some(span) = reuse.no_revisits.or(reuse.no_retracing) else { return false };
    let never_returns =
        !matches!(plan.order, Order::Cyclic) || (draft.allows(LOOP_FREE) && reversals::forbid(draft, span));
    let plan = &mut draft.plan;
    if !never_returns {
        let (no_revisits, no_retracing) = (reuse.no_revisits.is_some(), reuse.no_retracing.is_some());
        // A path or a tour that stands on no cell twice cannot use an edge twice.
        let no_retracing = no_retracing && !no_revisits;
        plan.history =
            Some(History { no_revisits, no_retracing, tour, mandatory: Expr::truth(false), mandatory_cells: 0, span });
    } else {
        if tour {
            plan.require = Expr::truth(false);
        }
        draft.note(LOOP_FREE, NEVER_RETURNS.into());
    }
    never_returns
}
