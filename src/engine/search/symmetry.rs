//! Proves which reflections and rotations of the grid map the paths that count to paths that count the same.

use super::chart::{Chart, NONE};
use crate::diagnostic::Fallible;
use crate::expr::Region;
use crate::host::{Budget, Reservation};

/// More axes have too many permutations to try, and are only reflected.
const MOST_AXES_PERMUTED: usize = 4;

/// With the identity, which is left out, they form a group.
pub(super) struct Symmetries {
    /// For each, the image of every arc.
    pub images: Vec<Vec<u32>>,
    memory: Reservation,
}

impl Symmetries {
    pub fn none(budget: &Budget) -> Self {
        Self { images: Vec::new(), memory: budget.empty_reservation("the symmetries of the grid") }
    }

    pub fn new(chart: &Chart, budget: &Budget) -> Fallible<Self> {
        let mut found = Self::none(budget);
        let used = chart.cells.points().zip(chart.used_cells()).filter(|(_, used)| *used);
        let bounds = used.map(|(cell, _)| Region::point(cell)).reduce(|bounds, cell| bounds.hull(&cell));
        let Some(bounds) = bounds else { return Ok(found) };
        // Flipping or swapping axes that have one value would count the identity twice.
        let axes: Vec<usize> = (0..bounds.low.len()).filter(|axis| bounds.side(*axis) > 1).collect();
        let orders = if axes.len() <= MOST_AXES_PERMUTED { permutations(&axes) } else { vec![axes.clone()] };
        let fits = |order: &&Vec<usize>| axes.iter().zip(*order).all(|(a, b)| bounds.side(*a) == bounds.side(*b));
        for order in orders.iter().filter(fits) {
            for flips in u32::from(*order == axes)..1 << axes.len() {
                budget.check_time()?;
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
                    chart.cells.place(&image).map_or(NONE, |cell| cell as u32)
                };
                if let Some(arcs) = follow(chart, image) {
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

/// Walks the chart beside its image, and gives the image of each arc if nothing tells the two apart.
fn follow(chart: &Chart, image: impl Fn(&[i64]) -> u32) -> Option<Vec<u32>> {
    let mut cells = vec![NONE; chart.cells.points().len()];
    let (mut nodes, mut arcs) = (vec![NONE; chart.nodes.len()], vec![NONE; chart.arcs.len()]);
    let (mut waiting, mut ours, mut theirs) = (vec![0], Vec::new(), Vec::new());
    nodes[0] = 0;
    while let Some(node) = waiting.pop() {
        let target = |arc: usize| chart.nodes[chart.arcs[arc].to as usize];
        ours.clear();
        for arc in chart.arcs_of(node) {
            let cell = target(arc).cell as usize;
            if cells[cell] == NONE {
                cells[cell] = Some(image(chart.cells.point(cell))).filter(|image| *image != NONE)?;
                (chart.mandatory[cell] == chart.mandatory[cells[cell] as usize]).then_some(())?;
            }
            ours.push((cells[cell], arc));
        }
        theirs.clear();
        theirs.extend(chart.arcs_of(nodes[node as usize]).map(|arc| (target(arc).cell, arc)));
        (ours.len() == theirs.len()).then_some(())?;
        ours.sort_unstable();
        theirs.sort_unstable();
        for (&(cell, arc), &(other_cell, other)) in ours.iter().zip(&theirs) {
            let (to, other_to) = (chart.arcs[arc].to, chart.arcs[other].to);
            (cell == other_cell && target(arc).outcome == target(other).outcome).then_some(())?;
            match std::mem::replace(&mut nodes[to as usize], other_to) {
                NONE => waiting.push(to),
                known => (known == other_to).then_some(())?,
            }
            arcs[arc] = other as u32;
        }
    }
    Some(arcs)
}
