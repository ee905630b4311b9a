//! The rewrites, in the order in which they run. Each keeps the answer, and each can be left out.

mod backwards;
mod cell_tracks;
mod clip;
mod costs;
mod dominance;
mod fractions;
mod guards;
mod joint;
mod legs;
mod mandatory;
mod modulo;
mod polynomial;
mod prune;
mod readings;
mod register_ranges;
mod saturate;
mod setbacks;
mod shortcuts;
mod steps;
mod totals;
mod walls;
mod wanted;

use super::draft::Draft;
use crate::diagnostic::Fallible;
pub(super) use legs::{MAX_CUTS, cut_into_legs};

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
    DISTANCES = "distances",
    WANTED = "wanted",
    GUARDS = "guards",
    WALLS = "walls",
    CELL_TRACKS = "cell_tracks",
    READINGS = "readings",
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
    BACKWARDS = "backwards",
    DOMINANCE = "dominance",
    AUTOMATON = "automaton",
    OBJECTIVE_CASES = "objective_cases",
    INVARIANTS = "invariants",
    RUNNING_SUMS = "running_sums",
    LUMPING = "lumping",
    DETERMINANT = "determinant",
    RELAXED = "relaxed",
    BOTTLENECK = "bottleneck",
}

/// These keep the answer but not each path with its own weight.
pub(super) const UNFAITHFUL: [&str; 6] = [BOXES, FRACTIONS, SHORTCUTS, TOTALS, BACKWARDS, DOMINANCE];

/// These take multiples of the spec's terms, by a sign, a factor or a weight, and so may overflow where it does not.
pub(crate) const MULTIPLYING: [&str; 2] = [COSTS, TOTALS];

/// These may change a register that moves only add to.
pub(super) const AGAINST_SUMS: [&str; 4] = [STEP_TRACKS, CELL_TRACKS, READINGS, AUTOMATON];

/// What `loop_free` says where it drops a rule about the path's history.
pub(super) const NEVER_RETURNS: &str = "no path can come back to a cell, so it need not remember where it has been";

/// The passes of a stage run again while one of them finds something, but no more often than this.
const MOST_ROUNDS: usize = 12;

/// A pass returns whether it changed the plan.
type Pass = fn(&mut Draft<'_>) -> bool;

/// These say the rules in their plainest form. They run while the plan still has a `length`, and so may read `steps`.
const RULES: [(&str, Pass); 9] = [
    (WANTED, wanted::wanted),
    (STEP_TRACKS, steps::step_tracks),
    (LENGTH_RULES, steps::length_rules),
    (READINGS, readings::readings),
    (CELL_TRACKS, cell_tracks::cell_tracks),
    (MANDATORY, mandatory::mandatory),
    (PRUNE, prune::prune),
    (GUARDS, guards::guards),
    (WALLS, walls::walls),
];

/// These move what they can from the state into the value.
const VALUES: [(&str, Pass); 5] = [
    (FRACTIONS, fractions::fractions),
    (STEPS_BY_CELL, steps::steps_by_cell),
    // A mean has a constant denominator once the end tells the number of moves.
    (FRACTIONS, fractions::fractions),
    (COSTS, costs::costs),
    (SHORTCUTS, shortcuts::shortcuts),
];

/// These shrink the registers that are left, once `steps` has become one of them or gone, unless a `length` needs it.
const REGISTERS: [(&str, Pass); 6] = [
    (CELL_TRACKS, cell_tracks::cell_tracks),
    (MODULO, modulo::modulo),
    (PRUNE, prune::prune),
    (SATURATE, saturate::saturate),
    (GUARDS, guards::guards),
    (WALLS, walls::walls),
];

/// Applies every rewrite that the planner itself applies. The rest are those of a [`Variant`](super::Variant).
pub(super) fn run(draft: &mut Draft<'_>) -> Fallible<()> {
    draft.simplify()?;
    propagate(draft)?;
    settle(draft, &RULES)?;
    run_each(draft, &VALUES)?;
    if steps::decide_length(draft) {
        propagate(draft)?;
    }
    if draft.plan.registers.is_empty() {
        return Ok(());
    }

    run_each(draft, &[(TOTALS, totals::totals), (BACKWARDS, backwards::backwards)])?;
    settle(draft, &REGISTERS)?;
    if !draft.plan.registers.is_empty() && run_each(draft, &[(AUTOMATON, joint::automaton)])? {
        settle(draft, &REGISTERS)?;
    }
    // A `length` that became a register has left a count of steps that nothing reads.
    if draft.plan.history.is_none() && draft.plan.length.is_some_and(|length| length.open) {
        steps::decide_length(draft);
    }
    run_each(draft, &[(SHORTCUTS, shortcuts::shortcuts)])?;
    if draft.allows(DOMINANCE) {
        dominance::dominance(draft);
    }
    Ok(())
}

/// Runs the passes in turn until none has anything left to do.
fn settle(draft: &mut Draft<'_>, passes: &[(&str, Pass)]) -> Fallible<()> {
    let mut idle = 0;
    for pass in passes.chunks(1).cycle().take(MOST_ROUNDS * passes.len()) {
        idle = if run_each(draft, pass)? { 0 } else { idle + 1 };
        if idle == passes.len() {
            break;
        }
    }
    Ok(())
}

/// Runs each pass once, and returns whether any changed the plan.
fn run_each(draft: &mut Draft<'_>, passes: &[(&str, Pass)]) -> Fallible<bool> {
    let mut changed = false;
    for (name, pass) in passes {
        draft.spend_on_moves()?;
        if !draft.plan.is_hopeless() && draft.allows(name) && pass(draft) {
            propagate(draft)?;
            changed = true;
        }
    }
    Ok(changed)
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
