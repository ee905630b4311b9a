//! A problem in one layout, as planes of positions and the edges between them.
//!
//! The first planes hold the states. A transition without loops is an edge. One with loops is a window, which has
//! planes of its own; or an edge for each value; or, failing those, a **fan** that takes its values in lanes.

mod carriers;
mod cases;
mod strides;
mod window;

use super::formula::{self, Cut, combine, coordinate, reads, substitute};
use super::layout::Layout;
use super::problem::{Factor, Problem, Transition};
use crate::engine::common::costs::scan as cost;
use crate::engine::common::job::Stop;
use crate::expr::{Comparison, Expr, Folder, Interval, Op, Ranges};
use crate::host::Budget;
use carriers::{Carrier, Entry, Outlet};
use cases::{Along, pieces};
pub(super) use window::Keys;
use window::Window;

const MAX_EDGES: usize = 20_000;
/// A loop of no more values than this is an edge for each.
const FEW_VALUES: u128 = 4;
/// So is one of this many, if it is no window.
const SOME_VALUES: u128 = 16;
/// And one of this many, if whole rows then move at once.
const MANY_VALUES: u128 = 512;

pub(super) struct Network {
    pub planes: Vec<Plane>,
    pub edges: Vec<Edge>,
    /// The ranges of the coordinates, with their signs.
    pub ranges: Ranges,
}

#[derive(Default)]
pub(super) struct Plane {
    /// Paths are dropped where this does not hold.
    pub gate: Option<Expr>,
    pub relay: Option<Relay>,
    /// Whether its paths, which all come from earlier rows, are also on every earlier lane.
    pub runs_back: bool,
    pub start: Option<Factor>,
    pub end: Option<Factor>,
    pub checks: Vec<Expr>,
}

/// What a plane holds in place of the paths that arrive on a position.
#[derive(Clone, PartialEq)]
pub(super) enum Relay {
    /// Those of the last so many lanes.
    Sliding(usize),
    /// Those that have not yet passed their own number of lanes, which is at most the second part.
    Spans(Expr, usize),
    /// Those so far whose keys suit the position: in its row or, if the flag is set, along the last outer coordinate.
    Hub(Keys, bool),
}

pub(super) struct Edge {
    pub from: usize,
    /// The number of the plane that it leads to.
    pub into: Expr,
    /// Its guards keep it inside the box. It has one loop if it is a fan.
    pub transition: Transition,
    pub is_negative: bool,
    /// Bounds on what it adds to each coordinate.
    pub shifts: Vec<Interval>,
    /// The ranges where it is taken.
    pub ranges: Ranges,
}

struct Builder<'a> {
    layout: &'a Layout,
    budget: &'a Budget,
    folder: Folder,
    ranges: Ranges,
    axes: usize,
    can_subtract: bool,
    takes_products: bool,
    /// How many more edges it may look at.
    patience: usize,
    planes: Vec<Plane>,
    edges: Vec<Edge>,
    carriers: Vec<(CarrierKey, usize)>,
    /// For each plane of states, the condition that its cell is not blocked.
    unblocked: Vec<Expr>,
}

