//! A worker process as its parent sees it, held to its limits of time and memory.

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::path::Path;
use std::process::{self, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::limits::{MAX_MEMORY_BYTES, TIME_LIMIT};
use crate::{ReadError, protocol};

/// How often a busy worker is looked at.
const TICK: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(crate) struct Child {
    process: process::Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Child {
    pub(crate) fn start(program: &Path, args: &[OsString]) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(args).env_clear();
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        // Ctrl-C would look like a crash caused by the file.
        dz_os::process::shield_from_terminal(&mut command);
        let mut process = command.spawn()?;
        let input = process.stdin.take().expect("stdin is piped");
        let output = BufReader::new(process.stdout.take().expect("stdout is piped"));
        let mut child = Self {
            process,
            input,
            output,
        };
        child
            .converse(
                &mut { TIME_LIMIT },
                |_| false,
                |_, output| protocol::await_greeting(output),
            )
            .map_err(|_| io::Error::other("it did not answer as a worker of this version"))?;
        Ok(child)
    }

    pub(crate) fn is_alive(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    /// Runs `talk` on another thread, since pipes have no deadlines: killing the worker frees it.
    /// The time that passes is taken from `left`, and `is_hopeless` may end it before that is gone.
    pub(crate) fn converse<T: Send>(
        &mut self,
        left: &mut Duration,
        is_hopeless: impl Fn(Duration) -> bool,
        talk: impl FnOnce(&mut ChildStdin, &mut BufReader<ChildStdout>) -> io::Result<T> + Send,
    ) -> Result<T, ReadError> {
        let Self {
            process,
            input,
            output,
        } = self;
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            thread::Builder::new()
                .spawn_scoped(scope, move || sender.send(talk(input, output)).is_ok())
                .map_err(|cause| ReadError::NotStarted(cause.to_string()))?;
            // Ticks are counted in place of the clock, so that a suspended dz times nothing out.
            let limit = *left;
            let failure = loop {
                match receiver.recv_timeout(TICK.min(*left)) {
                    Ok(Ok(answer)) => return Ok(answer),
                    Err(RecvTimeoutError::Timeout)
                        if !dz_os::process::is_over_memory(process, MAX_MEMORY_BYTES) => {}
                    _ => break ReadError::Crashed,
                }
                *left = left.saturating_sub(TICK);
                if left.is_zero() || is_hopeless(*left) {
                    break ReadError::TimedOut(limit - *left);
                }
            };
            dz_os::process::kill(process);
            Err(failure)
        })
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // Both fail only when the worker is already gone.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
