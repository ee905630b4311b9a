//! The class of each token, for colours.

use std::ops::Range;

use super::lexeme::Lexeme;
use super::{Document, is_built_in};
use crate::check::{self, Symbol, SymbolKind};
use crate::syntax::Rule;
use crate::syntax::lexer::Kind;

pub(crate) fn highlights(document: Document) -> Vec<(Range<usize>, &'static str)> {
    document.lexemes().filter_map(|lexeme| Some((lexeme.token.bytes(), class(document, &lexeme)?))).collect()
}

fn class(document: Document, lexeme: &Lexeme) -> Option<&'static str> {
    Some(match lexeme.token.kind {
        Kind::Blank | Kind::LineEnd => return None,
        Kind::Comment => "comment",
        Kind::Number => "number",
        Kind::Quoted | Kind::Unclosed => "string",
        Kind::Open | Kind::Close => "punctuation",
        Kind::Symbol if matches!(lexeme.token.text, "," | ":") => "punctuation",
        Kind::Symbol if lexeme.token.text.starts_with(|c: char| c.is_ascii_punctuation()) => "operator",
        Kind::Symbol => return None,
        Kind::Word if lexeme.is_keyword(&document.source.text) => "keyword",
        Kind::Word if names_a_built_in(document, lexeme) => "builtin",
        Kind::Word => "name",
    })
}

/// A word keeps its colour while its statement is being typed, though the checker does not look at it then.
pub(super) fn names_a_built_in(document: Document, lexeme: &Lexeme) -> bool {
    let word = lexeme.token.text;
    match document.index.symbol_at(lexeme.token.start).filter(|(span, _)| span.bytes() == lexeme.token.bytes()) {
        Some((_, symbol)) if symbol.kind != SymbolKind::Broken => is_built_in(symbol),
        _ if matches!(lexeme.parent.rule(), Rule::broken_statement | Rule::axis) && check::is_built_in(word) => {
            let hides_it = |symbol: &Symbol| {
                symbol.name == word && symbol.definition.is_some() && symbol.kind != SymbolKind::Broken
            };
            !document.index.symbols().iter().any(hides_it)
        }
        _ => false,
    }
}
