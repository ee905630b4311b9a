//! The fast path through clean input. After each value that the careful reader takes, these take what plainly follows.

use super::Limits;
use super::kernels::{EvenlySpaced, Integers, Unspace};
use super::layers::PartialLayer;
use super::masks::{ByteRange, dispatch};
use super::reader::{ReadItem, Reader};
use crate::diagnostic::Fallible;
use crate::host::Reservation;
use crate::syntax::tree::Shape;

/// How many spaced values are taken at once; they stay in the fastest cache.
const PIECE: usize = 4096;
/// Fewer integers than this are taken one by one.
const LONG_RUN: usize = 16;

/// The bytes that are each a whole, allowed value of a layer.
pub(super) struct SymbolBytes {
    pub ranges: Vec<ByteRange>,
    /// The byte that stands for the value 0.
    pub zero: u8,
}

impl SymbolBytes {
    pub fn of(item: ReadItem) -> Self {
        let is_map = matches!(item.read.shape, Shape::Map);
        let (zero, all) = if is_map { (0, (b'!', b'~')) } else { (b'0', (b'0', b'9')) };
        let mut ranges: Vec<ByteRange> = match &item.read.alphabet {
            Some(alphabet) => {
                (b'!'..=b'~').filter(|&byte| alphabet.contains(&byte.into())).map(|byte| (byte, byte)).collect()
            }
            None if !item.allowed.is_range() => (b'0'..=b'9')
                .filter(|byte| item.allows_integer((byte - b'0').into()))
                .map(|byte| (byte, byte))
                .collect(),
            None => vec![all],
        };
        ranges.dedup_by(|next, run| {
            let touches = next.0 <= run.1 + 1;
            run.1 = if touches { next.1 } else { run.1 };
            touches
        });
        let mut symbols = Self { ranges, zero };
        symbols.ranges = symbols.within(item.limits.ends()).collect();
        symbols
    }

    /// The ranges of the bytes whose values are from `low` to `high`.
    pub fn within(&self, (low, high): (i64, i64)) -> impl Iterator<Item = ByteRange> {
        let (low, high) = (low.saturating_add(self.zero.into()), high.saturating_add(self.zero.into()));
        self.ranges.iter().filter_map(move |&(first, last)| {
            let (first, last) = (low.max(first.into()), high.min(last.into()));
            (first <= last).then_some((first as u8, last as u8))
        })
    }

    pub fn byte_for(&self, value: i64) -> Option<u8> {
        self.within((value, value)).next().map(|(byte, _)| byte)
    }
}

impl PartialLayer<'_> {
    /// How many more values it may take, up to `most`.
    fn room(&self, most: usize) -> usize {
        self.rows.cells().saturating_sub(self.values.len()).min(most as u64) as usize
    }
}

