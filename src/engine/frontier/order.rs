//! Chooses the order in which the cut passes the cells.

use std::cmp::Reverse;

use super::move_graph::MoveGraph;
use crate::diagnostic::Fallible;
use crate::engine::common::costs::frontier::NEIGHBOURS_WORK;
use crate::host::{Budget, sorted_order};

/// A larger graph is long and narrow, and is swept along its length.
const MOST_TO_COMPARE: usize = 20_000;

/// Sorts `sites`, column by column along `axis` if one is given.
pub(super) fn choose(
    listed: &MoveGraph,
    neighbours: &[Vec<usize>],
    sites: Vec<usize>,
    trail: bool,
    axis: Option<usize>,
    budget: &Budget,
) -> Fallible<Vec<usize>> {
    let cell = |site: &usize| listed.cells.point(*site);
    let extent = |axis: usize| {
        let coordinates = || sites.iter().map(|site| cell(site)[axis]);
        coordinates().max().unwrap_or(0).abs_diff(coordinates().min().unwrap_or(0))
    };

    // The axes go from the longest to the shortest, so that the cut lies across the short ones.
    let count = sites.first().map_or(0, |site| cell(site).len());
    let keys: Vec<_> = (0..count).map(|each| (Some(each) != axis, Reverse(extent(each)))).collect();
    let axes = sorted_order(count, &|a, b| keys[a].cmp(&keys[b]), budget)?;

    let sorted = |axes: &[usize], slant: i128| -> Fallible<Vec<usize>> {
        let level =
            |cell: &[i64]| i128::from(cell[axes[0]]) + axes.get(1).map_or(0, |axis| slant * i128::from(cell[*axis]));
        let compare = |a: usize, b: usize| {
            let (a, b) = (cell(&sites[a]), cell(&sites[b]));
            level(a).cmp(&level(b)).then_with(|| axes.iter().map(|axis| a[*axis]).cmp(axes.iter().map(|axis| b[*axis])))
        };
        Ok(sorted_order(sites.len(), &compare, budget)?.into_iter().map(|place| sites[place]).collect())
    };
    if axis.is_some() || sites.len() > MOST_TO_COMPARE || sites.len() < 8 {
        return sorted(&axes, 0);
    }

    // An irregular order lets fewer slots rest, so it has a handicap, and must be clearly better.
    let mut orders = vec![(greedy(neighbours, &sorted(&axes, 0)?, budget)?, 3.0)];
    for first in 0..axes.len().min(3) {
        let mut axes = axes.clone();
        axes[..=first].rotate_right(1);
        orders.push((sorted(&axes, 0)?, 1.0));
    }
    if axes.len() > 1 {
        orders.extend([(sorted(&axes, 1)?, 1.0), (sorted(&axes, -1)?, 1.0)]);
    }

    // Each order is tried both ways, and an earlier one wins a near tie.
    let mut best = (f64::INFINITY, sites.clone());
    for (mut order, handicap) in orders {
        for _ in 0..2 {
            let cost = handicap * rough_cost(listed, neighbours, &order, trail);
            if cost < 0.95 * best.0 {
                best = (cost, order.clone());
            }
            order.reverse();
        }
        budget.spend(2 * NEIGHBOURS_WORK * order.len() as u64)?;
    }
    Ok(best.1)
}

/// A number that grows in proportion to the states of all the cuts in this order.
fn rough_cost(listed: &MoveGraph, neighbours: &[Vec<usize>], order: &[usize], trail: bool) -> f64 {
    let (mut passed, mut met) = (vec![false; neighbours.len()], vec![0; neighbours.len()]);
    // A slot that two moves reach can be full as well.
    let growth = |met: usize| [0.0, 1.0, 1.3][met.min(2)];
    let (mut width, mut cost, mut tips) = (0.0_f64, 0.0, 0);
    for &site in order {
        passed[site] = true;
        width -= if trail { met[site] as f64 } else { growth(met[site]) };
        for &other in neighbours[site].iter().filter(|other| !passed[**other]) {
            width += if trail { 1.0 } else { growth(met[other] + 1) - growth(met[other]) };
            met[other] += 1;
        }
        tips += usize::from(listed.roles[site].start.is_some() || listed.roles[site].end);
        cost += width.min(500.0).exp() * (1 + tips.min(2)) as f64;
    }
    cost
}

/// The order that always takes the site on the cut that brings the fewest others onto it.
fn greedy(neighbours: &[Vec<usize>], sites: &[usize], budget: &Budget) -> Fallible<Vec<usize>> {
    let (mut seen, mut order, mut cut) = (vec![false; neighbours.len()], Vec::new(), Vec::new());
    let mut meter = budget.meter();
    for &first in sites {
        cut.extend((!std::mem::replace(&mut seen[first], true)).then_some(first));
        let unseen = |site: usize, seen: &[bool]| neighbours[site].iter().filter(|other| !seen[**other]).count();
        while let Some(place) = (0..cut.len()).min_by_key(|place| unseen(cut[*place], &seen)) {
            if cut.len() > 64 {
                return Ok(sites.to_vec());
            }
            meter.spend(NEIGHBOURS_WORK * cut.len() as u64)?;
            let site = cut.remove(place);
            order.push(site);
            cut.extend(neighbours[site].iter().filter(|other| !std::mem::replace(&mut seen[**other], true)));
        }
    }
    Ok(order)
}

/// Whether the moves lie in a plane, go to adjacent cells only, and take just one of the two diagonals.
pub(super) fn looks_flat(listed: &MoveGraph) -> bool {
    let (mut axes, mut slants) = (0_u32, 0_u32);
    for arc in &listed.arcs {
        let (mut slant, mut moved) = (1, 0_u32);
        for (axis, (a, b)) in listed.cells.point(arc.from).iter().zip(listed.cells.point(arc.to)).enumerate() {
            match a.abs_diff(*b) {
                0 => {}
                1 => (slant, moved) = (slant * (a - b), moved | 1 << axis),
                _ => return false,
            }
        }
        axes |= moved;
        slants |= u32::from(moved.count_ones() > 1) << u32::from(slant > 0);
    }
    axes.count_ones() <= 2 && slants != 3
}
