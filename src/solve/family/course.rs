//! The paths of one walker, laid out for the joint walk of them all.

use super::product::Share;
use crate::bind::puzzle::Walkers;
use crate::diagnostic::{Fallible, Span};
use crate::engine::common::costs::{graph as cost, work};
use crate::engine::common::numbering::Numbering;
use crate::engine::common::state_graph::Trimmed;
use crate::engine::common::states::States;
use crate::engine::{Collector, Group, amount_of};
use crate::expr::{Expr, Value};
use crate::host::{Budget, Reservation};
use crate::number::Amount;
use crate::plan::{Order, Plan, level_of};

/// The level of a walker that has not yet started, and of one that has finished.
const NOT_STARTED: i128 = i128::MIN;
pub(super) const FINISHED: i128 = i128::MAX;

/// What a finished walker adds to its family: its key, the objective less the costs, and its factor for each sum.
type Ending = (Option<Value>, Vec<Value>, Vec<Value>);

/// The paths of one walker. Its **place** is a node of their graph, or past the nodes the number of an ending.
pub(super) struct Course {
    pub paths: Trimmed,
    pub places: Vec<Place>,
    pub weights: Vec<Fallible<Amount>>,
    pub endings: Vec<Fallible<Share>>,
    _memory: Reservation,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub level: i128,
    /// The number of the cell, if a walker here can meet another.
    pub cell: Option<u32>,
    /// Where the walker goes if its path finishes here.
    pub ending: Option<u32>,
    /// The one edge that the walker may take from here, if that is chosen already. Its weight is then left out.
    pub pinned: Option<u32>,
}

impl Place {
    fn on_level(level: i128) -> Self {
        Self { level, cell: None, ending: None, pinned: None }
    }
}

impl Course {
    /// The course of each walker, from the plan of any one; `None` if one plainly has no path.
    pub fn of_each(plan: &Plan, walkers: &Walkers, budget: &Budget) -> Fallible<Option<Vec<Self>>> {
        let (terminals, mut cells) = (walkers.terminal_test(plan.axes()), States::new(plan.axes(), budget));
        let course = |route| {
            let own = plan.on_route(route, walkers);
            (!own.is_hopeless()).then(|| Self::new(&own, &terminals, &mut cells, budget)).transpose()
        };
        walkers.routes.iter().map(course).collect()
    }

    /// `cells` numbers the cells alike for all walkers. The `terminals` are left out, since the plan lets only their
    /// owners stand on them.
    fn new(plan: &Plan, terminals: &Expr, cells: &mut States, budget: &Budget) -> Fallible<Self> {
        let mut collector = Collector::new(plan, plan.modulus, budget);
        let paths = Trimmed::new(plan, u64::MAX, &mut collector.walker, budget)?;
        let (nodes, mut meter) = (paths.graph.nodes(), budget.meter());
        let memory = budget.reserve((nodes * size_of::<Place>()) as u64, "the states of each walker")?;

        let mut places = vec![Place::on_level(NOT_STARTED)];
        for state in (1..nodes as u32).map(|node| paths.graph.state(node)) {
            let env = collector.walker.env_at(state);
            let level = match &plan.order {
                Order::Ranked(rank) => env.integer(rank)?.into(),
                Order::Rising(factors) => level_of(factors, state),
                Order::Steps | Order::Cyclic => unreachable!("such a plan does not suit"),
            };
            let cell = if env.holds(terminals)? { None } else { Some(cells.insert(&state[..plan.axes()])?.0) };
            places.push(Place { cell, ..Place::on_level(level) });
            meter.spend(work(cost::MOVE))?;
        }

        let mut endings = Numbering::<Ending>::default();
        for &node in paths.accepting() {
            let state = paths.graph.state(node);
            let (key, rest) = collector.standing(state, &[])?;
            let env = collector.walker.env_at(state);
            let factors = plan.goal.sums.iter().map(|sum| env.value(sum)).collect::<Fallible<_>>()?;
            places[node as usize].ending = Some((nodes + endings.number(&(key, rest, factors)).0) as u32);
            meter.spend(work(cost::MOVE))?;
        }
        places.resize(nodes + endings.len(), Place::on_level(FINISHED));

        // A number without a residue is an error only once a family needs it.
        let amount = |(number, span): (&Value, Span)| amount_of(number, plan.modulus, span);
        let as_share = |(key, best, factors): Ending| {
            let spans = plan.goal.sums.iter().map(|sum| sum.span);
            Ok((key, Group { best, sums: factors.iter().zip(spans).map(amount).collect::<Fallible<_>>()? }))
        };
        let (weights, endings) = (paths.weights(plan).map(amount).collect(), endings.items.into_iter().map(as_share));
        Ok(Self { paths, places, weights, endings: endings.collect(), _memory: memory })
    }
}
