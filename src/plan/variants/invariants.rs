//! Drops a register that the cell, the moves made and the other registers determine.
//!
//! A second walker that moves whenever the first does is on a known diagonal, so one of its coordinates is enough.

use std::borrow::Cow;

use super::Variant;
use crate::expr::{Env, Expr, Linear, Op};
use crate::host::Budget;
use crate::plan::Plan;
use crate::plan::passes::INVARIANTS;

/// More registers or moves than this are not looked at.
const MAX_LOOKED_AT: usize = 64;

/// A coordinate, `steps` or a register, to which every move adds a constant.
struct Counter {
    leaf: Op,
    first: i64,
    /// What each move adds to it.
    changes: Vec<i64>,
    /// How many values dropping it would save; 0 unless it is a register.
    values: u128,
}

impl Variant<'_> {
    /// Writes each register that is a linear function of the rest of the state as that function.
    pub fn drop_implied_registers(&mut self, budget: &Budget) {
        while self.allows(INVARIANTS)
            && let Some((register, smaller)) = without_a_register(self, budget)
        {
            let name = &self.registers[register].name;
            self.note(INVARIANTS, format!("{name} follows from the rest of the state, so it is not kept"));
            self.plan = Cow::Owned(smaller);
        }
    }
}

/// A register that the others imply, and the plan without it.
fn without_a_register(plan: &Plan, budget: &Budget) -> Option<(usize, Plan)> {
    if plan.registers.is_empty()
        || plan.registers.len().max(plan.moves.len()) > MAX_LOOKED_AT
        || plan.goal.dominant.is_some()
    {
        return None;
    }
    let counters = counters(plan, budget)?;

    // Each register is tried as a combination of the counters with fewer values.
    (0..counters.len()).find_map(|place| {
        let (Op::Register(register), others) = (&counters[place].leaf, &counters[..place]) else { return None };
        let factors = combination(&counters[place].changes, others)?;
        let mut value = Linear { constant: counters[place].first, terms: Vec::new() };
        for (other, factor) in others.iter().zip(factors).filter(|(_, factor)| *factor != 0) {
            value.add(&Expr::leaf(other.leaf.clone()), factor)?;
            value.add(&Expr::integer(other.first), -factor)?;
        }
        Some((*register, replaced(plan, *register, &value.to_expr())?))
    })
}

/// Lists the counters, those with the fewest values first.
fn counters(plan: &Plan, budget: &Budget) -> Option<Vec<Counter>> {
    let start = plan.starts.single()?;
    let offsets = plan.single_offsets()?;
    let mut counters = Vec::new();
    for axis in (0..plan.axes()).filter(|&axis| !plan.grid.axes[axis].wrapping) {
        let changes = offsets.iter().map(|offset| offset[axis]).collect();
        counters.push(Counter { leaf: Op::Here(axis), first: start[axis], changes, values: 0 });
    }
    counters.extend(plan.length.map(|_| Counter {
        leaf: Op::Steps,
        first: 0,
        changes: vec![1; offsets.len()],
        values: 0,
    }));

    let (mut env, ranges) = (Env::new(budget), plan.ranges());
    env.here[..start.len()].copy_from_slice(start);
    for (place, register) in plan.registers.iter().enumerate() {
        let leaf = Op::Register(place);
        let change = |update: &Expr| {
            let Linear { constant, terms } = Linear::of(update);
            (terms == [(Expr::leaf(leaf.clone()), 1)] && !ranges.can_fail(update)).then_some(constant)
        };
        let changes = plan.moves.iter().map(|rule| change(&rule.updates[place])).collect();
        if let (Some(changes), Ok(first)) = (changes, env.integer(&register.first)) {
            let values = register.range.size();
            let place = counters.partition_point(|counter| counter.values <= values);
            counters.insert(place, Counter { leaf, first, changes, values });
        }
    }
    Some(counters)
}

/// Whole factors for which the counters' changes add up to `wanted`. They are found in floating point, then checked.
fn combination(wanted: &[i64], counters: &[Counter]) -> Option<Vec<i64>> {
    let equation = |by: usize| counters.iter().map(|counter| counter.changes[by]).chain([wanted[by]]).collect();
    let exact: Vec<Vec<i64>> = (0..wanted.len()).map(equation).collect();
    let mut rows: Vec<Vec<f64>> = exact.iter().map(|row| row.iter().map(|&entry| entry as f64).collect()).collect();

    // This is Gauss-Jordan elimination.
    let mut pivots = Vec::new();
    for column in 0..counters.len() {
        let Some(row) = (pivots.len()..rows.len()).find(|&row| rows[row][column].abs() > 1e-9) else { continue };
        let pivot: Vec<f64> = rows[row].iter().map(|entry| entry / rows[row][column]).collect();
        rows.swap(row, pivots.len());
        for row in &mut rows {
            let times = row[column];
            row.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= times * pivot);
        }
        rows[pivots.len()] = pivot;
        pivots.push(column);
    }

    let mut factors = vec![0; counters.len()];
    pivots.iter().zip(&rows).for_each(|(&column, row)| factors[column] = i64::from(row[counters.len()].round() as i32));
    let holds = |row: &Vec<i64>| {
        let total: i128 =
            row.iter().zip(&factors).map(|(&entry, &factor)| i128::from(entry) * i128::from(factor)).sum();
        total == row[counters.len()].into()
    };
    exact.iter().all(holds).then_some(factors)
}

/// The plan with `value` wherever it read the register.
fn replaced(plan: &Plan, register: usize, value: &Expr) -> Option<Plan> {
    if plan.ranges().can_fail(value) {
        return None;
    }
    let mut new = plan.clone();
    new.substitute(|leaf| (leaf.op == Op::Register(register)).then(|| value.clone()));
    new.retain_registers(&Vec::from_iter((0..plan.registers.len()).map(|other| other != register)));
    Some(new)
}
