//! Words the report for a statement that does not parse.

use super::lexer::tokens;
use super::parser::{Parser, Rule};
use super::syntax_error;
use crate::diagnostic::Diagnostic;

pub(super) fn explain(parser: Parser, _opening: &str, position: usize, _expected: &[Rule]) -> Diagnostic {
    let found =
        tokens(parser.text).find(|token| token.end() > position).map_or(position..position, |token| token.bytes());
    syntax_error("the statement cannot go on like this", parser.span(found), "unexpected")
}

pub(super) fn unknown_statement(parser: Parser) -> Diagnostic {
    explain(parser, "", 0, &[])
}

pub(super) fn thousands(parser: Parser, comma: usize) -> Diagnostic {
    explain(parser, "", comma, &[])
}

pub(super) fn in_ascii(_text: &str) -> Option<String> {
    None
}
