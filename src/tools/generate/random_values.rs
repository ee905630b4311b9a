//! Fills a table at random, in one of the styles that tend to leave paths and to catch wrong solutions.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashSet;

use super::patterns;

/// The least and the greatest value of a column.
pub(super) type Ends = (i64, i64);

/// The stream of random numbers for these two seeds.
pub(super) fn stream(seed: u64, part: u64) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(Pcg64Mcg::seed_from_u64(seed).random::<u64>() ^ part)
}

/// The part of a range within `reach` of its value nearest to 0.
pub(super) fn near_zero((low, high): Ends, reach: i64) -> Ends {
    let centre = 0.clamp(low, high);
    (low.max(centre.saturating_sub(reach)), high.min(centre.saturating_add(reach)))
}

/// Any value, but often an end.
pub(super) fn favouring_ends(rng: &mut Pcg64Mcg, (low, high): Ends) -> i64 {
    match rng.random_range(0..10) {
        0 => low,
        1 => high,
        _ => rng.random_range(low..=high),
    }
}

/// The values of a table, row by row.
pub(super) struct Filling {
    pub values: Vec<i64>,
    /// The value that stands for open ground.
    pub ground: i64,
}

/// Values within `ends`. `style` draws how they are spread, and a `large` table gets no thick scatter of walls.
pub(super) fn values(
    (rows, columns): (usize, usize),
    ends: Ends,
    large: bool,
    style: &mut Pcg64Mcg,
    rng: &mut Pcg64Mcg,
) -> Filling {
    let ((low, high), count) = (ends, rows * columns);
    let small = near_zero(ends, style.random_range(1..=4));
    let pool = if style.random_ratio(if large { 1 } else { 3 }, 4) && high.abs_diff(low) > 4 { small } else { ends };
    let ground = match style.random_range(0..12) {
        0..=4 => 0.clamp(low, high),
        5..=7 => 1.clamp(low, high),
        8 => low,
        9 | 10 => high,
        _ => style.random_range(pool.0..=pool.1),
    };
    let rarity = [4, 8, 16, 64][style.random_range(0..3) + usize::from(large)];
    let corners = usize::from(large || style.random_ratio(3, 4));
    let inner = corners.min(count)..count.saturating_sub(corners).max(corners.min(count));

    let mut values = vec![ground; count];
    match style.random_range(0..20) {
        0..=3 => values.fill_with(|| rng.random_range(pool.0..=pool.1)),
        4 => values.fill_with(|| favouring_ends(rng, ends)),
        5 => {
            values.fill_with(|| rng.random_range(low..=high));
            values.sort_unstable();
        }
        // All different, if there are enough.
        6 => {
            for (slot, value) in values.iter_mut().zip((low..=high).filter(|value| *value != ground)) {
                *slot = value;
            }
            values.shuffle(rng);
        }
        7 => {}
        8..=11 => {
            for slot in &mut values[inner] {
                if rng.random_ratio(2, rarity + 2) {
                    *slot = rng.random_range(pool.0..=pool.1);
                }
            }
        }
        _ => {
            let wall = [style.random_range(pool.0..=pool.1), high, low].into_iter().find(|wall| *wall != ground);
            let walls = patterns::walls(rows, columns, large, style, rng);
            inner.filter(|at| walls[*at]).for_each(|at| values[at] = wall.unwrap_or(ground));

            // Of a few values, each other one comes once, as the marks of a start and an end do.
            if high.abs_diff(low) < 6 {
                for mark in (low..=high).filter(|mark| *mark != ground && Some(*mark) != wall) {
                    values[rng.random_range(0..count)] = mark;
                }
            }
        }
    }
    Filling { values, ground }
}

/// A corner of `axes` that is not among those `seen`: the first, and then the one furthest from it.
pub(super) fn corner(axes: &[Ends], seen: &mut FxHashSet<Vec<i64>>) -> Option<Vec<i64>> {
    let corners = [axes.iter().map(|ends| ends.0).collect::<Vec<_>>(), axes.iter().map(|ends| ends.1).collect()];
    corners.into_iter().find(|corner| seen.insert(corner.clone()))
}

/// Cells within `axes`. Where the grid has enough, they differ from each other and from those `seen`, which they join.
pub(super) fn cells(
    count: usize,
    axes: &[Ends],
    seen: &mut FxHashSet<Vec<i64>>,
    style: &mut Pcg64Mcg,
    rng: &mut Pcg64Mcg,
) -> Vec<Vec<i64>> {
    let all = axes.iter().fold(1_u64, |all, (low, high)| all.saturating_mul(high.abs_diff(*low).saturating_add(1)));
    if (seen.len() + count) as u64 > all {
        seen.clear();
    }
    if style.random_ratio(3, 4) && (seen.len() + count + 2) as u64 <= all {
        seen.extend([axes.iter().map(|ends| ends.0).collect(), axes.iter().map(|ends| ends.1).collect()]);
    }

    let draw = |rng: &mut Pcg64Mcg| axes.iter().map(|&(low, high)| rng.random_range(low..=high)).collect::<Vec<_>>();
    let mut cells: Vec<_> = (0..count).map(|_| draw(rng)).collect();
    if style.random_ratio(1, 2) {
        chain(&mut cells, axes);
    }
    for cell in &mut cells {
        while (seen.len() as u64) < all && !seen.insert(cell.clone()) {
            *cell = draw(rng);
        }
    }
    if style.random_ratio(1, 4) {
        cells.shuffle(rng);
    }
    cells
}

/// Puts the cells on one rising path, by sorting each coordinate by itself, and keeps them apart as far as it goes.
fn chain(cells: &mut [Vec<i64>], axes: &[Ends]) {
    for axis in 0..axes.len() {
        let mut coordinates: Vec<_> = cells.iter().map(|cell| cell[axis]).collect();
        coordinates.sort_unstable();
        cells.iter_mut().zip(coordinates).for_each(|(cell, at)| cell[axis] = at);
    }
    for index in 1..cells.len() {
        let mut cell: Vec<_> = cells[index].iter().zip(&cells[index - 1]).map(|(at, before)| *at.max(before)).collect();
        let roomiest = (0..axes.len()).max_by_key(|&axis| axes[axis].1.abs_diff(cell[axis]));
        if let Some(axis) = roomiest.filter(|&axis| cell == cells[index - 1] && cell[axis] < axes[axis].1) {
            cell[axis] += 1;
        }
        cells[index] = cell;
    }
}

/// A neighbour of `cell` within `axes`, or the cell itself if it has none.
pub(super) fn neighbour(cell: &[i64], axes: &[Ends], rng: &mut Pcg64Mcg) -> Vec<i64> {
    let mut steps: Vec<_> = (0..axes.len()).flat_map(|axis| [(axis, 1), (axis, -1)]).collect();
    steps.shuffle(rng);
    let inside = |(axis, step): (usize, i64)| {
        Some((axis, cell[axis].checked_add(step).filter(|at| (axes[axis].0..=axes[axis].1).contains(at))?))
    };
    let mut neighbour = cell.to_vec();
    if let Some((axis, at)) = steps.into_iter().find_map(inside) {
        neighbour[axis] = at;
    }
    neighbour
}
