//! The warnings that need values. Those about the input itself come from its reader.

mod cells;
mod characters;
mod moves;

use rustc_hash::FxHashSet;

use super::binder::{Binder, Bound};
use crate::diagnostic::{Code, Diagnostic, Span};

type Check = fn(&mut Binder) -> Bound<Vec<Diagnostic>>;

/// Gives each warning once, however many cases there are.
pub(super) struct WarningChecks {
    /// The checks that may find something new in another case.
    checks: Vec<Check>,
    given: FxHashSet<(Code, Option<Span>)>,
}

impl Default for WarningChecks {
    fn default() -> Self {
        let checks: [Check; _] =
            [cells::default_start, moves::same_move, moves::unknown_move, characters::no_match, cells::outside];
        Self { checks: checks.into(), given: FxHashSet::default() }
    }
}

impl WarningChecks {
    pub fn run(&mut self, binder: &mut Binder, warnings: &mut Vec<Diagnostic>) {
        // What cannot be worked out is reported by whatever needs it.
        self.checks.retain(|check| {
            binder.watch(check).is_ok_and(|found| {
                let place = |warning: &Diagnostic| (warning.code, warning.labels.first().map(|label| label.span));
                warnings.extend(found.value.into_iter().filter(|warning| self.given.insert(place(warning))));
                found.varies
            })
        });
    }
}
