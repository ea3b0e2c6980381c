//! What a reader and its worker say to each other.
//!
//! The worker first sends a greeting. After that each message is a frame of JSON followed by frames
//! of raw bytes, and each frame starts with its length.

use std::io::{self, BufRead, Read, Write};

use image::RgbImage;

use crate::error::Result;
use crate::limits::{MAX_FILE_BYTES, MAX_PICTURES, MAX_RETURNED_PIXELS, MAX_TEXT_BYTES};
use crate::{Content, Picture, VERSION, Want};

const MAX_JSON_BYTES: u64 = 8 * MAX_TEXT_BYTES as u64;

/// A reply's JSON: the content, and each picture's page, width and height.
type ReplyHeader<C> = (C, Vec<(u32, u32, u32)>);

pub(crate) struct Request {
    pub(crate) bytes: Vec<u8>,
    pub(crate) name: String,
    pub(crate) want: Want,
}

/// Holds the version, because the program may be upgraded under a running parent.
pub(crate) fn greeting() -> String {
    format!("dz-read {VERSION}\n")
}

/// Skips the little that a wrapper or test harness may print before the worker takes over.
pub(crate) fn await_greeting(input: &mut impl BufRead) -> io::Result<()> {
    let mut start = input.take(4096);
    let mut seen = Vec::new();
    while !seen.ends_with(greeting().as_bytes()) {
        if start.read_until(b'\n', &mut seen)? == 0 {
            return Err(io::ErrorKind::InvalidData.into());
        }
    }
    Ok(())
}

pub(crate) fn send_request(
    output: &mut impl Write,
    bytes: &[u8],
    name: &str,
    want: Want,
) -> io::Result<()> {
    send_frame(output, &serde_json::to_vec(&(name, want))?)?;
    send_frame(output, bytes)?;
    output.flush()
}

pub(crate) fn receive_request(input: &mut impl Read) -> io::Result<Request> {
    let (name, want) = serde_json::from_slice(&receive_frame(input, MAX_JSON_BYTES)?)?;
    let bytes = receive_frame(input, MAX_FILE_BYTES)?;
    Ok(Request { bytes, name, want })
}

pub(crate) fn send_reply(output: &mut impl Write, reply: &Result<Content>) -> io::Result<()> {
    let pictures = reply.as_ref().map_or(&[][..], |content| &content.pictures);
    let shape = |picture: &Picture| {
        (
            picture.page,
            picture.pixels.width(),
            picture.pixels.height(),
        )
    };
    let header: ReplyHeader<_> = (reply, pictures.iter().map(shape).collect());
    send_frame(output, &serde_json::to_vec(&header)?)?;
    for picture in pictures {
        send_frame(output, picture.pixels.as_raw())?;
    }
    output.flush()
}

pub(crate) fn receive_reply(input: &mut impl Read) -> io::Result<Result<Content>> {
    let (mut reply, shapes): ReplyHeader<Result<Content>> =
        serde_json::from_slice(&receive_frame(input, MAX_JSON_BYTES)?)?;
    if shapes.len() > MAX_PICTURES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    for (page, width, height) in shapes {
        let samples = receive_frame(input, 3 * MAX_RETURNED_PIXELS)?;
        let (Ok(content), Some(pixels)) = (&mut reply, RgbImage::from_raw(width, height, samples))
        else {
            return Err(io::ErrorKind::InvalidData.into());
        };
        content.pictures.push(Picture { page, pixels });
    }
    Ok(reply)
}

fn send_frame(output: &mut impl Write, frame: &[u8]) -> io::Result<()> {
    output.write_all(&(frame.len() as u64).to_le_bytes())?;
    output.write_all(frame)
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
