//! Depth-first search of a chart.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::chart::{Arc, Chart, NONE};
use super::symmetry::Symmetries;
use super::tree::Cursor;
use crate::engine::common::job::Stop;

/// Remembers what a path has used.
pub(super) trait Trail {
    /// Takes the arc, unless that breaks the rule or plainly leads nowhere.
    fn push(&mut self, arc: Arc) -> bool;
    fn pop(&mut self);
    /// Whether the path has stood on every mandatory cell.
    fn is_complete(&self) -> bool;
}

pub(super) struct Dive<'a, T> {
    chart: &'a Chart,
    symmetries: &'a Symmetries,
    /// Paths whose rank is this or more no longer matter.
    bar: &'a AtomicU32,
    trail: T,
    node: u32,
    arcs: Range<usize>,
    above: Vec<u32>,
    /// For each outcome.
    pub counts: Vec<u128>,
}

impl<'a, T: Trail> Dive<'a, T> {
    pub fn new(chart: &'a Chart, symmetries: &'a Symmetries, bar: &'a AtomicU32, trail: T) -> Self {
        let counts = vec![0; chart.outcomes.len()];
        Self { chart, symmetries, bar, trail, node: 0, arcs: chart.arcs_of(0), above: Vec::new(), counts }
    }
}

impl<T: Trail> Cursor for Dive<'_, T> {
    #[inline(always)]
    fn options(&mut self) -> Result<usize, Stop> {
        Ok(self.arcs.len())
    }

    #[inline(always)]
    fn enter(&mut self, option: usize) -> Result<bool, Stop> {
        let arc = self.chart.arcs[self.arcs.start + option];
        if self.chart.nodes[arc.to as usize].hope >= self.bar.load(Relaxed) || !self.trail.push(arc) {
            return Ok(false);
        }
        self.above.push(self.node);
        (self.node, self.arcs) = (arc.to, self.chart.arcs_of(arc.to));
        Ok(true)
    }

    #[inline(always)]
    fn leave(&mut self) {
        self.trail.pop();
        self.node = self.above.pop().unwrap_or(0);
        self.arcs = self.chart.arcs_of(self.node);
    }

    #[inline(always)]
    fn record(&mut self, times: u64) -> Result<(), Stop> {
        let outcome = self.chart.nodes[self.node as usize].outcome;
        if outcome != NONE && self.trail.is_complete() {
            if self.counts[outcome as usize] == 0 {
                self.bar.fetch_min(self.chart.bar_after(outcome), Relaxed);
            }
            self.counts[outcome as usize] += u128::from(times);
        }
        Ok(())
    }

    fn symmetries(&self) -> usize {
        self.symmetries.images.len()
    }

    fn image(&self, symmetry: usize, option: usize) -> usize {
        self.symmetries.images[symmetry][self.arcs.start + option] as usize - self.arcs.start
    }
}

/// A flag for each cell or edge, and no looking ahead.
pub(super) struct Flags<'a> {
    chart: &'a Chart,
    used: Vec<bool>,
    /// Each mark in use, and how many mandatory cells were missing before it.
    taken: Vec<(u32, u64)>,
    missing: u64,
}

impl<'a> Flags<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        Self { chart, used: vec![false; chart.marks], taken: Vec::new(), missing: chart.mandatory_cells }
    }
}

impl Trail for Flags<'_> {
    #[inline(always)]
    fn push(&mut self, arc: Arc) -> bool {
        if std::mem::replace(&mut self.used[arc.mark as usize], true) {
            return false;
        }
        self.taken.push((arc.mark, self.missing));
        if self.missing > 0 && arc.mark != Arc::UNMARKED {
            self.missing -= u64::from(self.chart.mandatory[self.chart.nodes[arc.to as usize].cell as usize]);
        }
        true
    }

    #[inline(always)]
    fn pop(&mut self) {
        if let Some((mark, missing)) = self.taken.pop() {
            (self.used[mark as usize], self.missing) = (false, missing);
        }
    }

    #[inline(always)]
    fn is_complete(&self) -> bool {
        self.missing == 0
    }
}
