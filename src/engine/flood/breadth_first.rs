//! Breadth-first search of a plain maze: one state, moves that all cost the same, and cells that are open to all of
//! them or to none.

use super::padded_grid::PaddedGrid;
use crate::engine::common::costs::{flood as cost, work};
use crate::engine::common::job::{Stop, is_addressable};
use crate::engine::{Collector, Tally};
use crate::expr::{Expr, Value};
use crate::host::{Budget, Reservation};
use crate::number::Modulus;
use crate::plan::{Automaton, Plan, TransitionTable, Walker};

/// Whether the plan, as far as can be told without its automaton, is such a maze.
pub(super) fn may_be_maze(plan: &Plan) -> bool {
    let costs = plan.moves.first().map_or(&[][..], |rule| &rule.costs);
    let constants: Option<Vec<_>> = costs.iter().map(Expr::as_integer).collect();
    let rising = constants
        .is_some_and(|costs| costs > vec![0; costs.len()] && costs.iter().all(|cost| cost.unsigned_abs() < 1 << 30));
    (plan.registers.is_empty() && plan.choices.is_empty())
        && plan.moves.iter().all(|rule| rule.costs == costs)
        && plan.start_costs.iter().all(|cost| cost.as_integer().is_some_and(|cost| cost.unsigned_abs() < 1 << 60))
        && (plan.goal.sums.is_empty() && costs.is_empty()
            || rising && (plan.modulus.is_some() || plan.goal.sums.is_empty()))
}

/// Whether the automaton confirms it.
pub(super) fn is_maze(automaton: &Automaton, plan: &Plan) -> bool {
    let Some(first) = automaton.moves.first() else { return false };
    let alike = |table: &TransitionTable| {
        table.class == first.class && table.landing.region == plan.region && table.landing.weight == Value::Int(1)
    };
    automaton.states() == 1
        && automaton.moves.iter().all(|table| alike(table) && table.classes == 2 && table.targets(1) == [0])
}

pub(super) fn run(grid: &PaddedGrid<'_>, budget: &Budget) -> Result<Tally, Stop> {
    let (plan, tables) = (grid.plan, &grid.automaton.moves);
    let modulus = plan.modulus.unwrap_or(Modulus::new(1));
    let (mut unseen, mut memory) = grid.bits(&tables[0].class, budget)?;
    let shifts: Vec<_> = tables.iter().map(|table| grid.shift(&table.landing.offset) as u32).collect();

    // The front is the places at one distance from the starts, and each has a count.
    let (mut front, mut counts) = (Vec::new(), Vec::new());
    Walker::new(plan, budget).starts(|start| {
        let span = plan.start_weight.span;
        let weight = if plan.goal.sums.is_empty() { 0 } else { start.weight.residue(modulus, span)? };
        let place = grid.place(&start.state[..plan.axes()]);
        memory.make_room(&mut front, 1)?;
        memory.make_room(&mut counts, 1)?;
        front.push(place as u32);
        counts.push(weight);
        Ok(())
    })?;

    let mut collector = Collector::new(plan, plan.modulus, budget);
    let constants = |exprs: &[Expr]| exprs.iter().filter_map(Expr::as_integer).collect::<Vec<_>>();
    let (mut costs, step_costs) = (constants(&plan.start_costs), constants(&plan.moves[0].costs));
    let nearest_decides = plan.goal.key.is_none()
        && plan.goal.objective.iter().all(|rest| rest.as_constant().is_some())
        && !plan.ranges_at_end().can_fail(&plan.require);

    let (ends, mut state) = (grid.end_places(), vec![0; plan.state_width()]);
    let (mut spreader, mut meter) = (Spreader::default(), budget.meter());
    budget.begin("spreading over the grid", plan.region.cells() as u64);
    while !front.is_empty() {
        for (&place, &count) in front.iter().zip(&counts).filter(|(place, _)| ends.contains(&(**place as usize))) {
            meter.advance(0, work(cost::END_NODE))?;
            grid.state_at(place as usize, 0, &mut state);
            collector.add(&state, &costs, &Value::Int(count as i64))?;
        }
        if nearest_decides && !collector.is_empty() {
            break;
        }

        let moves = front.len() as u64 * shifts.len() as u64;
        meter.advance(front.len() as u64, work(cost::BREADTH_FIRST_MOVE) * moves)?;
        spreader.make_room(moves, &mut front, &mut counts, &mut memory)?;
        spreader.spread(&mut front, &mut counts, &shifts, &mut unseen, modulus);
        costs.iter_mut().zip(&step_costs).for_each(|(cost, step)| *cost += step);
    }
    Ok(collector.finish())
}

/// Takes a front one move on.
///
/// Whether a neighbour is unseen, or already in the new front, is a coin toss to the processor, so nothing branches
/// on it. The grid itself is only bits, which stay in the cache.
#[derive(Default)]
struct Spreader {
    /// Each move onto an unseen place, with the count that it brings.
    arrivals: Vec<(u32, u64)>,
    /// A hash table of the new front's places. An entry is the place's number in the order reached, so those of
    /// earlier fronts, which are below `first`, count as empty.
    numbers: Vec<u32>,
    first: u32,
}

impl Spreader {
    /// Makes room for so many moves, so that `spread` allocates nothing.
    fn make_room(
        &mut self,
        moves: u64,
        front: &mut Vec<u32>,
        counts: &mut Vec<u64>,
        memory: &mut Reservation,
    ) -> Result<(), Stop> {
        if self.arrivals.len() as u64 <= moves {
            let room = 2 * moves + 1;
            memory.grow((room - self.arrivals.len() as u64) * 64)?;
            if !is_addressable(64.0 * room as f64) {
                return Err(Stop::declined("there are too many cells and states for dense arrays"));
            }
            let room = room as usize;
            self.arrivals.resize(room, (0, 0));
            self.numbers = vec![0; (4 * room).next_power_of_two()];
            front.reserve_exact(room - front.len());
            counts.reserve_exact(room - counts.len());
        }
        Ok(())
    }

    /// Replaces the front with the unseen places that it leads to.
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

        // Arrivals on the same place are merged through the hash table.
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
