//! The plain maze: one state, moves that all cost the same, and cells that are open to all of them or to none.

use super::board::Board;
use crate::diagnostic::Fallible;
use crate::engine::common::job::Stop;
use crate::engine::{Collector, Tally, amount_of};
use crate::expr::{Expr, Value};
use crate::host::{Budget, Reservation};
use crate::number::{Amount, Modulus};
use crate::plan::{Automaton, Plan, Table, Walker};

/// Whether the plan, as far as can be told without its automaton, is such a maze.
pub(super) fn suits(plan: &Plan) -> bool {
    let costs = plan.moves.first().map_or(&[][..], |rule| &rule.costs);
    let constants: Option<Vec<_>> = costs.iter().map(Expr::as_integer).collect();
    let rising = constants
        .is_some_and(|costs| costs > vec![0; costs.len()] && costs.iter().all(|cost| cost.unsigned_abs() < 1 << 30));
    plan.registers.is_empty()
        && plan.moves.iter().all(|rule| rule.costs == costs)
        && plan.start_costs.iter().all(|cost| cost.as_integer().is_some_and(|cost| cost.unsigned_abs() < 1 << 60))
        && (plan.goal.sums.is_empty() && costs.is_empty()
            || rising && (plan.modulus.is_some() || plan.goal.sums.is_empty()))
}

pub(super) fn takes(automaton: &Automaton, plan: &Plan) -> bool {
    let Some(first) = automaton.moves.first() else { return false };
    let alike = |table: &Table| {
        table.class == first.class && table.landing.region == plan.region && table.landing.weight == Value::Int(1)
    };
    automaton.states() == 1
        && automaton.moves.iter().all(|table| alike(table) && table.classes == 2 && table.targets(1) == [0])
}

pub(super) fn run(board: &Board<'_>, budget: &Budget) -> Result<Tally, Stop> {
    let (plan, tables) = (board.plan, &board.automaton.moves);
    let modulus = plan.modulus.unwrap_or(Modulus::new(1));
    let (mut unseen, mut memory) = board.bits(&tables[0].class, budget)?;
    let shifts: Vec<_> = tables.iter().map(|table| board.shift(&table.landing.offset) as u32).collect();

    // The places of one distance, and the count on each.
    let (mut front, mut counts) = (Vec::new(), Vec::new());
    Walker::new(plan, budget).starts(|start| {
        let weight = if plan.goal.sums.is_empty() {
            Amount::of(0, None)
        } else {
            amount_of(start.weight, Some(modulus), plan.start_weight.span)?
        };
        let place = board.place(&start.state[..plan.axes()]);
        memory.make_room(&mut front, 1)?;
        memory.make_room(&mut counts, 1)?;
        front.push(place as u32);
        counts.push(if let Amount::Residue(residue, _) = weight { residue } else { 0 });
        Ok(())
    })?;

    let mut collector = Collector::new(plan, plan.modulus, budget);
    let constants = |exprs: &[Expr]| exprs.iter().filter_map(Expr::as_integer).collect::<Vec<_>>();
    let (mut costs, step_costs) = (constants(&plan.start_costs), constants(&plan.moves[0].costs));
    let nearest_decides = plan.goal.key.is_none()
        && plan.goal.objective.iter().all(|rest| rest.as_constant().is_some())
        && !plan.ranges_at_end().can_fail(&plan.require);
    let (ends, mut state) = (board.end_places(), vec![0; plan.state_width()]);
    let (mut spreader, mut unreported) = (Spreader::default(), 0);
    budget.begin("spreading over the grid", plan.region.cells() as u64);
    while !front.is_empty() {
        for (&place, &count) in front.iter().zip(&counts).filter(|(place, _)| ends.contains(&(**place as usize))) {
            board.state_at(place as usize, 0, &mut state);
            collector.add(&state, &costs, &Value::Int(count as i64))?;
        }
        if nearest_decides && !collector.is_empty() {
            break;
        }
        unreported += front.len() as u64;
        spreader.make_room(front.len() * shifts.len(), &mut front, &mut counts, &mut memory)?;
        spreader.spread(&mut front, &mut counts, &shifts, &mut unseen, modulus);
        costs.iter_mut().zip(&step_costs).for_each(|(cost, step)| *cost += step);
        if unreported > 1 << 16 {
            budget.advance(std::mem::take(&mut unreported), crate::host::UNMEASURED)?;
        }
    }
    Ok(collector.finish())
}

/// Takes a front one move on.
///
/// Whether a neighbour is unseen, or already in the new front, is a coin toss to the processor, so nothing branches
/// on it. The grid itself is only bits, which stay in the cache.
#[derive(Default)]
struct Spreader {
    /// Each move onto an unseen place, and the count that it brings.
    arrivals: Vec<(u32, u64)>,
    /// A hash table of the new front's places. An entry is the place's number in the order reached, so those of
    /// earlier fronts, which are below `first`, count as empty.
    numbers: Vec<u32>,
    first: u32,
}

impl Spreader {
    fn make_room(
        &mut self,
        moves: usize,
        front: &mut Vec<u32>,
        counts: &mut Vec<u64>,
        memory: &mut Reservation,
    ) -> Fallible<()> {
        if self.arrivals.len() <= moves {
            let room = 2 * moves + 1;
            memory.grow((room - self.arrivals.len()) as u64 * 64)?;
            self.arrivals.resize(room, (0, 0));
            self.numbers = vec![0; (4 * room).next_power_of_two()];
            front.reserve_exact(room - front.len());
            counts.reserve_exact(room - counts.len());
        }
        Ok(())
    }

    fn spread(
        &mut self,
        front: &mut Vec<u32>,
        counts: &mut Vec<u64>,
        shifts: &[u32],
        unseen: &mut [u64],
        modulus: Modulus,
    ) {
        front.iter().for_each(|place| unseen[*place as usize / 64] &= !(1 << (place % 64)));
        let (arrivals, mut arrived) = (&mut self.arrivals[..], 0);
        for (&place, &count) in front.iter().zip(counts.iter()) {
            for &shift in shifts {
                let to = place.wrapping_add(shift);
                arrivals[arrived] = (to, count);
                arrived += (unseen[to as usize / 64] >> (to % 64) & 1) as usize;
            }
        }
        let (first, mask, mut found) = (self.first + 1, self.numbers.len() - 1, 0);
        front.resize(arrived + 1, 0);
        counts.clear();
        counts.resize(arrived + 1, 0);
        let (numbers, front_slots, count_slots) = (&mut self.numbers[..], &mut front[..], &mut counts[..]);
        for &(to, count) in &arrivals[..arrived] {
            front_slots[found] = to;
            let mut slot = (u64::from(to).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & mask;
            // An empty entry points at the place just written, so only another place's entry makes this go on.
            let index = loop {
                let index = (numbers[slot].wrapping_sub(first) as usize).min(found);
                if front_slots[index] == to {
                    break index;
                }
                slot = (slot + 1) & mask;
            };
            numbers[slot] = first + index as u32;
            found += usize::from(index == found);
            count_slots[index] = modulus.add(count_slots[index], count);
        }
        self.first += found as u32;
        front.truncate(found);
    }
}
