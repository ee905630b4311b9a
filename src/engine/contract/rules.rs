//! The guards, weights and updates of the moves: constant on ordinary cells, and anything on marked ones.

use super::candidates::Candidates;
use super::lattice::FixedMove;
use super::walls::Wall;
use crate::diagnostic::Fallible;
use crate::engine::common::job::Stop;
use crate::expr::{Env, Expr, Reads, Value};
use crate::host::Budget;
use crate::plan::{Plan, level_of, ordinary};

/// What one move does, in the order in which it is tried.
#[derive(Clone, PartialEq)]
pub(super) struct Rule {
    pub guards: Vec<Expr>,
    pub weight: Expr,
    pub updates: Vec<Expr>,
}

pub(super) struct Rules {
    /// Each move of the plan, with its ordinary weight.
    pub fixed_moves: Vec<FixedMove>,
    /// What happens at a marked cell: one rule for each move or, if `on_arrival`, one for whatever arrives by any move.
    pub marked: Vec<Rule>,
    pub on_arrival: bool,
    /// For each move, whether a marked cell matters when it is left, and when it is landed on.
    pub sides: Vec<[bool; 2]>,
    /// The rules between ordinary cells. Each must leave a state as it is, which is tested for each state as it turns
    /// up.
    pub ordinary: Vec<Rule>,
    pub ordinary_keep: Expr,
    /// The marked cells: those that some table of a rule lists.
    pub cells: Candidates,
    /// The guards that amount to straight barriers.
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
        let (straight_guards, walls): (Vec<_>, _) =
            guards.filter_map(|guard| Some((guard, guard_as_wall(guard, plan)?))).unzip();

        let mut tables = Vec::new();
        let mut plain = |expr: &Expr| {
            let (plain, found) = ordinary(expr, plan.axes(), budget);
            tables.extend(found);
            let reason = "a rule depends on the cell or the moves made, and not just on a few listed cells";
            // A marked cell is one station for every time, so not even there may a rule read `steps`.
            let is_timeless = !expr.reads.contains(Reads::STEPS);
            if is_timeless && plain.reads_only(Reads::REGISTERS) { Ok(plain) } else { Err(Stop::declined(reason)) }
        };

        let (mut fixed_moves, mut marked, mut ordinary) = (Vec::new(), Vec::new(), Vec::new());
        for by in &plan.moves {
            let mut offset = by.single_offset().ok_or_else(|| Stop::declined("a move's offset is not constant"))?;
            (!offset.contains(&i64::MIN)).then_some(()).ok_or("a move's offset has no opposite in 64 bits")?;
            offset.extend(plan.length.map(|_| 1));
            let guards = by.early_guard.conjuncts().iter().chain(by.late_guard.conjuncts());
            let guards = guards.filter(|guard| !straight_guards.contains(guard)).cloned().collect();
            let rule = Rule { guards, weight: by.weight.clone(), updates: by.updates.clone() };

            let mut all = |exprs: &[Expr]| exprs.iter().map(&mut plain).collect::<Result<Vec<_>, _>>();
            let usual = Rule { guards: all(&rule.guards)?, weight: Expr::integer(1), updates: all(&rule.updates)? };
            let weight =
                plain(&rule.weight)?.as_constant().cloned().ok_or_else(|| Stop::declined("a move's weight varies"))?;
            let fixed = FixedMove {
                offset,
                weight: if usual.guards.iter().any(Expr::is_false) { Value::Int(0) } else { weight },
            };
            if fixed.is_made() && !ordinary.contains(&usual) {
                ordinary.push(usual);
            }
            fixed_moves.push(fixed);
            marked.push(rule);
        }

        let ordinary_keep = plain(&plan.keep)?;
        let shared = arrival_rule(&marked, &fixed_moves);
        let sides = |rule: &Rule| {
            [
                rule.reads().contains(Reads::HERE),
                rule.reads().contains(Reads::NEXT) || plan.keep.reads.contains(Reads::HERE),
            ]
        };
        let sides = marked.iter().map(sides).collect();
        let (on_arrival, cells) = (shared.is_some(), Candidates::of_tables(tables, &plan.region));
        Ok(Self {
            fixed_moves,
            marked: shared.map_or(marked, |rule| vec![rule]),
            on_arrival,
            sides,
            ordinary,
            ordinary_keep,
            cells,
            walls,
        })
    }

    /// Whether every move between ordinary cells is allowed with these registers, and leaves them as they are.
    pub fn leave_alone(&self, registers: &[i64], env: &mut Env) -> Fallible<bool> {
        registers.clone_into(&mut env.registers);
        let mut steady = env.holds(&self.ordinary_keep)?;
        for rule in &self.ordinary {
            let guards = rule.guards.iter().map(|guard| (guard, 1));
            for (expr, expected) in guards.chain(rule.updates.iter().zip(registers.iter().copied())) {
                steady = steady && env.integer(expr)? == expected;
            }
        }
        Ok(steady)
    }
}

/// The rule of every move, beyond its ordinary weight, if that is one rule which reads only where the move lands.
fn arrival_rule(rules: &[Rule], fixed_moves: &[FixedMove]) -> Option<Rule> {
    let mut beyond = rules.iter().zip(fixed_moves).map(|(rule, fixed)| match rule.weight.as_constant() {
        Some(_) => Some(Rule { weight: Expr::integer(1), ..rule.clone() }),
        None => (fixed.weight == Value::Int(1)).then(|| rule.clone()),
    });
    let first = beyond.next()??;
    let lands = !first.reads().contains(Reads::HERE) && fixed_moves.iter().all(FixedMove::is_made);
    (lands && beyond.all(|rule| rule.as_ref() == Some(&first))).then_some(first)
}

/// A straight guard of every move on the cell that it leaves, as a wall for the cell that it lands on.
fn guard_as_wall(guard: &Expr, plan: &Plan) -> Option<Wall> {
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
