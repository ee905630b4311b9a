//! How often each move must be used to get from one point to another.
//!
//! A point is a cell, and the moves made if there is a `length`. Its *place* is a coset of the moves' lattice and a
//! list of counts; the difference of two places of one coset gives the arguments of the multinomials.

use crate::engine::common::job::Stop;
use crate::expr::Value;

/// There are at most nine independent directions and one relation. Three of those ten unknowns make a square of five
/// counts, so the most is 3 × 5 + 1.
pub(super) const MAX_COUNTS: usize = 16;
const MAX_MOVES: usize = 13;

/// A move with a constant offset, and its weight between ordinary cells.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct FixedMove {
    pub offset: Vec<i64>,
    pub weight: Value,
}

/// Four moves `a, a + u, a + v, a + u + v` of one weight are a *square*: used `t` times, they make two independent
/// choices each time, so they take three unknowns and not four. Every other move is a kind of its own.
///
/// The counts are one for each kind, then `i, t - i, j, t - j` for each square.
pub(super) struct Lattice {
    /// The moves, with those of one offset merged.
    pub fixed_moves: Vec<FixedMove>,
    /// The weight of each kind.
    pub weights: Vec<Value>,
    pub counts: usize,
    /// A change of the counts that leads to the same point, if there is one; it both raises and lowers some.
    pub relation: Option<Vec<i64>>,
    basis: Basis,
}

/// A basis in echelon form. Each column comes with its leading axis, on which it is positive.
type Basis = Vec<(usize, Column)>;

/// A displacement, and counts that make it.
#[derive(Clone)]
struct Column {
    offset: Vec<i128>,
    counts: Vec<i128>,
}

impl FixedMove {
    /// Whether it is made between ordinary cells. If not, it is made only from or to a marked cell.
    pub fn is_made(&self) -> bool {
        self.weight != Value::Int(0)
    }
}

impl Column {
    fn subtract(&mut self, times: i128, other: &Self) -> Option<()> {
        let own = self.offset.iter_mut().chain(&mut self.counts);
        for (own, other) in own.zip(other.offset.iter().chain(&other.counts)) {
            *own = own.checked_sub(times.checked_mul(*other)?)?;
        }
        Some(())
    }
}

pub(super) fn too_far() -> Stop {
    Stop::declined("the coordinates are too large to count the moves between them")
}

/// The number, if it is so small that sums of a few counts, and their differences, fit 64 bits.
pub(super) fn narrowed(number: i128) -> Option<i64> {
    (number.unsigned_abs() < 1 << 61).then_some(number as i64)
}

impl Lattice {
    pub fn new(moves: &[FixedMove]) -> Result<Self, Stop> {
        let too_many = || Stop::declined("the moves can be mixed in too many ways to reach one cell");
        let mut fixed_moves: Vec<FixedMove> = Vec::new();
        for fixed in moves {
            match fixed_moves.iter_mut().find(|known| known.offset == fixed.offset) {
                Some(known) => known.weight = Value::number(known.weight.to_fraction() + fixed.weight.to_fraction()),
                None => fixed_moves.push(fixed.clone()),
            }
            if fixed_moves.len() > MAX_MOVES {
                return Err(too_many());
            }
        }

        let (weights, columns) = unknowns(fixed_moves.clone());
        let counts = columns.first().map_or(0, |column| column.counts.len());
        let (basis, relations) = echelon(columns).ok_or_else(too_far)?;
        if relations.len() > 1 || counts > MAX_COUNTS {
            return Err(too_many());
        }
        let narrow =
            |relation: &Column| relation.counts.iter().map(|&count| narrowed(count)).collect::<Option<Vec<_>>>();
        let relation = relations.first().map(|relation| narrow(relation).ok_or_else(too_far)).transpose()?;
        Ok(Self { fixed_moves, weights, counts, relation, basis })
    }

    /// The coset of a point, as its least member, and its counts from there.
    pub fn locate(&self, point: &[i64]) -> Option<(Vec<i128>, Option<Vec<i64>>)> {
        let mut rest = Column { offset: point.iter().map(|&at| at.into()).collect(), counts: vec![0; self.counts] };
        for (axis, column) in &self.basis {
            rest.subtract(rest.offset[*axis].div_euclid(column.offset[*axis]), column)?;
        }
        Some((rest.offset, rest.counts.iter().map(|&count| narrowed(count).map(|count| -count)).collect()))
    }

