//! The keys of a TOML spec that hold tables.

use super::terms::{name, tuple, unfit};
use super::value::{Entry, Node, Value, place};
use super::{Reader, mistake};
use crate::diagnostic::Fallible;
use crate::syntax::layer::{Rows, code_points};
use crate::syntax::tree::{Example, Statement, StatementKind, Term, TermKind, Track, WrittenLayer};
use crate::syntax::{literal, syntax_error};

impl Reader<'_> {
    /// One `name = value` of `[params]`, `[let]`, `[tracks]`, `[maps]` or `[layers]`.
    pub(super) fn declaration(&self, table: &str, entry @ (key, node): &Entry) -> Fallible<Statement> {
        let name = match table {
            "let" if key.get_ref().contains('(') => return self.function(entry),
            _ => name(key.get_ref(), key)?,
        };
        let kind = match table {
            "params" => self.term(node, TermKind::List).map(|value| StatementKind::Param(name, value)),
            "let" => self.term(node, TermKind::List).map(|value| StatementKind::Let(name, value)),
            "tracks" => self
                .string(node, |parser| parser.lone_updates())
                .unwrap_or_else(|| Ok(Track { first: self.term(node, tuple)?, is_choice: false, then: None }))
                .map(|track| StatementKind::Track(name, track)),
            _ => self.layer(node, table == "maps").map(|layer| StatementKind::Layer(name, layer)),
        };
        let kind = kind.map_err(|error| mistake::perhaps_misplaced(error, key.get_ref(), table))?;
        Ok(Statement { kind, span: place(key).to(place(node)) })
    }

    /// `"f(a, b)" = "…"`.
    fn function(&self, (key, node): &Entry) -> Fallible<Statement> {
        let head = self.inside(key.get_ref(), place(key), |parser| parser.lone_head())?;
        Ok(Statement { kind: head.defined_as(self.term(node, TermKind::List)?), span: place(key).to(place(node)) })
    }

    /// A table of `from` and `to`, or the rest of the statement as a string.
    pub(super) fn walkers(&self, node: &Node) -> Fallible<StatementKind> {
        if let Some(statement) = self.string(node, |parser| parser.rest_of("walkers")) {
            return statement;
        }
        let [from, to] = fields(node, "walkers", ["from", "to"])?;
        let cells = |cells: Option<&Node>, key| {
            self.several(cells.ok_or_else(|| mistake::missing_key(node, "walkers", key, "[[1, 2], [2, 1]]"))?, "start")
        };
        Ok(StatementKind::Walkers { from: cells(from, "from")?, to: cells(to, "to")? })
    }

    fn layer(&self, node: &Node, characters: bool) -> Fallible<WrittenLayer> {
        let mut rows = Rows::new(characters, place(node));
        let written = match node.get_ref() {
            Value::Array(written) if !written.iter().any(|row| row.get_ref().is_number()) => written,
            _ => std::slice::from_ref(node),
        };
        for row in written {
            if let Value::Array(cells) = row.get_ref() {
                let values = cells.iter().map(|cell| layer_value(cell, characters)).collect::<Fallible<Vec<_>>>()?;
                rows.add_row(&values, place(row))?;
            } else {
                self.string(row, |parser| rows.add_lines(parser))
                    .unwrap_or_else(|| Err(unfit(row, "a string or an array of rows")))?;
            }
        }
        rows.finish()
    }

    pub(super) fn waypoints(&self, table: &Node) -> Fallible<Vec<Statement>> {
        let [name_node, cells, mandatory, ordered] =
            fields(table, "waypoints", ["name", "cells", "mandatory", "ordered"])?;
        let node = cells.ok_or_else(|| mistake::missing_key(table, "waypoints", "cells", "[[2, 2], [3, 2]]"))?;
        let (mut cells, span) = (self.several(node, "must visit")?, place(node));
        let (mandatory, ordered) = (mandatory.map_or(Ok(true), truth)?, ordered.map_or(Ok(false), truth)?);
        let mut kinds = Vec::new();
        if let Some(name_node) = name_node {
            let name = name(&text(name_node)?, name_node)?;
            let list = match <[Term; 1]>::try_from(cells) {
                Ok([only]) if !matches!(only.kind, TermKind::Tuple(_)) => only,
                other => Term { kind: TermKind::List(other.map_or_else(|all| all, Vec::from)), span },
            };
            cells = vec![Term { kind: TermKind::Name(name.text.clone()), span }];
            kinds.push(StatementKind::Let(name, list));
        }
        if mandatory || ordered {
            kinds.push(StatementKind::Visit { cells, mandatory, ordered });
        }
        Ok(kinds.into_iter().map(|kind| Statement { kind, span }).collect())
    }

    pub(super) fn example(&self, table: &Node) -> Fallible<Statement> {
        let [input, with, gives] = fields(table, "examples", ["input", "with", "gives"])?;
        let gives = gives.ok_or_else(|| mistake::missing_key(table, "examples", "gives", "\"6\""))?;
        let setting = |(key, node): &Entry| Ok((name(key.get_ref(), key)?, self.term(node, TermKind::List)?));
        let settings = with.map_or(Ok(&[][..]), entries)?.iter().map(setting).collect::<Fallible<_>>()?;
        let (output, other_output) = self.words(gives)?;
        let input = input.map(|input| self.words(input)).transpose()?.map(|(written, _)| written);
        let example = Example { input, settings, output, other_output };
        Ok(Statement { kind: StatementKind::Example(example), span: place(gives) })
    }

    /// The text of an example's input or output. A number such as `0.50` has two: as it is written, and as it prints.
    fn words(&self, node: &Node) -> Fallible<(String, Option<String>)> {
        let written = self.text[node.span()].replace(['_', '+'], "");
        let printed = match node.get_ref() {
            Value::Truth(holds) => Some(holds.to_string()),
            Value::Integer(integer) => Some(integer.to_string()),
            Value::OtherNumber { is_negative, size } => {
                literal::exact_value(size).map(|size| if *is_negative { -size } else { size }.to_string())
            }
            _ => Some(text(node)?),
        };
        let is_decimal = node.get_ref().is_number() && written.contains('.') && !written.contains(['e', 'E']);
        Ok(match printed {
            Some(printed) if !is_decimal => (printed, None),
            printed => (written, printed),
        })
    }
}

