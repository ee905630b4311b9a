//! A condition on the results and on the values read, which generated inputs must meet.

use crate::bind::Input;
use crate::check::{self, model::Model};
use crate::diagnostic::{Class, Code, Diagnostic, Fallible, Span};
use crate::expr::{Reads, Type};
use crate::host::Budget;
use crate::solve::{Printout, Runner, Solver};
use crate::syntax::tree::{Name, Print, Spec, Statement, StatementKind, Term};

pub(crate) struct Condition {
    /// The spec, printing the condition alone. The parts that need no result are among its `assume`s too, so that
    /// they are solved for rather than left to chance.
    pub(super) model: Model,
    pub span: Span,
}

impl Condition {
    pub fn check(spec: &Spec, settings: &[(Name, Term)], term: Term, budget: &Budget) -> Result<Self, Vec<Diagnostic>> {
        let (mut spec, span) = (spec.clone(), term.span);
        spec.statements.retain(|statement| !matches!(statement.kind, StatementKind::Print(_)));
        let print = Print { items: vec![term], grouping: None, loops: Vec::new(), condition: None };
        spec.statements.push(Statement { kind: StatementKind::Print(print), span });

        let mut model = check::check(&spec, settings, budget)?;
        let printed = model.rules.prints.iter().flat_map(|print| &print.items).next();
        let Some(condition) = printed.filter(|item| item.ty == Type::Truth) else {
            let mistake =
                Diagnostic::new(Code::Type, "`--where` needs a condition").at(span, "this is not true or false");
            return Err(vec![mistake.help("compare it with something, as in `best >= 3`")]);
        };
        let on_values = condition.conjuncts().iter().filter(|part| !part.reads.contains(Reads::OUTCOME));
        model.assumes.extend(on_values.cloned());
        Ok(Self { model, span })
    }

    /// Whether it is true in every case. Where it has no value, as `best >= 3` has none without a path, it is not.
    pub fn holds(&self, input: &str, solver: Solver<'_>) -> Fallible<bool> {
        let runner = Runner { model: &self.model, solver, enforce_bounds: true, warn: &drop, sharing: None };
        match runner.collect(Input::of_text("input", input)) {
            Ok((Printout { lines, .. }, _)) => Ok(!lines.is_empty() && lines.iter().all(|line| *line == ["true"])),
            Err(limit) if limit.code.class() == Class::Limit => Err(limit),
            Err(_) => Ok(false),
        }
    }

    /// Whether this is why no input could be written.
    pub(super) fn is_blamed_by(&self, mistake: &Diagnostic) -> bool {
        mistake.labels.iter().any(|label| label.span.source == self.span.source)
    }
}

pub(super) fn unmet() -> Diagnostic {
    Diagnostic::new(Code::NoInputFound, "no input was found for which the condition of `--where` holds")
        .help("it may be impossible, or too rare: loosen it, or try another `--size` or `--seed`")
}
