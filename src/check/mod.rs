//! Names, types and places: a [`Spec`] becomes a [`Model`].

pub(crate) mod model;
pub(crate) mod rules;

use crate::diagnostic::{Budget, Diagnostic};
use crate::syntax::tree::{Name, Spec, Term};
use model::Model;

/// Checks a spec with these `param`s replaced. The model holds the warnings; a failure holds errors only.
pub(crate) fn check(_spec: &Spec, _settings: &[(Name, Term)], _budget: &Budget) -> Result<Model, Vec<Diagnostic>> {
    todo!()
}
