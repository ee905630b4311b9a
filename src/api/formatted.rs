//! The file of a spec in the one layout, encoded as it was saved.

use std::fmt;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use super::spec::read_bytes;
use super::{Analysis, Error, Input, Options};
use crate::bind;
use crate::diagnostic::{Code, Diagnostic, Source, Span};

/// What `ways fmt` makes of a file. It displays as the new text.
#[derive(Clone, Debug)]
pub struct Formatted {
    written: Arc<Source>,
    text: String,
    /// That of its byte-order mark, if it has one.
    encoding: Option<&'static Encoding>,
}

impl Formatted {
    /// Reads a spec, and lays it out as [`Analysis::format`] does.
    ///
    /// # Errors
    /// It cannot be read, has a syntax mistake, or passes a limit.
    pub fn new(mut spec: Input<'_>, options: &Options) -> Result<Self, Error> {
        let bytes = read_bytes(&mut spec).map_err(Error::plain)?;
        let encoding = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let analysis = Analysis::new(&spec.0.name, &bind::decode(bytes).map_err(Error::plain)?, options);
        Ok(Self { text: analysis.format()?, written: analysis.source, encoding })
    }

    /// The new file, with the encoding and the byte-order mark of the old.
    pub fn to_bytes(&self) -> Vec<u8> {
        let marked = || format!("\u{FEFF}{}", self.text);
        match self.encoding {
            None => self.text.clone().into_bytes(),
            Some(encoding) if encoding == UTF_8 => marked().into_bytes(),
            Some(encoding) if encoding == UTF_16LE => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(_) => marked().encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }

    /// Holds the file to the layout.
    ///
    /// # Errors
    /// `ways::unformatted`, which points at the first difference.
    pub fn check(&self) -> Result<(), Error> {
        let Source { name, text: old, .. } = &*self.written;
        if *old == self.text {
            return Ok(());
        }
        let same = old.bytes().zip(self.text.bytes()).take_while(|(old, new)| old == new).count();
        let report = Diagnostic::new(Code::Unformatted, format!("`{name}` is not formatted"))
            .at(Span::new(0, same..same + 1), "the first difference")
            .help("`ways fmt` without `--check` formats it");
        Err(Error::new(vec![report], std::slice::from_ref(&self.written)))
    }
}

impl fmt::Display for Formatted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
