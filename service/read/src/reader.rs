//! The parent's side: keeps a worker alive, and holds it to its limits.

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::limits::{MAX_FILE_BYTES, MAX_MEMORY_BYTES, TIME_LIMIT};
use crate::{Content, ReadError, Want, identify, protocol};

/// How often a busy worker is looked at.
const TICK: Duration = Duration::from_millis(250);

/// Reads files in a child process, so that a parser that hangs or aborts costs one file.
///
/// The worker starts with the first file, serves the following ones, is replaced after a crash or
/// a time-out, and ends with this value. Use one reader per thread. `SIGPIPE` must stay ignored, as
/// Rust leaves it.
#[derive(Debug)]
pub struct Reader {
    program: PathBuf,
    args: Vec<OsString>,
    time_limit: Duration,
    worker: Option<Worker>,
}

impl Reader {
    /// Takes the command that starts a worker: one that calls [`serve`](crate::serve).
    pub fn new(program: PathBuf, args: Vec<OsString>) -> Self {
        Self {
            program,
            args,
            time_limit: TIME_LIMIT,
            worker: None,
        }
    }

    /// Allows each file less than the usual 60 seconds.
    #[cfg(test)]
    pub(crate) fn with_time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = limit.min(TIME_LIMIT);
        self
    }

    /// Reads a file's bytes. Its `name` only decides where the bytes leave a doubt.
    pub fn read(&mut self, bytes: &[u8], name: &str, want: Want) -> Result<Content, ReadError> {
        if bytes.is_empty() {
            return Ok(identify(bytes, name));
        }
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        let mut worker = self.take_worker()?;
        let reply = worker.converse(self.time_limit, |input, output| {
            protocol::send_request(input, bytes, name, want)?;
            protocol::receive_reply(output)
        })?;
        self.worker = Some(worker);
        reply
    }

    fn take_worker(&mut self) -> Result<Worker, ReadError> {
        // A worker that died while idle must not be blamed on the next file.
        if let Some(mut worker) = self.worker.take()
            && matches!(worker.child.try_wait(), Ok(None))
        {
            return Ok(worker);
        }
        Worker::start(&self.program, &self.args)
            .map_err(|cause| ReadError::NotStarted(format!("{}: {cause}", self.program.display())))
    }
}

#[derive(Debug)]
struct Worker {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Worker {
    fn start(program: &Path, args: &[OsString]) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(args).env_clear();
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        // Ctrl-C would look like a crash caused by the file.
        dz_os::process::shield_from_terminal(&mut command);
        let mut child = command.spawn()?;
        let input = child.stdin.take().expect("stdin is piped");
        let output = BufReader::new(child.stdout.take().expect("stdout is piped"));
        let mut worker = Self {
            child,
            input,
            output,
        };
        worker
            .converse(TIME_LIMIT, |_, output| protocol::await_greeting(output))
            .map_err(|_| io::Error::other("it did not answer as a worker of this version"))?;
        Ok(worker)
    }

    /// Runs `talk` on another thread, since pipes have no deadlines: killing the worker frees it.
    fn converse<T: Send>(
        &mut self,
        limit: Duration,
        talk: impl FnOnce(&mut ChildStdin, &mut BufReader<ChildStdout>) -> io::Result<T> + Send,
    ) -> Result<T, ReadError> {
        let Self {
            child,
            input,
            output,
        } = self;
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            thread::Builder::new()
                .spawn_scoped(scope, move || sender.send(talk(input, output)).is_ok())
                .map_err(|cause| ReadError::NotStarted(cause.to_string()))?;
            // Ticks are counted in place of the clock, so that a suspended dz times nothing out.
            let mut left = limit;
            let failure = loop {
                match receiver.recv_timeout(left.min(TICK)) {
                    Ok(Ok(answer)) => return Ok(answer),
                    Err(RecvTimeoutError::Timeout)
                        if !dz_os::process::is_over_memory(child, MAX_MEMORY_BYTES) => {}
                    _ => break ReadError::Crashed,
                }
                left = left.saturating_sub(TICK);
                if left.is_zero() {
                    break ReadError::TimedOut(limit);
                }
            };
            dz_os::process::kill(child);
            Err(failure)
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Both fail only when the worker is already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
