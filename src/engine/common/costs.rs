//! What the steps of each engine cost, in seconds on one ordinary core, or as a factor where that is said.
//!
//! An engine's estimate is made of these, and so is the work that it spends from the budget as it runs.

use crate::host::SECOND;

/// A time as the work that a budget counts.
pub(crate) const fn work(seconds: f64) -> u64 {
    (seconds * SECOND as f64) as u64
}

pub(crate) mod sweep {
    /// Choosing among the kernels; a shorter run takes the general one unasked.
    pub const CHOOSING: f64 = 200e-6;
    /// The least share of a run that repays starting a thread.
    pub const THREAD: f64 = 1e-3;
    /// The factor by which threads that wait for the strip above are slower than an even share.
    pub const PIPELINE_FACTOR: f64 = 1.1;
    /// Working out one entry of an automaton's tables.
    pub const TABLE_ENTRY: f64 = 20e-9;
    /// Multiplying a vector of narrow amounts, or one wide amount, by a weight.
    pub const SCALING: f64 = 1.5e-9;
    /// Collecting one residue on an end cell.
    pub const END_RESIDUE: f64 = 80e-9;
    /// Collecting one limb on an end cell.
    pub const END_LIMB: f64 = 300e-9;

    /// Setting up a run of the `cells` kernel.
    pub const CELLS_SETUP: f64 = 30e-6;
    /// Storing one vector of a plane.
    pub const PLANE: f64 = 0.4e-9;
    /// Adding one term to a vector of a plane.
    pub const TERM: f64 = 0.45e-9;
    /// Masking that term first.
    pub const TERM_MASK: f64 = 0.15e-9;
    /// Adding one term to a vector of limbs, or storing one.
    pub const LIMB_TERM: f64 = 0.25e-9;
    /// The factor by which carrying out of a vector of limbs is slower than adding a term to it.
    pub const CARRY_FACTOR: f64 = 4.0;
    /// The factor from the limbs of the last count to those of the average cell's.
    pub const LIMBS_IN_USE_FACTOR: f64 = 0.55;
    /// What each cache that a strip outgrows adds to the factor on its additions.
    pub const CACHE_FACTOR: f64 = 0.6;
    /// Beginning one time of a strip.
    pub const STRIP_TIME: f64 = 8e-9;
    /// Passing one word of the halo from a strip to the next.
    pub const STRIP_HALO_WORD: f64 = 2e-9;
    /// Beginning one move of a band.
    pub const BAND_TIME: f64 = 20e-9;
    /// The factor by which a band's additions are slower than a strip's.
    pub const BAND_FACTOR: f64 = 1.3;
    /// The factor for the edges that neighbouring bands both work out.
    pub const BAND_OVERLAP_FACTOR: f64 = 1.15;
    /// Collecting the total of one plane of a band.
    pub const BAND_TOTAL: f64 = 300e-9;
    /// One cell's bit of a mask that comes from listed cells, a box or a half-plane.
    pub const MASK_PLAIN: f64 = 0.01e-9;
    /// One cell's bit of a mask that comes from a layer of bits or bytes.
    pub const MASK_BYTE_LAYER: f64 = 0.04e-9;
    /// One cell's bit of a mask that comes from a layer of wider integers.
    pub const MASK_WIDE_LAYER: f64 = 1.5e-9;
    /// What that bit costs more when a layer is read across its rows.
    pub const MASK_ACROSS_ROWS: f64 = 2e-9;
    /// One cell's bit of a mask whose test is evaluated in batches, before its nodes.
    pub const MASK_EVALUATED: f64 = 1e-9;
    /// One node of that test.
    pub const MASK_NODE: f64 = 0.1e-9;

    /// Setting up the `states` kernel for one prime.
    pub const STATES_SETUP: f64 = 20e-6;
    /// Beginning one time of its strip.
    pub const STATES_TIME: f64 = 20e-9;
    /// Beginning one pass over the cells of that time.
    pub const STATES_PASS: f64 = 5e-9;
    /// Copying one word of the halo.
    pub const STATES_HALO_WORD: f64 = 0.05e-9;
    /// Finding the class of a cell.
    pub const CLASS: f64 = 1e-9;
    /// Finding it when a layer is read across its rows.
    pub const CLASS_ACROSS_ROWS: f64 = 4e-9;
    /// Beginning a pass on one cell.
    pub const PASS_CELL: f64 = 0.6e-9;
    /// Looking up one term of that pass.
    pub const PASS_TERM: f64 = 0.4e-9;
    /// Storing one vector of states.
    pub const PASS_VECTOR: f64 = 0.2e-9;
    /// Adding one term to that vector.
    pub const PASS_VECTOR_TERM: f64 = 0.5e-9;
    /// Looking up the terms of a cell that no pass covers.
    pub const LEFTOVER_CELL: f64 = 1.5e-9;
    /// Adding one such term.
    pub const LEFTOVER_TERM: f64 = 1e-9;
    /// Beginning a cell, or one move of it, where the automaton is not yet known.
    pub const GUESSED_START: f64 = 2e-9;
    /// Moving one vector of states there.
    pub const GUESSED_VECTOR: f64 = 1e-9;

    /// Setting up a run of the `general` kernel.
    pub const GENERAL_SETUP: f64 = 20e-6;
    /// Listing one start.
    pub const GENERAL_START: f64 = 60e-9;
    /// Beginning one batch of expressions.
    pub const GENERAL_BATCH: f64 = 60e-9;
    /// Seeing whether a place of the store is reached.
    pub const GENERAL_PLACE: f64 = 0.2e-9;
    /// Taking a state from the store, and testing whether it counts.
    pub const GENERAL_STATE: f64 = 3e-9;
    /// Trying one move from it.
    pub const GENERAL_MOVE: f64 = 1.5e-9;
    /// Carrying one residue along that move.
    pub const GENERAL_RESIDUE: f64 = 0.7e-9;
    /// Carrying one part of the objective along it.
    pub const GENERAL_COST: f64 = 1e-9;
}

pub(crate) mod flood {
    /// Setting up a run.
    pub const SETUP: f64 = 2e-4;
    /// One move of the breadth-first search.
    pub const BREADTH_FIRST_MOVE: f64 = 2e-9;
    /// One move of the cheapest-first search.
    pub const CHEAPEST_FIRST_MOVE: f64 = 1.2e-8;
    /// Testing whether the paths to one node count, and collecting them.
    pub const END_NODE: f64 = 8e-8;
    /// Passing one word of an exact count along a move.
    pub const COUNT_WORD: f64 = 1e-9;
}

pub(crate) mod quadrant {
    /// Setting up a run.
    pub const SETUP: f64 = 1e-4;
    /// Labelling one cell and finding whether it is reached. Summing it modulo one prime takes half as long.
    pub const CELL: f64 = 1.5e-7;
}
