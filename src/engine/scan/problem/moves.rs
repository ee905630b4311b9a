//! Turns a plan's moves into transitions, and finds the ranges in lists of offsets.

use super::checks::Checker;
use super::transition::{Factor, Loop, Transition, factors_of};
use super::{MAX_LOOPS, Reader};
use crate::engine::scan::formula::{self, Line, MAX_COORDINATE, apply, at_most, combine, coordinate, is_moderate};
use crate::expr::{Arithmetic, Comparison, Expr, Function, Interval, List, Op, Reads, Type, Value, Variable};
use crate::plan::{Move, Unfit};

/// Fewer evenly spaced offsets than this are as quickly taken one by one.
const LEAST_RUN: usize = 5;
/// A list of more runs than this is not taken apart.
const MOST_RUNS: usize = 4096;
/// This variable runs through evenly spaced offsets. No variable of a spec has its number.
const RUN: Variable = Variable::MAX - 1;

/// The plan's moves, with a loop over a range for each run of offsets that is written out.
pub(super) fn with_runs_as_loops(moves: &[Move]) -> Vec<Move> {
    let is_alike = |a: &Move, b: &Move| {
        [a, b].iter().all(|rule| rule.single_offset().is_some())
            && a.early_guard == b.early_guard
            && a.landing_exprs().eq(b.landing_exprs())
    };
    let mut joined = Vec::new();
    for alike in moves.chunk_by(is_alike) {
        let rule = &alike[0];
        let runs = match listed(rule) {
            Some(values)
                if let Some(runs) =
                    Some(runs_of(&values)).filter(|runs| runs.len() <= MOST_RUNS.min(values.len() / 2)) =>
            {
                runs
            }
            _ if alike.len() < LEAST_RUN => {
                joined.extend_from_slice(alike);
                continue;
            }
            _ => runs_of(&alike.iter().filter_map(Move::single_offset).collect::<Vec<_>>()),
        };

        for Run { first, gap, count } in runs {
            let variable = Expr::leaf(Op::Variable(RUN));
            let values = first.iter().zip(gap).map(|(first, gap)| combine(&[(&variable, gap)], *first));
            let (values, mut run): (Vec<_>, _) = (values.collect(), rule.clone());
            match run.loops.pop() {
                Some((own, _)) => run.rewrite(|expr| {
                    expr.replace(Reads::VARIABLE, &mut |it| (it.op == Op::Variable(own)).then(|| values[0].clone()))
                }),
                None => run.offset = values,
            }
            let range =
                Expr::constant(Value::list(List::range(0, count as i64 - 1)), Type::list(Type::Integer), rule.span);
            run.loops.extend((count > 1).then_some((RUN, range)));
            joined.push(run);
        }
    }
    joined
}

/// The integers of the move's one loop, if they are written out.
fn listed(rule: &Move) -> Option<Vec<Vec<i64>>> {
    let [(_, list)] = &rule.loops[..] else { return None };
    let Value::List(list) = list.as_constant()? else { return None };
    let List::Packed { width: 1, data } = &**list else { return None };
    (data.len() <= 1 << 20).then(|| data.iter().map(|value| vec![*value]).collect())
}

/// Evenly spaced points. A single one has gaps of 0.
struct Run {
    first: Vec<i64>,
    gap: Vec<i64>,
    count: usize,
}

fn runs_of(mut points: &[Vec<i64>]) -> Vec<Run> {
    let gaps = |pair: &[Vec<i64>]| pair[1].iter().zip(&pair[0]).map(|(b, a)| b.saturating_sub(*a)).collect::<Vec<_>>();
    let mut runs = Vec::new();
    while let Some(first) = points.first() {
        let gap = points
            .get(..2)
            .map(gaps)
            .filter(|gap| gap.iter().any(|part| *part != 0) && gap.iter().all(|part| part.unsigned_abs() < 1 << 16));
        let count = 1 + points.windows(2).take_while(|pair| Some(gaps(pair)) == gap).count();
        let (gap, count) = gap.filter(|_| count >= LEAST_RUN).map_or((vec![0; first.len()], 1), |gap| (gap, count));
        runs.push(Run { first: first.clone(), gap, count });
        points = &points[count..];
    }
    runs
}

