//! Whole forms of other languages, which show in more than one token.

use super::{ErrorContext, rewrites};
use crate::diagnostic::Diagnostic;
use crate::syntax::lexer::{Kind, Token, tokens};
use crate::syntax::matcher::Rule;

pub(super) fn form(context: &ErrorContext) -> Option<Diagnostic> {
    let found = context.found?;
    let (before, inside) = (context.back(1), context.bracket.map(|(open, after_a_value)| (open.text, after_a_value)));
    let touches = context.earlier.first().is_some_and(|last| last.end() == found.start);
    let next_is = |kind| context.next.is_some_and(|next| next.kind == kind);
    let report = |message: &str, help: &str| Some(context.report(message, "unexpected").help(help));

    match (found.text, inside) {
        ("x" | "X" | "," | "times", None) if context.opening == "grid" && context.expects(Rule::by) => Some(
            context
                .with_sample(context.report("the sizes of a grid are joined with `by`", "expected `by`"))
                .write("by"),
        ),
        _ if found.kind == Kind::Quoted && touches && matches!(before, "f" | "r") => report(
            &format!("a text takes no `{before}` before it"),
            "remove it; in `print`, braces already show values: `\"paths: {count}\"`",
        )
        .map(|report| report.replace(context.span_back(), "")),

        (",", Some(("[", true))) => report(
            "an index is one value",
            "a cell is a tuple, so write `a[(row, col)]`; for a list of rows, `a[i][j]`",
        )
        .map(|report| rewrites::nest(context, report, ["(", ")"])),
        (":", Some(("[", true))) => {
            report("a list cannot be sliced", "write `[a[i] for i in 2..4]`; lists count from 1")
        }
        ("for", Some(("(", _))) => {
            report("a comprehension goes in square brackets", "write it like `sum([k * k for k in 1..n])`")
                .map(|report| rewrites::nest(context, report, ["[", "]"]))
        }
        ("for", Some(("[", false))) if context.earlier.iter().any(|token| token.text == "for") => report(
            "a comprehension has one `for`",
            "separate its variables with commas: `[(a, b) for a in 1..3, b in 1..3 if a < b]`",
        )
        .map(|report| report.write(",")),

        ("sorted", _) if context.next_text() == "(" => {
            report("`sorted` is no function", "write `sort(list)`; `sorted by` orders the cells of a `where`")
                .map(|report| report.write("sort"))
        }
        ("(", _) if before == "for" => report(
            "`for` takes one name at a time, without parentheses",
            "write `for k in 1..3`, or `for a in 1..3, b in 1..3`; the parts of a cell `c` are `c[1]` and `c[2]`",
        ),
        ("(", _) if context.expects(Rule::equals) => report(
            &format!("`{before}` cannot take arguments"),
            "only a `let` defines a function, as in `let gap(a, b) = abs(a - b)`",
        ),
        ("(", _) if context.follows_a_value() && touches && !before.ends_with(')') => {
            report("a value cannot be followed by `(`", &format!("to multiply, write `{before} * (…)`"))
                .map(|report| report.replace(context.span().before(), " * "))
        }
        ("." | "::", _) if context.follows_a_value() && next_is(Kind::Word) => report(
            "values have no fields or methods",
            "call a function by its name alone, as in `abs(x)` or `len(list)`; \
             a coordinate of a cell is `c[1]`, or `row[c]`",
        ),
        (".", _) if next_is(Kind::Number) => {
            report("a decimal point stands between digits", "write it like `0.5`; a range has two dots, as in `0..5`")
                .map(|report| report.write((!context.follows_a_value()).then_some("0.")))
        }

        (":", Some(("(", _))) if context.opening == "let" && !context.earlier.iter().any(|token| token.text == "=") => {
            report("a parameter has no type of its own", "write its name alone: it takes the type of each argument")
        }
        (":" | "{", _) if context.earlier.iter().any(opens_a_block) => report(
            "there are no loops or blocks of statements",
            "write a comprehension, as in `block [(k, k) for k in 1..3]`, \
             or a condition, as in `block where row == col`",
        ),
        (":", None) if context.opening.is_empty() && (next_is(Kind::Number) || context.next_text() == ".") => {
            report("a value takes no format", "to round a fraction, write `decimal(x, digits)`")
        }
        (":" | "{", _) if context.expects(Rule::then) && context.opening != "track" => {
            report(&format!("a condition is followed by `then`, not `{}`", found.text), "write `if c then a else b`")
                .map(|report| report.write((found.text == ":").then_some("then")))
        }
        ("if" | "else", _) if context.follows_a_value() && is_python_conditional(context) => report(
            "the condition comes first in a choice between two values",
            "for `a if c else b`, write `if c then a else b`",
        )
        .map(|report| rewrites::condition_first(context, report)),
        _ if found.kind == Kind::Word && context.follows_a_value() && matches!(before, "NOT" | "Not") => {
            report(&format!("`{before}` is written `not` here"), "the words of the language are in lower case")
                .map(|report| report.replace(context.span_back(), "not"))
        }
        _ => None,
    }
}

fn opens_a_block(token: &Token) -> bool {
    token.begins_a_line && matches!(token.text, "for" | "if" | "else")
}

/// Whether an `if` with an `else` and no `then` stands here.
fn is_python_conditional(context: &ErrorContext) -> bool {
    let is_a_part = |text: &&str| matches!(*text, "if" | "then" | "else");
    if context.text() == "else" {
        return !context.expects(Rule::then)
            && context.earlier.iter().map(|token| token.text).find(is_a_part) == Some("if");
    }
    let rest = &context.parser.text[context.found.map_or(0, |token| token.end())..];
    tokens(rest).map(|token| token.text).find(is_a_part) == Some("else")
}
