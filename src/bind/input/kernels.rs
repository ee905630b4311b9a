//! The loops that take clean stretches of input. Each stops before anything unusual, for the careful reader to judge.

use std::ops::Range;

use super::masks::{ByteRange, Kernel, Masks, each_block};

/// Counts the line ends and the characters after the last of them.
pub(super) struct Lines<'a>(pub &'a [u8]);

impl Kernel for Lines<'_> {
    type Output = (usize, usize);

    #[inline(always)]
    fn run(self, masks: impl Masks) -> Self::Output {
        let (mut lines, mut line_start, mut offset, mut after_return) = (0, 0, 0, 0);
        each_block(
            self.0,
            #[inline(always)]
            |block| {
                let carried = std::mem::take(&mut after_return);
                if masks.within(block, (b'\n', b'\r')) != 0 {
                    let (feeds, returns) = (masks.within(block, (b'\n', b'\n')), masks.within(block, (b'\r', b'\r')));
                    lines += (returns | (feeds & !(returns << 1 | carried))).count_ones() as usize;
                    after_return = returns >> 63;
                    line_start = (feeds | returns).checked_ilog2().map_or(line_start, |at| offset + at as usize + 1);
                }
                offset += 64;
                true
            },
        );

        let mut characters = self.0.len() - line_start;
        each_block(
            &self.0[line_start..],
            #[inline(always)]
            |block| {
                characters -= masks.within(block, (0x80, 0xBF)).count_ones() as usize;
                true
            },
        );
        (lines, characters)
    }
}

/// Appends a bit for each leading byte that is one of two `symbols`, neither of them 0, and gives their number.
pub(super) struct ToBits<'a> {
    pub bytes: &'a [u8],
    pub symbols: [u8; 2],
    /// This holds `len` bits and then zeros, and has room for all of `bytes` and one more word.
    pub words: &'a mut Vec<u64>,
    pub len: usize,
}

impl Kernel for ToBits<'_> {
    type Output = usize;

    #[inline(always)]
    fn run(self, masks: impl Masks) -> usize {
        let Self { bytes, symbols: [zero, one], words, len } = self;

        // The vector is moved to a local, so that its length stays in a register.
        let mut all = std::mem::take(words);
        let (shift, mut taken) = (len % 64, 0);
        let mut partial = if shift > 0 { all.pop().unwrap_or(0) } else { 0 };
        each_block(
            bytes,
            #[inline(always)]
            |block| {
                let zeros = masks.within(block, (zero, zero));
                let ones = masks.within(block, (one, one)) & !zeros;
                let mut append = |bits: u64, count: usize| {
                    partial |= bits << shift;
                    if shift + count >= 64 {
                        all.push(partial);
                        partial = bits >> 1 >> (63 - shift);
                    }
                    taken += count;
                };
                match (zeros | ones).trailing_ones() {
                    64 => append(ones, 64),
                    run => append(ones & ((1 << run) - 1), run as usize),
                }
                zeros | ones == u64::MAX
            },
        );

        if !(len + taken).is_multiple_of(64) {
            all.push(partial);
        }
        *words = all;
        taken
    }
}

/// Appends each leading byte that is in one of the `ranges`, none of which has 0, less `offset`. Gives their number.
pub(super) struct ToBytes<'a> {
    pub bytes: &'a [u8],
    pub ranges: &'a [ByteRange],
    pub offset: u8,
    pub into: &'a mut Vec<u8>,
}

impl Kernel for ToBytes<'_> {
    type Output = usize;

    #[inline(always)]
    fn run(self, masks: impl Masks) -> usize {
        let mut taken = 0;
        each_block(
            self.bytes,
            #[inline(always)]
            |block| {
                let mut allowed = 0;
                for range in self.ranges {
                    allowed |= masks.within(block, *range);
                }
                taken += allowed.trailing_ones() as usize;
                allowed == u64::MAX
            },
        );

        let (start, offset) = (self.into.len(), self.offset);
        self.into.extend_from_slice(&self.bytes[..taken]);
        for byte in &mut self.into[start..] {
            *byte = byte.wrapping_sub(offset);
        }
        taken
    }
}

/// Copies every other byte, from the first, for as long as the one after it is `gap`, which is not 0.
pub(super) struct Unspace<'a> {
    pub bytes: &'a [u8],
    pub gap: u8,
    pub into: &'a mut Vec<u8>,
}

impl Kernel for Unspace<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, masks: impl Masks) {
        const EVEN: u64 = 0x5555_5555_5555_5555;
        let mut pairs = 0;
        each_block(
            self.bytes,
            #[inline(always)]
            |block| {
                let run = (masks.within(block, (self.gap, self.gap)) | EVEN).trailing_ones();
                pairs += run as usize / 2;
                run == 64
            },
        );

