//! Texts that hold less than a spec: a string in TOML, a `--set`, and the braces in a printed text.

use super::lexer::{Kind, all_tokens};
use super::matcher::Rule;
use super::mistake;
use super::parser::{Parser, Parts};
use super::statement::Head;
use super::tree::{Name, StatementKind, Term, Track};
use super::window::Window;
use crate::diagnostic::Fallible;

impl Parser<'_> {
    /// The statement that has these opening words and then this text.
    pub(super) fn rest_of(self, opening: &str) -> Fallible<StatementKind> {
        self.fragment(Rule::lone_statement, opening, |parser, mut parts| parser.statement(parts.required()))
    }

    pub(super) fn lone_definition(self) -> Fallible<(Name, Term)> {
        self.fragment(Rule::lone_definition, "param", |parser, mut parts| parser.definition(&mut parts))
    }

    pub(super) fn lone_head(self) -> Fallible<Head> {
        self.fragment(Rule::lone_head, "let", |parser, mut parts| Ok(parser.head(&mut parts)))
    }

    /// A track's first value or its choice of them, and what follows its `then`.
    pub(super) fn lone_updates(self) -> Fallible<Track> {
        self.fragment(Rule::lone_updates, "track", |parser, mut parts| parser.track(&mut parts))
    }

    /// The cells or offsets of a statement with these opening words.
    pub(super) fn lone_expressions(self, opening: &str) -> Fallible<Vec<Term>> {
        self.fragment(Rule::lone_expressions, opening, |parser, mut parts| parser.expressions(parts.required()))
    }

    pub(super) fn lone_expression(self) -> Fallible<Term> {
        self.fragment(Rule::lone_expression, "", |parser, mut parts| parser.expression(parts.required()))
    }

    /// Matches the whole text with `rule`. A mistake is worded as one in a statement with this `opening`.
    fn fragment<T>(
        self,
        rule: Rule,
        opening: &str,
        build: for<'b> fn(Parser<'b>, Parts<'b>) -> Fallible<T>,
    ) -> Fallible<T> {
        let window = Window::open(self, u64::MAX)?;
        window.check_nesting()?;
        self.matcher.keep_terms(window.tokens, self.text.len())?;

        let mut line = if rule == Rule::lone_statement { format!("{opening} ") } else { String::new() };
        let added = line.len();
        push_as_one_line(self.text, &mut line);
        match self.matcher.run(rule, &line, window.tokens)? {
            Ok(parts) => build(self.of_copy(&line, added), parts),
            Err(stop) => Err(mistake::explain(self, opening, stop.after(added))),
        }
    }
}

/// No line end can end a fragment, so each becomes blanks, as do the comments that it would close.
fn push_as_one_line(text: &str, line: &mut String) {
    for token in all_tokens(text) {
        match token.kind {
            Kind::LineEnd | Kind::Comment => line.extend(std::iter::repeat_n(' ', token.text.len())),
            // Without the end of its line, this could run on to a later quote and match.
            Kind::Unclosed => return line.push_str(token.text),
            _ => line.push_str(token.text),
        }
    }
}
