//! Runs the grammar's `spec` over a text, a window at a time, so that pest never holds the match of a whole file.

use super::lexer::{Kind, tokens};
use super::lossless::TreeBuilder;
use super::origin::Origin;
use super::parser::Parser;
use super::session::{Pair, Rule, Session};
use super::tree::{Statement, StatementKind};
use super::window::Window;
use super::{Parsed, broken, mistake, words};
use crate::diagnostic::{Diagnostic, Fallible, Span};

/// The tokens of a window, unless one statement needs more.
pub(super) const WINDOW_TOKENS: u64 = 4096;

/// Adds the statements and mistakes of `text` to `parsed`, and fails at a limit.
pub(super) fn parse(
    text: &str,
    session: &Session,
    parsed: &mut Parsed,
    mut tree: Option<&mut TreeBuilder>,
) -> Fallible<()> {
    let origin = Origin::whole(0);
    let whole = Parser::new(text, &origin, session);
    let (mut start, mut least_tokens) = (0, WINDOW_TOKENS);

    while start < text.len() && parsed.is_whole() {
        let window = Window::open(whole.part(start..text.len()), least_tokens)?;
        let parser = whole.part(start..start + window.length);
        let is_final = start + window.length == text.len() && window.too_deep.is_none();
        let mut parts = session.run(Rule::spec, parser.text, window.tokens)?.expect("every text is a `spec`");

        // The last statement may go on past the window, so the next window begins with it.
        let (mut statement, mut has_advanced) = (parts.required(), false);
        while let Some(next) = parts.next().filter(|next| is_final || next.as_rule() != Rule::EOI) {
            if !std::mem::replace(&mut has_advanced, true) {
                session.keep_terms(window.tokens, window.length)?;
            }
            if let Some(tree) = &mut tree {
                tree.add_statement(statement.clone(), start)?;
            }
            add_statement(parser, std::mem::replace(&mut statement, next.clone()), &next, parsed)?;
        }

        if has_advanced || is_final {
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

fn add_statement<'a>(parser: Parser<'a>, pair: Pair<'a>, next: &Pair, parsed: &mut Parsed) -> Fallible<()> {
    // With its place in the list, even a statement of one word takes as much room as a few terms.
    parser.session.keep_terms(4, 0)?;
    let span = parser.extent(&pair);
    let start = pair.as_span().start();
    let written = parser.part(start..start + span.bytes().len());

    let kind = if pair.as_rule() != Rule::broken_statement {
        parser.statement(pair)
    } else if is_left_over(written.text, parsed) {
        return Ok(());
    } else {
        Err(explain(written.followed_by(first_word(parser, next))))
    };

    let kind = kind.or_else(|mistake| {
        parsed.add_mistake(mistake)?;
        let opening = words::opening_of(written.text).map(|(opening, _)| opening);
        broken::salvage(written, opening)
    })?;
    parsed.spec.statements.push(Statement { kind, span });
    Ok(())
}

/// Whether this line only carries on the mistake above it, as the rows of a map without its quotes do.
fn is_left_over(line: &str, parsed: &Parsed) -> bool {
    let follows_a_mistake =
        parsed.spec.statements.last().is_some_and(|last| matches!(last.kind, StatementKind::Broken(_)));
    follows_a_mistake && tokens(line).next().is_some_and(|first| first.kind != Kind::Word)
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
        .and_then(|window| statement.session.run(Rule::lone_statement, statement.text, window.tokens));
    match outcome {
        Ok(Err(stop)) => mistake::explain(statement.part(length..statement.text.len()), opening, stop.after(length)),
        Ok(Ok(_)) => mistake::unknown_statement(statement),
        Err(limit) => limit,
    }
}
