//! What to say of the word under the pointer.

use std::ops::Range;

use super::highlight::names_a_built_in;
use super::lexeme::Lexeme;
use super::manual::{Topic, paragraphs};
use super::{Document, is_built_in};
use crate::check::{Symbol, SymbolKind};
use crate::syntax::Rule;
use crate::syntax::lexer::Kind;

pub(crate) fn hover(document: Document, offset: usize) -> Option<(Range<usize>, String)> {
    let (bytes, said) = match document.index.symbol_at(offset) {
        Some((span, symbol)) if is_built_in(symbol) => {
            let ty = document.index.type_at(span.bytes().start).filter(|(term, _)| term.start == span.start);
            let ty = ty.map(|(_, ty)| format!("Here it is {ty}."));
            (span.bytes(), paragraphs(Topic::BuiltIn, &symbol.name).chain(ty).collect())
        }
        Some((span, symbol)) if symbol.kind != SymbolKind::Broken => {
            (span.bytes(), vec![format!("`{}`: {}", symbol.name, describe(symbol))])
        }
        _ => {
            let holds = |lexeme: &Lexeme| (lexeme.token.start..=lexeme.token.end()).contains(&offset);
            let word = document.lexemes().find(|lexeme| lexeme.token.kind == Kind::Word && holds(lexeme))?;
            (word.token.bytes(), from_the_manual(document, &word)?)
        }
    };
    (!said.is_empty()).then(|| (bytes, said.join("\n\n")))
}

/// The type of a declared name, and what declares it.
pub(super) fn describe(symbol: &Symbol) -> String {
    let what = match symbol.kind {
        SymbolKind::Param => "a `param`",
        SymbolKind::Let => "a `let`",
        SymbolKind::Track => "a track",
        SymbolKind::Axis => "an axis",
        SymbolKind::Layer => "a layer",
        SymbolKind::Input => "read from the input",
        SymbolKind::Variable => "the variable of a `for`",
        SymbolKind::BuiltIn => "built in",
        SymbolKind::Function => "a function",
        SymbolKind::Broken => "declared in a statement with a mistake",
        SymbolKind::Parameter => "a parameter",
    };
    symbol.type_in_words().map_or(what.to_owned(), |ty| format!("{ty} ({what})"))
}

fn from_the_manual(document: Document, word: &Lexeme) -> Option<Vec<String>> {
    let text = &document.source.text;
    let (opening, is_in_the_opening) = word.opening(text)?;
    let (topic, words) = match (word.parent.rule(), word.rule) {
        _ if is_in_the_opening => (Topic::Statement, opening),
        (Rule::allow_statement, _) => (Topic::Warning, word.token.text),
        _ if names_a_built_in(document, word) => (Topic::BuiltIn, word.token.text),
        _ if !word.is_keyword(text) => return None,

        (_, Rule::going | Rule::wrapping) => (Topic::Statement, word.token.text),
        (Rule::item, _) => (Topic::ReadKind, word.token.text),
        (Rule::conditional, _) => (Topic::Operator, "if"),
        (Rule::selection, _) => (Topic::Operator, "where"),
        (Rule::expression | Rule::operator, _) => (Topic::Operator, word.token.text),
        // Any other word that belongs to the statement itself is one of its clauses.
        _ if is_in_an_expression(word) => return None,
        _ => (Topic::Statement, opening),
    };
    Some(paragraphs(topic, words).collect())
}

fn is_in_an_expression(word: &Lexeme) -> bool {
    let holder = |node: crate::syntax::Node<'_>| node.bytes().contains(&word.token.start);
    let part = word.statement.and_then(|statement| statement.children().find(|part| holder(*part)));
    part.is_some_and(|part| matches!(part.rule(), Rule::expression | Rule::expressions))
}
