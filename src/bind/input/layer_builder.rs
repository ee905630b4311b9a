//! Collects the values of a layer in the narrowest form that holds them all.

use super::Limits;
use super::fast_path::SymbolBytes;
use super::kernels::{ToBits, ToBytes};
use super::masks::{ByteRange, dispatch};
use crate::diagnostic::Fallible;
use crate::expr::Storage;
use crate::host::{Budget, Reservation, prefer_huge_pages};

pub(crate) struct LayerBuilder {
    /// This is never sparse. In `Bits`, the bits past the last are 0, and the two `values` are equal until a second
    /// value comes.
    form: Storage,
    len: usize,
    bounds: (i64, i64),
    /// The range that the `read` declares, whose lower end may serve as the base of `Bytes`.
    declared: Limits,
    /// How many values are sure to fit in the input that is left, and so may have room made at once.
    expected: usize,
    /// A scratch buffer for `extend`.
    ranges: Vec<ByteRange>,
    budget: Budget,
    memory: Reservation,
}

const WHAT: &str = "the values of a layer";

impl LayerBuilder {
    pub fn new(budget: &Budget, declared: Limits, expected: u64) -> Self {
        Self {
            form: Storage::Bits { words: Vec::new(), values: [0; 2] },
            len: 0,
            bounds: (i64::MAX, i64::MIN),
            declared,
            expected: expected.try_into().unwrap_or(0),
            ranges: Vec::new(),
            budget: budget.clone(),
            memory: budget.empty_reservation(WHAT),
        }
    }

    pub fn len(&self) -> u64 {
        self.len as u64
    }

    /// Appends a value, after moving to a wider form if the present one cannot hold it.
    #[inline]
    pub fn push(&mut self, value: i64) -> Fallible<()> {
        self.bounds = (self.bounds.0.min(value), self.bounds.1.max(value));
        let (len, rest) = (self.len, self.expected.saturating_sub(self.len));

        match &mut self.form {
            Storage::Bits { words, values } if values[0] == values[1] || values.contains(&value) => {
                if len % 64 == 0 {
                    make_room(&mut self.memory, words, 1, rest / 64 + 2)?;
                    words.push(0);
                }
                if len == 0 {
                    *values = [value; 2];
                } else if value != values[0] {
                    values[1] = value;
                    words[len / 64] |= 1 << (len % 64);
                }
            }
            Storage::Bytes { bytes, base }
                if let Some(byte) = value.checked_sub(*base).and_then(|it| it.try_into().ok()) =>
            {
                make_room(&mut self.memory, bytes, 1, rest)?;
                bytes.push(byte);
            }
            Storage::Narrow(values) if let Ok(value) = i32::try_from(value) => {
                make_room(&mut self.memory, values, 1, rest)?;
                values.push(value);
            }
            Storage::Wide(values) => {
                make_room(&mut self.memory, values, 1, rest)?;
                values.push(value);
            }
            _ => return self.widen().and_then(|()| self.push(value)),
        }

        self.len += 1;
        Ok(())
    }

    /// Appends values, all at once if they need no change of form.
    pub(super) fn push_all(&mut self, new: &[i64]) -> Fallible<()> {
        let (low, high) = new.iter().fold(self.bounds, |(low, high), value| (low.min(*value), high.max(*value)));
        let rest = self.expected.saturating_sub(self.len);
        match &mut self.form {
            Storage::Bytes { bytes, base } if *base <= low && high.abs_diff(*base) < 256 => {
                make_room(&mut self.memory, bytes, new.len(), rest)?;
                bytes.extend(new.iter().map(|value| value.wrapping_sub(*base) as u8));
            }
            Storage::Narrow(values) if i32::try_from(low).and(i32::try_from(high)).is_ok() => {
                make_room(&mut self.memory, values, new.len(), rest)?;
                values.extend(new.iter().map(|value| *value as i32));
            }
            _ => return new.iter().try_for_each(|value| self.push(*value)),
        }
        (self.bounds, self.len) = ((low, high), self.len + new.len());
        Ok(())
    }

    /// Takes the leading bytes that are `symbols` and need no change of form or bounds. Gives their number.
    pub(super) fn extend(&mut self, bytes: &[u8], symbols: &SymbolBytes) -> Fallible<usize> {
        let (len, rest, portable) = (self.len, self.expected.saturating_sub(self.len), self.budget.overrides.portable);
        let taken = match &mut self.form {
            Storage::Bits { words, values } if let [Some(zero), Some(one)] = values.map(|it| symbols.byte_for(it)) => {
                make_room(&mut self.memory, words, bytes.len() / 64 + 1, rest / 64 + 2)?;
                dispatch(ToBits { bytes, symbols: [zero, one], words, len }, portable)
            }
            Storage::Bytes { bytes: into, base } => {
                make_room(&mut self.memory, into, bytes.len(), rest)?;
                self.ranges.clear();
                self.ranges.extend(symbols.within(self.bounds));
                // The value less the base is a byte, so it can be worked out modulo 256.
                let offset = symbols.zero.wrapping_add(*base as u8);
                dispatch(ToBytes { bytes, ranges: &self.ranges, offset, into }, portable)
            }
            _ => 0,
        };
        self.len += taken;
        Ok(taken)
    }

    /// Moves to a form that holds everything within the bounds.
    #[cold]
    fn widen(&mut self) -> Fallible<()> {
        let (low, high) = self.bounds;
        let fits = |base: &i64| *base <= low && high.abs_diff(*base) < 256;
        let form = match [0, self.declared.low.unwrap_or(0), -128].into_iter().find(fits) {
            Some(base) => Storage::Bytes { bytes: Vec::new(), base },
            None if i32::try_from(low).and(i32::try_from(high)).is_ok() => Storage::Narrow(Vec::new()),
            None => Storage::Wide(Vec::new()),
        };

        let old = std::mem::replace(&mut self.form, form);
        let _old_memory = std::mem::replace(&mut self.memory, self.budget.empty_reservation(WHAT));

        let budget = self.budget.clone();
        let mut meter = budget.meter();
        (0..std::mem::take(&mut self.len)).try_for_each(|place| {
            meter.spend(3)?;
            self.push(old.at(place))
        })
    }

    /// The values, their least and greatest, and the memory that they take.
    pub fn finish(self) -> (Storage, (i64, i64), Reservation) {
        (self.form, self.bounds, self.memory)
    }
}

/// Makes room for `more` items, or at once for the `expected` ones.
#[inline]
fn make_room<T>(memory: &mut Reservation, items: &mut Vec<T>, more: usize, expected: usize) -> Fallible<()> {
    if items.capacity() - items.len() < more {
        memory.make_room(items, more.max(expected))?;
        if expected >= more {
            prefer_huge_pages(items.spare_capacity_mut());
        }
    }
    Ok(())
}
