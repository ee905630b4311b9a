//! Proves which reflections and rotations of the grid map the paths that count to paths that count the same.

use super::relaxed::{NONE, RelaxedGraph};
use crate::diagnostic::Fallible;
use crate::engine::common::costs::traversal::EDGE_WORK;
use crate::expr::Region;
use crate::host::{Budget, MICROSECOND, Meter, Reservation};

/// More axes have too many permutations to try, and are only reflected.
const MOST_AXES_PERMUTED: usize = 4;

/// The symmetries that were proved. With the identity, which is left out, they form a group.
pub(super) struct Symmetries {
    /// For each symmetry, the image of every arc.
    pub images: Vec<Vec<u32>>,
    memory: Reservation,
}

impl Symmetries {
    pub fn none(budget: &Budget) -> Self {
        Self { images: Vec::new(), memory: budget.empty_reservation("the symmetries of the grid") }
    }

    pub fn new(graph: &RelaxedGraph, budget: &Budget) -> Fallible<Self> {
        let mut found = Self::none(budget);
        let used = graph.cells.points().zip(graph.used_cells()).filter(|(_, used)| *used);
        let bounds = used.map(|(cell, _)| Region::point(cell)).reduce(|bounds, cell| bounds.hull(&cell));
        let Some(bounds) = bounds else { return Ok(found) };

        // Flipping or swapping axes that have one value would count the identity twice.
        let axes: Vec<usize> = (0..bounds.low.len()).filter(|axis| bounds.side(*axis) > 1).collect();
        let orders = if axes.len() <= MOST_AXES_PERMUTED { permutations(&axes) } else { vec![axes.clone()] };
        let fits = |order: &&Vec<usize>| axes.iter().zip(*order).all(|(a, b)| bounds.side(*a) == bounds.side(*b));

        let mut meter = budget.meter();
        for order in orders.iter().filter(fits) {
            for flips in u32::from(*order == axes)..1 << axes.len() {
                meter.spend(MICROSECOND + graph.arcs.len() as u64)?;
                let image = |cell: &[i64]| {
                    let mut image = cell.to_vec();
                    for (place, (&to, &from)) in axes.iter().zip(order).enumerate() {
                        let offset = cell[from].wrapping_sub(bounds.low[from]);
                        let flipped = flips >> place & 1 == 1;
                        image[to] = if flipped {
                            bounds.high[to].wrapping_sub(offset)
                        } else {
                            bounds.low[to].wrapping_add(offset)
                        };
                    }
                    graph.cells.place(&image).map_or(NONE, |cell| cell as u32)
                };
                if let Some(arcs) = follow(graph, &image, &mut meter)? {
                    found.memory.grow(4 * arcs.len() as u64)?;
                    found.images.push(arcs);
                }
            }
        }
        Ok(found)
    }
}

fn permutations(items: &[usize]) -> Vec<Vec<usize>> {
    items.iter().fold(vec![Vec::new()], |shorter, &item| {
        let with_item = |order: &Vec<usize>, at: usize| [&order[..at], &[item], &order[at..]].concat();
        shorter.iter().flat_map(|order| (0..=order.len()).map(move |at| with_item(order, at))).collect()
    })
}

/// Walks the graph beside its image, and gives the image of each arc if nothing tells the two apart.
fn follow(graph: &RelaxedGraph, image: &dyn Fn(&[i64]) -> u32, meter: &mut Meter<'_>) -> Fallible<Option<Vec<u32>>> {
    // The images of the cells, the nodes and the arcs, as far as they are known.
    let mut cells = vec![NONE; graph.cells.points().len()];
    let (mut nodes, mut arcs) = (vec![NONE; graph.nodes.len()], vec![NONE; graph.arcs.len()]);
    nodes[0] = 0;

    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let mut match_arcs = |node: u32, waiting: &mut Vec<u32>| {
        let target = |arc: usize| graph.nodes[graph.arcs[arc].to as usize];
        ours.clear();
        for arc in graph.arcs_of(node) {
            let cell = target(arc).cell as usize;
            if cells[cell] == NONE {
                cells[cell] = Some(image(graph.cells.point(cell))).filter(|image| *image != NONE)?;
                (graph.mandatory[cell] == graph.mandatory[cells[cell] as usize]).then_some(())?;
            }
            ours.push((cells[cell], arc));
        }
        theirs.clear();
        theirs.extend(graph.arcs_of(nodes[node as usize]).map(|arc| (target(arc).cell, arc)));
        (ours.len() == theirs.len()).then_some(())?;

        // Sorted by cell, each arc stands beside the one that must be its image.
        ours.sort_unstable();
        theirs.sort_unstable();
        for (&(cell, arc), &(other_cell, other)) in ours.iter().zip(&theirs) {
            let (to, other_to) = (graph.arcs[arc].to, graph.arcs[other].to);
            (cell == other_cell && target(arc).ending == target(other).ending).then_some(())?;
            match std::mem::replace(&mut nodes[to as usize], other_to) {
                NONE => waiting.push(to),
                known => (known == other_to).then_some(())?,
            }
            arcs[arc] = other as u32;
        }
        Some(())
    };

    let mut waiting = vec![0];
    while let Some(node) = waiting.pop() {
        if match_arcs(node, &mut waiting).is_none() {
            return Ok(None);
        }
        meter.spend(4 * EDGE_WORK * (graph.arcs_of(node).len() as u64 + 1))?;
    }
    Ok(Some(arcs))
}
