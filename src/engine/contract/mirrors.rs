//! Counts the walks that keep clear of walls by their images in them (André; Gessel and Zeilberger).

use super::lattice::{FixedMove, Lattice, difference, narrowed, too_far};
use super::walls::Wall;
use crate::engine::common::job::Stop;
use crate::plan::level_of;

pub(super) const MAX_MIRRORS: usize = 8;

/// A wall that no move jumps, and whose reflection turns each move into another.
pub(super) struct Mirror {
    wall: Wall,
    /// What a move towards or away from the wall changes its level by.
    unit: i128,
    /// A move away from the wall less its image, in counts: a point at height `h` has its image `h` of these back.
    pub across: Vec<i64>,
    /// What `across` adds to the height over each mirror.
    pub lifts: Vec<i64>,
}

impl Wall {
    /// If the wall is a mirror for the moves: its unit, and a move away from it less the move that is its image.
    fn reflection(&self, lattice: &Lattice) -> Option<(i128, Vec<i64>)> {
        let (fixed_moves, change) = (&lattice.fixed_moves, |fixed: &FixedMove| level_of(&self.factors, &fixed.offset));
        let away = fixed_moves.iter().max_by_key(|fixed| change(fixed))?;
        let unit = change(away);
        if fixed_moves.iter().any(|fixed| ![-unit, 0, unit].contains(&change(fixed))) {
            return None;
        }

        // Without a relation, all walks between two points have one weight, and the images only count them.
        let mirrors = |towards: &&FixedMove| {
            fixed_moves.iter().all(|fixed| {
                let shift = || difference(away, towards).map(|part| part * change(fixed).signum());
                let alike = |image: &FixedMove| lattice.relation.is_none() || image.weight == fixed.weight;
                fixed_moves.iter().any(|image| difference(fixed, image).eq(shift()) && alike(image))
            })
        };
        let towards = fixed_moves.iter().filter(|fixed| change(fixed) == -unit).find(mirrors)?;
        Some((unit, difference(away, towards).map(narrowed).collect::<Option<_>>()?))
    }
}

impl Mirror {
    /// Makes a mirror of each wall, or declines. No two of the walls are parallel and on the same side.
    pub fn all(walls: &[Wall], lattice: &Lattice) -> Result<Vec<Self>, Stop> {
        let unmirrored = || Stop::declined("the moves are not symmetric about a barrier or a side of the grid");
        let reflections: Option<Vec<_>> = walls.iter().map(|wall| wall.reflection(lattice)).collect();
        let reflections = reflections.filter(|all| all.len() <= MAX_MIRRORS).ok_or_else(unmirrored)?;

        let mut mirrors = Vec::new();
        for (wall, (unit, across)) in walls.iter().zip(&reflections) {
            let lifts = walls.iter().zip(&reflections).map(|(wall, (unit, _))| level_of(&wall.factors, across) / unit);
            let lifts = lifts.map(|lift| lift as i64).collect();
            let across = lattice.locate(across).and_then(|(_, counts)| counts).ok_or_else(too_far)?;
            mirrors.push(Self { wall: wall.clone(), unit: *unit, across, lifts });
        }

        // Vinberg's condition: the images of the allowed chamber then never overlap.
        let mut pairs = (0..mirrors.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let fit = |(a, b): (usize, usize)| {
            matches!((mirrors[a].lifts[b], mirrors[b].lifts[a]), (0, 0) | (i64::MIN..0, i64::MIN..0))
        };
        if pairs.all(fit) { Ok(mirrors) } else { Err(Stop::declined("two barriers meet at too wide an angle")) }
    }

    /// The moves that it takes to land on the wall from an allowed cell.
    pub fn height(&self, cell: &[i64]) -> i128 {
        self.wall.level(cell) / self.unit + 1
    }

    /// The height of the chamber between this mirror and one that faces it, if there is one.
    pub fn corridor(&self, mirrors: &[Self]) -> Option<f64> {
        let width = |other: &Self| (self.wall.constant as f64 + other.wall.constant as f64) / self.unit as f64;
        mirrors.iter().find(|other| other.wall.faces(&self.wall)).map(|other| width(other).max(0.0) + 2.0)
    }
}
