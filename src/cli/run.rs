//! `ways run`

use super::target::Target;
use super::{Console, Outcome, go_on_if};

const EXAMPLES: &str = "\
Examples:
  ways run puzzle.ways input.txt
  echo '3 3 2  2 2  3 2' | ways run @boj-1513
  ways run @A000108 --set n=100 --timeout 10s";

/// Print the answer; without INPUT, a spec that reads takes standard input
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Run {
    #[command(flatten)]
    target: Target,
}

impl Run {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let ((session, input), mut written) = (self.target.open(console)?, Ok(()));
        session.print(input, |items| go_on_if(console.items(items), &mut written))?;
        written
    }
}
