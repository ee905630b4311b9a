//! The rows of the transfer matrices, found by walking the plan through one column.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::{Bundle, Bundles};
use super::strip::Strip;
use crate::engine::common::job::Stop;
use crate::expr::{CellSet, Interval, Value};
use crate::host::{Budget, Reservation};
use crate::number::Semiring;
use crate::plan::{Arrival, Plan, Walker};

pub(super) const MOST_STATES: usize = 1 << 18;

/// What the first number of a key can be, besides the columns that a move in flight has yet to cross.
const SOURCE: i64 = -1;
const FINISHED: i64 = -2;

type Row = Vec<(u32, Bundle)>;

/// A key is that number, the column of landing modulo the period, and the plan's state with 0 for its column.
///
/// The source stands for the paths yet to start. A finished state holds all that were observed alike; its second
/// number tells which.
pub(super) struct Transfer<'a> {
    plan: &'a Plan,
    strip: &'a Strip,
    bundles: Bundles,
    walker: Walker<'a>,

    keys: CellSet,
    /// What was observed, to its number; and one real state for each number.
    observations: FxHashMap<Vec<Value>, i64>,
    finished: Vec<Vec<i64>>,
    /// By the class of the column, and the state.
    rows: FxHashMap<(u32, u32), Row>,
    budget: &'a Budget,
    memory: Reservation,
}

/// One move or start: to a state, which may still be in this column.
struct Hop {
    to: u32,
    same_column: bool,
    bundle: Option<Bundle>,
}

impl<'a> Transfer<'a> {
    pub fn new(plan: &'a Plan, strip: &'a Strip, bundles: Bundles, budget: &'a Budget) -> Self {
        Self {
            plan,
            strip,
            bundles,
            walker: Walker::new(plan, budget),

            keys: CellSet::new(2 + plan.state_width(), 0),
            observations: FxHashMap::default(),
            finished: Vec::new(),
            rows: FxHashMap::default(),
            budget,
            memory: budget.empty_reservation("the transfer matrices"),
        }
    }

    pub fn one(&self) -> Bundle {
        let amount = self.bundles.0.map_or(1, |ring| ring.modulus.of(1) as i64);
        Bundle { costs: vec![0; self.plan.costs()], amount: Value::Int(amount) }
    }

    pub fn source(&mut self, column: i64) -> Result<u32, Stop> {
        self.number([SOURCE, self.phase(column)], &vec![0; self.plan.state_width()])
    }

    /// A real state that is observed as all in this one are, if it is finished.
    pub fn finished(&self, state: u32) -> Option<&[i64]> {
        let key = self.keys.point(state as usize);
        (key[0] == FINISHED).then(|| &self.finished[key[1] as usize][..])
    }

    /// The first column from this one on at which the state can stand, as the period has it.
    pub fn column_for(&self, state: u32, column: i64) -> i64 {
        match *self.keys.point(state as usize) {
            [waiting, phase, ..] if waiting != FINISHED => {
                column + self.phase(phase - waiting.max(0) - self.phase(column))
            }
            _ => column,
        }
    }

    fn phase(&self, column: i64) -> i64 {
        column.rem_euclid(self.strip.landmarks.period)
    }

    fn number(&mut self, head: [i64; 2], state: &[i64]) -> Result<u32, Stop> {
        let mut key = [&head, state].concat();
        key[2 + self.strip.direction.slot(self.plan).0] = 0;
        let (number, is_new) = self.keys.insert(&key);
        if is_new {
            self.memory.grow(16 * key.len() as u64 + 16)?;
        }
        if number < MOST_STATES { Ok(number as u32) } else { Err(Stop::declined("a column has too many states")) }
    }

    /// Where the paths in `state` at `column`, which is of this class, are at the next column.
    pub fn row(&mut self, class: u32, state: u32, column: i64) -> Result<&Row, Stop> {
        let (mut path, mut on_path) = (Vec::new(), FxHashSet::default());
        let mut wanted = (!self.rows.contains_key(&(class, state))).then_some(state);
        while wanted.is_some() || !path.is_empty() {
            if let Some(state) = wanted {
                if !on_path.insert(state) {
                    return Err(Stop::declined("the moves can loop within a column"));
                }
                path.push((state, self.hops(state, column)?));
            }
            let is_missing = |hop: &&Hop| hop.same_column && !self.rows.contains_key(&(class, hop.to));
            wanted = path.last().and_then(|(_, hops)| hops.iter().find(is_missing)).map(|hop| hop.to);
            if let Some((state, hops)) = path.pop_if(|_| wanted.is_none()) {
                self.join(class, state, &hops)?;
            }
        }
        Ok(&self.rows[&(class, state)])
    }

