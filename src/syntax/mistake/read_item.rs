//! Mistakes in what follows the name in a `read`.

use super::ErrorContext;
use crate::diagnostic::{Diagnostic, nearest};
use crate::syntax::lexer::Kind;
use crate::syntax::matcher::Rule;
use crate::syntax::syntax_error;

/// The first [`COUNTED_KINDS`] of these may follow a count.
pub(crate) const KINDS: [&str; 14] = [
    "cells",
    "edges",
    "ints",
    "fractions",
    "lines",
    "words",
    "entries",
    "distinct",
    "cell",
    "fraction",
    "word",
    "map",
    "layer",
    "digits",
];
const COUNTED_KINDS: usize = 8;
const ALL_KINDS: &str = "the kinds are `cell`, `K cells`, `K edges`, `K ints`, `N by M ints`, `K lines`, `K entries`, \
                         `fraction`, `K fractions`, `word`, `K words`, `map`, `layer` and `digits`";

pub(super) fn shape(context: &ErrorContext) -> Option<Diagnostic> {
    if context.opening != "read" {
        return None;
    }
    let found = context.text();
    if context.back(1) == "of" {
        return context.found.is_none_or(|token| token.kind != Kind::Quoted).then(|| {
            context
                .report("`of` takes characters in double quotes", "expected a text")
                .help("write it like `map of \".#\"`; integers take a range, as in `layer in 0..9`")
        });
    }

    if context.expects(Rule::colon) {
        let (message, help) = match found {
            "[" => (
                "a list's length follows a colon",
                format!("write `{}: N ints`, or `{0}: N by M ints`", context.back(1)),
            ),
            "<" | "<=" | ">" | ">=" | "(" => (
                "an item's limits are a range",
                format!("write `{} in 1..100`; either end may be left out", context.back(1)),
            ),
            _ if KINDS.contains(&found) || KINDS.contains(&context.next_text()) || matches!(found, "=" | "as") => (
                "a colon comes between an item's name and its kind",
                "write it like `read board: map, walls: K cells`".to_owned(),
            ),
            _ => return None,
        };
        let report = context.report(message, "unexpected").help(help);
        return Some(match found {
            "=" | "as" => report.replace(context.span_back().after().to(context.span()), ":"),
            "[" | "<" | "<=" | ">" | ">=" | "(" => report,
            _ => report.replace(context.span_back().after(), ":"),
        });
    }

    if ![Rule::cells, Rule::ints].into_iter().any(|rule| context.expects(rule)) {
        return None;
    }
    // A word that is no kind was taken for a count, unless a word follows it.
    let named = context.found.filter(|token| token.is_name());
    let Some(word) = named.or(context.earlier.first().copied().filter(|last| last.is_name() && context.back(2) == ":"))
    else {
        return Some(
            context.report("expected the kind of this item", "expected a kind").help(counts_or_kinds(context)),
        );
    };
    let counted = named.is_some();
    if !counted && context.expects(Rule::EOI) {
        // The word is a whole kind, and the mistake comes after it.
        return None;
    }

    let mut meant = None;
    let help = match word.text.to_lowercase().as_str() {
        "int" | "integer" | "number" | "long" | "i32" | "i64" | "u64" | "usize" if !counted => {
            meant = Some((context.span_of(context.earlier[1]).to(context.span_of(word)), ""));
            "one integer needs no kind: write the name alone, as in `read N` or `read N in 1..100`".to_owned()
        }
        "int" | "integers" | "numbers" | "values" | "list" | "array" => {
            meant = Some((context.span_of(word), "ints"));
            "a list of integers is `K ints`".to_owned()
        }
        "float" | "floats" | "double" | "doubles" | "real" | "reals" | "decimal" | "decimals" | "f64" => {
            meant = Some((context.span_of(word), if counted { "fractions" } else { "fraction" }));
            "a number such as `0.25` or `1/4` is a `fraction`, and several are `K fractions`".to_owned()
        }
        "line" | "rows" => "the integers of each line are `K lines`, and one word is `word`".to_owned(),
        "strings" => "a list of words is `K words`, and a grid of characters is `map`".to_owned(),
        "str" | "string" | "text" | "chars" | "characters" | "char" => {
            "one word is `word`, and a grid of characters is `map`".to_owned()
        }
        "grid" | "matrix" | "board" | "table" => {
            "a value for each cell is `layer` (integers), `digits` or `map` (characters), with no count".to_owned()
        }
        "point" | "points" | "pair" | "pairs" | "position" | "positions" | "coordinates" => {
            "one is `cell`, and several are `K cells`".to_owned()
        }
        "word" | "fraction" => format!("several are `K {}s`; one takes no count", word.text),
        "map" | "layer" | "digits" => {
            format!("`{}` takes no count: its size comes from the grid or the input", word.text)
        }
        "x" | "times" if counted => "write `N by M ints`".to_owned(),
        "ints" | "edges" | "entries" if context.back(1) == "distinct" => {
            "only `cells` can be `distinct`; promise the rest with `assume`".to_owned()
        }
        "entries" => "`entries` needs a count, as in `K entries`".to_owned(),
        _ if !counted
            && context.found.is_some_and(|token| token.asks_for_more() && !matches!(token.text, "," | "in")) =>
        {
            return Some(
                context
                    .report("a count is a name, a number or an expression in parentheses", "unexpected")
                    .help(counts_or_kinds(context)),
            );
        }
        _ => match nearest(word.text, KINDS[..if counted { COUNTED_KINDS } else { KINDS.len() }].iter().copied()) {
            Some(kind) => {
                meant = Some((context.span_of(word), kind));
                format!("did you mean `{kind}`?")
            }
            None => ALL_KINDS.to_owned(),
        },
    };

    let message = format!("`read` has no kind of item `{}`{}", word.text, if counted { " after a count" } else { "" });
    let report = syntax_error(message, context.span_of(word), "expected a kind").help(help);
    Some(meant.into_iter().fold(report, |report, (span, kind)| report.replace(span, kind)))
}

fn counts_or_kinds(context: &ErrorContext) -> &'static str {
    match context.found {
        Some(token) if token.kind == Kind::Symbol && token.text != "," && context.follows_a_value() => {
            "write it like `(N - 1) cells`, or `N by M ints`"
        }
        _ => ALL_KINDS,
    }
}
