//! `ways stress`

use std::ffi::OsString;
use std::num::NonZeroU64;

use super::generate::Seeded;
use super::options::Judging;
use super::{Console, Outcome, program};

const EXAMPLES: &str = "\
Examples:
  ways stress @boj-1890 -- ./solution
  ways stress puzzle.ways --runs 2000 --time-limit 5s -- python3 solution.py > failing.in";

/// Run a program on generated inputs, and print the smallest found on which it differs from the spec
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Stress {
    #[command(flatten)]
    seeded: Seeded,
    /// How many inputs to draw
    #[arg(long, value_name = "N", default_value = "500")]
    runs: NonZeroU64,
    #[command(flatten)]
    judging: Judging,
    /// The program and its arguments; it reads standard input, and no shell is involved
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Stress {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let (session, seed) = self.seeded.open(self.judging.tolerance.apply(console.start()), console)?;

        // The key is there even if an error ends the test.
        console.set("failure", ());
        let stress =
            session.stress(seed, self.runs.get(), self.judging.time_limit, |input, time_limit, most_output| {
                program::run(&self.command, input, time_limit, most_output).map_err(|error| {
                    error
                        .help("give the program and each argument as a word of its own; one in this folder is `./NAME`")
                })
            })?;
        console.set_all(&stress);
        console.text(&stress)?;
        stress.failure().map_or(Ok(()), |failure| Err(failure.clone().into()))
    }
}
