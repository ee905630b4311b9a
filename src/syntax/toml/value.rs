//! A TOML document as values that know their places.

use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use toml::Spanned;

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
    /// After [`make_exact`], only `inf` or `nan`.
    Float,
    /// Or a time. Neither means anything in a spec.
    Date,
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
            Self::Float => "`inf` or `nan`",
            Self::Date => "a date or time",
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

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a 64-bit number, a string, an array or a table")
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Integer(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(number(&value.to_string()))
    }

    fn visit_i128<E>(self, value: i128) -> Result<Value, E> {
        Ok(number(&value.to_string()))
    }

    fn visit_u128<E>(self, value: u128) -> Result<Value, E> {
        Ok(number(&value.to_string()))
    }

    fn visit_f64<E>(self, _: f64) -> Result<Value, E> {
        Ok(Value::Float)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Truth(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::String(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Value, A::Error> {
        let mut elements = Vec::with_capacity(array.size_hint().unwrap_or(0));
        while let Some(element) = array.next_element()? {
            elements.push(element);
        }
        Ok(Value::Array(elements))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Value, A::Error> {
        let mut entries: Vec<Entry> = Vec::new();
        loop {
            match table.next_key() {
                Ok(Some(key)) => entries.push((key, table.next_value()?)),
                Ok(None) => break,
                // `toml` hands over a date as a table whose one key has no place in the text.
                Err(_) => return Ok(Value::Date),
            }
        }
        entries.sort_by_key(|(key, _)| key.span().start);
        Ok(Value::Table(entries))
    }
}

/// Gives each float in `node` the exact value of its digits in the `document`.
pub(super) fn make_exact(node: &mut Node, document: &str) {
    let span = node.span();
    match node.get_mut() {
        float @ Value::Float => *float = number(&document[span]),
        Value::Array(elements) => elements.iter_mut().for_each(|element| make_exact(element, document)),
        Value::Table(entries) => entries.iter_mut().for_each(|(_, value)| make_exact(value, document)),
        _ => {}
    }
}

/// The exact value of a number in base ten.
fn number(text: &str) -> Value {
    let is_negative = text.starts_with('-');
    match literal::number(text.trim_start_matches(['+', '-'])) {
        Some(TermKind::Integer(size)) => Value::Integer(if is_negative { -size } else { size }),
        Some(size) => Value::OtherNumber { is_negative, size: Box::new(size) },
        None => Value::Float,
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
