//! The terms behind `param`s, `let`s and tracks, each checked once, when it is first needed.
//!
//! A function's term is checked at each call. Here it only takes part in the search for circles.

use super::checker::{Checker, STATEMENT_WORK, Scope, mistaken};
use super::declarations::{Meaning, Progress};
use super::results::NUMBERED;
use super::sites::Site;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::Expr;
use crate::syntax::tree::{Name, Piece, Term, TermKind};

const MAX_CHAIN: usize = 1_000;

/// A definition that waits for the ones that it names.
struct Visit {
    declaration: usize,
    needs: Vec<(usize, Span)>,
    seen: usize,
}

impl<'a> Checker<'a> {
    /// The value of a `param` or `let`, or a track's first value. For a function, it is mistaken if that is circular.
    pub fn definition(&mut self, declaration: usize) -> Expr {
        if matches!(self.names.all[declaration].progress, Progress::Waiting) {
            self.define_from_below(declaration);
        }
        match &self.names.all[declaration].progress {
            Progress::Done { value, .. } => value.clone(),
            _ => mistaken(self.names.all[declaration].name.span),
        }
    }

    /// Checks what nothing has used. The facts and results that only these mention stay out of the model.
    pub fn check_unused_definitions(&mut self) {
        let (facts, sets) = (self.model.rules.facts.len(), self.model.cell_sets.len());
        let lengths = NUMBERED.map(|site| self.terms_at(site).len());
        for declaration in 0..self.names.all.len() {
            if self.names.all[declaration].meaning.term().is_some() {
                self.definition(declaration);
            }
        }
        self.check_uncalled_functions();

        self.model.rules.facts.truncate(facts);
        self.model.cell_sets.truncate(sets);
        NUMBERED.into_iter().zip(lengths).for_each(|(site, length)| self.terms_at(site).truncate(length));
    }

    /// Depth first with a stack of its own, because a chain of definitions may be very long.
    fn define_from_below(&mut self, root: usize) {
        let mut stack = vec![self.begin(root)];
        while let Some(visit) = stack.last_mut() {
            if self.is_stopped_after(STATEMENT_WORK) {
                return;
            }
            let Some(&(needed, _)) = visit.needs.get(visit.seen) else {
                self.define(visit, root);
                stack.pop();
                continue;
            };
            visit.seen += 1;
            match self.names.all[needed].progress {
                Progress::Waiting => stack.push(self.begin(needed)),
                Progress::Begun if self.may_suggest() => {
                    let from = stack.iter().position(|visit| visit.declaration == needed).unwrap_or(0);
                    self.report_circle(&stack[from..]);
                }
                _ => {}
            }
        }
    }

    fn begin(&mut self, declaration: usize) -> Visit {
        self.names.all[declaration].progress = Progress::Begun;
        let mut needs = Vec::new();
        let meaning = self.names.all[declaration].meaning;
        let mut hidden = match meaning {
            Meaning::Function(function) => function.parameters.iter().map(|name| name.text.as_str()).collect(),
            _ => Vec::new(),
        };
        if let Some(term) = meaning.term() {
            self.find_needs(term, &mut hidden, &mut needs);
        }
        Visit { declaration, needs, seen: 0 }
    }

    fn define(&mut self, visit: &Visit, root: usize) {
        let declaration = visit.declaration;
        let below = visit.needs.iter().filter_map(|&(needed, _)| match self.names.all[needed].progress {
            Progress::Done { chain: (length, last), .. } => Some((length + 1, last)),
            _ => None,
        });
        let chain = below.max().unwrap_or((0, declaration));
        if chain.0 > MAX_CHAIN {
            let (first, last) = (self.names.all[root].name, self.names.all[chain.1].name);
            let message = format!("`{}` is defined through a chain of more than 1,000 `let`s", first.text);
            let report = Diagnostic::new(Code::LetDepth, message)
                .at(first.span, "the chain begins here")
                .at(last.span, format!("and ends at `{}`", last.text))
                .help("write the value in one expression, such as a `sum` of a list, or carry it in a `track`");
            return self.report(report);
        }

        let outer = std::mem::replace(&mut self.scope, Scope { owner: Some(declaration), ..Scope::default() });
        let value = match self.names.all[declaration].meaning {
            Meaning::Param(term) => self.placed(term, Site::Param),
            Meaning::Track { fact, first } => self.first_value(fact, first),
            Meaning::Let(term) => self.term(term),
            Meaning::Function(function) => self.define_function(declaration, function),
            _ => mistaken(Span::default()),
        };
        self.scope = outer;

        let in_circle =
            visit.needs.iter().any(|&(needed, _)| matches!(self.names.all[needed].progress, Progress::Begun));
        let value = if in_circle { mistaken(value.span) } else { value };
        self.names.all[declaration].progress = Progress::Done { value, chain };
    }

