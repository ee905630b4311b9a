//! Runs someone's program on one input, without a shell and within a time limit.
//!
//! Its streams are files, as on a judge. A pipe would stay open for as long as any child of the program held it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use super::process_group::ProcessGroup;
use crate::api::{Ending, Error, Execution};

/// How much of the end of its standard error is kept, and how much it may pile up meanwhile.
const KEPT_ERRORS: u64 = 1 << 10;
const MOST_ERRORS: u64 = 16 << 20;

/// `command` is the program and its arguments.
pub(super) fn run(
    command: &[OsString],
    input: &str,
    time_limit: Duration,
    most_output: u64,
) -> Result<Execution, Error> {
    let files = Streams::new(input).map_err(|why| Error::file(format!("cannot write a temporary file: {why}")))?;
    files
        .run(command, time_limit, most_output)
        .map_err(|why| Error::file(format!("cannot run `{}`: {why}", command[0].to_string_lossy())))
}

struct Streams {
    input: File,
    output: File,
    errors: File,
}

impl Streams {
    fn new(text: &str) -> io::Result<Self> {
        let mut input = tempfile::tempfile()?;
        input.write_all(text.as_bytes())?;
        input.rewind()?;
        Ok(Self { input, output: tempfile::tempfile()?, errors: tempfile::tempfile()? })
    }

    fn run(self, command: &[OsString], time_limit: Duration, most_output: u64) -> io::Result<Execution> {
        let Self { input, output, mut errors } = self;
        let mut program = Command::new(&command[0]);
        program.args(&command[1..]).stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?);
        let mut group = ProcessGroup::spawn(&mut program)?;

        let (started, mut pause) = (Instant::now(), Duration::from_micros(50));
        let ending = loop {
            match group.try_wait()? {
                _ if output.metadata()?.len() >= most_output => break Ending::Flooded,
                Some(status) if status.success() => break Ending::Finished,
                Some(status) => break Ending::Crashed(status.to_string()),
                None if started.elapsed() >= time_limit => break Ending::OutOfTime,
                None if errors.metadata()?.len() > MOST_ERRORS => errors.set_len(0).and_then(|()| errors.rewind())?,
                None => thread::sleep(pause),
            }
            pause = (pause + pause / 4).min(Duration::from_millis(5));
        };
        let time = started.elapsed();
        drop(group);

        let last_errors = errors.metadata()?.len().saturating_sub(KEPT_ERRORS);
        Ok(Execution {
            ending,
            output: text(output, 0, most_output)?,
            errors: text(errors, last_errors, KEPT_ERRORS)?,
            time,
        })
    }
}

fn text(mut file: File, start: u64, most: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
