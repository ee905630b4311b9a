//! The tree as a flat list of tokens, each of which knows where it stands.

use super::Document;
use crate::syntax::lexer::{Kind, Token, all_tokens};
use crate::syntax::words::{is_reserved, opening_of};
use crate::syntax::{Node, Rule};

/// A token of the text, blanks and comments included.
#[derive(Clone, Copy)]
pub(super) struct Lexeme<'a> {
    pub token: Token<'a>,
    pub rule: Rule,
    pub parent: Node<'a>,
    /// None between statements, and in TOML.
    pub statement: Option<Node<'a>>,
}

impl Lexeme<'_> {
    pub fn is_trivia(&self) -> bool {
        matches!(self.token.kind, Kind::Blank | Kind::LineEnd | Kind::Comment)
    }

    /// The opening words of its statement, and whether it is one of them.
    pub fn opening(&self, text: &str) -> Option<(&'static str, bool)> {
        let bytes = self.statement?.bytes();
        let (opening, length) = opening_of(&text[bytes.clone()])?;
        Some((opening, self.token.start < bytes.start + length))
    }

    /// Whether it is a word of the language where it stands. In a broken statement, only some can be told.
    pub fn is_keyword(&self, text: &str) -> bool {
        let Some(statement) = self.statement.filter(|_| self.token.kind == Kind::Word) else { return false };
        match statement.rule() {
            Rule::broken_statement => {
                is_reserved(self.token.text) || self.opening(text).is_some_and(|(_, is_in_it)| is_in_it)
            }
            _ => self.rule != Rule::name,
        }
    }
}

impl<'a> Document<'a> {
    /// They cover the text without a gap.
    pub(super) fn lexemes(self) -> impl Iterator<Item = Lexeme<'a>> {
        let mut open = vec![(self.tree, self.tree.children())];
        let leaves = std::iter::from_fn(move || {
            loop {
                let (parent, children) = open.last_mut()?;
                match (*parent, children.next()) {
                    (_, None) => drop(open.pop()),
                    (_, Some(node)) if node.children().next().is_some() => open.push((node, node.children())),
                    (parent, Some(leaf)) => return Some((leaf, parent, open.get(1).map(|(statement, _)| *statement))),
                }
            }
        });

        // A leaf is one token, unless it is a TOML spec or what follows a limit.
        leaves.flat_map(move |(leaf, parent, statement)| {
            all_tokens(&self.source.text[leaf.bytes()]).map(move |token| {
                let token = Token { start: leaf.bytes().start + token.start, ..token };
                Lexeme { token, rule: leaf.rule(), parent, statement }
            })
        })
    }
}
