//! The moves between pairs of a place and a state, read from planes of classes and costs.

use super::padded_grid::PaddedGrid;
use crate::engine::common::costs::flood::STATE_WORK;
use crate::engine::common::job::Stop;
use crate::expr::{Expr, FAULT, Folder, Interval, Op, Ranges, Reads, Region};
use crate::host::{Budget, Reservation};
use crate::plan::TransitionTable;

/// A cost that reads the state needs a plane for each value that it makes.
const MAX_COST_PLANES: usize = 32;
/// Stands in a plane of costs where the cost fails.
const FAULTY_COST: i32 = i32::MIN;

/// What a move adds to one part of the objective.
enum Cost {
    /// It is the same on every cell.
    Same(i64),
    /// It is read from this plane of costs, on the cell landed on.
    Plane(usize),
}

struct DenseMove<'a> {
    table: &'a TransitionTable,
    /// How far it moves the place.
    shift: isize,
    /// Which plane has the classes of its table.
    classes: usize,
    /// Each state in turn has one for each part of the objective.
    costs: Vec<Cost>,
}

/// The moves between nodes. A node is a place times the number of states, plus a state.
///
/// The parts of a cost are packed as the digits of one integer, so that one comparison orders two costs.
pub(super) struct DenseMoves<'a> {
    dense_moves: Vec<DenseMove<'a>>,
    states: usize,
    class_planes: Vec<(Vec<u16>, Reservation)>,
    cost_planes: Vec<(Vec<i32>, Reservation)>,
    /// What 1 in each part is worth.
    units: Vec<i64>,
    /// Bounds on the cost of one move, as one integer.
    pub cost_range: Interval,
}

impl<'a> DenseMoves<'a> {
    pub fn new(grid: &PaddedGrid<'a>, budget: &Budget) -> Result<Self, Stop> {
        let (plan, automaton, mut folder) = (grid.plan, grid.automaton, Folder::new(budget));
        // First find the different classes and costs that the moves read. Each then becomes a plane.
        let (mut classes, mut costs, mut dense_moves) = (Vec::new(), Vec::new(), Vec::new());
        let mut ranges = vec![Interval::EMPTY; plan.costs()];
        let mut meter = budget.meter();
        for table in &automaton.moves {
            let (region, mut own) = (&table.landing.region, Vec::new());
            for state in 0..automaton.states() {
                let mut known = plan.ranges().at(region);
                known.registers = automaton.registers(state).iter().copied().map(Interval::point).collect();
                for (cost, range) in table.landing.costs.iter().zip(&mut ranges) {
                    let cost = in_state(cost, &known, &mut folder);
                    *range = range.hull(known.of(&cost));
                    let plane = || Cost::Plane(number(&mut costs, &cost, region));
                    own.push(cost.as_integer().map_or_else(plane, Cost::Same));
                }
                meter.spend(STATE_WORK * (1 + plan.costs() as u64))?;
                if costs.len() > MAX_COST_PLANES {
                    return Err(Stop::declined(
                        "the objective depends on both the cell and the state in too many ways",
                    ));
                }
            }
            dense_moves.push(DenseMove {
                table,
                shift: grid.shift(&table.landing.offset),
                classes: number(&mut classes, &table.class, region),
                costs: own,
            });
        }

        let (units, cost_range) =
            units(grid, &ranges).ok_or_else(|| Stop::declined("the objective may grow too large"))?;
        let class_planes =
            classes.iter().map(|(class, region)| grid.plane(class, region, |class| class.try_into().ok(), budget));
        let narrow = |cost: i64| if cost == FAULT { Some(FAULTY_COST) } else { cost.try_into().ok() };
        let cost_planes = costs.iter().map(|(cost, region)| grid.plane(cost, region, narrow, budget));
        let (class_planes, cost_planes) =
            (class_planes.collect::<Result<_, _>>()?, cost_planes.collect::<Result<_, _>>()?);
        Ok(Self { dense_moves, states: automaton.states(), class_planes, cost_planes, units, cost_range })
    }

