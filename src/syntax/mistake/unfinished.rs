//! Quotes and brackets that are never closed, and statements that stop short.

use super::{Scene, in_ascii};
use crate::diagnostic::Diagnostic;
use crate::syntax::lexer::Kind;
use crate::syntax::syntax_error;

pub(super) fn quote(scene: &Scene) -> Option<Diagnostic> {
    let token = scene.found.filter(|token| token.kind == Kind::Unclosed)?;
    let quote = if token.text.starts_with("\"\"\"") { "\"\"\"" } else { &token.text[..1] };
    let inside = &token.text[quote.len()..];
    let help = match quote {
        "\"\"\"" => "put `\"\"\"` on a line of its own after the last row".to_owned(),
        "'" if inside.starts_with("\\'") => "a backslash is written twice: `'\\\\'`".to_owned(),
        "'" if inside.starts_with(|c: char| c.is_ascii_digit()) && scene.follows_a_value() => {
            "digits are grouped with `_`, as in `1_000_000`".to_owned()
        }
        _ if in_ascii(inside).is_some_and(|plain| plain.matches(quote).count() > inside.matches(quote).count()) => {
            format!("the quote at its end is a curly one; write a straight `{quote}`")
        }
        "'" => "a character is written between two single quotes, as in `'#'`".to_owned(),
        _ => "add `\"` at its end; a text of several lines begins and ends with `\"\"\"`".to_owned(),
    };
    let span = scene.parser.span(token.start..token.start + quote.len());
    Some(
        syntax_error(
            format!("this `{quote}` is never closed"),
            span,
            format!("expected a second `{quote}` after this"),
        )
        .help(help),
    )
}

pub(super) fn bracket(scene: &Scene) -> Option<Diagnostic> {
    let (found, closes) = (scene.text(), scene.found.is_some_and(|token| token.kind == Kind::Close));
    let Some((open, _)) = scene.bracket else {
        let opener = if found == ")" { "(" } else { "[" };
        return (closes && !scene.expects_a_value()).then(|| {
            scene
                .report(format!("this `{found}` closes nothing"), format!("no `{opener}` is open here"))
                .help(format!("remove it, or add the `{opener}` that it belongs to"))
        });
    };
    let (opener, closer) = (open.text, if open.text == "(" { ")" } else { "]" });
    if (closes || found == "}") && found != closer {
        let range = scene.back(2) == ".." && found == ")";
        let help = if range {
            "a range includes both ends and needs no brackets, as in `0..n - 1`"
        } else {
            "close the brackets in the order opposite to their opening"
        };
        let report = scene.report(format!("expected `{closer}`, but found `{found}`"), format!("expected `{closer}`"));
        return Some(report.at(scene.span_of(open), format!("to close this `{opener}`")).help(help));
    }
    let left_behind = scene.found.is_none_or(|token| token.begins_a_line && !is_closed_later(scene));
    left_behind.then(|| {
        let end = scene.earlier.first().map_or(0, |last| last.end());
        syntax_error(format!("this `{opener}` is never closed"), scene.span_of(open), "opened here")
            .at(scene.parser.span(end..end), format!("expected `{closer}`"))
            .help(format!("add the missing `{closer}`"))
    })
}

fn is_closed_later(scene: &Scene) -> bool {
    let rest = &scene.parser.text[scene.found.map_or(0, |token| token.start)..];
    let mut depth = 1;
    crate::syntax::lexer::tokens(rest).any(|token| {
        depth += i64::from(token.kind == Kind::Open) - i64::from(token.kind == Kind::Close);
        depth == 0
    })
}

/// A comma or an operator with nothing after it.
pub(super) fn statement(scene: &Scene) -> Option<Diagnostic> {
    let last = *scene.earlier.first()?;
    if scene.found.is_some_and(|token| token.kind != Kind::Close && token.text != ",") && last.text != ".." {
        return None;
    }
    let (text, span) = (last.text, scene.span_of(last));
    let report = match text {
        ".." if scene.expects_a_value()
            && !scene.expects(crate::syntax::parser::Rule::EOI)
            && !scene.expects(crate::syntax::parser::Rule::going) =>
        {
            syntax_error("this range has no end", span, "expected a value after `..`")
                .help("give its last value; a range may lack an end only in `grid`, `read` and `length`")
        }
        "," => {
            syntax_error("nothing follows this comma", span, "expected another item after it").help("remove the comma")
        }
        "==" | "!=" => syntax_error(format!("a value is missing after `{text}`"), span, "expected a value after this")
            .help("complete the comparison; a bare `#` begins a comment, and the character is `'#'`"),
        _ if last.asks_for_more() && scene.expects_a_value() => {
            syntax_error(format!("a value is missing after `{text}`"), span, "expected a value after this")
                .help(format!("complete the expression, or remove the `{text}`"))
        }
        _ => return None,
    };
    Some(match scene.parser.interrupted_by.filter(|_| scene.found.is_none()) {
        Some(next) => report.at(next, "this begins a new statement"),
        None => report,
    })
}
