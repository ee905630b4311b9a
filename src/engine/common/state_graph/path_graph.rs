//! The paths that count as a graph that outlives its plan, for the results that are more than a tally.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{ROOT, StateGraph};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::engine::common::costs::graph::WORD;
use crate::engine::common::costs::traversal::{AMOUNT_WORK, EDGE_WORK};
use crate::engine::common::costs::work;
use crate::engine::common::predecessors::Predecessors;
use crate::expr::Value;
use crate::host::{Budget, Reservation};
use crate::number::{Amount, Modulus};

/// A state graph in which the paths that count are those from [`ROOT`] along open edges to a winner.
pub(crate) struct PathGraph {
    pub(super) graph: StateGraph,
    pub(super) open: Vec<bool>,
    /// The nodes on which the paths of each group finish.
    pub(super) winners: BTreeMap<Option<Value>, Vec<u32>>,
    /// The nodes on the paths, each before all that it leads to, or the error that shows a loop among them.
    pub(super) order: Result<Vec<u32>, Diagnostic>,
    /// The open edges turned round. Only several groups need them.
    pub(super) predecessors: Option<Predecessors>,
    /// Each different weight as an amount, if it has a residue.
    pub(super) weights: Vec<Fallible<Amount>>,
    pub(super) axes: usize,
    pub(super) modulus: Option<Modulus>,
    pub(super) _memory: Reservation,
}

/// The paths of one group.
pub(crate) struct Paths<'a> {
    whole: &'a PathGraph,
    selected: Cow<'a, Selected>,
}

/// The nodes of one group's paths.
#[derive(Clone)]
pub(crate) struct Selected {
    /// For each node, whether a path finishes there.
    wins: Vec<bool>,
    /// For each node, whether it leads to a winner of this group. With one group every open edge does.
    useful: Option<Vec<bool>>,
}

/// An amount for each node.
pub(crate) struct Amounts {
    amounts: Vec<Amount>,
    memory: Reservation,
}

impl PathGraph {
    /// All that was explored, whether paths that count run through it or not.
    pub fn states(&self) -> &StateGraph {
        &self.graph
    }

    /// Whether a path of any group leaves the node.
    pub fn goes_on_from(&self, node: u32) -> bool {
        self.open[self.graph.edges_from(node)].contains(&true)
    }

    /// The paths whose key has this value; all of them if there is no key.
    pub fn group(&self, key: &Option<Value>, budget: &Budget) -> Fallible<Paths<'_>> {
        let mut waiting = self.winners.get(key).cloned().unwrap_or_default();
        let mut wins = vec![false; self.graph.nodes()];
        waiting.iter().for_each(|node| wins[*node as usize] = true);
        if self.winners.len() == 1 && !waiting.is_empty() {
            return Ok(Paths { whole: self, selected: Cow::Owned(Selected { wins, useful: None }) });
        }

        let (mut useful, mut meter) = (wins.clone(), budget.meter());
        meter.spend(useful.len() as u64 / 16)?;
        while let Some((node, predecessors)) = waiting.pop().zip(self.predecessors.as_ref()) {
            let sources = predecessors.of(node);
            waiting.extend(sources.iter().filter(|from| !std::mem::replace(&mut useful[**from as usize], true)));
            meter.spend(EDGE_WORK * (sources.len() as u64 + 1))?;
        }
        Ok(Paths { whole: self, selected: Cow::Owned(Selected { wins, useful: Some(useful) }) })
    }

    /// The paths of a group that was found before.
    pub fn paths<'a>(&'a self, selected: &'a Selected) -> Paths<'a> {
        Paths { whole: self, selected: Cow::Borrowed(selected) }
    }
}

impl<'a> Paths<'a> {
    pub fn into_selected(self) -> Selected {
        self.selected.into_owned()
    }

