//! `ways run`

use super::listeners::Printing;
use super::target::Target;
use super::{Console, Outcome};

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
        let session = self.target.session(console)?;
        let mut printing = Printing::new(console);
        let result = session.run(self.target.input(&session, console)?, &mut printing);
        printing.outcome(result).map(drop)
    }
}
