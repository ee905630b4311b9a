//! Gives a piece of text to pest, within the budget.

use std::cell::RefCell;
use std::ops::Range;

use pest::Parser as _;
use pest::error::{ErrorVariant, InputLocation};

use super::mistake;
use super::nesting::{MAX_NESTING, count_tokens, too_deep};
use super::origin::{Origin, Unquoted};
use super::tree::Name;
use crate::diagnostic::{Fallible, Span};
use crate::host::{Budget, Reservation};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/ways.pest"]
struct Grammar;

pub(super) type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// Upper estimates of what one token takes in pest's queue, and then in the tree.
const QUEUE_BYTES: u64 = 100;
const TREE_BYTES: u64 = 60;

/// What all the pieces of one spec share.
pub(super) struct Session {
    budget: Budget,
    tree: RefCell<Reservation>,
}

impl Session {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), tree: RefCell::new(budget.empty_reservation("the parsed spec")) }
    }

    /// Counts memory that the tree keeps, and checks the time.
    pub fn keep(&self, bytes: u64) -> Fallible<()> {
        self.budget.check_time()?;
        self.tree.borrow_mut().grow(bytes)
    }
}

/// A piece of text, and how deep in an expression its reader is.
#[derive(Clone, Copy)]
pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub session: &'a Session,
    /// The statement that began before this text was finished.
    pub interrupted_by: Option<Span>,
    origin: &'a Origin,
    /// Where `text` begins in the text that `origin` describes.
    offset: usize,
    depth: usize,
}

/// The parts that a rule matched, taken in order.
pub(super) struct Parts<'a> {
    pairs: pest::iterators::Pairs<'a, Rule>,
    _queue: Option<Reservation>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, origin: &'a Origin, session: &'a Session) -> Self {
        Self { text, session, interrupted_by: None, origin, offset: 0, depth: 0 }
    }

    pub fn part(self, bytes: Range<usize>) -> Self {
        Self { offset: self.offset + bytes.start, text: &self.text[bytes], ..self }
    }

    pub fn followed_by(self, interrupted_by: Option<Span>) -> Self {
        Self { interrupted_by, ..self }
    }

    /// A parser for the inside of one of this text's strings.
    pub fn inside(self, string: &'a Unquoted) -> Self {
        Self { depth: self.depth, ..Self::new(&string.text, &string.origin, self.session) }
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
        self.origin.span(self.offset + bytes.start..self.offset + bytes.end)
    }

    pub fn span_of(self, pair: &Pair) -> Span {
        self.span(pair.as_span().start()..pair.as_span().end())
    }

    pub fn name(self, pair: &Pair) -> Name {
        Name { text: pair.as_str().to_owned(), span: self.span_of(pair) }
    }

    /// Matches the whole text with `rule`. It is the rest of a statement that has this `opening`.
    pub fn parse(self, rule: Rule, opening: &str) -> Fallible<Parts<'a>> {
        let tokens = count_tokens(self)?;
        self.session.keep((tokens + 4) * TREE_BYTES + self.text.len() as u64)?;
        let queue = self.session.budget.reserve(tokens * QUEUE_BYTES, "parsing this statement")?;
        match Grammar::parse(rule, self.text) {
            Ok(pairs) => Ok(Parts { pairs, _queue: Some(queue) }),
            Err(error) => {
                let (InputLocation::Pos(position) | InputLocation::Span((position, _))) = error.location;
                match error.variant {
                    ErrorVariant::ParsingError { positives, .. } => {
                        Err(mistake::explain(self, opening, position, &positives))
                    }
                    // pest gives up by itself only when the stack runs low.
                    ErrorVariant::CustomError { .. } => Err(too_deep(self.span(position..position))),
                }
            }
        }
    }
}

impl<'a> Parts<'a> {
    pub fn of(pair: Pair<'a>) -> Self {
        Self { pairs: pair.into_inner(), _queue: None }
    }

    pub fn peek(&self) -> Option<Pair<'a>> {
        self.pairs.peek()
    }

    /// The next part, which the grammar promises.
    pub fn required(&mut self) -> Pair<'a> {
        self.pairs.next().expect("the grammar has a part here")
    }

    /// The next part, if it is a `rule`.
    pub fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.peek().filter(|pair| pair.as_rule() == rule).map(|_| self.required())
    }

    /// What follows the next part, if that is this `token`.
    pub fn after(&mut self, token: Rule) -> Option<Pair<'a>> {
        self.optional(token).map(|_| self.required())
    }

    /// What follows the next part, a token that the grammar promises.
    pub fn after_token(&mut self) -> Pair<'a> {
        self.required();
        self.required()
    }

    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    /// All the parts from here on that are a `rule`.
    pub fn each<T>(&mut self, rule: Rule, mut build: impl FnMut(Pair<'a>) -> Fallible<T>) -> Fallible<Vec<T>> {
        let mut built = Vec::with_capacity(self.len());
        while let Some(pair) = self.optional(rule) {
            built.push(build(pair)?);
        }
        Ok(built)
    }
}
