//! The rewrites, in the order in which they run. Each keeps the answer, and each can be left out.

mod clip;
mod clock;
mod costs;
mod dominance;
mod fractions;
mod legs;
mod modulo;
mod register_ranges;
mod saturate;
mod shortcuts;
mod totals;
mod walls;

use super::draft::Draft;
use crate::diagnostic::Fallible;
pub(super) use legs::cut_into_legs;

macro_rules! rewrites {
    ($($constant:ident = $name:literal,)*) => {
        $(pub(super) const $constant: &str = $name;)*

        /// The name of every rewrite.
        pub const REWRITES: &[&str] = &[$($name),*];
    };
}

rewrites! {
    LOOP_FREE = "loop_free",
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
}

/// These keep the answer but not each path with its own weight.
pub(super) const UNFAITHFUL: [&str; 5] = [BOXES, FRACTIONS, SHORTCUTS, TOTALS, DOMINANCE];

/// Returns whether it changed the plan.
type Pass = fn(&mut Draft<'_>) -> bool;

const WITH_STEPS: [(&str, Pass); 7] = [
    (STEP_TRACKS, clock::step_tracks),
    (LENGTH_RULES, clock::length_rules),
    (WALLS, walls::walls),
    (FRACTIONS, fractions::fractions),
    (STEPS_BY_CELL, clock::steps_by_cell),
    (COSTS, costs::costs),
    (SHORTCUTS, shortcuts::shortcuts),
];

const ON_REGISTERS: [(&str, Pass); 4] =
    [(TOTALS, totals::totals), (MODULO, modulo::modulo), (PRUNE, saturate::prune), (SATURATE, saturate::saturate)];

pub(super) fn run(draft: &mut Draft<'_>) -> Fallible<()> {
    draft.tidy();
    settle(draft)?;
    run_each(draft, &WITH_STEPS)?;
    if clock::settle_clock(draft) {
        settle(draft)?;
    }
    run_each(draft, &ON_REGISTERS)?;
    if draft.applies(DOMINANCE) {
        dominance::dominance(draft);
    }
    Ok(())
}

fn run_each(draft: &mut Draft<'_>, passes: &[(&str, Pass)]) -> Fallible<()> {
    for (name, pass) in passes {
        if !draft.plan.is_hopeless() && draft.applies(name) && pass(draft) {
            settle(draft)?;
        }
    }
    Ok(())
}

/// Works out again what follows from the rules: the order, the region and the ranges.
fn settle(draft: &mut Draft<'_>) -> Fallible<()> {
    // The registers' ranges bound the offsets, and the region bounds the registers.
    for _ in 0..if draft.plan.registers.is_empty() { 1 } else { 2 } {
        draft.budget.check_time()?;
        draft.drop_unused_registers();
        clip::order_and_clip(draft);
        register_ranges::narrow(&mut draft.plan);
        draft.tidy();
    }
    draft.drop_unused_registers();
    Ok(())
}
