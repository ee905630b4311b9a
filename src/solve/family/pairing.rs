//! Proves that only the written pairing of starts and ends can avoid meeting, which the determinant needs.
//!
//! The moves must be two offsets of a plane, and perhaps their sum. Counted in those two, they go east, north and
//! north-east, and no two of them cross between cells. Say that a cell is *left* of another if it is neither east nor
//! south of it. A path that starts left of another and ends right of it then runs through one rectangle from west to
//! east, and the other from south to north, so they share a cell. If the starts lie from left to right and the ends do
//! too, every pairing but the one in that order has two such paths.

use std::cmp::Reverse;

use crate::bind::puzzle::Route;
use crate::expr::{Cell, Region};
use crate::plan::Plan;

/// A start or end that is shared must be more than so many moves east and north from each end or start.
const LEAST_DISTANCE: u128 = 2;

/// What the plane says of the families.
pub(super) enum Verdict {
    /// Two of the walkers must cross.
    NoFamily,
    Ordered(Pairing),
}

/// The walkers, from left to right.
pub(super) struct Pairing {
    pub routes: Vec<Route>,
    /// The offsets, from the one that leads furthest left to the one that leads furthest right.
    pub offsets: Vec<Cell>,
}

type Point = [i128; 2];

/// A start or an end.
#[derive(Clone, Copy, PartialEq)]
struct Terminal {
    /// How many moves east and north it lies from the first start.
    at: Point,
    /// Whether the ray that leads away from the paths along each of those directions lies outside their region. No path
    /// meets such a ray, so the terminal may be thought of as lying at its far end.
    has_ray: [bool; 2],
}

/// The verdict, if one can be proved. `plan` is that of any one walker.
pub(super) fn prove(plan: &Plan, routes: &[Route]) -> Option<Verdict> {
    (can_swap_tails(plan) && plan.axes() == 2 && !plan.grid.wraps()).then_some(())?;
    let offsets = planar_offsets(plan)?;
    let plane = Plane { east: point(offsets.last()?), north: point(&offsets[0]), origin: point(&routes[0].from) };
    let mut starts: Vec<_> =
        routes.iter().map(|route| plane.terminal(&route.from, -1, &plan.region)).collect::<Option<_>>()?;
    let mut ends: Vec<_> =
        routes.iter().map(|route| plane.terminal(&route.to, 1, &plan.region)).collect::<Option<_>>()?;

    // The ray of a start would cross that of an end which lies south-west of it.
    let is_behind = |end: &Terminal, start: &Terminal| end.at[0] < start.at[0] && end.at[1] < start.at[1];
    if ends.iter().any(|end| starts.iter().any(|start| is_behind(end, start))) {
        starts.iter_mut().chain(&mut ends).for_each(|terminal| terminal.has_ray = [false; 2]);
    }

    let starts_left =
        |a: usize, b: usize| is_left(&starts[a], &starts[b], [starts[a].has_ray[0], starts[b].has_ray[1]]);
    let ends_left = |a: usize, b: usize| is_left(&ends[a], &ends[b], [ends[b].has_ray[0], ends[a].has_ray[1]]);
    let walkers = 0..routes.len();
    let must_cross = |a, b| starts[a] != starts[b] && ends[a] != ends[b] && starts_left(a, b) && ends_left(b, a);
    if walkers.clone().any(|a| walkers.clone().any(|b| must_cross(a, b))) {
        return Some(Verdict::NoFamily);
    }

    // The leftmost is left of the most others. This only guesses the order, which is then checked pair by pair.
    let rank = |left: &dyn Fn(usize, usize) -> bool, a| Reverse(walkers.clone().filter(|b| left(a, *b)).count());
    let mut order: Vec<_> = walkers.clone().collect();
    order.sort_by_cached_key(|&a| (rank(&starts_left, a), starts[a].at, rank(&ends_left, a), ends[a].at));
    let mut pairs = order.iter().enumerate().flat_map(|(place, a)| order[place + 1..].iter().map(move |b| (*a, *b)));
    pairs.all(|(a, b)| starts_left(a, b) && ends_left(a, b)).then_some(())?;

    let [starts, ends] = [starts, ends].map(|terminals| order.iter().map(|a| terminals[*a].at).collect::<Vec<_>>());
    (can_split(&starts, &ends, 1) && can_split(&ends, &starts, -1)).then_some(())?;
    Some(Verdict::Ordered(Pairing { routes: order.iter().map(|a| routes[*a].clone()).collect(), offsets }))
}

