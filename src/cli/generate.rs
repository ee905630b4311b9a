//! `ways gen`

use std::hash::{BuildHasher, RandomState};

use clap::ValueEnum;

use super::target::open_spec;
use super::{Console, Outcome};
use crate::api::{self, Session};

const EXAMPLES: &str = "\
Examples:
  ways gen @boj-1890 --seed 7
  ways gen puzzle.ways --size max > largest.in";

/// Print a random input that the spec's `read`s and `assume`s accept
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Generate {
    #[command(flatten)]
    seeded: Seeded,
    /// A few cells a side, or as large as the spec allows
    #[arg(long, default_value = "small")]
    size: Size,
}

#[derive(Clone, Copy, ValueEnum)]
enum Size {
    Small,
    Max,
}

/// A spec to draw inputs for.
#[derive(clap::Args)]
pub(super) struct Seeded {
    /// A `.ways` or `.toml` file, `@NAME` for a built-in spec, or `-` for standard input
    spec: std::path::PathBuf,
    /// The same seed gives the same inputs; without one, each run differs
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl Seeded {
    /// Starts the clock, opens the spec, and settles the seed.
    pub fn open(self, console: &'static Console) -> Outcome<(Session, u64)> {
        let session = open_spec(&self.spec, &console.start(), console)?;
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
        // The seed is worth knowing after an error too.
        console.set("seed", seed.to_string());
        Ok((session, seed))
    }
}

impl Generate {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let (session, seed) = self.seeded.open(console)?;
        let size = match self.size {
            Size::Small => api::Size::Small,
            Size::Max => api::Size::Max,
        };
        let generated = session.generate(size, seed)?;
        console.set_all(&generated);
        console.text(generated)
    }
}
