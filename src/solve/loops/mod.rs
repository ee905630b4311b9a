//! Adds up infinitely many paths, where their absolute weights are proved to have a finite sum.
//!
//! The weight that arrives on each state obeys linear equations. They are solved for one strongly connected part of the
//! state graph at a time, so a state that only loops to itself costs one division.

mod components;
mod elimination;
mod field;
mod marks;
mod system;

use dashu_ratio::RBig;

use super::choose::GRAPH;
use super::solver::{rescaled, warning_if_long};
use super::{Solver, Used};
use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::engine::common::costs;
use crate::engine::common::state_graph::{ROOT, Trimmed};
use crate::engine::common::tails::trusted;
use crate::engine::{Collector, Tally, amount_of, scan};
use crate::expr::{Type, Value};
use crate::host::{Budget, MICROSECOND};
use crate::number::{Amount, Balls, Precision, Ring};
use crate::plan::{self, Order, Plan, Planned, Question, RUNNING_SUMS, Reason};
use components::Components;
use elimination::Factors;
use field::{Field, Fractions};
use system::{System, total_size};

/// A plan that could have more states may as well have no end of them, and is given up after the second number.
const MOST_BOUNDED_STATES: f64 = 5e7;
const MOST_UNBOUNDED_STATES: u64 = 1 << 18;
/// Paths may reach few of the states that a table has, so a longer one is left to the graph.
const LONGEST_SCAN: f64 = 30.0;

/// Whether the plan may have loops that add up. A loop whose weights are all integers never does.
pub(super) fn may_add_up(plan: &Plan) -> bool {
    matches!(plan.order, Order::Cyclic)
        && !plan.is_hopeless()
        && plan.history.is_none()
        && plan.goal.objective.is_empty()
        && !plan.goal.sums.is_empty()
        && plan.moves.iter().any(|rule| rule.weight.ty == Type::Fraction)
}

/// The question's tally, unless its sums are not finite or cannot be shown to be.
pub(super) fn tally(
    puzzle: &Puzzle,
    question: &Question,
    solver: Solver<'_>,
    used: &mut Used,
) -> Fallible<Option<Tally>> {
    let planned = plan(puzzle, question, solver)?;
    let (plan, budget) = (&planned.legs[0], solver.budget);
    let mut tally = if solver.engine.is_none() { by_scan(plan, used, budget)? } else { None };
    // The paths that cancel widen a rounded sum, so its second try goes without them.
    let wants_tails = tally.is_none() && question.precision != Precision::Fine;
    if let Some(tails) = wants_tails.then(|| plan.with_ranges_as_tails(budget)).flatten() {
        tally = trusted(&tails, add_up(&tails, budget))?;
        used.record(GRAPH, &tails.reasons);
    }
    if tally.is_none() {
        tally = add_up(plan, budget)?;
        used.record(GRAPH, &plan.reasons);
    }
    tally.map(|tally| rescaled(tally, &planned, budget)).transpose()
}

/// The tally, if each loop is one move that stays in its state, and a table of all states is quicker than their graph.
fn by_scan(plan: &Plan, used: &mut Used, budget: &Budget) -> Fallible<Option<Tally>> {
    let seconds =
        plan.region.cells() as f64 * plan.register_combinations() * plan.moves_per_state() * costs::graph::MOVE;
    let job = scan::with_stays(plan, seconds, budget).ok().filter(|job| job.seconds < seconds.min(LONGEST_SCAN));
    match job.map(|job| (job.run)()) {
        Some(Ok(tally)) => {
            used.record("scan", &plan.reasons);
            Ok(Some(tally))
        }
        // The limit may be the caller's own, and then the caller's budget fails too.
        _ => budget.spend(0).map(|()| None),
    }
}

/// The plan that is added up, with a note on the method.
pub(super) fn outline(puzzle: &Puzzle, question: &Question, solver: Solver<'_>) -> Fallible<Plan> {
    let plan = plan(puzzle, question, solver)?.legs.swap_remove(0);
    let mut plan = plan.with_ranges_as_tails(solver.budget).unwrap_or(plan);
    let text = "where the absolute weights of the loops have a finite sum, each group of states that lead to each \
                other is solved as a linear system";
    plan.reasons.push(Reason { pass: "loops", text: text.into() });
    Ok(plan)
}

/// It leaves out no rewrite that shrinks the state, since the states may be finitely many only with them.
fn plan(puzzle: &Puzzle, question: &Question, solver: Solver<'_>) -> Fallible<Planned> {
    let (puzzle, question) = marks::marked(puzzle, question);
    let skipped: Vec<_> = solver.skipped.iter().filter(|name| *name == RUNNING_SUMS).cloned().collect();
    plan::uncut(&puzzle, &question, &skipped, solver.budget)
}

/// The place of the first weight that may be a fraction.
fn fractional_weight(plan: &Plan) -> Span {
    let weight = plan.moves.iter().map(|rule| &rule.weight).find(|weight| weight.ty == Type::Fraction);
    weight.map(|weight| weight.span).unwrap_or_default()
}

fn may_be_long(plan: &Plan) -> Diagnostic {
    let warning = Diagnostic::new(Code::LongRun, "this may take very long: the loops make a large system of equations")
        .at(fractional_weight(plan), "paths that loop add up with this weight");
    match plan.modulus.is_none() && !plan.may_round() {
        true => warning.help("exact fractions grow with each state: print only a `decimal`, or add a `mod`"),
        false => warning.help("the cost is the states times the square of the grid's shorter side"),
    }
}

