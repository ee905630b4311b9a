//! Words the report for a statement that does not parse.
//!
//! pest gives only a position and the rules that it tried there. Each file here knows one family of mistakes, and
//! the first that recognises the [`ErrorContext`] reports it.

mod characters;
mod clauses;
mod context;
mod expected;
mod foreign_forms;
mod foreign_operators;
mod names;
mod numbers;
mod opening;
mod prose;
mod read_item;
mod rewrites;
mod unfinished;

use super::matcher::{Rule, Stop};
use super::parser::Parser;
use crate::diagnostic::Diagnostic;
pub(super) use characters::in_ascii;
use context::ErrorContext;
pub(super) use numbers::thousands;
pub(super) use opening::unknown_statement;
pub(super) use prose::refuse_prose;
pub(crate) use read_item::KINDS as READ_KINDS;

/// From the most telling sign to the least.
const FAMILIES: [fn(&ErrorContext) -> Option<Diagnostic>; 17] = [
    clauses::missing_order,
    foreign_operators::comment,
    characters::pasted,
    unfinished::quote,
    numbers::malformed,
    names::malformed,
    clauses::after_the_opening,
    names::reserved,
    read_item::shape,
    unfinished::bracket,
    clauses::one_too_many,
    foreign_forms::form,
    foreign_operators::operator,
    clauses::misplaced,
    unfinished::statement,
    expected::wrong_word,
    expected::missing_link,
];

/// The report for the rest of a statement with this `opening`, which pest could read only up to `stop`.
pub(super) fn explain(parser: Parser, opening: &str, mut stop: Stop) -> Diagnostic {
    // Where only `in order` is lacking, the reports are those of a statement that could end.
    if stop.expected.contains(&Rule::in_order) {
        stop.expected.push(Rule::EOI);
    }
    let context = ErrorContext::new(parser, opening, stop.position, &stop.expected);
    let report = FAMILIES.iter().find_map(|family| family(&context)).unwrap_or_else(|| expected::in_general(&context));
    clauses::note_continuation(&context, report)
}
