//! The TOML form of a spec. Each key becomes the statements that it stands for.

mod mistake;
mod tables;
mod terms;
mod value;

use std::borrow::Cow;

use serde::Deserialize;
use toml::de::{DeTable, Deserializer};

use super::lexer::tokens;
use super::parser::Session;
use super::statement::{of_one_value, rows_by_columns};
use super::tree::{Axis, Moves, Spec, Statement, StatementKind, TermKind};
use super::{Findings, check_size, syntax_error};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::host::Budget;
use tables::{entries, truth};
use terms::unfit;
use value::{Entry, Node, Value, place};

/// The first four act in this order, wherever they are written.
const KEYS: [&str; 32] = [
    "read",
    "repeat",
    "read_each",
    "until",
    "grid",
    "start",
    "end",
    "blocked",
    "stop",
    "length",
    "modulus",
    "minimize",
    "maximize",
    "moves",
    "slide",
    "forbid",
    "keep",
    "require",
    "avoid",
    "assume",
    "print",
    "allow",
    "revisits",
    "retracing",
    "closed",
    "params",
    "let",
    "tracks",
    "maps",
    "layers",
    "waypoints",
    "examples",
];

/// An upper estimate of what one mark of punctuation takes while the document is read.
const MARK_BYTES: u64 = 250;

/// Parses source 0 as TOML.
pub(crate) fn parse_toml(text: &str, budget: &Budget) -> Result<Spec, Vec<Diagnostic>> {
    let session = Session::new(budget);
    let marks = text.bytes().filter(|byte| b",[]{=.\n".contains(byte)).count() as u64;
    check_size(text.len() as u64).and_then(|()| session.keep(marks * MARK_BYTES)).map_err(|limit| vec![limit])?;
    let text = &*without_lone_returns(text);
    let mut document = read_document(text)?;
    document.sort_by_key(|(key, _)| KEYS[..4].iter().position(|early| early == key.get_ref()).unwrap_or(4));

    let (reader, mut found) = (Reader { text, session: &session }, Findings::default());
    for entry in &document {
        reader.entry(entry, &mut found);
    }
    let repeats = |(key, node): &Entry| key.get_ref() == "repeat" && !matches!(node.get_ref(), Value::Truth(false));
    if let Some((key, _)) = document.iter().find(|(key, _)| key.get_ref() == "read_each")
        && !document.iter().any(repeats)
    {
        found.add(Err(syntax_error("`read_each` needs `repeat`", place(key), "read once for each case")
            .help("add `repeat = \"T\"`, or `repeat = true` to go on until the input ends; or write `read`")));
    }
    found.finish()
}

fn read_document(text: &str) -> Result<Vec<Entry>, Vec<Diagnostic>> {
    let plain = with_plain_blanks(text);
    let table = DeTable::parse(&plain).map_err(|first| {
        // Each error takes far more memory than its text, so only a short document is searched for more.
        let errors = if text.len() < 1 << 16 { DeTable::parse_recoverable(&plain).1 } else { vec![first] };
        mistake::all_invalid(errors, text)
    })?;
    match Value::deserialize(Deserializer::from(table)).map_err(|error| vec![mistake::invalid(&error, text)])? {
        Value::Table(entries) => Ok(entries),
        _ => Ok(Vec::new()),
    }
}

/// TOML ends a line with LF or CRLF. A CR alone becomes LF, which moves no byte.
fn without_lone_returns(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return Cow::Borrowed(text);
    }
    let lines = text.split_inclusive("\r\n");
    let rewritten =
        lines.map(|line| line.replacen('\r', "\n", line.matches('\r').count() - usize::from(line.ends_with("\r\n"))));
    Cow::Owned(rewritten.collect())
}

/// TOML knows only the space and the tab. Any other blank outside a string becomes spaces, as many as it has bytes.
fn with_plain_blanks(text: &str) -> Cow<'_, str> {
    let is_foreign = |c: char| c.is_whitespace() && !matches!(c, ' ' | '\t' | '\n' | '\r');
    if !text.contains(is_foreign) {
        return Cow::Borrowed(text);
    }
    let mut plain = String::with_capacity(text.len());
    let mut quote: Option<&str> = None;
    while let Some(character) = text[plain.len()..].chars().next() {
        let rest = &text[plain.len()..];
        let mut length = character.len_utf8();
        match quote {
            None if is_foreign(character) => {
                plain.extend(std::iter::repeat_n(' ', length));
                continue;
            }
            None if character == '#' => length = rest.find('\n').unwrap_or(rest.len()),
            None => {
                quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote));
                length = quote.map_or(length, str::len);
            }
            Some(closing) if rest.starts_with(closing) => (quote, length) = (None, closing.len()),
            Some(closing) if character == '\\' && closing.starts_with('"') => length = rest.ceil_char_boundary(2),
            Some(_) => {}
        }
        plain.push_str(&rest[..length]);
    }
    Cow::Owned(plain)
}

struct Reader<'a> {
    text: &'a str,
    session: &'a Session,
}

