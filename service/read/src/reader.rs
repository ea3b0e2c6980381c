//! The parent's side: keeps a worker alive, and gives it orders.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use jiff::tz::TimeZone;

use crate::child::Child;
use crate::error::Result;
use crate::limits::{MAX_FILE_BYTES, TIME_LIMIT};
use crate::protocol::{self, Answer, Gap, Order};
use crate::{Content, Detail, Picture, ReadError, Spot, identify};

/// After this many of a file's members have cost a worker, the file is read without any.
const MOST_FAILED_MEMBERS: usize = 8;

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
    worker: Option<Child>,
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

    /// Reads the text and metadata of a file and its members. No pixel is decoded. Its `name` only
    /// decides where the bytes leave a doubt.
    pub fn read(&mut self, bytes: &[u8], name: &str) -> Result<Content> {
        if bytes.is_empty() {
            return Ok(identify(bytes, name));
        }
        self.content(bytes, Order::new(name))
    }

    /// The same for a film or a recording of `size` bytes, from [`END_BYTES`](crate::END_BYTES) at
    /// its `start` and at its `end`.
    pub fn read_ends(
        &mut self,
        start: &[u8],
        end: &[u8],
        size: u64,
        name: &str,
    ) -> Result<Content> {
        let bytes = [start, end].concat();
        let gap = Gap {
            start: start.len() as u64,
            length: size.saturating_sub(bytes.len() as u64),
        };
        self.content(
            &bytes,
            Order {
                gap,
                ..Order::new(name)
            },
        )
    }

    /// Decodes or renders one page.
    pub fn draw(
        &mut self,
        bytes: &[u8],
        name: &str,
        spot: &Spot,
        detail: Detail,
    ) -> Result<Picture> {
        let picture = Some((spot.clone(), detail));
        match self.ask(
            bytes,
            Order {
                picture,
                ..Order::new(name)
            },
        )? {
            Answer::Picture(picture) => Ok(picture),
            Answer::Content(_) => Err(ReadError::Crashed),
        }
    }

    fn content(&mut self, bytes: &[u8], order: Order) -> Result<Content> {
        let Answer::Content(mut content) = self.ask(bytes, order)? else {
            return Err(ReadError::Crashed);
        };
        // The worker has no environment, and so may not know the user's zone.
        if let Some(moment) = content.metadata.moment.take() {
            content.metadata.date = Some(TimeZone::system().to_datetime(moment).date());
        }
        Ok(*content)
    }

    /// When a member costs the worker its life, the next one leaves that member out.
    fn ask(&mut self, bytes: &[u8], mut order: Order) -> Result<Answer> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        order.time = self.time_limit;
        loop {
            let (mut worker, mut left) = (self.take_worker()?, order.time);
            let in_hand = Mutex::new(Vec::new());
            let member = || in_hand.lock().unwrap_or_else(PoisonError::into_inner);
            // A member that hangs must leave time to read the others.
            let is_hopeless =
                |left| left < order.time / 3 && order.picture.is_none() && !member().is_empty();
            let outcome = worker.converse(&mut left, is_hopeless, |input, output| {
                protocol::send_order(input, bytes, &order)?;
                protocol::receive_answer(output, |numbers| *member() = numbers)
            });
            let error = match outcome {
                Ok(answer) => {
                    self.worker = Some(worker);
                    return answer;
                }
                Err(error) => error,
            };
            let mut culprit = member().clone();
            if culprit.is_empty() || order.picture.is_some() || left.is_zero() {
                return Err(error);
            } else if order.failed.len() >= MOST_FAILED_MEMBERS {
                culprit.clear();
            }
            order.failed.push((culprit, error));
            order.time = left;
        }
    }

    fn take_worker(&mut self) -> Result<Child> {
        // A worker that died while idle must not be blamed on the next file.
        if let Some(mut worker) = self.worker.take()
            && worker.is_alive()
        {
            return Ok(worker);
        }
        Child::start(&self.program, &self.args)
            .map_err(|cause| ReadError::NotStarted(format!("{}: {cause}", self.program.display())))
    }
}
