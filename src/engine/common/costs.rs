//! What the steps of each engine cost, in seconds on one ordinary core, or as a factor where that is said.
//!
//! An engine's estimate is made of these, and so is the work that it spends from the budget as it runs. An integer
//! is work already, for a step that is too small a part of a run to be in its estimate.
//!
//! Those of factorials stand in `number/multinomials/cost.rs`, since a `print` takes its binomials from the same
//! tables, and `expr` may import no engine.

use crate::host::SECOND;

/// A time as the work that a budget counts.
pub(crate) const fn work(seconds: f64) -> u64 {
    (seconds * SECOND as f64 + 0.5) as u64
}

/// The rough work of steps that many loops have.
pub(crate) mod step {
    /// A few machine operations on one item.
    pub const OPERATION: u64 = 2;
    /// A product modulo a word, or one word of a long product.
    pub const PRODUCT: u64 = 5;
    /// Finding one item in a small table.
    pub const LOOKUP: u64 = 10;
    /// Making or updating one entry of a hash table.
    pub const ENTRY: u64 = 25;
    /// Starting on one row, apart from its items.
    pub const ROW: u64 = 50;
    /// Evaluating a few expressions on one state.
    pub const EVALUATION: u64 = 100;
    /// Setting up a few small tables.
    pub const SETUP: u64 = 500;
}

pub(crate) mod sweep {
    /// Choosing among the kernels; a shorter run takes `lines` unasked.
    pub const CHOOSING: f64 = 200e-6;
    /// The least share of a run that repays starting a thread.
    pub const THREAD: f64 = 1e-3;
    /// The factor by which threads that wait for the strip above are slower than an even share.
    pub const PIPELINE_FACTOR: f64 = 1.1;
    /// Working out one entry of an automaton's tables.
    pub const TABLE_ENTRY: f64 = crate::plan::ENTRY_WORK as f64 * 1e-9;
    /// Multiplying a vector of narrow amounts, or one wide amount, by a weight.
    pub const SCALING: f64 = 1.5e-9;
    /// Collecting one residue on an end cell.
    pub const END_RESIDUE: f64 = 80e-9;
    /// Collecting one limb on an end cell.
    pub const END_LIMB: f64 = 60e-9;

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
    /// The same where their number differs from cell to cell.
    pub const UNEVEN_CELL: f64 = 10e-9;
    /// Adding one such term.
    pub const LEFTOVER_TERM: f64 = 1e-9;
    /// Beginning a cell, or one move of it, where the automaton is not yet known.
    pub const GUESSED_START: f64 = 2e-9;
    /// Moving one vector of states there.
    pub const GUESSED_VECTOR: f64 = 1e-9;

    /// Setting up a pass of the `lines` kernel.
    pub const LINES_SETUP: f64 = 40e-6;
    /// Beginning one level of a strip.
    pub const LINES_LEVEL: f64 = 10e-9;
    /// Seeing whether paths have reached a line.
    pub const LINES_SCAN: f64 = 0.5e-9;
    /// Beginning a line that they have.
    pub const LINES_LINE: f64 = 40e-9;
    /// Working out one column for it.
    pub const LINES_COLUMN: f64 = 0.5e-9;
    /// Beginning one term on it.
    pub const LINES_TERM: f64 = 7e-9;
    /// Beginning one instruction on it.
    pub const LINES_INSTRUCTION: f64 = 6e-9;
    /// Taking one byte of fresh memory for the levels.
    pub const LINES_BYTE: f64 = 0.3e-9;
    /// The bytes of levels beyond which they no longer stay in a core's cache.
    pub const LINES_CACHE: f64 = 2e6;
    /// What each byte of a lane then adds to a term.
    pub const LANE_UNCACHED: f64 = 0.02e-9;
    /// Joining one narrow word of a lane with that of another line.
    pub const LANE_JOIN: f64 = 0.04e-9;
    /// The factor by which pushing it there is slower than pulling it.
    pub const PUSH_FACTOR: f64 = 2.5;
    /// Taking the paths of one lane to a place of their own.
    pub const LANE_SCATTER: f64 = 2e-9;
    /// Multiplying a narrow amount by a factor.
    pub const LANE_WEIGHT: f64 = 0.15e-9;
    /// A plain instruction on one narrow lane.
    pub const LANE_OPERATION: f64 = 0.03e-9;
    /// A division on it.
    pub const LANE_DIVISION: f64 = 0.15e-9;
    /// Reading its entry from a run of a table.
    pub const LANE_LOAD: f64 = 0.15e-9;
    /// Reading it from anywhere in a table.
    pub const LANE_GATHER: f64 = 0.5e-9;
    /// One node of an expression that has no instruction.
    pub const LANE_EVALUATION: f64 = 1e-9;
    /// Seeing whether one move fails in a state, before the nodes of its rules.
    pub const CHECKED_STATE: f64 = 2e-9;
    /// One of those nodes.
    pub const CHECKED_NODE: f64 = 0.05e-9;