fn add_up(plan: &Plan, budget: &Budget) -> Fallible<Option<Tally>> {
    let budget = &warning_if_long(budget, may_be_long(plan));
    let is_bounded = plan.region.cells() as f64 * plan.register_combinations() <= MOST_BOUNDED_STATES;
    let mut collector = Collector::new(plan, plan.modulus, budget);
    let most_states = if is_bounded { u64::MAX } else { MOST_UNBOUNDED_STATES };
    let paths = match Trimmed::new(plan, most_states, &mut collector.walker, budget) {
        Err(error) if matches!(error.code, Code::States | Code::Memory) => return Ok(None),
        paths => paths?,
    };

    budget.begin("adding up the loops", 0);
    let equations = Equations { plan, components: Components::new(&paths, budget)?, paths, budget };
    if !equations.converge()? {
        return Ok(None);
    }

    if let Some(modulus) = plan.modulus
        && let Some(amounts) = equations.solve(&Ring::new(modulus, budget.overrides.portable))?
    {
        return equations.collect(amounts, collector).map(Some);
    }

    if plan.may_round()
        && let Some(amounts) = equations.solve(&Balls)?
    {
        return equations.collect(amounts, collector).map(Some);
    }

    // A pivot may have no inverse though the sum has a residue, so the fractions have the last word.
    let Some(amounts) = equations.solve(&Fractions)? else { return Ok(None) };
    let mut exact = Collector::new(plan, None, budget);
    std::mem::swap(&mut exact.walker, &mut collector.walker);
    let mut tally = equations.collect(amounts, exact)?;
    for sum in tally.groups.values_mut().flat_map(|group| &mut group.sums) {
        *sum = amount_of(&Value::number(sum.to_fraction()), plan.modulus, fractional_weight(plan))?;
    }
    Ok(Some(tally))
}

/// The equations of a whole state graph.
struct Equations<'a> {
    plan: &'a Plan,
    paths: Trimmed,
    components: Components,
    budget: &'a Budget,
}

impl Equations<'_> {
    fn system_of(&self, part: &[u32]) -> Fallible<System> {
        System::of(part, &self.paths, &self.components, self.budget)
    }

    fn self_loops(&self, node: u32) -> impl Iterator<Item = usize> {
        self.paths.edges_from(node).filter(move |edge| self.paths.graph.target(*edge) == node)
    }

    fn converge(&self) -> Fallible<bool> {
        let mut meter = self.budget.meter();
        for part in self.components.in_order() {
            let converges = match *part {
                [node] => total_size(&self.paths, &mut self.self_loops(node), &mut meter)? < RBig::ONE,
                _ => self.system_of(part)?.converges(&self.paths, self.budget)?,
            };
            if !converges {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The weight that arrives on each accepting node; `None` if a pivot has no star in this field.
    fn solve<F: Field>(&self, field: &F) -> Fallible<Option<Vec<Amount>>> {
        let Self { plan, paths, components, budget } = self;
        let weights: Vec<_> = paths.weights(plan).map(|(weight, span)| field.of(weight, span)).collect();
        let weight_of = |edge: usize| weights[paths.weight_number(edge)].as_ref().map_err(Clone::clone);
        let (nodes, mut meter) = (paths.graph.nodes(), budget.meter());
        let mut memory = budget.reserve((nodes * size_of::<F::Item>()) as u64, "the weight on each state")?;
        let mut arrived = vec![field.zero(); nodes];
        let one = field.one();
        arrived[ROOT as usize] = one.clone();

        for part in components.in_order() {
            if let [node] = *part {
                let (mut round, arrived) = (None, &mut arrived[node as usize]);
                for edge in self.self_loops(node) {
                    field.add_product(round.get_or_insert_with(|| field.zero()), weight_of(edge)?, &one, &mut meter)?;
                }
                if let Some(round) = round {
                    let Some(star) = field.star(&round, &mut meter)? else { return Ok(None) };
                    *arrived = field.product(arrived, &star, &mut meter)?;
                }
            } else {
                let System { nodes, edges } = self.system_of(part)?;
                let entries = edges.into_iter().map(|(place, edge)| Ok((place, weight_of(edge)?.clone())));
                let entries = entries.collect::<Fallible<Vec<_>>>()?;
                let Some(factors) = Factors::new(field, nodes.len(), &entries, budget)? else { return Ok(None) };
                let mut values: Vec<_> = nodes.iter().map(|node| arrived[*node as usize].clone()).collect();
                factors.solve(&mut values, &mut meter)?;
                nodes.iter().zip(values).for_each(|(node, value)| arrived[*node as usize] = value);
            }

            for &node in part {
                let amount = arrived[node as usize].clone();
                memory.grow(field.heap_bytes(&amount))?;
                for edge in paths.edges_from(node) {
                    let to = paths.graph.target(edge);
                    if !components.are_together(node, to) {
                        field.add_product(&mut arrived[to as usize], &amount, weight_of(edge)?, &mut meter)?;
                    }
                }
            }
        }
        Ok(Some(paths.accepting().iter().map(|node| field.to_amount(arrived[*node as usize].clone())).collect()))
    }

    fn collect(&self, amounts: Vec<Amount>, mut collector: Collector<'_>) -> Fallible<Tally> {
        let mut meter = self.budget.meter();
        for (node, amount) in self.paths.accepting().iter().zip(amounts) {
            collector.add_accepted(self.paths.graph.state(*node), &[], &amount)?;
            meter.spend(MICROSECOND + amount.heap_bytes())?;
        }
        Ok(collector.finish())
    }
}
