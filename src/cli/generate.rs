//! `ways gen`

use std::hash::{BuildHasher, RandomState};

use clap::ValueEnum;

use super::listeners::Printing;
use super::target::Target;
use super::{Console, Outcome};
use crate::api::Session;
use crate::tools::generate::{largest_input, small_input};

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
    /// The spec, once it is free of the mistakes that no input could mend, and the seed.
    pub fn start(self, console: &'static Console) -> Outcome<(Session, u64)> {
        let session = Target { spec: self.spec, input: None }.session(console)?;
        session.check(&mut Printing::new(console))?;
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
        console.set("seed", seed.to_string());
        Ok((session, seed))
    }
}

impl Generate {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let (session, seed) = self.seeded.start(console)?;
        let draft = match self.size {
            Size::Small => small_input(&session.model, seed, 3 + (seed % 5) as i64, &session.budget),
            Size::Max => largest_input(&session.model, seed, &session.budget),
        };
        let mut draft = draft.map_err(|error| session.error(error))?;
        if !session.reads_input() {
            draft.notes.push("the spec has no `read`, so its input is empty".into());
        }
        draft.notes.iter().take(10).for_each(|note| console.note(&format!("note: {note}")));
        console.text(&draft.text)?;
        console.set("notes", draft.notes);
        console.set("input", draft.text);
        Ok(())
    }
}