    /// The work of writing one term, with the search for its test.
    pub const TERM_WORK: u64 = 1_000;
    /// The work of writing and compiling the expressions of one move.
    pub const WRITING_WORK: u64 = 20_000;
}

pub(crate) mod flood {
    /// Setting up a run.
    pub const SETUP: f64 = 2e-4;
    /// Trying one move that has tables.
    pub const TABLED_MOVE: f64 = 2e-9;
    /// Trying one move by evaluating its rules.
    pub const EVALUATED_MOVE: f64 = 4e-9;
    /// Seeing whether a far jump was made from such a node before.
    pub const ORIGIN: f64 = 15e-9;
    /// Adding up the counts that the queue holds for one node.
    pub const MERGE: f64 = 3e-9;
    /// Taking one node through the queue, where keys lie far apart.
    pub const FAR_KEY: f64 = 3e-8;
    /// Passing on the sum of one node in a climb.
    pub const PASS_ON: f64 = 3e-9;
    /// Testing whether the paths to one node count, and collecting them.
    pub const END_NODE: f64 = 8e-8;
    /// Passing one word of an exact count along a move.
    pub const COUNT_WORD: f64 = 1e-9;

    /// The work of bounding one cost in one state.
    pub const STATE_WORK: u64 = 300;
    /// The work of starting on one line of a plane, and of each cell in it.
    pub const LINE_WORK: u64 = 50;
    pub const PLANE_CELL_WORK: u64 = 1;
    /// The work of evaluating one move for a batch, apart from its nodes.
    pub const BATCH_WORK: u64 = 100;
}

pub(crate) mod scan {
    /// Laying out a small plan.
    pub const SETUP: f64 = 3e-4;
    /// The work of analysing one move or edge.
    pub const ANALYSIS: u64 = 10_000;
    /// Each plane and each edge, on entering a row.
    pub const ROW: f64 = 6e-9;
    /// The same on entering a block.
    pub const BLOCK: f64 = 10e-9;
    /// Each byte of one sum among many.
    pub const BYTE_IN_LANES: f64 = 0.012e-9;
    /// The factor by which that is slower without wide vectors.
    pub const PORTABLE_FACTOR: f64 = 4.0;
    /// The blocks of all planes should fit in so many bytes.
    pub const CACHE_BYTES: f64 = 40e3;
    /// The factor by which they are slower if they do not.
    pub const UNCACHED_FACTOR: f64 = 1.3;
    /// Getting one byte of a ring from the system.
    pub const BYTE: f64 = 0.4e-9;
    /// One sum on its own.
    pub const ALONE: f64 = 0.6e-9;
    /// Finishing one plane on one lane, when the next lane waits for it.
    pub const CHAIN: f64 = 1e-9;
    /// Finding where one sum is to go.
    pub const SCATTER: f64 = 1.5e-9;
    /// Starting on a fan, or on another batch of its landings.
    pub const FAN: f64 = 60e-9;
    /// A branch that is not foreseen.
    pub const MISS: f64 = 8e-9;
    /// Reaching one node of a tree.
    pub const TREE: f64 = 1.5e-9;
    /// Sorting one key, and looking it up.
    pub const SORTING: f64 = 60e-9;
    /// Dividing by one residue among many.
    pub const INVERSE: f64 = 10e-9;
    /// One operation of a rule, in one lane.
    pub const NODE: f64 = 0.07e-9;
    /// Looking up a layer or a list, in one lane.
    pub const LOOKUP: f64 = 0.6e-9;
    /// An operation that has no lanes.
    pub const FALLBACK: f64 = 40e-9;
    /// One sum of integers of any size.
    pub const LONG: f64 = 15e-9;
    /// Each of their words.
    pub const WORD: f64 = 0.5e-9;
    /// The factor by which fractions are slower.
    pub const FRACTION_FACTOR: f64 = 30.0;
    /// Listing one start, or collecting one end.
    pub const END: f64 = 200e-9;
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
    /// Adding one long integer to another, apart from its bits.
    pub const LONG_ENTRY: f64 = 2e-8;
    /// One bit of such a sum.
    pub const LONG_BIT: f64 = 1.5e-11;
    /// One bit of a product of long integers.
    pub const PRODUCT_BIT: f64 = 1e-9;
    /// A power that is cheaper than this is not worth factoring the modulus, as the recurrence needs to.
    pub const WORTH_FACTORING: f64 = 1e-3;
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
    /// One term of a dot product of rounded amounts.
    pub const ROUNDED_TERM: f64 = 1.5e-8;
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
    /// The work of one term with all its digits, apart from them.
    pub const EXACT_TERM_WORK: f64 = 400.0;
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

