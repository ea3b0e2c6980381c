//! What a reader and its worker say to each other.
//!
//! The worker first sends a greeting. After that each message is a frame of JSON, which a frame of
//! raw bytes may follow, and each frame starts with its length.

use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use image::RgbImage;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::limits::{MAX_ALL_TEXT_BYTES, MAX_FILE_BYTES, MAX_RETURNED_PIXELS, TIME_LIMIT};
use crate::{Content, Detail, Parsers, Picture, ReadError, Spot};

/// Rises when the messages change.
const VERSION: u32 = 2;
/// Leaves room for escapes, normalisation and the layout.
const MAX_JSON_BYTES: u64 = 12 * MAX_ALL_TEXT_BYTES as u64;

/// What is to be done with a file's bytes.
#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    pub(crate) name: String,
    /// The picture to give in place of the content.
    pub(crate) picture: Option<(Spot, Detail)>,
    pub(crate) gap: Gap,
    /// The members on which an earlier worker failed, by their numbers.
    pub(crate) failed: Vec<(Vec<u32>, ReadError)>,
    /// What is left of the file's time.
    pub(crate) time: Duration,
}

impl Order {
    pub(crate) fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            picture: None,
            gap: Gap::default(),
            failed: Vec::new(),
            time: TIME_LIMIT,
        }
    }
}

/// A stretch of a file that was not sent.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Gap {
    pub(crate) start: u64,
    pub(crate) length: u64,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Answer {
    Content(Box<Content>),
    Picture(Picture),
}

#[derive(Serialize, Deserialize)]
enum Message {
    /// The numbers of the member in hand, so that a crash can be laid at its door.
    Progress(Vec<u32>),
    Content(Box<Content>),
    /// The pixels follow.
    Picture {
        size: (u32, u32),
        transparent: bool,
        flatness: Option<f32>,
    },
    Failure(ReadError),
}

/// Holds the versions, because the program may be upgraded under a running parent.
pub(crate) fn greeting() -> String {
    format!("dz-read {VERSION} {}\n", Parsers::edition())
}

/// Skips the little that a wrapper or test harness may print before the worker takes over.
pub(crate) fn await_greeting(input: &mut impl BufRead) -> io::Result<()> {
    let mut start = input.take(8192);
    let mut seen = Vec::new();
    while !seen.ends_with(greeting().as_bytes()) {
        let known = seen.len();
        // A worker of another version says no more, so waiting for it would only time out.
        if start.read_until(b'\n', &mut seen)? == 0
            || seen[known..].starts_with(b"dz-read ") && seen[known..] != *greeting().as_bytes()
        {
            return Err(io::ErrorKind::InvalidData.into());
        }
    }
    Ok(())
}

pub(crate) fn send_order(output: &mut impl Write, bytes: &[u8], order: &Order) -> io::Result<()> {
    send_frame(output, &serde_json::to_vec(order)?)?;
    send_frame(output, bytes)
}

pub(crate) fn receive_order(input: &mut impl Read) -> io::Result<(Vec<u8>, Order)> {
    let order = serde_json::from_slice(&receive_frame(input, MAX_JSON_BYTES)?)?;
    Ok((receive_frame(input, MAX_FILE_BYTES)?, order))
}

pub(crate) fn send_progress(output: &mut impl Write, numbers: &[u32]) -> io::Result<()> {
    send_frame(
        output,
        &serde_json::to_vec(&Message::Progress(numbers.to_vec()))?,
    )
}

pub(crate) fn send_answer(output: &mut impl Write, answer: Result<Answer>) -> io::Result<()> {
    let (message, pixels) = match answer {
        Ok(Answer::Content(content)) => (Message::Content(content), None),
        Ok(Answer::Picture(Picture {
            pixels,
            transparent,
            flatness,
        })) => {
            let size = pixels.dimensions();
            (
                Message::Picture {
                    size,
                    transparent,
                    flatness,
                },
                Some(pixels),
            )
        }
        Err(error) => (Message::Failure(error), None),
    };
    send_frame(output, &serde_json::to_vec(&message)?)?;
    pixels.map_or(Ok(()), |pixels| send_frame(output, pixels.as_raw()))
}

pub(crate) fn receive_answer(
    input: &mut impl Read,
    mut progress: impl FnMut(Vec<u32>),
) -> io::Result<Result<Answer>> {
    loop {
        match serde_json::from_slice(&receive_frame(input, MAX_JSON_BYTES)?)? {
            Message::Progress(numbers) => progress(numbers),
            Message::Content(content) => return Ok(Ok(Answer::Content(content))),
            Message::Failure(error) => return Ok(Err(error)),
            Message::Picture {
                size,
                transparent,
                flatness,
            } => {
                let samples = receive_frame(input, 3 * MAX_RETURNED_PIXELS)?;
                let pixels = RgbImage::from_raw(size.0, size.1, samples)
                    .ok_or(io::ErrorKind::InvalidData)?;
                return Ok(Ok(Answer::Picture(Picture {
                    pixels,
                    transparent,
                    flatness,
                })));
            }
        }
    }
}

fn send_frame(output: &mut impl Write, frame: &[u8]) -> io::Result<()> {
    output.write_all(&(frame.len() as u64).to_le_bytes())?;
    output.write_all(frame)?;
    output.flush()
}

fn receive_frame(input: &mut impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    input.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    if length > limit {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut frame = vec![0; length as usize];
    input.read_exact(&mut frame)?;
    Ok(frame)
}
