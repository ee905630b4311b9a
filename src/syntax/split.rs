//! Cuts a spec into statements, so that each is parsed, and can fail, on its own.

use std::ops::Range;

use super::lexer::{Kind, Token, Tokens, tokens};
use super::words::{CONTINUING, opens_a_statement};

pub(super) struct Piece {
    pub bytes: Range<usize>,
    pub begins_with_a_word: bool,
    /// The first word of the next statement, if this one was not finished when that began.
    pub interrupted_by: Option<Range<usize>>,
}

pub(super) fn statements(text: &str) -> impl Iterator<Item = Piece> {
    let mut rest = tokens(text);
    let mut next = rest.next();
    std::iter::from_fn(move || {
        let first = next?;
        let (mut last, mut depth, mut interrupted_by) = (first, usize::from(first.kind == Kind::Open), None);
        loop {
            next = rest.next();
            let Some(token) = next else { break };
            if token.begins_a_line {
                // Another language's operator is a mistake, and a smaller one if the next line is not torn off.
                let goes_on = last.asks_for_more() || matches!(last.text, "&&" | "||" | "**" | "\\" | "，");
                if depth == 0 && !goes_on && !CONTINUING.contains(&token.text) {
                    break;
                }
                if can_only_be_a_statement(token, rest.clone()) {
                    interrupted_by = Some(token.bytes());
                    break;
                }
            }
            match token.kind {
                Kind::Open => depth += 1,
                Kind::Close => depth = depth.saturating_sub(1),
                _ => {}
            }
            last = token;
        }
        Some(Piece { bytes: first.start..last.end(), begins_with_a_word: first.kind == Kind::Word, interrupted_by })
    })
}

/// A statement word may be a declared name, but a name is never followed by a value, and no function has such a name.
fn can_only_be_a_statement(first: Token, mut rest: Tokens) -> bool {
    opens_a_statement(first.text)
        && rest
            .next()
            .is_some_and(|second| !second.begins_a_line && (second.is_value() || matches!(second.text, "(" | "where")))
}
