//! The rewrites, in the order in which they run. Each keeps the answer, and each can be left out.

mod clip;
mod costs;
mod dominance;
mod fractions;
mod legs;
mod modulo;
mod register_ranges;
mod saturate;
mod shortcuts;
mod steps;
mod totals;
mod walls;

use super::draft::Draft;
use crate::diagnostic::Fallible;
pub(super) use legs::cut_into_legs;

macro_rules! rewrites {
    ($($constant:ident = $name:literal,)*) => {
        $(pub(crate) const $constant: &str = $name;)*

        /// The name of every rewrite.
        pub const REWRITES: &[&str] = &[$($name),*];
    };
}

rewrites! {
    LOOP_FREE = "loop_free",
    REVISITS = "revisits",
    LISTS = "lists",
    COUNTERS = "counters",
    MASKS = "masks",
    MANDATORY = "mandatory",
    BOXES = "boxes",
    CLIP = "clip",
    WALLS = "walls",
    STEP_TRACKS = "step_tracks",
    LENGTH_RULES = "length_rules",
    FRACTIONS = "fractions",
    STEPS_BY_CELL = "steps_by_cell",
    COSTS = "costs",
    SHORTCUTS = "shortcuts",
    TOTALS = "totals",
    PRUNE = "prune",
    SATURATE = "saturate",
    MODULO = "modulo",
    DOMINANCE = "dominance",
    INVARIANTS = "invariants",
    RUNNING_SUMS = "running_sums",
    LUMPING = "lumping",
    DETERMINANT = "determinant",
}

/// These keep the answer but not each path with its own weight.
pub(super) const UNFAITHFUL: [&str; 5] = [BOXES, FRACTIONS, SHORTCUTS, TOTALS, DOMINANCE];

/// A pass returns whether it changed the plan.
type Pass = fn(&mut Draft<'_>) -> bool;

/// These run while the plan still has a `length`, and so may read `steps`.
const WITH_STEPS: [(&str, Pass); 7] = [
    (STEP_TRACKS, steps::step_tracks),
    (LENGTH_RULES, steps::length_rules),
    (WALLS, walls::walls),
    (FRACTIONS, fractions::fractions),
    (STEPS_BY_CELL, steps::steps_by_cell),
    (COSTS, costs::costs),
    (SHORTCUTS, shortcuts::shortcuts),
];

/// These run once `steps` has become a register or gone, unless a `length` needs it.
const ON_REGISTERS: [(&str, Pass); 4] =
    [(TOTALS, totals::totals), (MODULO, modulo::modulo), (PRUNE, saturate::prune), (SATURATE, saturate::saturate)];

/// Applies every rewrite that the planner itself applies. The rest are those of a [`Variant`](super::Variant).
pub(super) fn run(draft: &mut Draft<'_>) -> Fallible<()> {
    draft.simplify()?;
    propagate(draft)?;
    run_each(draft, &WITH_STEPS)?;
    if steps::decide_length(draft) {
        propagate(draft)?;
    }
    run_each(draft, &ON_REGISTERS)?;
    if draft.allows(DOMINANCE) {
        dominance::dominance(draft);
    }
    Ok(())
}

fn run_each(draft: &mut Draft<'_>, passes: &[(&str, Pass)]) -> Fallible<()> {
    for (name, pass) in passes {
        draft.spend_on_moves()?;
        if !draft.plan.is_hopeless() && draft.allows(name) && pass(draft) {
            propagate(draft)?;
        }
    }
    Ok(())
}

/// Works out again what follows from the rules: the order, the region and the ranges.
fn propagate(draft: &mut Draft<'_>) -> Fallible<()> {
    // The registers' ranges bound the offsets, and the region bounds the registers.
    for _ in 0..if draft.plan.registers.is_empty() { 1 } else { 2 } {
        draft.budget.spend(draft.pass_work())?;
        draft.drop_unused_registers();
        clip::order_and_clip(draft)?;
        register_ranges::narrow(draft)?;
        draft.simplify()?;
    }
    draft.drop_unused_registers();
    Ok(())
}
