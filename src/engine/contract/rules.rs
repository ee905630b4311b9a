//! The guards, weights and updates of the moves: constant on ordinary cells, and anything on marked ones.

use super::lattice::Stride;
use super::listing::{Listing, ordinary};
use super::walls::Wall;
use crate::engine::common::job::Stop;
use crate::expr::{Expr, Reads, Value};
use crate::host::Budget;
use crate::plan::{Plan, level_of};

/// What one move does, in the order in which it is tried.
#[derive(Clone, PartialEq)]
pub(super) struct Rule {
    pub guards: Vec<Expr>,
    pub weight: Expr,
    pub updates: Vec<Expr>,
}

pub(super) struct Rules {
    /// One for each move, with its ordinary weight.
    pub strides: Vec<Stride>,
    /// One for each move; or a single one that acts on whatever arrives at a marked cell, by any move.
    pub marked: Vec<Rule>,
    pub on_arrival: bool,
    /// For each move, whether a marked cell matters when it is left, and when it is landed on.
    pub sides: Vec<[bool; 2]>,
    /// Each must leave a state as it is; that is tested for each state as it turns up.
    pub ordinary: Vec<Rule>,
    pub ordinary_keep: Expr,
    pub cells: Listing,
    /// What some guards came to.
    pub walls: Vec<Wall>,
}

impl Rule {
    fn reads(&self) -> Reads {
        self.guards.iter().chain(&self.updates).fold(self.weight.reads, |reads, expr| reads | expr.reads)
    }
}

impl Rules {
    pub fn new(plan: &Plan, budget: &Budget) -> Result<Self, Stop> {
        let guards = plan.moves.iter().take(1).flat_map(|by| by.early_guard.conjuncts());
        let (fences, walls): (Vec<_>, _) = guards.filter_map(|guard| Some((guard, fence(guard, plan)?))).unzip();
        let mut tables = Vec::new();
        let mut plain = |expr: &Expr| {
            let (plain, found) = ordinary(expr, budget);
            tables.extend(found);
            let reason = "a rule depends on the cell or the moves made, and not just on a few listed cells";
            if plain.reads_only(Reads::REGISTERS) { Ok(plain) } else { Err(Stop::declined(reason)) }
        };
        let (mut strides, mut marked, mut ordinary) = (Vec::new(), Vec::new(), Vec::new());
        for by in &plan.moves {
            let offset = by.fixed_offset().filter(|_| !by.slide);
            let mut offset = offset.ok_or_else(|| Stop::declined("a move's offset is not constant"))?;
            offset.extend(plan.length.map(|_| 1));
            let guards = by.early_guard.conjuncts().iter().chain(by.late_guard.conjuncts());
            let guards = guards.filter(|guard| !fences.contains(guard)).cloned().collect();
            let rule = Rule { guards, weight: by.weight.clone(), updates: by.updates.clone() };
            let mut all = |exprs: &[Expr]| exprs.iter().map(&mut plain).collect::<Result<Vec<_>, _>>();
            let usual = Rule { guards: all(&rule.guards)?, weight: Expr::integer(1), updates: all(&rule.updates)? };
            let weight =
                plain(&rule.weight)?.as_constant().cloned().ok_or_else(|| Stop::declined("a move's weight varies"))?;
            let stride =
                Stride { offset, weight: if usual.guards.iter().any(Expr::is_false) { Value::Int(0) } else { weight } };
            if stride.is_made() && !ordinary.contains(&usual) {
                ordinary.push(usual);
            }
            strides.push(stride);
            marked.push(rule);
        }
        let ordinary_keep = plain(&plan.keep)?;
        let shared = arrival_rule(&marked, &strides);
        let sides = |rule: &Rule| {
            [
                rule.reads().contains(Reads::HERE),
                rule.reads().contains(Reads::NEXT) || plan.keep.reads.contains(Reads::HERE),
            ]
        };
        let sides = marked.iter().map(sides).collect();
        let (on_arrival, cells) = (shared.is_some(), Listing::of_tables(tables, &plan.region));
        Ok(Self {
            strides,
            marked: shared.map_or(marked, |rule| vec![rule]),
            on_arrival,
            sides,
            ordinary,
            ordinary_keep,
            cells,
            walls,
        })
    }
}

/// The rule of every move, beyond its ordinary weight, if that is one rule which reads only where the move lands.
fn arrival_rule(rules: &[Rule], strides: &[Stride]) -> Option<Rule> {
    let mut beyond = rules.iter().zip(strides).map(|(rule, stride)| match rule.weight.as_constant() {
        Some(_) => Some(Rule { weight: Expr::integer(1), ..rule.clone() }),
        None => (stride.weight == Value::Int(1)).then(|| rule.clone()),
    });
    let first = beyond.next()??;
    let lands = !first.reads().contains(Reads::HERE) && strides.iter().all(Stride::is_made);
    (lands && beyond.all(|rule| rule.as_ref() == Some(&first))).then_some(first)
}

/// A straight guard of every move on the cell that it leaves, as a wall for the cell that it lands on.
fn fence(guard: &Expr, plan: &Plan) -> Option<Wall> {
    let [mut wall] = Wall::of_test(guard, plan.axes())?.try_into().ok()?;
    let mut changes = plan
        .moves
        .iter()
        .map(|by| by.early_guard.conjuncts().contains(guard).then_some(level_of(&wall.factors, &by.fixed_offset()?)));
    let change = changes.next()??;
    changes.all(|other| other == Some(change)).then_some(())?;
    wall.constant -= change;
    (wall.least_level(&plan.starts) >= 0 && !plan.ranges().can_fail(guard)).then_some(wall)
}
