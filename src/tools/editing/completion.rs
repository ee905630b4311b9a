//! The words that may come at a place. It goes by tokens, since a statement is mostly broken while it is typed.

use serde::Serialize;

use super::hover::describe;
use super::lexeme::Lexeme;
use super::manual::{Topic, paragraphs};
use super::{Document, is_built_in, is_local};
use crate::check::{BUILT_IN_NAMES, Symbol, SymbolKind, function_names};
use crate::diagnostic::{Class, Code};
use crate::syntax::READ_KINDS;
use crate::syntax::lexer::{Kind, Token};
use crate::syntax::words::{STATEMENTS, opening_of, openings};

/// A word that may be written at a place. It serialises with the keys `label`, `kind` and `detail`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Completion {
    label: String,
    kind: &'static str,
    detail: String,
}

impl Completion {
    /// What replaces the word that is being typed.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// `keyword`, `variable`, `function` or, for a built-in value or the code of a warning, `constant`.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// Its type, or the manual's line on it. It may be empty.
    pub fn detail(&self) -> &str {
        &self.detail
    }
}

/// The words that may follow a value in a statement, besides operators.
const CLAUSES: [(&str, &[&str]); 11] = [
    ("grid", &["by", "going", "wrapping"]),
    ("moves", &["for", "if", "weight", "set"]),
    ("slide", &["if", "weight", "set"]),
    ("start", &["weight"]),
    ("walkers", &["to"]),
    ("must visit", &["in order"]),
    ("may visit", &["in order"]),
    ("track", &["then"]),
    ("print", &["by", "over", "for", "if"]),
    ("read", &["by", "of", "with spaces"]),
    ("example", &["with", "gives"]),
];

pub(crate) fn completions(document: Document, offset: usize) -> Vec<Completion> {
    let text = document.source.text.as_str();
    let offset = text.floor_char_boundary(offset);
    let mut before: Vec<_> = document.lexemes().take_while(|lexeme| lexeme.token.start < offset).collect();
    if let Some(last) = before.last() {
        match last.token.kind {
            Kind::Comment | Kind::Number => return Vec::new(),
            Kind::Quoted if offset == last.token.end() => return Vec::new(),
            Kind::Quoted | Kind::Unclosed if holds_a_term(document, last, offset) => {
                return values(document, last.statement.map(|statement| statement.bytes().start), &[]);
            }
            Kind::Quoted | Kind::Unclosed => return Vec::new(),
            // The word that is being typed is the one to replace.
            Kind::Word => drop(before.pop()),
            _ => {}
        }
    }
    if document.source.is_toml() {
        return Vec::new();
    }

    match statement_so_far(&before) {
        written if written.is_empty() => {
            documented(Topic::Statement, "keyword", STATEMENTS.map(|(opening, _)| opening))
        }
        written => after(document, &written),
    }
}

/// Whether an offset in a text is in TOML's string, or in the braces of a `print`.
fn holds_a_term(document: Document, quoted: &Lexeme, offset: usize) -> bool {
    let text = &document.source.text;
    let is_in_braces =
        text[quoted.token.start..offset].replace("{{", "").rsplit('}').next().is_some_and(|rest| rest.contains('{'));
    document.source.is_toml() || is_in_braces && quoted.opening(text).is_some_and(|(opening, _)| opening == "print")
}

/// The tokens of the statement that goes on after these lexemes; none if a new one begins there.
fn statement_so_far<'a>(before: &[Lexeme<'a>]) -> Vec<Token<'a>> {
    let Some(last) = before.iter().rposition(|lexeme| !lexeme.is_trivia()) else { return Vec::new() };
    let Some(statement) = before[last].statement else { return Vec::new() };
    let own = before.iter().filter(|lexeme| lexeme.token.start >= statement.bytes().start && !lexeme.is_trivia());
    let written: Vec<_> = own.map(|lexeme| lexeme.token).collect();

    let count = |kind| written.iter().filter(|token| token.kind == kind).count();
    let is_on_a_new_line = before[last..].iter().any(|lexeme| lexeme.token.kind == Kind::LineEnd);
    let goes_on = !is_on_a_new_line || before[last].token.asks_for_more() || count(Kind::Open) > count(Kind::Close);
    if goes_on { written } else { Vec::new() }
}

