//! Operators and comment marks of other languages, each with its translation.

use super::ErrorContext;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::lexer::{Kind, Token};
use crate::syntax::matcher::Rule;
use crate::syntax::{literal, syntax_error};

/// What other languages write between two values, and what this one does.
const OPERATORS: [(&[&str], &str); 15] = [
    (&["&&", "AND", "And"], "and"),
    (&["||", "OR", "Or"], "or"),
    (&["**", "pow"], "^"),
    (&["=", "===", "is", "equals", "eq"], "=="),
    (&["!==", "<>", "/=", "~=", "ne"], "!="),
    (&["=<"], "<="),
    (&["=>"], ">="),
    (&["...", "..=", "to", "through", "upto"], ".."),
    (&["mod", "modulo", "MOD", "rem"], "%"),
    (&["div"], "//"),
    (&["times", "x"], "*"),
    (&["plus"], "+"),
    (&["minus"], "-"),
    (&["IN", "In"], "in"),
    (&["notin"], "not in"),
];

/// What has no operator here at all, and what to do about it.
const FOREIGN: [(&[&str], &str); 16] = [
    (&["&"], "for two conditions, write `and`; for bits, `bit_and(a, b)`"),
    (&["|"], "for two conditions, write `or`; for bits, `bit_or(a, b)`; for an absolute value, `abs(a)`"),
    (&["xor", "XOR"], "for bits, write `xor(a, b)`; for two conditions, `a != b`"),
    (&["<<"], "for `a << k`, write `a * 2^k`"),
    (&[">>"], "for `a >> k`, write `a // 2^k`"),
    (&["~"], "for a range, write `a..b`; to flip every bit, `-a - 1`; for a condition, `not`"),
    (&["..<"], "a range includes both ends: for `a..<b`, write `a..b - 1`"),
    (&["?"], "for `c ? a : b`, write `if c then a else b`"),
    (&["->"], "for \"a implies b\", write `not a or b`; cells in a row are separated by commas"),
    (&["{", "}"], "a list goes in `[…]` and a cell in `(…)`; statements stand one a line, without braces"),
    (&["+=", "-=", "*=", "%=", "++"], "give the whole new value, as in `set t = t + 1` or `track t = 0 then t + 1`"),
    (&["elif", "elsif", "elseif"], "write `else if`"),
    (&["\\"], "to go on to the next line, end this one with a comma or an operator, or stay inside brackets"),
    (&["`"], "a character goes in single quotes, as in `'#'`, and text in double quotes"),
    (&["$", "@"], "a name is written bare, as in `n`"),
    (&["between"], "write a chain, as in `1 <= x <= 5`, or `x in 1..5`"),
];

pub(super) fn comment(context: &ErrorContext) -> Option<Diagnostic> {
    let found = context.found?;
    let (marker, span) = match found.text {
        "//" | "/*" => (found.text, context.span()),
        _ => marker_before_prose(context)?,
    };
    let division = if marker == "//" { "; `//` divides, rounding down" } else { " and runs to the end of its line" };
    let report = syntax_error(format!("`{marker}` does not begin a comment"), span, "expected `#`");
    Some(report.help(format!("a comment begins with `#`{division}")).write((marker != "/*").then_some("#")))
}

/// Words after `//` or `--` read as arithmetic, until the first that cannot.
fn marker_before_prose(context: &ErrorContext) -> Option<(&'static str, Span)> {
    let is_prose =
        |token: &Token| !token.begins_a_line && (token.kind != Kind::Symbol || matches!(token.text, "." | ":" | ","));
    let found = context
        .found
        .filter(|found| is_prose(found) && found.kind != Kind::Close && translation(found.text).is_none())?;
    let count = context.earlier.iter().take_while(|token| is_prose(token)).count();
    let first = count.checked_sub(1).map_or(found, |index| context.earlier[index]);
    if literal::number(first.text).is_some() && count > 1
        || first.kind == Kind::Open
        || count == 0 && first.kind != Kind::Number
    {
        return None;
    }
    match context.earlier[count..] {
        [marker, ..] if marker.text == "//" => Some(("//", context.span_of(marker))),
        [second, first, ..] if (first.text, second.text) == ("-", "-") && first.end() == second.start => {
            Some(("--", context.span_of(first).to(context.span_of(second))))
        }
        _ => None,
    }
}

