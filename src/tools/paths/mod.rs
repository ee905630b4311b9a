//! Gives single paths: listed in order, found by rank, drawn at random, or checked against the rules.

mod choice;
mod graph_tree;
mod lazy_tree;
mod why;
mod written;

use dashu_base::BitTest;
use dashu_int::UBig;
use dashu_ratio::RBig;
use rand::SeedableRng;
use rand_pcg::Pcg64;

use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Class, Code, Diagnostic, Fallible};
use crate::expr::{Comparison, Expr, Folder, Function, Op, Value};
use crate::plan::{self, Plan, Question};
use crate::solve::ENGINES;
use crate::solve::{Solver, Used};
use choice::{Choice, RandomDraw, Rank};
use graph_tree::GraphTree;
use lazy_tree::LazyTree;
pub(crate) use why::{Verdict, why};
pub(crate) use written::{parse_path, show_path};

/// No state graph is begun for a box of more cells.
const MAX_GRAPH_CELLS: u128 = 1 << 24;
/// The work of one step up or down the tree, and of handing one cell of a path to the caller.
const STEP_WORK: u64 = 300;
const CELL_WORK: u64 = 100;

/// Takes a path as its cells, and says whether it wants another.
pub(crate) type Visit<'v> = dyn FnMut(&[&[i64]]) -> Fallible<bool> + 'v;

/// All paths, in their order, as a tree in which we stand at one node. The branches of the root are the starts.
trait Tree {
    fn branches(&self) -> usize;
    /// Goes down a branch, and gives its weight.
    fn enter(&mut self, branch: usize) -> Fallible<Value>;
    /// Goes back up.
    fn leave(&mut self);
    /// Whether the path to this node counts.
    fn finishes(&mut self) -> Fallible<bool>;
    /// The summed weight of the ways to finish from this node.
    fn amount(&mut self) -> Fallible<RBig>;
    /// Whether a listing should turn back here. It is asked whenever the listing comes to a node, or back to it.
    fn is_dead_end(&mut self) -> Fallible<bool>;
    /// The cells of the path to this node.
    fn cells(&self) -> Vec<&[i64]>;
}

/// Visits the paths in order. It looks no further ahead than it must.
pub(crate) fn list(puzzle: &Puzzle, solver: Solver<'_>, visit: &mut Visit<'_>) -> Fallible<()> {
    with_tree(&plan_with(puzzle, solver, as_one)?, solver, true, &mut |tree| {
        solver.budget.begin("listing the paths", 0);
        let (mut next_branches, mut meter) = (vec![0], solver.budget.meter());
        while let Some(branch) = next_branches.last_mut() {
            meter.spend(STEP_WORK)?;
            if *branch == tree.branches() || tree.is_dead_end()? {
                next_branches.pop();
                tree.leave();
                continue;
            }

            tree.enter(std::mem::replace(branch, *branch + 1))?;
            next_branches.push(0);
            if tree.finishes()? {
                meter.spend(CELL_WORK * next_branches.len() as u64)?;
                if !visit(&tree.cells())? {
                    break;
                }
            }
        }
        Ok(())
    })
}

/// Visits the path that the listing has at this place, from 1.
pub(crate) fn nth(puzzle: &Puzzle, place: &UBig, solver: Solver<'_>, visit: &mut Visit<'_>) -> Fallible<()> {
    with_tree(&plan_with(puzzle, solver, as_one)?, solver, false, &mut |tree| {
        let count = tree.amount()?;
        if RBig::from(place.clone()) > count {
            let paths = if count.is_one() { "there is only 1 path".into() } else { format!("there are {count} paths") };
            return Err(Diagnostic::new(Code::Usage, format!("{paths}, so none is number {place}"))
                .help("`--nth` counts from 1, in the order in which `ways paths` lists them, whatever their weights"));
        }
        descend(tree, count, &mut Rank(RBig::from(place - 1_u8)), solver, visit).map(drop)
    })
}

