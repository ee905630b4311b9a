//! The ways to answer a spec, and the oracles that they are compared with.

use ways::{Options, REWRITES};

/// One way to answer a spec.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub form: Form,
    /// `None` leaves the choice to the product.
    pub engine: Option<&'static str>,
    /// One of the sweep's kernels, which then uses every thread, however small the grid.
    pub kernel: Option<&'static str>,
    pub rewrites: Rewrites,
    pub threads: usize,
    /// Whether it does without vector instructions.
    pub portable: bool,
    /// This limit is what stops a hopeless run, since it does so alike on every machine.
    pub mebibytes: u64,
}

/// How a spec is written down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Dsl,
    Toml,
    /// With its layers and lists of cells in the input.
    Reading,
    /// With its statements in another order.
    Shuffled,
    /// Without its `mod`; the count is reduced afterwards.
    Exact,
}

/// The rewrites that the planner may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rewrites {
    All,
    AllBut(&'static str),
    Only(&'static [&'static str]),
}

/// What says which answer is right.
#[derive(Clone, Copy)]
pub enum Oracle {
    /// Lists the paths one by one, and shares no code with the product.
    Enumeration,
    /// The first of these that gives an answer.
    Product(&'static [Setup]),
}

/// The ways in which each spec of a family is answered.
#[derive(Clone, Copy)]
pub enum Runs {
    /// In every form, and on every engine: on threads, without vectors, on the tabulated kernels and, if the oracle is
    /// enumeration, without each rewrite that applied.
    All,
    /// Once in each of these ways, which affords many more specs. Unless a setup asks for several threads, the seed
    /// gives its threads and vectors.
    Only(&'static [Setup]),
    /// As a user would, and on `graph` with all rewrites and without each that applied.
    EachLeftOut,
}

/// For specs that ask many questions, each of which is planned anew on every run.
pub const FEW_RUNS: Runs = Runs::Only(&[
    Setup::CHOSEN,
    Setup { form: Form::Toml, ..Setup::on("sweep") },
    Setup { form: Form::Shuffled, ..Setup::on("graph").with_only(&[]).within(1) },
]);

/// The `graph` engine, with no rewrite where that is feasible.
pub const BARE_GRAPH: Oracle =
    Oracle::Product(&[Setup::on("graph").with_only(&[]).within(4), BOUNDED_GRAPH, Setup::on("graph")]);

/// The `graph` engine, with only the rewrites that bound its states where that is feasible.
pub const GRAPH: Oracle = Oracle::Product(&[BOUNDED_GRAPH, Setup::on("graph")]);

const BOUNDED_GRAPH: Setup =
    Setup::on("graph").with_only(&["loop_free", "clip", "length_rules", "costs", "prune", "modulo"]).within(8);

impl Setup {
    /// As a user runs a spec.
    pub const CHOSEN: Self = Self {
        form: Form::Dsl,
        engine: None,
        kernel: None,
        rewrites: Rewrites::All,
        threads: 1,
        portable: false,
        mebibytes: 64,
    };

    pub const fn on(engine: &'static str) -> Self {
        Self { engine: Some(engine), ..Self::CHOSEN }
    }

    pub const fn on_kernel(kernel: &'static str) -> Self {
        Self { kernel: Some(kernel), ..Self::on("sweep") }
    }

    pub const fn without(self, rewrite: &'static str) -> Self {
        Self { rewrites: Rewrites::AllBut(rewrite), ..self }
    }

    pub const fn with_only(self, rewrites: &'static [&'static str]) -> Self {
        Self { rewrites: Rewrites::Only(rewrites), ..self }
    }

    pub const fn within(self, mebibytes: u64) -> Self {
        Self { mebibytes, ..self }
    }

    pub fn options(self) -> Options {
        let mut options = Options::new().threads(self.threads).max_memory(self.mebibytes << 20);
        for rewrite in REWRITES.iter().filter(|rewrite| !self.rewrites.allow(rewrite)) {
            options = options.without_rewrite(rewrite);
        }
        if let Some(engine) = self.engine {
            options = options.engine(engine);
        }
        if let Some(kernel) = self.kernel {
            options = options.kernel(kernel);
        }
        if self.portable { options.portable() } else { options }
    }
}

impl Rewrites {
    pub fn allow(self, rewrite: &str) -> bool {
        match self {
            Self::All => true,
            Self::AllBut(left_out) => rewrite != left_out,
            Self::Only(kept) => kept.contains(&rewrite),
        }
    }
}
