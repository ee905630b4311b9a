//! Repairs that change a statement in more than one place.

use super::{ErrorContext, in_ascii};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::lexer::{Kind, LINE_ENDS, Token, tokens};

/// The tokens after an opening bracket that are in no further one, up to the bracket that closes it.
fn within<'a>(context: &ErrorContext<'a>, from: usize) -> Vec<Token<'a>> {
    let (mut depth, mut inside) = (0, Vec::new());
    for token in tokens(context.parser.text).skip_while(|token| token.start < from) {
        if depth == 0 {
            inside.push(token);
        }
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        if depth < 0 {
            break;
        }
    }
    inside
}

fn point(context: &ErrorContext, offset: usize) -> Span {
    context.parser.span(offset..offset)
}

/// Puts what the open bracket holds into a second pair: `a[i, j]` becomes `a[(i, j)]`.
pub(super) fn nest(context: &ErrorContext, report: Diagnostic, [open, close]: [&str; 2]) -> Diagnostic {
    let Some((outer, _)) = context.bracket else { return report };
    match within(context, outer.end()).last().filter(|last| last.kind == Kind::Close) {
        Some(last) => report.rewrite(
            format!("Put it in `{open}…{close}`"),
            [(point(context, outer.end()), open), (point(context, last.start), close)],
        ),
        None => report,
    }
}

/// `a if c else b` becomes `if c then a else b`.
pub(super) fn condition_first(context: &ErrorContext, report: Diagnostic) -> Diagnostic {
    let level = within(context, context.bracket.map_or(0, |(open, _)| open.end()));
    let parts = || {
        let found = context.found?;
        let otherwise = level.iter().position(|token| token.text == "else" && token.start >= found.start)?;
        let condition = level[..otherwise].iter().rposition(|token| token.text == "if")?;
        let ends_a_part = |token: &Token| matches!(token.text, "," | "=" | "then" | "else" | "weight" | "by");
        let value = level[..condition].iter().rposition(ends_a_part).map_or(0, |end| end + 1);
        (value < condition).then(|| (level[value].start, level[condition], level[otherwise].start))
    };
    let Some((start, word, end)) = parts() else { return report };

    let text = context.parser.text;
    let (value, condition) = (text[start..word.start].trim_end(), text[word.end()..end].trim());
    // Moving a comment or a line end would change where the statement ends.
    if text[start..end].contains(LINE_ENDS) {
        return report;
    }
    report.rewrite(
        "Put the condition first",
        [(context.parser.span(start..end), format!("if {condition} then {value} "))],
    )
}

/// Straightens the curly quote at `start`, and the next one on its line.
pub(super) fn straighten(context: &ErrorContext, report: Diagnostic, start: usize, quote: &str) -> Diagnostic {
    let line = context.parser.text[start..].split(LINE_ENDS).next().unwrap_or_default();
    let is_such_a_quote = |mark: &str| mark == quote || in_ascii(mark).is_some_and(|plain| plain == quote);
    let marks = line.match_indices(|_| true).filter(|(_, mark)| is_such_a_quote(mark)).take(2);
    let edits: Vec<_> =
        marks.map(|(at, mark)| (context.parser.span(start + at..start + at + mark.len()), quote)).collect();
    if edits.len() == 2 { report.rewrite("Write straight quotes", edits) } else { report }
}