    /// How many times the relation may be added so that no count is negative: the least and the most.
    #[inline]
    pub fn solutions(&self, counts: &[i64]) -> Option<(i64, i64)> {
        let Some(relation) = &self.relation else { return counts.iter().all(|&count| count >= 0).then_some((0, 0)) };
        let (mut least, mut most) = (i64::MIN, i64::MAX);
        for (&count, &change) in counts.iter().zip(relation) {
            match change.signum() {
                1 => least = least.max(-count.div_euclid(change)),
                -1 => most = most.min(count.div_euclid(-change)),
                _ if count < 0 => return None,
                _ => {}
            }
        }
        (least <= most).then_some((least, most))
    }

    pub fn is_unweighted(&self) -> bool {
        self.weights.iter().all(|weight| *weight == Value::Int(1))
    }
}

/// The weight of each kind, and what each unknown adds to the point and the counts.
fn unknowns(mut singles: Vec<FixedMove>) -> (Vec<Value>, Vec<Column>) {
    let mut squares = Vec::new();
    while let Some(corners) = square(&singles) {
        squares.push(corners.map(|corner| singles[corner].clone()));
        singles = (0..).zip(singles).filter(|(index, _)| !corners.contains(index)).map(|(_, single)| single).collect();
    }

    let kinds: Vec<_> = squares.iter().map(|corners| &corners[0]).chain(&singles).collect();
    let column = |offset: Vec<i128>, changes: &[(usize, i128)]| {
        let mut counts = vec![0; kinds.len() + 4 * squares.len()];
        changes.iter().for_each(|&(count, change)| counts[count] = change);
        Column { offset, counts }
    };

    let mut columns = Vec::new();
    for (kind, fixed) in kinds.iter().enumerate() {
        let offset = fixed.offset.iter().map(|&part| part.into()).collect();
        if let Some([a, b, c, _]) = squares.get(kind) {
            let first = kinds.len() + 4 * kind;
            columns.push(column(offset, &[(kind, 1), (first + 1, 1), (first + 3, 1)]));
            columns.push(column(difference(b, a).collect(), &[(first, 1), (first + 1, -1)]));
            columns.push(column(difference(c, a).collect(), &[(first + 2, 1), (first + 3, -1)]));
        } else {
            columns.push(column(offset, &[(kind, 1)]));
        }
    }
    (kinds.iter().map(|fixed| fixed.weight.clone()).collect(), columns)
}

pub(super) fn difference<'a>(a: &'a FixedMove, b: &'a FixedMove) -> impl Iterator<Item = i128> + 'a {
    a.offset.iter().zip(&b.offset).map(|(&a, &b)| i128::from(a) - i128::from(b))
}

/// The places of four moves that form a square, if there are any.
fn square(fixed_moves: &[FixedMove]) -> Option<[usize; 4]> {
    let pairs =
        || (0..fixed_moves.len()).flat_map(|a| (0..fixed_moves.len()).map(move |b| (a, b))).filter(|(a, b)| a != b);
    pairs().flat_map(|(a, b)| pairs().map(move |(c, d)| [a, b, c, d])).find(|&[a, b, c, d]| {
        (a != c && a != d && b != c)
            && difference(&fixed_moves[b], &fixed_moves[a]).eq(difference(&fixed_moves[d], &fixed_moves[c]))
            && [b, c, d].iter().all(|&corner| fixed_moves[corner].weight == fixed_moves[a].weight)
    })
}

/// Euclid's algorithm on the columns, axis by axis: a basis, and the columns that came to lead nowhere.
fn echelon(mut columns: Vec<Column>) -> Option<(Basis, Vec<Column>)> {
    let mut basis = Vec::new();
    for axis in 0..columns.first().map_or(0, |column| column.offset.len()) {
        while let Some(least) = (0..columns.len())
            .filter(|&index| columns[index].offset[axis] != 0)
            .min_by_key(|&index| columns[index].offset[axis].unsigned_abs())
        {
            let mut pivot = columns.remove(least);
            if pivot.offset[axis] < 0 {
                pivot.subtract(2, &pivot.clone())?;
            }
            for column in &mut columns {
                column.subtract(column.offset[axis] / pivot.offset[axis], &pivot)?;
            }
            if columns.iter().all(|column| column.offset[axis] == 0) {
                basis.push((axis, pivot));
            } else {
                columns.push(pivot);
            }
        }
    }
    Some((basis, columns))
}
