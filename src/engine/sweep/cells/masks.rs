//! Turns tests of the cell into the masks of a tile.
//!
//! A word holds one row's bits for 32 consecutive times, so a layer's rows need no transposing, and one vector of
//! words serves a vector of rows 32 times.

use std::ops::Range;

use pulp::Arch;

use super::bits::LayerTest;
use super::code::Mask;
use super::points::Points;
use super::program::Test;
use crate::engine::common::job::Stop;
use crate::engine::sweep::frame::{Frame, Tile};
use crate::engine::sweep::lanes::Words;
use crate::engine::sweep::lookup::Lookup;
use crate::engine::sweep::rule_may_fail;
use crate::expr::{Batch, Expr, LANES, Linear, Op, Ranges, Region, Storage};
use crate::host::Budget;

/// The size of a tile. Its words are ordered by time, then vector, then lane.
#[derive(Clone, Copy)]
pub(super) struct Canvas<'a> {
    pub frame: &'a Frame,
    /// A power of two, as is `length`.
    pub blocks: usize,
    pub lanes: usize,
    pub length: usize,
    pub arch: Arch,
}

impl Canvas<'_> {
    pub fn height(&self) -> usize {
        self.blocks * self.lanes
    }

    fn words(&self) -> usize {
        self.length / 32 * self.height()
    }

    /// The word of a row of the tile at this time.
    #[inline]
    pub fn word(&self, row: usize, time: i64) -> usize {
        let lane = row >> self.blocks.trailing_zeros();
        (time as usize & (self.length - 1)) / 32 * self.height() + (row & (self.blocks - 1)) * self.lanes + lane
    }

    /// Sets the bits of a row at these times.
    fn fill(&self, words: &mut [u32], row: usize, times: Range<i64>) {
        let mut time = times.start;
        while time < times.end {
            let count = (times.end - time).min(32 - time % 32);
            words[self.word(row, time)] |= u32::MAX >> (32 - count) << (time % 32);
            time += count;
        }
    }
}

enum Pattern {
    /// Whether all of the parts must hold, or any.
    Joined(bool, Vec<Pattern>),
    Inside(Region),
    Layer(LayerTest),
    Points(Points),
    /// One of the expressions that are evaluated in batches; `bool` says that only its coordinates matter.
    Evaluated(usize, bool),
}

pub(super) struct Patterns<'a> {
    canvas: Canvas<'a>,
    patterns: Vec<Pattern>,
    evaluated: Vec<Test>,
}

impl<'a> Patterns<'a> {
    pub fn new(tests: &[Test], canvas: Canvas<'a>, region: &Region, budget: &Budget) -> Result<Self, Stop> {
        let mut all = Self { canvas, patterns: Vec::new(), evaluated: Vec::new() };
        for test in tests {
            let test = Test { region: test.region.intersection(region), ..test.clone() };
            let pattern =
                if test.risky { all.evaluated(&test.expr, &test) } else { all.pattern(&test.expr, &test, budget)? };
            let inside = (!test.loose).then_some(Pattern::Inside(test.region));
            all.patterns.push(Pattern::Joined(true, inside.into_iter().chain([pattern]).collect()));
        }
        Ok(all)
    }

    /// Roughly the nanoseconds that these tests take for a cell of the grid.
    pub fn cost(tests: &[Test], axes: usize) -> f64 {
        fn of(expr: &Expr, axes: usize) -> f64 {
            match (Lookup::of(expr, axes).map(|lookup| lookup.source.op.clone()), &expr.op) {
                (Some(Op::Layer(layer)), _) if matches!(layer.storage, Storage::Narrow(_) | Storage::Wide(_)) => 1.5,
                (Some(Op::Layer(layer)), _) if !matches!(layer.storage, Storage::Sparse { .. }) => 0.04,
                (Some(_), _) => 0.01,
                (_, Op::And | Op::Or) if expr.size < 200 => expr.args.iter().map(|arg| of(arg, axes)).sum(),
                _ if expr.args.is_empty() || is_geometric(expr, axes) => 0.01,
                _ => 1.0 + 0.1 * f64::from(expr.size),
            }
        }
        let largest = tests.iter().map(|test| test.region.cells()).max().unwrap_or(1).max(1) as f64;
        let each = |test: &Test| if test.risky { 1.0 + 0.1 * f64::from(test.expr.size) } else { of(&test.expr, axes) };
        tests.iter().map(|test| each(test) * test.region.cells() as f64 / largest).sum()
    }