impl Reader<'_> {
    fn entry(&self, (key, node): &Entry, found: &mut Findings) {
        let whole = |kind| Statement { kind, span: place(key).to(place(node)) };
        let each = match node.get_ref() {
            Value::Array(elements) => elements,
            _ => std::slice::from_ref(node),
        };
        match key.get_ref().as_str() {
            "repeat" if let Value::Truth(repeats) = node.get_ref() => {
                if *repeats {
                    found.add(Ok(whole(StatementKind::Repeat(None))));
                }
            }
            key @ ("grid" | "start" | "end" | "blocked" | "stop" | "length" | "modulus" | "minimize" | "maximize"
            | "repeat" | "until") => found.add(self.statement(key, node).map(whole)),
            key @ ("moves" | "slide" | "forbid" | "keep" | "require" | "avoid" | "assume" | "print" | "read"
            | "read_each" | "allow") => {
                for node in each {
                    found.add(self.statement(key, node).map(|kind| Statement { kind, span: place(node) }));
                }
            }
            key @ ("revisits" | "retracing" | "closed") => match (key, truth(node)) {
                (_, Err(mistake)) => found.add(Err(mistake)),
                ("revisits", Ok(false)) => found.add(Ok(whole(StatementKind::NoRevisits))),
                ("retracing", Ok(false)) => found.add(Ok(whole(StatementKind::NoRetracing))),
                ("closed", Ok(true)) => found.add(Ok(whole(StatementKind::Closed))),
                _ => {}
            },
            table @ ("params" | "let" | "tracks" | "maps" | "layers") => match entries(node) {
                Ok(entries) => entries.iter().for_each(|entry| found.add(self.declaration(table, entry))),
                Err(mistake) => found.add(Err(mistake.help(format!("put them below a line `[{table}]`")))),
            },
            "waypoints" => {
                for table in each {
                    match self.waypoints(table) {
                        Ok(statements) => statements.into_iter().for_each(|statement| found.add(Ok(statement))),
                        Err(mistake) => found.add(Err(mistake)),
                    }
                }
            }
            "examples" => each.iter().for_each(|table| found.add(self.example(table))),
            _ => found.add(Err(mistake::unknown_key(key, None, &KEYS))),
        }
    }

    fn statement(&self, key: &str, node: &Node) -> Fallible<StatementKind> {
        let opening = match key {
            "blocked" => "block",
            "modulus" => "mod",
            "read_each" => "read",
            _ => key,
        };
        let mut kind =
            self.string(node, |parser| parser.rest_of(opening)).unwrap_or_else(|| self.plain(opening, node))?;
        if let StatementKind::Until { early, .. } = &mut kind {
            *early = true;
        }
        Ok(kind)
    }

    /// The statement for a value that is no string.
    fn plain(&self, opening: &str, node: &Node) -> Fallible<StatementKind> {
        let several = || self.several(node, opening);
        Ok(match (opening, node.get_ref()) {
            ("grid", _) => StatementKind::Grid(self.axes(node)?),
            ("start", _) => StatementKind::Start { cells: several()?, weight: None },
            ("end", _) => StatementKind::End(several()?),
            ("block", _) => StatementKind::Block(several()?),
            ("stop", _) => StatementKind::Stop(several()?),
            ("avoid", _) => StatementKind::Avoid(several()?),
            ("moves" | "slide", _) => {
                let (slide, offsets) = (opening == "slide", several()?);
                StatementKind::Moves(Moves { slide, offsets, loops: vec![], guard: None, weight: None, sets: vec![] })
            }
            ("read" | "allow", _) => return Err(unfit(node, "a string")),
            ("length", Value::Array(_)) => {
                return Err(unfit(node, "a number or a string").help("a range is a string: `length = \"2..10\"`"));
            }
            ("minimize" | "maximize", Value::Array(_)) => {
                let help = format!("to rank by several values, write a tuple: `{opening} = \"(steps, turns)\"`");
                return Err(unfit(node, "a string").help(help));
            }
            _ => of_one_value(opening, self.term(node, TermKind::List)?),
        })
    }

    fn axes(&self, node: &Node) -> Fallible<Vec<Axis>> {
        let is_axis = |node: &Node| matches!(node.get_ref(), Value::String(text) if tokens(text).nth(1).is_some_and(|word| word.text == "in"));
        match node.get_ref() {
            Value::Array(axes) if !axes.is_empty() && axes.iter().all(is_axis) => {
                let axes = axes.iter().filter_map(|axis| self.string(axis, |parser| parser.axes()));
                Ok(axes.collect::<Fallible<Vec<_>>>()?.concat())
            }
            Value::Array(sizes) if let [rows, columns] = &sizes[..] => {
                Ok(rows_by_columns(self.term(rows, TermKind::List)?, self.term(columns, TermKind::List)?))
            }
            _ => Err(syntax_error(
                "`grid` takes two sizes, or its axes as a string",
                place(node),
                "expected [ROWS, COLUMNS]",
            )
            .help("write `grid = [3, 4]`, or for any number of axes `grid = \"x in 0..5, y in 0..5, z in 0..5\"`")),
        }
    }
}
