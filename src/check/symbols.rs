//! For tools: what each name in a spec stands for, and the type of each term.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::builtins::NAMES;
use super::checker::Checker;
use super::declarations::{Declaration, Meaning, Progress};
use super::definitions::parts;
use super::functions::signature;
use super::types::describe;
use crate::diagnostic::Span;
use crate::expr::Type;
use crate::syntax::tree::{Grouping, Name, StatementKind, Term, TermKind};

/// Answers questions about a byte offset in the spec.
#[derive(Default)]
pub(crate) struct SymbolIndex {
    symbols: Vec<Symbol>,
    /// Each written name, with its place in `symbols`.
    names: Vec<(Span, usize)>,
    types: FxHashMap<Span, Type>,
}

/// Something in a spec that has a name.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub(crate) name: String,
    pub(crate) kind: SymbolKind,
    pub(crate) definition: Option<Span>,
    pub(crate) ty: Option<String>,
    pub(crate) uses: Vec<Span>,
}

impl Symbol {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What kind of thing it is.
    pub fn kind(&self) -> SymbolKind {
        self.kind
    }

    /// The bytes of the name in its declaration. There are none for a built-in, or for the axes `row` and `col`.
    pub fn definition(&self) -> Option<Range<usize>> {
        self.definition.map(Span::bytes)
    }

    /// Its type in words, as in "a list of integers". There is none for a function, or where a mistake hides it.
    pub fn type_in_words(&self) -> Option<&str> {
        self.ty.as_deref()
    }

    /// The bytes of each use, in the order of the text.
    pub fn uses(&self) -> impl Iterator<Item = Range<usize>> {
        self.uses.iter().map(|span| span.bytes())
    }
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SymbolKind {
    /// A `param`.
    Param,
    /// A `let`.
    Let,
    /// A `track`.
    Track,
    /// An axis of the grid.
    Axis,
    /// A `map` or `layer` that is written in the spec.
    Layer,
    /// An item of a `read`.
    Input,
    /// The variable of a `for`.
    Variable,
    /// A built-in value, such as `here`.
    BuiltIn,
    /// A function, built in or defined by a `let`.
    Function,
    /// A name that a statement with a syntax mistake may declare.
    Broken,
    /// A parameter of a function. Its type is the one that it has in the latest call.
    Parameter,
}

impl SymbolIndex {
    pub(super) fn new(checker: &mut Checker, text: &str) -> Self {
        let index = Self { types: checker.types.take().unwrap_or_default(), ..Self::default() };
        let mut resolver = Resolver { checker, text, index, variables: Vec::new(), built_ins: FxHashMap::default() };
        if !checker.past_a_limit() {
            checker.names.all.iter().for_each(|declaration| resolver.declare(declaration));
            checker.spec.statements.iter().for_each(|statement| resolver.statement(&statement.kind));
        }

        let mut index = resolver.index;
        index.names.sort_unstable();
        index.names.dedup();
        for &(span, symbol) in &index.names {
            let symbol = &mut index.symbols[symbol];
            symbol.uses.extend(Some(span).filter(|span| symbol.definition != Some(*span)));
        }
        index
    }

    /// Every declaration, parameter and `for` variable, and the built-ins that are used.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The name that holds this offset or ends at it, and what it stands for.
    pub fn symbol_at(&self, offset: usize) -> Option<(Span, &Symbol)> {
        let begun = self.names.partition_point(|(span, _)| span.bytes().start <= offset);
        let &(span, symbol) = self.names[..begun].last()?;
        (offset <= span.bytes().end).then(|| (span, &self.symbols[symbol]))
    }

    /// The innermost term that holds this offset, and its type in words, unless a mistake hides that.
    pub fn type_at(&self, offset: usize) -> Option<(Span, String)> {
        let around = self.types.iter().filter(|(span, _)| span.bytes().contains(&offset));
        let (span, ty) = around.min_by_key(|(span, _)| (span.bytes().len(), span.start))?;
        Some((*span, in_words(ty)?))
    }
}

fn in_words(ty: &Type) -> Option<String> {
    (*ty != Type::Unknown).then(|| describe(ty))
}

/// Goes through every term, also those that the checker has no reason to look at, such as an example's `with`.
struct Resolver<'r, 'a> {
    checker: &'r Checker<'a>,
    text: &'r str,
    /// Its first symbols are the checker's declarations, in their order.
    index: SymbolIndex,
    /// The `for` variables and parameters in scope, innermost last.
    variables: Vec<(&'a str, usize)>,
    built_ins: FxHashMap<&'a str, usize>,
}

impl<'a> Resolver<'_, 'a> {
    fn declare(&mut self, declaration: &Declaration<'a>) {
        let defined = match &declaration.progress {
            Progress::Done { value, .. } => value.ty.clone(),
            _ => Type::Unknown,
        };
        let (kind, ty) = match declaration.meaning {
            Meaning::Param(_) => (SymbolKind::Param, defined),
            Meaning::Let(_) => (SymbolKind::Let, defined),
            Meaning::Function(_) => (SymbolKind::Function, Type::Unknown),
            Meaning::Track { .. } => (SymbolKind::Track, defined),
            Meaning::Axis(_) => (SymbolKind::Axis, Type::Integer),
            Meaning::Layer { characters: true, .. } => (SymbolKind::Layer, Type::Character),
            Meaning::Layer { .. } => (SymbolKind::Layer, Type::Integer),
            Meaning::Input { item, .. } => (SymbolKind::Input, self.checker.input_type(item)),
            Meaning::Broken => (SymbolKind::Broken, Type::Unknown),
        };
        let name = declaration.name;
        self.add_symbol(&name.text, kind, self.spelling(&name.text, name.span), in_words(&ty));
    }

