//! A stretch of text that pest may be given at once: its size is known, and its nesting is bounded.

use super::lexer::tokens;
use super::matcher::LEXING_WORK;
use super::nesting::{Nesting, too_deep};
use super::parser::Parser;
use crate::diagnostic::{Fallible, Span};

pub(super) struct Window {
    /// In bytes. It never ends inside a token.
    pub length: usize,
    /// With one more for each line, whose break pest keeps too.
    pub tokens: u64,
    /// The last token, if the window ends because that nests too deeply.
    pub too_deep: Option<Span>,
}

impl Window {
    /// The start of the parser's text: at least this many tokens, and then up to the first token of a line that is
    /// likely to begin a statement. Whether it does is for the grammar to say.
    pub fn open(parser: Parser, least_tokens: u64) -> Fallible<Self> {
        let mut meter = parser.matcher.budget.meter();
        let (mut nesting, mut count, mut asks_for_more) = (Nesting::default(), 0, false);
        for token in tokens(parser.text) {
            meter.spend(LEXING_WORK)?;
            count += 1 + u64::from(token.begins_a_line);

            let too_deep = nesting.is_too_deep_after(token).then(|| parser.span(token.bytes()));
            if too_deep.is_some() || count >= least_tokens && token.begins_a_line && !asks_for_more {
                return Ok(Self { length: token.end(), tokens: count, too_deep });
            }
            asks_for_more = token.asks_for_more();
        }
        Ok(Self { length: parser.text.len(), tokens: count, too_deep: None })
    }

    /// Fails if nesting ended the window. That is an error only if the window holds one statement, since what a
    /// statement leaves open is counted against the next.
    pub fn check_nesting(&self) -> Fallible<()> {
        self.too_deep.map_or(Ok(()), |span| Err(too_deep(span)))
    }
}
