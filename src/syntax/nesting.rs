//! The limit on nesting, held before pest recurses.

use super::lexer::{Kind, tokens};
use super::parser::Parser;
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};

pub(super) const MAX_NESTING: usize = 200;

/// A form that is open, and what it waits for.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Bracket,
    Then,
    Else,
    /// The tail of an `else` or a `where`, which ends with whatever surrounds it.
    Tail,
}

/// Counts the tokens, and refuses a text whose brackets, `if`s and `where`s nest too deeply for pest.
///
/// Prefixes and `^` are flat in the grammar; they are counted as the tree is built.
pub(super) fn count_tokens(parser: Parser) -> Fallible<u64> {
    let (mut open, mut count, mut after_a_value) = (Vec::new(), 0, false);
    for token in tokens(parser.text) {
        let mut close_tails = || while open.pop_if(|form| *form == Open::Tail).is_some() {};
        match (token.kind, token.text) {
            (Kind::Open, _) => open.push(Open::Bracket),
            (Kind::Close, _) => while open.pop().is_some_and(|form| form != Open::Bracket) {},
            (_, "where") => open.push(Open::Tail),
            (_, "if") if !after_a_value => open.push(Open::Then),
            (_, "," | "if" | "for" | "weight" | "set" | "over") => close_tails(),
            (_, "then" | "else") => {
                close_tails();
                match open.last_mut() {
                    Some(form @ Open::Then) => *form = Open::Else,
                    Some(form @ Open::Else) => *form = Open::Tail,
                    _ => {}
                }
            }
            _ => {}
        }
        if open.len() > MAX_NESTING {
            return Err(too_deep(parser.span(token.bytes())));
        }
        after_a_value = token.ends_a_value();
        count += 1;
    }
    Ok(count)
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(Code::Nesting, format!("this expression nests more than {MAX_NESTING} levels deep"))
        .at(span, format!("level {} begins here", MAX_NESTING + 1))
        .help("brackets, `-`, `not`, `if` and `^` each add a level; give the inner parts names with `let`")
}
