//! A program together with the processes that it starts, which all end when it is dropped.

use std::io;
use std::process::{Child, Command, ExitStatus};

pub(super) struct ProcessGroup(Child);

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        system::spawn(command).map(Self)
    }

    /// The status of the program itself, once it has ended.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.try_wait()
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        end_the_running_group();
        // Either fails only if the program has already ended.
        let _ = (self.0.kill(), self.0.wait());
    }
}

pub(super) use system::end_the_running_group;

#[cfg(unix)]
mod system {
    use std::io::{self, IsTerminal};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::{Mutex, Once};
    use std::thread;

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;

    use super::super::console::lock;

    /// One program runs at a time.
    static RUNNING: Mutex<Option<Pid>> = Mutex::new(None);

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        static WATCHING: Once = Once::new();
        let mut watched = Ok(());
        WATCHING.call_once(|| watched = watch_for_signals());
        watched?;

        let mut running = lock(&RUNNING);
        let child = command.process_group(0).spawn()?;
        *running = Some(Pid::from_child(&child));
        Ok(child)
    }

    pub fn end_the_running_group() {
        end(lock(&RUNNING).take());
    }

    fn end(group: Option<Pid>) {
        // This fails only if the group is empty.
        let _ = group.map(|group| kill_process_group(group, Signal::KILL));
    }

    /// Ctrl-C reaches only the terminal's own group, so this process must end the other before it ends itself.
    fn watch_for_signals() -> io::Result<()> {
        // Under `nohup`, which leaves no terminal, a hang-up must stay ignored.
        let hang_up = (io::stdout().is_terminal() || io::stderr().is_terminal()).then_some(SIGHUP);
        let mut signals = Signals::new([SIGINT, SIGQUIT, SIGTERM].into_iter().chain(hang_up))?;
        thread::Builder::new().spawn(move || {
            for signal in &mut signals {
                // The lock is held to the end, so that no other program starts.
                let mut running = lock(&RUNNING);
                end(running.take());
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        })?;
        Ok(())
    }
}

/// Without process groups, only the program itself is ended.
#[cfg(not(unix))]
mod system {
    pub fn spawn(command: &mut std::process::Command) -> std::io::Result<std::process::Child> {
        command.spawn()
    }

    pub fn end_the_running_group() {}
}
