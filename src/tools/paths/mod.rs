//! Gives single paths: listed in order, found by rank, drawn at random, or checked against the rules.

mod choice;
mod why;
mod written;

use dashu_base::BitTest;
use dashu_int::UBig;
use dashu_ratio::RBig;
use rand::SeedableRng;
use rand_pcg::Pcg64;

use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::engine::common::costs::tree::{CELL_WORK, STEP_WORK};
pub(crate) use crate::expr::show_path;
use crate::expr::{Expr, Function, Op, Value};
use crate::plan::{self, Question};
use crate::solve::tree::{Purpose, Tree, as_one, each_path, reweighted, with_tree};
use crate::solve::{FamilyTree, Solver, Used, with_fewest_states};
use choice::{Choice, RandomDraw, Rank};
pub(crate) use why::{Verdict, why};
pub(crate) use written::parse_path;

/// Takes a path as its cells, and says whether it wants another.
pub(crate) type Visit<'v> = dyn FnMut(&[&[i64]]) -> Fallible<bool> + 'v;

/// Visits the paths in order.
pub(crate) fn list(puzzle: &Puzzle, solver: Solver<'_>, visit: &mut Visit<'_>) -> Fallible<()> {
    let puzzle = with_fewest_states(puzzle, solver)?;
    on_tree(&puzzle, &as_one, solver, Purpose::Listing, &mut |tree| {
        solver.budget.begin("listing the paths", 0);
        let mut meter = solver.budget.meter();
        each_path(tree, solver.budget, &mut |tree| {
            let cells = tree.cells();
            meter.spend(CELL_WORK * cells.len() as u64)?;
            visit(&cells)
        })
    })
}

/// Visits the path that the listing has at this place, from 1.
pub(crate) fn nth(puzzle: &Puzzle, place: &UBig, solver: Solver<'_>, visit: &mut Visit<'_>) -> Fallible<()> {
    let puzzle = with_fewest_states(puzzle, solver)?;
    on_tree(&puzzle, &as_one, solver, Purpose::Choosing, &mut |tree| {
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
    let puzzle = &Puzzle { modulus: None, ..with_fewest_states(puzzle, solver)? };
    let size = |weight: &Expr| Expr::new(Op::Call(Function::Abs), vec![weight.clone()], weight.ty.clone(), weight.span);
    let mut weights =
        puzzle.rules.moves.iter().map(|rule| &rule.weight).chain(puzzle.starts.iter().map(|start| &start.weight));
    let doubtful = weights.find(|weight| weight.as_constant().is_none_or(|weight| *weight < Value::Int(0)));

    on_tree(puzzle, &size, solver, Purpose::Choosing, &mut |tree| {
        let total = tree.amount()?;
        if let Some(weight) = doubtful {
            // The sum of the weights is the sum of their sizes only if no path has a negative one.
            let tally = solver.tally(puzzle, &Question::count(), &mut Used::default())?;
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

/// Does the work on the tree of the puzzle's paths or families, counted exactly and with each weight changed.
fn on_tree(
    puzzle: &Puzzle,
    change: &dyn Fn(&Expr) -> Expr,
    solver: Solver<'_>,
    purpose: Purpose,
    work: &mut dyn FnMut(&mut dyn Tree) -> Fallible<()>,
) -> Fallible<()> {
    let (exact, budget) = (Puzzle { modulus: None, ..puzzle.clone() }, solver.budget);
    let plan_of = |puzzle: &Puzzle| {
        plan::faithful(puzzle, &Question::count(), budget).map(|plan| reweighted(plan, change, budget))
    };
    if let Some(walkers) = &exact.walkers
        && let Some(mut tree) = FamilyTree::new(&exact, walkers, &plan_of(&exact.alone())?, budget)?
    {
        return work(&mut tree);
    }
    with_tree(&plan_of(&exact)?, solver, purpose, work)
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
