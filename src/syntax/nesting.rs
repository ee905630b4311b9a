//! The limit on nesting, held before pest recurses.

use super::lexer::{Kind, Token};
use crate::diagnostic::{Code, Diagnostic, Span};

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

/// Follows the brackets, `if`s and `where`s of a text, which are all that pest recurses on.
///
/// Prefixes and `^` are flat in the grammar; they are counted as the terms are built.
#[derive(Default)]
pub(super) struct Nesting {
    open: Vec<Open>,
    after_a_value: bool,
}

impl Nesting {
    pub fn is_too_deep_after(&mut self, token: Token) -> bool {
        match (token.kind, token.text) {
            (Kind::Open, _) => self.open.push(Open::Bracket),
            (Kind::Close, _) => while self.open.pop().is_some_and(|form| form != Open::Bracket) {},
            (_, "where") => self.open.push(Open::Tail),
            (_, "if") if !self.after_a_value => self.open.push(Open::Then),
            (_, "," | "if" | "for" | "weight" | "set" | "over") => self.close_tails(),
            (_, "then" | "else") => {
                self.close_tails();
                match self.open.last_mut() {
                    Some(form @ Open::Then) => *form = Open::Else,
                    Some(form @ Open::Else) => *form = Open::Tail,
                    _ => {}
                }
            }
            _ => {}
        }
        self.after_a_value = token.ends_a_value();
        self.open.len() > MAX_NESTING
    }

    fn close_tails(&mut self) {
        while self.open.pop_if(|form| *form == Open::Tail).is_some() {}
    }
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(Code::Nesting, format!("this expression nests more than {MAX_NESTING} levels deep"))
        .at(span, format!("level {} begins here", MAX_NESTING + 1))
        .help("brackets, `-`, `not`, `if` and `^` each add a level; give the inner parts names with `let`")
}
