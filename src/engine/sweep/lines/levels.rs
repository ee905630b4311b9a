//! The lines that have been visited, for as long as later ones pull from them.
//!
//! A move that treats all its lanes alike only leaves a note on the line that it lands on. That line then joins all
//! its sources in registers, and is written once.

use std::ops::Range;

use pulp::Simd;
use pulp::bytemuck::cast_slice_mut;

use super::algebra::Algebra;
use super::bits;
use super::paths::{Operand, PADDING, Paths, View};
use super::vectors::{Kernel, RESIDUES, SCORES, Vector, Vectors};
use super::word::Word;
use crate::host::prefer_huge_pages;

/// A line of so many lanes or more takes many pulls in groups of this size.
const LONG_LINE: usize = 128;
const GROUP: usize = 8;
/// Much of a larger ring lies outside the box, and small pages then spare filling that.
const MOST_HUGE_BYTES: usize = 256 << 20;

/// Some lanes of a visited line, as the line that they move to sees them.
#[derive(Clone, Copy, Default)]
pub(super) struct Pull<T> {
    /// The first lane that they land on, and the one after the last.
    lanes: [u32; 2],
    /// The place of the state that would land on lane 0. It may wrap.
    source: usize,
    gain: T,
}

pub(super) struct Levels<T> {
    pub paths: Paths<T>,
    stride: usize,
    /// The most notes of a line. With none, only the line at hand is kept.
    capacity: usize,
    pulls: Vec<Pull<T>>,
    counts: Vec<u32>,
}

/// The paths that were pushed to a line, and the lanes that have any.
pub(super) type Pushed<'a, T> = (View<'a, T>, Range<usize>);

/// What arriving adds to each lane from lane 0 on, and what it adds to all.
pub(super) type Gain<'a, T> = (Operand<'a, T>, T);

impl<T: Word> Pull<T> {
    /// For the states from the place `source` on, which land on these lanes.
    #[inline(always)]
    pub fn new(source: usize, lanes: Range<usize>, gain: T) -> Self {
        Self { source: source.wrapping_sub(lanes.start), lanes: [lanes.start as u32, lanes.end as u32], gain }
    }
}

impl<T: Word> Levels<T> {
    pub fn new(algebra: &Algebra, ring: usize, lines: usize, stride: usize, capacity: usize) -> Self {
        let states =
            if capacity == 0 { stride } else { ring * (lines * stride).next_multiple_of(PADDING) + ring * PADDING };
        let (pulls, counts) = (vec![Pull::default(); ring * lines * capacity], vec![0; ring * lines]);
        let mut paths = Paths::new(algebra, PADDING + states);
        if states * size_of::<T>() <= MOST_HUGE_BYTES {
            prefer_huge_pages(&mut paths.scores);
            prefer_huge_pages(&mut paths.amounts);
        }
        Self { paths, stride, capacity, pulls, counts }
    }

    /// The place of lane 0 of a line, in a level of so many. A line spills into those after it, so the levels lie apart.
    #[inline(always)]
    pub fn place(&self, level: usize, line: usize, lines: usize) -> usize {
        let apart = (lines * self.stride).next_multiple_of(PADDING) + PADDING;
        PADDING + if self.capacity == 0 { 0 } else { level * apart + line * self.stride }
    }

    #[inline(always)]
    pub fn has_notes(&self, line: usize) -> bool {
        self.counts[line] != 0
    }

    /// Leaves a note on a line of the ring, unless it has no room for one.
    #[inline(always)]
    pub fn note(&mut self, line: usize, pull: Pull<T>) -> bool {
        let count = &mut self.counts[line];
        let has_room = (*count as usize) < self.capacity;
        if has_room {
            self.pulls[line * self.capacity + *count as usize] = pull;
            *count += 1;
        }
        has_room
    }

