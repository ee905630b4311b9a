//! What the steps of `graph`, `meet`, `frontier`, `search` and the chooser cost, in seconds on one ordinary core.

/// A time as the work that a budget counts.
pub(crate) const fn work(seconds: f64) -> u64 {
    (seconds * crate::host::SECOND as f64 + 0.5) as u64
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
