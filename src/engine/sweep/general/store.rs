//! The amounts and costs of the live levels.

use std::cmp::Ordering;
use std::ops::Range;

use super::super::finish::sum;
use super::Layout;
use crate::expr::LANES;
use crate::number::Modulus;

/// For each place an amount in every modulus, and the costs; those of an unreached place mean nothing.
pub(super) struct Store {
    amounts: Vec<u64>,
    costs: Vec<i64>,
    pub moduli: Vec<Modulus>,
    width: usize,
}

/// Up to a batch of reached states, taken out of the store.
#[derive(Default)]
pub(super) struct Front {
    /// Within their level.
    pub places: Vec<i64>,
    pub amounts: Vec<u64>,
    pub costs: Vec<i64>,
}

impl Front {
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
    pub fn bytes(layout: &Layout, primes: usize, costs: usize) -> f64 {
        (layout.depth as f64 * layout.slab as f64 + LANES as f64) * 8.0 * (primes + costs) as f64
    }

    pub fn new(places: usize, moduli: &[Modulus], costs: usize) -> Self {
        Self {
            amounts: vec![0; places * moduli.len()],
            costs: vec![0; places * costs],
            moduli: moduli.to_vec(),
            width: costs,
        }
    }

    pub fn with_one_place(&self) -> Self {
        Self::new(1, &self.moduli, self.width)
    }

    fn places(&self) -> usize {
        self.amounts.len() / self.moduli.len()
    }

    /// Moves reached states from the start of `range` into `front`, and tells where it stopped.
    pub fn take(&mut self, range: Range<usize>, level_start: usize, front: &mut Front) -> usize {
        let (primes, width) = (self.moduli.len(), self.width);
        let (mut places, mut found, mut place) = ([0; LANES], 0, range.start);
        while place < range.end && found < LANES {
            let run = (range.end - place).min(LANES - found).min(32);
            let amounts = &self.amounts[place * primes..][..run * primes];
            if primes > 1 || amounts.iter().fold(0, |any, amount| any | amount) != 0 {
                for step in 0..run {
                    places[found % LANES] = place + step;
                    found += usize::from(amounts[step * primes] != 0);
                }
            }
            place += run;
        }
        let places = &places[..found];
        front.places.clear();
        front.places.extend(places.iter().map(|place| (place - level_start) as i64));
        gather(&self.amounts, primes, places, &mut front.amounts);
        gather(&self.costs, width, places, &mut front.costs);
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
                    *held = sum(*held, *amount, modulus.get());
                }
            }
            Ordering::Greater => {}
        }
    }

    /// Brings each lane to its target, counted from the place `first`; a negative target is none.
    pub fn scatter(&mut self, first: usize, targets: &[i64], amounts: &[u64], costs: &[i64]) {
        let (places, primes, width) = (self.places(), self.moduli.len(), self.width);
        let round = |target: i64| (first + target as usize).min((first + target as usize).wrapping_sub(places));
        let lanes =
            targets.iter().enumerate().filter(|(_, target)| **target >= 0).map(|(lane, target)| (lane, round(*target)));
        let modulus = self.moduli[0].get();
        match (primes, width) {
            (1, 0) => {
                lanes.for_each(|(lane, place)| self.amounts[place] = sum(self.amounts[place], amounts[lane], modulus))
            }
            (1, 1) => {
                for (lane, place) in lanes {
                    let (held, cost) = (self.amounts[place], costs[lane]);
                    let held_cost = std::hint::select_unpredictable(held == 0, i64::MAX, self.costs[place]);
                    let ours = std::hint::select_unpredictable(cost <= held_cost, amounts[lane], 0);
                    let theirs = std::hint::select_unpredictable(held_cost <= cost, held, 0);
                    (self.amounts[place], self.costs[place]) = (sum(ours, theirs, modulus), cost.min(held_cost));
                }
            }
            _ => {
                for (lane, place) in lanes {
                    self.arrive(place, &amounts[lane * primes..][..primes], &costs[lane * width..][..width]);
                }
            }
        }
    }
}

fn gather<T: Copy>(from: &[T], width: usize, places: &[usize], into: &mut Vec<T>) {
    into.clear();
    match width {
        0 => {}
        1 => into.extend(places.iter().map(|&place| from[place])),
        _ => places.iter().for_each(|place| into.extend_from_slice(&from[place * width..][..width])),
    }
}
