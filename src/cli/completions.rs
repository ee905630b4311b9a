//! `ways completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{CommandLine, Console, Outcome};

const EXAMPLES: &str = "\
Examples:
  source <(ways completions bash)
  ways completions fish > ~/.config/fish/completions/ways.fish";

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn execute(self, console: &Console) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut CommandLine::command(), "ways", &mut script);
        let script = String::from_utf8_lossy(&script);
        console.set("script", script.as_ref());
        console.text(script)
    }
}
