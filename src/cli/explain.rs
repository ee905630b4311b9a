//! `ways explain`

use super::target::{Target, open_spec};
use super::{Console, Outcome};

const EXAMPLES: &str = "\
Examples:
  ways explain @boj-1513                  for the largest input that the spec allows
  ways explain puzzle.ways input.txt      for this input, and why it has no path if it has none";

/// Say how the answer would be found: the state, the recurrence, the rewrites, the engine and its cost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Explain {
    #[command(flatten)]
    target: Target,
}

impl Explain {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let session = open_spec(&self.target.spec, &console.start(), console)?;
        let input = self.target.input.is_some().then(|| self.target.input(&session, console)).transpose()?;
        let explanation = session.explain(input)?;
        console.set_all(&explanation);
        console.text(explanation)
    }
}
