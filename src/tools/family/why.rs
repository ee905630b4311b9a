//! Tells whether a given family counts, and if not, the first rule that it breaks.

use rustc_hash::FxHashMap;

use crate::bind::puzzle::{Length, Puzzle, Walkers};
use crate::check::rules::Rule;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::engine::Group;
use crate::expr::{Cell, Comparison, Expr, List, Op, Type, Value, show_cell};
use crate::plan::Question;
use crate::solve::{Solver, Used};
use crate::tools::paths::{self, Verdict};

/// Judges each walker's path by the rules, then whether any two meet, and then their joint value.
pub(crate) fn why(puzzle: &Puzzle, walkers: &Walkers, family: &[Vec<Cell>], solver: Solver<'_>) -> Fallible<Verdict> {
    if family.len() != walkers.routes.len() {
        let (given, wanted) = (family.len(), walkers.routes.len());
        return Err(Diagnostic::new(
            Code::Usage,
            format!("`--why` needs as many paths as walkers, {wanted}, and has {given}"),
        )
        .at(walkers.span, "each of these needs a path")
        .help("write the paths in the order of the walkers, with `|` between them"));
    }

    for (number, (route, path)) in (1..).zip(walkers.routes.iter().zip(family)) {
        let mut alone = puzzle.alone_between(&route.from, Some(&route.to));
        alone.rules.objective = None;
        if let Verdict::Breaks(moves, mut rule) = paths::why(&alone, path, solver)? {
            rule.message = format!("for walker {number}, {}", rule.message);
            return Ok(Verdict::Breaks(moves, rule));
        }
    }
    first_meeting(walkers, family).map_or_else(|| against_the_best(puzzle, family, solver), Ok)
}

fn first_meeting(walkers: &Walkers, family: &[Vec<Cell>]) -> Option<Verdict> {
    let (span, routes) = (walkers.no_meetings?, &walkers.routes);
    let mut visitors: FxHashMap<&Cell, Vec<usize>> = FxHashMap::default();
    for (walker, path) in family.iter().enumerate() {
        for (moves, cell) in path.iter().enumerate() {
            let earlier = visitors.entry(cell).or_default();
            if earlier.last() == Some(&walker) {
                continue;
            }
            if let Some(other) = earlier.iter().find(|other| !routes[walker].may_share(&routes[**other], cell)) {
                let message = format!("walkers {} and {} both stand on {}", other + 1, walker + 1, show_cell(cell));
                let rule = Diagnostic::new(Code::BrokenRule, message);
                return Some(Verdict::Breaks(
                    moves,
                    rule.at(span, "they may share only a cell where both start or both end"),
                ));
            }
            earlier.push(walker);
        }
    }
    None
}

/// The verdict on a family that obeys every rule.
fn against_the_best(puzzle: &Puzzle, family: &[Vec<Cell>], solver: Solver<'_>) -> Fallible<Verdict> {
    let (Some(objective), Some(last)) = (&puzzle.rules.objective, family.last()) else { return Ok(Verdict::Counts) };
    let best_of = |puzzle: &Puzzle| {
        let tally = solver.tally(puzzle, &Question { ranked: true, ..Question::exists() }, &mut Used::default())?;
        Fallible::Ok(tally.groups.into_values().flat_map(|group| group.best).collect::<Vec<_>>())
    };

    let best = best_of(puzzle)?;
    let mut own = vec![Value::Int(0); best.len()];
    for path in family {
        for (sum, part) in own.iter_mut().zip(best_of(&held_to(path, puzzle))?) {
            *sum = Value::number(sum.to_fraction() + part.to_fraction());
        }
    }
    if own == best {
        return Ok(Verdict::Counts);
    }

    let [own, best] = [own, best].map(|best| Group { best, sums: Vec::new() }.best_value().show(&Type::Integer));
    let message = format!("the family obeys every rule, but its value is {own} and the best is {best}");
    let rule = Diagnostic::new(Code::BrokenRule, message).at(objective.span, "only the best families count");
    Ok(Verdict::Breaks(last.len() - 1, rule))
}

/// The puzzle of one walker that stands on just these cells. Different moves may join them, at different values.
fn held_to(path: &[Cell], puzzle: &Puzzle) -> Puzzle {
    let mut held = puzzle.alone_between(&path[0], path.last().map(Vec::as_slice));
    let (axes, moves, span) = (path[0].len(), Some(path.len() as i64 - 1), held.ends[0].span);
    let cells = Value::list(List::Items(path.iter().map(|cell| Value::cell(cell)).collect()));
    let args =
        vec![Expr::constant(cells, Type::list(Type::cell(axes)), span), Expr::leaf(Op::Steps).plus(Expr::integer(1))];
    let here = Expr::cell(Expr::coordinates_of(Op::Here, axes), span);
    let condition = here.compare(Comparison::Equal, Expr::new(Op::Index, args, Type::cell(axes), span));

    held.rules.keeps.insert(0, Rule { condition, span });
    held.lengths.push(Length { least: moves, most: moves, span });
    held
}
