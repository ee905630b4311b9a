//! Finds where the rules change along the direction of a long walk. Between those landmarks all columns are alike.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Plan, Unfit};
use crate::diagnostic::Fallible;
use crate::expr::{Arithmetic, CellSet, Expr, Folder, Interval, Linear, Op, Ranges, Reads, Storage, Value};
use crate::host::{Budget, Reservation};
use crate::number::gcd;

/// Rules that repeat only after more columns than this count as irregular.
const MAX_PERIOD: u64 = 1 << 12;
/// A comparison may be undecided by the column alone on this many columns.
const MAX_IRREGULAR: u128 = 1 << 16;
/// So many elements of comprehensions may be written out, to look at each.
const MAX_WRITTEN_OUT: u128 = 1 << 12;
/// The work of noting one change of the rules, and again of passing it.
const CHANGE_WORK: u64 = 150;

/// What numbers the columns of a long walk: the moves made, or one axis.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Direction {
    Steps,
    /// A column is the coordinate times the sign.
    Axis {
        axis: usize,
        sign: i64,
    },
}

impl Direction {
    pub fn axis(self) -> Option<usize> {
        if let Self::Axis { axis, .. } = self { Some(axis) } else { None }
    }

    /// The leaves through which an expression reads the column.
    pub fn leaves(self) -> [Op; 2] {
        self.axis().map_or([Op::Steps, Op::Steps], |axis| [Op::Here(axis), Op::Next(axis)])
    }

    /// The column's place in a state, and its sign.
    pub fn slot(self, plan: &Plan) -> (usize, i64) {
        if let Self::Axis { axis, sign } = self { (axis, sign) } else { (plan.axes(), 1) }
    }

    /// The columns that these coordinates are.
    pub fn columns(self, coordinates: Interval) -> Interval {
        match self {
            Self::Axis { sign: -1, .. } => {
                Interval::clamped(-i128::from(coordinates.high), -i128::from(coordinates.low))
            }
            _ => coordinates,
        }
    }
}

/// All the ways in which the rules read the column, gathered without looking at any set's cells.
pub(crate) struct Landmarks {
    pub direction: Direction,
    /// Between landmarks, the rules repeat after this many columns.
    pub period: i64,
    /// These look into tables of few cells. Each comes with which argument is the column, and what is added to it.
    tables: Vec<(Expr, usize, i64)>,
    /// Each of these stretches is unlike its surroundings.
    stretches: Vec<Interval>,
    /// In these stretches no two columns are alike.
    irregular: Vec<Interval>,
    /// How many more elements of comprehensions may be written out.
    room: u128,
    budget: Budget,
}

/// The columns, sorted into classes. Those of one class are alike, but for the period.
pub(crate) struct ColumnClasses {
    /// The first column of each run, rising, with its class.
    runs: Vec<(i64, u32)>,
    _memory: Reservation,
}

/// The cells of a table, and their values if it has any.
fn table(expr: &Expr) -> Option<(&CellSet, Option<&[i64]>)> {
    match &expr.op {
        Op::Member(set) | Op::Rank(set) => Some((set, None)),
        Op::Layer(layer) if let Storage::Sparse { cells, values, .. } = &layer.storage => Some((cells, Some(values))),
        _ => None,
    }
}

impl Landmarks {
    pub fn new(direction: Direction, budget: &Budget) -> Self {
        Self {
            direction,
            period: 1,
            tables: Vec::new(),
            stretches: Vec::new(),
            irregular: Vec::new(),
            room: MAX_WRITTEN_OUT,
            budget: budget.clone(),
        }
    }

    /// Marks coordinates as unlike their surroundings. A direction that runs backwards is turned round only in
    /// [`Landmarks::classes`].
    pub fn add_stretch(&mut self, stretch: Interval) {
        self.stretches.push(stretch);
    }

    /// Marks each of these coordinates as unlike any other.
    pub fn add_irregular(&mut self, stretch: Interval) -> Result<(), Unfit> {
        if stretch.size() > MAX_IRREGULAR {
            return Err("the rules keep changing along the way");
        }
        self.irregular.push(stretch);
        Ok(())
    }

    fn reads_column(&self, expr: &Expr) -> bool {
        expr.reads.intersects(Reads::HERE | Reads::NEXT | Reads::STEPS)
            && self.direction.leaves().iter().any(|leaf| expr.uses(leaf))
    }

