//! Reads layers, sets of cells and constant lists, a lane at a time.

use std::sync::Arc;

use super::operation::{has_fault, spread};
use super::{FAULT, LANES, Slot};
use crate::expr::{CellSet, Layer, List, MAX_AXES, Op, Storage};

/// Reads a dense layer, which has one or two axes. With one, both arguments are the same.
#[inline(always)]
pub(super) fn dense(layer: &Layer, first: &Slot, last: &Slot, out: &mut [i64]) -> bool {
    let axis = |axis: usize| (layer.region.low[axis], layer.region.side(axis) as u64, layer.strides[axis] as i64);
    let ((low, side, stride), last_axis) = (axis(0), layer.strides.len() - 1);
    let (last_low, last_side, last_stride) = axis(last_axis);
    let last_stride = last_stride * last_axis as i64;
    for ((out, &a), &b) in out.iter_mut().zip(&first.lanes).zip(&last.lanes) {
        let (a, b) = (a.wrapping_sub(low), b.wrapping_sub(last_low));
        let place = a.wrapping_mul(stride).wrapping_add(b.wrapping_mul(last_stride)).wrapping_add(layer.origin as i64);
        *out = if ((a as u64) < side) & ((b as u64) < last_side) { place } else { -1 };
    }

    match &layer.storage {
        storage if read_run(storage, out) => {}
        Storage::Bits { words, values } => {
            gather(out, |place| Some(values[(words.get(place / 64)? >> (place % 64) & 1) as usize]));
        }
        Storage::Bytes { bytes, base } => gather(out, |place| Some(base + i64::from(*bytes.get(place)?))),
        Storage::Narrow(values) => gather(out, |place| Some((*values.get(place)?).into())),
        Storage::Wide(values) => gather(out, |place| values.get(place).copied()),
        Storage::Sparse { .. } => out.fill(FAULT),
    }
    spread(first, out) | spread(last, out) | has_fault(out)
}

/// Reads the places in vectors if each follows the one before, and returns whether they do. They lie in the layer.
#[inline(always)]
fn read_run(storage: &Storage, places: &mut [i64]) -> bool {
    let Some(first) = places.first().and_then(|first| usize::try_from(*first).ok()) else { return false };
    if places.iter().enumerate().fold(0, |gaps, (lane, place)| gaps | (place ^ (first + lane) as i64)) != 0 {
        return false;
    }
    match storage {
        Storage::Bits { words, values } => {
            for (chunk, place) in places.chunks_mut(64).zip((first..).step_by(64)) {
                let pair =
                    u128::from(words.get(place / 64 + 1).copied().unwrap_or(0)) << 64 | u128::from(words[place / 64]);
                let (bits, [unset, set]) = ((pair >> (place % 64)) as u64, *values);
                for (bit, out) in chunk.iter_mut().enumerate() {
                    *out = if bits >> bit & 1 == 1 { set } else { unset };
                }
            }
        }
        Storage::Bytes { bytes, base } => {
            for (out, byte) in places.iter_mut().zip(&bytes[first..]) {
                *out = base + i64::from(*byte);
            }
        }
        Storage::Narrow(values) => {
            for (out, value) in places.iter_mut().zip(&values[first..]) {
                *out = (*value).into();
            }
        }
        Storage::Wide(values) => places.copy_from_slice(&values[first..first + places.len()]),
        Storage::Sparse { .. } => return false,
    }
    true
}

/// Replaces each place by what is there.
#[inline(never)]
fn gather(places: &mut [i64], get: impl Fn(usize) -> Option<i64>) {
    for place in places {
        *place = usize::try_from(*place).ok().and_then(&get).unwrap_or(FAULT);
    }
}

/// A constant list of integers, indexed from 1.
pub(super) struct ConstantList(Arc<List>);

impl ConstantList {
    pub fn new(list: Arc<List>) -> Option<Self> {
        (!matches!(*list, List::Box(_))).then_some(Self(list))
    }

    pub fn apply(&self, position: &Slot, out: &mut [i64]) -> bool {
        out.iter_mut().zip(&position.lanes).for_each(|(out, position)| *out = position.saturating_sub(1));
        match &*self.0 {
            List::Packed { data, .. } => gather(out, |place| data.get(place).copied()),
            List::Items(items) => gather(out, |place| items.get(place)?.as_integer()),
            List::Box(_) | List::Rows { .. } => out.fill(FAULT),
        }
        has_fault(out)
    }
}

