//! For the commands that look at one puzzle, where `repeat` may give several.

use super::listeners::Printing;
use super::target::Target;
use super::{Console, Outcome};
use crate::api::Session;
use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Code, Diagnostic, Fallible};

#[derive(clap::Args)]
pub(super) struct OneCase {
    #[command(flatten)]
    target: Target,
    /// Which case of a spec with `repeat` [default: 1]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    case: Option<u64>,
}

impl OneCase {
    /// `work` fails with what the library finds, and gives what comes of its own output.
    pub fn with_puzzle(
        &self,
        console: &'static Console,
        mut work: impl FnMut(&Puzzle, &Session) -> Fallible<Outcome>,
    ) -> Outcome {
        let session = self.target.session(console)?;
        let (wanted, mut cases, mut outcome) = (self.case.unwrap_or(1), 0, None);
        if self.case.is_none() && session.model.repeat.is_some() {
            console.note("This is case 1; `--case K` takes another.");
        }
        session.each_case(self.target.input(&session, console)?, &mut Printing::new(console), &mut |puzzle, _| {
            cases += 1;
            outcome = (cases == wanted).then(|| work(puzzle, &session)).transpose()?;
            Ok(outcome.is_none())
        })?;
        let missing = Diagnostic::new(Code::Usage, format!("there is no case {wanted}: the input has {cases}"));
        outcome.unwrap_or(Err(missing.help("`--case` counts the rounds of `repeat`, from 1").into()))
    }
}