    fn pattern(&mut self, expr: &Expr, test: &Test, budget: &Budget) -> Result<Pattern, Stop> {
        let axes = self.canvas.frame.axes;
        if let Some(holds) = expr.as_integer() {
            return Ok(Pattern::Joined(holds != 0, Vec::new()));
        }
        if let Some(lookup) = Lookup::of(expr, axes) {
            if let Some(narrow) = lookup.narrow(budget) {
                return Ok(Pattern::Layer(LayerTest::new(narrow)));
            }
            if let Some(points) = Points::new(&lookup, &test.region, &self.canvas, budget)? {
                return Ok(Pattern::Points(points));
            }
        }
        if !matches!(expr.op, Op::And | Op::Or) || expr.size >= 200 {
            return Ok(self.evaluated(expr, test));
        }
        // Questions about the same lookup are answered together.
        let mut groups: Vec<(Option<Expr>, Vec<Expr>)> = Vec::new();
        for part in &expr.args {
            let source = Lookup::of(part, axes).map(|lookup| lookup.source);
            match groups
                .iter_mut()
                .find(|(known, parts)| source.is_some() && *known == source && parts.len() + 1 < expr.args.len())
            {
                Some((_, parts)) => parts.push(part.clone()),
                None => groups.push((source, vec![part.clone()])),
            }
        }
        let all = expr.op == Op::And;
        let joined = groups.into_iter().map(|(_, parts)| if all { Expr::all(parts) } else { Expr::any(parts) });
        Ok(Pattern::Joined(all, joined.map(|part| self.pattern(&part, test, budget)).collect::<Result<_, _>>()?))
    }

    fn evaluated(&mut self, expr: &Expr, test: &Test) -> Pattern {
        self.evaluated.push(Test { expr: expr.clone(), ..test.clone() });
        Pattern::Evaluated(self.evaluated.len() - 1, is_geometric(expr, self.canvas.frame.axes))
    }
}

/// Whether the test is a half-plane or a few boxes, so that ranges decide it on most tiles.
fn is_geometric(expr: &Expr, axes: usize) -> bool {
    match &expr.op {
        Op::Not => is_geometric(&expr.args[0], axes),
        Op::Member(set) => set.points().len() + set.boxes.len() <= 16,
        _ => Linear::of_comparison(expr).is_some_and(|(linear, _)| linear.factors_of(Op::Here, axes).is_some()),
    }
}

/// One thread's masks.
pub(super) struct Painter<'a> {
    patterns: &'a Patterns<'a>,
    batches: Vec<Batch>,
    spare: Vec<Vec<u32>>,
    /// Each word is there once for each word of an amount.
    amount: usize,
    pub words: Words,
    pub masks: Vec<Mask>,
}

impl<'a> Painter<'a> {
    pub fn new(patterns: &'a Patterns<'a>, amount: usize, budget: &Budget) -> Self {
        let batches = patterns.evaluated.iter().map(|test| Batch::new([&test.expr], budget)).collect();
        let words = Words::new(patterns.patterns.len() * Self::stride(patterns, amount));
        Self { patterns, batches, spare: Vec::new(), amount, words, masks: Vec::new() }
    }

    /// With a gap, or the masks of one time would all compete for the same sets of the cache.
    fn stride(patterns: &Patterns<'_>, amount: usize) -> usize {
        (patterns.canvas.words() + patterns.canvas.height()) * amount
    }

    pub fn paint(&mut self, tile: &Tile) -> Result<(), Stop> {
        let (patterns, mut scratch) = (self.patterns, self.scratch());
        let (mut words, size) = (std::mem::replace(&mut self.words, Words::new(0)), scratch.len());
        self.masks.clear();
        for (index, pattern) in patterns.patterns.iter().enumerate() {
            let first = index * Self::stride(patterns, self.amount);
            let target = &mut words[first..][..size * self.amount];
            let known = self.draw(pattern, tile, if self.amount == 1 { target } else { &mut scratch })?;
            if known.is_none() && self.amount > 1 {
                target.chunks_exact_mut(2).zip(&scratch).for_each(|(pair, word)| pair.fill(*word));
            }
            self.masks.push(known.map_or(Mask::At(first), |holds| if holds { Mask::Always } else { Mask::Never }));
        }
        self.words = words;
        self.spare.push(scratch);
        Ok(())
    }