fn translation(text: &str) -> Option<&'static str> {
    OPERATORS.iter().find(|(foreign, _)| foreign.contains(&text)).map(|(_, ours)| *ours)
}

pub(super) fn operator(context: &ErrorContext) -> Option<Diagnostic> {
    let found = context.found?.text;
    let replace = |ours: &str| {
        context
            .report(format!("`{found}` is written `{ours}` here"), format!("expected `{ours}`"))
            .help(format!("write `{ours}` in its place"))
            .write(ours)
    };
    // pest may have taken the first half of `**` for an operator.
    let between_values = context.follows_a_value()
        && (context.expects(Rule::operator) || context.expects_a_value())
        && (context.found?.kind == Kind::Symbol || context.next.is_some_and(|next| !matches!(next.text, "," | ":")));
    let spaced = |first: &str, both: Span| {
        context
            .report(format!("`{first}=` has a blank inside it"), "unexpected")
            .help(format!("write `{first}=`"))
            .replace(both, format!("{first}="))
    };
    Some(match (found, translation(found)) {
        ("=", _) if matches!(context.back(1), "<" | ">") => {
            spaced(context.back(1), context.span_back().to(context.span()))
        }
        ("=" | "!", _) if context.next_text() == "=" => spaced(found, context.span_with_next()),
        ("is", _) if between_values && context.next_text() == "not" => context
            .report("`is not` is written `!=` here", "expected `!=`")
            .help("write `!=` in its place")
            .replace(context.span_with_next(), "!="),
        ("is", _) if between_values && context.next_text() == "in" => {
            context.report("`is in` is written `in` here", "remove this").help("write `a in list`").remove()
        }
        ("not", _) if between_values => context
            .report("`not` does not compare two values", "expected `!=` or `not in`")
            .help("write `a != b`, or `a not in list`")
            .write("!=")
            .write("not in"),
        ("==" | ":=" | ":", _) if context.expects(Rule::equals) => context
            .with_sample(context.report(format!("a name gets its value with `=`, not `{found}`"), "expected `=`"))
            .write("="),
        ("=" | ":" | "of" | "from", _) if context.expects(Rule::in_) => context
            .with_sample(context.report(format!("expected `in`, but found `{found}`"), "expected `in`"))
            .write("in"),
        ("=", _)
            if between_values
                && matches!(context.opening, "moves" | "slide")
                && !context.earlier.iter().any(|token| matches!(token.text, "if" | "set" | "weight")) =>
        {
            context
                .report("a move changes a track with `set`", "unexpected")
                .help("write `set` before it, as in `moves right set t = t + 1`")
                .replace(context.span_back().before(), "set ")
        }
        ("=", _) if between_values => context
            .report("`=` does not compare", "expected `==`")
            .help("write `==` to test whether two values are equal")
            .write("=="),
        ("..=", _) if context.expects_a_value() => replace("..").help("a range already includes both of its ends"),

        (_, Some(ours)) if between_values => replace(ours),
        ("!", _) if context.next_text() == "in" => replace("not"),
        ("!", _) if context.expects_a_value() => replace("not"),
        ("!", _) => {
            context.report("`!` is not an operator", "unexpected").help("\"not equal\" is `!=`; there is no factorial")
        }
        ("+", _) if context.expects_a_value() => context
            .report("a value cannot begin with `+`", "unexpected")
            .help("remove it: a positive number has no sign")
            .remove(),
        (";", _) if context.bracket.is_some() => replace(","),
        (";", _) => context
            .report("a statement does not end with `;`", "unexpected")
            .help(match context.next {
                Some(_) => "write one statement a line, and commas between the items of one",
                None => "remove the `;`",
            })
            .write(context.next.is_none().then_some("")),
        _ => {
            let (_, help) = FOREIGN.iter().find(|(foreign, _)| foreign.contains(&found))?;
            context.report(format!("`{found}` has no meaning here"), "unexpected").help(*help).write(match found {
                "&" if between_values => Some("and"),
                "|" if between_values => Some("or"),
                "~" if between_values => Some(".."),
                "elif" | "elsif" | "elseif" => Some("else if"),
                "$" | "@" => Some(""),
                _ => None,
            })
        }
    })
}