    /// The work of finding where one move leads, and whether that is clear.
    pub const MOVE_WORK: u64 = 100;
    /// The work of trying one point as a station.
    pub const POINT_WORK: u64 = 300;
}

pub(crate) mod graph {
    /// Making one move and looking up the state that it leads to.
    pub const MOVE: f64 = 6e-8;
    /// The same where long moves land in thousands of layers.
    pub const SCATTERED_MOVE: f64 = 4e-7;
    /// Adding one word of an exact count.
    pub const WORD: f64 = 1e-9;
    /// What a new state takes on top of its move, in a table that has outgrown the cache.
    pub const COLD_STATE: f64 = 1.2e-7;
    /// The bytes that a state takes at least, beside its integers.
    pub const STATE_BYTES: f64 = 48.0;
    /// So many states are as good as endless.
    pub const ENDLESS_STATES: f64 = 1e8;
    /// The longest search straight for one path, beside the search of all.
    pub const LONGEST_DIVE: f64 = 4.0;
    /// The longest look at whether the states could fit the memory.
    pub const LONGEST_CENSUS: f64 = 2.0;
    /// If fewer states fit the memory, it is filled about as soon as that look would end.
    pub const FEWEST_FOR_A_CENSUS: f64 = 2e6;
}

pub(crate) mod meet {
    /// Setting up a run.
    pub const SETUP: f64 = 1e-4;
    /// Listing one state of either half, and pairing it.
    pub const STATE: f64 = 2e-7;

    /// The work of looking up the cell of one state.
    pub const LOOKUP_WORK: u64 = 10;
}

pub(crate) mod frontier {
    /// Following one row through one choice of a step.
    pub const CHOICE: f64 = 3e-8;
    /// Moving one limb of a count from one phase to the next.
    pub const LIMB: f64 = 1.2e-9;
    /// Setting up the step over one site.
    pub const STEP: f64 = 2.5e-6;

    /// The work of simplifying one node of an expression.
    pub const SIMPLIFY_WORK: u64 = 200;
    /// The work of passing one site.
    pub const PASSING_WORK: u64 = 60;
    /// The work of pricing one site.
    pub const PRICING_WORK: u64 = 2_000;
    /// The work of making one move, and numbering its cell and its label.
    pub const ARC_WORK: u64 = 100;
    /// The work of looking at one site's neighbours.
    pub const NEIGHBOURS_WORK: u64 = 30;
    /// The work of reading one column of one arc.
    pub const COLUMN_WORK: u64 = 20;
    /// The work of setting up one block's program, or one tile.
    pub const BLOCK_WORK: u64 = 300;
    /// The work of splitting or joining one cut and looking it up.
    pub const LOOKUP_WORK: u64 = 25;
    /// The work of copying one row.
    pub const COPY_WORK: u64 = 10;
    /// The work of making and dropping the small tables of one step.
    pub const ALLOCATION_WORK: u64 = 100;
    /// The work of finding the slots of one step.
    pub const STEP_WORK: u64 = 30;
    /// The work of making one link.
    pub const LINK_WORK: u64 = 40;
    /// The work of making one site, apart from its links.
    pub const SITE_WORK: u64 = 200;
}

/// The bounding rectangles of `frontier`.
pub(crate) mod plane {
    /// The shortest run that gains from threads.
    pub const LEAST_FOR_THREADS: f64 = 2e-3;

    /// The work of comparing one move with the lattice.
    pub const MOVE_WORK: u64 = 120;
    /// The work of one entry of the tables of routes.
    pub const ROUTE_WORK: u64 = 5;
    /// The work of setting up the step over one site.
    pub const SITE_WORK: u64 = 500;
    /// The work of taking one boundary past a site.
    pub const BOUNDARY_WORK: u64 = 35;
    /// The work of making one new boundary and looking it up.
    pub const CHOICE_WORK: u64 = 40;
    /// The work of looking at one route that could join two ends.
    pub const LOOK_WORK: u64 = 9;
    /// The work of mirroring one boundary.
    pub const MIRROR_WORK: u64 = 80;
}