impl Reader<'_> {
    /// Takes characters of a `map` or `digits`, written together or with one blank between.
    pub(super) fn run_of_symbols(&mut self, layer: &mut PartialLayer) -> Fallible<()> {
        let ready = self.scanner.stream.ready();
        match ready.first() {
            Some(&gap @ (b' ' | b'\t')) if self.scanner.delimiter == Some(gap) => {
                self.run_of_spaced_symbols(layer)?;
            }
            Some(b'!'..=b'~') => {
                let taken = layer.values.extend(&ready[..layer.room(ready.len())], &layer.symbols)?;
                self.scanner.take_last_of(taken, 1);
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes values of one byte that are separated, and followed, by the byte that stands next. Gives their number.
    fn run_of_spaced_symbols(&mut self, layer: &mut PartialLayer) -> Fallible<usize> {
        let Some((&gap, bytes)) = self.scanner.stream.ready().split_first() else { return Ok(0) };
        let bytes = &bytes[..2 * layer.room(PIECE.min(bytes.len() / 2))];
        dispatch(Unspace { bytes, gap, into: &mut self.unspaced }, self.budget.overrides.portable);
        let taken = layer.values.extend(&self.unspaced, &layer.symbols)?;
        self.scanner.take_last_of(2 * taken, 1);
        Ok(taken)
    }

    /// Takes letters of a word that can be no punctuation.
    pub(super) fn run_of_letters(
        &mut self,
        item: ReadItem,
        into: &mut Vec<i64>,
        memory: &mut Reservation,
    ) -> Fallible<()> {
        let is_letter = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'#' | b'?' | b'*');
        let ready = self.scanner.stream.ready();
        let taken = match &item.read.alphabet {
            Some(alphabet) => {
                let letters =
                    alphabet.iter().filter_map(|letter| u8::try_from(*letter).ok()).filter(|it| is_letter(*it));
                let allowed = letters.fold(0_u128, |allowed, letter| allowed | 1 << letter);
                ready.iter().take_while(|byte| byte.is_ascii() && allowed >> **byte & 1 == 1).count()
            }
            None => ready.iter().take_while(|byte| is_letter(**byte)).count(),
        };
        memory.make_room(into, taken)?;
        into.extend(ready[..taken].iter().map(|byte| i64::from(*byte)));
        self.scanner.take_last_of(taken, 1);
        Ok(())
    }

    /// Takes integers of a layer, as far as the end of the line.
    pub(super) fn run_of_values(&mut self, layer: &mut PartialLayer) -> Fallible<()> {
        let ready = self.scanner.stream.ready();
        let spaced = matches!(ready, [gap, _, next, ..] if next == gap && self.scanner.delimiter == Some(*gap));
        if spaced && self.run_of_spaced_symbols(layer)? >= 32 {
            return Ok(());
        }

        // Only a few are taken, because the faster loop for one-digit values may soon apply again.
        if layer.item.allowed.is_range() {
            let mut values = std::mem::take(&mut self.spaced_integers);
            values.clear();
            let taken = self.run_of_spaced_integers(layer.item.limits, layer.room(256), &mut values);
            layer.values.push_all(&values)?;
            self.spaced_integers = values;
            if taken >= LONG_RUN {
                return Ok(());
            }
        }
        let integers = Integers::new(self.scanner.stream.ready(), self.scanner.delimiter).take(layer.room(256));
        let ((low, high), is_range, mut last) = (layer.item.limits.ends(), layer.item.allowed.is_range(), 0..0);
        for (value, bytes, begins_line) in integers {
            if begins_line || value < low || value > high || !(is_range || layer.item.allows_integer(value)) {
                break;
            }
            layer.values.push(value)?;
            last = bytes;
        }
        self.scanner.take_last_of(last.end, last.len());
        Ok(())
    }

    /// Takes at most `most` integers that are separated, and followed, by the item's delimiter alone. Gives their number.
    fn run_of_spaced_integers(&mut self, limits: Limits, most: usize, into: &mut Vec<i64>) -> usize {
        let (Some(gap), before) = (self.scanner.delimiter.filter(|_| most >= LONG_RUN), into.len()) else { return 0 };
        let kernel = EvenlySpaced { bytes: self.scanner.stream.ready(), gap, limits: limits.ends(), most, into };
        let last = dispatch(kernel, self.budget.overrides.portable);
        self.scanner.take_last_of(last.end, last.len());
        into.len() - before
    }

    /// Takes at most `most` elements of a list, each with one integer for each of the `limits`, and none that a line
    /// end divides. Gives their number.
    pub(super) fn run_of_elements(
        &mut self,
        limits: &[Limits],
        (most, across_lines): (u64, bool),
        into: &mut Vec<i64>,
        memory: &mut Reservation,
    ) -> Fallible<u64> {
        let mut elements = 0;
        while let [limits] = limits {
            // The room for more doubles as the list grows, so a short list takes little.
            let piece = (most - elements).min(PIECE.min(into.len().max(LONG_RUN)) as u64) as usize;
            memory.make_room(into, piece)?;
            let taken = self.run_of_spaced_integers(*limits, piece, into);
            elements += taken as u64;
            if taken < piece.max(1) {
                break;
            }
        }

        let (mut integers, mut last) = (Integers::new(self.scanner.stream.ready(), self.scanner.delimiter), 0..0);
        'elements: while elements < most {
            memory.make_room(into, limits.len())?;
            let (whole, mut bytes) = (into.len(), 0..0);
            for (index, limits) in limits.iter().enumerate() {
                let may_begin_line = across_lines && index == 0;
                let is_plain = |&(value, _, begins_line): &(_, _, bool)| {
                    limits.contains(value) && (may_begin_line || !begins_line)
                };
                let Some(part) = integers.next().filter(is_plain) else {
                    into.truncate(whole);
                    break 'elements;
                };
                into.push(part.0);
                bytes = part.1;
            }
            (elements, last) = (elements + 1, bytes);
        }

        self.scanner.take_last_of(last.end, last.len());
        Ok(elements)
    }
}