impl Reader<'_> {
    /// The move as a transition, unless it is never made. What may fail in it without a loop joins the checks.
    pub(super) fn transition(&mut self, rule: &Move) -> Result<Option<Transition>, Unfit> {
        let (plan, axes) = (self.plan, self.plan.axes());
        let mut loops = self.loops(rule)?;
        let unit: Vec<_> = rule.offset.iter().map(|part| self.importer.import(part)).collect();
        let early_guard = self.importer.import(&rule.early_guard);
        let mut guards = early_guard.conjuncts().to_vec();

        self.importer.step = unit.clone();
        if rule.slide {
            (!plan.grid.wraps()).then_some(()).ok_or("a slide goes round")?;
            let (times, farthest) =
                (self.sides.len() + loops.len(), self.sides[..axes].iter().map(|side| side.size()).max());
            loops.push(Loop::new(times, &Expr::integer(1), &Expr::integer(farthest.unwrap_or(1) as i64)));
            self.importer.step = unit.iter().map(|part| formula::product(part, &coordinate(times))).collect();
            let moves = Expr::any(unit.iter().map(|part| part.clone().compare(Comparison::NotEqual, Expr::integer(0))));
            guards.push(self.importer.folder.fold(&moves));
        }
        self.importer.next = (0..axes).map(|axis| self.landing(axis, &self.importer.step[axis])).collect();

        let mut to = self.importer.next.clone();
        to.extend(plan.length.map(|_| combine(&[(&coordinate(axes), 1)], 1)));
        to.extend(rule.updates.iter().map(|update| self.importer.import(update)));
        let late_guard = self.importer.import(&rule.late_guard);
        guards.extend_from_slice(late_guard.conjuncts());
        let (factor, costs) = self.factor(guards, &rule.weight, &rule.costs);
        let mut transition =
            Transition { loops, is_blockable: rule.slide && !self.blocked.is_false(), ..Transition::new(to, factor) };

        let looping = transition.looping(&self.ranges);
        let bounds = transition.loops.iter().flat_map(|each| each.lows.iter().chain(&each.highs));
        let is_small =
            transition.loops.iter().all(|each| looping.registers[each.variable].magnitude() < MAX_COORDINATE);
        if !is_small || !bounds.chain(&transition.to).all(|value| is_moderate(value, &looping)) {
            return Err("a move may go very far");
        }

        let check = self.check(&transition, &early_guard, &unit, &late_guard, &costs)?;
        if formula::reads(&check) & transition.variables() == 0 {
            self.checks.push(check);
        } else {
            transition.check = check;
        }
        let mut transition = self.with_relative_loops(transition);
        transition.factor = transition.factor.map(&mut |expr| without_absolute_bound(expr).unwrap_or(expr.clone()));
        transition.tighten(&self.ranges);
        match transition.ranges(&self.ranges) {
            None if !transition.check.is_true() => Err("a rule in a loop can fail"),
            ranges => Ok(ranges.map(|_| transition)),
        }
    }

    /// Each loop as one over integers. The importer learns what the variables then stand for.
    fn loops(&mut self, rule: &Move) -> Result<Vec<Loop>, Unfit> {
        (rule.loops.len() < MAX_LOOPS).then_some(()).ok_or("a move has too many loops")?;
        self.importer.variables.clear();
        let mut loops = Vec::new();
        for (own, list) in &rule.loops {
            let (list, variable) = (self.importer.import(list), self.sides.len() + loops.len());
            let element =
                || Expr::new(Op::Index, vec![list.clone(), coordinate(variable)], list.ty.element(), list.span);
            let (low, high, value) = match &list.op {
                Op::Range => (list.args[0].clone(), list.args[1].clone(), coordinate(variable)),
                Op::Constant(Value::List(values)) => match &**values {
                    List::Box(range) if range.low.len() == 1 => {
                        (Expr::integer(range.low[0]), Expr::integer(range.high[0]), coordinate(variable))
                    }
                    _ => (Expr::integer(1), Expr::integer(values.len().min(1 << 62) as i64), element()),
                },
                _ => return Err("a move runs through a list that is built anew in each state"),
            };
            loops.push(Loop::new(variable, &low, &high));
            self.importer.variables.push((*own, value));
        }
        Ok(loops)
    }

    fn landing(&self, axis: usize, step: &Expr) -> Expr {
        let (side, here) = (self.sides[axis], coordinate(axis));
        if !self.plan.grid.axes[axis].wrapping || step.is_false() {
            return combine(&[(&here, 1), (step, 1)], 0);
        }
        let around = apply(
            Arithmetic::Remainder,
            combine(&[(&here, 1), (step, 1)], -side.low),
            Expr::integer(side.size() as i64),
        );
        combine(&[(&around, 1)], side.low)
    }

    /// The factor of a start or a move, and each of its costs.
    pub(super) fn factor(&mut self, mut guards: Vec<Expr>, weight: &Expr, costs: &[Expr]) -> (Factor, Vec<Expr>) {
        let [weight, divisor] = self.importer.quotient(weight);
        let may_be_zero = |part: &Expr| self.ranges.of(part).contains(0);
        guards.extend(
            factors_of(&weight)
                .into_iter()
                .filter(may_be_zero)
                .map(|part| part.compare(Comparison::NotEqual, Expr::integer(0))),
        );

        let costs: Vec<_> = costs.iter().map(|cost| self.importer.import(cost)).collect();
        let scaled = costs.iter().zip(&self.scales).map(|(cost, scale)| (cost, *scale)).collect::<Vec<_>>();
        let cost = if let [only] = &costs[..] { only.clone() } else { combine(&scaled, 0) };
        (Factor { guards, weight, divisor, cost }, costs)
    }

    /// Follows the move's rules in the order of the language.
    fn check(
        &self,
        transition: &Transition,
        early_guard: &Expr,
        unit: &[Expr],
        late_guard: &Expr,
        costs: &[Expr],
    ) -> Result<Expr, Unfit> {
        let (axes, mut checker) = (self.plan.axes(), Checker::new(Some(transition), &self.ranges));
        let inside = transition.inside(&self.sides);
        self.plan.length.iter().for_each(|_| checker.given(&inside[2 * axes + 1]));

        let early = early_guard.conjuncts();
        let leading = early.iter().take_while(|guard| formula::reads(guard) & transition.variables() == 0).count();
        early[..leading].iter().for_each(|guard| checker.guard(guard));
        for each in &transition.loops {
            each.lows.iter().chain(&each.highs).for_each(|bound| checker.value(bound));
            checker.given(&at_most(&each.low(), &each.high()));
            each.holds(&coordinate(each.variable)).for_each(|bound| checker.given(&bound));
        }
        early[leading..].iter().for_each(|guard| checker.guard(guard));
        unit.iter().for_each(|part| checker.value(part));
        if checker.doubts() & transition.variables() != 0 {
            return Err("a rule in a loop can fail before the move lands");
        }

        inside[..2 * axes].iter().for_each(|bound| checker.given(bound));
        checker.land_in(&self.sides[..axes]);
        let on_landing = |expr: &Expr| formula::substitute(expr, &|index| transition.to.get(index).cloned());
        checker.guard(&on_landing(&self.blocked).negated());
        checker.guard(late_guard);
        let Factor { weight, divisor, .. } = &transition.factor;
        checker.value(weight);
        checker.divisor(divisor);
        checker.given(&weight.clone().compare(Comparison::NotEqual, Expr::integer(0)));
        transition.to[axes..].iter().chain(costs).for_each(|value| checker.value(value));
        checker.guard(&on_landing(&self.keep));
        Ok(checker.finish())
    }

    /// Lets each variable that names where the move lands, as in `j - x for j in …`, name how far it goes instead.
    fn with_relative_loops(&mut self, mut transition: Transition) -> Transition {
        let coordinates = (1 << self.sides.len()) - 1;
        for place in 0..transition.loops.len() {
            let variable = transition.loops[place].variable;
            let origin = (0..self.sides.len()).find_map(|index| {
                let Line { slope, rest } = Line::of(&transition.shift(index), variable)?;
                let slope = slope.as_integer().filter(|slope| *slope != 0);
                slope.map(|slope| {
                    (slope.unsigned_abs() == 1
                        && formula::is_affine(&rest)
                        && formula::reads(&rest) & !coordinates == 0)
                        .then(|| combine(&[(&rest, -slope)], 0))
                })
            });
            let Some(origin) = origin.flatten().filter(|origin| self.ranges.of(origin).magnitude() < MAX_COORDINATE)
            else {
                continue;
            };
            transition = transition.with_value(
                variable,
                &combine(&[(&coordinate(variable), 1), (&origin, 1)], 0),
                &mut self.importer.folder,
            );
            let Loop { lows, highs, .. } = &mut transition.loops[place];
            lows.iter_mut().chain(highs).for_each(|bound| *bound = formula::difference(bound, &origin));
        }
        transition
    }
}

