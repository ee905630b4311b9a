//! Chooses the order in which the cut passes the cells.

use super::survey::Survey;
use crate::diagnostic::Fallible;
use crate::host::Budget;

/// A larger graph is long and narrow, and is swept along its length.
const MOST_TO_COMPARE: usize = 20_000;

/// Sorts `sites`, column by column along `axis` if one is given.
pub(super) fn choose(
    survey: &Survey,
    neighbours: &[Vec<usize>],
    sites: Vec<usize>,
    trail: bool,
    axis: Option<usize>,
    budget: &Budget,
) -> Fallible<Vec<usize>> {
    let cell = |site: &usize| survey.cells.point(*site);
    let extent = |axis: usize| {
        let coordinates = || sites.iter().map(|site| cell(site)[axis]);
        coordinates().max().unwrap_or(0).abs_diff(coordinates().min().unwrap_or(0))
    };
    let mut axes: Vec<usize> = (0..sites.first().map_or(0, |site| cell(site).len())).collect();
    axes.sort_by_cached_key(|each| (Some(*each) != axis, std::cmp::Reverse(extent(*each))));
    let sorted = |axes: &[usize], slant: i128| {
        let mut order = sites.clone();
        let level = |site: &usize| {
            i128::from(cell(site)[axes[0]]) + axes.get(1).map_or(0, |axis| slant * i128::from(cell(site)[*axis]))
        };
        let place = |site: usize| axes.iter().map(move |axis| survey.cells.point(site)[*axis]);
        order.sort_unstable_by(|a, b| level(a).cmp(&level(b)).then_with(|| place(*a).cmp(place(*b))));
        order
    };
    if axis.is_some() || sites.len() > MOST_TO_COMPARE || sites.len() < 8 {
        return Ok(sorted(&axes, 0));
    }
    // An irregular order lets fewer slots rest, so it must be clearly better.
    let mut orders = vec![(greedy(neighbours, &sorted(&axes, 0), budget)?, 3.0)];
    for first in 0..axes.len().min(3) {
        let mut axes = axes.clone();
        axes[..=first].rotate_right(1);
        orders.push((sorted(&axes, 0), 1.0));
    }
    if axes.len() > 1 {
        orders.extend([1, -1].map(|slant| (sorted(&axes, slant), 1.0)));
    }
    let mut best = (f64::INFINITY, sites.clone());
    for (mut order, handicap) in orders {
        for _ in 0..2 {
            let cost = handicap * rough_cost(survey, neighbours, &order, trail);
            if cost < 0.95 * best.0 {
                best = (cost, order.clone());
            }
            order.reverse();
        }
        budget.check_time()?;
    }
    Ok(best.1)
}

/// In proportion to the states of all cuts together.
fn rough_cost(survey: &Survey, neighbours: &[Vec<usize>], order: &[usize], trail: bool) -> f64 {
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
        tips += usize::from(survey.spots[site].start.is_some() || survey.spots[site].end);
        cost += width.min(500.0).exp() * (1 + tips.min(2)) as f64;
    }
    cost
}

/// Always takes the site on the cut that brings the fewest others onto it.
fn greedy(neighbours: &[Vec<usize>], sites: &[usize], budget: &Budget) -> Fallible<Vec<usize>> {
    let (mut seen, mut order, mut cut) = (vec![false; neighbours.len()], Vec::new(), Vec::new());
    for &first in sites {
        cut.extend((!std::mem::replace(&mut seen[first], true)).then_some(first));
        let unseen = |site: usize, seen: &[bool]| neighbours[site].iter().filter(|other| !seen[**other]).count();
        while let Some(place) = (0..cut.len()).min_by_key(|place| unseen(cut[*place], &seen)) {
            if cut.len() > 64 {
                return Ok(sites.to_vec());
            }
            let site = cut.remove(place);
            order.push(site);
            cut.extend(neighbours[site].iter().filter(|other| !std::mem::replace(&mut seen[**other], true)));
        }
        budget.check_time()?;
    }
    Ok(order)
}

/// Whether the moves lie in a plane, go to adjacent cells only, and take just one of the two diagonals.
pub(super) fn looks_flat(survey: &Survey) -> bool {
    let (mut axes, mut slants) = (0_u32, 0_u32);
    for arc in &survey.arcs {
        let (mut slant, mut moved) = (1, 0_u32);
        for (axis, (a, b)) in survey.cells.point(arc.from).iter().zip(survey.cells.point(arc.to)).enumerate() {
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
