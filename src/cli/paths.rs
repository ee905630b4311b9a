//! `ways paths`

use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;

use super::target::OneCase;
use super::{Console, Outcome, go_on_if};
use crate::api::{Path, Rank, Selection};

const DEFAULT_LIMIT: u64 = 20;

const EXAMPLES: &str = "\
Examples:
  ways paths puzzle.ways input.txt                    the first 20 paths
  ways paths @A000108 --nth 1000                      one path, by its place in that list
  ways paths @A000108 --sample 5 --seed 1             five paths, drawn exactly uniformly
  ways paths puzzle.ways --why \"(1,1) (1,2) (2,2)\"    whether it counts, or the first rule it breaks";

/// List the paths, take one by its place, draw some at random, or check one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("mode"))]
pub(super) struct Paths {
    #[command(flatten)]
    case: OneCase,
    /// List this many paths at most [default: 20]
    #[arg(long, value_name = "N", group = "mode")]
    limit: Option<u64>,
    /// Print the Kth path of the list, from 1
    #[arg(long, value_name = "K", group = "mode")]
    nth: Option<Rank>,
    /// Draw this many paths independently, uniformly or by their weights
    #[arg(long, value_name = "N", group = "mode")]
    sample: Option<u64>,
    /// The same seed draws the same paths
    #[arg(long, value_name = "S", requires = "sample")]
    seed: Option<u64>,
    /// Say whether the path over these cells counts, or which rule it breaks first; `|` separates walkers
    #[arg(long, value_name = "CELLS", group = "mode", allow_hyphen_values = true)]
    why: Option<String>,
}

impl Paths {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let (session, input, case) = self.case.open(console)?;
        if let Some(path) = &self.why {
            let verdict = session.why(input, case, path)?;
            console.text(verdict.render(console.options.colors(std::io::stdout())))?;
            return console.object(&verdict);
        }

        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        let selection = match (self.nth, self.sample) {
            (Some(rank), _) => Selection::Nth(rank),
            (_, Some(count)) => Selection::Sample { count, seed },
            // One more than is printed tells whether there are more.
            _ => Selection::First(self.limit.unwrap_or(DEFAULT_LIMIT + 1)),
        };

        let (mut found, mut written) = (0, Ok(()));
        session.paths(input, case, &selection, |path| {
            found += 1;
            if self.sample.or(self.limit).is_none() && found > DEFAULT_LIMIT {
                console.note("There are more paths; `--limit N` lists N of them.");
                return ControlFlow::Break(());
            }
            // The next path may take long, and the first ones are waited for.
            go_on_if(write(path, found <= DEFAULT_LIMIT, console), &mut written)
        })?;
        written
    }
}

fn write(path: Path<'_>, at_once: bool, console: &Console) -> Outcome {
    console.line(path)?;
    console.object(&path)?;
    if at_once { console.flush() } else { Ok(()) }
}
