//! The points at which paths start, end or differ from free walks, in an order that every move follows.

use rustc_hash::FxHashMap;

use super::course::{Course, Terminal};
use super::lattice::{narrowed, too_far};
use super::obstacles::entrances;
use crate::diagnostic::Fallible;
use crate::engine::common::job::Stop;
use crate::engine::common::scan::each_cell;
use crate::expr::{CellSet, Expr, Region, Value};
use crate::host::{Budget, Reservation};
use crate::plan::{Walker, level_of};

/// On one point they act in this order: a start is spared what its cell does to arrivals, and a move leaves after both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    StartBox,
    Blocked,
    Marked,
    /// With its index among the seeds.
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

pub(super) struct Station {
    pub kind: Kind,
    /// No walk leads from one station to another of the same group, unless that is 0.
    pub group: usize,
    point: usize,
    /// Where paths come in and go out; a box has two opposite corners.
    places: [usize; 2],
}

pub(super) struct Stations {
    pub list: Vec<Station>,
    /// The weight and registers of each start.
    pub seeds: Vec<(Value, Vec<i64>)>,
    /// Points and places, end to end.
    numbers: Vec<i64>,
    point_width: usize,
    place_width: usize,
    /// Those with a start; nothing else can be reached.
    cosets: FxHashMap<Vec<i128>, i64>,
    tried: u64,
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
    pub fn new(course: &Course<'_>, budget: &Budget) -> Result<Self, Stop> {
        let mut stations = Self {
            list: Vec::new(),
            seeds: Vec::new(),
            numbers: Vec::new(),
            point_width: course.progress.factors.len(),
            place_width: 1 + course.lattice.counts + course.barriers.count(),
            cosets: FxHashMap::default(),
            tried: 0,
            memory: budget.empty_reservation("the special cells"),
        };
        stations.add_starts(course, budget)?;
        stations.add_exceptions(course, budget)?;
        stations.add_ends(course, budget)?;
        let mut list = std::mem::take(&mut stations.list);
        let rank = |station: &Station| i8::from(station.kind > Kind::End) - i8::from(station.kind == Kind::StartBox);
        // Without a spare change every walk raises the counts, and this order keeps close stations together.
        if course.lattice.spare.is_none() {
            list.sort_unstable_by_key(|station| (rank(station), stations.inlet(station), station.kind));
        } else {
            let progress = |station: &Station| level_of(&course.progress.factors, stations.point(station));
            list.sort_unstable_by_key(|station| (rank(station), progress(station), station.kind));
        }
        Ok(Self { list, ..stations })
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

    fn add_starts(&mut self, course: &Course<'_>, budget: &Budget) -> Result<(), Stop> {
        if let Terminal::Box(starts) = &course.starts {
            return self.add(course, Kind::StartBox, 0, [&starts.low, &starts.high]);
        }
        let (axes, mut points) = (course.plan.axes(), Vec::new());
        Walker::new(course.plan, budget).starts(|start| {
            self.memory.grow(128 + 8 * start.state.len() as u64)?;
            points.extend_from_slice(&start.state[..self.point_width]);
            self.seeds.push((start.weight.clone(), start.state[axes + 1..].to_vec()));
            Ok(())
        })?;
        let mut points = points.chunks_exact(self.point_width).enumerate();
        points.try_for_each(|(seed, point)| self.add(course, Kind::Start(seed), 0, [point; 2]))
    }

    fn add_ends(&mut self, course: &Course<'_>, budget: &Budget) -> Result<(), Stop> {
        let plan = course.plan;
        let times = plan.length.map_or(0..=0, |length| length.least.max(0)..=length.most);
        match &course.ends {
            Terminal::Box(ends) => self.add(course, Kind::EndBox, 0, [&ends.low, &ends.high]),
            Terminal::Anywhere(moves) => (moves.low..=moves.high).try_for_each(|moves| {
                // Any point that a walk can be on will stand for all.
                let start = plan.starts.intersection(&plan.region).low.into_iter().chain([0]);
                let point = start
                    .zip(&course.rules.strides[0].offset)
                    .map(|(at, part)| at.wrapping_add(part.wrapping_mul(moves)));
                let point = self.push(point)?;
                self.memory.make_room(&mut self.list, 1)?;
                self.list.push(Station { kind: Kind::Anywhere, group: 0, point, places: [point; 2] });
                self.push(std::iter::repeat_n(0, self.place_width))?;
                Ok(budget.check_time()?)
            }),
            Terminal::Cells(listing) => {
                let mut ends = CellSet::new(plan.axes(), 0);
                let test = Expr::all([plan.blocked.negated(), plan.end.clone()]);
                listing.each(&test, budget, |cell| self.collect(course, cell, &mut ends))?;
                ends.points().try_for_each(|cell| self.add_at(course, Kind::End, 0, cell, times.clone(), budget))
            }
        }
    }

    fn add_exceptions(&mut self, course: &Course<'_>, budget: &Budget) -> Result<(), Stop> {
        let (plan, obstacles, strides) = (course.plan, &course.obstacles, &course.rules.strides);
        let mut special = CellSet::new(plan.axes(), 0);
        for (listing, test) in &obstacles.cells {
            listing.each(test, budget, |cell| self.collect(course, cell, &mut special))?;
        }
        let blocked = special.points().len();
        course.rules.cells.each(&Expr::truth(true), budget, |cell| self.collect(course, cell, &mut special))?;
        let last = plan.length.map_or(0, |length| length.most);
        let mut add = |kind, group, cell: &[i64]| self.add_at(course, kind, group, cell, 0..=last, budget);
        let shifted = |cell: &[i64], by: usize, sign: i128| -> Option<Vec<i64>> {
            let moved =
                cell.iter().zip(&strides[by].offset).map(|(&at, &part)| i128::from(at) + sign * i128::from(part));
            let moved: Vec<i64> = moved.map(|at| at.try_into().ok()).collect::<Option<_>>()?;
            obstacles.spare(&moved).then_some(moved)
        };
        let is_barred = |a: &[i64], b: &[i64]| plan.barred.as_ref().is_some_and(|edges| edges.joins(a, b));
        for (index, cell) in special.points().enumerate() {
            if index < blocked || course.rules.on_arrival {
                add(if index < blocked { Kind::Blocked } else { Kind::Marked }, 0, cell)?;
                continue;
            }
            for (by, &[leaving, landing]) in course.rules.sides.iter().enumerate() {
                if leaving && shifted(cell, by, 1).is_some_and(|next| !is_barred(cell, &next)) {
                    add(Kind::Move { by, barred: false }, 0, cell)?;
                }
                let is_new = |before: &Vec<i64>| special.place(before).is_none_or(|other| other >= blocked && !leaving);
                if let Some(before) =
                    shifted(cell, by, -1).filter(|before| landing && is_new(before) && !is_barred(before, cell))
                {
                    add(Kind::Move { by, barred: false }, 0, &before)?;
                }
            }
        }
        for edge in plan.barred.iter().flat_map(|edges| edges.points()) {
            let (a, b) = edge.split_at(plan.axes());
            for (here, next) in [(a, b), (b, a)].into_iter().take(if a == b { 1 } else { 2 }) {
                let joining = |&by: &usize| obstacles.spare(here) && shifted(here, by, 1).as_deref() == Some(next);
                (0..strides.len()).filter(joining).try_for_each(|by| add(Kind::Move { by, barred: true }, 0, here))?;
            }
        }
        for (index, part) in obstacles.boxes.iter().enumerate() {
            let group = if course.is_monotone() { index + 1 } else { 0 };
            let inside = |cell: &[i64]| obstacles.walls.iter().all(|wall| wall.level(cell) >= 0);
            for (by, face) in (0..strides.len()).flat_map(|by| faces(course, part, by).map(move |face| (by, face))) {
                each_cell(&face, |cell| match shifted(cell, by, -1) {
                    Some(before) if obstacles.first_box(cell) == Some(index) && inside(cell) => {
                        add(Kind::Move { by, barred: true }, group, &before)
                    }
                    _ => Ok(budget.check_time()?),
                })?;
            }
        }
        Ok(())
    }

    fn collect(&mut self, course: &Course<'_>, cell: &[i64], cells: &mut CellSet) -> Fallible<()> {
        if course.obstacles.spare(cell) && cells.insert(cell).1 {
            self.memory.grow(16 * cell.len() as u64 + 16)?;
        }
        Ok(())
    }

    /// A station on this cell after each of these numbers of moves, or just one without a `length`.
    fn add_at(
        &mut self,
        course: &Course<'_>,
        kind: Kind,
        group: usize,
        cell: &[i64],
        times: std::ops::RangeInclusive<i64>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        for time in times {
            let point: Vec<_> = cell.iter().copied().chain([time]).take(self.point_width).collect();
            let mut onward = point.clone();
            if let Kind::Move { by, .. } = kind {
                onward.iter_mut().zip(&course.rules.strides[by].offset).for_each(|(at, part)| *at += part);
            }
            self.add(course, kind, group, [&point, &onward])?;
            self.tried += 1;
            if self.tried.is_multiple_of(1024) {
                budget.check_time()?;
            }
        }
        Ok(())
    }

    /// Leaves out a station that no walk from a start to an end can touch.
    fn add(&mut self, course: &Course<'_>, kind: Kind, group: usize, points: [&[i64]; 2]) -> Result<(), Stop> {
        if !points.iter().all(|point| course.progress.span.contains(&level_of(&course.progress.factors, point)))
            && kind.is_point()
        {
            return Ok(());
        }
        let Some(inlet) = self.place(course, points[0], !kind.receives())? else { return Ok(()) };
        let outlet = if points[0] == points[1] { None } else { self.place(course, points[1], false)? };
        let point = self.push(points[0].iter().copied())?;
        self.memory.make_room(&mut self.list, 1)?;
        self.list.push(Station { kind, group, point, places: [inlet, outlet.unwrap_or(inlet)] });
        Ok(())
    }

    fn place(&mut self, course: &Course<'_>, point: &[i64], is_start: bool) -> Result<Option<usize>, Stop> {
        let (coset, counts) = course.lattice.locate(point).ok_or_else(too_far)?;
        let fresh = self.cosets.len() as i64;
        let known =
            if is_start { Some(*self.cosets.entry(coset).or_insert(fresh)) } else { self.cosets.get(&coset).copied() };
        let Some(coset) = known else { return Ok(None) };
        let heights = course.barriers.heights(point).into_iter().map(narrowed);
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

/// The cells of a blocked box that a move enters from the rest of the region.
pub(super) fn faces(course: &Course<'_>, part: &Region, by: usize) -> impl Iterator<Item = Region> + use<> {
    let (offset, region) = (&course.rules.strides[by].offset, &course.plan.region);
    let moved = |corner: &[i64]| corner.iter().zip(offset).map(|(at, part)| at.saturating_add(*part)).collect();
    let landings = Region { low: moved(&region.low), high: moved(&region.high) };
    entrances(part, offset).into_iter().map(move |face| face.intersection(&landings))
}
