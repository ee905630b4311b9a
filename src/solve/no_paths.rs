//! Why is it 0? Starts from the bare moves, and adds the rules in the order written until no path is left.

use super::choose::on_the_plainest_machine;
use super::{Solver, Used};
use crate::bind::puzzle::{Puzzle, Walkers, Waypoints};
use crate::check::rules::{FactKind, Rule};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Env, Expr, Going, Ranges, Region, show_cell};
use crate::host::{Budget, MILLISECOND};
use crate::plan::Question;

/// The work for each question of whether there is a path, and for all of them together.
const WORK_EACH: u64 = 150 * MILLISECOND;
const WORK: u64 = 600 * MILLISECOND;
const MEMORY: u64 = 64 << 20;

/// The warning `no_paths`, if the puzzle can quickly be shown to have none, or is `known` to.
pub(crate) fn why_no_paths(puzzle: &Puzzle, known: bool, budget: &Budget) -> Option<Diagnostic> {
    let budget = &on_the_plainest_machine(&budget.portion(WORK, MEMORY));
    if !known && has_path(puzzle, budget) != Some(false) {
        return None;
    }
    let warning = |cause: &str| Diagnostic::new(Code::NoPaths, format!("there is no path{cause}"));
    let found = match &puzzle.walkers {
        Some(walkers) => hindered_walkers(puzzle, walkers, budget),
        None => shut_start(puzzle, budget, warning)
            .or_else(|| empty_choice(puzzle, budget, warning))
            .or_else(|| first_fatal_rule(puzzle, budget, warning)),
    };
    Some(found.unwrap_or_else(|| warning("")).help("if that is intended, write `allow no_paths`"))
}

/// Finds the first walker that has no path even alone. If all have one, they are in each other's way.
fn hindered_walkers(puzzle: &Puzzle, walkers: &Walkers, budget: &Budget) -> Option<Diagnostic> {
    for (number, route) in (1..).zip(&walkers.routes) {
        let only = Walkers { routes: vec![route.clone()], ..walkers.clone() };
        let alone = Puzzle { walkers: Some(only), ..puzzle.alone_between(&route.from, Some(&route.to)) };
        if !has_path(&alone, budget)? {
            let warning = |cause: &str| Diagnostic::new(Code::NoPaths, format!("walker {number} has no path{cause}"));
            return shut_start(&alone, budget, warning).or_else(|| first_fatal_rule(&alone, budget, warning));
        }
    }
    let warning =
        Diagnostic::new(Code::NoPaths, "there is no family: each walker has a path, but some two always meet");
    let warning = warning.at(walkers.no_meetings?, "this rules out every family");
    Some(warning.help("the first walker goes to the first end, and so on: see whether the ends are in the order meant"))
}

/// The statement that names a start or an end, which is the one of that `role` unless there are walkers.
fn statement_for<'a>(role: &'a str, puzzle: &Puzzle) -> &'a str {
    if puzzle.walkers.is_some() { "walkers" } else { role }
}

fn has_path(puzzle: &Puzzle, budget: &Budget) -> Option<bool> {
    let budget = budget.portion(WORK_EACH, MEMORY);
    Solver::new(&budget)
        .tally(puzzle, &Question::exists(), &mut Used::default())
        .ok()
        .map(|tally| !tally.groups.is_empty())
}

/// The one cell of these tests, if there is just one.
fn single_cell<'a>(puzzle: &Puzzle, tests: impl Iterator<Item = &'a Rule>) -> Option<Vec<i64>> {
    let test = Expr::any(tests.map(|rule| rule.condition.clone()));
    Ranges::on(&puzzle.grid.region()).cells_passing(&test).single().map(<[i64]>::to_vec)
}

fn start_of(puzzle: &Puzzle) -> Option<Vec<i64>> {
    single_cell(puzzle, puzzle.starts.iter().map(|start| &start.cells))
}