    pub fn holds(&self, test: usize, row: usize, time: i64) -> bool {
        match self.masks[test] {
            Mask::At(first) => {
                self.words[first + self.patterns.canvas.word(row, time) * self.amount] >> (time % 32) & 1 == 1
            }
            known => known == Mask::Always,
        }
    }

    fn scratch(&mut self) -> Vec<u32> {
        self.spare.pop().unwrap_or_else(|| vec![0; self.patterns.canvas.words()])
    }

    /// Fills `words`, unless the pattern is known to be the same all over the tile.
    fn draw(&mut self, pattern: &Pattern, tile: &Tile, words: &mut [u32]) -> Result<Option<bool>, Stop> {
        let canvas = &self.patterns.canvas;
        match pattern {
            Pattern::Joined(all, parts) => return self.join(*all, parts, tile, words),
            Pattern::Points(points) => return Ok(points.draw(canvas, tile, words)),
            Pattern::Evaluated(index, geometric) => return self.evaluate(*index, *geometric, tile, words),
            Pattern::Layer(test) => test.draw(canvas, tile, words),
            Pattern::Inside(region) => {
                if let Some(known) = canvas.frame.covers(region, tile) {
                    return Ok(Some(known));
                }
                words.fill(0);
                for (row, at) in tile.rows.clone().enumerate() {
                    canvas.fill(words, row, canvas.frame.times_within(region, at, tile));
                }
            }
        }
        Ok(None)
    }

    fn join(&mut self, all: bool, parts: &[Pattern], tile: &Tile, words: &mut [u32]) -> Result<Option<bool>, Stop> {
        let (mut known, mut scratch) = (Some(all), self.scratch());
        for part in parts {
            match self.draw(part, tile, if known.is_some() { words } else { &mut scratch })? {
                Some(holds) if holds == all => {}
                Some(holds) => {
                    known = Some(holds);
                    break;
                }
                None if known.is_some() => known = None,
                None if all => words.iter_mut().zip(&scratch).for_each(|(word, other)| *word &= other),
                None => words.iter_mut().zip(&scratch).for_each(|(word, other)| *word |= other),
            }
        }
        self.spare.push(scratch);
        Ok(known)
    }

    fn evaluate(
        &mut self,
        index: usize,
        geometric: bool,
        tile: &Tile,
        words: &mut [u32],
    ) -> Result<Option<bool>, Stop> {
        let (canvas, test, batch) = (&self.patterns.canvas, &self.patterns.evaluated[index], &mut self.batches[index]);
        let frame = canvas.frame;
        if geometric {
            let corners = frame.corners(tile).map(|corner| Region::point(&corner[..frame.axes]));
            let around = corners.iter().fold(Region::empty(frame.axes), |hull, corner| hull.hull(corner));
            if let Some(holds) = Ranges::on(&around.intersection(&test.region)).certain(&test.expr) {
                return Ok(Some(holds != 0));
            }
        }
        words.fill(0);
        for (row, at) in tile.rows.clone().enumerate() {
            let times = frame.times_within(&test.region, at, tile);
            let mut time = times.start;
            while time < times.end {
                // The first run ends where a word does, so that the others begin where one does.
                let count = (times.end - time).min(if time % 32 == 0 { LANES as i64 } else { 32 - time % 32 });
                batch.run_line(&frame.cell(at, time)[..frame.axes], &frame.along(), count as usize);
                if test.risky && batch.failed(0) {
                    return Err(rule_may_fail());
                }
                for (place, values) in batch.values(0).chunks(32).enumerate() {
                    let bits = values.iter().rev().fold(0, |bits, value| bits << 1 | (*value as u32 & 1));
                    words[canvas.word(row, time + 32 * place as i64)] |= bits << (time % 32);
                }
                time += count;
            }
        }
        Ok(None)
    }
}
