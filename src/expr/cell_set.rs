//! Cells that were listed one by one, and boxes that are never built.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::Region;

/// Points in the order first given, and boxes, which may overlap them and each other.
///
/// In a set of edges, each point is the two cells of an edge, the lower first.
#[derive(Clone, Debug)]
pub(crate) struct CellSet {
    width: usize,
    points: Vec<i64>,
    places: HashTable<u32>,
    pub boxes: Vec<Region>,
}

impl CellSet {
    /// An empty set of points with `width` coordinates, with room for `capacity` of them.
    pub fn new(width: usize, capacity: usize) -> Self {
        Self {
            width,
            points: Vec::with_capacity(width * capacity),
            places: HashTable::with_capacity(capacity),
            boxes: Vec::new(),
        }
    }

    /// Adds a point unless it is there, and gives its place, from 0, and whether it is new.
    pub fn insert(&mut self, point: &[i64]) -> (usize, bool) {
        let Self { width, points, places, .. } = self;
        let at = |place: &u32| &points[*place as usize * *width..][..*width];
        let count = places.len();
        match places.entry(hash(point), |place| same(at(place), point), |place| hash(at(place))) {
            Entry::Occupied(known) => (*known.get() as usize, false),
            Entry::Vacant(vacant) => {
                vacant.insert(count as u32);
                points.extend_from_slice(point);
                (count, true)
            }
        }
    }

    /// The place of a point, from 0.
    #[inline]
    pub fn place(&self, point: &[i64]) -> Option<usize> {
        self.places.find(hash(point), |place| same(self.point(*place as usize), point)).map(|place| *place as usize)
    }

    #[inline]
    pub fn contains(&self, cell: &[i64]) -> bool {
        self.place(cell).is_some() || self.boxes.iter().any(|region| region.contains(cell))
    }

    /// Whether this set of edges has the one between these cells.
    pub fn joins(&self, a: &[i64], b: &[i64]) -> bool {
        let mut point = [0; 2 * super::MAX_AXES];
        point[..a.len()].copy_from_slice(a.min(b));
        point[a.len()..self.width].copy_from_slice(a.max(b));
        self.place(&point[..self.width]).is_some()
    }

    #[inline]
    pub fn point(&self, place: usize) -> &[i64] {
        &self.points[place * self.width..][..self.width]
    }

    pub fn points(&self) -> std::slice::ChunksExact<'_, i64> {
        self.points.chunks_exact(self.width)
    }

    /// The one point or bounded box that it consists of, if it does.
    pub fn as_box(&self) -> Option<Region> {
        match (self.points().len(), &self.boxes[..]) {
            (1, []) => Some(Region::point(self.point(0))),
            (0, [only]) => Some(only.clone()),
            _ => None,
        }
        .filter(Region::is_bounded)
    }

    /// The least box around its cells that lie in `region`.
    pub fn hull_within(&self, region: &Region) -> Region {
        let mut hull = Region { low: vec![i64::MAX; self.width], high: vec![i64::MIN; self.width] };
        for point in self.points().filter(|point| region.contains(point)) {
            for (axis, &at) in point.iter().enumerate() {
                hull.low[axis] = hull.low[axis].min(at);
                hull.high[axis] = hull.high[axis].max(at);
            }
        }
        self.boxes.iter().fold(hull, |hull, part| hull.hull(&part.intersection(region)))
    }
}

#[inline]
fn hash(point: &[i64]) -> u64 {
    point.iter().fold(0, |hash: u64, &at| FxBuildHasher.hash_one(hash.rotate_left(5) ^ at as u64))
}

/// Compares in a plain loop, because a call to `memcmp` costs more than these few words.
#[inline]
fn same(a: &[i64], b: &[i64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}
