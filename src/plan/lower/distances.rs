//! The distances that a move can really go: a guard narrows a `for` or a slide, and a list of them falls into ranges.

use crate::check::rules::MoveRule;
use crate::expr::{Comparison, Expr, Folder, Interval, Linear, List, Op, Ranges, Reads, Type, Value, Variable};

/// A slide that a guard keeps to so many cells becomes a move for each distance.
const MOST_SLIDE_DISTANCES: u128 = 16;
/// A list falls into ranges only if they are on average this long.
const LEAST_RUN: usize = 32;
/// So many parts of a range are judged, in the search for those that a guard allows.
const MOST_JUDGED: usize = 2_000;
/// This variable runs through the distances of a slide. No variable of a spec has its number.
const DISTANCE: Variable = Variable::MAX / 2;

/// Gives a `for` over a range only the values that the guards allow, and no loop at all where that is a known one.
pub(super) fn narrow_loop(rule: &MoveRule, anywhere: &Ranges, folder: &mut Folder) -> Option<Vec<MoveRule>> {
    let (variable, list) = rule.loops.first()?;
    let Value::List(values) = list.as_constant()? else { return None };
    let List::Box(range) = &**values else { return None };
    let reads_step =
        rule.late_guard.reads.intersects(Reads::MOVE) && !rule.slide && !matches!(rule.offsets.ty, Type::List(_));
    (range.low.len() == 1 && (rule.early_guard.reads_variable(*variable) || reads_step)).then_some(())?;

    let (mut rule, mut ranges, written) = (rule.clone(), anywhere.clone(), Interval::new(range.low[0], range.high[0]));
    ranges.variables.push((*variable, written));
    rule.early_guard = folder.simplify(&rule.early_guard, &ranges);
    let can_fail = ranges.can_fail(&rule.early_guard) || rule.loops[1..].iter().any(|(_, list)| ranges.can_fail(list));
    (!can_fail).then_some(())?;
    if reads_step {
        test_the_offset_early(&mut rule, &ranges, folder);
    }

    let (own, guard) = (Expr::leaf(Op::Variable(*variable)), rule.early_guard.clone());
    let known = guard.conjuncts().iter().find_map(|condition| solved_for(&own, condition, &ranges));
    if let Some(value) = known.filter(|_| !has_a_where(&rule)) {
        rule.loops.remove(0);
        rule.early_guard = Expr::all([Expr::within(std::slice::from_ref(&value), range), guard]);
        bind(&mut rule, *variable, &|_| value.clone(), folder);
        return Some(vec![rule]);
    }

    // A guard on the variable alone is then decided by the range, and goes.
    let (of_value, others): (Vec<_>, Vec<_>) =
        guard.conjuncts().iter().cloned().partition(|part| part.reads == Reads::VARIABLE && rule.loops.len() == 1);
    let hull = ranges.assuming(&guard).map_or(Interval::new(1, 0), |ranges| ranges.of(&own));
    let runs = runs_passing(&Expr::all(of_value), *variable, hull, anywhere);
    if runs.is_some() {
        rule.early_guard = Expr::all(others);
    }
    let runs = Some(runs.unwrap_or(vec![hull])).filter(|runs| *runs != [written])?;
    let within = |run| {
        let mut rule = rule.clone();
        rule.loops[0].1 = range_of(run, list);
        rule
    };
    Some(runs.into_iter().map(within).collect())
}

/// Inside a `where`, a value of the cell would be one of another cell.
pub(super) fn has_a_where(rule: &MoveRule) -> bool {
    let (lists, sets) = (rule.loops.iter().map(|(_, list)| list), rule.sets.iter().map(|(_, value)| value));
    let mut found = false;
    for expr in lists.chain(sets).chain([&rule.offsets, &rule.early_guard, &rule.late_guard, &rule.weight]) {
        expr.walk(|part| {
            found |= matches!(part.op, Op::Where(_));
            !found
        });
    }
    found
}

/// Moves what the late guard asks of the offset alone into the early guard, if neither can fail.
fn test_the_offset_early(rule: &mut MoveRule, ranges: &Ranges, folder: &mut Folder) {
    let offset = folder.simplify(&rule.offsets, ranges).parts();
    let late_guard = folder.simplify(&rule.late_guard, ranges).replace(Reads::STEP, &mut |leaf| match leaf.op {
        Op::Step(axis) => Some(offset[axis].clone()),
        _ => None,
    });
    let late_guard = folder.simplify(&late_guard, ranges);
    if !offset.iter().chain([&late_guard]).any(|expr| ranges.can_fail(expr)) {
        let is_early = |part: &Expr| part.reads.contains(Reads::VARIABLE) && !part.reads.contains(Reads::NEXT);
        let (early, late): (Vec<_>, Vec<_>) = late_guard.conjuncts().iter().cloned().partition(is_early);
        rule.early_guard = Expr::all([rule.early_guard.clone()].into_iter().chain(early));
        rule.late_guard = Expr::all(late);
    }
}

