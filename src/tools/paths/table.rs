//! The tree of paths, read from the network of all states.

use dashu_ratio::RBig;

use super::Tree;
use crate::diagnostic::{Fallible, Span};
use crate::engine::amount_of;
use crate::engine::graph::{Counting, ROOT};
use crate::expr::Value;
use crate::host::{Budget, Reservation};
use crate::number::Amount;
use crate::plan::Plan;

pub(super) struct Table<'a> {
    counting: Counting<'a>,
    axes: usize,
    wins: Vec<bool>,
    /// For each node, the summed weight of the ways to finish from it.
    amounts: Vec<Amount>,
    /// The nodes from the root on, each with its edges that lead to a path.
    way: Vec<(u32, Vec<usize>)>,
    _memory: Reservation,
}

impl<'a> Table<'a> {
    pub fn new(plan: &'a Plan, with_amounts: bool, budget: &Budget) -> Fallible<Self> {
        let counting = Counting::new(plan, budget)?;
        let (network, chosen) = (&counting.network, &counting.chosen);
        let summed = if with_amounts { network.nodes() } else { 0 };
        let mut memory =
            budget.reserve((network.nodes() + summed * size_of::<Amount>()) as u64, "the count from each state")?;
        let (mut wins, mut amounts) = (vec![false; network.nodes()], vec![Amount::of(0, None); summed]);
        chosen.winners.iter().for_each(|&node| wins[node as usize] = true);
        budget.begin("counting the paths from each state", chosen.order.len() as u64);
        for nodes in chosen.order.rchunks(256).filter(|_| with_amounts) {
            for &node in nodes.iter().rev() {
                let mut sum = Amount::of(wins[node as usize].into(), None);
                for edge in network.edges_from(node).filter(|&edge| chosen.open[edge]) {
                    let weight = amount_of(network.weight(edge), None, Span::default())?;
                    sum.add_product(&amounts[network.target(edge) as usize], &weight);
                }
                memory.grow(sum.heap_bytes())?;
                amounts[node as usize] = sum;
            }
            budget.advance(nodes.len() as u64, crate::host::UNMEASURED)?;
        }
        let mut table = Self { counting, axes: plan.axes(), wins, amounts, way: Vec::new(), _memory: memory };
        table.go_to(ROOT);
        Ok(table)
    }

    fn go_to(&mut self, node: u32) {
        let Counting { network, chosen, .. } = &self.counting;
        self.way.push((node, network.edges_from(node).filter(|&edge| chosen.open[edge]).collect()));
    }

    fn top(&self) -> &(u32, Vec<usize>) {
        &self.way[self.way.len() - 1]
    }
}

impl Tree for Table<'_> {
    fn branches(&self) -> usize {
        self.top().1.len()
    }

    fn enter(&mut self, branch: usize) -> Fallible<Value> {
        let edge = self.top().1[branch];
        self.go_to(self.counting.network.target(edge));
        Ok(self.counting.network.weight(edge).clone())
    }

    fn leave(&mut self) {
        self.way.pop();
    }

    fn finishes(&mut self) -> Fallible<bool> {
        Ok(self.wins[self.top().0 as usize])
    }

    fn amount(&mut self) -> Fallible<RBig> {
        Ok(self.amounts[self.top().0 as usize].to_fraction())
    }

    fn is_dead_end(&mut self) -> Fallible<bool> {
        Ok(false)
    }

    fn cells(&self) -> Vec<&[i64]> {
        self.way[1..].iter().map(|(node, _)| &self.counting.network.state(*node)[..self.axes]).collect()
    }
}
