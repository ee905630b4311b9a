//! `ways check`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::listeners::Printing;
use super::target::load;
use super::{Console, Outcome, files};
use crate::api::Session;
use crate::host::Budget;

const EXAMPLES: &str = "\
Examples:
  ways check puzzle.ways other.toml
  ways check puzzle.ways --input tests/*.in";

/// Report mistakes and warnings without running
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Check {
    /// `.ways` or `.toml` files
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<PathBuf>,
    /// Also validate these inputs against the `read`s and `assume`s
    #[arg(long = "input", num_args = 1.., value_name = "FILE")]
    inputs: Vec<PathBuf>,
}

impl Check {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let (budget, mut verdicts) = (console.start_budget(), Vec::new());
        let mut record = |spec: &Path, input: Option<&Path>, valid: bool| {
            verdicts.push(
                json!({"spec": spec.to_string_lossy(), "input": input.map(Path::to_string_lossy), "valid": valid}),
            );
        };
        for spec in &self.specs {
            let session = console.tolerate(check_spec(spec, &budget, console))?;
            record(spec, None, session.is_some());
            let Some(session) = session else { continue };
            for input in &self.inputs {
                record(spec, Some(input), console.tolerate(check_input(&session, input, console))?.is_some());
            }
        }
        console.set("files", verdicts);
        Ok(())
    }
}

fn check_spec(path: &Path, budget: &Budget, console: &'static Console) -> Outcome<Session> {
    let session = Session::new(&load(path, budget, console)?, &console.run_options(), &[], budget)?;
    session.check(&mut Printing::new(console))?;
    Ok(session)
}

fn check_input(session: &Session, path: &Path, console: &'static Console) -> Outcome {
    Ok(session.each_case(files::open(path, "input", console)?, &mut Printing::new(console), &mut |_, _| Ok(true))?)
}
