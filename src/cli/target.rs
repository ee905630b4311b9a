//! From the command line's `SPEC [INPUT]` and options to a session of the library.

use std::path::{Path, PathBuf};

use super::files::{self, STANDARD_INPUT};
use super::{Console, Outcome};
use crate::api::{Options, Session, Spec};
use crate::bind::Input;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::host::Budget;

#[derive(clap::Args)]
pub(super) struct Target {
    /// A `.ways` or `.toml` file, `@NAME` for a built-in spec, or `-` for standard input
    pub spec: PathBuf,
    /// What the spec reads; `-` is standard input
    pub input: Option<PathBuf>,
}

impl Target {
    /// Starts the clock, loads the spec and applies the options.
    pub fn session(&self, console: &'static Console) -> Outcome<Session> {
        let budget = console.start_budget();
        Ok(Session::new(&load(&self.spec, &budget, console)?, &console.run_options(), &[], &budget)?)
    }

    /// The named input; without one, standard input if the spec takes any.
    pub fn input(&self, session: &Session, console: &'static Console) -> Fallible<Input<'static>> {
        match self.input.as_deref().or(session.reads_input().then_some(Path::new(STANDARD_INPUT))) {
            None => Ok(Input::of_text("input", "")),
            Some(path) if path == STANDARD_INPUT && self.spec == path => {
                Err(Diagnostic::new(Code::Usage, "the spec and its input cannot both be standard input")
                    .help("put one of them in a file, as in `ways run - input.txt`"))
            }
            Some(path) => files::open(path, "input", console),
        }
    }
}

pub(super) fn load(path: &Path, budget: &Budget, console: &'static Console) -> Outcome<Spec> {
    let (name, bytes) = files::read_spec(path, console)?;
    Ok(Spec::load(&name, bytes, budget)?)
}

impl Console {
    /// The shared options, as the library takes them.
    pub fn run_options(&self) -> Options {
        let shared = &self.options;
        Options {
            settings: shared.set.clone(),
            engine: shared.engine.clone(),
            ignore_bounds: shared.no_bounds,
            threads: shared.threads.map(usize::from),
            timeout: shared.timeout,
            max_memory: shared.max_memory,
            ..Options::new()
        }
    }
}
