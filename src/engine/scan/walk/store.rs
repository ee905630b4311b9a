//! Holds the sums: those of the block in hand side by side, and those ahead of it in a ring for each plane.

use std::ops::Range;

use super::lanes::{Joining, Lanes};
use crate::engine::scan::algebra::Algebra;
use crate::engine::scan::program::Program;

pub(super) struct Store<S> {
    /// Each plane has a block of zeros and then its own sums, so that a lane can look back past the first.
    pub sums: Vec<S>,
    /// Whether a plane's block may hold anything.
    pub is_live: Vec<bool>,
    rings: Vec<Ring<S>>,
    block: usize,
    /// The block in hand: its first position, and its number of lanes.
    pub position: u64,
    pub lanes: usize,
}

/// The sums of as many positions as an edge can lead ahead.
struct Ring<S> {
    sums: Vec<S>,
    /// The place of the position after the block.
    next: usize,
    /// It holds nothing from this position on.
    until: u64,
}

/// Where the terms of a shift are.
#[derive(Clone)]
pub(super) enum Terms<'a, S> {
    /// In these lanes of this plane.
    Own(usize, Range<usize>),
    Given(&'a [S]),
}

impl<S: Clone> Store<S> {
    pub fn new(program: &Program, zero: &S) -> Self {
        let (block, planes) = (program.schedule.block, program.planes.len());
        let rings = program.planes.iter().map(|plane| Ring {
            sums: vec![zero.clone(); plane.reach as usize],
            next: 0,
            until: 0,
        });
        Self {
            sums: vec![zero.clone(); 2 * block * planes],
            is_live: vec![false; planes],
            rings: rings.collect(),
            block,
            position: 0,
            lanes: 0,
        }
    }

    /// The place of a plane's first lane in `sums`.
    #[inline]
    pub fn origin(&self, plane: usize) -> usize {
        (2 * plane + 1) * self.block
    }

    pub fn of(&self, plane: usize) -> &[S] {
        &self.sums[self.origin(plane)..][..self.lanes]
    }

    pub fn of_mut(&mut self, plane: usize) -> &mut [S] {
        let origin = self.origin(plane);
        &mut self.sums[origin..][..self.lanes]
    }

    /// Turns to another block. A plane that `stays` keeps these sums in its ring too, for one turn of it later.
    pub fn turn_to<A: Algebra<Sum = S>>(&mut self, position: u64, count: usize, stays: &[bool], lanes: &Lanes<A>) {
        let (before, follows) = (self.lanes, position == self.position + self.lanes as u64);
        (self.position, self.lanes) = (position, count);
        for (plane, ring) in self.rings.iter_mut().enumerate() {
            let (block, size) = (&mut self.sums[(2 * plane + 1) * self.block..][..self.block], ring.sums.len());
            let first = if follows || size == 0 { ring.next } else { (position % size as u64) as usize };
            ring.next =
                if first + count < size { first + count } else { (first + count).checked_rem(size).unwrap_or(0) };

            let taken = if ring.until > position { count.min(size) } else { 0 };
            if std::mem::replace(&mut self.is_live[plane], taken > 0) && taken < before {
                lanes.clear(&mut block[taken..before]);
            }
            let (wrapped, onward) = ring.sums.split_at_mut(first);
            let (head, tail) = block[..taken].split_at_mut(taken.min(onward.len()));
            for (block, ring) in [(head, onward), (tail, wrapped)].into_iter().filter(|(block, _)| !block.is_empty()) {
                let ring = &mut ring[..block.len()];
                if A::HAS_LANES || stays[plane] {
                    block.clone_from_slice(ring)
                } else {
                    block.swap_with_slice(ring)
                }
                if !stays[plane] {
                    lanes.clear(ring);
                }
            }
            if stays[plane] && taken > 0 {
                ring.until = ring.until.max(position + (count + size) as u64);
            }
        }
    }

    /// Gives each of the next positions of a plane the paths of the later ones too. Its ring must hold them all.
    pub fn run_back<A: Algebra<Sum = S>>(&mut self, plane: usize, positions: Range<u64>, algebra: &A) {
        let (ring, mut later) = (&mut self.rings[plane], algebra.zero());
        let count = positions.end.min(ring.until).saturating_sub(positions.start) as usize;
        let first = (positions.start % ring.sums.len() as u64) as usize;
        let (wrapped, onward) = ring.sums.split_at_mut(first);
        let head = count.min(onward.len());
        for part in [&mut wrapped[..count - head], &mut onward[..head]] {
            for sum in part.iter_mut().rev() {
                algebra.add(&mut later, sum);
                sum.clone_from(&later);
            }
        }
    }

    /// Adds terms to a plane, from so many lanes after the block's first on. They must lie within its reach.
    pub fn send<A: Algebra<Sum = S>>(
        &mut self,
        terms: Terms<'_, S>,
        into: usize,
        first: usize,
        joining: &Joining<'_, S>,
        lanes: &Lanes<A>,
    ) {
        let (own, given) = match terms {
            Terms::Own(plane, range) => (self.origin(plane) + range.start..self.origin(plane) + range.end, None),
            Terms::Given(terms) => (0..0, Some(terms)),
        };
        let count = given.map_or(own.len(), <[S]>::len);
        let (near, origin) = (count.min(self.lanes.saturating_sub(first)), self.origin(into));
        if near > 0
            && let Ok([sums, own]) = self.sums.get_disjoint_mut([origin + first..origin + first + near, own.clone()])
        {
            lanes.join(sums, given.unwrap_or(own), 0, joining);
            self.is_live[into] = true;
        }
        if near == count {
            return;
        }

        let (ring, terms) = (&mut self.rings[into], given.unwrap_or(&self.sums[own]));
        let place = ring.place(first + near - self.lanes);
        let (wrapped, onward) = ring.sums.split_at_mut(place);
        let head = (count - near).min(onward.len());
        lanes.join(&mut onward[..head], terms, near, joining);
        if near + head < count {
            lanes.join(&mut wrapped[..count - near - head], terms, near + head, joining);
        }
        ring.until = ring.until.max(self.position + (first + count) as u64);
    }

    /// The sum that lies `ahead` of a lane, if that is within the plane's reach.
    #[inline(always)]
    pub fn ahead_of(&mut self, lane: usize, ahead: i64, into: i64) -> Option<&mut S> {
        let (into, ahead) = (usize::try_from(into).ok()?, usize::try_from(ahead).ok()?);
        let ring = self.rings.get_mut(into).filter(|ring| ahead <= ring.sums.len())?;
        let Some(beyond) = (lane + ahead).checked_sub(self.lanes) else {
            self.is_live[into] = true;
            return self.sums.get_mut((2 * into + 1) * self.block + lane + ahead);
        };
        ring.until = ring.until.max(self.position + (lane + ahead) as u64 + 1);
        let place = ring.place(beyond);
        ring.sums.get_mut(place)
    }
}

impl<S> Ring<S> {
    /// The place of the position so far beyond the block.
    #[inline(always)]
    fn place(&self, beyond: usize) -> usize {
        let place = self.next + beyond;
        place.min(place.wrapping_sub(self.sums.len()))
    }
}