    fn report_circle(&mut self, circle: &[Visit]) {
        let name = |visit: &Visit| &self.names.all[visit.declaration].name.text;
        let first = name(&circle[0]);
        let mut report = Diagnostic::new(Code::Circular, format!("`{first}` is defined through itself"));
        for visit in circle.iter().take(3).chain(circle.iter().skip(3).last()) {
            let (needed, span) = visit.needs[visit.seen - 1];
            report = report.at(span, format!("`{}` needs `{}`", name(visit), self.names.all[needed].name.text));
        }
        let help = match self.names.all[circle[0].declaration].meaning {
            Meaning::Param(_) => "give it a value that does not depend on it".into(),
            Meaning::Function(_) => {
                "a function cannot call itself: write a `sum` or `product` of a list, or let the paths do the counting"
                    .into()
            }
            _ => format!(
                "a value that changes along the path has a first value and a rule for the next: \
                 `track {first} = 0 then {first} + 1`"
            ),
        };
        self.report(report.help(help));
    }

    /// The definitions that a term names, but for those hidden by a parameter or a `for` variable.
    fn find_needs(&self, term: &'a Term, hidden: &mut Vec<&'a str>, needs: &mut Vec<(usize, Span)>) {
        match &term.kind {
            TermKind::Name(name) if !hidden.contains(&name.as_str()) => {
                let defined = self.names.find(name).filter(|&found| self.names.all[found].meaning.term().is_some());
                needs.extend(defined.map(|found| (found, term.span)));
            }
            TermKind::Call(Name { text, span }, arguments) => {
                let called = self.function_named(text).filter(|_| !hidden.contains(&text.as_str()));
                needs.extend(called.map(|(found, _)| (found, *span)));
                arguments.iter().for_each(|argument| self.find_needs(argument, hidden, needs));
            }
            TermKind::Comprehension { element, loops, condition } => {
                let outer = hidden.len();
                for (variable, list) in loops {
                    self.find_needs(list, hidden, needs);
                    hidden.push(&variable.text);
                }
                condition.iter().chain([element]).for_each(|part| self.find_needs(part, hidden, needs));
                hidden.truncate(outer);
            }
            TermKind::Text { .. } => {}
            _ => parts(term).into_iter().for_each(|part| self.find_needs(part, hidden, needs)),
        }
    }
}

/// The terms directly inside one.
pub(super) fn parts(term: &Term) -> Vec<&Term> {
    use TermKind::*;
    match &term.kind {
        Tuple(parts) | List(parts) | Numbers(parts) | Call(_, parts) | And(parts) | Or(parts) => parts.iter().collect(),
        Index(left, right) | Power(left, right) | Filtered { element: left, condition: right } => vec![left, right],
        Groups(item, grouping) => [&**item].into_iter().chain(grouping.terms()).collect(),
        Negate(only) | Not(only) => vec![only],
        Chain(first, rest) => [&**first].into_iter().chain(rest.iter().map(|link| &link.2)).collect(),
        Comparison(first, rest) => [&**first].into_iter().chain(rest.iter().map(|link| &link.2)).collect(),
        Range(low, high) => low.iter().chain(high).map(|end| &**end).collect(),
        If { condition, then, otherwise } => vec![condition, then, otherwise],
        Where { condition, sorted_by } => [condition].into_iter().chain(sorted_by).map(|part| &**part).collect(),
        Comprehension { element, loops, condition } => {
            loops.iter().map(|(_, list)| list).chain(condition.as_deref()).chain([&**element]).collect()
        }
        Text { pieces: Ok(pieces), .. } => {
            pieces.iter().filter_map(|piece| if let Piece::Value(term) = piece { Some(term) } else { None }).collect()
        }
        _ => Vec::new(),
    }
}
