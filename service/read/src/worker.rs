//! The child's side: reads one file after another, under limits that it sets itself.

use std::io::{self, Write};
use std::process::{self, ExitCode};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{panic, thread};

use crate::ReadError;
use crate::error::Result;
use crate::job::{self, Progress};
use crate::limits::{MAX_MEMORY_BYTES, TIME_LIMIT};
use crate::protocol::{self, Answer, Order};

const STACK_BYTES: usize = 32 << 20;
/// Lets a running parent act first.
const MARGIN: Duration = Duration::from_secs(5);

type Parser = fn(&[u8], &Order, Progress) -> Result<Answer>;

/// Serves a [`Reader`](crate::Reader) on stdin and stdout until it goes away.
///
/// This limits the whole process's memory and processor time. Return its result from `main`.
pub fn serve() -> ExitCode {
    serve_with(job::run)
}

pub(crate) fn serve_with(parser: Parser) -> ExitCode {
    dz_os::process::limit_own_memory(MAX_MEMORY_BYTES);
    let (sender, orders) = mpsc::channel();
    // Parsing has its own thread so that this one sees the parent go, even while a parser hangs.
    let parsing = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            if answer(&orders, parser).is_err() {
                process::exit(1);
            }
        });
    if parsing.is_err() {
        return ExitCode::FAILURE;
    }
    let mut input = io::stdin().lock();
    while let Ok(order) = protocol::receive_order(&mut input) {
        if sender.send(order).is_err() {
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn answer(orders: &Receiver<(Vec<u8>, Order)>, parser: Parser) -> io::Result<()> {
    let mut output = io::stdout();
    output.write_all(protocol::greeting().as_bytes())?;
    output.flush()?;
    for (bytes, order) in orders {
        // This ends a spinning worker whose parent is suspended.
        dz_os::process::allow_own_processor_time(TIME_LIMIT + MARGIN);
        // If the parent is gone, sending the answer fails too.
        let progress = |numbers: &[u32]| drop(protocol::send_progress(&mut io::stdout(), numbers));
        let answer = panic::catch_unwind(|| parser(&bytes, &order, &progress));
        protocol::send_answer(&mut output, answer.unwrap_or(Err(ReadError::Crashed)))?;
    }
    Ok(())
}
