//! Mail: the main headers, the body, and the names of the attachments.

use jiff::civil::Date;
use mail_parser::{Addr, Address, MessageParser, MimeHeaders, PartType};

use super::html;
use crate::error::Result;
use crate::text::{Lines, decode};
use crate::{Content, ReadError};

pub(super) fn read(bytes: &[u8]) -> Result<Content> {
    let has_mark = encoding_rs::Encoding::for_bom(bytes).is_some();
    let decoded = has_mark.then(|| decode(bytes));
    let bytes = decoded
        .as_deref()
        .map_or(bytes, str::as_bytes)
        .trim_ascii_start();
    let message = MessageParser::default()
        .parse(bytes)
        .ok_or(ReadError::Damaged)?;

    let mut content = Content::default();
    let metadata = &mut content.metadata;
    let from = message.from().and_then(Address::first);
    metadata.sender = from
        .and_then(|from| from.name().or(from.address()))
        .map(String::from);
    metadata.title = message.subject().map(String::from);
    // The day where the sender was, which is the day that the text speaks of.
    metadata.date = message
        .date()
        .and_then(|sent| Date::new(sent.year as i16, sent.month as i8, sent.day as i8).ok());

    let mut headers = Lines::default();
    headers.push_field("From", &addresses(message.from()));
    headers.push_field("To", &addresses(message.to()));
    headers.push_field("Subject", message.subject().unwrap_or_default());
    headers.push_field(
        "Date",
        &metadata
            .date
            .map(|date| date.to_string())
            .unwrap_or_default(),
    );

    let mut sections = vec![headers.finish()];
    // Of two alternatives, HTML is the one that people see: the plain one is often a stub.
    sections.extend(message.html_bodies().filter_map(|part| match &part.body {
        PartType::Text(text) => Some(text.trim().to_owned()),
        PartType::Html(page) => Some(html::read(page).text),
        _ => None,
    }));
    let mut attachments = Lines::default();
    for part in message.attachments() {
        let name = part.attachment_name().or_else(|| part.message()?.subject());
        attachments.push_field("Attachment", name.unwrap_or_default());
    }
    sections.push(attachments.finish());
    sections.retain(|section| !section.is_empty());
    content.text = sections.join("\n\n");
    Ok(content)
}

fn addresses(header: Option<&Address>) -> String {
    let spell = |one: &Addr| match (one.name(), one.address()) {
        (Some(name), Some(address)) => format!("{name} <{address}>"),
        (name, address) => name.or(address).unwrap_or_default().to_owned(),
    };
    header
        .into_iter()
        .flat_map(Address::iter)
        .map(spell)
        .collect::<Vec<_>>()
        .join(", ")
}
