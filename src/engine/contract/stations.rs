//! The points at which paths start, end or differ from free walks, in an order that every move follows.

use rustc_hash::FxHashMap;

use super::exceptions;
use super::lattice::{narrowed, too_far};
use super::problem::{Endpoints, LatticeProblem};
use crate::diagnostic::Fallible;
use crate::engine::common::costs::contract::POINT_WORK;
use crate::engine::common::job::Stop;
use crate::expr::{CellSet, Expr, Value};
use crate::host::{Budget, Meter, Reservation, sorted_order};
use crate::plan::{Walker, level_of};

/// On one point they act in this order: a start is spared what its cell does to arrivals, and a move leaves after both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    StartBox,
    Blocked,
    Marked,
    /// A start, with its index among the seeds.
    Start(usize),
    /// One of the plan's moves, which is barred here or else follows its marked rule.
    Move {
        by: usize,
        barred: bool,
    },
    End,
    EndBox,
    Anywhere,
}

#[derive(Clone, Copy)]
pub(super) struct Station {
    pub kind: Kind,
    /// No walk leads from one station to another of the same group, unless that is 0.
    pub group: usize,
    /// Where its point begins among the numbers.
    point: usize,
    /// Where the places begin at which paths come in and go out. Those of a box are two opposite corners.
    places: [usize; 2],
}

pub(super) struct Stations {
    pub list: Vec<Station>,
    /// The weight and registers of each start.
    pub seeds: Vec<(Value, Vec<i64>)>,
    /// All points and places, end to end.
    numbers: Vec<i64>,
    point_width: usize,
    place_width: usize,
    /// The number of each coset that has a start; no other can be reached.
    cosets: FxHashMap<Vec<i128>, i64>,
    memory: Reservation,
}

impl Kind {
    pub fn receives(self) -> bool {
        !matches!(self, Self::StartBox | Self::Start(_))
    }

    pub fn sends(self) -> bool {
        self < Self::End
    }

    pub fn is_point(self) -> bool {
        !matches!(self, Self::StartBox | Self::EndBox | Self::Anywhere)
    }
}

impl Stations {
    pub fn new(problem: &LatticeProblem<'_>, budget: &Budget) -> Result<Self, Stop> {
        let mut stations = Self {
            list: Vec::new(),
            seeds: Vec::new(),
            numbers: Vec::new(),
            point_width: problem.potential.factors.len(),
            place_width: 1 + problem.lattice.counts + problem.barriers.count(),
            cosets: FxHashMap::default(),
            memory: budget.empty_reservation("the special cells"),
        };
        let meter = &mut budget.meter();
        stations.add_starts(problem, budget, meter)?;
        stations.add_exceptions(problem, budget, meter)?;
        stations.add_ends(problem, budget, meter)?;

        // Without a relation every walk raises the counts, and their order keeps close stations together.
        let rank = |station: &Station| i8::from(station.kind > Kind::End) - i8::from(station.kind == Kind::StartBox);
        let level = |station: &Station| level_of(&problem.potential.factors, stations.point(station));
        let compare = |a: usize, b: usize| {
            let (a, b) = (&stations.list[a], &stations.list[b]);
            let position = || match problem.lattice.relation {
                None => stations.inlet(a).cmp(stations.inlet(b)),
                Some(_) => level(a).cmp(&level(b)),
            };
            rank(a).cmp(&rank(b)).then_with(position).then(a.kind.cmp(&b.kind))
        };
        let order = sorted_order(stations.list.len(), &compare, budget)?;
        let _memory = budget.reserve(size_of_val(&stations.list[..]) as u64, "sorting the special cells")?;
        Ok(Self { list: order.into_iter().map(|place| stations.list[place]).collect(), ..stations })
    }

    pub fn point(&self, station: &Station) -> &[i64] {
        &self.numbers[station.point..][..self.point_width]
    }

    #[inline]
    pub fn inlet(&self, station: &Station) -> &[i64] {
        &self.numbers[station.places[0]..][..self.place_width]
    }

    #[inline]
    pub fn outlet(&self, station: &Station) -> &[i64] {
        &self.numbers[station.places[1]..][..self.place_width]
    }

    pub fn cosets(&self) -> usize {
        self.cosets.len()
    }

    fn add_starts(&mut self, problem: &LatticeProblem<'_>, budget: &Budget, meter: &mut Meter) -> Result<(), Stop> {
        if let Endpoints::Box(starts) = &problem.starts {
            return self.add(problem, Kind::StartBox, 0, [&starts.low, &starts.high]);
        }

        let (axes, mut points) = (problem.plan.axes(), Vec::new());
        Walker::new(problem.plan, budget).starts(|start| {
            self.memory.grow(128 + 8 * start.state.len() as u64)?;
            points.extend_from_slice(&start.state[..self.point_width]);
            self.seeds.push((start.weight.clone(), start.state[axes + 1..].to_vec()));
            Ok(())
        })?;
        let mut points = points.chunks_exact(self.point_width).enumerate();
        points.try_for_each(|(seed, point)| {
            meter.spend(POINT_WORK)?;
            self.add(problem, Kind::Start(seed), 0, [point; 2])
        })
    }

