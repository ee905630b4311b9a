//! The amounts and costs of the live levels.

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::ops::Range;

use pulp::Arch;

use super::Numbering;
use crate::engine::sweep::amounts::add_amounts;
use crate::expr::LANES;
use crate::number::Modulus;

/// So many places follow the last, for lanes that go nowhere: a branch to skip them would often be guessed wrong.
const SPARE: usize = LANES;

/// Each place has an amount in every modulus, and the costs, which mean nothing until it is reached.
pub(super) struct Store {
    amounts: Vec<u64>,
    costs: Vec<i64>,
    pub moduli: Vec<Modulus>,
    /// How many costs a place has.
    width: usize,
    arch: Arch,
}

/// Up to a batch of reached states, taken out of the store.
#[derive(Default)]
pub(super) struct StateBatch {
    /// Each place is counted from the start of its level.
    pub places: Vec<i64>,
    pub amounts: Vec<u64>,
    pub costs: Vec<i64>,
}

impl StateBatch {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    #[inline]
    pub fn lane(&self, lane: usize, store: &Store) -> (&[u64], &[i64]) {
        let (primes, width) = (store.moduli.len(), store.width);
        (&self.amounts[lane * primes..][..primes], &self.costs[lane * width..][..width])
    }
}

impl Store {
    pub fn bytes(numbering: &Numbering, primes: usize, costs: usize) -> f64 {
        (numbering.live_levels as f64 * numbering.level_size as f64 + (2 * LANES) as f64)
            * 8.0
            * (primes + costs) as f64
    }

    pub fn new(places: usize, moduli: &[Modulus], costs: usize, arch: Arch) -> Self {
        Self {
            amounts: vec![0; (places + SPARE) * moduli.len()],
            costs: vec![0; (places + SPARE) * costs],
            moduli: moduli.to_vec(),
            width: costs,
            arch,
        }
    }

    pub fn with_one_place(&self) -> Self {
        Self::new(1, &self.moduli, self.width, self.arch)
    }

    fn places(&self) -> usize {
        self.amounts.len() / self.moduli.len() - SPARE
    }

    /// Moves reached states from the start of `range` into `states`, and tells where it stopped.
    pub fn take(&mut self, range: Range<usize>, level_start: usize, states: &mut StateBatch) -> usize {
        self.arch.dispatch(
            #[inline(always)]
            || self.take_with_vectors(range, level_start, states),
        )
    }

    #[inline(always)]
    fn take_with_vectors(&mut self, range: Range<usize>, level_start: usize, states: &mut StateBatch) -> usize {
        let (primes, width) = (self.moduli.len(), self.width);
        let (mut places, mut found, mut place) = ([0; LANES], 0, range.start);

        while place < range.end && found < LANES {
            let run = (range.end - place).min(LANES - found).min(32);
            let amounts = &self.amounts[place * primes..][..run * primes];
            let reached = if primes > 1 { 1 } else { amounts.iter().filter(|amount| **amount != 0).count() };
            if reached == run && primes == 1 {
                places[found..found + run].iter_mut().zip(place..).for_each(|(found, place)| *found = place);
                found += run;
            } else if reached > 0 {
                for step in 0..run {
                    places[found % LANES] = place + step;
                    found += usize::from(amounts[step * primes] != 0);
                }
            }
            place += run;
        }

        let places = &places[..found];
        states.places.clear();
        states.places.extend(places.iter().map(|place| (place - level_start) as i64));
        gather(&self.amounts, primes, places, &mut states.amounts);
        gather(&self.costs, width, places, &mut states.costs);
        if let (Some(first), Some(last)) = (places.first(), places.last()) {
            self.amounts[first * primes..(last + 1) * primes].fill(0);
        }
        place
    }

    /// Keeps the paths with the lesser costs, or both if they tie.
    #[inline]
    pub fn arrive(&mut self, place: usize, amounts: &[u64], costs: &[i64]) {
        let held = &mut self.amounts[place * amounts.len()..][..amounts.len()];
        let held_costs = &mut self.costs[place * costs.len()..][..costs.len()];
        match if held[0] == 0 { Ordering::Less } else { costs.iter().cmp(held_costs.iter()) } {
            Ordering::Less => {
                held.iter_mut().zip(amounts).for_each(|(held, amount)| *held = *amount);
                held_costs.iter_mut().zip(costs).for_each(|(held, cost)| *held = *cost);
            }
            Ordering::Equal => {
                for ((held, amount), modulus) in held.iter_mut().zip(amounts).zip(&self.moduli) {
                    *held = add_amounts(*held, *amount, modulus.get());
                }
            }
            Ordering::Greater => {}
        }
    }

    /// Brings each lane to its target, counted from the place `first`; a negative target is none.
    pub fn scatter(&mut self, first: usize, targets: &[i64], amounts: &[u64], costs: &[i64]) {
        let (end, primes, width, mut places) = (self.places(), self.moduli.len(), self.width, [0; LANES]);
        self.arch.dispatch(
            #[inline(always)]
            || {
                for ((place, &target), spare) in places.iter_mut().zip(targets).zip(end..) {
                    let onward = first.wrapping_add(target as usize);
                    *place = if target < 0 { spare } else { onward.min(onward.wrapping_sub(end)) };
                }
            },
        );

        // Plain counts and single costs are the common cases, so each has a loop without branches.
        let (places, modulus) = (&places[..targets.len()], self.moduli[0].get());
        let (held_amounts, held_costs) = (&mut self.amounts[..], &mut self.costs[..]);
        match (primes, width) {
            (1, 0) => {
                for (&place, &amount) in places.iter().zip(amounts) {
                    held_amounts[place] = add_amounts(held_amounts[place], amount, modulus);
                }
            }
            (1, 1) => {
                for ((&place, &amount), &cost) in places.iter().zip(amounts).zip(costs) {
                    let held = held_amounts[place];
                    let held_cost = select_unpredictable(held == 0, i64::MAX, held_costs[place]);
                    let ours = select_unpredictable(cost <= held_cost, amount, 0);
                    let theirs = select_unpredictable(held_cost <= cost, held, 0);
                    (held_amounts[place], held_costs[place]) =
                        (add_amounts(ours, theirs, modulus), cost.min(held_cost));
                }
            }
            _ => {
                for (lane, &place) in places.iter().enumerate().filter(|(_, place)| **place < end) {
                    self.arrive(place, &amounts[lane * primes..][..primes], &costs[lane * width..][..width]);
                }
            }
        }
    }
}

/// Copies the entries at these places. Inlined into the vector code it would become gather instructions, which are
/// slower.
#[inline(never)]
fn gather<T: Copy>(from: &[T], width: usize, places: &[usize], into: &mut Vec<T>) {
    into.clear();
    match width {
        0 => {}
        _ if let [first, .., last] = places
            && last - first + 1 == places.len() =>
        {
            into.extend_from_slice(&from[first * width..(last + 1) * width])
        }
        1 => into.extend(places.iter().map(|&place| from[place])),
        _ => places.iter().for_each(|place| into.extend_from_slice(&from[place * width..][..width])),
    }
}
