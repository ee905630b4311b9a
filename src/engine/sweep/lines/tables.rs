//! Reads layers and tables of values into lanes.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::normal_form::{combination, is_opaque};
use super::word::Word;
use crate::engine::common::costs::step;
use crate::engine::common::job::Stop;
use crate::engine::common::scan::each_line;
use crate::expr::{Batch, Expr, Layer, Linear, MAX_AXES, Op, Ranges, Reads, Region, Storage};
use crate::host::{Budget, Reservation};

/// A window holds so many words of each lane.
const WINDOW_WORDS: usize = 16;
/// It is filled for so many more lanes on each side, since the lanes in use move with the time.
const WINDOW_MARGIN: usize = 64;

pub(super) enum Table {
    Layer(Arc<Layer>),
    Values(Storage),
}

/// A table of all values of `expr`, and its place in that, if it is a function of few enough integers.
pub(super) fn tabulated(
    expr: &Expr,
    ranges: &Ranges,
    most: u128,
    known: &mut FxHashMap<Expr, Arc<Table>>,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Option<(Arc<Table>, Expr)>, Stop> {
    // An argument that is evaluated only sometimes may be nonsense, and so spoil the place.
    let mut is_lazy = false;
    expr.walk(|node| {
        let is_inner = node.is(expr) || !node.ty.is_scalar();
        is_lazy |=
            is_inner && !node.args.is_empty() && (is_opaque(node) || matches!(node.op, Op::If | Op::And | Op::Or));
        is_inner
    });
    let mut args = Vec::new();
    let function = expr.replace(Reads::all(), &mut |node| {
        (node.ty.is_scalar() && !node.is(expr)).then(|| {
            args.push(node.clone());
            Expr::new(Op::Here(args.len() - 1), Vec::new(), node.ty.clone(), node.span)
        })
    });
    let (low, high) = args.iter().map(|arg| ranges.of(arg)).map(|range| (range.low, range.high)).unzip();
    let domain = Region { low, high };
    if is_lazy || !(1..=MAX_AXES).contains(&args.len()) || !domain.is_bounded() || !(1..=most).contains(&domain.cells())
    {
        return Ok(None);
    }

    let key = Expr::within(&vec![function.clone(); args.len()], &domain);
    if !known.contains_key(&key) {
        memory.grow(12 * domain.cells() as u64)?;
        let mut values = Vec::with_capacity(domain.cells() as usize);
        each_line(&domain, &mut Batch::new([&function], budget), budget, &mut |batch, _| {
            values.extend_from_slice(batch.values(0));
            Ok(budget.spend(step::LOOKUP * batch.values(0).len() as u64)?)
        })?;
        let storage = match ranges.of(expr).magnitude() < 1 << 31 {
            true => Storage::Narrow(values.iter().map(|value| *value as i32).collect()),
            false => Storage::Wide(values),
        };
        known.insert(key.clone(), Arc::new(Table::Values(storage)));
    }

    let (mut terms, mut stride) = (Vec::new(), 1);
    for (axis, arg) in args.into_iter().enumerate().rev() {
        terms.push((arg.plus(Expr::integer(-domain.low[axis])), stride));
        stride *= domain.side(axis) as i64;
    }
    Ok(Some((known[&key].clone(), combination(terms))))
}

/// The place in a dense layer of the cell with these coordinates.
pub(super) fn place_in(layer: &Layer, cell: &[Expr]) -> Expr {
    let from_corner =
        cell.iter().zip(&layer.region.low).map(|(at, low)| at.clone().plus(Expr::integer(low.wrapping_neg())));
    let terms = from_corner.zip(layer.strides.iter().map(|stride| *stride as i64));
    combination(terms.chain([(Expr::integer(1), layer.origin as i64)]))
}

/// Whether a line that is read from the place `first` on, a stride apart, reads the neighbouring entries a time later.
pub(super) fn drifts(first: &Expr, stride: i64) -> bool {
    let terms = Linear::of(first).terms;
    let is_slow = |(term, factor): &(Expr, i64)| term.op == Op::Steps && factor.unsigned_abs() <= 2;
    stride.unsigned_abs() > 1
        && terms.len() <= 2
        && terms.iter().any(is_slow)
        && terms.iter().all(|term| term.0.args.is_empty())
}

impl Table {
    fn storage(&self) -> &Storage {
        match self {
            Self::Layer(layer) => &layer.storage,
            Self::Values(storage) => storage,
        }
    }

    fn len(&self) -> usize {
        match self.storage() {
            Storage::Bits { words, .. } => 64 * words.len(),
            Storage::Bytes { bytes, .. } => bytes.len(),
            Storage::Narrow(values) => values.len(),
            Storage::Wide(values) | Storage::Sparse { values, .. } => values.len(),
        }
    }

    /// Gives each lane the entry at its place.
    #[inline(always)]
    pub fn gather<T: Word>(&self, places: &[T], out: &mut [T]) {
        let places = &places[..out.len()];
        self.read(|lane| places[lane].get() as usize, out);
    }

    /// Gives the lanes the entries from `first` on, a stride apart. A lane whose place is outside is left as it is.
    #[inline(always)]
    pub fn load<T: Word>(&self, first: i128, stride: i64, out: &mut [T]) {
        let inside = lanes_inside(first, stride, self.len() as i64, out.len());
        if inside.is_empty() {
            return;
        }
        let first = (first + i128::from(stride) * inside.start as i128) as usize;
        let out = &mut out[inside];
        match (self.storage(), stride) {
            (&Storage::Bytes { ref bytes, base }, 1 | -1) => {
                copy(bytes, first, stride, out, |byte| base + i64::from(byte))
            }
            (Storage::Narrow(values), 1 | -1) => copy(values, first, stride, out, i64::from),
            (Storage::Wide(values), 1 | -1) => copy(values, first, stride, out, |value| value),
            _ => self.read(|lane| first.wrapping_add(lane.wrapping_mul(stride as usize)), out),
        }
    }

    /// A place outside reads the last entry.
    #[inline(always)]
    fn read<T: Word>(&self, place: impl Fn(usize) -> usize + Copy, out: &mut [T]) {
        #[inline(always)]
        fn each<T: Word, E: Copy>(
            entries: &[E],
            places: impl Fn(usize) -> usize,
            out: &mut [T],
            value: impl Fn(E, usize) -> i64,
        ) {
            let Some(last) = entries.len().checked_sub(1) else { return };
            for (lane, out) in out.iter_mut().enumerate() {
                *out = T::of(value(entries[places(lane).min(last)], lane));
            }
        }
        match self.storage() {
            &Storage::Bits { ref words, values: [off, on] } => {
                let value = |word: u64, lane| if word >> (place(lane) % 64) & 1 == 0 { off } else { on };
                each(words, |lane| place(lane) / 64, out, value);
            }
            &Storage::Bytes { ref bytes, base } => each(bytes, place, out, |byte, _| base.wrapping_add(byte.into())),
            Storage::Narrow(values) => each(values, place, out, |value, _| value.into()),
            Storage::Wide(values) | Storage::Sparse { values, .. } => each(values, place, out, |value, _| value),
        }
    }
}

#[inline(always)]
fn copy<T: Word, E: Copy>(entries: &[E], first: usize, stride: i64, out: &mut [T], value: impl Fn(E) -> i64) {
    let count = out.len();
    if stride > 0 {
        for (out, entry) in out.iter_mut().zip(&entries[first..]) {
            *out = T::of(value(*entry));
        }
    } else {
        for (out, entry) in out.iter_mut().zip(entries[first + 1 - count..=first].iter().rev()) {
            *out = T::of(value(*entry));
        }
    }
}

/// The lanes, of so many, whose places are from 0 to below `length`.
#[inline(always)]
fn lanes_inside(first: i128, stride: i64, length: i64, lanes: usize) -> Range<usize> {
    let last = first + i128::from(stride) * (lanes as i128 - 1);
    if [first, last].iter().all(|place| (0..length.into()).contains(place)) {
        return 0..lanes;
    }
    let (first, stride) = if stride < 0 { (i128::from(length) - 1 - first, -stride) } else { (first, stride) };
    let reaching = |place: i64| match i64::try_from(i128::from(place) - first) {
        _ if first >= place.into() => 0,
        Ok(gap) if stride > 0 => gap.unsigned_abs().div_ceil(stride as u64).min(lanes as u64) as usize,
        _ => lanes,
    };
    reaching(0)..reaching(length)
}

/// A run of neighbouring entries for each lane, stored lane by lane.
///
/// A line across the rows of a layer touches one cache line a lane. The next times want the entries beside those, so
/// they are taken along, packed as they are, and later unpacked by vector instructions.
#[derive(Default)]
pub(super) struct Window {
    /// The place of lane 0's first entry.
    first: i128,
    lanes: Range<usize>,
    /// One row for each word of the runs.
    words: Vec<u32>,
}

impl Window {
    pub fn bytes(lanes: usize) -> usize {
        4 * WINDOW_WORDS * (lanes + 16)
    }

    /// As [`Table::load`], for some lanes of the line `out`, whose lane 0 has the place `first`.
    #[inline(always)]
    pub fn load<T: Word>(&mut self, table: &Table, first: i128, stride: i64, lanes: Range<usize>, out: &mut [T]) {
        let (bits, words, base, scale) = match table.storage() {
            Storage::Bits { values: [off, on], .. } => (1, 2, *off, on.wrapping_sub(*off)),
            Storage::Bytes { base, .. } => (8, WINDOW_WORDS, *base, 1),
            Storage::Narrow(_) => (32, WINDOW_WORDS, 0, 1),
            _ => return table.load(first + i128::from(stride) * lanes.start as i128, stride, &mut out[lanes]),
        };
        let (run, row) = ((32 * words / bits) as i128, out.len() + 16);
        if !(0..run).contains(&(first - self.first)) || lanes.start < self.lanes.start || lanes.end > self.lanes.end {
            self.first = if (1..=run).contains(&(self.first - first)) { first + 1 - run } else { first };
            self.lanes = lanes.start.saturating_sub(WINDOW_MARGIN)..out.len().min(lanes.end + WINDOW_MARGIN);
            self.words.resize(WINDOW_WORDS * row, 0);
            self.fill(table, stride, run as i64, row);
        }

        let bit = (first - self.first) as usize * bits;
        let (shift, mask) = (bit % 32, u32::MAX >> (32 - bits));
        for (out, word) in out[lanes.clone()].iter_mut().zip(&self.words[bit / 32 * row + lanes.start..]) {
            *out = T::of(base.wrapping_add(i64::from((word >> shift & mask) as i32).wrapping_mul(scale)));
        }
    }

    #[inline(never)]
    fn fill(&mut self, table: &Table, stride: i64, run: i64, row: usize) {
        // A lane is of use if any entry of its run is inside.
        let first = self.first + i128::from(stride) * self.lanes.start as i128;
        let inside = lanes_inside(first + i128::from(run - 1), stride, table.len() as i64 + run - 1, self.lanes.len());
        // Touching every run first lets their misses of the cache overlap.
        let place = |lane: usize| (first + i128::from(stride) * lane as i128) as i64;
        let ends = |lane: usize| [place(lane), place(lane) + run - 1].map(|place| place as usize);
        let touch = |place: usize| match table.storage() {
            Storage::Bytes { bytes, .. } => bytes.get(place).copied().unwrap_or(0),
            Storage::Narrow(values) => values.get(place).map_or(0, |value| *value as u8),
            _ => 0,
        };
        std::hint::black_box(inside.clone().fold(0, |all, lane| all | touch(ends(lane)[0]) | touch(ends(lane)[1])));
        for lane in inside {
            let place = place(lane);
            let column = self.words[self.lanes.start + lane..].iter_mut().step_by(row);
            match table.storage() {
                Storage::Bits { words, .. } => {
                    let word = |index: i64| u128::from(words.get(index as usize).copied().unwrap_or(0));
                    let bits = (word(place >> 6) | word((place >> 6) + 1) << 64) >> (place & 63);
                    column.zip([bits as u32, (bits >> 32) as u32]).for_each(|(out, word)| *out = word);
                }
                Storage::Bytes { bytes, .. } => {
                    let bytes: [u8; 4 * WINDOW_WORDS] = run_of(bytes, place);
                    column.zip(bytes.as_chunks().0).for_each(|(out, word)| *out = u32::from_le_bytes(*word));
                }
                Storage::Narrow(values) => {
                    let values: [i32; WINDOW_WORDS] = run_of(values, place);
                    column.zip(values).for_each(|(out, value)| *out = value as u32);
                }
                _ => {}
            }
        }
    }
}

/// The entries from a place on, with zeros for those outside.
#[inline(always)]
fn run_of<E: Copy + Default, const N: usize>(entries: &[E], place: i64) -> [E; N] {
    match entries.get(place as usize..).and_then(|rest| rest.first_chunk()) {
        Some(run) => *run,
        None => std::array::from_fn(|index| entries.get((place + index as i64) as usize).copied().unwrap_or_default()),
    }
}
