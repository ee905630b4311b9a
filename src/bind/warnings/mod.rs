//! The warnings that need values. Those about the input itself come from its reader.

mod cells;
mod characters;
mod moves;

use rustc_hash::FxHashSet;

use super::binder::{Binder, Bound};
use crate::diagnostic::{Code, Diagnostic, Span};

type Look = fn(&mut Binder) -> Bound<Vec<Diagnostic>>;

/// Gives each warning once, however many cases there are.
pub(super) struct Watch {
    /// Those that may find something new in another case.
    looks: Vec<Look>,
    given: FxHashSet<(Code, Option<Span>)>,
}

impl Default for Watch {
    fn default() -> Self {
        let looks: [Look; _] =
            [cells::default_start, moves::same_move, moves::unknown_move, characters::no_match, cells::outside];
        Self { looks: looks.into(), given: FxHashSet::default() }
    }
}

impl Watch {
    pub fn look(&mut self, binder: &mut Binder, warnings: &mut Vec<Diagnostic>) {
        // What cannot be worked out is reported by whatever needs it.
        self.looks.retain(|look| {
            binder.watch(look).is_ok_and(|found| {
                let place = |warning: &Diagnostic| (warning.code, warning.labels.first().map(|label| label.span));
                warnings.extend(found.value.into_iter().filter(|warning| self.given.insert(place(warning))));
                found.varies
            })
        });
    }
}
