//! The strongly connected parts of a state graph, by Tarjan's method.

use crate::diagnostic::Fallible;
use crate::engine::common::costs::traversal::EDGE_WORK;
use crate::engine::common::state_graph::{ROOT, Trimmed};
use crate::host::Budget;

const UNSEEN: u32 = u32::MAX;

/// The parts of the nodes that lie on paths that count. Every loop stays within one of them.
pub(super) struct Components {
    /// The nodes, part after part. A part comes after all that it leads to.
    nodes: Vec<u32>,
    /// The part of each node.
    part_of: Vec<u32>,
}

impl Components {
    pub fn new(paths: &Trimmed, budget: &Budget) -> Fallible<Self> {
        let (count, mut meter) = (paths.graph.nodes(), budget.meter());
        let mut found = Self { nodes: Vec::new(), part_of: vec![UNSEEN; count] };

        // `unsorted` holds the nodes that were seen and have no part yet. A node's `lowest` is the first place there
        // that it is known to lead to.
        let (mut unsorted, mut lowest) = (vec![ROOT], vec![UNSEEN; count]);
        let mut path = vec![(ROOT, 0, paths.edges_from(ROOT))];
        lowest[ROOT as usize] = 0;
        while let Some((node, place, edges)) = path.last_mut() {
            let (node, place) = (*node as usize, *place);
            meter.spend(EDGE_WORK)?;
            let onward = match edges.next().map(|edge| paths.graph.target(edge)) {
                Some(to) if lowest[to as usize] == UNSEEN => {
                    lowest[to as usize] = unsorted.len() as u32;
                    path.push((to, unsorted.len(), paths.edges_from(to)));
                    unsorted.push(to);
                    continue;
                }
                Some(to) => to as usize,
                None => {
                    if lowest[node] as usize == place {
                        unsorted[place..].iter().for_each(|member| found.part_of[*member as usize] = node as u32);
                        found.nodes.extend(unsorted.drain(place..));
                    }
                    path.pop();
                    node
                }
            };

            if let Some((from, ..)) = path.last().filter(|_| found.part_of[onward] == UNSEEN) {
                lowest[*from as usize] = lowest[*from as usize].min(lowest[onward]);
            }
        }
        Ok(found)
    }

    /// The nodes of each part. A part comes before all that it leads to.
    pub fn in_order(&self) -> impl Iterator<Item = &[u32]> {
        self.nodes.chunk_by(|a, b| self.are_together(*a, *b)).rev()
    }

    pub fn are_together(&self, a: u32, b: u32) -> bool {
        self.part_of[a as usize] == self.part_of[b as usize]
    }
}
