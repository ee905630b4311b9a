//! The kernel that takes any rules: it evaluates them in batches, on the reached states of one level at a time.
//!
//! A level is a number of moves under a `length`, and else a value of the order that every move raises.

mod layout;
mod moves;
mod store;

use super::finish::{Digits, Finish, reached};
use super::{Offer, Task, counted, rule_may_fail};
use crate::engine::common::job::Stop;
use crate::engine::common::residues::Moduli;
use crate::engine::common::weights::residue_of;
use crate::expr::{Batch, Comparison, Expr, Op, vectors};
use crate::host::Budget;
use crate::number::Modulus;
use crate::plan::{Move, Plan, Walker, without_loops};
use layout::Layout;
use moves::Group;
use store::{Front, Store};

pub(super) fn offer(task: &Task<'_>) -> Result<Offer, Stop> {
    let (plan, budget) = (&*task.plan, task.budget);
    let moves = without_loops(plan, budget).map_err(Stop::declined)?;
    let layout = Layout::new(plan, &moves).map_err(Stop::declined)?;
    let primes = task.moduli.list.len().div_ceil(2);

    let longest_side = (0..plan.axes()).map(|axis| plan.region.side(axis)).max().unwrap_or(1) as f64;
    let tries: f64 = moves.iter().map(|rules| if rules.slide { 1.0 + longest_side / 4.0 } else { 1.0 }).sum();
    let levels = layout.levels as f64;
    let states = plan.region.cells() as f64 * layout.per_cell as f64 * if layout.timed { levels } else { 1.0 };
    let per_state = 3.0 + tries * (1.5 + 0.7 * primes as f64 + plan.costs() as f64);
    let starts = plan.start_box().cells() as f64;
    let nanoseconds = states * per_state + levels * (60.0 * (tries + 2.0) + 0.2 * layout.slab as f64) + 60.0 * starts;
    let bytes = Store::bytes(&layout, primes, plan.costs());
    let method = format!("evaluates the rules in batches, on at most {}", counted(states, "state"));
    let run = move |task: &Task<'_>| {
        let (plan, budget) = (&*task.plan, task.budget);
        let moduli = Moduli::new(task.original, 62, task.path_bits, budget)?;
        Finish::tally(plan, Digits::Residues(&moduli), budget, |finish| {
            sweep(plan, &moves, &layout, &moduli, finish, budget)
        })
    };
    Ok(Offer { seconds: 20e-6 + nanoseconds * 1e-9, bytes, method, run: Box::new(run) })
}

fn sweep(
    plan: &Plan,
    moves: &[Move],
    layout: &Layout,
    moduli: &Moduli,
    finish: &Finish<'_>,
    budget: &Budget,
) -> Result<(), Stop> {
    let (mut groups, blocked, _rules) = Group::all(plan, moves, layout, budget)?;
    let _window = budget.reserve(Store::bytes(layout, moduli.list.len(), plan.costs()) as u64, "the sweep's window")?;
    let mut store = Store::new(layout.depth * layout.slab, &moduli.list, plan.costs(), vectors(budget));
    let mut starts = Starts::new(plan, layout, &moduli.list, budget)?;
    let mut decoder = Batch::new(&layout.decoding(plan), budget);
    let mut ends = Ends::new(plan, &blocked, budget);
    let mut front = Front::default();

    budget.begin("sweeping the grid", layout.levels);
    let (mut idle, mut unchecked, mut reported) = (0, 0, 0);
    for level in 0..layout.levels {
        let first = (level % layout.depth as u64) as usize * layout.slab;
        starts.enter(level, first, &mut store);
        let mut place = first;
        idle += 1;
        while place < first + layout.slab {
            let from = place;
            place = store.take(place..(first + layout.slab).min(place + (1 << 16)), first, &mut front);
            unchecked += (place - from) / 16 + (16 + front.len()) * (1 + moves.len()) * moduli.list.len();
            if unchecked > 1 << 16 {
                budget.advance(level - reported, crate::host::UNMEASURED)?;
                (unchecked, reported) = (0, level);
            }
            if front.len() == 0 {
                continue;
            }
            idle = 0;
            decoder.load(&Op::Register(0), &front.places);
            decoder.input(&Op::Steps).into_iter().for_each(|lanes| lanes[..front.len()].fill(level as i64));
            decoder.run(front.len());
            if (0..layout.leaves.len()).any(|leaf| decoder.failed(leaf)) {
                return Err(rule_may_fail());
            }
            let kept = ends.visit(layout, &decoder, &front, &store, finish)?;
            if !layout.timed || level + 1 < layout.levels {
                for group in &mut groups {
                    group.follow(layout, &decoder, kept, &front, first, &mut store, budget)?;
                }
            }
        }
        if idle >= layout.depth && starts.waiting.is_empty() {
            break;
        }
    }
    ends.flush(finish)
}