    /// The parts of a cost as one integer.
    pub fn pack(&self, costs: &[i64]) -> i64 {
        costs.iter().zip(&self.units).map(|(cost, unit)| cost * unit).sum()
    }

    /// The parts of a packed cost, any of which may be negative.
    pub fn unpack(&self, mut packed: i64, costs: &mut [i64]) {
        for (cost, unit) in costs.iter_mut().zip(&self.units) {
            *cost = (packed + unit / 2).div_euclid(*unit);
            packed -= *cost * unit;
        }
    }

    /// Visits the node that each move leads to, with its cost and the number of its table.
    #[inline]
    pub fn each_from(&self, node: u32, mut visit: impl FnMut(u32, i64, usize)) -> Result<(), Stop> {
        let (place, state) = ((node / self.states as u32) as usize, (node % self.states as u32) as usize);
        for (index, dense_move) in self.dense_moves.iter().enumerate() {
            let to = place.wrapping_add_signed(dense_move.shift);
            let class = self.class_planes[dense_move.classes].0[to];
            let target = if class == 0 { TransitionTable::NONE } else { dense_move.table.targets(class.into())[state] };
            if target == TransitionTable::NONE {
                continue;
            }

            let (mut packed, mut faulty) = (0_i64, target == TransitionTable::FAULT);
            for (cost, unit) in dense_move.costs[state * self.units.len()..].iter().zip(&self.units) {
                let cost = match cost {
                    Cost::Same(cost) => *cost,
                    Cost::Plane(plane) => self.cost_planes[*plane].0[to].into(),
                };
                faulty |= cost == i64::from(FAULTY_COST);
                packed = packed.wrapping_add(cost.wrapping_mul(*unit));
            }
            if faulty {
                return Err(Stop::declined("a rule may fail on some move"));
            }
            visit((to * self.states) as u32 + target, packed, index);
        }
        Ok(())
    }
}

/// A cost in one state, whose registers are the single values of `known`.
fn in_state(cost: &Expr, known: &Ranges, folder: &mut Folder) -> Expr {
    if !cost.reads.contains(Reads::REGISTERS) {
        return cost.clone();
    }
    let mut value = |leaf: &Expr| match leaf.op {
        Op::Register(register) => Some(Expr::integer(known.registers[register].low)),
        _ => None,
    };
    folder.simplify(&cost.replace(Reads::REGISTERS, &mut value), known)
}

/// The place of an expression among the different ones.
fn number(known: &mut Vec<(Expr, Region)>, expr: &Expr, region: &Region) -> usize {
    known.iter().position(|(other, within)| other == expr && within == region).unwrap_or_else(|| {
        known.push((expr.clone(), region.clone()));
        known.len() - 1
    })
}

/// Gives each part a unit, and the range of a move's packed cost. A unit is so large that, on a path that repeats no
/// node, the later parts stay within half of it. It is `None` if such a path could pass 62 bits.
fn units(grid: &PaddedGrid<'_>, ranges: &[Interval]) -> Option<(Vec<i64>, Interval)> {
    let (plan, nodes) = (grid.plan, grid.nodes() as i64);
    let (mut units, mut unit, mut range) = (vec![0; ranges.len()], 1_i64, Interval::point(0));
    for (part, of_move) in ranges.iter().enumerate().rev() {
        let first = i64::try_from(plan.ranges().at(&plan.starts).of(&plan.start_costs[part]).magnitude()).ok()?;
        let most = i64::try_from(of_move.magnitude()).ok()?.checked_mul(nodes + 1)?.checked_add(first)?;
        let of_move = if of_move.is_empty() { Interval::point(0) } else { *of_move };
        units[part] = unit;
        unit = unit.checked_mul(most.checked_add(1)?.checked_mul(2)?).filter(|unit| *unit < 1 << 62)?;
        range = Interval::new(range.low + of_move.low * units[part], range.high + of_move.high * units[part]);
    }
    Some((units, range))
}
