//! What the command line needs before clap reads it, and after clap refuses it.

use std::ffi::OsString;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{CommandFactory, Subcommand};

use super::{Command, CommandLine};
use crate::api::{Error, nearest};

/// The command's name, and the arguments with that name before every option. A spec in its place means `run`.
///
/// clap would let a `--set` after the command silently replace those before it.
pub(super) fn with_the_command_first(mut arguments: Vec<OsString>) -> (String, Vec<OsString>) {
    let takes_a_value = |long: &str| {
        let definition = CommandLine::command();
        definition.get_arguments().any(|option| option.get_long() == Some(long) && option.get_action().takes_values())
    };
    let mut position = 1;
    while let Some(option) = arguments.get(position).and_then(|argument| argument.to_str()?.strip_prefix('-'))
        && !matches!(option, "" | "-")
    {
        position += 1 + usize::from(option.strip_prefix('-').is_some_and(takes_a_value));
    }
    let Some(word) = arguments.get(position) else { return (String::new(), arguments) };
    let name = if word.to_str().is_some_and(is_meant_as_a_command) {
        arguments.remove(position).to_string_lossy().into_owned()
    } else {
        "run".to_owned()
    };
    arguments.insert(1, name.clone().into());
    (name, arguments)
}

/// Whether `word` names a command, or names no file and is a slip for one, which clap then says.
fn is_meant_as_a_command(word: &str) -> bool {
    let is_a_slip = || {
        let definition = CommandLine::command();
        nearest(word, definition.get_subcommands().map(|command| command.get_name())).is_some()
    };
    word == "help"
        || Command::has_subcommand(word)
        || word.chars().all(char::is_alphabetic) && !Path::new(word).exists() && is_a_slip()
}

/// clap's error as one of ours. There is none if clap only has help or the version to show.
pub(super) fn mistake(error: &clap::Error) -> Option<Error> {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        return None;
    }
    let text = error.render().to_string();
    let mut paragraphs = text.trim_start_matches("error: ").split("\n\n");
    let message = paragraphs.next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    let lines = paragraphs.flat_map(str::lines).map(|line| line.trim().trim_start_matches("tip: "));
    Some(lines.fold(Error::usage(message), Error::help))
}
