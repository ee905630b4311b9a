//! The input as UTF-8 bytes in a sliding buffer, which remembers enough to show a place in a report.

use std::io::{ErrorKind, Read};
use std::ops::Range;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::kernels::Lines;
use super::masks::dispatch;
use crate::bind::Input;
use crate::bind::decode::{refuse_binary, with_line_feeds, wrong_encoding};
use crate::diagnostic::{Code, Diagnostic, Fallible, Source, show_bytes};
use crate::host::Budget;

const MAX_INPUT: u64 = 1 << 30;
/// The buffer is small enough to stay in the processor's cache between being read and being parsed.
const CAPACITY: usize = 128 << 10;
/// How far ahead one may peek, and how much is kept of what lies behind.
pub(super) const LOOKAHEAD: usize = 2 << 10;
/// How far one looks to tell a name, or how a list begins.
pub(super) const GLANCE: usize = 120;
/// How much of a long line is shown on either side of a place.
const MARGIN: usize = 160;
/// The work of reading and parsing one byte.
const WORK_PER_BYTE: u64 = 2;

/// A stretch of the input, in bytes from its start.
pub(super) type Place = Range<u64>;

pub(super) struct Stream<'a> {
    input: Input<'a>,
    buffer: Vec<u8>,
    /// `buffer[at..end]` is yet to be taken.
    at: usize,
    end: usize,
    /// The number of bytes that came before the buffer.
    dropped: u64,
    /// The line and column of the buffer's first byte.
    first_line_and_column: (usize, usize),
    exhausted: bool,
    budget: Budget,
}