/// The starts, until their level comes.
struct Starts {
    /// The level, the place in it, and the place in `values`; the last comes first.
    waiting: Vec<(u64, usize, usize)>,
    values: Front,
    _memory: crate::host::Reservation,
}

impl Starts {
    fn new(plan: &Plan, layout: &Layout, moduli: &[Modulus], budget: &Budget) -> Result<Self, Stop> {
        let (mut waiting, mut values, mut invertible) = (Vec::new(), Front::default(), Ok(()));
        let mut memory = budget.empty_reservation("the starts");
        Walker::new(plan, budget).starts(|start| {
            let Some((level, place)) = layout.locate(start.state) else { return Ok(()) };
            memory.make_room(&mut waiting, 1)?;
            memory.make_room(&mut values.amounts, moduli.len())?;
            memory.make_room(&mut values.costs, start.costs.len())?;
            waiting.push((level, place, waiting.len()));
            for &modulus in moduli {
                let weight = if plan.goal.sums.is_empty() { Ok(0) } else { residue_of(start.weight, modulus) };
                match weight {
                    Ok(weight) => values.amounts.push(reached(weight, modulus)),
                    Err(stop) => invertible = Err(stop),
                }
            }
            values.costs.extend(start.costs);
            Ok(())
        })?;
        waiting.sort_unstable_by(|a, b| b.cmp(a));
        invertible.map(|()| Self { waiting, values, _memory: memory })
    }

    fn enter(&mut self, level: u64, first: usize, store: &mut Store) {
        while let Some((_, place, start)) = self.waiting.pop_if(|start| start.0 == level) {
            let (amounts, costs) = self.values.lane(start, store);
            store.arrive(first + place, amounts, costs);
        }
    }
}

/// Tests `keep` and the end on the states taken from the store.
struct Ends {
    batch: Batch,
    /// Where nothing is observed but the costs and the amount: the best paths so far, and a state of theirs.
    merged: Option<(Store, Vec<i64>)>,
    merges: bool,
    state: Vec<i64>,
}

impl Ends {
    /// `blocked` is the part of that test which the moves leave out.
    fn new(plan: &Plan, blocked: &Expr, budget: &Budget) -> Self {
        let kept = Expr::all([blocked.negated(), plan.keep.clone()]);
        let near_an_end = Expr::within(&Expr::coordinates_of(Op::Here, plan.axes()), &plan.ends);
        let steps = || Expr::leaf(Op::Steps);
        let long_enough =
            plan.length.map(|length| steps().compare(Comparison::GreaterOrEqual, Expr::integer(length.least)));
        let counts = Expr::all(
            [kept.clone(), near_an_end, plan.end.clone()].into_iter().chain(long_enough).chain([plan.require.clone()]),
        );
        let merges = plan.goal.exprs().all(|expr| expr.as_constant().is_some());
        let state = vec![0; plan.state_width()];
        Self { batch: Batch::new([&kept, &counts], budget), merged: None, merges, state }
    }

    /// Hands in the lanes that count, and gives the test of those that may go on.
    fn visit(
        &mut self,
        layout: &Layout,
        decoder: &Batch,
        front: &Front,
        store: &Store,
        finish: &Finish<'_>,
    ) -> Result<&[i64], Stop> {
        layout.feed(decoder, &mut self.batch);
        self.batch.run(front.len());
        if self.batch.failed(0) || self.batch.failed(1) {
            return Err(rule_may_fail());
        }
        let counts = self.batch.values(1);
        if counts.iter().fold(0, |any, counts| any | counts) != 0 {
            for lane in (0..front.len()).filter(|&lane| counts[lane] != 0) {
                let (amounts, costs) = front.lane(lane, store);
                if self.merged.is_none() {
                    self.state.iter_mut().enumerate().for_each(|(leaf, value)| *value = decoder.values(leaf)[lane]);
                    self.merged = self.merges.then(|| (store.with_one_place(), self.state.clone()));
                }
                match &mut self.merged {
                    Some((best, _)) => best.arrive(0, amounts, costs),
                    None => hand_in(&self.state, amounts, costs, finish)?,
                }
            }
        }
        Ok(self.batch.values(0))
    }

    fn flush(self, finish: &Finish<'_>) -> Result<(), Stop> {
        let Some((mut best, state)) = self.merged else { return Ok(()) };
        let mut front = Front::default();
        best.take(0..1, 0, &mut front);
        hand_in(&state, &front.amounts, &front.costs, finish)
    }
}

fn hand_in(state: &[i64], amounts: &[u64], costs: &[i64], finish: &Finish<'_>) -> Result<(), Stop> {
    Ok(amounts.iter().enumerate().try_for_each(|(which, &amount)| finish.add(which, state, costs, amount))?)
}
