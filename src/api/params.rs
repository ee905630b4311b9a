//! The `param`s of a spec, for a front end that offers to set them.

use super::Spec;
use crate::syntax::tree::StatementKind;

impl Spec {
    /// The name of each `param`, and its value as it is written.
    pub fn param_defaults(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tree.statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Param(name, value) => Some((name.text.as_str(), &self.source.text[value.span.bytes()])),
            _ => None,
        })
    }
}