    /// The least stretch of lanes that holds these and those of a line's notes.
    #[inline(always)]
    pub fn reach(&self, line: usize, lanes: Range<usize>) -> Range<usize> {
        let pulls = &self.pulls[line * self.capacity..][..self.counts[line] as usize];
        pulls.iter().fold(lanes, |all, pull| all.start.min(pull.lanes[0] as usize)..all.end.max(pull.lanes[1] as usize))
    }

    #[inline(always)]
    pub fn forget(&mut self, line: usize) {
        self.counts[line] = 0;
    }

    /// Writes these lanes of a line at `place`: all that arrives there, after the gain.
    #[inline(always)]
    pub fn gather(
        &mut self,
        algebra: &Algebra,
        line: usize,
        place: usize,
        lanes: Range<usize>,
        pushed: Pushed<'_, T>,
        gain: Gain<'_, T>,
    ) {
        let pulls = &self.pulls[line * self.capacity..][..self.counts[line] as usize];
        if pulls.len() > 2 * GROUP && lanes.len() >= LONG_LINE {
            return self.gather_in_groups(algebra, line, place, lanes, pushed, gain);
        }
        algebra.run(Gather { paths: &mut self.paths, place, lanes, pulls, pushed, gain });
    }

    /// The same in several passes, since the processor reads ahead on only a few lines at once.
    #[inline(never)]
    fn gather_in_groups(
        &mut self,
        algebra: &Algebra,
        line: usize,
        place: usize,
        lanes: Range<usize>,
        mut pushed: Pushed<'_, T>,
        gain: Gain<'_, T>,
    ) {
        let so_far = Pull::new(place + lanes.start, lanes.clone(), algebra.no_gain().get(0));
        let groups = self.pulls[line * self.capacity..][..self.counts[line] as usize].chunks(GROUP);
        let (last, mut pulls) = (groups.len() - 1, [so_far; 1 + GROUP]);
        for (index, group) in groups.enumerate() {
            pulls[1..=group.len()].copy_from_slice(group);
            let gain = if index == last { gain } else { (algebra.no_gain(), T::default()) };
            let (pulls, lanes) = (&pulls[usize::from(index == 0)..=group.len()], lanes.clone());
            let pushed = (pushed.0, std::mem::take(&mut pushed.1));
            algebra.run(Gather { paths: &mut self.paths, place, lanes, pulls, pushed, gain });
        }
    }

    /// Applies gains to lanes that are already written.
    pub fn apply(&mut self, algebra: &Algebra, place: usize, lanes: Range<usize>, gain: Operand<'_, T>) {
        let pulls = &[Pull::new(place + lanes.start, lanes.clone(), T::default())];
        let pushed = (View { scores: &[], amounts: &[], bit: None }, 0..0);
        let gain = (gain, T::default());
        algebra.run(Gather { paths: &mut self.paths, place, lanes, pulls, pushed, gain });
    }
}

struct Gather<'a, T> {
    paths: &'a mut Paths<T>,
    place: usize,
    lanes: Range<usize>,
    pulls: &'a [Pull<T>],
    pushed: Pushed<'a, T>,
    gain: Gain<'a, T>,
}

impl<T: Word> Kernel<T> for Gather<'_, T> {
    #[inline(always)]
    fn run<S: Simd, const KIND: u8>(self, v: Vectors<S, T, KIND>) {
        let Self { paths, place, lanes, pulls, pushed, gain } = self;
        let mut chunks = Chunks { scores: &mut paths.scores, amounts: &mut paths.amounts, place, pulls, pushed, gain };
        let width = Vectors::<S, T, KIND>::LANES;
        let mut first = lanes.start / width * width;
        while first < lanes.end {
            let next = |edge: usize| if edge > first { edge } else { usize::MAX };
            let edges = pulls.iter().map(|pull| next(pull.lanes[0] as usize).min(next(pull.lanes[1] as usize)));
            let edge = edges.fold(lanes.end, usize::min);
            // With two words a state, eight vectors would not fit the registers.
            while KIND != SCORES | RESIDUES && first + 8 * width <= edge {
                chunks.gather::<S, KIND, 8, false>(v, first);
                first += 8 * width;
            }
            while first + 4 * width <= edge {
                chunks.gather::<S, KIND, 4, true>(v, first);
                first += 4 * width;
            }
            if first + width < lanes.end {
                chunks.gather::<S, KIND, 4, true>(v, first);
                first += 4 * width;
            } else if first < lanes.end {
                chunks.gather::<S, KIND, 1, true>(v, first);
                first += width;
            }
        }
    }

    #[inline(always)]
    fn run_on_bits(self) {
        let Self { paths, place, lanes, pushed: (from, _), gain, .. } = self;
        let places = place + lanes.start..place + lanes.end;
        bits::clear(cast_slice_mut(&mut paths.amounts), places.clone());
        bits::join(cast_slice_mut(&mut paths.amounts), places, from.after(lanes.start), gain.0.after(lanes.start));
    }
}

