//! A text that is being parsed, and the parts that the grammar found in it.

use std::ops::Range;

use pest::iterators::Pairs;

use super::lexer::tokens;
use super::matcher::{BUILDING_WORK, Matcher, Pair, Rule};
use super::nesting::{MAX_NESTING, too_deep};
use super::origin::{Origin, Unquoted};
use super::tree::Name;
use crate::diagnostic::{Fallible, Span};
use crate::host::Reservation;

/// A piece of text, where it stands in its source, and how deep in an expression its reader is.
#[derive(Clone, Copy)]
pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub matcher: &'a Matcher,
    /// The first word of the statement after this text.
    pub next_statement: Option<Span>,
    origin: &'a Origin,
    /// Where `text` begins in the text that `origin` describes. It is negative if words were put before that.
    offset: isize,
    depth: usize,
}

/// The parts that a rule matched, taken in order. Line breaks are left out.
pub(super) struct Parts<'a> {
    pairs: Pairs<'a, Rule>,
    _queue: Option<Reservation>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, origin: &'a Origin, matcher: &'a Matcher) -> Self {
        Self { text, matcher, next_statement: None, origin, offset: 0, depth: 0 }
    }

    pub fn part(self, bytes: Range<usize>) -> Self {
        Self { offset: self.offset + bytes.start as isize, text: &self.text[bytes], ..self }
    }

    pub fn followed_by(self, next_statement: Option<Span>) -> Self {
        Self { next_statement, ..self }
    }

    /// A parser for `copy`, which has `added` bytes of its own and then this text, with every token in its place.
    pub fn of_copy(self, copy: &'a str, added: usize) -> Self {
        Self { text: copy, offset: self.offset - added as isize, ..self }
    }

    /// A parser for the inside of one of this text's strings.
    pub fn inside(self, string: &'a Unquoted) -> Self {
        Self { depth: self.depth, ..Self::new(&string.text, &string.origin, self.matcher) }
    }

    /// One level further in, for the form that begins at `opening`.
    pub fn deeper(self, opening: &Pair) -> Fallible<Self> {
        if self.depth == MAX_NESTING {
            let start = opening.as_span().start();
            return Err(too_deep(self.span(start..start + 1)));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    pub fn span(self, bytes: Range<usize>) -> Span {
        self.origin.span(bytes.start.saturating_add_signed(self.offset)..bytes.end.saturating_add_signed(self.offset))
    }

    pub fn span_of(self, pair: &Pair) -> Span {
        self.span(pair.as_span().start()..pair.as_span().end())
    }

    pub fn name(self, pair: &Pair) -> Name {
        Name { text: pair.as_str().to_owned(), span: self.span_of(pair) }
    }

    /// The text that a pair takes up, without the blanks and comments that pest leaves at its end.
    pub fn extent(self, pair: &Pair) -> Span {
        let start = pair.as_span().start();
        self.span(start..start + tokens(pair.as_str()).last().map_or(0, |last| last.end()))
    }

    /// Builds all the next parts that are a `rule`.
    pub fn each<T>(
        self,
        parts: &mut Parts<'a>,
        rule: Rule,
        build: fn(Self, Pair<'a>) -> Fallible<T>,
    ) -> Fallible<Vec<T>> {
        let (mut built, mut meter) = (Vec::with_capacity(parts.pairs.len()), self.matcher.budget.meter());
        while let Some(pair) = parts.optional(rule) {
            meter.spend(BUILDING_WORK + pair.as_str().len() as u64)?;
            built.push(build(self, pair)?);
        }
        Ok(built)
    }
}

impl<'a> Parts<'a> {
    pub fn new(pairs: Pairs<'a, Rule>, queue: Option<Reservation>) -> Self {
        let mut parts = Self { pairs, _queue: queue };
        parts.skip_line_breaks();
        parts
    }

    pub fn of(pair: Pair<'a>) -> Self {
        Self::new(pair.into_inner(), None)
    }

    pub fn peek(&self) -> Option<Pair<'a>> {
        self.pairs.peek()
    }

    /// The next part, which the grammar promises.
    pub fn required(&mut self) -> Pair<'a> {
        self.next().expect("the grammar has a part here")
    }

    /// The next part, if it is a `rule`.
    pub fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.peek().filter(|pair| pair.as_rule() == rule).map(|_| self.required())
    }

    /// What follows the next part, if that is a token of this `rule`.
    pub fn after(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.optional(rule).map(|_| self.required())
    }

    /// What follows the next part, a token that the grammar promises.
    pub fn after_token(&mut self) -> Pair<'a> {
        self.required();
        self.required()
    }

    fn skip_line_breaks(&mut self) {
        while self.peek().is_some_and(|pair| matches!(pair.as_rule(), Rule::line_break | Rule::line_ends)) {
            self.pairs.next();
        }
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        let pair = self.pairs.next();
        self.skip_line_breaks();
        pair
    }
}
