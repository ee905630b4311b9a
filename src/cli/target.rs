//! From the command line's `SPEC [INPUT]` and options to a session of the library.

use std::path::{Path, PathBuf};

use super::files::{self, STANDARD_INPUT};
use super::{Console, Outcome};
use crate::api::{Error, Input, Options, Session};

#[derive(clap::Args)]
pub(super) struct Target {
    /// A `.ways` or `.toml` file, `@NAME` for a built-in spec, or `-` for standard input
    pub spec: PathBuf,
    /// What the spec reads; `-` is standard input
    pub input: Option<PathBuf>,
}

impl Target {
    /// Starts the clock, and opens the spec and its input.
    pub fn open(&self, console: &'static Console) -> Outcome<(Session, Input<'static>)> {
        let session = open_spec(&self.spec, &console.start(), console)?;
        let input = self.input(&session, console)?;
        Ok((session, input))
    }

    /// The named input; without one, standard input if the spec takes any.
    pub fn input(&self, session: &Session, console: &'static Console) -> Result<Input<'static>, Error> {
        match self.input.as_deref().or(session.spec().reads_input().then_some(Path::new(STANDARD_INPUT))) {
            None => Ok("".into()),
            Some(path) if path == STANDARD_INPUT && self.spec == path => {
                Err(Error::usage("the spec and its input cannot both be standard input")
                    .help("put one of them in a file, as in `ways run - input.txt`"))
            }
            Some(path) => files::open(path, "input", console),
        }
    }
}

/// For the commands that look at one puzzle, where `repeat` may give several.
#[derive(clap::Args)]
pub(super) struct OneCase {
    #[command(flatten)]
    target: Target,
    /// Which case of a spec with `repeat` [default: 1]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    case: Option<u64>,
}

impl OneCase {
    /// As [`Target::open`], with the number of the case.
    pub fn open(&self, console: &'static Console) -> Outcome<(Session, Input<'static>, u64)> {
        let (session, input) = self.target.open(console)?;
        if self.case.is_none() && session.spec().has_cases() {
            console.note("This is case 1; `--case K` takes another.");
        }
        Ok((session, input, self.case.unwrap_or(1)))
    }
}

pub(super) fn open_spec(path: &Path, options: &Options, console: &'static Console) -> Result<Session, Error> {
    Session::open(files::open_spec(path, console)?, options)
}
