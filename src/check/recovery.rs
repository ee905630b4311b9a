//! Checks the rest of a spec around its broken statements, without reports that only their loss would cause.

use super::checker::Checker;
use super::declarations::Meaning;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::tree::{Broken, Provides, Spec, StatementKind};

fn broken_statements(spec: &Spec) -> impl Iterator<Item = &Broken> {
    spec.statements.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Broken(broken) => Some(broken),
        _ => None,
    })
}

/// What the broken statements may have provided; `None` if there are none.
pub(super) fn losses(spec: &Spec) -> Option<Provides> {
    broken_statements(spec).map(|broken| broken.provides).reduce(Provides::union)
}

/// Whether a report could be due to a wrong guess at the grid.
pub(super) fn depends_on_the_grid(report: &Diagnostic) -> bool {
    matches!(report.code, Code::Type | Code::Grid | Code::Index)
}

impl Checker<'_> {
    /// Whether a broken statement may be one of these.
    pub fn may_be_broken(&self, statements: Provides) -> bool {
        self.losses.is_some_and(|losses| losses.intersects(statements))
    }

    /// Comes after every other declaration, since these names are only a guess.
    pub fn declare_broken_names(&mut self) {
        for name in broken_statements(self.spec).flat_map(|broken| &broken.names) {
            self.names.add_if_new(name, Meaning::Broken);
        }
    }

    /// Whether only a broken statement declares this name.
    pub fn is_broken(&self, name: &str) -> bool {
        self.names.get(name).is_some_and(|known| matches!(known.meaning, Meaning::Broken))
    }
}
