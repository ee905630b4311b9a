//! The items of a `read`.

use super::matcher::{Pair, Rule};
use super::parser::{Parser, Parts};
use super::syntax_error;
use super::tree::{ReadItem, Shape, Spec, StatementKind, Term, TermKind};
use crate::diagnostic::Fallible;

/// `distinct cells` has no count, unless the spec declares the name `distinct`: then that is its count.
pub(super) fn settle_distinct(spec: &mut Spec) {
    let declares = |kind: &StatementKind| match kind {
        StatementKind::Param(name, _) | StatementKind::Let(name, _) => name.text == "distinct",
        StatementKind::Read(items) => items.iter().any(|item| item.name.text == "distinct"),
        _ => false,
    };
    if !spec.statements.iter().any(|statement| declares(&statement.kind)) {
        return;
    }
    for statement in &mut spec.statements {
        let StatementKind::Read(items) = &mut statement.kind else { continue };
        for item in items.iter_mut().filter(|item| matches!(item.shape, Shape::Cells { count: None, distinct: true })) {
            let count = Term { kind: TermKind::Name("distinct".to_owned()), span: item.span };
            item.shape = Shape::Cells { count: Some(count), distinct: false };
        }
    }
}

impl<'a> Parser<'a> {
    pub(super) fn read_item(self, pair: Pair<'a>) -> Fallible<ReadItem> {
        let span = self.extent(&pair);
        let mut parts = Parts::of(pair);
        let name = self.name(&parts.required());
        let shape = if parts.optional(Rule::colon).is_some() { self.shape(&mut parts)? } else { Shape::Integer };
        let mut item = ReadItem { name, shape, range: None, alphabet: None, with_spaces: false, span };
        if let Some(word) = parts.optional(Rule::in_).or_else(|| parts.optional(Rule::of)) {
            self.add_limits(&mut item, &word, parts.required())?;
        }

        if let Some(with) = parts.optional(Rule::with) {
            if !matches!(item.shape, Shape::Map) {
                let message = format!("`{}` is no `map`, so it takes no `with spaces`", item.name.text);
                return Err(syntax_error(message, self.span_of(&with), "not for this kind of item")
                    .help("remove it: in any other item, spaces only stand between the values"));
            }
            item.with_spaces = true;
        }
        Ok(item)
    }

    /// Gives the item the `value` that follows its `in` or `of`.
    fn add_limits(self, item: &mut ReadItem, word: &Pair, value: Pair<'a>) -> Fallible<()> {
        let (numbers, characters) = match item.shape {
            Shape::Word | Shape::Words { .. } | Shape::Map => (false, true),
            Shape::Entries { .. } => (true, true),
            Shape::Cell | Shape::Cells { .. } | Shape::Edges { .. } => (false, false),
            _ => (true, false),
        };
        match word.as_rule() {
            Rule::in_ if numbers => item.range = Some(self.bounds(value)?),
            Rule::of if characters => item.alphabet = Some((self.unquote(&value)?.text, self.span_of(&value))),
            _ => {
                let (holds, help) = match (numbers, characters) {
                    (true, _) => (
                        if item.shape.holds_fractions() { "fractions" } else { "integers" },
                        "give their range with `in`, as in `in 0..9`; characters come from a `map` or `word`",
                    ),
                    (_, true) => (
                        "characters",
                        "list them with `of`, as in `of \".#\"`; integers come from a `layer`, `digits` or `ints`",
                    ),
                    _ => ("cells", "remove it: cells are checked against the grid, and `assume` can promise more"),
                };
                let message = format!("`{}` holds {holds}, so it takes no `{}`", item.name.text, word.as_str());
                return Err(syntax_error(message, self.span_of(word), "not for this kind of item").help(help));
            }
        }
        Ok(())
    }

    fn shape(self, parts: &mut Parts<'a>) -> Fallible<Shape<Term>> {
        let amount = |pair: Pair<'a>| self.primary(Parts::of(pair).required());
        let count = parts.optional(Rule::amount).map(amount).transpose()?;
        let distinct = parts.optional(Rule::distinct).is_some();
        Ok(match (parts.required().as_rule(), count) {
            (Rule::by, Some(rows)) => {
                let columns = amount(parts.required())?;
                match parts.required().as_rule() {
                    Rule::fractions => Shape::FractionTable { rows, columns },
                    _ => Shape::Table { rows, columns },
                }
            }
            (Rule::entries, Some(count)) => Shape::Entries { count },
            (Rule::cells, count) => Shape::Cells { count, distinct },
            (Rule::edges, count) => Shape::Edges { count },
            (Rule::ints, count) => Shape::Ints { count },
            (Rule::fractions, count) => Shape::Fractions { count },
            (Rule::lines, count) => Shape::Lines { count },
            (Rule::words, count) => Shape::Words { count },
            (Rule::fraction, _) => Shape::Fraction,
            (Rule::cell, _) => Shape::Cell,
            (Rule::word, _) => Shape::Word,
            (Rule::map, _) => Shape::Map,
            (Rule::layer, _) => Shape::Layer,
            _ => Shape::Digits,
        })
    }
}
