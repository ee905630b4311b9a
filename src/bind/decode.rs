//! Turns bytes into text. A file is UTF-8, with or without a byte-order mark, or UTF-16 with one.

use crate::diagnostic::{Code, Diagnostic, Fallible};

/// The text of a whole file.
pub(crate) fn decode(bytes: Vec<u8>) -> Fallible<String> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    refuse_binary(text.as_bytes(), "file")?;
    if malformed {
        let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let line = 1 + with_line_feeds(sound.into()).matches('\n').count();
        return Err(wrong_encoding(format!(
            "the file is not {}: line {line} has bytes that are no character",
            encoding.name()
        )));
    }
    Ok(text.into_owned())
}

/// Unmarked UTF-16, UTF-32 and workbooks may be valid UTF-8 too, but open with a zero byte or as an archive.
pub(super) fn refuse_binary(text: &[u8], what: &str) -> Fallible<()> {
    if !text.iter().take(3).any(|byte| *byte == 0) && !text.starts_with(b"PK\x03") {
        return Ok(());
    }
    let message =
        format!("the {what} is not plain text: it may be UTF-16 without a byte-order mark, UTF-32 or a workbook");
    Err(wrong_encoding(message).help("if it is a workbook, export it as CSV"))
}

pub(super) fn wrong_encoding(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Encoding, message).help("save the file as UTF-8, or as UTF-16 with a byte-order mark")
}

/// The text with every line end as LF.
pub(crate) fn with_line_feeds(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
