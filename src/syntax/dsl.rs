//! Runs the grammar's `spec` over a text, a window at a time, so that pest never holds the match of a whole file.

use super::lexer::{Kind, Token, tokens};
use super::lossless::TreeBuilder;
use super::matcher::{Matcher, Pair, Rule};
use super::origin::Origin;
use super::parser::Parser;
use super::tree::{Statement, StatementKind};
use super::window::Window;
use super::{Parsed, broken, mistake, words};
use crate::diagnostic::{Diagnostic, Fallible, Span};

/// The tokens of a window, unless one statement needs more.
pub(super) const WINDOW_TOKENS: u64 = 4096;

/// Adds the statements and mistakes of `text` to `parsed`, and fails at a limit.
pub(super) fn parse(
    text: &str,
    matcher: &Matcher,
    parsed: &mut Parsed,
    mut tree: Option<&mut TreeBuilder>,
) -> Fallible<()> {
    let origin = Origin::whole(0);
    let whole = Parser::new(text, &origin, matcher);
    let byte_order_mark = text.len() - text.strip_prefix('\u{FEFF}').unwrap_or(text).len();
    let (mut start, mut least_tokens) = (byte_order_mark, WINDOW_TOKENS);

    while start < text.len() && parsed.is_whole() {
        let window = Window::open(whole.part(start..text.len()), least_tokens)?;
        let parser = whole.part(start..start + window.length);
        let is_final = start + window.length == text.len() && window.too_deep.is_none();
        let mut parts = matcher.run(Rule::spec, parser.text, window.tokens)?.expect("every text is a `spec`");

        // The last statement may go on past the window, so the next window begins with it.
        let (mut statement, mut has_advanced) = (parts.required(), is_final);
        while let Some(next) = parts.next().filter(|next| is_final || next.as_rule() != Rule::EOI) {
            if let Some(tree) = &mut tree {
                tree.add_statement(statement.clone(), start)?;
            }
            if statement.as_rule() == Rule::broken_statement {
                add_broken(whole, parser.extent(&statement), first_word(parser, &next), parsed)?;
            } else {
                add_statement(whole, parser, statement, parsed)?;
            }
            (statement, has_advanced) = (next, true);
        }

        if has_advanced {
            (start, least_tokens) = (start + statement.as_span().start(), WINDOW_TOKENS);
        } else {
            window.check_nesting()?;
            least_tokens = 2 * window.tokens;
        }
    }

    match tree {
        Some(tree) if start == text.len() => tree.add_tokens(start),
        _ => Ok(()),
    }
}

/// Builds a statement that the grammar matched in this `window` of the `whole` text. It can still be refused.
fn add_statement<'a>(whole: Parser, window: Parser<'a>, pair: Pair<'a>, parsed: &mut Parsed) -> Fallible<()> {
    let (count, length) = tokens(pair.as_str()).fold((0, 0), |(count, _), token| (count + 1, token.end()));
    window.matcher.keep_terms(count, length)?;
    let start = pair.as_span().start();
    let span = window.span(start..start + length);

    let statement = window.statement(pair).map(|kind| Statement { kind, span }).or_else(|mistake| {
        parsed.add_mistake(mistake)?;
        salvage(whole, span)
    })?;
    parsed.spec.statements.push(statement);
    Ok(())
}

fn add_broken(whole: Parser, span: Span, next_statement: Option<Span>, parsed: &mut Parsed) -> Fallible<()> {
    let written = whole.part(span.bytes()).followed_by(next_statement);
    match (parsed.spec.statements.last_mut(), tokens(written.text).next()) {
        // Such as the rows of a map without its quotes: what is left of the mistake above.
        (Some(Statement { kind: StatementKind::Broken(_), .. }), Some(first)) if first.kind != Kind::Word => {
            parsed.left_over += 1;
            return Ok(());
        }
        // The statement above lacks this part of itself, so it is not judged.
        (Some(above), Some(first)) if is_torn_off(first, whole.part(above.span.bytes()).text) => {
            *above = salvage(whole, above.span)?;
        }
        _ => {}
    }

    parsed.add_mistake(explain(written))?;
    parsed.spec.statements.push(salvage(whole, span)?);
    Ok(())
}

/// Whether a line that begins like this was written as more of the statement above. `//` is more likely a comment.
fn is_torn_off(first: Token, above: &str) -> bool {
    above.ends_with("..")
        || first.asks_for_more() && first.text != "//"
        || first.text == ".."
        || words::is_reserved(first.text)
}

fn salvage(whole: Parser, span: Span) -> Fallible<Statement> {
    let written = whole.part(span.bytes());
    let opening = words::opening_of(written.text).map(|(opening, _)| opening);
    Ok(Statement { kind: broken::salvage(written, opening)?, span })
}

fn first_word(parser: Parser, statement: &Pair) -> Option<Span> {
    let start = statement.as_span().start();
    tokens(statement.as_str()).next().map(|word| parser.span(start..start + word.end()))
}

/// Parses a broken statement by itself, where the grammar cannot recover, to learn where it stops and why.
fn explain(statement: Parser) -> Diagnostic {
    let Some((opening, length)) = words::opening_of(statement.text) else {
        return mistake::unknown_statement(statement);
    };
    let outcome = Window::open(statement, u64::MAX)
        .and_then(|window| statement.matcher.run(Rule::lone_statement, statement.text, window.tokens));
    match outcome {
        Ok(Err(stop)) => mistake::explain(statement.part(length..statement.text.len()), opening, stop.after(length)),
        Ok(Ok(_)) => mistake::unknown_statement(statement),
        Err(limit) => limit,
    }
}