/// Evaluates `Op::Member`, `Op::Rank` or a sparse layer. Most cells are not in the set, and one word of a Bloom filter
/// says so.
pub(super) struct SetLookup {
    op: Op,
    /// The filter stays empty until enough lanes have been looked up to pay for it.
    filter: Vec<u64>,
    lookups: usize,
}

impl SetLookup {
    pub fn new(op: Op) -> Self {
        Self { op, filter: Vec::new(), lookups: 0 }
    }

    #[inline(always)]
    pub fn apply(&mut self, slots: &[Box<Slot>], args: &[usize], out: &mut [i64]) -> bool {
        let mut hashes = [0; LANES];
        for &arg in args {
            for (hash, &at) in hashes[..out.len()].iter_mut().zip(&slots[arg].lanes) {
                *hash = mix(*hash, at);
            }
        }
        self.look_up(slots, args, &hashes, out);

        let mut faulty = false;
        for (axis, &arg) in args.iter().enumerate() {
            if let Op::Layer(layer) = &self.op {
                let inside = layer.region.low[axis]..=layer.region.high[axis];
                for (out, at) in out.iter_mut().zip(&slots[arg].lanes) {
                    *out = if inside.contains(at) { *out } else { FAULT };
                }
                faulty |= has_fault(out);
            }
            faulty |= spread(&slots[arg], out);
        }
        faulty
    }

    #[inline(never)]
    fn look_up(&mut self, slots: &[Box<Slot>], args: &[usize], hashes: &[u64], out: &mut [i64]) {
        let (set, values, absent) = match &self.op {
            Op::Member(set) | Op::Rank(set) => (&**set, &[][..], 0),
            Op::Layer(layer) => match &layer.storage {
                Storage::Sparse { cells, values, default } => (cells, &values[..], *default),
                _ => return out.fill(FAULT),
            },
            _ => return out.fill(FAULT),
        };

        self.lookups += out.len();
        if self.filter.is_empty() && self.lookups > set.points().len() {
            self.filter = filter(set);
        }

        // Only the lanes that pass the filter are looked up in the set.
        let member = matches!(self.op, Op::Member(_));
        let filtered = !self.filter.is_empty() && (!member || set.boxes.is_empty());
        let (mut doubtful, mut count) = ([0; LANES], 0);
        for (lane, &hash) in hashes[..out.len()].iter().enumerate() {
            let (word, bits) = bits_of(hash, self.filter.len());
            doubtful[count % LANES] = lane;
            count += usize::from(!filtered || self.filter[word] & bits == bits);
        }
        out.fill(absent);

        // The states of one cell lie in neighbouring lanes and ask the same, so the latest answer is kept.
        let (mut point, mut answer) = ([0; 2 * MAX_AXES], None);
        for &lane in &doubtful[..count] {
            for (&arg, at) in args.iter().zip(&mut point) {
                answer = answer.filter(|_| *at == slots[arg].lanes[lane]);
                *at = slots[arg].lanes[lane];
            }
            let point = &point[..args.len()];
            let value = |place| values.get(place).copied().unwrap_or(place as i64 + 1);
            out[lane] = *answer.get_or_insert_with(|| {
                if member { set.contains(point).into() } else { set.place(point).map_or(absent, value) }
            });
        }
    }
}

/// A Bloom filter with sixteen bits for each point, in which a point sets three bits of one word.
fn filter(set: &CellSet) -> Vec<u64> {
    let mut words = vec![0; set.points().len() / 4 + 256];
    for point in set.points() {
        let (word, bits) = bits_of(point.iter().fold(0, |hash, &at| mix(hash, at)), words.len());
        words[word] |= bits;
    }
    words
}

#[inline(always)]
fn mix(hash: u64, at: i64) -> u64 {
    (hash.rotate_left(29) ^ at as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline(always)]
fn bits_of(hash: u64, words: usize) -> (usize, u64) {
    (
        (((hash >> 32) * words as u64) >> 32) as usize,
        1 << (hash >> 26 & 63) | 1 << (hash >> 20 & 63) | 1 << (hash >> 14 & 63),
    )
}
