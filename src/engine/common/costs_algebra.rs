//! What the steps of the algebraic engines take, in seconds on one ordinary core.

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