fn shut_start(puzzle: &Puzzle, budget: &Budget, warning: impl Fn(&str) -> Diagnostic) -> Option<Diagnostic> {
    let covering = |rules: &[Rule], cell: &[i64]| {
        let covers = |rule: &&Rule| {
            Env::new(budget).count_cells(&rule.condition, &Region::point(cell), rule.span).is_ok_and(|count| count == 1)
        };
        rules.iter().find(covers).map(|rule| rule.span)
    };
    let ends = [("start", start_of(puzzle)), ("end", single_cell(puzzle, puzzle.ends.iter()))];
    for (role, cell) in ends.iter().filter_map(|(role, cell)| Some((role, cell.as_ref()?))) {
        if let Some(span) = covering(&puzzle.blocks, cell) {
            let shown = show_cell(cell);
            return Some(
                warning(&format!(": the {role}, {shown}, is blocked"))
                    .at(span, format!("this blocks {shown}"))
                    .help(format!("leave that cell open, or choose another with `{}`", statement_for(role, puzzle))),
            );
        }
    }

    let start = ends[0].1.as_ref().filter(|start| covering(&puzzle.ends, start).is_none())?;
    let (span, shown) = (covering(&puzzle.stops, start)?, show_cell(start));
    Some(
        warning(&format!(": the start, {shown}, is a stop cell")).at(span, format!("no move leaves {shown}")).help(
            format!("leave that cell out of `stop`, or choose another with `{}`", statement_for("start", puzzle)),
        ),
    )
}

/// A track whose list of first values is empty, whatever the start or on the only one.
fn empty_choice(puzzle: &Puzzle, budget: &Budget, warning: impl Fn(&str) -> Diagnostic) -> Option<Diagnostic> {
    let (mut env, start) = (Env::new(budget), start_of(puzzle));
    env.here.iter_mut().zip(start.iter().flatten()).for_each(|(to, from)| *to = *from);
    puzzle.rules.facts.iter().find_map(|track| {
        let FactKind::Track { first, is_choice: true, .. } = &track.kind else { return None };
        let is_empty = (start.is_some() || first.reads.is_empty()) && env.list(first).ok()?.len() == 0;
        is_empty.then(|| {
            warning(&format!(": `{}` has no value to begin with", track.name))
                .at(first.span, "this list is empty")
                .help("each element begins a path, so give the list at least one")
        })
    })
}

/// Every statement that can take paths away, with its word, in the order written.
fn statements(puzzle: &Puzzle) -> Vec<(Span, &'static str)> {
    let rules = &puzzle.rules;
    let conditions = [
        (&puzzle.blocks, "block"),
        (&puzzle.stops, "stop"),
        (&rules.forbids, "forbid"),
        (&rules.keeps, "keep"),
        (&rules.requires, "require"),
    ];
    let flags = [
        (rules.closed, "closed"),
        (rules.no_revisits, "no revisits"),
        (rules.no_retracing, "no retracing"),
        (puzzle.barred.as_ref().map(|(_, span)| *span), "block"),
    ];

    let mut statements: Vec<_> =
        conditions.iter().flat_map(|(rules, word)| rules.iter().map(|rule| (rule.span, *word))).collect();
    statements.extend(flags.into_iter().filter_map(|(span, word)| Some((span?, word))));
    statements.extend(puzzle.lengths.iter().map(|length| (length.span, "length")));
    statements.extend(rules.avoids.iter().map(|pattern| (pattern.span, "avoid")));
    statements.extend(puzzle.waypoints.iter().map(waypoint_statement));
    statements.sort();
    statements.dedup();
    statements
}

fn waypoint_statement(waypoints: &Waypoints) -> (Span, &'static str) {
    match waypoints {
        Waypoints::Unordered(rule) => (rule.span, "must visit"),
        Waypoints::Ordered { mandatory, span, .. } => (*span, if *mandatory { "must visit" } else { "may visit" }),
    }
}

