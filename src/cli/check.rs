//! `ways check`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::target::open_spec;
use super::{Console, Outcome, files};

const EXAMPLES: &str = "\
Examples:
  ways check puzzle.ways other.toml
  ways check puzzle.ways --input tests/*.in
  ways check puzzle.ways --strict --input tests/*.in";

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
    /// Accept only the layout that `gen` writes, and say which bounds no input reaches
    #[arg(long, requires = "inputs")]
    strict: bool,
    /// With --strict, also hold each input to this condition, as in 'count < 2^63'
    #[arg(long = "where", value_name = "COND", requires = "strict", allow_hyphen_values = true)]
    condition: Option<String>,
}

impl Check {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let (options, mut verdicts) = (console.start(), Vec::new());
        let mut record = |spec: &Path, input: Option<&Path>, valid: bool| {
            verdicts.push(
                json!({"spec": spec.to_string_lossy(), "input": input.map(Path::to_string_lossy), "valid": valid}),
            );
        };

        for spec in &self.specs {
            let checked = open_spec(spec, &options, console).and_then(|session| session.check().map(|()| session));
            let bound =
                checked.and_then(|session| self.condition.iter().try_fold(session, |it, text| it.only_where(text)));
            let session = console.tolerate(bound);
            record(spec, None, session.is_some());
            let Some(session) = session else { continue };

            let mut validator = session.validator();
            for input in &self.inputs {
                let validated = files::open(input, "input", console)
                    .and_then(|input| if self.strict { validator.validate(input) } else { session.validate(input) });
                record(spec, Some(input), console.tolerate(validated).is_some());
            }
            validator.finish();
        }
        console.set("files", verdicts);
        Ok(())
    }
}
