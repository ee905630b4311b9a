//! What the rules come to in one row, and in which of its lanes paths can be.

use std::ops::Range;

use crate::engine::scan::program::{Program, Rule};
use crate::engine::scan::stages::{Quantity, Stages};
use crate::expr::{FAULT, Interval};

/// A rule in one row.
#[derive(Clone, Default)]
pub(super) struct Span {
    /// The lanes where it may apply.
    pub lanes: Range<u64>,
    /// Its weight, divisor and cost, if they are the same in all lanes.
    pub uniform: Option<[i64; 3]>,
    pub is_masked: bool,
    /// Whether it leaves the paths that it lets through as they are.
    pub is_unweighted: bool,
}

#[derive(Clone, Default)]
pub(super) struct PlaneInRow {
    pub gate: Span,
    pub start: Span,
    pub end: Span,
}

#[derive(Clone, Default)]
pub(super) struct EdgeInRow {
    pub span: Span,
    /// How far it leads, if it is a shift that is to be made.
    pub ahead: Option<usize>,
}

pub(super) struct Row {
    pub number: u64,
    pub planes: Vec<PlaneInRow>,
    pub edges: Vec<EdgeInRow>,
    /// For each plane, whether an edge takes it unchanged round its whole ring, so that it can simply stay there.
    pub stays: Vec<bool>,
    /// No path is outside these lanes, in this row or an earlier one.
    pub reached: Range<u64>,
    /// The same for the next row.
    later: Range<u64>,
}

impl Span {
    /// `side` has the values that the lanes stand for.
    #[inline]
    pub fn of(rule: &Rule, stages: &Stages<'_>, side: Interval) -> Self {
        if stages.one(rule.guard) != 1 {
            return Self::default();
        }
        let (low, high, parts) = (stages.one(rule.low), stages.one(rule.high), [rule.weight, rule.divisor, rule.cost]);
        let uniform = parts.iter().all(|part| part.is_uniform()).then(|| parts.map(|part| stages.one(part)));
        let has_no_divisor = rule.divisor.is_uniform() && matches!(stages.one(rule.divisor), 0 | FAULT);
        let (first, last) = (low.max(side.low), high.min(side.high));
        if low == FAULT
            || first > last
            || has_no_divisor
            || uniform.is_some_and(|parts| parts.contains(&FAULT))
            || (rule.mask.is_uniform() && stages.one(rule.mask) != 1)
        {
            return Self::default();
        }
        let lanes = first.abs_diff(side.low)..last.abs_diff(side.low) + 1;
        Self { lanes, uniform, is_masked: !rule.mask.is_uniform(), is_unweighted: uniform == Some([1, 1, 0]) }
    }

    /// Its lanes among the `count` from `first` on, counted from there.
    #[inline]
    pub fn within(&self, first: u64, count: usize) -> Range<usize> {
        let place = |lane: u64| lane.saturating_sub(first).min(count as u64) as usize;
        place(self.lanes.start)..place(self.lanes.end)
    }

    #[inline]
    pub fn is_plain(&self) -> bool {
        self.is_unweighted && !self.is_masked
    }
}

impl Row {
    pub fn new(program: &Program) -> Self {
        let (planes, edges) =
            (vec![PlaneInRow::default(); program.planes.len()], vec![EdgeInRow::default(); program.edges.len()]);
        Self { number: 0, stays: vec![false; planes.len()], planes, edges, reached: 0..0, later: 0..0 }
    }

    /// `listed` covers the lanes in which listed paths start.
    pub fn enter(&mut self, number: u64, program: &Program, stages: &Stages<'_>, listed: Range<u64>) {
        let (side, lanes) = (program.layout.sides[program.layout.lane], program.layout.lanes());
        let mut starts = listed;
        for (now, plane) in self.planes.iter_mut().zip(&program.planes) {
            let [gate, start, end] = [&plane.gate, &plane.start, &plane.end].map(|rule| Span::of(rule, stages, side));
            starts = hull(&starts, &start.lanes);
            *now = PlaneInRow { gate, start, end };
        }
        (self.number, self.reached) = (number, hull(&self.later, &starts));
        if self.reached.is_empty() {
            return;
        }
        self.reached.end = if program.moves_in_rows { lanes } else { self.reached.end };
        self.reached.start = if program.planes.iter().any(|plane| plane.runs_back) { 0 } else { self.reached.start };
        self.later = self.reached.clone();

        self.stays.fill(false);
        for (now, edge) in self.edges.iter_mut().zip(&program.edges) {
            let span = if edge.fan.is_some() {
                Span { lanes: 0..lanes, ..Span::default() }
            } else {
                Span::of(&edge.rule, stages, side)
            };
            *now = EdgeInRow { span, ahead: None };
            let leaving = now.span.lanes.start.max(self.reached.start)..now.span.lanes.end.min(self.reached.end);
            if leaving.is_empty() {
                continue;
            }
            let moved = |by: i64| [leaving.start, leaving.end].map(|lane| lane.saturating_add_signed(by).min(lanes));
            let [first, end] = edge.sideways.map_or([0, lanes], |by| moved(stages.one(by)));
            self.later = hull(&self.later, &(first..end));

            let Quantity::Constant(into) = edge.into else { continue };
            let (into, reach) = (into as usize, program.planes[into as usize].reach);
            let ahead = edge.is_shift().then(|| u64::try_from(stages.one(edge.ahead)).ok()).flatten();
            now.ahead = ahead.filter(|ahead| *ahead <= reach).map(|ahead| ahead as usize);

            let is_whole = |span: &Span| span.is_plain() && span.lanes == (0..lanes);
            let is_unchanged = starts.is_empty() && !program.schedule.is_fed[into] && is_whole(&self.planes[into].gate);
            let goes_round = into == edge.from && ahead == Some(reach) && reach >= lanes && !edge.is_negative;
            if goes_round && is_unchanged && is_whole(&now.span) && !std::mem::replace(&mut self.stays[into], true) {
                now.ahead = None;
            }
        }
    }
}

fn hull(a: &Range<u64>, b: &Range<u64>) -> Range<u64> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b.clone(),
        (_, true) => a.clone(),
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}
