//! The loop over the cells of a strip. Those of one time do not depend on each other, so their additions overlap.

use std::ops::Range;

use pulp::Simd;
use pulp::bytemuck::cast_slice;

use super::classes::TileClasses;
use super::terms::{Leftovers, Pass, WIDEST};
use super::worker::{StateSweep, TableSource};
use crate::engine::sweep::lanes::{Kernel, Lanes};

/// Runs some times of a tile.
pub(super) struct StateKernel<'a, 'b> {
    pub sweep: &'a StateSweep<'a, 'b>,
    pub classes: &'a [TileClasses],
    pub table_sources: &'a [TableSource],
    pub amounts: &'a mut [u32],
    /// The tile's first time.
    pub first: i64,
    pub times: Range<i64>,
    pub above: &'a [u32],
    pub below: &'a mut [u32],
}

/// The cells of one time.
#[derive(Clone, Copy)]
struct Cells {
    /// The time's place in the tile, and its frame in the ring.
    column: usize,
    frame: usize,
    /// Where the first cell starts.
    first: usize,
}

impl Kernel for StateKernel<'_, '_> {
    #[inline(always)]
    fn run<S: Simd, const WIDE: bool>(mut self, lanes: Lanes<S, WIDE>) {
        let (layout, terms) = (self.sweep.layout, self.sweep.terms);
        let (halo, frame_words) = (layout.wavefront.halo * layout.cell, layout.frame_words());
        for time in self.times.clone() {
            let (frame, crossed) =
                (time as usize % (layout.wavefront.delay + 1), time as usize % layout.pipeline.length * halo);
            let first = S::U32_LANES + frame * frame_words + halo;
            self.amounts[first - halo..first].copy_from_slice(&self.above[crossed..crossed + halo]);

            let cells = Cells { column: (time - self.first) as usize, frame, first };
            for pass in &terms.passes {
                match pass.tables.len() {
                    0 => self.clear(lanes, pass, cells),
                    1 => self.pass::<S, WIDE, 1>(lanes, pass, cells),
                    2 => self.pass::<S, WIDE, 2>(lanes, pass, cells),
                    3 => self.pass::<S, WIDE, 3>(lanes, pass, cells),
                    _ => self.pass::<S, WIDE, WIDEST>(lanes, pass, cells),
                }
            }
            for (leftovers, table_source) in terms.leftovers.iter().zip(self.table_sources) {
                if !leftovers.is_empty() && self.classes[table_source.classes].present {
                    self.leftovers(lanes, leftovers, table_source, cells);
                }
            }

            let end = first - halo + frame_words;
            self.below[crossed..crossed + halo].copy_from_slice(&self.amounts[end - halo..end]);
        }
    }
}

impl StateKernel<'_, '_> {
    /// The word one vector before the cell that the first row's move leaves.
    #[inline(always)]
    fn source(&self, (rows, back): (usize, usize), frame: usize) -> usize {
        let layout = self.sweep.layout;
        let frame = if back > frame { frame + layout.wavefront.delay + 1 } else { frame } - back;
        frame * layout.frame_words() + (layout.wavefront.halo - rows) * layout.cell
    }

    #[inline(always)]
    fn clear<S: Simd, const WIDE: bool>(&mut self, lanes: Lanes<S, WIDE>, pass: &Pass, cells: Cells) {
        for row in 0..self.sweep.layout.pipeline.height {
            let target = cells.first + row * self.sweep.layout.cell + pass.target * S::U32_LANES;
            lanes.at_mut(self.amounts, target, pass.vectors).fill(lanes.zero());
        }
    }

