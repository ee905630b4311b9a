//! Calls pest within the budget.

use std::cell::RefCell;
use std::time::Duration;

use pest::Parser as _;
use pest::error::{ErrorVariant, InputLocation};

use super::lexer::all_tokens;
use super::parser::Parts;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::host::{Budget, Reservation};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/ways.pest"]
struct Grammar;

pub(super) type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// The work on one token: to find it by hand, to match it with pest, and to build its term.
pub(super) const LEXING_WORK: u64 = 20;
const MATCHING_WORK: u64 = 300;
pub(super) const BUILDING_WORK: u64 = 100;

/// Upper estimates of what one token takes in pest's queue, and then as a term.
const QUEUE_BYTES: u64 = 100;
const TERM_BYTES: u64 = 60;

/// pest is timed on this many tokens of a long text.
const SAMPLE_TOKENS: usize = 1 << 16;
/// How long a call of pest may run past the timeout.
const GRACE: Duration = Duration::from_millis(500);

/// What all the texts of one spec share.
pub(super) struct Matcher {
    pub budget: Budget,
    kept: RefCell<Reservation>,
}

/// Where a text stops matching, and the rules that would have let it go on.
#[derive(Debug)]
pub(super) struct Stop {
    pub position: usize,
    pub expected: Vec<Rule>,
}

impl Stop {
    /// The same place in the text that lacks the first `length` bytes.
    pub fn after(self, length: usize) -> Self {
        Self { position: self.position.saturating_sub(length), ..self }
    }
}

impl Matcher {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), kept: RefCell::new(budget.empty_reservation("the parsed spec")) }
    }

    /// Counts memory that the spec keeps, and the work of filling it.
    pub fn keep(&self, bytes: u64) -> Fallible<()> {
        self.kept.borrow_mut().grow(bytes)?;
        self.budget.spend(bytes)
    }

    /// The same for the terms of a text with this many tokens and bytes.
    pub fn keep_terms(&self, tokens: u64, length: usize) -> Fallible<()> {
        // The statement that holds them takes as much as three more.
        self.keep((tokens + 3) * TERM_BYTES + length as u64)
    }

    /// Matches a [`Window`](super::window::Window) of this many tokens. The outer error is a limit.
    pub fn run<'a>(&self, rule: Rule, text: &'a str, tokens: u64) -> Fallible<Result<Parts<'a>, Stop>> {
        // Besides its queue, pest keeps the offset of every line.
        let lines = text.bytes().filter(|byte| *byte == b'\n').count();
        let bytes = tokens * QUEUE_BYTES + (lines * size_of::<usize>()) as u64;
        let queue = self.budget.reserve(bytes, "parsing this statement")?;
        self.refuse_if_too_slow(rule, text)?;

        let outcome = Grammar::parse(rule, text);
        self.budget.spend(tokens * MATCHING_WORK)?;
        let error = match outcome {
            Ok(pairs) => return Ok(Ok(Parts::new(pairs, Some(queue)))),
            Err(error) => error,
        };

        let (InputLocation::Pos(position) | InputLocation::Span((position, _))) = error.location;
        match error.variant {
            ErrorVariant::ParsingError { positives, .. } => Ok(Err(Stop { position, expected: positives })),
            // Later versions of pest watch the stack, and a program may have limited its calls.
            ErrorVariant::CustomError { message } => {
                Err(Diagnostic::new(Code::Nesting, format!("the parser gave up: {message}")))
            }
        }
    }

    /// pest cannot be interrupted, and one statement of many megabytes takes it seconds. So it is timed on the start
    /// of a long text, and a timeout that would come while it runs is reported before.
    fn refuse_if_too_slow(&self, rule: Rule, text: &str) -> Fallible<()> {
        if text.len() < 4 * SAMPLE_TOKENS || self.budget.time_left().is_none() {
            return Ok(());
        }
        let mut rest = all_tokens(text);
        let Some(sample_end) = rest.nth(SAMPLE_TOKENS) else { return Ok(()) };
        let mut samples = 1;
        while rest.nth(SAMPLE_TOKENS).is_some() {
            self.budget.spend(SAMPLE_TOKENS as u64 * LEXING_WORK)?;
            samples += 1;
        }

        let before = self.budget.time_left().unwrap_or_default();
        drop(Grammar::parse(rule, &text[..sample_end.start]));
        self.budget.spend(SAMPLE_TOKENS as u64 * MATCHING_WORK)?;
        let left = self.budget.time_left().unwrap_or_default();

        // Building the terms, or the report, takes about as long again.
        if before.saturating_sub(left) * 2 * samples <= left.saturating_add(GRACE) {
            return Ok(());
        }
        Err(Diagnostic::new(Code::Timeout, "a statement is too long to parse within the time limit")
            .help("raise `--timeout`, or move its data to an input file and take it with `read`"))
    }
}