/// Whether two paths that meet may exchange what follows, and keep their joint weight and totals.
///
/// They may if the state is the cell alone. The marker of the rewrite `totals` does no harm, since a total that it
/// stands for is a sum over the moves.
fn can_swap_tails(plan: &Plan) -> bool {
    plan.registers.iter().all(|register| register.is_marker) && plan.length.is_none() && plan.history.is_none()
}

/// The different offsets as north, perhaps north-east, and east.
fn planar_offsets(plan: &Plan) -> Option<Vec<Cell>> {
    let mut offsets: Vec<Cell> = Vec::new();
    for offset in plan.single_offsets()? {
        if !offsets.contains(&offset) {
            offsets.push(offset);
        }
        (offsets.len() <= 3).then_some(())?;
    }

    for _ in 0..offsets.len() {
        let is_planar = match &offsets[..] {
            [north, both, east] => (0..2).all(|axis| north[axis].checked_add(east[axis]) == Some(both[axis])),
            others => others.len() == 2,
        };
        if is_planar {
            return Some(offsets);
        }
        offsets.rotate_left(1);
    }
    None
}

fn point(cell: &[i64]) -> Point {
    [cell[0].into(), cell[1].into()]
}

struct Plane {
    east: Point,
    north: Point,
    origin: Point,
}

impl Plane {
    /// `None` if no moves, forward or back, lead there from the origin: such walkers cross without meeting. The rays go
    /// along the moves if `away` is 1, and against them if it is -1.
    fn terminal(&self, cell: &[i64], away: i128, region: &Region) -> Option<Terminal> {
        let cross = |a: Point, b: Point| a[0].checked_mul(b[1])?.checked_sub(a[1].checked_mul(b[0])?);
        let (cell, area) = (point(cell), cross(self.east, self.north)?);
        let moves = |part: i128| (part.checked_rem(area)? == 0).then(|| part / area);
        let offset = [0, 1].map(|axis| cell[axis] - self.origin[axis]);
        let at = [moves(cross(offset, self.north)?)?, moves(cross(self.east, offset)?)?];

        // The region is a box, so a ray that has left it stays outside.
        let [low, high] = [point(&region.low), point(&region.high)];
        let leaves =
            |step: Point| (0..2).any(|axis| !(low[axis]..=high[axis]).contains(&(cell[axis] + away * step[axis])));
        Some(Terminal { at, has_ray: [self.east, self.north].map(leaves) })
    }
}

/// Whether `a` is left of `b`, where one of the `rays` may make up for its lying east or south. Both would cross.
fn is_left(a: &Terminal, b: &Terminal, rays: [bool; 2]) -> bool {
    match (a.at[0] <= b.at[0], a.at[1] >= b.at[1]) {
        (true, true) => true,
        (false, true) => rays[0],
        (true, false) => rays[1],
        (false, false) => false,
    }
}

/// Whether each terminal that walkers share can be split into one for each move that touches it.
///
/// Those walkers must be neighbours, no other's path may run through it, and no one move may be both a first and a
/// last. `onward` is 1 for starts and -1 for ends.
fn can_split(terminals: &[Point], opposite: &[Point], onward: i128) -> bool {
    terminals.chunk_by(|a, b| a == b).all(|group| {
        let (at, copies) = (group[0], terminals.iter().filter(|other| **other == group[0]).count());
        let leads_here =
            |other: &Point| *other != at && (0..2).all(|axis| at[axis].cmp(&other[axis]) as i128 * onward >= 0);
        let is_near =
            |other: &Point| at[0].abs_diff(other[0]).saturating_add(at[1].abs_diff(other[1])) <= LEAST_DISTANCE;
        copies == 1 || (copies == group.len() && !terminals.iter().any(leads_here) && !opposite.iter().any(is_near))
    })
}
