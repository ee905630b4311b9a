//! Bytes with a name: an input, or the file of a spec.

use std::fmt;
use std::io::Read;

use super::Error;
use crate::bind;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::host::Reservation;

/// Something to read, and the name that reports call it. It is UTF-8, or UTF-16 with a byte-order mark.
pub struct Input<'a>(pub(super) bind::Input<'a>);

impl<'a> Input<'a> {
    /// Text that is in memory.
    pub fn text(name: &str, text: &'a str) -> Self {
        Self(bind::Input::of_text(name, text))
    }

    /// Bytes that are read a piece at a time. Their `size`, where it is known, lets an input that is too large or too
    /// short be refused at once. A timeout cannot interrupt a reader that blocks.
    pub fn reader(name: &str, reader: impl Read + Send + 'a, size: Option<u64>) -> Self {
        Self(bind::Input { name: name.into(), bytes: Box::new(reader), size })
    }

    /// All of it, as text whose lines end in LF.
    ///
    /// # Errors
    /// It cannot be read, or has another encoding.
    pub fn into_text(mut self) -> Result<String, Error> {
        let mut bytes = Vec::new();
        self.read_more(&mut bytes, u64::MAX)
            .and_then(|_| bind::decode(bytes))
            .map(bind::with_line_feeds)
            .map_err(Error::plain)
    }

    /// All of it, counted against a memory limit.
    pub(super) fn read_whole(&mut self, memory: &mut Reservation) -> Fallible<Vec<u8>> {
        const PIECE: usize = 1 << 16;
        let mut bytes = Vec::new();
        loop {
            memory.make_room(&mut bytes, PIECE)?;
            if self.read_more(&mut bytes, PIECE as u64)? < PIECE {
                return Ok(bytes);
            }
        }
    }

    /// Adds up to `most` bytes, and says how many there were.
    pub(super) fn read_more(&mut self, bytes: &mut Vec<u8>, most: u64) -> Fallible<usize> {
        let read = self.0.bytes.by_ref().take(most).read_to_end(bytes);
        read.map_err(|error| Diagnostic::new(Code::File, format!("cannot read `{}`: {error}", self.0.name)))
    }
}

/// Text that reports call `input`.
impl<'a> From<&'a str> for Input<'a> {
    fn from(text: &'a str) -> Self {
        Self::text("input", text)
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Input").field("name", &self.0.name).finish_non_exhaustive()
    }
}