pub(super) fn entries(node: &Node) -> Fallible<&[Entry]> {
    match node.get_ref() {
        Value::Table(entries) => Ok(entries),
        _ => Err(unfit(node, "a table of `name = value`")),
    }
}

pub(super) fn truth(node: &Node) -> Fallible<bool> {
    match node.get_ref() {
        Value::Truth(value) => Ok(*value),
        _ => Err(unfit(node, "`true` or `false`").help("write `true` or `false`, without quotes")),
    }
}

fn text(node: &Node) -> Fallible<String> {
    match node.get_ref() {
        Value::String(text) => Ok(text.replace("\r\n", "\n")),
        _ => Err(unfit(node, "a string")),
    }
}

/// The values of a table that may hold only these `keys`.
fn fields<'n, const N: usize>(table: &'n Node, title: &str, keys: [&str; N]) -> Fallible<[Option<&'n Node>; N]> {
    let Value::Table(entries) = table.get_ref() else {
        let keys = keys.map(|key| format!("`{key}`")).join(", ");
        return Err(unfit(table, "a table").help(format!("begin each with a line `[[{title}]]`; its keys are {keys}")));
    };
    let mut values = [None; N];
    for (key, node) in entries {
        let index = keys.iter().position(|known| known == key.get_ref());
        values[index.ok_or_else(|| mistake::unknown_key(key, Some(title), &keys))?] = Some(node);
    }
    Ok(values)
}

fn layer_value(cell: &Node, characters: bool) -> Fallible<i64> {
    match cell.get_ref() {
        Value::Integer(value) if !characters => Ok(*value),
        Value::String(text) if characters && let [only] = code_points(text)[..] => Ok(only),
        _ if characters => Err(syntax_error("a cell of a map is one character", place(cell), "expected one character")
            .help("write each row as a string, as in `\"..#\"`; integers belong in `[layers]`")),
        _ => Err(syntax_error("a cell of a layer is a 64-bit integer", place(cell), "expected an integer")
            .help("write each row as an array of integers; characters belong in `[maps]`")),
    }
}