impl Network {
    /// `can_subtract` says whether paths can be taken out of a sum again, and `takes_products` whether only their least
    /// cost matters. It gives up after `patience` edges.
    pub fn new(
        problem: &Problem,
        layout: &Layout,
        (can_subtract, takes_products): (bool, bool),
        patience: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut ranges = problem.ranges.clone();
        ranges.registers[..layout.sides.len()].copy_from_slice(&layout.sides);
        let (planes, edges, carriers, unblocked) = Default::default();
        let mut builder = Builder {
            layout,
            budget,
            folder: Folder::new(budget),
            ranges,
            axes: problem.axes,
            can_subtract,
            takes_products,
            patience: patience.min(MAX_EDGES),
            planes,
            edges,
            carriers,
            unblocked,
        };

        (layout.planes() as usize * problem.transitions.len() <= builder.patience).then_some(()).ok_or(TOO_MANY)?;
        let mut transitions = Vec::new();
        for plane in 0..layout.planes() as usize {
            let mut state = vec![0; layout.sides.len()];
            layout.spell(&layout.inner, plane as u64, &mut state);
            let value = |index: usize| match *layout.signs.get(index)? {
                sign if layout.inner.contains(&index) => Some(Expr::integer(sign * state[index])),
                sign => (sign < 0).then(|| combine(&[(&coordinate(index), -1)], 0)),
            };
            let mut placed = |expr: &Expr| builder.folder.fold(&substitute(expr, &value));

            for transition in &problem.transitions {
                let mut transition = transition.map(&mut placed);
                transition.to.iter_mut().zip(&layout.signs).for_each(|(to, sign)| *to = combine(&[(to, *sign)], 0));
                transitions.push((plane, transition));
            }
            let (start, checks) = (
                problem.start.as_ref().map(|it| it.map(&mut placed)),
                problem.checks.iter().map(&mut placed).collect(),
            );
            let end = problem.end.map(&mut placed);
            let [gate, unblocked] = [&problem.open, &problem.blocked.negated()].map(placed);
            builder.planes.push(Plane { gate: Some(gate), start, end: Some(end), checks, ..Plane::default() });
            builder.unblocked.push(unblocked);
        }

        // Nothing leaves a plane that no path may be in.
        transitions.retain(|(plane, _)| !builder.planes[*plane].gate.as_ref().is_some_and(Expr::is_false));
        transitions.into_iter().try_for_each(|(plane, transition)| builder.add(plane, transition))?;
        Ok(Self { planes: builder.planes, edges: builder.edges, ranges: builder.ranges })
    }
}

const TOO_MANY: &str = "it has too many different moves";