/// Visits paths drawn independently, each with a chance in proportion to its weight, while `visit` wants more.
pub(crate) fn sample(puzzle: &Puzzle, seed: u64, solver: Solver<'_>, visit: &mut Visit<'_>) -> Fallible<()> {
    let size = |weight: &Expr| Expr::new(Op::Call(Function::Abs), vec![weight.clone()], weight.ty.clone(), weight.span);
    let mut weights =
        puzzle.rules.moves.iter().map(|rule| &rule.weight).chain(puzzle.starts.iter().map(|start| &start.weight));
    let doubtful = weights.find(|weight| weight.as_constant().is_none_or(|weight| *weight < Value::Int(0)));

    with_tree(&plan_with(puzzle, solver, size)?, solver, false, &mut |tree| {
        let total = tree.amount()?;
        if let Some(weight) = doubtful {
            // The sum of the weights is the sum of their sizes only if no path has a negative one.
            let tally = solver.tally(&exact(puzzle), &Question::count(), &mut Used::default())?;
            if tally.groups.values().any(|group| group.sums[0].to_fraction() != total) {
                return Err(Diagnostic::new(Code::Domain, "paths cannot be drawn by weight: some have a negative one")
                    .at(weight.span, "a weight is a chance here")
                    .help("remove the sign, or take paths by their place with `--nth`"));
            }
        }

        let mut draw = RandomDraw(Pcg64::seed_from_u64(seed));
        while !total.is_zero() && descend(tree, total.clone(), &mut draw, solver, visit)? {}
        Ok(())
    })
}

/// The puzzle without its `mod`.
fn exact(puzzle: &Puzzle) -> Puzzle {
    Puzzle { modulus: None, ..puzzle.clone() }
}

/// Makes a weight 1, unless it is 0 and so drops its move.
fn as_one(weight: &Expr) -> Expr {
    weight.clone().compare(Comparison::NotEqual, Expr::integer(0))
}

/// The plan that counts exactly, with each weight changed.
fn plan_with(puzzle: &Puzzle, solver: Solver<'_>, change: impl Fn(&Expr) -> Expr) -> Fallible<Plan> {
    let mut plan = plan::faithful(&exact(puzzle), &Question::count(), solver.budget)?;
    let mut folder = Folder::new(solver.budget);
    for weight in plan.moves.iter_mut().map(|rule| &mut rule.weight).chain([&mut plan.start_weight]) {
        *weight = folder.fold(&change(weight));
    }
    Ok(plan)
}

/// Does the work on the tree that suits the plan.
///
/// A [`GraphTree`] answers at once for every node, but must hold all states. A [`LazyTree`] holds one path and asks the
/// engines at each fork, which it can do only if the rest of a path can be planned.
fn with_tree(
    plan: &Plan,
    solver: Solver<'_>,
    listing: bool,
    work: &mut dyn FnMut(&mut dyn Tree) -> Fallible<()>,
) -> Fallible<()> {
    let needs_no_counts =
        listing && plan.goal.objective.is_empty() && (plan.longest.is_some() || plan.history.is_some());
    let too_large = plan.region.is_bounded() && plan.region.cells() > MAX_GRAPH_CELLS;
    let (can_resume, forced) = (!plan.holds_sets(), solver.engine.is_some_and(|engine| engine != ENGINES[0]));
    if !(needs_no_counts || can_resume && (plan.history.is_some() || too_large || forced)) {
        match GraphTree::new(&plan.with_history_in_registers(), !listing, solver.budget) {
            Ok(mut tree) => return work(&mut tree),
            // If the limit was the time, the budget fails again.
            Err(error) if can_resume && error.code.class() == Class::Limit => solver.budget.spend(0)?,
            Err(error) => return Err(error),
        }
    }
    work(&mut LazyTree::new(plan, needs_no_counts, solver)?)
}

/// Goes from the root, whose amount is `remaining`, to the path that `choice` picks, and back.
fn descend(
    tree: &mut dyn Tree,
    mut remaining: RBig,
    choice: &mut dyn Choice,
    solver: Solver<'_>,
    visit: &mut Visit<'_>,
) -> Fallible<bool> {
    let (mut depth, mut meter) = (0, solver.budget.meter());
    loop {
        if tree.finishes()? {
            if choice.takes(&RBig::ONE, &remaining) {
                break;
            }
            remaining -= RBig::ONE;
        }

        let last = tree.branches().checked_sub(1).expect("the amount that remains lies below some branch");
        for branch in 0..=last {
            meter.spend(3 * STEP_WORK + remaining.numerator().bit_len() as u64)?;
            let weight = tree.enter(branch)?.to_fraction();
            let below = if branch == last { &remaining / &weight } else { tree.amount()? };
            let share = &below * weight;
            if choice.takes(&share, &remaining) {
                remaining = below;
                break;
            }
            remaining -= share;
            tree.leave();
        }
        depth += 1;
    }

    solver.budget.spend(STEP_WORK + CELL_WORK * depth)?;
    let wants_more = visit(&tree.cells());
    (0..depth).for_each(|_| tree.leave());
    wants_more
}
