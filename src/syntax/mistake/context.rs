//! The tokens around the place where parsing stopped.

use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::lexer::{Kind, Token, tokens};
use crate::syntax::matcher::Rule;
use crate::syntax::parser::Parser;
use crate::syntax::{syntax_error, words};

/// How many tokens before the place are kept.
const LOOKBACK: usize = 32;

pub(super) struct ErrorContext<'a> {
    pub parser: Parser<'a>,
    /// The statement's opening words; empty for a lone expression.
    pub opening: &'a str,
    /// None at the end of the text.
    pub found: Option<Token<'a>>,
    pub next: Option<Token<'a>>,
    /// The latest tokens before `found`, the nearest first.
    pub earlier: Vec<Token<'a>>,
    /// The innermost bracket that is open, and whether it follows a value, as that of a call or an index does.
    pub bracket: Option<(Token<'a>, bool)>,
    pub expected: &'a [Rule],
}

impl<'a> ErrorContext<'a> {
    pub fn new(parser: Parser<'a>, opening: &'a str, position: usize, expected: &'a [Rule]) -> Self {
        let (mut earlier, mut brackets) = (std::collections::VecDeque::<Token>::new(), Vec::new());
        let mut rest = tokens(parser.text).peekable();
        while let Some(token) = rest.next_if(|token| token.end() <= position) {
            match token.kind {
                Kind::Open => brackets.push((token, earlier.front().is_some_and(Token::ends_a_value))),
                Kind::Close => brackets.truncate(brackets.len().saturating_sub(1)),
                _ => {}
            }
            earlier.push_front(token);
            earlier.truncate(LOOKBACK);
        }
        let (found, next) = (rest.next(), rest.next());
        Self { parser, opening, found, next, earlier: earlier.into(), bracket: brackets.pop(), expected }
    }

    /// The text that was found; empty at the end.
    pub fn text(&self) -> &'a str {
        self.found.map_or("", |token| token.text)
    }

    /// The text this many tokens back, from 1; empty before the first.
    pub fn back(&self, distance: usize) -> &'a str {
        self.earlier.get(distance - 1).map_or("", |token| token.text)
    }

    pub fn next_text(&self) -> &'a str {
        self.next.map_or("", |token| token.text)
    }

    pub fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    pub fn expects_a_value(&self) -> bool {
        let begins_a_value = [Rule::expressions, Rule::expression, Rule::bounds, Rule::list];
        begins_a_value.into_iter().any(|rule| self.expects(rule))
    }

    pub fn follows_a_value(&self) -> bool {
        self.earlier.first().is_some_and(Token::ends_a_value)
    }

    pub fn span_of(&self, token: Token) -> Span {
        self.parser.span(token.bytes())
    }

    /// The token that was found, or the point after the last one.
    pub fn span(&self) -> Span {
        let end = self.earlier.first().map_or(0, Token::end);
        self.parser.span(self.found.map_or(end..end, |token| token.bytes()))
    }

    /// The token that was found, together with the next.
    pub fn span_with_next(&self) -> Span {
        self.next.map_or(self.span(), |next| self.span().to(self.span_of(next)))
    }

    /// The token before the one that was found.
    pub fn span_back(&self) -> Span {
        self.earlier.first().map_or(self.span().before(), |last| self.span_of(*last))
    }

    pub fn report(&self, message: impl Into<String>, label: impl Into<String>) -> Diagnostic {
        syntax_error(message, self.span(), label)
    }

    /// Adds a sample of the statement as help.
    pub fn with_sample(&self, report: Diagnostic) -> Diagnostic {
        match words::sample(self.opening) {
            Some(sample) => report.help(format!("write it like {sample}")),
            None => report,
        }
    }
}
