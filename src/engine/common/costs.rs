//! What the steps of each engine cost, in seconds on one ordinary core, or as a factor where that is said.
//!
//! An engine's estimate is made of these, and so is the work that it spends from the budget as it runs.

use crate::host::SECOND;

/// A time as the work that a budget counts.
pub(crate) const fn work(seconds: f64) -> u64 {
    (seconds * SECOND as f64 + 0.5) as u64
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

/// Powers of a matrix of residues, for `power` and `frontier`.
pub(crate) mod matrix {
    /// One term of a long dot product, where residues fit 32 bits.
    pub const NARROW_TERM: f64 = 1.5e-10;
    /// The same where they do not.
    pub const WIDE_TERM: f64 = 1e-9;
    /// Starting a dot product, and reducing its sum.
    pub const DOT_PRODUCT: f64 = 1e-8;
    /// Starting one product of the sparse matrix with a vector.
    pub const STEP: f64 = 5e-8;
    /// One entry of the matrix in such a product.
    pub const STEP_ENTRY: f64 = 1.2e-9;
    /// One state in such a product.
    pub const STEP_STATE: f64 = 3e-9;
    /// One state for each degree of the recurrence, while that is searched for and evaluated.
    pub const RECURRENCE_STATE: f64 = 4e-9;
    /// A power that is cheaper than this is not worth factoring the modulus, as the recurrence needs to.
    pub const WORTH_FACTORING: f64 = 1e-3;
}

/// Factorials and their look-ups, for `contract`.
pub(crate) mod multinomials {
    /// One number of a full table of factorials and their inverses, where residues fit 32 bits.
    pub const TABLE_ENTRY: f64 = 5e-9;
    /// One factor of a factorial that is worked out from a sample, where residues fit 32 bits.
    pub const SAMPLED_FACTOR: f64 = 5e-10;
    /// One look-up of a factorial that fits 32 bits.
    pub const NARROW_LOOKUP: f64 = 2e-9;
    /// One look-up of a wider factorial.
    pub const WIDE_LOOKUP: f64 = 6e-9;
    /// One digit of a factorial that is taken digit by digit.
    pub const DIGIT: f64 = 8e-9;
}

pub(crate) mod power {
    /// Setting up a run.
    pub const START: f64 = 2e-5;
    /// Following one move from one state, to find a row of a matrix.
    pub const MOVE: f64 = 5e-7;
    /// Storing one entry of a matrix.
    pub const ENTRY: f64 = 1e-7;
    /// Taking one column on its own.
    pub const COLUMN: f64 = 1e-6;
    /// One entry of the matrix in such a column.
    pub const COLUMN_ENTRY: f64 = 3e-8;
    /// One term in squaring a dense matrix of residues.
    pub const RESIDUE_TERM: f64 = 1e-9;
    /// One term of a dot product of best costs with their counts.
    pub const BEST_TERM: f64 = 2e-8;
    /// One term of a dot product of bit lengths.
    pub const BIT_LENGTH_TERM: f64 = 1e-8;
    /// A product of two exact counts, for each unit of their words to the power 1.4.
    pub const LONG_PRODUCT: f64 = 1e-8;
    /// One word of an exact count that is carried through one entry.
    pub const WORD: f64 = 2e-9;
}

pub(crate) mod contract {
    /// Setting up a run.
    pub const START: f64 = 2e-5;
    /// Setting up the work under one modulus.
    pub const MODULUS: f64 = 5e-6;
    /// Passing over a listed point that lies outside the region.
    pub const PASSED_POINT: f64 = 3e-9;
    /// Testing whether a candidate cell is special.
    pub const TESTED_CELL: f64 = 4e-8;
    /// Placing one station on the lattice, and sorting it.
    pub const STATION: f64 = 3e-7;
    /// Solving one station under one modulus, apart from its pairs.
    pub const SOLVED_STATION: f64 = 5e-8;
    /// One product of multinomials for one pair of stations, apart from its look-ups.
    pub const PAIR: f64 = 1e-8;
    /// One pair of stations in the vector loop for two kinds of move.
    pub const VECTOR_PAIR: f64 = 2e-9;
    /// Sending one state of the registers from one station to another.
    pub const SENT_STATE: f64 = 1e-9;
    /// Carrying one state of the registers through a station.
    pub const CARRIED_STATE: f64 = 1e-8;
    /// One triple of stations, in working out the first passages.
    pub const TRIPLE: f64 = 4e-11;
    /// One move into one entry of the table by how often each move is used.
    pub const COUNTED_MOVE: f64 = 4e-9;
    /// Testing whether the cell of such an entry is blocked.
    pub const BLOCK_TEST: f64 = 3e-8;
    /// Allocating and filling one byte of that table.
    pub const TABLE_BYTE: f64 = 3e-10;
}

pub(crate) mod graph {
    /// Making one move and looking up the state that it leads to.
    pub const MOVE: f64 = 6e-8;
    /// Adding one word of an exact count.
    pub const WORD: f64 = 1e-9;
}

pub(crate) mod meet {
    /// Setting up a run.
    pub const SETUP: f64 = 1e-4;
    /// Listing one state of either half, and pairing it.
    pub const STATE: f64 = 2e-7;
}

pub(crate) mod frontier {
    /// Following one row through one choice of a step.
    pub const CHOICE: f64 = 3e-8;
    /// Moving one limb of a count from one phase to the next.
    pub const LIMB: f64 = 1.2e-9;
    /// Setting up the step over one site.
    pub const STEP: f64 = 2.5e-6;
}

pub(crate) mod search {
    /// Listing one arc of the relaxed graph.
    pub const ARC: f64 = 1.5e-7;
    /// Trying every symmetry on one arc.
    pub const ARC_SYMMETRIES: f64 = 3e-7;
    /// Visiting one node of the tree of paths, with a flag for each cell or edge.
    pub const FLAGS_NODE: f64 = 1.2e-8;
    /// Visiting one node with a bit board, which looks ahead.
    pub const BOARD_NODE: f64 = 6e-8;
    /// Visiting one node with the plan's walker, apart from its moves and rules.
    pub const WALKER_NODE: f64 = 2e-8;
    /// Trying one move with the walker, apart from its rules.
    pub const WALKER_MOVE: f64 = 3e-8;
    /// Evaluating one node of a rule's expression.
    pub const RULE_NODE: f64 = 2e-9;
    /// Evaluating one node of a comprehension for one item of its list.
    pub const LIST_NODE: f64 = 5e-9;
    /// Running one instruction of a tape.
    pub const INSTRUCTION: f64 = 3e-9;
    /// Setting up one node at which halves meet.
    pub const MEETING: f64 = 2e-6;
    /// Setting up the list of one cell or edge at such a node.
    pub const MEETING_MARK: f64 = 3e-8;
    /// Recording one move of a second half.
    pub const TAIL_MOVE: f64 = 1e-8;
    /// Visiting one node of a first half, apart from the blocks that it strikes out.
    pub const HEAD_NODE: f64 = 2e-8;
    /// Pairing such a node with one block of second halves, where the halves spread out.
    pub const SPREAD_BLOCK: f64 = 1.4e-9;
    /// The same where they are bound for a few cells, so that each cell strikes out more blocks.
    pub const CONVERGING_BLOCK: f64 = 8e-9;
    /// The shortest search that repays starting threads.
    pub const LEAST_FOR_THREADS: f64 = 2e-4;
}

pub(crate) mod chooser {
    /// Asking the remaining engines for their prices.
    pub const PRICING: f64 = 5e-5;
    /// The shortest run that is worth a probe with another engine first.
    pub const LEAST_TO_PROBE: f64 = 1.0;
    /// The shortest probe with `graph`.
    pub const SHORTEST_PROBE: f64 = 0.02;
    /// The longest probe with any engine.
    pub const LONGEST_PROBE: f64 = 0.5;
    /// The shortest run that first says what drives its cost.
    pub const LEAST_TO_ANNOUNCE: f64 = 10.0;
    /// The longest run that is not refused: about 10^13 updates.
    pub const LONGEST_RUN: f64 = 1e4;
}
