//! What a course will cost, from counts and samples alone.

use super::course::{Course, Terminal};
use super::listing::{Listing, TEST_SECONDS, volume};
use super::plane::Plane;
use super::stations::faces;
use crate::engine::common::multinomials::Multinomials;
use crate::expr::{Expr, Op};
use crate::number::Modulus;

const STATION_SECONDS: f64 = 3e-7;
const STATION_BYTES: f64 = 300.0;
/// First passages keep a number for each pair of stations.
const MOST_FOR_PASSAGES: f64 = 3000.0;

pub(super) struct Estimate {
    /// Stations that are neither starts nor ends.
    pub exceptions: f64,
    stations: f64,
    pairs: f64,
    /// Products of multinomials for one pair.
    pub terms: f64,
    /// Of factorials.
    pub lookups: f64,
    /// Of the registers.
    pub states: f64,
    /// Of those, how many one station makes.
    made: f64,
    pub first_passages: bool,
    listing_seconds: f64,
}

impl Estimate {
    pub fn new(course: &Course<'_>) -> Self {
        let (plan, moves) = (course.plan, course.rules.strides.len());
        let mut listing_seconds = 0.0;
        let mut count = |listing: &Listing| {
            let (cells, seconds) = listing.estimate();
            listing_seconds += seconds + cells * TEST_SECONDS;
            cells
        };
        let (times, last_times) = plan.length.map_or((1.0, 1.0), |length| {
            (length.most as f64 + 1.0, (length.most as f64 - length.least.max(0) as f64 + 1.0).max(0.0))
        });
        let [starts, ends] = [&course.starts, &course.ends].map(|terminal| match terminal {
            Terminal::Cells(listing) => count(listing).max(1.0),
            Terminal::Box(_) => 1.0,
            Terminal::Anywhere(moves) => moves.size() as f64 / last_times.max(1.0),
        });
        let marked = count(&course.rules.cells);
        let cells = course.obstacles.cells.iter().map(|(listing, _)| count(listing)).sum::<f64>()
            + marked
                * if course.rules.on_arrival {
                    1.0
                } else {
                    course.rules.sides.iter().flatten().filter(|reads| **reads).count() as f64
                }
            + plan.barred.as_ref().map_or(0.0, |edges| edges.points().len() as f64);
        let rim = |part| (0..moves).flat_map(|by| faces(course, part, by)).map(|face| volume(&face)).sum::<f64>();
        let rims: Vec<_> = course.obstacles.boxes.iter().map(|part| times * rim(part)).collect();
        let (exceptions, ends) = (times * cells + rims.iter().sum::<f64>(), ends * last_times);
        let states =
            registers(course, marked, |_| true) * if plan.registers.is_empty() { 1.0 } else { starts.min(8.0) };
        let apart = course.is_monotone() && plan.registers.is_empty();
        let unpaired = if apart { rims.iter().map(|rim| rim * rim).sum() } else { 0.0 };
        let pairs = starts * ends + exceptions * (starts + ends) + (exceptions * exceptions - unpaired) / 2.0;
        let (stations, terms) = (starts + exceptions + ends, terms(course));
        let reads_rank = |update: &Expr| {
            let mut found = false;
            update.walk(|part| {
                found |= matches!(part.op, Op::Rank(_));
                !found
            });
            found
        };
        Self {
            exceptions,
            stations,
            pairs,
            terms,
            lookups: pairs * terms * (course.lattice.counts + 1) as f64,
            states,
            made: registers(course, marked, |register| !reads_rank(&course.rules.marked[0].updates[register])),
            first_passages: states > 8.0 && stations < MOST_FOR_PASSAGES.min(5.0 * states),
            listing_seconds,
        }
    }

    /// The seconds and bytes of listing the stations.
    pub fn listing_cost(&self) -> (f64, f64) {
        (2e-5 + self.listing_seconds + STATION_SECONDS * self.stations, STATION_BYTES * self.stations)
    }

    /// The seconds and bytes under so many moduli like this one.
    pub fn cost(&self, course: &Course<'_>, modulus: Modulus, moduli: f64, threads: usize) -> (f64, f64) {
        let (mut seconds, mut bytes) = Multinomials::cost(modulus, course.top(), self.lookups);
        if !course.plan.registers.is_empty() {
            let sent = if self.first_passages { self.made } else { self.states } / 2.0;
            let passages = if self.first_passages { 4e-11 * self.stations.powi(3) } else { 0.0 };
            let carried = self.stations * self.states.min(self.stations * sent) / 2.0;
            seconds += self.pairs * (1e-8 + 1e-9 * sent) + 1e-8 * carried + passages;
            bytes += 16.0 * self.stations * sent + 100.0 * self.states;
        } else {
            let (tables, _) = Multinomials::cost(modulus, course.top(), self.lookups.min(course.top() as f64));
            let plane = Plane::suits(course, modulus).is_some()
                && modulus.factors()[..].iter().all(|&(prime, _)| prime > course.top());
            let summing = if plane { 2e-9 * self.pairs } else { seconds - tables + 1e-8 * self.pairs * self.terms };
            seconds = tables + summing / if moduli > 1.0 || self.stations < 1e3 { 1.0 } else { threads as f64 };
        }
        let at_once = moduli.min(threads as f64);
        let (shared, listed) = self.listing_cost();
        (shared + (seconds + 5e-6 + 5e-8 * self.stations) * moduli / at_once, listed + bytes * at_once)
    }
}

/// How many values these registers can take together.
fn registers(course: &Course<'_>, marked: f64, counts: impl Fn(usize) -> bool) -> f64 {
    let sizes = course.plan.registers.iter().enumerate().filter(|(index, _)| counts(*index));
    // A register without known bounds is most often a count of the marked cells.
    let size = |range: crate::expr::Interval| if range.is_bounded() { range.size() as f64 } else { marked + 1.0 };
    sizes.map(|(_, register)| size(register.range)).product::<f64>().min(marked.exp2()).clamp(1.0, 1e15)
}

fn terms(course: &Course<'_>) -> f64 {
    let moves = course.progress.moves as f64;
    let spare = course.lattice.spare.iter().flatten().take(course.lattice.weights.len());
    let mixes =
        spare.map(|&change| (change as f64).abs()).reduce(|a, b| a + b).map_or(1.0, |sum| 1.0 + moves / sum.max(1.0));
    mixes * course.barriers.terms(moves)
}
