//! Tests on files made here. They live in the crate so that most can parse without a worker.

mod damage;
mod documents;
mod encodings;
mod make;
mod media;
mod members;
mod pdf;
mod pictures;
mod statements;
mod texts;
mod types;
#[cfg(unix)]
mod workers;

use crate::error::Result;
use crate::protocol::{Answer, Order};
use crate::{Content, Detail, Picture, ReadError, Spot, job};

fn try_read(bytes: &[u8], name: &str) -> Result<Content> {
    match job::run(bytes, &Order::new(name), &|_| {})? {
        Answer::Content(content) => Ok(*content),
        Answer::Picture(_) => panic!("no picture was ordered"),
    }
}

fn try_draw(bytes: &[u8], name: &str, members: &[u32], page: u32) -> Result<Picture> {
    let members = members.to_vec();
    let mut order = Order::new(name);
    order.picture = Some((Spot { members, page }, Detail::Print));
    match job::run(bytes, &order, &|_| {})? {
        Answer::Picture(picture) => Ok(picture),
        Answer::Content(_) => panic!("a picture was ordered"),
    }
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>, name: &str) -> Content {
    try_read(bytes.as_ref(), name).unwrap()
}

#[track_caller]
fn draw(bytes: &[u8], page: u32) -> Picture {
    try_draw(bytes, "", &[], page).unwrap()
}

/// Why a file, or else its first picture, cannot be had.
#[track_caller]
fn refusal(bytes: &[u8]) -> ReadError {
    let drawn = try_read(bytes, "").and_then(|_| try_draw(bytes, "", &[], 0));
    drawn.map(|_| ()).unwrap_err()
}

/// The name and the text of each member.
fn members(content: &Content) -> Vec<(&str, &str)> {
    let members = content.members.iter();
    members.map(|it| (&*it.name, &*it.content.text)).collect()
}
