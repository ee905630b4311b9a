//! The keys of a TOML spec that each stand for a statement.

use super::Reader;
use super::terms::unfit;
use super::value::{Node, Value, place};
use crate::diagnostic::Fallible;
use crate::syntax::lexer::tokens;
use crate::syntax::statement::rows_by_columns;
use crate::syntax::syntax_error;
use crate::syntax::tree::{Axis, Moves, Print, StatementKind, TermKind};

impl Reader<'_> {
    /// The statement with this `opening`. A string holds the rest of it.
    pub(super) fn statement(&self, opening: &str, node: &Node) -> Fallible<StatementKind> {
        let mut kind =
            self.string(node, |parser| parser.rest_of(opening)).unwrap_or_else(|| self.plain(opening, node))?;
        if let StatementKind::Until { early, .. } = &mut kind {
            *early = true;
        }
        Ok(kind)
    }

    /// The statement for a value that is no string.
    fn plain(&self, opening: &str, node: &Node) -> Fallible<StatementKind> {
        let one = || self.term(node, TermKind::List);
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

            ("forbid", _) => StatementKind::Forbid(one()?),
            ("keep", _) => StatementKind::Keep(one()?),
            ("require", _) => StatementKind::Require(one()?),
            ("length", _) => StatementKind::Length(one()?),
            ("minimize" | "maximize", _) => StatementKind::Objective { maximize: opening == "maximize", value: one()? },
            ("mod", _) => StatementKind::Mod(one()?),
            ("assume", _) => StatementKind::Assume(one()?),
            ("repeat", _) => StatementKind::Repeat(Some(one()?)),
            ("until", _) => StatementKind::Until { condition: one()?, early: true },
            _ => StatementKind::Print(Print { items: vec![one()?], ..Print::default() }),
        })
    }

    fn axes(&self, node: &Node) -> Fallible<Vec<Axis>> {
        let is_axis = |node: &Node| match node.get_ref() {
            Value::String(text) => tokens(text).nth(1).is_some_and(|word| word.text == "in"),
            _ => false,
        };
        match node.get_ref() {
            Value::Array(axes) if !axes.is_empty() && axes.iter().all(is_axis) => {
                let mut all = Vec::new();
                for axis in axes {
                    if let StatementKind::Grid(some) = self.statement("grid", axis)? {
                        all.extend(some);
                    }
                }
                Ok(all)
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