/// The puzzle with only those statements that stand before `first_dropped`.
fn before(puzzle: &Puzzle, first_dropped: Span) -> Puzzle {
    let (mut puzzle, kept) = (puzzle.clone(), |span: Span| span < first_dropped);
    let rules = &mut puzzle.rules;
    for conditions in [&mut puzzle.blocks, &mut puzzle.stops, &mut rules.forbids, &mut rules.keeps, &mut rules.requires]
    {
        conditions.retain(|rule| kept(rule.span));
    }
    for flag in [&mut rules.closed, &mut rules.no_revisits, &mut rules.no_retracing] {
        flag.take_if(|span| !kept(*span));
    }
    puzzle.barred.take_if(|(_, span)| !kept(*span));
    puzzle.lengths.retain(|length| kept(length.span));
    rules.avoids.retain(|pattern| kept(pattern.span));
    puzzle.waypoints.retain(|waypoints| kept(waypoint_statement(waypoints).0));
    puzzle
}

fn first_fatal_rule(puzzle: &Puzzle, budget: &Budget, warning: impl Fn(&str) -> Diagnostic) -> Option<Diagnostic> {
    let statements = statements(puzzle);
    // With the first `alive` statements there is a path, or it is not known; with the first `dead` there is none.
    let (mut alive, mut dead) = (None, statements.len());
    let (mut low, mut high) = (0, dead);
    while low < high {
        let middle = low.midpoint(high);
        match has_path(&before(puzzle, statements[middle].0), budget) {
            Some(false) => (dead, high) = (middle, middle),
            known => (alive, low) = (known.map(|_| middle), middle + 1),
        }
    }

    let Some(fatal) = dead.checked_sub(1) else { return Some(unreachable_end(puzzle, warning)) };
    let (span, word) = statements[alive.filter(|alive| *alive == fatal)?];
    let found = warning(&format!(": this `{word}` rules out the last of them"))
        .at(span, "with only the rules above it, there are paths");
    let has_default_end = puzzle.ends.iter().all(|end| end.span.is_nowhere()) && puzzle.rules.closed.is_none();
    Some(match (word, single_cell(puzzle, puzzle.ends.iter())) {
        ("length", Some(end)) if has_default_end => found.help(format!(
            "without an `end`, a path must finish on {}; to let it finish on any cell, write `end anywhere`",
            show_cell(&end)
        )),
        ("must visit", _) => found
            .help("no one path can visit all of these cells; `may visit … in order` or `visited(…)` lets it skip some"),
        ("keep", _) => found
            .help("a `keep` must hold on every cell, the start and the end too; `require` looks at the last cell only"),
        _ => found.help("to see which rule a path that you expected breaks, try `ways paths --why`"),
    })
}

fn unreachable_end(puzzle: &Puzzle, warning: impl Fn(&str) -> Diagnostic) -> Diagnostic {
    let named = |role: &str, cell: Option<Vec<i64>>| {
        cell.map_or(format!("any {role}"), |cell| format!("the {role}, {},", show_cell(&cell)))
    };
    let (start, end) = (named("start", start_of(puzzle)), named("end", single_cell(puzzle, puzzle.ends.iter())));
    let mut found = warning(&format!(": the moves cannot reach {end} from {}", start.trim_end_matches(',')));
    let mut spans: Vec<_> = puzzle.rules.moves.iter().map(|rule| rule.span).collect();
    spans.dedup();
    for span in spans.into_iter().take(3) {
        found = found.at(span, "these never get there");
    }

    let growth = puzzle.grid.axes.iter().filter_map(|axis| {
        let way = match axis.going? {
            Going::Up => "up",
            Going::Down => "down",
            Going::Left => "left",
            Going::Right => "right",
        };
        Some(format!("`{way}` makes `{}` larger", axis.name))
    });
    let growth: Vec<_> = growth.collect();
    if !growth.is_empty() {
        found = found.help(format!("on this grid {}", growth.join(", and ")));
    }
    let statements = if puzzle.walkers.is_some() { "`walkers`" } else { "`start` and `end`" };
    found.help(format!("change the moves, turn an axis with `going`, or name other cells with {statements}"))
}
