//! The moves between pairs of a place and a state, read from planes of classes and costs.

use super::board::Board;
use crate::engine::common::job::Stop;
use crate::expr::{Expr, FAULT, Folder, Interval, Op, Reads, Region};
use crate::host::{Budget, Reservation};
use crate::plan::Table;

/// A cost that reads the state needs a plane for each value that it makes.
const MOST_COST_PLANES: usize = 32;
const FAULTY_COST: i32 = i32::MIN;

enum Cost {
    Same(i64),
    Plane(usize),
}

struct Arc<'a> {
    table: &'a Table,
    shift: isize,
    classes: usize,
    /// For each state, one for each part of the objective.
    costs: Vec<Cost>,
}

/// A node is a place times the number of states, plus a state. The parts of a cost are digits of one integer.
pub(super) struct Arcs<'a> {
    arcs: Vec<Arc<'a>>,
    states: usize,
    class_planes: Vec<(Vec<u16>, Reservation)>,
    cost_planes: Vec<(Vec<i32>, Reservation)>,
    /// What 1 in each part is worth.
    units: Vec<i64>,
    /// Bounds on the cost of one move, as one integer.
    pub cost_range: Interval,
}

impl<'a> Arcs<'a> {
    pub fn new(board: &Board<'a>, budget: &Budget) -> Result<Self, Stop> {
        let (plan, automaton, mut folder) = (board.plan, board.automaton, Folder::new(budget));
        let (mut classes, mut costs, mut arcs) = (Vec::new(), Vec::new(), Vec::new());
        let mut ranges = vec![Interval::EMPTY; plan.costs()];
        for table in &automaton.moves {
            let (region, mut own) = (&table.landing.region, Vec::new());
            for state in 0..automaton.states() {
                let mut known = plan.ranges().at(region);
                known.registers = automaton.registers(state).iter().copied().map(Interval::point).collect();
                for (cost, range) in table.landing.costs.iter().zip(&mut ranges) {
                    let mut value = |leaf: &Expr| {
                        if let Op::Register(register) = leaf.op {
                            Some(Expr::integer(known.registers[register].low))
                        } else {
                            None
                        }
                    };
                    let cost = if cost.reads.contains(Reads::REGISTERS) {
                        folder.simplify(&cost.replace(Reads::REGISTERS, &mut value), &known)
                    } else {
                        cost.clone()
                    };
                    *range = range.hull(known.of(&cost));
                    own.push(
                        cost.as_integer().map_or_else(|| Cost::Plane(number(&mut costs, &cost, region)), Cost::Same),
                    );
                }
                budget.check_time()?;
                if costs.len() > MOST_COST_PLANES {
                    return Err(Stop::declined(
                        "the objective depends on both the cell and the state in too many ways",
                    ));
                }
            }
            arcs.push(Arc {
                table,
                shift: board.shift(&table.landing.offset),
                classes: number(&mut classes, &table.class, region),
                costs: own,
            });
        }
        let (units, cost_range) =
            units(board, &ranges).ok_or_else(|| Stop::declined("the objective may grow too large"))?;
        let class_planes =
            classes.iter().map(|(class, region)| board.plane(class, region, |class| class.try_into().ok(), budget));
        let narrow = |cost: i64| if cost == FAULT { Some(FAULTY_COST) } else { cost.try_into().ok() };
        let cost_planes = costs.iter().map(|(cost, region)| board.plane(cost, region, narrow, budget));
        let (class_planes, cost_planes) =
            (class_planes.collect::<Result<_, _>>()?, cost_planes.collect::<Result<_, _>>()?);
        Ok(Self { arcs, states: automaton.states(), class_planes, cost_planes, units, cost_range })
    }

    pub fn pack(&self, costs: &[i64]) -> i64 {
        costs.iter().zip(&self.units).map(|(cost, unit)| cost * unit).sum()
    }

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
        for (index, arc) in self.arcs.iter().enumerate() {
            let to = place.wrapping_add_signed(arc.shift);
            let class = self.class_planes[arc.classes].0[to];
            let target = if class == 0 { Table::NONE } else { arc.table.targets(class.into())[state] };
            if target == Table::NONE {
                continue;
            }
            let (mut packed, mut faulty) = (0_i64, target == Table::FAULT);
            for (cost, unit) in arc.costs[state * self.units.len()..].iter().zip(&self.units) {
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

/// The place of an expression among the different ones.
fn number(known: &mut Vec<(Expr, Region)>, expr: &Expr, region: &Region) -> usize {
    known.iter().position(|(other, within)| other == expr && within == region).unwrap_or_else(|| {
        known.push((expr.clone(), region.clone()));
        known.len() - 1
    })
}

/// Units so large that the later parts of a path that repeats no node stay within half of one, with the range of a
/// move's packed cost; `None` if such a path could pass 62 bits.
fn units(board: &Board<'_>, ranges: &[Interval]) -> Option<(Vec<i64>, Interval)> {
    let (plan, nodes) = (board.plan, (board.places * board.automaton.states()) as i64);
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
