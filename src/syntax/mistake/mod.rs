//! Words the report for a statement that does not parse.
//!
//! pest gives only a position and the rules that it tried there. Each file here knows one family of mistakes, and
//! the first that recognises the [`Scene`] reports it.

mod characters;
mod clauses;
mod expected;
mod habits;
mod names;
mod numbers;
mod opening;
mod prose;
mod read_item;
mod scene;
mod unfinished;

use super::parser::{Parser, Rule};
use crate::diagnostic::Diagnostic;
pub(super) use characters::in_ascii;
pub(super) use numbers::thousands;
pub(super) use opening::unknown_statement;
pub(super) use prose::refuse_prose;
use scene::Scene;

/// From the most telling sign to the least.
const FAMILIES: [fn(&Scene) -> Option<Diagnostic>; 15] = [
    habits::comment,
    characters::pasted,
    unfinished::quote,
    numbers::malformed,
    names::malformed,
    clauses::after_the_opening,
    names::reserved,
    read_item::shape,
    unfinished::bracket,
    clauses::one_too_many,
    habits::form,
    habits::operator,
    clauses::misplaced,
    unfinished::statement,
    expected::slip,
];

/// The report for the rest of a statement with this `opening`, which pest could read only up to `position`.
pub(super) fn explain(parser: Parser, opening: &str, position: usize, expected: &[Rule]) -> Diagnostic {
    let scene = Scene::new(parser, opening, position, expected);
    let report = FAMILIES.iter().find_map(|family| family(&scene)).unwrap_or_else(|| expected::in_general(&scene));
    clauses::note_continuation(&scene, report)
}