pub(crate) mod search {
    /// Sampling the tree, for a price.
    pub const SAMPLING: f64 = 2e-3;
    /// Listing one arc of the relaxed graph.
    pub const ARC: f64 = 1.5e-7;
    /// What each node of a move's rules adds to that.
    pub const ARC_RULE: f64 = 5e-9;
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
    /// Trying one move for one row of a batch, apart from its rules.
    pub const ROW_MOVE: f64 = 1.5e-9;
    /// Evaluating one node of a rule's expression for such a row.
    pub const ROW_OPERATION: f64 = 1e-10;
    /// The work of starting on a batch of rows, and of counting one row by what the goal reads of it.
    pub const ROWS_WORK: u64 = 500;
    pub const ROW_ENDING_WORK: u64 = 15;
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

    /// The work of writing one instruction, with the nodes that are looked at for it.
    pub const WRITING_WORK: u64 = 1_000;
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
    /// The shortest run that gets a warning.
    pub const LEAST_TO_WARN: f64 = 60.0;
    /// A run gets one too once it has taken so many times its estimate, and this long.
    pub const OVERRUN_FACTOR: f64 = 10.0;
    pub const SHORTEST_OVERRUN: f64 = 2.0;
    /// A plan gets one after this long, unless a price or a forecast promises an end in time.
    pub const LONGEST_SILENCE: f64 = 0.5;
    /// Work that has no estimate at all gets one after this long.
    pub const LONGEST_UNPRICED: f64 = 0.3;
    /// The factor by which a forecast of `graph` must beat another engine's price.
    pub const FORECAST_FACTOR: f64 = 20.0;
    /// An estimate of memory may be this many times too high.
    pub const MEMORY_DOUBT_FACTOR: f64 = 8.0;
    /// Finding the first best path by the cells alone, for each move from a cell.
    pub const BARE_MOVE: f64 = 2.5e-8;
    /// The bytes that `graph` fills in a second.
    pub const BYTES_PER_SECOND: f64 = 2e8;
    /// What a best self-avoiding path is taken to cost for each cell, before any engine is asked.
    pub const SELF_AVOIDING_CELL: f64 = 1e-3;
    /// The longest that `explain` lets an engine run.
    pub const REHEARSAL: f64 = 0.4;
    /// The longest run that is not refused: about 10^13 updates.
    pub const LONGEST_RUN: f64 = 1e4;
    /// More than the factor by which one thread is slower without wide vectors.
    pub const PLAINEST_FACTOR: f64 = 8.0;
}

/// The equations of loops, and determinants.
pub(crate) mod elimination {
    /// The work of one operation on short fractions.
    pub const FRACTION_WORK: u64 = 100;
    /// The work of inverting a residue.
    pub const INVERSE_WORK: u64 = 200;
    /// The work of one product of residues, with its subtraction.
    pub const RESIDUE_WORK: u64 = 4;
}

/// The traversals that engines share.
pub(crate) mod traversal {

    /// The work of moving one entry to a larger hash table.
    pub const REHASH_WORK: u64 = 20;
    /// The work of following one edge of a graph that is too large for the cache.
    pub const EDGE_WORK: u64 = 8;
    /// The work of evaluating a few expressions on one cell of a batch.
    pub const SCANNED_CELL_WORK: u64 = 2;
    /// The work of starting a batch.
    pub const BATCH_WORK: u64 = 30;
    /// The work of taking one node from a queue or a heap.
    pub const NODE_WORK: u64 = 60;
    /// The work of evaluating the key and the objective of one state, and finding its group.
    pub const RANK_WORK: u64 = 100;
    /// The work of passing an amount along one edge, apart from its digits.
    pub const AMOUNT_WORK: u64 = 20;
}

/// The tree of paths.
pub(crate) mod tree {
    /// The work of one step up or down the tree.
    pub const STEP_WORK: u64 = 300;
    /// The work of handing one cell of a path to the caller.
    pub const CELL_WORK: u64 = 100;
}

/// The results that are more than a tally.
pub(crate) mod results {
    /// Planning one more question about a puzzle.
    pub const QUESTION: f64 = 1e-4;
    /// The factor from the time to build the graph of states to what the engines may first spend on single cells.
    pub const CELL_BY_CELL_FACTOR: f64 = 0.1;
    /// The most that they may spend so.
    pub const LONGEST_CELL_BY_CELL: f64 = 0.25;
    /// The longest estimate for which the graph of states is built to the end.
    pub const LONGEST_GRAPH: f64 = 30.0;
    /// The try that it gets with a longer estimate, which may be far too high.
    pub const GRAPH_PROBE: f64 = 1.0;
    /// How long the values of a key that nothing bounds are listed, before a loop is looked for.
    pub const KEYS_PROBE: f64 = 0.25;
}
