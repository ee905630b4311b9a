//! The `ways` command.

fn main() -> std::process::ExitCode {
    ways::command_line()
}
