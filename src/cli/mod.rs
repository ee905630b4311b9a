//! The `ways` command: clap, files, the terminal and progress. Each command has a file.
//!
//! It is one client of the public API, and uses nothing else of the crate but the language server.
//! A command writes through the [`Console`], and another thread watches it.

mod arguments;
mod cases;
mod check;
mod compile;
mod completions;
mod console;
mod example;
mod explain;
mod files;
mod format;
mod generate;
mod guess;
mod join;
#[cfg(feature = "lsp")]
mod lsp;
mod options;
mod package;
mod package_folder;
mod paths;
mod process_group;
mod program;
mod reports;
mod run;
mod seq;
mod show;
mod stress;
mod target;
mod test;
mod watch;

use std::ops::ControlFlow;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::api::Error;
use console::{Console, Layout};
use options::Shared;

const EXAMPLES: &str = "\
Examples:
  ways puzzle.ways input.txt       print the answer; the same as `ways run`
  ways run @A000108 --set n=20     run a built-in spec
  ways example                     list the built-in specs

Exit status: 0 done, 1 a mistake in the spec or the input, 2 wrong usage or a file error, 3 a limit was reached.";

/// Write the rules of a path-counting puzzle in a few lines, and get the exact answer
#[derive(Parser)]
#[command(name = "ways", version, arg_required_else_help = true, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Check(check::Check),
    Test(test::Test),
    Show(show::Show),
    Paths(paths::Paths),
    Explain(explain::Explain),
    Seq(seq::Seq),
    Guess(guess::Guess),
    Join(join::Join),
    #[command(name = "gen")]
    Generate(generate::Generate),
    Stress(stress::Stress),
    Package(package::Package),
    #[command(name = "fmt")]
    Format(format::Format),
    #[cfg(feature = "lsp")]
    Lsp(lsp::Lsp),
    Example(example::Example),
    Completions(completions::Completions),
}

impl Command {
    fn execute(self, console: &'static Console) -> Outcome {
        match self {
            Self::Run(command) => command.execute(console),
            Self::Check(command) => command.execute(console),
            Self::Test(command) => command.execute(console),
            Self::Show(command) => command.execute(console),
            Self::Paths(command) => command.execute(console),
            Self::Explain(command) => command.execute(console),
            Self::Seq(command) => command.execute(console),
            Self::Guess(command) => command.execute(console),
            Self::Join(command) => command.execute(console),
            Self::Generate(command) => command.execute(console),
            Self::Stress(command) => command.execute(console),
            Self::Package(command) => command.execute(console),
            Self::Format(command) => command.execute(console),
            #[cfg(feature = "lsp")]
            Self::Lsp(_) => unreachable!("the server is started without a console"),
            Self::Example(command) => command.execute(console),
            Self::Completions(command) => command.execute(console),
        }
    }
}

/// How each command's output is laid out under `--json`.
fn layout(command: &str) -> Layout {
    match command {
        "run" | "join" => Layout::Lines,
        "seq" | "paths" => Layout::Stream,
        _ => Layout::Object,
    }
}

/// Why a command ends early.
enum EarlyExit {
    Failed(Error),
    /// Nobody reads standard output any more.
    Closed,
}

type Outcome<T = ()> = Result<T, EarlyExit>;

impl From<Error> for EarlyExit {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Lets the library go on only while the output does. It is told no more than to stop, so `kept` holds why.
fn go_on_if(written: Outcome, kept: &mut Outcome) -> ControlFlow<()> {
    *kept = written;
    if kept.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// Runs the command that the process's arguments name.
pub fn command_line() -> ExitCode {
    let (name, arguments) = arguments::with_the_command_first(std::env::args_os().collect());
    // clap shows its help before it has read `--color`.
    let foreseen = Shared::despite_a_mistake(&arguments);
    let matches = CommandLine::command().color(foreseen.color.into()).try_get_matches_from(&arguments);
    let (shared, command) = match matches.and_then(|matches| CommandLine::from_arg_matches(&matches)) {
        Ok(CommandLine { command, shared }) => (shared, Ok(command)),
        Err(error) => match arguments::mistake(&error) {
            Some(mistake) => (foreseen, Err(mistake)),
            None => error.exit(),
        },
    };
    // The server has the streams to itself, and no end to watch for.
    #[cfg(feature = "lsp")]
    if let Ok(Command::Lsp(server)) = command {
        return server.execute(&shared);
    }
    let console: &Console = Box::leak(Box::new(Console::new(shared, layout(&name))));
    watch::run(console, move || command?.execute(console))
}