    fn add_ends(&mut self, problem: &LatticeProblem<'_>, budget: &Budget, meter: &mut Meter) -> Result<(), Stop> {
        let plan = problem.plan;
        let times = plan.length.map_or(0..=0, |length| length.least.max(0)..=length.most);
        match &problem.ends {
            Endpoints::Box(ends) => self.add(problem, Kind::EndBox, 0, [&ends.low, &ends.high]),
            Endpoints::Anywhere(moves) => (moves.low..=moves.high).try_for_each(|moves| {
                // Any point that a walk can be on will stand for all.
                let start = plan.start_box().low.into_iter().chain([0]);
                let point = start
                    .zip(&problem.rules.fixed_moves[0].offset)
                    .map(|(at, part)| at.wrapping_add(part.wrapping_mul(moves)));
                let point = self.push(point)?;
                self.memory.make_room(&mut self.list, 1)?;
                self.list.push(Station { kind: Kind::Anywhere, group: 0, point, places: [point; 2] });
                self.push(std::iter::repeat_n(0, self.place_width))?;
                Ok(meter.spend(POINT_WORK)?)
            }),
            Endpoints::Cells(candidates) => {
                let mut ends = CellSet::new(plan.axes(), 0);
                let test = Expr::all([plan.blocked.negated(), plan.end.clone()]);
                candidates.each(&test, budget, |cell| self.collect(problem, cell, &mut ends))?;
                ends.points().try_for_each(|cell| self.add_at(problem, Kind::End, 0, cell, times.clone(), meter))
            }
        }
    }

    fn add_exceptions(&mut self, problem: &LatticeProblem<'_>, budget: &Budget, meter: &mut Meter) -> Result<(), Stop> {
        let mut special = CellSet::new(problem.plan.axes(), 0);
        for (candidates, test) in &problem.obstacles.cells {
            candidates.each(test, budget, |cell| self.collect(problem, cell, &mut special))?;
        }
        let blocked = special.points().len();
        problem.rules.cells.each(&Expr::truth(true), budget, |cell| self.collect(problem, cell, &mut special))?;

        let last = problem.plan.length.map_or(0, |length| length.most);
        let add = &mut |kind, group, cell: &[i64]| self.add_at(problem, kind, group, cell, 0..=last, meter);
        exceptions::at_cells(problem, &special, blocked, add)?;
        exceptions::at_barred_edges(problem, budget, add)?;
        exceptions::at_boxes(problem, budget, add)
    }

    /// Adds the cell to `cells` unless a wall or a box covers it.
    fn collect(&mut self, problem: &LatticeProblem<'_>, cell: &[i64], cells: &mut CellSet) -> Fallible<()> {
        if problem.obstacles.is_clear(cell) && cells.insert(cell).1 {
            self.memory.grow(16 * cell.len() as u64 + 16)?;
        }
        Ok(())
    }

    /// Adds a station on this cell after each of these numbers of moves, or just one without a `length`.
    fn add_at(
        &mut self,
        problem: &LatticeProblem<'_>,
        kind: Kind,
        group: usize,
        cell: &[i64],
        times: std::ops::RangeInclusive<i64>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        for time in times {
            let point: Vec<_> = cell.iter().copied().chain([time]).take(self.point_width).collect();
            let mut onward = point.clone();
            if let Kind::Move { by, .. } = kind {
                onward.iter_mut().zip(&problem.rules.fixed_moves[by].offset).for_each(|(at, part)| *at += part);
            }
            self.add(problem, kind, group, [&point, &onward])?;
            meter.spend(POINT_WORK)?;
        }
        Ok(())
    }

    /// Adds a station, unless no walk from a start to an end can touch it.
    fn add(&mut self, problem: &LatticeProblem<'_>, kind: Kind, group: usize, points: [&[i64]; 2]) -> Result<(), Stop> {
        if !points.iter().all(|point| problem.potential.span.contains(&level_of(&problem.potential.factors, point)))
            && kind.is_point()
        {
            return Ok(());
        }

        let Some(inlet) = self.place(problem, points[0], !kind.receives())? else { return Ok(()) };
        let outlet = if points[0] == points[1] { None } else { self.place(problem, points[1], false)? };
        let point = self.push(points[0].iter().copied())?;
        self.memory.make_room(&mut self.list, 1)?;
        self.list.push(Station { kind, group, point, places: [inlet, outlet.unwrap_or(inlet)] });
        Ok(())
    }

    /// Stores the place of a point, and gives where it begins; `None` if its coset has no start.
    fn place(&mut self, problem: &LatticeProblem<'_>, point: &[i64], is_start: bool) -> Result<Option<usize>, Stop> {
        let (coset, counts) = problem.lattice.locate(point).ok_or_else(too_far)?;
        let fresh = self.cosets.len() as i64;
        let known =
            if is_start { Some(*self.cosets.entry(coset).or_insert(fresh)) } else { self.cosets.get(&coset).copied() };
        let Some(coset) = known else { return Ok(None) };
        let heights = problem.barriers.heights(point).into_iter().map(narrowed);
        let (counts, heights) = counts.zip(heights.collect::<Option<Vec<_>>>()).ok_or_else(too_far)?;
        Ok(Some(self.push([coset].into_iter().chain(counts).chain(heights))?))
    }

    fn push(&mut self, numbers: impl Iterator<Item = i64>) -> Fallible<usize> {
        self.memory.make_room(&mut self.numbers, self.place_width + self.point_width)?;
        let at = self.numbers.len();
        self.numbers.extend(numbers);
        Ok(at)
    }
}
