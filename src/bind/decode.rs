//! The encodings that a file may have: UTF-8, with or without a byte-order mark, and UTF-16 with one.

use std::io::{self, BufReader, Bytes, Read};

use crate::diagnostic::{Code, Diagnostic, Fallible};

pub(super) const SAVE_AS_UTF8: &str = "save the file as UTF-8, or as UTF-16 with a byte-order mark";

/// What the first bytes of a file say about the rest.
pub(super) enum Opening {
    Utf8 { mark: usize },
    Utf16(fn([u8; 2]) -> u16),
}

impl Opening {
    pub fn of(bytes: &[u8]) -> Fallible<Self> {
        match bytes {
            [0xEF, 0xBB, 0xBF, ..] => Ok(Self::Utf8 { mark: 3 }),
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(wrong_encoding("the file is UTF-32")),
            [0xFF, 0xFE, ..] => Ok(Self::Utf16(u16::from_le_bytes)),
            [0xFE, 0xFF, ..] => Ok(Self::Utf16(u16::from_be_bytes)),
            [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..] => {
                Err(wrong_encoding("the file looks like UTF-16 without a byte-order mark"))
            }
            [b'P', b'K', 3, 4, ..] => {
                Err(Diagnostic::new(Code::Encoding, "the file is a workbook or archive, not text")
                    .help("export it as CSV or plain text"))
            }
            _ => Ok(Self::Utf8 { mark: 0 }),
        }
    }
}

pub(super) fn wrong_encoding(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Encoding, message).help(SAVE_AS_UTF8)
}

/// The text of a spec file, with every line end as LF.
pub(crate) fn decode(mut bytes: Vec<u8>) -> Fallible<String> {
    match Opening::of(&bytes)? {
        Opening::Utf8 { mark } => drop(bytes.drain(..mark)),
        Opening::Utf16(unit) => {
            let mut narrow = Vec::new();
            FromUtf16::new(&bytes[2..], unit)
                .read_to_end(&mut narrow)
                .map_err(|why| wrong_encoding(why.to_string()))?;
            bytes = narrow;
        }
    }
    match String::from_utf8(bytes) {
        Ok(text) => Ok(with_line_feeds(text)),
        Err(error) => {
            let (good, bad) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
            let line = 1 + with_line_feeds(String::from_utf8_lossy(good).into()).matches('\n').count();
            Err(wrong_encoding(format!("the file is not UTF-8: line {line} has the byte 0x{:02X}", bad[0])))
        }
    }
}

pub(super) fn with_line_feeds(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// Reads UTF-16 as UTF-8.
pub(super) struct FromUtf16<R> {
    bytes: Bytes<BufReader<R>>,
    unit: fn([u8; 2]) -> u16,
    /// The rest of a character that did not fit, last byte first.
    waiting: Vec<u8>,
}

impl<R: Read> FromUtf16<R> {
    pub fn new(source: R, unit: fn([u8; 2]) -> u16) -> Self {
        Self { bytes: BufReader::new(source).bytes(), unit, waiting: Vec::new() }
    }

    fn next_unit(&mut self) -> io::Result<Option<u16>> {
        let Some(first) = self.bytes.next().transpose()? else { return Ok(None) };
        let second = self.bytes.next().ok_or_else(half_a_character)??;
        Ok(Some((self.unit)([first, second])))
    }

    fn next_character(&mut self) -> io::Result<Option<char>> {
        let Some(first) = self.next_unit()? else { return Ok(None) };
        let second = if (0xD800..0xDC00).contains(&first) { self.next_unit()? } else { None };
        char::decode_utf16([first].into_iter().chain(second)).next().transpose().map_err(|_| half_a_character())
    }
}

fn half_a_character() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "the file begins as UTF-16, but has half of a character")
}

impl<R: Read> Read for FromUtf16<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        for (filled, slot) in into.iter_mut().enumerate() {
            if self.waiting.is_empty() {
                let Some(character) = self.next_character()? else { return Ok(filled) };
                self.waiting.extend(character.encode_utf8(&mut [0; 4]).bytes().rev());
            }
            *slot = self.waiting.pop().unwrap_or_default();
        }
        Ok(into.len())
    }
}