    pub fn graph(&self) -> &'a StateGraph {
        &self.whole.graph
    }

    pub fn modulus(&self) -> Option<Modulus> {
        self.whole.modulus
    }

    /// The cell of any node but the root.
    pub fn cell(&self, node: u32) -> &'a [i64] {
        &self.graph().state(node)[..self.whole.axes]
    }

    /// Whether a path finishes on the node.
    pub fn wins(&self, node: u32) -> bool {
        self.selected.wins[node as usize]
    }

    /// Whether a path takes the edge.
    #[inline]
    pub fn takes(&self, edge: usize) -> bool {
        self.whole.open[edge] && self.is_useful(self.graph().target(edge))
    }

    #[inline]
    fn is_useful(&self, node: u32) -> bool {
        self.selected.useful.as_ref().is_none_or(|useful| useful[node as usize])
    }

    /// The edges from a node that paths take, in the order of paths.
    #[inline]
    pub fn edges_from(&self, node: u32) -> impl Iterator<Item = usize> {
        self.graph().edges_from(node).filter(|edge| self.takes(*edge))
    }

    /// The nodes that paths stand in, in no particular order. The root is not one.
    pub fn nodes(&self) -> impl Iterator<Item = u32> {
        (ROOT + 1..self.graph().nodes() as u32).filter(|node| self.wins(*node) || self.goes_on_from(*node))
    }

    fn goes_on_from(&self, node: u32) -> bool {
        self.edges_from(node).next().is_some()
    }

    /// The root and those nodes, each before all that it leads to. It fails if the paths of any group can loop.
    pub fn order(&self) -> Fallible<impl DoubleEndedIterator<Item = u32>> {
        let order = self.whole.order.as_ref().map_err(Diagnostic::clone)?;
        Ok(order.iter().copied().filter(|node| self.is_useful(*node)))
    }

    #[inline]
    pub fn weight(&self, edge: usize) -> Fallible<&'a Amount> {
        self.whole.weights[self.graph().edges[edge].1 as usize].as_ref().map_err(Diagnostic::clone)
    }

    /// For each node, the summed weight of the ways to reach it.
    pub fn ways_to_reach(&self, budget: &Budget) -> Fallible<Amounts> {
        let (mut ways, mut meter) = (Amounts::zeros(self, budget)?, budget.meter());
        ways.amounts[ROOT as usize] = Amount::of(1, self.modulus());
        budget.begin("counting the paths to each state", self.graph().nodes() as u64);

        for node in self.order()? {
            let amount = ways.of(node).clone();
            ways.count_digits(&amount)?;
            for edge in self.edges_from(node) {
                ways.amounts[self.graph().target(edge) as usize].add_product(&amount, self.weight(edge)?);
                meter.spend(adding_work(&amount))?;
            }
            meter.advance(1, EDGE_WORK)?;
        }
        Ok(ways)
    }

    /// For each node, the summed weight of the ways to finish from it.
    pub fn ways_to_finish(&self, budget: &Budget) -> Fallible<Amounts> {
        let (mut ways, mut meter) = (Amounts::zeros(self, budget)?, budget.meter());
        budget.begin("counting the paths from each state", self.graph().nodes() as u64);

        for node in self.order()?.rev() {
            let mut sum = Amount::of(self.wins(node).into(), self.modulus());
            for edge in self.edges_from(node) {
                sum.add_product(ways.of(self.graph().target(edge)), self.weight(edge)?);
                meter.spend(adding_work(&sum))?;
            }
            ways.count_digits(&sum)?;
            ways.amounts[node as usize] = sum;
            meter.advance(1, EDGE_WORK)?;
        }
        Ok(ways)
    }
}

/// The work of passing an amount along one edge.
pub(crate) fn adding_work(amount: &Amount) -> u64 {
    AMOUNT_WORK + work(WORD) * amount.adding_words()
}

impl Amounts {
    fn zeros(paths: &Paths<'_>, budget: &Budget) -> Fallible<Self> {
        let nodes = paths.graph().nodes();
        let memory = budget.reserve((nodes * size_of::<Amount>()) as u64, "the count of each state")?;
        Ok(Self { amounts: vec![Amount::of(0, paths.modulus()); nodes], memory })
    }

    #[inline]
    fn count_digits(&mut self, amount: &Amount) -> Fallible<()> {
        if amount.heap_bytes() == 0 { Ok(()) } else { self.memory.grow(amount.heap_bytes()) }
    }

    #[inline]
    pub fn of(&self, node: u32) -> &Amount {
        &self.amounts[node as usize]
    }
}
