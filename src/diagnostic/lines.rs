//! Lines of a text as it was saved: they end in LF, CRLF or CR.

/// The offset after each line break, from `from` on.
pub(super) fn starts_after(text: &str, from: usize) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let ends_a_line =
        move |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
    (from..bytes.len()).filter(ends_a_line).map(|at| at + 1)
}

/// Where the line that holds this byte begins.
pub(super) fn start(text: &str, offset: usize) -> usize {
    // The LF of a CRLF belongs to the line that the pair ends.
    let is_inside_a_break = text[offset..].starts_with('\n') && text[..offset].ends_with('\r');
    text[..offset - usize::from(is_inside_a_break)].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

/// The text without its last line break.
pub(super) fn without_last_break(text: &str) -> &str {
    let text = text.strip_suffix('\n').unwrap_or(text);
    text.strip_suffix('\r').unwrap_or(text)
}

/// How the first line ends, and so how a new one should.
pub(crate) fn ending(text: &str) -> &'static str {
    match text.find(['\n', '\r']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// Finds the lines of rising offsets in one pass over the text.
pub(crate) struct LineCounter<'a> {
    text: &'a str,
    /// The latest line found, from 1, and where it begins.
    line: usize,
    start: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, line: 1, start: 0 }
    }

    /// The line that holds this byte, from 1.
    pub fn line_of(&mut self, offset: usize) -> usize {
        for start in starts_after(self.text, self.start).take_while(|start| *start <= offset) {
            (self.line, self.start) = (self.line + 1, start);
        }
        self.line
    }
}