        self.into.resize(pairs, 0);
        for (byte, pair) in self.into.iter_mut().zip(self.bytes.as_chunks::<2>().0) {
            *byte = u16::from_le_bytes(*pair) as u8;
        }
    }
}

/// Appends at most `most` integers within the `limits`, each after one `gap` and before another, and gives the bytes of
/// the last. It finds the gaps first, so that no integer waits for the length of the one before.
pub(super) struct EvenlySpaced<'a> {
    pub bytes: &'a [u8],
    pub gap: u8,
    pub limits: (i64, i64),
    pub most: usize,
    pub into: &'a mut Vec<i64>,
}

impl Kernel for EvenlySpaced<'_> {
    type Output = Range<usize>;

    #[inline(always)]
    fn run(self, masks: impl Masks) -> Range<usize> {
        let Self { bytes, gap, limits: (low, high), most, into } = self;
        let (mut all, mut last) = (std::mem::take(into), 0..0);
        let (enough, blocks) = (all.len() + most, if bytes.first() == Some(&gap) { bytes.as_chunks().0 } else { &[] });
        'blocks: for (index, block) in blocks.iter().enumerate() {
            let mut gaps = masks.within(block, (gap, gap)) & !u64::from(index == 0);
            if gaps == 0 {
                break;
            }
            while gaps != 0 {
                let (start, end) = (last.end + 1, 64 * index + gaps.trailing_zeros() as usize);
                let is_negative = bytes[start] == b'-';
                let first = start + usize::from(is_negative);
                let Some(ahead) = bytes[first..].first_chunk() else { break 'blocks };
                let Some((size, length)) = digits(ahead) else { break 'blocks };
                let value = if is_negative { -size } else { size };
                if first + length != end || value < low || value > high || all.len() == enough {
                    break 'blocks;
                }
                all.push(value);
                (last, gaps) = (start..end, gaps & (gaps - 1));
            }
        }
        *into = all;
        last
    }
}

/// The plain integers that follow a value, each with its bytes and whether it begins a line.
///
/// One is plain if it has 18 digits at most, and spaces aside, only one `delimiter` or one line end stands before it.
pub(super) struct Integers<'a> {
    bytes: &'a [u8],
    at: usize,
    /// A space if nothing else separates the values. While that is not known it is a line end, so nothing else passes.
    delimiter: u8,
}

impl<'a> Integers<'a> {
    pub fn new(bytes: &'a [u8], delimiter: Option<u8>) -> Self {
        Self { bytes, at: 0, delimiter: delimiter.unwrap_or(b'\n') }
    }
}

impl Iterator for Integers<'_> {
    type Item = (i64, Range<usize>, bool);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (mut start, mut gap) = (self.at, b' ');
        let negative = loop {
            match *self.bytes.get(start)? {
                b'0'..=b'9' => break false,
                b' ' => {}
                b'-' => break true,
                mark if gap == b' ' || (gap, mark) == (b'\r', b'\n') => gap = mark,
                _ => return None,
            }
            start += 1;
        };
        let begins_line = matches!(gap, b'\n' | b'\r');
        if gap != self.delimiter && !begins_line {
            return None;
        }

        let first = start + usize::from(negative);
        let (size, length) = digits(self.bytes.get(first..)?.first_chunk()?)?;
        self.at = first + length;
        matches!(self.bytes[self.at], b' ' | b'\t' | b'\n' | b'\r' | b',' | b';' | b']' | b')')
            .then(|| (if negative { -size } else { size }, start..self.at, begins_line))
    }
}

/// The value and number of the leading digits, if there are 1 to 18 of them.
#[inline(always)]
fn digits(bytes: &[u8; 19]) -> Option<(i64, usize)> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let word = u64::from_le_bytes(*bytes.first_chunk()?) ^ (u64::from(b'0') * EACH);
    // A byte above 9 has or gets its top bit. Only such a byte carries, and only into later ones.
    let mut length = ((word.wrapping_add(0x76 * EACH) | word) & (0x80 * EACH)).trailing_zeros() as usize / 8;

    // With the digits at the top, neighbours merge into pairs, fours and eights, and no group overflows.
    let word = word.checked_shl(64 - 8 * length as u32)?;
    let pairs = (word.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    let mut size = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64;

    if length == 8 {
        while bytes[length].is_ascii_digit() {
            if length == 18 {
                return None;
            }
            size = 10 * size + i64::from(bytes[length] - b'0');
            length += 1;
        }
    }
    Some((size, length))
}