impl<'a> Stream<'a> {
    pub fn new(input: Input<'a>, budget: &Budget) -> Self {
        // UTF-8 passes through without a copy, and is checked only where a byte is not ASCII.
        let bytes = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input.bytes);
        let input = Input { bytes: Box::new(bytes), ..input };
        let budget = budget.clone();
        Self {
            input,
            buffer: Vec::new(),
            at: 0,
            end: 0,
            dropped: 0,
            first_line_and_column: (1, 1),
            exhausted: false,
            budget,
        }
    }

    /// The bytes that can be taken without reading more.
    #[inline]
    pub fn ready(&self) -> &[u8] {
        &self.buffer[self.at..self.end]
    }

    /// All the bytes that are at hand, taken or not, and the position of the first.
    pub fn at_hand(&self) -> (&[u8], u64) {
        (&self.buffer[..self.end], self.dropped)
    }

    #[inline]
    pub fn skip(&mut self, bytes: usize) {
        self.at += bytes;
    }

    #[inline]
    pub fn position(&self) -> u64 {
        self.dropped + self.at as u64
    }

    /// The most bytes that can still come, where that is known.
    pub fn bytes_left(&self) -> Option<u64> {
        self.input.size.map(|size| size.saturating_sub(self.position()))
    }

    /// The byte so far ahead, which is at most [`LOOKAHEAD`].
    #[inline]
    pub fn peek(&mut self, ahead: usize) -> Fallible<Option<u8>> {
        while self.at + ahead >= self.end {
            if !self.fill()? {
                return Ok(None);
            }
        }
        Ok(Some(self.buffer[self.at + ahead]))
    }

    /// The character that begins so many bytes ahead.
    #[inline]
    pub fn peek_character(&mut self, ahead: usize) -> Fallible<Option<char>> {
        match self.peek(ahead)? {
            Some(first @ 128..) => self.peek_wide_character(ahead, first).map(Some),
            ascii => Ok(ascii.map(char::from)),
        }
    }

    fn peek_wide_character(&mut self, ahead: usize, first: u8) -> Fallible<char> {
        let length = (first.leading_ones() as usize).min(4);
        self.peek(ahead + length - 1)?;
        let text = self.ready()[ahead..].get(..length).and_then(|bytes| str::from_utf8(bytes).ok());

        let at = self.position() + ahead as u64;
        text.and_then(|text| text.chars().next()).ok_or_else(|| {
            self.label(wrong_encoding("the input is not UTF-8"), at..at + 1, format!("the byte 0x{first:02X}"))
        })
    }

    /// The text of the next so many `lines`, as far as a blank one, and of so many `bytes` at most. A line of nothing
    /// but opening brackets does not count. It never waits for more than it gives.
    pub fn text_ahead(&mut self, bytes: usize, mut lines: usize) -> Fallible<String> {
        let (mut length, mut is_first, mut is_filled) = (0, true, false);
        while length < bytes
            && let Some(byte) = self.peek(length)?
        {
            match byte {
                b'\n' if length > 0 && self.ready()[length - 1] == b'\r' => {}
                b'\n' | b'\r' if is_filled && lines > 1 => (lines, is_filled) = (lines - 1, false),
                b'\n' | b'\r' if !is_first => break,
                b'\n' | b'\r' | b' ' | b'\t' | b'[' | b'{' => {}
                _ => (is_first, is_filled) = (false, true),
            }
            length += 1;
        }
        Ok(self.ready()[..length].utf8_chunks().next().map_or("", |text| text.valid()).into())
    }

    /// A few of the bytes before this position, if they are still at hand.
    pub fn behind(&self, position: u64) -> &[u8] {
        let end = position.saturating_sub(self.dropped) as usize;
        &self.buffer[end.saturating_sub(GLANCE)..end]
    }

    /// Reads more; `false` at the end of the input.
    #[cold]
    fn fill(&mut self) -> Fallible<bool> {
        if self.buffer.is_empty() {
            self.open()?;
            return Ok(true);
        }
        if self.end > CAPACITY / 2 {
            self.slide();
        }
        self.read_more()
    }

    fn open(&mut self) -> Fallible<()> {
        if let Some(size) = self.input.size.filter(|size| *size > MAX_INPUT) {
            return Err(too_large(&format!("is {}", show_bytes(size as f64))));
        }
        self.buffer = vec![0; CAPACITY];

        // The decoder hands over the first three bytes on their own, and a report should show more than those. But a
        // line that was typed at a terminal must not wait for the next.
        self.read_more()?;
        if self.input.size.is_some() || !self.ready().ends_with(b"\n") {
            self.read_more()?;
        }
        refuse_binary(self.ready(), "input")
    }

    fn read_more(&mut self) -> Fallible<bool> {
        while !self.exhausted {
            self.budget.check_interruption()?;
            match self.input.bytes.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.exhausted = true,
                Ok(count) if self.dropped + (self.end + count) as u64 > MAX_INPUT => return Err(too_large("goes on")),
                Ok(count) => {
                    self.end += count;
                    self.budget.spend(WORK_PER_BYTE * count as u64)?;
                    return Ok(true);
                }
                Err(why) if why.kind() == ErrorKind::Interrupted => {}
                Err(why) => return Err(Diagnostic::new(Code::File, format!("cannot read {}: {why}", self.input.name))),
            }
        }
        Ok(false)
    }

    /// Drops what lies far behind. No more than [`LOOKAHEAD`] lies ahead, so this frees most of the buffer.
    fn slide(&mut self) {
        let cut = self.at - LOOKAHEAD;
        let cut = cut - usize::from(self.buffer[cut - 1..=cut] == *b"\r\n");
        self.first_line_and_column = self.line_and_column(cut);
        self.buffer.copy_within(cut..self.end, 0);
        (self.at, self.end, self.dropped) = (self.at - cut, self.end - cut, self.dropped + cut as u64);
    }

    fn line_and_column(&self, index: usize) -> (usize, usize) {
        match dispatch(Lines(&self.buffer[..index]), self.budget.overrides.portable) {
            (0, characters) => (self.first_line_and_column.0, self.first_line_and_column.1 + characters),
            (lines, characters) => (self.first_line_and_column.0 + lines, 1 + characters),
        }
    }

    /// Labels a place of the input, or as much of it as is still at hand.
    #[cold]
    pub fn label(&self, report: Diagnostic, place: Place, text: impl Into<String>) -> Diagnostic {
        if place.end <= self.dropped && self.dropped > 0 {
            return report;
        }

        let bytes = &self.buffer[..self.end];
        let index = |position: u64| (position.saturating_sub(self.dropped) as usize).min(bytes.len());
        let boundary = |from: usize| (from..bytes.len()).find(|&at| !is_continuation(bytes[at])).unwrap_or(bytes.len());
        let start = index(place.start);
        let end = index(place.end).min(boundary(start + LOOKAHEAD)).max(start);

        // The excerpt is the lines of the place, within a margin.
        let line_start = bytes[..start].iter().rposition(|byte| is_line_end(*byte)).map_or(0, |at| at + 1);
        let line_end = bytes[end..].iter().position(|byte| is_line_end(*byte)).map_or(bytes.len(), |at| end + at);
        let from = boundary(line_start.max(start.saturating_sub(MARGIN))).min(start);
        let to = line_end.min(boundary(end + MARGIN));
        // A short input is shown whole, so that its labels share one excerpt.
        let (from, to) = if self.dropped == 0 && bytes.len() <= LOOKAHEAD { (0, bytes.len()) } else { (from, to) };

        let [before, marked, after] = [from..start, start..end, end..to]
            .map(|part| with_line_feeds(String::from_utf8_lossy(&bytes[part]).into()));
        let (first_line, first_column) = self.line_and_column(from);
        let (name, marked_bytes) = (self.input.name.clone(), before.len()..before.len() + marked.len());
        let window = Source { name, text: before + &marked + &after, first_line, first_column };

        let mut earlier = report.labels.iter().filter_map(|label| label.window.clone());
        let same =
            earlier.find(|it| (it.first_line, it.first_column, &it.text) == (first_line, first_column, &window.text));
        report.at_input(same.unwrap_or_else(|| Arc::new(window)), marked_bytes, text)
    }
}

fn too_large(size: &str) -> Diagnostic {
    Diagnostic::new(Code::InputSize, format!("the input {size}, past the limit of 1 GiB"))
        .help("split it into smaller inputs, or describe its pattern in the spec with `where`")
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}