    fn join(&mut self, class: u32, state: u32, hops: &[Hop]) -> Result<(), Stop> {
        let (mut sums, one) = (BTreeMap::new(), self.one());
        for hop in hops {
            let direct = [(hop.to, one.clone())];
            for (to, onward) in if hop.same_column { &self.rows[&(class, hop.to)][..] } else { &direct } {
                self.bundles.add_product(sums.entry(*to).or_default(), &hop.bundle, &Some(onward.clone()));
            }
        }
        self.memory.grow(96 + sums.values().map(|sum| 128 + self.bundles.heap_bytes(sum)).sum::<u64>())?;
        self.rows.insert((class, state), sums.into_iter().filter_map(|(to, sum)| Some((to, sum?))).collect());
        Ok(self.budget.check_time()?)
    }

    fn hops(&mut self, state: u32, column: i64) -> Result<Vec<Hop>, Stop> {
        let (key, one) = (self.keys.point(state as usize).to_vec(), Some(self.one()));
        let onward = |to| Hop { to, same_column: false, bundle: one.clone() };
        let (slot, sign) = self.strip.direction.slot(self.plan);
        let (mut hops, mut arrivals, mut held) = (Vec::new(), Vec::new(), self.budget.empty_reservation("the moves"));
        let arrive = |arrival: Arrival<'_>| {
            arrivals.push((arrival.state.to_vec(), self.bundles.single(arrival.weight, arrival.costs)));
            held.grow(160 + 8 * arrival.state.len() as u64)
        };
        match key[0] {
            FINISHED => return Ok(vec![onward(state)]),
            SOURCE => {
                Walker::new(&starting_at(self.plan, self.strip, column), self.budget).starts(arrive)?;
                if column < self.strip.starts.high {
                    hops.push(onward(self.source(column + 1)?));
                }
            }
            0 => {
                let mut real = key[2..].to_vec();
                real[slot] = sign * column;
                self.walker.moves(&real, arrive)?;
                if self.strip.ends.contains(column) && self.walker.accepts(&real)? {
                    hops.push(onward(self.finish(real)?));
                }
            }
            waiting => return Ok(vec![onward(self.number([waiting - 1, key[1]], &key[2..])?)]),
        }
        // The powers look ahead of the walk, at states that no path may have come to.
        let in_range = |real: &[i64]| {
            (self.plan.registers.iter().rev().zip(real.iter().rev()))
                .all(|(register, &value)| register.range.contains(value))
        };
        arrivals.retain(|(real, _)| in_range(real));
        for (real, bundle) in arrivals {
            let bundle = Some(bundle.ok_or_else(|| Stop::declined("a weight has no inverse"))?);
            let landing = sign * real[slot];
            let to = self.number([(landing - column - 1).max(0), self.phase(landing)], &real)?;
            hops.push(Hop { to, same_column: landing == column, bundle });
        }
        Ok(hops)
    }

    fn finish(&mut self, real: Vec<i64>) -> Result<u32, Stop> {
        let env = self.walker.env_at(&real);
        let observation = self.plan.goal.exprs().map(|expr| env.value(expr)).collect::<Result<_, _>>()?;
        let number = *self.observations.entry(observation).or_insert(self.finished.len() as i64);
        if number == self.finished.len() as i64 {
            self.finished.push(real);
        }
        self.number([FINISHED, number], &vec![0; self.plan.state_width()])
    }
}

/// The plan with only the starts of one column.
pub(super) fn starting_at(plan: &Plan, strip: &Strip, column: i64) -> Plan {
    let mut plan = plan.clone();
    if let Some(axis) = strip.direction.axis() {
        let coordinate = strip.direction.columns(Interval::point(column)).low;
        (plan.starts.low[axis], plan.starts.high[axis]) = (coordinate, coordinate);
    }
    plan
}
