//! DSL text or TOML to one spanned [`Spec`].

pub(crate) mod tree;

use crate::diagnostic::{Budget, Diagnostic};
use tree::{Name, Spec, Term};

/// Parses source 0 as the DSL, with every mistake that it can tell apart.
pub(crate) fn parse_dsl(_text: &str, _budget: &Budget) -> Result<Spec, Vec<Diagnostic>> {
    todo!()
}

/// Parses source 0 as TOML.
pub(crate) fn parse_toml(_text: &str, _budget: &Budget) -> Result<Spec, Vec<Diagnostic>> {
    todo!()
}

/// Parses `NAME=EXPR`, the whole text of source `source`.
pub(crate) fn parse_setting(_text: &str, _source: u32) -> Result<(Name, Term), Vec<Diagnostic>> {
    todo!()
}
