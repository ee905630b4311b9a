//! The TOML form of a spec. Each key becomes the statements that it stands for.

mod document;
mod mistake;
mod statements;
mod tables;
mod terms;
mod value;

use std::ops::Range;

use super::matcher::Matcher;
use super::origin::Origin;
use super::parser::Parser;
use super::tree::{Statement, StatementKind};
use super::{Parsed, broken, syntax_error};
use crate::diagnostic::Fallible;
use document::{Document, without_lone_returns};
use tables::{entries, truth};
use value::{Entry, Node, Value, end_of, place};

/// The first four act in this order, wherever they are written.
const KEYS: [&str; 34] = [
    "read",
    "repeat",
    "read_each",
    "until",
    "grid",
    "start",
    "end",
    "walkers",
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
    "meetings",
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

/// Adds the statements and mistakes of `text` to `parsed`, and fails at a limit.
pub(super) fn parse(text: &str, matcher: &Matcher, parsed: &mut Parsed) -> Fallible<()> {
    let marks = text.bytes().filter(|byte| b",[]{=.\n\r".contains(byte)).count() as u64;
    matcher.keep(marks * MARK_BYTES)?;
    let text = &*without_lone_returns(text);
    let Document { mut entries, mistakes, dropped } = Document::read(text);
    entries.sort_by_key(|(key, _)| KEYS[..4].iter().position(|early| early == key.get_ref()).unwrap_or(4));

    let mut reader = Reader { text, matcher, dropped: &dropped, parsed };
    mistakes.into_iter().try_for_each(|mistake| reader.parsed.add_mistake(mistake))?;
    dropped.iter().try_for_each(|lines| reader.add_broken(None, lines.clone()))?;
    entries.iter().try_for_each(|entry| reader.entry(entry))?;
    reader.check_read_each(&entries)
}

struct Reader<'a> {
    text: &'a str,
    matcher: &'a Matcher,
    /// The lines that are not valid TOML.
    dropped: &'a [Range<usize>],
    parsed: &'a mut Parsed,
}

impl Reader<'_> {
    fn entry(&mut self, (key, node): &Entry) -> Fallible<()> {
        let (word, span) = (key.get_ref().as_str(), place(key).to(place(node)));
        let written = key.span().start..end_of(node).max(key.span().end);
        let opening = match word {
            "blocked" => "block",
            "modulus" => "mod",
            "read_each" => "read",
            _ => word,
        };
        let each = match node.get_ref() {
            Value::Array(elements) => elements,
            _ => std::slice::from_ref(node),
        };

        match word {
            "repeat" if let Value::Truth(repeats) = node.get_ref() => {
                let statement = repeats.then_some(Statement { kind: StatementKind::Repeat(None), span });
                self.add(Ok(Vec::from_iter(statement)), Some(opening), written)
            }
            "grid" | "start" | "end" | "blocked" | "stop" | "length" | "modulus" | "minimize" | "maximize"
            | "repeat" | "until" => {
                let statement = self.statement(opening, node).map(|kind| vec![Statement { kind, span }]);
                self.add(statement, Some(opening), written)
            }
            "moves" | "slide" | "forbid" | "keep" | "require" | "avoid" | "assume" | "print" | "read" | "read_each"
            | "allow" => each.iter().try_for_each(|node| {
                let statement = self.statement(opening, node).map(|kind| vec![Statement { kind, span: place(node) }]);
                self.add(statement, Some(opening), node.span())
            }),
            "revisits" | "retracing" | "meetings" | "closed" => {
                let kind = truth(node).map(|holds| match (word, holds) {
                    ("revisits", false) => Some(StatementKind::NoRevisits),
                    ("retracing", false) => Some(StatementKind::NoRetracing),
                    ("meetings", false) => Some(StatementKind::NoMeetings),
                    ("closed", true) => Some(StatementKind::Closed),
                    _ => None,
                });
                let statement = kind.map(|kind| Vec::from_iter(kind.map(|kind| Statement { kind, span })));
                self.add(statement, Some(opening), written)
            }
            "params" | "let" | "tracks" | "maps" | "layers" => match entries(node) {
                Ok(entries) => entries.iter().try_for_each(|entry| self.add_declaration(word, entry)),
                Err(mistake) => self.add(Err(mistake.help(format!("put them below a line `[{word}]`"))), None, written),
            },
            "walkers" => each.iter().try_for_each(|node| {
                let span = if each.len() == 1 { span } else { place(node) };
                let statement = self.walkers(node).map(|kind| vec![Statement { kind, span }]);
                self.add(statement, Some(opening), node.span().start..end_of(node))
            }),
            "waypoints" => each.iter().try_for_each(|table| self.add_table(self.waypoints(table), table)),
            "examples" => {
                each.iter().try_for_each(|table| self.add_table(self.example(table).map(|one| vec![one]), table))
            }
            _ => self.add(Err(mistake::unknown_key(key, None, &KEYS)), None, written),
        }
    }

    fn add_declaration(&mut self, table: &str, entry @ (key, node): &Entry) -> Fallible<()> {
        let opening = match table {
            // It may be a statement that has slipped below the table's title.
            _ if KEYS.contains(&key.get_ref().as_str()) => None,
            "maps" | "layers" => Some("layer"),
            _ => Some("let"),
        };
        let statement = self.declaration(table, entry).map(|statement| vec![statement]);
        self.add(statement, opening, key.span().start..end_of(node).max(key.span().end))
    }

    fn add_table(&mut self, statements: Fallible<Vec<Statement>>, table: &Node) -> Fallible<()> {
        let written = table.span().start..end_of(table);
        match statements {
            // The key that the table lacks may be on a line that was dropped.
            Err(_) if !self.dropped.is_empty() => self.add_broken(None, written),
            statements => self.add(statements, None, written),
        }
    }

    /// Adds what was made of these bytes. If that is a mistake, they become a broken statement with this `opening`.
    fn add(&mut self, made: Fallible<Vec<Statement>>, opening: Option<&str>, written: Range<usize>) -> Fallible<()> {
        let lost_a_line = self.dropped.iter().any(|lines| written.contains(&lines.start));
        match made {
            _ if lost_a_line => {}
            Ok(statements) => {
                self.parsed.spec.statements.extend(statements);
                return Ok(());
            }
            Err(mistake) => self.parsed.add_mistake(mistake)?,
        }
        self.add_broken(opening, written)
    }

    fn add_broken(&mut self, opening: Option<&str>, written: Range<usize>) -> Fallible<()> {
        let origin = Origin::whole(0);
        let parser = Parser::new(self.text, &origin, self.matcher);
        let kind = broken::salvage(parser.part(written.clone()), opening)?;
        self.parsed.spec.statements.push(Statement { kind, span: parser.span(written) });
        Ok(())
    }

    fn check_read_each(&mut self, entries: &[Entry]) -> Fallible<()> {
        let find = |word: &str| entries.iter().find(|(key, _)| key.get_ref() == word);
        let repeats = find("repeat").is_some_and(|(_, node)| !matches!(node.get_ref(), Value::Truth(false)));
        match find("read_each") {
            Some((key, _)) if !repeats && self.dropped.is_empty() => {
                let mistake = syntax_error("`read_each` needs `repeat`", place(key), "read once for each case")
                    .help("add `repeat = \"T\"`, or `repeat = true` to go on until the input ends; or write `read`");
                self.parsed.add_mistake(mistake)?;
                self.add_broken(Some("repeat"), key.span())
            }
            _ => Ok(()),
        }
    }
}
