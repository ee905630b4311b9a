//! Changes to a spec that a program can make for its author.

use std::ops::Range;

use serde::Serialize;

use super::{Source, Span, lines, printable};

const LONGEST_TITLE: usize = 100;

/// New text for a stretch of a spec. It serialises with the keys `start`, `end` and `text`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Edit {
    start: usize,
    end: usize,
    text: String,
}

impl Edit {
    pub(crate) fn new(bytes: Range<usize>, text: impl Into<String>) -> Self {
        Self { start: bytes.start, end: bytes.end, text: text.into() }
    }

    /// The bytes to replace, which are none for an insertion.
    pub fn bytes(&self) -> Range<usize> {
        self.start..self.end
    }

    /// What takes their place.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text after these edits, which are in its order and do not overlap.
    pub(crate) fn apply_all(edits: &[Self], text: &str) -> String {
        let (mut edited, mut done) = (String::new(), 0);
        for edit in edits {
            edited.extend([&text[done..edit.start], &edit.text]);
            done = edit.end;
        }
        edited + &text[done..]
    }
}

/// One way to be rid of a report. It serialises with the keys `title` and `edits`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Repair {
    title: String,
    edits: Vec<Edit>,
}

impl Repair {
    /// What it does, for a menu.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Its edits, in the order of the text. They do not overlap, and all count in the spec as it was.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }
}

/// A repair as a stage knows it, without the text around it.
#[derive(Clone, Debug)]
pub(crate) enum Suggestion {
    /// One replacement, insertion or removal.
    Replace(Span, String),
    /// Replaces these words, if the span begins with them. A stage may know a place, but not its spelling.
    Reword(Span, &'static str, &'static str),
    /// Several replacements, with a title.
    Rewrite(String, Vec<(Span, String)>),
    /// A statement to put below the one that ends with this span.
    Statement(Span, String),
    /// Silences the warning of this name.
    Allow(&'static str),
}

impl Suggestion {
    /// There is none where it cannot be written safely.
    pub(super) fn resolve(&self, spec: &Source) -> Option<Repair> {
        let text = spec.text.as_str();
        let (title, edits) = match self {
            Self::Replace(span, new) => {
                let title = match (text.get(span.bytes())?.trim(), new.trim()) {
                    (old, "") => format!("Remove `{old}`"),
                    ("", new) => format!("Insert `{new}`"),
                    (old, new) => format!("Replace `{old}` with `{new}`"),
                };
                (title, vec![replacement(spec, *span, new)?])
            }
            Self::Reword(span, old, new) => {
                let start = span.bytes().start;
                text.get(start..).filter(|rest| rest.starts_with(old))?;
                return Self::Replace(Span::new(span.source, start..start + old.len()), (*new).to_owned())
                    .resolve(spec);
            }
            Self::Rewrite(title, parts) => {
                let edits = parts.iter().map(|(span, new)| replacement(spec, *span, new));
                (title.clone(), edits.collect::<Option<_>>()?)
            }
            Self::Statement(above, statement) => {
                let rest = text.get(above.bytes().end..).filter(|_| !spec.is_toml())?;
                let end = text.len() - rest.len() + rest.find(['\n', '\r']).unwrap_or(rest.len());
                let edit = Edit::new(end..end, format!("{}{statement}", lines::ending(text)));
                (format!("Add `{statement}`"), vec![edit])
            }
            Self::Allow(code) => (format!("Allow `{code}` in this spec"), vec![allowance(spec, code)?]),
        };
        let is_ordered = edits.windows(2).all(|pair| pair[0].end <= pair[1].start);
        is_ordered.then(|| Repair { title: printable(&title, LONGEST_TITLE), edits })
    }
}

/// An edit that neither runs two words together nor leaves two blanks.
fn replacement(spec: &Source, span: Span, new: &str) -> Option<Edit> {
    let Range { start, end } = Some(span).filter(|span| span.source == 0)?.bytes();
    let (before, old, after) = (spec.text.get(..start)?, spec.text.get(start..end)?, spec.text.get(end..)?);
    // Inside a TOML string, these would need that string's own escapes.
    let may_be_quoted = spec.is_toml() && before[lines::start(before, start)..].contains(['"', '\'']);
    if may_be_quoted && new.contains(['"', '\'', '\\']) {
        return None;
    }

    let is_open_before =
        before.is_empty() || before.ends_with(|c: char| c.is_whitespace() || "([{\"\u{FEFF}".contains(c));
    let is_open_after = after.is_empty() || after.starts_with(|c: char| c.is_whitespace() || ")]},\"".contains(c));

    if new.is_empty() {
        return Some(match (is_open_before, is_open_after) {
            (true, _) if after.starts_with('"') => Edit::new(start..end, ""),
            (true, true) if before.ends_with(' ') => Edit::new(before.trim_end_matches(' ').len()..end, ""),
            (true, true) => Edit::new(start..spec.text.len() - after.trim_start_matches(' ').len(), ""),
            (false, false) if old.is_ascii() && before.ends_with(char::is_alphanumeric) => Edit::new(start..end, " "),
            _ => Edit::new(start..end, ""),
        });
    }

    let is_a_new_word = new.starts_with(char::is_alphabetic)
        && new.ends_with(char::is_alphabetic)
        && !old.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    let gap = |is_open: bool| if is_a_new_word && !is_open { " " } else { "" };
    let start = if new.starts_with(',') { before.trim_end_matches(' ').len() } else { start };
    Some(Edit::new(start..end, [gap(is_open_before), new, gap(is_open_after)].concat()))
}

/// Adds an `allow` below the comments that open the spec, or extends the one that a TOML spec has.
fn allowance(spec: &Source, code: &str) -> Option<Edit> {
    let text = spec.text.as_str();
    let first = text.len() - text.trim_start_matches('\u{FEFF}').len();
    let all_lines = std::iter::once(first).chain(lines::starts_after(text, first));
    let mut written = all_lines
        .map(|start| (start, text[start..].trim_start_matches([' ', '\t'])))
        .filter(|(_, line)| !line.starts_with(['#', '\n', '\r']))
        .peekable();
    let (top, ending) = (written.peek()?.0, lines::ending(text));
    if !spec.is_toml() {
        return Some(Edit::new(top..top, format!("allow {code}{ending}")));
    }

    let mut keys = written.take_while(|(_, line)| !line.starts_with('['));
    let Some(value) = keys.find_map(|(_, line)| line.strip_prefix("allow")?.trim_start().strip_prefix('=')) else {
        return Some(Edit::new(top..top, format!("allow = \"{code}\"{ending}")));
    };
    let value = value.trim_start();
    let (rest, new) = match value.strip_prefix('[') {
        Some(rest) => (rest, format!("\"{code}\", ")),
        None => (value.trim_start_matches(['"', '\'']), format!("{code}, ")),
    };
    let at = text.len() - rest.len();
    Some(Edit::new(at..at, new))
}
