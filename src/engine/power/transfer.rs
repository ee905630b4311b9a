//! The rows of the transfer matrices, found by walking the plan through one column.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::measures::{BestCounting, BestWithCount};
use super::strip::Strip;
use crate::engine::common::costs::step;
use crate::engine::common::job::Stop;
use crate::expr::{CellSet, Interval, Value};
use crate::host::{Budget, Reservation};
use crate::number::Semiring;
use crate::plan::{Arrival, Plan, Walker};

pub(super) const MOST_STATES: usize = 1 << 18;

/// The first number of the key of the paths that are yet to start.
const SOURCE: i64 = -1;
/// The first number of the key of paths that have ended.
const FINISHED: i64 = -2;

type Row = Vec<(u32, BestWithCount)>;

/// Numbers the states, and works out their rows as they are asked for.
///
/// The key of a state is the number of columns that a move in flight has yet to cross, the column of landing modulo the
/// period, and the plan's state with 0 for its column. A finished state holds all the paths that the goal observes
/// alike, and its second number tells which observation that is.
pub(super) struct Transfer<'a> {
    plan: &'a Plan,
    strip: &'a Strip,
    counting: BestCounting,
    walker: Walker<'a>,

    keys: CellSet,
    /// The number of each observation.
    observations: FxHashMap<Vec<Value>, i64>,
    /// One state of the plan for each observation.
    finished: Vec<Vec<i64>>,
    /// The row for each class of column and each state.
    rows: FxHashMap<(u32, u32), Row>,
    budget: &'a Budget,
    memory: Reservation,
}

/// One move or start. The state that it leads to may still be in this column.
struct Transition {
    to: u32,
    same_column: bool,
    paths: Option<BestWithCount>,
}

impl<'a> Transfer<'a> {
    pub fn new(plan: &'a Plan, strip: &'a Strip, counting: BestCounting, budget: &'a Budget) -> Self {
        Self {
            plan,
            strip,
            counting,
            walker: Walker::new(plan, budget),

            keys: CellSet::new(2 + plan.state_width(), 0),
            observations: FxHashMap::default(),
            finished: Vec::new(),
            rows: FxHashMap::default(),
            budget,
            memory: budget.empty_reservation("the transfer matrices"),
        }
    }

    pub fn one(&self) -> BestWithCount {
        let amount = self.counting.0.map_or(1, |ring| ring.modulus.of(1) as i64);
        BestWithCount { costs: vec![0; self.plan.costs()], amount: Value::Int(amount) }
    }

    pub fn source(&mut self, column: i64) -> Result<u32, Stop> {
        self.number([SOURCE, self.phase(column)], &vec![0; self.plan.state_width()])
    }

    /// A real state that is observed as all in this one are, if it is finished.
    pub fn finished(&self, state: u32) -> Option<&[i64]> {
        let key = self.keys.point(state as usize);
        (key[0] == FINISHED).then(|| &self.finished[key[1] as usize][..])
    }

    /// How many columns after this one the state can first stand, as the period has it.
    pub fn wait_for(&self, state: u32, column: i64) -> i64 {
        match *self.keys.point(state as usize) {
            [waiting, phase, ..] if waiting != FINISHED => self.phase(phase - waiting.max(0) - self.phase(column)),
            _ => 0,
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

    /// Where the paths in `state` at `column`, which is of this class, are at the next column. Moves within the column
    /// are followed depth first.
    pub fn row(&mut self, class: u32, state: u32, column: i64) -> Result<&Row, Stop> {
        let (mut path, mut on_path) = (Vec::new(), FxHashSet::default());
        let mut wanted = (!self.rows.contains_key(&(class, state))).then_some(state);
        while wanted.is_some() || !path.is_empty() {
            if let Some(state) = wanted {
                if !on_path.insert(state) {
                    return Err(Stop::declined("the moves can loop within a column"));
                }
                path.push((state, self.transitions(state, column)?));
            }
            let is_missing =
                |transition: &&Transition| transition.same_column && !self.rows.contains_key(&(class, transition.to));
            wanted = path
                .last()
                .and_then(|(_, transitions)| transitions.iter().find(is_missing))
                .map(|transition| transition.to);
            if let Some((state, transitions)) = path.pop_if(|_| wanted.is_none()) {
                self.join(class, state, &transitions)?;
            }
        }
        Ok(&self.rows[&(class, state)])
    }

    /// Stores the row of a state, once those of the states that it leads to within the column are known.
    fn join(&mut self, class: u32, state: u32, transitions: &[Transition]) -> Result<(), Stop> {
        let (mut sums, one, mut meter) = (BTreeMap::new(), self.one(), self.budget.meter());
        for transition in transitions {
            let direct = [(transition.to, one.clone())];
            for (to, onward) in if transition.same_column { &self.rows[&(class, transition.to)][..] } else { &direct } {
                self.counting.add_product(
                    sums.entry(*to).or_default(),
                    &transition.paths,
                    &Some(onward.clone()),
                    &mut meter,
                )?;
                meter.spend(step::EVALUATION)?;
            }
        }

        self.memory.grow(96 + sums.values().map(|sum| 128 + self.counting.heap_bytes(sum)).sum::<u64>())?;
        self.rows.insert((class, state), sums.into_iter().filter_map(|(to, sum)| Some((to, sum?))).collect());
        Ok(self.budget.spend(step::SETUP)?)
    }

    fn transitions(&mut self, state: u32, column: i64) -> Result<Vec<Transition>, Stop> {
        let (key, one) = (self.keys.point(state as usize).to_vec(), Some(self.one()));
        let onward = |to| Transition { to, same_column: false, paths: one.clone() };
        let (slot, sign) = self.strip.direction.slot(self.plan);
        let (mut transitions, mut arrivals, mut held) =
            (Vec::new(), Vec::new(), self.budget.empty_reservation("the moves"));
        let arrive = |arrival: Arrival<'_>| {
            arrivals.push((arrival.state.to_vec(), self.counting.single(arrival.weight, arrival.costs)));
            held.grow(160 + 8 * arrival.state.len() as u64)
        };

        match key[0] {
            FINISHED => return Ok(vec![onward(state)]),
            SOURCE => {
                Walker::new(&starting_at(self.plan, self.strip, column), self.budget).starts(arrive)?;
                if column < self.strip.starts.high {
                    transitions.push(onward(self.source(column + 1)?));
                }
            }
            0 => {
                let mut real = key[2..].to_vec();
                real[slot] = sign * column;
                self.walker.moves(&real, arrive)?;
                if self.strip.ends.contains(column) && self.walker.accepts(&real)? {
                    transitions.push(onward(self.finish(real)?));
                }
            }
            waiting => return Ok(vec![onward(self.number([waiting - 1, key[1]], &key[2..])?)]),
        }

        // Powers look ahead of the walk, at states that no path may have come to. Those out of range are dropped.
        let in_range = |real: &[i64]| {
            (self.plan.registers.iter().rev().zip(real.iter().rev()))
                .all(|(register, &value)| register.range.contains(value))
        };
        arrivals.retain(|(real, _)| in_range(real));
        for (real, paths) in arrivals {
            let paths = Some(paths?);
            let landing = sign * real[slot];
            let to = self.number([(landing - column - 1).max(0), self.phase(landing)], &real)?;
            transitions.push(Transition { to, same_column: landing == column, paths });
        }
        Ok(transitions)
    }

    /// The finished state for the paths that end in this state of the plan.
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