/// The values that pass a test of the variable alone, as a few ranges, if bisection finds those quickly.
fn runs_passing(test: &Expr, variable: Variable, values: Interval, anywhere: &Ranges) -> Option<Vec<Interval>> {
    let (mut ranges, mut waiting, mut runs) = (anywhere.clone(), vec![values], Vec::<Interval>::new());
    for _ in 0..MOST_JUDGED.min(values.size().min(1 << 20) as usize / 4 + 1) {
        let Some(part) = waiting.pop().filter(|part| !part.is_empty()) else { return Some(runs) };
        ranges.variables = vec![(variable, part)];
        match (ranges.certain(test), runs.last_mut()) {
            (Some(0), _) => {}
            (Some(_), Some(last)) if last.high + 1 == part.low => last.high = part.high,
            (Some(_), _) => runs.push(part),
            (None, _) => {
                let middle =
                    Some(part.low.midpoint(part.high).min(part.high.saturating_sub(1))).filter(|_| part.size() > 1)?;
                waiting.extend([Interval::new(middle + 1, part.high), Interval::new(part.low, middle)]);
            }
        }
    }
    waiting.is_empty().then_some(runs)
}

/// A slide whose guards allow few distances or a known one, as plain moves. If something `can_stop` it, it must pass
/// no cell on its way.
pub(super) fn narrow_slide(
    rule: &MoveRule,
    can_stop: bool,
    anywhere: &Ranges,
    folder: &mut Folder,
) -> Option<Vec<MoveRule>> {
    let unit = rule.offsets.as_constant().filter(|_| rule.slide && !matches!(rule.offsets.ty, Type::List(_)))?;
    let (unit, distance) = (unit.coordinates(), Expr::leaf(Op::Variable(DISTANCE)));
    let farthest = unit.iter().zip(anywhere.here).filter(|(part, _)| **part != 0).map(|(_, side)| side.size()).min()?;
    let offsets = Expr::cell(unit.iter().map(|part| distance.clone().times(Expr::integer(*part))).collect(), rule.span);
    let distances = List::range(1, i64::try_from(farthest).ok()?);
    let loops = vec![(DISTANCE, Expr::constant(Value::list(distances), Type::list(Type::Integer), rule.span))];
    rule.loops.is_empty().then_some(())?;

    let narrowed = narrow_loop(&MoveRule { slide: false, offsets, loops, ..rule.clone() }, anywhere, folder)?;
    let tried: u128 = narrowed.iter().flat_map(|rule| &rule.loops).map(|(_, list)| anywhere.of(list).size()).sum();
    let passes_no_cell = |rule: &MoveRule| match &rule.loops[..] {
        [(_, list)] => Interval::point(1).covers(anywhere.of(list)),
        _ => rule.offsets.as_constant().is_some_and(|offset| offset.coordinates() == unit),
    };
    let is_few = tried <= MOST_SLIDE_DISTANCES.min(farthest / 2);
    (is_few && (!can_stop || narrowed.iter().all(passes_no_cell))).then_some(narrowed)
}

/// The value that an equation gives a variable, in terms of no variable.
fn solved_for(unknown: &Expr, condition: &Expr, ranges: &Ranges) -> Option<Expr> {
    let (mut rest, Comparison::Equal) = Linear::of_comparison(condition)? else { return None };
    let (_, factor @ (1 | -1)) = rest.terms.remove(rest.terms.iter().position(|(term, _)| term == unknown)?) else {
        return None;
    };
    let mut value = Linear::default();
    value.add(&rest.to_expr(), -factor)?;
    Some(value.to_expr()).filter(|value| !value.reads.contains(Reads::VARIABLE) && !ranges.can_fail(value))
}

/// Puts a value in place of a variable that is no longer among the rule's loops. `value` gets each place that reads it.
pub(super) fn bind(rule: &mut MoveRule, variable: Variable, value: &dyn Fn(&Expr) -> Expr, folder: &mut Folder) {
    let MoveRule { offsets, loops, early_guard, late_guard, weight, sets, .. } = rule;
    let lists = loops.iter_mut().map(|(_, list)| list).chain(sets.iter_mut().map(|(_, value)| value));
    for expr in lists.chain([offsets, early_guard, late_guard, weight]) {
        let mut known = |part: &Expr| (part.op == Op::Variable(variable)).then(|| value(part));
        *expr = folder.fold(&expr.replace(Reads::VARIABLE, &mut known));
    }
}

/// A constant list of integers as ranges, one after another, if those are long.
pub(super) fn as_ranges(list: &Expr) -> Option<Vec<Expr>> {
    let Value::List(values) = list.as_constant()? else { return None };
    let List::Packed { width: 1, data } = &**values else { return None };
    let runs = || data.chunk_by(|a, b| a.checked_add(1) == Some(*b));
    (!data.is_empty() && runs().count() * LEAST_RUN < data.len())
        .then(|| runs().map(|run| range_of(Interval::new(run[0], run[run.len() - 1]), list)).collect())
}

fn range_of(values: Interval, like: &Expr) -> Expr {
    Expr::constant(Value::list(List::range(values.low, values.high)), like.ty.clone(), like.span)
}
