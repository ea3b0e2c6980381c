//! The child's side: reads one file after another, under limits that it sets itself.

use std::io::{self, Write};
use std::process::{self, ExitCode};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{panic, thread};

use crate::error::Result;
use crate::limits::{MAX_MEMORY_BYTES, TIME_LIMIT};
use crate::protocol::{self, Request};
use crate::{Content, ReadError, Want, formats};

const STACK_BYTES: usize = 32 << 20;
/// Lets a running parent act first.
const MARGIN: Duration = Duration::from_secs(5);

type Parser = fn(&[u8], &str, Want) -> Result<Content>;

/// Serves a [`Reader`](crate::Reader) on stdin and stdout until it goes away.
///
/// This limits the whole process's memory and processor time. Return its result from `main`.
pub fn serve() -> ExitCode {
    serve_with(formats::read)
}

pub(crate) fn serve_with(parser: Parser) -> ExitCode {
    dz_os::process::limit_own_memory(MAX_MEMORY_BYTES);
    let (sender, requests) = mpsc::channel();
    // Parsing has its own thread so that this one sees the parent go, even while a parser hangs.
    let parsing = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            if answer(&requests, parser).is_err() {
                process::exit(1);
            }
        });
    if parsing.is_err() {
        return ExitCode::FAILURE;
    }
    let mut input = io::stdin().lock();
    while let Ok(request) = protocol::receive_request(&mut input) {
        if sender.send(request).is_err() {
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn answer(requests: &Receiver<Request>, parser: Parser) -> io::Result<()> {
    let mut output = io::stdout();
    output.write_all(protocol::greeting().as_bytes())?;
    output.flush()?;
    for Request { bytes, name, want } in requests {
        // This ends a spinning worker whose parent is suspended.
        dz_os::process::allow_own_processor_time(TIME_LIMIT + MARGIN);
        let reply = panic::catch_unwind(|| parser(&bytes, &name, want));
        protocol::send_reply(&mut output, &reply.unwrap_or(Err(ReadError::Crashed)))?;
    }
    Ok(())
}
