//! `ways lsp`

use std::process::ExitCode;

use super::options::Shared;
use crate::lsp::{Limits, serve};

const EXAMPLES: &str = "\
Examples:
  ways lsp                                   as an editor starts it
  ways lsp --timeout 10s --max-memory 1G     give each example more than 2s and 256M";

/// Serve an editor: the language server, on standard input and output
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Lsp {
    /// Some clients pass this; there is no other way to connect
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn execute(self, options: &Shared) -> ExitCode {
        serve(Limits::new(options.timeout, options.max_memory))
    }
}
