//! Runs someone's program on one input, without a shell and within a time limit.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use crate::api::{Ending, Execution};

/// How much of its standard error is kept.
const MOST_ERRORS: u64 = 1 << 10;

/// `command` is the program and its arguments.
pub(super) fn run(command: &[OsString], input: &str, time_limit: Duration, most_output: u64) -> io::Result<Execution> {
    let mut child = Command::new(&command[0])
        .args(&command[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let ran = attend(&mut child, input.to_owned(), time_limit, most_output);
    // Either fails only if the program has already ended.
    let _ = (child.kill(), child.wait());
    ran
}

fn attend(child: &mut Child, input: String, time_limit: Duration, most_output: u64) -> io::Result<Execution> {
    let started = Instant::now();
    let time_left = || time_limit.saturating_sub(started.elapsed());
    let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
    let ((mut stdin, stdout), stderr) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;

    // None of these threads is joined: a process that the program started may hold a pipe open for good.
    thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
    let (output, errors) = (collect(stdout, most_output)?, collect(stderr, MOST_ERRORS)?);

    let (output, mut pause) = (output.recv_timeout(time_left()).unwrap_or_default(), Duration::from_micros(50));
    let ending = loop {
        match child.try_wait()? {
            _ if output.len() as u64 >= most_output => break Ending::Flooded,
            _ if time_left().is_zero() => break Ending::OutOfTime,
            Some(status) if status.success() => break Ending::Finished,
            Some(status) => break Ending::Crashed(status.to_string()),
            None => thread::sleep(pause),
        }
        pause = (2 * pause).min(Duration::from_millis(5));
    };

    let errors = errors.recv_timeout(Duration::from_millis(50)).unwrap_or_default();
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    Ok(Execution { ending, output: text(output), errors: text(errors) })
}

/// Sends the first bytes of a pipe, and drains the rest so that the writer never waits.
fn collect(mut pipe: impl Read + Send + 'static, most: u64) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        let _ = (&mut pipe).take(most).read_to_end(&mut bytes);
        let _ = sender.send(bytes);
        io::copy(&mut pipe, &mut io::sink())
    })?;
    Ok(receiver)
}