    /// Adds up one pass of `TERMS` terms on every cell of a time.
    #[inline(always)]
    fn pass<S: Simd, const WIDE: bool, const TERMS: usize>(
        &mut self,
        lanes: Lanes<S, WIDE>,
        pass: &Pass,
        cells: Cells,
    ) {
        let (vector, cell, height) = (S::U32_LANES, self.sweep.layout.cell, self.sweep.layout.pipeline.height);
        let mut sources = [0; TERMS];
        for (source, &table) in sources.iter_mut().zip(&pass.tables) {
            *source = self.source(self.table_sources[table].lag.unwrap_or_default(), cells.frame) as u32;
        }
        let TableSource { classes, factor, gain, .. } = self.table_sources[pass.tables[0]];
        let (classes, masks): (_, &[S::u32s]) = (&self.classes[classes], cast_slice(&self.sweep.terms.masks));
        let (terms, amounts) = (pass.terms.as_chunks::<TERMS>().0, &mut *self.amounts);
        let (target, adds) = ((cells.first + pass.target * vector) as u32, pass.adds);

        // Places are 32-bit, which spares the bounds checks a test for overflow.
        macro_rules! each_vector {
            ($vectors:expr, $add:ident, |$row:ident, $sum:ident, $held:ident| $result:expr) => {
                for ($row, &class) in classes.at_time(cells.column, height).iter().enumerate() {
                    let terms = terms[class as usize];
                    // Four vectors at a time share their masks and their bounds checks.
                    for step in (0..$vectors / 4).map(|four| 4 * four) {
                        let (moved, mut sums) = (($row * cell + step * vector) as u32, [lanes.zero(); 4]);
                        for term in 0..TERMS {
                            let source = sources[term].wrapping_add(moved).wrapping_add(terms[term].source);
                            let (amounts, mask) =
                                (lanes.at(amounts, source as usize, 4), masks[terms[term].mask as usize]);
                            for index in 0..4 {
                                let kept = lanes.simd.and_u32s(amounts[index], mask);
                                sums[index] = if term == 0 { kept } else { lanes.$add(sums[index], kept) };
                            }
                        }
                        let targets = lanes.at_mut(amounts, target.wrapping_add(moved) as usize, 4);
                        for ($held, $sum) in targets.iter_mut().zip(sums) {
                            *$held = $result;
                        }
                    }
                    for step in $vectors / 4 * 4..$vectors {
                        let moved = ($row * cell + step * vector) as u32;
                        let mut $sum = lanes.zero();
                        for term in 0..TERMS {
                            let source = sources[term].wrapping_add(moved).wrapping_add(terms[term].source);
                            let amounts = lanes.at(amounts, source as usize, 1)[0];
                            let kept = lanes.simd.and_u32s(amounts, masks[terms[term].mask as usize]);
                            $sum = if term == 0 { kept } else { lanes.$add($sum, kept) };
                        }
                        let $held = &mut lanes.at_mut(amounts, target.wrapping_add(moved) as usize, 1)[0];
                        *$held = $result;
                    }
                }
            };
        }

        if let (Some((gains, excess)), false) = (gain, WIDE) {
            let gains = self.classes[gains].at_time(cells.column, height);
            return each_vector!(pass.vectors, better, |row, sum, held| {
                let sum = lanes.gained(sum, gains[row].wrapping_sub(excess));
                if adds { lanes.better(*held, sum) } else { sum }
            });
        }

        // The common cases get loops of their own, without tests inside.
        match (factor, pass.vectors, adds) {
            (None, 1, false) => each_vector!(1, add, |row, sum, held| sum),
            (None, 1, true) => each_vector!(1, add, |row, sum, held| lanes.add(*held, sum)),
            (None, vectors, false) => each_vector!(vectors, add, |row, sum, held| sum),
            (factor, vectors, _) => each_vector!(vectors, add, |row, sum, held| {
                let sum = if let Some(factor) = factor { lanes.scale(sum, factor) } else { sum };
                if adds { lanes.add(*held, sum) } else { sum }
            }),
        }
    }

    /// Adds the terms of a table that no pass covers.
    #[inline(always)]
    fn leftovers<S: Simd, const WIDE: bool>(
        &mut self,
        lanes: Lanes<S, WIDE>,
        leftovers: &Leftovers,
        table_source: &TableSource,
        cells: Cells,
    ) {
        let (layout, masks, shuffles) = (self.sweep.layout, &*self.sweep.terms.masks, self.sweep.terms.shuffles);
        let (source, step) = match table_source.lag {
            Some(lag) => (self.source(lag, cells.frame), layout.cell),
            None => ((layout.wavefront.delay + 1) * layout.frame_words(), 0),
        };
        for (row, &class) in
            self.classes[table_source.classes].at_time(cells.column, layout.pipeline.height).iter().enumerate()
        {
            for &(target, term) in leftovers.of(class) {
                let mask = lanes.at(masks, term.mask as usize * S::U32_LANES, 1)[0];
                let mut moved = lanes.at(self.amounts, source + row * step + term.source as usize, 1)[0];
                moved = if shuffles { lanes.shuffle(moved, mask) } else { lanes.simd.and_u32s(moved, mask) };
                if let Some(factor) = table_source.factor {
                    moved = lanes.scale(moved, factor);
                }
                let target = cells.first + row * layout.cell + target as usize * S::U32_LANES;
                let held = &mut lanes.at_mut(self.amounts, target, 1)[0];
                *held = match table_source.gain {
                    Some((gains, excess)) => {
                        let gain = self.classes[gains].at_time(cells.column, layout.pipeline.height)[row];
                        lanes.better(*held, lanes.gained(moved, gain.wrapping_sub(excess)))
                    }
                    None => lanes.add(*held, moved),
                };
            }
        }
    }
}