    fn add_symbol(&mut self, name: &str, kind: SymbolKind, definition: Option<Span>, ty: Option<String>) -> usize {
        let symbol = self.index.symbols.len();
        self.index.symbols.push(Symbol { name: name.to_owned(), kind, definition, ty, uses: Vec::new() });
        self.index.names.extend(definition.map(|span| (span, symbol)));
        symbol
    }

    /// Where `name` itself stands in `span`. TOML may put quotes around it, and the parser supplies some names.
    fn spelling(&self, name: &str, span: Span) -> Option<Span> {
        let written = self.text.get(span.bytes())?;
        let unquoted = written.trim_start_matches(['"', '\'']);
        let start = span.bytes().end - unquoted.len();
        (unquoted.trim_end_matches(['"', '\'']) == name).then(|| Span::new(span.source, start..start + name.len()))
    }

    fn statement(&mut self, statement: &'a StatementKind) {
        use StatementKind::*;
        match statement {
            Param(_, term) | Let(_, term) | Forbid(term) | Keep(term) | Require(term) | Length(term) | Mod(term) => {
                self.term(term)
            }
            Assume(term) | Objective { value: term, .. } | Until { condition: term, .. } => self.term(term),
            End(terms) | Block(terms) | Stop(terms) | Avoid(terms) | Visit { cells: terms, .. } => self.terms(terms),
            Start { cells, weight } => self.terms(cells.iter().chain(weight)),
            Walkers { from, to } => self.terms(from.iter().chain(to)),
            Track(_, track) => self.terms([&track.first].into_iter().chain(&track.then)),
            Repeat(times) => self.terms(times),

            Grid(axes) => axes.iter().for_each(|axis| self.terms(axis.low.iter().chain(&axis.high))),
            Example(example) => self.assignments(&example.settings),
            Function(_, function) => {
                function.parameters.iter().for_each(|name| self.enter(name, SymbolKind::Parameter));
                self.term(&function.body);
            }
            Print(print) => {
                self.enter_loops(&print.loops);
                self.terms(
                    print.items.iter().chain(print.grouping.iter().flat_map(Grouping::terms)).chain(&print.condition),
                );
            }
            Moves(moves) => {
                self.enter_loops(&moves.loops);
                self.terms(moves.offsets.iter().chain(&moves.guard).chain(&moves.weight));
                self.assignments(&moves.sets);
            }
            Read(items) => items.iter().for_each(|item| {
                self.terms(item.shape.counts());
                self.terms(&item.range);
            }),
            Layer(..) | NoRevisits | NoRetracing | NoMeetings | Closed | Allow(_) | Broken(_) => {}
        }
        self.variables.clear();
    }

    /// A `set` or a `with`, whose names no `for` variable hides.
    fn assignments(&mut self, assignments: &'a [(Name, Term)]) {
        for (name, value) in assignments {
            self.add_use(&name.text, name.span, self.checker.names.find(&name.text));
            self.term(value);
        }
    }

    fn enter_loops(&mut self, loops: &'a [(Name, Term)]) {
        for (name, list) in loops {
            self.term(list);
            self.enter(name, SymbolKind::Variable);
        }
    }

    /// Brings a `for` variable or a parameter into scope.
    fn enter(&mut self, name: &'a Name, kind: SymbolKind) {
        let ty = self.index.types.get(&name.span).and_then(in_words);
        let symbol = self.add_symbol(&name.text, kind, self.spelling(&name.text, name.span), ty);
        self.variables.push((&name.text, symbol));
    }

    fn terms(&mut self, terms: impl IntoIterator<Item = &'a Term>) {
        terms.into_iter().for_each(|term| self.term(term));
    }

    fn term(&mut self, term: &'a Term) {
        match &term.kind {
            TermKind::Name(name) => self.resolve(name, term.span),
            TermKind::Call(name, arguments) => {
                self.resolve(&name.text, name.span);
                self.terms(arguments);
            }
            TermKind::Comprehension { element, loops, condition } => {
                let outer = self.variables.len();
                self.enter_loops(loops);
                self.terms(condition.iter().chain([element]).map(Box::as_ref));
                self.variables.truncate(outer);
            }
            // Braces hold terms only where the text is printed, and there the checker has typed them.
            TermKind::Text { .. } => {
                let printed = parts(term).into_iter().filter(|part| self.index.types.contains_key(&part.span));
                self.terms(printed.collect::<Vec<_>>());
            }
            _ => self.terms(parts(term)),
        }
    }

    fn resolve(&mut self, name: &'a str, span: Span) {
        let variable = self.variables.iter().rev().find(|(known, _)| *known == name).map(|(_, symbol)| *symbol);
        let symbol = variable.or_else(|| self.checker.names.find(name)).or_else(|| self.built_in(name, span));
        self.add_use(name, span, symbol);
    }

    fn add_use(&mut self, name: &str, span: Span, symbol: Option<usize>) {
        self.index.names.extend(self.spelling(name, span).zip(symbol));
    }

    fn built_in(&mut self, name: &'a str, span: Span) -> Option<usize> {
        if !self.built_ins.contains_key(name) {
            let symbol = if NAMES.contains(&name) {
                self.add_symbol(name, SymbolKind::BuiltIn, None, self.index.types.get(&span).and_then(in_words))
            } else {
                signature(name).map(|_| self.add_symbol(name, SymbolKind::Function, None, None))?
            };
            self.built_ins.insert(name, symbol);
        }
        self.built_ins.get(name).copied()
    }
}
