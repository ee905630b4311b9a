//! How often each move must be used to get from one point to another.
//!
//! A point is a cell, and the moves made if there is a `length`. Its *place* is a coset of the moves' lattice and a
//! list of counts; the difference of two places of one coset gives the arguments of the multinomials.

use crate::engine::common::job::Stop;
use crate::expr::Value;

/// Nine independent directions and one spare, three to a square: 3 × 5 + 1.
pub(super) const MAX_COUNTS: usize = 16;
const MAX_STRIDES: usize = 13;

/// A constant move.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stride {
    pub offset: Vec<i64>,
    pub weight: Value,
}

/// Four moves `a, a + u, a + v, a + u + v` of one weight are a *square*: used `t` times, they make two independent
/// choices each time, so they take three unknowns and not four. Every other move is a kind of its own.
///
/// The counts are one for each kind, then `i, t - i, j, t - j` for each square.
pub(super) struct Lattice {
    /// With different offsets.
    pub strides: Vec<Stride>,
    /// Of each kind.
    pub weights: Vec<Value>,
    pub counts: usize,
    /// A change of the counts that leads to the same point, if there is one; it both raises and lowers some.
    pub spare: Option<Vec<i64>>,
    basis: Basis,
}

/// In echelon form, each column with its leading axis, on which it is positive.
type Basis = Vec<(usize, Column)>;

/// A displacement, and counts that make it.
#[derive(Clone)]
struct Column {
    offset: Vec<i128>,
    counts: Vec<i128>,
}

impl Stride {
    /// Otherwise it is made only from or to a marked cell.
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

/// Small enough that sums of a few counts, and their differences, fit 64 bits.
pub(super) fn narrowed(number: i128) -> Option<i64> {
    (number.unsigned_abs() < 1 << 61).then_some(number as i64)
}

impl Lattice {
    pub fn new(moves: &[Stride]) -> Result<Self, Stop> {
        let too_many = || Stop::declined("the moves can be mixed in too many ways to reach one cell");
        let mut strides: Vec<Stride> = Vec::new();
        for stride in moves {
            match strides.iter_mut().find(|known| known.offset == stride.offset) {
                Some(known) => known.weight = Value::number(known.weight.to_fraction() + stride.weight.to_fraction()),
                None => strides.push(stride.clone()),
            }
            if strides.len() > MAX_STRIDES {
                return Err(too_many());
            }
        }
        let (weights, columns) = unknowns(strides.clone());
        let counts = columns.first().map_or(0, |column| column.counts.len());
        let (basis, spares) = echelon(columns).ok_or_else(too_far)?;
        if spares.len() > 1 || counts > MAX_COUNTS {
            return Err(too_many());
        }
        let narrow = |spare: &Column| spare.counts.iter().map(|&count| narrowed(count)).collect::<Option<Vec<_>>>();
        let spare = spares.first().map(|spare| narrow(spare).ok_or_else(too_far)).transpose()?;
        Ok(Self { strides, weights, counts, spare, basis })
    }

    /// The coset of a point, as its least member, and its counts from there.
    pub fn locate(&self, point: &[i64]) -> Option<(Vec<i128>, Option<Vec<i64>>)> {
        let mut rest = Column { offset: point.iter().map(|&at| at.into()).collect(), counts: vec![0; self.counts] };
        for (axis, column) in &self.basis {
            rest.subtract(rest.offset[*axis].div_euclid(column.offset[*axis]), column)?;
        }
        Some((rest.offset, rest.counts.iter().map(|&count| narrowed(count).map(|count| -count)).collect()))
    }

    /// How many times the spare change may be added so that no count is negative: the least and the most.
    #[inline]
    pub fn solutions(&self, counts: &[i64]) -> Option<(i64, i64)> {
        let Some(spare) = &self.spare else { return counts.iter().all(|&count| count >= 0).then_some((0, 0)) };
        let (mut least, mut most) = (i64::MIN, i64::MAX);
        for (&count, &change) in counts.iter().zip(spare) {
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
fn unknowns(mut singles: Vec<Stride>) -> (Vec<Value>, Vec<Column>) {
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
    for (kind, stride) in kinds.iter().enumerate() {
        let offset = stride.offset.iter().map(|&part| part.into()).collect();
        if let Some([a, b, c, _]) = squares.get(kind) {
            let first = kinds.len() + 4 * kind;
            columns.push(column(offset, &[(kind, 1), (first + 1, 1), (first + 3, 1)]));
            columns.push(column(difference(b, a).collect(), &[(first, 1), (first + 1, -1)]));
            columns.push(column(difference(c, a).collect(), &[(first + 2, 1), (first + 3, -1)]));
        } else {
            columns.push(column(offset, &[(kind, 1)]));
        }
    }
    (kinds.iter().map(|stride| stride.weight.clone()).collect(), columns)
}

pub(super) fn difference<'a>(a: &'a Stride, b: &'a Stride) -> impl Iterator<Item = i128> + 'a {
    a.offset.iter().zip(&b.offset).map(|(&a, &b)| i128::from(a) - i128::from(b))
}

fn square(strides: &[Stride]) -> Option<[usize; 4]> {
    let pairs = || (0..strides.len()).flat_map(|a| (0..strides.len()).map(move |b| (a, b))).filter(|(a, b)| a != b);
    pairs().flat_map(|(a, b)| pairs().map(move |(c, d)| [a, b, c, d])).find(|&[a, b, c, d]| {
        (a != c && a != d && b != c)
            && difference(&strides[b], &strides[a]).eq(difference(&strides[d], &strides[c]))
            && [b, c, d].iter().all(|&corner| strides[corner].weight == strides[a].weight)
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
