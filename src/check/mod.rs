//! Names, types and places: a [`Spec`] becomes a [`Model`].

mod arithmetic;
mod builtins;
mod cells;
mod checker;
mod comparisons;
mod declarations;
mod definitions;
mod expansion;
mod facts;
mod foreign_words;
mod functions;
mod grid;
mod habits;
mod indexing;
mod lists;
pub(crate) mod model;
mod moves;
mod places;
mod prints;
mod read_order;
mod reads;
mod recovery;
mod results;
pub(crate) mod rules;
mod settings;
mod sites;
mod statements;
mod symbols;
mod terms;
#[cfg(test)]
mod tests;
mod tracks;
mod types;
mod unrolling;
mod walkers;
mod warnings;

use crate::diagnostic::{Class, Code, Diagnostic, Fallible};
use crate::host::{Budget, Reservation};
use crate::syntax::tree::{Name, Spec, Term};
use crate::syntax::{self, Form, Parsed, SyntaxTree, sort_by_place};
pub(crate) use builtins::NAMES as BUILT_IN_NAMES;
use checker::Checker;
pub(crate) use functions::function_names;
pub(crate) use habits::is_built_in;
use model::Model;
pub(crate) use symbols::SymbolIndex;
pub use symbols::{Symbol, SymbolKind};

const BYTES_PER_STATEMENT: u64 = 600;

/// All that tools can learn of a text, whatever mistakes it has.
pub(crate) struct Analysis {
    pub tree: SyntaxTree,
    pub spec: Spec,
    /// `None` if there is any error.
    pub model: Option<Model>,
    /// In the order of the text: the errors or, without any, the warnings that the spec does not allow.
    pub reports: Vec<Diagnostic>,
    pub index: SymbolIndex,
    /// Those errors that leave the tree or the names in doubt.
    pub syntax_mistakes: Vec<Diagnostic>,
}

/// Parses and checks a text. A failure holds its mistakes of both kinds, in the order of the text.
pub(crate) fn load(text: &str, form: Form, budget: &Budget) -> Result<(Spec, Model), Vec<Diagnostic>> {
    let parsed = syntax::parse(text, form, budget);
    let model = check_parsed(&parsed, budget, None)?;
    Ok((parsed.spec, model))
}

/// The same for tools, which also get the text's tree and the index of its names.
pub(crate) fn analyze(text: &str, form: Form, budget: &Budget) -> Analysis {
    let (parsed, tree) = syntax::parse_losslessly(text, form, budget);
    let mut index = SymbolIndex::default();
    let (model, reports) = match check_parsed(&parsed, budget, Some((text, &mut index))) {
        Ok(model) => {
            let shown = model.warnings.iter().filter(|warning| !model.allowed.contains(&warning.code));
            let reports = shown.cloned().collect();
            (Some(model), reports)
        }
        Err(errors) => (None, errors),
    };

    // The braces in a text are parsed only where the checker finds it printed.
    let mut syntax_mistakes = parsed.mistakes;
    if syntax_mistakes.is_empty() {
        syntax_mistakes.extend(reports.iter().filter(|report: &&Diagnostic| report.code == Code::Syntax).cloned());
    }
    Analysis { tree, spec: parsed.spec, model, reports, index, syntax_mistakes }
}

/// Checks a sound spec with these `param`s replaced. The model holds the warnings; a failure holds errors only.
///
/// The spec is first checked as it stands, so that whatever fails afterwards is the fault of a setting.
pub(crate) fn check(spec: &Spec, settings: &[(Name, Term)], budget: &Budget) -> Result<Model, Vec<Diagnostic>> {
    let written = Checker::check(spec, &[], budget, false);
    if settings.is_empty() || !written.is_sound() {
        return written.into_model();
    }
    settings::apply(spec, written, settings, budget)
}

/// Checks what was parsed of a text, and fills in its index if one is given.
fn check_parsed(
    parsed: &Parsed,
    budget: &Budget,
    index: Option<(&str, &mut SymbolIndex)>,
) -> Result<Model, Vec<Diagnostic>> {
    let mut mistakes = parsed.mistakes.clone();
    if !parsed.is_whole() {
        return Err(mistakes);
    }

    let outcome = hold_statements(&parsed.spec, budget).map_err(|limit| vec![limit]).and_then(|_held| {
        let mut checker = Checker::check(&parsed.spec, &[], budget, index.is_some());
        if let Some((text, index)) = index {
            *index = SymbolIndex::new(&mut checker, text);
        }
        checker.into_model()
    });
    if mistakes.is_empty() {
        return outcome;
    }

    // A limit of the checker says less than the mistakes that are known already.
    mistakes.extend(outcome.err().into_iter().flatten().filter(|error| error.code.class() != Class::Limit));
    sort_by_place(&mut mistakes);
    Err(mistakes)
}

/// The checker counts what it builds; the statements stay in memory beside that.
fn hold_statements(spec: &Spec, budget: &Budget) -> Fallible<Reservation> {
    budget.reserve(spec.statements.len() as u64 * BYTES_PER_STATEMENT, "the statements of the spec")
}
