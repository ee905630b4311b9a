//! A TOML document as values that know their places.

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use crate::diagnostic::Span;
use crate::syntax::literal;
use crate::syntax::origin::Unquoted;
use crate::syntax::tree::TermKind;

const BLANKS: [char; 4] = [' ', '\t', '\n', '\r'];

pub(super) type Node = Spanned<Value>;
pub(super) type Entry = (Spanned<String>, Node);

pub(super) enum Value {
    /// However it is spelt: `0x6`, `+6`, `6.0` or `6e0`.
    Integer(i64),
    /// A fraction, or an integer beyond 64 bits.
    OtherNumber {
        is_negative: bool,
        size: Box<TermKind>,
    },
    Truth(bool),
    String(String),
    Array(Vec<Node>),
    /// In the order written.
    Table(Vec<Entry>),
    /// Valid TOML that means nothing in a spec, and what reports call it.
    Unusable(&'static str),
}

impl Value {
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Integer(_) | Self::OtherNumber { .. })
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Integer(_) | Self::OtherNumber { .. } => "a number",
            Self::Truth(_) => "a truth value",
            Self::String(_) => "a string",
            Self::Array(_) => "an array",
            Self::Table(_) => "a table",
            Self::Unusable(noun) => noun,
        }
    }
}

pub(super) fn place<T>(spanned: &Spanned<T>) -> Span {
    Span::new(0, spanned.span())
}

/// Where the last of a value's text ends. The span of a table is only its title.
pub(super) fn end_of(node: &Node) -> usize {
    let last = match node.get_ref() {
        Value::Array(elements) => elements.last(),
        Value::Table(entries) => entries.last().map(|(_, node)| node),
        _ => None,
    };
    last.map_or(0, end_of).max(node.span().end)
}

/// The entries of a table, in the order written.
pub(super) fn entries_of(table: DeTable) -> Vec<Entry> {
    let entry = |(key, value): (Spanned<DeString>, _)| (Spanned::new(key.span(), key.into_inner().into()), node(value));
    let mut entries: Vec<Entry> = table.into_iter().map(entry).collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

fn node(parsed: Spanned<DeValue>) -> Node {
    let span = parsed.span();
    let value = match parsed.into_inner() {
        DeValue::Integer(integer) if integer.radix() == 10 => number(integer.as_str()),
        DeValue::Integer(integer) => u128::from_str_radix(integer.as_str(), integer.radix())
            .map_or(Value::Unusable("a number of more than 128 bits"), |value| number(&value.to_string())),
        DeValue::Float(float) => number(float.as_str()),
        DeValue::Boolean(holds) => Value::Truth(holds),
        DeValue::String(text) => Value::String(text.into()),
        DeValue::Datetime(_) => Value::Unusable("a date or time"),
        DeValue::Array(elements) => Value::Array(elements.into_iter().map(node).collect()),
        DeValue::Table(table) => Value::Table(entries_of(table)),
    };
    Spanned::new(span, value)
}

/// The exact value of a number in base ten. It never passes through a float.
fn number(text: &str) -> Value {
    if let Ok(integer) = text.parse() {
        return Value::Integer(integer);
    }
    let is_negative = text.starts_with('-');
    match literal::number(text.trim_start_matches(['+', '-'])) {
        Some(TermKind::Integer(size)) => Value::Integer(if is_negative { -size } else { size }),
        Some(size) => Value::OtherNumber { is_negative, size: Box::new(size) },
        None => Value::Unusable("`inf` or `nan`"),
    }
}

/// Ties each character of `decoded` to its place in the string, with quotes and escapes, at `span` of `document`.
///
/// A line end within it is given as LF.
pub(super) fn locate(decoded: &str, span: Span, document: &str) -> Unquoted {
    let rest = |position: usize| document.get(position..span.end as usize).unwrap_or("");
    let written = rest(span.start as usize);
    let has_escapes = written.starts_with('"');
    let mut position = span.start as usize + 1;
    if written.starts_with("\"\"\"") || written.starts_with("'''") {
        position += 2 + ["\n", "\r\n"].into_iter().find(|end| written[3..].starts_with(end)).map_or(0, str::len);
    }

    let mut string = Unquoted::new(Span::new(0, position..position));
    for character in decoded.chars() {
        // A backslash at the end of a line hides itself and the blanks that follow.
        while has_escapes
            && let Some(blanks) = rest(position).strip_prefix('\\').filter(|after| after.starts_with(BLANKS))
        {
            position += 1 + blanks.len() - blanks.trim_start_matches(BLANKS).len();
        }
        if !rest(position).starts_with("\r\n") {
            string.push(character, position);
        }
        position += match rest(position).as_bytes() {
            [b'\\', b'U', ..] if has_escapes => 10,
            [b'\\', b'u', ..] if has_escapes => 6,
            [b'\\', b'x', ..] if has_escapes => 4,
            [b'\\', ..] if has_escapes => 2,
            _ => character.len_utf8(),
        };
    }
    string.resume_at(position);
    string
}