    /// The factor of the column, and the rest, which must not read it.
    fn split(&self, mut linear: Linear) -> Option<(i64, Linear)> {
        let is_column = |term: &Expr| self.direction.leaves().contains(&term.op);
        let columns: Vec<_> = linear.terms.extract_if(.., |(term, _)| is_column(term)).collect();
        let [(_, factor)] = columns[..] else { return None };
        (!linear.terms.iter().any(|(term, _)| self.reads_column(term))).then_some((factor, linear))
    }

    /// Marks wherever a rule may change with the column; it fails if that is nearly everywhere.
    pub fn add_rule(&mut self, rule: &Expr, ranges: &Ranges) -> Result<(), Unfit> {
        let mut outcome = Ok(());
        rule.walk(|part| match outcome.is_ok().then(|| self.add_part(part, ranges)) {
            Some(Ok(settled)) => !settled,
            Some(Err(reason)) => {
                outcome = Err(reason);
                false
            }
            None => false,
        });
        outcome
    }

    /// Marks what one node reads of the column: a table, a comparison, a remainder or a comprehension. It returns
    /// whether that accounts for the nodes below too.
    fn add_part(&mut self, part: &Expr, ranges: &Ranges) -> Result<bool, Unfit> {
        if !part.reads.intersects(Reads::HERE | Reads::NEXT | Reads::STEPS) {
            return Ok(true);
        }
        if self.direction.leaves().contains(&part.op) {
            return Err("the rules keep changing along the way");
        }

        let is_safe = || !ranges.can_fail(part);
        if table(part).is_some() {
            let mut readers = part.args.iter().enumerate().filter(|(_, arg)| self.reads_column(arg));
            if let (Some((index, arg)), None) = (readers.next(), readers.next())
                && let Some((1, Linear { constant, terms })) = self.split(Linear::of(arg))
                && terms.is_empty()
                && is_safe()
            {
                if !self.tables.iter().any(|known| known.0.op == part.op && (known.1, known.2) == (index, constant)) {
                    self.tables.push((part.clone(), index, constant));
                }
                return Ok(true);
            }
        } else if let Some((factor, rest)) = Linear::of_comparison(part).and_then(|(linear, _)| self.split(linear))
            && is_safe()
        {
            // The two sides can be equal only between these columns.
            let [a, b] = ranges.of(&rest.to_expr()).wide().map(|rest| -rest / i128::from(factor));
            let doubt = Interval::clamped(a.min(b) - 1, a.max(b) + 1);
            self.stretches.push(Interval::new(i64::MIN, doubt.low));
            return self.add_irregular(doubt).map(|()| true);
        } else if part.op == Op::Arithmetic(Arithmetic::Remainder)
            && let Some(divisor) = part.args[1].as_integer().map(i64::unsigned_abs)
            && part.args[0].ty.is_scalar()
            && self.split(Linear::of(&part.args[0])).is_some()
            && is_safe()
        {
            let period = (self.period as u64 / gcd(self.period as u64, divisor)).saturating_mul(divisor);
            if period > MAX_PERIOD {
                return Err("the rules repeat only after very many steps");
            }
            self.period = period.max(1) as i64;
            return Ok(true);
        } else if let (Op::Comprehension(variables), [list, rest @ ..]) = (&part.op, &part.args[..])
            && let ([variable], Some(Value::List(values))) = (&variables[..], list.as_constant())
            && values.len() <= self.room
            && self.reads_column(part)
        {
            self.room -= values.len();
            for (value, rule) in values.iter().flat_map(|value| rest.iter().map(move |rule| (value.clone(), rule))) {
                let value = Expr::constant(value, list.ty.element(), list.span);
                let rule = rule
                    .replace(Reads::VARIABLE, &mut |leaf| (leaf.op == Op::Variable(*variable)).then(|| value.clone()));
                self.add_rule(&Folder::new(&self.budget).fold(&rule), ranges)?;
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// About how many times the rules change.
    pub fn count(&self) -> f64 {
        let sets = self.tables.iter().filter_map(|(lookup, ..)| table(lookup));
        let listed: usize = sets.map(|(set, _)| set.points().len() + set.boxes.len()).sum();
        2.0 * (listed + self.stretches.len()) as f64 + self.irregular.iter().map(|at| at.size() as f64).sum::<f64>()
    }

    /// Sorts the columns into classes. A column's class is the set of features that lie on it, and a feature is all
    /// that tells a stretch from others.
    pub fn classes(&self, barred: Option<&CellSet>, budget: &Budget) -> Fallible<ColumnClasses> {
        let edges = barred.filter(|_| self.direction.axis().is_some());
        let changes = self.count() as u64 + edges.map_or(0, |edges| 2 * edges.points().len() as u64);
        let mut memory = budget.reserve(changes.saturating_mul(96), "the places where the rules change")?;
        let mut events = self.events(edges, budget)?;
        events.sort_unstable();

        let mut meter = budget.meter();
        let (mut present, mut classes) = (BTreeMap::new(), FxHashMap::from_iter([(Vec::new(), 0)]));
        let mut runs = vec![(i64::MIN, 0)];
        for together in events.chunk_by(|a, b| a.0 == b.0) {
            for &(_, feature, change) in together {
                let count: &mut i32 = present.entry(feature).or_default();
                *count += change;
                if *count == 0 {
                    present.remove(&feature);
                }
            }

            let fresh = classes.len() as u32;
            let class = *classes.entry(present.keys().copied().collect::<Vec<u32>>()).or_insert(fresh);
            if class == fresh {
                memory.grow(4 * present.len() as u64)?;
            }
            if runs.last().is_some_and(|&(_, last)| last != class) {
                runs.push((together[0].0, class));
            }
            meter.spend(CHANGE_WORK + present.len() as u64)?;
        }
        Ok(ColumnClasses { runs, _memory: memory })
    }

    /// Lists where each feature begins and ends, as a column, the feature's number, and 1 or -1.
    ///
    /// A feature is written as integers. The first is the number of its table, or else says what kind it is.
    fn events(&self, edges: Option<&CellSet>, budget: &Budget) -> Fallible<Vec<(i64, u32, i32)>> {
        const STRETCH: i64 = -1;
        const IRREGULAR: i64 = -2;
        const EDGE: i64 = -3;

        let mut meter = budget.meter();
        let (mut features, mut events) = (FxHashMap::<Vec<i64>, u32>::default(), Vec::new());
        let mut mark = |feature: Vec<i64>, stretch: Interval| {
            let fresh = features.len() as u32;
            let (feature, columns) = (*features.entry(feature).or_insert(fresh), self.direction.columns(stretch));
            if !stretch.is_empty() {
                events.push((columns.low, feature, 1));
                events.extend(columns.high.checked_add(1).map(|after| (after, feature, -1)));
            }
        };

        (0..).zip(&self.stretches).for_each(|(index, &stretch)| mark(vec![STRETCH, index], stretch));
        self.irregular
            .iter()
            .flat_map(|at| at.low..=at.high)
            .for_each(|at| mark(vec![IRREGULAR, at], Interval::point(at)));

        // The column is left out of each feature, so that like edges and cells in different columns are the same
        // feature.
        for (edge, axis) in edges.iter().flat_map(|edges| edges.points()).zip(self.direction.axis().into_iter().cycle())
        {
            meter.spend(CHANGE_WORK)?;
            let (mut feature, other) = ([edge, &[EDGE]].concat(), axis + edge.len() / 2);
            (feature[axis], feature[other]) = (0, edge[other].wrapping_sub(edge[axis]));
            feature.reverse();
            mark(feature, Interval::point(edge[axis]));
        }

        for (index, (lookup, axis, shift)) in (0..).zip(&self.tables) {
            let Some((set, values)) = table(lookup) else { continue };
            let mut mark_box = |low: &[i64], high: &[i64], value: i64| {
                let mut feature = [&[index, value], low, high].concat();
                (feature[2 + axis], feature[2 + low.len() + axis]) = (0, 0);
                let [first, last] = [low, high].map(|corner| i128::from(corner[*axis]) - i128::from(*shift));
                mark(feature, Interval::clamped(first, last));
            };
            for (place, point) in set.points().enumerate() {
                let rank = if matches!(lookup.op, Op::Rank(_)) { place as i64 + 1 } else { 0 };
                meter.spend(CHANGE_WORK)?;
                mark_box(point, point, values.map_or(rank, |values| values[place]));
            }
            set.boxes.iter().for_each(|part| mark_box(&part.low, &part.high, 0));
        }
        Ok(events)
    }
}

impl ColumnClasses {
    /// What a move of up to `reach` columns can see from `column`, as runs of classes; and the last column from which
    /// it sees the same.
    pub fn view(&self, column: i64, reach: i64) -> (Vec<(i64, u32)>, i64) {
        let next = self.runs.partition_point(|&(first, _)| first <= column);
        let ahead = self.runs[next..].iter().take_while(|(first, _)| first.abs_diff(column) <= reach as u64);
        let mut view = vec![(0, self.runs[next - 1].1)];
        view.extend(ahead.map(|&(first, class)| (first - column, class)));
        (view, self.runs.get(next).map_or(i64::MAX, |(first, _)| first.saturating_sub(reach + 1).max(column)))
    }
}
