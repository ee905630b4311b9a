//! The plain maze: one state, moves that all cost the same, and cells that are open to all of them or to none.

use super::board::Board;
use crate::diagnostic::Budget;
use crate::engine::job::Stop;
use crate::engine::{Collector, Tally, amount_of};
use crate::expr::{Expr, Value};
use crate::number::{Amount, Modulus};
use crate::plan::{Automaton, Plan, Table, Walker};

/// An open cell that no path has reached. A shut one holds 0, and a reached one its number in the order reached.
const UNSEEN: u32 = u32::MAX;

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
    let open = |class: i64| (0..=1).contains(&class).then_some((class as u32).wrapping_neg());
    let (mut numbers, mut memory) = board.plane(&tables[0].class, &plan.region, open, budget)?;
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
        numbers[place] = 0;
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
    let (mut next, mut next_counts, mut reached, mut unreported) = (Vec::new(), Vec::new(), 0, 0);
    budget.begin("spreading over the grid", plan.region.cells() as u64);
    while !front.is_empty() {
        for (&place, &count) in front.iter().zip(&counts).filter(|(place, _)| ends.contains(&(**place as usize))) {
            board.state_at(place as usize, 0, &mut state);
            collector.add(&state, &costs, &Value::Int(count as i64))?;
        }
        if nearest_decides && !collector.is_empty() {
            break;
        }
        let room = (front.len() * shifts.len()).min(board.places) + 1 + shifts.len();
        next.clear();
        next_counts.clear();
        memory.make_room(&mut next, room)?;
        memory.make_room(&mut next_counts, room)?;
        next.resize(room, 0);
        next_counts.resize(room, 0);
        let found =
            spread((&front, &counts), &shifts, &mut numbers, reached + 1, (&mut next, &mut next_counts), modulus);
        next.truncate(found);
        (reached, unreported) = (reached + found as u32, unreported + found as u64);
        std::mem::swap(&mut front, &mut next);
        std::mem::swap(&mut counts, &mut next_counts);
        costs.iter_mut().zip(&step_costs).for_each(|(cost, step)| *cost += step);
        if unreported > 1 << 16 {
            budget.advance(std::mem::take(&mut unreported))?;
        }
    }
    Ok(collector.finish())
}

/// Moves on from every place of the front, numbers the new places from `first`, and gives how many there are.
///
/// Whether a neighbour is new is a coin toss to the processor, so nothing here branches on it: counts for a cell that
/// is shut or behind the front go to spare entries at the end of `next_counts`.
fn spread(
    (front, counts): (&[u32], &[u64]),
    shifts: &[u32],
    numbers: &mut [u32],
    first: u32,
    (next, next_counts): (&mut [u32], &mut [u64]),
    modulus: Modulus,
) -> usize {
    let (mut found, spare) = (0, next_counts.len() - shifts.len());
    for (&place, &count) in front.iter().zip(counts) {
        for (index, &shift) in shifts.iter().enumerate() {
            let to = place.wrapping_add(shift);
            let number = &mut numbers[to as usize];
            let is_new = *number == UNSEEN;
            *number = (*number).min(first + found as u32);
            next[found] = to;
            found += usize::from(is_new);
            let sum = &mut next_counts[(number.wrapping_sub(first) as usize).min(spare + index)];
            *sum = modulus.add(*sum, count);
        }
    }
    found
}