/// A guard `abs(e) <= r` as two bounds on `e`, each of which can cut a range.
fn without_absolute_bound(guard: &Expr) -> Option<Expr> {
    let (Op::Compare(comparison), [left, right]) = (&guard.op, &guard.args[..]) else { return None };
    let (absolute, bound, comparison) = match comparison {
        Comparison::Less | Comparison::LessOrEqual => (left, right, *comparison),
        Comparison::Greater => (right, left, Comparison::Less),
        Comparison::GreaterOrEqual => (right, left, Comparison::LessOrEqual),
        _ => return None,
    };
    (absolute.op == Op::Call(Function::Abs) && absolute.ty.is_scalar() && bound.ty.is_scalar()).then_some(())?;
    let negated = Expr::new(Op::Negate, absolute.args.clone(), Type::Integer, absolute.span);
    Some(Expr::all([absolute.args[0].clone(), negated].map(|value| value.compare(comparison, bound.clone()))))
}

/// What each of several costs is multiplied by, so that their sum orders paths as they do.
pub(super) fn scales(totals: &[Interval]) -> Option<Vec<i64>> {
    let mut scales = vec![1_i64; totals.len()];
    let mut span = 1_i64;
    for (scale, total) in scales.iter_mut().zip(totals).rev().filter(|_| totals.len() > 1) {
        *scale = span;
        span = span.checked_mul(i64::try_from(total.magnitude()).ok()?.checked_mul(2)?.checked_add(1)?)?;
    }
    (span < 1 << 58).then_some(scales)
}
