//! The families of random specs. A new file needs its `mod` line and a place in [`ALL`].

mod best_paths;
pub mod boxes;
mod choices;
mod extremes;
mod far_moves;
mod faults;
mod functions;
pub mod jumps;
mod kernels;
mod lattices;
mod lines;
mod lists;
mod long_sides;
mod loops;
pub mod mazes;
mod needless_history;
mod obstacles;
mod open_axes;
mod plain_walks;
mod quadrants;
mod ranges;
mod results;
mod rewordings;
pub mod self_avoiding;
mod slopes;
mod sparse;
mod strips;
pub mod tracks;
mod walkers;
pub mod walks;

use super::family::Family;
use crate::coverage::assert_all_have_floors;

pub const ALL: &[&[Family]] = &[
    best_paths::FAMILIES,
    boxes::FAMILIES,
    choices::FAMILIES,
    extremes::FAMILIES,
    far_moves::FAMILIES,
    faults::FAMILIES,
    functions::FAMILIES,
    jumps::FAMILIES,
    kernels::FAMILIES,
    lines::FAMILIES,
    lattices::FAMILIES,
    lists::FAMILIES,
    long_sides::FAMILIES,
    loops::FAMILIES,
    mazes::FAMILIES,
    needless_history::FAMILIES,
    obstacles::FAMILIES,
    open_axes::FAMILIES,
    plain_walks::FAMILIES,
    quadrants::FAMILIES,
    ranges::FAMILIES,
    results::FAMILIES,
    rewordings::FAMILIES,
    self_avoiding::FAMILIES,
    slopes::FAMILIES,
    sparse::FAMILIES,
    strips::FAMILIES,
    tracks::FAMILIES,
    walkers::FAMILIES,
    walks::FAMILIES,
];

#[test]
fn every_engine_and_rewrite_has_a_floor() {
    let floors: Vec<_> = ALL.iter().copied().flatten().flat_map(|family| family.floors).copied().collect();
    assert_all_have_floors(&floors);
}