struct Chunks<'a, T> {
    scores: &'a mut [T],
    amounts: &'a mut [T],
    place: usize,
    pulls: &'a [Pull<T>],
    pushed: Pushed<'a, T>,
    gain: Gain<'a, T>,
}

impl<T: Word> Chunks<'_, T> {
    /// Writes `N` vectors from the lane `first` on. Only with `EDGES` may a source begin or end among them.
    #[inline(always)]
    fn gather<S: Simd, const KIND: u8, const N: usize, const EDGES: bool>(
        &mut self,
        v: Vectors<S, T, KIND>,
        first: usize,
    ) {
        let width = Vectors::<S, T, KIND>::LANES;
        let (mut sums, end) = ([v.empty(); N], first + N * width);
        // The pushed line is empty outside its lanes, but the next line begins after it.
        let (View { scores, amounts, .. }, lanes) = &self.pushed;
        if lanes.start < end && first < lanes.end {
            let ([scores, amounts], gain) = (v.both(scores, amounts, first, N), v.splat((KIND & SCORES == 0).into()));
            for index in 0..N {
                let gain = v.within(gain, v.ramp(first + index * width), 0, lanes.end);
                sums[index] = v.settled(v.gained(Vector { scores: scores[index], amounts: amounts[index] }, gain));
            }
        }

        for pull in self.pulls {
            let (from, to, gain) = (pull.lanes[0] as usize, pull.lanes[1] as usize, v.splat(pull.gain.get()));
            if from <= first && (if EDGES { end <= to } else { first < to }) {
                let [scores, amounts] = v.both(self.scores, self.amounts, pull.source.wrapping_add(first), N);
                if KIND & SCORES == 0 || pull.gain.get() == 0 {
                    for index in 0..N {
                        sums[index] = v.joined(sums[index], Vector { scores: scores[index], amounts: amounts[index] });
                    }
                } else {
                    for index in 0..N {
                        let new = Vector { scores: scores[index], amounts: amounts[index] };
                        sums[index] = v.joined(sums[index], v.gained(new, gain));
                    }
                }
            } else if EDGES && from < end && first < to {
                let [scores, amounts] = v.both(self.scores, self.amounts, pull.source.wrapping_add(first), N);
                for index in 0..N {
                    let gain = v.within(gain, v.ramp(first + index * width), from, to);
                    sums[index] = v
                        .joined(sums[index], v.gained(Vector { scores: scores[index], amounts: amounts[index] }, gain));
                }
            }
        }

        match self.gain {
            (Operand::Alike(_), _) if KIND & SCORES == 0 => {}
            (Operand::Alike(gain), more) => {
                let gain = v.splat(gain.get().wrapping_add(more.get()));
                for sum in &mut sums {
                    *sum = v.settled(v.gained(*sum, gain));
                }
            }
            (Operand::Each(gains), more) => {
                let (gains, more) = (v.of(gains, first, N), v.splat(more.get()));
                for index in 0..N {
                    sums[index] = v.settled(v.gained(sums[index], v.add(gains[index], more)));
                }
            }
        }
        v.store(self.scores, self.amounts, self.place + first, sums);
    }
}