fn after(document: Document, written: &[Token]) -> Vec<Completion> {
    let (first, last) = (written[0], written[written.len() - 1]);
    let Some((opening, length)) = opening_of(&document.source.text[first.start..last.end()]) else {
        let second_words = openings(first.text).filter(|_| written.len() == 1).map(|opening| Completion {
            label: opening[first.text.len()..].trim_start().to_owned(),
            ..entry(Topic::Statement, "keyword", opening)
        });
        return second_words.collect();
    };

    let is_bare = first.start + length == last.end();
    let declared = |kind| document.index.symbols().iter().filter(move |symbol| symbol.kind == kind).map(of_symbol);
    let is_in_brackets = written.iter().rfind(|token| matches!(token.kind, Kind::Open | Kind::Close));
    let begins_an_item = is_bare || last.text == "," && is_in_brackets.is_none_or(|token| token.kind == Kind::Close);
    match (opening, last.text) {
        ("allow", _) => {
            let warnings = Code::ALL.iter().filter(|code| code.class() == Class::Warning);
            documented(Topic::Warning, "constant", warnings.map(|code| code.name()))
        }
        // A new name comes here.
        ("param" | "let" | "map" | "layer" | "track", _) if is_bare => Vec::new(),
        ("read", _) if begins_an_item => Vec::new(),
        ("closed" | "no revisits" | "no retracing" | "no meetings", _) | (_, "for" | "gives" | "of") => Vec::new(),

        ("walkers", _) if is_bare => keywords(&["from"]),
        ("example", _) if is_bare => keywords(&["with", "gives"]),
        ("example", _) if begins_an_item || last.text == "with" => declared(SymbolKind::Param).collect(),
        (_, "set") => declared(SymbolKind::Track).collect(),
        (_, "going") => documented(Topic::BuiltIn, "constant", ["up", "down", "left", "right"]),
        ("read", ":") => {
            let counts = [SymbolKind::Input, SymbolKind::Param, SymbolKind::Let].into_iter().flat_map(declared);
            documented(Topic::ReadKind, "keyword", READ_KINDS).into_iter().chain(counts).collect()
        }
        _ if last.ends_a_value() && !is_bare => after_a_value(opening, written),
        _ => values(document, Some(first.start), written),
    }
}

fn after_a_value(opening: &str, written: &[Token]) -> Vec<Completion> {
    let has = |word: &str| written.iter().any(|token| token.text == word);
    let mut words = CLAUSES.iter().find(|(known, _)| *known == opening).map_or(Vec::new(), |(_, words)| words.to_vec());
    let within: [(bool, &[&str]); 4] = [
        (true, &["and", "or", "in", "not in"]),
        (has("if"), &["then", "else"]),
        (has("where"), &["sorted by"]),
        (has("["), &["for", "if", "by"]),
    ];
    for word in within.iter().filter(|(applies, _)| *applies).flat_map(|(_, words)| *words) {
        if !words.contains(word) {
            words.push(word);
        }
    }

    let kinds = READ_KINDS.into_iter().filter(|_| opening == "read" && has(":"));
    documented(Topic::ReadKind, "keyword", kinds).into_iter().chain(keywords(&words)).collect()
}

/// What can begin a value in the statement that starts at `start`, of which this much is `written`.
fn values(document: Document, start: Option<usize>, written: &[Token]) -> Vec<Completion> {
    let statement = document.tree.children().find(|statement| Some(statement.bytes().start) == start);
    let is_in_scope = |symbol: &&Symbol| match symbol.definition() {
        Some(name) if is_local(symbol) => statement.is_some_and(|statement| statement.bytes().contains(&name.start)),
        _ => !is_built_in(symbol),
    };
    let mut all: Vec<_> = document.index.symbols().iter().rev().filter(is_in_scope).map(of_symbol).collect();

    // The checker does not know the variables of a broken statement.
    let variables = written.windows(2).filter(|pair| pair[0].text == "for" && pair[1].is_name());
    all.extend(variables.map(|pair| Completion {
        label: pair[1].text.into(),
        kind: "variable",
        detail: String::new(),
    }));
    all.extend(documented(Topic::BuiltIn, "constant", BUILT_IN_NAMES));
    all.extend(documented(Topic::BuiltIn, "function", function_names()));
    all.extend(keywords(&["if", "not", "where", "true", "false"]));

    // Of two with one name, the first hides the other.
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|completion| seen.insert(completion.label.clone()));
    all
}

fn of_symbol(symbol: &Symbol) -> Completion {
    let kind = if symbol.kind == SymbolKind::Function { "function" } else { "variable" };
    Completion { label: symbol.name.clone(), kind, detail: describe(symbol) }
}

fn entry(topic: Topic, kind: &'static str, word: &str) -> Completion {
    Completion { label: word.to_owned(), kind, detail: paragraphs(topic, word).next().unwrap_or_default() }
}

fn documented<'a>(topic: Topic, kind: &'static str, words: impl IntoIterator<Item = &'a str>) -> Vec<Completion> {
    words.into_iter().map(|word| entry(topic, kind, word)).collect()
}

fn keywords(words: &[&str]) -> Vec<Completion> {
    words.iter().map(|word| Completion { label: (*word).to_owned(), kind: "keyword", detail: String::new() }).collect()
}
