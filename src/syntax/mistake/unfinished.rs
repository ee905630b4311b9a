//! Quotes and brackets that are never closed, and statements that stop short.

use super::{ErrorContext, in_ascii, rewrites};
use crate::diagnostic::Diagnostic;
use crate::syntax::lexer::Kind;
use crate::syntax::matcher::Rule;
use crate::syntax::syntax_error;

pub(super) fn quote(context: &ErrorContext) -> Option<Diagnostic> {
    let token = context.found.filter(|token| token.kind == Kind::Unclosed)?;
    let quote = if token.text.starts_with("\"\"\"") { "\"\"\"" } else { &token.text[..1] };
    let inside = &token.text[quote.len()..];
    let help = match quote {
        "\"\"\"" => "put `\"\"\"` on a line of its own after the last row".to_owned(),
        "'" if inside.starts_with("\\'") => "a backslash is written twice: `'\\\\'`".to_owned(),
        "'" if inside.starts_with(|c: char| c.is_ascii_digit()) && context.follows_a_value() => {
            "digits are grouped with `_`, as in `1_000_000`".to_owned()
        }
        _ if in_ascii(inside).is_some_and(|plain| plain.matches(quote).count() > inside.matches(quote).count()) => {
            format!("the quote at its end is a curly one; write a straight `{quote}`")
        }
        "'" => "a character is written between two single quotes, as in `'#'`".to_owned(),
        _ => "add `\"` at its end; a text of several lines begins and ends with `\"\"\"`".to_owned(),
    };
    let span = context.parser.span(token.start..token.start + quote.len());
    let label = format!("expected a second `{quote}` after this");
    let report = syntax_error(format!("this `{quote}` is never closed"), span, label).help(help);
    let report = rewrites::straighten(context, report, token.start, quote);
    let end = token.start + token.text.trim_end().len();
    let lacks_its_end = report.suggestions.is_empty()
        && !inside.trim_end().ends_with('\\')
        && (quote == "\"" || quote == "'" && inside.trim_end().chars().count() == 1);
    Some(if lacks_its_end { report.replace(context.parser.span(end..end), quote) } else { report })
}

pub(super) fn bracket(context: &ErrorContext) -> Option<Diagnostic> {
    let (found, closes) = (context.text(), context.found.is_some_and(|token| token.kind == Kind::Close));
    let Some((open, _)) = context.bracket else {
        let opener = if found == ")" { "(" } else { "[" };
        return (closes && !context.expects_a_value()).then(|| {
            context
                .report(format!("this `{found}` closes nothing"), format!("no `{opener}` is open here"))
                .help(format!("remove it, or add the `{opener}` that it belongs to"))
                .remove()
        });
    };

    let (opener, closer) = (open.text, if open.text == "(" { ")" } else { "]" });
    if (closes || found == "}") && found != closer {
        let range = context.back(2) == ".." && found == ")";
        let help = if range {
            "a range includes both ends and needs no brackets, as in `0..n - 1`"
        } else {
            "close the brackets in the order opposite to their opening"
        };
        let report =
            context.report(format!("expected `{closer}`, but found `{found}`"), format!("expected `{closer}`"));
        return Some(
            report
                .at(context.span_of(open), format!("to close this `{opener}`"))
                .help(help)
                .write((!range).then_some(closer)),
        );
    }

    let left_behind = context.found.is_none_or(|token| token.begins_a_line && !is_closed_later(context));
    left_behind.then(|| {
        let end = context.earlier.first().map_or(0, |last| last.end());
        syntax_error(format!("this `{opener}` is never closed"), context.span_of(open), "opened here")
            .at(context.parser.span(end..end), format!("expected `{closer}`"))
            .help(format!("add the missing `{closer}`"))
            .replace(context.parser.span(end..end), closer)
    })
}

fn is_closed_later(context: &ErrorContext) -> bool {
    let rest = &context.parser.text[context.found.map_or(0, |token| token.start)..];
    let mut depth = 1;
    crate::syntax::lexer::tokens(rest).any(|token| {
        depth += i64::from(token.kind == Kind::Open) - i64::from(token.kind == Kind::Close);
        depth == 0
    })
}

/// A comma or an operator with nothing after it.
pub(super) fn statement(context: &ErrorContext) -> Option<Diagnostic> {
    let last = *context.earlier.first()?;
    if context.found.is_some_and(|token| token.kind != Kind::Close && token.text != ",") && last.text != ".." {
        return None;
    }

    let (text, span) = (last.text, context.span_of(last));
    let report = match text {
        ".." if context.expects_a_value() && !context.expects(Rule::EOI) && !context.expects(Rule::going) => {
            syntax_error("this range has no end", span, "expected a value after `..`")
                .help("give its last value; a range may lack an end only in `grid`, `read` and `length`")
        }
        "," => syntax_error("nothing follows this comma", span, "expected another item after it")
            .help("remove the comma")
            .remove(),
        "==" | "!=" => syntax_error(format!("a value is missing after `{text}`"), span, "expected a value after this")
            .help("complete the comparison; a bare `#` begins a comment, and the character is `'#'`"),
        _ if last.asks_for_more() && context.expects_a_value() => {
            syntax_error(format!("a value is missing after `{text}`"), span, "expected a value after this")
                .help(format!("complete the expression, or remove the `{text}`"))
                .write((!matches!(text, "=" | "then" | "else" | "in")).then_some(""))
        }
        _ => return None,
    };

    Some(match context.parser.next_statement.filter(|_| context.found.is_none() && last.asks_for_more()) {
        Some(next) => report.at(next, "this begins a new statement"),
        None => report,
    })
}