impl Builder<'_> {
    fn simplify(&mut self, expr: &Expr) -> Expr {
        self.folder.simplify(expr, &self.ranges)
    }

    fn spend(&mut self) -> Result<(), Stop> {
        self.patience = self.patience.checked_sub(1).ok_or(TOO_MANY)?;
        Ok(self.budget.spend(cost::ANALYSIS)?)
    }

    fn add(&mut self, from: usize, mut transition: Transition) -> Result<(), Stop> {
        if reads(&transition.check) & transition.variables() == 0 {
            self.planes[from].checks.push(std::mem::replace(&mut transition.check, Expr::truth(true)));
        }
        transition.tighten(&self.ranges);
        let Some(first) = transition.loops.first() else {
            return self.add_edge(Entry { from, transition, is_negative: false }, None);
        };
        let Some(ranges) = transition.ranges(&self.ranges) else {
            return Ok(transition.check.is_true().then_some(()).ok_or("a rule in a loop can fail")?);
        };

        // A check may fail where a guard would not hold, so then no guard narrows the loop.
        let checked = !transition.check.is_true();
        let values = if checked { transition.looping(&self.ranges) } else { ranges.clone() }.registers[first.variable];
        let is_slide = transition.is_blockable && transition.loops.len() == 1;
        if (values.size() > FEW_VALUES || is_slide) && !checked && self.add_windows(from, &transition)? {
            return Ok(());
        }
        if is_slide {
            return Err("a slide that a blocked cell can end has a rule that reads both its ends".into());
        }

        let shifts = transition.shifts(&self.layout.sides, &ranges);
        let leaves_its_row = self.layout.outer.iter().any(|index| !shifts[*index].contains(0));
        let (lane, own) = (self.layout.lane, 1 << first.variable);
        let is_mixed = |expr: &Expr| reads(expr) & own != 0 && reads(expr) >> lane & 1 == 1;
        let is_alike = !transition.factor.exprs().any(|it| is_mixed(it) && Cut::of(it, lane, &ranges).is_none())
            && !is_mixed(&transition.shift(lane));
        let most = if leaves_its_row && is_alike { MANY_VALUES } else { SOME_VALUES };
        if transition.loops.len() == 1 && values.size() > most {
            let (windows, others) =
                if checked { None } else { self.by_stride(&transition)? }.unwrap_or((Vec::new(), transition));
            windows.into_iter().try_for_each(|window| self.add(from, window))?;
            let falls = window::slopes(&others, 0).is_some_and(|slopes| slopes[lane].as_integer() == Some(-1));
            let others = if falls { others.reversed(0, &mut self.folder) } else { others };
            return self.add_edge(Entry { from, transition: others, is_negative: false }, None);
        }

        (values.size() <= self.patience as u128).then_some(()).ok_or(TOO_MANY)?;
        for value in (values.low..=values.high).map(Expr::integer) {
            let mut single = transition.at(0, &value, &mut self.folder);
            single.factor.guards.extend(transition.loops[0].holds(&value));
            self.spend()?;
            self.add(from, single)?;
        }
        Ok(())
    }

    /// Adds the transition as windows, whole or piece by piece; `false` if that cannot be done, and nothing is added.
    fn add_windows(&mut self, from: usize, transition: &Transition) -> Result<bool, Stop> {
        let mut attempts = vec![vec![(transition.clone(), false)]];

        // The paths onto another key are all paths, less those onto the same one.
        let differs =
            |guard: &Expr| guard.op == Op::Compare(Comparison::NotEqual) && window::joins_both_ends(transition, guard);
        if let Some(place) = transition.factor.guards.iter().position(differs).filter(|_| self.can_subtract) {
            let (mut all, mut same) = (transition.clone(), transition.clone());
            same.factor.guards[place] = all.factor.guards.remove(place).negated();
            attempts.push(vec![(all, false), (same, true)]);
        }
        attempts.push(
            pieces(transition, Along::Loops, &self.ranges, &mut self.folder)
                .into_iter()
                .map(|it| (it, false))
                .collect(),
        );

        let before = (self.planes.len(), self.edges.len(), self.carriers.len());
        for attempt in attempts {
            let mut succeeds = true;
            for (piece, is_negative) in attempt {
                let window =
                    succeeds.then(|| Window::of(&piece, self.layout, &self.ranges, &mut self.folder)).flatten();
                succeeds = window.map_or(Ok(false), |window| self.add_window(from, &window, is_negative))?;
            }
            if succeeds {
                return Ok(true);
            }
            self.planes.truncate(before.0);
            self.edges.truncate(before.1);
            self.carriers.truncate(before.2);
        }
        Ok(false)
    }

    /// The number of the plane of states that the transition leads to.
    fn plane_of(&mut self, transition: &Transition) -> Expr {
        let strides = self.layout.strides(&self.layout.inner);
        let parts: Vec<_> = strides.iter().map(|(index, stride)| (&transition.to[*index], *stride)).collect();
        let first = strides.iter().map(|(index, stride)| self.layout.sides[*index].low * stride).sum::<i64>();
        self.simplify(&combine(&parts, -first))
    }

    /// Adds an edge, or a fan, into this plane or else into that of the state reached.
    fn add_edge(&mut self, Entry { from, transition, is_negative }: Entry, into: Option<usize>) -> Result<(), Stop> {
        self.spend()?;
        let is_straight =
            !transition.loops.is_empty() || reads(&transition.shift(self.layout.lane)) >> self.layout.lane & 1 == 0;
        let along = Along::Lane(self.layout.lane);
        for mut piece in
            if is_straight { vec![transition] } else { pieces(&transition, along, &self.ranges, &mut self.folder) }
        {
            let Some(ranges) = piece.ranges(&self.ranges) else { continue };
            let shifts = piece.shifts(&self.layout.sides, &ranges);
            if shifts.iter().any(|shift| shift.is_empty()) && piece.check.is_true() {
                continue;
            }

            // Bounds of the cell cut a fan even if it has a check, which then looks only at moves that land.
            let looping = piece.looping(&self.ranges);
            for (place, bound) in piece.inside(&self.layout.sides).into_iter().enumerate() {
                let cut = piece
                    .loops
                    .first()
                    .filter(|_| place < 2 * self.axes)
                    .and_then(|each| Cut::of(&bound, each.variable, &ranges));
                match cut {
                    Some(cut) if piece.check.is_true() || !looping.can_fail(&bound) => {
                        piece.loops[0].cut(cut, &looping)
                    }
                    _ => piece.factor.guards.push(bound),
                }
            }
            piece.tighten(&self.ranges);
            piece.factor = piece.factor.map(&mut |expr| formula::tidy(&self.folder.simplify(expr, &looping)));
            let into = into.map_or_else(|| self.plane_of(&piece), |plane| Expr::integer(plane as i64));
            if !piece.factor.is_zero() || !piece.check.is_true() {
                self.edges.push(Edge { from, into, transition: piece, is_negative, shifts, ranges });
            }
        }
        Ok(())
    }
}

/// What tells the planes that carry a range apart.
type CarrierKey = (Carrier, Vec<Expr>, Outlet);
