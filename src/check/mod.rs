//! Names, types and places: a [`Spec`] becomes a [`Model`].

mod arithmetic;
mod builtins;
mod cells;
mod checker;
mod comparisons;
mod declarations;
mod definitions;
mod facts;
mod functions;
mod grid;
mod habits;
mod indexing;
mod lists;
pub(crate) mod model;
mod moves;
mod places;
mod read_order;
mod reads;
mod results;
pub(crate) mod rules;
mod settings;
mod statements;
mod terms;
mod types;
mod unrolling;
mod warnings;

use crate::diagnostic::Diagnostic;
use crate::host::Budget;
use crate::syntax::tree::{Name, Spec, Term};
use checker::Checker;
use model::Model;

/// Checks a spec with these `param`s replaced. The model holds the warnings; a failure holds errors only.
///
/// The spec is first checked as it stands, so that whatever fails afterwards is the fault of a setting.
pub(crate) fn check(spec: &Spec, settings: &[(Name, Term)], budget: &Budget) -> Result<Model, Vec<Diagnostic>> {
    let written = Checker::new(spec, budget).check(&[])?;
    if settings.is_empty() { Ok(written.model) } else { settings::apply(spec, written, settings, budget) }
}
